"""Zones that accelerate a body whose middle is inside them."""

from __future__ import annotations

from controller.vec import ZERO, Vec, Z, add, along, sub

from ...level.model import Level, Part
from ...level.volumes import PartIndex, contains
from .base import Reactive, Tick


class Wind(Reactive):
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
            pose = part.pose_at(self.tick.world.time, self.tick.thrown)
            if contains(part.shape, pose.unapply(sub(point, shift))):
                winds[part.key] = pose.rotate(part.finish.wind)
        total = ZERO
        for wind in winds.values():
            total = add(total, wind)
        return total

    def before_move(self) -> None:
        hero = self.tick.hero
        hero.wind = self.at(along(hero.position, Z, hero.height / 2))
