"""How a solid moves: its pose as a pure function of the time, and of the last change of its switches."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, pairwise
from math import cos, dist, inf, pi, prod, sin, tau
from typing import Annotated, NamedTuple

from controller import Pose
from controller.vec import ZERO, Vec, Z, add, length, lerp, scale, sub, unit, vec

from ..table import Table
from .animation import Clip
from .schema import Declared, Palette, keys_of, read_keys
from .stretch import chained
from .switches import Names, Rename

_LEAST_SPEED = 1e-6
_EASE_ROUNDS = 50  # Each halves the error in undoing an ease, so this many leave only rounding.
LONG_AGO = -1e6
"""A time since which any motion has come to its end."""


class Run(NamedTuple):
    """What a switched motion has been doing since its switches last changed."""

    on: bool = False
    since: float = 0.0
    along: float = inf  # how far it then was into its trip out and back, in seconds. Past the end it is at home.
    ran: float = 0.0  # how long its switches had by then been on, in all


Runs = Mapping[str, Run]
"""By `Motion.key`. A motion that is missing has not been started."""
NO_RUNS: Runs = {}
UNSTARTED = Run()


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
    legs: tuple[Leg, ...] = ()  # one for each stretch between two stops, out and back
    loop: bool = False
    spin: float = 0.0
    axis: Vec = Z
    swing: float = 0.0
    period: float = 4.0
    upright: bool = False
    phase: float = 0.0
    switch: Names = ()  # It runs while these are all on.
    crush: bool | None = None  # By default, it crushes on its way out, and waits for the body on its way back.
    clip: Clip | None = None  # a model's animation, in place of a path, a spin and a swing
    inner: Motion | None = None  # the motion of a solid that this one carries

    @property
    def one_way(self) -> bool:
        """Whether it goes out and stays there while its switches are on, and back while one is off."""
        return bool(self.switch) and not self.loop

    @property
    def switched(self) -> bool:
        """Whether it follows a switch, or carries a motion that does."""
        return any(layer.switch for layer in self.layers())

    @cached_property
    def turns(self) -> bool:
        """Whether it may do more than shift a solid."""
        return any(layer.spin or layer.swing or layer.clip for layer in self.layers())

    @cached_property
    def stretch(self) -> float:
        """See `Clip.stretch`."""
        return prod(layer.clip.stretch for layer in self.layers() if layer.clip)

    @cached_property
    def key(self) -> str:
        """Names its run in a snapshot. An edit of its way or its timing gives it another, so no old run is misread."""
        numbers = [k for point in (self.anchor, *self.path, *self.legs) for k in point]
        rounded = [round(k, 3) + 0.0 for k in (*numbers, self.phase, *self._trip)]
        facts = self.switch, self.loop, rounded, self.crush, bool(self.spin or self.swing)
        return sha256(repr(facts).encode()).hexdigest()[:12]

    @cached_property
    def _stops(self) -> tuple[list[Vec], list[float]]:
        """The points of one whole cycle, and when each is reached."""
        out = [ZERO, *self.path]
        points = out if not self.path else [*out, ZERO] if self.loop else out + out[-2::-1]
        stretches = zip(pairwise(points), self.legs, strict=False)
        return points, [0.0, *accumulate(leg.pause + dist(a, b) / leg.speed for (a, b), leg in stretches)]

    @cached_property
    def _trip(self) -> tuple[float, float]:
        """The seconds that it takes to get out, and to get out and back."""
        if self.clip:
            return self.clip.seconds, 2 * self.clip.seconds
        return self._stops[1][len(self.path)], self._stops[1][-1]

    @property
    def _delay(self) -> float:
        """A phase holds back the start of a path that goes one way."""
        return 0.0 if self.clip else self.phase % 1 * self._trip[0]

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
        way = self._trip[0] + self._delay if self.one_way else self._stops[1][-1]
        others = (self.clip.cycle if self.clip else 0.0, self.inner.cycle if self.inner else 0.0)
        return max(way, turn, self.period if self.swing else 0.0, *others)

    def started(self, time: float) -> Run:
        """The run of a motion whose switches first went on at this time."""
        return self.reversed(UNSTARTED, time)

    def reversed(self, run: Run, time: float) -> Run:
        """The run that follows when its switches change at this time. It turns round wherever it is."""
        along, ran = self._progress(run, time)
        out, whole = self._trip
        if not self.one_way or along <= 0 or along >= whole:
            return Run(not run.on, time, inf if run.on else -self._delay, ran)
        return Run(not run.on, time, out if along == out else whole - along if self.clip else self._mirror(along), ran)

    def stalled(self, run: Run, time: float, until: float) -> Run:
        """The run of a motion that waits, from `time` to `until`, where it is."""
        return Run(run.on, until, *self._progress(run, time))

    def rests_at(self, run: Run) -> float:
        """The time at which it comes to rest, if its switches stay as they are."""
        if run.on and (self.spin or self.swing or not self.one_way):
            return inf
        return run.since + (max(0.0, self._trip[not run.on] - run.along) if self.one_way else 0.0)

    def crushes(self, run: Run) -> bool:
        return run.on if self.crush is None else self.crush

    def _progress(self, run: Run, time: float) -> tuple[float, float]:
        """`Run.along` and `Run.ran`, as they are at a later time."""
        on, since, along, ran = run
        passed = max(0.0, time - since)
        return min(along + passed, self._trip[not on]), ran + passed if on else ran

    def _mirror(self, along: float) -> float:
        """When in its trip it is at the same place, but going the other way."""
        (leg, share), times = self._leg_at(along), self._stops[1]
        twin = len(self.legs) - 1 - leg
        if not share:
            return times[twin + 1]
        _, pause, ease = self.legs[twin]
        low, high = 0.0, 1.0
        for _ in range(_EASE_ROUNDS):
            middle = (low + high) / 2
            low, high = (middle, high) if _eased(middle, ease) < 1 - share else (low, middle)
        return times[twin] + pause + high * (times[twin + 1] - times[twin] - pause)

    def _leg_at(self, along: float) -> tuple[int, float]:
        """The leg that it is on, this many seconds into its cycle, and the share of that which is behind it."""
        times = self._stops[1]
        leg = max(1, min(bisect_right(times, along), len(times) - 1)) - 1
        _, pause, ease = self.legs[leg]
        moving = times[leg + 1] - times[leg] - pause
        return leg, _eased(max(0.0, min(1.0, (along - times[leg] - pause) / moving)), ease) if moving > 1e-12 else 0.0

    def _offset(self, time: float, along: float) -> Vec:
        points, times = self._stops
        if not (whole := times[-1]):
            return ZERO
        leg, share = self._leg_at(along if self.one_way else (time + self.phase * whole) % whole)
        return lerp(points[leg], points[leg + 1], share)

    def frame_at(self, time: float, runs: Runs = NO_RUNS) -> Pose:
        """What takes a solid from where the level file puts it to where it is at a time."""
        along, ran = self._progress(runs.get(self.key, UNSTARTED), time) if self.switch else (0.0, time)
        frame = self._own_frame(ran, along)
        return chained(frame, self.inner.frame_at(time, runs)) if self.inner else frame

    def frame_after(self, seconds: float) -> Pose:
        """The frame as if all its switches had been on since time 0."""
        return self.frame_at(seconds, {layer.key: layer.started(0.0) for layer in self.layers() if layer.switch})

    def _own_frame(self, time: float, along: float) -> Pose:
        """`time` is how long it has run. A path or a clip that goes one way goes by `along` instead."""
        if self.clip and self.one_way:
            return self.clip.frame_at(min(along, self._trip[1] - along), once=True)
        if self.clip:
            return self.clip.frame_at(time + self.phase * self.clip.cycle)
        angle = self.spin * time + (360 * self.phase if self.spin else 0.0)
        if self.swing:
            angle += self.swing * sin(tau * (time / self.period + self.phase))
        offset = self._offset(time, along) if self.path else ZERO
        if not angle:
            return Pose(offset)
        turn = Pose(add(self.pivot, offset)).turned(self.axis, angle)
        if self.upright:
            return Pose(sub(turn.apply(sub(self.anchor, self.pivot)), self.anchor))
        return Pose(turn.apply(scale(self.pivot, -1)), *turn[1:])

    def place(self, rest: Pose, time: float, runs: Runs = NO_RUNS) -> Pose:
        frame = self.frame_at(time, runs)
        return frame.holding(rest) if frame.z is not Z else rest.moved(frame.origin)

    def travel(self, rest: Pose) -> float:
        """The furthest that its origin gets from where it is at time 0."""
        if self.clip or self.inner:
            start, (low, high) = self.place(rest, 0.0).origin, self.bounds(rest, ZERO)
            return length(vec(max(k - a, b - k) for k, a, b in zip(start, low, high, strict=True)))
        start = self._offset(0.0, 0.0)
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

    def copied(self, frame: Pose, phase: float = 0.0, rename: Rename = str) -> Motion:
        """The motion of a copy that is placed by `frame`."""
        return replace(
            self,
            anchor=frame.apply(self.anchor),
            pivot=frame.apply(self.pivot),
            path=tuple(map(frame.rotate, self.path)),
            axis=frame.rotate(self.axis),
            phase=self.phase + phase,
            switch=tuple(map(rename, self.switch)),
            clip=self.clip and self.clip.copied(frame),
            inner=self.inner and self.inner.copied(frame, phase, rename),
        )


def nested(outer: Motion | None, inner: Motion | None) -> Motion | None:
    """The motion of a solid that moves by `inner` while `outer` carries it."""
    return replace(outer, inner=nested(outer.inner, inner)) if outer and inner else outer or inner


def _eased(share: float, ease: float) -> float:
    return share + ease * (0.5 - 0.5 * cos(pi * share) - share)


PerLeg = float | list[float]


def _per_leg(help: str, high: float, least_in_list: float = 0.0) -> Declared:
    def read(table: Table, key: str, palette: Palette) -> PerLeg:
        value = table.values[key]
        if isinstance(value, list):
            return table.numbers(key, len(value), None, least_in_list, high)
        return float(value) if key == "ease" and isinstance(value, bool) else table.number(key, None, 0, high)

    return Declared("numbers", help, 0, high, reader=read)


class MotionKeys(NamedTuple):
    """A [solid.motion] as it is written."""

    path: Annotated[tuple[Vec, ...], Declared("offsets", "The offsets that it visits in turn", high=1000)] = ()
    speed: Annotated[PerLeg, _per_leg("Its speed along the path", 1000, 0.001)] = Leg().speed
    ease: Annotated[PerLeg, _per_leg("How much the ends of each leg are smoothed", 1)] = 0.0
    pause: Annotated[PerLeg, _per_leg("The seconds that it waits before each leg", 3600)] = 0.0
    loop: Annotated[bool, Declared("flag", "It goes from the last offset straight back to the start")] = False
    spin: Annotated[float, Declared("number", "How fast it turns, in degrees per second", -3600, 3600)] = 0.0
    axis: Annotated[Vec, Declared("direction", "The axis of the spin or the swing")] = Z
    pivot: Annotated[Vec, Declared("direction", "The offset of a point on that axis")] = ZERO
    swing: Annotated[float, Declared("number", "It swings this many degrees each way", -360, 360)] = 0.0
    period: Annotated[float, Declared("number", "The seconds of one swing out and back", 0.1, 3600)] = Motion.period
    upright: Annotated[bool, Declared("flag", "It circles the pivot without turning")] = False
    phase: Annotated[float, Declared("number", "The share of its cycle that is done at the start", -1, 1)] = 0.0
    switch: Annotated[Names, Declared("names", "It goes out while these are all on, and back while one is off")] = ()
    crush: Annotated[
        bool | None, Declared("flag", "With a switch: it crushes, or else waits. By default it crushes only going out")
    ] = None


def read_motion(table: Table, position: Vec, clip: Clip | None = None) -> Motion | None:
    keys = MotionKeys(**read_keys(table.allow(*MotionKeys._fields), keys_of(MotionKeys), {}))
    if unit(keys.axis) == ZERO:
        table.fail("axis", "has no direction; it must be such as [0, 0, 1].")
    if keys.crush is not None and not keys.switch:
        table.fail("crush", "is only for a motion that has a switch. Any other keeps to its timetable.")
    legs = _legs(table, keys)
    common = Motion(position, position, loop=keys.loop, phase=keys.phase, switch=keys.switch, crush=keys.crush)
    motion = replace(
        common,
        pivot=add(position, keys.pivot),
        path=keys.path if legs else (),
        legs=legs,
        spin=keys.spin,
        axis=unit(keys.axis),
        swing=keys.swing,
        period=keys.period,
        upright=keys.upright,
    )
    moves = bool(motion.path or motion.spin or motion.swing)
    if clip:
        return nested(motion if moves else None, replace(common, clip=clip))
    if keys.switch and not moves:
        table.fail("switch", "is set, but there is nothing for it to start. Add a path, a spin or a swing.")
    return motion if moves else None


def _legs(table: Table, keys: MotionKeys) -> tuple[Leg, ...]:
    """The speed, pause and ease of each leg of a whole cycle. With a speed of 0 there are no legs."""
    out = len(keys.path)
    count = out + 1 if keys.loop and out else 2 * out

    def each(key: str, value: PerLeg) -> list[float]:
        if not isinstance(value, list):
            return [value] * count
        if len(value) == out and not keys.loop:
            return value + value[::-1]
        if len(value) != count:
            shorter = "" if keys.loop else f", or only for the {out} on the way out"
            table.fail(key, f"has {len(value)} values; it needs one for each of the motion's {count} legs{shorter}.")
        return value

    legs = tuple(map(Leg, each("speed", keys.speed), each("pause", keys.pause), each("ease", keys.ease)))
    return legs if all(leg.speed > _LEAST_SPEED for leg in legs) else ()
