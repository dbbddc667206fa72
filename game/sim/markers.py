"""What touching each kind of marker does."""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt
from typing import TYPE_CHECKING

from controller.vec import Vec, sub

from ..level.model import Pad
from .reach import fall_time

if TYPE_CHECKING:
    from .simulation import Simulation


def _pad(sim: Simulation, number: int) -> bool:
    if number == sim.progress.pad and not sim.hero.motor.grounded:
        return False
    sim.hero.push(sub(_launch(sim, sim.level.pads[number]), sim.hero.own_velocity))
    return True


def _launch(sim: Simulation, pad: Pad) -> Vec:
    if pad.target is None:
        return pad.velocity
    flight, here = sim.hero.flight, sim.level.nearest_copy(sim.hero.position, pad.position)
    x, y, z = sub(pad.target, here)
    apex = max(0.0, z) + pad.height
    seconds = sqrt(2 * apex / flight.rise_gravity) + fall_time(flight, apex - z)
    return (x / seconds, y / seconds, sqrt(2 * apex * flight.rise_gravity))


def _checkpoint(sim: Simulation, number: int) -> bool:
    if number == sim.progress.checkpoint:
        return False
    sim.progress = sim.progress._replace(checkpoint=number, visited=tuple(sorted({*sim.progress.visited, number})))
    for kind in sim.reactive_parts:
        kind.on_checkpoint(sim.level.checkpoints[number].position)
    return True


def _collect(sim: Simulation, number: int) -> bool:
    if number in sim.progress.collected:
        return False
    sim.progress = sim.progress._replace(collected=(*sim.progress.collected, number))
    return True


def _gate(sim: Simulation, number: int) -> bool:
    sim.gate = number
    return True


def _goal(sim: Simulation, number: int) -> bool:
    if sim.progress.finished or sim.goal_locked:
        return False
    sim.progress = sim.progress._replace(finished=True)
    return True


RULES: dict[str, Callable[[Simulation, int], bool]] = {
    "pad": _pad,
    "checkpoint": _checkpoint,
    "collect": _collect,
    "gate": _gate,
    "goal": _goal,
}
"""By the marker's event. Each takes the marker's number, and says whether the event happened."""
