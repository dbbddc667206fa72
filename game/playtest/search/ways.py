"""The quickest way and the easiest way: planned from site to site, and then played from the spawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise, repeat
from math import inf

import numpy as np

from ..bots.moves import LANDING, WALK
from ..survey.arrays import Array, folded, norms
from ..survey.patches import POINT, WALL, WATER
from .crossings import WAIT, Crossing, Tally
from .explorer import Explorer
from .graph import Node
from .margins import Leap
from .weights import WEIGHTS

_MOST_COST = 4.2  # A leap that costs more than this is planned with only once it has worked.
_TRIES = {False: (1, 2), True: (1, 2, 4, 6)}  # batches at a crossing: a new one, and one that has worked
_MOST_SETBACKS, _REPLANNED = 60, 0.2  # in one way, and what a new plan counts as
_MOST_MISSES = 4  # from one node, before the way goes back to the one before
_ALIKE = 6.0  # metres between the starts of two leaps, and between their ends
_SETBACK, _SHUT = 6.0, 60.0  # seconds that a crossing counts as longer for each failure, and for meeting a shut door
_AT_HAND = 2.0  # metres
_RISK = 0.25  # seconds that the quickest way gives up to save one unit of a leap's cost
_EASY_SECOND, _EASY_LEAP, _EASY_STRAIN = 0.05, 0.2, 6.0  # what the easiest way pays for time, a leap, and a hard one

How = int | Crossing | None
"""How an edge of the plan is got over: by a row of the leaps, by a crossing, or on foot."""


@dataclass
class _Halt:
    node: Node
    passed: int  # the targets that are behind it
    came_by: How = None
    misses: int = 0


class Ways:
    """Its graph has a vertex for each site, and after those one for each region that has no patches."""

    def __init__(self, explorer: Explorer, *, easiest: bool) -> None:
        self._explorer, self._easiest, self._sites = explorer, easiest, explorer.crossings.sites
        self._edges: dict[int, list[tuple[int, float, How]]] = defaultdict(list)
        self._listed: set[Crossing] = set()
        self._setbacks: dict[tuple[How, int], float] = defaultdict(float)  # also by the targets that are behind
        atlas, context, leaps, site = explorer.atlas, explorer.context, explorer.crossings.leaps, self._sites.of_patch
        links = site[atlas.links[np.equal(*atlas.region[atlas.links].T)]]
        a, b = np.unique(np.concatenate([links, links[:, ::-1]]), axis=0).reshape(-1, 2).T
        kind, middles = atlas.patches.kind[self._sites.patch[a]], atlas.patches.position[self._sites.patch]
        speeds = context.feel.climb.speed, context.feel.swim.speed
        speed = np.select([kind == WALL, kind == WATER], speeds, context.plain.speed)
        self._add(a, b, self._price(norms(folded(middles[b] - middles[a], context.level.wrap)) / speed), repeat(None))
        rows = np.flatnonzero((leaps.cost < _MOST_COST) & np.isin(atlas.region[leaps.end], list(explorer.reached)))
        prices = self._leap_price(leaps.start[rows], leaps.end[rows], leaps.offset[rows], leaps.cost[rows])
        self._add(site[leaps.start[rows]], site[leaps.end[rows]], prices, rows.tolist())

    def _add(self, starts: Array, ends: Array, prices: Array, hows: Iterable[How]) -> None:
        for start, end, price, how in zip(starts.tolist(), ends.tolist(), prices.tolist(), hows, strict=False):
            self._edges[start].append((end, price, how))

    def _price(self, seconds: Array, strain: Array | float = 0.0) -> Array:
        if self._easiest:
            return np.asarray(_EASY_SECOND * seconds + _EASY_LEAP * (strain > 0) + _EASY_STRAIN * strain**2)
        return np.asarray(seconds + _RISK * strain)

    def _leap_price(self, start: Array, end: Array, offset: Array, cost: Array) -> Array:
        patches, context, sites = self._explorer.atlas.patches, self._explorer.context, self._sites
        cycles = np.array([context.longest_cycle([number]) for number in range(len(context.frames))])
        walk = sum(
            norms(patches.position[at] - patches.position[sites.patch[sites.of_patch[at]]]) for at in (start, end)
        )
        plain = context.plain
        seconds = np.maximum((walk + norms(offset[:, :2])) / plain.speed, plain.seconds(offset[:, 2], 0.0))
        # A marker that is snatched in mid-air is no easy way to it.
        cost = cost + self._easiest * ((patches.kind[end] == POINT) & (norms(offset) > _AT_HAND))
        return self._price(seconds + cycles[patches.frame[end]] / 4, np.maximum(1e-3, cost - 1))

    def _list_crossings(self) -> None:
        """Add those that start in the air, and those that have worked though they cost too much."""
        count, site = len(self._sites), self._sites.of_patch
        unlisted = (one for one in self._explorer.crossings.all.values() if one.end >= 0 and one not in self._listed)
        if new := [one for one in unlisted if one.known or (one.start < 0 and one.cost < _MOST_COST)]:
            self._listed.update(new)
            rows = ((one.start, one.end, one.offset, one.cost, one.source, one.target, one.indirect) for one in new)
            start, end, offset, cost, source, target, indirect = map(np.array, zip(*rows, strict=True))
            ends = np.where(start < 0, count + source, site[start]), np.where(indirect, count + target, site[end])
            self._add(*ends, self._leap_price(np.where(start < 0, end, start), end, offset, cost), new)

    def _plan(self, node: Node, target: int, passed: int) -> list[How]:
        """The cheapest way from a node to a target, without its walks."""
        crossings, visit, site = self._explorer.crossings, node.visit, self._sites.of_patch
        self._list_crossings()
        ends = set(site[self._explorer.atlas.region == target].tolist())
        start = int(site[node.patch]) if node.patch >= 0 else len(self._sites) + visit.region
        costs, plans, front = {start: 0.0}, {start: list[How]()}, [(0.0, start)]
        while front:
            cost, vertex = heappop(front)
            if vertex in ends:
                return plans[vertex]
            for other, price, how in self._edges[vertex] if cost == costs[vertex] else ():
                whole = cost + price + self._setbacks.get((how, passed), 0.0)
                is_hopeless = isinstance(how, Crossing) and crossings.cost(how, visit.state) > WEIGHTS.mapping
                if whole < costs.get(other, inf) and not is_hopeless:
                    costs[other], plans[other] = whole, plans[vertex] if how is None else [*plans[vertex], how]
                    heappush(front, (whole, other))
        return [] if node.patch >= 0 else [crossings.all[visit.region, WAIT, 0]]

    def _crossing(self, how: How) -> Crossing:
        crossings = self._explorer.crossings
        return how if isinstance(how, Crossing) else crossings.of_leap(crossings.leaps, how or 0)

    def follow(self, targets: Sequence[int]) -> Node | None:
        """A node that has touched these targets in turn, of which the last is the goal."""
        explorer, setbacks, plan = self._explorer, 0.0, list[How]()
        trail = [_Halt(explorer.landed, 0)]
        while not (halt := trail[-1]).node.moment.snapshot.progress.finished:
            if explorer.budget.is_spent or setbacks > _MOST_SETBACKS or halt.passed == len(targets):
                return None
            if not plan or self._crossing(plan[0]).source != halt.node.visit.region:
                setbacks, plan = setbacks + _REPLANNED, self._plan(halt.node, targets[halt.passed], halt.passed)
            if not plan:
                halt.passed += 1
                continue
            how, tally = plan.pop(0), Tally()
            if later := self._cross(halt.node, crossing := self._crossing(how), tally):
                trail.append(_Halt(later, halt.passed + (crossing.target == targets[halt.passed]), how))
                continue
            setbacks, halt.misses, plan = setbacks + 1, halt.misses + 1, []
            self._note_setback(how, halt.passed, _SHUT if tally.is_shut and not crossing.known else _SETBACK)
            if len(trail) > 1 and halt.misses >= _MOST_MISSES:  # It may be on a floor that is giving way.
                self._note_setback(trail.pop().came_by, trail[-1].passed, _SETBACK)
        return halt.node

    def _note_setback(self, how: How, passed: int, seconds: float) -> None:
        """Leaps much like one that has failed are likely to fail too."""
        atlas, leaps, crossing = self._explorer.atlas, self._explorer.crossings.leaps, self._crossing(how)
        rows = np.flatnonzero(atlas.region[leaps.end] == crossing.target)
        starts, ends = atlas.at_start[leaps.start[rows]] - crossing.at, atlas.at_start[leaps.end[rows]]
        is_alike = np.maximum(norms(starts), norms(ends - atlas.at_start[crossing.end])) < _ALIKE
        for one in (how, how, *rows[is_alike].tolist()):
            self._setbacks[one, passed] += seconds / 2

    def _cross(self, node: Node, crossing: Crossing, tally: Tally) -> Node | None:
        """The quickest of a few attempts from one node."""
        explorer, deaths = self._explorer, node.moment.snapshot.progress.respawns
        for count in _TRIES[bool(crossing.known)] if crossing.source == node.visit.region else ():
            if best := tally.best.get(node.visit):  # The walk to the take-off need not be played again.
                node = best[0].node if best[0].node.visit is node.visit else node
            numbers = range(tally.attempts, tally.attempts + count)
            ends = explorer.play(explorer.attempts(node.visit, crossing, tally, numbers, node))
            if fair := [end for end in ends if end and end.moment.snapshot.progress.respawns == deaths]:
                return min(fair, key=lambda end: end.ticks)
            if not ends or (tally.is_shut and not crossing.known):
                break
        return None

    def leaps_in(self, run: Node) -> Iterator[Leap]:
        """A recording has no moves to vary, so the bots play each of its jumps again from where that began."""
        explorer, dt = self._explorer, self._explorer.context.sim.dt
        for before, after in pairwise(run.lineage()):
            node: Node | None = after
            if not after.move and before.visit.region != after.visit.region and min(before.patch, after.patch) >= 0:
                node = self._cross(before, explorer.crossings.between(before.patch, after.patch), Tally())
            if node and (start := node.parent) and (move := node.move) and move.to and move.until == LANDING:
                wait = start.move if start.move and start.move.style.moment is not None else None
                waited = (start.parent.moment, wait) if start.parent and wait else None
                if move.style.technique != WALK:
                    yield Leap(start.moment, move, waited, (before.ticks * dt, after.ticks * dt))
