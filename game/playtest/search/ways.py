"""Ways to the goal and elsewhere: improving them with more tries, and proving them by play from the spawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from math import dist

import numpy as np

from controller.vec import Vec

from ..bots.moves import Move
from ..bots.planned import Walk
from ..survey.arrays import Array, folded, norms, ranks_in
from ..survey.patches import POINT
from .candidates import BLOCKED, CLEAR, CLOSED, ROUGH
from .explorer import Explorer
from .planner import QUICKEST, SUREST, WALK, Node, Planner, Tree, jump_difficulty
from .runs import Run, Way, play_way

Plan = Callable[[], Node | None]
"""It gives the end of the best way that the graph has at the time."""

_LEAST_GAIN = 0.35  # seconds, or as much difficulty
_TRIES_IN_A_ROUND = 60
_AIMED_IN_A_ROUND = 1500
_PATIENCE = 0.03  # Improving a way ends once this share of the budget has been spent on it with no gain.
_MOST_FLAGS_PERMUTED = 10


class Ways:
    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.context = explorer, explorer.context
        self.planner = Planner(explorer.graph)
        self.goal = self.context.marker_numbers.get(("goal", 0), -1)
        level = self.context.level
        locked = level.goal and level.goal_locked
        self.flags = [self.context.marker_numbers["checkpoint", n] for n in range(len(level.checkpoints)) if locked]
        """The checkpoints that the goal waits for."""
        self.stop = -1 if self.flags else self.goal
        """The marker that ends the play, which no other way may pass."""
        self.failed_at: Vec | None = None
        """Where a planned way last failed."""
        self._cuts: list[Vec] = []
        self._played: list[Way] = []
        self._version: object = None
        self._trees: dict[tuple[int, bool], Tree] = {}

    def to_goal(self, aim: str) -> list[tuple[Node, Node]]:
        """The start and the end of each stage of the best known way: one to each flag, and one to the goal."""
        node, stages = self.planner.start(), []
        for marker in [*self._order_of_flags(aim), self.goal]:
            end = self.planner.tree(node, aim).arrivals.get(marker)
            if end is None:
                return []
            stages.append((node, end))
            node = end
        return stages

    def _tree(self, avoid: int, by_home: bool = False) -> Tree:
        """The surest ways from the spawn. Many plans in a row share one search."""
        graph = self.explorer.graph
        version = (self.planner, len(graph.edges), len(graph.disproved))
        if version != self._version:
            self._version, self._trees = version, {}
        if (avoid, by_home) not in self._trees:
            self._trees[avoid, by_home] = self.planner.tree(self.planner.start(), SUREST, avoid=avoid, by_home=by_home)
        return self._trees[avoid, by_home]

    def plan_to(self, patch: int, avoid: int = -1, fits: Callable[[Node], bool] = lambda node: True) -> Plan:
        """A plan for a way to a patch that doesn't touch the marker `avoid`, and arrives in a state that fits."""

        def plan() -> Node | None:
            site = self.explorer.atlas.site[patch]
            for by_home in (False, True):
                for node in self._tree(avoid, by_home).nodes.values():
                    if node.site == site and fits(node):
                        return Node(node.cost, node.site, node.progression, node, WALK, patch)
            return None

        return plan

    def plan_to_marker(self, marker: int) -> Plan:
        return lambda: self._tree(self.stop).arrivals.get(marker) or self._tree(-1).arrivals.get(marker)

    def _flag_starts(self, aim: str) -> list[Node]:
        first = self.planner.tree(self.planner.start(), aim).arrivals
        return [first[flag] for flag in self.flags if flag in first]

    def _order_of_flags(self, aim: str) -> list[int]:
        starts = self._flag_starts(aim) if self.flags else []
        if len(starts) < max(1, len(self.flags)):
            return self.flags
        costs = []
        for start in starts:
            arrivals = self.planner.tree(start, aim).arrivals
            costs.append([arrivals[m].cost - start.cost if m in arrivals else 1e9 for m in (*self.flags, self.goal)])
        # The best order for each set of flags and each last one. With many flags, only the best few sets are kept.
        best = {(1 << n, n): (start.cost, [n]) for n, start in enumerate(starts)}
        for _ in starts[1:]:
            longer: dict[tuple[int, int], tuple[float, list[int]]] = {}
            for (visited, last), (cost, order) in best.items():
                for n in (n for n in range(len(starts)) if not visited >> n & 1):
                    key, total = (visited | 1 << n, n), cost + costs[last][n]
                    if total < longer.get(key, (np.inf,))[0]:
                        longer[key] = (total, [*order, n])
            best = dict(sorted(longer.items(), key=lambda item: item[1][0])[: 2 ** (_MOST_FLAGS_PERMUTED + 1)])
        return [self.flags[n] for n in min(best.values(), key=lambda way: way[0] + costs[way[1][-1]][-1])[1]]

    def improve(self, aim: str, rounds: int) -> None:
        """Try the candidates that would shorten or ease the way, if they worked."""
        explorer, c = self.explorer, self.explorer.candidates
        least_cost, gained_at = np.inf, explorer.ticks
        for _ in range(rounds):
            if explorer.spent or not (stages := self.to_goal(aim)):
                return
            if (cost := stages[-1][1].cost) < least_cost - _LEAST_GAIN:
                least_cost, gained_at = cost, explorer.ticks
            elif explorer.ticks - gained_at > _PATIENCE * explorer.budget:
                return
            rows = np.flatnonzero((c.status != CLOSED) & (c.status != BLOCKED) & (c.tries < 2))
            trees = [(self.planner.tree(start, aim), end) for start, end in stages]
            explorer.spend(sum(len(tree.nodes) for tree, _ in trees) / 4)

            def gains(rows: Array, trees: list[tuple[Tree, Node]] = trees) -> Array:
                return np.asarray(np.max([self._gains(rows, aim, tree, end) for tree, end in trees], axis=0))

            gain = gains(rows)
            rows, gain = rows[gain > _LEAST_GAIN], gain[gain > _LEAST_GAIN]
            ranks = ranks_in(c.pair[rows], gain)
            rows = rows[np.lexsort((-gain, ranks // 30))[:_AIMED_IN_A_ROUND]]
            if not len(rows):
                return
            explorer.aim(rows[c.status[rows] == ROUGH])
            rows = rows[c.status[rows] == CLEAR]
            gain = gains(rows) * np.where(c.spare[rows] > 0.3, 1, 0.5) / (1 + c.tries[rows])
            keep = (gain > _LEAST_GAIN / 2) & (ranks_in(c.b[rows], gain) == 0) & (ranks_in(c.pair[rows], gain) < 4)
            best = rows[keep][np.argsort(-gain[keep], kind="stable")[:_TRIES_IN_A_ROUND]]
            explorer.try_rows(best, follows_a_miss=False)

    def _gains(self, rows: Array, aim: str, tree: Tree, end: Node) -> Array:
        """How much each candidate would take off the way to its target. It is 0 where that can't help the whole way."""
        c, atlas, planner = self.explorer.candidates, self.explorer.atlas, self.planner
        costs = np.concatenate([tree.costs, np.full(len(atlas.sites.patch) - len(tree.costs), np.inf)])
        for marker, node in tree.arrivals.items():
            if self.context.markers[marker].kind == "goal":
                costs[atlas.site[atlas.points[marker]]] = node.cost
        offset, target = c.offset[rows], atlas.sites.patch[c.b[rows]]
        if aim == QUICKEST:
            flight = c.table.seconds(np.where(offset[:, 2] > -1.5, c.table.flight.take_off_speed, 0.0), offset[:, 2])
            waits = np.array([planner.wait_for(frame) for frame in range(len(self.context.frames.all))])
            own = np.maximum(flight, norms(offset[:, :2]) / planner.speed) + 0.3 + c.wait[rows]
            own += (waits[atlas.patches.frame[target]] + waits[atlas.patches.frame[atlas.sites.patch[c.a[rows]]]]) / 3
        else:
            own = jump_difficulty(c.spare[rows] - 1.5 * (c.status[rows] == ROUGH))
        total = costs[c.a[rows]] + own
        with np.errstate(invalid="ignore"):
            gain = np.nan_to_num(costs[c.b[rows]] - total, nan=0.0, neginf=0.0, posinf=2.0 if aim == QUICKEST else 0.0)
        gain[(atlas.patches.kind[target] == POINT) & np.isinf(costs[c.b[rows]])] = 0
        path = end.path()
        goal = atlas.world_positions(atlas.sites.patch[[end.site]])
        rest = norms(folded(atlas.patches.position[target] - goal, self.context.level.wrap)[:, :2]) / planner.speed
        on_the_way = np.isin(atlas.sites.island, atlas.sites.island[[node.site for node in path]])[c.b[rows]]
        useful = total + rest * (aim == QUICKEST) * (atlas.patches.frame[target] == 0) < end.cost - _LEAST_GAIN
        return np.asarray(np.where(useful, np.where(on_the_way, 3 * gain, np.minimum(gain, 3)), 0))

    def prove(
        self, plans: Sequence[Plan], rounds: int, *, watched: bool = False, then: Sequence[Move | None] = ()
    ) -> list[tuple[Run, Node] | None]:
        """Play each plan from the spawn. What fails is taken out of the graph, and the plan is made again."""
        explorer = self.explorer
        proofs: list[tuple[Run, Node] | None] = [None] * len(plans)
        for _ in range(rounds):
            ends = {n: end for n, plan in enumerate(plans) if not proofs[n] and (end := plan())}
            steps = {n: self.planner.steps(end) for n, end in ends.items()}
            jobs = [
                self._resumed(Way([step.play for step in steps[n]], then[n] if then else None, watched)) for n in ends
            ]
            attempts = explorer.pool.map(play_way, jobs)
            explorer.spend(sum(attempt.ticks for attempt in attempts))
            cuts = []
            for n, job, attempt in zip(ends, jobs, attempts, strict=True):
                if attempt.run:
                    proofs[n] = (attempt.run, ends[n])
                    explorer.note_faults(attempt.run.faults)
                    self._played.append(job._replace(played=attempt.milestones, intents=attempt.run.intents))
                    ticks = [0, *(milestone.ticks for milestone in attempt.milestones)]
                    for step, (before, after) in zip(steps[n], pairwise(ticks), strict=True):
                        self.planner.learn(step.edge, (after - before) * self.context.sim.dt)
                    continue
                step = steps[n][attempt.failed_step]
                if isinstance(step.play, Walk):
                    cuts.append((attempt.failed_at, step.play.frame))
                    self.failed_at = attempt.failed_at
                else:
                    explorer.disprove(step.edge)
                    self.failed_at = step.play.move.start.point
            if all(attempt.run for attempt in attempts):
                break
            self._mend(list(dict.fromkeys(cuts)))
        return proofs

    def _resumed(self, way: Way) -> Way:
        """The way, starting from the furthest point of it that an earlier run got to."""

        def shared(other: Way) -> int:
            pairs = zip(way.steps, other.steps, strict=False)
            return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) - 1

        earlier = max(self._played, key=shared, default=None)
        if not earlier or (count := shared(earlier)) < 1:
            return way
        return way._replace(played=earlier.played[:count], intents=earlier.intents[: earlier.played[count - 1].ticks])

    def _mend(self, cuts: list[tuple[Vec, int]]) -> None:
        for point, frame in cuts:
            earlier = sum(dist(point, other) < 3 for other in self._cuts)
            self._cuts.append(point)
            self.explorer.cut_links(point, frame, 0.8 * (1 + earlier))
        if cuts:
            self.planner = Planner(self.explorer.graph, self.planner.played)
        else:
            self.explorer.graph.rebuild()
