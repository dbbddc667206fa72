"""Whether the settings let a player get from one point to another with a single jump."""

from __future__ import annotations

from typing import NamedTuple

from ..config.schema import Feel
from .reach import hand_height, highest_ledge, lip_height, longest_gap

_TIGHT = 0.85  # A gap longer than this share of the longest needs a late jump.


class Verdict(NamedTuple):
    possible: bool
    text: str


def judge_jump(feel: Feel, across: float, up: float) -> Verdict:
    """Judge a jump between the edges of two level floors, with a full run-up and nothing in the way."""
    if up > highest_ledge(feel):
        return Verdict(False, f"Too high to jump, by {up - highest_ledge(feel):.2f} m")
    caught = max(0.0, hand_height(feel) - lip_height(feel))
    run, sprint = (longest_gap(feel, sprint=sprint, rise=up - caught) for sprint in (False, True))
    if across > sprint:
        return Verdict(False, f"Too far to jump, by {across - sprint:.2f} m")
    how, longest = ("running", run) if across <= run else ("sprinting", sprint)
    late = "late " if across > _TIGHT * longest else ""
    return Verdict(True, f"A {late}{how} jump makes it, with {longest - across:.2f} m to spare")
