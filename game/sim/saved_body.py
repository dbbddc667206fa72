"""The character's part of a saved moment, as it stands in an input file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from controller import Character, Mode, State, World

from ..table import Table

_HUGE = 1e7
_FASTEST = 20_000.0
_GRIP_RADII = (0.01, 10.0)
# Before the stored form had a version of its own, a file held these fields of a State, by name.
_FIRST_FIELDS = dict(takewhile(lambda item: item[0] != "drift", asdict(State()).items()))


def read_body(body: Table) -> State:
    """A state in the controller's stored form, or in the form that the first release wrote."""
    try:
        data = body.values if "format" in body else _read_first_form(body).to_data()
        state = State.from_data(data)
        Character(World()).restore(state)  # It refuses a mode that the game doesn't have.
    except ValueError as error:
        body.fail("", f"can't be used: {error}.")
    speeds = (state.velocity, state.carry, state.run, state.knock, state.mantle_way, state.drift, state.lift)
    if max(_sizes(data), default=0.0) > 100 * _HUGE or max(_sizes(speeds)) > _FASTEST:
        body.fail("", f"has a speed over {_FASTEST:,.0f} m/s, or another number that is far too large.")
    if state.collider or (state.grip_radius and not _GRIP_RADII[0] <= state.grip_radius <= _GRIP_RADII[1]):
        body.fail("", f"may have no collider, and only a grip_radius from {_GRIP_RADII[0]} to {_GRIP_RADII[1]}.")
    return state


def _sizes(value: Any) -> Iterator[float]:
    """The absolute value of every number in nested tables and lists."""
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _sizes(item)
    elif isinstance(value, int | float):
        yield abs(value)


def _read_first_form(body: Table) -> State:
    body.allow(*_FIRST_FIELDS)
    return State(**{key: read_like(body, key, usual) for key, usual in _FIRST_FIELDS.items()})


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
