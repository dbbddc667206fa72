"""Makes the README's pictures from the bots' runs: `python -m docs.pictures`. It needs no display.

The picture of the playtest's map is a browser's screenshot of the mountain's report, and is not made here.
"""

from __future__ import annotations

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.rig import unseen_game
from game.app.game import Game
from game.app.launch import picture
from game.playtest.route import follow_route
from game.sim.simulation import Order

_FOLDER = Path(__file__).parent / "pictures"
_TICKS_A_FRAME = 3


class Shot(NamedTuple):
    level: str
    start: float  # seconds into the bot's run, or if negative, before its end
    turn: float = 0.0  # of the view, from where the bot looks
    pitch: float = -12.0
    seconds: float = 0.0


_STILLS = (
    Shot("ramps", 13.0, -28, -10),
    Shot("mountain", 84.0, 15, -8),
    Shot("platforms", 21.5, 18, -14),
    Shot("climbing", 18.4, -50, -4),
    Shot("shaft", 2.1, 0, -14),
    Shot("frostworks", 13.5, 15, -12),
)
_CLIPS = (
    Shot("ramps", 11.0, -20, seconds=2.2),
    Shot("mountain", 59.8, 8, -6, 2.0),
    Shot("platforms", 12.2, 15, -18, 2.4),
    Shot("climbing", 18.2, -45, -6, 2.2),
    Shot("shaft", 1.2, 0, -22, 2.0),
    Shot("frostworks", 22.6, 10, -12, 2.0),
    Shot("ramps", -0.6, seconds=2.4),
)


def film(game: Game, shot: Shot) -> Iterator[Image.Image]:
    game.go_to(shot.level)
    play = game.play
    intents = follow_route(play.sim.level, play.sim.feel, detours=False).intents
    first = round(shot.start * 60) % len(intents)
    play.script = map(Order, intents)
    for tick in range(first + round(shot.seconds * 60) + 1):
        play.tick()
        play.aim.heading, play.aim.pitch = play.aim.heading + shot.turn, shot.pitch
        game.show(play.interpolator.interpolated(1.0), play.sim.dt, play.sim.dt)
        if tick >= first and not (tick - first) % _TICKS_A_FRAME:
            yield Image.open(BytesIO(picture(game)))


def save_stills(game: Game) -> None:
    for shot in _STILLS:
        still = next(film(game, shot)).resize((960, 540), Image.Resampling.LANCZOS)
        still.save(_FOLDER / f"{shot.level}.jpg", quality=88)


def save_clip(game: Game) -> None:
    game.tuner.change("graphics.quality", "medium")  # Halving the size smooths the edges, so high would add little.
    game.frame(0.0)
    frames = [frame.resize((640, 360), Image.Resampling.LANCZOS) for shot in _CLIPS for frame in film(game, shot)]
    frames[0].save(_FOLDER / "surefoot.webp", save_all=True, append_images=frames[1:], duration=50, loop=0, quality=50)


def main() -> None:
    game = unseen_game("high")
    game.base.render2d.hide()
    _FOLDER.mkdir(exist_ok=True)
    save_stills(game)
    save_clip(game)


if __name__ == "__main__":
    main()
