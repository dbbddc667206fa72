"""Dust, sparks and streaks of wind."""

from __future__ import annotations

from math import cos, sin, tau
from random import Random

from controller.vec import ZERO, Vec, along

from ..level.model import Color
from ..level.tessellate import rounded
from .geometry import Batch, never_cull, shader_array
from .palette import WHITE, flat_paint
from .stage import SUN, Stage

_COUNT = 64


class Particles:
    def __init__(self, stage: Stage) -> None:
        self.clock = 10.0
        self._next, self._rng = 0, Random(0)
        (births, self._births), (launches, self._launches), (colors, self._colors) = map(shader_array, [_COUNT] * 3)
        batch = Batch()
        batch.add(rounded(1.0, sides=8), flat_paint(WHITE))
        node = batch.attach_to(stage.root)
        node.set_shader(stage.shader("particle", "sky", PARTICLES=_COUNT))
        node.set_shader_inputs(births=births, launches=launches, colors=colors)
        node.set_instance_count(_COUNT)
        never_cull(node)
        node.hide(SUN)

    def shift(self, offset: Vec) -> None:
        """Move the particles with the body when it wraps round a repeating level."""
        if offset != ZERO:
            self._births[:, :3] += offset

    def emit(self, position: Vec, velocity: Vec, size: float, color: Color = WHITE, stretch: float = 1.0) -> None:
        index, self._next = self._next, (self._next + 1) % _COUNT
        self._births[index], self._launches[index] = (*position, self.clock), (*velocity, size)
        self._colors[index] = (*color, stretch)

    def ring(self, centre: Vec, count: int, speed: float, size: float) -> None:
        for index in range(count):
            angle, share = tau * (index + self._rng.random()) / count, self._rng.uniform(0.7, 1.2)
            way = (cos(angle), sin(angle), self._rng.uniform(0.1, 0.35))
            self.emit(along(centre, way, 0.2), along(ZERO, way, speed * share), size * share)

    def burst(self, centre: Vec, count: int, speed: float, *colors: Color) -> None:
        gauss = self._rng.gauss
        for index in range(count):
            velocity = (gauss(0, speed), gauss(0, speed), gauss(speed / 2, speed))
            self.emit(centre, velocity, self._rng.uniform(0.08, 0.17), colors[index % len(colors)])

    def streak(self, centre: Vec) -> None:
        """A line of still air for a falling body to rush past."""
        angle, away = self._rng.uniform(0, tau), self._rng.uniform(1.5, 6)
        self.emit(along(centre, (cos(angle), sin(angle), 0.0), away), ZERO, 0.02, WHITE, 70.0)
