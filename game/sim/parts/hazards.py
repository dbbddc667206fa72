"""Deadly solids, which kill at a touch, and deadly zones, which kill whatever passes through."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot

from controller.vec import Z, along, sub

from ...level.model import Level, Part
from ..outlook import Influence
from .base import Fixture, Tick
from .overlap import Overlap


class Hazards(Fixture):
    name = "hazard"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._overlap = Overlap(tick, self.parts)

    @staticmethod
    def applies_to(part: Part) -> bool:
        return part.finish.deadly

    def after_move(self) -> None:
        overlap = self._overlap
        if not (near := overlap.near()) or "crush" in self.tick.events:
            return
        solids = [(part, shift) for part, shift in near if part.finish.collide]
        if overlap.touched(solids) or any(overlap.entered(p, shift) for p, shift in near if not p.finish.collide):
            self.tick.events.append("burn")

    def influences(self) -> Iterator[Influence]:
        return (Influence(part, f"the deadly {part.source}", kills=True) for part in self.parts)

    def distance_to_zone(self, reach: float) -> float:
        """The distance from the body's middle to the box round the nearest visible zone, up to `reach`."""
        middle = along(self.tick.hero.position, Z, self.tick.hero.height / 2)
        distances = [reach]
        for part, shift in self._overlap.index.near(middle, reach) if self.parts else ():
            if part.finish.visible and not part.finish.collide:
                point = part.pose_at(self.tick.world.time, self.tick.runs).unapply(sub(middle, shift))
                distances.append(
                    hypot(*(max(0.0, abs(k) - half) for k, half in zip(point, part.shape.extent, strict=True)))
                )
        return min(distances)
