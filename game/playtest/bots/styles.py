"""Which styles to try first, and how to vary one that came close."""

from __future__ import annotations

from math import inf
from random import Random

from controller.vec import add

from ...sim.reach import gap_flown, lip_height, time_to_land
from ..context import Context
from ..survey.patches import FLOOR, POINT
from .acrobatics import techniques_for
from .moves import JUMP, LANDING, WALK, Move, Place, Style

_CRACK = 1.5  # metres, of which the survey's cells may explain most: a gap that may be none
_EASY, _AT_THE_LIMIT = 0.8, 1.15  # shares of a plain jump's length
_SHIFTS, _SHIFT = 0.6, 0.3  # how often a leap's take-off or its place is moved to one side, and the least metres
_SAME = 0.65  # how often a variation keeps each number as it was


def first_styles(context: Context, gap: float, rise: float, kind: int = FLOOR) -> list[tuple[Style, bool]]:
    """Styles for a move from a patch of some kind, the likeliest first, each with whether it takes a run-up."""
    plain, feel = context.plain, context.feel
    falling = time_to_land(context.sim.hero.flight, 0.0, rise - lip_height(feel))
    walks = gap < max(_CRACK, gap_flown(feel, 0.8 * plain.speed, falling or 0.0))
    share = inf if plain.too_high(rise) else gap / float(plain.gap(rise))
    easy = [(Style(JUMP), False), (Style(JUMP, jump_at=1.0, pace=min(1.0, 0.25 + share)), True)]
    utmost = [(Style(JUMP, jump_at=0.0, late=1.0), run_up) for run_up in (False, True)]
    tricks = [
        (Style(name, jump_at=jump_at, late=late, knack=0.5 + late / 10), run_up)
        for jump_at, late, run_up in ((0.9, 0.0, False), (0.0, 1.0, True))
        for name in techniques_for(feel)
    ]
    jumps = [*easy, *utmost, *tricks] if share < _EASY else [*utmost, easy[0], *tricks]
    jumps = jumps if share < _AT_THE_LIMIT else tricks + utmost
    if walks and (rise < feel.body.step_height or kind != FLOOR):
        careful = [(Style(pace=0.4, early=True), False), (Style(crouch=True), False)]
        return [(Style(), False), jumps[0], *careful, *jumps[1:]]
    return [*jumps, (Style(JUMP, pace=0.4, jump_at=1.3, early=True), False), (Style(), True)]


def swerving(rng: Random) -> Style:
    """A jump out to one side and back, as round the end of a wall."""
    return Style(JUMP, rng.uniform(0.35, 1.0), 0.0, rng.random(), side=rng.choice((-1, 1)))


def varied(context: Context, move: Move, rng: Random, boldness: float, longest_wait: float) -> Move:
    """A move much like another. At a `boldness` of 1 its style is all but new."""
    style, spread = move.style, _SHIFT + boldness

    def near(value: float, low: float, high: float, chance: float = 1 - _SAME) -> float:
        if rng.random() > chance + boldness * (1 - chance) / 2:
            return value
        return round(min(high, max(low, value + rng.gauss(0, (high - low) * (0.08 + boldness / 2)))), 3)

    def rarely(chance: float) -> bool:
        return rng.random() < chance * (0.3 + boldness)

    def shifted(place: Place | None) -> Place | None:
        if not place or move.until != LANDING or place.kind not in (FLOOR, POINT) or not rarely(_SHIFTS):
            return place
        return place._replace(point=add(place.point, (rng.gauss(0, spread), rng.gauss(0, spread), 0.0)))

    if move.to is None:
        moment = rng.random() if style.moment is not None and rarely(0.6) else style.moment
        return move.styled(moment=moment, delay=near(style.delay, -1.0, max(1.0, style.delay + 1), 0.8))
    techniques = [WALK, JUMP, JUMP, *2 * techniques_for(context.feel)]
    delay = style.delay and near(style.delay, 0, style.delay + 1)
    style = style._replace(
        technique=rng.choice(techniques) if rarely(0.3) else style.technique,
        pace=1.0 if rarely(0.3) else near(style.pace, 0.15, 1.0, 0.2),
        jump_at=0.0 if rarely(0.25) else near(style.jump_at, 0.0, 1.5),
        late=near(style.late, 0.0, 1.0),
        hold=rng.choice((inf, inf, rng.uniform(0.02, 0.3))) if rarely(0.25) else style.hold,
        delay=rng.choice((0.0, rng.uniform(0, longest_wait))) if longest_wait and rarely(0.8) else delay,
        side=rng.choice((-1, 0, 1)) if rarely(0.2) else style.side,
        overshoot=near(style.overshoot, 0.0, 4.0),
        coasts=style.coasts != rarely(0.1),
        early=style.early != rarely(0.15),
        crouch=style.crouch != rarely(0.06),
        knack=near(style.knack, 0.0, 1.0),
    )
    return move._replace(style=style, to=shifted(move.to), via=shifted(move.via))
