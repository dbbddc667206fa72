"""The air of a level, as upright lines on a grid and the ways between neighbouring lines.

The lines are so close together that one always passes through the body. So wherever a body can go, a point can go
too, up and down the lines and across between them. A wall stops that point, however thin it is.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, sqrt

import numpy as np

from controller.vec import Vec

from ..survey.arrays import Array, components, cut, spans

_SPACING = 1.3  # in body radii. Over the root of 2, a body could stand between the lines.
_ORIGIN = np.array([0.0137, 0.0171])  # Round coordinates would put walls exactly on the lines.
_STRIP = 48  # rows of lines that are worked out at once, to save memory


class Lattice:
    """A span is a stretch of a line between two surfaces. A way leads from a span to one on a neighbouring line."""

    def __init__(
        self,
        triangles: Array,
        barred: Array,
        box: tuple[Array, Array],
        centre: Vec,
        lines: int,
        radius: float,
        height: float,
    ) -> None:
        """`box` holds all that matters. If that needs more than so many `lines`, they cover a square round `centre`.

        The `barred` triangles are in the way too, but are no part of the level.
        `radius` and `height` are those of the smallest shape that the body has.
        """
        self.spacing = size = _SPACING * radius
        low, high = box[0][:2] - 2 * size, box[1][:2] + 2 * size
        self.is_whole = bool(np.prod((high - low) / size) <= lines)
        if not self.is_whole:
            half, middle = sqrt(lines) * size / 2, np.array(centre[:2])
            low, high = np.maximum(low, middle - half), np.minimum(high, middle + half)
        self.origin = np.floor(low / size) * size + _ORIGIN
        self.shape = tuple(ceil(count) + 1 for count in (high - self.origin) / size)
        self.floor, self._sky = float(box[0][2]) - height - 1, float(box[1][2]) + height + 1
        self.inside = ((triangles.max(1)[:, :2] >= low - 2 * size) & (triangles.min(1)[:, :2] <= high + 2 * size)).all(
            1
        )
        """Which of the triangles reach into it."""
        self._triangles = triangles - (*self.origin, 0)
        walls = np.concatenate([self._triangles[self.inside], barred - (*self.origin, 0)])
        sections = [self._sections(walls, axis) for axis in (0, 1)]

        line, low_z, high_z, start_z = sections[0]
        crosses = ~np.isnan(start_z)
        self.line, self.bottom, self.top = self._gaps(line[crosses], start_z[crosses], start_z[crosses], 0.0)
        self._keys = self._key(self.line, self.bottom)
        least = height - 2 * radius + 2 * sqrt(radius**2 - size**2 / 2)  # of a line, that is within the body
        ways = []
        for axis, (line, low_z, high_z, _) in enumerate(sections):
            line, bottom, top = self._gaps(line, low_z, high_z, 0.95 * least)
            inside = np.divmod(line, self.shape[1])[axis] < self.shape[axis] - 1
            line, bottom, top = line[inside], bottom[inside], top[inside]
            middle = (np.maximum(bottom, self.floor) + np.minimum(top, self._sky)) / 2
            a, b = self.span_at(line, middle), self.span_at(line + (self.shape[1], 1)[axis], middle)
            ways += [(a, b, bottom, top, np.full(len(a), axis)), (b, a, bottom, top, np.full(len(a), axis + 2))]
        start, end, bottom, top, heading = (np.concatenate(column) for column in zip(*ways, strict=True))
        order = np.argsort(start, kind="stable")
        self._first_way = np.searchsorted(start[order], np.arange(len(self.line) + 1))
        self.way_end, self.way_bottom, self.way_top = end[order], bottom[order], top[order]
        self.way_step = size * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)], np.float32)[heading[order]]

    def _sections(self, triangles: Array, axis: int) -> tuple[Array, Array, Array, Array]:
        """Where triangles cross the upright rectangle from a line to the next along an axis.

        Each row has the line, the lowest and the highest point, and the height at which it meets the line, or nan.
        """
        size, other = self.spacing, 1 - axis
        across = triangles[:, :, other] / size
        first = np.maximum(0, np.ceil(across.min(1))).astype(np.int64)
        last = np.minimum(self.shape[other] - 1, np.floor(across.max(1))).astype(np.int64)
        owner, row = spans(first, np.maximum(0, last - first + 1))
        # Two edges of a triangle cross a row's plane: those whose ends are on different sides of it.
        side = across[owner] - row[:, None]
        crossing = (side > 0) != (np.roll(side, -1, 1) > 0)
        real = crossing.any(1)
        corners, side, row = triangles[owner[real]][:, :, (axis, 2)], side[real], row[real]
        share = side / np.where(crossing[real], side - np.roll(side, -1, 1), 1)
        ends = (corners + (np.roll(corners, -1, 1) - corners) * share[:, :, None])[crossing[real]].reshape(-1, 2, 2)
        ends = np.take_along_axis(ends, np.argsort(ends[:, :, :1], axis=1), 1)
        (u0, z0), (u1, z1) = ends[:, 0].T, ends[:, 1].T
        first = np.maximum(0, np.floor(u0 / size)).astype(np.int64)
        last = np.minimum(self.shape[axis] - 1, np.floor(u1 / size)).astype(np.int64)
        owner, cell = spans(first, np.maximum(0, last - first + 1))
        run = np.maximum(u1 - u0, 1e-12)[owner]
        enter, leave = (np.clip(((cell + k) * size - u0[owner]) / run, 0, 1) for k in (0, 1))
        a, b = (z0[owner] + (z1 - z0)[owner] * share for share in (enter, leave))
        line = cell * self.shape[1] + row[owner] if axis == 0 else row[owner] * self.shape[1] + cell
        return line, np.minimum(a, b), np.maximum(a, b), np.where(cell * size > u0[owner], a, np.nan)

    def _key(self, line: Array, z: Array) -> Array:
        return np.asarray(line * (self._sky - self.floor + 2) + np.clip(z, self.floor, self._sky) - self.floor)

    def _gaps(self, line: Array, low: Array, high: Array, least: float) -> tuple[Array, Array, Array]:
        """What is left of each line when these stretches are taken out: the line, the bottom and the top."""
        every = np.arange(self.shape[0] * self.shape[1])
        ends = np.full(len(every), np.inf)
        line, low, high = (np.concatenate(c) for c in ((every, line, every), (-ends, low, ends), (-ends, high, ends)))
        order = np.argsort(self._key(line, low), kind="stable")
        line, low, high = line[order], low[order], high[order]
        keys = self._key(line, high)
        highest = np.maximum.accumulate(np.where(keys == np.maximum.accumulate(keys), np.arange(len(keys)), 0))
        bottom = high[highest[:-1]]
        with np.errstate(invalid="ignore"):
            rows = np.flatnonzero((line[1:] == line[:-1]) & (low[1:] - bottom > least))
        return line[rows], bottom[rows], low[rows + 1]

    def span_at(self, line: Array, z: Array) -> Array:
        return np.asarray(np.searchsorted(self._keys, self._key(line, z), "right") - 1)

    def span_of(self, points: Array) -> Array:
        """The span of the line that is nearest to each point, or -1 outside the lattice."""
        cells = np.round((points[:, :2] - self.origin) / self.spacing).astype(np.int64)
        inside = ((cells >= 0) & (cells < self.shape)).all(1)
        return np.where(inside, self.span_at((cells @ (self.shape[1], 1)) * inside, points[:, 2]), -1)

    def where(self, span: Array) -> Array:
        """The x and y of spans."""
        return np.asarray(np.stack(np.divmod(self.line[span], self.shape[1]), 1) * self.spacing + self.origin)

    def at_border(self, span: Array) -> Array:
        cells = np.stack(np.divmod(self.line[span], self.shape[1]), 1)
        return np.asarray((cells == 0) | (cells == np.array(self.shape) - 1))

    def spans_in(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The number of a box and a span, for each span that reaches into the box or is on a line right next to it."""
        first = np.maximum(0, np.floor((low[:, :2] - self.origin) / self.spacing + 1e-6)).astype(np.int64)
        last = np.ceil((high[:, :2] - self.origin) / self.spacing - 1e-6)
        counts = np.maximum(0, np.minimum(last, np.array(self.shape) - 1).astype(np.int64) - first + 1)
        box, x = spans(first[:, 0], counts[:, 0])
        row, y = spans(first[box, 1], counts[box, 1])
        box, line = box[row], x[row] * self.shape[1] + y
        lowest = self.span_at(line, low[box, 2])
        row, span = spans(lowest, self.span_at(line, high[box, 2]) - lowest + 1)
        return box[row], span

    def ways_from(self, span: Array) -> tuple[Array, Array]:
        """The number of each of these spans, and of a way from it."""
        return spans(self._first_way[span], self._first_way[span + 1] - self._first_way[span])

    def joined(self, span: Array, low: float = -np.inf, high: float = np.inf) -> Array:
        """Labels that are equal for those of some spans, in order, that are joined by ways between two heights."""
        owner, way = self.ways_from(span)
        other = np.minimum(np.searchsorted(span, self.way_end[way]), len(span) - 1)
        real = (span[other] == self.way_end[way]) & (self.way_bottom[way] < high) & (self.way_top[way] > low)
        return components(len(span), owner[real], other[real])

    def pieces(self, rows: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Some triangles, cut between the lines: the triangle and the box of each piece, a strip at a time."""
        size, shift = self.spacing, np.array([*self.origin, 0])
        for x in np.arange(0, self.shape[0], _STRIP) * size:
            owner, corners = cut(self._triangles[rows], 0, size, x, x + _STRIP * size)
            inner, corners = cut(corners, 1, size, 0, self.shape[1] * size)
            yield rows[owner[inner]], corners.min(1) + shift, corners.max(1) + shift
