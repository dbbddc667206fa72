"""The shapes that a solid can have. Each is centred on its own origin; a mesh keeps its own coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.bullet import BulletTriangleMesh, BulletTriangleMeshShape
from panda3d.core import PTA_int, PTA_LVecBase3f

from ..vec import Vec, scale, vec
from .hull import hull_faces
from .pieces import BoxPiece, CapsulePiece, CylinderPiece, HullPiece, Piece, TrianglePiece
from .pose import IDENTITY, Pose

_MOST_HULL_FACES = 48  # A `Hull` looks at every face in every query, so one with more is quicker as a hollow mesh.


@dataclass(frozen=True)
class Box:
    """`size` is its whole width, depth and height."""

    size: Vec

    @property
    def extent(self) -> Vec:
        """How far the shape reaches from its origin along each of its own axes."""
        return scale(self.size, 0.5)

    def piece(self, pose: Pose, index: int) -> Piece:
        return BoxPiece(pose, self.extent)


@dataclass(frozen=True)
class Sphere:
    radius: float

    @property
    def extent(self) -> Vec:
        return (self.radius, self.radius, self.radius)

    def piece(self, pose: Pose, index: int) -> Piece:
        return CapsulePiece(pose, self.radius, 0.0)


@dataclass(frozen=True)
class Capsule:
    """Along Z. The height is the whole of it."""

    radius: float
    height: float

    @property
    def extent(self) -> Vec:
        return (self.radius, self.radius, max(self.radius, self.height / 2))

    def piece(self, pose: Pose, index: int) -> Piece:
        return CapsulePiece(pose, self.radius, max(0.0, self.height / 2 - self.radius))


@dataclass(frozen=True)
class Cylinder:
    """Along Z. A `top_radius` makes it a cone."""

    radius: float
    height: float
    top_radius: float | None = None

    @property
    def extent(self) -> Vec:
        widest = max(self.radius, self.top_radius or 0.0)
        return (widest, widest, self.height / 2)

    def piece(self, pose: Pose, index: int) -> Piece:
        top = self.radius if self.top_radius is None else self.top_radius
        return CylinderPiece(pose, self.radius, top, self.height / 2)


class _Triangles:
    def __init__(self, triangles: ArrayLike) -> None:
        """Take an array of shape (n, 3, 3). Triangles with no area are left out."""
        given = np.asarray(triangles, np.float64).reshape(-1, 3, 3)
        if not np.isfinite(given).all():
            raise ValueError("a vertex is not a finite number")
        edges = np.roll(given, -1, axis=1) - given
        area = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
        # Too thin a sliver has no normal that can be trusted.
        self.triangles: NDArray[np.float64] = given[area > 1e-12 + 1e-9 * (edges**2).sum((1, 2))]
        if not len(self.triangles):
            raise ValueError("there is no triangle with any area")
        self.extent: Vec = vec(abs(self.triangles).max((0, 1)))

    def _triangle(self, pose: Pose, index: int) -> TrianglePiece:
        a, b, c = self.triangles[index].tolist()
        return (
            TrianglePiece(a, b, c) if pose == IDENTITY else TrianglePiece(pose.apply(a), pose.apply(b), pose.apply(c))
        )


class Hull(_Triangles):
    """The solid inside a closed, convex mesh of a few triangles, such as a ramp."""

    @staticmethod
    def around(points: ArrayLike, most_corners: int | None = None) -> Hull | Mesh:
        """The convex hull of points. It is a `Mesh` if it is flat or has many faces. Points on a line raise ValueError.

        With `most_corners`, the points that stand out furthest are taken first, and the rest are left outside.
        """
        faces, has_inside = hull_faces(np.asarray(points, np.float64).reshape(-1, 3), most_corners)
        return Hull(faces) if has_inside and len(faces) <= _MOST_HULL_FACES else Mesh(faces)

    def piece(self, pose: Pose, index: int) -> Piece:
        triangles = [self._triangle(pose, i) for i in range(len(self.triangles))]
        return HullPiece(triangles, pose.apply(vec(self.triangles.mean((0, 1)))))


class Mesh(_Triangles):
    """Triangles that are solid from both sides. The mesh may be open."""

    @cached_property
    def bullet_shape(self) -> BulletTriangleMeshShape:
        """The same triangles, for a body in a game's own `BulletWorld`."""
        return bullet_mesh(self.triangles)

    def piece(self, pose: Pose, index: int) -> Piece:
        return self._triangle(pose, index)


def bullet_mesh(triangles: NDArray[np.float64]) -> BulletTriangleMeshShape:
    points, corners = PTA_LVecBase3f(), PTA_int()
    points.set_data(triangles.astype(np.float32).tobytes())
    corners.set_data(np.arange(3 * len(triangles), dtype=np.int32).tobytes())
    mesh = BulletTriangleMesh()
    mesh.add_array(points, corners)
    return BulletTriangleMeshShape(mesh, dynamic=False)


Shape: TypeAlias = Box | Sphere | Capsule | Cylinder | Hull | Mesh
