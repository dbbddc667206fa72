"""What a playtest finds out about one level."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..level.model import Level
from .floor_map import FloorMap
from .watch import Finding

FINISHED, BLOCKED, UNDECIDED, NO_GOAL = "finished", "blocked", "undecided", "no goal"

_TIMING_IS_HARDER = 3.0
PATH_STEP = 0.1
"""A path has the feet's position every this many seconds from the start of its run, and then at its very end."""


def place(position: Vec) -> str:
    return "({}, {}, {})".format(*map(round, position))


class MarkerResult(NamedTuple):
    kind: str  # collectible, checkpoint or gate
    number: int  # from 1
    position: Vec
    reached: bool
    intents: list[Intent]  # a run from the spawn that touches it


class Jump(NamedTuple):
    start: Vec  # on the edge that is left
    end: Vec
    technique: str
    spare: float  # how many metres further the best such jump would have gone
    window: float  # the seconds within which the press must come
    timing: float | None = None  # among moving solids, the seconds within which the player must set off
    during: tuple[float, float] = (0.0, 0.0)  # seconds from the start of the easiest run

    @property
    def ease(self) -> float:
        """The seconds that a person has to get it right. Setting off in time is judged less exactly than a press."""
        return min(self.window, (self.timing or inf) / _TIMING_IS_HARDER)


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
