"""The outside of a body of water that is made of several zones, which touch or overlap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import dist

import numpy as np

from controller import Mesh, Pose, Shape
from controller.vec import ZERO, Vec, lerp, vec

from ...level.arrays import Array, face_normals, posed, turned
from ...level.model import Part
from ...level.tessellate import skin_of, triangles_of
from ...level.volumes import PartIndex, contains

_ON_PLANE = 0.004  # Faces that are this near each other touch.
_COARSENESS = 0.02  # A round zone cuts others as if its faces were this share of its radius from its true surface.
_MOST_MESH_TESTS = 2_000_000  # faces times faces, past which a mesh hides nothing, so that loading stays quick
_LEAST_AREA = 1e-7


def outer_faces(parts: Sequence[Part], period: Vec) -> Iterator[tuple[Part, Array]]:
    """Each zone's triangles in the level's axes, without what lies inside or against another that moves with it."""
    index, order = PartIndex(parts, period), {part: number for number, part in enumerate(parts)}
    for part in parts:
        triangles, (low, high) = posed(triangles_of(part.shape), part.pose), part.bounds
        if np.linalg.det(triangles - lerp(low, high, 0.5)).sum() < 0:  # A mesh may be inside out.
            triangles = triangles[:, ::-1]
        for other, shift in index.near(lerp(low, high, 0.5), max(dist(low, high) / 2, 2.1) + _ON_PLANE):
            if (other is not part or shift != ZERO) and other.motion == part.motion and len(triangles):
                wins = (order[other], shift) < (order[part], ZERO)
                cut = _outside_mesh if isinstance(other.shape, Mesh) else _outside_convex
                triangles = cut(triangles, other.shape, other.pose.moved(shift), wins)
        yield part, triangles[_areas(triangles) > _LEAST_AREA]


def _areas(triangles: Array) -> Array:
    sides = triangles[:, 1:] - triangles[:, :1]
    return np.asarray(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2)


@lru_cache(256)
def _planes(shape: Shape) -> Array:
    """The normal and the distance of each of a convex shape's faces."""
    triangles = skin_of(shape, tolerance=max(0.01, _COARSENESS * shape.extent[0])).points
    triangles = triangles[_areas(triangles) > _LEAST_AREA]
    normals = face_normals(triangles)
    planes = np.c_[normals, (normals * triangles[:, 0]).sum(1)]
    return np.asarray(planes[np.unique(planes.round(5) + 0.0, axis=0, return_index=True)[1]])


def _outside_convex(triangles: Array, shape: Shape, pose: Pose, wins: bool) -> Array:
    """Where two faces lie on each other and look the same way, only the one whose zone `wins` is kept."""
    normals = turned(_planes(shape)[:, :3], pose[1:])
    levels = _planes(shape)[:, 3] + normals @ pose.origin
    heights = np.einsum("tcx,px->tpc", triangles, normals) - levels[:, None]
    in_plane = (abs(heights) < _ON_PLANE).all(2)
    hidden_in_plane = wins | (face_normals(triangles) @ normals.T < 0)
    clear = np.where(in_plane, ~hidden_in_plane, heights.min(2) > -_ON_PLANE).any(1)
    pieces = [triangles[clear]]
    for number in np.flatnonzero(~clear):
        rest = triangles[number]
        for plane in np.flatnonzero(heights[number].max(1) > _ON_PLANE):
            front, rest = (_behind(rest, side * (rest @ normals[plane] - levels[plane])) for side in (-1, 1))
            pieces += [front[None, [0, corner, corner + 1]] for corner in range(1, len(front) - 1)]
    return np.concatenate(pieces)


def _behind(polygon: Array, heights: Array) -> Array:
    """The part of a convex polygon whose corners' heights over a plane are below 0."""
    kept = []
    for i, (point, height) in enumerate(zip(polygon, heights, strict=True)):
        if height * heights[i - 1] < 0:
            kept.append(point + (polygon[i - 1] - point) * height / (height - heights[i - 1]))
        if height <= 0:
            kept.append(point)
    return np.reshape(kept, (-1, 3))


def _outside_mesh(triangles: Array, shape: Shape, pose: Pose, wins: bool) -> Array:
    """A mesh may be hollow or bent, so it hides only the triangles that are wholly inside it."""
    if len(triangles) * len(triangles_of(shape)) > _MOST_MESH_TESTS:
        return triangles
    middles = triangles.mean(1, keepdims=True)
    probes = np.concatenate([middles, 0.99 * triangles + 0.01 * middles], 1)
    probes += _ON_PLANE * face_normals(triangles)[:, None]
    return triangles[[not all(contains(shape, pose.unapply(vec(point))) for point in four) for four in probes]]
