"""Best times and their ghosts: one file for each level and feel, in the user's data folder."""

from __future__ import annotations

import json
import re
from hashlib import sha256
from itertools import count
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from controller import Mode

from .. import files
from ..config.schema import Feel, changes
from ..errors import BadInput

FORMAT = 1
_LARGEST_FILE = 8 * files.MEGABYTE
GHOST_STEP = 0.05
LONGEST_GHOST = 24_000
MODES = (Mode.GROUND, Mode.AIR, Mode.SLIDE, Mode.CLIMB, Mode.MANTLE)

GhostRow = tuple[float, ...]
"""X, Y, Z, facing, the index in MODES, and 1 if crouched. There is one for each GHOST_STEP of the run's clock."""


class Record(NamedTuple):
    seconds: float | None = None
    collected: tuple[int, ...] = ()  # in any run
    ghost: tuple[GhostRow, ...] = ()


class _NewerFormat(Exception):
    pass


def parse_record(data: bytes, path: Path) -> Record:
    """Raises BadInput for a damaged file."""
    try:
        stored = json.loads(files.decode(data, path))
        if _number(stored["format"]) > FORMAT:
            raise _NewerFormat
        seconds = None if stored["seconds"] is None else _number(stored["seconds"])
        ghost = tuple(tuple(map(_number, row)) for row in stored["ghost"])
        if any(len(row) != 6 or row[4] not in range(len(MODES)) for row in ghost) or (seconds or 0) < 0:
            raise ValueError("a value is out of range")
        return Record(seconds, tuple(int(_number(n)) for n in stored["collected"]), ghost)
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError) as error:
        raise BadInput(f"{path}: it is damaged ({str(error)[:80]}).") from None


def _number(value: Any) -> float:
    if not isfinite(value) or abs(value) > 1e9:
        raise ValueError("a number is out of range")
    return float(value)


class Records:
    """A level is named as `reference_to` names it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "records"
        self.problems: list[str] = []
        """For the player to be told of."""

    def _path(self, level: str, feel: Feel) -> Path:
        # Only what differs from the defaults counts, so that a new setting leaves old records where they are.
        settings = {key: float(value) for key, value in changes(Feel(), feel).items() if key != "simulation.tick_rate"}
        digest = sha256(json.dumps([level, settings], sort_keys=True).encode()).hexdigest()[:16]
        return self._folder / f"{re.sub('[^a-z0-9]+', '-', Path(level).stem.lower())[:40]}-{digest}.json"

    def load(self, level: str, feel: Feel) -> Record:
        return self._load(self._path(level, feel)) or Record()

    def _load(self, path: Path) -> Record | None:
        """None where there is a file that must not be replaced."""
        try:
            if not path.exists():
                return Record()
            data = path.read_bytes() if path.stat().st_size <= _LARGEST_FILE else b"too large"
            try:
                return parse_record(data, path)
            except BadInput as error:
                aside = next(p for n in count(1) if not (p := path.with_suffix(f".damaged-{n}")).exists())
                path.rename(aside)
                self.problems.append(f"{error} It was set aside as {aside.name}.")
                return Record()
        except _NewerFormat:
            self.problems.append(f"{path} is from a newer Surefoot, so it is left alone.")
        except OSError as error:
            self.problems.append(f"{path}: it can't be read or set aside: {error.strerror}.")
        return None

    def submit(self, level: str, feel: Feel, run: Record) -> Record:
        """Keep the better time and all that was collected. Returns the record as it was before."""
        path = self._path(level, feel)
        old = self._load(path)
        if old is None:
            return Record()
        best = run if run.seconds is not None and (old.seconds is None or run.seconds < old.seconds) else old
        best = best._replace(collected=tuple(sorted({*old.collected, *run.collected})))
        if best != old:
            stored = {"format": FORMAT, "level": level, "settings": changes(Feel(), feel), **best._asdict()}
            try:
                files.save(path, json.dumps(stored, separators=(",", ":")))
            except BadInput as error:
                self.problems.append(str(error))
        return old
