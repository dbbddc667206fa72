"""The character's part of a saved moment, as it stands in an input file."""

from __future__ import annotations

from dataclasses import asdict, fields
from typing import Any

from controller import Mode, State
from controller.vec import ZERO, length

from ..table import Table

_HUGE = 1e7


def body_values(state: State) -> dict[str, Any]:
    return asdict(state)


def read_body(body: Table) -> State:
    body.allow(*(field.name for field in fields(State)))
    state = State(**{key: _like(body, key, usual) for key, usual in asdict(State()).items()})
    if not abs(length(state.normal) - 1) < 1e-3 or (state.mode is Mode.GROUND and state.normal[2] < 0.005):
        body.fail("normal", "must be a unit vector, and point up where the body stands.")
    if state.mode in (Mode.CLIMB, Mode.MANTLE):
        body.number("grip_radius", None, 0.01, 10)
    for key in ("velocity", "carry", "run", "knock", "mantle_way"):
        body.vec(key, ZERO, -20_000, 20_000)
    return state


def _like(table: Table, key: str, usual: Any) -> Any:
    """A value of the same type as its default."""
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
