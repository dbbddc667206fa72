"""The stretches of a run that have to be done before a timer runs out, and how much time each has to spare."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..sim.outlook import Fact
from .context import Context
from .results import PATH_STEP, TimedStretch
from .runs import Run
from .survey.arrays import raised
from .targets import volume_of

_PASSES_WITHIN = 1.5  # A run that stays further than this from a solid didn't need it.
_STILL_BESIDE = 0.5  # It has passed the solid once it is this much further off than at its nearest.
_SAME_TIMER = 0.05  # Two facts that lapse within this of each other hang on the same timer.
_SAME_PASS = 0.5  # seconds. The two leaves of a door make one stretch.


def timed_stretches(context: Context, run: Run) -> list[TimedStretch]:
    """The tightest first."""
    kept: list[tuple[Fact, TimedStretch]] = []
    for timer, stretch in sorted(_passes(context, run), key=lambda found: found[1].spare):
        if not any(one == timer and abs(other.during[1] - stretch.during[1]) < _SAME_PASS for one, other in kept):
            kept.append((timer, stretch))
    return [stretch for _, stretch in kept]


def _passes(context: Context, run: Run) -> Iterator[tuple[Fact, TimedStretch]]:
    """A solid is on a timer if a fact about it lapses along with one that is about no solid, such as a switch's."""
    solids = {part.key: part for frame in context.frames[1:] for part in frame.parts}
    middles = raised(np.array(run.path), context.feel.body.height / 2)
    for fact in dict.fromkeys(fact for facts in run.passing for fact in facts if fact.subject in solids):
        part, holds = solids[fact.subject], [fact in facts for facts in run.passing]
        for indices in (list(group) for is_on, group in groupby(range(len(holds)), holds.__getitem__) if is_on):
            distances = volume_of(part).distances(middles[indices])
            last = indices[int(np.flatnonzero(distances <= distances.min() + _STILL_BESIDE)[-1])]
            facts, spare = run.passing[last], run.passing[last][fact]
            timers = [one for one in facts if one.subject not in solids and abs(facts[one] - spare) < _SAME_TIMER]
            if timers and distances.min() < _PASSES_WITHIN:
                text, during = f"past {part.source} while {timers[0].text}", (indices[0] * PATH_STEP, last * PATH_STEP)
                yield timers[0], TimedStretch(text, run.path[indices[0]], run.path[last], spare, during)
