"""Convex hulls, for collision meshes whose names ask for one."""

from __future__ import annotations

import numpy as np

from ..arrays import face_normals
from ..art import Array

_TOLERANCE = 1e-5  # as a share of the size. A point that is no further outside than this is left out.
_MOST_VERTICES = 256  # The points that stick out furthest come first, so a round shape loses little.


def convex_hull(points: Array) -> Array | None:
    """Triangles that face outward, by the quickhull method. None where the points lie in one plane."""
    points = np.unique(points.reshape(-1, 3), axis=0)
    tolerance = _TOLERANCE * float(np.ptp(points, 0).max())
    corners = _tetrahedron(points, tolerance)
    if corners is None:
        return None
    inside = points[corners].mean(0)
    faces = np.array([np.delete(corners, skipped) for skipped in range(4)])
    inward = ((points[faces[:, 0]] - inside) * face_normals(points[faces])).sum(1) < 0
    faces[inward] = faces[inward, ::-1]
    # Each point belongs to the face that it is highest above, and is looked at again only when that face goes.
    table = _heights(points, points[faces])
    owners, heights = table.argmax(1), table.max(1)
    for _ in range(_MOST_VERTICES):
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
    return np.asarray(points[faces])


def _tetrahedron(points: Array, tolerance: float) -> list[int] | None:
    """Each corner is the point that is furthest from the line or plane of those before it."""
    corners, offsets = [0], points - points[0]
    for _ in range(3):
        lengths = np.linalg.norm(offsets, axis=1)
        corners.append(int(lengths.argmax()))
        if lengths.max() <= 10 * tolerance:
            return None
        axis = offsets[corners[-1]] / lengths.max()
        offsets = offsets - np.outer(offsets @ axis, axis)
    return corners


def _heights(points: Array, triangles: Array) -> Array:
    normals = face_normals(triangles)
    return np.asarray(points @ normals.T - (normals * triangles[:, 0]).sum(1))


def islands(triangles: Array) -> list[Array]:
    """The groups of triangles that are joined by their corners."""
    _, corners = np.unique(triangles.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)
    leaders = list(range(int(corners.max()) + 1))

    def leader(vertex: int) -> int:
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    rows = corners.reshape(-1, 3).tolist()
    for a, b, c in rows:
        leaders[leader(b)] = leaders[leader(c)] = leader(a)
    labels = np.array([leader(a) for a, _, _ in rows])
    order = np.argsort(labels, kind="stable")
    return np.split(triangles[order], np.flatnonzero(np.diff(labels[order])) + 1)
