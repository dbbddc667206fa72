"""A tree of bounding spheres over many small triangles, built and searched with numpy."""

from __future__ import annotations

from math import ceil, log2

import numpy as np
from numpy.typing import NDArray

from ..vec import Vec

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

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

    def __init__(self, triangles: Array, rows: Indices) -> None:
        """`rows` are as `cluster` gives them."""
        corners = np.ascontiguousarray(triangles[rows].transpose(2, 3, 0, 1))  # Corner, axis, cluster, triangle.
        points = corners.transpose(1, 2, 0, 3).reshape(3, len(rows), -1)
        self.spheres = bounding_spheres(points)
        self.low, self.high = points.min((1, 2)), points.max((1, 2))

        self.table = table = np.empty((INDEX + 1, *rows.shape))
        """A triangle's corners are given from its centre, and its radius is the distance to the furthest."""
        table[CENTRE] = corners.mean(0)
        corners -= table[CENTRE]
        normals = np.cross(corners[1] - corners[0], corners[2] - corners[0], axis=0)
        table[CORNERS] = corners.reshape(9, *rows.shape)
        table[NORMAL] = normals / np.sqrt((normals**2).sum(0))
        table[RADIUS] = np.sqrt((corners**2).sum(1).max(0))
        table[INDEX] = rows

        members = np.arange(ceil(len(rows) / _FAN_OUT) * _FAN_OUT).reshape(-1, _FAN_OUT)
        spheres = self.spheres[:, np.minimum(members, len(rows) - 1)]
        self._members, self._groups = members, bounding_spheres(spheres[:3])
        self._groups[3] += spheres[3].max(1)

    def near(self, centre: Vec, radius: float) -> Indices:
        """The clusters that a sphere may touch."""
        point = np.array(centre)[:, None]
        members = self._members[touching(self._groups[:3], self._groups[3], point, radius)].ravel()
        if len(members):
            members = members[members < self.spheres.shape[1]]
            spheres = self.spheres.take(members, 1)
            members = members[touching(spheres[:3], spheres[3], point, radius)]
        return np.asarray(members)


def touching(centres: Array, radii: Array, point: Array, radius: float) -> NDArray[np.bool_]:
    away = centres - point
    return np.asarray(dots(away, away) < (radii + radius) ** 2)


def dots(a: Array, b: Array) -> Array:
    """The dot product of each column of `a` with the same column of `b`."""
    result: Array = np.einsum("in,in->n", a, b)
    return result
