"""Random play from reached places. Aimed moves are tidy, and this is what runs into overlap and shaking."""

from __future__ import annotations

from itertools import islice
from random import Random

from ...sim.simulation import Order, Snapshot
from ..context import Context
from ..watch import FaultWatcher, Finding, random_intents
from .explorer import Explorer

_STRETCH = 3.0  # seconds


def roam(explorer: Explorer, seconds: float) -> list[Finding]:
    rng, real = explorer.rng, (visit for visit in explorer.graph.visits.values() if not visit.first.avoids)
    nodes = [node for visit in real for node in visit.all_nodes() if node.moment.place]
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
    orders = [Order(intent) for intent in islice(random_intents(Random(seed), 1 / sim.dt), round(_STRETCH / sim.dt))]
    for order in orders:
        sim.step(order.intent)
        watcher.note_tick(sim, order.intent)
    return [Finding(kind, detail, position, orders[:ticks]) for ticks, kind, detail, position in watcher.faults()]
