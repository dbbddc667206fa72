"""Catching a ledge from the air, or a bank from the water."""

from __future__ import annotations

from ...settings import Settings
from ...vec import ZERO, Z, along, dot, flat, length, sub, unit
from ..base import Action, Context
from ..intent import Mode
from .climb import Climb
from .grip import FIRM_PUSH, in_one_piece
from .mantle import Mantle

_REACH = 0.1  # A wall is caught from this far off, since an uneven one is touched only now and then.
_MIN_WALL_Z = -0.85  # The head may meet the lower edge of a slab, but a face that leans further is a ceiling.
_STEERING_IN = -0.5  # The input must be within 60° of head-on, so that brushing past a wall catches nothing.
_HEIGHT_MARGIN = 0.01  # A bank that is exactly at the limit is within it.


class LedgeGrab(Action):
    """Starts a mantle from the air, except at a top that the jump will clear by itself or that is only a step."""

    name = "ledge_grab"

    def is_on(self, settings: Settings) -> bool:
        return settings.climb.ledges

    def act(self, context: Context) -> None:
        if self.name in context.allowed and not context.motor.grounded:
            _try_to_catch(context)


class BankGrab(Action):
    """Starts a mantle from the surface of water: onto a low bank by steering into it, and a higher one with jump."""

    name = "bank_grab"

    def act(self, context: Context) -> None:
        if self.name not in context.allowed or context.wish == ZERO:
            return
        motor, size, swim = context.motor, context.settings.body, context.settings.swim
        chest = swim.depth * size.height / 2
        water = motor.water_at(along(motor.position, Z, chest))
        if water and chest + water.depth < size.height and not context.intent.crouch:
            over_water = swim.bank_height if context.intent.jump else min(swim.bank_height, size.step_height)
            _try_to_catch(context, chest + water.depth + over_water + _HEIGHT_MARGIN)


def _try_to_catch(context: Context, highest: float = 0.0) -> None:
    motor, way = context.motor, unit(context.wish)
    climb, mantle = context.find(Mode.CLIMB, Climb), context.find(Mode.MANTLE, Mantle)
    if length(context.wish) <= FIRM_PUSH or (climb and climb.pausing) or not mantle:
        return
    for wall in motor.distinct(motor.contacts(motor.position, motor.capsule, _REACH)):
        outward = unit(flat(wall.normal))
        if not _MIN_WALL_Z < wall.normal[2] < motor.min_ground_normal_z or dot(way, outward) > _STEERING_IN:
            continue
        if not wall.solid.grabbable or outward == ZERO or not in_one_piece(context, motor.position, motor.capsule):
            return
        if motor.is_riser(wall):
            continue
        upward = max(0.0, motor.velocity[2] - motor.velocity_at(wall)[2])
        rise_left = upward**2 / (2 * context.flight.rise_gravity) if "free_fall" in context.allowed else 0.0
        if mantle.try_at(context, outward, dot(sub(motor.position, wall.point), outward), rise_left, highest):
            context.forget_jump()
            return
