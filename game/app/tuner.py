"""The settings in force: the config file's, with whatever has been changed in the game on top."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from ..config.reader import read_config, read_presets
from ..config.schema import ENTRIES, Config, Feel, changed, changes, values_of
from ..config.writer import save_changes
from ..errors import BadInput
from .watcher import Watcher


def is_tuning(key: str) -> bool:
    return hasattr(Feel, ENTRIES[key].group) or ENTRIES[key].group == "camera"


class Tuner:
    def __init__(self, path: Path, config: Config) -> None:
        self.path, self.config = path, config
        self.error = ""
        self.slot = "A"
        self._stored = config
        self._other: Feel | None = None
        self._watcher = Watcher([path])

    @cached_property
    def presets(self) -> dict[str, Feel]:
        return {"Default": Feel(), **read_presets()}

    @property
    def unsaved(self) -> int:
        return sum(map(is_tuning, changes(self._stored, self.config)))

    def reload_if_saved(self) -> bool:
        """What was edited in the file takes effect, and changes made in the game to other settings stay."""
        if not self._watcher.changed():
            return False
        before = (self._stored, self.error)
        try:
            self._adopt(read_config(self.path))
        except BadInput as error:
            self.error = f"{error}\nThe last good settings stay in use."
            return False
        return before != (self._stored, "")

    def _adopt(self, stored: Config) -> None:
        try:
            self.config = changed(self.config, changes(self._stored, stored))
        except ValueError:
            self.config = stored
        self._stored, self.error = stored, ""

    def change(self, key: str, value: Any) -> None:
        values, body = {key: value}, self.config.body
        # The body is at least as tall as it is wide, so the one size gives way to the other.
        if key == "body.radius":
            values["body.height"] = max(body.height, 2 * value)
        elif key == "body.height":
            values["body.radius"] = min(body.radius, value / 2)
        try:
            self.config = changed(self.config, values)
        except ValueError:  # A reset of the jump's distance, which follows from the speed, can be out of range.
            self.config = changed(self.config, {"jump.duration": Feel().jump.duration})

    def use_feel(self, feel: Feel) -> None:
        self.config = changed(self.config, values_of(feel))

    def use_preset(self, name: str) -> None:
        self.use_feel(self.presets[name])

    def flip(self) -> None:
        """B starts as what the file holds, so the first flip compares a change with the original."""
        other, self._other = self._other or self._stored.feel, self.config.feel
        self.slot = "B" if self.slot == "A" else "A"
        self.use_feel(other)

    def save(self, wanted: Callable[[str], bool]) -> str:
        """Write the changes to the wanted keys. Returns what to tell the user, or nothing if there were none."""
        values = {key: value for key, value in changes(self._stored, self.config).items() if wanted(key)}
        if not values:
            return ""
        try:
            stored, kept = save_changes(self.path, self._stored, values)
        except BadInput as error:
            return f"Not saved. {error}"
        self._adopt(stored)
        note = f" Kept the file's newer {', '.join(kept)}." if kept else ""
        return f"Saved {len(values) - len(kept)} changed to {self.path.name}.{note}"
