"""Shortest and easiest ways through the graph, and turning one into steps that a bot can play."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from controller.vec import length

from ...sim.reach import top_speed
from ..bots.planned import Hop, Walk
from ..survey.arrays import Array
from ..survey.atlas import Effect
from ..survey.patches import WALL
from .aiming import place_of
from .graph import DEATH, Edge, Graph, Progression
from .walking import Footpaths, lengths, site_links

QUICKEST, EASIEST, SUREST = "quickest", "easiest", "surest"
"""What a way is chosen for. The surest is a quick one that avoids hard jumps."""

WALK = -1  # in place of an edge's number

_WAIT_SHARE = 0.3  # of a moving solid's cycle: the usual wait for it
_MOVE_OVERHEAD = 0.1
_RESPAWN_SECONDS = 6.0
_DYING = 10_000.0  # the difficulty of a way that needs a respawn
_DIFFICULTY_OF_A_SECOND = 50.0  # on the surest way
_EASY_WALKING = 0.01  # the difficulty of a second's walk


class Node(NamedTuple):
    """A way from the spawn, by its last step."""

    cost: float
    site: int
    progression: Progression
    before: Node | None = None
    edge: int = WALK
    stop: int = -1  # a patch of the site that the way must visit
    touches: tuple[int, ...] = ()  # there

    def path(self) -> list[Node]:
        nodes = [self]
        while nodes[-1].before:
            nodes.append(nodes[-1].before)
        return nodes[::-1]


class Tree(NamedTuple):
    """The best ways from one node."""

    costs: Array  # The least for each site, with any progress.
    nodes: dict[tuple[int, object], Node]
    arrivals: dict[int, Node]  # at each marker
    exits: list[Node]  # from the bounds


class Step(NamedTuple):
    play: Walk | Hop
    edge: int = WALK


def jump_difficulty(spare: Array | float) -> Array:
    """It grows so fast that one hard jump outweighs many easier ones."""
    return np.asarray(0.2 + 2000 * np.exp(-np.maximum(spare, -0.5) / 0.6))


def difficulty(spare: float | None) -> float:
    return 0.1 if spare is None else float(jump_difficulty(spare))


def _cost_of_move(aim: str, seconds: float, hard: float) -> float:
    if aim == SUREST:
        return seconds + hard / _DIFFICULTY_OF_A_SECOND
    return seconds if aim == QUICKEST else hard


class Planner:
    """Searches the graph for ways. It notices new edges, but must be made anew when the atlas's links change."""

    def __init__(self, graph: Graph, played: dict[int, float] | None = None) -> None:
        self.played = played or {}
        """How long some edges took in a run, waiting included."""
        self.graph, self.atlas, self.context = graph, graph.atlas, graph.atlas.context
        atlas, feel = self.atlas, self.context.feel
        self.speed = top_speed(feel, sprint=True)
        a, b, low = site_links(atlas)
        first, second = atlas.sites.patch[a], atlas.sites.patch[b]
        speeds = np.where(low, feel.move.speed * feel.move.crouch_factor, self.speed)
        seconds = lengths(atlas, first, second) / np.where(atlas.patches.kind[first] == WALL, feel.climb.speed, speeds)
        self._walks: dict[int, list[tuple[int, float, int, int]]] = defaultdict(list)
        ways = [(*way, 0, 0) for way in zip(a.tolist(), b.tolist(), seconds.tolist(), strict=True)]
        self._doors: dict[tuple[int, int], tuple[int, int]] = {}
        for door in atlas.doors:
            here, there = int(atlas.site[door.a]), int(atlas.site[door.b])
            self._doors[here, there], self._doors[there, here] = (door.a, door.b), (door.b, door.a)
            ways.append((here, there, 2 / self.speed, door.switches, door.thrown))
        for here, there, time, switches, thrown in dict.fromkeys(ways):
            self._walks[here].append((there, time, switches, thrown))
            self._walks[there].append((here, time, switches, thrown))
        self._linked = {pair for way in zip(a.tolist(), b.tolist(), strict=True) for pair in (way, way[::-1])}
        self._moves: dict[int, list[tuple[int, int, float, float]]] = defaultdict(list)
        self._known = 0
        self._footpaths = Footpaths(atlas)
        self._gems: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for number, marker in enumerate(self.context.markers):
            if marker.kind == "collect":
                nearest = {int(atlas.site[patch]): patch for patch in atlas.touching[number][::-1].tolist()}
                for site, patch in nearest.items():
                    self._gems[site].append((number, patch))

    def _take_in_edges(self) -> None:
        atlas = self.atlas
        for number, edge in enumerate(self.graph.edges[self._known :], self._known):
            end = DEATH if edge.target == DEATH else int(atlas.site[edge.target])
            quick = self._seconds(edge)
            hard = _DYING if end == DEATH else difficulty(edge.spare) + _EASY_WALKING * quick
            self._moves[int(atlas.site[edge.source])].append((number, end, quick, hard))
        self._known = len(self.graph.edges)

    def _seconds(self, edge: Edge) -> float:
        atlas = self.atlas
        if edge.target == DEATH:
            return edge.seconds + _RESPAWN_SECONDS
        ends = np.array([edge.source, edge.target])
        detours = lengths(atlas, ends, atlas.sites.patch[atlas.site[ends]]).sum() / self.speed
        # A try starts and ends at rest, and a run does neither.
        flowing = max(edge.seconds - 0.3, length(edge.move.offset) / 30, 0.1)
        first, second = (self.wait_for(frame) for frame in atlas.patches.frame[ends].tolist())
        wait = 2 * (first + second) + 10 * min(first, second) if edge.wait is None else edge.wait + (first + second) / 3
        return float(flowing + 0.6 * detours + _MOVE_OVERHEAD + wait)

    def learn(self, edge: int, seconds: float) -> None:
        if edge != WALK:
            self.played[edge] = (self.played.get(edge, seconds) + seconds) / 2

    def wait_for(self, frame: int) -> float:
        motion = self.context.frames.all[frame].motion
        return _WAIT_SHARE * motion.cycle if motion else 0.0

    def start(self) -> Node:
        return Node(0.0, int(self.atlas.site[self.atlas.homes[0]]), Progression())

    def tree(self, start: Node, aim: str = QUICKEST, *, avoid: int = -1, by_home: bool = False) -> Tree:
        """The best ways from a node to everywhere, by Dijkstra's algorithm.

        Nothing leads on from the marker `avoid`. With `by_home`, each site keeps a way for each checkpoint.
        """
        self._take_in_edges()
        graph, atlas, edges = self.graph, self.atlas, self.graph.edges
        effects = [atlas.zone_effects[zone] for zone in atlas.sites.zone.tolist()]
        scale = _EASY_WALKING if aim == EASIEST else 1.0
        tree, order = Tree(np.full(len(effects), np.inf), {}, {}, []), count()
        heap: list[tuple[float, int, Node, tuple[int, ...]]] = [(start.cost, next(order), start, ())]
        nodes = tree.nodes
        while heap:
            cost, _, node, touches = heappop(heap)
            site, progression = node.site, node.progression
            for marker in touches:
                tree.arrivals.setdefault(marker, node)
            if node.edge != WALK and edges[node.edge].exit and node is not start:
                tree.exits.append(node)
            key = (site, progression if by_home else progression.thrown)
            if key in nodes or avoid in touches:
                continue
            nodes[key] = node
            tree.costs[site] = min(tree.costs[site], cost)
            walked_out = node.edge == WALK and effects[site].out_of_bounds
            if walked_out and node.before and not effects[node.before.site].out_of_bounds:
                tree.exits.append(node)
            for marker, patch in self._gems.get(site, ()):
                tree.arrivals.setdefault(marker, Node(cost, site, progression, node, WALK, patch, (marker,)))
            for end, seconds, switches, thrown in self._walks.get(site, ()):
                if progression.thrown & switches == thrown:
                    effect = effects[end]
                    if effect.touches or effect.throws:
                        then = graph.after(progression, effect.touches, effect.throws)
                    elif (end, key[1]) in nodes:
                        continue
                    else:
                        then = progression
                    more = cost + scale * seconds
                    heappush(heap, (more, next(order), Node(more, end, then, node), effect.touches))
            if site in self._moves:
                for reached, touched in self._after_moves(node, aim, effects):
                    heappush(heap, (reached.cost, next(order), reached, touched))
        return tree

    def _after_moves(self, node: Node, aim: str, effects: list[Effect]) -> Iterator[tuple[Node, tuple[int, ...]]]:
        """Where each usable move from a node leads, with the markers that it touches."""
        graph, progression = self.graph, node.progression
        for number, end, seconds, hard in self._moves[node.site]:
            edge = graph.edges[number]
            if progression.thrown & edge.switches != edge.thrown or number in graph.disproved:
                continue
            touches, throws = edge.touches, edge.throws
            if end != DEATH:
                touches, throws = touches + effects[end].touches, throws | effects[end].throws
            then = graph.after(progression, touches, throws) if touches or throws else progression
            if end == DEATH:
                end, then = int(self.atlas.site[self.atlas.homes[then.home]]), then._replace(thrown=then.kept)
            cost = _cost_of_move(aim, max(seconds, self.played.get(number, 0.0)), hard)
            yield Node(node.cost + cost, end, then, node, number), touches

    def steps(self, end: Node) -> list[Step]:
        atlas, edges, path = self.atlas, self.graph.edges, end.path()
        steps: list[Step] = []
        patch, sites = int(atlas.homes[0]), [path[0].site]
        for before, node in pairwise(path):
            effect = atlas.zone_effects[atlas.sites.zone[node.site]]
            if node.edge != WALK:
                edge = edges[node.edge]
                steps += self._walk(patch, edge.source, sites)
                patch, sites = (
                    int(atlas.homes[node.progression.home]) if edge.target == DEATH else edge.target,
                    [node.site],
                )
                place = None if edge.target == DEATH else place_of(atlas, edge.target)
                steps.append(Step(Hop(edge.move, place, edge.touches, edge.throws), node.edge))
            elif node.site != before.site and (before.site, node.site) not in self._linked:
                near, far = self._doors[before.site, node.site]
                steps += self._walk(patch, near, sites)
                places = (place_of(atlas, near), place_of(atlas, far))
                steps.append(Step(Walk(0, places, (bool(atlas.patches.low[[near, far]].any()),) * 2)))
                patch, sites = far, [node.site]
            else:
                sites.append(node.site)
            entered = atlas.sites.zone[node.site] != atlas.sites.zone[before.site] and (effect.touches or effect.throws)
            if entered or node.stop >= 0 or node is end:
                stop = (
                    node.stop if node.stop >= 0 else patch if node.edge != WALK else int(atlas.sites.patch[node.site])
                )
                steps += self._walk(patch, stop, sites, node.touches + effect.touches, effect.throws)
                patch, sites = stop, [node.site]
        return steps

    def _walk(
        self, start: int, end: int, sites: list[int], touches: tuple[int, ...] = (), throws: int = 0
    ) -> list[Step]:
        if start == end and not (touches or throws):
            return []
        zone = self.atlas.sites.zone
        beside = {other for site in sites for other, *_ in self._walks.get(site, ()) if zone[other] == zone[site]}
        path = self._footpaths.between(start, end, {*sites, *beside})
        places, low = tuple(place_of(self.atlas, patch) for patch, _ in path), tuple(low for _, low in path)
        return [Step(Walk(int(self.atlas.patches.frame[start]), places, low, touches, throws))]
