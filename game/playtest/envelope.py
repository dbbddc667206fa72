"""How far and how high a flight can go, by arithmetic, for whole arrays at once.

The search uses it to say where to aim and in what order, and the bound uses a wider one to say what is out of range.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from controller import Flight

from ..config.schema import Feel
from ..sim.reach import apex_of, gap_flown, hand_height, lip_height, running_jump, top_speed
from .survey.arrays import Array

Numbers = Array | float

_USEFUL_COYOTE = 0.7  # A late jump starts lower, so only this share of coyote time adds to the flight.
_STRAFE_GAIN = 1.15  # about what strafing adds to one jump


class Envelope(NamedTuple):
    speed: float  # horizontal
    upward: float  # the take-off speed
    rise_gravity: float
    fall_gravity: float
    terminal_speed: float
    extra_height: float  # from hanging and air jumps
    extra_time: float  # from those, and from coyote time
    late: float  # the part of that which is coyote time
    falls: int  # A flight is longest where the falls between its moves are equally deep.
    burst: float  # the metres of a dash, and of the body's own width
    grab: float  # A top that is this far over the feet is caught.

    @classmethod
    def of(cls, feel: Feel, *, plain: bool = False) -> Envelope:
        """A `plain` one has a sprinting jump, and nothing more."""
        flight, jump, run = Flight.of(feel), feel.jump, top_speed(feel, sprint=True)
        upward, forward = running_jump(feel, run)
        speed, grab, burst = max(run, forward), lip_height(feel), gap_flown(feel, 0.0, 0.0)
        height = apex_of(flight, upward, jump.hang) - apex_of(flight, upward)
        hanging = flight.hang_speed * (1 / jump.hang - 1) * (1 / flight.rise_gravity + 1 / flight.fall_gravity)
        late = _USEFUL_COYOTE * jump.coyote_time
        seconds, falls = hanging + late, 1
        if not plain:
            dash = feel.dash
            height += jump.air_jumps * jump.height
            height += max(0.0, feel.skid.jump_height - 1) * jump.height * bool(feel.skid.deceleration)
            seconds += jump.air_jumps * (flight.take_off_speed / flight.rise_gravity + hanging)
            falls += jump.air_jumps + bool(dash.distance)
            speed = max(
                speed * (_STRAFE_GAIN if feel.move.air_gain else 1), dash.jump_speed * dash.distance / dash.duration
            )
            grab, burst = max(grab, hand_height(feel)), burst + dash.distance
        gravities = flight.rise_gravity, flight.fall_gravity, flight.terminal_speed
        return cls(min(speed, feel.move.max_speed), upward, *gravities, height, seconds, late, falls, burst, grab)

    def apex(self, upward: Numbers) -> Array:
        """How high the feet get, from an upward speed."""
        return np.asarray(np.maximum(0, upward) ** 2 / (2 * self.rise_gravity) + self.extra_height)

    def rising_time(self, upward: Numbers) -> Array:
        return np.asarray(np.maximum(0, upward) / self.rise_gravity + self.extra_time)

    def drop(self, seconds: Numbers) -> Array:
        """The least that the body has fallen, this long after its rising time."""
        seconds, gravity = np.maximum(0, seconds), self.fall_gravity / self.falls
        gaining = np.minimum(seconds, self.terminal_speed / gravity)
        return np.asarray(gravity * gaining * (seconds - gaining / 2))

    def seconds(self, rise: Numbers, upward: Numbers) -> Array:
        """The longest flight to a top this much higher. To one that is too high, it is the time to the apex."""
        drop, gravity = np.maximum(0, self.apex(upward) + self.grab - rise), self.fall_gravity / self.falls
        gaining = np.minimum(drop, self.terminal_speed**2 / (2 * gravity))
        falling = np.sqrt(2 * gaining / gravity) + (drop - gaining) / self.terminal_speed
        return np.asarray(self.rising_time(upward) + falling)

    def gap(self, rise: Numbers, lift: Numbers = 0.0, carry: Numbers = 0.0) -> Array:
        """The widest gap to a top this much higher, from a floor that rises and carries at these speeds."""
        return np.asarray(np.maximum(1.0, self.speed + carry) * self.seconds(rise, self.upward + lift) + self.burst)

    def too_high(self, rise: Numbers, lift: Numbers = 0.0) -> Array:
        """By how much a top is out of reach, or else 0."""
        return np.asarray(np.maximum(0, rise - self.apex(self.upward + lift) - self.grab))
