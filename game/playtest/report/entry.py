"""One level's entry in report.json."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...level.digest import digest_of
from ...level.reader import reference_to
from ...sim.simulation import Order
from ..results import PATH_STEP, Result

FORMAT = 1

Entry = dict[str, Any]


def point(position: Sequence[float]) -> list[float]:
    return [round(float(value), 2) + 0.0 for value in position]


def hundredths(seconds: float) -> float:
    """A time is also shown in tenths, so it must round to the same as before: 89.6499 mustn't become 89.65."""
    nearest = (round(seconds + nudge, 2) for nudge in (0.0, -0.01, 0.01))
    return next(value for value in nearest if round(value, 1) == round(seconds, 1))


def runs_of(result: Result) -> dict[str, tuple[Order, ...]]:
    """The runs that get a recording, by their roles."""
    intents = {"run": result.run, "easiest": result.easiest, "route": result.route}
    intents |= {f"{marker.kind}-{marker.number}": marker.intents for marker in result.markers}
    runs = {role: tuple(map(Order, run)) for role, run in intents.items()}
    runs |= {f"{number}-{finding.kind}": tuple(finding.orders) for number, finding in enumerate(result.findings, 1)}
    return {role: orders for role, orders in runs.items() if orders}


def recordings_of(entry: Entry) -> list[str]:
    """The file names of all the recordings that an entry names."""
    shown = [*entry["markers"], *entry["findings"], *entry.get("accepted", ())]
    names = [entry["run"], entry["easiest"], entry["route"], *(item["recording"] for item in shown)]
    return list(dict.fromkeys(filter(None, names)))


def open_questions(entry: Entry) -> list[str]:
    """What was left unchecked. An undecided verdict is such a question, even if its finding is accepted."""
    return list(entry["unchecked"] or ["whether the level can be finished"] * (entry["verdict"] == "undecided"))


def entry_of(result: Result, recordings: Mapping[str, str]) -> Entry:
    """`recordings` has the file name of each of the `runs_of` the result."""
    level = result.level
    return {
        "name": level.path.stem,
        "title": level.name,
        "level": reference_to(level.path),
        "version": digest_of(level),
        "verdict": result.verdict,
        "summary": result.summary,
        "complete": result.complete,
        "unchecked": list(result.unchecked),
        "run": recordings.get("run"),
        "seconds": result.seconds and hundredths(result.seconds),
        "easiest": recordings.get("easiest"),
        "easiest_seconds": result.easiest_seconds and hundredths(result.easiest_seconds),
        "route": recordings.get("route"),
        "route_seconds": result.route_seconds and hundredths(result.route_seconds),
        "shortcut": result.shortcut and {"text": result.shortcut[0], "position": point(result.shortcut[1])},
        "floor_area": round(result.floor.floor_area, 1),
        "reached_area": round(result.floor.reached_area, 1),
        "jumps": [
            {
                "from": point(jump.start),
                "to": point(jump.end),
                "spare": round(jump.spare, 2),
                "window": round(jump.window, 3),
                "timing": jump.timing and round(jump.timing, 3),
                "during": point(jump.during),
                "technique": jump.technique,
            }
            for jump in result.jumps
        ],
        "stretches": [
            {
                "text": timed.text,
                "from": point(timed.start),
                "to": point(timed.end),
                "spare": round(timed.spare, 2),
                "during": point(timed.during),
            }
            for timed in result.stretches
        ],
        "markers": [
            {
                "kind": marker.kind,
                "number": marker.number,
                "position": point(marker.position),
                "reached": marker.reached,
                "recording": recordings.get(f"{marker.kind}-{marker.number}"),
            }
            for marker in result.markers
        ],
        "findings": [
            {
                "kind": finding.kind,
                "position": point(finding.position),
                "text": finding.text,
                "recording": recordings.get(f"{number}-{finding.kind}"),
                "gap": finding.gap and list(map(point, finding.gap)),
                "try_from": finding.try_from and round(finding.try_from * PATH_STEP, 2),
                "solids": [
                    {"name": str(level.parts[n].source), "box": list(map(point, level.parts[n].bounds)), "part": n}
                    for n in finding.solids
                ],
            }
            for number, finding in enumerate(result.findings, 1)
        ],
        "accepted": [],
        "notes": list(result.notes),
        "ticks": result.ticks,
    }
