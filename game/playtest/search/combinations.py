"""Which combinations of facts must be tried for traps.

Most facts only help: they take away no way, and they neither end nor prevent another fact. Of two visits to a place
that differ only in those, the one with fewer is the worse case, and a way out of it will do for both. So each
combination of the other facts is tried, each with the fewest helping facts that get a player to each place.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from ...sim.outlook import Cause, Fact
from .crossings import Crossing
from .explorer import Explorer
from .graph import Lasting, Visit, reachable
from .interests import Interests
from .quests import Revisit, Surcharges

_RETRIES = 4  # of a crossing that has worked, once a solid beside it has moved


def _with_all_needs(subjects: Collection[str], causes: Mapping[str, Cause]) -> frozenset[str]:
    return frozenset(reachable(subjects, lambda one: causes[one].needs if one in causes else ()))


def _takes_a_way(explorer: Explorer, subject: str) -> bool:
    """Whether a solid has been a footing before it moved for good, or has since spoilt a crossing that had worked."""
    context, changed, others = explorer.context, dict[int, Visit](), list[Visit]()
    for visit in sorted(explorer.graph.visits.values(), key=lambda visit: -len(visit.state.passing)):
        if any(fact.subject == subject for fact in visit.state.lasting):
            changed[visit.region] = visit
        else:
            others.append(visit)
    frames = {number for number, frame in enumerate(context.frames) if number and frame.parts[0].key == subject}
    still = (visit for visit in others if all(fact.subject != subject for fact in visit.state.passing))
    if changed and any((place := visit.first.moment.place) and place.frame in frames for visit in still):
        return True
    for crossing in list(explorer.crossings.all.values()) if changed else ():
        if not (crossing.known and crossing.start >= 0 and frames.intersection(crossing.frames)):
            continue
        if after := changed.get(crossing.source):
            if all(_is_spoilt(explorer, after, crossing, frames, number) for number in range(_RETRIES)):
                return True
        elif frames.intersection(context.frames_near(crossing.at, crossing.far_end, context.feel.body.radius)):
            return True  # It may have shut behind the player.
    return False


def _is_spoilt(explorer: Explorer, visit: Visit, crossing: Crossing, frames: set[int], number: int) -> bool:
    """Whether an attempt runs into one of these frames, or falls short. An open door may let it go too far."""
    context, tally = explorer.context, crossing.tallies[crossing.local(visit.state)]
    if tally.has_worked:
        return False
    if not (attempts := visit.nodes and explorer.attempts(visit, crossing, tally, [number])):
        return True
    (attempt,) = attempts
    ((nodes, outcomes),) = explorer.extend([(attempt.node, attempt.moves)])
    if explorer.judge.note(attempt, nodes, outcomes):
        return False
    end, blocker = outcomes[-1].moment, outcomes[-1].blocker
    is_short = end.position[2] < crossing.far_end[2] - context.feel.body.height
    is_barred = blocker >= 0 and context.frame_of.get(context.level.parts[blocker]) in frames
    return is_short or is_barred or not end.place or end.place.frame in frames


class Combine(Revisit):
    """To make each visit that is a worse case than all the others to its region."""

    def __init__(self, explorer: Explorer, interests: Interests) -> None:
        super().__init__(explorer, interests)
        causes, self._solids = explorer.context.sim.causes(), explorer.context.subjects
        harmful = [one for one, cause in causes.items() if not cause.is_plain or _takes_a_way(explorer, one)]
        self._helping = causes.keys() - _with_all_needs(harmful, causes)
        needs = (_with_all_needs(causes[subject].needs, causes) for subject in causes if subject in self._solids)
        self._locks = list(dict.fromkeys(needs))
        """For each solid, the subjects of all the facts that it waits for."""
        self._worst: dict[int, list[Lasting]] = {}
        self._worst_states: set[Lasting] = set()
        self._richest: dict[tuple[frozenset[str], Lasting], int] = defaultdict(int)
        self._seen: set[Visit] = set()

    def _helps(self, fact: Fact) -> bool:
        return fact.only_helps or fact.subject in self._helping

    def _is_covered(self, lasting: Lasting, others: Iterable[Lasting]) -> bool:
        return any(other <= lasting and all(map(self._helps, lasting - other)) for other in others)

    def _besides(self, lock: frozenset[str], lasting: Lasting) -> Lasting:
        return frozenset(fact for fact in lasting if fact.subject not in lock and fact.subject not in self._solids)

    def visits(self) -> list[Visit]:
        visits = [visit for visit in super().visits() if visit.state.is_in_play]
        for visit in sorted((one for one in visits if one not in self._seen), key=lambda one: len(one.state.lasting)):
            self._seen.add(visit)
            lasting, worst = visit.state.lasting, self._worst.get(visit.region, [])
            if visit.first.patch >= 0 and (lasting in worst or not self._is_covered(lasting, worst)):
                self._worst[visit.region] = [*(one for one in worst if not self._is_covered(one, [lasting])), lasting]
                self._worst_states = {state for states in self._worst.values() for state in states}
                self.interests.note_that_it_matters(visit)
                self.prospects.clear()
            for key in ((lock, self._besides(lock, lasting)) for lock in self._locks):
                self._richest[key] = max(self._richest[key], len(lasting))
        return visits

    def _being_opened(self, lasting: Lasting) -> Iterator[frozenset[str]]:
        """The locks toward which these facts have got furthest from a worst case, with nothing else done."""
        starts = [start for start in self._worst_states if start <= lasting]
        for lock in self._locks:
            besides = self._besides(lock, lasting)
            if len(lasting) == self._richest[lock, besides] and any(besides <= start for start in starts):
                yield lock

    def errands(self, visit: Visit) -> Surcharges:
        lasting, worked, effects = visit.state.lasting, self.explorer.judge.worked, self.explorer.effects(visit)
        held, is_worst = {fact.subject for fact in lasting}, lasting in self._worst_states
        locks = list(self._being_opened(lasting))
        missing = frozenset[str]().union(*locks)
        wanted = [
            number
            for number in self.interests.gains(visit)
            if any(fact.subject in missing or (is_worst and not self._helps(fact)) for fact in effects[number])
        ]
        if is_worst or any(lock <= held for lock in locks):
            wanted += [n for n, worst in self._worst.items() if not self._is_covered(lasting, [*worst, *worked[n]])]
        return {**(super().errands(visit) if is_worst else {}), **dict.fromkeys(wanted, 0.0)}
