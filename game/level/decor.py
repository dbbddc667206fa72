"""Reading a [[decor]]: dressing, which is only drawn. view/dressing/ has the look of each kind."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from controller import Pose
from controller.vec import ZERO, Vec, length

from ..table import Table
from .finish import MATERIALS, Color, read_color
from .schema import Declared

STANDING = (
    *("grass", "flowers", "reeds", "seaweed", "bush", "foliage", "cactus", "pebbles"),
    *("flag", "banner", "lamp", "lantern", "fire", "window", "orb", "sun", "beacon", "smoke", "gear"),
    *("cloud", "windmill", "balloon", "boat", "birds", "sea", "snowfall", "petals", "fireflies"),
)
SPANNING = ("bunting", "lanterns", "vines", "icicles", "waterfall", "aurora")
"""These reach from `position` to `to`."""
KEYS = {
    "kind": Declared("choice", "What it is", choices=STANDING + SPANNING),
    "position": Declared("point", "Where it is"),
    "positions": Declared("offsets", "In place of the position: where each copy is"),
    "heading": Declared("heading", "The way that it faces"),
    "size": Declared("number", "Times its kind's usual size", default=1),
    "color": Declared("color", "In place of its kind's usual colour"),
    "to": Declared("point", "The other end of a kind that spans"),
    "on": Declared("choice", "The material over which it is scattered", choices=MATERIALS),
    "count": Declared("whole", "How many are scattered"),
    "radius": Declared("number", "How near to the position they are scattered"),
}
MOST_COPIES = 5_000
_SHORTEST_SPAN, _LONGEST_SPAN = 0.1, 1000.0


class Decor(NamedTuple):
    """`places` and `span` are in its own axes, so that moving or turning it takes only `position` and `heading`."""

    position: Vec
    heading: float
    kind: str
    size: float = 1.0  # times the kind's usual size
    color: Color | None = None  # in place of the kind's usual colour
    places: tuple[Vec, ...] = (ZERO,)
    span: Vec = ZERO
    on: str = ""  # the material over which it is scattered
    copies: int = 1  # how many are scattered
    radius: float = 0.0  # They keep this near to one of `places`. At 0 they go anywhere.


def read_decor(table: Table, palette: Mapping[str, Color]) -> Decor:
    kind = table.choice("kind", STANDING + SPANNING)
    on = table.choice("on", MATERIALS) if "on" in table else ""
    if "position" in table and "positions" in table:
        table.fail("positions", "and position are both set; keep one of them.")
    for key in ("on",) if kind in SPANNING else ("to",):
        if key in table:
            table.fail(key, f'does nothing for kind = "{kind}". Remove it.')
    for key in ("count", "radius"):
        if key in table and not on:
            table.fail(key, 'is for scattering. Add the material to scatter over, such as on = "grass".')
    anywhere = bool(on) and not any(key in table for key in ("position", "positions", "radius"))
    positions = table.vecs("positions", MOST_COPIES) or (table.vec("position", ZERO if anywhere else None),)
    heading = table.number("heading", 0)
    frame = Pose.at(positions[0], (heading, 0.0, 0.0))
    span = frame.unapply(table.vec("to")) if kind in SPANNING else ZERO
    if kind in SPANNING and not _SHORTEST_SPAN <= length(span) <= _LONGEST_SPAN:
        table.fail("to", f"must be from {_SHORTEST_SPAN:g} to {_LONGEST_SPAN:g} m away from position.")
    return Decor(
        positions[0],
        heading,
        kind,
        table.number("size", 1, 0.05, 100),
        read_color(table, "color", palette, ZERO) if "color" in table else None,
        tuple(map(frame.unapply, positions)),
        span,
        on,
        table.whole("count", None, 1, MOST_COPIES) if on else 1,
        table.number("radius", None, 0.1) if on and not anywhere else 0.0,
    )
