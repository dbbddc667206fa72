"""Finding the pads, pickups and markers that the body passed in a tick, at any speed and across the seam."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from math import dist, floor, hypot
from typing import Any, NamedTuple

from controller import Box, Pose, World
from controller.vec import ZERO, Vec, Z, add, along, dot, flat, lerp, sub, vec

from ..level.finish import SCENERY
from ..level.markers import MARKERS
from ..level.model import Level, Part
from .outlook import Ball

_CELL = 8.0
_MOST_CELLS = 512  # A trigger that reaches into more is looked at in every tick instead.
_PAD_DEPTH = 0.25
_SEARCH_ROUNDS = 24  # Narrowing a tick's move this often finds a place on it to well under a millimetre.


class Trigger(NamedTuple):
    kind: str
    number: int
    centre: Vec  # in the home cell
    radius: float
    lift: float  # of the centre, over the marker's position
    box: Part | None  # in place of the radius

    @property
    def reach(self) -> Vec:
        """Half the size of an upright box round it."""
        return sub(self.box.bounds[1], self.box.pose.origin) if self.box else (self.radius,) * 3


class Passed(NamedTuple):
    trigger: Trigger
    centre: Vec  # of the copy that was touched
    share: float  # of the tick's move, at which the body was in it


def region_of(marker: Any, lift: float = 0.0) -> Part | Ball:
    """What the body has to touch to set off a marker. `lift` is its kind's."""
    if size := getattr(marker, "size", None):
        return Part(Box(size), Pose.at(along(marker.position, Z, size[2] / 2), (marker.turn, 0.0, 0.0)), SCENERY)
    return Ball(along(marker.position, Z, lift), marker.radius)


class Triggers:
    def __init__(self, level: Level, world: World) -> None:
        self._world = world
        self._cells: dict[tuple[int, ...], list[Trigger]] = defaultdict(list)
        self._large: list[Trigger] = []
        self._widest = ZERO
        for kind in MARKERS.values():
            for number, marker in enumerate(kind.of(level) if kind.event else ()):
                region = region_of(marker, kind.lift)
                box, centre = (region, region.pose.origin) if isinstance(region, Part) else (None, region.centre)
                centre = add(centre, world.shift_home(centre))
                self._add(Trigger(kind.event, number, centre, marker.radius, kind.lift, box))

    def _add(self, trigger: Trigger) -> None:
        a, b, c = reach = trigger.reach
        self._widest = vec(map(max, self._widest, reach))
        if (1 + 2 * a / _CELL) * (1 + 2 * b / _CELL) * (1 + 2 * c / _CELL) > _MOST_CELLS:
            self._large.append(trigger)
        else:
            for cell in _cells_round(trigger.centre, reach):
                self._cells[cell].append(trigger)

    def passed(self, start: Vec, end: Vec, radius: float, height: float) -> list[Passed]:
        """What the capsule touched, on a straight move of its feet."""
        if not (self._cells or self._large):
            return []
        (x0, y0, z0), (x1, y1, z1) = start, end
        middle = ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1 + height) / 2)
        reach = (abs(x1 - x0) / 2 + radius, abs(y1 - y0) / 2 + radius, (abs(z1 - z0) + height) / 2 + _PAD_DEPTH)
        repeats = self._world.period != ZERO
        found: dict[Trigger, Passed] = {}
        for shift in self._world.copies(middle, add(reach, self._widest)) if repeats else (ZERO,):
            near = self._large.copy()
            for cell in _cells_round(add(middle, shift) if repeats else middle, reach):
                if cell in self._cells:
                    near += self._cells[cell]
            for trigger in near:
                centre = sub(trigger.centre, shift) if repeats else trigger.centre
                if not trigger.box and dist(centre, middle) > trigger.radius + hypot(*reach):
                    continue
                share = _touch(trigger, sub(start, centre), sub(end, centre), radius, height)
                if share is not None:
                    found.setdefault(trigger, Passed(trigger, centre, share))
        return list(found.values())


def entry(passed: Passed, start: Vec, end: Vec, radius: float, height: float) -> float:
    """The share of the move at which the capsule first touched a trigger."""
    outside, inside = 0.0, passed.share
    for _ in range(_SEARCH_ROUNDS):
        share = (outside + inside) / 2
        touches = _gap(passed.trigger, sub(lerp(start, end, share), passed.centre), radius, height) <= 0
        outside, inside = (outside, share) if touches else (share, inside)
    return inside


def _cells_round(centre: Vec, reach: Vec) -> product[tuple[int, int, int]]:
    (x, y, z), (a, b, c) = centre, reach
    return product(
        range(floor((x - a) / _CELL), floor((x + a) / _CELL) + 1),
        range(floor((y - b) / _CELL), floor((y + b) / _CELL) + 1),
        range(floor((z - c) / _CELL), floor((z + c) / _CELL) + 1),
    )


def _closest_share(start: Vec, move: Vec) -> float:
    size = dot(move, move)
    return max(0.0, min(1.0, -dot(start, move) / size)) if size > 1e-18 else 0.0


def _touch(trigger: Trigger, start: Vec, end: Vec, radius: float, height: float) -> float | None:
    """A share of the move at which the capsule touches a trigger. `start` and `end` are measured from its centre."""
    move = sub(end, start)
    if trigger.box:
        return _touch_of_box(trigger, start, end, radius, height)
    if trigger.kind == "pad":  # A thin lens that only the feet set off.
        squash = trigger.radius / _PAD_DEPTH
        start, end = (start[0], start[1], start[2] * squash), (end[0], end[1], end[2] * squash)
        share = _closest_share(start, sub(end, start))
        return share if dist(lerp(start, end, share), ZERO) <= trigger.radius else None
    # The axis comes closest at one of its ends, or else where it passes the trigger as seen from above.
    shares = [_closest_share(along(start, Z, z), move) for z in (radius, height - radius)]
    shares.append(_closest_share(flat(start), flat(move)))
    gap, share = min((_gap(trigger, lerp(start, end, share), radius, height), share) for share in shares)
    return share if gap <= 0 else None


def _touch_of_box(trigger: Trigger, start: Vec, end: Vec, radius: float, height: float) -> float | None:
    """Along a straight move the gap falls and then rises, so a ternary search finds its least."""

    def gap_at(share: float) -> float:
        return _gap(trigger, lerp(start, end, share), radius, height)

    low, high, length = 0.0, 1.0, dist(start, end)
    for _ in range(_SEARCH_ROUNDS):
        gap = gap_at(high)
        if gap <= 0 or gap > (high - low) * length:
            return high if gap <= 0 else None
        first, second = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, second) if gap_at(first) <= gap_at(second) else (first, high)
    return None


def _gap(trigger: Trigger, feet: Vec, radius: float, height: float) -> float:
    """The distance from the capsule to a trigger, with the feet measured from its centre."""
    if not trigger.box:
        x, y, z = feet
        return hypot(x, y, max(0.0, z + radius, radius - z - height)) - trigger.radius - radius
    (x, y, z), (a, b, c) = trigger.box.pose.unrotate(feet), trigger.box.shape.extent
    return hypot(max(0.0, abs(x) - a), max(0.0, abs(y) - b), max(0.0, z + radius - c, radius - z - height - c)) - radius
