"""Walking and climbing along the atlas's links: between sites for planning, and between patches for playing."""

from __future__ import annotations

from collections.abc import Collection
from heapq import heappop, heappush

import numpy as np

from ..survey.arrays import Array, folded, labels_of, norms, ranks_in
from ..survey.atlas import SURROUNDED, Atlas
from ..survey.frames import STATIC

_RIM_COST = 1.25  # A walk keeps away from edges and walls where that costs little.
_CROUCH_COST = 3.0


def lengths(atlas: Atlas, a: Array, b: Array) -> Array:
    """The distances between pairs of patches, each pair in one frame."""
    patches = atlas.patches
    offsets = patches.position[b] - patches.position[a]
    return norms(np.where((patches.frame[a] == STATIC)[:, None], folded(offsets, atlas.context.level.wrap), offsets))


def site_links(atlas: Atlas) -> tuple[Array, Array, Array]:
    """The linked pairs of sites, each once, and whether the way between them is only for a crouching body."""
    ends = np.sort(atlas.site[atlas.links], axis=1)
    apart = ends[:, 0] != ends[:, 1]
    ends, low = ends[apart], atlas.low[apart]
    first = ranks_in(labels_of(*ends.T), -low.astype(float)) == 0
    return ends[first, 0], ends[first, 1], low[first]


def walking_distances(atlas: Atlas) -> Array:
    """For each site, how far it is on foot from three far-flung sites of its island.

    The difference between two sites' distances is a lower bound on the walk between them.
    """
    a, b, _ = site_links(atlas)
    island, patch = atlas.sites.island, atlas.sites.patch
    neighbours: list[list[tuple[int, float]]] = [[] for _ in patch]
    for first, second, length in zip(a.tolist(), b.tolist(), lengths(atlas, patch[a], patch[b]).tolist(), strict=True):
        neighbours[first].append((second, length))
        neighbours[second].append((first, length))
    found, nearest = [], np.zeros(len(patch))
    for _ in range(4):
        distances = [np.inf] * len(patch)
        heap = [(0.0, site) for site in np.flatnonzero(ranks_in(island, nearest) == 0).tolist()]
        while heap:
            distance, site = heappop(heap)
            if distance < distances[site]:
                distances[site] = distance
                for other, length in neighbours[site]:
                    if distances[other] == np.inf:
                        heappush(heap, (distance + length, other))
        found.append(np.array(distances))
        nearest = np.min(found[1:] or found, axis=0)
    return np.stack(found[1:], 1)


class Footpaths:
    """Finds the patches of a walk."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        a, b = np.concatenate([atlas.links, atlas.links[:, ::-1]]).T
        order, low = np.argsort(a, kind="stable"), np.tile(atlas.low, 2)
        costs = lengths(atlas, a, b) * np.where(atlas.degree[b] < SURROUNDED, _RIM_COST, 1)
        costs *= np.where(low, _CROUCH_COST, 1)
        self._first = np.searchsorted(a[order], np.arange(len(atlas.patches) + 1))
        self._others, self._costs, self._low = b[order], costs[order], low[order]

    def between(self, start: int, end: int, sites: Collection[int]) -> list[tuple[int, bool]]:
        """Each patch, with whether the link to it is low. The walk keeps to some sites, which must join the two."""
        site, came = self._atlas.site, {}
        heap = [(0.0, start, start, bool(self._atlas.patches.low[start]))]
        while end not in came:
            cost, patch, before, low = heappop(heap)
            if patch not in came:
                came[patch] = (before, low)
                links = slice(*self._first[patch : patch + 2]) if patch + 1 < len(self._first) else slice(0)
                others = self._others[links]
                columns = (others, site[others], self._costs[links], self._low[links])
                for other, home, more, is_low in zip(*(column.tolist() for column in columns), strict=True):
                    if home in sites and other not in came:
                        heappush(heap, (cost + more, other, patch, is_low))
        path = [end]
        while path[-1] != start:
            path.append(came[path[-1]][0])
        return [(patch, came[patch][1]) for patch in reversed(path)]
