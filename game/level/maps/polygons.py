"""Many convex polygons in a few arrays, so that numpy can cut them all at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from .syntax import Indices

Flags = NDArray[np.bool_]

ON_PLANE = 0.01
"""In the map's units. A corner this near a plane is on it, so that rounding in the editor leaves no slivers."""


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """Each start and the numbers after it, up to its size, all in one row."""
    return np.asarray(np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum()))


def equal_rows(table: NDArray[Any]) -> list[Indices]:
    """The indices of each set of rows that are the same."""
    order = np.lexsort(table.T[::-1])
    return np.split(order, np.flatnonzero(np.diff(table[order], axis=0).any(1)) + 1) if len(table) else []


@dataclass(frozen=True, eq=False)
class Polygons:
    points: Array  # The corners of each follow one another, anticlockwise as seen from its front.
    sizes: Indices
    faces: Indices  # the face of the map that each is a piece of

    @classmethod
    def joined(cls, groups: Sequence[Polygons]) -> Polygons:
        return cls(
            *(np.concatenate([getattr(group, name) for group in groups]) for name in ("points", "sizes", "faces"))
        )

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def following(self) -> Indices:
        """For each corner, the next one round its polygon."""
        following = np.arange(1, len(self.points) + 1)
        following[self.starts + self.sizes - 1] = self.starts
        return following

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each polygon, repeated for each of its corners."""
        return np.repeat(values, self.sizes, 0)

    def span(self, values: Array) -> tuple[Array, Array]:
        """The least and the greatest in each polygon, of a value for each corner."""
        return np.minimum.reduceat(values, self.starts), np.maximum.reduceat(values, self.starts)

    def taken(self, which: Indices | Flags) -> Polygons:
        sizes = self.sizes[which]
        return Polygons(self.points[ranges(self.starts[which], sizes)], sizes, self.faces[which])

    def heights(self, planes: Array) -> Array:
        """How far each corner is in front of its polygon's plane, which is a normal and a distance."""
        planes = self.spread(planes)
        heights = np.einsum("ij,ij->i", self.points, planes[:, :3]) - planes[:, 3]
        return np.where(abs(heights) > ON_PLANE, heights, 0.0)

    def behind(self, heights: Array) -> tuple[Polygons, Flags]:
        """The parts that are behind their planes, and which polygons have such a part."""
        left = np.minimum.reduceat(heights, self.starts) < 0
        after = heights[self.following]
        kept, crossing = (heights <= 0) & self.spread(left), heights * after < 0
        counts, cut = kept.astype(np.intp) + crossing, np.flatnonzero(crossing)
        points, start = np.repeat(self.points, counts, 0), self.points[cut]
        shares = heights[cut] / (heights[cut] - after[cut])
        points[np.cumsum(counts)[cut] - 1] = start + shares[:, None] * (self.points[self.following[cut]] - start)
        return Polygons(points, np.add.reduceat(counts, self.starts)[left], self.faces[left]), left

    def inward(self, normals: Array) -> Array:
        """For each corner, the unit vector that points into the polygon across the edge to the next corner."""
        across = np.cross(self.spread(normals[self.faces]), self.points[self.following] - self.points)
        return np.asarray(across / np.linalg.norm(across, axis=1, keepdims=True).clip(1e-12))

    def grown(self, normals: Array, by: float) -> Polygons:
        """The same polygons with each edge moved outward, by that much where its corners are square."""
        shifts = self.inward(normals)
        shifts[self.following] += shifts.copy()
        return Polygons(self.points - by * shifts, self.sizes, self.faces)

    def triangles(self) -> tuple[Array, Indices]:
        """A fan for each, and the polygon that each triangle is in."""
        counts = self.sizes - 2
        rims = ranges(self.starts + 1, counts)
        corners = np.stack([np.repeat(self.starts, counts), rims, rims + 1], 1)
        return self.points[corners], np.repeat(np.arange(len(self)), counts)
