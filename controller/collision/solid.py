"""A shape at a place, which may move."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Protocol

from ..geometry.pieces import Piece
from ..geometry.pose import Pose
from ..vec import ZERO, Vec

Motion = Callable[[float], Pose]
"""Where a solid is at a time. It must be a pure function: the controller also asks about the past tick."""


_MOST_CACHED_POSES = 8  # A tick asks about only a few different times.


class CollisionShape(Protocol):
    """What the controller needs of a shape."""

    @property
    def extent(self) -> Vec: ...

    def piece(self, pose: Pose, index: int) -> Piece: ...


class Solid:
    """Something in a `World` that characters can't pass. `World.add` makes them.

    `owner` is whatever the game wants to find it by. For one of the game's own Bullet bodies it is that
    body's node, and for a character it is the `Character`.
    """

    def __init__(self, id: int, shape: CollisionShape, pose: Pose | Motion, climbable: bool, owner: object) -> None:
        self.id, self.shape, self.climbable, self.owner = id, shape, climbable, owner
        self.friction = 1.0
        """Scales a character's acceleration and deceleration on it. Ice is about 0.1."""
        self.surface_velocity: Vec = ZERO
        """In the solid's own axes. It carries characters as a conveyor belt does."""
        self.bounce = 0.0
        """The share of a landing's speed that it gives back."""
        self.kickable = True
        """Whether a wall kick can push off it."""
        self.grabbable = True
        """Whether a character in the air or in water can catch its ledges."""
        self.blocks_camera = True
        self.ease_past = False
        """Whether a character that walks into it steers round it. That is so for other characters."""
        self.mass = inf
        """In kilograms. It is finite only for one of the game's dynamic bodies."""
        self.steady_velocity: Callable[[Vec], Vec | None] | None = None  # See `Tracker.steady_velocity`.
        self.moves = not isinstance(pose, Pose)
        self._pose = pose
        self._cached_poses: dict[float, Pose] = {}
        self._enabled = True
        self.on_enable: Callable[[Solid], None] | None = None  # The host is told here when `enabled` changes.
        self.on_pose: Callable[[Solid, Pose], None] | None = None  # The broad phase is told here of each new pose.

    @property
    def enabled(self) -> bool:
        """While this is False, nothing collides with it. Unlike a solid that is removed, it keeps its id."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        changed, self._enabled = bool(enabled) != self._enabled, bool(enabled)
        if changed and self.on_enable:
            self.on_enable(self)

    def pose_at(self, time: float) -> Pose:
        if isinstance(self._pose, Pose):
            return self._pose
        pose = self._cached_poses.get(time)
        if pose is None:
            if len(self._cached_poses) > _MOST_CACHED_POSES:
                self._cached_poses.clear()
            pose = self._cached_poses[time] = self.fresh_pose(time)
            if self.on_pose:
                self.on_pose(self, pose)
        return pose

    def fresh_pose(self, time: float) -> Pose:
        """Like `pose_at`, but it neither uses the cache nor fills it."""
        pose = self._pose if isinstance(self._pose, Pose) else self._pose(time)
        if not isinstance(pose, Pose):
            raise TypeError(f"a solid's motion returned {pose!r}; it must return a Pose, such as Pose.at(position)")
        return pose

    def forget_poses(self) -> None:
        self._cached_poses.clear()

    def carried(self, point: Vec, start: float, end: float) -> Vec:
        """Where the solid takes a point that is fixed to it, between two times."""
        before, after = self.pose_at(start), self.pose_at(end)
        return point if before == after else after.apply(before.unapply(point))


class LiveSolid(Solid):
    """A solid that something else moves, so that its poses can't be remembered."""

    def __init__(self, id: int, shape: CollisionShape, pose: Pose | Motion, climbable: bool, owner: object) -> None:
        super().__init__(id, shape, pose, climbable, owner)
        if not isinstance(pose, Pose):
            self.pose_at = pose  # type: ignore[method-assign, assignment]  # A crowd asks so often that a call counts.
