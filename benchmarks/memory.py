"""Memory over level reloads and over an hour of play, and the time to start: `python -m benchmarks.memory` (Linux)."""

from __future__ import annotations

import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random
from time import perf_counter

from game.app.game import Game
from game.level.reader import find_level, read_level
from game.playtest.watch import random_intents
from game.sim.simulation import Order

from .rig import unseen_game

_FIRST_FRAME = """
from game.cli import main
from benchmarks.rig import unseen_game
game = unseen_game()
game.frame(0.0)
game.base.graphics_engine.render_frame()
game.base.win.get_screenshot()
import os; os._exit(0)
"""


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def draw(game: Game) -> None:
    game.base.task_mgr.step()
    game.base.win.get_screenshot()  # As a window's flip would, this makes the renderer finish its queue.


def main() -> None:
    starts = []
    for _ in range(3):
        began = perf_counter()
        subprocess.run([sys.executable, "-c", _FIRST_FRAME], check=True)
        starts.append(perf_counter() - began)
    print(f"From the command to the hub's first frame: {min(starts):.2f} s")

    game = unseen_game()
    game.go_to("mountain")
    for reload in range(1, 101):
        game.play.reload(read_level(find_level("mountain")))
        game.frame(1 / 60)
        draw(game)
        if reload in (1, 10, 50, 100):
            print(f"After {reload:3} reloads of mountain: {megabytes():.0f} MB", flush=True)

    game.go_to("ramps")
    game.play.script = map(Order, islice(random_intents(Random(0), 60), 60 * 3600))
    for frame in range(1, 10 * 3600 + 1):
        game.frame(0.1)
        if not frame % 50:
            draw(game)
        if frame in (600, 6000, 18_000, 36_000):
            print(f"After {frame // 600:3} minutes of play in ramps: {megabytes():.0f} MB", flush=True)


if __name__ == "__main__":
    main()
