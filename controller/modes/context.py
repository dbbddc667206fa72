"""What a mode or an action is given, and the state machine that calls them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from math import cos, hypot, radians, sin
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from ..motor.flight import Flight
from ..motor.motor import Motor
from ..settings import Settings
from ..vec import ZERO, Vec
from .base import Action, MovementMode
from .intent import Intent

A = TypeVar("A", bound=Action)
Memories = dict[str, dict[str, Any]]
"""The values of each action's memory, by the action's name and then by the field's."""

_IN_USE: WeakValueDictionary[int, Action] = WeakValueDictionary()
"""Every action that some character has, by its `id`. Two characters that shared one would share its memory."""


class Context:
    """The tick, as the modes and actions of one character see it."""

    def __init__(self, motor: Motor, settings: Settings, actions: dict[str, Action], mode: MovementMode) -> None:
        self.motor = motor
        self.settings = settings
        self.flight = Flight.of(settings)
        self.dt = 0.0
        self.time = 0.0
        """The world's time at the end of this tick."""
        self.intent = Intent()
        self.last_intent = Intent()
        """The intent of the tick before. Only its buttons are saved with the character."""
        self.wish: Vec = ZERO
        """The horizontal direction in which the player pushes, at a length of up to 1."""
        self.wind: Vec = ZERO
        """`Character.wind`, in the motor's frame."""
        self.mode = mode.name
        """The name of the mode that is in force. Use `change_mode` to change it."""
        self.events: list[str] = []
        """What has happened so far in this tick. Append to it."""
        self._actions, self._current = actions, mode

    @property
    def faces_travel(self) -> bool:
        """Whether the mode in force lets the body turn toward its direction of travel."""
        return self._current.faces_travel

    def pressed(self, button: str) -> bool:
        """Whether a button is held now, and wasn't in the tick before."""
        return self.intent.holds(button) and not self.last_intent.holds(button)

    def change_mode(self, name: str) -> None:
        """Exit the mode in force and enter another. Changing to the one that is in force does nothing."""
        if name != self.mode:
            mode = self._mode_named(name)
            self._current.exit(self)
            self._put_in_force(mode)
            mode.enter(self)

    def action(self, name: str, kind: type[A]) -> A:
        """Another of the character's actions or modes, to call or to read."""
        action = self._actions.get(name)
        if not isinstance(action, kind):
            raise LookupError(f"the character has no {kind.__name__} named {name!r}")
        return action

    def _mode_named(self, name: str) -> MovementMode:
        mode = self._actions.get(name)
        if not isinstance(mode, MovementMode):
            known = ", ".join(key for key, action in self._actions.items() if isinstance(action, MovementMode))
            raise ValueError(f"the character has no mode named {name!r}; its modes are {known}")
        return mode

    def _put_in_force(self, mode: MovementMode) -> None:
        self._current, self.mode = mode, mode.name


class StateMachine:
    """Holds a character's modes and actions, and calls their hooks in the order in which they were added."""

    def __init__(self, motor: Motor, settings: Settings, first: MovementMode) -> None:
        self._actions: dict[str, Action] = {}
        self._initial: Memories = {}
        self.context = Context(motor, settings, self._actions, first)
        self.add(first)

    def add(self, action: Action) -> None:
        _check(action)
        name, context = action.name, self.context
        if isinstance(self._actions.get(name), MovementMode) and not isinstance(action, MovementMode):
            raise ValueError(f"{name!r} is the name of a mode, so only another mode can replace it")
        self._actions[name] = _IN_USE[id(action)] = action
        self._initial.pop(name, None)
        if action.memory is not None:
            self._initial[name] = {field.name: getattr(action.memory, field.name) for field in fields(action.memory)}
        context._put_in_force(context._mode_named(context.mode))
        self._list_hooks()

    def _list_hooks(self) -> None:
        self._listed_for = settings = self.context.settings
        self._active = [action for action in self._actions.values() if action.is_on(settings)]
        self._inactive = self._initial.keys() - {action.name for action in self._active}
        self._begin_tick, self._act, self._end_tick = map(self._hooks, ("begin_tick", "act", "end_tick"))

    def _hooks(self, name: str) -> list[Callable[[Context], None]]:
        """The overridden hooks of this name. Calling the empty ones too would be a good part of a tick's cost."""
        return [getattr(a, name) for a in self._active if getattr(type(a), name) is not getattr(Action, name)]

    def begin_tick(self, intent: Intent, time: float, dt: float) -> None:
        context = self.context
        if context.settings is not self._listed_for:
            self._list_hooks()
        context.last_intent, context.intent, context.wish = context.intent, intent, _wish(intent)
        context.time, context.dt, context.events = time, dt, []
        for hook in self._begin_tick:
            hook(context)

    def step(self) -> None:
        """Let the actions act and the mode move the body. Each phase may leave the body needing another mode."""
        context = self.context
        # `follow_motor` is written out here, since this runs in every tick and calls are slow.
        if name := context._current.next_mode(context):
            context.change_mode(name)
        for hook in self._act:
            hook(context)
        if name := context._current.next_mode(context):
            context.change_mode(name)
        context._current.step(context)
        if name := context._current.next_mode(context):
            context.change_mode(name)
        for hook in self._end_tick:
            hook(context)

    def follow_motor(self) -> None:
        """Change to the mode that the current one asks for, if the body has gained or lost its support."""
        context = self.context
        if name := context._current.next_mode(context):
            context.change_mode(name)

    def push(self, impulse: Vec) -> None:
        taken = [action.on_push(self.context, impulse) for action in self._actions.values()]
        if not any(taken):
            self.context.motor.push(impulse)
        self.follow_motor()

    def memories(self) -> Memories:
        """A copy of every memory. That of a move which is off is left out while it has its initial values."""
        actions, initial = self._actions, self._initial
        found = {name: {key: getattr(actions[name].memory, key) for key in keys} for name, keys in initial.items()}
        for name in self._inactive:
            if found[name] == initial[name]:
                del found[name]
        return found

    def restore(self, mode: str, memories: Memories) -> None:
        """A memory or a field that isn't given starts afresh. One that the character doesn't have is ignored."""
        self.context._put_in_force(self.context._mode_named(mode))
        for name, initial in self._initial.items():
            memory, given = self._actions[name].memory, memories.get(name, initial)
            for key, value in initial.items():
                setattr(memory, key, given.get(key, value))


def is_plain(value: object) -> bool:
    """Whether a memory may hold this value: it can't change once it is saved, and JSON can hold it."""
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return value is None or isinstance(value, bool | int | float | str)


def _check(action: Action) -> None:
    if not isinstance(action, Action):
        raise TypeError(f"{action!r} is not an instance of an Action or a MovementMode")
    kind = type(action).__name__
    if not isinstance(getattr(action, "name", None), str) or not action.name:
        raise ValueError(f"{kind} needs a name")
    if id(action) in _IN_USE:
        raise ValueError(f"this {kind} already belongs to a character; make one for each")
    if action.memory is None:
        return
    if not is_dataclass(action.memory) or isinstance(action.memory, type) or action.memory is type(action).memory:
        raise TypeError(f"{kind}.memory must be an instance of a dataclass, made in __init__")
    for field in fields(action.memory):
        if not is_plain(getattr(action.memory, field.name)):
            raise TypeError(
                f"{kind}.memory.{field.name} must be a boolean, a number, a string, None or a tuple of those"
            )


def _wish(intent: Intent) -> Vec:
    right, forward = intent.move
    if not (right or forward):
        return ZERO
    angle, size = radians(intent.heading), hypot(right, forward)
    c, s = (cos(angle) / size, sin(angle) / size) if size > 1 else (cos(angle), sin(angle))
    return (right * c - forward * s, right * s + forward * c, 0.0)
