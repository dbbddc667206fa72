"""Cutting away whatever of a face is inside another brush, or pressed against one."""

from __future__ import annotations

import numpy as np

from .. import limits
from ..models.scene import Scene
from .brushes import Brushes
from .polygons import ON_PLANE, Flags, Polygons, ranges
from .syntax import Indices

_MOST_TESTS = 30 * limits.BRUSH_PAIRS  # of a piece of a face against a brush's box, in all


def unburied(
    polygons: Polygons, brushes: Brushes, pairs: tuple[Indices, Indices], ranks: Indices, scene: Scene
) -> Polygons:
    """What is left of the polygons, which come in the order of their faces. So does the result.

    `pairs` are a list of brushes, and for each a brush that buries its faces. Where two faces lie on each other and
    look the same way, that of the brush with the higher rank stays.

    In each round, every piece is cut by one brush, and its pieces inherit the other brushes that they still touch. The
    largest go first, since they leave the fewest pieces. Those of a size go in a scattered order, which takes a row of
    n pillars about log n rounds.
    """
    volumes = np.log2((brushes.high - brushes.low)[pairs[1]].prod(1).clip(1)).round()
    buried, cutters = (side[np.lexsort((pairs[1] * 0.618034 % 1, -volumes, pairs[0]))] for side in pairs)
    owners = brushes.of_face[polygons.faces]
    starts = np.searchsorted(buried, owners)
    counts, done, tests = np.searchsorted(buried, owners, "right") - starts, [polygons.taken(owners < 0)], 0
    while len(polygons):
        if (tests := tests + counts.sum()) > _MOST_TESTS or sum(map(len, done)) + len(polygons) > limits.TRIANGLES // 2:
            scene.fail(f"its brushes overlap so much that they would be cut into over {limits.TRIANGLES:,} triangles.")
        cutters = cutters[ranges(starts, counts)]
        pieces = np.repeat(np.arange(len(polygons)), counts)
        near = _boxes_overlap(polygons, pieces, brushes, cutters)
        cutters, counts = cutters[near], np.bincount(pieces[near], minlength=len(polygons))
        done.append(polygons.taken(counts == 0))
        polygons, counts = polygons.taken(counts > 0), counts[counts > 0]
        starts = np.cumsum(counts) - counts
        polygons, parents = _outside(polygons, brushes, cutters[starts], ranks)
        starts, counts = starts[parents] + 1, counts[parents] - 1
    polygons = Polygons.joined(done)
    return polygons.taken(np.argsort(polygons.faces, kind="stable"))


def _boxes_overlap(polygons: Polygons, pieces: Indices, brushes: Brushes, cutters: Indices) -> Flags:
    """Meeting along an edge isn't enough, but lying flat on the box is."""
    low, high = polygons.span(polygons.points)
    margin = np.where(high - low > 3 * ON_PLANE, ON_PLANE, -ON_PLANE)
    low, high = low + margin, high - margin
    return np.asarray(((low[pieces] < brushes.high[cutters]) & (high[pieces] > brushes.low[cutters])).all(1))


def _outside(polygons: Polygons, brushes: Brushes, cutters: Indices, ranks: Indices) -> tuple[Polygons, Indices]:
    """The pieces of each polygon that are outside its cutter, and which polygon each came from."""
    yields = ranks[cutters] > ranks[brushes.of_face[polygons.faces]]
    rest, left, bitten = polygons, np.arange(len(polygons)), np.zeros(len(polygons), bool)
    pieces: list[Polygons] = []
    parents: list[Indices] = []
    while len(rest):
        planes = brushes.planes[brushes.polygons.faces[brushes.starts[cutters[left]] + len(pieces)]]
        heights = rest.heights(planes)
        in_plane = np.maximum.reduceat(abs(heights), rest.starts) == 0
        hidden = yields[left] | ((planes[:, :3] * brushes.normals[rest.faces]).sum(1) < 0)
        heights += rest.spread(np.where(hidden, -1.0, 1.0) * in_plane)
        front, has_front = rest.behind(-heights)
        pieces.append(front)
        parents.append(left[has_front])
        rest, has_back = rest.behind(heights)
        left = left[has_back]
        if (inside := brushes.sizes[cutters[left]] == len(pieces)).any():
            bitten[left[inside]] = True
            rest, left = rest.taken(~inside), left[~inside]
    # A polygon of which nothing was inside stays whole.
    parent = np.concatenate([*parents, np.flatnonzero(~bitten)])
    kept = bitten[parent]
    kept[sum(map(len, parents)) :] = True
    return Polygons.joined([*pieces, polygons.taken(~bitten)]).taken(kept), parent[kept]
