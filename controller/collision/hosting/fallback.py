"""The last resort, for a shape that has no exact form here, such as a Minkowski sum."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from math import ceil, inf

from panda3d.bullet import BulletBodyNode, BulletGhostNode, BulletSphereShape, BulletWorld
from panda3d.core import LPoint3f, NodePath

from ...geometry.pieces import Nearest, Piece
from ...geometry.pose import Pose
from ...vec import ZERO, Vec, Z, along, dot, scale, unit, vec

_PRECISION = 0.0005  # Distances are found to within this, and the probes' radii are multiples of it.
_REPORTED_RADII = 1.0347  # Bullet reports triangles that are up to this many radii from a sphere's centre.
_FIRST_LOOK = 0.5  # A short look comes first, since most queries are about something that is nearly touched.
_RAY_OVERSHOOT = 0.01  # A ray to the nearest point goes this much further, so that it doesn't stop short.
_MOST_PROBES, _MOST_DROP_STEPS = 24, 40
_MANY_CONTACTS = 4  # With more contacts than this, halving the probe is quicker than shrinking it past one at a time.
_SAMPLE_SPACING = 0.3  # The body's axis is sampled at this interval.
_MIN_RESTING_Z = 0.01  # A more upright surface than this doesn't stop a lowered sphere.
_FACE_INWARD, _FACE_ABOVE = 0.02, 0.03  # A contact's face is looked for from this far inside it and above it.
_FLATTER = 0.03  # That face counts only if its normal's Z is higher than the contact's by this.


@cache
def _sphere(size: int) -> NodePath[BulletGhostNode]:
    node = BulletGhostNode("probe")
    node.add_shape(BulletSphereShape(size * _PRECISION))
    return NodePath(node)


class FallbackShape:
    """A whole body of a game's, whose nearest points are found by Bullet's own contacts, in single precision.

    The body is asked where it is: putting its shape in a body of our own would reset the shape's scale.
    """

    extent = (1e6, 1e6, 1e6)  # Bullet has already said that it is near.

    def __init__(self, bullet: BulletWorld, body: BulletBodyNode, pose: Callable[[], Pose]) -> None:
        self._bullet, self._body, self._pose = bullet, body, pose

    def parts_near(self, centre: Vec, radius: float) -> list[int]:
        return [0, 1]

    def piece(self, pose: Pose, index: int) -> Piece:
        return _FallbackFloor(self, pose) if index else _FallbackPiece(self, pose)

    def nearest(self, point: Vec, sight: float) -> tuple[float, Vec] | None:
        """The distance and the normal, in the body's coordinates, if it is within sight."""
        pose = self._pose()
        centre = pose.apply(point)
        found = self._touch(centre, sight)
        if found is None:
            return None
        distance, normal = found
        # The edge of the next triangle can hide a face that is a little nearer. Two rays find that face.
        face = self._ray(centre, normal, distance + _RAY_OVERSHOOT)
        if face and dot(face[1], normal) < 1 - 1e-6 and (square := self._ray(centre, face[1], distance)):
            distance, normal = square[0], face[1]
        return distance, pose.unrotate(normal)

    def _ray(self, start: Vec, back: Vec, reach: float) -> tuple[float, Vec] | None:
        hit = self._bullet.ray_test_closest(LPoint3f(*start), LPoint3f(*along(start, back, -reach)))
        return (
            (hit.hit_fraction * reach, unit(vec(hit.hit_normal))) if hit.has_hit() and hit.node == self._body else None
        )

    def _touch(self, centre: Vec, sight: float) -> tuple[float, Vec] | None:
        """Only a test's last contact can be read, so the sphere shrinks to inside that one until it touches nothing."""
        found: tuple[float, Vec] | None = None
        free, size, most = 0, ceil(sight / _PRECISION), 0
        for _ in range(_MOST_PROBES):
            sphere = _sphere(size)
            sphere.set_pos(*centre)
            result = self._bullet.contact_test_pair(sphere.node(), self._body)
            count = result.get_num_contacts()
            if count:
                contact = result.get_contact(count - 1)
                touch = contact.get_manifold_point()  # It points into `contact`, which must outlive it.
                distance = size * _PRECISION + touch.get_distance()
                if found is None or distance < found[0]:
                    sign = -1 if contact.node0 == self._body else 1
                    found = distance, unit(scale(vec(touch.get_normal_world_on_b()), sign))
                most = min(size - 1, int(distance / _PRECISION / _REPORTED_RADII))
            else:
                free = size
            if count == 1 or most <= free:
                break
            size = (free + most + 1) // 2 if count > _MANY_CONTACTS else most
        return found


class _FallbackPiece(Piece):
    """A whole body as one piece. It need not be convex, so everything is found in short steps."""

    __slots__ = ("pose", "shape")
    max_advance = 0.15
    sight = 3.5  # Anything further off is reported as this far. It is beyond any collider's radius.

    def __init__(self, shape: FallbackShape, pose: Pose) -> None:
        self.shape, self.pose = shape, pose
        self._bound(pose.origin, *shape.extent)

    def nearest(self, x: float, y: float, z: float) -> Nearest:
        local = self.pose.unapply((x, y, z))
        found = self.shape.nearest(local, _FIRST_LOOK) or self.shape.nearest(local, self.sight)
        distance, normal = (found[0], self.pose.rotate(found[1])) if found else (self.sight, Z)
        return distance, normal, along((x, y, z), normal, -distance)

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        parts = ceil((high - low) / _SAMPLE_SPACING)
        distance, normal, point = min(
            self.nearest(x, y, low + (high - low) * i / (parts or 1)) for i in range(parts + 1)
        )
        return distance + _PRECISION, normal, point  # What a drop calls touching must not be an overlap here.

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        z = top
        for _ in range(_MOST_DROP_STEPS):
            distance, normal, point = self.nearest(x, y, z)
            gap = distance - radius
            if abs(gap) < _PRECISION and normal[2] > _MIN_RESTING_Z:
                return (z - gap / normal[2], normal, point) if z >= bottom else None
            if z < bottom or (gap < 0 and (z == top or normal[2] <= _MIN_RESTING_Z)):
                return None
            z -= min(gap / max(normal[2], _MIN_RESTING_Z), max(gap, self.max_advance))
        return None

    def sides(self, near: Vec) -> Iterable[tuple[Vec, float]]:
        _, normal, point = self.nearest(*near)
        return [(normal, dot(normal, point))]

    def face(self, normal: Vec, point: Vec) -> Vec:
        """The surface as it is felt from just above, which at an edge is the top."""
        x, y, z = point
        felt = self.nearest(x - _FACE_INWARD * normal[0], y - _FACE_INWARD * normal[1], z + _FACE_ABOVE)[1]
        return felt if felt[2] > normal[2] + _FLATTER else normal


class _FallbackFloor(_FallbackPiece):
    """The ground straight under the body, which a step or a wall of the same shape would otherwise hide."""

    __slots__ = ()

    def closest(self, x: float, y: float, low: float, high: float) -> Nearest:
        return inf, Z, ZERO

    def drop(self, x: float, y: float, top: float, bottom: float, radius: float) -> Nearest | None:
        thin = radius / 8
        hit = super().drop(x, y, top, bottom - 2 * radius, thin)
        if hit is None:
            return None
        height, normal = hit[0] + (radius - thin) / hit[1][2], hit[1]
        point = along((x, y, height), normal, -radius)
        # Past a crest, the plane that the thin sphere found is not there to be touched.
        is_there = bottom <= height <= top and self.nearest(*along(point, normal, thin))[0] < thin + _PRECISION
        return (height, normal, point) if is_there else None
