"""The search's loop: attempt the cheapest of the leads that some quests have, until they are done or cost too much."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from ..survey.arrays import norms
from .attempts import Attempt
from .crossings import WAIT
from .explorer import Explorer
from .graph import Visit
from .paths import Lead
from .quests import Quest
from .weights import WEIGHTS

Count = Callable[[], int]

_METRES_A_FAILURE = 5.0  # A visit from which a crossing has failed counts as this much further from it.
_WORTH_A_BATCH = 5  # A crossing that has been tried this often gets several attempts at once.


def pursue(explorer: Explorer, quests: Sequence[Quest], patience: float, gains: Count | None = None) -> bool:
    """Returns False if the budget ran out first. A change in the `gains` is news; by default those are discoveries."""
    for quest in quests:
        quest.prospects.clear()
    while True:
        explorer.budget.note_gains(gains() if gains else explorer.discoveries)
        if not (quests := [quest for quest in quests if not quest.is_done()]):
            return True
        if explorer.budget.is_spent:
            return False
        if not (leads := _choose(quests, patience)):
            return True
        explorer.play(_attempts(explorer, leads, follows_falls=quests[0].follows_falls))


def _choose(quests: Sequence[Quest], patience: float) -> list[Lead]:
    """One lead for each aim. Of quests that share a visit, only the first gets a turn."""
    chosen: list[Lead] = []
    busy: set[Visit] = set()
    for quest in quests:
        if len(chosen) >= WEIGHTS.batch:
            break
        if not busy.isdisjoint(visits := quest.visits()):
            continue
        leads, by_aim = quest.leads(visits, patience), dict[Hashable, Lead]()
        for lead in leads:
            if lead.cost <= leads[0].cost + WEIGHTS.window and len(by_aim) < quest.most_at_once:
                by_aim.setdefault(lead.aim, lead)
        chosen += [_from_nearest(quest.explorer, lead, visits) for lead in by_aim.values()]
        busy.update(visits if by_aim else ())
    return chosen


def _from_nearest(explorer: Explorer, lead: Lead, visits: list[Visit]) -> Lead:
    """The same lead, from whichever visit has been nearest to its take-off and differs in nothing that matters."""
    crossing, state, points = lead.crossing, lead.visit.state, explorer.atlas.at_start
    if lead.is_timed or min(crossing.start, crossing.target) < 0:
        return lead
    here = (visit for visit in visits if (visit.region, visit.state.lasting) == (crossing.source, state.lasting))
    alike = [v for v in here if crossing.local(v.state) == crossing.local(state) and crossing.target not in v.done]
    if len(alike) < 2:
        return lead
    apart = {visit: norms(points[list(visit.nodes)] - points[crossing.start]).min() for visit in alike}
    return lead._replace(visit=min(alike, key=lambda v: apart[v] + _METRES_A_FAILURE * v.failures.get(crossing, 0)))


def _attempts(explorer: Explorer, leads: list[Lead], *, follows_falls: bool) -> list[Attempt]:
    """None at all if a region has turned out to be two, since the leads are then out of date."""
    batch = []
    for _, visit, crossing, *_ in leads:
        tally = crossing.tallies[crossing.local(visit.state)]
        number = visit.tried[crossing] if crossing.known else max(tally.played, tally.attempts // 2)
        is_single = number < _WORTH_A_BATCH or crossing.target == WAIT
        count = 1 if is_single else max(1, WEIGHTS.batch // 4 // len(leads))
        if not (attempts := explorer.attempts(visit, crossing, tally, range(number, number + count))):
            return []
        for attempt in attempts:
            moves = [move._replace(to_the_end=True) for move in attempt.moves] if follows_falls else attempt.moves
            batch.append(attempt._replace(moves=moves))
    return batch
