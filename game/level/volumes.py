"""Finding the parts near a place, and whether a point is inside one. It serves the parts that the body can enter."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import floor, hypot, pi
from typing import TYPE_CHECKING

import numpy as np

from controller import Box, Capsule, Cylinder, Shape, Sphere
from controller.vec import Vec, vec

if TYPE_CHECKING:
    from .model import Part

_CELL = 4.0
_MOST_CELLS_KEPT = 20_000


def contains(shape: Shape, point: Vec) -> bool:
    """The point is in the shape's own axes. A mesh has an inside where it is closed, or nearly so."""
    (x, y, z), (a, b, c) = point, shape.extent
    if abs(x) > a or abs(y) > b or abs(z) > c:
        return False
    if isinstance(shape, Box):
        return True
    if isinstance(shape, Sphere | Capsule):
        return hypot(x, y, max(0.0, abs(z) - (c - shape.radius))) <= shape.radius
    if isinstance(shape, Cylinder):
        top = shape.radius if shape.top_radius is None else shape.top_radius
        return hypot(x, y) <= shape.radius + (top - shape.radius) * (z / shape.height + 0.5)
    # The winding number: the solid angle that the faces cover, as seen from the point, in whole spheres.
    corners = shape.triangles - point
    lengths = np.linalg.norm(corners, axis=2)
    dots = (corners * np.roll(corners, -1, 1)).sum(2)
    halves = np.arctan2(np.linalg.det(corners), lengths.prod(1) + (dots * np.roll(lengths, -2, 1)).sum(1))
    return bool(abs(halves.sum()) > 1.001 * pi)


class PartIndex:
    """Finds the parts whose bounds reach a place. In a repeating level each comes with the shift to the copy."""

    def __init__(self, parts: Sequence[Part], period: Vec) -> None:
        self.parts = parts
        self._low, self._high = np.array([part.bounds for part in parts]).reshape(-1, 2, 3).swapaxes(0, 1)
        self._period = np.array(period)
        self._cells: dict[tuple[int, int, int], list[tuple[Part, Vec]]] = {}

    def near(self, point: Vec, reach: float = 0.0) -> list[tuple[Part, Vec]]:
        """It may also give some that are a few metres further off."""
        if reach > _CELL / 2:
            return self._search(point, reach)
        cell = (floor(point[0] / _CELL), floor(point[1] / _CELL), floor(point[2] / _CELL))
        found = self._cells.get(cell)
        if found is None:
            if len(self._cells) > _MOST_CELLS_KEPT:
                self._cells.clear()
            found = self._cells[cell] = self._search(vec((k + 0.5) * _CELL for k in cell), _CELL)
        return found

    def _search(self, point: Vec, reach: float) -> list[tuple[Part, Vec]]:
        least, most = np.subtract(point, reach) - self._high, np.add(point, reach) - self._low
        period, repeats = self._period, self._period > 0
        first = np.where(repeats, np.ceil(least / np.where(repeats, period, 1)), 0).astype(int)
        last = np.where(repeats, np.floor(most / np.where(repeats, period, 1)), 0).astype(int)
        reached = np.where(repeats, first <= last, (least <= 0) & (most >= 0)).all(1)
        return [
            (self.parts[number], vec(period * counts))
            for number in np.flatnonzero(reached).tolist()
            for counts in product(*map(range, first[number], last[number] + 1))
        ]
