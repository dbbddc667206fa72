"""Planning from some visits to a wanted region, over crossings. Only the first crossing of a path is ever played."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import count
from math import dist, inf
from typing import NamedTuple

from controller.vec import Vec

from .crossings import Crossing
from .explorer import Explorer
from .graph import Visit
from .interests import Interests, Opener
from .weights import WEIGHTS

_STEP = 3.0  # Each crossing counts as this many more metres.
_TIE = 0.01  # Of a crossing with and without a timed switch, the plainer comes first.
_MOST_SHUT = 6  # locks whose switches turn out to lead nowhere, before a plan is given up
_MOST_NESTED = 3  # timed switches, each needed on the way from the one before


class Lead(NamedTuple):
    """An attempt that is worth making."""

    cost: float
    visit: Visit
    crossing: Crossing
    aim: Hashable  # what it is for in the end
    is_timed: bool = False  # It depends on a timer that is running in its visit.


class _Label(NamedTuple):
    """How a region is got to."""

    cost: float
    at: Vec
    first: tuple[Visit, Crossing] | None
    lock: tuple[Crossing, Opener] | None = None  # the first crossing of the path that needs a timed switch


def dearer(cost: float, surcharge: float) -> float:
    """A surcharge counts for more on a hard crossing, so that what is merely of interest isn't insisted on."""
    return cost + surcharge * (1 + WEIGHTS.insistence * (cost - 1))


class Paths:
    def __init__(self, explorer: Explorer, interests: Interests) -> None:
        self._crossings, self._interests = explorer.crossings, interests
        self._shut: set[Crossing] = set()

    def lead(self, visits: Sequence[Visit], wanted: Mapping[int, float], patience: float) -> Lead | None:
        """The start of the best path from visits that have the same lasting facts. `wanted` has surcharges."""
        self._shut.clear()
        return self._lead(visits, wanted, patience, 0)

    def _lead(self, visits: Sequence[Visit], wanted: Mapping[int, float], patience: float, depth: int) -> Lead | None:
        while len(self._shut) < _MOST_SHUT and (found := self._best(visits, wanted, patience, hurries=depth > 0)):
            cost, aim, label = found
            if label.lock and depth < _MOST_NESTED and (lead := self._hurry(visits, *label.lock, patience, depth)):
                return lead._replace(cost=cost, aim=aim, is_timed=True)
            if label.first and not (label.lock and label.lock[1].primed(visits) and depth >= _MOST_NESTED):
                return Lead(cost, *label.first, aim)
            assert label.lock
            self._shut.add(label.lock[0])
        return None

    def _hurry(
        self, visits: Sequence[Visit], lock: Crossing, opener: Opener, patience: float, depth: int
    ) -> Lead | None:
        """Go on from where a timer is running: to the next switch that the lock needs, or else through the lock."""
        by_need: dict[tuple[int, ...], list[Visit]] = defaultdict(list)
        for visit in opener.primed(visits):
            by_need[tuple(n for n, facts in opener.targets.items() if not facts & visit.state.passing)].append(visit)
        for needs in sorted(by_need, key=len):
            if lead := self._lead(by_need[needs], dict.fromkeys(needs or [lock.target], 0.0), patience, depth + 1):
                return lead
        return None

    def _best(
        self, visits: Sequence[Visit], wanted: Mapping[int, float], patience: float, hurries: bool
    ) -> tuple[float, int, _Label] | None:
        """Dijkstra's search. A crossing that a timed switch may open waits until that switch has a path."""
        crossings, openers, order = self._crossings, self._interests.openers(visits[0]), count()
        running = frozenset().union(*(visit.state.passing for visit in visits))
        settled = visits[0].state.settled
        labels = {visit.region: _Label(1.0, visit.first.moment.position, None) for visit in visits}
        front: list[tuple[float, int, int, float, _Label]] = []
        waiting: dict[int, list[tuple[Crossing, Opener, float]]] = defaultdict(list)
        best: tuple[float, int, _Label] | None = None
        locks, offers = set(self._shut), dict[int, float]()

        def offer(crossing: Crossing, cost: float, before: _Label) -> None:
            whole = before.cost + cost - 1 + WEIGHTS.travel * (dist(before.at, crossing.at) + crossing.gap + _STEP)
            if whole < min(patience, offers.get(crossing.target, inf)):
                label = _Label(whole, crossing.far_end, before.first, before.lock)
                offers[crossing.target] = whole
                heappush(front, (whole, next(order), crossing.target, cost, label))

        def unlock(crossing: Crossing, opener: Opener, cost: float) -> None:
            here, missing = labels[crossing.source], [n for n in opener.targets if n not in labels]
            if missing and running.isdisjoint(opener.state.passing):
                waiting[missing[0]].append((crossing, opener, cost))
                return
            switch = labels.get(next(iter(opener.targets)), here._replace(first=None))
            if switch.lock or here.lock or running.isdisjoint(opener.state.passing):
                cost += WEIGHTS.timer
            lock = switch.lock or here.lock or (crossing, opener)
            offer(crossing, cost + _TIE, _Label(max(here.cost, switch.cost), here.at, switch.first, lock))

        def leave(region: int, visit: Visit | None) -> None:
            label = labels[region]
            state = visit.state if visit else label.first[0].state if label.first and hurries else settled
            for crossing in crossings.out[region]:
                target = crossing.target
                if target in labels or label.cost + crossing.least_cost - 1 >= offers.get(target, patience):
                    continue
                if not visit:
                    offer(crossing, crossings.cost(crossing, state), label)
                elif target not in visit.done:
                    cost = crossings.cost(crossing, state, visit.failures.get(crossing, 0))
                    offer(crossing, cost, _Label(1.0, visit.last.moment.position, (visit, crossing)))
                if crossing.subjects and crossing not in locks:
                    locks.add(crossing)
                    for subject in sorted(crossing.subjects.intersection(openers)):
                        for opener in openers[subject]:
                            unlock(crossing, opener, crossings.cost(crossing, opener.state))

        for visit in visits:
            leave(visit.region, visit)
        while front and (not best or front[0][0] < best[0]):
            whole, _, region, cost, label = heappop(front)
            if region in labels:
                continue
            labels[region] = label
            for locked in waiting.pop(region, ()):
                unlock(*locked)
            if region not in wanted:
                leave(region, None)
            elif (whole := whole - cost + dearer(cost, wanted[region])) <= (best[0] if best else patience):
                best = whole, region, label
        return best


def costs_to(explorer: Explorer, aims: Sequence[int], hope: float = inf) -> dict[int, tuple[float, float]]:
    """From each region that nobody has reached: the cost of the best path to an aim, and of its worst crossing."""
    found, front = dict[int, tuple[float, float]](), [(0.0, 0.0, region) for region in aims]
    heapify(front)
    while front:
        whole, worst, region = heappop(front)
        if region not in found:
            found[region] = whole, worst
            for crossing in explorer.crossings.into[region]:
                if crossing.source not in found and crossing.source not in explorer.reached:
                    heappush(front, (whole + crossing.cost, max(worst, min(crossing.cost, hope)), crossing.source))
    return found
