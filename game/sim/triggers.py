"""Finding the pads, pickups and markers that the body passed in a tick, at any speed and across the seam."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from math import dist, floor, hypot
from typing import NamedTuple

from controller import World
from controller.vec import ZERO, Vec, add, dot, flat, lerp, sub

from ..level.markers import MARKERS
from ..level.model import Level

_CELL = 8.0
_PAD_DEPTH = 0.25


class Trigger(NamedTuple):
    kind: str
    number: int
    centre: Vec
    radius: float


class Triggers:
    def __init__(self, level: Level, world: World) -> None:
        self._world = world
        self._cells: dict[tuple[int, ...], list[Trigger]] = defaultdict(list)
        for kind in MARKERS.values():
            for number, thing in enumerate(kind.of(level) if kind.event else ()):
                centre = add(thing.position, (0.0, 0.0, kind.lift))
                trigger = Trigger(kind.event, number, add(centre, world.shift_home(centre)), thing.radius)
                for cell in _cells_round(trigger.centre, (thing.radius,) * 3):
                    self._cells[cell].append(trigger)
        self._widest = max((t.radius for cell in self._cells.values() for t in cell), default=0.0)

    def passed(self, start: Vec, end: Vec, radius: float, height: float) -> list[Trigger]:
        """What the capsule touched, on a straight move of its feet."""
        if not self._cells:
            return []
        (x0, y0, z0), (x1, y1, z1) = start, end
        middle = ((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1 + height) / 2)
        reach = (abs(x1 - x0) / 2 + radius, abs(y1 - y0) / 2 + radius, (abs(z1 - z0) + height) / 2 + _PAD_DEPTH)
        repeats = self._world.period != ZERO
        found = []
        for shift in self._world.copies(middle, add(reach, (self._widest,) * 3)) if repeats else (ZERO,):
            for cell in _cells_round(add(middle, shift), reach):
                for trigger in self._cells.get(cell, ()):
                    origin = sub(trigger.centre, shift)
                    if trigger not in found and _touches(trigger, sub(start, origin), sub(end, origin), radius, height):
                        found.append(trigger)
        return found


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


def _touches(trigger: Trigger, start: Vec, end: Vec, radius: float, height: float) -> bool:
    """Whether the capsule touches a trigger on its way. `start` and `end` are measured from the trigger."""
    if dist(start, ZERO) > trigger.radius + height + radius + dist(start, end):
        return False
    if trigger.kind == "pad":  # A thin lens that only the feet set off.
        squash = trigger.radius / _PAD_DEPTH
        start, end = (start[0], start[1], start[2] * squash), (end[0], end[1], end[2] * squash)
        return dist(lerp(start, end, _closest_share(start, sub(end, start))), ZERO) <= trigger.radius
    move, low, high = sub(end, start), radius, height - radius
    # The axis comes closest at one of its ends, or else where it passes the trigger as seen from above.
    shares = [_closest_share(add(start, (0.0, 0.0, z)), move) for z in (low, high)]
    for share in (*shares, _closest_share(flat(start), flat(move))):
        x, y, z = lerp(start, end, share)
        if hypot(x, y, max(0.0, z + low, -z - high)) <= trigger.radius + radius:
            return True
    return False
