"""The parts' share of a saved moment, as it stands in an input file."""

from __future__ import annotations

from typing import Any

from ...level.limits import SOLIDS
from ...table import Table
from . import KINDS, PartStates

_BY_NAME = {kind.name: kind for kind in KINDS}
_MOST_ENTRIES = 16 * SOLIDS
_LONGEST_KEY = 200_000  # A press is named by all the switches that it needs.
_LARGEST = 1e15  # The slowest motion along the longest path takes less than this many seconds.


def parts_data(parts: PartStates) -> dict[str, Any]:
    keyed = {name: _BY_NAME[name].to_keyed(state) for name, state in parts.items()}
    return {name: [{"key": key, "value": value} for key, value in own.items()] for name, own in keyed.items()}


def read_parts(table: Table) -> PartStates:
    states = {}
    for name in table.allow(*_BY_NAME).values:
        entries = [entry.allow("key", "value") for entry in table.tables(name, _MOST_ENTRIES)]
        keyed = {e.text("key", None, _LONGEST_KEY): e.number("value", None, -_LARGEST, _LARGEST) for e in entries}
        states[name] = _BY_NAME[name].from_keyed(keyed)
    return states
