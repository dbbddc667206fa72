"""Walking: from the controls to a velocity along the ground."""

from __future__ import annotations

from math import atan, degrees, hypot

from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, add, along, capped, dot, flat, length, lerp, scale, sub, toward, unit
from .base import MovementMode
from .context import Context
from .intent import AIR, GROUND

_EXTRA_SPEED = 1e-6  # A speed that is over the wanted one by less than this is rounding.
_NEXT_WALL = 0.15  # The second wall of a corner steers the body from this far off.
_MAX_WALL_BOOST = 2.0  # At 30° off head-on, this doubles the half of the speed that is left along a wall.


class Walk(MovementMode):
    name = GROUND

    def next_mode(self, context: Context) -> str | None:
        return None if context.motor.grounded else AIR

    def act(self, context: Context) -> None:
        if context.wind[2] > context.flight.rise_gravity and context.mode == GROUND:
            motor = context.motor
            motor.take_off(sub(motor.velocity, motor.support_velocity))

    def step(self, context: Context) -> None:
        motor, settings, dt = context.motor, context.settings.move, context.dt
        support = motor.support
        grip = support.friction * dt if support else dt
        before = after = motor.ground_velocity
        if context.wind is not ZERO:
            after = along(before, flat(context.wind), dt)
        if context.wish == ZERO:
            after = toward(after, ZERO, settings.deceleration * grip)
        else:
            after = _steered(
                after, _wanted_velocity(context), settings.acceleration * grip, settings.deceleration * grip
            )
        if hypot(*after) + hypot(*motor.support_velocity) > settings.max_speed:
            before, after = _under_the_cap(context, before), _under_the_cap(context, after)
        motor.ground_velocity = after
        motor.move_along_ground(lerp(before, after, 0.5), context.wish)


def _steered(velocity: Vec, wanted: Vec, most_change: float, most_loss: float) -> Vec:
    """Steering along with extra speed sheds it no faster than letting go of the controls would."""
    steered = toward(velocity, wanted, most_change)
    if (
        most_loss < most_change
        and (speed := length(velocity)) > length(wanted) + _EXTRA_SPEED
        and dot(velocity, wanted) > 0
    ):
        return scale(unit(steered), max(length(steered), speed - most_loss))
    return steered


def _under_the_cap(context: Context, velocity: Vec) -> Vec:
    """A platform may be faster than the cap on speed, but running on it then adds nothing."""
    carry = flat(context.motor.support_velocity)
    return sub(capped(add(velocity, carry), max(context.settings.move.max_speed, length(carry))), carry)


def _wanted_velocity(context: Context) -> Vec:
    motor, move, slope = context.motor, context.settings.move, context.settings.slope
    speed = move.speed * (move.crouch_factor if motor.crouched else move.sprint_factor if context.intent.sprint else 1)
    way = wish = context.wish
    if walls := motor.walls:
        if move.wall_slide:
            # The speed that is kept along one wall of a wide corner would throw the body against the other.
            walls += tuple(motor.walls_within(_NEXT_WALL))
        way = nearest_free(wish, [(wall, 0.0) for wall in walls]) or ZERO
        if way != ZERO and move.wall_slide:
            boost = min(_MAX_WALL_BOOST, length(wish) / length(way))
            wish = along(wish, way, move.wall_slide * (boost - 1))
    normal = motor.slope_normal
    if normal[2] < 1 and slope.limit:
        share = degrees(atan(-dot(normal, way) / (normal[2] * (hypot(*way) or 1.0)))) / slope.limit
        speed *= 1 + ((slope.uphill_speed if share > 0 else slope.downhill_speed) - 1) * min(1.0, abs(share))
    return scale(wish, speed)
