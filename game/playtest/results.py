"""What a playtest finds out about one level."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..level.model import Level
from .floor_map import FloorMap
from .search.margins import Jump
from .watch import Finding


class MarkerResult(NamedTuple):
    kind: str  # collectible, checkpoint or gate
    number: int  # from 1
    position: Vec
    reached: bool
    intents: list[Intent]  # a run from the spawn that shows it, if one was played


@dataclass
class Result:
    level: Level
    verdict: str
    summary: str
    floor: FloorMap
    complete: bool = True
    """False if the effort ran out before some question was settled."""
    ticks: int = 0
    run: list[Intent] = field(default_factory=list)  # the quickest finish
    seconds: float | None = None
    path: list[Vec] = field(default_factory=list)  # of that run
    easiest: list[Intent] = field(default_factory=list)
    jumps: list[Jump] = field(default_factory=list)
    route: list[Intent] = field(default_factory=list)
    route_seconds: float | None = None
    route_path: list[Vec] = field(default_factory=list)
    shortcut: tuple[str, Vec] | None = None
    markers: list[MarkerResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
