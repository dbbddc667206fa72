"""Choosing what to attempt next: always the cheapest of all that may serve a quest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, log2

from ...sim.outlook import Fact
from ..survey.arrays import norms
from .attempts import Attempt
from .crossings import PROBE, WAIT, Crossing
from .explorer import Explorer
from .graph import Visit, led_to_from
from .interests import Interests
from .paths import Lead, Paths, costs_to, dearer
from .weights import WEIGHTS

Lasting = frozenset[Fact]

_GROUPS_IN_A_ROUND = 3
_APPEAL_AGE = 1500  # ticks
_METRES_A_FAILURE = 5.0
_WORTH_A_BATCH = 5  # A crossing that has failed this often gets several attempts at once.


@dataclass(eq=False)
class Quest:
    is_done: Callable[[], bool]
    errands: Callable[[Visit], Mapping[int, float]]
    """The regions that are worth going to with a visit's lasting facts, each with a surcharge."""
    aims: Callable[[], Sequence[int]] | None = None
    """The targets that it is after. With none, all that is new is equally welcome."""
    root: Visit | None = None
    """With one, it goes on only from there. Without, it goes on from all that has been reached."""
    probes: bool = False
    """It tries each edge once, even those with nothing unusual beyond them."""
    prospects: dict[Lasting, tuple[int, float]] = field(default_factory=dict)
    """For each set of lasting facts: how many regions had been reached when it was last planned for, and its cost."""
    last_steps: dict[Hashable, Lead] = field(default_factory=dict)
    setbacks: dict[Lasting, Counter[Hashable]] = field(default_factory=lambda: defaultdict(Counter))
    """By lasting facts and aim: how often a step has worked, and yet brought that no nearer."""


class Pursuit:
    def __init__(self, explorer: Explorer, interests: Interests) -> None:
        self._explorer, self._crossings, self._interests = explorer, explorer.crossings, interests
        self._paths = Paths(explorer, interests)
        self._appeal: tuple[Hashable, dict[int, float], list[Crossing]] = (None, {}, [])
        self._outdone_steps = 0

    def run(self, quests: Sequence[Quest], patience: float, between: Callable[[], object] = lambda: None) -> bool:
        """Go on until each quest is done or costs too much. Returns False if the budget ran out first.

        `between` is called before each batch.
        """
        explorer, active = self._explorer, list(quests)
        for quest in active:
            quest.prospects.clear()
        while True:
            between()
            if not (active := [quest for quest in active if not quest.is_done()]):
                return True
            if explorer.budget.is_spent:
                return False
            if not (leads := self._choose(active, patience)):
                return True
            explorer.play(self._attempts([lead for lead in leads if not self._crossings.is_tight(lead.crossing)]))

    def _choose(self, quests: list[Quest], patience: float) -> list[Lead]:
        chosen: list[Lead] = []
        busy: set[Visit] = set()
        for quest in quests:
            if len(chosen) >= WEIGHTS.batch or quest.root in busy:
                continue
            visits = led_to_from(quest.root) if quest.root else list(self._explorer.graph.visits.values())
            if not busy.isdisjoint(visits):
                continue
            leads, by_aim = self._leads(quest, [v for v in visits if v.nodes], patience), dict[Hashable, Lead]()
            for lead in leads:
                if lead.cost <= leads[0].cost + WEIGHTS.window and len(by_aim) < (1 if quest.root else WEIGHTS.batch):
                    by_aim.setdefault(lead.aim, lead)
            for lead in by_aim.values():
                chosen.append(lead if lead.is_timed or lead.crossing.target < 0 else self._from_nearest(lead, visits))
                self._note_step(quest, chosen[-1])
            busy.update(visits if by_aim else ())
        return chosen

    def _note_step(self, quest: Quest, lead: Lead) -> None:
        key = lead.visit.state.lasting, lead.aim
        if lead.steps:
            if (last := quest.last_steps.get(key)) and last.crossing.target in last.visit.done:
                quest.setbacks[key[0]][lead.aim] += lead.steps >= last.steps
            quest.last_steps[key] = lead
            self._outdone_steps += bool(quest.aims) and self._interests.is_outdone(key[0])

    def _attempts(self, leads: list[Lead]) -> list[Attempt]:
        """None at all if a region has turned out to be two, since the leads are then out of date."""
        batch = []
        for _, visit, crossing, *_ in leads:
            tally = crossing.tallies[crossing.local(visit.state)]
            number = visit.tried[crossing] if crossing.known else max(tally.played, tally.attempts // 2)
            for more in range(1 if number < _WORTH_A_BATCH else max(1, WEIGHTS.batch // 4 // len(leads))):
                if not (attempt := self._explorer.attempt(visit, crossing, tally, number + more)):
                    return []
                batch.append(attempt)
        return batch

    def _leads(self, quest: Quest, visits: list[Visit], patience: float) -> list[Lead]:
        """The cheapest first."""
        visits = [visit for visit in visits if not visit.state.has_left]
        by_region, appeal, leads = defaultdict(list), dict[int, float](), list[Lead]()
        # A finish needs many doors open, while a map's traps lie where few are.
        for visit in sorted(
            visits, key=lambda v: (len(v.state.lasting) * (-1 if quest.aims else 1), len(v.state.passing))
        ):
            by_region[visit.region].append(visit)
        if not quest.root:
            appeal, frontier = self._frontier(quest, by_region)
            leads += (lead for crossing in frontier for lead in self._direct(crossing, by_region, appeal))
        leads += self._waits(quest, visits)
        limit = min(patience, min((lead.cost for lead in leads), default=inf) + WEIGHTS.window)
        leads += self._errands(quest, visits, appeal, limit, patience)
        leads += self._probes(quest, by_region, limit)
        return sorted((lead for lead in leads if lead.cost <= patience), key=lambda lead: lead.cost)

    def _frontier(self, quest: Quest, held: Mapping[int, list[Visit]]) -> tuple[dict[int, float], list[Crossing]]:
        """The surcharge for each region that nobody has reached, and the crossings into those from the rest."""
        explorer, w = self._explorer, WEIGHTS
        key = quest, len(explorer.reached), len(self._crossings.all), explorer.budget.spent // _APPEAL_AGE
        if key != self._appeal[0]:
            aims = quest.aims() if quest.aims else None
            appeal = self._interests.sights(maps=aims is None) | dict.fromkeys(aims or (), 0.0)
            frontier = [one for region in appeal for one in self._crossings.into[region] if one.source in held]
            ahead, entries = costs_to(explorer, aims or (), w.hope), dict[int, float]()
            for crossing in (crossing for crossing in frontier if crossing.target in ahead):
                cost = self._crossings.cost(crossing, held[crossing.source][0].state)
                entries[crossing.target] = min(cost, entries.get(crossing.target, inf))
            best = min((cost + ahead[region][0] for region, cost in entries.items()), default=inf)
            for region, cost in entries.items():
                whole, worst = ahead[region]
                appeal[region] = min(appeal[region], w.regret * (cost + whole - best) + max(0.0, worst - cost))
            self._appeal = key, appeal, frontier
        return self._appeal[1:]

    def _direct(
        self, crossing: Crossing, held: Mapping[int, list[Visit]], appeal: Mapping[int, float]
    ) -> Iterator[Lead]:
        """From where play has already been, once for each way in which the level can be there."""
        seen = set()
        for visit in held.get(crossing.source, [])[: 1 if crossing.subjects == frozenset() else None]:
            if (local := crossing.local(visit.state)) not in seen and crossing.target not in visit.done:
                seen.add(local)
                if self._interests.may_act(crossing.target, visit):
                    cost = dearer(self._crossings.cost(crossing, visit.state), appeal[crossing.target])
                    yield Lead(cost, visit, crossing, crossing.target)

    def _errands(
        self, quest: Quest, visits: list[Visit], appeal: Mapping[int, float], limit: float, patience: float
    ) -> list[Lead]:
        """A step toward what is wanted with some lasting facts. Only the most promising of those are planned for."""
        w, groups, reached = WEIGHTS, defaultdict(list), len(self._explorer.reached)
        for visit in visits:
            groups[visit.state.lasting].append(visit)
        richest, handicaps = max(map(len, groups), default=0), dict.fromkeys(groups, 0.0)
        for lasting in groups if quest.aims or quest.root else ():
            handicaps[lasting] = w.poorer * log2(1 + richest - len(lasting))
            if not quest.root and self._interests.is_outdone(lasting):
                handicaps[lasting] += w.outdone + w.poorer * log2(1 + self._outdone_steps)

        def prospect(lasting: Lasting) -> float:
            when, cost = quest.prospects.get(lasting, (-1, 1.0))
            return handicaps[lasting] + (cost if when == reached and not quest.root else 1.0)

        leads: list[Lead] = []
        # A map goes on with the fewest facts first, which leaves less to do for the rest.
        order = sorted(groups, key=prospect if quest.aims or quest.root else len)
        for count, lasting in enumerate(lasting for lasting in order if prospect(lasting) <= limit):
            if (count >= _GROUPS_IN_A_ROUND and limit < patience) or (leads and not quest.aims):
                break
            visit = groups[lasting][0]
            wanted = {**(appeal if len(groups) > 1 or self._interests.openers(visit) else {}), **quest.errands(visit)}
            wanted = {region: extra for region, extra in wanted.items() if self._interests.may_act(region, visit)}
            for region in wanted.keys() & quest.setbacks[lasting].keys():
                wanted[region] += w.failure * log2(1 + quest.setbacks[lasting][region])
            most = min(patience, limit + WEIGHTS.failure) - handicaps[lasting]
            lead = self._paths.lead(groups[lasting], wanted, most) if wanted else None
            quest.prospects[lasting] = reached, lead.cost if lead else most + 1e-6 if wanted else inf
            if lead and (cost := lead.cost + handicaps[lasting]) <= limit:
                leads, limit = [lead._replace(cost=cost)], cost
        return leads

    def _from_nearest(self, lead: Lead, visits: list[Visit]) -> Lead:
        """The same lead, from whichever visit has been nearest to its take-off and differs in nothing that matters."""
        crossing, state, points = lead.crossing, lead.visit.state, self._explorer.atlas.at_start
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

    def _waits(self, quest: Quest, visits: list[Visit]) -> Iterator[Lead]:
        """In the air, and wherever something is about to run out."""
        for visit in visits if quest.aims or quest.root else self._interests.that_matter():
            place, crossing = visit.first.moment.place, self._crossings.all.get((visit.region, WAIT, 0))
            if crossing and crossing not in visit.done and (visit.state.passing or not place):
                cost = self._crossings.cost(crossing, visit.state, visit.failures.get(crossing, 0))
                if quest.aims and place:
                    if crossing.local(visit.state) in crossing.tallies:
                        continue
                    ground = (
                        [part.key for part in self._explorer.context.frames[place.frame].parts] if place.frame else []
                    )
                    is_ridden = any(fact.subject in ground for fact in visit.state.passing)
                    cost += (
                        WEIGHTS.detour + WEIGHTS.failure * len(crossing.tallies) + WEIGHTS.wandering * (not is_ridden)
                    )
                yield Lead(cost, visit, crossing, crossing if quest.aims else (crossing, visit))

    def _probes(self, quest: Quest, held: Mapping[int, list[Visit]], limit: float) -> Iterator[Lead]:
        extra = WEIGHTS.wandering if quest.aims else WEIGHTS.detour if quest.root else 0.0
        extra += WEIGHTS.outdone * bool(quest.root and self._explorer.context.level.wrap[2])  # No fall ends there.
        for region, visits in held.items() if WEIGHTS.probe + extra <= limit else ():
            for crossing in self._crossings.probes[region]:
                if quest.aims and crossing.tallies and not quest.probes:
                    continue
                if not (quest.aims or quest.root):
                    if not crossing.tallies and (
                        not crossing.blind or (quest.probes and not visits[0].first.has_strayed)
                    ):
                        yield Lead(crossing.cost, visits[0], crossing, crossing)
                    continue
                for visit in visits if quest.root else visits[:1]:
                    if crossing not in visit.done:
                        failures = visit.failures.get(crossing, 0) + visit.failures.get(PROBE, 0) * bool(quest.root)
                        yield Lead(
                            self._crossings.cost(crossing, visit.state, failures) + extra, visit, crossing, crossing
                        )
