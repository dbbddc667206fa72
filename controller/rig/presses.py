"""Keeping button presses until a tick has seen them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Set

_MOST_QUEUED = 3  # Further presses are dropped, so that mashing a button doesn't go on acting for long.


class ButtonLatch:
    """Holds each press until a tick has seen it. A frame may have no tick, so a quick tap would otherwise be lost."""

    def __init__(self, counted: Collection[str] = ("jump", "dash")) -> None:
        """Each press of a `counted` button gets a tick of its own, with a tick between them in which it is up."""
        self._counted = counted
        self._waiting: Counter[str] = Counter()
        self._last: Set[str] = frozenset()

    def press(self, button: str) -> None:
        """Call it when a button goes down."""
        self._waiting[button] = min(_MOST_QUEUED if button in self._counted else 1, self._waiting[button] + 1)

    def clear(self) -> None:
        self._waiting.clear()

    def tick(self, held: Set[str]) -> Set[str]:
        """The buttons that are down in this tick, given those that are held now."""
        must_release = {button for button in self._waiting if button in self._counted and button in self._last}
        self._last = (held | self._waiting.keys()) - must_release
        self._waiting -= Counter(self._last)
        return self._last
