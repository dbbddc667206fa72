"""Deadly solids, which kill at a touch, and deadly zones, which kill whatever passes through."""

from __future__ import annotations

from math import dist, hypot

from controller.vec import Z, along, lerp, sub

from ...level.model import Level, Part
from ...level.volumes import PartIndex
from .base import Reactive, Tick
from .overlap import Overlap


class Hazards(Reactive):
    name = "hazard"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._any_solid = any(part.finish.collide for part in self.parts)
        self._zones = PartIndex([part for part in self.parts if not part.finish.collide], level.wrap)
        self._overlap = Overlap(tick)

    @staticmethod
    def applies_to(part: Part) -> bool:
        return part.finish.deadly

    def after_move(self) -> None:
        if "crush" not in self.tick.events and (self._touched_solid() or self._entered_zone()):
            self.tick.events.append("burn")

    def distance_to_zone(self, reach: float) -> float:
        """The distance from the body's middle to the box round the nearest visible zone, up to `reach`."""
        middle = along(self.tick.hero.position, Z, self.tick.hero.height / 2)
        distances = [reach]
        for part, shift in self._zones.near(middle, reach) if self._zones.parts else ():
            point = part.pose_at(self.tick.world.time, self.tick.thrown).unapply(sub(middle, shift))
            if part.finish.visible:
                distances.append(
                    hypot(*(max(0.0, abs(k) - half) for k, half in zip(point, part.shape.extent, strict=True)))
                )
        return min(distances)

    def _touched_solid(self) -> bool:
        solids = self.tick.hero.touching() if self._any_solid else ()
        return any(isinstance(solid.owner, Part) and solid.owner.finish.deadly for solid in solids)

    def _entered_zone(self) -> bool:
        if not self._zones.parts:
            return False
        start, end, half = self.tick.start, self.tick.hero.position, self.tick.hero.height / 2
        middle, reach = along(lerp(start, end, 0.5), Z, half), dist(start, end) / 2 + half
        for part, shift in self._zones.near(middle, reach):
            (low, high), centre = part.bounds, sub(middle, shift)
            near = all(a - reach <= k <= b + reach for a, k, b in zip(low, centre, high, strict=True))
            if near and self._overlap.during_tick(part, shift):
                return True
        return False
