"""The kinds of marker: the things in a level that have a place but are not solid.

To add a kind, give it a type and a field in model.py, and an entry in `MARKERS`. The level reader, `check` and the
triggers all go by that entry. Then give it a rule in sim/markers.py and a look in view/props.py.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from controller.vec import ZERO

from ..table import Table
from . import decor
from .finish import Color, color_of, read_color
from .model import Collectible, Gate, Level, Pad, Sign, Spot

Palette = Mapping[str, Color]
Found = dict[str, list[Any]]
"""Markers, by the name of their kind."""


class MarkerKind(NamedTuple):
    field: str  # of `Level`
    keys: tuple[str, ...]
    build: Callable[[Table, Palette], Any]
    single: bool = False  # It is headed [name], where the others are headed [[name]].
    in_models: bool = False  # A custom property of its name puts one on an object.
    event: str = ""  # fired by touching it
    lift: float = 0.0  # of the middle of its trigger, over its position

    def read(self, table: Table, palette: Palette) -> Any:
        return self.build(table.allow(*self.keys), palette)

    def from_model(self, table: Table) -> Any:
        return self.read(table, {})

    def of(self, level: Level) -> tuple[Any, ...]:
        found = getattr(level, self.field)
        return found if not self.single else (found,) if found else ()


def _spot(table: Table, palette: Palette) -> Spot:
    radius = table.number("radius", 1.5, 0.05, 50)
    return Spot(table.vec("position"), table.number("heading", 0), radius, table.flag("locked"))


def _sign(table: Table, palette: Palette) -> Sign:
    text, size = table.text("text", None, 300), table.number("size", 0.3, 0.05, 20)
    return Sign(table.vec("position"), table.number("heading", 0), text, size, table.flag("post", True))


def _pad(table: Table, palette: Palette) -> Pad:
    if ("velocity" in table) == ("target" in table):
        table.fail("velocity", "or target must be set, and only one of them.")
    return Pad(
        table.vec("position"),
        table.number("radius", 1, 0.05, 50),
        table.vec("velocity", ZERO, -1000, 1000),
        table.vec("target") if "target" in table else None,
        table.number("height", 3, 0.1, 1000),
    )


def _collectible(table: Table, palette: Palette) -> Collectible:
    return Collectible(table.vec("position"), table.flag("secret"))


def _gate(table: Table, palette: Palette) -> Gate:
    color = read_color(table, "color", palette, color_of("#8fd0ff"))
    return Gate(table.vec("position"), table.number("heading", 0), table.text("level"), color)


_SPOT = ("position", "heading", "radius")
MARKERS = {
    "spawn": MarkerKind("spawn", _SPOT, _spot, single=True, in_models=True),
    "sign": MarkerKind("signs", Sign._fields, _sign),
    "decor": MarkerKind("decor", decor.KEYS, decor.read_decor),
    "pad": MarkerKind("pads", Pad._fields, _pad, event="pad"),
    "checkpoint": MarkerKind("checkpoints", _SPOT, _spot, in_models=True, event="checkpoint", lift=0.8),
    "collectible": MarkerKind("collectibles", ("position", "secret"), _collectible, in_models=True, event="collect"),
    "gate": MarkerKind("gates", ("position", "heading", "level", "color"), _gate, event="gate", lift=1.3),
    "goal": MarkerKind("goal", (*_SPOT, "locked"), _spot, single=True, in_models=True, event="goal", lift=0.8),
}
"""By the name of its table in a level file."""
IN_MODELS = tuple(name for name, kind in MARKERS.items() if kind.in_models)


def level_fields(found: Found) -> dict[str, Any]:
    """Arguments for `Level`. Of a kind that a level has only one of, the first counts."""
    kinds = ((MARKERS[name], markers) for name, markers in found.items() if markers)
    return {kind.field: markers[0] if kind.single else tuple(markers) for kind, markers in kinds}
