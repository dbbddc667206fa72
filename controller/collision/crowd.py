"""A spatial hash of the characters, so that one costs the same however many others are far away."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product
from math import dist, floor

from ..vec import Vec
from .solid import Solid

Locate = Callable[[], tuple[Vec, float]]
"""Gives the centre and the radius of a sphere that a solid stays in until it is next reported as moved."""
_Cell = tuple[int, ...]
_Spheres = dict[Solid, tuple[Vec, float]]

_CELL_SIZE = 6.0
_USUAL_SEARCH = 1.5  # A member is listed in every cell this near to it, so a search this small needs only one cell.


class Crowd:
    """A grid of characters.

    Each member is listed with a sphere that it stays in, so most of its moves need no update.
    """

    def __init__(self) -> None:
        self.members: dict[Solid, Locate] = {}
        self.moved: set[Solid] = set()
        """Add a member here when it may have left its sphere. Its entry is renewed at the next search."""
        self.widest = 0.0
        """No member's sphere has had a larger radius."""
        self._cells: dict[_Cell, _Spheres] = {}
        self._cells_of: dict[Solid, list[_Cell]] = {}

    def add(self, solid: Solid, locate: Locate) -> None:
        self.members[solid] = locate
        self._index(solid)

    def remove(self, solid: Solid) -> None:
        self.members.pop(solid, None)
        self._index(solid)

    def near(self, centre: Vec, radius: float) -> list[Solid]:
        """The members that a sphere may touch."""
        while self.moved:
            self._index(self.moved.pop())
        x, y, z = centre
        if radius <= _USUAL_SEARCH:
            spheres = self._cells.get((floor(x / _CELL_SIZE), floor(y / _CELL_SIZE), floor(z / _CELL_SIZE)), {})
        else:
            everywhere = (2 * radius / _CELL_SIZE) ** 3 > len(self._cells)
            cells = self._cells if everywhere else _cells_round(centre, radius)
            spheres = {solid: sphere for cell in cells for solid, sphere in self._cells.get(cell, {}).items()}
        return [solid for solid, (place, size) in spheres.items() if dist(place, centre) < radius + size]

    def _index(self, solid: Solid) -> None:
        for cell in self._cells_of.pop(solid, ()):
            del self._cells[cell][solid]
            if not self._cells[cell]:
                del self._cells[cell]
        if locate := self.members.get(solid):
            centre, radius = sphere = locate()
            self.widest = max(self.widest, radius)
            cells = self._cells_of[solid] = list(_cells_round(centre, radius + _USUAL_SEARCH))
            for cell in cells:
                self._cells.setdefault(cell, {})[solid] = sphere


def _cells_round(centre: Vec, reach: float) -> Iterable[_Cell]:
    return product(*[range(floor((k - reach) / _CELL_SIZE), floor((k + reach) / _CELL_SIZE) + 1) for k in centre])
