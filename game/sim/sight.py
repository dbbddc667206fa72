"""Whether the body can get at a marker, or has a wall or a floor between them."""

from __future__ import annotations

from controller import Mesh, Sensor
from controller.vec import Vec, Z, along, length, sub

_CLEAR = 0.02  # A point is kept this far off a surface, so that rounding never puts it on the wrong side.
_SUNK = 0.3  # A marker this far under a mesh is taken to be set into the ground, and not to hang under a ceiling.
_BURIED = 0.8  # A marker that is inside a solid counts from this far away, through that solid alone.
_UNDERSIDE_NORMAL_Z = -0.7


def in_sight(sensor: Sensor, feet: Vec, radius: float, height: float, marker: Vec, lift: float) -> bool:
    """`lift` is how far the marker stands up from its position, as a flag does."""
    eyes = [along(feet, Z, rise) for rise in (height / 2, height - radius, radius)]
    return any(_sees(sensor, eye, point) for point in _points_of(sensor, marker, lift) for eye in eyes)


def _points_of(sensor: Sensor, marker: Vec, lift: float) -> list[Vec]:
    """The points that stand for a marker. They are all on its own side of any floor or ceiling."""
    points = [marker]
    over = sensor.ray(along(marker, Z, -_CLEAR), (0.0, 0.0, max(lift, _SUNK) + _CLEAR))
    if over and isinstance(over.solid.shape, Mesh):  # A mesh has no inside to tell that the marker is set into it.
        pokes_through = over.distance - _CLEAR > (_SUNK if lift else _CLEAR)
        points = [*points[:pokes_through], along(over.point, Z, _CLEAR)]
    if lift:
        roof = sensor.ray(points[-1], (0.0, 0.0, lift))
        points.append(along(points[-1], Z, max(0.0, roof.distance - _CLEAR) if roof else lift))
    return points[::-1]


def _sees(sensor: Sensor, eye: Vec, point: Vec) -> bool:
    way = sub(point, eye)
    hit = sensor.ray(eye, way) if length(way) > _CLEAR else None
    if hit is None:
        return True
    if length(way) - hit.distance > _BURIED or hit.normal[2] < _UNDERSIDE_NORMAL_Z:
        return False
    return not isinstance(hit.solid.shape, Mesh) and any(
        near.solid is hit.solid for near in sensor.nearby(point, _CLEAR / 2)
    )
