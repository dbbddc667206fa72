"""A model's keyframes of place and turn, as the motion of a solid."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import acos, dist, hypot, sin
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controller import Pose
from controller.vec import ZERO, Vec, X, Y, Z, cross, scale, sub, unit, vec

from .stretch import Stretched

Value = tuple[float, ...]
"""A translation, or a rotation as a quaternion with its real part last."""

_SAME_TURN = 0.9999999  # Quaternions whose dot product is above this are blended straight, to avoid dividing by 0.


class Track(NamedTuple):
    """One property's keyframes. Before the first and after the last, it holds still."""

    times: list[float]
    values: list[Value]
    stepped: bool = False
    tangents: list[tuple[Value, Value]] | None = None  # into and out of each key, for a cubic spline

    def at(self, time: float) -> Value:
        key = bisect_right(self.times, time) - 1
        if key < 0 or key == len(self.times) - 1 or self.stepped:
            return self.values[max(key, 0)]
        span = self.times[key + 1] - self.times[key]
        t, start, end = (time - self.times[key]) / span, self.values[key], self.values[key + 1]
        if self.tangents:
            ease, out, into = t * t * (3 - 2 * t), span * t * (t - 1) ** 2, span * t * t * (t - 1)
            rows = zip(start, end, self.tangents[key][1], self.tangents[key + 1][0], strict=True)
            return tuple(a + ease * (b - a) + out * leaving + into * arriving for a, b, leaving, arriving in rows)
        first, second = _slerp_weights(start, end, t) if len(start) == 4 else (1 - t, t)
        return tuple(first * a + second * b for a, b in zip(start, end, strict=True))

    def span(self) -> tuple[Vec, Vec]:
        """The corners of a box round a translation's curve. A cubic curve stays among its Bézier control points."""
        points = np.array(self.values)
        if self.tangents:
            tangents, thirds = np.array(self.tangents), np.diff(self.times)[:, None] / 3
            points = np.concatenate(
                [points, points[:-1] + thirds * tangents[:-1, 1], points[1:] - thirds * tangents[1:, 0]]
            )
        return vec(points.min(0)), vec(points.max(0))


def _slerp_weights(start: Value, end: Value, share: float) -> tuple[float, float]:
    """The weights of two quaternions that turn from one to the other at an even rate, the short way round."""
    cosine = sum(a * b for a, b in zip(start, end, strict=True))
    way = -1.0 if cosine < 0 else 1.0
    if abs(cosine) > _SAME_TURN:
        return 1 - share, way * share
    angle = acos(abs(cosine))
    return sin((1 - share) * angle) / sin(angle), way * sin(share * angle) / sin(angle)


def pose_of(translation: Value, rotation: Value) -> Pose:
    size = hypot(*rotation) or 1.0
    x, y, z, w = (k / size for k in rotation)
    return Pose(
        vec(translation),
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )


def affine_of(matrix: NDArray[np.float64]) -> Pose:
    """A 4 by 4 matrix. Its axes keep their lengths, so only `apply`, `rotate` and `holding` work on the result."""
    return Pose(vec(matrix[:3, 3]), vec(matrix[:3, 0]), vec(matrix[:3, 1]), vec(matrix[:3, 2]))


@dataclass(frozen=True, eq=False)
class Clip:
    """The animation of one object. It loops, and one that doesn't end where it began plays back again."""

    translation: Track
    rotation: Track
    seconds: float
    parent: Pose  # from the space that the keys are in to the level's; it may scale and mirror
    to_object: Pose  # from the level's space to the object's, as it is at time 0
    span: tuple[Vec, Vec]  # the lowest and the highest corner of a box round the translation's curve
    returns: bool = False  # It plays backward after playing forward.
    stretch: float = 1.0  # The most that it multiplies or divides a length by, inside a parent that is scaled unevenly.

    @property
    def cycle(self) -> float:
        return self.seconds * (2 if self.returns else 1)

    @cached_property
    def _start(self) -> Vec:
        return self.parent.apply(vec(self.translation.at(0.0)))

    def frame_at(self, time: float, *, once: bool = False) -> Pose:
        """What takes the object from where it is at time 0 to where it is at a time."""
        if not once:
            time %= self.cycle
            time = min(time, 2 * self.seconds - time)
        place = self.translation.at(time)
        if len(self.rotation.times) == 1:
            return Pose(vec(a - b for a, b in zip(self.parent.apply(vec(place)), self._start, strict=True)))
        frame = self.parent.holding(pose_of(place, self.rotation.at(time))).holding(self.to_object)
        if self.stretch > 1:
            return Stretched.of(frame)
        z = unit(frame.z)  # The file's rounding is taken out.
        x = unit(cross(frame.y, z))
        turn = Pose(frame.apply(self._start), x, cross(z, x), z)
        return turn._replace(origin=turn.apply(scale(self._start, -1)))

    def bounds(self, centre: Vec, reach: float) -> tuple[Vec, Vec]:
        """A box that a sphere on the object never leaves."""
        origins = np.array([self.parent.apply(vec(corner)) for corner in product(*zip(*self.span, strict=True))])
        if len(self.rotation.times) == 1:
            origins += sub(centre, self._start)
        else:
            reach = self.stretch * (reach + dist(centre, self._start))
        return vec(origins.min(0) - reach), vec(origins.max(0) + reach)

    def copied(self, frame: Pose) -> Clip:
        """The clip of a copy that is placed by `frame`."""
        inverse = Pose(frame.unapply(ZERO), frame.unrotate(X), frame.unrotate(Y), frame.unrotate(Z))
        return replace(self, parent=frame.holding(self.parent), to_object=self.to_object.holding(inverse))
