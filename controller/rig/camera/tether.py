"""A string from the eye to the body that wraps round corners, so that a hidden body can always be flown back to."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import dist

from ...collision.sensor import Sensor
from ...vec import ZERO, Vec, X, Z, along, cross, dot, lerp, sub, toward, unit
from .sight import between

_CORNER_ROOM = 0.35  # The string goes round a corner at this distance, so that the eye fits along it.
_DETOURS = (0.7, 1.5, 3.0)  # A way round an obstacle is looked for this many metres to each side.
_REACHED = 0.15  # An end that is this near to a corner has got round it.
_MOST_CORNERS = 12  # Past this many, those in the middle are dropped.
_LEVEL_Z = 0.99  # A surface whose normal is more vertical than this has no sideways direction of its own.


class Tether:
    """A free path from the eye to the body's pivot, as a list of corners."""

    def __init__(self) -> None:
        self.corners: list[Vec] = []
        """They are in order from the eye's end."""
        self.hidden = False
        """Whether something is in the straight line between its ends."""
        self._eye = self._pivot = ZERO

    def reset(self, eye: Vec, pivot: Vec) -> None:
        self.corners, self.hidden, self._eye, self._pivot = [], False, eye, pivot

    def remap(self, moved: Callable[[Vec], Vec]) -> None:
        self.corners = list(map(moved, self.corners))
        self._eye, self._pivot = moved(self._eye), moved(self._pivot)

    def update(self, sensor: Sensor, eye: Vec, pivot: Vec) -> None:
        """Move its ends, one after the other."""
        if not between(sensor, pivot, eye):
            self.reset(eye, pivot)
            return
        from_pivot = _move_end(sensor, self._pivot, pivot, [*reversed(self.corners), self._eye])[:-1]
        self.corners = _move_end(sensor, self._eye, eye, [*reversed(from_pivot), pivot])[:-1]
        del self.corners[_MOST_CORNERS // 2 : -_MOST_CORNERS // 2]
        self.hidden, self._eye, self._pivot = True, eye, pivot

    def find_detour(self, sensor: Sensor) -> None:
        """Look for a short way round, where a moving solid has cut the string or the eye can't follow it."""
        eye, pivot = self._eye, self._pivot
        if not (obstacle := between(sensor, eye, pivot)):
            return
        across = unit(cross(obstacle.normal, Z)) if abs(obstacle.normal[2]) < _LEVEL_Z else X
        left_to_go = dist(obstacle.point, pivot) - _CORNER_ROOM
        for distance, axis, side in product(_DETOURS, (across, cross(across, obstacle.normal)), (1, -1)):
            corner = along(eye, axis, side * distance)
            hit = between(sensor, corner, pivot)
            if (not hit or dist(hit.point, pivot) < left_to_go - distance) and not between(sensor, eye, corner):
                self.corners = [corner]
                if not hit:
                    return
                left_to_go = dist(hit.point, pivot)

    def ahead(self, distance: float) -> Vec:
        """The point that is so far along it from the eye."""
        place = self._eye
        for point in (*self.corners, self._pivot):
            place, distance = toward(place, point, distance), distance - dist(place, point)
            if distance <= 0:
                break
        return place


def _move_end(sensor: Sensor, old: Vec, new: Vec, rest: list[Vec]) -> list[Vec]:
    """The string's other points, once its end has moved: unwound from what it has cleared, wound round what it met."""
    while len(rest) > 1 and (dist(new, rest[0]) < _REACHED or not between(sensor, new, rest[1])):
        old, rest = rest[0], rest[1:]
    near = between(sensor, new, rest[0])
    if near and near.solid.moves:  # Its corners wouldn't stay where they are.
        return rest[-1:]
    far = near and between(sensor, rest[0], new)
    if not (near and far) or old == new:
        return rest
    # The old line was free, so the obstacle's edge lies between the two lines. A thick obstacle has two edges.
    line, corners = unit(sub(rest[0], old)), []
    thick = dist(near.point, far.point) > 2 * _CORNER_ROOM
    for point in (near.point, far.point) if thick else (lerp(near.point, far.point, 0.5),):
        beside = along(old, line, dot(sub(point, old), line))
        roomy = along(beside, unit(sub(beside, point)), 2 * _CORNER_ROOM)
        other_side = between(sensor, beside, roomy)
        corners.append(lerp(beside, other_side.point if other_side else roomy, 0.5))
    return [*corners, *rest]
