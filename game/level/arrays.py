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


def face_normals(triangles: Array) -> Array:
    """The unit normal of each triangle, or zeros for one with no area."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300))


def facing_outward(triangles: Array) -> Array:
    """The triangles of a convex solid, with the corners of each in the order that makes it face outward."""
    inward = ((triangles[:, 0] - triangles.mean((0, 1))) * face_normals(triangles)).sum(1) < 0
    return np.where(inward[:, None, None], triangles[:, ::-1], triangles)


def box_round(points: Array) -> tuple[Array, Array]:
    """The lowest and the highest corner. numpy is several times quicker along rows than across them."""
    rows = np.ascontiguousarray(points.reshape(-1, 3).T)
    return rows.min(1), rows.max(1)
