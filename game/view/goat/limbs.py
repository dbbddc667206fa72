"""A pair of feet or hands that take turns: one stays put on the world while the other swings ahead."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import dist, pi, sin

from controller import Pose
from controller.easing import clamp, smooth
from controller.vec import ZERO, Vec, Z, add, along, length, lerp, sub, unit

_ASTRAY = 0.08  # A limb that is further than this from its resting place takes a step.
_IDLE_CYCLES = 2.2  # per second, while the limbs catch up with a body that has stopped or turned


class LimbPair:
    """Places are offsets from the body, in the world's axes."""

    def __init__(self, homes: Sequence[Vec], settle: Callable[[Vec], Vec], phase: float = 0.0) -> None:
        """`settle` brings a place onto the real surface."""
        self.phase, self._settle = phase, settle
        self.places = [settle(home) for home in homes]
        self.swings = [0.0, 0.0]
        """How far each is through its swing, or 0 while it is planted."""
        self.landed = False
        self._starts = list(self.places)
        self._fixes = [ZERO, ZERO]  # each limb's offset from the place that it aims for to the real surface

    def hold(self, moved: Vec, turned: float) -> None:
        """Leave both where they are in the world."""
        self.places = [sub(place, moved) for place in self.places]
        if turned:
            self.places = list(map(Pose().turned(Z, turned).rotate, self.places))

    def update(
        self, homes: Sequence[Vec], velocity: Vec, moved: Vec, turned: float, gait: tuple[float, float, Vec], dt: float
    ) -> None:
        """The gait is the distance covered in a cycle, the share of it for which a limb is planted, and its lift."""
        cycle, planted, lift = gait
        self.hold(moved, turned)
        speed = length(velocity)
        ahead = along(ZERO, unit(velocity), 0.5 * cycle * planted * clamp(speed / 0.8))
        astray = any(self.swings) or any(
            dist(p, add(h, f)) > _ASTRAY for p, h, f in zip(self.places, homes, self._fixes, strict=True)
        )
        self.phase = (self.phase + max(speed / cycle, _IDLE_CYCLES if astray and speed < 1 else 0.0) * dt) % 1
        self.landed = False
        for i, home in enumerate(homes):
            phase, aim = (self.phase + 0.5 * i) % 1, add(home, ahead)
            swing = (phase - planted) / (1 - planted) if phase > planted else 0.0
            if swing and not self.swings[i]:
                self._starts[i] = self.places[i]
            if swing > 0.5 >= self.swings[i] or (self.swings[i] and not swing):
                self._fixes[i] = sub(self._settle(aim), aim)
            if swing:
                place = along(lerp(self._starts[i], aim, smooth(swing)), self._fixes[i], smooth(2 * swing - 1))
                self.places[i] = along(place, lift, sin(pi * swing**0.75))
            elif self.swings[i]:
                self.places[i], self.landed = add(aim, self._fixes[i]), True
            self.swings[i] = swing
