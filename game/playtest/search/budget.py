"""How much play is left, in ticks and on the clock."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

Progress = Callable[[float, str], object]
"""It is told the share of the work that is done, and what is being done."""

_HALF_WAY = 40_000  # Most stages end long before their limit, so the bar is half way through one after these ticks.


class OutOfTimeError(Exception):
    """The time limit has passed."""


class Budget:
    def __init__(self, seconds: float | None, tell: Progress | None) -> None:
        self.spent = 0
        self.total: float = inf
        self.stall: float = inf
        """The most ticks that a stage may go without news."""
        self._limit: float = inf
        self._news = 0
        self._deadline = inf if seconds is None else monotonic() + seconds
        self._tell, self.stage, self._bar, self._began = tell, "", (0.0, 0.0), 0

    def begin(self, stage: str, share: float, bar: float, most: float = inf) -> None:
        """Start a stage that may use a share of the ticks that are left, and that takes the bar up to `bar`."""
        self._limit = self.spent + min(most, share * (self.total - self.spent))
        self.stage, self._bar, self._began = stage, (self._bar[1], bar), self.spent
        self.note_news()
        self.show(0.0)

    @contextmanager
    def hasty(self, stall: float) -> Iterator[None]:
        """Within this, the stage also ends after that many ticks without news."""
        usual, self.stall = self.stall, min(self.stall, stall)
        yield
        self.stall = usual

    def allow_overtime(self) -> None:
        self._deadline = inf

    def note_news(self) -> None:
        self._news = self.spent

    @property
    def is_spent(self) -> bool:
        """Whether the stage has used its share."""
        return self.spent >= min(self._limit, self._news + self.stall)

    def spend(self, ticks: int) -> None:
        self.spent += ticks
        self.show((self.spent - self._began) / (self.spent - self._began + _HALF_WAY))

    def show(self, share: float) -> None:
        """Move the bar through the stage. It raises OutOfTimeError once the time limit has passed."""
        if self._tell:
            self._tell(self._bar[0] + share * (self._bar[1] - self._bar[0]), self.stage)
        if monotonic() > self._deadline:
            raise OutOfTimeError
