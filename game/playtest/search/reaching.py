"""Spreading out from the spawn: aimed tries at whatever has not been reached yet."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..survey.arrays import Array, labels_of, ranks_in
from ..survey.patches import AIR, FLOOR
from .candidates import CLOSED
from .explorer import QUICK, Explorer
from .graph import in_any_layer

_WORTH_PATIENCE = 1.5  # m². A smaller island gets only a few tries, unless it leads to a marker.
_WORTH_THOROUGHNESS = 25.0
_TRIES_OF_AN_ISLAND = (4, 8, 16)  # at each patience, before more for its size
_PROBES_AT_ONCE = 200
_PROBE_SPACING = 8.0  # metres along a rim, or half that for jumps


def spread(explorer: Explorer, patience: int, markers: list[int], *, only_toward: bool = False) -> bool:
    """Try until nothing is left to try at this patience. Returns False if the effort ran out first.

    Islands that may lead to one of the markers come first. With `only_toward`, the others are left alone.
    """
    atlas, c = explorer.atlas, explorer.candidates
    level, leads, leads_known = QUICK, np.zeros(0, bool), -1
    while level <= patience:
        layers = explorer.reached(explorer.flood())
        anywhere = in_any_layer(layers)
        missing = [marker for marker in markers if not anywhere[atlas.zone[atlas.points[marker]]]]
        if only_toward and not missing:
            return True
        if leads_known != len(missing) or level > QUICK:
            leads, leads_known = _leading_to(explorer, missing, anywhere), len(missing)
        rows = explorer.rows_between(layers, {thrown: ~zones for thrown, zones in layers.items()})
        islands = atlas.sites.island[c.b[rows]]
        area = _areas(explorer)[islands]
        toward = np.concatenate([leads, np.zeros(int(atlas.island.max()) + 1 - len(leads), bool)])[islands]
        keep = toward | (not only_toward and _deserve_a_try(explorer, rows, level))
        groups = labels_of(islands[keep], c.thrown[rows[keep]])
        edges_before = len(explorer.graph.edges)
        if explorer.try_best(rows[keep], groups, (np.minimum(area, 100) + 1000 * toward)[keep], level):
            has_new_edges = len(explorer.graph.edges) > edges_before
            if level > QUICK and has_new_edges and explorer.reached_anywhere().sum() > anywhere.sum():
                level = QUICK
        elif explorer.spent and len(rows[keep]):
            return False
        else:
            level += 1
    return True


def _deserve_a_try(explorer: Explorer, rows: Array, patience: int) -> Array:
    """An island that leads to nothing gets tries by its size, and always one from each new island of some size."""
    c, island = explorer.candidates, explorer.atlas.sites.island
    areas, targets = _areas(explorer), island[c.b[rows]]
    tries = np.bincount(island[c.b], c.tries, minlength=len(areas))[targets]
    due = tries < _TRIES_OF_AN_ISLAND[patience] * (1 + np.sqrt(areas[targets]) / 2)
    fresh = (c.pair_tries[c.pair[rows]] == 0) & (areas[island[c.a[rows]]] > _WORTH_THOROUGHNESS)
    return np.asarray((due | fresh) & (areas[targets] >= (0, _WORTH_PATIENCE, _WORTH_THOROUGHNESS)[patience]))


def _areas(explorer: Explorer) -> Array:
    """The area of each island. Its walls count too."""
    patches = explorer.atlas.patches
    return np.bincount(explorer.atlas.island, patches.area + 0.5 * (patches.kind != FLOOR))


def _leading_to(explorer: Explorer, markers: list[int], reached: Array) -> Array:
    """The islands, not yet reached, from which the arithmetic allows a way to one of some markers or to a switch."""
    atlas, c = explorer.atlas, explorer.candidates
    leads = np.zeros(int(atlas.island.max()) + 1, bool)
    if not markers:
        return leads
    if explorer.context.level.switches:  # What a switch or a pad opens up is known only once it has been tried.
        return ~leads
    pads = [number for number, marker in enumerate(explorer.context.markers) if marker.kind in ("pad", "updraft")]
    ends = [atlas.points[markers + pads], *(atlas.touching[marker] for marker in markers)]
    leads[atlas.island[np.concatenate(ends)]] = True
    leads[atlas.sites.island[c.is_bouncy(np.arange(len(atlas.sites.patch)))]] = True
    rows = np.flatnonzero(~reached[atlas.sites.zone[c.a]] & (c.status != CLOSED))
    rows = rows[np.unique(c.pair[rows], return_index=True)[1]]
    sources = defaultdict(list)
    for a, b in zip(atlas.sites.island[c.a[rows]].tolist(), atlas.sites.island[c.b[rows]].tolist(), strict=True):
        sources[b].append(a)
    stack = np.flatnonzero(leads).tolist()
    while stack:
        new = [island for island in sources[stack.pop()] if not leads[island]]
        leads[new] = True
        stack += new
    return leads


def try_launchers(explorer: Explorer) -> None:
    """Drop onto bouncy floors from the highest places, and stand on crumbling ones until they go."""
    atlas, c, parts = explorer.atlas, explorer.candidates, explorer.context.level.parts
    layers = explorer.reached(explorer.flood())
    rows = explorer.rows_between(layers, {thrown: np.ones_like(zones) for thrown, zones in layers.items()})
    rows = rows[c.is_bouncy(c.b[rows]) & (c.tries[rows] == 0)]
    if len(rows):
        onto = atlas.patches.part[atlas.sites.patch[c.b[rows]]]
        groups, height = labels_of(c.pair[rows], onto), -c.offset[rows, 2]
        # The longest jumps keep their speed through the bounce, and the shortest are the surest.
        rows = rows[np.minimum(*(ranks_in(groups, height + way * c.ease[rows]) for way in (-0.3, 0.3))) < 3]
        rows = rows[c.pair_tries[c.pair[rows]] < 12]
    if len(rows):
        explorer.aim(rows)
        explorer.try_rows(rows[c.status[rows] != CLOSED], jump=True)
    crumbles = np.array([*(part.finish.crumble is not None for part in parts), False])
    anywhere = explorer.reached_anywhere()
    patch = atlas.sites.patch
    sites = np.flatnonzero(crumbles[atlas.patches.part[patch]] & anywhere[atlas.sites.zone]).tolist()
    explorer.release([int(patch[site]) for site in sites if site not in explorer.released])
    explorer.released.update(sites)


def probe_rims(explorer: Explorer, times: int, *, jump: bool) -> bool:
    """Go off every reached rim, to find where falls and slides end. Returns False if the effort ran out first."""
    atlas = explorer.atlas
    while True:
        layers = explorer.reached(explorer.flood())
        anywhere, sites = in_any_layer(layers), atlas.sites
        wanted = np.flatnonzero(
            anywhere[sites.zone] & (atlas.patches.kind[sites.patch] < AIR) & (sites.at_rim | _may_leave(explorer))
        )
        blocks = np.floor(atlas.patches.position[sites.patch[wanted]] / (_PROBE_SPACING / (1 + jump)))
        stretches = labels_of(sites.zone[wanted], *blocks.T)
        done = np.bincount(stretches, [explorer.probes.count(site) for site in wanted.tolist()]) >= times
        open_sites = {
            stretch: site
            for site, stretch in zip(wanted.tolist(), stretches.tolist(), strict=True)
            if not done[stretch] and (jump or explorer.probes.faces_open_air(site))
        }
        waiting = list(open_sites.values())
        if not waiting or explorer.spent:
            return not waiting
        explorer.probe(explorer.random.sample(waiting, min(len(waiting), _PROBES_AT_ONCE)), layers, jump=jump)


def _may_leave(explorer: Explorer) -> Array:
    """The sites from which a jump on the spot leaves the bounds."""
    level, atlas = explorer.context.level, explorer.atlas
    if not level.play_area.parts:
        return np.zeros(len(atlas.sites.patch), bool)
    points = np.add(atlas.world_positions(atlas.sites.patch), (0, 0, 0.02))
    height = explorer.candidates.table.highest
    return np.array(
        [level.in_bounds((x, y, z)) and not level.in_bounds((x, y, z + height)) for x, y, z in points.tolist()]
    )
