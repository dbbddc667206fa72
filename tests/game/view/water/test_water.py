"""Water's surface, shores and tint, for zones of any shape."""

import numpy as np
import pytest

from game.view.water.faces import outer_faces
from game.view.water.shores import REACH, Shores
from tests.game.view.goat.test_first_person import play
from tests.game.view.test_looks import look
from tests.kit import FLOOR, block, level_of, slab, solid

POOL = slab((-9, 9), (2, 19), 8, 9, water=True)
CUBE = "".join(f"v {x} {y} {z}\n" for x in (-3, 3) for y in (-3, 3) for z in (-3, 3))
CUBE += "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n"  # inside out


def area_of(level):
    faces = np.concatenate([t for _, t in outer_faces([p for p in level.parts if p.finish.water], level.wrap)])
    return np.linalg.norm(np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]), axis=1).sum() / 2


def water(x, y, top=2, depth=2):
    return slab(x, y, top, depth, water=True)


@pytest.mark.parametrize(
    ("zones", "area"),
    [
        ([water((0, 2), (0, 2)), water((2, 4), (0, 2))], 40),
        ([water((0, 3), (0, 2)), water((1, 4), (0, 2))], 40),
        ([water((0, 4), (0, 2))] * 2, 40),
        ([water((0, 4), (0, 4)), water((1, 2), (1, 2), 5, 3)], 64 + 12),
        ([water((0, 4), (0, 4), 4, 4), solid("sphere", radius=1, position=[2, 2, 2], water=True)], 96),
        ([water((-5, 5), (0, 2)), block("[wrap]", size=[10, 0, 0])], 80),
        ([solid("mesh", file="cube.obj", water=True), water((0, 1), (0, 1))], 216),
    ],
    ids=["side by side", "overlapping", "twice", "a column on a pool", "a ball inside", "repeating", "in a mesh"],
)
def test_only_the_outside_of_joined_zones_is_drawn(write, zones, area):
    write("cube.obj", CUBE)
    assert area_of(level_of(write, FLOOR, *zones)) == pytest.approx(area, abs=0.01)


def test_the_shore_is_measured_from_whatever_breaks_the_surface_even_in_a_wide_sea(write):
    island = solid("cylinder", radius=4, height=9, position=[30, 50, 0])
    level = level_of(write, island, slab((0, 60), (0, 99), 1), slab((-9000, 9000), (-9000, 9000), 2, water=True))
    top = np.array([[(-9000, -9000, 2), (9000, -9000, 2), (9000, 9000, 2)]], float)
    distances, low, size = Shores(level.parts).of(top, 100_000)
    y, x = (np.indices(distances.shape) + 0.5) * size[0] / distances.shape[1]
    true = abs(np.hypot(x + low[0] - 30, y + low[1] - 50) - 4).clip(0, REACH)
    assert abs(REACH * distances - true).max() < 0.16


@pytest.mark.parametrize("shape", ["box", "sphere", "mesh"])
def test_water_shows_from_outside_and_tints_from_inside(start_game, write, shape):
    write("cube.obj", CUBE)
    keys = {"box": {"size": [6, 6, 6]}, "sphere": {"radius": 3}, "mesh": {"file": "cube.obj"}}[shape]
    wall = slab((-20, 20), (9, 10), 20, 20, color="#ff9090", grid=False)
    game = start_game(level_of(write, FLOOR, wall, solid(shape, position=[0, 5, 5], water=True, **keys)))
    game.tools.clear()

    def seen(eye):
        red, _, blue = look(game, eye)[150:210, 200:280].mean((0, 1))
        return blue > 0.9 * red, game.view.submerged

    assert [seen(eye) for eye in ((0, 0, 5), (0, 5, 5), (9, 0, 5))] == [(True, False), (True, True), (False, False)]


def test_a_current_carries_the_surface_along(start_game, write):
    game = start_game(
        level_of(
            write, slab((-20, 20), (-20, 20), grid=False), slab((-20, 20), (2, 19), 1, 9, water=True, current=[3, 0, 0])
        )
    )
    game.tools.clear()
    before = look(game, (0, 10, 8), -89)[140:220].sum(2)
    game.play.flying = None
    play(game, 10)
    after = look(game, (0, 10, 8), -89)[140:220].sum(2)
    shift = min(range(-40, 40), key=lambda n: abs(after[:, 100 + n : 380 + n] - before[:, 100:380]).mean())
    assert 15 < shift < 36  # Half a metre is 22 pixels, and the quickest streaks go further.


def test_a_body_that_falls_in_throws_up_spray(start_game, write):
    def white_over_the_water(*blocks):
        game = start_game(level_of(write, '[look]\nsky = "#000000"\nhorizon = "#000000"\nscenery = "none"', *blocks))
        game.tools.clear()
        play(game, 36, teleport=(0, 5, 12))
        game.view.avatar.root.hide()
        image = look(game, (0, 0, 8.2))
        game.view.stage.root.hide()
        return (image[:175].min(2) > 190).sum()

    assert (white_over_the_water(FLOOR), white_over_the_water(FLOOR, POOL) > 200) == (0, True)
