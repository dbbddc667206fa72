"""Reading a saved report, and remembering where each level's last one is."""

from __future__ import annotations

import json
import zlib
from contextlib import suppress
from hashlib import sha256
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from controller.vec import Vec, vec

from ... import files
from ...errors import BadInput
from ...level.model import Level
from ...level.reader import reference_to
from ...paths import user_folder
from ..floor_map import FloorMap
from .entry import FORMAT, Entry

REPORT_NAME = "report.json"
USUAL_FOLDER = Path("playtest-report")

_LARGEST = 200 * files.MEGABYTE
_DAMAGE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, zlib.error)


class StoredLevel(NamedTuple):
    entry: Entry
    folder: Path
    floor: FloorMap
    run: list[Vec]


def _read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(files.decode(files.read_bytes(path, _LARGEST), path))
        version = data["format"]
    except _DAMAGE:
        raise BadInput(f"{path}: this is not a playtest report, or it is damaged. Run playtest again.") from None
    if version != FORMAT:
        raise BadInput(f"{path}: its format is not {FORMAT}, so it is from a later version of the game.")
    return dict(data)


def read_report(path: Path, level: Level) -> StoredLevel | None:
    """A level's part of a report, found by its path or else by its name. `path` may be the report's folder."""
    path = path / REPORT_NAME if path.is_dir() else path
    data = _read_json(path)
    try:
        matches = [entry for entry in data["levels"] if entry["level"] == reference_to(level.path)]
        matches += [entry for entry in data["levels"] if entry["name"] == level.path.stem]
        if not matches:
            return None
        entry = _checked(matches[0])
        stored = _read_json(path.parent / entry["map"])
        return StoredLevel(entry, path.parent, FloorMap.restored(stored["patches"]), list(map(_point, stored["run"])))
    except _DAMAGE:
        raise BadInput(f"{path}: the report or its map is damaged. Run playtest again.") from None


def _point(values: Any) -> Vec:
    point = vec(values)
    if not all(isfinite(value) and abs(value) < 1e7 for value in point):
        raise ValueError("not a place")
    return point


def _file_name(name: Any) -> str | None:
    """A report names only the files beside it."""
    return None if name is None else Path(name).name


def _checked(entry: Entry) -> Entry:
    """The parts that are read back, each of the type that is expected of it."""
    checked: Entry = {key: str(entry[key]) for key in ("verdict", "summary", "version")}
    checked |= {"run": _file_name(entry["run"]), "map": Path(entry["map"]).name, "complete": bool(entry["complete"])}
    checked |= {key: float(entry[key] or 0) for key in ("seconds", "floor_area", "reached_area")}
    checked["shortcut"] = (cut := entry["shortcut"]) and {"text": str(cut["text"]), "position": _point(cut["position"])}
    checked["jumps"] = [
        {"from": _point(j["from"]), "to": _point(j["to"]), "spare": float(j["spare"]), "window": float(j["window"])}
        for j in entry["jumps"]
    ]
    checked["markers"] = [
        {
            "kind": str(m["kind"]),
            "number": int(m["number"]),
            "position": _point(m["position"]),
            "reached": bool(m["reached"]),
        }
        for m in entry["markers"]
    ]
    checked["findings"] = [
        {
            "kind": str(f["kind"]),
            "text": str(f["text"]),
            "position": _point(f["position"]),
            "recording": _file_name(f["recording"]),
        }
        for f in entry["findings"]
    ]
    return checked


def _pointer(level: Level) -> Path:
    return (
        user_folder()
        / "playtests"
        / f"{sha256(str(level.path.resolve()).encode(errors='replace')).hexdigest()[:16]}.json"
    )


def remember(level: Level, report: Path) -> None:
    """So that the game finds the report wherever it was put. A playtest that can't do this has still worked."""
    with suppress(BadInput):
        files.save(_pointer(level), json.dumps({"format": FORMAT, "report": str(report.resolve())}))


def last_report(level: Level) -> StoredLevel | None:
    places = [USUAL_FOLDER / REPORT_NAME]
    with suppress(BadInput, *_DAMAGE):
        places.insert(0, Path(_read_json(_pointer(level))["report"]))
    return next(filter(None, (read_report(path, level) for path in places if path.is_file())), None)
