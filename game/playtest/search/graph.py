"""What has been played: the nodes, the visits that they belong to, and which visits have led to which."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from math import hypot, inf, isinf
from typing import NamedTuple, TypeVar

from ...sim.outlook import Fact
from ...sim.simulation import Order
from ..bots.moves import Move
from ..bots.runner import Moment, unpacked
from ..survey.atlas import Atlas
from ..targets import Target

FINISHED, LEFT = Fact("run", "the goal has been reached"), Fact("run", "the player has left by a gate")
AVOIDED = Fact("run", "the goal or a switch is supposed to have been avoided", only_helps=True)

Lasting = frozenset[Fact]
T = TypeVar("T")

_SPEED_CLASS = 1.5  # m/s. Nodes on one patch are all kept where their speeds differ by about this much.
_LOOSE_CELL, _LOOSE_SPEED = 2.5, 7.0  # Nodes that are on no patch are one region where they are about this alike.


class State(NamedTuple):
    """The level's share of a node's key."""

    lasting: frozenset[Fact]
    passing: frozenset[Fact]  # those that lapse by themselves

    @property
    def settled(self) -> State:
        """What waiting turns it into."""
        return State(self.lasting, frozenset())

    @property
    def size(self) -> tuple[int, int]:
        return len(self.passing), len(self.lasting)

    @property
    def is_over(self) -> bool:
        return FINISHED in self.lasting or self.has_left

    @property
    def is_in_play(self) -> bool:
        """Whether a real run is still going on."""
        return not self.is_over and AVOIDED not in self.lasting

    @property
    def has_left(self) -> bool:
        return LEFT in self.lasting


@dataclass(eq=False, repr=False)
class Visit:
    region: int
    state: State
    way_in: tuple[int, ...]  # Off plain floor, a way on may depend on the way in, so each of those has its own visit.
    nodes: dict[int, dict[int, Node]] = field(default_factory=dict)  # by patch, and then by class of speed
    onward: dict[Visit, bool] = field(default_factory=dict)  # where it has led, and whether that was without dying
    done: set[object] = field(default_factory=set)  # the regions that it has led to, and the waits and probes played
    has_braked: bool = False  # A body that was rushing through has tried to stop.
    waited: Visit | None = None  # what waiting has turned it into
    tried: Counter[object] = field(default_factory=Counter)  # attempts, by crossing
    tainted: set[object] = field(default_factory=set)  # the crossings that have worked, but changed a fact on the way
    failures: dict[object, float] = field(default_factory=lambda: defaultdict(float))  # the same, but weighted

    @property
    def first(self) -> Node:
        return next(self.all_nodes())

    @property
    def last(self) -> Node:
        return next(reversed(next(reversed(self.nodes.values())).values()))

    @property
    def calmest(self) -> Node:
        """The first node that has no more speed than a run gives, if there is one."""
        return min(self.all_nodes(), key=lambda node: node.run_up_from is not None)

    def all_nodes(self) -> Iterator[Node]:
        return (node for classes in self.nodes.values() for node in classes.values())


@dataclass(eq=False, repr=False)
class Node:
    parent: Node | None
    move: Move | None  # that led here. A stretch of a recording has none.
    packed: bytes  # the intents of that
    ticks: int  # since the spawn
    moment: Moment
    patch: int = -1
    run_up_from: Node | None = None  # On plain floor with more speed than a run gives, the last node that had less.
    is_apart: bool = False  # It starts a way in of its own.
    is_fair: bool = True  # Its run has no press of the respawn key.
    respawned_at: int | None = None  # the checkpoint that is being tried as a respawn
    avoids: Target | None = None  # Its run has touched this, and goes on as if it hadn't. It proves no trap.
    has_strayed: bool = False  # Its run has been outside the bounds.
    failures: int = 0  # of walks from it, since a body may already be sliding off an edge
    visit: Visit = field(init=False)

    @property
    def time_left(self) -> float:
        return min(self.moment.facts.values(), default=inf)

    @property
    def time_to_settle(self) -> float:
        return max((left for left in self.moment.facts.values() if left < inf), default=0.0)

    @property
    def has_lived(self) -> bool:
        """Whether the move that led here ended with no respawn."""
        return (self.parent or self).moment.snapshot.progress.respawns == self.moment.snapshot.progress.respawns

    def lineage(self) -> list[Node]:
        """The nodes from the spawn to this one."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def orders(self) -> list[Order]:
        return [
            Order(intent, respawn=not tick and bool(node.move and node.move.respawn))
            for node in self.lineage()[1:]
            for tick, intent in enumerate(unpacked(node.packed))
        ]


class Graph:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self.visits: dict[tuple[int, State, tuple[int, ...]], Visit] = {}
        self.lasting: dict[Lasting, Lasting] = {}
        """Those of all visits, in the order of their first. Equal ones are one object, which compares quickly."""
        self._nodes: list[Node] = []
        self._loose: dict[tuple[int, ...], int] = {}

    def add(self, node: Node) -> None:
        """File a node under its key. It is kept if that is new, if it got there sooner, or if it came a new way."""
        moment = node.moment
        region = int(self._atlas.region[node.patch]) if node.patch >= 0 else self._loose_region(moment)
        state = _state_of(node)
        state = state._replace(lasting=self.lasting.setdefault(state.lasting, state.lasting))
        key = region, state, self._way_in(node)
        visit = node.visit = self.visits.get(key) or self.visits.setdefault(key, Visit(*key))
        classes, speed = visit.nodes.setdefault(node.patch, {}), round(hypot(*moment.velocity) / _SPEED_CLASS)
        rival = classes.get(speed)
        if is_better := not rival or _rank(node) < _rank(rival):
            classes[speed] = node
        # The respawn key is no way from one place to another, and nor is a leap that needs the speed of the last.
        is_a_wait = node.move and not node.move.to
        start = node.parent if is_a_wait else node.parent and (node.parent.run_up_from or node.parent)
        before = start.visit if start and not (node.move and node.move.respawn) else visit
        is_new_way = before is not visit and before.onward.get(visit, -1) < node.has_lived
        if is_better or is_new_way:
            self._nodes.append(node)
        if is_new_way:
            before.onward[visit] = node.has_lived

    def _way_in(self, node: Node) -> tuple[int, ...]:
        """The last plain region, and in the air also the last footing."""
        if self._atlas.is_plain(node.patch):
            return ()
        if node.is_apart or not node.parent:
            return (~node.patch,)
        before = node.parent.visit
        way_in = before.way_in or (before.region,)
        if node.moment.place:
            return way_in[:1]
        return (way_in[0], before.region) if node.parent.moment.place else way_in

    def _loose_region(self, moment: Moment) -> int:
        x, y, z = (0, 0, 0) if moment.place else moment.velocity
        speeds = round(hypot(x, y) / _LOOSE_SPEED), round(2 * z / _LOOSE_SPEED), bool(moment.place)
        key = (*(round(k / _LOOSE_CELL) for k in moment.position), *speeds)
        if key not in self._loose:
            self._loose[key] = self._atlas.new_region()
        return self._loose[key]

    def refile(self) -> None:
        """File every node again, after a region has been split."""
        nodes: dict[Node, None] = {}
        for last in self._nodes:
            line = [last]
            while (parent := line[-1].parent) and parent not in nodes:
                line.append(parent)
            nodes |= dict.fromkeys(reversed(line))
        for visit in self.visits.values():
            visit.nodes, visit.onward = {}, {}
        self._nodes = []
        for node in nodes:
            self.add(node)
        self.visits = {key: visit for key, visit in self.visits.items() if visit.nodes}

    def leading_to(self, ends: Collection[Visit], *, by_dying: bool = True) -> set[Visit]:
        """Those visits, and all from which play has led to one of them."""
        before: dict[Visit, list[Visit]] = defaultdict(list)
        for visit in self.visits.values():
            for later, lived in visit.onward.items():
                before[later] += [visit] * (lived or by_dying)
        return set(reachable(ends, before.__getitem__))


def reachable(starts: Collection[T], onward: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts, and all that `onward` leads to from them, the nearest first."""
    found, seen = list(dict.fromkeys(starts)), set(starts)
    for one in found:
        new = [other for other in dict.fromkeys(onward(one)) if other not in seen]
        seen.update(new)
        found += new
    return found


def led_to_from(start: Visit) -> list[Visit]:
    return reachable([start], lambda visit: visit.onward)


def _rank(node: Node) -> tuple[bool, int, float, int]:
    return not node.is_fair, node.failures, -node.time_left, node.ticks


def _state_of(node: Node) -> State:
    moment = node.moment
    lasting = {fact for fact, seconds in moment.facts.items() if isinf(seconds)}
    passing = frozenset(moment.facts.keys() - lasting)
    if moment.snapshot.progress.finished or moment.gate >= 0:
        lasting.add(FINISHED if moment.gate < 0 else LEFT)
    if node.avoids:
        lasting.add(AVOIDED)
    if node.respawned_at is not None:
        lasting.add(Fact("run", f"checkpoint {node.respawned_at + 1} is where the player respawns"))
    return State(frozenset(lasting), passing)
