"""Whole-array geometry and bookkeeping: cutting triangles along a grid, finding neighbours, grouping."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from controller import Pose
from controller.vec import Vec

from ...level.stretch import exactly

Array = NDArray[Any]

_ROW = 1 << 21  # A grid cell's key is (x * _ROW + y) * _ROW + z.


def norms(vectors: Array) -> Array:
    return np.asarray(np.sqrt((vectors * vectors).sum(-1)))


def raised(points: Array, height: float) -> Array:
    return np.asarray(points + np.array([0, 0, height]))


def folded(points: Array, period: Vec) -> Array:
    """Points moved into the home cell, or offsets made as short as the repeats allow."""
    if not any(period):
        return points
    return np.asarray(points - np.floor(points / np.where(period, period, np.inf) + 0.5) * period)


def spans(starts: Array, counts: Array) -> tuple[Array, Array]:
    """All the numbers of several ranges, each with the number of its range."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts - starts)[owners]


def labels_of(*columns: Array) -> Array:
    """Numbers from 0 that are equal where all the columns are."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        if column.dtype.kind != "i" or np.abs(column).max(initial=0) > _ROW:
            column = np.unique(column, return_inverse=True)[1]
        low, high = int(column.min(initial=0)), int(column.max(initial=0))
        if size > _ROW**2 // 4:  # One more column might not fit in the key.
            keys, size = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, size = keys * (high - low + 1) + (column - low), size * (high - low + 1)
    return np.asarray(np.unique(keys, return_inverse=True)[1])


def ranks_in(groups: Array, scores: Array) -> Array:
    """Each item's place in its group, from 0 for the highest score."""
    order = np.lexsort((-scores, groups))
    places = np.arange(len(order))
    first = np.ones(len(order), bool)
    first[1:] = groups[order][1:] != groups[order][:-1]
    ranks = np.empty(len(order), np.int64)
    ranks[order] = places - np.maximum.accumulate(np.where(first, places, 0))
    return ranks


def components(count: int, a: Array, b: Array) -> Array:
    """Numbers from 0 for the connected components of a graph whose edges join `a` to `b`."""
    roots = np.arange(count)
    while len(a):
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while ((further := roots[roots]) != roots).any():
            roots = further
        a, b = roots[a], roots[b]
        a, b = a[a != b], b[a != b]
    return np.asarray(np.unique(roots, return_inverse=True)[1])


class PointGrid:
    """Finds the points near others."""

    def __init__(self, points: Array, cell: float) -> None:
        self._points, self._cell = points, cell
        x, y, z = self._cells(points).T
        keys = (x * _ROW + y) * _ROW + z
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]

    def _cells(self, points: Array) -> Array:
        return np.asarray(np.floor(points / self._cell).clip(1 - _ROW // 2, _ROW // 2 - 1).astype(np.int64))

    def near(
        self, queries: Array, radius: float | Array, below: float = np.inf, above: float = np.inf
    ) -> tuple[Array, Array]:
        """The numbers of the query and of the point, for each pair that is within the radius as seen from above.

        Points that are more than a cell past `below` under the query, or `above` over it, are left out.
        """
        radii = np.broadcast_to(radius, len(queries))
        low = self._cells(queries - np.stack([radii, radii, 0 * radii + below], 1))
        high = self._cells(queries + np.stack([radii, radii, 0 * radii + above], 1))
        asker, x = spans(low[:, 0], high[:, 0] - low[:, 0] + 1)
        row, y = spans(low[asker, 1], high[asker, 1] - low[asker, 1] + 1)
        asker, column = asker[row], (x[row] * _ROW + y) * _ROW
        first = np.searchsorted(self._keys, column + low[asker, 2])
        row, place = spans(first, np.searchsorted(self._keys, column + high[asker, 2], "right") - first)
        asker, found = asker[row], self._order[place]
        within = norms(self._points[found, :2] - queries[asker, :2]) <= radii[asker]
        return asker[within], found[within]


def best_of(groups: Array, scores: Array) -> Array:
    """The number of the item with the highest score in each group, in the order of the groups."""
    if groups.max(initial=0) > 8 * len(groups):
        groups = np.unique(groups, return_inverse=True)[1]
    highest = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(highest, groups, scores.astype(float))
    rows = np.flatnonzero(scores == highest[groups])
    return rows[np.unique(groups[rows], return_index=True)[1]]


def placed(points: Array, pose: Pose) -> Array:
    return np.asarray(points @ np.array(exactly(pose)[1:]) + pose.origin)


def shifts_of(period: Vec, steps: tuple[tuple[int, ...], ...] = ((0, -1, 1),) * 3) -> Array:
    """The offsets of a repeating level's copies, for these steps along each axis that repeats."""
    counts = product(*(own if size else (0,) for own, size in zip(steps, period, strict=True)))
    return np.asarray(np.array(list(counts)) * period)


def cut(polygons: Array, axis: int, cell: float, low: float = -np.inf, high: float = np.inf) -> tuple[Array, Array]:
    """Cut convex polygons at each multiple of `cell` along an axis, and keep what lies from `low` to `high`.

    Returns each piece's polygon number, and its corners: twice as many as before, of which some are repeats.
    """
    values = polygons[:, :, axis]
    first = np.floor(np.maximum(values.min(1), low) / cell).astype(np.int64)
    last = np.floor(np.minimum(values.max(1), high - cell / 2) / cell).astype(np.int64)
    owners, slabs = spans(first, np.maximum(0, last - first + 1))
    starts = polygons[owners]
    edges = np.roll(starts, -1, 1) - starts
    along = np.where(abs(edges[:, :, axis]) < 1e-12, 1e-30, edges[:, :, axis])
    below, above = (((slabs[:, None] + side) * cell - starts[:, :, axis]) / along for side in (0, 1))
    enter, leave = np.maximum(np.minimum(below, above), 0), np.minimum(np.maximum(below, above), 1)
    inside = np.repeat(enter <= leave, 2, 1)
    shares = np.stack([enter, leave], 2).reshape(inside.shape).clip(0, 1)
    corners = np.repeat(starts, 2, 1) + np.repeat(edges, 2, 1) * shares[:, :, None]
    # An edge that misses the slab repeats the last corner that is in it.
    latest = np.maximum.accumulate(np.where(inside, np.arange(inside.shape[1]), -1), 1)
    latest = np.where(latest < 0, latest[:, -1:], latest)
    some = inside.any(1)
    return owners[some], np.take_along_axis(corners, latest[:, :, None], 1)[some]


def areas_and_centroids(polygons: Array) -> tuple[Array, Array]:
    spokes = polygons[:, 1:] - polygons[:, :1]
    fans = norms(np.cross(spokes[:, :-1], spokes[:, 1:])) / 2
    areas = fans.sum(1)
    middles = (fans[:, :, None] * (spokes[:, :-1] + spokes[:, 1:])).sum(1) / 3
    return areas, polygons[:, 0] + middles / np.maximum(areas, 1e-30)[:, None]
