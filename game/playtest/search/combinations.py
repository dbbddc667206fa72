"""Which combinations of facts must be tried for traps.

Most facts only help: they take away no way, and they neither end nor prevent another fact. Of two visits to a place
that differ only in those, the one with fewer is the worse case, and a way out of it will do for both. So each
combination of the other facts is tried, each with the fewest helping facts that get a player to each place.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from controller.vec import add

from ...sim.outlook import Cause, Fact
from ..context import Context
from ..survey.patches import FLOOR
from .crossings import Crossing
from .explorer import Explorer
from .graph import Visit
from .interests import Interests
from .quests import Lasting, Revisit, Surcharges

_EASY = 0.7  # of the longest plain jump
_RETRIES = 4  # of a crossing that has worked, once a solid beside it has moved


def _with_all_needs(subjects: Iterable[str], causes: Mapping[str, Cause]) -> frozenset[str]:
    found = list(subjects)
    for subject in found:
        found += sorted(causes[subject].needs.difference(found)) if subject in causes else ()
    return frozenset(found)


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
        elif frames.intersection(_frames_crossed(context, crossing)):  # It may have shut behind the player.
            return True
    return False


def _frames_crossed(context: Context, crossing: Crossing) -> list[int]:
    """Those of the nearby frames that it may go through or stand on."""
    return context.frames_near(crossing.at, add(crossing.at, crossing.offset), context.feel.body.radius)


def _is_spoilt(explorer: Explorer, visit: Visit, crossing: Crossing, frames: set[int], number: int) -> bool:
    """Whether an attempt runs into one of these frames, or falls short. An open door may let it go too far."""
    context, tally = explorer.context, crossing.tallies[crossing.local(visit.state)]
    if tally.has_worked:
        return False
    if not (attempt := visit.nodes and explorer.attempt(visit, crossing, tally, number)):
        return True
    ((nodes, outcomes),) = explorer.extend([(attempt.node, attempt.moves)])
    if explorer.judge(attempt, nodes, outcomes):
        return False
    end, blocker = outcomes[-1].moment, outcomes[-1].blocker
    is_short = end.position[2] < crossing.at[2] + crossing.offset[2] - context.feel.body.height
    is_barred = blocker >= 0 and context.frame_of.get(context.level.parts[blocker]) in frames
    return is_short or is_barred or not end.place or end.place.frame in frames


def _is_all_two_way(explorer: Explorer, steady: set[str]) -> bool:
    """Whether easy jumps are predicted to lead back from each crossing that has worked, with no more facts than it had.

    The `steady` subjects are those whose facts never lapse.
    """
    context, kinds = explorer.context, explorer.atlas.patches.kind
    easy: dict[int, list[tuple[int, Lasting]]] = defaultdict(list)
    hard: list[tuple[Crossing, Lasting]] = []
    mapped = set(explorer.atlas.region.tolist())  # A stop on no patch is judged by the crossing that leaves it.
    for one in (one for one in explorer.crossings.all.values() if one.known and one.target in mapped):
        rise = abs(one.offset[2])
        is_easy = rise < context.feel.jump.height and one.gap < _EASY * context.plain.gap(rise) and not one.indirect
        is_easy &= min(one.start, one.end) >= 0 and (kinds[[one.start, one.end]] == FLOOR).all()
        is_easy &= all(context.frames[frame].parts[0].key in steady for frame in one.frames)
        needed = {context.frames[frame].parts[0].key for frame in _frames_crossed(context, one)}
        for local, tally in one.tallies.items():
            facts = frozenset(f for f in local if isinstance(f, Fact)) if isinstance(local, frozenset) else frozenset()
            if tally.has_worked and is_easy:
                needs = frozenset(fact for fact in facts if fact.subject in needed)
                easy[one.source].append((one.target, needs))
                easy[one.target].append((one.source, needs))
            elif tally.has_worked and (one.target >= len(context.targets) or context.targets[one.target].leads_away):
                hard.append((one, facts))

    def leads_back(crossing: Crossing, facts: Lasting) -> bool:
        found = [crossing.target]
        for region in found:
            found += {other for other, needs in easy[region] if needs <= facts}.difference(found)
        return crossing.source in found

    return all(leads_back(*one) for one in hard)


class Combine(Revisit):
    """To make each visit that is a worse case than all the others to its region."""

    def __init__(self, explorer: Explorer, interests: Interests) -> None:
        super().__init__(explorer, interests)
        causes, self._solids = explorer.context.sim.causes(), explorer.context.subjects
        harmful = [
            subject for subject, cause in causes.items() if not cause.is_plain or _takes_a_way(explorer, subject)
        ]
        self._helping = causes.keys() - _with_all_needs(harmful, causes)
        needs = (_with_all_needs(causes[subject].needs, causes) for subject in causes if subject in self._solids)
        self._locks = list(dict.fromkeys(needs))
        """For each solid, the subjects of all the facts that it waits for."""
        steady = {subject for subject in causes if all(causes[n].lasts for n in _with_all_needs([subject], causes))}
        self.is_moot = not harmful and _is_all_two_way(explorer, steady)
        """Every fact helps, and the player can always go back for any that is missing."""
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
        lasting, worked, effects = visit.state.lasting, self.explorer.worked, self.interests.effects(visit)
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
