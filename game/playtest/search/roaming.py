"""Random play from reached places. Aimed moves are tidy, and this is what runs into overlap and shaking."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from controller import Intent

from ...config.schema import Feel
from ...sim.simulation import Order
from ..bots.moves import Move
from ..context import Context
from ..survey.patches import AIR
from ..watch import FaultWatcher, Finding
from .aiming import place_of
from .explorer import Explorer
from .tries import Try, put_at_start

_STRETCH = 3.0  # seconds
_STRETCHES_IN_A_JOB = 5


def roam(explorer: Explorer, seconds: float) -> None:
    atlas, rng, sites = explorer.atlas, explorer.random, explorer.atlas.sites
    starts = [
        (int(patch), thrown)
        for thrown, zones in explorer.reached(explorer.flood()).items()
        for patch in sites.patch[zones[sites.zone] & (atlas.patches.kind[sites.patch] < AIR)]
    ]
    weights = np.where(atlas.sites.at_rim[atlas.site[[patch for patch, _ in starts]]], 4, 1).tolist() if starts else []
    stretches = []
    for patch, thrown in rng.choices(starts, weights, k=round(seconds / _STRETCH)) if starts else ():
        frame, low = int(atlas.patches.frame[patch]), bool(atlas.patches.low[patch])
        time = rng.random() * float(explorer.candidates.times[-1])
        stretches.append((Try(Move(place_of(atlas, patch), None), frame, low, time, thrown), rng.random()))
    jobs = [stretches[first : first + _STRETCHES_IN_A_JOB] for first in range(0, len(stretches), _STRETCHES_IN_A_JOB)]
    for faults in explorer.pool.map(_wander, jobs):
        explorer.note_faults(faults)
    explorer.spend(len(stretches) * _STRETCH / explorer.context.sim.dt)


def _wander(context: Context, stretches: list[tuple[Try, float]]) -> list[Finding]:
    sim, faults = context.sim, []
    for attempt, seed in stretches:
        if put_at_start(context, attempt) is None:
            continue
        start, watcher = sim.save(), FaultWatcher(sim.hero, context.oracle)
        orders = [Order(intent) for intent in islice(_intents(Random(seed), sim.feel), round(_STRETCH / sim.dt))]
        for order in orders:
            sim.step(order.intent)
            watcher.note(order.intent, dying=sim.progress.dying > 0, jumped="respawn" in sim.events)
        orders[0] = orders[0]._replace(state=start)
        faults += [Finding(kind, detail, position, orders) for _, kind, detail, position in watcher.faults()]
    return faults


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
