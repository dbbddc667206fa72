"""The form in which a `State` is stored. It has a version, and earlier versions are still read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from math import isfinite
from typing import Any, NoReturn

from .collision.queries import Collider
from .geometry.pose import IDENTITY
from .modes.base import JumpTimers
from .modes.built_in import built_in
from .modes.intent import Intent, Mode
from .modes.machine import TIMERS, Memory, is_plain
from .motor.body import FOUND_BY_PLACE, LONG_AGO, NO_SUPPORT, SAVED, Stairs
from .settings import ClimbSettings
from .vec import ZERO, dot, length

FORMAT = 2
_UNIT_TOLERANCE = 1e-3
_MIN_GROUND_Z = 0.005  # Slopes are worked out by dividing by the ground normal's Z.
_AXES = IDENTITY[1:]

# Each stored value must be of the same kind as its example here. A key that isn't listed holds a vector.
_BODY_EXAMPLES: dict[str, Any] = {
    **dict.fromkeys(("facing", "jump_speed", "touched_down"), 0.0),
    **dict.fromkeys(("crouched", "grounded", "wedged", "rebounding", "launched"), False),
    "support_id": 0,
    "axes": _AXES,
    "stairs": (ZERO, ZERO, ZERO, 0.0),
}
_INTENT_EXAMPLES = Intent(velocity=ZERO, facing=0.0)._asdict()
_LISTS = {"walls": ZERO, "buttons": "", "analog": ("", 0.0)}  # These hold any number of such items.
_OPTIONAL = {"custom_collider": Collider, "stairs": Stairs}  # These are left out while they are None.


def stored_form(mode: str, intent: Intent, body: tuple[Any, ...], memories: tuple[Memory, ...]) -> dict[str, Any]:
    given = {key: value for key, value in intent._asdict().items() if value is not None}
    controls = {key: _like(value, _INTENT_EXAMPLES[key]) for key, value in given.items()}
    values = {key: value for key, value in zip(SAVED, body, strict=True) if value is not None}
    values["support_id"] = max(values["support_id"], FOUND_BY_PLACE)
    return {
        "format": FORMAT,
        "mode": str(mode),
        "intent": {key: _as_lists(value) for key, value in controls.items() if value != Intent._field_defaults[key]},
        "body": {key: _as_lists(value) for key, value in values.items()},
        "memory": {name: dict(zip(keys, map(_as_lists, values), strict=True)) for name, keys, values in memories},
    }


def _like(value: Any, example: Any) -> Any:
    """A control as plain data. A game may have given a number for a flag, or one of Panda3D's vectors."""
    if isinstance(example, tuple):
        return tuple(map(float, value)) if example else tuple(value)
    return type(example)(value)


def read_stored(data: Mapping[str, Any]) -> tuple[str, Intent, tuple[Any, ...], tuple[Memory, ...]]:
    top = _Section(data, "")
    version = top.read("format", 0)
    if not 1 <= version <= FORMAT:
        top.fail("format", f"is {version}, and this release reads only 1 to {FORMAT}")
    if version == 1:
        top = _Section(_from_format_1(top), "")
    mode, intent = top.read("mode", ""), top.section("intent")
    controls = {key: intent.read(key, example) for key, example in _INTENT_EXAMPLES.items() if key in intent.values}
    body, memories = _read_body(top.section("body")), _read_memories(top.section("memory"))
    return Mode(mode) if mode in tuple(Mode) else mode, Intent(**controls), body, memories


def _read_body(body: _Section) -> tuple[Any, ...]:
    values = {key: body.read(key, _BODY_EXAMPLES.get(key, ZERO)) for key in SAVED if key not in _OPTIONAL}
    for key, kind in _OPTIONAL.items():
        values[key] = kind(*body.read(key, _BODY_EXAMPLES.get(key, ZERO))) if key in body.values else None
    normal, collider, stairs, (x, y, z) = (values[key] for key in ("normal", "custom_collider", "stairs", "axes"))
    if abs(length(normal) - 1) > _UNIT_TOLERANCE or (values["grounded"] and normal[2] < _MIN_GROUND_Z):
        body.fail("normal", "must be a unit vector, and point up where the body stands")
    if any(abs(length(a) - 1) + abs(dot(a, b)) > _UNIT_TOLERANCE for a, b in ((x, y), (y, z), (z, x))):
        body.fail("axes", "must be three unit vectors at right angles: right, forward and up")
    if collider and (collider.low > collider.high or collider.radius <= 0):
        body.fail("custom_collider", "must be a lower height, a higher one and a radius above 0")
    if stairs and stairs.normal[2] < _MIN_GROUND_Z:
        body.fail("stairs", "must have a normal that points up")
    return tuple(values[key] for key in SAVED)


def _read_memories(stored: _Section) -> tuple[Memory, ...]:
    """A built-in move's memory must hold values of its usual kinds. One with other fields is a replacement's."""
    memories = []
    for name in stored.values:
        memory, usual = stored.section(name), _built_in_memories().get(name, {})
        examples = usual if memory.values.keys() <= usual.keys() else {}
        memories.append(
            (name, tuple(memory.values), tuple(memory.plain(key, examples.get(key)) for key in memory.values))
        )
    return tuple(memories)


@cache
def _built_in_memories() -> dict[str, dict[str, Any]]:
    first, others = built_in()
    memories = {TIMERS: JumpTimers(), **{action.name: action.memory for action in (first, *others)}}
    return {name: asdict(memory) for name, memory in memories.items() if memory is not None}


def _from_format_1(top: _Section) -> dict[str, Any]:
    """It kept the support apart from the body, and the state of a flight in the memories of three moves."""
    body, support, stored = top.section("body"), top.section("support"), top.section("memory")
    memory = {name: dict(stored.section(name).values) for name in stored.values}
    jump, air, brake = (memory.pop(name, {}) for name in ("jump", "air", "air_brake"))
    memory[TIMERS] = {key: jump[key] for key in ("buffer", "coyote") if key in jump}
    memory[Mode.AIR] = {"pushed": brake.get("launch", ZERO)}
    values = {
        "axes": _AXES,
        **body.values,
        **{key: support.read(key, _BODY_EXAMPLES.get(key, ZERO)) for key in ("normal", "foothold", "wedged")},
        "run": body.read("ground_velocity", ZERO),
        # Characters were numbered among the solids, so the number that was stored may be another solid's now.
        "support_id": NO_SUPPORT if support.read("solid", 0) == NO_SUPPORT else FOUND_BY_PLACE,
        "support_offset": support.read("copy", ZERO),
        "support_velocity": support.read("velocity", ZERO),
        "jump_speed": jump.get("speed", 0.0),
        "rebounding": jump.get("rebounding", False),
        "launched": False,
        "touched_down": air.get("touched_down", LONG_AGO),
    }
    if "collider" in body.values:
        values["custom_collider"] = body.values["collider"]
    elif "grip_radius" in body.values:  # A climber's next tick takes the chest's height from its own settings.
        chest = ClimbSettings.center_height
        values["custom_collider"] = (chest, chest, body.read("grip_radius", 0.0))
    held = top.read("buttons", "")
    flags = {name: True for name in held if _INTENT_EXAMPLES.get(name) is False}
    intent = {**flags, "buttons": [name for name in held if name not in flags]}
    return {"mode": top.read("mode", ""), "intent": intent, "body": values, "memory": memory}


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

    def plain(self, key: str, example: Any) -> Any:
        """A value of the same kind as the example, or with None any plain value."""
        value = _as_tuples(self._get(key))
        if not _is_like(value, example):
            self.fail(key, f"must be {_describe(example)}")
        return value

    def read(self, key: str, example: Any) -> Any:
        """Like `plain`, but it knows which keys hold lists."""
        if key not in _LISTS:
            return self.plain(key, example)
        values = _as_tuples(self._get(key))
        if not isinstance(values, tuple) or not all(_is_like(value, _LISTS[key]) for value in values):
            self.fail(key, f"must be a list, each item of which is {_describe(_LISTS[key])}")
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
