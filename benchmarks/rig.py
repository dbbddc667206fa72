"""What the game's benchmarks share: the game with no window, playing a level's route."""

from __future__ import annotations

import os
import tempfile
from functools import cache
from pathlib import Path

from game.app.game import Game
from game.app.launch import Launch, make_game
from game.config.schema import Config, Feel, changed
from game.level.reader import find_level, read_level
from game.playtest.route import follow_route
from game.sim.simulation import Order

_HOME = tempfile.TemporaryDirectory()
os.environ["SUREFOOT_HOME"] = _HOME.name


@cache
def route_of(name: str) -> list[Order]:
    return [Order(intent) for intent in follow_route(read_level(find_level(name)), Feel(), detours=True).intents]


def unseen_game(quality: str = "low", size: tuple[int, int] = (1280, 720)) -> Game:
    config = changed(Config(), {"graphics.quality": quality, "graphics.width": size[0], "graphics.height": size[1]})
    return make_game(Launch(Path(_HOME.name, "config.toml"), config, read_level(find_level("hub"))), offscreen=True)


def start_route(game: Game, name: str) -> int:
    """Returns how many ticks it takes."""
    game.go_to(name)
    game.play.script = iter(route_of(name))
    game.frame(0.0)
    return len(route_of(name))
