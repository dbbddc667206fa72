"""The convex hull of points, by the quickhull algorithm."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_FLAT = 1e-6  # A point that stands out of a face by less than this share of the hull's size is on that face.


def hull_faces(points: Array, most_corners: int | None) -> tuple[Array, bool]:
    """The hull's triangles, and whether it has an inside. Raises ValueError if the points lie on one line."""
    points = np.unique(points, axis=0)
    tolerance = _FLAT * float(np.ptp(points, axis=0).max())
    a, b = points[0], points[np.linalg.norm(points - points[0], axis=1).argmax()]
    sideways = np.cross(b - a, points - a)
    normal = sideways[np.linalg.norm(sideways, axis=1).argmax()]
    if np.linalg.norm(normal) <= tolerance * np.linalg.norm(b - a):
        raise ValueError("the points of a hull all lie on one line")
    c, normal = points[np.linalg.norm(sideways, axis=1).argmax()], normal / np.linalg.norm(normal)
    heights = (points - a) @ normal
    if abs(heights).max() > tolerance:
        return _grown_from(np.array([a, b, c, points[abs(heights).argmax()]]), points, tolerance, most_corners), True
    # The base of a pyramid over flat points is their outline, filled.
    faces = _grown_from(np.array([a, b, c, a + normal * np.linalg.norm(b - a)]), points, tolerance, most_corners)
    return faces[(abs((faces - a) @ normal) <= tolerance).all(1)], False


def _grown_from(corners: Array, outside: Array, tolerance: float, most_corners: int | None) -> Array:
    """Start with a tetrahedron. Again and again, replace the faces that the furthest point sees with a cone to it."""
    if np.linalg.det(corners[1:] - corners[0]) > 0:
        corners = corners[[0, 2, 1, 3]]
    points = np.vstack([corners, outside])
    faces = np.array([(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)])
    planes, left = _planes(points[faces]), np.arange(4, len(points))
    furthest = (points[left] @ planes[:, :3].T - planes[:, 3]).max(1)  # How far each is out, as last measured.
    for _ in range(len(outside) if most_corners is None else most_corners - len(corners)):
        if not len(left) or furthest.max() <= tolerance:
            break
        apex = left[furthest.argmax()]
        heights = planes[:, :3] @ points[apex] - planes[:, 3]
        left, furthest = left[keep := (furthest > tolerance) & (left != apex)], furthest[keep]
        seen = heights > tolerance
        if seen.any():
            edges = {(face[i - 1], face[i]) for face in faces[seen].tolist() for i in range(3)}
            cone = np.array([(p, q, apex) for p, q in edges if (q, p) not in edges])
            fresh = _planes(points[cone])
            # Only the points that saw a face which is now gone can have come inside.
            changed = (points[left] @ planes[seen, :3].T - planes[seen, 3]).max(1, initial=-1) > tolerance
            faces, planes = np.vstack([faces[~seen], cone]), np.vstack([planes[~seen], fresh])
            furthest[changed] = (points[left[changed]] @ planes[:, :3].T - planes[:, 3]).max(1)
    return np.asarray(points[faces])


def _planes(triangles: Array) -> Array:
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1), 1e-300)[:, None]
    return np.column_stack([normals, (normals * triangles[:, 0]).sum(1)])
