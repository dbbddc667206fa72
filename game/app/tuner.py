"""The settings in force. The config file is the base, and the player's options and the active feel go on top."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from ..config.reader import read_config
from ..config.schema import ENTRIES, TUNING_KEYS, Config, Feel, changed, changes, values_of, with_rivals
from ..config.wording import counted, described, title_of
from ..config.writer import save_changes
from ..errors import BadInput
from ..paths import user_folder
from .feels import Draft, TunedFeel, Values, merged, only, without
from .file_watcher import FileWatcher
from .presets import Preset, Presets, movement_of


class Tuner:
    """Where a method returns text, that is what to tell the user."""

    def __init__(self, path: Path, config: Config) -> None:
        self.path, self.base = path, config
        self.config = self._other_config = config
        self.error = ""
        self.feels = (TunedFeel("A"), TunedFeel("B"))
        self.active, self.other = self.feels
        self.presets = Presets(user_folder() / "presets")
        self._options: Values = {}  # the unsaved changes to settings that both feels share
        self._watcher = FileWatcher([path])
        self._dragged = ""  # the key whose changes are still one step of the history

    def config_of(self, feel: TunedFeel) -> Config:
        return self.config if feel is self.active else self._other_config

    def _apply(self) -> None:
        self.config, self._other_config = (
            changed(self.base, {**self._options, **feel.draft.changes}) for feel in (self.active, self.other)
        )
        self._dragged = ""

    def unsaved(self, feel: TunedFeel) -> dict[str, Any]:
        """Its values that differ from the file's."""
        return only(changes(self.base, self.config_of(feel)), TUNING_KEYS)

    def at_risk(self, feel: TunedFeel) -> dict[str, Any]:
        """Its values that neither the file nor its preset holds."""
        preset = feel.draft.preset
        held = preset.values if preset and not preset.deleted else {}
        return {key: value for key, value in self.unsaved(feel).items() if held.get(key) != value}

    def origin(self) -> Preset:
        """What the active feel started from: its preset, or else the file, by the name of a preset that is the same."""
        preset, stored = self.active.draft.preset, values_of(self.base)
        if preset and not preset.deleted:
            return Preset(preset.name, merged(only(stored, TUNING_KEYS), preset.values), preset.about)
        twin = next((known for known in self.presets.all if known.values.items() <= stored.items()), None)
        twin = twin or Preset(self.path.name, {}, "The settings in your config file.")
        return Preset(twin.name, only(stored, TUNING_KEYS), twin.about)

    def adjusted(self, origin: Preset) -> dict[str, Any]:
        """The active feel's values that differ from those of what it started from."""
        values = only(values_of(self.config), TUNING_KEYS)
        return {key: value for key, value in values.items() if origin.values.get(key) != value}

    def change(self, key: str, value: Any) -> None:
        """Changes to one setting are one step of the history, until `end_drag`."""
        if key not in TUNING_KEYS:
            self._options = {**self._options, key: value}
            self._apply()
            return
        values, body = {key: value}, self.config.body
        # The body is at least as tall as it is wide, so the one size gives way to the other.
        if key == "body.radius" and body.height < 2 * value:
            values["body.height"] = 2 * value
        elif key == "body.height" and body.radius > value / 2:
            values["body.radius"] = value / 2
        if key != self._dragged:
            self.active.commit(self.active.draft, f"the change to {title_of(key).lower()}")
        self.active.draft = self.active.draft.setting(values)
        self._apply()
        self._dragged = key

    def end_drag(self) -> None:
        self._dragged = ""

    def reset(self, key: str) -> None:
        """Go back to the preset's value, or else follow the file again."""
        ((key, value),) = only(self.origin().values, [key]).items()
        self.end_drag()
        self.change(key, value)
        if not self.active.draft.preset:
            self.active.draft = self.active.draft.leaving([key], self.base)
        self._apply()

    def use_preset(self, preset: Preset) -> None:
        """A preset that has no camera settings leaves the feel's own as they are."""
        draft, old = self.active.draft, self.active.draft.preset
        if old and not old.deleted:
            draft = draft.leaving(dict(old.values.items() & draft.changes.items()), self.base)
        self.active.commit(draft.setting(preset.values)._replace(preset=preset), f"the choice of {preset.name}")
        self._apply()

    def use_feel(self, feel: Feel) -> None:
        """Take up the settings of a recording that is being played. The user's own changes stay."""
        self._options = {**self._options, **without(values_of(feel), TUNING_KEYS)}
        recorded, own = changed(self.base, values_of(feel)), self.at_risk(self.active)
        if recorded.feel != self.config.feel:
            preset = Preset("Recording", movement_of(recorded), "The settings that the recording was made with.")
            # Values of one group may only go together, as the body's two sizes do, so a changed group stays whole.
            groups = {ENTRIES[key].group for key in own}
            values = {key: value for key, value in preset.values.items() if ENTRIES[key].group not in groups}
            self.active.commit(self.active.draft.setting(values)._replace(preset=preset), "the recording's settings")
        self._apply()

    def flip(self) -> str:
        self.active, self.other = self.other, self.active
        self._apply()
        differences = changes(self.config_of(self.other), self.config)
        return f"Feel {self.active.name}: {described(differences) or f'the same as {self.other.name}, so far'}."

    def undo(self) -> str:
        return self._travel("undo", "Undid", back=True)

    def redo(self) -> str:
        return self._travel("redo", "Redid", back=False)

    def _travel(self, verb: str, done: str, *, back: bool) -> str:
        before, name = self.config, self.active.name
        if not (what := self.active.travel(back=back)):
            return f"There is nothing to {verb} in feel {name}."
        self._apply()
        return f"{done} {what}. Feel {name} now has {described(changes(before, self.config)) or 'the same values'}."

    def reload_if_saved(self) -> str:
        return self.reload() if self._watcher.changed() else ""

    def reload(self) -> str:
        """What was edited in the file is felt at once. A change that it replaces stays in the active feel's history."""
        mended = bool(self.error)
        try:
            stored, self.error = read_config(self.path), ""
        except BadInput as error:
            self.error = f"{error}\nThe last good settings stay in use."
            return ""
        return self._adopt(stored) or (f"{self.path.name} applied." if mended else "")

    def _adopt(self, stored: Config) -> str:
        if not (edited := changes(self.base, stored)):
            return ""
        feel, own = self.active, self.unsaved(self.active)
        for each in self.feels:
            each.follow_file(self.base, stored)
        self.base, self._options = stored, without(self._options, edited)
        if (draft := feel.draft.leaving(edited, stored)).changes != feel.draft.changes:
            feel.commit(draft, f"the edit of {self.path.name}")
        self._apply()
        now = values_of(self.config)
        replaced = described({key: value for key, value in own.items() if now.get(key) != value})
        return f"{self.path.name} applied." + (f" Undo brings back your {replaced}." if replaced else "")

    def conflicts(self, feel: TunedFeel) -> dict[str, Any]:
        """The file's values that saving the feel would replace, though they are newer than the feel's."""
        return only(values_of(self.base), feel.draft.outdated.intersection(self.unsaved(feel)))

    def settle_conflicts(self, feel: TunedFeel, *, keep_the_files: bool) -> None:
        if keep_the_files:
            feel.commit(feel.draft.leaving(self.conflicts(feel), self.base), f"the edit of {self.path.name}")
        feel.draft = feel.draft._replace(outdated=frozenset())
        self._apply()

    def save(self, keys: Collection[str] = TUNING_KEYS, feel: TunedFeel | None = None) -> str:
        """Write a feel's changes to these keys, but for any conflicts. By default it is the active feel."""
        feel, news = feel or self.active, self.reload()
        keys = with_rivals(keys) - with_rivals(self.conflicts(feel))
        values, old = only(changes(self.base, self.config_of(feel)), keys), self.base
        if not values:
            return news
        try:
            self.base = save_changes(self.path, old, values)
        except BadInput as error:
            return f"Not saved. {error}"
        self._options = without(self._options, keys)
        feel.saved(only(only(values_of(old), values), TUNING_KEYS), keys, self.base)
        next(each for each in self.feels if each is not feel).follow_file(old, self.base)
        self._apply()
        return f"{news} Saved {counted(len(values), 'change')} to {self.path.name}.".strip()

    def save_preset(self, feel: TunedFeel, name: str, replacing: Preset | None = None) -> Preset:
        """The feel goes by the preset's name from now on. Raises BadInput."""
        values = only(values_of(self.config_of(feel)), TUNING_KEYS)
        if replacing:
            self.presets.replace(replacing, values)
        started = feel.draft.preset
        preset = replacing or self.presets.add(name, values, f"Made from {started.name}." if started else "")
        feel.draft = feel.draft._replace(changes=values, preset=preset)
        self.end_drag()
        return preset

    def discard(self, feels: Iterable[TunedFeel]) -> None:
        for feel in feels:
            feel.commit(Draft(), "the discarding of its changes")
        self._apply()

    def rescue(self) -> list[Path]:
        """Save each feel that would be lost as a preset, where the game stops with no chance to ask."""
        presets = [self.save_preset(feel, "Unsaved") for feel in self.feels if self.at_risk(feel)]
        return [preset.path for preset in presets if preset.path]
