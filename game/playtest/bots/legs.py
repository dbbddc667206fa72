"""Playing a list of legs from the spawn. The bot rehearses each, as a player would who retries it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from controller import Intent
from controller.vec import Vec

from ...sim.simulation import Simulation, Snapshot
from .pilot import Pilot

WAIT_STEP = 0.2

_BACKTRACKS = 10
_FURTHEST_BACK = 3  # legs


class Stage(NamedTuple):
    """The run up to the end of a leg."""

    snapshot: Snapshot
    heading: float
    intents: list[Intent]

    def pilot(self, sim: Simulation) -> Pilot:
        """Go back to this moment, with a pilot that has played nothing yet."""
        sim.restore(self.snapshot)
        return Pilot(sim, self.heading)

    def then(self, pilot: Pilot) -> Stage:
        return Stage(pilot.sim.save(), pilot.heading, self.intents + pilot.intents)


class Miss(NamedTuple):
    distance: float  # the closest that it got
    how: str
    position: Vec
    stage: Stage  # from which it was tried
    intents: list[Intent]


class Leg(Protocol):
    def attempts(self, sim: Simulation, stage: Stage) -> Iterator[Stage | Miss]:
        """Tries at the leg, the likeliest first."""


class Rehearsal(NamedTuple):
    miss: Miss | None  # the best try at the leg that couldn't be done
    ticks: int  # that were played in all


def rehearse(sim: Simulation, stages: list[Stage], legs: Sequence[Leg], patience: float) -> Rehearsal:
    """Extend `stages` to the last leg, or as far as they will go. The first stage is the start.

    Where a leg can't be done, the fault may lie in how the one before it ended, so that one is done differently.
    `patience` is how many seconds of play may go into getting one leg further.
    """
    tries: dict[int, Iterator[Stage | Miss]] = {}
    furthest, backtracks, wasted, ticks = list(stages), 0, 0, 0
    best: Miss | None = None
    while (index := len(stages) - 1) < len(legs):
        if index not in tries:
            tries[index] = legs[index].attempts(sim, stages[-1])
        at_front, spent = len(stages) == len(furthest), 0
        while isinstance(outcome := next(tries[index], None), Miss):
            if at_front and (best is None or outcome.distance < best.distance):
                best = outcome
            spent += len(outcome.intents) + 1
            if spent * sim.dt > patience / 2:
                break
        wasted, ticks = wasted + spent, ticks + spent
        if isinstance(outcome, Stage):
            ticks += len(outcome.intents) - len(stages[-1].intents)
            stages.append(outcome)
        else:
            backtracks += 1
            spent_all = backtracks > _BACKTRACKS or wasted * sim.dt > patience
            if spent_all or index - 1 not in tries or index < len(furthest) - _FURTHEST_BACK:
                stages[:] = furthest
                last = furthest[-1]
                return Rehearsal(best or Miss(0.0, "got stuck before", last.snapshot.body.position, last, []), ticks)
            del tries[index]
            stages.pop()
        if len(stages) > len(furthest):
            furthest, best, backtracks, wasted = list(stages), None, 0, 0
    return Rehearsal(None, ticks)
