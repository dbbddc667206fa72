"""Easing past other characters."""

from __future__ import annotations

from ..vec import ZERO, direction, heading_of, length, scale, wrap_angle
from .base import Action, Context

_LOOK_AHEAD = 1.4  # In body radii: the gap at which the steering starts.
_MAX_SIDE_Z = 0.7  # A contact whose normal is more vertical than this is under the feet or on the head.
_KEEP_RIGHT = 10.0  # Within this many degrees of head-on, both go to their right, so that they never mirror each other.


class EasePast(Action):
    """Turns the wish round whatever has `ease_past`, as other characters do, so that a crowd doesn't lock solid.

    Each neighbour closes a range of headings, which widens to a half circle as it gets near. The body takes the open
    heading that is nearest to the wish. That may lead backward: a crowd in which everyone waited would never part.
    """

    name = "ease_past"

    def act(self, context: Context) -> None:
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
        if turn := _least_turn(closed):
            context.wish = scale(direction(heading + turn), length(context.wish))


def _least_turn(closed: list[tuple[float, float]]) -> float:
    """The angle nearest to 0 that is outside these ranges. Each is given by its middle and half its width."""
    left = right = 0.0
    for middle, half in sorted(closed, key=lambda arc: arc[0] - arc[1]):
        if middle - half < left < middle + half:
            left = middle + half
    for middle, half in sorted(closed, key=lambda arc: -arc[0] - arc[1]):
        if middle - half < right < middle + half:
            right = middle - half
    return right if -right < left + 2 * _KEEP_RIGHT else left
