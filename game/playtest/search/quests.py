"""What the search may be after, and the leads that each such quest has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from math import inf, log2

from .crossings import PROBE, WAIT, Crossing
from .explorer import Explorer
from .graph import Lasting, Visit, led_to_from
from .interests import Interests
from .paths import Lead, Paths, costs_to, dearer
from .weights import WEIGHTS

Surcharges = Mapping[int, float]
"""The regions that are wanted, each with a cost that puts the less wanted later."""
Held = Mapping[int, list[Visit]]  # the visits by region
Havens = Callable[[Visit], Surcharges]
Ends = Callable[[Visit], bool]  # whether it is known to be safe or a trap

_STATES_IN_A_ROUND = 3
_APPEAL_AGE = 1500  # ticks


class Quest:
    """Its leads are crossings into new regions, steps toward wanted ones, waits, and probes."""

    most_at_once = WEIGHTS.batch
    richest_first = True  # A finish needs many doors open, while a map's traps lie where few are.
    follows_falls = False  # A miss is played on to its landing or its respawn.

    def __init__(self, explorer: Explorer, interests: Interests, is_done: Callable[[], bool] = lambda: False) -> None:
        self.explorer, self.crossings, self.interests, self.is_done = explorer, explorer.crossings, interests, is_done
        self.prospects: dict[Lasting, tuple[int, float]] = {}
        """For some lasting facts: how much had been reached when they were last planned for, and the least cost."""
        self._paths = Paths(explorer, interests)
        self._frontier: tuple[Hashable, Surcharges, list[Crossing]] = (None, {}, [])

    def visits(self) -> list[Visit]:
        """Those that it may go on from."""
        return [visit for visit in self.explorer.graph.visits.values() if not visit.state.has_left]

    def appeal(self, held: Held) -> Surcharges:
        """Of the regions that nobody has reached."""
        return {}

    def errands(self, visit: Visit) -> Surcharges:
        """What is worth going to with a visit's lasting facts."""
        return self.interests.gains(visit)

    def handicap(self, lasting: Lasting, richest: int) -> float:
        return WEIGHTS.poorer * log2(1 + richest - len(lasting)) if self.richest_first else 0.0

    def wait_surcharge(self, visit: Visit, wait: Crossing) -> float:
        return 0.0

    def probes(self, held: Held, limit: float) -> Iterator[Lead]:
        return iter(())

    def leads(self, visits: list[Visit], patience: float) -> list[Lead]:
        """The cheapest first."""
        held, sign = defaultdict(list), -1 if self.richest_first else 1
        for visit in sorted(visits, key=lambda visit: (sign * len(visit.state.lasting), len(visit.state.passing))):
            held[visit.region].append(visit)
        age = len(self.explorer.reached), len(self.crossings.all), self.explorer.budget.spent // _APPEAL_AGE
        if age != self._frontier[0]:
            appeal = self.appeal(held)
            frontier = [one for n in appeal for one in self.crossings.into[n] if one.source in held]
            self._frontier = age, appeal, frontier
        _, appeal, frontier = self._frontier
        leads = list(self._direct(frontier, held, appeal, patience))
        leads += self._waits(visits)
        limit = min(patience, min((lead.cost for lead in leads), default=inf) + WEIGHTS.window)
        leads += self._steps(visits, appeal, limit, patience)
        leads += self.probes(held, limit)
        return sorted((lead for lead in leads if lead.cost <= patience), key=lambda lead: lead.cost)

    def _direct(self, frontier: list[Crossing], held: Held, appeal: Surcharges, limit: float) -> Iterator[Lead]:
        """From where play has already been, once for each way in which the level can be there."""
        alike: dict[Hashable, dict[Hashable, list[Visit]]] = defaultdict(lambda: defaultdict(list))
        for crossing in frontier:
            if dearer(crossing.least_cost, extra := appeal[target := crossing.target]) > limit:
                continue
            if not (groups := alike[crossing.source, crossing.subjects]):
                for visit in held[crossing.source][: 1 if crossing.subjects == frozenset() else None]:
                    groups[crossing.local(visit.state)].append(visit)
            for visits in groups.values():
                first = next((visit for visit in visits if target not in visit.done), None)
                cost = dearer(self.crossings.cost(crossing, first.state), extra) if first else inf
                if first and cost <= limit and self.interests.may_act(target, first):
                    limit = min(limit, cost + WEIGHTS.window)
                    yield Lead(cost, first, crossing, target)

    def _waits(self, visits: list[Visit]) -> Iterator[Lead]:
        """In the air, and wherever something is about to run out."""
        for visit in visits:
            wait = self.crossings.all.get((visit.region, WAIT, 0))
            if wait and wait not in visit.done and (visit.state.passing or not visit.first.moment.place):
                cost = self.crossings.cost(wait, visit.state, visit.failures.get(wait, 0))
                yield Lead(cost + self.wait_surcharge(visit, wait), visit, wait, wait)

    def _steps(self, visits: list[Visit], appeal: Surcharges, limit: float, patience: float) -> list[Lead]:
        """The best step toward what is wanted with some lasting facts. Only the most promising are planned for."""
        groups, reached, best = defaultdict(list), len(self.explorer.reached), list[Lead]()
        for visit in visits:
            groups[visit.state.lasting].append(visit)
        richest = max(map(len, groups), default=0)
        handicaps = {lasting: self.handicap(lasting, richest) for lasting in groups}

        def prospect(lasting: Lasting) -> float:
            when, cost = self.prospects.get(lasting, (-1, 1.0))
            return handicaps[lasting] + (cost if when == reached else 1.0)

        order = sorted(groups, key=prospect if self.richest_first else len)
        for count, lasting in enumerate(lasting for lasting in order if prospect(lasting) <= limit):
            if (count >= _STATES_IN_A_ROUND and limit < patience) or (best and not self.richest_first):
                break
            visit = groups[lasting][0]
            may_differ = len(groups) > 1 or self.interests.openers(visit)  # Otherwise the direct leads are all.
            offered = {**(appeal if may_differ else {}), **self.errands(visit)}
            wanted = {region: extra for region, extra in offered.items() if self.interests.may_act(region, visit)}
            most = min(patience, limit + WEIGHTS.failure) - handicaps[lasting]
            lead = self._paths.lead(groups[lasting], wanted, most) if wanted else None
            self.prospects[lasting] = reached, lead.cost if lead else most + 1e-6 if wanted else inf
            if lead and (cost := lead.cost + handicaps[lasting]) <= limit:
                best, limit = [lead._replace(cost=cost)], cost
        return best


class Chase(Quest):
    """To touch some targets. New regions and switches are worth a detour, since they may lead there."""

    def __init__(self, explorer: Explorer, interests: Interests, targets: Sequence[int]) -> None:
        super().__init__(explorer, interests, lambda: not self._aims())
        self._targets = targets

    def _aims(self) -> list[int]:
        return [number for number in self._targets if number not in self.explorer.touched]

    def appeal(self, held: Held) -> Surcharges:
        """The more directly a region leads to an aim, the less it costs."""
        appeal = self.interests.sights(maps=False) | dict.fromkeys(self._aims(), 0.0)
        ahead, entries = costs_to(self.explorer, self._aims(), WEIGHTS.hope), dict[int, float]()
        for region in filter(ahead.__contains__, appeal):
            into = (one for one in self.crossings.into[region] if one.source in held)
            entries[region] = min((self.crossings.cost(one, held[one.source][0].state) for one in into), default=inf)
        best = min((cost + ahead[region][0] for region, cost in entries.items()), default=inf)
        for region, cost in entries.items():
            whole, worst = ahead[region]
            if cost < inf:
                appeal[region] = min(appeal[region], WEIGHTS.regret * (cost + whole - best) + max(0.0, worst - cost))
        return appeal

    def handicap(self, lasting: Lasting, richest: int) -> float:
        return super().handicap(lasting, richest) + WEIGHTS.outdone * self.interests.is_outdone(lasting)

    def wait_surcharge(self, visit: Visit, wait: Crossing) -> float:
        """Waiting gets a player somewhere mostly on what is about to move or to give way."""
        if not (place := visit.first.moment.place):
            return 0.0
        if wait.local(visit.state) in wait.tallies:
            return inf
        ground = [part.key for part in self.explorer.context.frames[place.frame].parts] if place.frame else []
        is_ridden = any(fact.subject in ground for fact in visit.state.passing)
        return WEIGHTS.detour + WEIGHTS.failure * len(wait.tallies) + WEIGHTS.wandering * (not is_ridden)

    def probes(self, held: Held, limit: float) -> Iterator[Lead]:
        for region, visits in held.items() if WEIGHTS.probe + WEIGHTS.wandering <= limit else ():
            untried = (probe for probe in self.crossings.probes[region] if not probe.tallies)
            yield from (Lead(probe.cost + WEIGHTS.wandering, visits[0], probe, probe) for probe in untried)


class Revisit(Quest):
    """To see again what has been seen, with other facts."""

    richest_first = False

    def errands(self, visit: Visit) -> Surcharges:
        return self.interests.news(visit)

    def _waits(self, visits: list[Visit]) -> Iterator[Lead]:
        return super()._waits(self.interests.that_matter())


class Tour(Revisit):
    """To see all that is new too, for the map and for the hunt for traps."""

    def appeal(self, held: Held) -> Surcharges:
        return self.interests.sights(maps=True)

    def probes(self, held: Held, limit: float) -> Iterator[Lead]:
        for region, visits in held.items():
            untried = (probe for probe in self.crossings.probes[region] if not (probe.tallies or probe.blind))
            yield from (Lead(probe.cost, visits[0], probe, probe) for probe in untried)


class Breakout(Tour):
    """To leave the bounds, by a jump from every edge."""

    def probes(self, held: Held, limit: float) -> Iterator[Lead]:
        for region, (visit, *_) in held.items():
            for probe in () if visit.first.has_strayed else self.crossings.probes[region]:
                cost = self.crossings.cost(probe, visit.state)
                yield from [Lead(cost, visit, probe, probe)] * (probe not in visit.done)


class Escape(Quest):
    """To get from one visit to a haven, by way of any switch that may be needed."""

    most_at_once = 1

    def __init__(self, explorer: Explorer, interests: Interests, start: Visit, havens: Havens, ends: Ends) -> None:
        super().__init__(explorer, interests, lambda: ends(start))
        self._start, self._havens, self._ends = start, havens, ends
        self.follows_falls = not explorer.context.level.wrap[2]  # Dying is a way out, except where no fall ends.

    def visits(self) -> list[Visit]:
        self.prospects.clear()  # There may be new havens.
        return [visit for visit in led_to_from(self._start) if not self._ends(visit)]

    def errands(self, visit: Visit) -> Surcharges:
        launchers = (n for n, target in enumerate(self.explorer.context.targets) if target.leads_away)
        return {**dict.fromkeys(launchers, WEIGHTS.outdone), **self.interests.gains(visit), **self._havens(visit)}

    def probes(self, held: Held, limit: float) -> Iterator[Lead]:
        extra = WEIGHTS.detour + WEIGHTS.outdone * (not self.follows_falls)
        for visit in (visit for visits in held.values() for visit in visits) if WEIGHTS.probe + extra <= limit else ():
            for probe in (probe for probe in self.crossings.probes[visit.region] if probe not in visit.done):
                failures = visit.failures.get(probe, 0) + visit.failures.get(PROBE, 0)
                yield Lead(self.crossings.cost(probe, visit.state, failures) + extra, visit, probe, probe)
