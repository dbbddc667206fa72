"""Traps: places that play has reached, and from which the bound finds no way on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from math import inf

import numpy as np

from controller.vec import Vec, vec

from ...sim.outlook import Fact
from ..bots.moves import Move, Style
from ..bound.reach import Bound, Reach
from ..results import place
from ..survey.arrays import norms
from ..survey.patches import FLOOR, WATER
from ..targets import CHECKPOINT, GATE, GOAL, Target
from ..watch import Finding
from .combinations import Combine
from .explorer import Explorer
from .graph import LEFT, State, Visit, led_to_from, reachable
from .interests import Interests
from .pursuit import pursue
from .quests import Escape, Revisit
from .weights import WEIGHTS

_MOST_TRAPS = 24
_MOST_CLAUSES = 3
_SAME_TRAP = 3.0  # metres
_SETTLED = 0.1  # seconds
_NOOK = 1.0  # m²
_ONLY_BY_WAY_OF = "the bots got there only by way of {}, which may be avoidable"


@lru_cache(maxsize=4096)
def _without_helps(state: State) -> State:
    return state._replace(lasting=frozenset(fact for fact in state.lasting if not fact.only_helps))


class Traps:
    def __init__(self, explorer: Explorer, interests: Interests, bound: Bound, *, to_the_goal: bool) -> None:
        """With no goal that has been reached, a way must lead back to the spawn instead."""
        self._explorer, self._interests, self._bound, self._to_the_goal = explorer, interests, bound, to_the_goal
        self._context, self._home = explorer.context, explorer.landed
        self._safe: set[Visit] = set()
        self._havens: dict[State, dict[int, list[frozenset[Fact]]]] = defaultdict(lambda: defaultdict(list))
        self._more: list[Visit] = []  # that matter besides: respawns, and supposed visits
        self._supposed: dict[Visit, bool] = {}  # those with no way out, and whether they may really be reached so
        self._avoiding = cache(self._reach_avoiding)
        self._asked: set[Visit] = set()
        self._arrivals: set[tuple[int, State]] = set()
        self.trapped: set[Visit] = set()
        self.findings: list[Finding] = []
        self.unchecked: list[str] = []

    def hunt(self, patience: float, effort: float) -> None:
        """Every visit that matters gets a way out that has been played, or a trap, or a line in `unchecked`."""
        explorer, budget = self._explorer, self._explorer.budget
        self._look_round_lively_floor()
        in_budget = self._decide(patience)
        most = effort * WEIGHTS.combination_ticks * (WEIGHTS.once_trapped if self.findings else 1.0)
        if sum(bool(one.influence and one.influence.sets and not one.kind) for one in self._context.targets) > 1:
            budget.begin("combining the switches", WEIGHTS.map_share, 0.93, most)
            if not pursue(explorer, [Combine(explorer, self._interests)], WEIGHTS.mapping):
                self.unchecked.append("the effort ran out before each combination of switches was tried for traps")
        budget.begin("looking for traps", 1.0, 0.95, most if self.findings else inf)
        self._suppose_the_goal_is_avoided()
        self._suppose_switches_are_avoided()
        in_budget &= self._decide(patience)
        if self._unproved_traps():
            explorer.judge.insist()
            pursue(explorer, [Revisit(explorer, self._interests)], WEIGHTS.second_look)
            in_budget &= self._decide(patience)
        tried = {checkpoint for checkpoint, state in self._arrivals if not state.is_over}
        touched = (self._context.targets[number] for number in explorer.touched)
        untried = (target for target in touched if target.kind == CHECKPOINT and target.number not in tried)
        self.unchecked += [f"{target.name} was not tried as a respawn" for target in untried]
        why = "the bots found no way out, and the bound can't rule one out" if in_budget else "the effort ran out"
        self._leave_open([*self._doubts(), *self._unproved_traps()], why)

    def _look_round_lively_floor(self) -> None:
        """Play may only have bounced off it, or stood at the one end from which there is a way back."""
        explorer, frames = self._explorer, self._explorer.atlas.patches.frame
        launches = (visit.first for visit in self._interests.that_matter() if not visit.first.moment.place)
        stops = [(node, node.move.to) for node in launches if node.move and node.move.to and node.move.to.kind == FLOOR]
        explorer.extend([(node, [Move(to, Style(crouch=True))]) for node, to in stops])
        visits = (visit for visit in self._interests.that_matter() if visit.way_in and visit.state.is_in_play)
        for visit in {v.region: v for v in visits if v.first.patch >= 0 and not frames[v.first.patch]}.values():
            self._more += explorer.go_to_the_ends(visit)

    def _leave_open(self, visits: list[Visit], why: str) -> None:
        places: dict[Vec, str] = {}
        for visit in visits:
            at, avoided = visit.first.moment.position, self._supposed.get(visit) and visit.first.avoids
            if all(self._context.level.distance(at, other) > _SAME_TRAP for other in places):
                places[at] = _ONLY_BY_WAY_OF.format(avoided.name) if avoided else why
        self.unchecked += [f"there may be a trap at {place(at)}: {places[at]}" for at in list(places)[:_MOST_TRAPS]]
        if len(places) > _MOST_TRAPS:
            self.unchecked.append(f"there may be traps in {len(places) - _MOST_TRAPS} more places")

    def _decide(self, patience: float) -> bool:
        """Play ways out, and ask the bound once that gets no further. Returns False if the budget ran out first."""
        budget, in_budget = self._explorer.budget, True
        while in_budget and (doubts := [visit for visit in self._doubts() if visit not in self._asked]):
            self._asked.update(doubts)
            with budget.hasty(self._explorer.doubt):
                self._look_for_ways_out(doubts, WEIGHTS.mapping)
            # A way out may have led into a trap, and is then not looked for in there.
            onward = (v for v in reachable(doubts, lambda v: v.onward) if v.nodes and v.first.moment.place)
            firsts = {visit.state.lasting: visit for visit in list(onward)[::-1]}
            for visit in sorted(dict.fromkeys([*doubts, *firsts.values()]), key=lambda visit: visit.state.size):
                if not (budget.is_spent or self._is_decided(visit)):
                    self._ask_the_bound(visit)
            in_budget = self._look_for_ways_out(doubts, patience)
        return in_budget

    def _suppose_the_goal_is_avoided(self) -> None:
        """Where the bots have been only after the goal, a player may get before it."""
        explorer, visits, targets = self._explorer, list(self._explorer.graph.visits.values()), self._context.targets
        before = {visit.region for visit in visits if not visit.state.is_over}
        beyond = {v.region: v.first for v in visits[::-1] if v.region not in before and not v.state.has_left}
        self._more += [explorer.suppose(node, targets[0], node).visit for node in beyond.values() if node.moment.place]
        flags = {flag for flag, state in explorer.arrivals if not state.is_over}
        for flag, node in {flag: node for (flag, _), node in explorer.arrivals.items() if flag not in flags}.items():
            twin = explorer.suppose(node, targets[0], node)
            explorer.arrivals[flag, twin.visit.state] = twin

    def _suppose_switches_are_avoided(self) -> None:
        """Likewise where they have got only by working a switch on the way."""
        explorer, targets = self._explorer, self._context.targets
        seen = {(region, state) for region, state, _ in explorer.graph.visits}
        for (visit, region), node in explorer.judge.given_up.items():
            is_there = node.visit.region == region and node.patch >= 0 and node.visit.state.is_in_play
            is_only_so = is_there and node.has_lived and (region, visit.state.settled) not in seen
            if is_only_so and visit.nodes:
                changed, effects = node.visit.state.lasting ^ visit.state.lasting, self._explorer.effects(visit)
                switches = [targets[n] for n in effects if not (targets[n].kind or changed.isdisjoint(effects[n]))]
                self._more += [explorer.suppose(node, switch, visit.first).visit for switch in switches[:1]]

    def _unproved_traps(self) -> list[Visit]:
        """Those that are traps if something on the way can be avoided, and that no real run has been caught in."""
        caught = {visit.region for visit in self.trapped}
        return [visit for visit, may_be in self._supposed.items() if may_be and visit.region not in caught]

    def _reach_avoiding(self, target: Target) -> Reach:
        """Play has avoided the goal while a run goes on, and a switch at least while nothing has changed."""
        explorer, visits = self._explorer, self._explorer.graph.visits.values()
        before = (v for v in visits if v.state.is_in_play and (target.kind == GOAL or not any(v.state)))
        bound = Bound(self._context, lambda: explorer.budget.spend(0), target)
        return bound.reach(explorer.root.moment, [node.moment for v in before for node in v.all_nodes()], WEIGHTS.proof)

    def _doubts(self) -> list[Visit]:
        self._try_respawns()
        self._find_safe()
        visits = [visit for visit in self._interests.that_matter() if visit.first.moment.place] + self._more
        return [visit for visit in reachable(visits, self._later) if not self._is_decided(visit)]

    def _later(self, visit: Visit) -> Iterator[Visit]:
        """What waiting turns it into, as far as that has been visited."""
        settled = self._explorer.graph.visits.get((visit.region, visit.state.settled, visit.way_in))
        return (one for one in (settled, visit.waited) if one and one.nodes and one.first.moment.place)

    def _is_decided(self, visit: Visit) -> bool:
        """Where waiting is known to end in a trap, it doesn't matter whether hurrying would get out."""
        if not visit.nodes or visit in self._safe:
            return True
        return any(one in self.trapped or one in self._supposed for one in reachable([visit], self._later))

    def _ends(self) -> list[Visit]:
        home = -1 if self._to_the_goal else self._home.visit.region
        return [visit for visit in self._explorer.graph.visits.values() if visit.state.is_over or visit.region == home]

    def _find_safe(self) -> int:
        graph, ends = self._explorer.graph, self._ends()
        while ends:
            self._safe = graph.leading_to(ends)
            self._havens.clear()
            for visit in (visit for visit in self._safe if not visit.way_in):
                self._havens[_without_helps(visit.state)][visit.region].append(visit.state.lasting)
            helped = [v for v in graph.visits.values() if v not in self._safe and self._is_haven(v.region, v.state)]
            ends = helped and [*self._safe, *helped]
        return len(self._safe)

    def _is_haven(self, region: int, state: State) -> bool:
        """Whether a visit there is safe that differs at most in lacking some facts that only help."""
        return any(lasting <= state.lasting for lasting in self._havens[_without_helps(state)].get(region, ()))

    def _try_respawns(self) -> None:
        """Press the respawn key at each checkpoint, in each state in which that has been reached."""
        explorer = self._explorer
        # A player may dawdle before a checkpoint, which then keeps the level as it is once all has run out.
        hasty = [node for key, node in explorer.arrivals.items() if key[1].passing and key not in self._arrivals]
        befores = [(node.parent, node.move) for node in hasty if node.parent and node.move and node.parent.moment.place]
        explorer.extend([(node, [Move(None, Style(delay=node.time_to_settle + _SETTLED)), m]) for node, m in befores])
        matter = {visit.state.lasting for visit in self._interests.that_matter()}
        firsts = {key[0]: key for key in reversed(explorer.arrivals)}
        arrivals = {
            key: node
            for key, node in explorer.arrivals.items()
            if key not in self._arrivals and (key[1].lasting in matter or firsts[key[0]] == key or node.avoids)
        }
        self._arrivals.update(explorer.arrivals)
        moves = [Move(None, respawn=True), Move(None)]
        results = explorer.extend([(node, moves) for node in arrivals.values()])
        # Where getting on depends on dying, that must be tried with this checkpoint to die to.
        alive = explorer.graph.leading_to(self._ends(), by_dying=False)
        respawns = zip(arrivals.values(), results, strict=True)
        doubted = [node for node, (nodes, _) in respawns if len(nodes) <= len(moves) or nodes[-1].visit not in alive]
        explorer.kept_apart.update(node.moment.snapshot.progress.checkpoint for node in doubted)
        self._more += [nodes[-1].visit for nodes, _ in explorer.extend([(node, moves) for node in doubted])]

    def _look_for_ways_out(self, doubts: list[Visit], patience: float) -> bool:
        explorer, interests = self._explorer, self._interests
        escapes = [Escape(explorer, interests, v, self._ways_out, self._is_decided) for v in doubts[::-1]]
        return pursue(explorer, escapes, patience, self._find_safe)

    def _ways_out(self, visit: Visit) -> Mapping[int, float]:
        """The regions that would end an escape with these lasting facts."""
        kinds = (GATE, GOAL) if self._to_the_goal else (GATE,)
        exits = [number for number, target in enumerate(self._context.targets) if target.kind in kinds]
        state = visit.state.settled
        regions = sorted(region for region in self._havens[_without_helps(state)] if self._is_haven(region, state))
        return dict.fromkeys([*exits, *regions, *[self._home.visit.region] * (not self._to_the_goal)], 0.0)

    def _ask_the_bound(self, visit: Visit) -> None:
        targets, inside, avoided = self._context.targets, led_to_from(visit), visit.first.avoids
        if avoided and not self._avoiding(avoided).may_reach([visit.first.moment.position]).any():
            self._supposed[visit] = False
            return
        exits = [number for number, target in enumerate(targets) if target.kind in (GOAL, GATE)]
        visited, is_locked = visit.first.moment.snapshot.progress.visited, self._context.level.goal_locked
        flags = [n for n, target in enumerate(targets) if target.kind == CHECKPOINT and is_locked]
        flags = [n for n in flags if targets[n].number not in visited]
        safe = [other.first for other in self._safe if other.state == visit.state and other.nodes]
        havens = [node.moment.position for node in safe + [self._home] * (not self._to_the_goal) if node.moment.place]

        def has_a_way_out(reach: Reach) -> bool:
            usable = (n for n in exits if targets[n].kind == GATE or all(map(reach.may_touch, flags)))
            return any(map(reach.may_touch, usable)) or bool(reach.may_reach(havens).any())

        played = [node.moment for other in inside for node in other.all_nodes()]
        reach = self._bound.reach(visit.calmest.moment, played, WEIGHTS.proof, enough=has_a_way_out)
        if reach.is_open:
            return
        if avoided:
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
            self.unchecked.append(f"there are more than {_MOST_TRAPS} traps; the rest are shown once these are mended")

    def _finding(self, visit: Visit, reach: Reach, lost_flags: list[int]) -> Finding:
        atlas, context, node = self._explorer.atlas, self._context, visit.calmest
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
            useful = {n for n, effect in self._explorer.effects(visit).items() if effect} & self._explorer.reached
            lost = [context.targets[n].name for n in sorted(useful) if not reach.may_touch(n)]
            text += f"; {' and '.join(lost[:_MOST_CLAUSES])} can't be reached from there" * bool(lost)
        return Finding("trap", text, at, node.orders(), solids=tuple(solids))
