"""Crouching, and turning the body toward its direction of travel."""

from __future__ import annotations

from ..vec import ZERO, dot, heading_of, length, turn_toward
from .base import Action, MovementMode
from .context import Context
from .intent import ON_FOOT

_MIN_SLIDING_SHARE = 0.25  # A body that slides along a wall at less than this share of its speed faces the wall.


class Crouch(Action):
    """Crouch while the button is held, and for as long afterwards as there is no room to stand."""

    name = "crouch"

    def act(self, context: Context) -> None:
        motor, wanted = context.motor, context.intent.crouch
        if wanted != motor.crouched and context.mode in ON_FOOT:
            motor.crouched = wanted or not motor.fits(motor.position, motor.standing)


class Turn(Action):
    name = "turn"

    def end_tick(self, context: Context) -> None:
        motor, wish, settings = context.motor, context.wish, context.settings.move
        if wish == ZERO or not context.action(context.mode, MovementMode).faces_travel:
            return
        way = wish
        if motor.walls:  # Along a wall the body travels another way than the player pushes.
            run = motor.ground_velocity
            if length(run) > _MIN_SLIDING_SHARE * settings.speed * length(wish) and dot(run, wish) > 0:
                way = run
        motor.facing = turn_toward(motor.facing, heading_of(way), settings.turn_rate * context.dt)
