"""Dividing a level into tiles, and choosing how finely each is cut."""

from __future__ import annotations

from math import ceil, floor, log2

import numpy as np

from ...config.schema import Feel
from .arrays import Array
from .patches import Tile, floor_triangles, wall_triangles
from .scenery import Scenery

_CELLS_ACROSS = 16
_PLAIN_CELLS_ACROSS = 4
_EVEN_PATCHES = 60_000  # Past this many, wide stretches with no detail get larger cells.
_MOST_PATCHES = 450_000  # Past this many, all cells are made larger.
_EDGE = 0.1  # A tile also takes what is this near, since the grid is a little off the origin.


def usual_cell(feel: Feel) -> float:
    """About one and a half bodies wide."""
    return 0.5 if feel.body.radius < 0.2 else 1.0 if feel.body.radius < 0.9 else 2.0


def tiles_of(scenery: Scenery, frame: int, cell: float, markers: Array) -> list[Tile]:
    """The corners of triangles are detail, and so are the positions of `markers`."""
    useful = np.flatnonzero(floor_triangles(scenery) | wall_triangles(scenery))
    if not len(useful):
        return []
    if scenery.areas[useful].sum() <= _EVEN_PATCHES * cell**2:
        return _quadtree(scenery, useful, frame, cell, None)[0]
    corners = (
        np.unique(np.floor(np.concatenate([scenery.triangles.reshape(-1, 3), markers])[:, :2] / cell), axis=0) * cell
    )
    while True:
        tiles, patches = _quadtree(scenery, useful, frame, cell, corners)
        if patches <= _MOST_PATCHES:
            return tiles
        cell *= 2


def _quadtree(
    scenery: Scenery, triangles: Array, frame: int, cell: float, detail: Array | None
) -> tuple[list[Tile], float]:
    """Split squares down to the usual tile, or only until no `detail` is near. Also estimates the patches."""
    lows, highs = scenery.lows[:, :2] - _EDGE, scenery.highs[:, :2] + _EDGE
    low, high, smallest = lows[triangles].min(0), highs[triangles].max(0), cell * _CELLS_ACROSS
    width = smallest * 2 ** max(0, ceil(log2((high - low).max() / smallest)))
    x, y = (floor(value / width) * width for value in low)
    stack = [(x + i * width, y + j * width, width, triangles, detail) for i in (0, 1) for j in (0, 1)]
    tiles, patches = [], 0.0
    while stack:
        x, y, width, inside, points = stack.pop()
        inside = inside[((highs[inside] >= (x, y)) & (lows[inside] <= (x + width, y + width))).all(1)]
        if points is not None:
            points = points[(abs(points - (x + width / 2, y + width / 2)) <= width / 2 + smallest / 2).all(1)]
        if not len(inside):
            continue
        plain = points is not None and not len(points)
        if width > smallest and not plain:
            half = width / 2
            stack += [(x + i * half, y + j * half, half, inside, points) for i in (0, 1) for j in (0, 1)]
            continue
        size = width / _PLAIN_CELLS_ACROSS if plain else cell
        tiles.append(Tile(frame, x, y, width, size))
        overlaps = (np.minimum(highs[inside], (x + width, y + width)) - np.maximum(lows[inside], (x, y))).prod(1)
        patches += (scenery.areas[inside] * overlaps / (highs[inside] - lows[inside]).prod(1)).sum() / size**2
    return tiles, patches
