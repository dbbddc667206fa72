"""A tree of bounding spheres over many small triangles, built and searched with numpy."""

from __future__ import annotations

from math import ceil, log2

import numpy as np
from numpy.typing import NDArray

from ..vec import Vec, length, scale, sub, vec

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

FINE = -1
"""In place of a triangle's index, this stands for all of a mesh's small triangles. So does any lower number."""

_NONE = np.empty(0, np.intp)
_FAN_OUT = 32  # The most triangles in a cluster, and the clusters in a group.

# The rows of a table of triangles, which has a column for each.
CENTRE, CORNERS, NORMAL, RADIUS, INDEX = slice(0, 3), slice(3, 12), slice(12, 15), 15, 16


def cluster(centres: Array) -> Indices:
    """Rows of indices into `centres`, each of points that lie close together. A few appear twice, to fill the rows.

    The points are halved again and again across their longest side, so rows that are neighbours are close too.
    """
    levels = max(0, ceil(log2(len(centres) / _FAN_OUT)))
    count = ceil(len(centres) / 2**levels) * 2**levels
    rows = (np.arange(count) * len(centres) // count)[None]
    columns = np.ascontiguousarray(centres.T, np.float32)
    for _ in range(levels):
        points = columns.take(rows, 1)
        keys = points[np.ptp(points, axis=2).argmax(0), np.arange(len(rows))]
        half = rows.shape[1] // 2
        rows = np.take_along_axis(rows, keys.argpartition(half, 1), 1).reshape(-1, half)
    return np.asarray(rows)


def bounding_spheres(points: Array) -> Array:
    """For points of shape (3, spheres, points in each): three rows of centres, and a row of radii."""
    centres = (points.min(2) + points.max(2)) / 2
    return np.vstack([centres, np.sqrt(((points - centres[..., None]) ** 2).sum(0).max(1))])


class Clusters:
    """Some of a mesh's triangles, in clusters. All is in the mesh's own coordinates."""

    def __init__(self, triangles: Array, rows: Indices, indices: Indices | None = None) -> None:
        """`rows` are as `cluster` gives them. `indices` are the triangles' own, if they are only some of a shape's."""
        corners = np.ascontiguousarray(triangles[rows].transpose(2, 3, 0, 1))  # Corner, axis, cluster, triangle.
        points = corners.transpose(1, 2, 0, 3).reshape(3, len(rows), -1)
        self._spheres = bounding_spheres(points)
        self.low, self.high = vec(points.min((1, 2))), vec(points.max((1, 2)))

        self._table = table = np.empty((INDEX + 1, *rows.shape))
        """A triangle's corners are given from its centre, and its radius is the distance to the furthest."""
        table[CENTRE] = corners.mean(0)
        corners -= table[CENTRE]
        normals = np.cross(corners[1] - corners[0], corners[2] - corners[0], axis=0)
        table[CORNERS] = corners.reshape(9, *rows.shape)
        table[NORMAL] = normals / np.sqrt((normals**2).sum(0))
        table[RADIUS] = np.sqrt((corners**2).sum(1).max(0))
        table[INDEX] = rows if indices is None else indices[rows]

        members = np.arange(ceil(len(rows) / _FAN_OUT) * _FAN_OUT).reshape(-1, _FAN_OUT)
        spheres = self._spheres[:, np.minimum(members, len(rows) - 1)]
        self._members, self._groups = members, bounding_spheres(spheres[:3])
        self._groups[3] += spheres[3].max(1)

    def near(self, start: Vec, end: Vec, reach: float, among: Indices | None = None) -> Indices:
        """The clusters that may be within reach of a segment, out of all or out of those that an earlier call gave."""
        for a, b, low, high in zip(start, end, self.low, self.high, strict=True):
            if (a + reach < low and b + reach < low) or (a - reach > high and b - reach > high):
                return _NONE
        if among is None and len(self._members) == 1:  # There is one group, so looking at it would save nothing.
            among = self._members[0, : self._spheres.shape[1]]
        elif among is None:
            among = self._members[touching(self._groups[:3], self._groups[3], start, end, reach)].ravel()
            among = among[among < self._spheres.shape[1]]
        if not len(among):
            return _NONE
        spheres = self._spheres.take(among, 1)
        return np.asarray(among[touching(spheres[:3], spheres[3], start, end, reach)])

    def triangles_near(self, start: Vec, end: Vec, reach: float, among: Indices | None = None) -> Array | None:
        """The table of the triangles that may be within reach of a segment, if there are any."""
        near = self.near(start, end, reach, among)
        if not len(near):
            return None
        table = self._table.take(near, 1).reshape(INDEX + 1, -1)
        (columns,) = touching(table[CENTRE], table[RADIUS], start, end, reach).nonzero()
        return table.take(columns, 1) if len(columns) else None


def touching(centres: Array, radii: Array, start: Vec, end: Vec, reach: float) -> NDArray[np.bool_]:
    away = from_segment(centres, np.array(start)[:, None], sub(end, start))
    away *= away
    return np.asarray(away[0] + away[1] + away[2] < (radii + reach) ** 2)


def from_segment(points: Array, start: Array, run: Vec) -> Array:
    """The vector from each point to the nearest point of the segment from `start` to `start + run`."""
    away, span = start - points, length(run)
    if span:
        way = np.array(scale(run, 1 / span))
        away -= way[:, None] * np.minimum(np.maximum(way @ away, -span), 0)
    return away


def dots(a: Array, b: Array) -> Array:
    """The dot product of each column of `a` with the same column of `b`."""
    result: Array = np.einsum("in,in->n", a, b)
    return result
