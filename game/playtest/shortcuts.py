"""Whether the quickest way skips much of what the designer meant."""

from __future__ import annotations

import numpy as np

from controller.vec import Vec, vec

from .results import Result, place
from .survey.arrays import folded, norms

_BESIDE = 5.0  # A run that comes this near a point of the route has not skipped it.
_MUCH = 0.25  # of the route's length
_QUICKER = 0.85  # of the route's time
_BEATS_GOLD = 0.75  # of the gold time. A bot beats a person by a little on any way.


def shortcut_of(result: Result) -> tuple[str, Vec] | None:
    """A description of the shortcut, and where it starts. None if the quickest way is much like the intended one."""
    level, seconds, facts = result.level, result.seconds or 0.0, []
    path, at = np.array(result.path), level.spawn.position
    if result.route_seconds and seconds < _QUICKER * result.route_seconds:
        route = np.array(result.route_path)
        skipped = np.array([norms(folded(path - point, level.wrap)).min() > _BESIDE for point in route[1:]])
        lengths = norms(folded(np.diff(route, axis=0), level.wrap)).clip(0, 10)
        if (share := lengths[skipped].sum() / max(lengths.sum(), 1e-9)) > _MUCH:
            stretches = np.cumsum(~skipped)
            longest = np.flatnonzero(skipped & (stretches == np.bincount(stretches, lengths * skipped).argmax()))
            at, back = (
                vec(path[norms(folded(path - route[i], level.wrap)).argmin()]) for i in (longest[0], longest[-1] + 1)
            )
            facts.append(
                f"skips {share:.0%} of the route, which takes {result.route_seconds:.1f} s;"
                f" its longest cut is from {place(at)} to {place(back)}"
            )
    if level.medals and seconds < _BEATS_GOLD * level.medals[0]:
        facts.append(f"takes {seconds / level.medals[0]:.0%} of the gold time of {level.medals[0]:g} s")
    return (f"the quickest way {', and it '.join(facts)}", at) if facts else None
