"""Choosing what to try next. Each stage of a playtest is one or more quests, and all are pursued in the same way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from math import inf
from typing import NamedTuple

from .attempts import Attempt
from .crossings import PROBE, WAIT, Crossing
from .explorer import Explorer
from .graph import LEFT, State, Visit, led_to_from
from .weights import WEIGHTS

Wish = Callable[[State], Mapping[int, float]]
"""The regions that are wanted in a state, each with a cost that puts the less wanted later."""

_STATES_IN_A_ROUND = 2
_GUIDE_AGE = 1000  # A guide is worked out again after this many ticks, and one more for each crossing.
_WORTH_A_BATCH = 5  # A crossing that has failed this often gets several attempts at once.
_FAR = (inf, inf)


def _nothing(state: State) -> Mapping[int, float]:
    return {}


@dataclass(eq=False)
class Quest:
    is_done: Callable[[], bool]
    aims: Wish = _nothing
    """What it is after."""
    curiosity: Wish = _nothing
    """What may help, at the cost of a detour."""
    root: Visit | None = None
    """With one, it goes on only from there. Without, it goes on from all that has been reached."""
    maps: bool = False
    """It wants to see all that is new and nothing else, so it doesn't mind detours, and doesn't wander."""
    prospects: dict[State, float] = field(default_factory=dict)
    """The least cost in each state, when that was last looked at."""


class _Choice(NamedTuple):
    cost: float
    visit: Visit
    crossing: Crossing


class _Guide(NamedTuple):
    made: int
    wanted: Mapping[int, float]
    ahead: dict[int, tuple[float, float]]  # as `costs_to` gives them


class Pursuit:
    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._crossings = explorer, explorer.crossings
        self._guides: dict[Hashable, _Guide] = {}

    def run(self, quests: Sequence[Quest], patience: float, between: Callable[[], object] = lambda: None) -> bool:
        """Go on until each quest is done or costs too much. Returns False if the budget ran out first.

        `between` is called before each batch.
        """
        explorer, active, is_fresh = self._explorer, list(quests), False
        while True:
            between()
            if not (active := [quest for quest in active if not quest.is_done()]):
                return True
            if explorer.budget.is_spent:
                return False
            batch = self._batch(active, patience)
            if batch:
                explorer.play(batch)
            elif batch is not None and is_fresh:
                return True
            else:  # Give up only on what is known now.
                self._guides.clear()
                for quest in active:
                    quest.prospects.clear()
            is_fresh = not batch

    def _batch(self, quests: list[Quest], patience: float) -> list[Attempt] | None:
        chosen: list[_Choice] = []
        busy: set[Visit] = set()
        for quest in quests:
            if len(chosen) >= WEIGHTS.batch or quest.root in busy:
                continue
            visits = led_to_from(quest.root) if quest.root else list(self._explorer.graph.visits.values())
            if busy.isdisjoint(visits) and (choices := self._choices(quest, visits, patience)):
                targets: dict[object, _Choice] = {}
                for choice in choices:
                    if choice.cost <= choices[0].cost + WEIGHTS.window:
                        target = choice.crossing.target
                        targets.setdefault(target if target >= 0 else (choice.crossing, choice.visit), choice)
                chosen += list(targets.values())[: 1 if quest.root else WEIGHTS.batch]
                busy.update(visits if quest.root else ())
        batch = []
        for _, visit, crossing in chosen:
            tally = crossing.tallies[crossing.local(visit.state)]
            number = visit.failures[crossing] if crossing.known else max(tally.played, tally.failures // 2)
            for more in range(1 if tally.failures < _WORTH_A_BATCH else max(1, WEIGHTS.batch // 2 // len(chosen))):
                if not (attempt := self._explorer.attempt(visit, crossing, tally, number + more)):
                    return None
                batch.append(attempt)
        return batch

    def _choices(self, quest: Quest, visits: list[Visit], patience: float) -> list[_Choice]:
        """The cheapest first. Only the most promising states are looked at, unless those have nothing left."""
        by_state, prospects = defaultdict(list), quest.prospects
        for visit in visits:
            if visit.nodes and LEFT not in visit.state.lasting:
                by_state[visit.state].append(visit)
        richest = max((len(state.lasting) for state in by_state), default=0)
        handicap = {
            state: (not quest.maps) * WEIGHTS.stale_state * (richest - len(state.lasting)) for state in by_state
        }
        choices: list[_Choice] = []
        for count, state in enumerate(sorted(by_state, key=lambda state: prospects.get(state, -inf) + handicap[state])):
            if state in prospects and (prospects[state] > patience or (choices and count >= _STATES_IN_A_ROUND)):
                continue
            own = self._choices_in(quest, state, by_state[state])
            prospects[state] = min((choice.cost for choice in own), default=inf)
            choices += [one._replace(cost=one.cost + handicap[state]) for one in own if one.cost <= patience]
        return sorted(choices, key=lambda choice: choice.cost)

    def _choices_in(self, quest: Quest, state: State, visits: list[Visit]) -> list[_Choice]:
        w, cost_of, count = WEIGHTS, self._crossings.cost, len(self._explorer.context.targets)
        held = {visit.region for visit in visits}.union(*(visit.done for visit in visits))
        detour, choices, leaps = 0.0 if quest.maps else w.detour, [], []
        for visit in visits:
            for crossing in self._crossings.out[visit.region]:
                if crossing.target in held or crossing in visit.done or (quest.maps and crossing.blind):
                    continue
                choice = _Choice(cost_of(crossing, state, visit.failures.get(crossing, 0)), visit, crossing)
                if crossing.target >= 0:
                    leaps.append(choice)
                elif crossing.target == WAIT and (state.passing or not visit.first.moment.place):
                    extra = detour if visit.first.moment.place and not quest.root else 0.0
                    choices.append(choice._replace(cost=choice.cost + extra))
                elif crossing.target == PROBE and not (quest.maps and crossing.tallies):
                    choices.append(
                        choice._replace(cost=choice.cost + (detour if quest.maps or quest.root else w.wandering))
                    )
        costs = [inf if quest.maps or one.crossing.target < count else one.cost + w.wandering for one in leaps]
        for wish, extra, hope in ((quest.aims, 0.0, w.hope), (quest.curiosity, detour, inf)) if leaps else ():
            wished = wish(state)
            wanted = {region: cost for region, cost in wished.items() if region not in held}
            guide = self._guide(wish, state, wished if quest.root else wanted, hope) if wanted else None
            aheads = [
                (wanted[target],) * 2
                if target in wanted
                else _FAR
                if target in guide.wanted
                else guide.ahead.get(target, _FAR)
                for target in (one.crossing.target for one in leaps)
                if guide
            ]
            best = min((one.cost + whole for one, (whole, _) in zip(leaps, aheads, strict=False)), default=inf)
            for index, (one, (whole, worst)) in enumerate(zip(leaps, aheads, strict=False)):
                if one.crossing.target in wanted:
                    costs[index] = min(costs[index], extra + one.cost + whole)
                elif whole < inf:
                    regret = min(w.most_regret, w.regret * (one.cost + whole - best))
                    costs[index] = min(costs[index], extra + max(one.cost, worst) + regret)
        return choices + [one._replace(cost=cost) for one, cost in zip(leaps, costs, strict=True) if cost < inf]

    def _guide(self, wish: Wish, state: State, wanted: Mapping[int, float], hope: float) -> _Guide:
        now, guide = self._explorer.budget.spent, self._guides.get((wish, state))
        if not guide or now - guide.made > _GUIDE_AGE + len(self._crossings.all):
            guide = self._guides[wish, state] = _Guide(now, wanted, costs_to(self._explorer, wanted, state, hope))
        return guide


def costs_to(
    explorer: Explorer, wanted: Mapping[int, float], state: State | None, hope: float = inf
) -> dict[int, tuple[float, float]]:
    """From each region, the cost of the best way to a wanted one, and of that way's worst crossing.

    With no state, what has become of the attempts is left out.
    """
    crossings, found = explorer.crossings, dict[int, tuple[float, float]]()
    front = [(cost, cost, region) for region, cost in wanted.items()]
    heapify(front)
    while front:
        whole, worst, region = heappop(front)
        if region not in found:
            found[region] = whole, worst
            for crossing in crossings.into[region]:
                if crossing.source not in found:
                    cost = crossings.cost(crossing, state) if state else crossing.cost
                    felt = (
                        cost
                        if state and crossing.tallies and crossing.local(state) in crossing.tallies
                        else min(cost, hope)
                    )
                    heappush(
                        front, (whole + cost, felt + whole if region in wanted else max(worst, felt), crossing.source)
                    )
    return found
