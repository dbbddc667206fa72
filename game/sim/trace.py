"""The state after a tick, as a line of JSON."""

from __future__ import annotations

import json

from .simulation import Simulation


def trace_line(sim: Simulation) -> str:
    hero = sim.hero
    row = {
        "t": round(sim.world.time, 9),
        "position": [round(k, 9) + 0.0 for k in hero.position],
        "velocity": [round(k, 6) + 0.0 for k in hero.velocity],
        "facing": round(hero.facing, 6) + 0.0,
        "state": hero.mode,
        "events": sim.events,
    }
    return json.dumps(row) + "\n"
