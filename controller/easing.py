"""Smoothing by the second, so that it is the same at any frame rate."""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, exp, sin


def fade(seconds: float, dt: float) -> float:
    """The share of a difference that is left after `dt` of exponential decay, with `seconds` as the time constant."""
    return exp(-dt / seconds) if seconds > 0 else 0.0


def ease(value: float, goal: float, seconds: float, dt: float) -> float:
    """`value`, after approaching `goal` for `dt`. It covers 63% of the way in each `seconds`, and at 0 all of it."""
    return goal + (value - goal) * fade(seconds, dt)


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value


def smooth(share: float) -> float:
    """The smoothstep function: from 0 to 1, with a gentle start and end."""
    share = clamp(share)
    return share * share * (3 - 2 * share)


@dataclass
class Spring:
    """A damped spring, solved exactly, so that no frame is too long for it."""

    rate: float  # radians per second
    damping: float  # per second
    value: float = 0.0
    speed: float = 0.0

    def update(self, goal: float, dt: float) -> float:
        off, decay, c, s = self.value - goal, exp(-self.damping * dt), cos(self.rate * dt), sin(self.rate * dt)
        swing = (self.speed + self.damping * off) / self.rate
        self.value = goal + decay * (off * c + swing * s)
        self.speed = decay * (self.speed * c - (self.damping * swing + self.rate * off) * s)
        return self.value


@dataclass
class Damper:
    """A critically damped spring. Unlike `ease`, it starts gently as well as ending so."""

    value: float = 0.0
    speed: float = 0.0

    def update(self, goal: float, seconds: float, dt: float) -> float:
        """`seconds` is how far it trails behind a goal that moves steadily. At 0 it is there at once."""
        if seconds <= 0:
            self.value, self.speed = goal, 0.0
            return goal
        rate, off = 2 / seconds, self.value - goal
        decay, drift = exp(-rate * dt), (self.speed + rate * off) * dt
        self.value, self.speed = goal + (off + drift) * decay, (self.speed - rate * drift) * decay
        return self.value
