"""Makes the picture of the tuning trail: `python -m docs.tuning_picture`. It needs no display."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.rig import unseen_game
from controller import Intent
from game.app.launch import picture
from game.sim.simulation import Order

_START = (0.0, 79.0, 3.12)  # before the last gap of Ramps' first stretch
_RUN, _JUMP = Order(Intent((0, 1))), Order(Intent((0, 1), jump=True))


def main() -> None:
    """The player jumps too early and misses. Feel A has a longer and higher jump, with which the same input lands."""
    game = unseen_game("high")
    game.go_to("ramps")
    play, trail = game.play, game.trail
    orders = [Order(teleport=_START), *[Order()] * 10, *[_RUN] * 22, *[_JUMP] * 56, *[Order()] * 90]
    play.script = iter(orders)
    for _ in orders:
        play.tick()
    play.script = None
    game.menus.toggle_tuning()
    game.tuner.change("jump.duration", 0.85)
    game.tuner.change("jump.height", 2.0)
    game.frame(0.0)
    while not trail.settled:
        game.frame(0.0)
    trail.switch_view()
    trail.scrub(1.13)
    game.menus.rows.menu.focus, game.menus.stale = 3, True
    for _ in range(8):
        game.frame(0.1)
    Image.open(BytesIO(picture(game))).save(Path(__file__).parent / "pictures" / "tuning.jpg", quality=88)


if __name__ == "__main__":
    main()
