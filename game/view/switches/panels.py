"""Where a badge fits on a solid of any shape."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from controller import Capsule, Cylinder, Hull, Mesh, Pose, Shape, Sphere
from controller.vec import ZERO, Vec, Y, Z, along, cross, dot, unit, vec

from ...level.arrays import Array, box_round, face_normals, posed, turned
from ...level.model import Part
from ...level.tessellate import triangles_of

_LARGE_ENOUGH = 0.45  # A side gets a badge if its narrower way is at least this share of the best side's.
_ON_A_CURVE = 0.6  # A flat badge on a round side is this much smaller, or its edges would stand far off it.
_NEARLY_LEVEL = 0.9  # On a face whose normal has more Z than this, a badge's top is toward the solid's +Y.


class Panel(NamedTuple):
    pose: Pose  # Its Z points out of the solid, and its Y is up for whoever reads it.
    width: float
    height: float


@lru_cache(1024)
def middle_of(shape: Shape) -> Vec:
    """In the shape's own axes. A mesh's origin may be anywhere."""
    return vec(np.mean(box_round(shape.triangles), 0)) if isinstance(shape, Mesh | Hull) else ZERO


def panels_of(parts: Sequence[Part], *, top_only: bool) -> list[Panel]:
    """The middles of the broad sides of the parts taken together, where the level file has them."""
    frame = parts[0].pose
    axes = np.array(frame[1:])
    triangles = np.concatenate([posed(triangles_of(part.shape), part.pose) for part in parts]) - frame.origin
    triangles = turned(triangles, axes.T)
    low, high = box_round(triangles)
    size, sides = high - low, [(axis, sign) for axis in range(3) for sign in (-1, 1)]
    if top_only:
        sides = [max(sides, key=lambda side: side[1] * axes[side[0], 2])]
    else:
        narrows = [np.delete(size, axis).min() for axis in range(3)]
        sides = [side for side in sides if narrows[side[0]] >= _LARGE_ENOUGH * max(narrows)]
    panels = []
    for axis, sign in sides:
        point, normal = _outermost(triangles, (low + high) / 2, size[axis] / 2, axis, sign)
        out = frame.rotate(vec(normal))
        upward: Vec = Z if abs(out[2]) < _NEARLY_LEVEL else frame.y if abs(frame.y[2]) < _NEARLY_LEVEL else Y
        up = unit(along(upward, out, -dot(upward, out)))
        pose = Pose(frame.apply(vec(point)), cross(up, out), up, out)
        share = _ON_A_CURVE if _is_curved(parts[0].shape, axis) else 1.0
        panels.append(Panel(pose, *(share * float(abs(axes @ way) @ size) for way in (pose.x, pose.y))))
    return panels


def _is_curved(shape: Shape, axis: int) -> bool:
    return isinstance(shape, Sphere | Capsule) or (isinstance(shape, Cylinder) and axis < 2)


def _outermost(triangles: Array, middle: Array, half: float, axis: int, sign: int) -> tuple[Array, Array]:
    """The outermost face on a line through the middle, and its normal. Where there is a hole, the box's own side."""
    way = sign * np.eye(3)[axis]
    flat = np.delete(triangles - middle, axis, 2)
    following = np.roll(flat, -1, 1)
    turns = flat[..., 0] * following[..., 1] - flat[..., 1] * following[..., 0]
    met = triangles[((turns >= -1e-9).all(1) | (turns <= 1e-9).all(1)) & (abs(turns.sum(1)) > 1e-9)]
    if not len(met):
        return middle + way * half, way
    normals = face_normals(met)
    reaches = ((met[:, 0] - middle) * normals).sum(1) / (normals @ way)
    normal = normals[reaches.argmax()]
    return middle + way * reaches.max(), normal * np.sign(normal @ way)
