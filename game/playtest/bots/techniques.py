"""The kinds of move that the bots know.

To teach them another, add a `Technique` to `TECHNIQUES`. The search aims it wherever its `reach` says that it may
get, and the route's bot tries it where the others fail.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from controller import Flight, Intent

from ...config.schema import Feel
from ...sim.reach import gap_flown, lip_height, longest_gap, time_to_land, top_speed

if TYPE_CHECKING:
    from .pilot import Pilot

SPRINT, RUN, WALK, FITTED = 1.5, 1.0, 0.6, 0.0
"""Paces. FITTED is the speed at which a jump from the edge comes down on the target with no steering."""

_STEP_ACROSS = 1.2  # in body radii: the crack that is walked over


class Style(NamedTuple):
    """One way to play a move."""

    technique: str = "walk"
    pace: float = RUN
    jump_at: float = 0.9  # Jump once the target is within this share of a jump's length, and at an edge in any case.
    late: bool = False  # Use coyote time at the edge.
    run_up: bool = False  # Start as far back as it takes to reach full speed.
    crouch: bool = False
    hold: float = 99.0  # seconds for which jump is held
    bend: float = 0.0  # metres to the right to aim for the first half of the way, to get round a corner
    early: bool = False  # In a fall, get over the target at once, since things may be in the way further down.
    knack: float = 0.0  # for a technique's own use, such as when to press its button


class Technique(NamedTuple):
    name: str
    is_on: Callable[[Feel], bool]
    reach: Callable[[Feel, float], float]
    """The widest gap that it crosses to a top this much higher, or 0 where that is too high."""
    jumps: bool
    """Whether it starts with a jump."""
    styles: tuple[Style, ...]
    """The ways to try it, the likeliest first."""
    at_the_limit: tuple[Style, ...] = ()
    """The ways to try first where it has little to spare."""
    in_air: Callable[[Pilot, Intent], Intent] | None = None
    """Changes the pilot's controls in each tick of flight, to press the technique's own buttons."""


def _walk_reach(feel: Feel, rise: float) -> float:
    crack = _STEP_ACROSS * feel.body.radius if rise <= feel.body.step_height else 0.0
    seconds = time_to_land(Flight.of(feel), 0.0, rise - lip_height(feel))
    return max(crack, gap_flown(feel, top_speed(feel, sprint=True), seconds) if seconds else 0.0)


WALKING = Technique(
    "walk",
    lambda feel: True,
    _walk_reach,
    jumps=False,
    styles=(Style(), Style(crouch=True), Style(pace=WALK, early=True), Style(pace=SPRINT, run_up=True)),
    at_the_limit=(Style(pace=SPRINT, run_up=True),),
)
JUMPING = Technique(
    "jump",
    lambda feel: feel.jump.height > 0,
    lambda feel, rise: longest_gap(feel, sprint=True, rise=rise),
    jumps=True,
    styles=(
        Style("jump", SPRINT, 0.85),
        Style("jump", FITTED, 1.0, run_up=True),
        Style("jump", SPRINT, 0.0, late=True, run_up=True),
        Style("jump", WALK, 1.3, early=True),
        Style("jump", SPRINT, 0.5, run_up=True, hold=0.05),
        Style("jump", RUN, 1.2, crouch=True),
    ),
    at_the_limit=(Style("jump", SPRINT, 0.0, late=True, run_up=True), Style("jump", SPRINT, 1.0, run_up=True)),
)

TECHNIQUES = [WALKING, JUMPING]
"""The simplest first."""


def techniques_for(feel: Feel) -> list[Technique]:
    return [technique for technique in TECHNIQUES if technique.is_on(feel)]


def technique_of(style: Style) -> Technique:
    return next(technique for technique in TECHNIQUES if technique.name == style.technique)
