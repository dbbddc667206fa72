"""The stretches of a run that have to be done before a timer runs out, and how much time each has to spare."""

from __future__ import annotations

from itertools import groupby

import numpy as np

from .context import Context
from .results import PATH_STEP, TimedStretch
from .runs import Run
from .targets import volume_of

_PASSES_WITHIN = 3.0  # A run that stays further than this from a solid didn't need it.
_SAME_TIMER = 0.05  # Two facts that lapse within this of each other hang on the same timer.


def timed_stretches(context: Context, run: Run) -> list[TimedStretch]:
    """A solid is on a timer if a fact about it lapses along with one that is about no solid, such as a switch's."""
    solids, stretches = {part.key: part for frame in context.frames[1:] for part in frame.parts}, []
    for fact in dict.fromkeys(fact for facts in run.passing for fact in facts if fact.subject in solids):
        part = solids[fact.subject]
        is_on = [fact in facts for facts in run.passing]
        for holds, group in groupby(range(len(is_on)), is_on.__getitem__):
            indices = list(group)
            points = np.array(run.path)[indices] + (0, 0, context.feel.body.height / 2)
            distances = volume_of(part).distances(points)
            last = indices[int(np.flatnonzero(distances <= distances.min() + 0.5)[-1])]
            facts = run.passing[last]
            timers = [
                other
                for other in facts
                if holds and other.subject not in solids and abs(facts[other] - facts[fact]) < _SAME_TIMER
            ]
            if timers and distances.min() < _PASSES_WITHIN:
                text = f"past {part.source} while {timers[0].text}"
                during = (indices[0] * PATH_STEP, last * PATH_STEP)
                stretches.append(TimedStretch(text, run.path[indices[0]], run.path[last], facts[fact], during))
    return sorted(stretches, key=lambda stretch: stretch.spare)
