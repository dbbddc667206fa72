"""Walking: from the controls to a velocity along the ground."""

from __future__ import annotations

from math import atan, degrees, exp, hypot, log

from ..geometry.solver import nearest_free
from ..settings import MoveSettings
from ..vec import (
    ZERO,
    Vec,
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
from .base import Context, MovementMode
from .intent import Mode

_EXTRA_SPEED = 1e-6  # A speed that is over the wanted one by less than this is rounding.
_NEXT_WALL = 0.15  # The second wall of a corner steers the body from this far off.
_MAX_WALL_BOOST = 2.0  # At 30° off head-on, this doubles the half of the speed that is left along a wall.
_PIVOT_SPEED = 0.2  # A body that follows its facing turns on the spot while it is under this share of move.speed.


class Walk(MovementMode):
    """Standing, walking and running on the ground."""

    name = Mode.GROUND
    allows = frozenset({"jump", "dash", "skid", "crouch", "crouch_slide", "climb", "swim", "updraft", "ease_past"})

    def next_mode(self, context: Context) -> str | None:
        return None if context.motor.grounded else Mode.AIR

    def act(self, context: Context) -> None:
        """An updraft that is stronger than gravity lifts the body off the ground."""
        if context.wind[2] > context.flight.rise_gravity and "updraft" in context.allowed and context.motor.grounded:
            motor = context.motor
            motor.take_off(sub(motor.velocity, motor.support_velocity))

    def step(self, context: Context) -> None:
        motor, settings, dt = context.motor, context.settings.move, context.dt
        # On slippery ground, the feet accelerate and brake the body as if the tick were shorter.
        grip_time = motor.friction * dt
        before = after = motor.ground_velocity
        if context.wind is not ZERO:
            after = along(before, flat(context.wind), dt)
        if context.settings.slope.slip and (pull := _slip(context)) != ZERO:
            after = along(after, pull, dt)
            if context.wish != ZERO:
                after = _steered(after, _wanted_velocity(context), settings.acceleration * grip_time, 0.0)
        elif settings.friction or settings.follow_facing:
            after = _with_friction_or_facing(context, after, grip_time)
        elif context.wish == ZERO:
            after = toward(after, ZERO, settings.deceleration * grip_time)
        else:
            wanted = _wanted_velocity(context)
            after = _steered(after, wanted, settings.acceleration * grip_time, settings.deceleration * grip_time)
        motor.run_at(lerp(before, after, 0.5), after, context.wish)


def _slip(context: Context) -> Vec:
    """The acceleration down a slippery slope: the part of gravity's pull that friction can't hold."""
    normal, friction = context.motor.slope_normal, context.motor.friction
    if friction >= 1 or context.motor.support_normal[2] == 1:  # Each tread of an icy stair is level.
        return ZERO
    share = length(flat(normal)) - friction * normal[2]
    return scale(unit(flat(normal)), share * context.flight.fall_gravity) if share > 0 else ZERO


def _with_friction_or_facing(context: Context, velocity: Vec, grip_time: float) -> Vec:
    """The velocity at the end of the tick, where `move.friction` or `move.follow_facing` is on."""
    move = context.settings.move
    if context.wish == ZERO:
        return scale(unit(velocity), _coasted(move, length(velocity), grip_time))
    wanted = _wanted_velocity(context)
    if move.follow_facing and not context.motor.walls and context.intent.facing is None:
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


def _wanted_velocity(context: Context) -> Vec:
    """The velocity that the input asks for, with the effects of `move.wall_slide` and of the slope.

    A velocity that the intent gives is taken as it is, so that an animation's feet don't slip.
    """
    motor, move, slope = context.motor, context.settings.move, context.settings.slope
    speed = context.top_speed
    way = wish = context.wish
    if context.wanted_velocity:
        return scale(wish, speed)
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
    return (wish[0] * speed, wish[1] * speed, wish[2] * speed)
