"""The state after a tick, as a line of JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from ..outputs import Kind, head_of
from .simulation import Simulation

TRACE = Kind("a trace", lambda path: bool(re.match(rb'{"t": [^,]*, "position": [^]]*], "velocity"', head_of(path))))


def trace_line(sim: Simulation, camera: Mapping[str, object] | None = None) -> str:
    hero = sim.hero
    row: dict[str, object] = {
        "t": round(sim.world.time, 9),
        "position": [round(k, 9) + 0.0 for k in hero.position],
        "velocity": [round(k, 6) + 0.0 for k in hero.velocity],
        "facing": round(hero.facing, 6) + 0.0,
        "state": hero.mode,
        "events": sim.events,
    }
    if camera:
        row["camera"] = camera
    return json.dumps(row) + "\n"
