"""The few geometric questions that the camera asks."""

from __future__ import annotations

from math import cos, radians, sin

from ...collision.sensor import Hit, Sensor
from ...geometry.pose import Pose
from ...vec import Vec, along, length, sub, unit

_SHORTEST_RAY = 1e-6


class TiltedSensor(Sensor):
    """A sensor whose points and vectors are in a `frame`. It needs no new pieces when that turns, as on a planet."""

    frame = Pose()

    def sweep(self, start: Vec, move: Vec, radius: float) -> Hit | None:
        hit = super().sweep(self.frame.rotate(start), self.frame.rotate(move), radius)
        return hit and self._local(hit)

    def ray(self, start: Vec, move: Vec) -> Hit | None:
        hit = super().ray(self.frame.rotate(start), self.frame.rotate(move))
        return hit and self._local(hit)

    def nearby(self, point: Vec, reach: float) -> list[Hit]:
        return [self._local(hit) for hit in super().nearby(self.frame.rotate(point), reach)]

    def pushed_out(self, point: Vec, radius: float) -> Vec | None:
        free = super().pushed_out(self.frame.rotate(point), radius)
        return free and self.frame.unrotate(free)

    def _local(self, hit: Hit) -> Hit:
        return Hit(hit.distance, self.frame.unrotate(hit.point), self.frame.unrotate(hit.normal), hit.solid, hit.offset)


def between(sensor: Sensor, start: Vec, end: Vec) -> Hit | None:
    """The first surface on the straight line from one point to another."""
    move = sub(end, start)
    return sensor.ray(start, move) if length(move) > _SHORTEST_RAY else None


def reach(sensor: Sensor, start: Vec, end: Vec, radius: float) -> Vec:
    """As far toward `end` as a sphere gets. It costs much more than a ray."""
    move = sub(end, start)
    hit = sensor.sweep(start, move, radius) if length(move) > _SHORTEST_RAY else None
    return along(start, unit(move), hit.distance) if hit else end


def backward(heading: float, pitch: float) -> Vec:
    """The unit vector opposite to a view's direction."""
    h, p = radians(heading), radians(pitch)
    return (sin(h) * cos(p), -cos(h) * cos(p), -sin(p))


def turned(v: Vec, degrees: float) -> Vec:
    """Turned left about the vertical."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return (v[0] * c - v[1] * s, v[0] * s + v[1] * c, v[2])
