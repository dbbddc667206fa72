"""What a move is, and what it is given. Subclass `Action` or `MovementMode`, and pass one to `Character.add`."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from math import cos, radians, sin
from typing import Any, TypeVar

from ..motor.flight import Flight
from ..motor.motor import Motor
from ..settings import Settings
from ..vec import ZERO, Vec, direction, flat, length, turn_toward
from .intent import Event, Intent, Mode

A = TypeVar("A", bound="Action")

EXPIRED = -1.0
"""The value of a timer that isn't running. One that has reached exactly 0 still counts."""


class Action:
    """A rule that is looked at in every tick, whatever the mode, such as jumping or crouching.

    Override only the hooks that you need. An instance belongs to one character.
    """

    name: str
    """It must be set. An action that is added under a name which is already in use replaces the earlier one."""
    memory: Any = None
    """A dataclass of all that the action remembers from one tick to the next. Make it in `__init__`.

    Its fields hold booleans, numbers, strings, None and tuples of those. They are saved and restored with the
    character, and a teleport sets them back to what they were when the action was added. To remember a solid, keep
    its `id`.
    """

    def is_on(self, settings: Settings) -> bool:
        """Asked whenever the settings change. While it is False, the hooks of a tick and `on_refill` aren't called."""
        return True

    def on_add(self, context: Context) -> None:
        """Called once, when a character is given this action."""

    def begin_tick(self, context: Context) -> None:
        """Called before moving solids carry or push the body, even in a tick that crushes it. Run timers here."""

    def act(self, context: Context) -> None:
        """Called before the mode's step. Read the buttons here, and start a move or change the mode."""

    def end_tick(self, context: Context) -> None:
        """Called after the mode's step."""

    def on_refill(self, context: Context) -> None:
        """Give back what can be used only so often in the air.

        It is called on landing, on a launch, and in each tick on the ground or in a mode that allows "refill".
        """

    def on_push(self, context: Context, impulse: Vec) -> bool:
        """Called when the body is pushed, launched or hit. Return True to keep the velocity from being changed."""
        return False


class MovementMode(Action):
    """A way of moving. Exactly one is in force, and its `name` is `Character.mode`.

    A mode is an action too: its `act` is called whichever mode is in force, which is its chance to take over.
    """

    allows: Set[str] | None = None
    """The names of the moves that may start in this mode, such as "jump", "dash" and "swim", and any of these:

    - "refill": air jumps and the air dash are given back.
    - "free_fall": a jump, a bounce or a launch goes on. Entering any other mode ends it.
    - "updraft": wind that is stronger than gravity lifts the body off the ground.

    With None it allows nothing, or if it replaces another mode, what that one allowed.
    """
    faces_travel = True
    """Whether the body turns toward its direction of travel in this mode. If not, the mode sets the facing itself."""

    def enter(self, context: Context) -> None:
        """Called when this mode takes over. Restoring a saved state calls neither this nor `exit`."""

    def step(self, context: Context) -> None:
        """Move the body through one tick."""
        raise NotImplementedError(f"{type(self).__name__} must define step")

    def exit(self, context: Context) -> None:
        """Called before another mode takes over."""

    def next_mode(self, context: Context) -> str | None:
        """The name of the mode that should take over now, if any.

        It is asked whenever the body may have gained or lost its support: before the actions, after them, after the
        step, and after a push.
        """
        return None


@dataclass
class JumpTimers:
    """The leeway in timing that every kind of jump shares."""

    buffer: float = EXPIRED  # The seconds for which a press will still jump.
    coyote: float = EXPIRED  # The seconds for which the body can still jump, after leaving the ground.


class Context:
    """The tick, as the modes and actions of one character see it. Its vectors are in the motor's frame."""

    def __init__(self, motor: Motor, settings: Settings, actions: dict[str, Action], mode: MovementMode) -> None:
        self.motor = motor
        self.world = motor.world
        self.settings = settings
        self.flight = Flight.of(settings)
        self.dt = 0.0
        self.time = 0.0
        """The world's time at the end of this tick."""
        self.intent = Intent()
        self.last_intent = Intent()
        """The intent of the tick before."""
        self.wish: Vec = ZERO
        """The horizontal direction in which the player pushes, at a length of up to 1."""
        self.wanted_velocity: Vec | None = None
        """`Intent.velocity`, if there is one. Its horizontal part is `wish` times `top_speed`."""
        self.speed_factor = 1.0
        """It multiplies `top_speed`, and is 1 again in each tick. Wading lowers it, and mud could."""
        self.wind: Vec = ZERO
        self.events: list[str] = []
        """What has happened so far in this tick. Append to it."""
        self._actions, self._timers = actions, JumpTimers()
        self._put_in_force(mode)

    @property
    def aim(self) -> Vec:
        """The unit vector along the intent's heading and pitch."""
        (x, y, _), pitch = direction(self.intent.heading), radians(self.intent.pitch)
        return (x * cos(pitch), y * cos(pitch), sin(pitch))

    @property
    def top_speed(self) -> float:
        """The speed that a full `wish` asks for on level ground, when crouching, sprinting or neither."""
        move = self.settings.move
        if self.wanted_velocity:
            return max(move.speed, length(flat(self.wanted_velocity))) * self.speed_factor
        factor = move.crouch_factor if self.motor.crouched else move.sprint_factor if self.intent.sprint else 1.0
        return move.speed * factor * self.speed_factor

    def pressed(self, button: str) -> bool:
        """Whether a button is held now, and wasn't in the tick before."""
        return self.intent.holds(button) and not self.last_intent.holds(button)

    def turn_to(self, heading: float) -> None:
        """Turn the body for one tick at `move.turn_rate`: toward the intent's `facing`, or with none this heading."""
        goal = heading if self.intent.facing is None else self.intent.facing
        self.motor.facing = turn_toward(self.motor.facing, goal, self.settings.move.turn_rate * self.dt)

    # Jumping.

    @property
    def wants_jump(self) -> bool:
        """Whether jump was pressed within the buffer time, and that press hasn't been used."""
        return self._timers.buffer >= 0

    @property
    def can_jump(self) -> bool:
        """Whether the body can jump from the ground: it is on it, or within coyote time of it."""
        return self._timers.coyote >= 0 and self.flight.take_off_speed > 0

    def jump(self, velocity: Vec | None = None, speed: float | None = None) -> None:
        """Use the press for a jump from wherever the body is. By default it is a full one, which letting go cuts short.

        `velocity` and `speed` are as in `Motor.jump`.
        """
        self.motor.jump(self.flight.take_off_speed if speed is None else speed, velocity, variable=True)
        self.forget_jump()
        self.events.append(Event.JUMP)
        self.change_mode(Mode.AIR)

    def forget_jump(self) -> None:
        """Drop the buffered press and the coyote time."""
        self._timers.buffer = self._timers.coyote = EXPIRED

    # Modes and other moves.

    def change_mode(self, name: str) -> None:
        """Exit the mode in force and enter another. Changing to the one that is in force does nothing."""
        if name != self.mode:
            mode = self._mode_named(name)
            self._current.exit(self)
            self._put_in_force(mode)
            if "free_fall" not in self.allowed:
                self.motor.end_flight()
            mode.enter(self)

    def find(self, name: str, kind: type[A]) -> A | None:
        """Another of the character's moves, to call. None if it has none of that name, or one of another kind."""
        action = self._actions.get(name)
        return action if isinstance(action, kind) else None

    def action(self, name: str, kind: type[A]) -> A:
        """Like `find`, for a move that must be there."""
        action = self.find(name, kind)
        if action is None:
            raise LookupError(f"the character has no {kind.__name__} named {name!r}")
        return action

    def _mode_named(self, name: str) -> MovementMode:
        mode = self._actions.get(name)
        if not isinstance(mode, MovementMode):
            known = ", ".join(key for key, action in self._actions.items() if isinstance(action, MovementMode))
            raise ValueError(f"the character has no mode named {name!r}; its modes are {known}")
        return mode

    def _put_in_force(self, mode: MovementMode) -> None:
        self._current = mode
        self.mode = mode.name
        """The name of the mode that is in force. Use `change_mode` to change it."""
        self.allowed = mode.allows or frozenset()
        """What that mode `allows`. A move looks for its own name here before it starts."""
        self.faces_travel = mode.faces_travel
