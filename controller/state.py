"""A character between two ticks, as one value."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from .modes.intent import Intent
from .modes.machine import Memory
from .stored import read_stored, stored_form


class State(NamedTuple):
    """What `Character.save` returns. It is immutable, and can be compared and pickled.

    Its fields are the controller's own, and may change. To keep one in a file, use `to_data` and `from_data`, whose
    form has a version.
    """

    mode: str
    intent: Intent  # That of the last tick.
    body: tuple[Any, ...]  # As `Body.save` gives it.
    memories: tuple[Memory, ...]
    near: tuple[int, ...] = ()  # The ids of the game's own bodies that were near. They last only for one run.

    def to_data(self) -> dict[str, Any]:
        """A form for JSON and the like, which every later release will read."""
        return stored_form(self.mode, self.intent, self.body, self.memories)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> State:
        """The reverse of `to_data`. Raises a ValueError that names the key, if the data is damaged or too new."""
        return cls(*read_stored(data))
