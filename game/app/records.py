"""Best times and their ghosts: one file for each version of a level and each feel, in the user's data folder."""

from __future__ import annotations

import json
import re
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .. import files
from ..config.schema import ENTRIES, Feel, values_of
from ..errors import BadInput
from ..outputs import NewerFormat
from ..release import MOVEMENT_RULES
from .record_file import FiledRecord, Record, parse_record, record_text

__all__ = ["OtherRecord", "Record", "Records"]

_LARGEST_FILE = 8 * files.MEGABYTE
_WHYS = _EARLIER, _OTHER_SETTINGS, _ASSISTED = "earlier version", "other settings", "assisted"
_UNFELT = "simulation.tick_rate"


class OtherRecord(NamedTuple):
    """A time that can't be raced, since the level, the movement rules or the feel were different."""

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
        """The best time and all that was collected. Under earlier movement rules, only what was collected counts."""
        best = Record()
        for filed in self._all(level):
            if not _same_feel(filed, feel):
                continue
            if _is_current(filed, version):
                best = _merged(best, filed.record)
            elif version and filed.version == version:
                best = _merged(best, Record(collected=filed.record.collected))
        return best

    def collected(self, level: str) -> tuple[int, ...]:
        """What was collected in any version of the level, with any feel."""
        return tuple(sorted({number for filed in self._all(level) for number in filed.record.collected}))

    def best_other(self, level: str, feel: Feel, version: str) -> OtherRecord | None:
        """The best time on an earlier version with this feel, or else with other settings, or else with assists."""
        others = [
            OtherRecord(filed.record, why)
            for filed in self._all(level)
            if filed.record.seconds is not None and (why := _why_not_raced(filed, feel, version))
        ]
        return min(others, key=lambda other: (_WHYS.index(other.why), other.record.seconds), default=None)

    def submit(self, level: str, feel: Feel, run: Record, version: str = "") -> Record:
        """Keep the better time and all that was collected. Returns the record as it was before."""
        old, settings = self.load(level, feel, version), _settings_of(feel)
        numbers = {key: value if isinstance(value, str) else float(value) for key, value in settings.items()}
        digest = sha256(json.dumps([level, version, MOVEMENT_RULES, numbers], sort_keys=True).encode()).hexdigest()[:16]
        path, best = self._folder / f"{_stem(level)}-{digest}.json", _merged(old, run)
        unreadable = path in self._read and self._read[path][1] is None  # Such a file must not be replaced.
        if best != old and not unreadable:
            try:
                files.save(path, record_text(FiledRecord(level, version, MOVEMENT_RULES, settings, best)))
            except BadInput as error:
                self.problems.append(str(error))
        return old

    def _all(self, level: str) -> list[FiledRecord]:
        """Every record of a level. Each is identified by its contents, so a new setting or default never hides one."""
        paths = sorted(self._folder.glob(f"{_stem(level)}-{'?' * 16}.json"))
        return [filed for path in paths if (filed := self._file(path)) and filed.level == level]

    def _file(self, path: Path) -> FiledRecord | None:
        stamp, filed = None, None
        try:
            status = path.stat()
            stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
            if path in self._read and self._read[path][0] == stamp:
                return self._read[path][1]
            try:
                filed = parse_record(path.read_bytes() if status.st_size <= _LARGEST_FILE else b"too large", path)
            except NewerFormat:
                self.problems.append(f"{path} is from a newer Surefoot, so it is left alone.")
            except BadInput as error:
                aside = next(p for n in count(1) if not (p := path.with_suffix(f".damaged-{n}")).exists())
                path.rename(aside)
                self.problems.append(f"{error} It was set aside as {aside.name}.")
                self._read.pop(path, None)
                return None
        except OSError as error:
            self.problems.append(f"{path}: it can't be read or set aside: {error.strerror}.")
        self._read[path] = stamp, filed
        return filed


def _stem(level: str) -> str:
    return re.sub("[^a-z0-9]+", "-", Path(level).stem.lower())[:40]


def _settings_of(feel: Feel) -> dict[str, Any]:
    return {
        key: value
        for key, value in values_of(feel).items()
        if key != _UNFELT and value is not None and hasattr(Feel, ENTRIES[key].group)
    }


def _is_current(filed: FiledRecord, version: str) -> bool:
    return filed.rules == MOVEMENT_RULES and (not (filed.version and version) or filed.version == version)


def _why_not_raced(filed: FiledRecord, feel: Feel, version: str) -> str:
    if _same_feel(filed, feel):
        return "" if _is_current(filed, version) else _EARLIER
    assists = {key: entry.default for key, entry in ENTRIES.items() if entry.group == "assist"}
    assisted = any(filed.settings.get(key, usual) != usual for key, usual in assists.items())
    return _ASSISTED if assisted else _OTHER_SETTINGS


def _same_feel(filed: FiledRecord, feel: Feel) -> bool:
    """A setting that the record doesn't name came later, and changes nothing at its default."""
    now = _settings_of(feel)
    return now.keys() >= filed.settings.keys() - {_UNFELT} and all(
        filed.settings.get(key, ENTRIES[key].default) == value for key, value in now.items()
    )


def _merged(old: Record, new: Record) -> Record:
    best = new if new.seconds is not None and (old.seconds is None or new.seconds < old.seconds) else old
    return best._replace(collected=tuple(sorted({*old.collected, *new.collected})))
