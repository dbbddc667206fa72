"""Playing attempts, and keeping all that they show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from controller import Intent
from controller.vec import flat, length

from ...sim.outlook import Facts
from ..bots.moves import Move, Style
from ..bots.runner import DIED, LOST, Outcome, moment_of, play_moves, play_recording
from ..context import Context
from ..jobs import Pool
from ..survey.arrays import norms
from ..survey.atlas import Atlas
from ..targets import Target
from .attempts import Attempt, Attempts
from .budget import Budget
from .crossings import Crossing, Crossings, Tally
from .graph import Graph, Lasting, Node, State, Visit
from .judge import Judge
from .walks import SplitError, Walks
from .weights import WEIGHTS

_SMALL_REGION = 4.0  # metres. A way out of any part of one this small will do for all of it.
_RUSHED, _BRAKING = 1.1, 0.5  # A body this much faster than a running jump is given these seconds to stop.


class Explorer:
    def __init__(self, pool: Pool, atlas: Atlas, budget: Budget, seed: int) -> None:
        self.pool, self.atlas, self.budget, self.rng = pool, atlas, budget, Random(seed)
        self.context: Context = atlas.context
        self.graph, self.crossings, self.walks = Graph(atlas), Crossings(pool, atlas), Walks(atlas, self.rng)
        self._attempts = Attempts(atlas, self.walks, self.rng)
        self.reached: set[int] = set()
        """Regions that real runs have got to, including those of the targets that have been touched."""
        self.trodden, self.discoveries = np.zeros(len(atlas.patches), bool), 0
        self.touched: dict[int, Node] = {}
        """For each marker, the quickest node that has touched it."""
        self.arrivals: dict[tuple[int, State], Node] = {}
        """A node that has just reached each checkpoint, in each state."""
        self.exits: list[tuple[Node, Outcome]] = []
        """The moves that left the bounds, each with the node that it started from."""
        self.kept_apart: set[int] = set()
        """Checkpoints whose respawn starts a state of its own, since dying may be no way out there."""
        self.judge = Judge(atlas, self.crossings, self.walks, self.reached, self.effects)
        self._markers = [number for number, target in enumerate(self.context.targets) if target.kind]
        self.setters = {n: one for n, t in enumerate(self.context.targets) if (one := t.influence) and one.sets}
        self._effects: dict[Lasting, dict[int, Facts]] = {}
        self.context.sim.restore(self.context.start)
        self.root = Node(None, None, b"", 0, moment_of(self.context, self.context.level.spawn.heading))
        self._file(self.root)
        ((nodes, (self.first_fall,)),) = self.extend([(self.root, [Move(None)])])
        self.landed = nodes[-1]
        """Where the player first has a footing, if anywhere."""

    @property
    def doubt(self) -> float:
        """The ticks that take about as long as asking the bound."""
        return WEIGHTS.doubt * (WEIGHTS.doubt_patches + len(self.atlas.patches))

    def effects(self, visit: Visit) -> Mapping[int, Facts]:
        """What the simulation foresees of touching each target, under a visit's lasting facts."""
        if (lasting := visit.state.lasting) not in self._effects:
            self.context.sim.restore(visit.first.moment.snapshot)
            self._effects[lasting] = {n: self.context.sim.foresee([one]) for n, one in self.setters.items()}
        return self._effects[lasting]

    def attempts(
        self, visit: Visit, crossing: Crossing, tally: Tally, numbers: Iterable[int], origin: Node | None = None
    ) -> list[Attempt]:
        """There are none if the region has turned out to be two, and all that was planned is then out of date."""
        try:
            return [self._attempts.make(visit, crossing, tally, number, origin) for number in numbers]
        except SplitError as error:
            self._split(visit.region, error.rows)
            return []

    def _split(self, region: int, rows: set[int]) -> None:
        self.reached.discard(region)
        self.atlas.new_region(rows)
        self.graph.refile()
        self.crossings.regroup()
        for a, b in self.judge.cuts:
            if (a in rows) != (b in rows):
                self.crossings.between(a, b)
                self.crossings.between(b, a)
        for visit in self.graph.visits.values():
            self.reached.update(() if visit.first.avoids else [visit.region])
            self.crossings.open(visit.first)

    def play(self, attempts: Sequence[Attempt]) -> list[Node | None]:
        results = self.extend([(attempt.node, attempt.moves) for attempt in attempts])
        return [self.judge.note(attempt, *result) for attempt, result in zip(attempts, results, strict=True)]

    def extend(self, jobs: Sequence[tuple[Node, Sequence[Move]]]) -> list[tuple[list[Node], list[Outcome]]]:
        """Play moves from nodes. Each result has the first node and each later one, and the outcomes."""
        played = self.pool.map(play_moves, [(node.moment, moves) for node, moves in jobs])
        found = [(self._grow(*job, outcomes), outcomes) for job, outcomes in zip(jobs, played, strict=True)]
        self.budget.spend(sum(outcome.ticks + 1 for outcomes in played for outcome in outcomes))
        self._brake(node.visit for nodes, _ in found for node in nodes if node.run_up_from)
        return found

    def _brake(self, visits: Iterable[Visit]) -> None:
        """Try to stop where the body has only rushed through, since a way out must not need its speed."""
        jobs = []
        for visit in visits:
            if visit.nodes and not visit.has_braked and visit.calmest.run_up_from:
                visit.has_braked = True
                jobs.append((visit.first, [Move(None, Style(delay=_BRAKING), to_the_end=True)]))
        if jobs:
            self.extend(jobs)

    def absorb(self, intents: Sequence[Intent]) -> None:
        """Make nodes along a run from the spawn, and crossings where it went from one region to another."""
        outcomes = play_recording(self.context, self.root.moment, intents)
        for before, after in pairwise(self._grow(self.root, [None] * len(outcomes), outcomes)):
            if before.visit.region != after.visit.region and min(before.patch, after.patch) >= 0:
                self.crossings.between(before.patch, after.patch)

    def suppose(self, node: Node, avoids: Target, before: Node) -> Node:
        """A node whose body is as in another, but in a run that goes on, and with the level as it was `before`."""
        snapshot, parts = node.moment.snapshot, before.moment.snapshot.parts
        self.context.sim.restore(snapshot._replace(progress=snapshot.progress._replace(finished=False), parts=parts))
        moment = moment_of(self.context, node.moment.heading, node.moment.held)
        twin = replace(node, parent=None, run_up_from=None, move=None, moment=moment, is_fair=False, avoids=avoids)
        self._file(twin)
        return twin

    def go_to_the_ends(self, visit: Visit) -> Iterator[Visit]:
        """Walk to both ends of a lively region. Each gets a visit of its own, which needs its own way out."""
        row, points = visit.first.patch, self.atlas.patches.position
        for _ in range(2):
            rows = np.flatnonzero(self.atlas.region == visit.region)
            apart = norms(points[rows] - points[row])
            if not visit.nodes or apart.max() < _SMALL_REGION:
                return
            row = int(rows[apart.argmax()])
            attempts = self.attempts(visit, self.crossings.between(row, row), Tally(), [0])
            for nodes, _ in self.extend([(attempt.node, attempt.moves) for attempt in attempts]):
                if (node := nodes[-1]).visit.way_in and node.moment.place:
                    self._file(twin := replace(node, is_apart=True))
                    yield twin.visit

    def _grow(self, start: Node, moves: Sequence[Move | None], outcomes: list[Outcome]) -> list[Node]:
        nodes = [start]
        ends = [outcome.moment.place for outcome in outcomes if outcome.moment.place]
        rows = self.atlas.locate([*ends, *(place for outcome in outcomes for place in outcome.footprints)])
        self.trodden[[row for row in rows if row >= 0 and not start.avoids]] = True
        patches = iter(rows)
        for move, outcome in zip(moves, outcomes, strict=False):
            parent, moment, by_key = nodes[-1], outcome.moment, bool(move and move.respawn)
            now, before = moment.snapshot.progress, parent.moment.snapshot.progress
            node = Node(parent, move, outcome.packed, parent.ticks + outcome.ticks, moment)
            node.patch, node.is_fair = next(patches) if moment.place else -1, parent.is_fair and not by_key
            if self.atlas.is_plain(node.patch) and length(flat(moment.velocity)) > _RUSHED * self.context.plain.speed:
                node.run_up_from = parent.run_up_from or parent
            if now.checkpoint == parent.respawned_at or (by_key and now.checkpoint in self.kept_apart):
                node.respawned_at = now.checkpoint
            node.avoids, node.has_strayed = parent.avoids, parent.has_strayed or bool(outcome.exit)
            if outcome.exit and not parent.has_strayed:
                self.exits.append((parent, outcome))
            self._note_markers(node, parent)
            if outcome.end == LOST or (outcome.end == DIED and now.respawns == before.respawns):
                break
            self._file(node)
            if now.checkpoint != before.checkpoint:
                self.arrivals.setdefault((now.checkpoint, node.visit.state), node)
            nodes.append(node)
        return nodes

    def _file(self, node: Node) -> None:
        before = len(self.reached), len(self.graph.lasting)
        self.graph.add(node)
        self.reached.update(() if node.avoids else [node.visit.region])
        if node.patch >= 0 and not node.avoids:
            self.discoveries += before != (len(self.reached), len(self.graph.lasting))
        self.crossings.open(node)

    def _note_markers(self, node: Node, parent: Node) -> None:
        now, before, gate = node.moment.snapshot.progress, parent.moment.snapshot.progress, node.moment.gate
        if (now.visited, now.collected, now.finished, gate) == (before.visited, before.collected, before.finished, -1):
            return
        for number in self._markers if node.is_fair else ():
            target, known = self.context.targets[number], self.touched.get(number)
            is_new = target.is_touched(now, gate) and not target.is_touched(before, -1)
            if is_new and (not known or node.ticks < known.ticks):
                self.touched[number] = node
                self.reached.add(number)
