"""Where the copies of a solid or of an included file go: the keys `position`, `positions` and `repeat`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from controller import Pose
from controller.vec import ZERO, Vec, Z, add, scale, sub

from ..table import FAR, Table
from . import limits

KEYS = ("position", "positions", "repeat")


class Copies(NamedTuple):
    """At each position there are `times` copies. `offset`, `turn` and `phase` are added from each to the next."""

    table: Table
    positions: tuple[Vec, ...]
    times: int
    offset: Vec
    turn: float
    phase: float

    @classmethod
    def read(cls, table: Table) -> Copies:
        if "position" in table and "positions" in table:
            table.fail("positions", "and position are both set; keep one of them.")
        repeat = table.table("repeat").allow("count", "offset", "turn", "about", "phase")
        return cls(
            table,
            table.vecs("positions", limits.REPEATS) or (table.vec("position", ZERO),),
            repeat.whole("count", None if "repeat" in table else 1, 1, limits.REPEATS),
            repeat.vec("offset", ZERO),
            repeat.number("turn", 0),
            repeat.number("phase", 0, -1, 1),
        )

    @property
    def total(self) -> int:
        return self.times * len(self.positions)

    def repeats(self, position: Vec) -> Iterator[tuple[Pose, float]]:
        """The frame and the added phase that make each further copy from the first one at a position."""
        about = self.table.table("repeat").vec("about", position)
        for index in range(1, self.times):
            frame = Pose().turned(Z, self.turn * index)
            frame = frame.moved(add(sub(about, frame.rotate(about)), scale(self.offset, index)))
            if is_too_far(frame.apply(position)):
                self.table.fail("repeat", f"puts copy {index + 1} past the limit of {FAR:,.0f} m on coordinates.")
            yield frame, self.phase * index


def is_too_far(point: Vec) -> bool:
    return max(map(abs, point)) > FAR
