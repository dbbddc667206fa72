"""Cutting a recording into its playthroughs, each with the path that it took."""

from __future__ import annotations

import os
from typing import NamedTuple

from ..config.schema import Feel
from ..level.model import Level
from ..level.reader import find_level, read_level
from ..sim.recording import Recording, steps_taken
from ..sim.simulation import Order
from ..sim.steps import LevelStamp, Step, every_step, stamp_of

_GATE_SECONDS = 0.5  # A gate changes the level within this time of being entered.


class Playthrough(NamedTuple):
    """The play from a start of a level to the next start of any."""

    feel: Feel
    orders: list[Order]
    steps: list[Step]  # one for each order

    @property
    def left_by_a_gate(self) -> bool:
        ticks = round(_GATE_SECONDS * self.feel.simulation.tick_rate)
        return any("gate" in step.events for step in self.steps[-ticks:])

    def until_the_goal(self) -> Playthrough:
        end = next((tick for tick, step in enumerate(self.steps, 1) if "goal" in step.events), None)
        return Playthrough(self.feel, self.orders[:end], self.steps[:end])

    @property
    def ends_at_the_goal(self) -> bool:
        return "goal" in self.steps[-1].events


def stored_playthroughs(recording: Recording) -> list[Playthrough]:
    """The playthroughs at every level, from the recording's stored path. Nothing is played."""
    playthroughs, feel = list[Playthrough](), recording.feel
    for order, step in zip(recording.orders(), every_step(recording.path), strict=False):
        feel = order.feel or feel
        if order.level or not playthroughs:
            playthroughs.append(Playthrough(feel, [], []))
        playthroughs[-1].orders.append(order._replace(level=None) if order.level else order)
        playthroughs[-1].steps.append(step)
    return playthroughs


def is_of(stamp: LevelStamp, level: Level) -> bool:
    """Whether a path is of some version of this level. Its file may have been on another computer."""
    now = stamp_of(level)
    moved = stamp.file_name == now.file_name and not os.path.exists(stamp.reference)
    same_file = stamp.reference == now.reference or moved
    return stamp.version == now.version or (same_file and stamp.corrections.scale == now.corrections.scale)


def replayed_playthroughs(recording: Recording, level: Level, *, starts_here: bool) -> list[Playthrough]:
    """The playthroughs at one level, for a file with no stored path. It doesn't say which level it starts in."""
    stretches: list[tuple[Level | None, Feel, list[Order]]] = [(None, recording.feel, [])]
    feel = recording.feel
    for order in recording.orders():
        feel = order.feel or feel
        if order.level:
            stretches.append((order.level, feel, []))
        stretches[-1][2].append(order._replace(level=None))
    if len(stretches) > 1 and _played(hub := read_level(find_level("hub")), *stretches[0][1:]).left_by_a_gate:
        starts_here = level.path.resolve() == hub.path.resolve()
    return [
        _played(level, feel, orders)
        for played, feel, orders in stretches
        if orders and (played.path.resolve() == level.path.resolve() if played else starts_here)
    ]


def _played(level: Level, feel: Feel, orders: list[Order]) -> Playthrough:
    return Playthrough(feel, orders, steps_taken(level, feel, orders))
