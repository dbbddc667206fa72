"""Vectors as plain tuples of doubles, which Python handles faster than `Vec3D` or numpy."""

from __future__ import annotations

from collections.abc import Iterable
from math import atan2, cos, degrees, hypot, isfinite, radians, sin

Vec = tuple[float, float, float]

ZERO: Vec = (0.0, 0.0, 0.0)
X: Vec = (1.0, 0.0, 0.0)
Y: Vec = (0.0, 1.0, 0.0)
Z: Vec = (0.0, 0.0, 1.0)


def vec(values: Iterable[float]) -> Vec:
    x, y, z = values
    return (float(x), float(y), float(z))


def finite_vec(name: str, values: Iterable[float]) -> Vec:
    """Like `vec`, for a caller's argument. Anything but three finite numbers raises a ValueError that names it."""
    try:
        x, y, z = result = vec(values)
        if isfinite(x + y + z):
            return result
    except (TypeError, ValueError):
        pass
    raise ValueError(f"the {name} is {values!r}; it must be three finite numbers")


def add(a: Vec, b: Vec) -> Vec:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def sub(a: Vec, b: Vec) -> Vec:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def scale(a: Vec, k: float) -> Vec:
    return (a[0] * k, a[1] * k, a[2] * k)


def along(a: Vec, b: Vec, k: float) -> Vec:
    """a + k b."""
    return (a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k)


def lerp(a: Vec, b: Vec, k: float) -> Vec:
    return (a[0] + (b[0] - a[0]) * k, a[1] + (b[1] - a[1]) * k, a[2] + (b[2] - a[2]) * k)


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(a: Vec) -> float:
    return hypot(a[0], a[1], a[2])


def unit(a: Vec) -> Vec:
    """`a` at length 1, or ZERO where it is too short to have a direction."""
    size = hypot(a[0], a[1], a[2])
    return (a[0] / size, a[1] / size, a[2] / size) if size > 1e-9 else ZERO


def flat(a: Vec) -> Vec:
    """The horizontal part of `a`."""
    return (a[0], a[1], 0.0)


def capped(a: Vec, most: float) -> Vec:
    """`a`, shortened to a length of `most` if it is longer."""
    size = hypot(a[0], a[1], a[2])
    return a if size <= most else scale(a, most / size)


def toward(a: Vec, b: Vec, most: float) -> Vec:
    """`a`, moved by at most `most` on the way to `b`."""
    gap = hypot(b[0] - a[0], b[1] - a[1], b[2] - a[2])
    return b if gap <= most else lerp(a, b, most / gap)


def direction(heading: float) -> Vec:
    """The horizontal unit vector of a heading. Heading 0 is +Y, and a positive heading turns left."""
    angle = radians(heading)
    return (-sin(angle), cos(angle), 0.0)


def heading_of(a: Vec) -> float:
    return degrees(atan2(-a[0], a[1]))


def wrap_angle(angle: float) -> float:
    """The same angle, from -180 up to 180 degrees."""
    return (angle + 180.0) % 360.0 - 180.0


def turn_toward(angle: float, goal: float, most: float) -> float:
    """`angle`, turned by at most `most` degrees the short way to `goal`."""
    turn = (goal - angle + 180.0) % 360.0 - 180.0  # This is in every tick, so `wrap_angle` is written out.
    return (angle + (most if turn > most else -most if turn < -most else turn) + 180.0) % 360.0 - 180.0
