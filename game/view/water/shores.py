"""How far each point of a level surface of water is from the nearest solid that breaks it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np

from ...level.arrays import Array, posed
from ...level.model import Part
from ...level.tessellate import triangles_of

REACH = 3.0
"""Water further from the shore than this many metres is all alike."""
_FINEST_TEXEL, _LONGEST_SIDE = 0.11, 2048
_UNDER_THE_SURFACE = 0.03  # The cut is made here, so that a bank that is flush with the water counts.


class Shore(NamedTuple):
    distances: Array  # as shares of `REACH`, in rows that run along X
    low: Array  # the corner of the map that it starts from
    size: Array


NO_SHORE = Shore(np.ones((1, 1)), np.zeros(2), np.ones(2))


class Shores:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = [part for part in parts if part.finish.visible and not (part.finish.is_zone or part.motion)]
        self._low, self._high = np.array([part.bounds for part in self._parts]).reshape(-1, 2, 3).swapaxes(0, 1)
        self._triangles = cache(lambda part: posed(triangles_of(part.shape), part.pose))

    def of(self, surface: Array, most_texels: float) -> Shore:
        """`surface` is triangles, all at one height."""
        margin = (REACH, REACH, 0.0)
        low, high = surface.min((0, 1)) - margin, surface.max((0, 1)) + margin
        low[2] = high[2] = low[2] - _UNDER_THE_SURFACE
        near = np.flatnonzero(((self._low < high) & (self._high > low)).all(1))
        lines = np.concatenate([np.empty((0, 2, 2)), *(_cut(self._triangles(self._parts[n]), low[2]) for n in near)])
        lines = lines[((lines.min(1) < high[:2]) & (lines.max(1) > low[:2])).all(1)]
        if not len(lines):
            return NO_SHORE
        # Only the shores need texels, so an island in a wide sea keeps its detail.
        low, high = np.maximum(low[:2], lines.min((0, 1)) - REACH), np.minimum(high[:2], lines.max((0, 1)) + REACH)
        texel = max(_FINEST_TEXEL, float(np.prod(high - low) / most_texels) ** 0.5, (high - low).max() / _LONGEST_SIDE)
        counts = np.ceil((high - low) / texel).astype(int)
        distances = _distances((lines - low) / texel, counts, ceil(REACH / texel)) * texel / REACH
        return Shore(distances, low, counts * texel)


def _cut(triangles: Array, height: float) -> Array:
    """The two ends of each line along which a level plane cuts a triangle."""
    above = triangles[..., 2] > height
    crossing = above != np.roll(above, -1, 1)
    starts, ends = triangles[crossing], np.roll(triangles, -1, 1)[crossing]
    shares = (height - starts[:, 2:]) / (ends[:, 2:] - starts[:, 2:])
    return np.asarray((starts + (ends - starts) * shares)[:, :2].reshape(-1, 2, 2))


def _distances(lines: Array, counts: Array, reach: int) -> Array:
    """From each texel to the nearest line, up to `reach`, all in texels."""
    ways = lines[:, 1] - lines[:, 0]
    # Each line is cut down to the map, so that a very long one takes no more samples than a short one.
    bounds = np.sort(np.stack([-lines[:, 0], counts - lines[:, 0]]) / np.where(ways, ways, 1e-12), 0)
    first, last = bounds[0].max(1).clip(0, 1), bounds[1].min(1).clip(0, 1)
    samples = np.ceil(2 * np.hypot(*ways.T) * (last - first).clip(0)).astype(int) + 1
    line = np.repeat(np.arange(len(lines)), samples)
    shares = (np.arange(len(line)) - np.repeat(np.cumsum(samples) - samples, samples)) / samples[line]
    along = first[line] + (last - first)[line] * shares
    x, y = np.floor(lines[line, 0] + ways[line] * along[:, None]).astype(int).T
    inside = (x >= 0) & (x < counts[0]) & (y >= 0) & (y < counts[1])
    squares = np.full(counts[::-1].astype(int), reach**2, np.int16)
    squares[y[inside], x[inside]] = 0
    for _ in range(2):  # along the columns, and then along the rows
        before = squares.copy()
        for step in range(1, reach):
            np.minimum(squares[step:], before[:-step] + step**2, out=squares[step:])
            np.minimum(squares[:-step], before[step:] + step**2, out=squares[:-step])
        squares = np.ascontiguousarray(squares.T)
    padded = np.pad(np.sqrt(squares), 1, "edge")  # A blur hides the steps in a slanting shore.
    blurred = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return np.asarray((blurred[:, :-2] + 2 * blurred[:, 1:-1] + blurred[:, 2:]) / 16)
