"""Jumping: early and late presses, and cutting a jump short."""

from __future__ import annotations

from dataclasses import dataclass

from ..motor.motor import Motor
from ..vec import Vec, along, capped, flat, length, scale, sub
from .base import Action
from .context import Context
from .intent import AIR, ON_FOOT, ON_GROUND, Event

EXPIRED = -1.0
"""The value of a timer that isn't running. One that has reached exactly 0 still counts."""

_ROUNDING = 1e-9  # A timer that is a whole number of ticks long must not run out one tick early.


@dataclass
class JumpMemory:
    buffer: float = EXPIRED  # The seconds for which a press will still jump.
    coyote: float = EXPIRED  # The seconds for which the body can still jump, after leaving the ground.
    speed: float = 0.0  # What is left of the jump's own upward speed.
    rebounding: bool = False  # The body is on its way up from a bouncy floor.


class Jump(Action):
    """The jump from the ground, with its input buffer and its coyote time.

    Other moves use it too, to read a buffered press and to start a jump that letting go cuts short.
    """

    name = "jump"
    memory: JumpMemory

    def __init__(self) -> None:
        self.memory = JumpMemory()

    @property
    def wanted(self) -> bool:
        """Whether jump was pressed within the buffer time, and that press hasn't been used."""
        return self.memory.buffer >= 0

    def allowed(self, context: Context) -> bool:
        """Whether the body can jump from the ground: it is on it, or within coyote time of it."""
        return self.memory.coyote >= 0 and context.flight.take_off_speed > 0

    def renew_coyote(self, context: Context) -> None:
        """Start coyote time again. A mode that isn't a built-in ground mode calls this while it is on the ground."""
        self.memory.coyote = context.settings.jump.coyote_time + _ROUNDING

    @staticmethod
    def speed_from(context: Context, run: Vec) -> float:
        """The take-off speed from the ground, at this running velocity."""
        return context.flight.take_off_speed + context.settings.jump.run_lift * length(run)

    def start(self, context: Context, velocity: Vec | None = None, speed: float | None = None) -> None:
        """Jump from wherever the body is, by default a full jump. `velocity` and `speed` are as in `Motor.jump`."""
        speed = context.flight.take_off_speed if speed is None else speed
        context.motor.jump(speed, velocity)
        self.cancel()
        self.memory.speed = speed
        context.events.append(Event.JUMP)
        context.change_mode(AIR)

    def cancel(self) -> None:
        """Forget the buffered press, the coyote time and the jump that is under way."""
        memory = self.memory
        memory.buffer, memory.coyote, memory.speed, memory.rebounding = EXPIRED, EXPIRED, 0.0, False

    def begin_tick(self, context: Context) -> None:
        memory, settings, dt = self.memory, context.settings.jump, context.dt
        if context.intent.jump and context.pressed("jump"):
            # A press or a take-off lies somewhere within its tick, and the player gets the benefit of the doubt.
            memory.buffer = settings.buffer_time + dt + _ROUNDING
        elif memory.buffer >= 0:
            memory.buffer -= dt
        if context.mode in ON_GROUND:
            memory.coyote = settings.coyote_time + _ROUNDING
        elif memory.coyote >= 0:
            memory.coyote -= dt

    def act(self, context: Context) -> None:
        if self.memory.buffer >= 0 and self.allowed(context) and context.mode in ON_FOOT:
            self._from_the_ground(context)

    def _from_the_ground(self, context: Context) -> None:
        motor, jump, move = context.motor, context.settings.jump, context.settings.move
        self.start(context, speed=self.speed_from(context, own_horizontal_velocity(motor)))
        if jump.keep_speed != 1 or jump.boost:
            own = own_horizontal_velocity(motor)
            # A chain of quick jumps would otherwise gain speed without end.
            most = max(length(own), move.speed * (move.sprint_factor if context.intent.sprint else 1) + jump.boost)
            motor.push(sub(capped(along(scale(own, jump.keep_speed), context.wish, jump.boost), most), own))

    def on_push(self, context: Context, impulse: Vec) -> bool:
        if impulse[2] > _ROUNDING:  # Neither a late jump nor letting go of the button may spoil a launch.
            self.memory.coyote, self.memory.speed, self.memory.rebounding = EXPIRED, 0.0, False
        return False


def own_horizontal_velocity(motor: Motor) -> Vec:
    """The velocity relative to the ground, or in the air relative to the platform that was last left."""
    return motor.ground_velocity if motor.grounded else flat(sub(motor.velocity, motor.kept_velocity))


def has_touched_down(context: Context) -> bool:
    """Whether the body stands or holds on, or has landed in this tick and left again, as in a bounce."""
    return context.motor.supported or Event.LAND in context.events or Event.BOUNCE in context.events
