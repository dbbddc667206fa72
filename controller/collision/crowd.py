"""A spatial hash of the characters, so that one costs the same however many others are far away."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import dist, floor

from ..vec import Vec
from .solid import Solid

Locate = Callable[[], tuple[Vec, float]]
"""Gives the centre and the radius of a sphere that a solid stays in until it is next reported as moved."""
_Cell = tuple[int, ...]

USUAL_RADIUS = 2.5
"""Members with a larger sphere than this are looked at in every search."""
_CELL_SIZE = 8.0
_EVERYWHERE: _Cell = ()


class Crowd:
    def __init__(self) -> None:
        self.members: dict[Solid, Locate] = {}
        self.moved: set[Solid] = set()
        """Add a member here whenever it moves. It is filed again at the next search."""
        self._cells: dict[_Cell, dict[Solid, tuple[Vec, float]]] = {}
        self._filed_in: dict[Solid, _Cell] = {}

    def add(self, solid: Solid, locate: Locate) -> None:
        self.members[solid] = locate
        self.moved.add(solid)

    def remove(self, solid: Solid) -> None:
        self.members.pop(solid, None)
        self._unfile(solid)

    def near(self, centre: Vec, radius: float) -> list[Solid]:
        """The members that a sphere may touch."""
        while self.moved:
            self._file(self.moved.pop())
        reach = radius + USUAL_RADIUS
        x, y, z = [range(floor((k - reach) / _CELL_SIZE), floor((k + reach) / _CELL_SIZE) + 1) for k in centre]
        cells = self._cells if len(x) * len(y) * len(z) > len(self._cells) else (*product(x, y, z), _EVERYWHERE)
        return [
            solid
            for cell in cells
            if cell in self._cells
            for solid, (place, size) in self._cells[cell].items()
            if dist(place, centre) < radius + size
        ]

    def _file(self, solid: Solid) -> None:
        if locate := self.members.get(solid):
            (x, y, z), radius = sphere = locate()
            cell: _Cell = (floor(x / _CELL_SIZE), floor(y / _CELL_SIZE), floor(z / _CELL_SIZE))
            cell = cell if radius <= USUAL_RADIUS else _EVERYWHERE
            if cell != self._filed_in.get(solid):
                self._unfile(solid)
                self._filed_in[solid] = cell
            self._cells.setdefault(cell, {})[solid] = sphere

    def _unfile(self, solid: Solid) -> None:
        cell = self._filed_in.pop(solid, None)
        if cell is not None:
            del self._cells[cell][solid]
            if not self._cells[cell]:
                del self._cells[cell]
