"""Playing attempts, and keeping all that they show."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isinf
from random import Random

import numpy as np

from controller import Intent
from controller.vec import flat, length

from ...sim.outlook import Fact, Facts
from ..bots.moves import Move, Style
from ..bots.runner import ARRIVED, DIED, LAUNCHED, LOST, STOPPED, Outcome, moment_of, play_moves, play_recording
from ..context import Context
from ..jobs import Pool
from ..survey.arrays import norms
from ..survey.atlas import Atlas
from ..targets import GOAL, Target
from .attempts import Attempt, Attempts
from .budget import Budget
from .crossings import PROBE, WAIT, Crossing, Crossings, Tally, Try
from .graph import FINISHED, Graph, Lasting, Node, State, Visit
from .walks import SplitError, Walks
from .weights import WEIGHTS

_WORST_MISS = 20.0
_MOST_TAINTED, _MOST_INSISTED = 4, 60
_ANOTHER_DEATH, _ANOTHER_PROBE = 12.0, 0.5  # the failures that a probe counts as for the others of its visit
_BURIED = 0.3  # A body that stands this near to a moving floor, and yet not on it, has found it buried.
_MOST_WAITS = 2  # that are made elsewhere in a region, after one that changed nothing
_SMALL_REGION = 4.0  # metres. A way out of any part of one this small will do for all of it.
_RUSHED, _BRAKING = 1.1, 0.5  # A body this much faster than a running jump is given these seconds to stop.
_BOUNCED_OFF = 2.0  # A body that is launched within this of its place has been there.
_SLIPPERY, _SLIDING = 0.4, 2.0  # With less friction and more speed than these, a walk fails for how it began.
_SWAYS_A_WALK = 1.5  # A changing solid that comes this near to a walk may be why that failed.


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
        self.worked: dict[int, set[frozenset[Fact]]] = defaultdict(set)
        """For each region, the lasting facts with which it has been gone to, whatever changed on arriving."""
        self.arrivals: dict[tuple[int, State], Node] = {}
        """A node that has just reached each checkpoint, in each state."""
        self.exits: list[tuple[Node, Outcome]] = []
        """The moves that left the bounds, each with the node that it started from."""
        self.kept_apart: set[int] = set()
        """Checkpoints whose respawn starts a state of its own, since dying may be no way out there."""
        self._tainted: Counter[tuple[frozenset[Fact], int]] = Counter()
        self._most_tainted = _MOST_TAINTED
        self.given_up: dict[tuple[Visit, int], Node] = {}
        """Where a visit has led to a region only by touching something on the way, the last node of such a try."""
        self._cuts: list[tuple[int, int]] = []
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
        for a, b in self._cuts:
            if (a in rows) != (b in rows):
                self.crossings.between(a, b)
                self.crossings.between(b, a)
        for visit in self.graph.visits.values():
            self.reached.update(() if visit.first.avoids else [visit.region])
            self.crossings.open(visit.first)

    def play(self, attempts: Sequence[Attempt]) -> list[Node | None]:
        results = self.extend([(attempt.node, attempt.moves) for attempt in attempts])
        return [self.judge(attempt, *result) for attempt, result in zip(attempts, results, strict=True)]

    def extend(self, jobs: Sequence[tuple[Node, Sequence[Move]]]) -> list[tuple[list[Node], list[Outcome]]]:
        """Play moves from nodes. Each result has the first node and each later one, and the outcomes."""
        played = self.pool.map(play_moves, [(node.moment, moves) for node, moves in jobs])
        found = [(self._grow(*job, outcomes), outcomes) for job, outcomes in zip(jobs, played, strict=True)]
        self.budget.spend(sum(outcome.ticks + 1 for outcomes in played for outcome in outcomes))
        # A body that has only rushed through a place tries to stop there, since a way out must not need its speed.
        rushed = dict.fromkeys(
            node.visit for nodes, _ in found for node in nodes if node.run_up_from and node.visit.nodes
        )
        if starts := [visit.first for visit in rushed if not visit.has_braked and visit.slowest.run_up_from]:
            for node in starts:
                node.visit.has_braked = True
            self.extend([(node, [Move(None, Style(delay=_BRAKING), to_the_end=True)]) for node in starts])
        return found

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
        self._file(
            twin := replace(node, parent=None, run_up_from=None, move=None, moment=moment, is_fair=False, avoids=avoids)
        )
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

    def insist(self) -> None:
        """Give far more turns to the crossings that have worked only by touching something on the way."""
        self._most_tainted = _MOST_INSISTED
        for visit, region in self.given_up:
            visit.done.discard(region)
            self.worked[region].discard(visit.state.lasting)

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
            is_plain = node.patch >= 0 and not (self.atlas.lively[node.patch])
            if is_plain and length(flat(moment.velocity)) > _RUSHED * self.context.plain.speed:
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

    def judge(self, attempt: Attempt, nodes: list[Node], outcomes: list[Outcome]) -> Node | None:
        """Take note of what `extend` made of an attempt. Returns its last node, if it got over its crossing."""
        crossing, visit, tally, leap = attempt.crossing, attempt.visit, attempt.tally, attempt.moves[-1]
        outcome, is_played = outcomes[-1], len(outcomes) == len(attempt.moves)
        start, end = nodes[len(outcomes) - 1], nodes[-1] if len(nodes) > len(outcomes) else None
        if len(outcomes) <= len(attempt.stretches):
            self._blame(attempt, start, len(outcomes) - 1)
        worked = is_played and self._has_worked(attempt, outcome, nodes[: len(outcomes)], end)
        tally.attempts, tally.played = tally.attempts + 1, tally.played + is_played
        visit.tried[crossing] += 1
        if end and is_played:
            visit.waited = end.visit if crossing.target == WAIT else visit.waited
            self._learn(attempt, outcome, start, end)
        if worked:
            self._note_success(attempt, nodes, start, end)
        else:
            if is_played:
                tally.note_miss(visit, Try(outcome.miss, start, leap))
            self._note_failure(attempt, outcome, 1 + is_played * min(_WORST_MISS, tally.nearest) / WEIGHTS.miss)
        if crossing.target == PROBE:  # One death is much like another.
            visit.failures[PROBE] += _ANOTHER_DEATH if outcome.end == DIED else _ANOTHER_PROBE
            if outcome.end != DIED:  # With other facts it would be no more use.
                tally.failures = max(tally.failures, tally.attempts)
        return end if worked else None

    def _has_worked(self, attempt: Attempt, outcome: Outcome, starts: list[Node], end: Node | None) -> bool:
        """`starts` has the node from which each move was played."""
        crossing, visit, leap, start = attempt.crossing, attempt.visit, attempt.moves[-1], starts[-1]
        if crossing.target == WAIT:  # The body may have stood on what keeps a timer going.
            return not end or end.visit is not visit or visit.tried[crossing] >= _MOST_WAITS
        passed = {(node.visit.region, node.visit.state.lasting) for node in starts}
        if crossing.start >= 0 and (visit.region, visit.state.lasting) not in passed:
            return False  # It was a variation that went back some moves, and never came this way.
        if self._is_idle(leap, visit, end):
            return False
        if crossing.target == PROBE:
            return bool(outcome.exit) or (end is not None and end.visit is not start.visit)
        if end and end.visit.region == crossing.target:  # A shortcut within a region must get to its own end.
            return crossing.source != crossing.target or outcome.end == ARRIVED
        if crossing.indirect:
            return bool(end and end.patch < 0 and end.visit is not start.visit)
        return outcome.touched if leap.target >= 0 else outcome.end == LAUNCHED and outcome.miss < _BOUNCED_OFF

    def _learn(self, attempt: Attempt, outcome: Outcome, start: Node, end: Node) -> None:
        """A leap that has led to some other region than its target is a crossing to that one."""
        crossing, region = attempt.crossing, end.visit.region
        # A wait may be the only way on from where a teleporter or a pad has left the body.
        is_news = end.visit.first is end or outcome.end in (LAUNCHED, DIED) or crossing.target == WAIT
        is_its_own = crossing.source in (start.visit.region, attempt.node.visit.region)
        if is_news and is_its_own and region not in (crossing.target, crossing.source):
            self.crossings.learn(crossing, attempt.moves[-1], region)

    def _note_success(self, attempt: Attempt, nodes: list[Node], start: Node, end: Node | None) -> None:
        crossing, leap = attempt.crossing, attempt.moves[-1]
        attempt.tally.failures, attempt.tally.has_worked = 0, True
        # What a leap's own target changes is no taint, but a goal that it passes on the way is.
        number = int(self.atlas.target[crossing.end]) if crossing.end >= 0 else -1
        aim = self.context.targets[number] if number >= 0 else None
        aim = aim if aim and (leap.target >= 0 or aim.is_plate) else None
        is_won = bool(end and FINISHED in end.visit.state.lasting and not (aim and aim.kind == GOAL))
        for visit in dict.fromkeys((attempt.visit, start.visit)):
            last = next((node for node in nodes[: len(attempt.moves)][::-1] if node.visit is visit), start)
            if last.run_up_from and last.run_up_from.visit is not visit:
                visit.failures[crossing] += 1  # It has yet to be done from rest.
            elif not self._is_idle(leap, visit, end):
                self._note_done(attempt, visit, start if aim and not is_won else end or start)
        for stretch, node, later in zip(attempt.stretches, nodes, nodes[1:], strict=False):
            if later.visit.state.lasting != node.visit.state.lasting:
                self.walks.shun(stretch[1:])
                self.walks.careful.update(stretch)
        if crossing.target >= 0:
            crossing.known = leap
            self.reached.update(() if crossing.indirect or start.avoids else [crossing.target])

    def _is_idle(self, leap: Move, visit: Visit, end: Node | None) -> bool:
        """Whether a switch that should have changed the level for good has not, as when the body was already on it."""
        is_same = end and leap.target in self.setters and visit.nodes and end.visit.state.lasting == visit.state.lasting
        return bool(is_same) and any(map(isinf, self.effects(visit)[leap.target].values()))

    def _note_failure(self, attempt: Attempt, outcome: Outcome, weight: float) -> None:
        """Neither another style nor another crossing is any help against a door that is shut, or a sunken floor."""
        crossing, visit, tally, place = attempt.crossing, attempt.visit, attempt.tally, attempt.moves[-1].to
        part = self.context.level.parts[outcome.blocker] if outcome.blocker >= 0 else None
        is_shut, into = bool(part and part.switched_motions), (crossing.target, crossing.local(visit.state))
        tally.is_walled |= bool(part) and crossing.end >= 0 and crossing.rise < self.context.feel.jump.height
        tally.is_shut |= is_shut and outcome.end == STOPPED
        if is_shut or (outcome.end == ARRIVED and outcome.miss < _BURIED and place and place.frame):
            weight = WEIGHTS.shut_door
            if not crossing.is_timed(visit.state):
                self.crossings.failures[into] *= WEIGHTS.still_shut
        tally.failures += weight
        visit.failures[crossing] += weight
        self.crossings.failures[into] += weight
        self.crossings.failures[crossing.target] += weight * (not tally.is_shut)

    def _note_done(self, attempt: Attempt, visit: Visit, last: Node) -> None:
        """What was touched by the way to `last`, such as a switch or the goal, may be better left alone.

        So such an attempt is tainted, and a few more get their turn.
        """
        crossing, lasting = attempt.crossing, visit.state.lasting
        if crossing.target >= 0 and last.visit.state.lasting != lasting:
            self._tainted[lasting, crossing.target] += 1
            visit.tainted.add(crossing)
            if self._tainted[lasting, crossing.target] < self._most_tainted:
                visit.failures[crossing] += 1
                return
            self.given_up[visit, crossing.target] = last
        visit.done.add(crossing.target if crossing.target >= 0 else crossing)
        for region in {attempt.moves[-1].target, crossing.target}:
            self.worked[region].add(lasting)

    def _blame(self, attempt: Attempt, start: Node, index: int) -> None:
        """A walk has failed: by the fault of its node, of something that moves, or of the prediction."""
        rows, place = attempt.stretches[index], attempt.moves[index].to
        start.failures += 1
        assert place
        if length(start.moment.velocity) > _SLIDING and self.walks.friction(rows[0]) < _SLIPPERY:
            return
        if near := [] if place.frame else self.context.frames_near(start.moment.position, place.point, _SWAYS_A_WALK):
            cycling = [n for n in near if (motion := self.context.frames[n].motion) and not motion.switched]
            self.walks.waits |= dict.fromkeys(rows, self.context.longest_cycle(cycling))
            self.walks.shun(rows[1:])
        if (not near or len(rows) > 2) and (index or start.failures == 1) and (cut := self.walks.blame(rows)):
            self._cuts.append(cut)
