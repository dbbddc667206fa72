"""Reading a [[creature]]. Creatures are only drawn: view/creatures/ has the look and the habits of each kind."""

from __future__ import annotations

from typing import NamedTuple

from controller.vec import Vec

from ..table import Table
from .schema import Declared

KINDS = ("bird", "butterfly", "marmot", "penguin", "fish")
_LARGEST_GROUP = 12  # Python moves each one in every frame, so a crowd would slow the game.
KEYS = {
    "kind": Declared("choice", "What they are", choices=KINDS),
    "position": Declared("point", "Where they live"),
    "heading": Declared("heading", "The way that they face at first"),
    "count": Declared("whole", "How many there are", default=1),
    "radius": Declared("number", "How far they stray", default=2),
}


class Creature(NamedTuple):
    """A group of one kind."""

    position: Vec
    heading: float
    kind: str
    number: int = 1
    radius: float = 2.0  # how far from `position` they live


def read_creature(table: Table) -> Creature:
    kind, count = table.choice("kind", KINDS), table.whole("count", 1, 1, _LARGEST_GROUP)
    return Creature(table.vec("position"), table.number("heading", 0), kind, count, table.number("radius", 2, 0, 20))
