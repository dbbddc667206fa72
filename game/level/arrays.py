"""Quick operations on many points at once. Each takes an array whose last axis is X, Y and Z."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from controller import Pose

Array = NDArray[np.float64]

_UNTURNED = Pose()[1:]


def turned(points: Array, axes: ArrayLike) -> Array:
    """As `points @ axes`. That would start BLAS's threads, which cost far more than so thin a product."""
    return np.asarray(np.einsum("...j,jk->...k", points, np.asarray(axes, float)))


def posed(points: Array, pose: Pose) -> Array:
    return (points if pose[1:] == _UNTURNED else turned(points, pose[1:])) + pose.origin


def box_round(points: Array) -> tuple[Array, Array]:
    """The lowest and the highest corner. numpy is several times quicker along rows than across them."""
    rows = np.ascontiguousarray(points.reshape(-1, 3).T)
    return rows.min(1), rows.max(1)
