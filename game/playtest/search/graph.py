"""The moves that worked, as a directed graph, and the states that a player can get into along it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from controller.vec import Vec

from ...sim.parts import Switches
from ..bots.moves import Move
from ..survey.arrays import Array
from ..survey.atlas import Atlas

DEATH = -1

_MOST_LAYERS = 24  # sets of thrown switches. Past this many, only the fullest set is taken further.


class Edge(NamedTuple):
    source: int  # a patch
    target: int  # a patch, or DEATH
    move: Move
    seconds: float
    switches: int = 0  # that it depends on
    thrown: int = 0  # how those must be
    touches: tuple[int, ...] = ()
    throws: int = 0
    spare: float | None = None  # by arithmetic, if it is a jump
    exit: Vec | None = None  # where it leaves the bounds
    time: float = 0.0  # of the try
    wait: float | None = None  # for moving solids, on average; None where the move came about by luck


class Progression(NamedTuple):
    """All of a player's progress that changes where they can go."""

    thrown: int = 0
    home: int = 0  # 0 is the spawn, and 1 the first checkpoint
    kept: int = 0  # the switches that stay thrown through a respawn


State = tuple[int, Progression]
"""A zone, and the progress with which the player is in it."""


class Passage(NamedTuple):
    """A way from one zone to another."""

    zone: int  # or DEATH
    switches: int
    thrown: int
    touches: tuple[int, ...]
    throws: int


class Flood(NamedTuple):
    """All the states that can be got into from the spawn."""

    sources: dict[State, list[State]]  # for each, those that lead to it
    touched: dict[int, list[State]]  # for each marker, the states from which it is touched
    whole: bool  # False if there were too many ways to throw the switches

    def zones(self, count: int, states: Iterable[State] | None = None) -> dict[int, Array]:
        """For each set of thrown switches, which zones some states are in."""
        layers: dict[int, Array] = defaultdict(lambda: np.zeros(count, bool))
        for zone, progression in self.sources if states is None else states:
            layers[progression.thrown][zone] = True
        return dict(layers)

    def leading_to(self, ends: Iterable[State]) -> set[State]:
        found = set(ends)
        stack = list(found)
        while stack:
            for source in self.sources[stack.pop()]:
                if source not in found:
                    found.add(source)
                    stack.append(source)
        return found


def in_any_layer(layers: dict[int, Array]) -> Array:
    """Given some zones for each set of thrown switches, those that are among them for any set."""
    return np.asarray(np.logical_or.reduce(list(layers.values())))


class Graph:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.edges: list[Edge] = []
        self.disproved: set[int] = set()
        """The edges that could not be played again on the way from the spawn."""
        markers = atlas.context.markers
        self._homes = {n: marker.number + 1 for n, marker in enumerate(markers) if marker.kind == "checkpoint"}
        switches, frames = atlas.context.sim.reactive(Switches), atlas.context.frames
        self._undone = {n: frames.bits(switches.undone_at(markers[n].position)) for n in self._homes}
        self.rebuild()

    def rebuild(self) -> None:
        """Work out the passages anew. Call it when the atlas's zones have changed, or an edge was disproved."""
        zone = self.atlas.zone
        self.passages: dict[int, dict[Passage, None]] = defaultdict(dict)
        ends = zone[self.atlas.links]
        ways = [(a, b, 0, 0) for a, b in np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0).tolist()]
        ways += [(int(zone[door.a]), int(zone[door.b]), door.switches, door.thrown) for door in self.atlas.doors]
        for a, b, switches, thrown in ways:
            self.passages[a][Passage(b, switches, thrown, (), 0)] = None
            self.passages[b][Passage(a, switches, thrown, (), 0)] = None
        for _, edge in self.usable():
            self._add_passage(edge)

    def usable(self) -> Iterator[tuple[int, Edge]]:
        return ((number, edge) for number, edge in enumerate(self.edges) if number not in self.disproved)

    def add(self, edge: Edge) -> None:
        self.edges.append(edge)
        self._add_passage(edge)

    def _add_passage(self, edge: Edge) -> None:
        zone = DEATH if edge.target == DEATH else int(self.atlas.zone[edge.target])
        passage = Passage(zone, edge.switches, edge.thrown, edge.touches, edge.throws)
        self.passages[int(self.atlas.zone[edge.source])][passage] = None

    def after(self, progression: Progression, touches: Iterable[int], throws: int) -> Progression:
        thrown, home, kept = progression
        thrown |= throws
        for marker in touches:
            if self._homes.get(marker, home) != home:
                home, kept = self._homes[marker], thrown & ~self._undone[marker]
        return Progression(thrown, home, kept)

    def flood(self, *, respawns: bool, stop_at: int = -1) -> Flood:
        """Find every state that a player can get into from the spawn.

        Without `respawns`, checkpoints and deaths are left out, which is much quicker.

        Nothing leads on from touching the marker `stop_at`.
        """
        atlas, effects = self.atlas, self.atlas.zone_effects
        homes = atlas.zone[atlas.homes].tolist()
        start = (homes[0], Progression())
        sources: dict[State, list[State]] = {start: []}
        touched: dict[int, list[State]] = defaultdict(list)
        stack, layers, fullest, whole = [start], {0}, 0, True
        while stack:
            state = zone, progression = stack.pop()
            for end, switches, thrown, touches, throws in self.passages[zone]:
                if progression.thrown & switches != thrown:
                    continue
                then = progression
                if end != DEATH and any(effects[end][:2]):
                    touches, throws = touches + effects[end].touches, throws | effects[end].throws
                if touches or throws:
                    for marker in touches:
                        touched[marker].append(state)
                    if stop_at in touches:
                        continue
                    then = self.after(progression, touches if respawns else (), throws)
                    if then.thrown not in layers:
                        if len(layers) >= _MOST_LAYERS and then.thrown & fullest != fullest:
                            whole = False
                            continue
                        layers.add(then.thrown)
                        fullest = max(fullest, then.thrown, key=int.bit_count)
                if end == DEATH:
                    if not respawns:
                        continue
                    end, then = homes[then.home], then._replace(thrown=then.kept)
                if (end, then) not in sources:
                    sources[end, then] = []
                    stack.append((end, then))
                sources[end, then].append(state)
        return Flood(sources, dict(touched), whole)
