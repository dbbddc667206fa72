"""Whether the settings let a player get from one point to another with a single jump."""

from __future__ import annotations

from typing import NamedTuple

from ..config.schema import Feel
from .reach import hand_height, highest_ledge, lip_height, longest_flight, longest_gap

_TIGHT = 0.85  # A gap longer than this share of the longest needs a late jump.


class Verdict(NamedTuple):
    possible: bool
    text: str


def judge_jump(feel: Feel, across: float, up: float) -> Verdict:
    """Judge a jump between the edges of two level floors, with a full run-up and nothing in the way.

    Ledge grabs, air jumps and a dash in the air count, where the settings allow them. Moves that depend on the
    surroundings or on built-up speed, such as wall kicks, do not.
    """
    highest = highest_ledge(feel) + feel.jump.air_jumps * feel.jump.height
    if up > highest:
        return Verdict(False, f"Too high to jump, by {up - highest:.2f} m")
    caught = max(0.0, hand_height(feel) - lip_height(feel))
    run, sprint = (longest_gap(feel, sprint=sprint, rise=up - caught) for sprint in (False, True))
    if across > sprint or up > highest_ledge(feel):
        return _judge_with_air_moves(feel, across, up, sprint)
    how, longest = ("running", run) if across <= run else ("sprinting", sprint)
    late = "late " if across > _TIGHT * longest else ""
    return Verdict(True, f"A {late}{how} jump makes it, with {longest - across:.2f} m to spare")


def _judge_with_air_moves(feel: Feel, across: float, up: float, longest: float) -> Verdict:
    """Judge a gap that is beyond `longest`, the reach of a plain jump. The fewest moves that cross it are named."""
    most = feel.jump.air_jumps
    for air_jumps, dash in ((most, False), (0, True), (most, True)):
        if (dash and not feel.dash.distance) or not (dash or air_jumps):
            continue
        reach = longest_flight(feel, up, air_jumps=air_jumps, dash=dash)
        if reach and across <= reach:
            moves = ["an air jump" if air_jumps == 1 else "air jumps"] * bool(air_jumps) + ["a dash"] * dash
            return Verdict(True, f"A jump with {' and '.join(moves)} makes it, by about {reach - across:.1f} m")
        longest = max(longest, reach)
    return Verdict(False, f"Too far to jump, by {across - longest:.2f} m")
