"""Frames: the solids that stand still are one, and each set of solids that move together is another.

A set of thrown switches is an int, with one bit for each of `Level.switches`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from controller import Pose

from ...level.model import Level
from ...level.motion import Motion

STATIC = 0

_LONG_AGO = -1e6
_PROBE_TIMES = (0.0, 0.83, 2.9, 7.7, 19.3)
_MOST_BITS = 3  # that one prediction may depend on


class Frame(NamedTuple):
    motion: Motion | None
    parts: tuple[int, ...]
    switches: int  # those that its motion waits for


class Frames:
    def __init__(self, level: Level) -> None:
        self._names = level.switches
        groups: dict[Motion | None, list[int]] = {None: []}
        for number, part in enumerate(level.parts):
            if part.finish.collide or part.finish.deadly:
                groups.setdefault(part.motion, []).append(number)
        self.all = [
            Frame(motion, tuple(parts), self.bits(layer.switch for layer in motion.layers()) if motion else 0)
            for motion, parts in groups.items()
        ]
        self.of_part = {level.parts[part]: number for number, frame in enumerate(self.all) for part in frame.parts}

    def bits(self, names: Iterable[str]) -> int:
        return sum({1 << self._names.index(name) for name in names if name in self._names[:62]})

    def names(self, bits: int) -> list[str]:
        return [name for number, name in enumerate(self._names) if bits >> number & 1]

    def pose(self, frame: int, time: float, thrown: int) -> Pose:
        """What takes a point of the frame into the world, long after these switches were thrown."""
        motion = self.all[frame].motion
        return motion.frame_at(time, dict.fromkeys(self.names(thrown), _LONG_AGO)) if motion else Pose()

    def cycle(self, frame: int, thrown: int) -> float:
        """It is 0 for a frame that is at rest."""
        motion = self.all[frame].motion
        if not motion:
            return 0.0
        times = (*_PROBE_TIMES, 0.37 * motion.cycle)
        return motion.cycle if len({self.pose(frame, time, thrown) for time in times}) > 1 else 0.0


def settings_of(switches: int) -> Iterator[int]:
    """Each way in which some switches can be thrown. Of many, only a few are varied and the rest go together."""
    bits = [1 << number for number in range(switches.bit_length()) if switches >> number & 1]
    bits = bits if len(bits) <= _MOST_BITS else [*bits[: _MOST_BITS - 1], sum(bits[_MOST_BITS - 1 :])]
    for choice in range(1 << len(bits)):
        yield sum(bit for number, bit in enumerate(bits) if choice >> number & 1)
