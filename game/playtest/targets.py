"""Targets: all that the bots try to touch. They are the markers, and whatever else acts on the player."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from controller import Pose
from controller.vec import ZERO, Vec

from ..level.markers import MARKERS
from ..level.model import Level, Part
from ..sim.outlook import Ball, Influence
from ..sim.simulation import Progress
from ..sim.triggers import region_of
from .survey.arrays import Array, norms, placed
from .survey.frames import CORNERS

GOAL, COLLECTIBLE, CHECKPOINT, GATE = MARKER_KINDS = "goal", "collectible", "checkpoint", "gate"


class Target(NamedTuple):
    kind: str  # one of MARKER_KINDS, or else empty
    number: int  # among the level's markers of that kind
    name: str
    source: Part | Ball
    position: Vec  # as the level file gives it
    influence: Influence | None = None

    @property
    def changes_play(self) -> bool:
        return self.kind in (GOAL, GATE) or self.influence is not None

    @property
    def leads_away(self) -> bool:
        one = self.influence
        return self.kind == GATE or bool(one and (one.leads_to or one.upward or one.speed))

    @property
    def is_plate(self) -> bool:
        return bool(
            self.influence and self.influence.sets and isinstance(self.source, Part) and self.source.finish.collide
        )

    def is_touched(self, progress: Progress, gate: int) -> bool:
        """Whether a run that has ended so has touched this marker."""
        if self.kind == GOAL:
            return progress.finished
        if self.kind == CHECKPOINT:
            return self.number in progress.visited
        return (
            self.number in progress.collected if self.kind == COLLECTIBLE else (self.kind, self.number) == (GATE, gate)
        )


def targets_of(level: Level, influences: Sequence[Influence]) -> list[Target]:
    """The goal comes first, if there is one."""
    targets, others = [], [one for one in influences if not (one.kills or one.carries)]
    for kind in MARKER_KINDS:
        for number, marker in enumerate(MARKERS[kind].of(level)):
            source, name = region_of(marker, MARKERS[kind].lift), "the goal" if kind == GOAL else f"{kind} {number + 1}"
            own = next((one for one in others if volume_of(one.source) == volume_of(source)), None)
            others = [one for one in others if one is not own]
            targets.append(Target(kind, number, name, source, marker.position, own))
    return targets + [Target("", -1, one.name, one.source, volume_of(one.source).pose.origin, one) for one in others]


class Volume(NamedTuple):
    """A box with rounded corners that holds a part or a marker's trigger, where the level file puts that."""

    pose: Pose
    extent: Vec
    radius: float

    @property
    def bounds(self) -> tuple[Array, Array]:
        corners = placed(CORNERS * self.extent, self.pose)
        return corners.min(0) - self.radius, corners.max(0) + self.radius

    def nearest(self, point: Array) -> Array:
        """Of the box, without its rounding."""
        local = (point - self.pose.origin) @ np.array(self.pose[1:]).T
        return placed(local.clip(-np.array(self.extent), self.extent), self.pose)

    def distances(self, points: Array) -> Array:
        local = (points - self.pose.origin) @ np.array(self.pose[1:]).T
        return norms(np.maximum(0, abs(local) - self.extent)) - self.radius


def volume_of(source: Part | Ball) -> Volume:
    if isinstance(source, Part):
        return Volume(source.pose, source.shape.extent, 0.0)
    return Volume(Pose(source.centre), ZERO, source.radius)
