"""The motion of a body that the game moves, worked out from where it is at each tick."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from math import cos, dist, radians

from panda3d.core import NodePath, PandaNode

from ...geometry.pose import Pose
from ...vec import ZERO, Vec, add, along, cross, dot, scale, sub
from ..clock import Clock
from ..scene import pose_of

HISTORY = 0.25  # In seconds. An uneven motion is averaged over this long.
LONGEST_SURPRISE = 1.0  # A body that goes this much further in a tick than its speed explains was teleported.
_LARGEST_TURN = cos(radians(60))  # So was one that turns further than this.
_UNEVEN = 0.1  # A move that differs from the moves on both sides of it by this share belongs to a frame, not a tick.
_LATE = 1.5  # A wait between two moves that is this many times as long as expected is no rounding error.
_QUICKEST_START = 10.0  # In m/s. A body that goes from rest to this in one tick was nudged, and has no such speed.


def turned_too_far(before: Pose, after: Pose) -> bool:
    return min(dot(before.x, after.x), dot(before.y, after.y)) < _LARGEST_TURN


class Tracker:
    """Call it with a time in the last tick, for the body's pose then."""

    def __init__(self, clock: Clock, path: NodePath[PandaNode], is_attached: Callable[[], bool]) -> None:
        self._clock, self._path, self._is_attached = clock, path, is_attached
        self.reset()

    def reset(self) -> None:
        """Take the body as it is now, with no past."""
        self.transform, self._seen = self._path.get_net_transform(), self._clock.now
        self._rewinds = self._clock.rewinds
        self._before = self._now = pose_of(self.transform)
        self._moves: deque[tuple[float, Pose]] = deque()  # The time of each recent change of pose, and the new pose.

    def latest(self) -> Pose:
        """The body's pose now. The first call in each tick reads it from the scene graph."""
        clock = self._clock
        if self._rewinds != clock.rewinds:
            self.reset()
        elif self._seen != clock.now:
            transform, followed = self._path.get_net_transform(), abs(clock.now - clock.dt - self._seen) < 1e-9
            self._before, self._seen = self._now, clock.now
            while self._moves and self._moves[0][0] < clock.now - HISTORY:
                self._moves.popleft()
            if transform != self.transform:
                self.transform, self._now = transform, pose_of(transform)
                if followed and not self._was_teleported() and self._is_attached():
                    self._moves.append((clock.now, self._now))
                else:
                    self.reset()
        return self._now

    def follow_from(self, before: Pose) -> None:
        """The body has come from this pose in this tick. It may not have been near then, or have seemed to teleport."""
        now, clock = self.latest(), self._clock
        if self._before is now:
            self._before, self._moves = before, deque([(clock.now - clock.dt, before), (clock.now, now)])

    def stop_at(self, time: float) -> None:
        """Put the body back to where it was at a time in this tick."""
        origin = self(time).origin
        self._path.set_pos(NodePath(), *origin)
        self.reset()

    def __call__(self, time: float) -> Pose:
        clock, now = self._clock, self.latest()
        if time >= clock.now or self._before is now:
            return now
        return self._before.blended(now, max(0.0, 1 - (clock.now - time) / clock.dt))

    def _was_teleported(self) -> bool:
        before, now, expected = self._before, self._now, 0.0
        if len(self._moves) > 1:
            (start, first), (end, last) = self._moves[0], self._moves[-1]
            expected = 2 * dist(first.origin, last.origin) / (end - start) * (self._seen - end)
        return turned_too_far(before, now) or dist(before.origin, now.origin) > LONGEST_SURPRISE + expected

    def steady_velocity(self, point: Vec) -> Vec | None:
        """The velocity at a point, where the last tick's move doesn't give it. Otherwise None.

        An interval moves a body once a frame, so a tick may see it stand still, and the next see it go twice as far.
        """
        now, moves, dt = self.latest(), self._moves, self._clock.dt
        if len(moves) < 2:
            return ZERO if dist(self._before.origin, now.origin) > _QUICKEST_START * dt else None
        (start, first), (end, last) = moves[0], moves[-1]
        longest_wait = max(b[0] - a[0] for a, b in pairwise(moves))
        has_stopped, skips_ticks = self._seen - end > _LATE * longest_wait, longest_wait > _LATE * dt
        if has_stopped or not (skips_ticks or self._stutters(point)):
            return None
        axis, angle = first.turn_to(last)
        turn = scale(axis, radians(angle))
        return scale(add(sub(last.origin, first.origin), cross(turn, sub(point, now.origin))), 1 / (end - start))

    def _stutters(self, point: Vec) -> bool:
        """Whether some tick's move was clearly longer or shorter than both the one before and the one after."""
        local = self._now.unapply(point)
        steps = [sub(b, a) for a, b in pairwise([pose.apply(local) for _, pose in self._moves])]
        return any(
            dot(sub(step, before), sub(step, after)) > dot(step, along(ZERO, step, _UNEVEN**2))
            for before, step, after in zip(steps, steps[1:], steps[2:], strict=False)
        )
