"""Skidding to a stop on turning back."""

from __future__ import annotations

from math import cos, radians, sqrt

from ..settings import Settings
from ..vec import ZERO, along, capped, dot, flat, heading_of, length, lerp, scale, toward, unit
from .base import MovementMode
from .context import Context
from .grip import FIRM_PUSH
from .intent import AIR, GROUND, SKID, Event
from .jump import Jump
from .walk import ground_friction, run_at, top_speed

_MIN_SPEED = 0.5  # A body that is slower than this share of move.speed simply turns round.


class Skid(MovementMode):
    """Braking hard when the input turns back against a run. A jump out of the skid goes the new way."""

    name = SKID

    def is_on(self, settings: Settings) -> bool:
        return settings.skid.deceleration > 0

    def act(self, context: Context) -> None:
        if context.mode == GROUND:
            quick = length(context.motor.ground_velocity) >= _MIN_SPEED * context.settings.move.speed
            if quick and _turns_back(context):
                context.events.append(Event.SKID)
                context.change_mode(SKID)
        elif context.mode == SKID:
            if _turns_back(context):
                _jump_if_wanted(context)
            else:
                context.change_mode(GROUND)

    def next_mode(self, context: Context) -> str | None:
        if not context.motor.grounded:
            return AIR
        return None if context.settings.skid.deceleration else GROUND

    def step(self, context: Context) -> None:
        motor, settings, dt = context.motor, context.settings, context.dt
        friction = ground_friction(motor)
        before, most = motor.ground_velocity, settings.skid.deceleration * friction * dt
        blown = along(before, flat(context.wind), dt)
        if length(blown) >= most:
            after = toward(blown, ZERO, most)
            run_at(context, lerp(before, after, 0.5), after)
            return
        # The body stops part of the way through the tick, and sets off the new way in the rest.
        share = length(blown) / most
        most_gain = settings.move.acceleration * friction * dt * (1 - share)
        after = capped(scale(context.wish, top_speed(context)), most_gain)
        motor.facing = heading_of(context.wish) if settings.move.follow_facing else motor.facing
        run_at(context, scale(lerp(after, before, share), 0.5), after)
        context.change_mode(GROUND if motor.grounded else AIR)


def _jump_if_wanted(context: Context) -> None:
    jump, skid = context.action("jump", Jump), context.settings.skid
    if jump.wanted and jump.allowed(context):
        context.motor.facing = heading_of(context.wish)
        velocity = scale(context.wish, skid.jump_speed * context.settings.move.speed)
        jump.start(context, velocity, context.flight.take_off_speed * sqrt(skid.jump_height))


def _turns_back(context: Context) -> bool:
    run, wish = context.motor.ground_velocity, context.wish
    return (
        not context.motor.crouched
        and length(wish) > FIRM_PUSH
        and dot(unit(run), unit(wish)) < min(0.0, cos(radians(context.settings.skid.angle)))
    )
