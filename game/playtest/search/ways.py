"""The quickest way and the easiest way: planned from site to site, and then played from the spawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf

import numpy as np

from ...sim.outlook import Fact
from ..bots.moves import Move
from ..survey.arrays import Array, folded, norms
from ..survey.patches import POINT, WALL, WATER
from .crossings import WAIT, Crossing, Tally
from .explorer import Explorer
from .graph import Node, State
from .weights import WEIGHTS

_MOST_COST = 4.2  # A leap that costs more than this is planned with only once it has worked.
_TRIES = {False: (1, 2), True: (1, 2, 4, 6)}  # batches at a crossing: a new one, and one that has worked
_MOST_SETBACKS = 60  # in one way
_SETBACK = 6.0  # seconds that a failed crossing counts as longer, for each failure
_AT_HAND = 2.0  # metres
_RISK = 0.25  # seconds that the quickest way gives up to save one unit of a leap's cost
_EASY_SECOND, _EASY_LEAP, _EASY_STRAIN = 0.05, 0.2, 6.0  # what the easiest way pays for time, a leap, and a hard one

Edge = tuple[int, float, int | Crossing | None]  # where it leads, its cost, and a row of the leaps or a crossing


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

    def _plan(self, node: Node, target: int) -> list[tuple[Crossing, tuple[int, int]]]:
        """The crossings on the cheapest way from a node to a target, each with its two vertices."""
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
                        plan.append(
                            (crossings.of_leap(crossings.leaps, how) if isinstance(how, int) else how, (before, vertex))
                        )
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
        return [] if start < count else [(crossings.all[node.visit.region, WAIT, 0], (start, start))]

    def _is_shut(self, one: int, other: int, state: State) -> bool:
        return not state.passing and (self._regions[one], self._regions[other], state.lasting) in self._shut

    def follow(self, targets: Sequence[int]) -> Node | None:
        """A node that has touched these targets in turn, of which the last is the goal."""
        explorer, setbacks = self._explorer, 0.0
        node = explorer.extend([(explorer.root, [Move(None)])])[0][0][-1]
        for target in targets:
            plan = self._plan(node, target)
            while plan and not node.moment.snapshot.progress.finished:
                if explorer.budget.is_spent or setbacks > _MOST_SETBACKS:
                    return None
                crossing, ends = plan.pop(0)
                later = self._cross(node, crossing) if crossing.source == node.visit.region else None
                if not later:
                    setbacks += 1
                    self._note_setback(crossing, ends, node)
                node = later or node
                if later and crossing.target == target:
                    break
                if not later or not plan or plan[0][0].source != node.visit.region:
                    setbacks, plan = setbacks + 0.2, self._plan(node, target)
        return node if node.moment.snapshot.progress.finished else None

    def _note_setback(self, crossing: Crossing, ends: tuple[int, int], node: Node) -> None:
        """Leaps much like one that has failed are likely to fail too."""
        sites, atlas, points = self._sites, self._explorer.atlas, self._explorer.atlas.at_start
        self._setbacks[ends] += _SETBACK
        for one in (ends[0], *(other for other, _, how in self._edges[ends[0]] if how is None)):
            for other, _, how in self._edges[one]:
                if isinstance(how, int) and atlas.region[sites.patch[other]] == crossing.target:
                    self._setbacks[one, other] += (
                        _SETBACK / 2 * bool(norms(points[sites.patch[other]] - points[crossing.end]) < 8)
                    )

    def _cross(self, node: Node, crossing: Crossing) -> Node | None:
        explorer, tally, number = self._explorer, Tally(), 0
        for count in () if explorer.crossings.is_tight(crossing) else _TRIES[bool(crossing.known)]:
            if tally.is_shut and not crossing.known:
                self._shut.add((crossing.source, crossing.target, node.visit.state.lasting))
                break
            if best := tally.best.get(node.visit):  # The walk to the take-off need not be played again.
                node = best[0].node if best[0].node.visit is node.visit else node
            attempts = [explorer.attempt(node.visit, crossing, tally, number + more, node) for more in range(count)]
            if not all(attempts):
                return None
            ends = explorer.play(list(filter(None, attempts)))
            if fair := [end for end in ends if end and end.moment.snapshot.progress.respawns == 0]:
                return min(fair, key=lambda end: end.ticks)
            number += count
        return None
