"""Where the player looks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from ...easing import clamp
from ...vec import wrap_angle


@dataclass
class Aim:
    """The player's look, in degrees. The heading is as in `Intent`, and a positive pitch looks up."""

    STEEPEST_PITCH: ClassVar[float] = 88.0

    heading: float = 0.0
    pitch: float = -12.0

    def turn(self, left: float, up: float, highest: float = STEEPEST_PITCH) -> None:
        """Turn by these angles, to a pitch of at most `highest`."""
        self.heading = wrap_angle(self.heading + left)
        self.pitch = clamp(self.pitch + up, -Aim.STEEPEST_PITCH, highest)
