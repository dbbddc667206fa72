"""Solids that change shape as they move, as a model's object does that turns inside an unevenly scaled parent."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from controller import Mesh, Pose
from controller.vec import Vec, cross, dot, sub, unit


class Stretched(Pose):
    """A pose that stretches points. Its axes are a rigid turn that is near to it, and directions follow those."""

    exact: Pose  # whose axes may have any lengths and angles

    @classmethod
    def of(cls, exact: Pose) -> Stretched:
        z = unit(cross(exact.x, exact.y))
        x = unit(cross(exact.y, z))
        pose = cls(exact.origin, x, cross(z, x), z)
        pose.exact = exact
        return pose

    def apply(self, point: Vec) -> Vec:
        return self.exact.apply(point)

    def unapply(self, point: Vec) -> Vec:
        origin, x, y, z = self.exact
        offset, across = sub(point, origin), cross(y, z)
        volume = dot(x, across)
        return dot(offset, across) / volume, dot(offset, cross(z, x)) / volume, dot(offset, cross(x, y)) / volume

    def moved(self, offset: Vec) -> Pose:
        return Stretched.of(self.exact.moved(offset))

    def holding(self, child: Pose) -> Pose:
        return Stretched.of(self.exact.holding(exactly(child)))


def exactly(pose: Pose) -> Pose:
    """The origin and the axes that make its matrix."""
    return pose.exact if isinstance(pose, Stretched) else pose


def chained(outer: Pose, inner: Pose) -> Pose:
    """As `outer.holding(inner)`, where either may be stretched."""
    return Stretched.of(exactly(outer).holding(inner.exact)) if isinstance(inner, Stretched) else outer.holding(inner)


class StretchingMesh(Mesh):
    """A mesh for a `Stretched` pose. A sphere is no sphere in its own coordinates, so it looks further."""

    def __init__(self, triangles: ArrayLike, stretch: float) -> None:
        """No length is ever multiplied or divided by more than `stretch`."""
        super().__init__(triangles)
        self.stretch, self._low, self._high = stretch, self.triangles.min(1), self.triangles.max(1)

    def parts_near(self, local: Vec, radius: float) -> list[int]:
        apart = np.maximum(self._low - local, local - self._high).max(1)
        found: list[int] = np.flatnonzero(apart <= radius * self.stretch).tolist()
        return found
