"""The third-person camera on each route, indoors and on fine meshes: `python -m benchmarks.camera`."""

from __future__ import annotations

from collections.abc import Iterable
from math import cos, dist, radians, sin
from pathlib import Path
from random import Random
from time import process_time

import numpy as np

from controller import Box, Intent, Mesh, Pose
from controller.vec import ZERO, Z, sub
from game.config.schema import Config
from game.level.model import Level, Part, Spot
from game.level.reader import find_level, read_level, shipped_levels
from game.sim.simulation import Order, Simulation
from game.view.viewpoint import Viewpoint

from .rig import route_of

_ROOM = (8.0, 8.0, 3.0)


def sheet(width: float, length: float, cell: float) -> Mesh:
    """A slightly uneven floor of triangles, centred on the origin."""
    x, y = np.meshgrid(np.arange(-width / 2, width / 2 + 1e-6, cell), np.arange(-length / 2, length / 2 + 1e-6, cell))
    grid = np.stack([x, y, 0.01 * np.sin(5 * x) * np.cos(4 * y)], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return Mesh(np.concatenate([np.stack(corners, -2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))]))


def room(cell: float | None, *, walls: bool = True) -> Level:
    """Its sides are meshes with cells of that size, or else boxes."""
    width, length, height = _ROOM
    sides = [(width, length, Pose.at(ZERO))]
    if walls:
        sides += [(width, length, Pose.at((0, 0, height)))]
        sides += [(width, height, Pose.at((0, y * length / 2, height / 2), (0, 90, 0))) for y in (-1, 1)]
        sides += [(length, height, Pose.at((x * width / 2, 0, height / 2), (90, 90, 0))) for x in (-1, 1)]
    parts = tuple(Part(sheet(a, b, cell) if cell else Box((a, b, 0.02)), pose) for a, b, pose in sides)
    return Level("room", Path("room"), Spot((0, 0, 0.05)), parts)


def roaming(ticks: int = 1800) -> list[Order]:
    """A restless player, who often turns the view and runs backward."""
    rng, heading, orders = Random(0), 0.0, list[Order]()
    while len(orders) < ticks:
        way, turn, jump = radians(rng.choice([0, 0, 45, -90, 180])), rng.choice([0, 0, 1.5, -1.5]), rng.random() < 0.3
        for _ in range(rng.randint(20, 90)):
            heading += turn
            orders.append(Order(Intent((sin(way), cos(way)), heading, jump)))
    return orders


def report(name: str, level: Level, orders: Iterable[Order]) -> None:
    config = Config()
    sim = Simulation(level, config.feel)
    viewpoint, times, jumps, last = Viewpoint(sim), [], [], ZERO
    for order in orders:
        sim.play(order)
        viewpoint.note_tick(order, scripted=True)
        body, began = viewpoint.interpolator.interpolated(1.0), process_time()
        viewpoint.update(body, config.camera, sim.dt)
        times.append(1e3 * (process_time() - began))
        offset = Pose().turned(Z, viewpoint.aim.heading).unrotate(sub(viewpoint.camera.pose.origin, body.position))
        jumps.append(0.0 if body.cut else dist(offset, last))
        last = offset
    print(f"{name:22} {np.mean(times):7.2f} ms {np.percentile(times, 99):12.2f} ms {max(jumps):18.2f} m")


def main() -> None:
    print("place                  mean frame   99th percentile   largest move in a frame")
    for name in shipped_levels():
        report(name, read_level(find_level(name)), route_of(name))
    report("room of boxes", room(None), roaming())
    report("5 cm floor", room(0.05, walls=False), [Order(Intent((0, 1), 3.0 * tick)) for tick in range(900)])
    report("room of 5 cm meshes", room(0.05), roaming())


if __name__ == "__main__":
    main()
