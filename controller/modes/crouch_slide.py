"""Sliding in a crouch, which slopes speed up."""

from __future__ import annotations

from math import expm1

from ..settings import Settings
from ..vec import ZERO, add, along, direction, flat, heading_of, length, lerp, scale, toward, turn_toward
from .base import Context, MovementMode
from .intent import Event, Mode

_MARGIN = 1.05  # A slide starts this far above the speed at which it ends, so that the two never alternate.


class CrouchSlide(MovementMode):
    """A slide that lasts while crouch is held and the body is quicker than a crouching walk."""

    name = Mode.CROUCH_SLIDE
    allows = frozenset({"jump", "dash", "crouch", "climb", "swim", "updraft"})
    faces_travel = False

    def is_on(self, settings: Settings) -> bool:
        return settings.crouch_slide.start_speed > 0

    def act(self, context: Context) -> None:
        if context.intent.crouch and self.name in context.allowed and context.motor.grounded:
            settings = context.settings
            walking = _crouching_speed(settings) * max(1.0, settings.slope.uphill_speed, settings.slope.downhill_speed)
            if length(context.motor.ground_velocity) >= max(settings.crouch_slide.start_speed, _MARGIN * walking):
                context.events.append(Event.CROUCH_SLIDE)
                context.change_mode(Mode.CROUCH_SLIDE)

    def next_mode(self, context: Context) -> str | None:
        motor, settings = context.motor, context.settings
        if not motor.grounded:
            return Mode.AIR
        quick = length(motor.ground_velocity) > _crouching_speed(settings)
        return None if quick and context.intent.crouch and self.is_on(settings) else Mode.GROUND

    def step(self, context: Context) -> None:
        motor, slide, dt = context.motor, context.settings.crouch_slide, context.dt
        friction = motor.friction
        before = after = motor.ground_velocity
        if context.wish != ZERO:
            most = slide.turn_rate * length(context.wish) * min(1.0, friction) * dt
            after = scale(direction(turn_toward(heading_of(before), heading_of(context.wish), most)), length(before))
        # Drag also wears down what is gained within the tick, as if the tick were this much shorter.
        drag = slide.drag * friction
        seconds = -expm1(-drag * dt) / drag if drag else dt
        pull = add(scale(flat(motor.slope_normal), slide.gravity), flat(context.wind))
        after = along(scale(after, 1 - drag * seconds), pull, seconds)
        after = toward(after, ZERO, slide.deceleration * friction * seconds)
        if after != ZERO:
            context.turn_to(heading_of(after))
        motor.run_at(lerp(before, after, 0.5), after)


def _crouching_speed(settings: Settings) -> float:
    return settings.move.speed * settings.move.crouch_factor
