"""The convex hull of points, by the quickhull algorithm."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_FLAT = 1e-5  # A point that stands out of a face by less than this share of the hull's size is on that face.


def hull_faces(points: Array, most_corners: int | None) -> tuple[Array, bool]:
    """The hull's triangles, and whether it has an inside. Raises ValueError if the points lie on one line.

    The order of the triangles must not change, since a game may keep a hash of them.
    """
    points = np.unique(points, axis=0)
    size = float(np.ptp(points, axis=0).max())
    corners = _simplex(points, _FLAT * size)
    if len(corners) < 3:
        raise ValueError("the points of a hull all lie on one line")
    if len(corners) == 4:
        return np.asarray(points[_grown_from(corners, points, _FLAT * size, most_corners)]), True
    # The base of a pyramid over flat points is their outline, filled.
    tip = points[0] + size * _normals(points[None, corners])[0]
    faces = _grown_from([*corners, len(points)], np.vstack([points, tip]), _FLAT * size, most_corners)
    return np.asarray(points[faces[(faces < len(points)).all(1)]]), False


def _simplex(points: Array, tolerance: float) -> list[int]:
    """Up to four corners. Each is the point that is furthest from the line or plane of those before it."""
    corners, offsets = [0], points - points[0]
    while len(corners) < 4 and (lengths := np.linalg.norm(offsets, axis=1)).max() > 10 * tolerance:
        corners.append(int(lengths.argmax()))
        axis = offsets[corners[-1]] / lengths.max()
        offsets = offsets - np.outer(offsets @ axis, axis)
    return corners


def _grown_from(corners: list[int], points: Array, tolerance: float, most_corners: int | None) -> NDArray[np.intp]:
    """Start with a tetrahedron. Again and again, replace the faces that the furthest point sees with a cone to it."""
    faces = np.array([np.delete(corners, skipped) for skipped in range(4)])
    inward = ((points[faces[:, 0]] - points[corners].mean(0)) * _normals(points[faces])).sum(1) < 0
    faces[inward] = faces[inward, ::-1]
    # Each point belongs to the face that it is highest above, and is looked at again only when that face goes.
    table = _heights(points, points[faces])
    owners, heights = table.argmax(1), table.max(1)
    for _ in range(len(points) if most_corners is None else most_corners - len(corners)):
        apex = int(heights.argmax())
        if heights[apex] <= tolerance:
            break
        seen = _heights(points[[apex]], points[faces])[0] > tolerance / 1000
        edges = {(a, b) for face in faces[seen].tolist() for a, b in zip(face, face[1:] + face[:1], strict=True)}
        cone = np.array([(a, b, apex) for a, b in sorted(edges) if (b, a) not in edges])
        orphans = np.flatnonzero(seen[owners] & (heights > tolerance))
        table = _heights(points[orphans], points[cone])
        owners = (np.cumsum(~seen) - 1).clip(0)[owners]
        owners[orphans], heights[orphans] = np.count_nonzero(~seen) + table.argmax(1), table.max(1)
        faces = np.concatenate([faces[~seen], cone])
    return faces


def _heights(points: Array, triangles: Array) -> Array:
    normals = _normals(triangles)
    return np.asarray(points @ normals.T - (normals * triangles[:, 0]).sum(1))


def _normals(triangles: Array) -> Array:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300))
