"""What is worth going to, and with which facts.

A level's switches have too many combinations to try, and most of those don't matter. On the way to the goal, the state
with the most facts gathers more. For the map, a region is visited with the fewest facts that get a player there, since
fewer open doors are the worse case, and again with each fact about a solid beside it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import isinf
from typing import NamedTuple

import numpy as np

from ...sim.outlook import Fact, Facts
from ..targets import CHECKPOINT, GOAL
from .explorer import Explorer
from .graph import AVOIDED, FINISHED, Lasting, State, Visit
from .weights import WEIGHTS

_ROOM = 10.0  # m². A region of this size is half as dull as the smallest.
_MOST_OPENERS, _MOST_TOGETHER = 4, 6  # for one solid, and the most timed switches that are tried in combination


class Opener(NamedTuple):
    """Some targets that together change a solid for a while."""

    targets: Mapping[int, frozenset[Fact]]  # each with the passing facts which show that it has been touched
    state: State  # once all have been

    def primed(self, visits: Sequence[Visit]) -> list[Visit]:
        """Those in which some of its work has been done and has not yet lapsed."""
        return [visit for visit in visits if not self.state.passing.isdisjoint(visit.state.passing)]


class Interests:
    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._targets = explorer, explorer.context.targets
        self.ruled_out: set[int] = set()
        """The regions that the bound says nobody can reach."""
        self._setters = explorer.setters
        self._openers: dict[Lasting, dict[str, list[Opener]]] = defaultdict(lambda: defaultdict(list))
        self._outdone: dict[frozenset[Fact], bool] = {}
        self._least: dict[int, set[frozenset[Fact]]] = defaultdict(set)
        self._seen: dict[int, set[Fact]] = defaultdict(set)
        self._facts: set[Fact] = set()
        self._judged: dict[Visit, bool] = {}
        self._states: dict[frozenset[Fact], None] = {}
        self._subjects: dict[int, frozenset[str]] = {}

    def openers(self, visit: Visit) -> Mapping[str, list[Opener]]:
        """By the subject that they change."""
        if (lasting := visit.state.lasting) not in self._openers:
            context, openers = self._explorer.context, self._openers[lasting]
            timed = {n: facts for n, effect in self._explorer.effects(visit).items() if (facts := _passing(effect))}
            for number, facts in timed.items():
                subjects = sorted({fact.subject for fact in facts} & context.subjects)
                for found in (openers[subject] for subject in subjects if len(openers[subject]) < _MOST_OPENERS):
                    found.append(Opener({number: facts}, State(lasting, facts)))
            idle = [n for n, facts in timed.items() if context.subjects.isdisjoint(fact.subject for fact in facts)]
            context.sim.restore(visit.first.moment.snapshot)
            for subject, fact, numbers in self._together(idle[:_MOST_TOGETHER]):
                shown = {number: timed[number] | {fact} for number in numbers}
                openers[subject].append(Opener(shown, State(lasting, frozenset().union(*shown.values()))))
        return self._openers[lasting]

    def _together(self, numbers: list[int]) -> Iterator[tuple[str, Fact, list[int]]]:
        """For each subject that these targets change only in combination, the fewest that do."""
        context = self._explorer.context

        def changed(numbers: Sequence[int]) -> dict[str, Fact]:
            return {fact.subject: fact for fact in context.sim.foresee([self._setters[n] for n in numbers])}

        for subject, fact in sorted(changed(numbers).items()) if len(numbers) > 1 else ():
            if subject in context.subjects:
                needed = numbers
                for number in numbers:
                    fewer = [other for other in needed if other != number]
                    needed = fewer if subject in changed(fewer) else needed
                yield subject, fact, needed

    def may_act(self, region: int, visit: Visit) -> bool:
        """False for a switch that would change nothing, and for a goal that is locked."""
        if region < len(self._targets) and self._targets[region].kind == GOAL:
            level = self._explorer.context.level
            return not level.goal_locked or len(visit.first.moment.snapshot.progress.visited) == len(level.checkpoints)
        return region not in self._setters or bool(self._targets[region].kind or self._explorer.effects(visit)[region])

    def is_outdone(self, lasting: frozenset[Fact]) -> bool:
        """Whether play has reached a state with all these facts and more."""
        states = self._explorer.graph.lasting
        for new in list(states)[len(self._outdone) :]:
            self._outdone |= {old: True for old in self._outdone if old < new}
            self._outdone[new] = any(new < old for old in self._outdone)
        return self._outdone[lasting]

    def gains(self, visit: Visit) -> dict[int, float]:
        """The targets that would change the level for good, and that have not yet been gone to with these facts."""
        lasting, worked = visit.state.lasting, self._explorer.judge.worked
        return {
            number: WEIGHTS.detour + WEIGHTS.outdone * (effect.keys() <= lasting)  # It may only undo what was done.
            for number, effect in self._explorer.effects(visit).items()
            if any(map(isinf, effect.values())) and lasting not in worked[number] and number not in self.ruled_out
        }

    def sights(self, *, maps: bool) -> dict[int, float]:
        """The regions that nobody has reached, each with a surcharge for being no more than that."""
        atlas, w = self._explorer.atlas, WEIGHTS
        unseen = sorted(set(range(atlas.region_count)) - self._explorer.reached - self.ruled_out)
        areas = np.bincount(atlas.region, np.where(atlas.patches.area > 0, atlas.patches.area, 1), atlas.region_count)
        found = {n: w.detour + w.sightseeing / (1 + areas[n] / _ROOM) for n in unseen if n >= len(self._targets)}
        if maps:
            return {n: found.get(n, w.detour) - w.detour for n in unseen}
        acting = (n for n in unseen if n < len(self._targets) and self._targets[n].influence)
        return found | {n: w.detour + 2 * w.sightseeing * (n in self._setters) for n in acting}

    def _is_new(self, region: int, state: State, *, has_fewer: bool = False) -> bool:
        if region not in self._subjects:
            nearby = (crossing.subjects or () for crossing in self._explorer.crossings.out[region])
            self._subjects[region] = frozenset().union(*nearby)
        unseen = state.lasting - self._seen[region]
        return not (has_fewer or any(facts <= state.lasting for facts in self._least[region])) or any(
            fact.subject in self._subjects[region] for fact in unseen
        )

    def _is_wanted(self, region: int, state: State) -> bool:
        """Arriving there may add a fact, so that no visit with fewer is ever made."""
        worked = self._explorer.judge.worked[region]
        has_fewer = any(facts <= state.lasting for facts in worked)
        return state.lasting not in worked and self._is_new(region, state, has_fewer=has_fewer)

    def that_matter(self) -> list[Visit]:
        """The visits that showed something new when they were first made, and what waiting turned those into."""
        visits = self._explorer.graph.visits.values()
        for visit in visits:
            if not visit.state.is_in_play:  # Nothing is a trap any more, so it shows nothing of the same place before.
                self._judged[visit] = not self._least[visit.region] or self._judged.get(visit, False)
                self._least[visit.region].add(visit.state.lasting)
            elif visit not in self._judged:
                state, node = visit.state, visit.first
                waited = bool(node.parent and node.move and not node.move.to and self._judged.get(node.parent.visit))
                is_new = self._is_new(visit.region, state) or not self._facts >= state.lasting | state.passing
                self._judged[visit] = is_new or waited
                self._states |= {state.lasting: None} if is_new or waited else {}
                self._facts |= state.lasting | state.passing
                self._least[visit.region].add(state.lasting)
                self._seen[visit.region] |= state.lasting
        return [visit for visit in visits if self._judged[visit]]

    def note_that_it_matters(self, visit: Visit) -> None:
        self.that_matter()
        self._judged[visit], self._states[visit.state.lasting] = True, None

    def news(self, visit: Visit) -> dict[int, float]:
        """All that a map of the level, and the hunt for its traps, would gain from."""
        explorer, visits, state = self._explorer, self.that_matter(), visit.state
        if not state.is_in_play:
            return {}
        wanted = set() if self.is_outdone(state.lasting) else set(self.gains(visit))
        if state.lasting in self._states:
            regions = {one.region for one in visits if one.first.patch >= 0}
            wanted.update(region for region in regions if self._is_wanted(region, state))
            for number, target in enumerate(self._targets):
                worked = [*explorer.judge.worked[number]]
                if target.influence and not any(facts <= state.lasting for facts in worked):
                    wanted.add(number)
                elif target.kind == CHECKPOINT:
                    worked += [other.lasting for checkpoint, other in explorer.arrivals if checkpoint == target.number]
                    worked = [facts for facts in worked if facts.isdisjoint((FINISHED, AVOIDED))]
                    wanted.update(() if worked and state.lasting <= frozenset().union(*worked) else [number])
        return dict.fromkeys(sorted(wanted - self.ruled_out), 0.0)


def _passing(effect: Facts) -> frozenset[Fact]:
    return frozenset(fact for fact, seconds in effect.items() if not isinf(seconds))
