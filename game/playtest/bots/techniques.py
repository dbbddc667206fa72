"""The kinds of move that the bots know.

To teach them another, add a `Technique` to `TECHNIQUES`. The search aims it wherever its `reach` says that it may
get, and the route's bot tries it where the others fail.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from controller import Flight, Intent

from ...config.schema import Feel
from ...sim.reach import gap_flown, hand_height, lip_height, longest_flight, longest_gap, time_to_land, top_speed
from . import acrobatics

if TYPE_CHECKING:
    from .pilot import Pilot

SPRINT, RUN, WALK, FITTED = 1.5, 1.0, 0.6, 0.0
"""Paces. FITTED is the speed at which a jump from the edge comes down on the target with no steering."""

_STEP_ACROSS = 1.2  # in body radii: the crack that is walked over
_MOST_KICKS = 5  # Walls may allow any number, so this is only how far up the search looks.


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
    on_ground: Callable[[Pilot, Intent], Intent] | None = None
    """The same for each tick before the jump. It jumps by holding that button."""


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


def _in_the_air(
    name: str,
    is_on: Callable[[Feel], bool],
    reach: Callable[[Feel, float], float],
    last: str = "",
    on_ground: Callable[[Pilot, Intent], Intent] | None = None,
    jump_ats: tuple[float, float] = (0.0, 0.9),
) -> Technique:
    """A jump that goes on with other moves. Its `knack` is how far the flight counts on catching a ledge."""
    first, second = jump_ats
    return Technique(
        name,
        lambda feel: feel.jump.height > 0 and is_on(feel),
        reach,
        jumps=True,
        styles=(Style(name, SPRINT, first), Style(name, RUN, second), Style(name, SPRINT, second, run_up=True)),
        at_the_limit=(Style(name, SPRINT, 0.0, late=True, run_up=True, knack=1.0),),
        in_air=partial(acrobatics.fly, last=last or name),
        on_ground=on_ground,
    )


def _with_all(feel: Feel, rise: float) -> float:
    return longest_flight(feel, rise, air_jumps=feel.jump.air_jumps, dash=feel.dash.distance > 0)


def _strafe_reach(feel: Feel, rise: float) -> float:
    """The gap that a strafe jump crosses. Each tick's push adds the same to the square of the speed."""
    move, rate, speed = feel.move, feel.simulation.tick_rate, top_speed(feel, sprint=True)
    limit, gap = move.air_speed or move.speed, longest_gap(feel, sprint=True, rise=rise)
    push = min(limit, move.air_acceleration / rate)
    return gap * min(move.max_speed, sqrt(speed**2 + push * (2 * limit - push) * rate * gap / speed / 2)) / speed


def _dash_jump_reach(feel: Feel, rise: float) -> float:
    dash, gap = feel.dash, _with_all(feel, rise)
    gain = min(feel.move.max_speed, dash.jump_speed * dash.distance / dash.duration) - top_speed(feel, sprint=True)
    return gap and gap + max(0.0, gain) * 0.8 * Flight.of(feel).duration


def _kick_reach(feel: Feel, rise: float) -> float:
    """The gap that kicks cross, if walls are in just the right places.

    They go further or much higher, and seldom both.
    """
    further = _with_all(feel, rise - feel.jump.height)
    higher = longest_flight(feel, max(rise - _MOST_KICKS * feel.jump.height, feel.jump.height + hand_height(feel) / 2))
    return max(further and further + longest_gap(feel, sprint=False), higher)


def _skid_reach(feel: Feel, rise: float) -> float:
    flight, skid = Flight.of(feel), feel.skid
    needed = rise - max(lip_height(feel), hand_height(feel))
    seconds = time_to_land(flight, flight.take_off_speed * sqrt(skid.jump_height), needed, feel.jump.hang)
    return gap_flown(feel, max(0.5, skid.jump_speed) * feel.move.speed, seconds) if seconds else 0.0


TECHNIQUES = [
    WALKING,
    JUMPING,
    _in_the_air(acrobatics.LEDGE_GRAB, lambda feel: feel.climb.ledges, longest_flight),
    _in_the_air(acrobatics.STRAFE_JUMP, lambda feel: feel.move.air_gain, _strafe_reach),
    _in_the_air(
        acrobatics.AIR_JUMP,
        lambda feel: feel.jump.air_jumps > 0,
        lambda feel, rise: longest_flight(feel, rise, air_jumps=feel.jump.air_jumps),
    ),
    _in_the_air(acrobatics.DASH, lambda feel: feel.dash.distance > 0, _with_all),
    _in_the_air(
        "slide jump",
        lambda feel: feel.crouch_slide.start_speed > 0,
        longest_flight,
        acrobatics.DASH,
        acrobatics.slide_downhill,
    ),
    _in_the_air(
        "skid jump",
        lambda feel: feel.skid.deceleration > 0 and feel.skid.jump_height > 1,
        _skid_reach,
        acrobatics.DASH,
        acrobatics.skid_and_jump,
        (0.0, 0.0),
    ),
    _in_the_air(
        "dash jump",
        lambda feel: feel.dash.distance > 0,
        _dash_jump_reach,
        acrobatics.DASH,
        acrobatics.dash_to_the_edge,
        (0.0, 0.0),
    ),
    _in_the_air(
        acrobatics.WALL_KICK,
        lambda feel: feel.jump.wall_kick > 0,
        _kick_reach,
        on_ground=acrobatics.jump_in_a_chimney,
        jump_ats=(0.9, 0.0),
    ),
]
"""The simplest first."""


def techniques_for(feel: Feel) -> list[Technique]:
    return [technique for technique in TECHNIQUES if technique.is_on(feel)]


def technique_of(style: Style) -> Technique:
    return next(technique for technique in TECHNIQUES if technique.name == style.technique)
