"""A record's file, in each format that has been released."""

from __future__ import annotations

import json
from collections.abc import Mapping
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from .. import files
from ..errors import BadInput
from ..outputs import NewerFormat
from ..release import FIRST_MOVEMENT_RULES

FORMAT = 3
GHOST_STEP = 0.05
LONGEST_GHOST = 24_000

GhostRow = tuple[float, ...]
"""X, Y, Z, facing, the index in the record's modes, and 1 if crouched. A ghost has one each GHOST_STEP."""

# Format 1 stored only the settings that differed from the defaults of its day, and no version of the level.
# These tables supply the rest, so they must never follow a change of the defaults or the levels.
_FORMAT_1_MODES = ("ground", "air", "slide", "climb", "mantle")
_FORMAT_1_DEFAULTS = {
    "body.radius": 0.35, "body.height": 1.7, "body.crouch_height": 1.0, "body.step_height": 0.35,
    "move.speed": 6.5, "move.sprint_factor": 1.45, "move.crouch_factor": 0.45, "move.max_speed": 60.0,
    "move.acceleration": 60.0, "move.deceleration": 70.0, "move.air_acceleration": 28.0, "move.air_drag": 0.0,
    "move.turn_rate": 900.0, "move.wall_slide": 0.4,
    "slope.limit": 45.0, "slope.uphill_speed": 0.8, "slope.downhill_speed": 1.0, "slope.stick": True,
    "slope.launch_angle": 50.0, "slope.launch_off_ledges": True,
    "jump.height": 1.5, "jump.duration": 0.68, "jump.fall_gravity": 1.6, "jump.release_height": 0.4,
    "jump.coyote_time": 0.12, "jump.buffer_time": 0.12, "fall.terminal_speed": 70.0,
    "climb.speed": 3.0, "climb.acceleration": 30.0, "climb.radius": 0.45, "climb.center_height": 1.1,
    "climb.max_angle": 140.0, "climb.reach": 0.35, "climb.mantle_time": 0.42, "climb.jump_speed": 4.5,
    "platform.keep_velocity": 1.0, "platform.turn_body": True,
}  # fmt: skip
_FORMAT_1_VERSIONS = {
    "hub": "0388cafea9a0f467", "ramps": "2dd4146df94d06de", "mountain": "975179d44655224b",
    "platforms": "b75bfe7a68c8bd53", "climbing": "9441920f00e53c20", "shaft": "8dd758da2ac3c63f",
}  # fmt: skip


class Record(NamedTuple):
    seconds: float | None = None
    collected: tuple[int, ...] = ()  # in any run
    ghost: tuple[GhostRow, ...] = ()
    splits: tuple[tuple[int, float], ...] = ()  # each checkpoint's number, and the clock when it was first reached
    modes: tuple[str, ...] = _FORMAT_1_MODES  # the names that the ghost's rows refer to


class FiledRecord(NamedTuple):
    """A record, and all that it was made with."""

    level: str
    version: str  # the level's digest, or nothing where that isn't known
    rules: int  # of movement
    settings: Mapping[str, Any]  # every feel setting that there was, by dotted key
    record: Record


def record_text(filed: FiledRecord) -> str:
    stored = {"format": FORMAT, "level": filed.level, "version": filed.version, "rules": filed.rules}
    return json.dumps(stored | {"settings": filed.settings} | filed.record._asdict(), separators=(",", ":"))


def parse_record(data: bytes, path: Path) -> FiledRecord:
    """Raises NewerFormat for a later release's file, and BadInput for a damaged one."""
    try:
        stored = json.loads(files.decode(data, path))
        if _number(stored["format"]) > FORMAT:
            raise NewerFormat
        if stored["format"] == 1:
            stored = _from_format_1(stored)
        record = Record(
            None if stored["seconds"] is None else _number(stored["seconds"]),
            tuple(int(_number(number)) for number in stored["collected"]),
            tuple(tuple(map(_number, row)) for row in stored["ghost"]),
            tuple((int(_number(number)), _number(seconds)) for number, seconds in stored["splits"]),
            tuple(map(str, stored["modes"])),
        )
        modes = range(len(record.modes))
        if any(len(row) != 6 or row[4] not in modes for row in record.ghost) or (record.seconds or 0) < 0:
            raise ValueError("a value is out of range")
        rules = int(_number(stored["rules"])) if stored["format"] > 2 else FIRST_MOVEMENT_RULES
        return FiledRecord(str(stored["level"]), str(stored["version"]), rules, {**stored["settings"]}, record)
    except (ValueError, KeyError, TypeError, RecursionError, OverflowError) as error:
        raise BadInput(f"{path}: it is damaged ({str(error)[:80]}).") from None


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    settings = {**_FORMAT_1_DEFAULTS, **stored["settings"]}
    if "jump.distance" in settings:
        del settings["jump.duration"]
    version = _FORMAT_1_VERSIONS.get(stored["level"], "")
    return stored | {"settings": settings, "version": version, "splits": [], "modes": _FORMAT_1_MODES}


def _number(value: Any) -> float:
    if not isfinite(value) or abs(value) > 1e9:
        raise ValueError("a number is out of range")
    return float(value)
