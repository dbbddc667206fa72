"""The playtest's findings that a level's designer knows of, and has accepted."""

from __future__ import annotations

from typing import NamedTuple

from controller.vec import Vec

from ..table import Table

_MOST = 1000  # Each is compared with every finding.
_USUAL_RADIUS = 3.0  # With less, another seed moves a finding out of it. With more, it hides a new one nearby.


class Acceptance(NamedTuple):
    """It covers the findings of its kind within `radius` of its position."""

    kind: str
    position: Vec
    reason: str
    radius: float = _USUAL_RADIUS
    line: int = 0  # in the level file


def read_acceptances(level: Table) -> tuple[Acceptance, ...]:
    return tuple(map(_acceptance, level.tables("accept", _MOST)))


def _acceptance(table: Table) -> Acceptance:
    table.allow("kind", "position", "reason", "radius")
    kind, position, reason = table.text("kind").strip().lower(), table.vec("position"), table.text("reason").strip()
    if not reason:
        table.fail("reason", "is empty; say why this finding is no problem.")
    return Acceptance(kind, position, reason, table.number("radius", _USUAL_RADIUS, 0.1), table.line)
