"""Rising, falling, and sliding down what is too steep to stand on."""

from __future__ import annotations

from dataclasses import dataclass
from math import copysign, exp, sqrt

from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, add, along, capped, dot, flat, length, scale, sub, unit
from .air_brake import AirBrake
from .base import MovementMode
from .context import Context
from .intent import AIR, GROUND, SLIDE, Event
from .jump import EXPIRED, Jump, JumpMemory

_BUMP_SPEED = 1.0  # Losing less upward speed than this to a ceiling is no event.
_MIN_LOSS = 1e-6  # Losing less than this is rounding.
_LONG_AGO = -1e6
_SETTLING_TIME = 0.1  # On rough ground a body can touch down several times within this, and lands only once.
_MIN_BOUNCE = 1.5  # A bounce that would be slower than this is a landing, so that bounces die out.


@dataclass
class AirMemory:
    touched_down: float = _LONG_AGO  # The time of the last touch, unless the body has jumped or bounced since.


class Air(MovementMode):
    """Rising and falling. Steering and gravity work relative to the velocity that was kept from the last platform."""

    name = AIR
    memory: AirMemory

    def __init__(self) -> None:
        self.memory = AirMemory()

    def next_mode(self, context: Context) -> str | None:
        return GROUND if context.motor.grounded else None

    def step(self, context: Context) -> None:
        self.fly(context, context.wish)

    def fly(self, context: Context, wish: Vec) -> None:
        """Move through one tick of flight, steered by `wish`, and change to the mode that the tick ends in."""
        motor, dt, jump = context.motor, context.dt, context.action("jump", Jump).memory
        (x, y, upward), max_speed = motor.velocity, context.settings.move.max_speed
        before = capped((x, y, 0.0), max_speed)
        after = _steered(context, before, wish)
        after = capped(after if context.wind is ZERO else along(after, flat(context.wind), dt), max_speed)
        rise, final = _rise(context, jump, upward)
        if jump.speed:
            self.memory.touched_down = _LONG_AGO

        motor.velocity, lift = (after[0], after[1], final), motor.kept_velocity[2]
        moved = motor.move_through_air(((before[0] + after[0]) / 2 * dt, (before[1] + after[1]) / 2 * dt, rise))
        if moved.landing:
            # `moved.left` is a share of the distance, and under gravity the speed's square is linear in the distance.
            at_contact = sqrt(final**2 + (upward**2 - final**2) * moved.left)
            self._land(context, jump, (after[0], after[1], copysign(at_contact, final)))
        elif final > lift and (lost := final - motor.velocity[2]) > _MIN_LOSS:
            jump.speed = max(0.0, jump.speed - lost)
            if lost > _BUMP_SPEED:
                context.events.append(Event.BUMP)
        context.change_mode(GROUND if motor.grounded else SLIDE if moved.sliding else AIR)

    def _land(self, context: Context, jump: JumpMemory, velocity: Vec) -> None:
        motor = context.motor
        jump.speed, jump.coyote, jump.rebounding = 0.0, context.settings.jump.coyote_time, False
        if abs(context.time - self.memory.touched_down) > _SETTLING_TIME:
            context.events.append(Event.LAND)
        if motor.support and motor.support.bounce and not motor.crouched:
            _bounce(context, jump, velocity, motor.support.bounce)
        self.memory.touched_down = _LONG_AGO if jump.rebounding else context.time


class Slide(MovementMode):
    """Sliding down a slope that is too steep to stand on. It is a fall that the slope deflects."""

    name = SLIDE

    def __init__(self, air: Air) -> None:
        self._air = air

    def next_mode(self, context: Context) -> str | None:
        return GROUND if context.motor.grounded else None

    def step(self, context: Context) -> None:
        """Pushing uphill does nothing. It would otherwise hold the body on the slope."""
        downhill = unit(flat(context.motor.support_normal))
        self._air.fly(context, nearest_free(context.wish, [(downhill, 0.0)]) or ZERO)


def _rise(context: Context, jump: JumpMemory, upward: float) -> tuple[float, float]:
    """The height that is gained in this tick, and the upward speed at its end."""
    flight, lift = context.flight, context.motor.kept_velocity[2]
    if jump.speed and not context.intent.jump:
        # Letting go takes from the jump's own speed, and never from a lift's or a launch pad's.
        upward -= min(jump.speed, max(0.0, upward - lift)) * (1 - sqrt(context.settings.jump.release_height))
        jump.speed = 0.0
    if jump.rebounding:
        # With a fall that is quicker than the rise, each bounce would otherwise go higher than the one before.
        flight, jump.rebounding = flight._replace(rise_gravity=flight.fall_gravity), upward > lift
    if lift:  # The terminal speed is still the one through the world.
        flight = flight._replace(terminal_speed=max(0.0, flight.terminal_speed + lift))
    hang = context.settings.jump.hang if context.intent.jump else 1.0
    rise, final = flight.advance(upward - lift, context.dt, context.wind[2], hang)
    if jump.speed:
        left = jump.speed - flight.rise_gravity * context.dt
        jump.speed = max(0.0, left if hang == 1 else flight.advance(jump.speed, context.dt, 0.0, hang)[1])
    return rise + lift * context.dt, final + lift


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
            jump.coyote = EXPIRED
        context.events.append(Event.BOUNCE)


def _steered(context: Context, velocity: Vec, wish: Vec) -> Vec:
    """The horizontal velocity at the end of the tick."""
    move, motor = context.settings.move, context.motor
    if move.air_drag:
        left, (x, y, z) = exp(-move.air_drag * context.dt), motor.kept_velocity
        velocity, motor.kept_velocity = scale(velocity, left), (x * left, y * left, z)
    if wish == ZERO:
        braking = move.air_deceleration and context.mode == AIR  # On a steep slope, it would hold the body up.
        return context.action("air_brake", AirBrake).braked(context, velocity) if braking else velocity
    kept = ZERO if motor.kept_velocity == ZERO else capped(flat(motor.kept_velocity), move.max_speed)
    own, way, push = sub(velocity, kept), unit(wish), length(wish)
    gain = min(move.air_acceleration * push * context.dt, (move.air_speed or move.speed) * push - dot(own, way))
    if gain <= 0:
        return velocity
    if move.air_gain:
        return along(velocity, way, gain)
    return add(kept, capped(along(own, way, gain), max(move.speed, move.air_speed, length(own))))
