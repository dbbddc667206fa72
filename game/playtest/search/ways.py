"""The quickest way and the easiest way: planned from site to site, and then played from the spawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ...sim.outlook import Fact
from ..bots.moves import LANDING, WALK, Move
from ..survey.arrays import Array, folded, norms
from ..survey.patches import POINT, WALL, WATER
from .crossings import WAIT, Crossing, Tally
from .explorer import Explorer
from .graph import Node, State
from .margins import Leap
from .weights import WEIGHTS

_MOST_COST = 4.2  # A leap that costs more than this is planned with only once it has worked.
_TRIES = {False: (1, 2), True: (1, 2, 4, 6)}  # batches at a crossing: a new one, and one that has worked
_MOST_SETBACKS, _REPLANNED = 60, 0.2  # in one way, and what a new plan counts as
_MOST_MISSES = 4  # from one node, before the way goes back to the one before
_ALIKE = 8.0  # metres between the ends of two leaps
_SETBACK = 6.0  # seconds that a failed crossing counts as longer, for each failure
_AT_HAND = 2.0  # metres
_RISK = 0.25  # seconds that the quickest way gives up to save one unit of a leap's cost
_EASY_SECOND, _EASY_LEAP, _EASY_STRAIN = 0.05, 0.2, 6.0  # what the easiest way pays for time, a leap, and a hard one

Edge = tuple[int, float, int | Crossing | None]  # where it leads, its cost, and a row of the leaps or a crossing


class Stride(NamedTuple):
    """A crossing in a plan, with its two vertices."""

    crossing: Crossing
    start: int
    end: int


@dataclass
class _Halt:
    node: Node
    passed: int  # the targets that are behind it
    came_by: Stride | None
    misses: int = 0


class Ways:
    """Its graph has a vertex for each site, and one for each region that has no patches."""

    def __init__(self, explorer: Explorer, *, easiest: bool) -> None:
        self._explorer, self._easiest, self._sites = explorer, easiest, explorer.crossings.sites
        atlas, context, leaps, site = explorer.atlas, explorer.context, explorer.crossings.leaps, self._sites.of_patch
        self._edges: dict[int, list[Edge]] = defaultdict(list)
        a, b = np.unique(np.sort(site[atlas.links], axis=1), axis=0).reshape(-1, 2).T
        first, last = self._sites.patch[a[a != b]], self._sites.patch[b[a != b]]
        kind, feel = atlas.patches.kind[first], context.feel
        speed = np.select([kind == WALL, kind == WATER], [feel.climb.speed, feel.swim.speed], context.plain.speed)
        seconds = (
            norms(folded(atlas.patches.position[last] - atlas.patches.position[first], context.level.wrap)) / speed
        )
        linked = atlas.region[first] == atlas.region[last]
        for one, other, cost in zip(
            site[first[linked]].tolist(),
            site[last[linked]].tolist(),
            self._price(seconds[linked]).tolist(),
            strict=True,
        ):
            self._edges[one].append((other, cost, None))
            self._edges[other].append((one, cost, None))
        rows = np.flatnonzero((leaps.cost < _MOST_COST) & np.isin(atlas.region[leaps.end], list(explorer.reached)))
        costs = self._leap_price(leaps.start[rows], leaps.end[rows], leaps.offset[rows], leaps.cost[rows])
        for row, one, other, cost in zip(
            rows.tolist(), site[leaps.start[rows]].tolist(), site[leaps.end[rows]].tolist(), costs.tolist(), strict=True
        ):
            self._edges[one].append((other, cost, row))
        self._listed: set[Crossing] = set()
        self._shut: set[tuple[int, int, frozenset[Fact]]] = set()  # pairs of regions with a door between them
        self._regions = atlas.region[self._sites.patch].tolist()
        self._setbacks: dict[tuple[int, int], float] = defaultdict(float)

    def _price(self, seconds: Array, strain: Array | float = 0.0) -> Array:
        if self._easiest:
            return np.asarray(_EASY_SECOND * seconds + _EASY_LEAP * (strain > 0) + _EASY_STRAIN * strain**2)
        return np.asarray(seconds + _RISK * strain)

    def _leap_price(self, start: Array, end: Array, offset: Array, cost: Array) -> Array:
        atlas, context, middle = self._explorer.atlas, self._explorer.context, self._sites.patch[self._sites.of_patch]
        points, cycles = (
            atlas.patches.position,
            np.array([context.longest_cycle([n]) for n in range(len(context.frames))]),
        )
        walk = sum(norms(points[rows] - points[middle[rows]]) for rows in (start, end))
        seconds = np.maximum(
            (walk + norms(offset[:, :2])) / context.plain.speed, context.plain.seconds(offset[:, 2], 0.0)
        )
        # A marker that is snatched in mid-air is no easy way to it.
        cost = cost + self._easiest * ((atlas.patches.kind[end] == POINT) & (norms(offset) > _AT_HAND))
        return self._price(seconds + cycles[atlas.patches.frame[end]] / 4, np.maximum(1e-3, cost - 1))

    def _list_crossings(self) -> None:
        """Add those that start in the air, and those that have worked though they cost too much."""
        count, site = len(self._sites), self._sites.of_patch
        for crossing in self._explorer.crossings.all.values():
            is_loose = crossing.start < 0 and (crossing.cost < _MOST_COST or crossing.known)
            if crossing.target >= 0 and crossing not in self._listed and (is_loose or crossing.known):
                self._listed.add(crossing)
                one = int(site[crossing.start]) if crossing.start >= 0 else count + crossing.source
                a, b = np.array([[max(0, crossing.start)], [max(0, crossing.end)]])
                cost = float(self._leap_price(a, b, np.array([crossing.offset]), np.array([crossing.cost]))[0])
                if not crossing.indirect:
                    self._edges[one].append((int(site[crossing.end]), cost, crossing))
                elif crossing.known and crossing.known.to and crossing.end >= 0:
                    self._edges[one].append((count + crossing.target, cost, crossing))

    def _vertex(self, node: Node) -> int:
        return int(self._sites.of_patch[node.patch]) if node.patch >= 0 else len(self._sites) + node.visit.region

    def _plan(self, node: Node, target: int) -> list[Stride]:
        """The cheapest way from a node to a target."""
        crossings, state, count = self._explorer.crossings, node.visit.state, len(self._sites)
        self._list_crossings()
        ends = set(self._sites.of_patch[self._explorer.atlas.region == target].tolist())
        start = self._vertex(node)
        costs, came, front = {start: 0.0}, dict[int, tuple[int, int | Crossing | None]](), [(0.0, start)]
        while front:
            cost, vertex = heappop(front)
            if vertex in ends:
                plan = []
                while vertex != start:
                    before, how = came[vertex]
                    if how is not None:
                        crossing = crossings.of_leap(crossings.leaps, how) if isinstance(how, int) else how
                        plan.append(Stride(crossing, before, vertex))
                    vertex = before
                return plan[::-1]
            for other, price, how in self._edges[vertex] if cost == costs[vertex] else ():
                if how is not None:
                    price += self._setbacks.get((vertex, other), 0.0)
                    if self._shut and max(vertex, other) < count and self._is_shut(vertex, other, state):
                        continue
                    if isinstance(how, Crossing) and crossings.cost(how, state) > WEIGHTS.mapping:
                        continue
                if cost + price < costs.get(other, inf):
                    costs[other], came[other] = cost + price, (vertex, how)
                    heappush(front, (cost + price, other))
        return [] if start < count else [Stride(crossings.all[node.visit.region, WAIT, 0], start, start)]

    def _is_shut(self, one: int, other: int, state: State) -> bool:
        return not state.passing and (self._regions[one], self._regions[other], state.lasting) in self._shut

    def follow(self, targets: Sequence[int]) -> Node | None:
        """A node that has touched these targets in turn, of which the last is the goal."""
        explorer, setbacks, plan = self._explorer, 0.0, list[Stride]()
        trail = [_Halt(explorer.extend([(explorer.root, [Move(None)])])[0][0][-1], 0, None)]
        while not (halt := trail[-1]).node.moment.snapshot.progress.finished:
            if explorer.budget.is_spent or setbacks > _MOST_SETBACKS or halt.passed == len(targets):
                return None
            if not plan or plan[0].crossing.source != halt.node.visit.region:
                setbacks, plan = setbacks + _REPLANNED, self._plan(halt.node, targets[halt.passed])
            if not plan:
                halt.passed += 1
                continue
            stride = plan.pop(0)
            later, tally = self.cross(halt.node, stride.crossing)
            if later:
                is_passed = stride.crossing.target == targets[halt.passed]
                trail.append(_Halt(later, halt.passed + is_passed, stride))
                continue
            setbacks, halt.misses, plan = setbacks + 1, halt.misses + 1, []
            self._note_setback(stride, None if tally.played or not tally.attempts else halt.node)
            if halt.came_by and halt.misses >= _MOST_MISSES:  # It may be on a floor that is giving way.
                self._note_setback(halt.came_by, None)
                trail.pop()
        return halt.node

    def _note_setback(self, stride: Stride, stuck: Node | None) -> None:
        """Leaps much like one that has failed are likely to fail too. `stuck` couldn't even walk to the take-off."""
        sites, atlas, crossing = self._sites, self._explorer.atlas, stride.crossing
        points, regions = atlas.at_start[sites.patch], atlas.region[sites.patch]
        self._setbacks[stride.start, stride.end] += _SETBACK
        is_alike = (regions == crossing.target) & (norms(points - atlas.at_start[crossing.end]) < _ALIKE)
        starts = [stride.start, *(other for other, _, how in self._edges[stride.start] if how is None)]
        for one in starts:
            for other, _, how in self._edges[one]:
                self._setbacks[one, other] += _SETBACK / 2 * (isinstance(how, int) and is_alike[other])
        if stuck:
            is_beyond = norms(points - crossing.at) < norms(points - stuck.moment.position)
            for one in np.flatnonzero(is_beyond & (regions == crossing.source)).tolist():
                for other in {other for other, _, how in self._edges[one] if how is not None}:
                    self._setbacks[one, other] += _SETBACK

    def cross(self, node: Node, crossing: Crossing) -> tuple[Node | None, Tally]:
        """The quickest of a few attempts from one node."""
        explorer, tally, number = self._explorer, Tally(), 0
        is_hopeless = crossing.source != node.visit.region or explorer.crossings.is_tight(crossing)
        for count in () if is_hopeless else _TRIES[bool(crossing.known)]:
            if tally.is_shut and not crossing.known:
                self._shut.add((crossing.source, crossing.target, node.visit.state.lasting))
                break
            if best := tally.best.get(node.visit):  # The walk to the take-off need not be played again.
                node = best[0].node if best[0].node.visit is node.visit else node
            attempts = [explorer.attempt(node.visit, crossing, tally, number + more, node) for more in range(count)]
            if not all(attempts):
                break
            ends, deaths = explorer.play(list(filter(None, attempts))), node.moment.snapshot.progress.respawns
            if fair := [end for end in ends if end and end.moment.snapshot.progress.respawns == deaths]:
                return min(fair, key=lambda end: end.ticks), tally
            number += count
        return None, tally

    def leaps_in(self, run: Node) -> Iterator[Leap]:
        """A recording has no moves to vary, so the bots play each of its jumps again from where that began."""
        explorer, dt = self._explorer, self._explorer.context.sim.dt
        for before, after in pairwise(run.lineage()):
            node: Node | None = after
            if not after.move and before.visit.region != after.visit.region and min(before.patch, after.patch) >= 0:
                node, _ = self.cross(before, explorer.crossings.between(before.patch, after.patch))
            if node and (start := node.parent) and (move := node.move) and move.to and move.until == LANDING:
                wait = start.move if start.move and start.move.style.moment is not None else None
                waited = (start.parent.moment, wait) if start.parent and wait else None
                if move.style.technique != WALK:
                    yield Leap(start.moment, move, waited, (before.ticks * dt, after.ticks * dt))
