"""The game as it is drawn, offscreen."""

import numpy as np
import pytest

from controller import Intent
from game.sim.simulation import Order
from tests.kit import FLOOR, level_of, shipped, slab, solid


def pixels(game):
    """A new shadow buffer is ready only for the second drawing."""
    state = game.play.sim.level, game.tuner.config.graphics
    for _ in range(1 if vars(game).get("drawn_with") == state else 2):
        game.base.task_mgr.step()
    game.drawn_with, shot = state, game.base.win.get_screenshot()
    return np.reshape(shot.get_ram_image_as("RGB"), (shot.get_y_size(), shot.get_x_size(), 3))[::-1].astype(float)


def frames(game, count):
    for _ in range(count):
        game.frame(1 / 60)


@pytest.mark.parametrize(
    ("quality", "start", "intent", "impulse"),
    [
        pytest.param("low", (22, 7, 12), Intent(), (0, 0, -30), marks=pytest.mark.long),
        pytest.param("medium", (22, 7, 12), Intent(), (0, 0, -30), marks=pytest.mark.long),
        ("medium", (24, 0, -10), Intent((0, 1), -90), None),
        pytest.param("low", (0, 24, 8), Intent((0, 1)), None, marks=pytest.mark.long),
    ],
)
def test_the_frames_either_side_of_a_wrap_differ_no_more_than_their_neighbours(
    start_game, quality, start, intent, impulse
):
    game = start_game(shipped("shaft"), quality)
    game.base.render2d.hide()
    orders = [Order(intent, teleport=start, impulse=impulse), *[Order(intent)] * 200]
    probe = type(game.play.sim)(game.play.sim.level, game.play.sim.feel)
    wrap = next(tick for tick, order in enumerate(orders) if probe.play(order) or "wrap" in probe.events)
    game.play.script = iter(orders)
    game.play.pacer.share = 0.5
    frames(game, wrap - 3)
    shots = [frames(game, 1) or pixels(game) for _ in range(7)]
    changes = [abs(b - a).mean() for a, b in zip(shots, shots[1:], strict=False)]  # noqa: RUF007
    assert 0.2 < max(changes[2:4]) < 1.1 * max(changes[:2] + changes[4:])


def test_every_quality_shows_the_same_colours_and_can_be_switched_to(start_game):
    game = start_game(shipped("gallery"))
    frames(game, 10)
    low = pixels(game)
    for quality in ("medium", "high", "low"):
        game.tuner.change("graphics.quality", quality)
        frames(game, 1)
        assert abs(pixels(game) - low).mean() < 10


def test_the_slope_limit_colours_the_ground(start_game, write):
    hill = solid("ramp", size=[30, 0, 20], angle=50, position=[0, 11, 0], anchor="base", top_color="#00ff00")
    game = start_game(level_of(write, FLOOR, hill))
    game.base.render2d.hide()

    def is_green(limit):
        game.tuner.change("slope.limit", limit)
        frames(game, 2)
        red, green, _ = pixels(game)[60, 60]
        return green > 3 * red

    assert [is_green(49.0), is_green(51.0)] == [False, True]


def test_the_blob_lies_straight_below_at_any_height(start_game, write):
    game = start_game(level_of(write, slab((-20, 20), (-20, 20), grid=False)))
    game.base.render2d.hide()
    game.tools.clear()  # Free flight would put the crosshair's dot on the pixel that is read.
    for height in (3.0, 40.0):
        game.play.flying = None
        game.play.timeline.tick(Order(teleport=(0.0, 0.0, height)))
        game.play.interpolator.cut()
        game.play.flying, game.play.aim.pitch = (0.0, -2.0, 2.0), -45
        frames(game, 1)
        image = pixels(game)
        assert image[180, 240].sum() < 0.75 * image[180, 100].sum()


def test_a_hidden_figure_shows_as_a_silhouette(start_game, write):
    game = start_game(level_of(write, FLOOR, slab((-9, 9), (-2, -1.8), 9, 9, color="#ffffff", grid=False)))
    game.base.render2d.hide()
    game.tools.clear()
    game.play.flying, game.play.aim.pitch = (0.0, -4.0, 0.9), 0
    frames(game, 1)
    image = pixels(game)
    assert image[180, 240].sum() < 0.7 * image[180, 100].sum()


def test_a_saved_config_is_felt_within_half_a_second_of_play(start_game, write):
    game = start_game(level_of(write, FLOOR))
    write("config.toml", 'move.speed = 2\ngraphics.quality = "low"')
    frames(game, 15)
    assert game.play.sim.hero.settings.move.speed == 2


def test_near_a_gate_its_level_and_record_are_named_on_screen(start_game):
    game = start_game(shipped("hub"), "low")
    game.play.script = iter([Order(teleport=(0, 8, 0.3))] + [Order()] * 30)
    frames(game, 20)
    assert game.interface.hint == "Ramps  ·  No record yet"
