"""The arithmetic of jumping and falling, exact at any tick rate."""

from __future__ import annotations

from math import copysign, inf, sqrt
from typing import NamedTuple

from ..settings import JumpSettings, Settings

_HANG_SPEED = 0.2  # Gravity is eased while the vertical speed is under this share of the take-off speed.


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
        if jump.gravity is not None or jump.hang != 1:
            return cls._scaled(settings, duration)
        rise_time = duration / (1 + 1 / sqrt(jump.fall_gravity))
        # A body that can't jump must still fall.
        gravity = 2 * (jump.height or JumpSettings.height) / rise_time**2
        return cls(
            duration, 2 * jump.height / rise_time, gravity, gravity * jump.fall_gravity, settings.fall.terminal_speed
        )

    @classmethod
    def _scaled(cls, settings: Settings, duration: float) -> Flight:
        """Stretch a jump whose take-off speed and gravity are both 1, until it has the wanted height and time."""
        jump = settings.jump
        height, (unit_height, unit_time) = jump.height or JumpSettings.height, _unit_jump(jump)
        gravity = height / unit_height * (unit_time / duration) ** 2 if jump.gravity is None else jump.gravity
        speed = sqrt(gravity * height / unit_height)
        return cls(
            duration if jump.gravity is None else unit_time * speed / gravity,
            speed if jump.height else 0.0,
            gravity,
            gravity * jump.fall_gravity,
            settings.fall.terminal_speed,
        )

    @property
    def hang_speed(self) -> float:
        """With jump held, `jump.hang` eases gravity while the vertical speed is under this."""
        return _HANG_SPEED * self.take_off_speed

    def advance(self, speed: float, seconds: float, wind: float = 0.0, hang: float = 1.0) -> tuple[float, float]:
        """The height gained and the new upward speed, after `seconds` of free flight with this upward acceleration.

        `hang` is the setting of that name while jump is held, and 1 otherwise.
        """
        if hang != 1.0 and self.take_off_speed:
            return self._advance_hanging(speed, seconds, wind, hang)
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
            rise, speed, seconds = _accelerate(speed, limit, rate, seconds)
            gain += rise
        return gain + speed * seconds, speed

    def _advance_hanging(self, speed: float, seconds: float, wind: float, hang: float) -> tuple[float, float]:
        """The acceleration is constant between the speeds at which the hang starts, peaks and ends."""
        gain, speed = 0.0, max(speed, -self.terminal_speed)
        slow, top = self.hang_speed, max(speed, self.terminal_speed)
        marks = [mark for mark in (-self.terminal_speed, -slow, 0.0, slow, top) if -self.terminal_speed <= mark <= top]

        def rate_toward(mark: float) -> float:
            middle = (speed + mark) / 2
            return wind - (self.rise_gravity if middle > 0 else self.fall_gravity) * (hang if abs(middle) < slow else 1)

        for _ in marks:
            below = max((mark for mark in marks if mark < speed), default=speed)
            above = min((mark for mark in marks if mark > speed), default=speed)
            limit = above if above > speed and rate_toward(above) > 0 else below
            rate = rate_toward(limit)
            if (limit - speed) * rate <= 0 or not seconds:
                break
            rise, speed, seconds = _accelerate(speed, limit, rate, seconds)
            gain += rise
        return gain + speed * seconds, speed


def _accelerate(speed: float, limit: float, rate: float, seconds: float) -> tuple[float, float, float]:
    """Accelerate until the speed reaches `limit` or the time is up. Returns the rise, the speed and the time left."""
    needed = (limit - speed) / rate if rate else inf
    time = min(seconds, needed)
    final = limit if needed <= seconds else speed + rate * time
    return 0.5 * (speed + final) * time, final, seconds - time


def _unit_jump(jump: JumpSettings) -> tuple[float, float]:
    """The height and the time of a held jump whose take-off speed and rising gravity are both 1."""
    slow, hang, falling = _HANG_SPEED, jump.hang, jump.fall_gravity
    height = (1 - slow**2 + slow**2 / hang) / 2
    hanging_drop = min(height, slow**2 / (2 * falling * hang))
    speed = sqrt(2 * falling * hang * hanging_drop)
    landing_speed = sqrt(speed**2 + 2 * falling * (height - hanging_drop))
    return height, 1 - slow + slow / hang + speed / (falling * hang) + (landing_speed - speed) / falling
