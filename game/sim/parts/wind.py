"""Zones that accelerate a body whose middle is inside them."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot, sqrt

from controller.vec import ZERO, Vec, Z, add, along, sub

from ...level.model import Level, Part
from ...level.volumes import PartIndex, contains
from ..outlook import Influence
from .base import Fixture, Tick


class Wind(Fixture):
    name = "wind"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._zones = PartIndex(self.parts, level.wrap)

    @staticmethod
    def applies_to(part: Part) -> bool:
        return part.finish.wind != ZERO

    def at(self, point: Vec) -> Vec:
        """The winds of different solids add up. The pieces of one solid blow once, even where they overlap."""
        winds = {}
        for part, shift in self._zones.near(point) if self.parts else ():
            pose = part.pose_at(self.tick.world.time, self.tick.runs)
            if contains(part.shape, pose.unapply(sub(point, shift))):
                winds[part.key] = pose.rotate(part.finish.wind)
        total = ZERO
        for wind in winds.values():
            total = add(total, wind)
        return total

    def before_move(self) -> None:
        hero = self.tick.hero
        hero.wind = self.at(along(hero.position, Z, hero.height / 2))

    def influences(self) -> Iterator[Influence]:
        """The speed that each wind gives over the whole of its bounds, as if there were no gravity."""
        settings = self.tick.hero.settings
        for part in self.parts:
            (across, up), (x, y, z) = part.most_of(part.finish.wind), sub(part.bounds[1], part.bounds[0])
            upward, speed = sqrt(2 * up * z), sqrt(2 * across * hypot(x, y))
            if self.level.wrap != ZERO:  # It may be gone through again and again.
                upward, speed = upward and max(upward, settings.fall.terminal_speed), speed and settings.move.max_speed
            yield Influence(part, f"the wind of {part.source}", upward=upward, speed=speed, accelerates=True)
