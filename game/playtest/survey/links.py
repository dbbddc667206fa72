"""Links: the neighbouring patches between which walking, climbing or swimming is predicted to work, both ways."""

from __future__ import annotations

import numpy as np

from controller.vec import Vec, Z, add, along, dot, lerp, unit, vec

from ...config.schema import Feel
from .arrays import Array, PointGrid, folded, norms, shifts_of
from .patches import FLOOR, WALL, WATER, Patches, has_hold
from .scenery import Scenery

SHUT, OPEN, LOW = range(3)
"""What a link can be. Through a LOW one, only a crouching body fits."""

_WALL_NEIGHBOURS = 1.75  # in cells


def neighbours(patches: Patches, frame: int, scenery: Scenery, period: Vec) -> Array:
    """The pairs of one frame's patches that are near enough for a link."""
    pairs = [np.zeros((0, 2), np.int64)]
    shifts = shifts_of(period)
    for kind in (FLOOR, WALL, WATER):
        rows = np.flatnonzero((patches.frame == frame) & (patches.kind == kind))
        for size in np.unique(patches.size[rows]).tolist():
            coarse, finer = rows[patches.size[rows] == size], rows[patches.size[rows] <= size]
            grid = PointGrid((patches.centre[coarse] + shifts[:, None]).reshape(-1, 3), size)
            reach = _WALL_NEIGHBOURS * size
            rise = 2 * (scenery.steepest * size + scenery.step) if kind == FLOOR else reach
            a, b = grid.near(patches.centre[finer], reach, rise, rise)
            a, b = finer[a], coarse[b % len(coarse)]
            climb = abs(folded(patches.position[b] - patches.position[a], period)[:, 2])
            offset = folded(patches.centre[b] - patches.centre[a], period)
            if kind == FLOOR:
                near = abs(offset[:, :2]).max(1) <= (size + patches.size[a]) / 2 * (1.4 if any(period) else 1.01)
                near &= climb <= scenery.steepest * norms(offset[:, :2]) * 1.3 + 2 * scenery.step
            else:
                near = norms(offset) <= reach
                near &= (patches.normal[a] * patches.normal[b]).sum(1) > -0.3
            pairs.append(np.stack([a, b], 1)[near & ((a < b) | (patches.size[a] < size))])
    return np.concatenate(pairs)


def link_rows(patches: Patches, pairs: Array, period: Vec) -> Array:
    """All that `judge_links` needs to know of each pair: both ends, both normals, their kind, whether either
    end is low, and whether they are two whole cells of one plane, which need no search for ground.
    """
    a, b = pairs.T
    ends = patches.position[a] + folded(patches.position[b] - patches.position[a], period)
    whole = patches.area > 0.999 * patches.size**2
    off_plane = sum(abs(((ends - patches.position[a]) * patches.normal[rows]).sum(1)) for rows in (a, b))
    plain = (
        whole[a] & whole[b] & (off_plane < 0.01) & (abs(patches.centre - patches.position).max(1) < 0.01)[pairs].all(1)
    )
    # A diagonal also passes the corners of two more cells, so only a link along an axis is plain.
    plain &= (abs(ends - patches.position[a])[:, :2] < 0.01).any(1)
    flags = np.stack([patches.kind[a], patches.low[a] | patches.low[b], plain], 1)
    return np.concatenate([patches.position[a], ends, patches.normal[a], patches.normal[b], flags], 1)


def judge_links(scenery: Scenery, feel: Feel, rows: Array) -> Array:
    verdicts = []
    for row in rows.tolist():
        start, end = (row[0], row[1], row[2]), (row[3], row[4], row[5])
        if row[12] == WALL:
            verdicts.append(OPEN if _can_climb(scenery, feel, start, end, vec(row[6:9]), vec(row[9:12])) else SHUT)
        elif row[12] == WATER:
            verdicts.append(OPEN if scenery.can_float(start, end) else SHUT)
        elif not (row[14] or scenery.has_ground(start, end)):
            verdicts.append(SHUT)
        elif not row[13] and scenery.is_open(start, end, scenery.head):
            verdicts.append(OPEN)
        else:
            verdicts.append(LOW if scenery.is_open(start, end, scenery.crouched_head) else SHUT)
    return np.array(verdicts, np.int8)


def _can_climb(scenery: Scenery, feel: Feel, start: Vec, end: Vec, first: Vec, second: Vec) -> bool:
    start, end = (along(point, Z, feel.climb.center_height) for point in (start, end))
    middle, bend = lerp(start, end, 0.5), 1 - dot(first, second)
    if dot(first, end) - dot(first, start) < 0:  # The way round an outer corner bulges.
        middle = along(middle, unit(add(first, second)), 0.8 * feel.climb.radius * bend)
    return has_hold(scenery, feel, middle, 0.15 + 0.2 * bend) and not (
        scenery.blocked(start, middle) or scenery.blocked(middle, end)
    )
