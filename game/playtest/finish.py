"""Asking only whether a level can be finished."""

from __future__ import annotations

from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..config.schema import Feel
from ..level.model import Level
from .examine import examine
from .jobs import Pool
from .search.budget import Progress


class Finish(NamedTuple):
    verdict: str
    text: str
    intents: list[Intent]  # from the spawn: a finish, or else the best try at what stops the player
    seconds: float | None = None
    position: Vec | None = None  # of what stops the player


def can_finish(
    level: Level, feel: Feel, *, seed: int = 0, effort: float = 1.0, cores: int | None = 1, tell: Progress | None = None
) -> Finish:
    """It stops at the first run that finishes. With one core it starts no process; None is every core."""
    with Pool(cores) as pool:
        result = examine(pool, level, feel, seed=seed, effort=effort, only_goal=True, tell=tell)
    for finding in result.findings:
        if finding.kind == "goal":
            return Finish(
                result.verdict, finding.text, [order.intent for order in finding.orders], None, finding.position
            )
    return Finish(result.verdict, result.summary, result.run, result.seconds)
