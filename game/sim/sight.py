"""Whether the body can get at a marker, or has a wall or a floor between them."""

from __future__ import annotations

from controller import Character, Mesh, Mode, Sensor
from controller.vec import Vec, Z, along, dot, length, sub

_CLEAR = 0.02  # A point is kept this far off a surface, so that rounding never puts it on the wrong side.
_SUNK = 0.3  # A marker this far under a mesh is taken to be set into the ground, and not to hang under a ceiling.
_BURIED = 0.8  # A marker that is deeper than this inside a solid is sealed in.
_NEAREST_FACE = 1.5  # A face counts as the nearest if it is at most this many times as far away as that.
_LEVEL_NORMAL_Z = 0.7  # of a top or an underside


def in_sight(sensor: Sensor, hero: Character, feet: Vec, marker: Vec, lift: float) -> bool:
    """`lift` is how far the marker stands up from its position, as a flag does."""
    radius, height = hero.settings.body.radius, hero.height
    # Only a climber's chest collides, so the legs may be on the other side of a wall.
    climbs = hero.mode in (Mode.CLIMB, Mode.MANTLE)
    rises = (hero.settings.climb.center_height,) if climbs else (height / 2, height - radius, radius)
    eyes = [along(feet, Z, rise) for rise in rises]
    return any(_sees(sensor, eye, point, lift > 0) for point in _points_of(sensor, marker, lift) for eye in eyes)


def _points_of(sensor: Sensor, marker: Vec, lift: float) -> list[Vec]:
    """The points that stand for a marker. They are all on its own side of any floor or ceiling."""
    points = [marker]
    over = sensor.ray(along(marker, Z, -_CLEAR), (0.0, 0.0, max(lift, _SUNK) + _CLEAR))
    if over and isinstance(over.solid.shape, Mesh):  # A mesh has no inside to tell that the marker is set into it.
        pokes_through = over.distance - _CLEAR > (_SUNK if lift else _CLEAR)
        points = [*points[:pokes_through], along(over.point, Z, _CLEAR)]
        top = sensor.ray(along(marker, Z, _SUNK), (0.0, 0.0, -_SUNK))  # There may be layers, such as a dais on a floor.
        if top and top.point[2] > points[-1][2]:
            points.append(along(top.point, Z, _CLEAR))
    if lift:
        roof = sensor.ray(points[-1], (0.0, 0.0, lift))
        points.append(along(points[-1], Z, max(0.0, roof.distance - _CLEAR) if roof else lift))
    return points[::-1]


def _sees(sensor: Sensor, eye: Vec, point: Vec, stands: bool) -> bool:
    """A point inside a solid is seen through its top or its nearest face, but never from below if it `stands`."""
    way = sub(point, eye)
    hit = sensor.ray(eye, way) if length(way) > _CLEAR else None
    if hit is None:
        return True
    behind = dot(sub(hit.point, point), hit.normal)
    if behind > _BURIED or isinstance(hit.solid.shape, Mesh) or (stands and hit.normal[2] < -_LEVEL_NORMAL_Z):
        return False
    if hit.normal[2] > _LEVEL_NORMAL_Z:  # It must be solid all the way up, though that may be in layers.
        rises = (2 * _CLEAR * step for step in range(1 + int(behind / (2 * _CLEAR))))
        return all(sensor.nearby(along(point, Z, rise), _CLEAR) for rise in rises)
    depths = [-near.distance for near in sensor.nearby(point, _CLEAR / 2) if near.solid is hit.solid]
    return bool(depths) and behind <= _NEAREST_FACE * depths[0] + _CLEAR
