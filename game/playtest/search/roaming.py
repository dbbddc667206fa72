"""Random play from reached places. Aimed moves are tidy, and this is what runs into overlap and shaking."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random

from controller import Intent

from ...config.schema import Feel
from ...sim.simulation import Order, Snapshot
from ..context import Context
from ..watch import FaultWatcher, Finding
from .explorer import Explorer

_STRETCH = 3.0  # seconds


def roam(explorer: Explorer, seconds: float) -> list[Finding]:
    rng = explorer.rng
    nodes = [node for visit in explorer.graph.visits.values() for node in visit.all_nodes() if node.moment.place]
    starts = rng.choices(nodes, k=round(seconds / _STRETCH)) if nodes else []
    found = explorer.pool.map(_wander, [(node.moment.snapshot, rng.random()) for node in starts])
    explorer.budget.spend(round(len(starts) * _STRETCH / explorer.context.sim.dt))
    return [
        fault._replace(orders=node.orders() + fault.orders)
        for node, faults in zip(starts, found, strict=True)
        for fault in faults
    ]


def _wander(context: Context, job: tuple[Snapshot, float]) -> list[Finding]:
    sim, (snapshot, seed) = context.sim, job
    sim.restore(snapshot)
    watcher = FaultWatcher(sim.hero, context.oracle)
    orders = [Order(intent) for intent in islice(_intents(Random(seed), sim.feel), round(_STRETCH / sim.dt))]
    for order in orders:
        sim.step(order.intent)
        watcher.note(
            order.intent, dying=sim.progress.dying > 0, jumped=not {"respawn", "teleport"}.isdisjoint(sim.events)
        )
    return [Finding(kind, detail, position, orders[:ticks]) for ticks, kind, detail, position in watcher.faults()]


def _intents(rng: Random, feel: Feel) -> Iterator[Intent]:
    heading, dt = rng.uniform(-180, 180), 1 / feel.simulation.tick_rate
    longest_hold = 2.0 if feel.jump.repeat else 0.5
    while True:
        heading = round(heading + rng.gauss(0, 45), 1)
        move = (0.0, 1.0) if rng.random() < 0.7 else (rng.choice((-1.0, 0.0, 1.0)), rng.choice((-1.0, 0.0)))
        intent = Intent(move, heading, False, rng.random() < 0.6, rng.random() < 0.6, rng.random() < 0.1)
        if feel.dash.distance and rng.random() < 0.3:
            intent = intent._replace(dash=True)
        yield from [intent] * round(rng.uniform(0.1, 0.7) / dt)
        if rng.random() < 0.5:
            yield from [intent._replace(jump=True)] * round(rng.choice((0.1, 0.5, longest_hold)) / dt)
