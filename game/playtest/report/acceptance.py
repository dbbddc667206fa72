"""Setting aside the findings that a level file accepts."""

from __future__ import annotations

from ...level.accepted import Acceptance
from ...level.model import Level
from ..results import place
from .entry import Entry


def accept_findings(entry: Entry, level: Level) -> None:
    """Move them from the entry's `findings` to its `accepted`, and note each acceptance that is stale."""
    findings, entry["findings"] = entry["findings"], []
    for finding in findings:
        covering = [one for one in level.accepted if _distance(level, one, finding) <= one.radius]
        if covering:
            nearest = min(covering, key=lambda one: _distance(level, one, finding))
            entry["accepted"].append(finding | {"reason": nearest.reason})
        else:
            entry["findings"].append(finding)
    for one in level.accepted:
        looked_for = entry["complete"] and entry["only"] in (None, one.kind)
        if looked_for and all(_distance(level, one, finding) > one.radius for finding in findings):
            entry["notes"].append(_staleness(level, one, entry["findings"]))


def _distance(level: Level, acceptance: Acceptance, finding: Entry) -> float:
    same_kind = finding["kind"] == acceptance.kind
    return level.distance(finding["position"], acceptance.position) if same_kind else float("inf")


def _staleness(level: Level, acceptance: Acceptance, findings: list[Entry]) -> str:
    line = f" on line {acceptance.line}" if acceptance.line else ""
    text = f'the [[accept]]{line} is stale: there is no "{acceptance.kind}" finding near {place(acceptance.position)}'
    apart = [_distance(level, acceptance, finding) for finding in findings if finding["kind"] == acceptance.kind]
    return f"{text}. The nearest is {min(apart):.1f} m away" if apart else f"{text}, so it can be deleted"
