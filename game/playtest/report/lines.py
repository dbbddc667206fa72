"""A report as the terminal shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..results import place
from .entry import Entry, open_questions

_JUMPS_SHOWN = 3
_PLACES_SHOWN = 5


def lines_of(entry: Entry, command: Callable[[Entry, str], str]) -> Iterator[str]:
    """All but the verdict. A line that starts with a space belongs to the one before."""
    if not entry["only"]:
        counts = [f"{entry['reached_area']:,.0f} of {entry['floor_area']:,.0f} m² of floor"]
        for kind in ("collectible", "checkpoint"):
            if reached := [marker["reached"] for marker in entry["markers"] if marker["kind"] == kind]:
                counts.append(f"{sum(reached)} of {counted(len(reached), kind)}")
        yield f"reached {', '.join(counts)}"
    if entry["route_seconds"] is not None:
        yield f"the route takes {entry['route_seconds']:.1f} s"
    if entry["shortcut"]:
        yield f"shortcut: {entry['shortcut']['text']}"
    for number, jump in enumerate(entry["jumps"][:_JUMPS_SHOWN]):
        margins = f"{jump['spare']:.2f} m to spare, and {jump['window']:.2f} s in which to press"
        timing = "" if jump["timing"] is None else f", after setting off within {jump['timing']:.2f} s"
        name = "next hardest" if number else "hardest jump"
        yield f"{name}: from {place(jump['from'])} to {place(jump['to'])}, with {margins}{timing}"
    yield from (f"timed: {stretch['spare']:.1f} s to spare {stretch['text']}" for stretch in entry["stretches"])
    yield from (f"note: {note}" for note in entry["notes"])
    yield from (f"not checked: {question}" for question in entry["unchecked"])
    for finding in entry["accepted"]:
        yield f"accepted: {finding['text']}"
        yield f"    because: {finding['reason']}"
    for finding in entry["findings"]:
        yield finding["text"]
        if finding["recording"]:
            yield f"    watch it: {command(entry, finding['recording'])}"
    if "changes" in entry:
        yield from [f"change: {change['text']}" for change in entry["changes"]] or ["nothing has changed"]
    if "plays" in entry:
        yield from _play_lines(entry["plays"])


def _play_lines(plays: Entry) -> Iterator[str]:
    finishes = plays["finishes"]
    best = f", the best in {finishes[0]:.1f} s" if finishes else ""
    attempts = f"{counted(plays['attempts'], 'attempt')} in {counted(plays['recordings'], 'recording')}"
    yield f"people: {len(finishes)} of {attempts} finished{best}"
    for spot in plays["places"][:_PLACES_SHOWN]:
        yield f"people: {spot['kind']} at {place(spot['position'])}, {spot['count']}×"
    yield from (f"note: {note}" for note in plays["notes"])
    yield from (f"note: a recording was left out: {problem}" for problem in plays["skipped"])


def conclusion(entries: list[Entry], advice: str) -> str:
    """`advice` says how to get the open questions answered."""
    findings, accepted = (sum(len(entry[key]) for entry in entries) for key in ("findings", "accepted"))
    text = counted(findings, "finding") if findings else "No findings"
    text += f", apart from {accepted} accepted" if accepted else ""
    return text + (f", but not everything was checked: {advice}" if any(map(open_questions, entries)) else "")


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
