"""What is worth going to in a state.

A level's switches have too many combinations to try, and most of those don't matter. A region is visited with the
fewest facts that get a player there, since fewer open doors are the worse case, and again with each fact about a
solid beside it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from math import log2

from ...sim.outlook import Fact
from ..targets import CHECKPOINT
from .explorer import Explorer
from .graph import State, Visit
from .weights import WEIGHTS


class Interests:
    def __init__(self, explorer: Explorer) -> None:
        self._explorer, self._targets = explorer, explorer.context.targets
        self.ruled_out: set[int] = set()
        """The regions that the bound says nobody can reach."""
        self._least: dict[int, set[frozenset[Fact]]] = defaultdict(set)
        self._seen: dict[int, set[Fact]] = defaultdict(set)
        self._facts: set[Fact] = set()
        self._judged: dict[Visit, bool] = {}
        self._states: set[State] = set()
        self._subjects: dict[int, frozenset[str]] = {}

    def _is_new(self, region: int, state: State) -> bool:
        if region not in self._subjects:
            nearby = (crossing.subjects or () for crossing in self._explorer.crossings.out[region])
            self._subjects[region] = frozenset().union(*nearby)
        unseen = state.lasting - self._seen[region]
        return not any(facts <= state.lasting for facts in self._least[region]) or any(
            fact.subject in self._subjects[region] for fact in unseen
        )

    def that_matter(self) -> list[Visit]:
        """The visits that showed something new when they were first made, and what waiting turned those into."""
        visits = self._explorer.graph.visits.values()
        for visit in visits:
            if visit not in self._judged:
                state, node = visit.state, visit.first
                waited = bool(node.parent and node.move and not node.move.to and self._judged.get(node.parent.visit))
                is_new = self._is_new(visit.region, state) or not self._facts >= state.lasting | state.passing
                self._judged[visit] = is_new or waited
                self._states.update([state] if is_new or waited else ())
                self._facts |= state.lasting | state.passing
                self._least[visit.region].add(state.lasting)
                self._seen[visit.region] |= state.lasting
        return [visit for visit in visits if self._judged[visit]]

    def switches(self, state: State) -> Mapping[int, float]:
        """The targets that may change the level or move the player, but for those whose work is already done."""
        found, facts = {}, state.lasting | state.passing
        for number, target in enumerate(self._targets):
            if target.influence and number not in self.ruled_out:
                effects = self._explorer.worked[number].values()
                if not effects or (target.influence.sets and not any(added and added <= facts for added in effects)):
                    found[number] = WEIGHTS.failure * log2(1 + len(effects))
        return found

    def _unseen(self) -> set[int]:
        return set(range(self._explorer.atlas.region_count)) - self._explorer.reached - self.ruled_out

    def sights(self, state: State) -> Mapping[int, float]:
        """Those, and the regions that nobody has reached."""
        unseen = sorted(region for region in self._unseen() if region >= len(self._targets))
        return dict.fromkeys(unseen, WEIGHTS.sightseeing) | dict(self.switches(state))

    def news(self, state: State) -> Mapping[int, float]:
        """All that a map of the level, and the hunt for its traps, would gain from."""
        explorer, wanted, visits = self._explorer, self._unseen(), self.that_matter()
        if state in self._states and not state.is_over:
            wanted.update(
                visit.region for visit in visits if visit.first.patch >= 0 and self._is_new(visit.region, state)
            )
            for number, target in enumerate(self._targets):
                worked = [other.lasting for other in explorer.worked[number]]
                if target.influence and not any(facts <= state.lasting for facts in worked):
                    wanted.add(number)
                elif target.kind == CHECKPOINT and not state.passing:
                    worked += [other.lasting for checkpoint, other in explorer.arrivals if checkpoint == target.number]
                    wanted.update(() if state.lasting <= frozenset().union(*worked) else [number])
            richest = max(
                (visit.state for visit in visits if not visit.state.is_over), key=lambda other: len(other.lasting)
            )
            wanted.update(self.switches(state) if state.lasting == richest.lasting and not state.passing else ())
        return dict.fromkeys(sorted(wanted - self.ruled_out), 0.0)
