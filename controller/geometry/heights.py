"""A height field, whose triangles are found by their place and made only when they are needed."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from math import floor

import numpy as np
from numpy.typing import NDArray

from ..vec import Vec
from .clusters import FINE, Clusters, cluster
from .pieces import Piece, TrianglePiece
from .pose import Pose

Grid = NDArray[np.floating]

# The corners of a cell's two triangles, for each of the two ways to cut it.
_CUTS = (
    (((0, 0), (0, 1), (1, 0)), ((1, 0), (0, 1), (1, 1))),
    (((0, 0), (1, 0), (1, 1)), ((0, 0), (1, 1), (0, 1))),
)
_FINEST_CELL = 0.28  # Smaller cells than this are quicker to search with numpy, a tile at a time.
_MOST_TILES = 128  # This many are kept, at 0.3 MB each.


class HeightField:
    """A grid of heights. It is centred on the origin, and `heights[i, j]` is at the i-th X and the j-th Y.

    `size` is a cell's width and depth, and what a height is multiplied by once `middle` has been taken from it.
    """

    tile = 32
    """The cells along a tile's side. A larger one stalls the tick that first meets it."""

    def __init__(self, heights: NDArray[np.float32], size: Vec, middle: float) -> None:
        self._heights, self._size, self._middle = heights, size, middle
        self.diamonds = False
        """Whether every other cell is cut along its other diagonal."""
        self.columns, self.rows = heights.shape[0] - 1, heights.shape[1] - 1
        self.extent: Vec = (self.columns * size[0] / 2, self.rows * size[1] / 2, abs(middle * size[2]))
        self.clusters = lru_cache(_MOST_TILES)(self._clusters)

    def place_of(self, i: float, j: float) -> tuple[float, float]:
        return i * self._size[0] - self.extent[0], j * self._size[1] - self.extent[1]

    def block(self, i0: int, i1: int, j0: int, j1: int) -> NDArray[np.float64]:
        """The heights at the corners of a range of cells."""
        return (self._grid(i0, i1, j0, j1).astype(np.float64) - self._middle) * self._size[2]

    # A subclass that finds its heights in another way overrides these four.

    def _height(self, i: int, j: int) -> float:
        return self._heights.item(i, j)

    def _grid(self, i0: int, i1: int, j0: int, j1: int) -> Grid:
        return self._heights[i0 : i1 + 1, j0 : j1 + 1]

    def _is_diamond(self, i: int, j: int) -> bool:
        return self.diamonds and not (i + j) % 2

    def _are_diamonds(self, i: NDArray[np.intp], j: NDArray[np.intp], heights: Grid) -> NDArray[np.intp]:
        return np.asarray((i + j + 1) % 2 * self.diamonds)

    def parts_near(self, centre: Vec, radius: float) -> list[int]:
        """The triangles that a sphere may touch, or in a fine field the tiles, which count down from `FINE`."""
        (x, y, z), (width, depth, rise) = centre, self._size
        x, y = x + self.extent[0], y + self.extent[1]
        i0, i1 = max(0, floor((x - radius) / width)), min(self.columns, floor((x + radius) / width) + 1)
        j0, j1 = max(0, floor((y - radius) / depth)), min(self.rows, floor((y + radius) / depth) + 1)
        if i0 >= i1 or j0 >= j1:
            return []
        if min(width, depth) < _FINEST_CELL:
            tiles = product(range(i0 - i0 % self.tile, i1, self.tile), range(j0 - j0 % self.tile, j1, self.tile))
            return [FINE - i * self.rows - j for i, j in tiles]
        block, parts, z = self._grid(i0, i1, j0, j1).tolist(), list[int](), z / rise + self._middle
        for i in range(i1 - i0):
            across = max(0.0, abs((i0 + i + 0.5) * width - x) - width / 2)
            for j in range(j1 - j0):
                along = max(0.0, abs((j0 + j + 0.5) * depth - y) - depth / 2)
                corners = (*block[i][j : j + 2], *block[i + 1][j : j + 2])
                if across**2 + along**2 + (max(0.0, z - max(corners), min(corners) - z) * rise) ** 2 < radius**2:
                    first = 2 * ((i0 + i) * self.rows + j0 + j)
                    parts += (first, first + 1)
        return parts

    def piece(self, pose: Pose, index: int) -> Piece:
        i, j = divmod(index // 2, self.rows)
        corners = [(i + di, j + dj) for di, dj in _CUTS[self._is_diamond(i, j)][index % 2]]
        a, b, c = ((*self.place_of(*at), (self._height(*at) - self._middle) * self._size[2]) for at in corners)
        return TrianglePiece(pose.apply(a), pose.apply(b), pose.apply(c))

    def _clusters(self, part: int) -> Clusters:
        """The triangles of one tile."""
        i0, j0 = divmod(FINE - part, self.rows)
        heights = self.block(i0, i0 + self.tile, j0, j0 + self.tile)
        i, j = (k.reshape(-1, 1, 1) for k in np.mgrid[: len(heights) - 1, : heights.shape[1] - 1])
        indices = (2 * ((i0 + i) * self.rows + j0 + j) + np.arange(2)).ravel()
        steps = np.array(_CUTS)[self._are_diamonds(i0 + i.ravel(), j0 + j.ravel(), heights)]
        i, j = i + steps[..., 0], j + steps[..., 1]
        x, y = (i0 + i) * self._size[0] - self.extent[0], (j0 + j) * self._size[1] - self.extent[1]
        triangles = np.stack([x, y, heights[i, j]], -1).reshape(-1, 3, 3)
        return Clusters(triangles, cluster(triangles.mean(1)), indices)
