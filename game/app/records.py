"""Best times and their ghosts: one file for each version of a level and each feel, in the user's data folder."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from hashlib import sha256
from itertools import count
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from .. import files
from ..config.schema import ENTRIES, Feel, values_of
from ..errors import BadInput
from ..level.reader import find_level
from .record_file import FiledRecord, NewerFormat, Record, parse_record, record_text

__all__ = ["OtherRecord", "Record", "Records"]

_LARGEST_FILE = 8 * files.MEGABYTE
_UNFELT = "simulation.tick_rate"


class OtherRecord(NamedTuple):
    """A time that can't be raced, since the level or the feel was different."""

    record: Record
    why: str


class Records:
    """Loads and saves the records.

    A level is named as `reference_to` names it, and its version is its digest. The feel is the one in force.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "records"
        self.problems: list[str] = []
        """For the player to be told of."""
        self._read: dict[Path, tuple[object, FiledRecord | None]] = {}

    def has_any(self, level: str) -> bool:
        return bool(self._all(level))

    def load(self, level: str, feel: Feel, version: str = "") -> Record:
        """The best time and all that was collected. Files of earlier formats count, and are never rewritten."""
        best = Record()
        for filed in self._all(level):
            if _same_version(filed, version) and _same_feel(filed, feel):
                best = _merged(best, filed.record)
        return best

    def best_other(self, level: str, feel: Feel, version: str) -> OtherRecord | None:
        """The best time on an earlier version with this feel, or else the best with any other feel."""
        others = [
            OtherRecord(filed.record, "earlier version" if same_feel else "other settings")
            for filed in self._all(level)
            if filed.record.seconds is not None
            and not ((same_feel := _same_feel(filed, feel)) and _same_version(filed, version))
        ]
        return min(others, key=lambda other: (other.why, other.record.seconds), default=None)

    def submit(self, level: str, feel: Feel, run: Record, version: str = "") -> Record:
        """Keep the better time and all that was collected. Returns the record as it was before."""
        old, settings = self.load(level, feel, version), _settings_of(feel)
        numbers = {key: value if isinstance(value, str) else float(value) for key, value in settings.items()}
        digest = sha256(json.dumps([level, version, numbers], sort_keys=True).encode()).hexdigest()[:16]
        path, best = self._folder / f"{_stem(level)}-{digest}.json", _merged(old, run)
        unreadable = path in self._read and self._read[path][1] is None  # Such a file must not be replaced.
        if best != old and not unreadable:
            try:
                files.save(path, record_text(FiledRecord(level, version, settings, best)))
            except BadInput as error:
                self.problems.append(str(error))
        return old

    def _all(self, level: str) -> list[FiledRecord]:
        """Every record of a level. Each is identified by its contents, so a new setting or default never hides one."""
        found = []
        for path in sorted(self._folder.glob(f"{_stem(level)}-{'?' * 16}.json")):
            if (filed := self._file(path)) and filed.level == level:
                edited = not filed.version and _modified(level) > _modified(str(path))
                found.append(filed._replace(version="edited since") if edited else filed)
        return found

    def _file(self, path: Path) -> FiledRecord | None:
        stamp, filed = None, None
        try:
            status = path.stat()
            stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
            if path in self._read and self._read[path][0] == stamp:
                return self._read[path][1]
            try:
                filed = parse_record(path.read_bytes() if status.st_size <= _LARGEST_FILE else b"too large", path)
            except BadInput as error:
                aside = next(p for n in count(1) if not (p := path.with_suffix(f".damaged-{n}")).exists())
                path.rename(aside)
                self.problems.append(f"{error} It was set aside as {aside.name}.")
                self._read.pop(path, None)
                return None
        except NewerFormat:
            self.problems.append(f"{path} is from a newer Surefoot, so it is left alone.")
        except OSError as error:
            self.problems.append(f"{path}: it can't be read or set aside: {error.strerror}.")
        self._read[path] = stamp, filed
        return filed


def _stem(level: str) -> str:
    return re.sub("[^a-z0-9]+", "-", Path(level).stem.lower())[:40]


def _modified(name: str) -> float:
    """A record with no version is taken to be of today's level, unless that has been saved since."""
    with suppress(BadInput, OSError, ValueError):
        return find_level(name).stat().st_mtime
    return -inf


def _settings_of(feel: Feel) -> dict[str, Any]:
    return {
        key: value
        for key, value in values_of(feel).items()
        if key != _UNFELT and value is not None and hasattr(Feel, ENTRIES[key].group)
    }


def _same_version(filed: FiledRecord, version: str) -> bool:
    return not (filed.version and version) or filed.version == version


def _same_feel(filed: FiledRecord, feel: Feel) -> bool:
    """A setting that the record doesn't name came later, and changes nothing at its default."""
    now = _settings_of(feel)
    return now.keys() >= filed.settings.keys() - {_UNFELT} and all(
        filed.settings.get(key, ENTRIES[key].default) == value for key, value in now.items()
    )


def _merged(old: Record, new: Record) -> Record:
    best = new if new.seconds is not None and (old.seconds is None or new.seconds < old.seconds) else old
    return best._replace(collected=tuple(sorted({*old.collected, *new.collected})))
