"""Water. The controller does the swimming, so all that is left is to tell a search what water allows."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from ...level.model import Part
from ..outlook import Influence
from .base import Fixture


class Waters(Fixture):
    name = "water"

    @staticmethod
    def applies_to(part: Part) -> bool:
        return part.finish.water

    def influences(self) -> Iterator[Influence]:
        hero = self.tick.hero
        swim = hero.settings.swim
        # Pulling out onto a bank is counted as a jump to that height.
        leap = sqrt(2 * hero.flight.rise_gravity * max(swim.jump_height, swim.bank_height))
        leap = max(leap, swim.speed, swim.rise_speed)
        for part in self.parts:
            across, up = part.most_of(part.finish.current)
            name = f"the water of {part.source}"
            yield Influence(part, name, carries=True, upward=leap + up, speed=across + swim.speed)
