"""Skidding to a stop on turning back."""

from __future__ import annotations

from math import cos, radians, sqrt

from ..settings import Settings
from ..vec import ZERO, along, capped, dot, flat, heading_of, length, lerp, scale, toward, unit
from .base import Context, MovementMode
from .intent import Event, Mode

_MIN_SPEED = 0.5  # A body that is slower than this share of move.speed simply turns round.
_FIRM_PUSH = 0.3  # A stick that is pushed less far than this, as when it springs back, starts no skid.


class Skid(MovementMode):
    """Braking hard when the input turns back against a run. A jump out of the skid goes the new way."""

    name = Mode.SKID
    allows = frozenset({"jump", "dash", "crouch", "climb", "swim", "updraft"})

    def is_on(self, settings: Settings) -> bool:
        return settings.skid.deceleration > 0

    def act(self, context: Context) -> None:
        if self.name in context.allowed and context.motor.grounded:
            quick = length(context.motor.ground_velocity) >= _MIN_SPEED * context.settings.move.speed
            if quick and _turns_back(context):
                context.events.append(Event.SKID)
                context.change_mode(Mode.SKID)
        elif context.mode == self.name:
            if _turns_back(context):
                _jump_if_wanted(context)
            else:
                context.change_mode(Mode.GROUND)

    def next_mode(self, context: Context) -> str | None:
        if not context.motor.grounded:
            return Mode.AIR
        return None if context.settings.skid.deceleration else Mode.GROUND

    def step(self, context: Context) -> None:
        motor, settings, dt = context.motor, context.settings, context.dt
        friction = motor.friction
        before, most = motor.ground_velocity, settings.skid.deceleration * friction * dt
        blown = along(before, flat(context.wind), dt)
        if length(blown) >= most:
            after = toward(blown, ZERO, most)
            motor.run_at(lerp(before, after, 0.5), after)
            return
        # The body stops part of the way through the tick, and sets off the new way in the rest.
        share = length(blown) / most
        most_gain = settings.move.acceleration * friction * dt * (1 - share)
        after = capped(scale(context.wish, context.top_speed), most_gain)
        if settings.move.follow_facing and context.intent.facing is None:
            motor.facing = heading_of(context.wish)
        motor.run_at(scale(lerp(after, before, share), 0.5), after)
        context.change_mode(Mode.GROUND if motor.grounded else Mode.AIR)


def _jump_if_wanted(context: Context) -> None:
    skid = context.settings.skid
    if context.wants_jump and context.can_jump:
        if context.intent.facing is None:
            context.motor.facing = heading_of(context.wish)
        velocity = scale(context.wish, skid.jump_speed * context.settings.move.speed)
        context.jump(velocity, context.flight.take_off_speed * sqrt(skid.jump_height))


def _turns_back(context: Context) -> bool:
    run, wish = context.motor.ground_velocity, context.wish
    return (
        not context.motor.crouched
        and length(wish) > _FIRM_PUSH
        and dot(unit(run), unit(wish)) < min(0.0, cos(radians(context.settings.skid.angle)))
    )
