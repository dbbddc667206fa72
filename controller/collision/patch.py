"""Queries on the part of a fine mesh that is near, which may be thousands of triangles.

numpy works out a bound for each triangle: it is at least this far off, or it is not hit before this time. The bounds
come from separating planes, and are so tight that only a few triangles need to be measured exactly, best bound first.
The nearest contact, the highest rest and the first hit are exact. After those, a query returns only one answer for
each further surface, as it would if the same shape were made of a few large triangles.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import cos, inf, radians

import numpy as np
from numpy.typing import NDArray

from ..geometry.clusters import CENTRE, CORNERS, INDEX, NORMAL, RADIUS, Array, Clusters, Indices, dots, from_segment
from ..geometry.pieces import Nearest, Piece
from ..geometry.pose import Pose
from ..vec import Vec, Z, add, along, dot, length, scale

Measured = tuple[Nearest, Piece]

_TOLERANCE = 2e-5  # A triangle that could only beat the best by this much isn't measured. On a flat wall, dozens tie.
_TIE_BREAK = 1e-6  # Among equal bounds, the triangle whose centre is nearest is measured first.
_SAME_WAY = cos(radians(20))  # Triangles that lie within this angle of a contact's normal are the same surface.
_ON_PLANE = 1e-3  # So are those that stand out of its plane by less than this.
_WALL_SIDE = cos(radians(50))  # A wall that a lowered sphere starts in takes up this angle to each side.
_UPWARD_Z = 0.5  # Faces with a lower normal than this are walls, as far as choosing among triangles goes.
_MOST_STEEP_RESTS, _MOST_RESTS = 2, 5
_MANY = 32  # With more candidates than this, a further bound costs less than measuring them would.
_TINY = 1e-12


class Patch:
    """The small triangles of one mesh that are near.

    It works in the mesh's own coordinates. Its callers and its pieces use the frame in which the mesh has `pose`.
    """

    def __init__(self, clusters: Clusters, near: Indices | None, pose: Pose, piece: Callable[[int], Piece]) -> None:
        """`near` are the clusters that its queries can reach, where those are already known."""
        self._clusters, self._near = clusters, near
        self._pose, self._piece, self._upward = pose, piece, pose.unrotate(Z)
        self._up = np.array(self._upward)

    def contacts(
        self, x: float, y: float, low: float, high: float, reach: float, above: float, most: int
    ) -> list[Measured]:
        """Up to `most` surfaces within reach of an upright segment, nearest first."""
        base, span = self._pose.unapply((x, y, low)), high - low
        table = self._clusters.triangles_near(base, along(base, self._upward, span), reach, self._near)
        if table is None:
            return []
        start = np.array(base)[:, None]
        away = from_segment(table[CENTRE], start, scale(self._upward, span))
        distance = np.sqrt(dots(away, away)) + _TINY
        ways = away / distance
        over = dots(table[NORMAL], start - table[CENTRE])
        bounds = np.maximum(distance - _extent(table, ways), self._from_plane(table, over, span))
        wanted = bounds < reach
        if above > low - reach:
            wanted &= self._top(table) > above - self._pose.origin[2]
        order = _sorted(wanted, bounds + _TIE_BREAK * distance)

        found: list[Measured] = []
        while len(order):
            best, limit = None, reach + _TOLERANCE
            for bound, piece in self._each(table, bounds, order):
                if bound >= limit - _TOLERANCE:
                    break
                nearest = piece.closest(x, y, low, high)
                if nearest[0] < min(limit, reach):
                    best, limit = (nearest, piece), nearest[0]
            if best is None:
                break
            found.append(best)
            if len(found) == most:
                break
            _, normal, point = best[0]
            order = order[self._stands_out(table.take(order, 1), normal, point) & ~self._alike(ways, order, normal)]
        return found

    def rests(
        self, x: float, y: float, top: float, bottom: float, radius: float, band: float, min_normal_z: float
    ) -> list[Measured]:
        """Where a lowered sphere would stop: the highest place with its ties, and with a `band` a few lower ones."""
        start, up = self._pose.unapply((x, y, top)), self._up
        table = self._clusters.triangles_near(start, along(start, self._upward, bottom - top), radius, self._near)
        if table is None:
            return []
        away = np.array(start)[:, None] - table[CENTRE]
        depth, level = up @ away, up @ table[NORMAL]
        aside = away - up[:, None] * depth
        across = np.sqrt(dots(aside, aside)) + _TINY
        # The first bound is from the plane that the sphere would touch a triangle's centre in.
        sine = np.minimum(across / radius, 0.9999)
        cosine = np.sqrt(1 - sine**2)
        ways = aside * (sine / across) + up[:, None] * cosine
        drops = (dots(ways, away) - radius - _extent(table, ways)) / cosine
        # The second is from its own plane, and the third from the sphere round it.
        flatness = abs(level) + _TINY
        np.maximum(drops, (dots(table[NORMAL], away) * np.sign(level) - radius) / flatness, out=drops)
        np.maximum(drops, depth - np.sqrt(abs((radius + table[RADIUS]) ** 2 - across**2)), out=drops)

        distance = np.hypot(depth, across)
        wanted = (drops <= top - bottom + _TOLERANCE) & (distance > radius - _TOLERANCE) & (depth > -table[RADIUS])
        if min_normal_z:
            wanted &= flatness >= min_normal_z
        elif distance[inside := distance.argmin()] < radius:
            # One large wall that the sphere starts in would be ignored, so its small triangles further down are too.
            wanted &= (flatness > _UPWARD_Z) | (aside[:, inside] @ aside < _WALL_SIDE * across[inside] * across)
        order = _sorted(wanted, drops)
        if len(order) > _MANY:
            # Those bounds are loose for tall triangles beside the sphere's path, so look at these from above too.
            beside = across[order] - _extent(table.take(order, 1), (aside / across).take(order, 1))
            order = order[beside < radius]

        found: list[Measured] = []
        for count in range(1, _MOST_RESTS + 1):
            tied = self._highest(self._each(table, drops, order), x, y, top, bottom, radius)
            found += tied
            if not tied or band < inf:
                break
            (_, normal, point), _ = tied[0]
            rest = table.take(order, 1)
            keep = ~self._alike(ways, order, normal)
            for _, piece in tied[:2]:
                keep &= ~self._in_plane(rest, piece.face(normal, point), point)
            order = order[keep & (flatness[order] > _UPWARD_Z) if count >= _MOST_STEEP_RESTS else keep]
        return found

    def in_the_way(self, base: Vec, span: float, radius: float, move: Vec) -> Iterator[tuple[float, Piece]]:
        """What a moving upright capsule may hit, each with the least share of the move at which it could."""
        base, move = self._pose.unapply(base), self._pose.unrotate(move)
        size, axis = length(move), scale(self._upward, span)
        if span:
            halfway = along(base, move, 0.5)
            table = self._clusters.triangles_near(halfway, add(halfway, axis), radius + size / 2, self._near)
        else:
            table = self._clusters.triangles_near(base, add(base, move), radius, self._near)
        if table is None:
            return iter(())
        start, step, up = np.array(base)[:, None], np.array(move), self._up
        # Find about when the capsule would touch each triangle's centre. The plane of that touch gives a bound.
        offset = start - table[CENTRE]
        away = from_segment(table[CENTRE], start, axis)
        ahead = -(step @ away) / size
        miss = dots(away, away) - ahead**2
        when = np.clip((ahead - np.sqrt(np.maximum(radius**2 - miss, 0))) / size, 0, 1)
        away = from_segment(table[CENTRE], start + step[:, None] * when, axis)
        ways = away / (np.sqrt(dots(away, away)) + _TINY)
        gaps = dots(ways, offset) + np.minimum(0, span * (up @ ways)) - _extent(table, ways) - radius
        times = gaps / np.maximum(-(step @ ways), _TINY)
        # So does the triangle's own plane, and for a sphere the ball round the triangle.
        over = dots(table[NORMAL], offset)
        closing = np.maximum(-(step @ table[NORMAL]) * np.sign(over), _TINY)
        np.maximum(times, (self._from_plane(table, over, span) - radius) / closing, out=times)
        if not span:
            np.maximum(times, (ahead - np.sqrt(abs((radius + table[RADIUS]) ** 2 - miss))) / size, out=times)
        return self._each(table, times, _sorted(times < 1, times + _TIE_BREAK * when))

    def _each(self, table: Array, bounds: Array, order: Indices) -> Iterator[tuple[float, Piece]]:
        indices = table[INDEX]
        return ((bounds.item(i), self._piece(int(indices.item(i)))) for i in order.tolist())

    @staticmethod
    def _highest(
        candidates: Iterator[tuple[float, Piece]], x: float, y: float, top: float, bottom: float, radius: float
    ) -> list[Measured]:
        """The highest rest first, and then the others on the same edge or corner."""
        found: list[Measured] = []
        for drop, piece in candidates:
            if top - drop < bottom - _TOLERANCE:
                break
            if hit := piece.drop(x, y, top, bottom - _TOLERANCE, radius):
                found.append((hit, piece))
                bottom = max(bottom, hit[0])
        return sorted((each for each in found if each[0][0] >= bottom - _TOLERANCE), key=lambda each: -each[0][0])

    def _from_plane(self, table: Array, over: Array, span: float) -> Array:
        """The distance from each triangle's plane to an upright segment whose lower end is `over` it."""
        if not span:
            return abs(over)
        half = (span / 2) * (self._up @ table[NORMAL])
        return np.asarray(abs(over + half) - abs(half))

    def _top(self, table: Array) -> Array:
        return np.asarray(self._up @ table[CENTRE] + (self._up @ table[CORNERS].reshape(3, 3, -1)).max(0))

    def _alike(self, ways: Array, order: Indices, normal: Vec) -> NDArray[np.bool_]:
        return np.asarray((np.array(self._pose.unrotate(normal)) @ ways)[order] > _SAME_WAY)

    def _heights(self, table: Array, normal: Vec, point: Vec) -> Array:
        """How far each corner is in front of a plane."""
        normal, point = self._pose.unrotate(normal), self._pose.unapply(point)
        across = np.array(normal)
        return np.asarray(across @ table[CORNERS].reshape(3, 3, -1) + (across @ table[CENTRE] - dot(normal, point)))

    def _stands_out(self, table: Array, normal: Vec, point: Vec) -> NDArray[np.bool_]:
        return np.asarray(self._heights(table, normal, point).max(0) > _ON_PLANE)

    def _in_plane(self, table: Array, normal: Vec, point: Vec) -> NDArray[np.bool_]:
        return np.asarray(abs(self._heights(table, normal, point)).max(0) < _ON_PLANE)


def _extent(table: Array, ways: Array) -> Array:
    """How far each triangle reaches from its centre, along its own one of `ways`."""
    return np.asarray(np.einsum("kin,in->kn", table[CORNERS].reshape(3, 3, -1), ways).max(0))


def _sorted(wanted: NDArray[np.bool_], keys: Array) -> Indices:
    (columns,) = wanted.nonzero()
    return columns[keys[columns].argsort()]
