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
            if outcome.how == DIED or (outcome.how == LOST and goal in outcome.touches):
                ends.append(DEATH)
            elif outcome.how in (NO_START, LOST):
                ends.append(None)
            elif outcome.how == LAUNCHED:
                ends.append(self._launch_patch(outcome, added))
            else:
                ends.append(self._resting_patch(outcome, nearby, added))
        if added:
            atlas.add(self._patches_at(added))
        return ends

    def _launch_patch(self, outcome: Outcome, added: list[tuple[Place, int]]) -> int | None:
        """The patch of the same launch, or a new one. None where several as strong are already known nearby."""
        point, velocity = outcome.end.point, outcome.end.normal
        for patch, other_point, other_velocity in self.launches:
            if max(dist(other_point, point), dist(other_velocity, velocity)) < _SAME_LAUNCH:
                return patch
        if sum(dist(at, point) < 4 and other[2] > velocity[2] - 1 for _, at, other in self.launches) > 3:
            return None
        patch = self._add(outcome, added)
        self.launches.append((patch, point, velocity))
        return patch

    def _resting_patch(self, outcome: Outcome, nearby: list[int], added: list[tuple[Place, int]]) -> int:
        """One of the nearby patches, or one that was added for an earlier try, or else a new one."""
        for patch in nearby:
            if self._adjoins(outcome, patch):
                return patch
        for patch, (place, frame) in enumerate(added, len(self.atlas.patches)):
            if frame == outcome.frame and place.kind == outcome.end.kind and dist(place.point, outcome.end.point) < 0.5:
                return patch
        return self._add(outcome, added)

    def _add(self, outcome: Outcome, added: list[tuple[Place, int]]) -> int:
        """Returns the number that the patch will have, once `added` has gone into the atlas."""
        added.append((outcome.end, outcome.frame))
        return len(self.atlas.patches) + len(added) - 1

    def _patches_at(self, places: list[tuple[Place, int]]) -> Patches:
        patches = Patches.at([place.point for place, _ in places], FLOOR)
        for row, (place, frame) in enumerate(places):
            scenery = self.context.scenery(frame)
            knee, head = along(place.point, Z, scenery.knee), along(place.point, Z, scenery.head - 0.02)
            patches.kind[row], patches.frame[row], patches.normal[row] = place.kind, frame, place.normal
            patches.low[row] = place.kind == FLOOR and scenery.blocked(knee, head)
        return patches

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
