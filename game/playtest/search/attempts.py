"""Making the next attempt at a crossing: first in the usual styles, and then by varying those that came closest."""

from __future__ import annotations

from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from controller.vec import ZERO, Z, add, along, dot, flat, length, lerp, scale, unit, vec

from ...sim.outlook import LONGEST_WAIT
from ...sim.reach import run_up_length
from ..bots.acrobatics import techniques_for
from ..bots.moves import AIR_MOVES, JUMP, LANDING, WALK, WALL_KICKS, Move, Place, Style
from ..bots.styles import first_styles, swerving, varied
from ..survey.arrays import folded, norms
from ..survey.atlas import Atlas
from ..survey.patches import FLOOR, POINT
from .crossings import PROBE, WAIT, Crossing, Tally, Try
from .graph import Node, Visit
from .walks import Walks

_REFINES = 0.65  # how often a later attempt varies one of the best, where it might start afresh
_REFINES_FROM = 3  # Before the usual styles are used up, every third attempt may already do so.
_LINGERS, _LONGEST_LINGER = 3, 20.0  # Every third attempt stays on its switch, while a slow door opens.
_SWERVES = 0.35  # how often an attempt goes out to one side, where a wall has been in the way
_GOES_BACK = 0.5  # how often a variation plays the leap before again too, and then the one before that
_GOES_BACK_IN_THE_AIR = 0.8  # the same after a launch, which leaves little else to vary
_COASTS = 0.6  # how often such an earlier leap is played without braking
_KEEPS_SPEED = 0.4  # how often the walks between those leaps are left out, since they would throw the speed away
_MOST_MOVES_BACK = 14
_MOST_REPEATS = 6  # A plan that has been played would end the same way, so up to this many others are made.
_FLYING, _FLYING_BOLDNESS = 0.15, 0.3  # how often a later attempt leaps straight from an arrival, and how it is varied
_FLYING_RANGE, _FLYING_SPEED = 9.0, 0.7  # That arrival is this near to the take-off, with this share of move.speed,
_NEEDS_SPEED = 1.2  # and the crossing costs at least this.
_STEP_OVER = 0.3  # Between things that move, only a gap as narrow as this is walked over at first.
_STRAIGHT_ON = 0.7  # A leap takes over from the last stretch of a walk that leads this squarely into it.
_OVERSHOOTS = (1.2, 2.4)  # Floor this far past a place lets a flight keep its speed.
_SECOND = 0.5  # A node that was reached a second sooner is as good as one that is this many metres nearer.
_LEAST_FRICTION = 0.02  # With less, a run-up would have no end.
_DOUBTED = 2  # A node from which this many walks have failed is the last choice.

Plan = tuple[Node, list[Move], list[list[int]]]


class Attempt(NamedTuple):
    node: Node
    moves: list[Move]
    stretches: list[list[int]]  # the patches that each of the first moves walks over
    crossing: Crossing
    visit: Visit
    tally: Tally


class Attempts:
    def __init__(self, atlas: Atlas, walks: Walks, rng: Random) -> None:
        self._atlas, self._context, self._walks, self._rng = atlas, atlas.context, walks, rng

    def make(self, visit: Visit, crossing: Crossing, tally: Tally, number: int, origin: Node | None) -> Attempt:
        """`number` counts the attempts at the crossing. With an `origin`, it starts from that node or before it."""
        for again in range(_MOST_REPEATS):
            node, moves, stretches = self._plan(visit, crossing, tally, number + again, origin)
            if (key := (node, *moves)) not in tally.plans:
                break
        tally.plans.add(key)
        return Attempt(node, moves, stretches, crossing, visit, tally)

    def _plan(self, visit: Visit, crossing: Crossing, tally: Tally, number: int, origin: Node | None) -> Plan:
        rng, best = self._rng, tally.best.get(visit)
        if crossing.target == WAIT:
            return self._wait(visit, origin)
        hurries = crossing.is_timed(visit.state)
        ends = self._atlas.patches.frame[[crossing.start, crossing.end]]
        moves = min(crossing.start, crossing.end) >= 0 and any(self._context.frames[frame].motion for frame in ends)
        styles = self._styles(visit, crossing, jumps_first=moves and (hurries or crossing.gap > _STEP_OVER))
        is_early = number < 2 * len(styles)
        # Between things that move, an arrival is seldom at the right moment to go straight on.
        may_fly = not origin and (hurries or not (moves and is_early))
        flying = self._flying_start(visit, crossing, hurries) if may_fly else None
        turn = number // 2 if flying else number
        pressers = (node for node in visit.all_nodes() if node.move and node.move.target >= 0 and node.patch >= 0)
        if hurries and not origin and number % _LINGERS == 1 and (presser := next(pressers, None)):
            boldness = (number > _LINGERS) * rng.random() / 4
            node, (first, *rest), stretches = self._fresh(visit, crossing, *styles[0], presser, boldness)
            return node, [first.styled(delay=min(_LONGEST_LINGER, node.time_to_settle)), *rest], stretches
        if crossing in visit.tainted and number % _REFINES_FROM:  # Another line may pass clear of what was touched.
            return self._fresh(visit, crossing, styles[0][0], rng.random() < 0.5, origin, rng.random())
        if flying and (number % 2 == 0 if is_early else rng.random() < _FLYING):
            leap = self._leap(crossing, styles[turn % len(styles)][0], flying)
            leap = leap._replace(via=None) if hurries and moves and turn % 2 == 0 else leap  # straight at it
            return flying, [leap if is_early else varied(self._context, leap, rng, _FLYING_BOLDNESS, 0.0)], []
        if tally.is_walled and number >= _REFINES_FROM and rng.random() < _SWERVES:
            return self._fresh(visit, crossing, swerving(rng), False, origin, 0.0)
        if turn < len(styles) and not (best and turn >= _REFINES_FROM and number % _REFINES_FROM == 0):
            return self._fresh(visit, crossing, *styles[turn], origin, 0.0)
        if best and rng.random() < _REFINES:
            return self._like(best[min(rng.randrange(len(best)), rng.randrange(len(best)))], crossing)
        return self._fresh(visit, crossing, *rng.choice(styles), origin, rng.random())

    def _wait(self, visit: Visit, origin: Node | None) -> Plan:
        """Until a fact has lapsed, or the body has landed. If that has changed nothing, go elsewhere first."""
        node, walk = origin or visit.first, []
        if visit.waited is visit and node.patch >= 0 and (here := node.moment.place):
            row = self._rng.choice(np.flatnonzero(self._atlas.region == visit.region).tolist())
            walk = self._walks.moves(here, self._path(visit, row, node)[1], 1.0, None)
        delay = min(LONGEST_WAIT, node.time_left + 0.1) if visit.state.passing and node.moment.place else 0.0
        wait = Move(None, Style(delay=delay), to_the_end=True, lapses=bool(delay))
        return node, [*(move for move, _ in walk), wait], [stretch for _, stretch in walk]

    def _styles(self, visit: Visit, crossing: Crossing, *, jumps_first: bool) -> list[tuple[Style, bool]]:
        """The likeliest first, each with whether it takes a run-up."""
        kind = self._atlas.patches.kind[crossing.start] if crossing.start >= 0 else FLOOR
        styles = first_styles(self._context, crossing.gap, crossing.rise, kind)
        if crossing.target == PROBE:
            styles = [(Style(JUMP, jump_at=0.0, late=1.0), True), (Style(pace=0.5), False)]
            styles = styles if self._context.level.play_area.parts else styles[::-1]
            styles[:0] = [(Style(JUMP, jump_at=inf), False)] * (crossing.start < 0)  # A nook has no edge to wait for.
        elif crossing.start < 0 and not visit.first.moment.place:  # A plain jump is seldom of any use in the air.
            tricks = [name for name in techniques_for(self._context.feel) if name in (AIR_MOVES, WALL_KICKS)]
            styles = [(Style(name), False) for name in (*tricks, WALK, JUMP)]
        if crossing.known:
            styles[:0] = [(crossing.known.style, run_up) for run_up in (False, True)]
        return sorted(styles, key=lambda style: jumps_first and style[0].technique == WALK)

    def _flying_start(self, visit: Visit, crossing: Crossing, hurries: bool) -> Node | None:
        """A node that has just arrived with speed, or with time, that a walk to the take-off would throw away."""
        if crossing.end < 0 or crossing.cost < _NEEDS_SPEED:
            return None
        way, context = unit(flat(crossing.offset)), self._context
        start = self._walks.point(crossing.start) if crossing.start >= 0 else visit.first.moment.position

        def promise(node: Node) -> float:
            moment = node.moment
            behind = self._atlas.offset(moment.place.point if moment.place else moment.position, start)
            if length(behind) > _FLYING_RANGE or (moment.place and dot(behind, way) < -1):
                return -inf
            return dot(moment.velocity, way) + (0.0 if moment.place else moment.velocity[2] / 2 - dot(behind, way))

        arrivals = [node for node in visit.all_nodes() if node.move and node.move.until == LANDING]
        node = max(arrivals, key=lambda node: promise(node) + self._rng.random(), default=None)
        must_be_fast = node and node.moment.place and not hurries
        least = _FLYING_SPEED * context.feel.move.speed if must_be_fast else -_FLYING_RANGE
        return node if node and promise(node) > least else None

    def _fresh(
        self, visit: Visit, crossing: Crossing, style: Style, run_up: bool, origin: Node | None, boldness: float
    ) -> Plan:
        atlas, context, rng = self._atlas, self._context, self._rng
        start = crossing.start
        if not origin and (start < 0 or rng.random() < boldness):
            nodes = [node for node in visit.all_nodes() if not node.parent or node.parent.visit is not visit]
            origin = rng.choice(nodes) if boldness and nodes else visit.first
        leap = self._leap(crossing, style, origin)
        if boldness:
            leap = varied(context, leap, rng, boldness, context.longest_cycle(crossing.frames))
        if origin and start < 0:
            return origin, [leap], []

        way, row = unit(flat(crossing.offset)), start
        if run_up and atlas.patches.kind[start] == FLOOR:
            friction = max(_LEAST_FRICTION, self._walks.friction(start))
            row = self._walks.behind(start, way, run_up_length(context.feel, friction) * (1 + boldness))
        node, rows = self._path(visit, row, origin)
        here = node.moment.place
        assert here and leap.to
        waits = any(context.frames[place.frame].motion for place in (here, leap.to))
        stops = waits or leap.style.delay or row != start
        onward = None if stops else Place(add(self._walks.point(row), scale(way, 4)), here.frame)
        walk = self._walks.moves(here, rows, 1.0 if rng.random() > boldness / 3 else 0.5, onward)
        if walk and not stops and here.kind == FLOOR and not walk[-1][0].style.crouch:
            last = atlas.offset(self._walks.point(walk[-1][1][0]), self._walks.point(row))
            walk = walk[:-1] if dot(unit(flat(last)), way) > _STRAIGHT_ON else walk
        moves = [move for move, _ in walk]
        if waits:
            moves.append(Move(None, Style(moment=rng.random() * (boldness > 0.3)), via=leap.via, onward=leap.to))
            leap = leap.styled(delay=0.0)
        return node, [*moves, leap], [stretch for _, stretch in walk]

    def _leap(self, crossing: Crossing, style: Style, origin: Node | None) -> Move:
        atlas, context, start, end = self._atlas, self._context, crossing.start, crossing.end
        via, way = atlas.place(start) if start >= 0 else None, unit(flat(crossing.offset))
        if via and via.kind == FLOOR:
            rim = atlas.patches.rim[start]
            via = via._replace(point=lerp(via.point, vec(rim[(rim @ way).argmax()].tolist()), 0.5))
        if end < 0:
            here = via or Place(origin.moment.position if origin else ZERO)
            offset = along(scale(crossing.offset, 1 if style.technique == WALK else 4), Z, -1.0 * (here.kind != FLOOR))
            return Move(Place(add(here.point, offset), here.frame), style, via=via, to_the_end=True)
        to = atlas.place(end)
        if (part := atlas.patches.part[end]) >= 0 and context.level.parts[part].finish.bounce:
            style = style._replace(coasts=style.coasts or self._rng.random() < _COASTS)  # There is no second run-up.
        if to.kind == FLOOR and not style.overshoot:
            scenery, (x, y, z) = context.scenery(to.frame), to.point
            has_floor = [scenery.ground(x + way[0] * k, y + way[1] * k, z + 1, z - 1) is not None for k in _OVERSHOOTS]
            style = style._replace(overshoot=1.8 if all(has_floor) else 0.6 * has_floor[0])
        target = int(atlas.target[end]) if to.kind == POINT else -1
        return Move(to, style, LANDING, via, None, crossing.offset, target, crossing.indirect)

    def _path(self, visit: Visit, end: int, origin: Node | None) -> tuple[Node, list[int]]:
        if origin:
            starts = {origin.patch: origin}
        else:
            nodes = [node for node in visit.all_nodes() if not node.run_up_from] or list(visit.all_nodes())
            nodes.sort(key=lambda node: (node.failures, -node.time_left, node.ticks), reverse=True)
            starts = {node.patch: node for node in nodes}  # The best on each patch comes last.
            most = max(_DOUBTED - 1, min(node.failures for node in starts.values()))
            starts = {patch: node for patch, node in starts.items() if node.failures <= most}
        rows, points, dt = list(starts), self._atlas.patches.position, self._context.sim.dt
        apart = norms(folded(points[rows] - points[end], self._context.level.wrap))
        if visit.state.passing:  # Only the node that will get there with the most time left will do.
            left = np.array([min(node.time_left, LONGEST_WAIT) for node in starts.values()])
            toward = rows[int((apart / self._context.plain.speed - left).argmin())]
            starts = {toward: starts[toward]}
        else:
            toward = rows[int((apart + [_SECOND * dt * node.ticks for node in starts.values()]).argmin())]
        path = self._walks.path(starts, toward, end)
        return starts[path[0]], path

    def _like(self, best: Try, crossing: Crossing) -> Plan:
        """A variation of a try, and perhaps of the moves that led up to it."""
        context, rng = self._context, self._rng
        node, moves, boldness = best.node, [best.move], rng.random() ** 2 / 2
        chance = _GOES_BACK if node.moment.place else _GOES_BACK_IN_THE_AIR
        while rng.random() < chance:
            chance = _GOES_BACK
            while node.parent and node.move and not node.move.respawn and len(moves) < _MOST_MOVES_BACK:
                moves.insert(0, node.move)
                node = node.parent
                if moves[0].until == LANDING:
                    break
        if rng.random() < _KEEPS_SPEED and moves[0].until == LANDING:
            moves = [move for move in moves if move.until == LANDING]
        longest = context.longest_cycle(crossing.frames)
        for index, move in enumerate(moves):
            if move.until == LANDING and (not index or rng.random() < 0.5):
                moves[index] = varied(context, move, rng, boldness, longest)
            if move.until == LANDING and index < len(moves) - 1 and rng.random() < _COASTS:
                moves[index] = moves[index].styled(coasts=True)
        return node, moves, []
