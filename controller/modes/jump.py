"""The jumps: from the ground, again on landing, off a wall, and in mid-air."""

from __future__ import annotations

from dataclasses import dataclass

from ..collision.queries import Contact
from ..settings import Settings
from ..vec import ZERO, Vec, along, capped, direction, dot, flat, heading_of, length, scale, sub, unit
from .base import Action, Context
from .intent import Event

_KICK_REACH = 0.15  # A wall is kicked from this far off, so a press just before touching it counts.
_MIN_WALL_Z, _MAX_WALL_Z = -0.7, 0.35  # A face whose normal has a lower Z is a ceiling, and a higher one a slope.
_NO_WALL = -1.0


class Jump(Action):
    """The jump from the ground. The input buffer and the coyote time, which all jumps share, are the context's."""

    name = "jump"

    def on_add(self, context: Context) -> None:
        self._context = context

    @property
    def wanted(self) -> bool:
        """Whether there is a press to use: `Context.wants_jump`."""
        return self._context.wants_jump

    def start(self, context: Context, velocity: Vec | None = None, speed: float | None = None) -> None:
        """Take off, as `Context.jump` does. A subclass can override it, to change or to refuse the jump."""
        context.jump(velocity, speed)

    def act(self, context: Context) -> None:
        if not (context.wants_jump and context.can_jump and "jump" in context.allowed):
            return
        motor, jump, move = context.motor, context.settings.jump, context.settings.move
        self.start(context, speed=_running_take_off(context, motor.own_velocity))
        if (jump.keep_speed != 1 or jump.boost) and not motor.grounded:
            own = motor.own_velocity
            # A chain of quick jumps would otherwise gain speed without end.
            most = max(length(own), move.speed * (move.sprint_factor if context.intent.sprint else 1) + jump.boost)
            motor.push(sub(capped(along(scale(own, jump.keep_speed), context.wish, jump.boost), most), own))


def _running_take_off(context: Context, run: Vec) -> float:
    return context.flight.take_off_speed + context.settings.jump.run_lift * length(run)


@dataclass
class RepeatMemory:
    landed: bool = False  # The last tick was a landing.


class RepeatJump(Action):
    """A held button jumps again on landing, before the ground has had a tick in which to brake the body."""

    name = "repeat_jump"
    memory: RepeatMemory

    def __init__(self) -> None:
        self.memory = RepeatMemory()

    def is_on(self, settings: Settings) -> bool:
        return settings.jump.repeat and settings.jump.height > 0

    def act(self, context: Context) -> None:
        if self.memory.landed and context.intent.jump and context.motor.grounded and "jump" in context.allowed:
            # The ground velocity is the horizontal one that the body landed with, even on a slope.
            run, normal = context.motor.ground_velocity, context.motor.support_normal
            context.jump((run[0], run[1], -dot(normal, run) / normal[2]), _running_take_off(context, run))

    def end_tick(self, context: Context) -> None:
        self.memory.landed = Event.LAND in context.events


@dataclass
class WallKickMemory:
    away: float = 0.0  # The heading that leads away from the last wall.
    grace: float = _NO_WALL  # The seconds for which that wall can still be kicked.
    wall_velocity: Vec = ZERO


class WallKick(Action):
    """A jump off any wall, from the air.

    A player often steers off the wall just before pressing jump, so coyote time applies to walls too.
    """

    name = "wall_kick"
    memory: WallKickMemory

    def __init__(self) -> None:
        self.memory = WallKickMemory()

    def is_on(self, settings: Settings) -> bool:
        return settings.jump.wall_kick > 0 and settings.jump.height > 0

    def act(self, context: Context) -> None:
        motor, memory = context.motor, self.memory
        if "wall_kick" not in context.allowed or motor.grounded:
            memory.grace = _NO_WALL
            return
        wall = _nearest_wall(context) if context.wants_jump or motor.walls else None
        if wall:
            memory.away, memory.wall_velocity = heading_of(wall.normal), motor.velocity_at(wall)
            memory.grace = context.settings.jump.coyote_time
        elif memory.grace >= 0:
            memory.grace -= context.dt
        if context.wants_jump and (wall or (memory.grace >= 0 and dot(context.wish, direction(memory.away)) > 0)):
            self._kick(context)

    def _kick(self, context: Context) -> None:
        """The speed along the wall is kept, and a moving wall is left as a platform is."""
        motor, memory, away = context.motor, self.memory, direction(self.memory.away)
        motor.kept_velocity = scale(memory.wall_velocity, context.settings.platform.keep_velocity)
        own = flat(sub(motor.velocity, motor.kept_velocity))
        own = along(own, away, max(0.0, context.settings.jump.wall_kick - dot(own, away)))
        context.jump(own)
        motor.facing = heading_of(own) if context.intent.facing is None else motor.facing
        memory.grace = _NO_WALL
        context.events.append(Event.WALL_KICK)


def _nearest_wall(context: Context) -> Contact | None:
    motor = context.motor
    for contact in motor.distinct(motor.contacts(motor.position, motor.capsule, _KICK_REACH)):
        # The wall that was just kicked is still in reach for a tick or two.
        leaving = dot(sub(motor.velocity, motor.velocity_at(contact)), unit(flat(contact.normal)))
        is_wall = contact.solid.kickable and _MIN_WALL_Z < contact.normal[2] < _MAX_WALL_Z
        if is_wall and leaving < context.settings.jump.wall_kick / 2 and not motor.is_riser(contact):
            return contact
    return None


@dataclass
class AirJumpMemory:
    used: int = 0  # How many there have been since the last landing or grab.


class AirJump(Action):
    """Full jumps in mid-air, up to `jump.air_jumps` of them."""

    name = "air_jump"
    memory: AirJumpMemory

    def __init__(self) -> None:
        self.memory = AirJumpMemory()

    def is_on(self, settings: Settings) -> bool:
        return settings.jump.air_jumps > 0 and settings.jump.height > 0

    def act(self, context: Context) -> None:
        if context.wants_jump and "air_jump" in context.allowed and self.memory.used < context.settings.jump.air_jumps:
            motor = context.motor
            # A body that already rises faster, as from a launch pad, would spend the jump for nothing.
            if not motor.grounded and motor.velocity[2] - motor.kept_velocity[2] < context.flight.take_off_speed:
                self.memory.used += 1
                context.jump()
                context.events.append(Event.AIR_JUMP)

    def on_refill(self, context: Context) -> None:
        self.memory.used = 0
