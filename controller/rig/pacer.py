"""From real time to ticks."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

_WORK_LIMIT = 0.1  # The seconds that one frame's ticks may take to compute.
_AVERAGING = 0.05  # Each tick has this weight in the running average of their cost.


class TickPacer:
    """Works out how many fixed ticks are due in each frame."""

    LONGEST_FRAME = 0.25
    """A longer frame, such as one that loaded a level, counts for only this many seconds."""

    def __init__(self) -> None:
        self.share = 0.0
        """Where the picture is between the last two ticks, from 0 to 1."""
        self.tick_time = 0.0
        """A running average of the seconds that a tick takes to compute."""

    def ticks(self, seconds: float, tick_rate: float) -> Iterator[None]:
        """Yields once for each tick that is due. Time that can't be caught up with is dropped, so nothing snowballs."""
        self.share += min(seconds, self.LONGEST_FRAME) * tick_rate
        began = last = perf_counter()
        while self.share >= 1:
            self.share -= 1
            yield
            now = perf_counter()
            self.tick_time += _AVERAGING * (now - last - self.tick_time)
            last = now
            if now - began > _WORK_LIMIT:
                self.share %= 1
