"""The kinds of marker: the things in a level that are not solids.

To add a kind, give it a type with declared keys and a field in model.py, and an entry in `MARKERS`. The level reader,
includes, models, `check` and the triggers all go by that entry. Then give it a rule in sim/markers.py and a look in
view/props.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from controller import Pose
from controller.vec import Vec, direction, heading_of, vec

from ..table import Table
from . import creatures, decor
from .model import Collectible, Gate, Key, Level, Pad, Sign, Spot, Teleporter
from .schema import Keys, Palette, keys_of, read_keys
from .switches import Relay, Rename, check_relay

Found = dict[str, list[Any]]
"""Markers, by the name of their kind."""

_DECIMALS = 9  # A turn leaves noise in the last digits, which differs between systems.


class MarkerKind(NamedTuple):
    field: str  # of `Level`
    keys: Keys
    read: Callable[[Table, Palette], Any]
    single: bool = False  # It is headed [name], where the others are headed [[name]].
    event: str = ""  # fired by touching it
    lift: float = 0.0  # of the middle of its trigger, over its position

    def of(self, level: Level) -> tuple[Any, ...]:
        found = getattr(level, self.field)
        return found if not self.single else (found,) if found else ()


def _kind(
    field: str, holder: Any, *without: str, check: Callable[[Table, Any], None] | None = None, **more: Any
) -> MarkerKind:
    """A kind whose keys are the declared fields of `holder`, but for some."""
    keys = {key: about for key, about in keys_of(holder).items() if key not in without}

    def read(table: Table, palette: Palette) -> Any:
        marker = holder(**read_keys(table.allow(*keys), keys, palette))
        if "size" in table and "radius" in table:
            table.fail("size", "and radius are both set; keep one of them.")
        if "turn" in table and "size" not in table:
            table.fail("turn", "turns the box that size gives, and does nothing without it.")
        if check:
            check(table, marker)
        return marker

    return MarkerKind(field, keys, read, **more)


def _check_pad(table: Table, pad: Pad) -> None:
    if ("velocity" in table) == ("target" in table):
        table.fail("velocity", "or target must be set, and only one of them.")


MARKERS = {
    "spawn": _kind("spawn", Spot, "locked", "size", "turn", single=True),
    "sign": _kind("signs", Sign),
    "pad": _kind("pads", Pad, check=_check_pad, event="pad"),
    "checkpoint": _kind("checkpoints", Spot, "locked", event="checkpoint", lift=0.8),
    "collectible": _kind("collectibles", Collectible, event="collect"),
    "key": _kind("keys", Key, event="key"),
    "teleporter": _kind("teleporters", Teleporter, event="teleport"),
    "relay": _kind("relays", Relay, check=check_relay),
    "gate": _kind("gates", Gate, event="gate", lift=1.3),
    "goal": _kind("goal", Spot, single=True, event="goal", lift=0.8),
    # These two are only drawn. Their keys are not their fields, so they have readers of their own.
    "decor": MarkerKind(
        "decor", decor.KEYS, lambda table, palette: decor.read_decor(table.allow(*decor.KEYS), palette)
    ),
    "creature": MarkerKind(
        "creatures", creatures.KEYS, lambda table, _: creatures.read_creature(table.allow(*creatures.KEYS))
    ),
}
"""By the name of its table in a level file."""


def level_fields(found: Found) -> dict[str, Any]:
    """Arguments for `Level`. Of a kind that a level has only one of, the first counts."""
    kinds = ((MARKERS[name], markers) for name, markers in found.items() if markers)
    return {kind.field: markers[0] if kind.single else tuple(markers) for kind, markers in kinds}


def placed(marker: Any, frame: Pose, rename: Rename = str) -> Any:
    """A copy of any marker that is moved and turned by `frame`, with other names for its switches."""
    change: dict[str, Callable[[Any], Any]] = {
        "point": lambda point: _rounded(frame.apply(point)),
        "direction": lambda way: _rounded(frame.rotate(way)),
        "heading": lambda heading: round(heading_of(frame.rotate(direction(heading))), _DECIMALS) + 0.0,
        "name": lambda name: name and rename(name),
        "names": lambda names: tuple(map(rename, names)),
        "table": lambda switch: switch.renamed(rename),
    }
    return marker._replace(**{key: change[kind](value) for key, kind, value in values_of(marker) if kind in change})


def values_of(marker: Any) -> Iterator[tuple[str, str, Any]]:
    """Each key that a marker has a value for, with its `Declared.kind` and that value."""
    kinds = {key: about.kind for key, about in keys_of(marker.__class__).items()}
    for key, kind in (kinds or {"position": "point", "heading": "heading"}).items():
        if (value := getattr(marker, key)) is not None:
            yield key, kind, value


def _rounded(vector: Vec) -> Vec:
    return vec(round(k, _DECIMALS) + 0.0 for k in vector)
