"""Backing over a lip onto the wall below it."""

from __future__ import annotations

from dataclasses import dataclass

from ...collision.queries import Collider
from ...vec import ZERO, along, flat, heading_of, length, scale, sub, turn_toward, unit
from ..base import Action, Context
from .grip import FIRM_PUSH

_CLEARANCE = 0.04  # The body drops this far from the lip, so that it doesn't land on it again.


@dataclass
class LipMemory:
    backing: bool = False  # The body has been walking backward, with climb held, since it was last on the ground.


class BackOverLip(Action):
    """Drops a body that backs over an edge close beside the wall. At walking speed it would sail out of reach."""

    name = "back_over_lip"
    memory: LipMemory

    def __init__(self) -> None:
        self.memory = LipMemory()

    def act(self, context: Context) -> None:
        intent, memory = context.intent, self.memory
        if not (intent.climb and intent.move[1] < -FIRM_PUSH):
            memory.backing = False
        elif context.motor.grounded:
            memory.backing = True
        elif memory.backing:
            memory.backing = "free_fall" in context.allowed and _drop_beside_the_wall(context)


def _drop_beside_the_wall(context: Context) -> bool:
    """Returns False if the body has jumped, or there is nothing below to climb."""
    motor, settings, dt = context.motor, context.settings, context.dt
    capsule, kept, reach = motor.capsule, motor.kept_velocity, settings.climb.radius + settings.climb.reach
    below = Collider(capsule.low - settings.climb.center_height, capsule.low, capsule.radius)
    if motor.velocity[2] > kept[2] or not any(c.solid.climbable for c in motor.contacts(motor.position, below, reach)):
        return False
    nearest = motor.contacts(motor.position, capsule, reach)
    away = flat(sub(motor.position, nearest[0].point)) if nearest else ZERO
    if unit(away) != ZERO:
        speed = max(0.0, min(settings.move.speed, (capsule.radius + _CLEARANCE - length(away)) / dt))
        motor.velocity = along((kept[0], kept[1], motor.velocity[2]), unit(away), speed)
        motor.facing = turn_toward(motor.facing, heading_of(scale(away, -1)), settings.move.turn_rate * dt)
        context.wish = ZERO
    return True
