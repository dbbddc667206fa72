"""The flight's arithmetic for whole arrays: how far each technique gets, by how much higher its target is."""

from __future__ import annotations

import numpy as np

from controller import Flight

from ...config.schema import Feel
from ...sim.reach import top_speed
from ..bots.techniques import techniques_for
from ..survey.arrays import Array, norms

OUT_OF_REACH = -99.0

_DEEPEST = 2000.0


class ReachTable:
    def __init__(self, feel: Feel) -> None:
        self.feel, self.flight, self.techniques = feel, Flight.of(feel), techniques_for(feel)
        self.speed = top_speed(feel, sprint=True)
        self.heights = [self._highest(number) for number in range(len(self.techniques))]
        """The highest top that each technique gets onto."""
        self.highest = max(self.heights)
        drops = -np.geomspace(_DEEPEST, 0.05, 80)
        self._rises = np.unique([*drops, *(h for top in self.heights for h in np.linspace(0, top, 30))])
        self._reaches = np.array([[t.reach(feel, rise) for rise in self._rises.tolist()] for t in self.techniques])
        self._best = self._reaches.max(0)

    def _highest(self, technique: int) -> float:
        low, high = 0.0, 1000.0
        for _ in range(22):
            middle = (low + high) / 2
            low, high = (middle, high) if self.techniques[technique].reach(self.feel, middle) else (low, middle)
        return low

    def reach(self, rise: Array | float, technique: int | None = None) -> Array:
        """The widest gap of one technique, or of the best.

        A top that is out of reach counts as the highest in reach.
        """
        if technique is None:
            return np.asarray(np.interp(rise, self._rises, self._best))
        return np.asarray(np.interp(np.minimum(rise, self.heights[technique]), self._rises, self._reaches[technique]))

    def seconds(self, upward: Array | float, rise: Array) -> Array:
        """The time in the air until the body comes down to a height, or until its apex if that is lower."""
        flight = self.flight
        rising = np.maximum(upward, 0) / flight.rise_gravity
        drop, sinking = np.maximum(0, rising * upward / 2 - rise), np.maximum(0, np.negative(upward))
        falling = (np.sqrt(sinking**2 + 2 * flight.fall_gravity * drop) - sinking) / flight.fall_gravity
        return np.asarray(rising + np.maximum(falling, drop / flight.terminal_speed))

    def spare_in_flight(self, velocity: Array, offset: Array) -> Array:
        """The metres to spare for a body that is already flying, and steers to an offset."""
        move, seconds = self.feel.move, self.seconds(velocity[..., 2], offset[..., 2])
        speed = np.maximum(norms(velocity[..., :2]), move.speed)
        steering = move.air_acceleration * seconds**2 / 2 - norms(
            offset[..., :2] - velocity[..., :2] * seconds[..., None]
        )
        spare = np.minimum(steering, speed * seconds - norms(offset[..., :2])) + self.feel.body.radius
        apex = np.maximum(velocity[..., 2], 0) ** 2 / (2 * self.flight.rise_gravity)
        extra = self.highest - self.feel.jump.height  # A technique may add height in the air.
        return np.where(offset[..., 2] <= apex + extra + 0.3, spare, OUT_OF_REACH)
