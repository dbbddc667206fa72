"""Traps: places that play has reached, and from which the bound finds no way on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from math import inf

import numpy as np

from controller.vec import Vec, vec

from ...sim.outlook import Fact
from ..bots.moves import Move, Style
from ..bound.reach import Bound, Reach
from ..results import place
from ..survey.arrays import norms
from ..survey.patches import WATER
from ..targets import CHECKPOINT, GATE, GOAL
from ..watch import Finding
from .combinations import Combine
from .explorer import Explorer
from .graph import AVOIDED, LEFT, Node, State, Visit, led_to_from
from .interests import Interests
from .pursuit import pursue
from .quests import Escape, Revisit
from .weights import WEIGHTS

_MOST_TRAPS = 24
_MOST_CLAUSES = 3
_SAME_TRAP = 3.0  # metres
_SETTLED = 0.1  # seconds
_NOOK = 1.0  # m²


@lru_cache(maxsize=4096)
def _without_helps(state: State) -> State:
    return state._replace(lasting=frozenset(fact for fact in state.lasting if not fact.only_helps))


def _settling_time(node: Node) -> float:
    return max((left for left in node.moment.facts.values() if left < inf), default=0.0) + _SETTLED


class Traps:
    def __init__(self, explorer: Explorer, interests: Interests, bound: Bound, *, to_the_goal: bool) -> None:
        """With no goal that has been reached, a way must lead back to the spawn instead."""
        self._explorer, self._interests, self._bound, self._to_the_goal = explorer, interests, bound, to_the_goal
        self._context = explorer.context
        self._home = explorer.extend([(explorer.root, [Move(None)])])[0][0][-1]
        self._safe: set[Visit] = set()
        self._havens: dict[State, dict[int, list[frozenset[Fact]]]] = defaultdict(lambda: defaultdict(list))
        self._more: list[Visit] = []  # that matter besides: respawns, and supposed visits
        self._supposed: dict[Visit, bool] = {}  # those with no way out, and whether they may be reached before the goal
        self._asked: set[Visit] = set()
        self._arrivals: set[tuple[int, State]] = set()
        self.trapped: set[Visit] = set()
        self.findings: list[Finding] = []
        self.unchecked: list[str] = []

    def hunt(self, patience: float, effort: float) -> None:
        """Every visit that matters gets a way out that has been played, or a trap, or a line in `unchecked`."""
        explorer, budget = self._explorer, self._explorer.budget
        in_budget = self._decide(patience)
        most = effort * WEIGHTS.combination_ticks * (WEIGHTS.once_trapped if self.findings else 1.0)
        if sum(bool(one.influence and one.influence.sets and not one.kind) for one in self._context.targets) > 1:
            budget.begin("combining the switches", WEIGHTS.map_share, 0.93, most)
            quest = Combine(explorer, self._interests)
            if not (quest.is_moot or pursue(explorer, [quest], WEIGHTS.mapping)):
                self.unchecked.append("the effort ran out before each combination of switches was tried for traps")
        budget.begin("looking for traps", 1.0, 0.95, most if self.findings else inf)
        self._suppose_the_goal_is_avoided()
        in_budget &= self._decide(patience)
        if self._unproved_traps():
            explorer.insist()
            pursue(explorer, [Revisit(explorer, self._interests)], WEIGHTS.second_look)
            in_budget &= self._decide(patience)
        tried = {checkpoint for checkpoint, state in self._arrivals if not state.is_over}
        touched = (self._context.targets[number] for number in explorer.touched)
        untried = (target for target in touched if target.kind == CHECKPOINT and target.number not in tried)
        self.unchecked += [f"{target.name} was not tried as a respawn" for target in untried]
        why = "the bots found no way out, and the bound can't rule one out" if in_budget else "the effort ran out"
        self._leave_open(self._doubts(), why)
        self._leave_open(self._unproved_traps(), "the bots got there only by way of the goal, which may be avoidable")

    def _leave_open(self, visits: list[Visit], why: str) -> None:
        places: list[Vec] = []
        for at in (visit.first.moment.position for visit in visits):
            places += [at] * all(self._context.level.distance(at, other) > _SAME_TRAP for other in places)
        self.unchecked += [f"there may be a trap at {place(at)}: {why}" for at in places[:_MOST_TRAPS]]
        if len(places) > _MOST_TRAPS:
            self.unchecked.append(f"there may be traps in {len(places) - _MOST_TRAPS} more places")

    def _decide(self, patience: float) -> bool:
        """Play ways out, and ask the bound once that gets no further. Returns False if the budget ran out first."""
        budget, in_budget = self._explorer.budget, True
        while in_budget and (doubts := [visit for visit in self._doubts() if visit not in self._asked]):
            self._asked.update(doubts)
            with budget.hasty(self._explorer.doubt):
                self._look_for_ways_out(doubts, WEIGHTS.mapping)
            for visit in sorted(doubts, key=lambda visit: len(visit.state.passing)):
                if not (budget.is_spent or self._is_decided(visit)):
                    self._ask_the_bound(visit)
            in_budget = self._look_for_ways_out(doubts, patience)
        return in_budget

    def _suppose_the_goal_is_avoided(self) -> None:
        """Where the bots have been only after the goal, a player may get before it."""
        explorer, visits = self._explorer, list(self._explorer.graph.visits.values())
        before = {visit.region for visit in visits if not visit.state.is_over}
        beyond = {v.region: v.first for v in visits[::-1] if v.region not in before and not v.state.has_left}
        self._more += [explorer.suppose(node).visit for node in beyond.values() if node.moment.place]
        flags = {flag for flag, state in explorer.arrivals if not state.is_over}
        for flag, node in {flag: node for (flag, _), node in explorer.arrivals.items() if flag not in flags}.items():
            twin = explorer.suppose(node)
            explorer.arrivals[flag, twin.visit.state] = twin

    def _unproved_traps(self) -> list[Visit]:
        """Those that are traps if the goal can be avoided on the way there, and that no real run has been caught in."""
        caught = {visit.region for visit in self.trapped}
        return [visit for visit, may_be in self._supposed.items() if may_be and visit.region not in caught]

    @cached_property
    def _before_the_goal(self) -> Reach:
        explorer = self._explorer
        played = [n.moment for v in explorer.graph.visits.values() if v.state.is_in_play for n in v.all_nodes()]
        bound = Bound(self._context, lambda: explorer.budget.spend(0), avoids_the_goal=True)
        return bound.reach(explorer.root.moment, played, WEIGHTS.proof)

    def _doubts(self) -> list[Visit]:
        self._try_respawns()
        self._find_safe()
        visits = [visit for visit in self._interests.that_matter() if visit.first.moment.place] + self._more
        visits += filter(None, [self._settled(visit) for visit in visits])
        return [visit for visit in dict.fromkeys(visits) if not self._is_decided(visit)]

    def _settled(self, visit: Visit) -> Visit | None:
        return self._explorer.graph.visits.get((visit.region, visit.state.settled))

    def _is_decided(self, visit: Visit) -> bool:
        """Where waiting is known to end in a trap, it doesn't matter whether hurrying would get out."""
        is_caught = any(one in self.trapped or one in self._supposed for one in (visit, self._settled(visit)))
        return not visit.nodes or visit in self._safe or is_caught

    def _ends(self) -> list[Visit]:
        visits = self._explorer.graph.visits.values()
        if self._to_the_goal:
            return [visit for visit in visits if visit.state.is_over]
        return [v for v in visits if v.region == self._home.visit.region or v.state.is_over]

    def _find_safe(self) -> None:
        graph, ends, before = self._explorer.graph, self._ends(), len(self._safe)
        while ends:
            self._safe = graph.leading_to(ends)
            self._havens.clear()
            for visit in self._safe:
                self._havens[_without_helps(visit.state)][visit.region].append(visit.state.lasting)
            helped = [v for v in graph.visits.values() if v not in self._safe and self._is_haven(v.region, v.state)]
            ends = helped and [*self._safe, *helped]
        if len(self._safe) > before:
            self._explorer.budget.note_news()

    def _is_haven(self, region: int, state: State) -> bool:
        """Whether a visit there is safe that differs at most in lacking some facts that only help."""
        return any(lasting <= state.lasting for lasting in self._havens[_without_helps(state)].get(region, ()))

    def _try_respawns(self) -> None:
        """Press the respawn key at each checkpoint, in each state in which that has been reached."""
        explorer = self._explorer
        # A player may dawdle before a checkpoint, which then keeps the level as it is once all has run out.
        hasty = [node for key, node in explorer.arrivals.items() if key[1].passing and key not in self._arrivals]
        befores = [(node.parent, node.move) for node in hasty if node.parent and node.move and node.parent.moment.place]
        waits = [Move(None, Style(delay=_settling_time(before))) for before, _ in befores]
        explorer.extend([(before, [wait, move]) for (before, move), wait in zip(befores, waits, strict=True)])
        matter = {visit.state.lasting for visit in self._interests.that_matter()}
        firsts = {key[0]: key for key in reversed(explorer.arrivals)}
        arrivals = {
            key: node
            for key, node in explorer.arrivals.items()
            if key not in self._arrivals and (key[1].lasting in matter or firsts[key[0]] == key or node.is_supposed)
        }
        self._arrivals.update(explorer.arrivals)
        moves = [Move(None, respawn=True), Move(None)]
        results = explorer.extend([(node, moves) for node in arrivals.values()])
        # Where getting on depends on dying, that must be tried with this checkpoint to die to.
        alive = explorer.graph.leading_to(self._ends(), by_dying=False)
        doubted = [
            node
            for node, (nodes, _) in zip(arrivals.values(), results, strict=True)
            if nodes[-1].visit not in alive or len(nodes) < 3
        ]
        explorer.kept_apart.update(node.moment.snapshot.progress.checkpoint for node in doubted)
        self._more += [nodes[-1].visit for nodes, _ in explorer.extend([(node, moves) for node in doubted])]

    def _look_for_ways_out(self, doubts: list[Visit], patience: float) -> bool:
        explorer, interests = self._explorer, self._interests
        escapes = [Escape(explorer, interests, v, self._ways_out, partial(self._is_decided, v)) for v in doubts[::-1]]
        return pursue(explorer, escapes, patience, self._find_safe)

    def _ways_out(self, visit: Visit) -> Mapping[int, float]:
        """The regions that would end an escape with these lasting facts."""
        exits = [
            n
            for n, target in enumerate(self._context.targets)
            if target.kind == GATE or (target.kind == GOAL and self._to_the_goal)
        ]
        state = visit.state.settled
        regions = sorted(region for region in self._havens[_without_helps(state)] if self._is_haven(region, state))
        return dict.fromkeys([*exits, *regions, *[self._home.visit.region] * (not self._to_the_goal)], 0.0)

    def _ask_the_bound(self, visit: Visit) -> None:
        targets, inside = self._context.targets, led_to_from(visit)
        if AVOIDED in visit.state.lasting and not self._before_the_goal.may_reach([visit.first.moment.position]).any():
            self._supposed[visit] = False
            return
        exits = [number for number, target in enumerate(targets) if target.kind in (GOAL, GATE)]
        # The goal may be locked until some checkpoints have been visited.
        visited, locked = visit.first.moment.snapshot.progress.visited, self._context.level.goal_locked
        flags = [
            n
            for n, target in enumerate(targets)
            if target.kind == CHECKPOINT and locked and target.number not in visited
        ]
        safe = [other.first for other in self._safe if other.state == visit.state and other.nodes]
        havens = [node.moment.position for node in safe + [self._home] * (not self._to_the_goal) if node.moment.place]

        def has_a_way_out(reach: Reach) -> bool:
            is_unlocked = all(map(reach.may_touch, flags))
            return any(reach.may_touch(n) and (is_unlocked or targets[n].kind == GATE) for n in exits) or bool(
                reach.may_reach(havens).any()
            )

        played = [node.moment for other in inside for node in other.all_nodes()]
        reach = self._bound.reach(visit.first.moment, played, WEIGHTS.proof, enough=has_a_way_out)
        if reach.is_open:
            return
        if AVOIDED in visit.state.lasting:
            self._supposed |= dict.fromkeys(inside, True)
            return
        alike = [other.first.moment.position for other in self.trapped if other.state.lasting <= visit.state.lasting]
        is_known = not self.trapped.isdisjoint(inside) or reach.may_reach(alike).any()
        self.trapped.update(inside)
        at, level = visit.first.moment.position, self._context.level
        if is_known or any(level.distance(at, finding.position) < _SAME_TRAP for finding in self.findings):
            return
        if len(self.findings) < _MOST_TRAPS:
            self.findings.append(self._finding(visit, reach, [n for n in flags if not reach.may_touch(n)]))
        elif not self.unchecked:
            self.unchecked.append(
                f"there are more than {_MOST_TRAPS} traps, and the rest are shown once these are mended"
            )

    def _finding(self, visit: Visit, reach: Reach, lost_flags: list[int]) -> Finding:
        atlas, context, node = self._explorer.atlas, self._context, visit.first
        rows = np.flatnonzero(np.isin(atlas.region, [other.region for other in led_to_from(visit)]))
        area, at = float(atlas.patches.area[rows].sum()), node.moment.position
        if len(rows) and not visit.state.lasting:  # With facts, the place where those came about says more.
            points = atlas.at_start[rows]
            at = vec(points[norms(points - points.mean(0)).argmin()].tolist())
        onward = "to the goal" if self._to_the_goal else "back to the spawn"
        if lost_flags and self._to_the_goal:
            onward = f"to {context.targets[lost_flags[0]].name}, which the locked goal needs"
        size = f"{area:.0f} m²" if area >= _NOOK else "a nook" if node.moment.place else "there"
        size = "the water" if area < _NOOK and node.moment.place and node.moment.place.kind == WATER else size
        text = f"a trap at {place(at)}: from {size} no way leads {onward}"
        facts = sorted(visit.state.lasting - {LEFT}, key=lambda fact: fact.text)
        keys = {fact.subject for fact in facts}
        solids = [context.number_of[frame.parts[0]] for frame in context.frames[1:] if frame.parts[0].key in keys]
        clauses = [fact.text for fact in facts]
        text += f", once {' and '.join(clauses[:_MOST_CLAUSES])}" * bool(clauses)
        if not lost_flags:
            useful = (
                n for n, effect in self._interests.effects(visit).items() if effect and n in self._explorer.reached
            )
            lost = [context.targets[n].name for n in useful if not reach.may_touch(n)]
            text += f"; {' and '.join(lost[:_MOST_CLAUSES])} can't be reached from there" * bool(lost)
        return Finding("trap", text, at, node.orders(), solids=tuple(solids))
