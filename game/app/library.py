"""The level being played, kept up with its files, and what is known of the others."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..config.schema import Feel
from ..errors import BadInput
from ..level import limits
from ..level.model import Level
from ..level.reader import find_level, read_level, reference_to
from ..table import Table
from ..ui.canvas import MEDALS, clock_text, medal_within
from .records import Records
from .watcher import Watcher


class LevelLibrary:
    def __init__(self, level: Level, records: Records) -> None:
        self._records = records
        self._headings: dict[Path, tuple[str, list[float], int]] = {}
        self.watch(level)

    def watch(self, level: Level) -> None:
        self.error, self._path, self._watcher = "", level.path, Watcher([level.path, *level.files])
        self._corrections = level.corrections

    def reloaded(self) -> Level | None:
        """The new version, if one has been saved and is good."""
        if not self._watcher.changed():
            return None
        named: list[Path] = []
        self._headings.pop(self._path, None)
        try:
            level = read_level(self._path, named, self._corrections)
        except BadInput as error:
            self.error = f"{error}\nThe old level stays in use."
            self._watcher.also_watch(named)  # A mesh that is missing now may be about to appear.
            return None
        self.error = ""
        self._watcher.also_watch(level.files)
        return level

    def caption(self, name: str, folder: Path, feel: Feel) -> tuple[str, str]:
        """A level's title, and the record there. Its solids are not built."""
        try:
            path = find_level(name, folder)
        except BadInput:
            return name, "Missing"
        if path not in self._headings:
            self._headings[path] = path.stem, [], 0
            with suppress(BadInput):
                if path.suffix.lower() == ".toml":
                    table = Table.read(path, limits.LEVEL_FILE)
                    medals = table.numbers("medals", 3, (), 0, 1e9)
                    gems = len(table.tables("collectible", limits.MARKERS))
                    self._headings[path] = table.text("name", path.stem[:100], 100), medals, gems
        title, medals, gems = self._headings[path]
        record = self._records.load(reference_to(path), feel)
        found = [f"{min(gems, len(record.collected))}/{gems} gems"] if record.collected else []
        if (seconds := record.seconds) is None:
            return title, " · ".join(found) or "No record yet"
        medal = list(MEDALS)[medal_within(medals, seconds) :][:1]
        return title, " · ".join([clock_text(seconds), *medal, *found])
