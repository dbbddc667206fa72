"""Where the player looks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from ...easing import clamp
from ...vec import wrap_angle


@dataclass
class Aim:
    """In degrees. Heading 0 is +Y and a positive heading turns left. A positive pitch looks up."""

    STEEPEST_PITCH: ClassVar[float] = 88.0

    heading: float = 0.0
    pitch: float = -12.0

    def turn(self, left: float, up: float, highest: float = STEEPEST_PITCH) -> None:
        self.heading, self.pitch = wrap_angle(self.heading + left), clamp(self.pitch + up, -Aim.STEEPEST_PITCH, highest)
