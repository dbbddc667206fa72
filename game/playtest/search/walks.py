"""Planning a walk, a climb or a swim within a region, from the nearest node to a patch."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache
from heapq import heappop, heappush
from math import dist, inf
from random import Random

import numpy as np

from controller.vec import Vec, Z, add, along, cross, dot, flat, length, scale, sub, unit, vec

from ..bots.moves import ARRIVAL, Move, Place, Style
from ..survey.arrays import folded, norms
from ..survey.atlas import Atlas
from ..survey.patches import FLOOR, WATER

_HURRY = 1.2  # The estimate of what is left counts this much more, which makes long paths far quicker to find.
_RIM_COST, _LOW_COST, _TARGET_COST = 0.3, 1.0, 25.0  # metres that a walk goes out of its way to avoid such a patch
_SHUNNED_COST = 1.5  # and one where a walk has failed, for each time
_LOOKS_AHEAD = (12, 8, 5, 3, 2)  # A straight stretch may skip this many patches,
_STRAYS = {True: 2.0, False: 0.6}  # and stray from them by this many cells: on a floor, and elsewhere.
_MARGIN = 0.25  # A straight stretch has floor this far to each side.
_CAREFUL_PACE = 0.45


class SplitError(Exception):
    """Links have been cut, so that some patches of a region can't be walked to from the rest."""

    def __init__(self, rows: set[int]) -> None:
        self.rows = rows


class Walks:
    def __init__(self, atlas: Atlas, rng: Random) -> None:
        self._atlas, self._rng = atlas, rng
        ends = np.concatenate([atlas.links, atlas.links[:, ::-1]])
        order = np.argsort(ends[:, 0], kind="stable")
        self._first = np.searchsorted(ends[order, 0], np.arange(len(atlas.patches) + 1))
        self._other, self._low = ends[order, 1], np.tile(atlas.low, 2)[order]
        self._extra = _RIM_COST * (atlas.degree < 8) + _TARGET_COST * (atlas.target >= 0)
        self._neighbours: dict[int, dict[int, tuple[float, bool]]] = {}
        self.point: Callable[[int], Vec] = cache(lambda row: vec(atlas.patches.position[row].tolist()))
        self.careful: set[int] = set(ends[atlas.target[ends[:, 1]] >= 0, 0].tolist())
        """Patches that a walk goes through one by one: beside a target, or where a straight stretch has failed."""
        self._extra[list(self.careful)] += _SHUNNED_COST  # A walk cuts corners, so it keeps well clear if it can.
        self.waits: dict[int, float] = {}
        """For patches where something that moves has spoilt a walk, the longest that it is worth waiting for."""
        self._failed: set[int] = set()

    def friction(self, row: int) -> float:
        part = self._atlas.patches.part[row]
        return self._atlas.context.level.parts[part].finish.friction if part >= 0 else 1.0

    def neighbours(self, row: int) -> dict[int, tuple[float, bool]]:
        """The cost of each link from a patch, and whether it is low."""
        if row not in self._neighbours:
            own, patches = slice(self._first[row], self._first[row + 1]), self._atlas.patches
            other, low, period = self._other[own], self._low[own], self._atlas.context.period(patches.frame[row])
            costs = norms(folded(patches.position[other] - patches.position[row], period))
            links = zip((costs + self._extra[other] + _LOW_COST * low).tolist(), low.tolist(), strict=True)
            self._neighbours[row] = dict(zip(other.tolist(), links, strict=True))
        return self._neighbours[row]

    def shun(self, rows: list[int]) -> None:
        """Make later walks go round these patches, if that is not far."""
        self._extra[rows] += _SHUNNED_COST
        for other in {other for row in rows for other in self.neighbours(row)}:
            links = self.neighbours(other)
            links |= {row: (links[row][0] + _SHUNNED_COST, links[row][1]) for row in rows if row in links}

    def blame(self, rows: list[int]) -> tuple[int, int] | None:
        """Note that a stretch has failed. A link that fails even when it is taken slowly is cut, and returned."""
        if len(rows) == 2 and rows[1] in self._failed:
            a, b = rows
            self.neighbours(a).pop(b, None)
            self.neighbours(b).pop(a, None)
            return a, b
        self.careful.update(rows)
        self._failed.update(rows[1:] if len(rows) == 2 else ())
        return None

    def path(self, starts: Container[int], toward: int, end: int) -> list[int]:
        """The patches from one of `starts` to `end`. It looks `toward` one of those first."""
        level, aim = self._atlas.context.level, self.point(toward)
        apart = level.distance if any(level.wrap) else dist
        costs, after, front = {end: 0.0}, {end: -1}, [(0.0, end)]
        closed: set[int] = set()
        while front:
            row = heappop(front)[1]
            if row in starts:
                rows = [row]
                while after[rows[-1]] >= 0:
                    rows.append(after[rows[-1]])
                return rows
            if row not in closed:
                closed.add(row)
                for other, (cost, _) in self.neighbours(row).items():
                    if other not in closed and (cost := cost + costs[row]) < costs.get(other, inf):
                        costs[other], after[other] = cost, row
                        heappush(front, (cost + _HURRY * apart(self.point(other), aim), other))
        raise SplitError(closed)

    def behind(self, row: int, way: Vec, metres: float) -> int:
        """The patch that is furthest back from one, for a run-up in a direction."""
        origin, frame = self.point(row), int(self._atlas.patches.frame[row])

        def room(other: int) -> float:
            offset = flat(self._atlas.offset(origin, self.point(other), frame))
            return -dot(offset, way) - 0.7 * abs(cross(offset, way)[2]) - float(self._extra[other]) / 5

        while room(row) < metres:
            best = max(self.neighbours(row), key=room, default=row)
            if room(best) <= room(row) + 0.05:
                break
            row = best
        return row

    def moves(self, start: Place, rows: list[int], pace: float, onward: Place | None) -> list[tuple[Move, list[int]]]:
        """Straight stretches along a path, each with its patches."""
        stretches, here, index = [], start.point, 0
        while index < len(rows) - 1:
            counts = dict.fromkeys(min(count, len(rows) - 1 - index) for count in _LOOKS_AHEAD)
            straight = (n for n in counts if n > 1 and self._is_straight(start, here, rows[index : index + n + 1]))
            count = next(straight, 1)
            stretches.append(rows[index : index + count + 1])
            here, index = self.point(rows[index + count]), index + count
        places = [*(self._atlas.place(stretch[-1]) for stretch in stretches), onward]
        found: list[tuple[Move, list[int]]] = []
        for stretch, later in zip(stretches, places[1:], strict=True):
            first, last = stretch[0], stretch[-1]
            low = self.neighbours(first).get(stretch[1], (0, False))[1]
            style = Style(pace=min(pace, _CAREFUL_PACE) if last in self._failed else pace, crouch=low)
            if last in self.waits:
                style = style._replace(delay=round(max(0.0, self._rng.uniform(-1, 1)) * self.waits[last], 2))
            found.append((Move(self._atlas.place(last), style, ARRIVAL, onward=later), stretch))
        return found

    def _is_straight(self, start: Place, here: Vec, rows: list[int]) -> bool:
        atlas, scenery = self._atlas, self._atlas.context.scenery(start.frame)
        if not self.careful.isdisjoint(rows[1:-1]):
            return False
        offsets = [atlas.offset(here, self.point(row), start.frame) for row in rows]
        way, end = unit(offsets[-1]), add(here, offsets[-1])
        strays = max(length(sub(offset, scale(way, dot(offset, way)))) for offset in offsets[1:])
        if strays > _STRAYS[start.kind == FLOOR] * atlas.patches.size[rows[0]]:
            return False
        if start.kind != FLOOR:
            normals = atlas.patches.normal[rows]
            return scenery.can_float(here, end) if start.kind == WATER else bool((normals @ normals[0]).min() > 0.9)
        side = unit(cross(way, Z))
        lines = ((along(here, side, k), along(end, side, k)) for k in (_MARGIN, -_MARGIN))
        return scenery.is_open(here, end, scenery.head) and all(scenery.has_ground(*line) for line in lines)
