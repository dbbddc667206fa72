"""The jumps that settings switch on: again on landing, off a wall, and in mid-air."""

from __future__ import annotations

from dataclasses import dataclass

from ..collision.queries import Contact
from ..settings import Settings
from ..vec import ZERO, Vec, along, direction, dot, flat, heading_of, scale, sub, unit
from .base import Action
from .context import Context
from .intent import AIR, ON_GROUND, SLIDE, Event
from .jump import EXPIRED, Jump, has_touched_down

_KICK_REACH = 0.15  # A wall is kicked from this far off, so a press just before touching it counts.
_MIN_WALL_Z, _MAX_WALL_Z = -0.7, 0.35  # A face whose normal has a lower Z is a ceiling, and a higher one a slope.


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
        if self.memory.landed and context.intent.jump and context.mode in ON_GROUND:
            # The ground velocity is the horizontal one that the body landed with, even on a slope.
            run, normal = context.motor.ground_velocity, context.motor.support_normal
            jump = context.action("jump", Jump)
            jump.start(context, (run[0], run[1], -dot(normal, run) / normal[2]), jump.speed_from(context, run))

    def end_tick(self, context: Context) -> None:
        self.memory.landed = Event.LAND in context.events


@dataclass
class WallKickMemory:
    away: float = 0.0  # The heading that leads away from the last wall.
    grace: float = EXPIRED  # The seconds for which that wall can still be kicked.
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
        if context.mode not in (AIR, SLIDE):
            memory.grace = EXPIRED
            return
        jump = context.action("jump", Jump)
        wall = _nearest_wall(context) if jump.wanted or motor.walls else None
        if wall:
            memory.away, memory.wall_velocity = heading_of(wall.normal), motor.velocity_at(wall)
            memory.grace = context.settings.jump.coyote_time
        elif memory.grace >= 0:
            memory.grace -= context.dt
        if jump.wanted and (wall or (memory.grace >= 0 and dot(context.wish, direction(memory.away)) > 0)):
            self._kick(context, jump)

    def _kick(self, context: Context, jump: Jump) -> None:
        """The speed along the wall is kept, and a moving wall is left as a platform is."""
        motor, memory, away = context.motor, self.memory, direction(self.memory.away)
        motor.kept_velocity = scale(memory.wall_velocity, context.settings.platform.keep_velocity)
        own = flat(sub(motor.velocity, motor.kept_velocity))
        own = along(own, away, max(0.0, context.settings.jump.wall_kick - dot(own, away)))
        jump.start(context, own)
        motor.facing, memory.grace = heading_of(own), EXPIRED
        context.events.append(Event.WALL_KICK)


def _nearest_wall(context: Context) -> Contact | None:
    motor = context.motor
    for contact in motor.distinct(motor.contacts(motor.position, motor.capsule, _KICK_REACH)):
        # The wall that was just kicked is still in reach for a tick or two.
        leaving = dot(sub(motor.velocity, motor.velocity_at(contact)), unit(flat(contact.normal)))
        is_wall = contact.solid.kickable and _MIN_WALL_Z < contact.normal[2] < _MAX_WALL_Z
        if is_wall and leaving < context.settings.jump.wall_kick / 2:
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
        if context.mode == AIR and self.memory.used < context.settings.jump.air_jumps:
            motor, jump = context.motor, context.action("jump", Jump)
            # A body that already rises faster, as from a launch pad, would spend the jump for nothing.
            if jump.wanted and motor.velocity[2] - motor.kept_velocity[2] < context.flight.take_off_speed:
                self.memory.used += 1
                jump.start(context)
                context.events.append(Event.AIR_JUMP)

    def end_tick(self, context: Context) -> None:
        if self.memory.used and has_touched_down(context):
            self.memory.used = 0
