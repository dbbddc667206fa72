"""Makes the README's pictures from the bots' runs: `python -m docs.pictures`. It needs no display.

The picture of the playtest's map is a browser's screenshot of a report, and is not made here.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from math import dist
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.rig import unseen_game
from controller import Intent
from controller.vec import Vec
from game.app.game import Game
from game.config.schema import Feel
from game.level.reader import find_level, read_level
from game.playtest.route import follow_route
from game.sim.simulation import Order, Simulation

_FOLDER = Path(__file__).parent / "pictures"
_STILL_SIZE, _CLIP_SIZE = (960, 540), (640, 360)
_TICKS_A_FRAME = 3
_SETTLING_TICKS = 90  # The camera and the figure follow so many ticks before a shot.


class Shot(NamedTuple):
    level: str
    near: Vec  # It starts where the bot's run comes nearest to this.
    turn: float = 0.0  # of the view, from where the bot looks
    pitch: float = -12.0
    seconds: float = 0.0


_STILLS = (
    Shot("ramps", (58.8, 116, 7), 24, -6),
    Shot("mountain", (35, -38, 46), 14, -4),
    Shot("platforms", (51, 58, 10.5), 22, -10),
    Shot("climbing", (16.5, 30, 23), -38, -4),
    Shot("shaft", (18, 0, -10), 28, -16),
    Shot("frostworks", (0, 48, 6), 18, -8),
)
_CLIPS = (
    Shot("hub", (24.5, 1, 0), 14, -10, 2.4),
    Shot("ramps", (36, 89, 4), 20, -10, 2.2),
    Shot("mountain", (-58, -30, 60), 8, -8, 1.8),
    Shot("platforms", (25, 40.5, 9.2), 15, -16, 2.2),
    Shot("climbing", (16.5, 30, 22), -40, -6, 2.0),
    Shot("shaft", (15, -11, -18), 0, -22, 2.2),
    Shot("frostworks", (-66, 67, 11.4), 10, -12, 1.8),
    Shot("climbing", (8.1, 107.5, 90), seconds=2.4),
)


@cache
def run_of(name: str) -> tuple[list[Intent], list[Vec]]:
    """The bot's controls, and where each tick leaves it."""
    level = read_level(find_level(name))
    sim, intents, path = Simulation(level, Feel()), list(follow_route(level, Feel(), detours=False).intents), []
    for intent in intents:
        sim.step(intent)
        path.append(sim.hero.position)
    return intents, path


def film(game: Game, shot: Shot) -> Iterator[Image.Image]:
    game.go_to(shot.level)
    play, (intents, path) = game.play, run_of(shot.level)
    first = min(range(len(path)), key=lambda tick: dist(path[tick], shot.near))
    play.script = map(Order, intents)
    for tick in range(-first, round(shot.seconds * 60) + 1):
        play.tick()
        play.aim.heading, play.aim.pitch = play.aim.heading + shot.turn * bool(play.script), shot.pitch
        if tick == -_SETTLING_TICKS:
            play.interpolator.cut()
        if tick >= -_SETTLING_TICKS:
            game.show(play.interpolator.interpolated(1.0), play.sim.dt, play.sim.dt)
        if tick >= 0 and not tick % _TICKS_A_FRAME:
            for _ in range(1 if tick else 2):  # A new shadow buffer is ready only for the second drawing.
                game.base.task_mgr.step()
            pixels = bytes(game.base.win.get_screenshot().get_ram_image_as("RGB"))
            yield Image.frombytes("RGB", _STILL_SIZE, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def save_stills(game: Game) -> None:
    for shot in _STILLS:
        next(film(game, shot)).save(_FOLDER / f"{shot.level}.jpg", quality=88)


def save_clip(game: Game) -> None:
    game.tuner.change("graphics.quality", "medium")  # Shrinking the frames smooths the edges, so high would add little.
    game.frame(0.0)
    frames = [frame.resize(_CLIP_SIZE, Image.Resampling.LANCZOS) for shot in _CLIPS for frame in film(game, shot)]
    frames[0].save(_FOLDER / "surefoot.webp", save_all=True, append_images=frames[1:], duration=50, loop=0, quality=45)


def main() -> None:
    game = unseen_game("high", _STILL_SIZE)
    game.base.render2d.hide()
    save_stills(game)
    save_clip(game)


if __name__ == "__main__":
    main()
