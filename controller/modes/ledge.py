"""Catching a ledge from the air."""

from __future__ import annotations

from ..collision.queries import Collider
from ..motor.motor import Motor
from ..settings import Settings
from ..vec import ZERO, along, dot, flat, heading_of, length, scale, sub, turn_toward, unit
from .base import Action
from .climb import Climb
from .context import Context
from .grip import FIRM_PUSH, in_one_piece
from .intent import AIR, CLIMB, MANTLE, SLIDE
from .jump import Jump
from .mantle import Mantle

_REACH = 0.1  # A wall is caught from this far off, since an uneven one is touched only now and then.
_MIN_WALL_Z = -0.85  # The head may meet the lower edge of a slab, but a face that leans further is a ceiling.
_STEERING_IN = -0.5  # The input must be within 60° of head-on, so that brushing past a wall catches nothing.
_STEP_MARGIN = 0.01  # A top that is within this of the step height still counts as a step.
_BEFORE_THE_WALL = 0.05  # A tread is looked for this far in front of what may be a stair's edge.
_POINT = Collider(0.0, 0.0, Motor.SKIN)


class LedgeGrab(Action):
    """Starts a mantle from the air, except at a top that the jump will clear by itself or that is only a step."""

    name = "ledge_grab"

    def is_on(self, settings: Settings) -> bool:
        return settings.climb.ledges

    def act(self, context: Context) -> None:
        motor = context.motor
        if context.mode in (AIR, SLIDE):
            if length(context.wish) > FIRM_PUSH and not context.action(CLIMB, Climb).memory.pause:
                _try_to_catch(context)
        elif context.mode == MANTLE:
            ahead = heading_of(scale(motor.support_normal, -1))
            motor.facing = turn_toward(motor.facing, ahead, context.settings.move.turn_rate * context.dt)


def _try_to_catch(context: Context) -> None:
    motor, way = context.motor, unit(context.wish)
    for wall in motor.distinct(motor.contacts(motor.position, motor.capsule, _REACH)):
        outward = unit(flat(wall.normal))
        if not _MIN_WALL_Z < wall.normal[2] < motor.min_ground_normal_z or dot(way, outward) > _STEERING_IN:
            continue
        if not wall.solid.grabbable or outward == ZERO or not in_one_piece(context, motor.position, motor.capsule):
            return
        down_a_step = (0.0, 0.0, -context.settings.body.step_height - _STEP_MARGIN)
        if motor.sweep(along(wall.point, outward, _BEFORE_THE_WALL), down_a_step, _POINT):
            continue
        upward = max(0.0, motor.velocity[2] - motor.velocity_at(wall)[2])
        rise_left = upward**2 / (2 * context.flight.rise_gravity)
        distance = dot(sub(motor.position, wall.point), outward)
        if context.action(MANTLE, Mantle).try_at(context, outward, distance, too_low=rise_left):
            context.action("jump", Jump).cancel()
            return
