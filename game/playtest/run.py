"""The playtest command: examine each level, say what was found, and save the report."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import files
from ..config.schema import Feel
from ..errors import printable
from ..level.model import Level
from .examine import examine
from .finish import UNDECIDED
from .floor_map import FloorMap
from .jobs import Pool, progress_bar
from .plays import study_plays
from .report.changes import changes_between, reached_only_in
from .report.entry import FORMAT, Entry, entry_of, point
from .report.page import drawing_of, page
from .report.stored import REPORT_NAME, read_report, remember
from .results import Result
from .route import place

_JUMPS_SHOWN = 3
_PLACES_SHOWN = 5


class Options(NamedTuple):
    seed: int = 0
    effort: float = 1.0
    cores: int | None = None  # by default, all
    earlier_feel: Feel | None = None  # to compare with
    earlier_report: Path | None = None
    recordings: Sequence[Path] = ()


def playtest(levels: list[Level], feel: Feel, folder: Path, options: Options) -> bool:
    """Returns whether anything was found."""
    files.check_savable(folder / "index.html")
    # An earlier report is read first, since the new one may take its place.
    earlier = [read_report(options.earlier_report, level) if options.earlier_report else None for level in levels]
    entries: list[Entry] = []
    drawings, stems = [], set[str]()
    with Pool(options.cores) as pool:
        for number, (level, stored) in enumerate(zip(levels, earlier, strict=True), 1):
            name = level.path.stem
            stem = name if name.lower() not in stems else f"{name}-{number}"
            stems.add(stem.lower())
            label = printable(f"{name} {number}/{len(levels)}")
            before = stored and (stored.entry, stored.floor)
            if options.earlier_feel:
                other = _examined(pool, f"{label}, other config", level, options.earlier_feel, options)
                before = entry_of(other, stem, options.earlier_feel, None), other.floor
            result = _examined(pool, label, level, feel, options)
            entry, extras = entry_of(result, stem, feel, folder), dict[str, Any]()
            if before:
                entry["changes"] = changes_between(*before, entry, result.floor)
                extras["lost"] = _patches_only_in(before[1], result.floor)
                extras["gained"] = _patches_only_in(result.floor, before[1])
            elif options.earlier_report:
                entry["notes"].append(f"{options.earlier_report} has no level of this name to compare with")
            if options.recordings:
                entry["plays"] = study_plays(pool, list(options.recordings), [level.path.stem for level in levels])
                extras["visits"] = entry["plays"].pop("visits")
            for line in _lines(entry, folder):
                print(printable(line if line.startswith(" ") else f"{name}: {line}"), flush=True)
            entries.append(entry)
            drawings.append(drawing_of(pool.context, result, entry) | extras)
    report = {"format": FORMAT, "seed": options.seed, "effort": options.effort, "levels": entries}
    files.save(folder / REPORT_NAME, json.dumps(report, indent=1, ensure_ascii=False) + "\n")
    files.save(folder / "index.html", page(drawings, folder.as_posix()))
    for level in levels:
        remember(level, folder / REPORT_NAME)
    print(printable(f"{_conclusion(entries, options.effort)}. Report: {folder / 'index.html'}"))
    return any(entry["findings"] for entry in entries)


def _patches_only_in(floor: FloorMap, other: FloorMap) -> list[list[float]]:
    """For the page: the position and the size of each patch that is reached in one map, and not in the other."""
    return [[*point(floor.position[row]), float(floor.size[row])] for row in reached_only_in(floor, other)]


def _conclusion(entries: list[Entry], effort: float) -> str:
    count = sum(len(entry["findings"]) for entry in entries)
    text = f"{count or 'No'} finding{'' if count == 1 else 's'}"
    if any(entry["verdict"] == UNDECIDED or not entry["complete"] for entry in entries):
        return f"{text}, but some questions are undecided: try --effort {4 * effort:g}"
    return text


def _examined(pool: Pool, label: str, level: Level, feel: Feel, options: Options) -> Result:
    with progress_bar(label) as show:
        return examine(pool, level, feel, seed=options.seed, effort=options.effort, tell=show)


def _lines(entry: Entry, folder: Path) -> Iterator[str]:
    counts = [f"{entry['reached_area']:,.0f} of {entry['floor_area']:,.0f} m² of floor"]
    for kind in ("collectible", "checkpoint"):
        if reached := [marker["reached"] for marker in entry["markers"] if marker["kind"] == kind]:
            counts.append(f"{sum(reached)} of {len(reached)} {kind}s")
    yield f"{entry['summary']}; reached {', '.join(counts)}"
    if entry["route_seconds"] is not None:
        yield f"the route takes {entry['route_seconds']:.1f} s"
    if entry["shortcut"]:
        yield f"shortcut: {entry['shortcut']['text']}"
    for number, jump in enumerate(entry["jumps"][:_JUMPS_SHOWN]):
        margins = f"{jump['spare']:.2f} m to spare, and {jump['window']:.2f} s in which to press"
        name = "next hardest" if number else "hardest jump"
        yield f"{name}: from {place(jump['from'])} to {place(jump['to'])}, with {margins}"
    yield from (f"note: {note}" for note in entry["notes"])
    for finding in entry["findings"]:
        yield finding["text"]
        if finding["recording"]:
            yield f"    watch it with --input {folder / finding['recording']}"
    if "changes" in entry:
        yield from [f"change: {change['text']}" for change in entry["changes"]] or ["nothing has changed"]
    if plays := entry.get("plays"):
        finishes = plays["finishes"]
        best = f", the best in {finishes[0]:.1f} s" if finishes else ""
        attempts = f"{plays['attempts']} attempts in {plays['recordings']} recordings"
        yield f"people: {len(finishes)} of {attempts} finished{best}"
        for spot in plays["places"][:_PLACES_SHOWN]:
            yield f"people: {spot['kind']} at {place(spot['position'])}, {spot['count']}×"
        yield from (f"note: a recording was left out: {problem}" for problem in plays["skipped"])
