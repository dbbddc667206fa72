"""Shapes whose geometry only Bullet knows: cylinders, hulls, height fields, and meshes not handed over."""

from __future__ import annotations

from collections.abc import Iterable
from math import ceil

from panda3d.bullet import BulletGhostNode, BulletShape, BulletSphereShape, BulletWorld
from panda3d.core import LVecBase3f, TransformState

from .broadphase import static_body
from .pieces import Nearest, Piece
from .pose import IDENTITY, Pose
from .vec import Vec, Z, along, dot, unit, vec

_SIGHT = 1.0  # Anything further off is reported as this far.
_FINEST = 0.0005


class Foreign:
    """Finds nearest points by Bullet's own contacts, in single precision."""

    extent = (1e6, 1e6, 1e6)  # Bullet has already said that it is near.

    def __init__(self, shape: BulletShape) -> None:
        self._body, self._bullet = static_body(shape, IDENTITY), BulletWorld()
        self._probe, self._sphere = BulletGhostNode("probe"), BulletSphereShape(1.0)
        self._probe.add_shape(self._sphere)

    def piece(self, pose: Pose, index: int) -> Piece:
        return _ForeignPiece(self, pose)

    def nearest(self, point: Vec) -> tuple[float, Vec] | None:
        """The distance to the shape and its normal. Only a test's last contact can be read, so the sphere
        shrinks to inside that one, until it touches nothing."""
        found, radius = None, _SIGHT
        for _ in range(12):
            self._probe.set_transform(
                TransformState.make_pos_hpr_scale(LVecBase3f(*point), LVecBase3f(0), LVecBase3f(radius))
            )
            result = self._bullet.contact_test_pair(self._probe, self._body)
            if not result.get_num_contacts():
                break
            contact = result.get_contact(result.get_num_contacts() - 1)
            touch = contact.get_manifold_point()  # It points into `contact`, which must outlive it.
            distance = radius + touch.get_distance()
            if found and distance >= found[0]:
                break
            found = distance, unit(vec(touch.get_normal_world_on_b()))
            radius = distance - _FINEST
            if result.get_num_contacts() == 1 or radius < 0.01:
                break
        return found


class _ForeignPiece(Piece):
    """It need not be convex, so everything is found in short steps."""

    __slots__ = ("pose", "shape")
    stride = 0.15

    def __init__(self, shape: Foreign, pose: Pose) -> None:
        self.shape, self.pose = shape, pose
        self._bound(pose.origin, *shape.extent)

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        found = self.shape.nearest(self.pose.unapply((x, y, z)))
        distance, normal = (found[0], self.pose.rotate(found[1])) if found else (_SIGHT, Z)
        return distance, normal, along((x, y, z), normal, -distance)

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        parts = ceil((high - low) / 0.3)
        return min(self.nearest(x, y, low + (high - low) * i / (parts or 1)) for i in range(parts + 1))

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        z = top
        for _ in range(40):
            distance, normal, point = self.nearest(x, y, z)
            gap = distance - radius
            if abs(gap) < _FINEST and normal[2] > 0.01:
                return (z - gap / normal[2], normal, point) if z >= bottom else None
            if z < bottom or (gap < 0 and (z == top or normal[2] <= 0.01)):
                return None
            z -= min(gap / max(normal[2], 0.01), max(gap, self.stride))
        return None

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        _, normal, point = self.nearest(*near)
        return [(normal, dot(normal, point))]

    def face(self, normal: Vec, point: Vec) -> Vec:
        """The surface as it is felt from just above, which at an edge is the top."""
        return self.nearest(point[0] - 0.02 * normal[0], point[1] - 0.02 * normal[1], point[2] + 0.03)[1]
