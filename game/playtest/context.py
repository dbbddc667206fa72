"""What each process of a playtest keeps of the level between jobs."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

from controller import Pose
from controller.vec import ZERO, Vec, Z, along

from ..config.schema import Feel
from ..level.model import Level
from ..sim.simulation import Simulation
from .bots.moves import Place
from .envelope import Envelope
from .oracle import Oracle
from .survey.arrays import folded
from .survey.frames import STATIC, frames_of
from .survey.scenery import Scenery
from .targets import targets_of, volume_of

_VOID_MARGIN = 3.0
_SCENERIES_KEPT = 10  # Each has Bullet worlds, and each of those takes megabytes.
_FLUSH = 0.02  # Feet on a floor that is flush with the underside of the bounds are inside them.


class Context:
    def __init__(self, level: Level, feel: Feel) -> None:
        self.level, self.base_feel = level, feel
        self.sim = Simulation(level, feel)
        """Every job plays in this one, after restoring a snapshot."""
        self.feel, self.start = self.sim.feel, self.sim.save()
        self.frames = frames_of(level, self.sim.fates(()))
        self.number_of = {part: number for number, part in enumerate(level.parts)}
        self.frame_of: dict[object, int] = {
            part: number for number, frame in enumerate(self.frames) for part in frame.parts
        }
        self.influences = self.sim.influences()
        self.targets = targets_of(level, self.influences)
        self.subjects = {part.key for frame in self.frames[1:] for part in frame.parts}
        """Those of the facts that may decide a crossing."""
        self.subjects.update(one.subject for one in self.influences if one.subject)
        self.plain, self.utmost = Envelope.of(self.feel, plain=True), Envelope.of(self.feel)
        """What a jump covers by itself, and with all the moves in the air that the settings allow."""
        self.sources = [target.source for target in self.targets] + [one.source for one in self.influences]
        lowest = min([level.bounds[0][2], *(volume_of(source).bounds[0][2] for source in self.sources)])
        self.void = level.floor if level.wrap[2] else max(level.floor, lowest - _VOID_MARGIN)
        """Nothing can stop a fall below this height."""
        boxes = np.array([frame.bounds for frame in self.frames[1:]]).reshape(-1, 2, 3)
        self._middles, self._halves = boxes.mean(1), (boxes[:, 1] - boxes[:, 0]) / 2
        self._moving_scenery = lru_cache(_SCENERIES_KEPT)(self._scenery_of)

    @cached_property
    def oracle(self) -> Oracle:
        return Oracle(self.sim.world, changing=self.level.changes_in_play)

    def scenery(self, frame: int = STATIC) -> Scenery:
        return self._moving_scenery(frame) if frame else self._static_scenery

    @cached_property
    def _static_scenery(self) -> Scenery:
        return self._scenery_of(STATIC)

    def _scenery_of(self, frame: int) -> Scenery:
        return Scenery(self.level, self.frames[frame].numbers, self.feel, self.period(frame))

    def period(self, frame: int) -> Vec:
        """A moving frame's own coordinates don't repeat."""
        return self.level.wrap if frame == STATIC else ZERO

    def pose(self, frame: int, ahead: float = 0.0) -> Pose:
        """What takes a point of a frame into the world, some seconds on from the simulation's present."""
        motion = self.frames[frame].motion
        return self.sim.frame_of(motion, self.sim.world.time + ahead) if motion else Pose()

    def where(self, place: Place, ahead: float = 0.0) -> Vec:
        """Where a place is in the world, some seconds on."""
        return self.pose(place.frame, ahead).apply(place.point) if place.frame else place.point

    def frames_near(self, start: Vec, end: Vec, reach: float) -> list[int]:
        """The frames, but for the static one, that can come this near to the box between two points."""
        middle, half = np.add(start, end) / 2, abs(np.subtract(end, start)) / 2
        near = (abs(folded(self._middles - middle, self.level.wrap)) <= self._halves + half + reach).all(1)
        return [int(number) + 1 for number in np.flatnonzero(near)]

    def longest_cycle(self, frames: list[int]) -> float:
        return max((motion.cycle for frame in frames if (motion := self.frames[frame].motion)), default=0.0)

    def is_in_bounds(self, feet: Vec) -> bool:
        return self.level.in_bounds(along(feet, Z, _FLUSH), self.sim.world.time, self.sim.runs)
