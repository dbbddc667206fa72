"""Braking in the air when the controls are let go."""

from __future__ import annotations

from dataclasses import dataclass

from ..geometry.solver import nearest_free
from ..settings import Settings
from ..vec import ZERO, Vec, add, dot, flat, length, scale, sub, toward, unit
from .base import Action
from .context import Context
from .intent import Event


@dataclass
class AirBrakeMemory:
    launch: Vec = ZERO  # The body's own horizontal velocity just after the last push, until it stands or grabs.


class AirBrake(Action):
    """Applies `move.air_deceleration` for the air mode. It remembers each push, so that a launch isn't braked."""

    name = "air_brake"
    memory: AirBrakeMemory

    def __init__(self) -> None:
        self.memory = AirBrakeMemory()

    def is_on(self, settings: Settings) -> bool:
        return settings.move.air_deceleration > 0

    def on_push(self, context: Context, impulse: Vec) -> bool:
        if self.is_on(context.settings):
            motor = context.motor
            own = sub(motor.velocity, motor.support_velocity if motor.supported else motor.kept_velocity)
            self.memory.launch = flat(add(own, impulse))
        return False

    def end_tick(self, context: Context) -> None:
        motor, memory = context.motor, self.memory
        if memory.launch == ZERO:
            return
        if motor.grounded or Event.GRAB in context.events or Event.MANTLE in context.events:
            memory.launch = ZERO
        elif motor.walls:
            memory.launch = nearest_free(memory.launch, [(wall, 0.0) for wall in motor.walls]) or ZERO

    def braked(self, context: Context, velocity: Vec) -> Vec:
        """A horizontal velocity, after a tick with no input. The platform's part and the launch's are left."""
        kept, launch = flat(context.motor.kept_velocity), self.memory.launch
        own, way = sub(velocity, kept), unit(launch)
        spared = scale(way, max(0.0, min(length(launch), dot(own, way))))
        return add(kept, toward(own, spared, context.settings.move.air_deceleration * context.dt))
