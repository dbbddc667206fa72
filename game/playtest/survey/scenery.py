"""Cheap questions about solids that stand still: rays, room for a body, and whether a straight walk is open."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, cos, hypot, radians, tan
from typing import Any

import numpy as np
from panda3d.bullet import BulletRigidBodyNode, BulletTriangleMesh, BulletTriangleMeshShape, BulletWorld
from panda3d.core import PTA_int, PTA_LVecBase3f, TransformState

from controller import Hull, Mesh, Pose, Sensor, World
from controller.vec import ZERO, Vec, Z, along, lerp, vec

from ...config.schema import Feel
from ...level.arrays import facing_outward
from ...level.model import Level, Part
from ...level.tessellate import triangles_of
from .arrays import Array, norms, placed, shifts_of
from .frames import CORNERS

SKY = 500.0  # how far up a ceiling is looked for

_STAR = ((1.0, 0.0), (0.0, 1.0), (0.707, 0.707), (0.707, -0.707))
_ROOMY = 1.003  # A gap that is just the size of the body stops it, so one is predicted to be open only with more room.
_GROUND_SPACING = 0.25  # between the rays that look for ground along a walk
_MOST_GROUND_RAYS = 40
_ROUNDING = 0.004


class Scenery:
    """Some of a level's parts, where the level file puts them."""

    def __init__(self, level: Level, numbers: Sequence[int], feel: Feel, period: Vec = ZERO) -> None:
        parts = [level.parts[number] for number in numbers]
        meshes = [outward_triangles(part, part.pose) for part in parts]
        counts = [len(mesh) for mesh in meshes]
        self.triangles: Array = np.concatenate([np.zeros((0, 3, 3)), *meshes])
        normals = np.cross(self.triangles[:, 1] - self.triangles[:, 0], self.triangles[:, 2] - self.triangles[:, 0])
        self.areas = norms(normals) / 2
        self.normals: Array = normals / np.maximum(2 * self.areas, 1e-30)[:, None]
        self.parts = np.repeat(np.array(numbers, int), counts)
        self.two_sided = np.repeat(np.array(list(map(is_two_sided, parts)), bool), counts)
        self.climbable = np.repeat(np.array([part.finish.climbable for part in parts], bool), counts)
        self.deadly = np.repeat(np.array([part.finish.deadly for part in parts], bool), counts)
        self.lows: Array = self.triangles.min(1)
        self.highs: Array = self.triangles.max(1)
        self.has_hazards = bool(self.deadly.any())
        self._hazards = [_box_round(part, period) for part in parts if part.finish.deadly]

        world = World(period=period)
        for part in parts:
            world.add(part.shape, part.pose, climbable=part.finish.climbable, owner=part)
        self._sensor = Sensor(world)
        self._bullet = ray_world(self.triangles, period)
        self._cast = self._bullet.ray_test_closest

        body = feel.body
        self.radius, self.step = body.radius * _ROOMY, body.step_height
        self.min_ground_normal_z = cos(radians(feel.slope.limit + 0.001))
        self.steepest = tan(radians(feel.slope.limit))
        self.head = body.height
        self.crouched_head = max(2 * body.radius, min(body.crouch_height, body.height))
        self.knee = min(self.head - 0.02, max(self.step + 0.1, self.crouched_head - body.radius))
        """The height of rays that pass over steps and under what a crouching body does."""

    @property
    def sensor(self) -> Sensor:
        """A sensor for one query. It keeps all that it has gathered until it looks again, and would get ever slower."""
        self._sensor.look_at(0.0)
        return self._sensor

    def blocked(self, start: Vec, end: Vec) -> bool:
        return self._cast(start, end).has_hit()

    def free_share(self, start: Vec, end: Vec) -> float:
        return self._cast(start, end).get_hit_fraction()

    def ground(self, x: float, y: float, top: float, bottom: float) -> float | None:
        """The height of the first surface between two heights, if it is safe to stand on."""
        hit = self._cast((x, y, top), (x, y, bottom))
        if not hit.has_hit() or hit.get_hit_normal()[2] < self.min_ground_normal_z:
            return None
        if self.has_hazards and self.deadly[hit.get_triangle_index()]:
            return None
        return top + (bottom - top) * hit.get_hit_fraction()

    def triangle_under(self, feet: Vec) -> int:
        """The one that a body stands on, or -1."""
        hit = self._cast(along(feet, Z, _ROUNDING), along(feet, Z, -_ROUNDING))
        return hit.get_triangle_index() if hit.has_hit() else -1

    def ceiling(self, point: Vec, reach: float) -> tuple[float, bool]:
        """How far above a point the next surface is, and whether the point is behind it, as inside a closed mesh."""
        hit = self._cast(point, along(point, Z, reach))
        if not hit.has_hit():
            return reach, False
        return reach * hit.get_hit_fraction(), bool(self.normals[hit.get_triangle_index(), 2] > 0)

    def is_plainly_clear(self, x: float, y: float, z: float, waist: float) -> bool:
        """Whether a place has open sky, and nothing near in any direction."""
        cast, reach, z = self._cast, 1.1 * self.radius, z + waist
        if cast((x, y, z - waist + 0.01), (x, y, z + SKY)).has_hit() or not self.is_harmless((x, y, z), self.head):
            return False
        return not any(
            cast((x - a * reach, y - b * reach, z), (x + a * reach, y + b * reach, z)).has_hit() for a, b in _STAR
        )

    def is_harmless(self, centre: Vec, reach: float) -> bool:
        x, y, z = centre
        for (x0, y0, z0), (x1, y1, z1) in self._hazards:
            if z0 - reach < z < z1 + reach and x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach:
                return not any(is_deadly(hit.solid.owner) for hit in self.sensor.nearby(centre, reach))
        return True

    def has_ground(self, start: Vec, end: Vec) -> bool:
        """Whether footing leads in a straight line from one place to the other, with no step that is too high."""
        (x, y, z), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
        span = hypot(dx, dy)
        count = min(_MOST_GROUND_RAYS, max(2, ceil(span / _GROUND_SPACING - 0.3)))
        most = max(self.step, self.steepest * span / count) + _ROUNDING
        for index in range(1, count):
            found = self.ground(x + dx * index / count, y + dy * index / count, z + most, z - most)
            if found is None:
                return False
            z = found
        return abs(end[2] - z) <= most

    def is_open(self, start: Vec, end: Vec, head: float) -> bool:
        """Whether a body of this height has room along a straight line between two places where its feet are."""
        (x0, y0, z0), (x1, y1, z1) = start, end
        share = self.radius / (hypot(x1 - x0, y1 - y0) or 1.0)
        dx, dy, cast = (y1 - y0) * share, (x0 - x1) * share, self._cast
        knee, top = self.knee, head * _ROOMY
        for side, height in ((1, knee), (-1, knee), (0, top), (0, min(knee, self.step + 0.12))):
            a, b = side * dx, side * dy
            if cast((x0 + a, y0 + b, z0 + height), (x1 + a, y1 + b, z1 + height)).has_hit():
                return False
        # A rail or a sill may lie between those heights.
        if top - knee > 0.6 and cast((x0, y0, z0 + (top + knee) / 2), (x1, y1, z1 + (top + knee) / 2)).has_hit():
            return False
        if not self.has_hazards:
            return True
        count = ceil(hypot(x1 - x0, y1 - y0) / (3 * self.radius)) + 1
        points = (along(lerp(start, end, index / count), Z, self.radius) for index in range(1, count))
        return all(self.is_harmless(point, self.radius + 0.1) for point in points)

    def can_float(self, start: Vec, end: Vec) -> bool:
        """Whether an upright body can drift in a straight line between two places where its feet are."""
        low = along(start, Z, _ROUNDING), along(end, Z, _ROUNDING)
        return not self.blocked(*low) and self.is_open(start, end, self.head)


def ray_world(triangles: Array, period: Vec = ZERO) -> BulletWorld:
    """Bullet's rays cost a few microseconds, and a centimetre doesn't matter to a prediction."""
    world = BulletWorld()
    if not len(triangles):
        return world
    points, corners = PTA_LVecBase3f(), PTA_int()
    points.set_data(triangles.astype(np.float32).tobytes())
    corners.set_data(np.arange(3 * len(triangles), dtype=np.int32).tobytes())
    mesh = BulletTriangleMesh()
    mesh.add_array(points, corners)
    shape = BulletTriangleMeshShape(mesh, dynamic=False)
    for shift in shifts_of(period, ((0, -1, 1, -2, 2), (0, -1, 1, -2, 2), (0, -1, 1, -2, 2, -3))):
        node = BulletRigidBodyNode("scenery")
        node.add_shape(shape)
        node.set_transform(TransformState.make_pos(vec(shift)))
        world.attach(node)
    return world


def _box_round(part: Part, period: Vec) -> tuple[Vec, Vec]:
    """Where the level file puts it. Along an axis that repeats, it may be anywhere."""
    corners = placed(CORNERS * part.shape.extent, part.pose)
    low, high = np.where(period, -np.inf, corners.min(0)), np.where(period, np.inf, corners.max(0))
    return vec(low.tolist()), vec(high.tolist())


def is_two_sided(part: Part) -> bool:
    return isinstance(part.shape, Mesh) and not part.filled


def is_deadly(owner: Any) -> bool:
    return isinstance(owner, Part) and owner.finish.deadly


def outward_triangles(part: Part, pose: Pose) -> Array:
    triangles = triangles_of(part.shape)
    if isinstance(part.shape, Hull):
        triangles = facing_outward(triangles)
    return placed(triangles, pose)
