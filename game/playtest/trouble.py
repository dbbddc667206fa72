"""Reporting traps and ways out of the bounds. Each is reported only once a run from the spawn has got there."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from controller.vec import Vec, Z, along, vec

from ..sim.simulation import Order
from .finish import Search
from .results import Result
from .route import place
from .search.graph import Progression, State
from .search.planner import WALK, Node
from .search.runs import Run
from .search.traps import Errand, Stranded, bottoms, find_ways_out
from .survey.arrays import Array, norms
from .survey.patches import AIR
from .watch import Finding

_MOST_TRAPS = 24
_MOST_EXITS = 8
_MOST_FLAG_ERRANDS = 12
_NOOK = 1.0  # m²
_SAME_TRAP = 3.0  # metres
_SAME_EXIT = 12.0


class _Trap(NamedTuple):
    area: float
    patch: int  # The one that is nearest to its middle.
    states: set[State]  # All the stranded states that lead into it.
    zone_patches: list[int]  # One patch of each zone of those.


class Trouble:
    def __init__(self, search: Search, result: Result) -> None:
        self._search, self._result = search, result
        self._atlas, self._explorer, self._ways, self._level = search.atlas, search.explorer, search.ways, result.level
        self.trapped: list[int] = []
        """A patch of each zone that belongs to a reported trap."""
        self._places: list[Vec] = []

    def find_traps(self) -> None:
        ways, result = self._ways, self._result
        if result.seconds is not None and not self._search.run:
            result.unchecked.append("only the route's bot reached the goal, so traps were not looked for")
            return
        errands = [Errand(ways.goal if self._search.run else -1, ways.stop)]
        errands += [Errand(flag, flag) for flag in ways.flags[:_MOST_FLAG_ERRANDS] if self._search.run]
        for errand in errands:
            for last in (False, False, True):  # A run that fails changes the graph, and so what is stranded.
                stranded = find_ways_out(self._explorer, errand)
                if not stranded.certain:
                    result.unchecked.append("the effort ran out while looking for ways out, so there may be traps")
                    return
                if self._report(stranded, errand, last=last):
                    break

    def _report(self, stranded: Stranded, errand: Errand, *, last: bool) -> bool:
        """Prove each trap by a run from the spawn, and report it.

        Returns False if that changed the graph, in which case nothing is reported unless this is the last try.
        """
        atlas = self._atlas
        chosen, extra = self._well_apart(self._traps_among(stranded))
        state = (len(self._explorer.graph.disproved), len(atlas.links))
        zones_now = atlas.zone.copy()
        plans = [
            self._ways.plan_to(patch, errand.stop_at, _is_among(above, int(zones_now[patch])))
            for _, patch, above, _ in chosen
        ]
        proofs = self._ways.prove(plans, 1 + last)
        if state != (len(self._explorer.graph.disproved), len(atlas.links)) and not last:
            return False
        for (area, patch, above, patches), proof in zip(chosen, proofs, strict=True):
            at, own_zone = self._position_of(patch), int(zones_now[patch])
            progressions = {progression for zone, progression in above if zone == own_zone}
            if proof and self._is_caught(proof[0], errand, progressions):
                if self._is_left_by_a_jump(patch, proof[0], {zone for zone, _ in stranded.states}, zones_now):
                    continue
                text = self._trap_text(at, area, errand, proof[0], stranded)
                self._result.findings.append(Finding("trap", text, at, [Order(intent) for intent in proof[0].intents]))
                self._places.append(at)
                self.trapped += patches
            elif not proof:
                self._result.unchecked.append(
                    f"there may be a trap at {place(at)}, but no run from the spawn got into it"
                )
        if extra:
            self._result.notes.append(f"there are {extra} more, smaller traps, which are shown once these are mended")
        return True

    def _position_of(self, patch: int) -> Vec:
        return vec(self._atlas.world_positions(np.array([patch]))[0])

    def _traps_among(self, stranded: Stranded) -> list[_Trap]:
        atlas, sites, traps = self._atlas, self._atlas.sites, []
        zone_patch = np.unique(atlas.zone, return_index=True)[1]
        for bottom, above in bottoms(stranded):
            at_the_bottom = np.isin(sites.zone, [zone for zone, _ in bottom])
            own = np.flatnonzero(at_the_bottom & (atlas.patches.kind[sites.patch] < AIR))
            if len(own):
                points = atlas.world_positions(sites.patch[own])
                middle = np.average(points, 0, sites.area[own] + 0.01)
                patch = int(sites.patch[own[norms(points - middle).argmin()]])
                zones = sorted({zone for zone, _ in above})
                area = float(sites.area[np.isin(sites.zone, zones)].sum())
                traps.append(_Trap(area, patch, above, zone_patch[zones].tolist()))
        return traps

    def _well_apart(self, traps: list[_Trap]) -> tuple[list[_Trap], int]:
        """The largest traps that aren't beside another, and how many more of those are past the limit."""
        chosen, places = [], list(self._places)
        for trap in sorted(traps, key=lambda trap: (-trap.area, trap.patch)):
            at = self._position_of(trap.patch)
            if all(self._level.distance(at, other) > _SAME_TRAP for other in places):
                places.append(at)
                chosen.append(trap)
        return chosen[: _MOST_TRAPS - len(self._places)], max(0, len(places) - _MOST_TRAPS)

    def _is_left_by_a_jump(self, patch: int, run: Run, stranded: set[int], zones: Array) -> bool:
        """A body that is put into a nook may not wedge like one that slid in, so tries from there prove little."""
        if self._atlas.sites.area[self._atlas.site[patch]] >= _NOOK:
            return False
        return any(end < len(zones) and zones[end] not in stranded for end in self._explorer.ends_from(run.intents))

    def _is_caught(self, run: Run, errand: Errand, progressions: set[Progression]) -> bool:
        """On its way the run may have touched something that makes the place no trap."""
        marker = self._search.context.markers[errand.marker] if errand.marker >= 0 else None
        done = run.progress.finished or bool(
            marker and marker.kind == "checkpoint" and marker.number in run.progress.visited
        )
        homes = {progression.home for progression in progressions}
        has_respawn = len(homes) == 1 or run.progress.checkpoint + 1 in homes
        return not done and has_respawn and any(progression.thrown == run.thrown for progression in progressions)

    def _trap_text(self, at: Vec, area: float, errand: Errand, run: Run, stranded: Stranded) -> str:
        marker = self._search.context.markers[errand.marker] if errand.marker >= 0 else None
        onward = "back to the spawn" if not marker else "to the goal"
        if marker and marker.kind == "checkpoint":
            onward = f"back to checkpoint {marker.number + 1}, which the locked goal needs"
        size = f"{area:.0f} m²" if area >= _NOOK else "a nook"
        text = f"a trap at {place(at)}: from {size} no way leads {onward}"
        home = int(self._atlas.zone[self._atlas.homes[run.progress.checkpoint + 1]])
        if run.progress.checkpoint >= 0 and any(state[0] == home for state in stranded.states):
            return f"{text}, and checkpoint {run.progress.checkpoint + 1} respawns the player inside it"
        if names := self._search.context.frames.names(run.thrown):
            return f"{text}, once the switch {' and '.join(names)} is thrown"
        return text

    def find_exits(self) -> None:
        """The nearest way out of the bounds from each zone, for as long as they are well apart."""
        if not self._level.play_area.parts:
            return
        places: list[Vec] = []
        if not self._level.in_bounds(along(spawn := self._level.spawn.position, Z, 0.02)):
            text = f"the spawn is outside the bounds at {place(spawn)}"
            self._result.findings.append(
                Finding("bounds", text, spawn, [Order()] * round(1 / self._search.context.sim.dt))
            )
        for _ in range(3):
            proofs = self._ways.prove(list(map(_plan_of, self._exits_apart_from(places))), 1)
            for run, _ in filter(None, proofs):
                if run.exit and all(self._level.distance(run.exit, other) > _SAME_EXIT / 2 for other in places):
                    places.append(run.exit)
                    text = f"the player can leave the bounds at {place(run.exit)}"
                    self._result.findings.append(Finding("bounds", text, run.exit, list(map(Order, run.intents))))
            if all(proofs):
                return

    def _exits_apart_from(self, known: list[Vec]) -> list[Node]:
        """The planned ways out of the bounds, at most one from each zone, that are far from the known ones."""
        atlas, planner = self._atlas, self._ways.planner
        chosen, zones, places = [], set(), list(known)
        for node in planner.tree(planner.start(), avoid=self._ways.stop).exits:
            edge = self._explorer.graph.edges[node.edge] if node.edge != WALK else None
            at = edge.exit if edge and edge.exit else self._position_of(atlas.sites.patch[node.site])
            zone = atlas.sites.zone[node.before.site] if node.before else -1
            # An exit that comes after another on the same way is only more of the same.
            later = any(atlas.zone_effects[atlas.sites.zone[step.site]].out_of_bounds for step in node.path()[:-1])
            if not later and zone not in zones and all(self._level.distance(at, spot) > _SAME_EXIT for spot in places):
                chosen.append(node)
                zones.add(zone)
                places.append(at)
        return chosen[: _MOST_EXITS - len(known)]


def _plan_of(node: Node) -> Callable[[], Node]:
    return lambda: node


def _is_among(states: set[State], zone: int) -> Callable[[Node], bool]:
    return lambda node: (zone, node.progression) in states
