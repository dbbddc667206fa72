"""One level's entry in report.json, and saving it with its recordings and its map."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from controller import Intent

from ... import files
from ...config.schema import Feel
from ...level.digest import digest_of
from ...level.reader import reference_to
from ...sim.recording import recording_text
from ...sim.simulation import Order
from ..results import Result

FORMAT = 1

Entry = dict[str, Any]


def point(position: Sequence[float]) -> list[float]:
    return [round(float(value), 2) + 0.0 for value in position]


def entry_of(result: Result, stem: str, feel: Feel, folder: Path | None) -> Entry:
    """The files that it names are saved in `folder`, with names that start with `stem`."""
    level, saved = result.level, dict[int, str]()

    def save(suffix: str, orders: Sequence[Order] | Sequence[Intent]) -> str | None:
        if not orders or not folder:
            return None
        if id(orders) not in saved:
            saved[id(orders)] = f"{stem}-{suffix}.toml"
            text = recording_text(feel, [item if isinstance(item, Order) else Order(item) for item in orders])
            files.save(folder / saved[id(orders)], text)
        return saved[id(orders)]

    stored = {"format": FORMAT, "patches": result.floor.stored()}
    stored |= {"run": list(map(point, result.path)), "route": list(map(point, result.route_path))}
    if folder:
        files.save(folder / f"{stem}-map.json", json.dumps(stored, separators=(",", ":")))
    return {
        "name": level.path.stem,
        "title": level.name,
        "level": reference_to(level.path),
        "version": digest_of(level),
        "verdict": result.verdict,
        "summary": result.summary,
        "complete": result.complete,
        "run": save("run", result.run),
        "seconds": result.seconds and round(result.seconds, 2),
        "easiest": save("easiest", result.easiest),
        "route": save("route", result.route),
        "route_seconds": result.route_seconds and round(result.route_seconds, 2),
        "shortcut": result.shortcut and {"text": result.shortcut[0], "position": point(result.shortcut[1])},
        "floor_area": round(result.floor.floor_area, 1),
        "reached_area": round(result.floor.reached_area, 1),
        "jumps": [
            {
                "from": point(jump.start),
                "to": point(jump.end),
                "spare": round(jump.spare, 2),
                "window": round(jump.window, 3),
                "technique": jump.technique,
            }
            for jump in result.jumps
        ],
        "markers": [
            {
                "kind": marker.kind,
                "number": marker.number,
                "position": point(marker.position),
                "reached": marker.reached,
                "recording": save(f"{marker.kind}-{marker.number}", marker.intents),
            }
            for marker in result.markers
        ],
        "findings": [
            {
                "kind": finding.kind,
                "position": point(finding.position),
                "text": finding.text,
                "recording": save(f"{number}-{finding.kind}", finding.orders),
            }
            for number, finding in enumerate(result.findings, 1)
        ],
        "notes": result.notes,
        "map": f"{stem}-map.json",
        "ticks": result.ticks,
    }
