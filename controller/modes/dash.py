"""The dash: a level burst at a steady speed."""

from __future__ import annotations

from dataclasses import dataclass

from ..settings import Settings
from ..vec import ZERO, Vec, add, capped, direction, dot, flat, heading_of, lerp, scale, sub
from .base import Context, MovementMode
from .intent import Event, Mode

_ROUNDING = 1e-9  # A timer that is a whole number of ticks long must not run for one tick more.
_MIN_HEADWAY = 0.25  # A wall that leaves less than this share of the speed was met head-on, and ends the dash.


@dataclass
class DashMemory:
    heading: float = 0.0
    left: float = 0.0  # The seconds that the dash still has to run.
    wait: float = 0.0  # The seconds before the next one can start.
    spent: bool = False  # One has started in the air since the last landing or grab.


class Dash(MovementMode):
    """On the ground it follows the ground. Ice, wind and gravity don't change it, and a platform's speed adds to it."""

    name = Mode.DASH
    allows = frozenset({"swim"})
    faces_travel = False
    memory: DashMemory

    def __init__(self) -> None:
        self.memory = DashMemory()

    def is_on(self, settings: Settings) -> bool:
        return settings.dash.distance > 0

    def act(self, context: Context) -> None:
        memory = self.memory
        if context.mode == self.name:
            if context.wants_jump and context.can_jump:
                context.jump(self._exit_velocity(context, context.settings.dash.jump_speed))
        elif memory.wait > _ROUNDING:
            memory.wait -= context.dt
        elif context.intent.dash and context.pressed("dash") and self.name in context.allowed and not memory.spent:
            context.change_mode(self.name)

    def on_refill(self, context: Context) -> None:
        self.memory.spent = False

    def on_push(self, context: Context, impulse: Vec) -> bool:
        """The next tick of the dash would wipe the impulse out, so the dash ends."""
        self.memory.left = 0.0
        return False

    def next_mode(self, context: Context) -> str | None:
        return None if self.memory.left > _ROUNDING else Mode.GROUND if context.motor.grounded else Mode.AIR

    def enter(self, context: Context) -> None:
        motor, memory = context.motor, self.memory
        memory.heading = motor.facing if context.wish == ZERO else heading_of(context.wish)
        motor.facing = memory.heading if context.intent.facing is None else motor.facing
        memory.left, memory.spent = context.settings.dash.duration, not motor.grounded
        context.events.append(Event.DASH)

    def exit(self, context: Context) -> None:
        self.memory.left, self.memory.wait = 0.0, context.settings.dash.cooldown

    def _exit_velocity(self, context: Context, share: float) -> Vec:
        """The velocity after the dash. Steering along with it keeps at least the speed of a run."""
        dash, way = context.settings.dash, direction(self.memory.heading)
        running = context.top_speed * dot(context.wish, way)
        return scale(way, min(dash.distance / dash.duration, max(share * dash.distance / dash.duration, running)))

    def step(self, context: Context) -> None:
        motor, memory, dash, dt = context.motor, self.memory, context.settings.dash, context.dt
        way, seconds = direction(memory.heading), min(dt, memory.left)
        memory.left -= seconds
        full, kept = scale(way, dash.distance / dash.duration), self._exit_velocity(context, dash.exit_speed)
        final = full if memory.left > _ROUNDING else kept
        mean = lerp(final, full, seconds / dt)  # The dash may end part of the way through the tick.
        unblocked = motor.run_at(mean, final, way) if motor.grounded else _fly(context, mean, final, dt - seconds)
        if context.intent.facing is not None:
            context.turn_to(context.intent.facing)

        own = motor.own_velocity
        if motor.rebounding:  # The next tick of the dash would wipe the bounce out.
            memory.left = 0.0
        elif memory.left > _ROUNDING and dot(own, way) < _MIN_HEADWAY * dot(unblocked, way):
            memory.left = 0.0
            motor.push(sub(capped(own, context.top_speed), own))
            context.events.append(Event.BONK)


def _fly(context: Context, mean: Vec, final: Vec, falling: float) -> Vec:
    """Go through the air for one tick, falling only for its last `falling` seconds.

    Returns the body's own final velocity as it was before any wall took from it.
    """
    motor, cap = context.motor, context.settings.move.max_speed
    motor.kept_velocity = drift = flat(motor.kept_velocity)
    mean, final = capped(add(mean, drift), cap), capped(add(final, drift), cap)
    rise, upward = context.flight.advance(0.0, falling)
    motor.velocity = (final[0], final[1], upward)
    motor.mount_step(scale(mean, context.dt))
    motor.move_through_air((mean[0] * context.dt, mean[1] * context.dt, rise), add_wind=False)
    return sub(final, drift)
