"""Where the holds are that patterns.py paints on a climbable solid."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from controller import Hit, Mesh, Shape
from controller.vec import Vec, add, sub, vec

from ...level.arrays import face_normals
from ...level.model import Part
from ...level.tessellate import Array, Skin, mesh_skin, skin_of

_ROWS, _COLUMNS = (grid.ravel() for grid in np.mgrid[-2:3, -2:3])
_SLIVER = 1e-8  # A triangle with less area than this, as at a sphere's pole, has no direction.


def holds_round(hit: Hit, time: float) -> list[Vec]:
    """The middles of the holds within a metre of a point on a solid, as if its face there went on without end."""
    part = hit.solid.owner
    if not isinstance(part, Part):
        return []
    pose = hit.solid.pose_at(time)
    point = np.array(pose.unapply(sub(hit.point, hit.offset)))
    corners, uvs = _face_at(part.shape, point, np.array(pose.unrotate(hit.normal)))
    to_face = np.linalg.pinv(uvs[1:] - uvs[0]) @ (corners[1:] - corners[0])
    u, v = uvs[0] + (point - corners[0]) @ np.linalg.pinv(to_face)
    rows = np.floor(2 * v) + _ROWS
    shifts = rows % 4 / 2
    columns = np.round(1.5 * u + shifts) + _COLUMNS
    middles = np.c_[(columns - shifts) / 1.5, (rows + 0.5) / 2 - 0.04 * np.sin(np.pi * columns * 4 / 3)]
    return [add(pose.apply(vec(place)), hit.offset) for place in (corners[0] + (middles - uvs[0]) @ to_face).tolist()]


def _face_at(shape: Shape, point: Array, normal: Array) -> tuple[Array, Array]:
    """The corners of the drawn triangle at a point of a shape, and their texture coordinates."""
    if isinstance(shape, Mesh):  # Its coordinates depend only on the face's direction, so any triangle in it will do.
        across = np.cross(normal, np.eye(3)[abs(normal).argmin()])
        skin, index = mesh_skin(np.array([[point, point + across, point + np.cross(normal, across)]])), 0
    else:  # The others are convex, so the face is the one that the point is least far behind.
        skin, normals, levels = _faces_of(shape)
        index = int((normals @ point - levels).argmax())
    return skin.points[index], skin.uvs[index]


@lru_cache(8)
def _faces_of(shape: Shape) -> tuple[Skin, Array, Array]:
    skin = skin_of(shape)
    sides = skin.points[:, 1:] - skin.points[:, :1]
    normals, areas = face_normals(skin.points), np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    return skin, normals, np.where(areas > _SLIVER, (normals * skin.points[:, 0]).sum(1), np.inf)
