"""Finding a game's fast bodies. One can pass through a character between two ticks, and be near it in neither."""

from __future__ import annotations

from collections.abc import Container
from itertools import chain
from math import dist, inf, sqrt
from typing import NamedTuple

from panda3d.bullet import BulletBodyNode, BulletRigidBodyNode, BulletWorld
from panda3d.core import BoundingSphere, NodePath, PandaNode, TransformState

from ...geometry.pose import Pose
from ...vec import ZERO, Vec, length, scale, sub, vec
from ..clock import Clock
from ..scene import pose_of
from .tracker import HISTORY, LONGEST_SURPRISE, turned_too_far

_SCENERY_PER_TICK = 64  # Static bodies seldom move, so only this many are asked in each tick whether they have.
_LONGEST_MOVE = 20.0  # A body that goes further in a tick was teleported, however often it does that.
_NO_TURN = 1 - 1e-6  # Two quaternions with a higher dot product differ by little more than rounding.


class Passage(NamedTuple):
    """A fast body's move in this tick. All of the body stays `within` some distance of where its origin ends up."""

    node: BulletRigidBodyNode
    before: Pose
    end: Vec
    within: float


class _Sighting:
    __slots__ = ("move", "moved_at", "path", "transform")

    def __init__(self, node: BulletRigidBodyNode) -> None:
        self.path = NodePath.any_path(node)
        self.transform = self.path.get_net_transform()
        self.move, self.moved_at = ZERO, -inf  # Its last long move, and the time of that.


class Traffic:
    """Watches the bodies that are kinematic or awake, wherever they are. Any other is woken when the game moves it."""

    def __init__(self, clock: Clock, bullet: BulletWorld, left_out: Container[PandaNode]) -> None:
        self._clock, self._bullet, self._left_out = clock, bullet, left_out
        self._sightings: dict[BulletRigidBodyNode, _Sighting] = {}
        self._kinematic: list[BulletRigidBodyNode] = []
        self._movable: list[BulletRigidBodyNode] = []
        self._scenery: list[BulletRigidBodyNode] = []
        self._ever_fast: dict[BulletRigidBodyNode, _Sighting] = {}
        self._listed_for: object = None
        self._least, self._next_scenery = inf, 0
        self._looked_at = self._rewound_at = -1
        self._passages: list[Passage] = []

    def passages(self, least: float) -> list[Passage]:
        """The moves of this tick that take some part of a body further than `least`. Teleports are left out."""
        self._least, ticks = min(least, self._least), self._clock.ticks
        if self._looked_at != ticks:
            self.list_bodies()
            self._wake_scenery()
            self._look()
            self._looked_at = ticks
        return self._passages

    def forget_poses(self) -> None:
        """Only the bodies that have been fast are looked at again, so that a rewind costs nothing for the others."""
        self._rewound_at = self._clock.ticks
        for seen in self._ever_fast.values():
            seen.transform, seen.moved_at = seen.path.get_net_transform(), self._clock.now

    def list_bodies(self) -> None:
        """A body that is attached goes to the end of Bullet's list, so its length and its end show any change."""
        count = self._bullet.get_num_rigid_bodies()
        if (state := count and (count, self._bullet.get_rigid_body(count - 1))) == self._listed_for:
            return
        nodes, known = [node for node in self._bullet.get_rigid_bodies() if node not in self._left_out], self._sightings
        self._listed_for, self._sightings = state, {node: known.get(node) or _Sighting(node) for node in nodes}
        self._ever_fast = {node: seen for node, seen in self._ever_fast.items() if node in self._sightings}
        self._kinematic, self._movable, self._scenery = [], [], []
        for node in nodes:
            (self._kinematic if node.is_kinematic() else self._scenery if node.is_static() else self._movable).append(
                node
            )

    def _wake_scenery(self) -> None:
        start = self._next_scenery if self._next_scenery < len(self._scenery) else 0
        self._next_scenery = start + _SCENERY_PER_TICK
        for node in filter(BulletBodyNode.is_active, self._scenery[start : self._next_scenery]):
            self._scenery.remove(node)
            self._movable.append(node)

    def _look(self) -> None:
        last_tick, self._passages = self._clock.ticks - 1, []
        # After a rewind or a gap, a body's last sighting isn't where it began this tick.
        followed = (
            self._sightings
            if self._looked_at == last_tick
            else self._ever_fast
            if self._rewound_at == last_tick
            else {}
        )
        for node in chain(self._kinematic, filter(BulletBodyNode.is_active, self._movable)):
            seen = self._sightings[node]
            before, seen.transform = seen.transform, seen.path.get_net_transform()
            if before != seen.transform and node in followed and (passage := self._passage(node, seen, before)):
                self._passages.append(passage)
                self._ever_fast[node] = seen

    def _passage(self, node: BulletRigidBodyNode, seen: _Sighting, before: TransformState) -> Passage | None:
        after, clock = seen.transform, self._clock
        distance = (after.get_pos() - before.get_pos()).length()
        half_cosine = abs(after.get_norm_quat().dot(before.get_norm_quat()))
        swing = 2 * sqrt(1 - half_cosine**2) * size_of(node) if half_cosine < _NO_TURN else 0.0
        if distance + swing <= self._least:
            return None
        start, end = pose_of(before), pose_of(after)
        move, dynamic = sub(end.origin, start.origin), node.get_mass() > 0 and not node.is_kinematic()
        expected = [seen.move] * (clock.now - seen.moved_at < HISTORY)
        expected += [scale(vec(node.get_linear_velocity()), clock.dt)] * dynamic
        seen.move, seen.moved_at = move, clock.now
        if distance > _LONGEST_MOVE or not any(_explains(other, move) for other in chain([ZERO], expected)):
            return None
        if turned_too_far(start, end):
            if not dynamic:
                return None
            start = end._replace(origin=start.origin)  # Such a quick spin can't be followed, but the flight can.
        return Passage(node, start, end.origin, size_of(node) + distance)


def _explains(expected: Vec, move: Vec) -> bool:
    """A body that is moved once a frame can go twice as far in one tick as in another."""
    slack = max(length(expected), length(move)) / 2 if expected != ZERO else 0.0
    return dist(expected, move) <= LONGEST_SURPRISE + slack


def size_of(node: BulletBodyNode) -> float:
    """How far a body's shapes reach from its origin."""
    bounds: BoundingSphere = node.get_shape_bounds()
    if bounds.is_empty() or bounds.is_infinite():
        return inf if bounds.is_infinite() else -inf
    return bounds.get_radius() + bounds.get_center().length()
