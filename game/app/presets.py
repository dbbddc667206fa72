"""The presets that the tuning panel offers: the game's own, and those that the user has saved."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from .. import files
from ..config.reader import FORMAT, LARGEST_FILE, config_from, preset_words, read_settings
from ..config.schema import ENTRIES, MOVEMENT_KEYS, TUNING_KEYS, Config, values_of
from ..config.writer import renamed_preset
from ..errors import BadInput
from ..paths import ASSETS
from ..table import Table


@dataclass(eq=False)
class Preset:
    name: str
    values: Mapping[str, Any]  # every movement setting, and any of the camera's, by dotted key
    about: str = ""
    path: Path | None = None  # of one of the user's own
    deleted: bool = False


def movement_of(config: Config) -> dict[str, Any]:
    return {key: value for key, value in values_of(config).items() if key in MOVEMENT_KEYS}


def _read(path: Path) -> Preset:
    table = Table.read(path, LARGEST_FILE)
    name, about = preset_words(table)
    values = movement_of(config_from(table))
    camera = {key: value for key, value in read_settings(table, ENTRIES).items() if key in TUNING_KEYS}
    return Preset(name or path.stem.replace("_", " ").capitalize(), values | camera, about)


class Presets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.problems: list[str] = []
        """For the user to be told of."""

    @cached_property
    def all(self) -> list[Preset]:
        """The files are read when they are first needed."""
        found = [Preset("Default", movement_of(Config()), "The feel that the levels are built for.")]
        found += map(_read, sorted((ASSETS / "presets").glob("*.toml")))
        for path in sorted(self._folder.glob("*.toml")):
            try:
                preset = _read(path)
            except BadInput as error:
                self.problems.append(str(error))
            else:
                preset.name, preset.path = _free_name(preset.name, found), path
                found.append(preset)
        return found

    def named(self, name: str) -> Preset | None:
        """Letter case doesn't count."""
        return next((preset for preset in self.all if preset.name.casefold() == name.casefold()), None)

    def free_name(self, wanted: str) -> str:
        return _free_name(wanted, self.all)

    def add(self, name: str, values: Mapping[str, Any], about: str = "") -> Preset:
        """It replaces none: a name that is in use gets a number. Like the rest, it raises BadInput."""
        preset = Preset(self.free_name(name), values, about, self._free_path(name))
        self.replace(preset, values)
        self.all.append(preset)
        return preset

    def replace(self, preset: Preset, values: Mapping[str, Any]) -> None:
        words = {"preset.name": preset.name, "preset.about": preset.about}
        lines = [f"{key} = {files.toml_value(value)}\n" for key, value in {"format": FORMAT, **words, **values}.items()]
        files.save(_own_path(preset), "".join(lines))
        preset.values = values

    def rename(self, preset: Preset, name: str) -> None:
        old = _own_path(preset)
        new = self._free_path(name, old)
        files.save(new, renamed_preset(old, name))
        if new != old:
            _remove(old)
        preset.name, preset.path = name, new

    def delete(self, preset: Preset) -> None:
        _remove(_own_path(preset))
        preset.deleted = True
        self.all.remove(preset)

    def _free_path(self, name: str, own: Path | None = None) -> Path:
        stem = "_".join(re.findall(r"[^\W_]+", name.lower())) or "preset"
        paths = (self._folder / f"{stem}{f'_{number}' if number > 1 else ''}.toml" for number in count(1))
        return next(path for path in paths if path == own or not path.exists())


def _free_name(wanted: str, presets: list[Preset]) -> str:
    taken = {preset.name.casefold() for preset in presets}
    names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _own_path(preset: Preset) -> Path:
    if not preset.path:
        raise BadInput(f"{preset.name} is one of the game's own presets, so it can't be changed.")
    return preset.path


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: it can't be deleted: {error.strerror}.") from None
