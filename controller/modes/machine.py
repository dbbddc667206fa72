"""The state machine, which calls a character's moves and keeps their memories."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from math import cos, hypot, radians, sin
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

from ..motor.body import Body
from ..motor.motor import Motor
from ..vec import ZERO, Vec, along, capped, flat, scale, sub, vec
from .base import EXPIRED, Action, Context, MovementMode
from .intent import Event, Intent, Mode
from .walk import Walk

Memory = tuple[str, tuple[str, ...], tuple[Any, ...]]
"""A move's name, the names of its memory's fields, and their values."""

TIMERS = "jump_timers"
"""The name under which the context's own memory is saved, beside those of the moves."""

_ROUNDING = 1e-9  # A timer that is a whole number of ticks long must not run out one tick early.
_IN_USE: WeakValueDictionary[int, Action] = WeakValueDictionary()
"""Every action that some character has, by its `id`. Two characters that shared one would share its memory."""


class _Slot:
    """Reads and writes the memory that is one attribute of its owner. A move may replace that with a new instance."""

    def __init__(self, name: str, owner: object, attribute: str) -> None:
        self._name, self._owner, self._attribute = name, owner, attribute
        self._keys = keys = tuple(field.name for field in fields(getattr(owner, attribute)))
        self._read = attrgetter(*[f"{attribute}.{key}" for key in keys])
        self.initial = self.save()

    def save(self) -> Memory:
        values = self._read(self._owner)
        return self._name, self._keys, values if len(self._keys) > 1 else (values,)

    def load(self, saved: Memory) -> None:
        """A field that isn't given starts afresh. One that the memory doesn't have is ignored."""
        memory, (_, keys, values) = getattr(self._owner, self._attribute), saved
        if keys != self._keys:
            given = dict(zip(keys, values, strict=True))
            values = tuple(map(given.get, self._keys, self.initial[2]))
        for key, value in zip(self._keys, values):  # noqa: B905 (a restore is timed, and `strict` is slow)
            setattr(memory, key, value)


class StateMachine:
    """Holds a character's modes and actions, and calls their hooks in the order in which they were added."""

    def __init__(self, body: Body, first: MovementMode) -> None:
        self._body = body
        self._actions: dict[str, Action] = {}
        self.context = Context(Motor(body), body.settings, self._actions, first)
        self._slots = {TIMERS: _Slot(TIMERS, self.context, "_timers")}
        self.add(first)

    def add(self, action: Action) -> None:
        _check(action)
        name, context = action.name, self.context
        if isinstance(replaced := self._actions.get(name), MovementMode):
            if not isinstance(action, MovementMode):
                raise ValueError(f"{name!r} is the name of a mode, so only another mode can replace it")
            if action.allows is None:
                action.allows = replaced.allows
        self._actions[name] = _IN_USE[id(action)] = action
        self._slots.pop(name, None)
        if action.memory is not None and fields(action.memory):
            self._slots[name] = _Slot(name, action, "memory")
        context._put_in_force(context._mode_named(context.mode))
        self._listed_for: object = None
        action.on_add(context)

    def _list_hooks(self) -> None:
        """Only the hooks that are overridden are listed. Calling the empty ones would be a good part of a tick."""
        self._listed_for = settings = self.context.settings
        active = [action for action in self._actions.values() if action.is_on(settings)]

        def hooks(name: str) -> list[Callable[[Context], None]]:
            return [getattr(a, name) for a in active if getattr(type(a), name) is not getattr(Action, name)]

        self._begin_tick, self._act, self._end_tick = hooks("begin_tick"), hooks("act"), hooks("end_tick")
        self._refill, ground = hooks("on_refill"), self._actions.get(Mode.GROUND)
        self._walk = ground if type(ground) is Walk else None

    def begin_tick(self, intent: Intent) -> None:
        context, body = self.context, self._body
        if context.settings is not self._listed_for:
            self._list_hooks()
        last, timers, dt = context.intent, context._timers, body.dt
        context.last_intent, context.intent, context.wind = last, intent, body.wind
        context.time, context.dt, context.events, context.speed_factor = body.time, dt, [], 1.0
        if intent.velocity is None:
            context.wish, context.wanted_velocity = _wish(intent), None
        else:
            context.wanted_velocity = wanted = body.queries.frame.unrotate(vec(intent.velocity))
            context.wish = capped(scale(flat(wanted), 1 / context.settings.move.speed), 1.0)

        if intent.jump and not last.jump:
            # A press or a take-off lies somewhere within its tick, and the player gets the benefit of the doubt.
            timers.buffer = context.settings.jump.buffer_time + dt + _ROUNDING
        elif timers.buffer >= 0:
            timers.buffer -= dt
        if body.grounded:
            timers.coyote = context.settings.jump.coyote_time + _ROUNDING
        elif timers.coyote >= 0:
            timers.coyote -= dt
        for hook in self._begin_tick:
            hook(context)

    def step(self) -> None:
        """Let the actions act and the mode move the body. Each phase may leave the body needing another mode."""
        context, body, walk = self.context, self._body, self._walk
        # `follow_motor` is written out, since calls are slow. The built-in walk lasts while the body is grounded.
        if not (body.grounded and context._current is walk) and (name := context._current.next_mode(context)):
            context.change_mode(name)
        stood = body.grounded
        for hook in self._act:
            hook(context)
        if stood and not body.grounded:  # A game's own jump has used the press, and no air jump may use it again.
            context._timers.buffer = EXPIRED
        if not (body.grounded and context._current is walk) and (name := context._current.next_mode(context)):
            context.change_mode(name)
        context._current.step(context)
        if body.landed:
            self._note_landing()
        if not (body.grounded and context._current is walk) and (name := context._current.next_mode(context)):
            context.change_mode(name)
        if self._refill and (body.grounded or body.landed or "refill" in context.allowed):
            for hook in self._refill:
                hook(context)
        for hook in self._end_tick:
            hook(context)

    def _note_landing(self) -> None:
        context, body = self.context, self._body
        if body.first_touch and Event.LAND not in context.events:
            context.events.append(Event.LAND)
        if body.rebound:
            context.events.append(Event.BOUNCE)
        # After a bounce that is quicker than a jump, a jump would add nothing, and could be cut short.
        outdone = body.rebound > context.flight.take_off_speed
        context._timers.coyote = EXPIRED if outdone else context.settings.jump.coyote_time

    def follow_motor(self) -> None:
        """Change to the mode that the current one asks for, if the body has gained or lost its support."""
        context = self.context
        if name := context._current.next_mode(context):
            context.change_mode(name)

    def push(self, impulse: Vec) -> None:
        if impulse[2] > _ROUNDING:  # Neither a late jump nor letting go of the button may spoil the flight.
            self.context._timers.coyote = EXPIRED
            self._body.end_flight()
        if not self._is_taken(impulse):
            self.context.motor.push(impulse)
        self.follow_motor()

    def launch(self, velocity: Vec) -> None:
        context, body = self.context, self._body
        holding = context.motor.supported and not body.grounded
        kept = context.settings.platform.keep_velocity
        # A climber lets go with the impulse as its velocity relative to the wall.
        if not self._is_taken(
            along(velocity, body.support_velocity, -kept) if holding else sub(velocity, body.velocity)
        ):
            body.take_off(ZERO)
            context.change_mode(Mode.AIR)
            body.velocity, body.kept_velocity = velocity, ZERO
        body.end_flight()
        body.launched, context._timers.coyote = True, EXPIRED
        for action in self._actions.values():
            if action.is_on(context.settings):
                action.on_refill(context)

    def _is_taken(self, impulse: Vec) -> bool:
        taken = [action.on_push(self.context, impulse) for action in self._actions.values()]
        return any(taken)

    def memories(self) -> tuple[Memory, ...]:
        return tuple([slot.save() for slot in self._slots.values()])

    def restore(self, mode: str, memories: tuple[Memory, ...]) -> None:
        """A memory that isn't given starts afresh. One that the character doesn't have is ignored."""
        self.context._put_in_force(self.context._mode_named(mode))
        given = {memory[0]: memory for memory in memories}
        for name, slot in self._slots.items():
            slot.load(given.get(name, slot.initial))


def is_plain(value: object) -> bool:
    """Whether a memory may hold this value: it can't change once it is saved, and JSON can hold it."""
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    return value is None or isinstance(value, bool | int | float | str)


def _check(action: Action) -> None:
    if not isinstance(action, Action):
        raise TypeError(f"{action!r} is not an instance of an Action or a MovementMode")
    kind = type(action).__name__
    if not isinstance(getattr(action, "name", None), str) or not action.name or action.name == TIMERS:
        raise ValueError(f"{kind} needs a name, other than {TIMERS!r}")
    if id(action) in _IN_USE:
        raise ValueError(f"this {kind} already belongs to a character; make one for each")
    if isinstance(action, MovementMode) and isinstance(action.allows, str):
        raise TypeError(f"{kind}.allows must be a set of names, such as {{{action.allows!r}}}")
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
