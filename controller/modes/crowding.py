"""Easing past other characters."""

from __future__ import annotations

from dataclasses import dataclass
from math import copysign, cos, radians

from ..vec import ZERO, Vec, direction, heading_of, length, scale, wrap_angle
from .base import Action, Context

_LOOK_AHEAD = 1.4  # In body radii: the gap at which the steering starts.
_MAX_SIDE_Z = 0.7  # A contact whose normal is more vertical than this is under the feet or on the head.
_SLOWING = 0.25  # A step straight to the side loses this share of the speed, and one backward twice that.
_KEEP_SIDE = 35.0  # A body that is going round one side prefers it by this much, or it would dither between two others.
_KEEP_RIGHT = 10.0  # Within this many degrees of head-on, both go to their right, so that they never mirror each other.


@dataclass
class EaseMemory:
    turn: float = 0.0  # The degrees to the left by which the last tick's wish was turned.


class EasePast(Action):
    """Turns the wish round whatever has `ease_past`, as other characters do, so that a crowd doesn't lock solid.

    Each neighbour closes a range of headings, which widens to a half circle as it gets near. The body takes the open
    heading that is nearest to the wish. That may lead backward: a crowd in which everyone waited would never part.
    """

    name = "ease_past"
    memory: EaseMemory

    def __init__(self) -> None:
        self.memory = EaseMemory()
        self._wish: Vec | None = None  # The player's own, while this tick's step uses another.

    def act(self, context: Context) -> None:
        last, self.memory.turn = self.memory.turn, 0.0
        if context.wish is ZERO or self.name not in context.allowed:
            return
        reach = _LOOK_AHEAD * context.settings.body.radius
        if not (near := context.motor.neighbours(reach)):
            return
        heading = heading_of(context.wish)
        closed = [
            (wrap_angle(heading_of((-x, -y, 0.0)) - heading), 90.0 * min(1.0, 1 - (gap / reach) ** 2))
            for gap, (x, y, z), _, _ in near
            if abs(z) < _MAX_SIDE_Z
        ]
        if turn := _least_turn(closed, copysign(_KEEP_SIDE, last) if last else -_KEEP_RIGHT):
            self.memory.turn = turn
            pace = 1 - _SLOWING * (1 - cos(radians(turn)))
            self._wish, context.wish = context.wish, scale(direction(heading + turn), pace * length(context.wish))

    def end_tick(self, context: Context) -> None:
        """The body sidesteps, and goes on facing where the player pushes, unless it can run only the way it faces."""
        if self._wish:
            context.wish, self._wish = context.wish if context.settings.move.follow_facing else self._wish, None


def _least_turn(closed: list[tuple[float, float]], preferred: float) -> float:
    """0, or else the end of these ranges that is nearer to the `preferred` angle. Each is a middle and half a width."""
    left = right = 0.0
    for middle, half in sorted(closed, key=lambda arc: arc[0] - arc[1]):
        if middle - half < left < middle + half:
            left = middle + half
    for middle, half in sorted(closed, key=lambda arc: -arc[0] - arc[1]):
        if middle - half < right < middle + half:
            right = middle - half
    return right if preferred - right < left - preferred else left
