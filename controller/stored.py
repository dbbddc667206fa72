"""The form in which a `State` is stored. It has a version, and its keys stay when `State` changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import TYPE_CHECKING, Any, NoReturn

from .modes.context import Memories, is_plain
from .modes.intent import CLIMB, GROUND, MANTLE, Mode
from .vec import ZERO, cross, dot, length, sub

if TYPE_CHECKING:
    from .state import State

FORMAT = 1
_UNIT_TOLERANCE = 1e-3
_MIN_GROUND_Z = 0.005  # Slopes are worked out by dividing by the ground normal's Z.


def stored_form(state: State, memories: Memories) -> dict[str, Any]:
    on_a_wall = state.mode in (CLIMB, MANTLE)
    body: dict[str, Any] = {
        "position": state.position,
        "velocity": state.velocity,
        "facing": state.facing,
        "crouched": state.crouched,
        "grounded": state.mode == GROUND if state.grounded is None else state.grounded,
        "ground_velocity": ZERO if on_a_wall else state.run,
        "kept_velocity": (state.drift[0], state.drift[1], state.lift),
        "walls": state.walls,
    }
    optional = {
        "axes": state.axes,
        "collider": state.collider,
        "grip_radius": state.grip_radius,
        "stairs": state.stairs,
    }
    return {
        "format": FORMAT,
        "mode": str(state.mode),
        "buttons": ["jump"] * state.jump_held + list(state.buttons),
        "body": {key: _as_lists(value) for key, value in (body | {k: v for k, v in optional.items() if v}).items()},
        "support": {
            "solid": state.anchor,
            "copy": list(state.anchor_offset),
            "velocity": list(state.carry),
            "normal": list(state.normal),
            "foothold": list(state.foothold),
            "wedged": state.wedged,
        },
        "memory": {name: {key: _as_lists(value) for key, value in memory.items()} for name, memory in memories.items()},
    }


def read_stored(data: Mapping[str, Any], known: Memories) -> tuple[dict[str, Any], Memories]:
    """The values of a State's fields, and the memories. Those in `known` must hold values of the same kinds."""
    top = _Section(data, "")
    if (version := top.read("format", 0)) != FORMAT:
        top.fail("format", f"is {version}, and this release reads only {FORMAT}")
    mode, buttons = top.read("mode", ""), top.several("buttons", "")
    body, support = top.section("body"), top.section("support")
    kept, grounded = body.read("kept_velocity", ZERO), body.read("grounded", False)
    normal = support.read("normal", ZERO)
    if abs(length(normal) - 1) > _UNIT_TOLERANCE or (grounded and normal[2] < _MIN_GROUND_Z):
        support.fail("normal", "must be a unit vector, and point up where the body stands")
    values = {
        "mode": Mode(mode) if mode in tuple(Mode) else mode,
        "jump_held": "jump" in buttons,
        "buttons": tuple(name for name in buttons if name != "jump"),
        "position": body.read("position", ZERO),
        "velocity": body.read("velocity", ZERO),
        "facing": body.read("facing", 0.0),
        "crouched": body.read("crouched", False),
        "grounded": None if grounded == (mode == GROUND) else grounded,
        "run": body.read("ground_velocity", ZERO),
        "drift": (kept[0], kept[1], 0.0),
        "lift": kept[2],
        "walls": body.several("walls", ZERO),
        "anchor": support.read("solid", 0),
        "anchor_offset": support.read("copy", ZERO),
        "carry": support.read("velocity", ZERO),
        "normal": normal,
        "foothold": support.read("foothold", ZERO),
        "wedged": support.read("wedged", False),
    }
    return values | _read_optional(body, mode), _read_memories(top.section("memory"), known)


def _read_optional(body: _Section, mode: str) -> dict[str, Any]:
    values = {}
    if "axes" in body.values:
        x, y, z = values["axes"] = body.read("axes", (ZERO, ZERO, ZERO))
        if max(abs(length(x) - 1), abs(length(y) - 1), abs(dot(x, y)), length(sub(cross(x, y), z))) > _UNIT_TOLERANCE:
            body.fail("axes", "must be three unit vectors at right angles: right, forward and up")
    if "collider" in body.values:
        low, high, radius = values["collider"] = body.read("collider", ZERO)
        if low > high or radius <= 0:
            body.fail("collider", "must be a lower height, a higher one and a radius above 0")
    if "stairs" in body.values:
        _, _, normal, _ = values["stairs"] = body.read("stairs", (ZERO, ZERO, ZERO, 0.0))
        if normal[2] < _MIN_GROUND_Z:
            body.fail("stairs", "must have a normal that points up")
    if mode in (CLIMB, MANTLE) or "grip_radius" in body.values:
        values["grip_radius"] = body.read("grip_radius", 0.0)
        if values["grip_radius"] <= 0:
            body.fail("grip_radius", "must be above 0")
    return values


def _read_memories(stored: _Section, known: Memories) -> Memories:
    memories: Memories = {}
    for name in stored.values:
        memory, usual = stored.section(name), known.get(name, {})
        memories[name] = {key: memory.read(key, usual.get(key)) for key in memory.values}
    return memories


@dataclass
class _Section:
    """One table of a stored state. Its errors name the whole path to the key."""

    values: Mapping[str, Any]
    prefix: str

    def __post_init__(self) -> None:
        if not isinstance(self.values, Mapping):
            raise ValueError(f"{self.prefix.rstrip('.') or 'a stored state'} must be a table of keys and values")

    def fail(self, key: str, problem: str) -> NoReturn:
        raise ValueError(f"{self.prefix}{key} {problem}")

    def _get(self, key: str) -> Any:
        return self.values[key] if key in self.values else self.fail(key, "is missing")

    def section(self, key: str) -> _Section:
        return _Section(self._get(key), f"{self.prefix}{key}.")

    def read(self, key: str, example: Any) -> Any:
        """A value of the same kind as the example, or with None any plain value."""
        value = _as_tuples(self._get(key))
        if not _is_like(value, example):
            self.fail(key, f"must be {_describe(example)}")
        return value

    def several(self, key: str, example: Any) -> Any:
        values = _as_tuples(self._get(key))
        if not isinstance(values, tuple) or not all(_is_like(value, example) for value in values):
            self.fail(key, f"must be a list, each item of which is {_describe(example)}")
        return values


def _is_like(value: Any, example: Any) -> bool:
    if example is None:
        return is_plain(value)
    if isinstance(example, tuple):
        return isinstance(value, tuple) and len(value) == len(example) and all(map(_is_like, value, example))
    if isinstance(example, float):
        return (isinstance(value, float) and isfinite(value)) or (type(value) is int and abs(value) < 2**63)
    return isinstance(value, type(example)) and isinstance(value, bool) == isinstance(example, bool)


def _describe(example: Any) -> str:
    if isinstance(example, tuple):
        return f"a list like {_as_lists(example)}"
    kinds = {bool: "true or false", int: "a whole number", float: "a finite number", str: "a string"}
    return kinds.get(type(example), "a boolean, a number, a string or a list of those")


def _as_lists(value: Any) -> Any:
    return [_as_lists(item) for item in value] if isinstance(value, tuple) else value


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value
