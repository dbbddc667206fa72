"""What is on screen follows the files and the level, and fits the window."""

import pytest

from game.app.status import gauges
from game.ui.canvas import Screen
from game.ui.screens import Result
from game.view.switches.emblems import COLORS
from tests.game.app.test_finish import frames, on_screen, run_until
from tests.game.view.test_picture import pixels
from tests.kit import FLOOR, SPAWN, block, level_of, slab, solid


def test_a_saved_level_or_mesh_reloads_in_place_and_a_bad_one_is_shown(start_game, write):
    floor = "v -9 {0} -9\nv -9 {0} 9\nv 9 {0} 9\nv 9 {0} -9\nf 1 2 3 4\n"
    write("m.obj", floor.format(0))
    game = start_game(level_of(write, solid("mesh", file="m.obj")))
    game.controls.press("w")
    frames(game, 30 / 60)
    game.controls.release("w")
    frames(game, 30 / 60)
    y = game.play.sim.hero.position[1]
    write("m.obj", floor.format(-1.5))
    frames(game, 60 / 60)
    assert game.play.sim.hero.position == pytest.approx((0, y, -1.5), abs=0.01)
    level, clean = game.play.sim.level, pixels(game)
    write("level.toml", SPAWN + solid("mesh", file="later.obj"))
    frames(game, 30 / 60)
    assert (game.play.sim.level, "later.obj" in game.library.error) == (level, True)
    assert abs(pixels(game) - clean)[:30, 100:380].mean() > 20
    write("later.obj", floor.format(-1.5))
    frames(game, 30 / 60)
    assert (game.library.error, game.play.sim.level.files[0].name) == ("", "later.obj")


def test_a_saved_config_is_felt_within_half_a_second_of_play(start_game, write):
    game = start_game(level_of(write, FLOOR))
    write("config.toml", 'move.speed = 2\ngraphics.quality = "low"')
    frames(game, 15 / 60)
    assert game.play.sim.hero.settings.move.speed == 2


def test_saving_an_included_file_reloads_the_level_even_after_a_mistake_in_it(start_game, write):
    write("room.toml", block("[[include]]", file="cupboard.toml"))
    write("cupboard.toml", FLOOR)
    game = start_game(level_of(write, block("[[include]]", file="room.toml")))
    write("cupboard.toml", block("[[include]]", file="shelf.toml"))
    frames(game, 0.3)
    assert "shelf.toml" in game.library.error
    write("shelf.toml", FLOOR + slab((5, 6), (5, 6), 1))
    frames(game, 0.3)
    assert (game.library.error, len(game.play.sim.level.parts)) == ("", 2)


def test_a_held_key_and_a_running_timer_are_in_the_hud(start_game, write):
    plate = slab((-1, 1), (4, 5), 0.05, switch={"name": "door", "seconds": 2})
    doors = [
        slab((5, 6), (y, y + 1), 2, motion={"path": [[0, 0, 2]], "switch": name})
        for y, name in enumerate(["door", "gold"])
    ]
    game = start_game(level_of(write, FLOOR, plate, *doors, block("[[key]]", position=[0, 2, 1], switch="gold")))
    assert "gold" not in on_screen(game).lower()
    game.controls.press("w")
    run_until(game, lambda: "1.0" in on_screen(game).split(" | "))
    assert game.play.sim.switches.timers()["door"].left == pytest.approx(1, abs=0.06)
    frames(game, 1.1)
    assert ("gold" in on_screen(game).lower(), "0.0" in on_screen(game)) == (True, False)


def test_each_key_has_its_own_colour_in_the_hud(start_game, write):
    names = ["first", "second"]
    doors = [slab((9, 10), (y, y + 1), 3, motion={"path": [[0, 0, 3]], "switch": n}) for y, n in enumerate(names)]
    game = start_game(level_of(write, FLOOR, *doors, *(block("[[key]]", position=[0, 0, 1], switch=n) for n in names)))
    frames(game, 0.1)
    assert {key.tint for key in gauges(game.play.sim)[0]} == set(COLORS[:2])


@pytest.mark.parametrize("screen", [Screen(320, 240), Screen(640, 360, 1.5), Screen(600, 900), Screen(2560, 1080, 1.5)])
def test_every_page_fits_the_window(start_game, write, screen):
    game = start_game(level_of(write, FLOOR, spawn=f"medals = [5, 6, 7]\n{SPAWN}"))
    menus = game.menus

    def fits():
        menus.update(screen, None)
        canvas = menus.canvas if menus.pages else menus.panel.canvas
        low, high = canvas.root.get_tight_bounds(game.base.render2d)
        return min(low.x, low.z) > -1.01 and max(high.x, high.z) < 1.01

    menus.pause()
    assert fits()
    for label in ("Levels", "Wardrobe", "Options", "Controls"):
        next(item for item in menus.pages[0].menu.make_items() if item.label == label).act()
        assert (len(menus.pages), fits()) == (2, True)
        menus.handle("pad-face_b", True, None)
    menus.results(Result(game.play.sim.level, 70, (), (), 2, "New record"))
    assert fits()
    menus.close()
    menus.toggle_tuning()
    assert fits()


def test_near_a_gate_its_level_and_record_are_named_on_screen(start_game, write):
    game = start_game(level_of(write, FLOOR, block("[[gate]]", position=[0, 4, 0], level="ramps")))
    frames(game, 0.2)
    assert game.interface.hint == "Ramps  ·  No record yet"


def test_words_are_cut_short_even_where_there_is_no_room(start_game, write):
    menus = start_game(level_of(write, FLOOR)).menus
    menus.pause()
    menus.update(Screen(640, 360), None)
    assert {menus.canvas.fitted("Back to the hub", 18, room) for room in range(-60, 1)} == {"B…"}
