"""Free climbing, as a sphere at the chest. The body turns about its centre, so turning changes no contact."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, dist

from ...collision.queries import Collider, Contact
from ...motor.motor import Motor
from ...vec import (
    ZERO,
    Vec,
    Z,
    add,
    along,
    capped,
    cross,
    direction,
    dot,
    flat,
    heading_of,
    length,
    lerp,
    scale,
    sub,
    toward,
    turn_toward,
    unit,
)
from ..base import Context, MovementMode
from ..intent import Event, Mode
from .grip import (
    FIRM_PUSH,
    Grip,
    arm_length,
    can_unfold,
    chest_sphere,
    cling,
    floor_at,
    grip_at,
    in_one_piece,
    must_squeeze,
    wall_normal,
)
from .mantle import Mantle

_PULL_SPEED = 2.5  # How fast the body is drawn to a wall that it has grabbed.
_SWELL_SPEED = 1.5  # How fast the sphere changes between the body's radius and the climbing one.
_ROOM_SPEED = 3.5  # How fast the body moves off the wall, to make room for the capsule.
_MAX_TURN_RATE = 540.0  # A quicker turn round a corner would look like a jerk.
_PAUSE = 0.3  # The seconds before a wall is grabbed again, or a mantle that failed is tried again.
_CEILING_Z = 0.98  # A surface whose normal is more vertical than this has no left and right of its own.
_LONGEST_CRAWL = 0.4  # In sphere radii. A longer move could lose the wall at an outer corner.
_MIN_HEADWAY = 0.02  # A crawl that makes less than this share of its move is blocked.
_TURNED_BACK = 0.01  # Two moves are opposed when their dot product is below minus this share of a full move's.
_MAX_DITHER = 2.5  # After this many reversals in quick succession, the body hangs still until the controls change.
_DITHER_DECAY = 4.0  # This many reversals are forgotten in a second.
_LEAP_SIDEWAYS = 0.7  # How much a full push to the side bends a leap, as a share of its speed off the wall.
_BACK_OUT_STEPS = 4  # How many body radii a climber may back out of a niche, to find room for the capsule.
_LONGEST_GROWTH = 0.8  # In body radii. Growing by more at once could put the legs on the far side of a thin wall.


@dataclass
class ClimbMemory:
    velocity: Vec = ZERO  # Along the wall: to the right, and up.
    pause: float = 0.0  # The seconds left in which nothing is grabbed or mantled.
    dither: float = 0.0  # How often the body has lately turned back with the controls unchanged.
    leaping: bool = False  # The body jumps off as soon as there is room.
    knock: Vec = ZERO  # An impulse that knocks the body off as soon as there is room.


class Climb(MovementMode):
    """Holding on to a climbable wall, and moving along it. It hands over to `Mantle` at the top."""

    name = Mode.CLIMB
    allows = frozenset({"refill"})
    faces_travel = False
    memory: ClimbMemory

    def __init__(self) -> None:
        self.memory = ClimbMemory()

    @property
    def pausing(self) -> bool:
        """Whether the body has only just let go, or given up a mantle, so that it should catch nothing yet."""
        return self.memory.pause > 0

    def begin_tick(self, context: Context) -> None:
        if self.memory.pause:
            self.memory.pause = max(0.0, self.memory.pause - context.dt)
        if context.mode == self.name:  # The settings may have moved the chest.
            context.motor.collider = chest_sphere(context, context.motor.collider.radius)

    def act(self, context: Context) -> None:
        if context.intent.climb and self.name in context.allowed and not self.memory.pause:
            self._grab(context)

    def on_push(self, context: Context, impulse: Vec) -> bool:
        if context.mode != self.name:
            return False
        self.memory.knock = add(self.memory.knock, impulse)
        return True

    def next_mode(self, context: Context) -> str | None:
        return None if context.motor.supported else Mode.AIR

    def enter(self, context: Context) -> None:
        """The pause keeps a mantle that had to be given up from starting again at once."""
        self.memory.velocity, self.memory.pause = ZERO, _PAUSE

    def _grab(self, context: Context) -> None:
        """Take hold of the nearest wall in reach, unless the player is heading away from it."""
        motor = context.motor
        if motor.grounded and context.intent.move[1] < -FIRM_PUSH:
            return
        sphere = chest_sphere(context, min(motor.standing.radius, context.settings.climb.radius + Motor.SKIN))
        grip = grip_at(context, motor.position, sphere, None)
        if not grip or grip.surfaces[0].gap < -Motor.SKIN or not in_one_piece(context, motor.position, motor.capsule):
            return
        for hold in grip.holds:
            if dot(context.wish, hold.normal) < FIRM_PUSH and _can_reach(context, sphere, hold):
                motor.hold(hold, hold.normal)
                motor.collider, motor.crouched = sphere, False
                context.forget_jump()
                context.events.append(Event.GRAB)
                context.change_mode(Mode.CLIMB)
                self.memory = ClimbMemory()
                return

    def step(self, context: Context) -> None:
        motor, memory, intent, dt = context.motor, self.memory, context.intent, context.dt
        settings, start = context.settings.climb, motor.position
        memory.leaping = memory.leaping or context.wants_jump
        grip = grip_at(context, start, motor.collider, motor.support_normal)
        must_leave = memory.leaping or memory.knock != ZERO or not intent.climb or not grip
        if must_leave and self._let_go(context):
            return
        memory.leaping, memory.knock, motor.crouched = False, ZERO, False

        before, wish = memory.velocity, _wish_on_wall(context)
        memory.velocity = toward(before, scale(wish, settings.speed), settings.acceleration * dt)
        if grip:
            mantle = context.find(Mode.MANTLE, Mantle) if wish[1] > FIRM_PUSH and not memory.pause else None
            if mantle and mantle.try_to_start(context):
                return
            self._move_along_wall(context, grip, before)
        motor.velocity = along(motor.support_velocity, sub(motor.position, start), 1 / dt)
        if wish[1] < -FIRM_PUSH:
            _step_off_onto_floor(context)
        _face_wall(context)

    def _move_along_wall(self, context: Context, grip: Grip, old_velocity: Vec) -> None:
        """Go at the tick's mean velocity, in moves that are short enough to follow an outer corner."""
        motor, memory, dt = context.motor, self.memory, context.dt
        if memory.velocity != old_velocity:
            memory.dither = 0.0
        start, velocity = motor.position, lerp(old_velocity, memory.velocity, 0.5)
        count = ceil(length(velocity) * dt / (_LONGEST_CRAWL * motor.collider.radius)) or 1
        for _ in range(count):
            grip = _crawl(context, grip, velocity if memory.dither < _MAX_DITHER else ZERO, dt / count)
        self._note_dither(context, sub(motor.position, start))

    def _note_dither(self, context: Context, moved: Vec) -> None:
        """Count reversals. In a pocket of several walls, the way along each may only lead to the next."""
        memory, motor = self.memory, context.motor
        last = sub(motor.velocity, motor.support_velocity)
        if dot(moved, last) < -_TURNED_BACK * dot(memory.velocity, memory.velocity) * context.dt:
            memory.dither += 1
        elif memory.dither < _MAX_DITHER:
            memory.dither = max(0.0, memory.dither - _DITHER_DECAY * context.dt)

    def _let_go(self, context: Context) -> bool:
        """Move toward where the capsule fits, and drop or jump from there. False if there is no such place near."""
        motor, memory, intent = context.motor, self.memory, context.intent
        motor.crouched = intent.crouch
        room = _room_for_capsule(context)
        if room is None:
            return False
        start = motor.position
        motor.collider = _slim_sphere(context)
        motor.move_and_slide(capped(sub(room, start), _ROOM_SPEED * context.dt))
        motor.velocity = along(motor.support_velocity, sub(motor.position, start), 1 / context.dt)
        if not can_unfold(context, motor.position, motor.capsule):
            return dist(start, motor.position) > Motor.SLOP
        if memory.leaping:
            context.jump(_leap_velocity(context))
        else:
            motor.take_off(memory.knock)
            context.events.append(Event.RELEASE)
        memory.pause = _PAUSE if intent.climb else 0.0
        memory.leaping, memory.knock = False, ZERO
        return True


def _wish_on_wall(context: Context) -> Vec:
    """To the right and up, in climbing speeds."""
    if wanted := context.wanted_velocity:
        right, upward = _along_wall(context.motor, (1.0, 1.0, 0.0))
        return scale((dot(wanted, right), dot(wanted, upward), 0.0), 1 / context.settings.climb.speed)
    return capped((context.intent.move[0], context.intent.move[1], 0.0), 1.0)


def _step_off_onto_floor(context: Context) -> None:
    """Stand up, if the feet have come down to a floor and there is room."""
    motor = context.motor
    floor = floor_at(motor, motor.position)
    if floor and can_unfold(context, motor.position, motor.standing):
        motor.stand_on(floor, motor.position)
        context.events.append(Event.RELEASE)
        context.change_mode(Mode.GROUND)


def _face_wall(context: Context) -> None:
    motor = context.motor
    if abs(motor.support_normal[2]) < _CEILING_Z:
        rate = min(context.settings.move.turn_rate, _MAX_TURN_RATE)
        motor.facing = turn_toward(motor.facing, heading_of(scale(motor.support_normal, -1)), rate * context.dt)


def _leap_velocity(context: Context) -> Vec:
    """Straight off the wall, or to one side where the player pushes that way."""
    away = unit(flat(context.motor.support_normal))
    sideways = scale(cross(Z, away), _LEAP_SIDEWAYS * max(-1.0, min(1.0, context.intent.move[0])))
    return scale(unit(add(away, sideways)), context.settings.climb.jump_speed)


def _can_reach(context: Context, sphere: Collider, hold: Contact) -> bool:
    motor, settings = context.motor, context.settings.climb
    walkable, lean = motor.min_ground_normal_z, hold.face_normal[2]
    # The feet stop at a steep slope while the chest is still far from it, so the body may stoop to reach it.
    above_base = settings.center_height - motor.standing.radius
    stoop = max(0.0, min(lean, hold.normal[2]) * above_base) if lean < walkable else 0.0
    if hold.normal[2] >= walkable or hold.gap + sphere.radius > arm_length(context) + stoop:
        return False
    # Nothing is grabbed through an unmarked wall.
    blocked = motor.sweep(motor.position, scale(hold.normal, Motor.SLOP - max(hold.gap, Motor.SLOP)), sphere)
    return not blocked or blocked[1].solid.climbable


def _crawl(context: Context, grip: Grip, velocity: Vec, seconds: float) -> Grip:
    """One short move along the wall. Returns the grip where it ends."""
    motor, radius = context.motor, context.motor.collider.radius
    squeezing = len(grip.surfaces) > 1 and must_squeeze(context, grip, unit(add(*_along_wall(motor, velocity))))
    if squeezing:  # The rim of the opening is no corner to turn into.
        hold = max(grip.holds, key=lambda hold: dot(hold.normal, motor.support_normal))
        motor.hold(hold, hold.normal)
        resized = max(motor.standing.radius, radius - _SWELL_SPEED * seconds)
    else:
        hold = grip.holds[0]
        motor.hold(hold, wall_normal(motor, grip))
        resized = min(context.settings.climb.radius + Motor.SKIN, radius + _SWELL_SPEED * seconds)
    across, upward = _along_wall(motor, scale(velocity, seconds))
    wanted = add(across, upward)

    # The wall's own speed counts, since the floor stops a climber on a sinking wall.
    leeway = (_PULL_SPEED + _SWELL_SPEED + length(motor.support_velocity)) * seconds
    # At the rim of what can be climbed, one half of a diagonal move may still be open.
    for move in dict.fromkeys((wanted, upward, across, ZERO)):
        for size in dict.fromkeys((resized, radius)):
            sphere = chest_sphere(context, size)
            gap = max(0.0, hold.gap - (size - radius) - _PULL_SPEED * seconds)
            found = cling(context, add(motor.position, move), sphere, gap)
            if found is None:
                continue
            moved = sub(found.position, motor.position)
            # Without headway, stay put. The two halves of a blocked move would otherwise alternate.
            headway = move == ZERO or dot(moved, wanted) > _MIN_HEADWAY * dot(wanted, wanted)
            if headway and length(moved) < 2 * length(move) + leeway:
                motor.position, motor.collider = found.position, sphere
                return found
    return grip


def _along_wall(motor: Motor, move: Vec) -> tuple[Vec, Vec]:
    """A move to the right and up, as two vectors along the wall that is held."""
    normal = motor.support_normal
    right = unit(cross(Z, normal)) if abs(normal[2]) < _CEILING_Z else direction(motor.facing - 90)
    return scale(right, move[0]), scale(unit(cross(normal, right)), move[1])


def _slim_sphere(context: Context) -> Collider:
    """The sphere, no wider than the body."""
    return chest_sphere(context, min(context.motor.collider.radius, context.motor.standing.radius))


def _room_for_capsule(context: Context) -> Vec | None:
    """A place where the capsule fits, here or a little way back out of a niche."""
    motor, sphere = context.motor, _slim_sphere(context)
    for back in range(_BACK_OUT_STEPS):
        way = scale(direction(motor.facing), -back * motor.standing.radius)
        if motor.sweep(motor.position, way, sphere):
            break
        if room := _grow_into_capsule(context, add(motor.position, way)):
            return room
    return None


def _grow_into_capsule(context: Context, start: Vec) -> Vec | None:
    """Where the body ends up if the sphere grows into the capsule by stages."""
    chest, (low, high, radius) = context.settings.climb.center_height, context.motor.capsule
    stages = ceil(max(abs(low - chest), abs(high - chest)) / (_LONGEST_GROWTH * radius)) or 1
    position: Vec | None = start
    for stage in range(1, stages + 1):
        grown = Collider(chest + (low - chest) * stage / stages, chest + (high - chest) * stage / stages, radius)
        position = position and context.motor.pushed_out(position, grown, 2 * radius)
    return position
