"""The search's loop: attempt the cheapest of the leads that some quests have, until they are done or cost too much."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from ..survey.arrays import norms
from .attempts import Attempt
from .explorer import Explorer
from .graph import Visit
from .paths import Lead
from .quests import Quest
from .weights import WEIGHTS

_METRES_A_FAILURE = 5.0  # A visit from which a crossing has failed counts as this much further from it.
_WORTH_A_BATCH = 5  # A crossing that has been tried this often gets several attempts at once.


def pursue(
    explorer: Explorer, quests: Sequence[Quest], patience: float, between: Callable[[], object] = lambda: None
) -> bool:
    """Returns False if the budget ran out first. `between` is called before each batch."""
    for quest in quests:
        quest.prospects.clear()
    while True:
        between()
        if not (quests := [quest for quest in quests if not quest.is_done()]):
            return True
        if explorer.budget.is_spent:
            return False
        if not (leads := _choose(explorer, quests, patience)):
            return True
        explorer.play(_attempts(explorer, [lead for lead in leads if not explorer.crossings.is_tight(lead.crossing)]))


def _choose(explorer: Explorer, quests: Sequence[Quest], patience: float) -> list[Lead]:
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
        for lead in by_aim.values():
            chosen.append(lead if lead.is_timed or lead.crossing.target < 0 else _from_nearest(explorer, lead, visits))
            quest.note_step(chosen[-1])
        busy.update(visits if by_aim else ())
    return chosen


def _from_nearest(explorer: Explorer, lead: Lead, visits: list[Visit]) -> Lead:
    """The same lead, from whichever visit has been nearest to its take-off and differs in nothing that matters."""
    crossing, state, points = lead.crossing, lead.visit.state, explorer.atlas.at_start
    local = crossing.local(state)
    alike = [
        visit
        for visit in visits
        if (visit.region, visit.state.lasting) == (crossing.source, state.lasting)
        and crossing.local(visit.state) == local
        and crossing.target not in visit.done
    ]

    def distance(visit: Visit) -> float:
        nearest = norms(points[list(visit.nodes)] - points[crossing.start]).min()
        return float(nearest) + _METRES_A_FAILURE * visit.failures.get(crossing, 0)

    return lead._replace(visit=min(alike, key=distance)) if len(alike) > 1 and crossing.start >= 0 else lead


def _attempts(explorer: Explorer, leads: list[Lead]) -> list[Attempt]:
    """None at all if a region has turned out to be two, since the leads are then out of date."""
    batch = []
    for _, visit, crossing, *_ in leads:
        tally = crossing.tallies[crossing.local(visit.state)]
        number = visit.tried[crossing] if crossing.known else max(tally.played, tally.attempts // 2)
        for more in range(1 if number < _WORTH_A_BATCH else max(1, WEIGHTS.batch // 4 // len(leads))):
            if not (attempt := explorer.attempt(visit, crossing, tally, number + more)):
                return []
            batch.append(attempt)
    return batch
