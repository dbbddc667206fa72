"""What is seen of the goat through its own eyes, offscreen."""

import numpy as np
import pytest

from controller import Intent
from game.sim.simulation import Order
from tests.game.view.test_picture import pixels
from tests.kit import FLOOR, level_of, slab, solid

UP, RIGHT, HANG = Intent((0, 1), climb=True), Intent((1, 0), climb=True), Intent(climb=True)
WALL = slab((-9, 9), (0.6, 3), 4, 4, climbable=True)
QUAD = "v -9 0 0\nv 9 0 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n"


@pytest.fixture
def start(start_game, write):
    def start(*blocks):
        game = start_game(level_of(write, FLOOR, *blocks), settings='camera.view = "first"')
        game.base.render2d.hide()
        return game

    return start


def play(game, ticks, intent=Intent(), **first):  # noqa: B008
    for tick in range(ticks):
        game.play.script = iter([Order(intent, **{} if tick else first)])
        game.play.tick()
        game.show(game.play.interpolator.interpolated(1.0), 1 / 60, 1 / 60)


def covered(game):
    """Which pixels the goat is drawn on."""
    nodes, shown = (game.view.avatar.root, game.view.hooves.root), pixels(game)
    for node in nodes:
        node.hide()
    bare = pixels(game)
    for node in nodes:
        node.show()
    return abs(shown - bare).max(2) > 2


def test_nothing_of_the_goat_hides_a_ledge_or_a_landing(start):
    game = start()
    for intent, place in ((Intent(), (0, 19.8, 0)), (Intent(crouch=True), (0, 0, 0)), (Intent((0, 1)), (0, 0, 60))):
        play(game, 90, intent, teleport=place, pitch=-85)
        assert not covered(game).any()
    assert game.camera.landing


@pytest.mark.parametrize(("heading", "pitch"), [(0, -10), (28, 15)])
def test_the_hooves_show_in_a_climb_and_a_mantle_but_never_at_the_aim(start, heading, pitch):
    game, seen = start(WALL), set()
    play(game, 10, UP, pitch=pitch)
    while game.play.sim.hero.mode != "ground":
        play(game, 9, UP._replace(heading=heading))
        mask = covered(game)
        assert not mask[160:200, 220:260].any()
        seen |= {game.play.sim.hero.mode} if mask.sum() > 500 else set()
    assert seen >= ({"climb", "mantle"} if heading == 0 else {"climb"})
    play(game, 10)
    assert not covered(game).any()


@pytest.mark.parametrize(
    "wall",
    [
        solid(size=[9.3, 1, 19.1], position=[0.2, 1.1, 3], rotation=[10, 0, 25], climbable=True),
        solid("cylinder", radius=2.3, height=19, position=[0, 2.9, 3], climbable=True),
        solid("mesh", file="wall.obj", position=[0.3, 0.6, 0], climbable=True),
        solid(size=[19, 1, 19], position=[0, 1.1, 3], climbable=True, motion={"path": [[5, 0, 0]], "speed": 1}),
    ],
    ids=["box", "cylinder", "mesh", "moving"],
)
def test_each_hoof_rests_on_a_painted_hold(start, write, wall):
    write("wall.obj", QUAD)
    game = start(wall)
    for intent in (UP, RIGHT):
        play(game, 27, intent, pitch=0)
        play(game, 50, HANG)
        hooves = game.view.hooves.root
        places = [hoof.get_pos(game.base.cam) for hoof in hooves.children]
        hooves.hide()
        image = pixels(game).sum(2)
        hooves.show()
        for place in places:
            x, y, _ = game.base.camLens.get_projection_mat().xform_point_general(place)
            column = image[:, round(240 + 240 * x)]
            assert column[round(180 - 180 * y)] > 1.15 * np.percentile(column, 40)
