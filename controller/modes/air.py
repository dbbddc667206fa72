"""Rising, falling, and sliding down what is too steep to stand on."""

from __future__ import annotations

from math import exp, sqrt

from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, along, capped, dot, flat, length, scale, unit
from .base import MovementMode
from .context import Context
from .intent import AIR, GROUND, SLIDE, Event
from .jump import Jump

_BUMP_SPEED = 1.0  # Losing less upward speed than this to a ceiling is no event.


class Air(MovementMode):
    name: str = AIR

    def next_mode(self, context: Context) -> str | None:
        return GROUND if context.motor.grounded else None

    def step(self, context: Context) -> None:
        motor, flight, dt = context.motor, context.flight, context.dt
        jump, (x, y, upward) = context.action("jump", Jump).memory, motor.velocity
        before = capped((x, y, 0.0), context.settings.move.max_speed)
        after = _steered(context, before, self.wish(context))
        if jump.speed and not context.intent.jump:
            # Letting go takes from the jump's own speed, and never from a lift's or a launch pad's.
            upward -= jump.speed * (1 - sqrt(context.settings.jump.release_height))
            jump.speed = 0.0
        rise, upward = flight.advance(upward, dt)
        jump.speed = max(0.0, jump.speed - flight.rise_gravity * dt)

        motor.velocity = (after[0], after[1], upward)
        moved = motor.move_through_air(((before[0] + after[0]) / 2 * dt, (before[1] + after[1]) / 2 * dt, rise))
        if moved.landed:
            jump.speed, jump.coyote = 0.0, context.settings.jump.coyote_time
            context.events.append(Event.LAND)
        elif upward > 0 and (lost := upward - motor.velocity[2]) > 1e-6:
            jump.speed = max(0.0, jump.speed - lost)
            if lost > _BUMP_SPEED:
                context.events.append(Event.BUMP)
        context.change_mode(GROUND if motor.grounded else SLIDE if moved.sliding else AIR)

    def wish(self, context: Context) -> Vec:
        return context.wish


class Slide(Air):
    name = SLIDE

    def wish(self, context: Context) -> Vec:
        """Pushing uphill does nothing. It would otherwise hold the body on the slope."""
        downhill = unit(flat(context.motor.support_normal))
        return nearest_free(context.wish, [(downhill, 0.0)]) or ZERO


def _steered(context: Context, velocity: Vec, wish: Vec) -> Vec:
    """The horizontal velocity at the end of the tick."""
    move = context.settings.move
    if move.air_drag:
        velocity = scale(velocity, exp(-move.air_drag * context.dt))
    way, push = unit(wish), length(wish)
    gain = min(move.air_acceleration * push * context.dt, move.speed * push - dot(velocity, way))
    if gain <= 0:
        return velocity
    return capped(along(velocity, way, gain), min(move.max_speed, max(move.speed, length(velocity))))
