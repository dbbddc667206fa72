"""Rising, falling, and sliding down what is too steep to stand on."""

from __future__ import annotations

from math import copysign, exp, sqrt

from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, along, capped, dot, flat, length, scale, sub, unit
from .base import MovementMode
from .context import Context
from .intent import AIR, GROUND, SLIDE, Event
from .jump import Jump, JumpMemory

_BUMP_SPEED = 1.0  # Losing less upward speed than this to a ceiling is no event.
_MIN_BOUNCE = 1.5  # A bounce that would be slower than this is a landing, so that bounces die out.


class Air(MovementMode):
    name: str = AIR

    def next_mode(self, context: Context) -> str | None:
        return GROUND if context.motor.grounded else None

    def step(self, context: Context) -> None:
        motor, dt = context.motor, context.dt
        jump, (x, y, upward) = context.action("jump", Jump).memory, motor.velocity
        before = capped((x, y, 0.0), context.settings.move.max_speed)
        after = _steered(context, before, self.wish(context))
        if context.wind is not ZERO:
            after = capped(along(after, flat(context.wind), dt), context.settings.move.max_speed)
        rise, final = _rise(context, jump, upward)

        motor.velocity = (after[0], after[1], final)
        moved = motor.move_through_air(((before[0] + after[0]) / 2 * dt, (before[1] + after[1]) / 2 * dt, rise))
        if moved.landing:
            jump.speed, jump.coyote, jump.rebounding = 0.0, context.settings.jump.coyote_time, False
            context.events.append(Event.LAND)
            if motor.support and motor.support.bounce and not motor.crouched:
                # The share that is left is of the distance, and the speed's square is what changes evenly with that.
                at_contact = sqrt(final**2 + (upward**2 - final**2) * moved.left)
                _bounce(context, jump, (after[0], after[1], copysign(at_contact, final)), motor.support.bounce)
        elif final > 0 and (lost := final - motor.velocity[2]) > 1e-6:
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


def _rise(context: Context, jump: JumpMemory, upward: float) -> tuple[float, float]:
    """The height that is gained in this tick, and the upward speed at its end."""
    flight = context.flight
    if jump.speed and not context.intent.jump:
        # Letting go takes from the jump's own speed, and never from a lift's or a launch pad's.
        upward -= jump.speed * (1 - sqrt(context.settings.jump.release_height))
        jump.speed = 0.0
    if jump.rebounding:
        # With a fall that is quicker than the rise, each bounce would otherwise go higher than the one before.
        flight, jump.rebounding = flight._replace(rise_gravity=flight.fall_gravity), upward > 0
    jump.speed = max(0.0, jump.speed - flight.rise_gravity * context.dt)
    return flight.advance(upward, context.dt, context.wind[2])


def _bounce(context: Context, jump: JumpMemory, velocity: Vec, share: float) -> None:
    """Take off again from the ground that the body has just landed on with this velocity."""
    motor = context.motor
    own, normal = sub(velocity, motor.support_velocity), motor.support_normal
    impact = -dot(own, normal)
    rebound = min(share * impact, context.flight.terminal_speed)
    if rebound > _MIN_BOUNCE:
        motor.take_off(along(own, normal, impact + rebound))
        jump.rebounding = True
        if rebound > context.flight.take_off_speed:  # A jump from here would add nothing, and could be cut short.
            jump.coyote = -1.0
        context.events.append(Event.BOUNCE)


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
