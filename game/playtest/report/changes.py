"""What differs between two playtests of a level. Places are matched by position, since the level may have changed."""

from __future__ import annotations

from collections.abc import Iterator
from math import dist
from typing import Any

import numpy as np

from controller.vec import vec

from ..floor_map import FloorMap
from ..results import place
from ..survey.arrays import Array, PointGrid
from .entry import Entry, point

_LEAST_AREA = 3.0  # m²
_LEAST_TIME_SHARE = 0.1  # A finish whose time differs by less than this share hasn't changed.
_MOST_PLACES = 10
_SAME_MARKER = 1.0  # metres
_SAME_JUMP = 3.5
_SAME_FINDING = 6.0
_LEAST_SPARE = 0.05
_LEAST_WINDOW = 0.03  # seconds


Change = dict[str, Any]
"""It has a `kind` of verdict, lost, gained, margin or finding, a `text`, and a `position` that may be None."""


def changes_between(old: Entry, old_floor: FloorMap, new: Entry, new_floor: FloorMap) -> list[Change]:
    if old["only"] or new["only"]:  # One of them has nothing else to compare.
        return list(_verdict_changes(old, new, times=False))
    return [
        *_verdict_changes(old, new, times=True),
        *_reach_changes("lost", old, old_floor, new, new_floor),
        *_reach_changes("gained", new, new_floor, old, old_floor),
        *_margin_changes(old["jumps"], new["jumps"]),
        *_findings_only_in(new, old, "new"),
        *_findings_only_in(old, new, "gone"),
    ]


def _change(kind: str, text: str, position: Any = None, **more: Any) -> Change:
    return {"kind": kind, "text": text, "position": None if position is None else point(position), **more}


def _verdict_changes(old: Entry, new: Entry, *, times: bool) -> Iterator[Change]:
    then, now = old["seconds"], new["seconds"]
    if old["verdict"] != new["verdict"]:
        yield _change("verdict", f"the verdict was {old['verdict']}, and is now {new['verdict']}")
    elif times and then and now and abs(then - now) > _LEAST_TIME_SHARE * then:
        yield _change("verdict", f"the quickest finish that was found took {then:.1f} s, and now takes {now:.1f} s")


def _reach_changes(kind: str, this: Entry, floor: FloorMap, other: Entry, other_floor: FloorMap) -> Iterator[Change]:
    """The markers and the floor that are reached in one playtest, and not in the other."""
    words = "can no longer be reached" if kind == "lost" else "can now be reached"
    words += "" if other["complete"] else " (though one playtest was incomplete)"
    for marker in this["markers"]:
        twin = _same_marker(marker, other["markers"])
        if marker["reached"] and twin and not twin["reached"]:
            name = f"{marker['kind']} {marker['number']} at {place(marker['position'])}"
            yield _change(kind, f"{name} {words}", marker["position"])
    places = [found for found in floor.places(reached_only_in(floor, other_floor)) if found[1] >= _LEAST_AREA]
    for position, area in places[:_MOST_PLACES]:
        yield _change(kind, f"{area:.0f} m² of floor at {place(vec(position))} {words}", position, area=round(area, 1))
    if rest := places[_MOST_PLACES:]:
        yield _change(kind, f"{sum(area for _, area in rest):.0f} m² in {len(rest)} smaller places {words}")


def _margin_changes(old: list[Entry], new: list[Entry]) -> Iterator[Change]:
    """The jumps whose margins have changed, and new ones that are harder than any before."""
    for jump in new:
        where, spare = f"the jump from {place(jump['from'])}", jump["spare"]
        if twin := _same_jump(jump, old):
            if abs(twin["spare"] - spare) >= _LEAST_SPARE or abs(twin["window"] - jump["window"]) >= _LEAST_WINDOW:
                then, now = (f"{one['spare']:.2f} m and {one['window']:.2f} s" for one in (twin, jump))
                text = f"{where} had {then} to spare, and now has {now}"
                yield _change("margin", text, jump["from"], before=twin["spare"], after=spare)
        elif old and spare < old[0]["spare"]:
            text = f"{where} is new on the easiest way, with {spare:.2f} m to spare"
            yield _change("margin", text, jump["from"], after=spare)


def _findings_only_in(this: Entry, other: Entry, label: str) -> Iterator[Change]:
    known = [*other["findings"], *other["accepted"]]
    for finding in (*this["findings"], *this["accepted"]):
        alike = (found["position"] for found in known if found["kind"] == finding["kind"])
        if not any(dist(position, finding["position"]) < _SAME_FINDING for position in alike):
            yield _change("finding", f"{label}: {finding['text']}", finding["position"])


def _same_marker(marker: Entry, others: list[Entry]) -> Entry | None:
    """The one of its kind at the same place, or else the one with the same number."""
    alike = [other for other in others if other["kind"] == marker["kind"]]
    twins = [other for other in alike if dist(other["position"], marker["position"]) < _SAME_MARKER]
    twins = twins or [other for other in alike if other["number"] == marker["number"]]
    return twins[0] if twins else None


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
