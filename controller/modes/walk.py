"""Walking: from the controls to a velocity along the ground."""

from __future__ import annotations

from math import atan, degrees, exp, hypot, log

from ..geometry.solver import nearest_free
from ..motor.motor import Motor
from ..settings import MoveSettings
from ..vec import (
    ZERO,
    Vec,
    add,
    along,
    capped,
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
    wrap_angle,
)
from .base import MovementMode
from .context import Context
from .intent import AIR, GROUND, ON_GROUND

_EXTRA_SPEED = 1e-6  # A speed that is over the wanted one by less than this is rounding.
_NEXT_WALL = 0.15  # The second wall of a corner steers the body from this far off.
_MAX_WALL_BOOST = 2.0  # At 30° off head-on, this doubles the half of the speed that is left along a wall.
_PIVOT_SPEED = 0.2  # A body that follows its facing turns on the spot while it is under this share of move.speed.


class Walk(MovementMode):
    """Standing, walking and running on the ground."""

    name = GROUND

    def next_mode(self, context: Context) -> str | None:
        return None if context.motor.grounded else AIR

    def act(self, context: Context) -> None:
        """An updraft that is stronger than gravity lifts the body off the ground."""
        if context.wind[2] > context.flight.rise_gravity and context.mode in ON_GROUND:
            motor = context.motor
            motor.take_off(sub(motor.velocity, motor.support_velocity))

    def step(self, context: Context) -> None:
        motor, settings, dt = context.motor, context.settings.move, context.dt
        # On slippery ground, the feet accelerate and brake the body as if the tick were shorter.
        grip_time = ground_friction(motor) * dt
        before = after = motor.ground_velocity
        if context.wind is not ZERO:
            after = along(before, flat(context.wind), dt)
        if settings.friction or settings.follow_facing:
            after = _with_friction_or_facing(context, after, grip_time)
        elif context.wish == ZERO:
            after = toward(after, ZERO, settings.deceleration * grip_time)
        else:
            wanted = _wanted_velocity(context)
            after = _steered(after, wanted, settings.acceleration * grip_time, settings.deceleration * grip_time)
        if hypot(*after) + hypot(*motor.support_velocity) > settings.max_speed:
            before, after = within_max_speed(context, before), within_max_speed(context, after)
        motor.ground_velocity = after
        motor.move_along_ground(lerp(before, after, 0.5), context.wish)


def run_at(context: Context, mean: Vec, final: Vec, wish: Vec = ZERO) -> Vec:
    """Go along the ground for one tick at a mean velocity, and end it at a final one, both within `move.max_speed`.

    Returns the final velocity as it was before any wall took from it.
    """
    context.motor.ground_velocity = final = within_max_speed(context, final)
    context.motor.move_along_ground(within_max_speed(context, mean), wish)
    return final


def ground_friction(motor: Motor) -> float:
    """The friction of what the body stands on."""
    support = motor.support
    return support.friction if support else 1.0


def top_speed(context: Context) -> float:
    """The speed that full input gives on level ground, when crouching, sprinting or neither."""
    move = context.settings.move
    if context.motor.crouched:
        return move.speed * move.crouch_factor
    return move.speed * move.sprint_factor if context.intent.sprint else move.speed


def _with_friction_or_facing(context: Context, velocity: Vec, grip_time: float) -> Vec:
    """The velocity at the end of the tick, where `move.friction` or `move.follow_facing` is on."""
    move = context.settings.move
    if context.wish == ZERO:
        return scale(unit(velocity), _coasted(move, length(velocity), grip_time))
    wanted = _wanted_velocity(context)
    if move.follow_facing and not context.motor.walls:
        velocity, wanted = _along_the_facing(context, velocity, wanted, grip_time)
    if not move.friction:
        return _steered(velocity, wanted, move.acceleration * grip_time, move.deceleration * grip_time)
    # Input pushes only along its own direction, and friction alone takes the speed across it.
    way, top = unit(wanted), length(wanted)
    ahead = dot(velocity, way)
    across = along(velocity, way, -ahead)
    if ahead > top:
        ahead = max(top, _coasted(move, ahead, grip_time))
    else:
        limit = move.acceleration / move.friction
        ahead = min(top, limit + (ahead - limit) * exp(-move.friction * grip_time))
    steered = along(scale(unit(across), _coasted(move, length(across), grip_time)), way, ahead)
    return capped(steered, max(top, length(velocity)))


def _coasted(move: MoveSettings, speed: float, seconds: float) -> float:
    """Friction brakes in proportion to the speed, until the deceleration is the stronger of the two."""
    if move.friction * speed > move.deceleration:
        slow, left = move.deceleration / move.friction, speed * exp(-move.friction * seconds)
        if left >= slow:
            return left
        speed, seconds = slow, seconds - log(speed / slow) / move.friction
    return max(0.0, speed - move.deceleration * seconds)


def _along_the_facing(context: Context, velocity: Vec, wanted: Vec, grip_time: float) -> tuple[Vec, Vec]:
    """The velocity, turned as the body will turn in this tick, and the wanted one, along the new facing."""
    motor, move, goal = context.motor, context.settings.move, heading_of(context.wish)
    if length(velocity) < _PIVOT_SPEED * move.speed * length(context.wish):
        motor.facing = goal
    facing = turn_toward(motor.facing, goal, move.turn_rate * context.dt)
    turn = wrap_angle(facing - motor.facing) * min(1.0, grip_time / context.dt)  # On ice, the travel lags behind.
    return scale(direction(heading_of(velocity) + turn), length(velocity)), scale(direction(facing), length(wanted))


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


def within_max_speed(context: Context, velocity: Vec) -> Vec:
    """A platform may be faster than the cap on speed, but running on it then adds nothing."""
    carry = flat(context.motor.support_velocity)
    return sub(capped(add(velocity, carry), max(context.settings.move.max_speed, length(carry))), carry)


def _wanted_velocity(context: Context) -> Vec:
    """The velocity that the input asks for, with the effects of `move.wall_slide` and of the slope."""
    motor, move, slope = context.motor, context.settings.move, context.settings.slope
    speed = top_speed(context)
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
