"""Playing a whole run again from the spawn, in a simulation of its own. Nothing is reported on the search's word."""

from __future__ import annotations

from collections.abc import Sequence
from math import isinf
from typing import NamedTuple

from controller import Intent
from controller.vec import Vec

from ..sim.outlook import Facts
from ..sim.simulation import Order, Progress, Simulation
from .context import Context
from .oracle import Oracle
from .results import PATH_STEP
from .watch import FaultWatcher, Finding


class Run(NamedTuple):
    orders: list[Order]
    progress: Progress
    gate: int
    path: list[Vec]
    passing: list[Facts]  # at each point of the path, the facts that are about to lapse
    faults: list[Finding]

    @property
    def intents(self) -> list[Intent]:
        return [order.intent for order in self.orders]


class Replay(NamedTuple):
    orders: Sequence[Order]
    to_the_goal: bool = False  # Stop there.
    watched: bool = False  # for overlap and shaking


def replay(context: Context, job: Replay) -> Run:
    sim = Simulation(context.level, context.base_feel)
    watcher = FaultWatcher(sim.hero, Oracle(sim.world, changing=context.level.changes_in_play)) if job.watched else None
    played, path, passing, every = [], [], [], max(1, round(PATH_STEP / sim.dt))
    for tick, order in enumerate(job.orders):
        if not tick % every:
            path.append(sim.hero.position)
            passing.append({fact: left for fact, left in sim.facts().items() if not isinf(left)})
        sim.play(order)
        played.append(order)
        if watcher:
            watcher.note_tick(sim, order.intent)
        if sim.gate >= 0 or (job.to_the_goal and sim.progress.finished):
            break
    faults = [Finding(kind, text, at, played[:ticks]) for ticks, kind, text, at in watcher.faults()] if watcher else []
    return Run(played, sim.progress, sim.gate, [*path, sim.hero.position], passing, faults)


def orders_of(intents: Sequence[Intent]) -> list[Order]:
    return [Order(intent) for intent in intents]
