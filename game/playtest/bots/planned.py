"""The legs of a way that the search has planned: stretches of walking or climbing, and the moves between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil, dist, hypot
from typing import NamedTuple

from controller import Intent, Mode
from controller.vec import Vec, flat, length, lerp, sub

from ...sim.simulation import Simulation
from ..context import Context
from ..survey.markers import Marker
from ..survey.patches import AIR, FLOOR, POINT, WALL
from .legs import WAIT_STEP, Leg, Miss, Stage
from .moves import ARRIVED, DIED, LAUNCHED, STOPPED, Move, play_move
from .pilot import Pilot, Place, located
from .techniques import RUN, SPRINT, WALK, Style, technique_of

_LONGEST_STRAIGHT = 7.0
_LONGEST_WAIT = 90.0
_PATIENCE = 0.6  # seconds without getting any closer
_LEAD = 0.8  # seconds from setting off on a move to its landing, roughly
_FLOW_IN = 1.6  # A walk that leads into a move may end this far before the move's start.
_MOVER_RANGE = 3.0


class Walk(NamedTuple):
    """Patches that follow each other, of one frame."""

    frame: int
    places: tuple[Place, ...]
    low: tuple[bool, ...]  # whether the way to each is for a crouching body
    touches: tuple[int, ...] = ()  # the markers that it must have touched by its end
    throws: int = 0  # and the switches


class Hop(NamedTuple):
    """A move that worked in a try, and where that ended."""

    move: Move
    end: Place | None  # None is a respawn.
    touches: tuple[int, ...] = ()
    throws: int = 0


def has_touched(sim: Simulation, marker: Marker) -> bool:
    """Whether a marker has been touched. One of a kind that the simulation doesn't remember counts as touched."""
    progress = sim.progress
    if marker.kind == "goal":
        return progress.finished or sim.goal_locked
    done = {"checkpoint": progress.visited, "collect": progress.collected}.get(marker.kind)
    return done is None or marker.number in done


def _has_done(context: Context, step: Walk | Hop) -> bool:
    sim = context.sim
    thrown = context.frames.bits(sim.thrown) & step.throws == step.throws if step.throws else True
    return thrown and all(has_touched(sim, context.markers[number]) for number in step.touches)


def _ends_the_run(context: Context, step: Walk | Hop) -> bool:
    return context.sim.progress.finished and any(context.markers[number].kind == "goal" for number in step.touches)


def _waits(pilot: Pilot, stage: Stage, place: Place, style: Style, seconds: float) -> Iterator[Stage]:
    """The moments at which to set off, for a body that stays at a place."""
    for _ in range(round(min(_LONGEST_WAIT, seconds) / WAIT_STEP)):
        pilot = stage.pilot(pilot.sim)
        pilot.aim(place, Style(crouch=style.crouch))
        if not pilot.wait(WAIT_STEP):
            return
        stage = stage.then(pilot)
        yield stage


class WalkLeg(NamedTuple):
    """One straight stretch, with the patches that it stands for."""

    context: Context
    walk: Walk
    tolerance: float

    def attempts(self, sim: Simulation, stage: Stage) -> Iterator[Stage | Miss]:
        places = self.walk.places
        yield self._attempt(stage, places[-1:], SPRINT, self.tolerance)
        yield self._attempt(stage, places[-1:], SPRINT, None)
        yield self._attempt(stage, places, WALK, None)
        if WALL not in (places[0].kind, places[-1].kind):
            yield self._attempt(stage, places[-1:], RUN, None, hop_in=0)
        pilot = stage.pilot(sim)
        cycle = self.context.longest_cycle(
            located(sim, places[-1]), _MOVER_RANGE + dist(places[0].point, places[-1].point)
        )
        for count, later in enumerate(_waits(pilot, stage, places[0], Style(crouch=self.walk.low[0]), 1.2 * cycle)):
            yield self._attempt(later, places[-1:], SPRINT, self.tolerance)
            if places[-1].kind == FLOOR:  # What sweeps the floor can be jumped.
                yield self._attempt(
                    later if count % 2 else stage, places[-1:], SPRINT, self.tolerance, hop_in=2 * count % 31
                )

    def _attempt(
        self, stage: Stage, places: Sequence[Place], pace: float, tolerance: float | None, hop_in: int | None = None
    ) -> Stage | Miss:
        """With no tolerance, it stops at the end."""
        context, walk = self.context, self.walk
        pilot = stage.pilot(context.sim)
        style = Style("walk" if hop_in is None else "jump", pace, crouch=any(walk.low))
        if walk.places[-1].kind == WALL and pace == SPRINT:
            places = walk.places[1:] or places
        for place in places:
            pilot.aim(place, style)
            pilot.jump_tick = hop_in
            last = place is places[-1]
            if not self._go(pilot, (tolerance or self._stopping_room(pilot)) if last else 0.3):
                break
        else:
            if (tolerance and _has_done(context, walk)) or _ends_the_run(context, walk):
                return stage.then(pilot)
            if pilot.settle(0.15) and _has_done(context, walk):
                return stage.then(pilot)
        end = located(context.sim, walk.places[-1])
        distance = context.level.distance(end, pilot.hero.position)
        return Miss(distance, "got stuck before", pilot.hero.position, stage, pilot.intents)

    def _stopping_room(self, pilot: Pilot) -> float:
        move = pilot.sim.feel.move
        return 0.4 + (move.speed * min(pilot.style.pace, move.sprint_factor)) ** 2 / move.acceleration

    def _go(self, pilot: Pilot, tolerance: float) -> bool:
        closest, idle = length(pilot.offset()), 0.0
        deepest = max(0.0, pilot.offset()[2]) + 1.5
        patience = _PATIENCE + 2 * length(pilot.hero.own_velocity) / pilot.sim.feel.move.acceleration
        while not pilot.is_within(tolerance) and not _ends_the_run(self.context, self.walk):
            pilot.tick()
            offset = pilot.offset()
            idle += pilot.dt * (1.0 if pilot.hero.mode in (Mode.GROUND, Mode.CLIMB) else 0.3)
            if length(offset) < closest - 0.02:
                closest, idle = length(offset), 0.0
            if idle > patience or pilot.dead or offset[2] > deepest or "pad" in pilot.sim.events:
                return False
        return True


class HopLeg(NamedTuple):
    context: Context
    hop: Hop

    def attempts(self, sim: Simulation, stage: Stage) -> Iterator[Stage | Miss]:
        move, context = self.hop.move, self.context
        pilot = stage.pilot(sim)
        if move.start.kind == AIR:
            yield self._attempt(stage, move, rest=False)
            yield self._attempt(stage, move, rest=True)
            yield self._attempt(stage, move._replace(style=move.style._replace(early=not move.style.early)), rest=True)
            return
        if self._spare(sim) > 0:
            yield from self._flowing(stage)
        pilot = stage.pilot(sim)
        pilot.aim(move.start, Style(crouch=move.style.crouch or pilot.hero.crouched))
        if not pilot.settle(0.03):
            yield Miss(length(move.offset), "got stuck before", pilot.hero.position, stage, pilot.intents)
            return
        stage = stage.then(pilot)
        cycle = context.longest_cycle(pilot.hero.position, _MOVER_RANGE + length(flat(move.offset)))
        if not cycle or self._spare(sim) > 0:
            yield self._attempt(stage, move, rest=True)
            for style in technique_of(move.style).styles[:3]:
                if style != move.style:
                    yield self._attempt(stage, move._replace(style=style), rest=True)
        for later in _waits(pilot, stage, move.start, move.style, 4 * cycle):
            if self._spare(sim) > 0:
                yield self._attempt(later, move, rest=False)

    def _flowing(self, stage: Stage) -> Iterator[Stage | Miss]:
        """Tries at the move from a sprint, with no stop before or after it."""
        move = self.hop.move
        quick = move.style._replace(pace=SPRINT)
        yield self._attempt(stage, move._replace(style=quick), rest=False)
        if technique_of(quick).jumps and quick.jump_at != 0.5:
            yield self._attempt(stage, move._replace(style=quick._replace(jump_at=0.5, late=False)), rest=False)

    def _spare(self, sim: Simulation) -> float:
        """Roughly how much a move from or to a moving solid would have to spare if it began now."""
        move = self.hop.move
        if not move.target or max(move.start.part, move.target.part) < 0:
            return 1.0
        start = located(sim, move.take_off or move.start, _LEAD / 3)
        then = (start[0] + move.offset[0], start[1] + move.offset[1], start[2] + move.offset[2])
        x, y, z = sub(sim.level.nearest_copy(located(sim, move.lip or move.target, _LEAD), then), start)
        like_the_try = 1.5 - dist((x, y, z), move.offset)
        if move.target.kind == POINT or WALL in (move.start.kind, move.target.kind):
            return like_the_try + 1
        return max(like_the_try, technique_of(move.style).reach(sim.feel, z - 0.1) - hypot(x, y) - 0.3)

    def _attempt(self, stage: Stage, move: Move, *, rest: bool) -> Stage | Miss:
        context, hop = self.context, self.hop
        sim = context.sim
        pilot = stage.pilot(sim)
        aimed = hop.end is not None and move.target is not None and hop.end.point == move.target.point
        floor = context.void
        if aimed and hop.end and not sim.level.wrap[2]:  # A miss needn't be followed all the way down.
            floor = min(pilot.hero.position[2], located(sim, hop.end)[2]) - 4
        outcome = play_move(pilot, move, floor, rest=rest or not aimed)
        if sim.progress.finished and _ends_the_run(context, hop):
            return stage.then(pilot)
        if self._has_ended(pilot, outcome, aimed) and _has_done(context, hop):
            return stage.then(pilot)
        distance = sim.level.distance(located(sim, hop.end or move.start), pilot.hero.position)
        return Miss(distance, "fell short of", pilot.hero.position, stage, pilot.intents)

    def _has_ended(self, pilot: Pilot, outcome: str, aimed: bool) -> bool:
        """Whether the body is where the try left it, or can walk there."""
        end, sim = self.hop.end, pilot.sim
        if end is None:
            for _ in range(round(_LONGEST_WAIT / sim.dt) if outcome == DIED else 0):
                if "respawn" in sim.events:
                    return True
                pilot.do(Intent(heading=pilot.heading))
            return False
        if end.kind == AIR:
            return outcome == LAUNCHED and sim.level.distance(end.point, pilot.hero.position) < 4
        if outcome == ARRIVED and aimed:
            return True
        pilot.aim(end, Style(crouch=pilot.hero.crouched))
        return outcome in (ARRIVED, STOPPED) and length(pilot.offset()) < 4 and pilot.settle(0.3)


def legs_of(context: Context, steps: Sequence[Walk | Hop]) -> tuple[list[Leg], list[int]]:
    """The legs, and the number of the step that each belongs to."""
    legs: list[Leg] = []
    owners: list[int] = []
    for number, (step, following) in enumerate(zip(steps, [*steps[1:], None], strict=True)):
        if isinstance(step, Hop):
            legs.append(HopLeg(context, step))
        else:
            stretches = list(_straightened(context, step))
            legs += [WalkLeg(context, stretch, 0.55) for stretch in stretches[:-1]]
            flows = isinstance(following, Hop) and not (step.touches or step.throws)
            legs += [WalkLeg(context, stretch, _FLOW_IN if flows else 0.55) for stretch in stretches[-1:]]
        owners += [number] * (len(legs) - len(owners))
    return legs, owners


def _straightened(context: Context, walk: Walk) -> Iterator[Walk]:
    """Cut a walk into the longest straight stretches that are open."""
    points = [walk.places[0].point]
    for place in walk.places[1:]:
        points.append(context.level.nearest_copy(place.point, points[-1]) if not walk.frame else place.point)
    first, last = 0, len(points) - 1
    while True:
        far = min(last, first + 1)
        while far < last and dist(points[first], points[far + 1]) < _LONGEST_STRAIGHT:
            if any(walk.low[first + 1 : far + 2]) and not all(walk.low[first + 1 : far + 2]):
                break
            far += 1
        if walk.places[first].kind == WALL:
            far = min(far, first + 3)
        else:
            while far > first + 1 and not _is_straight(context, walk, points[first : far + 1], walk.low[far]):
                far -= 1
        stretch = Walk(walk.frame, walk.places[first : far + 1], walk.low[min(far, first + 1) : far + 1])
        yield stretch._replace(touches=walk.touches, throws=walk.throws) if far == last else stretch
        if far == last:
            return
        first = far


def _is_straight(context: Context, walk: Walk, points: Sequence[Vec], low: bool) -> bool:
    """It must also keep as clear of pads, checkpoints, switches and the goal as the patches do."""
    scenery, start, end = context.scenery(walk.frame), points[0], points[-1]
    count = ceil(dist(start, end) / 0.5) or 1
    line = [lerp(start, end, index / count) for index in range(count + 1)]
    for marker in context.markers:
        if marker.kind != "collect" and dist(marker.centre, start) < _LONGEST_STRAIGHT + marker.radius + 2:
            ours, theirs = (min(dist(point, marker.centre) for point in way) for way in (line, points))
            if ours < min(theirs - 0.05, marker.radius + 0.6):
                return False
    if context.level.switches and any(min(dist(point, spot) for spot in line) > 0.9 for point in points):
        return False
    return scenery.has_ground(start, end) and scenery.is_open(
        start, end, scenery.crouched_head if low else scenery.head
    )
