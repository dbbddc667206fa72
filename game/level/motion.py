"""How a solid moves: its pose as a pure function of time."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import cos, dist, pi, sin, tau

from controller import Pose
from controller.vec import ZERO, Vec, Z, add, length, lerp, scale, sub, unit, vec

from ..table import Table


@dataclass(frozen=True, eq=False)
class Motion:
    anchor: Vec  # the solid's position
    pivot: Vec  # in the world
    path: tuple[Vec, ...] = ()
    speed: float = 2.0
    ease: float = 0.0
    pause: float = 0.0
    loop: bool = False
    spin: float = 0.0
    axis: Vec = Z
    swing: float = 0.0
    period: float = 4.0
    upright: bool = False
    phase: float = 0.0

    @cached_property
    def _stops(self) -> tuple[list[Vec], list[float]]:
        """The points of one whole cycle, and when each is reached."""
        out = [ZERO, *self.path]
        points = [*out, ZERO] if self.loop else out + out[-2::-1]
        return points, [0.0, *accumulate(self.pause + dist(a, b) / self.speed for a, b in pairwise(points))]

    @property
    def cycle(self) -> float:
        """Seconds until its slowest part repeats."""
        turn = 360 / abs(self.spin) if abs(self.spin) > 1e-6 else 0.0
        return max(self._stops[1][-1] if self.path else 0.0, turn, self.period if self.swing else 0.0)

    def offset_at(self, time: float) -> Vec:
        points, times = self._stops
        if not times[-1]:
            return ZERO
        time = (time + self.phase * times[-1]) % times[-1]
        leg = min(bisect_right(times, time), len(times) - 1)
        moving = times[leg] - times[leg - 1] - self.pause
        share = max(0.0, min(1.0, (time - times[leg - 1] - self.pause) / moving)) if moving > 1e-12 else 0.0
        return lerp(points[leg - 1], points[leg], share + self.ease * (0.5 - 0.5 * cos(pi * share) - share))

    def frame_at(self, time: float) -> Pose:
        """What takes a solid from where the level file puts it to where it is at a time."""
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

    def place(self, rest: Pose, time: float) -> Pose:
        frame = self.frame_at(time)
        return frame.holding(rest) if frame.z is not Z else rest.moved(frame.origin)

    def travel(self, rest: Pose) -> float:
        """The furthest that its origin gets from where it is at time 0."""
        start = self.offset_at(0.0)
        arm = dist(self.anchor if self.upright else rest.origin, self.pivot) if self.spin or self.swing else 0.0
        return 2 * arm + max(dist(start, point) for point in (ZERO, *self.path))

    def bounds(self, rest: Pose, extent: Vec) -> tuple[Vec, Vec]:
        turns = self.spin or self.swing
        centre = self.pivot if turns else rest.origin
        reach = length(extent) + (dist(centre, self.anchor) + dist(self.anchor, rest.origin) if turns else 0.0)
        axes = list(zip(ZERO, *self.path, strict=True))
        return add(centre, vec(min(a) - reach for a in axes)), add(centre, vec(max(a) + reach for a in axes))

    def copied(self, frame: Pose, phase: float) -> Motion:
        """The motion of a copy that is placed by `frame`."""
        path = tuple(map(frame.rotate, self.path))
        return replace(
            self,
            anchor=frame.apply(self.anchor),
            pivot=frame.apply(self.pivot),
            path=path,
            axis=frame.rotate(self.axis),
            phase=self.phase + phase,
        )


def read_motion(table: Table, position: Vec) -> Motion | None:
    table.allow(
        "path", "speed", "ease", "pause", "loop", "spin", "axis", "pivot", "swing", "period", "upright", "phase"
    )
    axis = unit(table.vec("axis", Z))
    if axis == ZERO:
        table.fail("axis", "has no direction; it must be such as [0, 0, 1].")
    ease = table.values.get("ease")
    speed = table.number("speed", Motion.speed, 0, 1000)
    path = table.vecs("path", 1000)
    motion = Motion(
        anchor=position,
        pivot=add(position, table.vec("pivot", ZERO)),
        path=path if speed > 1e-6 else (),
        speed=speed if speed > 1e-6 else 1.0,
        ease=float(ease) if isinstance(ease, bool) else table.number("ease", 0, 0, 1),
        pause=table.number("pause", 0, 0, 3600),
        loop=table.flag("loop"),
        spin=table.number("spin", 0, -3600, 3600),
        axis=axis,
        swing=table.number("swing", 0, -360, 360),
        period=table.number("period", Motion.period, 0.1, 3600),
        upright=table.flag("upright"),
        phase=table.number("phase", 0, -1, 1),
    )
    return motion if motion.path or motion.spin or motion.swing else None
