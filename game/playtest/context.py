"""What each process of a playtest keeps of the level between jobs."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from controller.vec import ZERO, Vec

from ..config.schema import Feel
from ..level.model import Level, Part
from ..level.volumes import PartIndex
from ..sim.simulation import Simulation
from .oracle import Oracle
from .survey.arrays import Array, folded
from .survey.frames import STATIC, Frames
from .survey.markers import markers_of
from .survey.scenery import Scenery

_VOID_MARGIN = 3.0


class Context:
    def __init__(self, level: Level, feel: Feel) -> None:
        self.level, self.base_feel = level, feel
        self.feel = level.feel_in_force(feel)
        self.frames = Frames(level)
        self.markers = markers_of(level, self.feel)
        self.marker_numbers = {marker[:2]: number for number, marker in enumerate(self.markers)}
        self.sim = Simulation(level, feel)
        self.has_changing_parts = bool(level.switches) or any(part.finish.crumble for part in level.parts)
        self.start = self.sim.save()
        self._sceneries: dict[int, Scenery] = {}
        lows = [level.bounds[0][2], *(marker.centre[2] - marker.radius for marker in self.markers)]
        lows += [part.bounds[0][2] for part in level.parts if part.finish.wind != ZERO]
        self.void = level.floor if level.wrap[2] else max(level.floor, min(lows) - _VOID_MARGIN)
        """Nothing can stop a fall below this height."""

    @cached_property
    def oracle(self) -> Oracle:
        return Oracle(self.sim.world, changing=self.has_changing_parts)

    def scenery(self, frame: int = STATIC) -> Scenery:
        if frame not in self._sceneries:
            parts, period = self.frames.all[frame].parts, self.period(frame)
            self._sceneries[frame] = Scenery(self.level, parts, self.feel, period)
        return self._sceneries[frame]

    def period(self, frame: int) -> Vec:
        """A moving frame's own coordinates don't repeat."""
        return self.level.wrap if frame == STATIC else ZERO

    @cached_property
    def _moving(self) -> tuple[Array, Array, Array]:
        parts = [part for part in self.level.parts if part.motion and part in self.frames.of_part]
        boxes = np.array([part.bounds for part in parts]).reshape(-1, 2, 3)
        cycles = np.array([part.motion.cycle for part in parts if part.motion])
        return boxes.mean(1), (boxes[:, 1] - boxes[:, 0]) / 2, cycles

    def longest_cycle(self, point: Vec, reach: float) -> float:
        """The longest cycle of the moving solids that come near a place.

        With none it is 0, and waiting there is no use.
        """
        middles, halves, cycles = self._moving
        near = (abs(folded(middles - point, self.level.wrap)) <= halves + reach).all(1)
        return float(cycles[near].max(initial=0.0))

    @cached_property
    def _slippery(self) -> PartIndex:
        return PartIndex([part for part in self.level.parts if part.finish.friction < 1], self.level.wrap)

    def slippery_near(self, point: Vec) -> list[Part]:
        return [part for part, _ in self._slippery.near(point, 2.1)] if self._slippery.parts else []

    def is_near_a_pad(self, point: Vec) -> bool:
        return any(self.level.distance(pad.position, point) < pad.radius + 0.2 for pad in self.level.pads)
