"""Playing one move with the real controller, from a start that the body is put at. Workers do this."""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

from controller import Character, Intent, Mode
from controller.vec import ZERO, Vec, Z, add, along, cross, direction, dot, flat, heading_of, length, scale, sub, unit

from ...level.model import Part
from ...sim.reach import run_up_length
from ...sim.simulation import Order, Snapshot
from ..bots.moves import DIED, LAUNCHED, LOST, STOPPED, Move, play_move
from ..bots.pilot import Pilot, Place, located
from ..bots.techniques import SPRINT, Style
from ..context import Context
from ..survey.atlas import is_in_bounds
from ..survey.frames import STATIC
from ..survey.patches import AIR, FLOOR, POINT, WALL
from ..watch import FaultWatcher, Finding

NO_START = "no start"
"""How a try ends if the body can't stand or hang at its start."""

_SETTLING_TICKS = 6
_JUST_BOUNCED = 0.1  # A flight that starts this near to a bouncy solid is a bounce.
_MISSED_BY = 4.0  # A body that is this far below both its start and its target has missed.
_LONGEST_RUN_UP = 25.0
_LEAD = 0.2  # seconds from standing to taking off, in an ordinary move


class Try(NamedTuple):
    move: Move
    frame: int = STATIC  # of the start
    low: bool = False
    time: float = 0.0  # of taking off
    thrown: int = 0
    wait: float = 0.0  # the mean time until moving solids are placed for it
    follows_a_miss: bool = True  # Whether to play on, to see where the body ends up if it falls past its target.


class Outcome(NamedTuple):
    how: str
    move: Move  # with the start that its run-up gave it
    ticks: int
    end: Place = Place(ZERO)  # For a launch, its normal is the velocity.
    frame: int = STATIC
    touches: tuple[int, ...] = ()
    throws: int = 0
    jumped: bool = False
    closest: float = 0.0  # to the target's lip
    exit: Vec | None = None  # where it left the bounds
    faults: tuple[Finding, ...] = ()
    travel: Vec = ZERO  # in the air


def play_tries(context: Context, job: tuple[list[Try], bool]) -> list[Outcome]:
    """The flag says whether to watch for overlap and shaking, which doubles the cost."""
    return [play_try(context, attempt, watched=job[1]) for attempt in job[0]]


def play_try(context: Context, attempt: Try, *, watched: bool = False) -> Outcome:
    sim, hero = context.sim, context.sim.hero
    move = with_run_up(context, attempt)
    heading = put_at_start(context, attempt._replace(move=move))
    if heading is None:
        return Outcome(NO_START, move, _SETTLING_TICKS)
    log = _Log(context, move, watched)
    pilot = log.pilot = Pilot(sim, heading, log.note)
    # Only a body that falls under the level's own floor has died. One that is given up on before that is lost.
    lowest = min(hero.position[2], hero.position[2] + move.offset[2]) - _MISSED_BY
    void = context.void if attempt.follows_a_miss or move.updraft else max(context.void, lowest)
    how = play_move(pilot, move, void, to_the_end=move.lip is None)
    if how == DIED and not pilot.dead and hero.position[2] >= context.void:
        how = LOST
    support = hero.support.owner if hero.support and how not in (LAUNCHED, DIED, LOST) else None
    frame = context.frames.of_part[support] if isinstance(support, Part) else STATIC
    end = Place(hero.position, kind=AIR, normal=hero.velocity) if how == LAUNCHED else _place_of_body(context, frame)
    throws = context.frames.bits(sim.thrown) & ~attempt.thrown
    ticks, jumped = len(pilot.intents) + 2, pilot.jumped_in is not None
    return Outcome(
        how, move, ticks, end, frame, tuple(log.touches), throws, jumped, log.closest, log.exit, log.faults(), log.flown
    )


def jump_all_ways(context: Context, intents: list[Intent]) -> list[Outcome]:
    """Play from the spawn, and then jump in each of many directions from the very state in which that ends."""
    sim, hero, outcomes = context.sim, context.sim.hero, []
    sim.restore(context.start)
    for intent in intents:
        sim.step(intent)
    start = sim.save()
    for heading in range(0, 360, 15):
        sim.restore(start)
        offset, pilot = scale(direction(heading), 10.0), Pilot(sim, heading)
        move = Move(
            Place(hero.position), Place(add(hero.position, offset), kind=POINT), Style("jump", SPRINT, 99.0), offset
        )
        how = play_move(pilot, move, context.void)
        support = hero.support and hero.support.owner
        if how == STOPPED and isinstance(support, Part):
            frame = context.frames.of_part[support]
            outcomes.append(Outcome(how, move, len(pilot.intents), _place_of_body(context, frame), frame))
    return outcomes


def _place_of_body(context: Context, frame: int) -> Place:
    sim, hero = context.sim, context.sim.hero
    wall = hero.wall_normal if hero.mode == Mode.CLIMB else None
    motion, parts = context.frames.all[frame][:2]
    if not motion:
        return Place(hero.position, -1, WALL if wall else FLOOR, wall or Z)
    pose = motion.frame_at(sim.world.time, sim.thrown)
    point = pose.unapply(sim.level.nearest_copy(hero.position, sim.pose_of(sim.level.parts[parts[0]]).origin))
    return Place(point, parts[0], WALL if wall else FLOOR, pose.unrotate(wall) if wall else Z)


class _Log:
    """What happens in the ticks of a try."""

    def __init__(self, context: Context, move: Move, watched: bool) -> None:
        sim = context.sim
        self._context, self._lip, self._bounded = context, move.lip, bool(context.level.play_area.parts)
        self._numbers = context.marker_numbers
        self._start: Snapshot | None = sim.save() if watched else None
        self._watcher = FaultWatcher(sim.hero, context.oracle) if watched else None
        self._inside = self._bounded and is_in_bounds(sim, sim.hero.position)
        self.pilot: Pilot
        self.touches: list[int] = []
        self.exit: Vec | None = None
        self.closest = 1e9
        self.flown = ZERO
        """The whole of the moves in the air."""

    def note(self, intent: Intent) -> None:
        sim = self._context.sim
        if sim.events:
            self._note_events()
        flying = not (sim.hero.motor.grounded or sim.hero.mode == Mode.CLIMB)
        if flying:
            self.flown = along(self.flown, sim.hero.velocity, sim.dt)
        if self._lip and flying:
            way = sub(add(located(sim, self._lip), self.pilot.shift), sim.hero.position)
            self.closest = min(self.closest, length(way))
        if self._inside and not is_in_bounds(sim, sim.hero.position):
            self.exit, self._inside = sim.hero.position, False
        if self._watcher:
            self._watcher.note(intent, dying=sim.progress.dying > 0, jumped="respawn" in sim.events)

    def _note_events(self) -> None:
        sim = self._context.sim
        progress = sim.progress
        found = [("checkpoint", progress.checkpoint), ("pad", progress.pad), ("gate", sim.gate), ("goal", 0)]
        found += [("collect", number) for number in progress.collected]
        for kind, number in found:
            if kind in sim.events and (marker := self._numbers[kind, number]) not in self.touches:
                self.touches.append(marker)

    def faults(self) -> tuple[Finding, ...]:
        found = []
        for ticks, kind, detail, position in self._watcher.faults() if self._watcher else ():
            orders = [Order(intent) for intent in self.pilot.intents[: ticks + round(0.5 / self.pilot.dt)]]
            found.append(Finding(kind, detail, position, [orders[0]._replace(state=self._start), *orders[1:]]))
        return tuple(found)


def with_run_up(context: Context, attempt: Try) -> Move:
    """The move, starting as far back from its take-off as it needs and the floor allows."""
    move, feel = attempt.move, context.feel
    if not (move.style.run_up and move.take_off and move.lip):
        return move
    scenery, start, edge = context.scenery(attempt.frame), move.start.point, move.take_off.point
    pose = context.frames.pose(attempt.frame, attempt.time, attempt.thrown)
    back = scale(unit(flat(pose.unrotate(move.offset))), -1)
    if move.start.part < 0 and move.lip.part < 0:
        back = unit(flat(sub(edge, context.level.nearest_copy(move.lip.point, add(edge, move.offset)))))
    grip = min((part.finish.friction for part in context.slippery_near(start)), default=1.0)
    needed = min(_LONGEST_RUN_UP, run_up_length(feel, max(grip, 0.01)))
    # A take-off at a corner has the floor's very edge behind it, so the run-up then goes through the patch's middle.
    behind = along(edge, back, 0.75)
    sides = (along(behind, cross(back, Z), side * 0.1) for side in (-1, 1))
    if any(scenery.ground(x, y, z + scenery.step + 0.5, z - scenery.step - 0.5) is None for x, y, z in sides):
        edge = along(start, back, dot(sub(edge, start), back))
        move = move._replace(take_off=move.take_off._replace(point=edge))
    best, head = start, scenery.crouched_head if attempt.low else scenery.head
    for step in range(2, ceil(needed / 0.25) + 1):
        x, y, _ = along(edge, back, 0.25 * step)
        height = scenery.ground(x, y, best[2] + scenery.step + 0.3, best[2] - scenery.step - 0.3)
        point = (x, y, height or 0.0)
        beyond = along(point, back, 0.2)
        if (
            height is not None
            and scenery.has_ground(start, beyond)
            and scenery.is_open(start, along(point, back, scenery.radius), head)
        ):
            best = point if not context.is_near_a_pad(point) else best
        elif step > 4:
            break
    return move._replace(start=move.start._replace(point=best))


def put_at_start(context: Context, attempt: Try) -> float | None:
    """Put the body at rest at a move's start. Returns its heading, or None if it can't stay there."""
    sim, hero, move = context.sim, context.sim.hero, attempt.move
    start, snapshot = move.start, context.start
    lead = _LEAD + length(sub(move.take_off.point, start.point)) / sim.feel.move.speed if move.take_off else _LEAD
    # With every flag up, a locked goal shows that it was touched.
    progress = snapshot.progress._replace(visited=tuple(range(len(sim.level.checkpoints))))
    if start.kind == AIR and length(start.normal):  # The pad that launched the body must not do so again.
        pads = (
            n for n, pad in enumerate(sim.level.pads) if sim.level.distance(pad.position, start.point) < pad.radius + 1
        )
        progress = progress._replace(pad=next(pads, -1))
    snapshot = snapshot._replace(time=attempt.time - lead * (start.kind != AIR), progress=progress)
    sim.restore(snapshot.with_switches(context.frames.names(attempt.thrown)) if attempt.thrown else snapshot)
    point = located(sim, start)
    carry = scale(sub(located(sim, start, sim.dt), point), 1 / sim.dt)
    way = move.offset
    if start.kind == WALL:
        way = sub(point, located(sim, start._replace(point=add(start.point, start.normal))))
    heading = round(heading_of(way), 1)
    hero.teleport(add(along(point, Z, 0.002), sim.world.shift_home(point)), heading)
    if start.kind == AIR:
        hero.push(start.normal)
        if progress.pad < 0 and _is_at_a_bouncy_solid(hero):
            state = hero.save()  # A bounce rises against the gravity of a fall, and so less high than a push.
            state.memory["jump"]["rebounding"] = True
            hero.restore(state)
        return heading
    if attempt.low:
        state = hero.save()
        state.crouched = True
        hero.restore(state)
    hero.push((carry[0], carry[1], min(0.0, carry[2]) - 2.0 * (start.kind == FLOOR)))
    wanted = Mode.CLIMB if start.kind == WALL else Mode.GROUND
    # Crouching stops a bounce. Elsewhere it would let the body slip out from under a rock that wedges it in place.
    crouch = attempt.low or (start.kind == FLOOR and _is_at_a_bouncy_solid(hero))
    for _ in range(_SETTLING_TICKS + ceil(0.1 / sim.dt)):
        sim.step(Intent(heading=heading, climb=start.kind == WALL, crouch=crouch))
        if hero.mode == wanted:
            near = sim.level.distance(located(sim, start), hero.position) < 0.6
            return heading if near and not sim.progress.dying else None
    return None


def _is_at_a_bouncy_solid(hero: Character) -> bool:
    return any(solid.bounce for solid in hero.touching(_JUST_BOUNCED))
