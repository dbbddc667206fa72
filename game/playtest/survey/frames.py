"""Frames: the solids that never change are one, and each set of solids that move or vanish together is another."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import ceil, hypot, pi, radians, tau

import numpy as np

from controller import Pose
from controller.vec import ZERO

from ...level.model import Level, Part
from ...level.motion import Motion
from .arrays import Array, norms, placed

STATIC = 0

_SAMPLES = 48  # poses by which the length of a motion is measured
_CLIP_MARGIN = 2.0  # An animation may be this much quicker between those poses than on average.
CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, eq=False)
class Frame:
    motion: Motion | None
    numbers: tuple[int, ...]  # of its parts in the level
    parts: tuple[Part, ...]

    @cached_property
    def _track(self) -> Array:
        """The corners of the box round its parts, at each of some poses."""
        corners = np.concatenate([placed(CORNERS * part.shape.extent, part.pose) for part in self.parts])
        box = np.where(CORNERS > 0, corners.max(0), corners.min(0))
        return np.array([placed(box, pose) for pose in self._frames(_SAMPLES)])

    def _frames(self, count: int) -> list[Pose]:
        motion = self.motion
        return (
            [motion.frame_after(time) for time in np.linspace(0, motion.cycle, count).tolist()] if motion else [Pose()]
        )

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest corner of the room that it moves in."""
        return self._track.min((0, 1)), self._track.max((0, 1))

    @cached_property
    def travel(self) -> float:
        """How far its quickest corner goes in one cycle."""
        return float(norms(np.diff(self._track, axis=0)).max(1).sum())

    @cached_property
    def speeds(self) -> tuple[float, float]:
        """The highest speed of any of its corners: horizontal, and vertical."""
        speeds = np.zeros(2)
        for layer in self.motion.layers() if self.motion else ():
            stops = np.array([ZERO, *layer.path, ZERO][: len(layer.path) + 1 + layer.loop])
            ways = np.diff(stops, axis=0) / np.maximum(norms(np.diff(stops, axis=0)), 1e-9)[:, None]
            top = max((leg.speed * (1 + leg.ease * (pi / 2 - 1)) for leg in layer.legs), default=0.0)
            speeds += top * np.array([norms(ways[:, :2]).max(initial=0), abs(ways[:, 2]).max(initial=0)])
            turning = radians(abs(layer.spin) + abs(layer.swing) * tau / layer.period)
            speeds += (
                turning
                * norms(np.cross(self._track - layer.pivot, layer.axis)).max()
                * np.array([1, hypot(*layer.axis[:2])])
            )
            if layer.clip:
                speeds += _CLIP_MARGIN * norms(np.diff(self._track, axis=0)).max() * _SAMPLES / max(layer.cycle, 1e-6)
        return float(speeds[0]), float(speeds[1])

    @property
    def quickest_turn(self) -> float:
        """The fewest seconds in which it may go from full speed one way to full speed the other."""
        turns = (
            0.0 if layer.switch or layer.clip else min((leg.pause for leg in layer.legs), default=layer.cycle / 4)
            for layer in (self.motion.layers() if self.motion else ())
        )
        return min(turns, default=0.0)

    def poses(self, spacing: float, most: int) -> list[Pose]:
        """Poses all along its motion, about this far apart."""
        return self._frames(min(most, 2 + ceil(self.travel / spacing)) if self.motion else 1)

    @property
    def rests(self) -> list[Pose]:
        """The poses in which it can stay for as long as the player likes."""
        if not self.motion:
            return [Pose()]
        return [self.motion.frame_after(0.0), self.motion.frame_after(self.motion.cycle)] * self.motion.switched


def frames_of(level: Level, changing: Collection[Part]) -> list[Frame]:
    """The first is the static one. `changing` has the parts that play can move or take away."""
    groups: dict[Hashable, list[int]] = {None: []}
    for number, part in enumerate(level.parts):
        if part.finish.collide or part.finish.deadly:
            groups.setdefault(part.motion or (part.key if part in changing else None), []).append(number)
    return [
        Frame(key if isinstance(key, Motion) else None, tuple(numbers), tuple(level.parts[n] for n in numbers))
        for key, numbers in groups.items()
    ]
