"""A run as the page plays it: the body's path, and the moving solids that were near it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from controller.vec import Vec, X, Y, Z, length, sub, vec

from ...config.schema import Feel
from ...level.arrays import Array, box_round, posed
from ...level.model import Level, Part
from ...level.stretch import exactly
from ...level.tessellate import triangles_of
from ...sim.simulation import Order, Simulation
from ...sim.steps import Step, stamp_of, step_of
from ..floor_map import packed

_GRAIN = 64  # Coordinates are rounded to this many in a metre, so that they deflate well.
_POINTS_A_SECOND = 20  # of a run's path
_POSES_A_SECOND = 5  # of a moving solid. With fewer, one that spins seems to shrink between two.
_NEAR, _MOST_NEAR = 35.0, 12  # metres, and solids. With more, the page grows large and the report is slow to make.
_LEAPS = {"wrap", "respawn", "teleport"}  # A line is broken at these events.


class Mover(NamedTuple):
    """Parts that move together."""

    parts: list[int]  # as numbers of the level's
    middle: Vec  # of the box round them, where the level file puts them
    radius: float


class Replay(NamedTuple):
    tick_rate: float
    steps: list[Step]
    poses: list[tuple[float, ...]]
    """Each has a time, a mover's number, how far its middle has moved, and what has become of the three axes."""


def box_of(parts: Iterable[Part]) -> tuple[Vec, Vec]:
    """Where the level file puts them. A mesh's origin may be far from its triangles."""
    low, high = box_round(np.concatenate([posed(triangles_of(part.shape), part.pose) for part in parts]))
    return vec(low), vec(high)


def is_drawn(part: Part) -> bool:
    return bool(part.finish.collide or part.finish.deadly or part.finish.water)


def movers_of(level: Level) -> list[Mover]:
    together = defaultdict(list)
    for number, part in enumerate(level.parts):
        if part.motion and is_drawn(part):
            together[part.motion, part.key].append(number)
    boxes = ((parts, box_of(level.parts[number] for number in parts)) for parts in together.values())
    return [Mover(parts, vec(np.mean(box, axis=0)), length(sub(*box)) / 2) for parts, box in boxes]


def replay(level: Level, feel: Feel, orders: Iterable[Order], movers: Sequence[Mover]) -> Replay:
    """Play orders from the start of a level."""
    sim, stamp, tick_rate = Simulation(level, feel), stamp_of(level), feel.simulation.tick_rate
    every, near, played = round(tick_rate / _POSES_A_SECOND), list[int](), Replay(tick_rate, [], [])
    for tick, order in enumerate(orders):
        if tick % (every * _POSES_A_SECOND) == 0:
            near = _nearest(sim, movers)
        if tick % every == 0:
            played.poses.extend((tick / tick_rate, number, *_pose(sim, movers[number])) for number in near)
        sim.play(order)
        played.steps.append(step_of(sim, stamp))
    played.poses.extend((len(played.steps) / tick_rate, number, *_pose(sim, movers[number])) for number in near)
    return played


def _middle_now(sim: Simulation, mover: Mover) -> Vec:
    part = sim.level.parts[mover.parts[0]]
    return sim.pose_of(part).apply(part.pose.unapply(mover.middle))


def _nearest(sim: Simulation, movers: Sequence[Mover]) -> list[int]:
    apart = [sim.level.distance(_middle_now(sim, mover), sim.hero.position) - mover.radius for mover in movers]
    return [number for number in np.argsort(apart, kind="stable")[:_MOST_NEAR].tolist() if apart[number] < _NEAR]


def _pose(sim: Simulation, mover: Mover) -> Iterator[float]:
    part = sim.level.parts[mover.parts[0]]
    pose = exactly(sim.pose_of(part))
    yield from sub(pose.apply(part.pose.unapply(mover.middle)), mover.middle)
    for axis in (X, Y, Z):
        yield from pose.rotate(part.pose.unrotate(axis))


def drawn_run(played: Replay, is_finish: bool) -> dict[str, Any]:
    """A run is timed as the game times it: from its first move, and a finish until it touches the goal."""
    tick_rate, steps, poses = played
    waited = next((tick for tick, step in enumerate(steps) if step.clock), 0)
    last = next((tick for tick, step in enumerate(steps) if is_finish and "goal" in step.events), len(steps) - 1)
    leaps = {tick for tick in range(waited, last + 1) if not _LEAPS.isdisjoint(steps[tick].events)}
    regular = range(waited, last, max(1, round(tick_rate / _POINTS_A_SECOND)))
    ticks = sorted({*regular, last, *leaps, *(tick - 1 for tick in leaps)})
    rows = [(0.0, *steps[max(0, waited - 1)].position, False)]
    rows += [((n + 1 - waited) / tick_rate, *steps[n].position, n in leaps) for n in ticks if n >= waited]
    run = packed_run(np.array(rows), steps[last].clock if is_finish else rows[-1][0], waited / tick_rate)
    return run | {"frames": packed(rounded(np.array(poses)), "<f4")}


def packed_run(rows: Array, seconds: float, waited: float = 0.0) -> dict[str, Any]:
    """The time is written here, since the script would round it another way than the summary does."""
    rows[:, 1:4] = rounded(rows[:, 1:4])
    return {"path": packed(rows, "<f4"), "time": f"{seconds:.1f}", "waited": waited}


def rounded(points: Array) -> Array:
    return np.round(points * _GRAIN) / _GRAIN
