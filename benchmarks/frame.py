"""Ticks, frames and level changes on each level's route: `python -m benchmarks.frame`."""

from __future__ import annotations

from time import perf_counter, thread_time

import numpy as np
from panda3d.core import RenderState, TransformState

from game.app.game import Game
from game.config.schema import Feel
from game.level.reader import find_level, read_level, shipped_levels
from game.sim.simulation import Simulation

from .rig import route_of, start_route, unseen_game
from .tick import builtin_tick_on_bumps


def tick_times(name: str) -> np.ndarray:
    """Each tick's least time in three runs, which leaves out the machine's hiccups but not the code's."""
    runs = []
    for _ in range(3):
        sim, times = Simulation(read_level(find_level(name)), Feel()), []
        for order in route_of(name):
            began = thread_time()
            sim.play(order)
            times.append(thread_time() - began)
        runs.append(times)
    return np.asarray(np.min(runs, axis=0))


def frame_times(game: Game, name: str) -> list[float]:
    """At 60 frames a second, so with one tick in each."""
    times = []
    for _ in range(start_route(game, name) - 1):
        began = thread_time()
        game.frame(1 / 60)
        TransformState.garbage_collect()
        RenderState.garbage_collect()
        times.append(thread_time() - began)
    return times


def change_time(game: Game, name: str) -> float:
    began = perf_counter()
    game.go_to(name)
    game.frame(0.0)
    game.base.graphics_engine.render_frame()
    game.base.graphics_engine.sync_frame()
    return perf_counter() - began


def main() -> None:
    game = unseen_game()
    print("level        mean tick   99th percentile   over built-in (to 5)   frame (to 2 ms), 99th   level change")
    for name in shipped_levels():
        builtin, ticks, frames = builtin_tick_on_bumps(), tick_times(name), frame_times(game, name)
        worst = np.percentile(ticks, 99)
        tick = f"{1e6 * ticks.mean():8.0f} µs {1e6 * worst:14.0f} µs {worst / builtin:15.2f} x"
        frame = f"{1e3 * np.mean(frames):16.2f} ms {1e3 * np.percentile(frames, 99):7.2f} ms"
        print(f"{name:10} {tick} {frame} {change_time(game, name):10.2f} s")


if __name__ == "__main__":
    main()
