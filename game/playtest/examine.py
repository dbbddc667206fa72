"""A whole playtest of one level: each question in turn.

A claim that something can be done needs a run that has been played again from the spawn. A claim that it can't needs
the bound to agree. Whatever has neither is undecided, and goes into `Result.unchecked`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import log2

import numpy as np

from controller import Intent

from ..config.schema import Feel
from ..level.model import Level
from ..sim.simulation import Order
from .bots.runner import DIED, LOST, unpacked
from .bound.reach import Bound, Reach
from .context import Context
from .floor_map import FloorMap
from .jobs import Pool
from .results import BLOCKED, FINISHED, NO_GOAL, UNDECIDED, MarkerResult, Result, place
from .route import play_route
from .runs import Replay, Run, orders_of, replay
from .search.budget import Budget, OutOfTimeError, Progress
from .search.explorer import Explorer
from .search.graph import Node
from .search.interests import Interests
from .search.margins import measure
from .search.obstacles import obstacle_before
from .search.pursuit import pursue
from .search.quests import Breakout, Chase, Tour
from .search.roaming import roam
from .search.traps import Traps
from .search.ways import Ways
from .search.weights import WEIGHTS
from .shortcuts import shortcut_of
from .stretches import timed_stretches
from .survey.frames import STATIC
from .survey.patches import POINT
from .survey.surveyor import survey
from .survey.tiles import usual_cell
from .targets import CHECKPOINT, COLLECTIBLE, GOAL
from .watch import Finding

_LEAST_ROAMING, _MOST_ROAMING = 15.0, 150.0  # seconds of random play; between those, one for every four patches trodden
_MOST_EXPLAINED = 8  # collectibles whose obstacle is named
_MOST_EXITS, _SAME_EXIT = 8, 12.0  # ways out of the bounds that are reported, and the metres between them
_MOST_SKIPPED_SWITCHES = 14  # The quickest way is tried without each of the switches that the first finish worked.
_GOAL = 0  # its number among the targets


def examine(
    pool: Pool,
    level: Level,
    feel: Feel,
    *,
    seed: int = 0,
    effort: float = 1.0,
    only_goal: bool = False,
    time_limit: float | None = None,
    proofs: Sequence[Sequence[Intent]] = (),
    tell: Progress | None = None,
    on_verdict: Callable[[str, str], object] = lambda verdict, summary: None,
) -> Result:
    """Playtest one level. Without a time limit, the same arguments give the same result with any pool.

    `proofs` are people's runs from the spawn. `on_verdict` is called as soon as that is known.
    """
    pool.share(Context, level, feel)
    test = _Examination(pool, Budget(time_limit, tell), seed, effort, only_goal)
    try:
        test.follow_known_runs(proofs, detours=not only_goal)
        if not (only_goal and test.is_settled):
            test.survey()
            test.look_for_the_goal()
        on_verdict(test.result.verdict, test.result.summary)
        if not only_goal:
            test.map_the_rest()
            test.improve_the_run()
            test.check_markers()
            test.check_bounds()
            test.hunt_traps()
            test.roam()
    except OutOfTimeError:
        test.note_time_is_up()
    return test.concluded()


class _Examination:
    def __init__(self, pool: Pool, budget: Budget, seed: int, effort: float, only_goal: bool) -> None:
        self._only_goal = only_goal
        self._pool, self._budget, self._seed, self._effort = pool, budget, seed, effort
        self._context: Context = pool.context
        self._level, self._bound = self._context.level, Bound(self._context, lambda: budget.spend(0))
        verdict, summary = (UNDECIDED, UNDECIDED) if self._level.goal else (NO_GOAL, "it has no goal")
        self.result = Result(self._level, verdict, summary, FloorMap.empty(), notes=list(self._level.notes))
        self._runs: list[Run] = []  # all that have been played from the spawn
        self._extra_patience = WEIGHTS.failure * max(0.0, log2(effort))
        self._explorer: Explorer | None = None
        self._reach: Reach | None = None
        self._traps: Traps | None = None

    @property
    def is_settled(self) -> bool:
        return self.result.verdict != UNDECIDED

    @property
    def explorer(self) -> Explorer:
        assert self._explorer
        return self._explorer

    @cached_property
    def _interests(self) -> Interests:
        return Interests(self.explorer)

    def _replay(self, jobs: Sequence[Replay]) -> list[Run]:
        """Each run counts as evidence of all that it shows."""
        runs, result = self._pool.map(replay, jobs), self.result
        for run in runs:
            self._runs.append(run)
            self._note_faults(run.faults)
            if run.progress.finished and (result.seconds is None or run.progress.clock < result.seconds):
                ends_there = run if len(run.orders) * self._context.sim.dt < run.progress.clock + 1e-6 else None
                run = ends_there or replay(self._context, Replay(run.orders, to_the_goal=True))
                result.run, result.seconds, result.path = run.intents, run.progress.clock, run.path
                result.verdict, result.summary = FINISHED, f"finished in {result.seconds:.1f} s"
                result.stretches = timed_stretches(self._context, run)
                result.findings = [finding for finding in result.findings if finding.kind != GOAL]
        self._budget.spend(sum(len(run.orders) for run in runs))
        return runs

    def _note_faults(self, faults: list[Finding]) -> None:
        for fault in faults:
            if not any(
                f.kind == fault.kind and self._level.distance(f.position, fault.position) < _SAME_EXIT
                for f in self.result.findings
            ):
                self.result.findings.append(fault._replace(text=f"{fault.text} at {place(fault.position)}"))

    def follow_known_runs(self, proofs: Sequence[Sequence[Intent]], *, detours: bool) -> None:
        """People's runs, and the designer's route."""
        level, result = self._level, self.result
        self._budget.begin("following the route", 1.0, 0.05)
        self._replay([Replay(orders_of(intents), to_the_goal=True) for intents in proofs])
        if not level.route:
            return
        routes = self._pool.map(play_route, [False, True][: 1 + (detours and any(w.detour for w in level.route))])
        failure = routes[0].failure
        runs = self._replay([Replay(orders_of(route.intents), route is routes[0], detours) for route in routes])
        result.route_path = runs[0].path
        if failure:
            result.findings.append(Finding("route", str(failure), failure.position, orders_of(failure.intents)))
        elif level.goal and not runs[0].progress.finished:
            text = f"the route ends at {place(runs[0].path[-1])}, short of the goal at {place(level.goal.position)}"
            result.findings.append(Finding("route", text, runs[0].path[-1], runs[0].orders))
        else:
            result.route, result.route_seconds = runs[0].intents, runs[0].progress.clock
            misses = (miss for route in routes[1:] for miss in (*route.missed_detours, route.failure))
            result.notes += [f"on a detour, {miss}" for miss in misses if miss]

    def survey(self) -> None:
        budget, context = self._budget, self._context
        budget.begin("surveying", 1.0, 0.2)
        atlas = survey(self._pool, budget.show)
        scale, size = self._effort * context.feel.simulation.tick_rate / 60, len(atlas.patches)
        budget.total = budget.spent + scale * (WEIGHTS.ticks + WEIGHTS.ticks_for_a_patch * size)
        budget.stall = scale * (WEIGHTS.stall + WEIGHTS.stall_for_a_patch * size)
        self._explorer = explorer = Explorer(self._pool, atlas, budget, self._seed)
        if (finest := atlas.patches.size[atlas.patches.area > 0].min(initial=np.inf)) > usual_cell(
            context.feel
        ) and finest < np.inf:
            self.result.unchecked.append(
                f"the level is so large that it was mapped in cells of {finest:g} m, so narrow ways were not looked for"
            )
        if explorer.first_fall.end in (DIED, LOST):
            at, orders = self._level.spawn.position, orders_of(unpacked(explorer.first_fall.packed))
            self.result.findings.append(
                Finding("spawn", f"the spawn has no ground under it at {place(at)}", at, orders)
            )
        for run in self._runs:
            explorer.absorb(run.intents)

    def _pursue(self, targets: Sequence[int], patience: float) -> bool:
        """Go after some markers until all are touched. Returns False if the budget ran out first."""
        return pursue(self.explorer, [Chase(self.explorer, self._interests, targets)], patience)

    def _reach_from_the_spawn(self, work: float, enough: Callable[[Reach], bool] = lambda reach: False) -> Reach:
        explorer, targets = self.explorer, self._context.targets
        played = [node.moment for visit in explorer.graph.visits.values() for node in visit.all_nodes()]
        known = [target.influence for n, target in enumerate(targets) if target.influence and n in explorer.reached]
        reach = self._bound.reach(explorer.root.moment, played, work * max(1.0, self._effort), known, enough)
        self._reach = self._reach if self._reach and reach.is_open else reach
        return reach

    def _chase(self, aims: Sequence[int], needed: Sequence[int] = ()) -> tuple[bool, list[int]]:
        """Go after some markers. Returns whether the budget lasted, and those that the bound rules out.

        The bound is asked once the search has gone without news for about as long as that will take. It ends the chase
        by ruling out anything that is `needed`.
        """
        explorer = self.explorer
        with self._budget.hasty(explorer.doubt):
            in_budget = self._pursue(aims, WEIGHTS.stubborn)
        if not (missing := [aim for aim in aims if aim not in explorer.touched]):
            return in_budget, []
        asked = needed or missing
        reach = self._reach_from_the_spawn(WEIGHTS.proof, lambda reach: all(map(reach.may_touch, asked)))
        ruled_out = [target for target in asked if not reach.may_touch(target)]
        for aim in missing:
            explorer.crossings.bridge({visit.region for visit in explorer.graph.visits.values()}, aim)
        hoped_for = [] if needed and ruled_out else [aim for aim in missing if aim not in ruled_out]
        return self._pursue(hoped_for, WEIGHTS.stubborn + self._extra_patience), ruled_out

    def look_for_the_goal(self) -> None:
        if self.is_settled:
            return
        explorer, targets, result = self.explorer, self._context.targets, self.result
        self._budget.begin("looking for the goal", WEIGHTS.goal_share, 0.45, stalls=WEIGHTS.goal_stalls)
        flags = [n for n, target in enumerate(targets) if target.kind == CHECKPOINT and self._level.goal_locked]
        needed = [*flags, _GOAL]
        in_budget, ruled_out = self._chase([_GOAL], needed)
        if _GOAL not in explorer.touched:
            missing = next(target for target in (*ruled_out, *needed) if target not in explorer.touched)
            opening = BLOCKED if ruled_out else UNDECIDED if in_budget else f"{UNDECIDED}, since the effort ran out"
            opening += f": the goal is locked until {targets[missing].name} is reached" * (missing != _GOAL)
            result.findings.insert(0, obstacle_before(explorer, missing, GOAL, opening))
            result.verdict = result.summary = BLOCKED if ruled_out else UNDECIDED
        self._prove_the_goal()

    def _prove_the_goal(self) -> None:
        """Any stage may be the one that gets there."""
        node, result = self.explorer.touched.get(_GOAL), self.result
        if self._level.goal and node and result.verdict != FINISHED:
            self._replay([Replay(node.orders(), to_the_goal=True)])
            if result.verdict != FINISHED:
                text = f"{UNDECIDED}: a run reached the goal, but went differently when it was played again"
                result.findings = [
                    Finding(GOAL, text, node.moment.position, node.orders()),
                    *(f for f in result.findings if f.kind != GOAL),
                ]
                result.verdict = result.summary = UNDECIDED

    def map_the_rest(self) -> None:
        explorer, atlas = self.explorer, self.explorer.atlas
        self._budget.begin("mapping", WEIGHTS.map_share, 0.6)
        in_budget = pursue(explorer, [Tour(explorer, self._interests)], WEIGHTS.glance)
        if set(range(atlas.region_count)) - explorer.reached or self._level.play_area.parts:
            work = WEIGHTS.proof if self._level.play_area.parts else WEIGHTS.hint
            reach = self._reach_from_the_spawn(work)
            possible = reach.may_reach(atlas.at_start) | (atlas.patches.frame != STATIC)
            regions = {*atlas.region[possible & (atlas.patches.kind != POINT)].tolist(), *explorer.reached}
            regions.update(filter(reach.may_touch, range(len(self._context.targets))))
            self._interests.ruled_out = set(range(atlas.region_count)) - regions
        if not (in_budget and self._tour()):
            self.result.unchecked.append("the effort ran out while mapping, so more of the floor may be reachable")
        self._budget.begin("mapping", WEIGHTS.map_share, 0.6, self._effort * WEIGHTS.second_look_ticks)
        self._tour(WEIGHTS.second_look)
        self._prove_the_goal()

    def _tour(self, patience: float = WEIGHTS.mapping) -> bool:
        """Returns False if the budget ran out first."""
        return pursue(self.explorer, [Tour(self.explorer, self._interests)], patience + self._extra_patience)

    def improve_the_run(self) -> None:
        """The quickest way and the easiest, and the margins of the easiest one's jumps."""
        explorer, result, first = self.explorer, self.result, self.explorer.touched.get(_GOAL)
        if result.verdict != FINISHED or not first:
            return
        most = self._effort * (WEIGHTS.ways_ticks + WEIGHTS.ways_runs * first.ticks)
        self._budget.begin("looking for the quickest way", WEIGHTS.ways_share, 0.7, most)
        ways, stops = Ways(explorer, easiest=False), self._switches_on(first)
        best = ways.follow([*stops, _GOAL])
        for stop in stops[::-1][:_MOST_SKIPPED_SWITCHES] if not self._level.goal_locked else ():
            fewer = [other for other in stops if other != stop]
            if (node := Ways(explorer, easiest=False).follow([*fewer, _GOAL])) and (
                not best or node.ticks < best.ticks
            ):
                best, stops = node, fewer
        self._budget.begin("measuring the jumps", WEIGHTS.ways_share, 0.75, most)
        ways = Ways(explorer, easiest=True)
        easiest = ways.follow([*(self._switches_on(first) or stops), _GOAL]) or best or first
        runs = self._replay([Replay(node.orders(), True, True) for node in (easiest, explorer.touched[_GOAL])])
        result.easiest, result.easiest_seconds = runs[0].intents, runs[0].progress.clock
        jumps = filter(None, self._pool.map(measure, list(ways.leaps_in(easiest))))
        result.jumps = sorted(jumps, key=lambda jump: (jump.ease, jump.spare))
        result.shortcut = shortcut_of(result)

    def _switches_on(self, end: Node) -> list[int]:
        """The targets that changed the level in a run, in order."""
        atlas, found = self.explorer.atlas, []
        rows = np.flatnonzero(atlas.patches.kind == POINT)
        rows = rows[[bool((one := self._context.targets[n].influence) and one.sets) for n in atlas.target[rows]]]
        for node in end.lineage()[1:] if len(rows) else ():
            assert node.parent
            distances = np.linalg.norm(atlas.at_start[rows] - node.moment.position, axis=1)
            if node.moment.facts.keys() - node.parent.moment.facts.keys() and distances.min() < _SAME_EXIT / 2:
                found.append(int(atlas.target[rows[distances.argmin()]]))
        return [target for target, later in zip(found, [*found[1:], None], strict=False) if target != later]

    def check_markers(self) -> None:
        """A run to each, or else the bound's word that there is none."""
        explorer, targets, result = self.explorer, self._context.targets, self.result
        self._budget.begin("looking for the markers", WEIGHTS.marker_share, 0.8)
        markers = [number for number, target in enumerate(targets) if target.kind and target.kind != GOAL]
        ruled_out = self._interests.ruled_out
        hoped_for = [number for number in markers if number not in explorer.touched and number not in ruled_out]
        in_budget, hopeless = self._chase(hoped_for)
        ruled_out.update(hopeless)
        self._prove_the_goal()
        obstacles = {}
        for number in [n for n in markers if n not in explorer.touched and targets[n].kind == COLLECTIBLE][
            :_MOST_EXPLAINED
        ]:
            obstacles[number] = obstacle_before(explorer, number, COLLECTIBLE, "")

        def run_to(number: int) -> Run | None:
            return next((run for run in self._runs if targets[number].is_touched(run.progress, run.gate)), None)

        # The longest run goes first, since it may touch others on its way.
        for number in sorted(set(markers) & set(explorer.touched), key=lambda number: -explorer.touched[number].ticks):
            if not run_to(number):
                self._replay([Replay(explorer.touched[number].orders())])
        for number in markers:
            target, run = targets[number], run_to(number)
            result.markers.append(
                MarkerResult(target.kind, target.number + 1, target.position, bool(run), run.intents if run else [])
            )
            name, obstacle = f"{target.name} at {place(target.position)}", obstacles.get(number)
            if run:
                continue
            if number not in ruled_out or number in explorer.touched:
                why = "and the bound can't rule it out" if in_budget else "before the effort ran out"
                result.unchecked.append(f"{name} was not reached, {why}{obstacle.text if obstacle else ''}")
            elif target.kind == COLLECTIBLE:
                finding = obstacle or Finding(COLLECTIBLE, "", target.position, [])
                result.findings.append(
                    finding._replace(text=f"{name} can't be reached{finding.text}", position=target.position)
                )
            else:
                result.notes.append(f"{name} can't be reached")

    def check_bounds(self) -> None:
        level, explorer, result = self._level, self.explorer, self.result
        if not level.play_area.parts:
            return
        self._budget.begin("looking for ways out of the bounds", WEIGHTS.marker_share, 0.85)
        self._context.sim.restore(self._context.start)
        if not self._context.is_in_bounds(at := level.spawn.position):
            orders = [Order()] * round(1 / self._context.sim.dt)
            result.findings.append(Finding("bounds", f"the spawn is outside the bounds at {place(at)}", at, orders))
        elif not self._reach or self._reach.may_leave_the_bounds():
            pursue(explorer, [Breakout(explorer, self._interests)], WEIGHTS.glance)
            until_one = Breakout(explorer, self._interests, lambda: bool(explorer.exits))
            pursue(explorer, [until_one], WEIGHTS.wandering + self._extra_patience)
            if not explorer.exits:
                result.unchecked.append("the bots found no way out of the bounds, but one can't be ruled out")
        found: list[Finding] = []
        for node, outcome in sorted(explorer.exits, key=lambda exit: exit[0].ticks):
            if (at := outcome.exit) and all(level.distance(at, other.position) > _SAME_EXIT for other in found):
                orders = node.orders() + orders_of(unpacked(outcome.packed))
                found.append(Finding("bounds", f"the player can leave the bounds at {place(at)}", at, orders))
        result.findings += found[:_MOST_EXITS]
        if len(found) > _MOST_EXITS:
            result.unchecked.append(
                f"{len(found) - _MOST_EXITS} more ways out of the bounds are shown once these are mended"
            )

    def hunt_traps(self) -> None:
        self._budget.begin("looking for traps", 1.0, 0.9)
        if self.explorer.root.visit.onward:
            # The later stages may have got to new places only after the goal, where nothing is a trap.
            if not self._tour():
                self.result.unchecked.append("the effort ran out before each place was visited to look for traps")
            self._traps = Traps(
                self.explorer, self._interests, self._bound, to_the_goal=self.result.verdict == FINISHED
            )
            self._traps.hunt(WEIGHTS.stubborn + self._extra_patience, self._effort)
            self._prove_the_goal()

    def roam(self) -> None:
        self._budget.begin("playing at random", 1.0, 1.0)
        seconds = min(_MOST_ROAMING, _LEAST_ROAMING + self.explorer.trodden.sum() / 4)
        self._note_faults(roam(self.explorer, seconds * self._effort))

    def note_time_is_up(self) -> None:
        result = self.result
        stage, opening = self._budget.stage, f"{UNDECIDED}, since the time ran out"
        self._budget.allow_overtime()
        if self._explorer:
            self._prove_the_goal()
        if not (self._only_goal and self.is_settled):
            result.unchecked.append(f"the time ran out while {stage}, so that and the later checks were not done")
        if result.verdict == UNDECIDED and not any(finding.kind == GOAL for finding in result.findings):
            unexplained = Finding(GOAL, f"{opening} while {stage}", self._level.spawn.position, [])
            explorer = self._explorer
            result.findings.insert(0, obstacle_before(explorer, _GOAL, GOAL, opening) if explorer else unexplained)

    def concluded(self) -> Result:
        result, traps = self.result, self._traps
        if result.verdict == UNDECIDED and not result.unchecked:
            result.unchecked.append("whether the level can be finished is undecided")
        if traps:
            result.findings += traps.findings
            result.unchecked += traps.unchecked
        if explorer := self._explorer:
            trapped = {visit.region for visit in traps.trapped} if traps else set()
            result.floor = FloorMap.of(explorer.atlas, explorer.reached, explorer.trodden, trapped, self._reach)
        result.ticks = self._budget.spent
        return result
