"""What differs between two playtests of a level. Places are matched by position, since the level may have changed."""

from __future__ import annotations

from math import dist
from typing import Any

import numpy as np

from controller.vec import vec

from ..floor_map import FloorMap
from ..route import place
from ..survey.arrays import Array, PointGrid
from .entry import Entry, point

_LEAST_AREA = 3.0  # m²
_MOST_PLACES = 10
_SAME_MARKER = 1.0  # metres
_SAME_JUMP = 3.5
_SAME_FINDING = 6.0
_LEAST_SPARE = 0.05
_LEAST_WINDOW = 0.03  # seconds


def changes_between(old: Entry, old_floor: FloorMap, new: Entry, new_floor: FloorMap) -> list[dict[str, Any]]:
    """Each has a `kind` of verdict, lost, gained, margin or finding, a `text`, and most have a `position`."""
    changes: list[dict[str, Any]] = []

    def add(kind: str, text: str, position: Any = None, **more: Any) -> None:
        changes.append({"kind": kind, "text": text, "position": None if position is None else point(position), **more})

    if old["verdict"] != new["verdict"]:
        add("verdict", f"the verdict was {old['verdict']}, and is now {new['verdict']}")
    elif old["seconds"] and new["seconds"] and abs(old["seconds"] - new["seconds"]) > 0.1 * old["seconds"]:
        add(
            "verdict",
            f"the quickest finish that was found took {old['seconds']:.1f} s, and now takes {new['seconds']:.1f} s",
        )
    sides = (("lost", old, old_floor, new, new_floor), ("gained", new, new_floor, old, old_floor))
    for kind, this, floor, other, other_floor in sides:
        words = {"lost": "can no longer be reached", "gained": "can now be reached"}[kind]
        words += "" if other["complete"] else " (though one search ran out of effort)"
        for marker in this["markers"]:
            twins = [
                m
                for m in other["markers"]
                if m["kind"] == marker["kind"] and dist(m["position"], marker["position"]) < _SAME_MARKER
            ]
            twins = twins or [
                m for m in other["markers"] if (m["kind"], m["number"]) == (marker["kind"], marker["number"])
            ]
            if marker["reached"] and twins and not twins[0]["reached"]:
                add(
                    kind,
                    f"{marker['kind']} {marker['number']} at {place(marker['position'])} {words}",
                    marker["position"],
                )
        places = [found for found in floor.places(reached_only_in(floor, other_floor)) if found[1] >= _LEAST_AREA]
        for position, area in places[:_MOST_PLACES]:
            add(kind, f"{area:.0f} m² of floor at {place(vec(position))} {words}", position, area=round(area, 1))
        if rest := places[_MOST_PLACES:]:
            add(kind, f"{sum(area for _, area in rest):.0f} m² in {len(rest)} smaller places {words}")
    for jump in new["jumps"]:
        where = f"the jump from {place(jump['from'])}"
        if twin := _same_jump(jump, old["jumps"]):
            if (
                abs(twin["spare"] - jump["spare"]) >= _LEAST_SPARE
                or abs(twin["window"] - jump["window"]) >= _LEAST_WINDOW
            ):
                then, now = (f"{one['spare']:.2f} m and {one['window']:.2f} s" for one in (twin, jump))
                text = f"{where} had {then} to spare, and now has {now}"
                add("margin", text, jump["from"], before=twin["spare"], after=jump["spare"])
        elif old["jumps"] and jump["spare"] < old["jumps"][0]["spare"]:
            add(
                "margin",
                f"{where} is new on the easiest way, with {jump['spare']:.2f} m to spare",
                jump["from"],
                after=jump["spare"],
            )
    for words, this, other in (("new", new, old), ("gone", old, new)):
        for finding in this["findings"]:
            if not any(
                f["kind"] == finding["kind"] and dist(f["position"], finding["position"]) < _SAME_FINDING
                for f in other["findings"]
            ):
                add("finding", f"{words}: {finding['text']}", finding["position"])
    return changes


def _same_jump(jump: Entry, others: list[Entry]) -> Entry | None:
    def apart(other: Entry) -> float:
        return max(dist(other["from"], jump["from"]), dist(other["to"], jump["to"]))

    return min((other for other in others if apart(other) < _SAME_JUMP), key=apart, default=None)


def reached_only_in(floor: FloorMap, other: FloorMap) -> Array:
    """The reached patches of one map near which the other has none."""
    ours, theirs = (np.flatnonzero((side.state > 0) & (side.wall == 0)) for side in (floor, other))
    points, size = floor.position[ours].astype(float), floor.size[ours].astype(float)
    asker, found = PointGrid(other.position[theirs].astype(float), 2.0).near(points, 0.8 * size)
    matched = asker[abs(other.position[theirs[found], 2] - points[asker, 2]) < 0.8 * size[asker]]
    return np.asarray(np.delete(ours, matched))
