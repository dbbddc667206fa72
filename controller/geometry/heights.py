"""A height field, whose triangles are found by their place and made only when they are needed."""

from __future__ import annotations

from math import floor

import numpy as np
from numpy.typing import NDArray

from ..vec import Vec
from .pieces import Piece, TrianglePiece
from .pose import Pose

# The corners of a cell's two triangles, for each of the two ways to cut it.
_CUTS = (
    (((0, 0), (0, 1), (1, 0)), ((1, 0), (0, 1), (1, 1))),
    (((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 1), (0, 1))),
)


class HeightField:
    """A grid of heights. It is centred on the origin, and `heights[i, j]` is at the i-th X and the j-th Y.

    With `diamonds`, every other cell is cut along its other diagonal.
    """

    def __init__(self, heights: NDArray[np.float64], cell: tuple[float, float], *, diamonds: bool) -> None:
        self._heights, self._cell, self._diamonds = heights, cell, diamonds
        self._columns, self._rows = heights.shape[0] - 1, heights.shape[1] - 1
        self.extent: Vec = (self._columns * cell[0] / 2, self._rows * cell[1] / 2, float(abs(heights).max()))

    def parts_near(self, centre: Vec, radius: float) -> list[int]:
        (x, y, z), (width, depth) = centre, self._cell
        i0, j0 = (max(0, floor((k - radius + half) / size)) for k, half, size in self._axes(x, y))
        i1, j1 = (floor((k + radius + half) / size) + 1 for k, half, size in self._axes(x, y))
        block, parts = self._heights[i0 : max(0, i1 + 1), j0 : max(0, j1 + 1)].tolist(), list[int]()
        for i in range(len(block) - 1):
            across = max(0.0, abs((i0 + i + 0.5) * width - self.extent[0] - x) - width / 2)
            for j in range(len(block[i]) - 1):
                along = max(0.0, abs((j0 + j + 0.5) * depth - self.extent[1] - y) - depth / 2)
                corners = (*block[i][j : j + 2], *block[i + 1][j : j + 2])
                if across**2 + along**2 + max(0.0, z - max(corners), min(corners) - z) ** 2 < radius**2:
                    first = 2 * ((i0 + i) * self._rows + j0 + j)
                    parts += (first, first + 1)
        return parts

    def _axes(self, x: float, y: float) -> tuple[Vec, Vec]:
        return (x, self.extent[0], self._cell[0]), (y, self.extent[1], self._cell[1])

    def piece(self, pose: Pose, index: int) -> Piece:
        (i, j), (width, depth), (x, y, _) = divmod(index // 2, self._rows), self._cell, self.extent
        cut = _CUTS[self._diamonds and not (i + j) % 2][index % 2]
        a, b, c = (((i + di) * width - x, (j + dj) * depth - y, self._heights.item(i + di, j + dj)) for di, dj in cut)
        return TrianglePiece(pose.apply(a), pose.apply(b), pose.apply(c))

    def triangles(self) -> NDArray[np.float64]:
        i, j = (k.reshape(-1, 1, 1) for k in np.mgrid[: self._columns, : self._rows])
        steps = np.array(_CUTS)[((i + j).ravel() + 1) % 2 * self._diamonds]
        i, j = i + steps[..., 0], j + steps[..., 1]
        x, y = i * self._cell[0] - self.extent[0], j * self._cell[1] - self.extent[1]
        return np.stack([x, y, self._heights[i, j]], -1).reshape(-1, 3, 3)
