"""The arithmetic of jumping and falling, exact at any tick rate."""

from __future__ import annotations

from math import copysign, inf, sqrt
from typing import NamedTuple

from ..settings import JumpSettings, Settings


class Flight(NamedTuple):
    """The gravity and take-off speed that follow from the jump settings."""

    duration: float
    take_off_speed: float
    rise_gravity: float
    fall_gravity: float
    terminal_speed: float

    @classmethod
    def of(cls, settings: Settings) -> Flight:
        jump = settings.jump
        duration = jump.duration if jump.distance is None else jump.distance / settings.move.speed
        rise_time = duration / (1 + 1 / sqrt(jump.fall_gravity))
        # A body that can't jump must still fall.
        gravity = 2 * (jump.height or JumpSettings.height) / rise_time**2
        return cls(
            duration, 2 * jump.height / rise_time, gravity, gravity * jump.fall_gravity, settings.fall.terminal_speed
        )

    def advance(self, speed: float, seconds: float, wind: float = 0.0) -> tuple[float, float]:
        """The height gained and the new upward speed, after `seconds` of free flight with this upward acceleration."""
        if wind:
            return self._advance_in_wind(speed, seconds, wind)
        gain = 0.0
        if speed > 0:
            rising = min(seconds, speed / self.rise_gravity)
            gain = (speed - 0.5 * self.rise_gravity * rising) * rising
            if rising == seconds:
                return gain, speed - self.rise_gravity * rising
            speed, seconds = 0.0, seconds - rising
        speed = max(speed, -self.terminal_speed)
        gaining = min(seconds, (speed + self.terminal_speed) / self.fall_gravity)
        final = speed - self.fall_gravity * gaining
        return gain + 0.5 * (speed + final) * gaining + final * (seconds - gaining), final

    def _advance_in_wind(self, speed: float, seconds: float, wind: float) -> tuple[float, float]:
        """The acceleration is constant until the body turns round, and then until it reaches the terminal speed."""
        gain, speed = 0.0, max(speed, -self.terminal_speed)
        for _ in range(2):
            rising = speed > 0 or (speed == 0 and wind > self.rise_gravity)
            rate = wind - (self.rise_gravity if rising else self.fall_gravity)
            limit = copysign(max(self.terminal_speed, speed), rate) if (rate > 0) == rising else 0.0
            needed = (limit - speed) / rate if rate else inf
            time = min(seconds, needed)
            final = limit if needed <= seconds else speed + rate * time
            gain, speed, seconds = gain + 0.5 * (speed + final) * time, final, seconds - time
        return gain + speed * seconds, speed
