"""Judging an attempt: whether it has worked, and what that says of its crossing, its visit and its walk."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from math import isinf

from controller.vec import length

from ...sim.outlook import Facts
from ..bots.moves import Move
from ..bots.runner import ARRIVED, DIED, LAUNCHED, STOPPED, Outcome
from ..survey.atlas import Atlas
from ..targets import GOAL
from .attempts import Attempt
from .crossings import PROBE, WAIT, Crossings, Try
from .graph import FINISHED, Lasting, Node, Visit
from .walks import Walks
from .weights import WEIGHTS

_WORST_MISS = 20.0
_MOST_TAINTED, _MOST_INSISTED = 4, 60
_ANOTHER_DEATH, _ANOTHER_PROBE = 12.0, 0.5  # the failures that a probe counts as for the others of its visit
_BURIED = 0.3  # A body that stands this near to a moving floor, and yet not on it, has found it buried.
_MOST_WAITS = 2  # that are made elsewhere in a region, after one that changed nothing
_BOUNCED_OFF = 2.0  # A body that is launched within this of its place has been there.
_SLIPPERY, _SLIDING = 0.4, 2.0  # With less friction and more speed than these, a walk fails for how it began.
_SWAYS_A_WALK = 1.5  # A changing solid that comes this near to a walk may be why that failed.


class Judge:
    def __init__(
        self,
        atlas: Atlas,
        crossings: Crossings,
        walks: Walks,
        reached: set[int],
        effects: Callable[[Visit], Mapping[int, Facts]],
    ) -> None:
        """`reached` and `effects` are the explorer's."""
        self._atlas, self._context, self._crossings, self._walks = atlas, atlas.context, crossings, walks
        self._reached, self._effects = reached, effects
        self.worked: dict[int, set[Lasting]] = defaultdict(set)
        """For each region, the lasting facts with which it has been gone to, whatever changed on arriving."""
        self.given_up: dict[tuple[Visit, int], Node] = {}
        """Where a visit has led to a region only by touching something on the way, the last node of such a try."""
        self.cuts: list[tuple[int, int]] = []
        """The links that walks have failed at."""
        self._tainted: Counter[tuple[Lasting, int]] = Counter()
        self._most_tainted = _MOST_TAINTED

    def insist(self) -> None:
        """Give far more turns to the crossings that have worked only by touching something on the way."""
        self._most_tainted = _MOST_INSISTED
        for visit, region in self.given_up:
            visit.done.discard(region)
            self.worked[region].discard(visit.state.lasting)

    def note(self, attempt: Attempt, nodes: list[Node], outcomes: list[Outcome]) -> Node | None:
        """Take note of what an attempt has led to. Returns its last node, if it got over its crossing."""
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
            self._crossings.learn(crossing, attempt.moves[-1], region)

    def _note_success(self, attempt: Attempt, nodes: list[Node], start: Node, end: Node | None) -> None:
        crossing, leap = attempt.crossing, attempt.moves[-1]
        attempt.tally.failures, attempt.tally.has_worked = 0, True
        # What a leap's own target changes is no taint, but a goal that it passes on the way is.
        number = int(self._atlas.target[crossing.end]) if crossing.end >= 0 else -1
        aim = self._context.targets[number] if number >= 0 else None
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
                self._walks.shun(stretch[1:])
                self._walks.careful.update(stretch)
        if crossing.target >= 0:
            crossing.known = leap
            self._reached.update(() if crossing.indirect or start.avoids else [crossing.target])

    def _is_idle(self, leap: Move, visit: Visit, end: Node | None) -> bool:
        """Whether a switch that should have changed the level for good has not, as when the body was already on it."""
        is_same = end and leap.target >= 0 and visit.nodes and end.visit.state.lasting == visit.state.lasting
        return bool(is_same) and any(map(isinf, self._effects(visit).get(leap.target, {}).values()))

    def _note_failure(self, attempt: Attempt, outcome: Outcome, weight: float) -> None:
        """Neither another style nor another crossing is any help against a door that is shut, or a sunken floor."""
        crossing, visit, tally, place = attempt.crossing, attempt.visit, attempt.tally, attempt.moves[-1].to
        part = self._context.level.parts[outcome.blocker] if outcome.blocker >= 0 else None
        is_shut, into = bool(part and part.switched_motions), (crossing.target, crossing.local(visit.state))
        tally.is_walled |= bool(part) and crossing.end >= 0 and crossing.rise < self._context.feel.jump.height
        tally.is_shut |= is_shut and outcome.end == STOPPED
        if is_shut or (outcome.end == ARRIVED and outcome.miss < _BURIED and place and place.frame):
            weight = WEIGHTS.shut_door
            if not crossing.is_timed(visit.state):
                self._crossings.failures[into] *= WEIGHTS.still_shut
        tally.failures += weight
        visit.failures[crossing] += weight
        self._crossings.failures[into] += weight
        self._crossings.failures[crossing.target] += weight * (not tally.is_shut)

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
        if length(start.moment.velocity) > _SLIDING and self._walks.friction(rows[0]) < _SLIPPERY:
            return
        if near := [] if place.frame else self._context.frames_near(start.moment.position, place.point, _SWAYS_A_WALK):
            cycling = [n for n in near if (motion := self._context.frames[n].motion) and not motion.switched]
            self._walks.waits |= dict.fromkeys(rows, self._context.longest_cycle(cycling))
            self._walks.shun(rows[1:])
        if (not near or len(rows) > 2) and (index or start.failures == 1) and (cut := self._walks.blame(rows)):
            self.cuts.append(cut)
