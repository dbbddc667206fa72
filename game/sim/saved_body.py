"""The character's part of a saved moment, as it stands in an input file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from controller import Character, Mode, State, World
from controller.vec import ZERO, Z

from ..table import Table

_HUGE = 1e7
_FASTEST = 20_000.0
_GRIP_RADII = (0.01, 10.0)
_PLACES = ("position", "foothold", "support_offset", "support_id", "touched_down")  # All else is a speed, or small.
# Before the stored form had a version of its own, a file held these keys, each with this default.
_FIRST_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("position", "velocity", "foothold", "anchor_offset", "carry", "run", "knock", "mantle_way"), ZERO),
    **dict.fromkeys(("facing", "lift", "jump_speed", "grip_radius", "grab_wait", "dither", "mantle_done"), 0.0),
    **dict.fromkeys(("crouched", "wedged", "jump_held", "leaping"), False),
    "mode": Mode.AIR,
    "normal": Z,
    "anchor": -1,
    "walls": (),
    "jump_wanted": -1.0,
    "coyote": -1.0,
}


def read_body(body: Table) -> State:
    """A state in one of the controller's stored forms, or in the form that the first release wrote."""
    try:
        state = State.from_data(body.values if "format" in body else _as_format_1(body))
        Character(World()).restore(state)  # It refuses a mode that the game doesn't have.
    except ValueError as error:
        body.fail("", f"can't be used: {error}.")
    data = state.to_data()
    speeds = [data["memory"], *(value for key, value in data["body"].items() if key not in _PLACES)]
    if max(_sizes(data)) > 100 * _HUGE or max(_sizes(speeds)) > _FASTEST:
        body.fail("", f"has a speed over {_FASTEST:,.0f} m/s, or another number that is far too large.")
    collider = data["body"].get("custom_collider")
    if data["mode"] in (Mode.CLIMB, Mode.MANTLE):
        if not collider or collider[0] != collider[1] or not _GRIP_RADII[0] <= collider[2] <= _GRIP_RADII[1]:
            body.fail("", f"needs a sphere to climb with, of a radius from {_GRIP_RADII[0]} to {_GRIP_RADII[1]}.")
    elif collider:
        body.fail("", "may have a collider of its own only while it climbs.")
    return state


def _sizes(value: Any) -> Iterator[float]:
    """The absolute value of every number in nested tables and lists."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sizes(item)
    elif isinstance(value, int | float):
        yield abs(value)


def _as_format_1(body: Table) -> dict[str, Any]:
    body.allow(*_FIRST_FIELDS)
    old = {key: read_like(body, key, usual) for key, usual in _FIRST_FIELDS.items()}
    mode = old["mode"]
    return {
        "format": 1,
        "mode": mode,
        "buttons": ["jump"] * old["jump_held"],
        "body": {
            **{key: old[key] for key in ("position", "velocity", "facing", "crouched", "walls")},
            **({"grip_radius": old["grip_radius"]} if mode in (Mode.CLIMB, Mode.MANTLE) else {}),
            "grounded": mode == Mode.GROUND,
            "ground_velocity": old["run"] if mode == Mode.GROUND else ZERO,
            "kept_velocity": (0.0, 0.0, old["lift"]),
        },
        "support": {
            **{key: old[key] for key in ("normal", "foothold", "wedged")},
            "solid": old["anchor"],
            "copy": old["anchor_offset"],
            "velocity": old["carry"],
        },
        "memory": {
            "jump": {"buffer": old["jump_wanted"], "coyote": old["coyote"], "speed": old["jump_speed"]},
            "climb": {
                **{key: old[key] for key in ("dither", "leaping", "knock")},
                "pause": old["grab_wait"],
                "velocity": old["run"] if mode == Mode.CLIMB else ZERO,
            },
            "mantle": {"way": old["mantle_way"], "done": old["mantle_done"]},
        },
    }


def read_like(table: Table, key: str, usual: Any) -> Any:
    """Read a value of the same type as its default, `usual`."""
    match usual:
        case Mode():
            return Mode(table.choice(key, Mode, usual))
        case bool():
            return table.flag(key, usual)
        case int():
            return table.whole(key, usual, -1, 10**9)
        case float():
            return table.number(key, usual, -_HUGE, _HUGE)
        case ():
            return table.vecs(key, 10_000)
    return table.vec(key, usual, -_HUGE, _HUGE)
