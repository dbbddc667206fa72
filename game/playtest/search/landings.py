"""Finding the patch at which each try ended."""

from __future__ import annotations

from math import dist

import numpy as np

from controller.vec import Vec, Z, along, vec

from ..bots.moves import DIED, LAUNCHED, LOST
from ..bots.pilot import Place
from ..survey.atlas import Atlas
from ..survey.frames import STATIC
from ..survey.patches import FLOOR, WALL, Patches
from .graph import DEATH
from .tries import NO_START, Outcome

_SAME_LAUNCH = 1.6  # in metres, and in metres a second


class Landings:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.context = atlas, atlas.context
        self.launches: list[tuple[int, Vec, Vec]] = []
        """The patch, the position and the velocity of each launch by a pad, a bounce or an updraft."""

    def locate(self, outcomes: list[Outcome]) -> list[int | None]:
        """The patch at which each try ended. Where there is none, one is added."""
        atlas = self.atlas
        points = np.array([outcome.end.point for outcome in outcomes]).reshape(-1, 3)
        frames, kinds = np.array([o.frame for o in outcomes], int), np.array([o.end.kind for o in outcomes], int)
        added: list[tuple[Place, int]] = []
        goal = self.context.marker_numbers.get(("goal", 0))
        ends: list[int | None] = []
        for outcome, nearby in zip(outcomes, atlas.nearby(points, frames, kinds), strict=True):
            end, new = outcome.end, len(atlas.patches) + len(added)
            if outcome.how in (NO_START, LOST, DIED):
                ends.append(DEATH if outcome.how == DIED or (outcome.how == LOST and goal in outcome.touches) else None)
                continue
            if outcome.how == LAUNCHED:
                same = (p for p, at, v in self.launches if max(dist(at, end.point), dist(v, end.normal)) < _SAME_LAUNCH)
                patch = next(same, None)
                if (
                    patch is None
                    and sum(dist(at, end.point) < 4 and v[2] > end.normal[2] - 1 for _, at, v in self.launches) > 3
                ):
                    ends.append(None)
                    continue
                if patch is None:
                    self.launches.append((new, end.point, end.normal))
            else:
                patch = next((row for row in nearby if self._adjoins(outcome, row)), None)
                twins = (
                    n
                    for n, (p, f) in enumerate(added)
                    if f == outcome.frame and p.kind == end.kind and dist(p.point, end.point) < 0.5
                )
                patch = next((len(atlas.patches) + n for n in twins), None) if patch is None else patch
            if patch is None:
                added.append((end, outcome.frame))
            ends.append(new if patch is None else patch)
        if added:
            patches = Patches.at([place.point for place, _ in added], FLOOR)
            patches.kind[:], patches.frame[:] = [place.kind for place, _ in added], [frame for _, frame in added]
            patches.normal[:] = [place.normal for place, _ in added]
            for row, (place, frame) in enumerate(added):
                scenery = self.context.scenery(frame)
                patches.low[row] = place.kind == FLOOR and scenery.blocked(
                    along(place.point, Z, scenery.knee), along(place.point, Z, scenery.head - 0.02)
                )
            atlas.add(patches)
        return ends

    def _adjoins(self, outcome: Outcome, patch: int) -> bool:
        """Whether a body at rest where a try ended is as good as at a patch."""
        scenery, start = self.context.scenery(outcome.frame), outcome.end.point
        end = vec(self.atlas.patches.position[patch].tolist())
        if dist(start, end) < 0.35 or (outcome.frame != STATIC and dist(start, end) < 0.8):
            return True
        if outcome.end.kind == WALL:
            chest = self.context.feel.climb.center_height
            facing = float(self.atlas.patches.normal[patch] @ outcome.end.normal) > 0.3
            return facing and not scenery.blocked(along(start, Z, chest), along(end, Z, chest))
        if patch >= self.atlas.surveyed:
            return dist(start, end) < 0.9 and abs(start[2] - end[2]) < 0.4
        near = dist(start, end) < 0.9 and abs(start[2] - end[2]) < scenery.step
        open_line = not scenery.blocked(along(start, Z, scenery.knee), along(end, Z, scenery.knee))
        return open_line and (near or scenery.has_ground(start, end))
