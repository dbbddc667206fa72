"""The presets that the tuning panel offers: the game's own, and those that the user has saved."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from .. import files
from ..config.reader import FORMAT, read_config, read_presets
from ..config.schema import Feel, values_of
from ..errors import BadInput


def _numbered(wanted: str) -> Iterator[str]:
    """The name by itself, and then with 2, 3 and so on after it."""
    yield wanted.capitalize()
    yield from (f"{wanted.capitalize()} {number}" for number in count(2))


class Presets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.by_name: dict[str, Feel] = {"Default": Feel(), **read_presets()}
        self.problems: list[str] = []
        """For the user to be told of."""
        for path in sorted(folder.glob("*.toml")):
            try:
                self.by_name[self._free_name(path.stem.replace("_", " "))] = read_config(path).feel
            except BadInput as error:
                self.problems.append(str(error))

    def _free_name(self, wanted: str) -> str:
        return next(name for name in _numbered(wanted) if name not in self.by_name)

    def save(self, wanted: str, feel: Feel) -> tuple[str, Path]:
        """Returns its name and file. It never replaces one: a name in use gets a number. Raises BadInput."""
        base = " ".join(re.findall(r"[^\W_]+", wanted)) or "My feel"
        name = next(name for name in _numbered(base) if name not in self.by_name and not self._path(name).exists())
        values = {key: value for key, value in values_of(feel).items() if value is not None}
        lines = [f"format = {FORMAT}", *(f"{key} = {files.toml_value(value)}" for key, value in values.items())]
        files.save(self._path(name), "\n".join(lines) + "\n")
        self.by_name[name] = feel
        return name, self._path(name)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name.lower().replace(' ', '_')}.toml"
