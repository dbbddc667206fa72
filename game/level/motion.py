"""How a solid moves: its pose as a pure function of the time, and of when each switch was thrown."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import cos, dist, pi, sin, tau
from typing import NamedTuple

from controller import Pose
from controller.vec import ZERO, Vec, Z, add, length, lerp, scale, sub, unit, vec

from ..table import Table
from .animation import Clip

Thrown = Mapping[str, float]
"""The time at which each switch was thrown, by its name. One that is missing has not been."""
NONE_THROWN: Thrown = {}

KEYS = (
    "path",
    "speed",
    "ease",
    "pause",
    "loop",
    "spin",
    "axis",
    "pivot",
    "swing",
    "period",
    "upright",
    "phase",
    "switch",
)
_LEAST_SPEED = 1e-6


class Leg(NamedTuple):
    """How one straight stretch of a path is travelled."""

    speed: float = 2.0
    pause: float = 0.0  # before it
    ease: float = 0.0


@dataclass(frozen=True, eq=False)
class Motion:
    anchor: Vec  # the solid's position
    pivot: Vec  # in the world
    path: tuple[Vec, ...] = ()
    legs: tuple[Leg, ...] = ()  # one for each stretch between two stops
    loop: bool = False
    spin: float = 0.0
    axis: Vec = Z
    swing: float = 0.0
    period: float = 4.0
    upright: bool = False
    phase: float = 0.0
    switch: str = ""  # It stands still until this is thrown.
    clip: Clip | None = None  # a model's animation, in place of a path, a spin and a swing
    inner: Motion | None = None  # the motion of a solid that this one carries

    @property
    def one_way(self) -> bool:
        """Whether it goes out once and stays there."""
        return bool(self.switch) and not self.loop

    @cached_property
    def _stops(self) -> tuple[list[Vec], list[float]]:
        """The points of one whole cycle, and when each is reached."""
        points = _stops_of(self.path, self.loop, self.one_way)
        stretches = zip(pairwise(points), self.legs, strict=False)
        return points, [0.0, *accumulate(leg.pause + dist(a, b) / leg.speed for (a, b), leg in stretches)]

    def layers(self) -> Iterator[Motion]:
        """This motion and those that it carries, from the outermost in."""
        motion: Motion | None = self
        while motion:
            yield motion
            motion = motion.inner

    @property
    def cycle(self) -> float:
        """Seconds until its slowest part repeats or, after a switch, comes to rest."""
        turn = 360 / abs(self.spin) if abs(self.spin) > 1e-6 else 0.0
        way = self._stops[1][-1] * (1 + self.phase % 1 if self.one_way else 1)
        others = (self.clip.cycle if self.clip else 0.0, self.inner.cycle if self.inner else 0.0)
        return max(way, turn, self.period if self.swing else 0.0, *others)

    def offset_at(self, time: float) -> Vec:
        """`time` is counted from when the motion starts."""
        points, times = self._stops
        whole = times[-1]
        if not whole:
            return ZERO
        time = max(0.0, time - self.phase % 1 * whole) if self.one_way else (time + self.phase * whole) % whole
        stop = min(bisect_right(times, time), len(times) - 1)
        _, pause, ease = self.legs[stop - 1]
        moving = times[stop] - times[stop - 1] - pause
        share = max(0.0, min(1.0, (time - times[stop - 1] - pause) / moving)) if moving > 1e-12 else 0.0
        return lerp(points[stop - 1], points[stop], share + ease * (0.5 - 0.5 * cos(pi * share) - share))

    def frame_at(self, time: float, thrown: Thrown = NONE_THROWN) -> Pose:
        """What takes a solid from where the level file puts it to where it is at a time."""
        frame = self._own_frame(max(0.0, time - thrown.get(self.switch, time)) if self.switch else time)
        return frame.holding(self.inner.frame_at(time, thrown)) if self.inner else frame

    def _own_frame(self, time: float) -> Pose:
        if self.clip:
            return self.clip.frame_at(time if self.one_way else time + self.phase * self.clip.cycle, once=self.one_way)
        angle = self.spin * time + (360 * self.phase if self.spin else 0.0)
        if self.swing:
            angle += self.swing * sin(tau * (time / self.period + self.phase))
        offset = self.offset_at(time) if self.path else ZERO
        if not angle:
            return Pose(offset)
        turn = Pose(add(self.pivot, offset)).turned(self.axis, angle)
        if self.upright:
            return Pose(sub(turn.apply(sub(self.anchor, self.pivot)), self.anchor))
        return Pose(turn.apply(scale(self.pivot, -1)), *turn[1:])

    def place(self, rest: Pose, time: float, thrown: Thrown = NONE_THROWN) -> Pose:
        frame = self.frame_at(time, thrown)
        return frame.holding(rest) if frame.z is not Z else rest.moved(frame.origin)

    def travel(self, rest: Pose) -> float:
        """The furthest that its origin gets from where it is at time 0."""
        if self.clip or self.inner:
            start, (low, high) = self.place(rest, 0.0).origin, self.bounds(rest, ZERO)
            return length(vec(max(k - a, b - k) for k, a, b in zip(start, low, high, strict=True)))
        start = self.offset_at(0.0)
        arm = dist(self.anchor if self.upright else rest.origin, self.pivot) if self.spin or self.swing else 0.0
        return 2 * arm + max(dist(start, point) for point in (ZERO, *self.path))

    def bounds(self, rest: Pose, extent: Vec) -> tuple[Vec, Vec]:
        """The lowest and the highest corner of a box that a solid with this extent never leaves."""
        centre, reach = rest.origin, length(extent)
        if self.inner:
            low, high = self.inner.bounds(rest, extent)
            centre, reach = lerp(low, high, 0.5), dist(low, high) / 2
        if self.clip:
            return self.clip.bounds(centre, reach)
        if self.spin or self.swing:
            centre, reach = self.pivot, reach + (dist(self.pivot, self.anchor) + dist(self.anchor, centre))
        axes = list(zip(ZERO, *self.path, strict=True))
        return add(centre, vec(min(a) - reach for a in axes)), add(centre, vec(max(a) + reach for a in axes))

    def copied(self, frame: Pose, phase: float = 0.0) -> Motion:
        """The motion of a copy that is placed by `frame`."""
        return replace(
            self,
            anchor=frame.apply(self.anchor),
            pivot=frame.apply(self.pivot),
            path=tuple(map(frame.rotate, self.path)),
            axis=frame.rotate(self.axis),
            phase=self.phase + phase,
            clip=self.clip and self.clip.copied(frame),
            inner=self.inner and self.inner.copied(frame, phase),
        )


def nested(outer: Motion | None, inner: Motion | None) -> Motion | None:
    """The motion of a solid that moves by `inner` while `outer` carries it."""
    return replace(outer, inner=nested(outer.inner, inner)) if outer and inner else outer or inner


def _stops_of(path: tuple[Vec, ...], loop: bool, one_way: bool) -> list[Vec]:
    out = [ZERO, *path]
    return out if one_way or not path else [*out, ZERO] if loop else out + out[-2::-1]


def read_motion(table: Table, position: Vec, clip: Clip | None = None) -> Motion | None:
    table.allow(*KEYS)
    axis = unit(table.vec("axis", Z))
    if axis == ZERO:
        table.fail("axis", "has no direction; it must be such as [0, 0, 1].")
    path, loop, switch = table.vecs("path", 1000), table.flag("loop"), table.name("switch")
    legs = _read_legs(table, len(_stops_of(path, loop, bool(switch) and not loop)) - 1)
    motion = Motion(
        anchor=position,
        pivot=add(position, table.vec("pivot", ZERO)),
        path=path if legs else (),
        legs=legs,
        loop=loop,
        spin=table.number("spin", 0, -3600, 3600),
        axis=axis,
        swing=table.number("swing", 0, -360, 360),
        period=table.number("period", Motion.period, 0.1, 3600),
        upright=table.flag("upright"),
        phase=table.number("phase", 0, -1, 1),
        switch=switch,
    )
    moves = bool(motion.path or motion.spin or motion.swing)
    if clip:
        animated = Motion(position, position, loop=loop, phase=motion.phase, switch=switch, clip=clip)
        return nested(motion if moves else None, animated)
    if switch and not moves:
        table.fail("switch", "is set, but there is nothing for it to start. Add a path, a spin or a swing.")
    return motion if moves else None


def _read_legs(table: Table, count: int) -> tuple[Leg, ...]:
    """The speed, pause and ease of each leg of a path. With a speed of 0 there are no legs."""

    def each(key: str, default: float, least_in_list: float, high: float) -> list[float]:
        value = table.values.get(key)
        if isinstance(value, list):
            if len(value) != count:
                table.fail(key, f"has {len(value)} values; it needs one for each of the motion's {count} legs.")
            return table.numbers(key, count, None, least_in_list, high)
        if key == "ease" and isinstance(value, bool):
            return [float(value)] * count
        return [table.number(key, default, 0, high)] * count

    legs = tuple(map(Leg, each("speed", Leg().speed, 0.001, 1000), each("pause", 0, 0, 3600), each("ease", 0, 0, 1)))
    return legs if all(leg.speed > _LEAST_SPEED for leg in legs) else ()
