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
        leap = sqrt(2 * hero.flight.rise_gravity * (1.0 + hero.settings.body.height))
        for part in self.parts:
            across, up = part.most_of(part.finish.current)
            yield Influence(part, f"the water of {part.source}", carries=True, upward=leap + up, speed=across + 3.5)
