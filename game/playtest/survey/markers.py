"""What a player can touch in a level, in one list."""

from __future__ import annotations

from typing import NamedTuple

from controller import Flight
from controller.vec import Vec, Z, along

from ...config.schema import Feel
from ...level.markers import MARKERS
from ...level.model import Level

_UPDRAFT = 0.5  # of gravity: a wind that lifts this much is worth flying into


class Marker(NamedTuple):
    kind: str  # a trigger's kind, or "updraft"
    number: int  # among those of its kind
    centre: Vec
    radius: float
    position: Vec  # as the level file gives it


def markers_of(level: Level, feel: Feel) -> list[Marker]:
    markers = [
        Marker(kind.event, number, along(thing.position, Z, kind.lift), thing.radius, thing.position)
        for kind in MARKERS.values()
        if kind.event
        for number, thing in enumerate(kind.of(level))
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
