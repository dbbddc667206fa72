"""Traps: the states that can be got into, and from which no move is found that leads on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..survey.arrays import Array, labels_of
from ..survey.patches import AIR, POINT
from .explorer import QUICK, THOROUGH, Explorer
from .graph import DEATH, Flood, State, in_any_layer

_PROBES_OF_AN_ISLAND = (2, 8, 30)  # at each patience, before more for its size


class Errand(NamedTuple):
    """Where a player must still be able to get."""

    marker: int  # or -1 for the spawn
    stop_at: int  # the marker after which nothing matters


class Stranded(NamedTuple):
    flood: Flood
    states: set[State]
    certain: bool  # False if the effort ran out before every way out had been tried


def _safe_ends(explorer: Explorer, errand: Errand, flood: Flood) -> list[State]:
    """A gate leads out of the level, so it is as good as the goal."""
    atlas = explorer.atlas
    gates = [number for number, marker in enumerate(explorer.context.markers) if marker.kind == "gate"]
    ends = [state for marker in (errand.marker, *gates) for state in flood.touched.get(marker, ())]
    if errand.marker >= 0:
        return ends
    home = int(atlas.homes[0])
    landing = (edge.target for edge in explorer.graph.edges if edge.source == home and not edge.move.target)
    zones = {int(atlas.zone[patch]) for patch in (home, *landing) if patch != DEATH}
    return ends + [state for state in flood.sources if state[0] in zones]


def find_ways_out(explorer: Explorer, errand: Errand, patience: int = THOROUGH) -> Stranded:
    """Make aimed tries from wherever the errand is not known to be possible."""
    atlas, c = explorer.atlas, explorer.candidates
    level, last = QUICK, -1
    while True:
        flood = explorer.graph.flood(respawns=True, stop_at=errand.stop_at)
        safe = flood.leading_to(_safe_ends(explorer, errand, flood))
        stranded = {state for state in flood.sources if state not in safe}
        level, last = (QUICK if len(stranded) < last else level), len(stranded)
        if not stranded or level > patience or explorer.spent:
            return Stranded(flood, stranded, not stranded or level > patience)
        needy, havens = flood.zones(atlas.zone_count, stranded), flood.zones(atlas.zone_count, safe)
        goals = _zones_of_ways_on(explorer, errand)
        others = np.ones(atlas.zone_count, bool)
        others[atlas.zone[atlas.patches.kind == POINT]] = False
        sure = {thrown: (havens.get(thrown, goals) & ~zones) | goals for thrown, zones in needy.items()}

        def try_toward(targets: dict[int, Array], needy: dict[int, Array] = needy, level: int = level) -> bool:
            rows = _without_a_passage(explorer, explorer.rows_between(needy, targets))
            groups = labels_of(atlas.sites.island[c.a[rows]], c.thrown[rows])
            return explorer.try_best(rows, groups, np.zeros(len(rows)), level)

        anywhere = dict.fromkeys(needy, others)
        if not (try_toward(sure) or _probe(explorer, needy, level) or (level > QUICK and try_toward(anywhere))):
            level += 1


def _zones_of_ways_on(explorer: Explorer, errand: Errand) -> Array:
    """The zones of the errand's marker, and of all the markers that take a player somewhere else."""
    atlas, markers = explorer.atlas, explorer.context.markers
    wanted = [n for n, marker in enumerate(markers) if n == errand.marker or marker.kind in ("pad", "updraft", "gate")]
    zones = np.zeros(atlas.zone_count, bool)
    zones[atlas.zone[atlas.points[wanted]]] = True
    return zones


def _without_a_passage(explorer: Explorer, rows: Array) -> Array:
    """The candidates between two islands that no move joins yet."""
    atlas, c = explorer.atlas, explorer.candidates
    count, joined = int(atlas.island.max()) + 1, []
    for _, edge in explorer.graph.usable():
        if not edge.switches:
            ends = [edge.target] * (edge.target != DEATH) + [atlas.points[marker] for marker in edge.touches]
            joined += [atlas.island[edge.source] * count + atlas.island[end] for end in ends]
    a, b = atlas.sites.island[c.a[rows]], atlas.sites.island[c.b[rows]]
    return np.asarray(rows[(a != b) & ~np.isin(a * count + b, joined)])


def _probe(explorer: Explorer, needy: dict[int, Array], patience: int) -> bool:
    """A fall or a slide may lead out where no aimed move does."""
    atlas, sites = explorer.atlas, explorer.atlas.sites
    wanted = in_any_layer(needy)[sites.zone] & sites.at_rim & (atlas.patches.kind[sites.patch] < AIR)
    by_island = defaultdict(list)
    for site in np.flatnonzero(wanted).tolist():
        by_island[sites.island[site]].append(site)
    chosen = []
    for own in by_island.values():
        if sum(map(explorer.probes.count, own)) < _PROBES_OF_AN_ISLAND[patience] + patience * len(own):
            explorer.random.shuffle(own)
            chosen += (sorted(own, key=explorer.probes.count) * 4)[: 2 + patience * (2 + len(own) // 4)]
    if chosen:
        explorer.probe(chosen, needy)
    return bool(chosen)


def bottoms(stranded: Stranded) -> list[tuple[set[State], set[State]]]:
    """Each set of states that lead only to each other, with all the stranded states that lead to it."""
    onward: dict[State, list[State]] = defaultdict(list)
    for state in sorted(stranded.states):
        for source in stranded.flood.sources[state]:
            onward[source].append(state)

    def closure(start: State, step: Callable[[State], list[State]]) -> set[State]:
        found, stack = {start}, [start]
        while stack:
            new = [state for state in step(stack.pop()) if state in stranded.states and state not in found]
            found.update(new)
            stack += new
        return found

    found, explained = [], set()
    for state in sorted(stranded.states):
        if state not in explained:
            while True:
                below, above = closure(state, onward.__getitem__), closure(state, stranded.flood.sources.__getitem__)
                if below <= above:  # Everything that it leads to also leads back to it.
                    break
                state = min(below - above)
            found.append((below, above))
            explained |= above
    return found
