"""Cutting polygons into triangles."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..art import Array


def triangulate(corners: Array, sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Takes the corners of all the polygons in a row, and how many each has. Gives rows of three of those corners.

    A polygon of n corners gives n - 2 rows. A fan would pave over the notch of a concave one, so those are clipped.
    """
    starts, first_rows = np.cumsum(sizes) - sizes, np.cumsum(sizes - 2) - (sizes - 2)
    hubs = np.repeat(starts, sizes - 2)
    rims = hubs + np.arange(len(hubs)) - np.repeat(first_rows, sizes - 2)
    triangles = np.stack([hubs, rims + 1, rims + 2], 1)
    if sizes.max() == 3:
        return triangles
    fan = np.cross(corners[rims + 1] - corners[hubs], corners[rims + 2] - corners[hubs])
    normals = np.add.reduceat(fan, first_rows)
    folded = (fan * np.repeat(normals, sizes - 2, 0)).sum(1) < -1e-12
    for face in np.flatnonzero(np.logical_or.reduceat(folded, first_rows)):
        start, size, across = starts[face], sizes[face], np.delete(np.arange(3), abs(normals[face]).argmax())
        ears = list(_ears(corners[start : start + size, across].tolist()))
        triangles[first_rows[face] : first_rows[face] + size - 2] = start + np.array(ears)
    return triangles


def _ears(outline: list[list[float]]) -> Iterator[list[int]]:
    """Cut a flat polygon into triangles. One that crosses itself gets some answer too, where Panda3D's own
    triangulator crashes."""

    def turn(a: int, b: int, c: int) -> float:
        (ax, ay), (bx, by), (cx, cy) = outline[a], outline[b], outline[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    count = len(outline)
    way = 1 if sum(turn(0, i, i + 1) for i in range(1, count - 1)) > 0 else -1
    dents = [i for i in range(count) if way * turn(i - 1, i, (i + 1) % count) <= 0]
    ring, patience = deque(range(count)), 20 * count
    while len(ring) > 2:
        a, b, c = ring[-1], ring[0], ring[1]
        others = (i for i in dents if outline[i] not in (outline[a], outline[b], outline[c]))
        covers = (i for i in others if min(way * turn(a, b, i), way * turn(b, c, i), way * turn(c, a, i)) >= 0)
        if patience and (way * turn(a, b, c) < 0 or next(covers, None) is not None):
            patience -= 1
        else:
            yield [a, ring.popleft(), c]
        ring.rotate(-1)
