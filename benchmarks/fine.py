"""Tick and camera on fine meshes, beside the built-in controller on a 5 cm floor: `python -m benchmarks.fine`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import cos, sin
from pathlib import Path

from controller import Box, Intent, Mode, Pose
from controller.vec import Vec, heading_of, sub
from game.config.schema import Config
from game.level.finish import Finish
from game.level.model import Level, Part, Spot
from game.sim.simulation import Order, Simulation
from game.view.viewpoint import Viewpoint

from .tick import Tick, boulder, builtin_circling, bullet_world_of, bumps, fluted_column, report, side_by_side

_CELL = 0.05
_TARGET = 0.4
_FLOOR = Part(Box((60, 60, 1)), Pose.at((0, 0, -0.5)))
_PROP_AT = (0.0, 2.0, 0.4)


def _playing(parts: list[Part], spawn: Vec, controls: Callable[[int, Vec], Intent], mode: str = "") -> Tick:
    """One tick and one frame of the third-person camera. With a `mode`, the body must be in it."""
    config = Config()
    sim = Simulation(Level("fine", Path("fine"), Spot(spawn), tuple(parts)), config.feel)
    viewpoint, ticks = Viewpoint(sim), count()

    def tick() -> None:
        order = Order(controls(next(ticks), sim.hero.position))
        sim.play(order)
        viewpoint.note_tick(order, scripted=True)
        viewpoint.update(viewpoint.interpolator.interpolated(1.0), config.camera, sim.dt)
        assert sim.hero.position[2] > -0.3 and (not mode or sim.hero.mode == mode)

    return tick


def main() -> None:
    scan = bumps(10, _CELL)
    wall = Part(scan, Pose.at((0, 1, 9), (0, 90, 0)), Finish(climbable=True))

    def at_the_prop(tick: int, feet: Vec) -> Intent:
        return Intent((0, 1), heading_of(sub(_PROP_AT, feet)) + 12 * sin(tick / 10))

    scenes = {
        "Running a circle on 5 cm bumps": _playing(
            [Part(scan, Pose())], (8, 0, 0), lambda n, _: Intent((0, 1), 0.75 * n)
        ),
        "Pushing against a 4,000-triangle prop": _playing(
            [_FLOOR, Part(boulder(0.6), Pose(_PROP_AT))], (0, 0, 0), at_the_prop
        ),
        "Pushing against 4,000 long, thin ones": _playing(
            [_FLOOR, Part(fluted_column(0.6, 2.0), Pose.at((*_PROP_AT[:2], 0)))], (0, 0, 0), at_the_prop
        ),
        "Running along a 5 cm wall": _playing(
            [_FLOOR, wall], (0, 0.6, 0), lambda n, _: Intent((0, 1), 50 * sin(n / 20))
        ),
        "Climbing a 5 cm wall": _playing(
            [wall], (3, 0.6, 8), lambda n, _: Intent((-sin(n / 60), cos(n / 60)), climb=True), Mode.CLIMB
        ),
    }
    builtin = builtin_circling(bullet_world_of(scan.bullet_shape, 0))
    for name, tick in scenes.items():
        ours, theirs = side_by_side(tick, builtin, total=400)
        report(f"{name} / built-in", ours, theirs, _TARGET, "ms", 1e-3)


if __name__ == "__main__":
    main()
