"""A report's folder, which changes in one step, and in which only the playtest's own files are ever replaced.

Recordings and maps are named after their contents. So a new one never takes the place of an old one, and the old
report is whole until the moment at which report.json is replaced.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock

from ... import files
from ...errors import BadInput, warn
from ...outputs import Kind, check_outputs, head_of
from ...shell import command
from ...sim.recording import RECORDING
from .entry import FORMAT, Entry, recordings_of
from .page import page
from .stored import DAMAGE, LARGEST_FILE, REPORT_NAME, entries_in, private_file, read_json

PAGE_NAME = "index.html"

_TAG_LENGTH = 8  # digits of a file's digest, at the end of its name
_LONGEST_STEM = 60  # letters of a file's name, which a disk limits to 255 bytes

_REPORT = Kind("a playtest's report", lambda path: entries_in(path) is not None)
_PAGE = Kind("a playtest's page", lambda path: b"<title>Surefoot playtest</title>" in head_of(path))


class ReportFolder:
    """Collects what is to be saved. Nothing on the disk changes before `save`."""

    def __init__(self, path: Path, inputs: Sequence[Path], others: Sequence[tuple[Path | None, Kind]] = ()) -> None:
        """`others` are further outputs of the same command."""
        self.path, self._inputs = path, inputs
        self._outputs = [(path / REPORT_NAME, _REPORT), (path / PAGE_NAME, _PAGE), *others]
        self._files: dict[Path, bytes] = {}
        self.entries: list[Entry] = []
        self._drawings: list[dict[str, Any]] = []
        check_outputs(self._outputs, inputs)

    def add_file(self, level: str, what: str, suffix: str, text: str) -> str:
        """Returns its name. If the user has edited a file of that name, other digits of the digest are taken."""
        data = text.encode()
        stem, digest = re.sub(r"[^\w-]+", "-", f"{level[: _LONGEST_STEM // 2]}-{what}"), sha256(data).hexdigest()
        tags = (digest[start : start + _TAG_LENGTH] for start in range(len(digest) - _TAG_LENGTH))
        paths = (self.path / f"{stem[:_LONGEST_STEM].lstrip('-')}-{tag}{suffix}" for tag in tags)
        path = next(path for path in paths if not os.path.lexists(path) or _is_as_written(path))
        self._files[path] = data
        return path.name

    def add_level(self, entry: Entry, drawing: dict[str, Any], stored: dict[str, Any]) -> None:
        """The level's map file has what is `stored`, and the rest of the drawing, for making the page again."""
        known = entry | {"patches": stored["patches"]}
        rest = {key: value for key, value in drawing.items() if key not in known or known[key] != value}
        text = json.dumps({"format": FORMAT, **stored, "drawing": rest}, separators=(",", ":"))
        entry["map"] = self.add_file(entry["name"], "map", ".json", text)
        self.entries.append(entry)
        self._drawings.append(entry | drawing)

    def command(self, entry: Entry, recording: str) -> str:
        """The command that replays one of an entry's recordings."""
        return command(*entry.get("arguments", [entry["level"]]), "--input", self.path / recording)

    def save(self, heading: Mapping[str, Any], others: Mapping[Path, bytes]) -> None:
        """The levels that were tested come first, and then those that the report already had."""
        report = self.path / REPORT_NAME
        with ExitStack() as held:
            with suppress(OSError):  # Without a user's folder, two playtests at once may drop each other's levels.
                held.enter_context(FileLock(private_file(self.path, ".lock")))
            check_outputs(self._outputs, self._inputs)
            old = entries_in(report) if report.is_file() and report.stat().st_size else []
            self._add_kept([dict(entry) for entry in old if not self._replaces(entry)])
            stale = list(self._stale_files(old))
            drawings = [
                drawing | {"commands": {name: self.command(drawing, name) for name in recordings_of(drawing)}}
                for drawing in self._drawings
            ]
            text = json.dumps({"format": FORMAT, **heading, "levels": self.entries}, indent=1) + "\n"
            files.save_all({**self._files, report: text, self.path / PAGE_NAME: page(drawings), **others})
            for path in stale:
                with suppress(OSError):
                    path.unlink()

    def _replaces(self, old: Entry) -> bool:
        """A level whose file is gone has been moved, if one of its name was tested."""
        gone = os.path.isabs(old["level"]) and not os.path.exists(old["level"])
        return any(new["level"] == old["level"] or (gone and new["name"] == old["name"]) for new in self.entries)

    def _add_kept(self, entries: list[Entry]) -> None:
        for entry in entries:
            try:
                stored = read_json(self.path / entry["map"])
                if "drawing" in stored:
                    self._drawings.append(entry | {"patches": stored["patches"]} | stored["drawing"])
                else:
                    drawing = self._released_drawing(entry)
                    self.add_level(entry, drawing, {key: stored[key] for key in ("patches", "run", "route")})
                    continue
            except (BadInput, *DAMAGE):
                warn(f"{self.path / entry['map']} is missing or damaged, so {entry['name']} is left off the page.")
            self.entries.append(entry)

    def _released_drawing(self, entry: Entry) -> dict[str, Any]:
        """Release 1 kept a level's drawing only in the page."""
        text = files.read_bytes(self.path / PAGE_NAME, LARGEST_FILE).partition(b'type="application/json">')[2]
        drawings = {drawing["map"]: drawing for drawing in json.loads(text.partition(b"</script>")[0])["levels"]}
        return {key: value for key, value in drawings[entry["map"]].items() if key not in entry}

    def _stale_files(self, old: list[Entry]) -> Iterator[Path]:
        needed = {name for entry in self.entries for name in (entry["map"], *recordings_of(entry))}
        inputs = {os.path.realpath(path) for path in self._inputs}
        for entry in old:
            for path in (self.path / name for name in {entry["map"], *recordings_of(entry)} - needed):
                is_ours = _is_as_written(path) if "arguments" in entry else _is_released_file(path)
                if is_ours and os.path.realpath(path) not in inputs:
                    yield path


def _is_as_written(path: Path) -> bool:
    with suppress(BadInput):
        tag = path.stem.rpartition("-")[2]
        return len(tag) == _TAG_LENGTH and tag in sha256(files.read_bytes(path, LARGEST_FILE)).hexdigest()
    return False


def _is_released_file(path: Path) -> bool:
    """Release 1 put no digest in a file's name, so only its kind can be checked."""
    with suppress(BadInput, OSError):
        return "patches" in read_json(path) if path.suffix == ".json" else RECORDING.recognizes(path)
    return False
