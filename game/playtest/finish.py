"""Can a level be finished with a feel? `can_finish` answers just that, and a whole playtest starts the same way."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..config.schema import Feel
from ..level.model import Level
from .context import Context
from .jobs import Pool
from .route import place
from .search.explorer import PATIENT, QUICK, THOROUGH, Explorer
from .search.lifts import board_lifts
from .search.obstacles import Obstacle, obstacle_before
from .search.planner import QUICKEST, SUREST, Node
from .search.reaching import probe_rims, spread, try_launchers
from .search.runs import Run
from .search.traps import Errand, find_ways_out
from .search.ways import Ways
from .survey.surveyor import survey

FINISHED, BLOCKED, UNDECIDED, NO_GOAL = "finished", "blocked", "undecided", "no goal"

Progress = Callable[[float, str], object]
"""It is told the share of the work that is done, and what is being done."""

_TICKS = 900_000  # at an effort of 1, with more for a large level
_TICKS_FOR_A_PATCH = 20
_MOST_PLANS = 12
_SURVEY_SHARE = 0.2  # of the progress bar


class Finish(NamedTuple):
    verdict: str
    text: str  # the verdict in words, with the reason for it
    intents: list[Intent]  # from the spawn: a run that finishes, or else the best try at what stops the player
    seconds: float | None = None  # on the clock, of a run that finishes
    position: Vec | None = None  # of what stops the player


def can_finish(
    level: Level, feel: Feel, *, seed: int = 0, effort: float = 1.0, cores: int | None = 1, tell: Progress | None = None
) -> Finish:
    """It stops at the first run that it proves. With one core it starts no process; None is every core."""
    with Pool(cores) as pool:
        pool.share(Context, level, feel)
        return Search(pool, seed, effort, tell).finish()


class Search:
    """One level's search, from its survey on. The pool's context is the level's."""

    def __init__(self, pool: Pool, seed: int, effort: float, tell: Progress | None = None) -> None:
        self.context: Context = pool.context
        self._tell = tell or (lambda share, text: None)
        self.atlas = survey(pool, lambda share: self._tell(_SURVEY_SHARE * share, "surveying"))
        budget = (_TICKS + _TICKS_FOR_A_PATCH * len(self.atlas.patches)) * self.context.feel.simulation.tick_rate / 60
        self.explorer = Explorer(pool, self.atlas, seed, round(effort * budget), self._show)
        self._phase = ("", _SURVEY_SHARE, _SURVEY_SHARE, 0)
        self.explorer.release(self.atlas.homes.tolist())
        self.ways = Ways(self.explorer)
        self.run: Run | None = None
        """The first finish that was proved."""

    def begin(self, text: str, share: float, bar: float) -> None:
        """Start a phase that may use a share of the ticks that are left, and that takes the bar up to `bar`."""
        self.explorer.allow(share)
        self._phase = (text, self._phase[2], bar, self.explorer.ticks)
        self._show()

    def _show(self) -> None:
        text, low, high, first = self._phase
        spent = self.explorer.ticks - first  # Most phases end long before their limit, so the bar moves early.
        self._tell(low + (high - low) * spent / (spent + 30_000), text)

    def missing(self, markers: list[int]) -> list[int]:
        """Those of some markers that have not been reached."""
        reached = self.explorer.reached_anywhere()
        return [marker for marker in markers if not reached[self.atlas.zone[self.atlas.points[marker]]]]

    def explore(self, markers: list[int], *, only_toward: bool) -> bool:
        """Use every means until none gets any further. Returns False if the effort ran out first."""
        explorer, before = self.explorer, -1
        if not (only_toward or spread(explorer, QUICK, markers)):
            return False
        while (count := int(explorer.reached_anywhere().sum())) > before:
            before = count
            if not spread(explorer, PATIENT, markers, only_toward=only_toward):
                return False
            try_launchers(explorer)
            board_lifts(explorer)
            if not spread(explorer, THOROUGH, markers, only_toward=only_toward):
                return False
            if only_toward and not self.missing(markers):
                return True
            bounded = bool(self.context.level.play_area.parts)
            if not probe_rims(explorer, 1 + 2 * bounded + 2 * only_toward, jump=bounded):
                return False
        return True

    def finish(self) -> Finish:
        ways, explorer = self.ways, self.explorer
        if ways.goal < 0:
            return Finish(NO_GOAL, "it has no goal", [])
        self.begin("looking for the goal", 0.7, 0.45)
        needed, exhausted = [*ways.flags, ways.goal], False
        for _ in range(_MOST_PLANS):
            exhausted = self.explore(needed, only_toward=True)
            if self.missing(needed):
                # That left out all that can't lead to the goal, but the obstacle to name may lie beyond some of it.
                spread(explorer, PATIENT, needed)
            if self.missing(needed):
                break
            for marker in needed if ways.flags and not ways.to_goal(QUICKEST) else ():
                exhausted &= find_ways_out(explorer, Errand(marker, marker), PATIENT).certain
            proof = ways.prove([lambda: self.way_to_goal(SUREST)], 2, watched=True)[0]
            if proof and proof[0].progress.finished:
                self.run = proof[0]
                return Finish(
                    FINISHED, f"finished in {self.run.progress.clock:.1f} s", self.run.intents, self.run.progress.clock
                )
            if explorer.spent:
                exhausted = False
                break
        return self._stopped(needed, exhausted)

    def way_to_goal(self, aim: str) -> Node | None:
        stages = self.ways.to_goal(aim)
        return stages[-1][1] if stages else None

    def _stopped(self, needed: list[int], exhausted: bool) -> Finish:
        level, ways = self.context.level, self.ways
        missing = self.missing(needed)
        sure = exhausted and self.explorer.flood().whole and not self.explorer.graph.disproved
        opening = "blocked" if sure else "undecided, since the effort ran out" if not exhausted else "undecided"
        if not missing:
            if ways.failed_at is None and ways.flags:
                text = f"{opening}: each checkpoint can be reached, but no one way visits them all and then the goal"
                return Finish(BLOCKED if sure else UNDECIDED, text, [], position=level.goal and level.goal.position)
            at = ways.failed_at or level.spawn.position
            text = f"undecided: each part of a way worked by itself, but the whole of it failed at {place(at)}"
            return Finish(UNDECIDED, text, [], position=at)
        obstacle, intents = self.best_tries(missing[:1])[0]
        if missing[0] != ways.goal:
            opening += (
                f": the goal is locked, and checkpoint {self.context.markers[missing[0]].number + 1} was not reached"
            )
        text = f"{opening}: {obstacle.text if obstacle else 'the player never gets a footing'}"
        return Finish(
            BLOCKED if sure else UNDECIDED,
            text,
            intents,
            position=obstacle.position if obstacle else level.spawn.position,
        )

    def best_tries(self, markers: list[int]) -> list[tuple[Obstacle | None, list[Intent]]]:
        """What stops the player before each marker, and a run from the spawn that ends in the best try at it."""
        explorer, reached = self.explorer, self.explorer.reached_anywhere()
        thrown = max(explorer.reached(explorer.flood()), key=int.bit_count)
        obstacles = [obstacle_before(explorer, marker, reached, thrown) for marker in markers]
        plans = [self.ways.plan_to(obstacle.source) if obstacle else lambda: None for obstacle in obstacles]
        proofs = self.ways.prove(plans, 3, then=[obstacle and obstacle.move for obstacle in obstacles])
        return [
            (obstacle, proof[0].intents if proof else []) for obstacle, proof in zip(obstacles, proofs, strict=True)
        ]
