"""Reading a saved report, and remembering where each level's last one is."""

from __future__ import annotations

import json
import os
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
from ...outputs import NewerFormat
from ...paths import user_folder
from ..floor_map import FloorMap
from .entry import FORMAT, Entry, recordings_of

REPORT_NAME = "report.json"
USUAL_FOLDER = Path("playtest-report")

LARGEST_FILE = 200 * files.MEGABYTE
DAMAGE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError, zlib.error)


class StoredLevel(NamedTuple):
    entry: Entry
    folder: Path
    floor: FloorMap
    run: list[Vec]


def read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(files.read_bytes(path, LARGEST_FILE))
        if data["format"] > FORMAT:
            raise NewerFormat(f"{path}: it is from a newer Surefoot; this one reads up to format {FORMAT}.")
        return dict(data)
    except DAMAGE:
        raise BadInput(f"{path}: this is not a playtest report, or it is damaged. Run playtest again.") from None


def entries_in(path: Path) -> list[Entry]:
    """A report's entries, whole. The parts of them that are ever read back have been checked."""
    try:
        entries = list(read_json(path)["levels"])
        for entry in entries:
            _checked(entry)
            texts = [entry["name"], entry["level"], *entry.get("arguments", ())]
            names = [entry["map"], *recordings_of(entry)]
            if not all(isinstance(text, str) for text in texts) or any(Path(name).name != name for name in names):
                raise ValueError("a report names only the files beside it")
        return entries
    except DAMAGE:
        raise BadInput(f"{path}: the report is damaged. Delete it, and run playtest again.") from None


def read_report(path: Path, level: Level, *, or_namesake: bool = False) -> StoredLevel | None:
    """A level's part of a report. `path` may be the report's folder.

    With `or_namesake`, a report from another copy of the project will do, if only one of its levels has this name.
    """
    path = path / REPORT_NAME if path.is_dir() else path
    entries = entries_in(path)
    matches = [entry for entry in entries if entry["level"] == reference_to(level.path)][:1]
    matches = matches or [entry for entry in entries if or_namesake and entry["name"] == level.path.stem]
    if len(matches) != 1:
        return None
    entry = _checked(matches[0])
    stored = read_json(path.parent / entry["map"])
    try:
        return StoredLevel(entry, path.parent, FloorMap.restored(stored["patches"]), list(map(_point, stored["run"])))
    except DAMAGE:
        raise BadInput(f"{path.parent / entry['map']}: this map is damaged. Run playtest again.") from None


def _point(values: Any) -> Vec:
    point = vec(values)
    if not all(isfinite(value) and abs(value) < 1e7 for value in point):
        raise ValueError("not a place")
    return point


def _checked(entry: Entry) -> Entry:
    """The parts that are read back, each of the type that is expected of it."""
    checked: Entry = {key: str(entry[key]) for key in ("level", "verdict", "summary", "version")}
    checked |= {
        "run": entry["run"],
        "map": entry["map"],
        "complete": bool(entry["complete"]),
        "only": entry.get("only"),
    }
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
    checked["findings"] = list(map(_checked_finding, entry["findings"]))
    checked["accepted"] = [_checked_finding(f) | {"reason": str(f["reason"])} for f in entry.get("accepted", ())]
    return checked


def _checked_finding(found: Entry) -> Entry:
    texts = {"kind": str(found["kind"]), "text": str(found["text"])}
    return texts | {"position": _point(found["position"]), "recording": found["recording"]}


def private_file(about: Path, suffix: str) -> Path:
    """A file in the user's folder that belongs to some level or report."""
    name = sha256(os.path.realpath(about).encode(errors="replace")).hexdigest()[:16]
    return user_folder() / "playtests" / (name + suffix)


def remember(level: Level, report: Path) -> None:
    """So that the game finds the report wherever it was put. A playtest that can't do this has still worked."""
    with suppress(BadInput):
        files.save(private_file(level.path, ".json"), json.dumps({"format": FORMAT, "report": str(report.resolve())}))


def last_report(level: Level) -> StoredLevel | None:
    places = [USUAL_FOLDER / REPORT_NAME]
    with suppress(BadInput, *DAMAGE):
        places.insert(0, Path(read_json(private_file(level.path, ".json"))["report"]))
    return next(filter(None, (read_report(path, level) for path in places if path.is_file())), None)
