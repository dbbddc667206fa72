"""Jumping: early and late presses, and cutting a jump short."""

from __future__ import annotations

from dataclasses import dataclass

from ..vec import Vec
from .base import Action
from .context import Context
from .intent import AIR, GROUND, ON_FOOT, Event

_EXPIRED = -1.0
_ROUNDING = 1e-9  # A timer that is a whole number of ticks long must not run out one tick early.


@dataclass
class JumpMemory:
    buffer: float = _EXPIRED  # The seconds for which a press will still jump.
    coyote: float = _EXPIRED  # The seconds for which the body can still jump, after leaving the ground.
    speed: float = 0.0  # What is left of the jump's own upward speed.
    rebounding: bool = False  # The body is on its way up from a bouncy floor.


class Jump(Action):
    """Other moves use it too: to read a buffered press, and to start a jump that letting go cuts short."""

    name = "jump"
    memory: JumpMemory

    def __init__(self) -> None:
        self.memory = JumpMemory()

    @property
    def wanted(self) -> bool:
        """Whether jump was pressed within the buffer time, and that press hasn't been used."""
        return self.memory.buffer >= 0

    def start(self, context: Context, velocity: Vec | None = None) -> None:
        """Make a full jump from wherever the body is. `velocity` is as in `Motor.jump`."""
        speed = context.flight.take_off_speed
        context.motor.jump(speed, velocity)
        self.cancel()
        self.memory.speed = speed
        context.events.append(Event.JUMP)
        context.change_mode(AIR)

    def cancel(self) -> None:
        """Forget the buffered press, the coyote time and the jump that is under way."""
        memory = self.memory
        memory.buffer, memory.coyote, memory.speed, memory.rebounding = _EXPIRED, _EXPIRED, 0.0, False

    def begin_tick(self, context: Context) -> None:
        memory, settings, dt = self.memory, context.settings.jump, context.dt
        if context.intent.jump and context.pressed("jump"):
            # A press or a take-off lies somewhere within its tick, and the player gets the benefit of the doubt.
            memory.buffer = settings.buffer_time + dt + _ROUNDING
        elif memory.buffer >= 0:
            memory.buffer -= dt
        if context.mode == GROUND:
            memory.coyote = settings.coyote_time + _ROUNDING
        elif memory.coyote >= 0:
            memory.coyote -= dt

    def act(self, context: Context) -> None:
        memory = self.memory
        if memory.buffer >= 0 and memory.coyote >= 0 and context.flight.take_off_speed and context.mode in ON_FOOT:
            self.start(context)

    def on_push(self, context: Context, impulse: Vec) -> bool:
        if impulse[2] > _ROUNDING:  # Neither a late jump nor letting go of the button may spoil a launch.
            self.memory.coyote, self.memory.speed, self.memory.rebounding = _EXPIRED, 0.0, False
        return False
