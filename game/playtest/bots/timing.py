"""When to set off between two places that move, by arithmetic."""

from __future__ import annotations

import numpy as np

from ...sim.outlook import LONGEST_WAIT
from ..context import Context
from ..survey.arrays import folded, norms
from .moves import Place

_STEP, _MOST_STEPS = 0.05, 1200  # between the moments that are compared, and how many of them there are
_LONGEST_FLIGHT = 3.0  # seconds
_CYCLES = 1.1, 4.0  # how many cycles to look through: where one end moves, and where both do
_COMFORT = 2.5  # More metres to spare than this are not worth waiting for.
_IMPATIENCE = 0.02  # the metres to spare that are given up to set off a second sooner
_HEIGHT_WEIGHT = 4.0  # A metre too high is as bad as this many too far.
_MAY_DO = 1.5  # A moment with this much less to spare than the best may still work.


def seconds_to_wait(context: Context, start: Place, end: Place, lead: float, moment: float) -> float:
    """`lead` is the time from setting off to taking off, and `moment` is as in `Style`."""
    cycles = [context.longest_cycle([place.frame]) for place in (start, end)]
    horizon = min(LONGEST_WAIT, max(cycles) * _CYCLES[all(cycles)]) + _LONGEST_FLIGHT
    step = max(_STEP, horizon / _MOST_STEPS)
    times = lead + np.arange(0, horizon + 2 * step, step)
    here, there = (
        np.array([context.where(place, time) for time in times.tolist()])
        if cycle
        else np.tile(place.point, (len(times), 1))
        for place, cycle in zip((start, end), cycles, strict=True)
    )
    envelope, velocity = context.utmost, np.gradient(here, step, axis=0)
    seconds, lift = np.full(len(times), context.sim.hero.flight.duration), np.maximum(0, velocity[:, 2])
    for _ in range(2):
        later = np.minimum(len(times) - 1, np.arange(len(times)) + np.round(seconds / step).astype(int))
        way = folded(there[later] - here, context.level.wrap)
        seconds = np.minimum(_LONGEST_FLIGHT, envelope.seconds(way[:, 2], envelope.upward + lift))
    distance = norms((way - velocity * seconds[:, None])[:, :2])
    spare = envelope.speed * seconds + envelope.burst - distance - _HEIGHT_WEIGHT * envelope.too_high(way[:, 2], lift)
    spare = np.minimum(spare, _COMFORT) - (norms(way) + abs(way[:, 2])) / 10  # Of easy jumps, a short one is best.
    if not moment:
        return float(times[(spare - _IMPATIENCE * times).argmax()] - lead)
    may_do = times[spare >= min(spare.max() - _MAY_DO, np.quantile(spare, 0.9))]
    return float(may_do[min(len(may_do) - 1, int(moment * len(may_do)))] - lead)
