"""What a player can touch in a level, in one list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from controller import Flight
from controller.vec import Vec, Z, along

from ...config.schema import Feel
from ...level.model import Collectible, Gate, Level, Pad, Spot

_UPDRAFT = 0.5  # of gravity: a wind that lifts this much is worth flying into


class Marker(NamedTuple):
    kind: str  # a trigger's kind, or "updraft"
    number: int  # among those of its kind
    centre: Vec
    radius: float
    position: Vec  # as the level file gives it


def markers_of(level: Level, feel: Feel) -> list[Marker]:
    kinds: tuple[tuple[str, Sequence[Pad | Spot | Collectible | Gate], float], ...] = (
        ("pad", level.pads, 0.0),
        ("checkpoint", level.checkpoints, 0.8),
        ("collect", level.collectibles, 0.0),
        ("gate", level.gates, 1.3),
        ("goal", (level.goal,) if level.goal else (), 0.8),
    )
    markers = [
        Marker(kind, number, along(thing.position, Z, lift), thing.radius, thing.position)
        for kind, things, lift in kinds
        for number, thing in enumerate(things)
    ]
    for number, part in enumerate(level.parts):
        if part.pose.rotate(part.finish.wind)[2] > _UPDRAFT * Flight.of(feel).rise_gravity:
            (x0, y0, z0), (x1, y1, z1) = part.bounds
            radius, rungs = min(x1 - x0, y1 - y0) / 2, max(1, min(6, round((z1 - z0) / 4)))
            heights = (z0 + (z1 - z0) * (rung + 0.3) / rungs for rung in range(rungs))
            markers += [
                Marker("updraft", number, ((x0 + x1) / 2, (y0 + y1) / 2, z), radius, part.pose.origin) for z in heights
            ]
    return markers
