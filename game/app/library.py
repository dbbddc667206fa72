"""The level being played, kept up with its files, and what is known of the others."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ..config.reader import in_force
from ..config.schema import Feel
from ..errors import BadInput
from ..level import limits
from ..level.digest import digest_of
from ..level.model import Level
from ..level.reader import find_level, read_level, reference_to, shipped_levels
from ..table import Table
from ..ui.canvas import clock_text, medal_name, medal_within
from ..view.trophies import Course
from .file_watcher import FileWatcher
from .records import Records


class _LevelFacts(NamedTuple):
    title: str
    medals: Sequence[float] = ()
    gems: int = 0
    has_goal: bool = False
    version: str = ""
    settings: Mapping[str, Any] = MappingProxyType({})


class LevelLibrary:
    def __init__(self, level: Level, records: Records) -> None:
        self._records = records
        self._facts: dict[Path, tuple[FileWatcher, _LevelFacts]] = {}
        self.watch(level)

    def watch(self, level: Level) -> None:
        self.error, self._path, self._watcher = "", level.path, FileWatcher([level.path, *level.files])
        self._corrections = level.corrections

    def reloaded(self) -> Level | None:
        """The new version, if one has been saved and is good."""
        if not self._watcher.changed():
            return None
        named: list[Path] = []
        try:
            level = read_level(self._path, named, self._corrections)
        except BadInput as error:
            self.error = f"{error}\nThe old level stays in use."
            self._watcher.also_watch(named)  # A mesh that is missing now may be about to appear.
            return None
        self.error = ""
        self._watcher.also_watch(level.files)
        return level

    def gems_found(self) -> int:
        """In all the shipped levels."""
        return sum(len(self._records.collected(name)) for name in shipped_levels())

    def title(self, name: str, folder: Path) -> str:
        try:
            return self._facts_of(find_level(name, folder), whole=False).title
        except BadInput:
            return name

    def course(self, name: str, folder: Path, feel: Feel) -> Course:
        """What the player has done in a level. The level is read in full only where it has records."""
        try:
            path = find_level(name, folder)
        except BadInput:
            return Course(name, "Missing")
        reference = reference_to(path)
        facts = self._facts_of(path, whole=self._records.has_any(reference))
        feel = in_force(feel, facts.settings)
        record, note = self._records.load(reference, feel, facts.version), ""
        if record.seconds is None and (other := self._records.best_other(reference, feel, facts.version)):
            record, note = other
        found = sum(number < facts.gems for number in self._records.collected(reference))
        words = [f"{found}/{facts.gems} gems"] if found else []
        medal = ""
        if record.seconds is not None:
            medal = "" if note else medal_name(medal_within(facts.medals, record.seconds))
            words = [clock_text(record.seconds), *filter(None, [medal or note]), *words]
        finished = record.seconds is not None
        caption = " · ".join(words) or ("No record yet" if facts.has_goal else "No clock")
        return Course(
            facts.title, caption, facts.has_goal or finished, finished, medal, found, facts.gems, record.seconds or 0.0
        )

    def _facts_of(self, path: Path, *, whole: bool) -> _LevelFacts:
        watcher, facts = self._facts.get(path, (None, None))
        if watcher and facts and not watcher.differs() and (facts.version or not whole):
            return facts
        watcher, facts = FileWatcher([path]), _LevelFacts(path.stem)
        with suppress(BadInput):
            if whole:
                level = read_level(path)
                watcher.also_watch(level.files)
                facts = _LevelFacts(
                    level.name,
                    level.medals,
                    len(level.collectibles),
                    bool(level.goal),
                    digest_of(level),
                    level.settings,
                )
            elif path.suffix.lower() == ".toml":
                table = Table.read(path, limits.LEVEL_FILE)
                gems = len(table.tables("collectible", limits.MARKERS))
                facts = _LevelFacts(table.text("name", path.stem[:100], 100), (), gems, "goal" in table)
        self._facts[path] = watcher, facts
        return facts
