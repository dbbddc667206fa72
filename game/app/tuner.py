"""The settings in force: the config file's, with whatever has been changed in the game on top."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..config.reader import read_config
from ..config.schema import ENTRIES, Config, Feel, changed, changes, values_of
from ..config.writer import save_changes
from ..errors import BadInput
from ..paths import user_folder
from .file_watcher import FileWatcher
from .presets import Presets

_LONGEST_HISTORY = 500


def is_tuning(key: str) -> bool:
    return hasattr(Feel, ENTRIES[key].group) or ENTRIES[key].group == "camera"


def _tuning_of(config: Config) -> dict[str, Any]:
    return {key: value for key, value in values_of(config).items() if is_tuning(key) and key != "camera.view"}


class _Slots(NamedTuple):
    """Both sets of tuning, as one step of the history."""

    active: str
    values: dict[str, dict[str, Any]]


class Tuner:
    def __init__(self, path: Path, config: Config) -> None:
        self.path, self.config = path, config
        self.error = ""
        self.slot = "A"
        self._stored = config
        self._other: dict[str, Any] | None = None
        self._watcher = FileWatcher([path])
        self._undo: deque[_Slots] = deque(maxlen=_LONGEST_HISTORY)
        self._redo: list[_Slots] = []
        self._editing = ""  # the key whose changes are still one step of the history, as during a drag
        self._edited: set[str] = set()  # the slots that the user has changed

    @cached_property
    def presets(self) -> Presets:
        return Presets(user_folder() / "presets")

    @property
    def unsaved(self) -> int:
        return sum(map(is_tuning, changes(self._stored, self.config)))

    @property
    def other_slot(self) -> str:
        return "B" if self.slot == "A" else "A"

    def config_in(self, slot: str) -> Config:
        """B starts as what the file holds, so the first flip compares a change with the original."""
        return self.config if slot == self.slot else changed(self.config, self._other or _tuning_of(self._stored))

    def slots_at_risk(self, *, camera: bool = True) -> list[str]:
        """The slots with changes of the user's that neither the config file nor a preset holds."""

        def at_risk(config: Config) -> bool:
            kept = config.feel == self._stored.feel or config.feel in self.presets.by_name.values()
            return not kept or (camera and replace(config.camera, view=self._stored.camera.view) != self._stored.camera)

        return [slot for slot in sorted(self._edited) if at_risk(self.config_in(slot))]

    def rescue(self) -> list[Path]:
        """Save each feel that would be lost as a preset, where the game stops with no chance to ask."""
        return [self.presets.save("Unsaved", self.config_in(slot).feel)[1] for slot in self.slots_at_risk(camera=False)]

    @property
    def history(self) -> tuple[int, int]:
        """How many steps can be undone, and redone."""
        return len(self._undo), len(self._redo)

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self._slots())
            self._restore(self._undo.pop())

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self._slots())
            self._restore(self._redo.pop())

    def end_edit(self) -> None:
        """The next change is a new step of the history, even if it is to the same setting."""
        self._editing = ""

    def forget_history(self) -> None:
        self._undo.clear()
        self._redo, self._edited = [], set()

    def _slots(self) -> _Slots:
        return _Slots(self.slot, {slot: _tuning_of(self.config_in(slot)) for slot in "AB"})

    def _restore(self, slots: _Slots) -> None:
        self.slot, self._editing = slots.active, ""
        self.config, self._other = changed(self.config, slots.values[self.slot]), slots.values[self.other_slot]

    def _begin_edit(self, key: str) -> None:
        if not key or key != self._editing:
            self._undo.append(self._slots())
        self._redo, self._editing = [], key
        self._edited.add(self.slot)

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
        if is_tuning(key):
            self._begin_edit(key)
        values, body = {key: value}, self.config.body
        # The body is at least as tall as it is wide, so the one size gives way to the other.
        if key == "body.radius":
            values["body.height"] = max(body.height, 2 * value)
        elif key == "body.height":
            values["body.radius"] = min(body.radius, value / 2)
        try:
            self.config = changed(self.config, values)
        except ValueError:  # A reset of the jump's distance or gravity, which follow from others, can be out of range.
            self.config = changed(self.config, {"jump.duration": Feel().jump.duration})

    def use_feel(self, feel: Feel) -> None:
        self.config = changed(self.config, values_of(feel))

    def use_preset(self, name: str) -> None:
        self._begin_edit("")
        self.use_feel(self.presets.by_name[name])

    def flip(self) -> None:
        self._restore(self._slots()._replace(active=self.other_slot))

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
