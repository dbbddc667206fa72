"""A whole playtest of one level: each question in turn, and a run from the spawn for each answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from controller import Intent

from ..config.schema import Feel
from ..level.model import Level
from ..sim.simulation import Order
from .context import Context
from .finish import FINISHED, NO_GOAL, Finish, Progress, Search
from .floor_map import FloorMap
from .jobs import Pool
from .results import MarkerResult, Result
from .route import RouteRun, follow_route, place
from .search.aiming import place_of
from .search.graph import DEATH
from .search.margins import measure_jump
from .search.planner import EASIEST, QUICKEST, WALK
from .search.roaming import roam
from .search.runs import Run, replay
from .search.tries import Try
from .shortcuts import shortcut_of
from .survey.patches import AIR
from .survey.tiles import usual_cell
from .trouble import Trouble
from .watch import Finding

_ROAM_SECONDS = 150.0
_MOST_PROVED_MARKERS = 40
_MARKERS_AT_ONCE = 4
_MOST_EXPLAINED_GEMS = 8
_QUICKER_RUNS = 4
_MARKER_NAMES = {"collect": "collectible", "checkpoint": "checkpoint", "gate": "gate"}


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
    """Playtest one level. The same arguments give the same result, with any pool."""
    pool.share(Context, level, feel)
    result = _Examination(Search(pool, seed, effort, tell), effort).result
    on_verdict(result.verdict, result.summary)
    return result


def orders_of(intents: list[Intent]) -> list[Order]:
    return [Order(intent) for intent in intents]


class _Examination:
    def __init__(self, search: Search, effort: float) -> None:
        self.search, self.explorer, self.ways, self.atlas = search, search.explorer, search.ways, search.atlas
        self.context, self.level = search.context, search.context.level
        self._runs: list[Run] = []  # all that were played from the spawn
        finish = search.finish()
        before = self.explorer.reached_anywhere().sum()
        nothing = np.zeros(self.atlas.zone_count, bool)
        self.result = Result(self.level, finish.verdict, finish.text, FloorMap.of(self.atlas, nothing, nothing))
        self.result.notes += self.level.notes
        self._check_spawn()
        markers = [n for n, marker in enumerate(self.context.markers) if marker.kind in _MARKER_NAMES]
        search.begin("mapping", 0.5, 0.6)
        mapped = search.explore(markers, only_toward=False)
        if finish.verdict not in (FINISHED, NO_GOAL) and (
            self.explorer.reached_anywhere().sum() > before or not search.missing([*self.ways.flags, self.ways.goal])
        ):
            finish = search.finish()  # Mapping the rest has got further than the search for the goal did.
        if search.run:
            self._find_quickest(search.run)
            self._find_easiest()
        search.begin("following the route", 1.0, 0.8)
        self._follow_route()
        self._settle_verdict(finish)
        search.begin("looking for traps", 0.9, 0.9)
        trouble = Trouble(search, self.result)
        trouble.find_traps()
        search.begin("proving", 1.0, 1.0)
        trouble.find_exits()
        self._check_markers(markers, mapped)
        roam(self.explorer, _ROAM_SECONDS * effort)
        self._conclude(trouble, mapped)

    def _check_spawn(self) -> None:
        home = self.atlas.homes[0]
        if not any(e.source == home and e.target != DEATH and not e.move.target for e in self.explorer.graph.edges):
            orders, at = [Order()] * round(4 / self.context.sim.dt), self.level.spawn.position
            self.result.findings.append(
                Finding("spawn", f"the spawn has no ground under it at {place(at)}", at, orders)
            )

    def _offer(self, run: Run) -> None:
        result = self.result
        self._runs.append(run)
        if run.progress.finished and (result.seconds is None or run.progress.clock < result.seconds):
            result.run, result.seconds, result.path = run.intents, run.progress.clock, run.path

    def _find_quickest(self, first: Run) -> None:
        """Each run teaches the planner what its moves really take, and so the next plan may be quicker."""
        self.search.begin("looking for the quickest way", 0.3, 0.7)
        self._offer(first)
        self.ways.improve(QUICKEST, 20)
        played: set[tuple[int, ...]] = set()
        for _ in range(_QUICKER_RUNS):
            end = self.search.way_to_goal(QUICKEST)
            edges = end and tuple(node.edge for node in end.path() if node.edge != WALK)
            if edges is None or edges in played or (played and self.explorer.spent):
                return
            played.add(edges)
            if proof := self.ways.prove([lambda: self.search.way_to_goal(QUICKEST)], 3, watched=True)[0]:
                best = self.result.seconds
                self._offer(proof[0])
                if len(played) > 1 and self.result.seconds == best:
                    return
            self.ways.improve(QUICKEST, 3)

    def _find_easiest(self) -> None:
        self.search.begin("measuring the jumps", 0.2, 0.75)
        self.ways.improve(EASIEST, 8)
        proof = self.ways.prove([lambda: self.search.way_to_goal(EASIEST)], 6)[0]
        if not proof or not proof[0].progress.finished:
            self.result.unchecked.append("the easiest way could not be played from the spawn, so no jumps are listed")
            return
        self._offer(proof[0])
        self.result.easiest, patches, jobs = proof[0].intents, self.atlas.patches, []
        for node in proof[1].path():
            edge = self.explorer.graph.edges[node.edge] if node.edge != WALK else None
            if edge and node.before and edge.spare is not None and patches.kind[edge.source] != AIR:
                frame, low = int(patches.frame[edge.source]), bool(patches.low[edge.source])
                attempt = Try(edge.move, frame, low, edge.time, node.before.progression.thrown)
                jobs.append((attempt, place_of(self.atlas, edge.target), edge.spare))
        self.result.jumps = sorted(self.explorer.pool.map(measure_jump, jobs), key=lambda jump: jump.spare)

    def _follow_route(self) -> None:
        level, result = self.level, self.result
        if not level.route:
            return
        kinds = [False, True] if any(waypoint.detour for waypoint in level.route) else [False]
        (route, run), *detours = self.explorer.pool.map(_route_job, kinds)
        routes = [run, *(other for _, other in detours)]
        result.route_path = run.path
        if failure := route.failure:
            result.findings.append(Finding("route", str(failure), failure.position, orders_of(failure.intents)))
        elif level.goal and not run.progress.finished:
            end = run.path[-1]
            text = f"the route ends at {place(end)}, short of the goal at {place(level.goal.position)}"
            result.findings.append(Finding("route", text, end, orders_of(run.intents)))
        else:
            result.route, result.route_seconds = run.intents, run.progress.clock
            self._offer(run)
            for other, _ in detours:
                result.notes += [f"on a detour, {miss}" for miss in (*other.missed_detours, other.failure) if miss]
        for run in routes:
            self._runs.append(run)
            self.explorer.note_faults(run.faults)

    def _settle_verdict(self, finish: Finish) -> None:
        result = self.result
        if result.seconds is not None:
            result.verdict, result.summary = FINISHED, f"finished in {result.seconds:.1f} s"
            result.shortcut = shortcut_of(result)
        else:
            result.verdict, result.summary = finish.verdict, finish.verdict
            if finish.position:
                result.findings.insert(0, Finding("goal", finish.text, finish.position, orders_of(finish.intents)))

    def _runs_to(self, markers: list[int]) -> dict[int, list[Intent]]:
        """A run that touches a marker on its way elsewhere serves for that too."""
        numbers, runs, failed = self.context.marker_numbers, dict[int, list[Intent]](), list[int]()
        costs = {marker: node.cost for marker in markers if (node := self.ways.plan_to_marker(marker)())}
        waiting, played = sorted(costs, key=lambda marker: -costs[marker])[:_MOST_PROVED_MARKERS], list(self._runs)
        batch = 1  # The furthest goes first, so that the others can start from along its way.
        while True:
            for run in played:
                for kind, touched in (("collect", run.progress.collected), ("checkpoint", run.progress.visited)):
                    runs = {numbers[kind, number]: run.intents for number in touched} | runs
            if not (waiting := [marker for marker in waiting if marker not in runs]):
                return runs
            wanted, waiting, batch = waiting[:batch], waiting[batch:], _MARKERS_AT_ONCE
            proofs = dict(zip(wanted, self.ways.prove(list(map(self.ways.plan_to_marker, wanted)), 3), strict=True))
            runs |= {marker: proof[0].intents for marker, proof in proofs.items() if proof}
            played = [proof[0] for proof in proofs.values() if proof]
            # A run that fails takes a move out of the graph, and so another may have to be found.
            if again := [marker for marker in wanted if marker not in runs and marker not in failed]:
                self.search.explore(again, only_toward=True)
                failed, waiting = failed + again, waiting + again

    def _check_markers(self, markers: list[int], mapped: bool) -> None:
        """A run to each that was reached, and the best try at each collectible that wasn't."""
        context = self.context
        runs = self._runs_to(markers)
        missing = [marker for marker in self.search.missing(markers) if marker not in runs]
        gems = [marker for marker in missing if context.markers[marker].kind == "collect"]
        tries = dict(zip(gems, self.search.best_tries(gems[:_MOST_EXPLAINED_GEMS]), strict=False))
        for number in markers:
            kind, index = context.markers[number][:2]
            position = context.markers[number].position
            name = f"{_MARKER_NAMES[kind]} {index + 1} at {place(position)}"
            self.result.markers.append(
                MarkerResult(_MARKER_NAMES[kind], index + 1, position, number not in missing, runs.get(number, []))
            )
            if number in gems and mapped:
                obstacle, intents = tries.get(number, (None, []))
                text = f"{name} can't be reached" + (f": {obstacle.text}" if obstacle else "")
                self.result.findings.append(Finding("collectible", text, position, orders_of(intents)))
            elif number in missing:
                self.result.notes.append(f"{name} was not reached" + ("" if mapped else " before the effort ran out"))

    def _conclude(self, trouble: Trouble, mapped: bool) -> None:
        result, atlas = self.result, self.atlas
        result.findings += [
            fault._replace(text=f"{fault.text} at {place(fault.position)}") for fault in self.explorer.faults
        ]
        trapped = np.zeros(atlas.zone_count, bool)
        trapped[atlas.zone[trouble.trapped]] = True
        result.floor, result.ticks = FloorMap.of(atlas, self.explorer.reached_anywhere(), trapped), self.explorer.ticks
        if not mapped:
            result.unchecked.append("the effort ran out while mapping, so more of the floor may be reachable")
        finest = atlas.patches.size[: atlas.surveyed].min(initial=1e9)
        if atlas.surveyed and finest > usual_cell(self.context.feel):
            result.notes.append(
                f"the level is so large that it was mapped in cells of {finest:g} m, so narrow ways may be missed"
            )


def _route_job(context: Context, detours: bool) -> tuple[RouteRun, Run]:
    route = follow_route(context.level, context.base_feel, detours=detours)
    return route, replay(context, route.intents, watched=True)
