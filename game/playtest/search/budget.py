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
        """The ticks that a usual stage may go without news."""
        self._limit = self._most_without_news = inf
        self._news = self._gains = 0
        self._deadline = inf if seconds is None else monotonic() + seconds
        self._tell, self.stage, self._bar, self._began = tell, "", (0.0, 0.0), 0

    def begin(self, stage: str, share: float, bar: float, most: float = inf, stalls: float = 1.0) -> None:
        """Start a stage that may use a share of the ticks that are left, and that takes the bar up to `bar`."""
        self._most_without_news = stalls * self.stall
        self._limit = self.spent + min(most, share * (self.total - self.spent))
        self.stage, self._bar, self._began, self._news = stage, (self._bar[1], bar), self.spent, self.spent
        self.show(0.0)

    @contextmanager
    def hasty(self, stall: float) -> Iterator[None]:
        """Within this, the stage also ends after that many ticks without news."""
        usual, self._most_without_news = self._most_without_news, min(self._most_without_news, stall)
        yield
        self._most_without_news = usual

    def allow_overtime(self) -> None:
        self._deadline = inf

    def note_gains(self, count: int) -> None:
        """Any change in the count is news."""
        if count != self._gains:
            self._news, self._gains = self.spent, count

    @property
    def is_spent(self) -> bool:
        """Whether the stage has used its share."""
        return self.spent >= min(self._limit, self._news + self._most_without_news)

    def spend(self, ticks: int) -> None:
        self.spent += ticks
        self.show((self.spent - self._began) / (self.spent - self._began + _HALF_WAY))

    def show(self, share: float) -> None:
        """Move the bar through the stage. It raises OutOfTimeError once the time limit has passed."""
        if self._tell:
            self._tell(self._bar[0] + share * (self._bar[1] - self._bar[0]), self.stage)
        if monotonic() > self._deadline:
            raise OutOfTimeError
