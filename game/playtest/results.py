"""What a playtest finds out about one level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..level.model import Level
from .floor_map import FloorMap
from .watch import Finding

PATH_STEP = 0.1
"""A path has the feet's position every this many seconds from the start of its run, and then at its very end."""


class MarkerResult(NamedTuple):
    kind: str  # collectible, checkpoint or gate
    number: int  # from 1
    position: Vec
    reached: bool
    intents: list[Intent]  # a run from the spawn that ends where it is touched
    path: Sequence[Vec] = ()


class Jump(NamedTuple):
    start: Vec  # on the edge that is left
    end: Vec
    technique: str
    spare: float  # how many metres further the best such jump would have gone
    window: float  # the seconds within which the press must come
    timing: float | None = None  # among moving solids, the seconds within which the player must set off
    path: Sequence[Vec] = ()  # of the flight
    during: tuple[float, float] = (0.0, 0.0)  # seconds from the start of the easiest run


class TimedStretch(NamedTuple):
    """A part of the quickest run that has to be done before a timer runs out."""

    text: str
    start: Vec
    end: Vec
    spare: float  # seconds
    during: tuple[float, float] = (0.0, 0.0)  # seconds from the start of the quickest run


@dataclass
class Result:
    level: Level
    verdict: str
    summary: str
    floor: FloorMap
    unchecked: list[str] = field(default_factory=list)
    """A sentence for each question that was left open."""
    ticks: int = 0
    run: list[Intent] = field(default_factory=list)  # The quickest finish. It ends where it touches the goal.
    seconds: float | None = None
    path: list[Vec] = field(default_factory=list)  # of that run
    easiest: list[Intent] = field(default_factory=list)
    easiest_seconds: float | None = None
    easiest_path: list[Vec] = field(default_factory=list)
    jumps: list[Jump] = field(default_factory=list)
    stretches: list[TimedStretch] = field(default_factory=list)
    route: list[Intent] = field(default_factory=list)
    route_seconds: float | None = None
    route_path: list[Vec] = field(default_factory=list)
    shortcut: tuple[str, Vec] | None = None
    markers: list[MarkerResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def complete(self) -> bool:
        return not self.unchecked
