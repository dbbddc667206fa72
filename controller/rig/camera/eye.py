"""The third-person eye as a small ball that flies after the boom, at a limited speed and never through a solid."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import copysign, dist, sqrt

from ...collision.sensor import Sensor
from ...easing import ease
from ...vec import (
    ZERO,
    Vec,
    Z,
    along,
    cross,
    dot,
    flat,
    heading_of,
    length,
    lerp,
    scale,
    sub,
    toward,
    unit,
)
from .body import Subject
from .sight import between, reach
from .tether import Tether

TOP_SPEED = 27.0
"""The eye's greatest speed relative to the body, in m/s. Anything quicker looks like a cut."""

_USUAL_SPEED_SHARE = 0.9  # The eye aims to use this share of its speed, which leaves some for being pushed aside.
_SQUEEZED_RADIUS = 0.06  # It shrinks to this where it has to get through a gap, or keep up along a surface.
_REGROWTH = 0.25  # After a squeeze, its radius grows back at this share of its top speed.
_LONGEST_HOP = 0.49  # It may skip this far to get past a bar or a thin board.
_HOP_SHARES = (0.999, 0.6, 0.0)  # It tries these shares of that distance in turn.
_MOST_SLIDES = 3  # A move that meets more surfaces than this stops at the last.

_REEL_SPEED = 13.0  # It follows the tether back to the body at this many m/s more than the body's speed.
_REEL_TIME = 0.06  # It takes about this many seconds to change between following the boom and the tether.
_MIN_REELING = 0.01  # With a smaller share than this, the tether is ignored.
_ROOM_TO_REEL = 1.3  # With the body in sight and within this many of its heights, coming nearer wouldn't help.
_SNAG = 0.6  # It is snagged when it loses more than this share of a move to a collision.
_SHORTEST_MOVE = 0.02  # A shorter move counts as this long, so that an eye at rest isn't snagged by rounding.

_NEAR_ENOUGH = 0.97  # At this share of the distance that it should keep from the body, it backs off no further.
_TOUCHING = 1.1  # It touches what is within this many of its radii.
_MAX_WALL_Z = 0.7  # A surface whose normal is more vertical than this is a floor or a ceiling.
_SAME_WALL = 30  # Walls are told apart by their headings, in steps of this many degrees.

# These are in seconds for which the eye has been both hidden from the body and cut off from the boom.
_SQUEEZE_AFTER = 0.25  # It shrinks, and tries to hop.
_DETOUR_INTERVAL = 0.1  # While it is snagged, it looks for a detour this often.
_LOST_TIME = 1.2  # It gives up, and the view cuts to the boom.


class Eye:
    """Where an obstacle cuts it off from the boom, it is reeled in along a `Tether` until it sees the body again."""

    def __init__(self) -> None:
        self.position: Vec = ZERO
        self.clearance = 0.0
        """The radius of the free space round it."""
        self.reeling = 0.0
        """From 0 to 1: how far it has given up the boom to follow the tether back to the body."""
        self.hidden_time = 0.0
        """For how many seconds something has been between it and the body."""
        self._tether = Tether()
        self._lost_time = 0.0  # The seconds for which it has been both hidden and cut off.
        self._snagged = False

    def remap(self, moved: Callable[[Vec], Vec]) -> None:
        """Its place has other coordinates now, because the world has wrapped or up has turned."""
        self.position = moved(self.position)
        self._tether.remap(moved)

    def place(self, sensor: Sensor, subject: Subject, goal: Vec, radius: float) -> None:
        """Cut to the goal, or to as near it as the body can be seen from."""
        self.position, self.clearance = reach(sensor, subject.pivot, goal, radius), radius
        self.reeling = self.hidden_time = self._lost_time = 0.0
        self._tether.reset(self.position, subject.pivot)

    def steer(self, sensor: Sensor, subject: Subject, goal: Vec, target: Vec, too_far: bool, dt: float) -> Vec:
        """Where to head for in this frame: the goal, unless the eye is cut off from the boom's final `target`."""
        tether = self._tether
        tether.update(sensor, self.position, subject.pivot)
        self.hidden_time = self.hidden_time + dt if tether.hidden else 0.0
        held_far_off = self._snagged and dist(self.position, subject.middle) > _ROOM_TO_REEL * subject.height
        if tether.hidden and self._lost_time:
            cut_off = True
        else:
            cut_off = (tether.hidden or held_far_off) and between(sensor, self.position, target) is not None
        self.reeling = ease(self.reeling, cut_off or too_far, _REEL_TIME, dt)
        before = self._lost_time
        self._lost_time = before + dt if cut_off and tether.hidden else 0.0
        if self._snagged and self._lost_time // _DETOUR_INTERVAL > before // _DETOUR_INTERVAL:
            tether.find_detour(sensor)
        if self.reeling < _MIN_REELING:
            return goal
        return lerp(goal, tether.ahead((_REEL_SPEED + length(subject.velocity)) * dt), self.reeling)

    @property
    def lost(self) -> bool:
        return self._lost_time > _LOST_TIME

    def fly(
        self, sensor: Sensor, subject: Subject, carried: Vec, goal: Vec, limit: float, radius: float, least: float
    ) -> bool:
        """Go toward the goal, ending within `limit` of where the body would have `carried` it, if that can be done.

        It keeps `least` away from the body's middle where it can. Returns False if it found no free place at all.
        """
        start = self.position
        goal = toward(carried, _kept_away(goal, subject.middle, least), _USUAL_SPEED_SHARE * limit)
        squeezing = self._lost_time > _SQUEEZE_AFTER
        found: list[tuple[Vec, float]] = []
        regrown = min(radius, self.clearance + _REGROWTH * limit)
        for size in (_SQUEEZED_RADIUS,) if squeezing else (regrown, _SQUEEZED_RADIUS):
            if place := _slide(sensor, start, goal, size):
                found.append((_backed_off(sensor, place, size, subject.middle, least, carried, limit), size))
                if dist(found[-1][0], carried) <= limit:
                    break
        if not found and (place := sensor.pushed_out(start, radius)):  # A moving solid has run into it.
            found.append((place, radius))
        best = min(found, key=lambda choice: dist(choice[0], carried), default=None)
        if best is None or dist(best[0], carried) > limit or squeezing:
            best = self._hop(sensor, subject, carried, max(limit, _LONGEST_HOP)) or best
        if best:
            self.position, self.clearance = best
            self._snagged = dist(self.position, goal) > _SNAG * max(dist(start, goal), _SHORTEST_MOVE)
        return best is not None

    def _hop(self, sensor: Sensor, subject: Subject, carried: Vec, limit: float) -> tuple[Vec, float] | None:
        """A free place past what holds the eye back. One that can't see the body may be inside a mesh, and won't do."""
        for share in _HOP_SHARES:
            place = sensor.pushed_out(toward(carried, subject.pivot, share * limit), _SQUEEZED_RADIUS)
            if place and dist(place, carried) <= limit and not between(sensor, subject.pivot, place):
                return place, _SQUEEZED_RADIUS
        return None


def _kept_away(point: Vec, centre: Vec, least: float) -> Vec:
    return point if dist(point, centre) >= least else along(centre, unit(sub(point, centre)), least)


def _backed_off(
    sensor: Sensor, place: Vec, radius: float, centre: Vec, least: float, carried: Vec, limit: float
) -> Vec:
    """Where a wall has pressed the eye too near the body, slide it away along that wall, within the limit."""
    gap = dist(place, centre)
    for wanted in _ways_out(sensor, place, radius, centre, least) if gap < _NEAR_ENOUGH * least else ():
        further = _slide(sensor, place, toward(carried, wanted, _USUAL_SPEED_SHARE * limit), radius)
        if further and dist(further, carried) <= limit and dist(further, centre) > gap:
            place, gap = further, dist(further, centre)
            if gap > _NEAR_ENOUGH * least:
                break
    return place


def _ways_out(sensor: Sensor, place: Vec, radius: float, centre: Vec, least: float) -> Iterator[Vec]:
    """Places that are `least` from the centre: along each wall that the eye touches, upward and then to each side."""
    away = sub(place, centre)
    walls = [hit for hit in sensor.nearby(place, _TOUCHING * radius) if abs(hit.normal[2]) < _MAX_WALL_Z]
    normals = {round(heading_of(hit.normal) / _SAME_WALL): hit.normal for hit in walls}
    ways = [Z, unit(flat(away))]
    for normal in list(normals.values())[:2]:
        crease = unit(cross(normal, Z))
        ways += [scale(crease, side * copysign(1, dot(away, crease))) for side in (1, -1)]
    for way in ways:
        if way != ZERO:
            aside = dot(away, way)
            yield along(place, way, sqrt(least**2 - dot(away, away) + aside**2) - aside)


def _slide(sensor: Sensor, start: Vec, end: Vec, radius: float) -> Vec | None:
    """Move a ball and let it slide. Rays keep its centre on the right side, and one overlap test gives it room."""
    for _ in range(_MOST_SLIDES):
        hit = between(sensor, start, end)
        if not hit:
            break
        start = toward(hit.point, start, _SQUEEZED_RADIUS / 2)
        end = along(end, hit.normal, dot(sub(hit.point, end), hit.normal) + _SQUEEZED_RADIUS / 2)
    else:
        end = start
    return sensor.pushed_out(end, radius)
