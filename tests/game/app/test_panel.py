"""The tuning panel never loses work."""

import time
from itertools import permutations

import pytest

from game.app import bot_advice
from game.app.presets import Presets
from game.app.tuner import Tuner
from game.config.reader import read_config, read_presets
from game.config.schema import MOVEMENT_KEYS, RIVALS, Config, changes, values_of
from game.ui.panel import GROUPS
from game.ui.screens import setting_item
from tests.game.app.test_bindings import choose, press
from tests.kit import FLOOR, block, level_of, slab, tuned


@pytest.fixture
def game(start_game, write):
    game = start_game(level_of(write, FLOOR, "[settings]\njump.coyote_time = 0.3"))
    game.menus.toggle_tuning()
    game.frame(0)
    return game


def labels(game):
    return [item.label for item in game.menus.panel.menu.make_items()]


def focus(game, label):
    game.menus.panel.menu.focus = labels(game).index(label)


def test_the_panel_can_change_and_reset_every_feel_setting(game):
    panel, tuner = game.menus.panel, game.tuner
    for switch in ("dash.distance", "skid.deceleration", "crouch_slide.start_speed"):
        tuner.change(switch, 5.0)  # Their moves' other settings are hidden while they are off.
    usual, touched = values_of(tuner.config), set()

    def differing():
        return {key for key, value in values_of(tuner.config).items() if usual.get(key) != value}

    for panel.group in GROUPS:
        for index in reversed([index for index, item in enumerate(panel.menu.make_items()) if item.resettable]):
            for way in (1, -1):
                panel.menu.make_items()[index].nudge(way)
                touched |= differing()
                game.frame(1 / 60)
                item = panel.menu.make_items()[index]
                item.act(item.usual)
    assert touched >= set(MOVEMENT_KEYS)
    changed_for_good = changes(Config().feel, tuner.config.feel)
    assert changed_for_good.keys() <= set(RIVALS)


def test_the_slider_of_a_count_gives_whole_numbers_that_can_be_saved(write):
    tuner, seen = Tuner(write("c.toml", ""), Config()), []
    for way in (1, 1, -1):
        setting_item("Air jumps", "jump.air_jumps", tuner.config, tuner.change).nudge(way)
        seen.append(tuner.config.jump.air_jumps)
    assert seen == [1, 2, 1]
    setting_item("Air jumps", "jump.air_jumps", tuner.config, tuner.change).slide_to(0.75)
    assert tuner.config.jump.air_jumps == 3
    tuner.save(lambda key: True)
    assert read_config(tuner.path) == tuner.config


def test_a_drag_is_one_step_and_undo_goes_back_through_presets_and_slots(write):
    tuner = Tuner(write("c.toml", ""), Config())
    for speed in (7.0, 8.0, 9.0):
        tuner.change("move.speed", speed)
    tuner.flip()
    tuner.use_preset("Moon")
    steps = [step() or (tuner.slot, tuner.config.move.speed) for step in (*[tuner.undo] * 3, *[tuner.redo] * 2)]
    assert steps == [("B", 6.5), ("A", 6.5), ("A", 6.5), ("B", 6.5), ("B", 4.5)]
    assert tuner.config_in("A").move.speed == 9


def test_a_and_b_cover_the_camera(write):
    tuner = Tuner(write("c.toml", ""), Config())
    tuner.change("camera.distance", 9.0)
    assert [tuner.flip() or tuner.config.camera.distance for _ in range(2)] == [5.5, 9]


def test_a_preset_asks_before_it_replaces_changes(game):
    focus(game, "Height")
    press(game, "pad-dpad_right")
    height = game.tuner.config.jump.height
    focus(game, "Preset")
    press(game, "arrow_right", "enter")
    assert game.tuner.config.jump.height == height > 1.5
    press(game, "arrow_right")
    choose(game, "Replace them with Default")
    focus(game, "Undo")
    assert game.tuner.config.jump.height == 1.5
    press(game, "pad-dpad_right")
    assert game.tuner.config.jump.height == height


def test_quitting_asks_about_a_change_even_in_the_other_slot(game):
    game.tuner.change("move.speed", 9.0)
    game.tuner.flip()
    game.menus.quit()
    assert (game.running, game.menus.pages[-1].title) == (True, "Feel A isn't saved")
    choose(game, "Save to config first")
    assert (game.running, read_config(game.tuner.path).move.speed) == (False, 9)


def test_a_preset_is_known_by_name_whichever_came_before_it(game):
    names = list(game.tuner.presets.by_name)
    for before, name in permutations(names, 2):
        game.tuner.use_preset(before)
        game.tuner.use_preset(name)
        focus(game, "Preset")
        assert (game.menus.panel.menu.focused.value, game.tuner.slots_at_risk()) == (name, []), before


def test_a_stop_that_cannot_ask_keeps_the_feel_as_a_preset(game):
    assert game.tuner.rescue() == []
    game.tuner.change("move.speed", 9.0)
    (path,) = game.tuner.rescue()
    assert read_config(path).feel == tuned(move__speed=9).feel


def test_a_value_is_typed_and_a_wrong_one_is_refused(game):
    focus(game, "Height")
    press(game, "enter", *"999", "enter")
    assert (len(game.menus.pages), game.tuner.config.jump.height) == (1, 1.5)
    press(game, *["backspace"] * 3, *"2.125", "enter")
    assert (game.menus.pages, game.tuner.config.jump.height) == ([], 2.125)


def test_a_preset_is_saved_under_a_typed_name_and_replaces_none(game, home, write):
    for speed in (8.0, 9.0):
        game.tuner.change("move.speed", speed)
        focus(game, "Save as a preset")
        press(game, "enter", *"../moon", "enter")
    write("home/presets/broken.toml", "move.speed = 'x'")
    presets = Presets(home / "presets")
    assert [presets.by_name[name].move.speed for name in ("Moon", "Moon 2", "Moon 3")] == [4.5, 8, 9]
    assert ("broken.toml" in presets.problems[0], game.tuner.slots_at_risk()) == (True, [])


def test_a_setting_that_the_level_fixes_is_marked_and_one_of_a_move_that_is_off_is_hidden(game):
    assert {"Coyote time *", "Buffer time"} <= set(labels(game))
    game.tuner.change("jump.height", 0.0)
    assert "Buffer time" not in labels(game)
    game.frame(0)


def wait_for_the_bots(game):
    deadline = time.monotonic() + 120
    while game.menus.advice.busy and time.monotonic() < deadline:
        time.sleep(0.05)
        game.menus.consult_bots(game.play.sim.level, 0.05)
    return " ".join(game.menus.advice.notes())


def test_the_bots_say_whether_the_level_can_be_finished_with_this_feel(start_game, write):
    gap = slab((-2, 2), (-2, 3)), slab((-2, 2), (13, 18)), block("[goal]", position=[0, 16, 0])
    game = start_game(level_of(write, *gap))
    game.menus.toggle_tuning()
    game.frame(0)
    for distance, said in (0.0, "blocked: a gap of 10.0 m"), (5.0, "finished in"):
        game.tuner.change("dash.distance", distance)
        game.frame(0)
        focus(game, "Can this level be finished?")
        press(game, "enter")
        assert "Stop the bots" in labels(game)
        assert f"with this feel: {said}" in wait_for_the_bots(game)
    game.tuner.change("move.speed", 3.0)
    game.frame(0)
    assert "as it was when you asked" in wait_for_the_bots(game)


def test_a_preset_is_tried_on_the_courses_once_it_has_stayed_chosen(write, monkeypatch):
    wall = slab((-2, 2), (-2, 3)), slab((-2, 2), (3, 8), 1.2, 2), block("[goal]", position=[0, 6, 1.2])
    levels = {
        "flat": level_of(write, FLOOR, block("[goal]", position=[0, 6, 0]), name="flat.toml"),
        "wall": level_of(write, *wall, name="wall.toml"),
    }
    monkeypatch.setattr(bot_advice, "shipped_levels", lambda: ["hub", *levels])
    monkeypatch.setattr(bot_advice, "find_level", lambda name: levels[name].path)
    advice, feel = bot_advice.BotAdvice(), read_presets()["Heavy and realistic"]
    advice.update(levels["flat"], feel, 0.1, is_preset=True)
    assert advice.notes() == []
    deadline = time.monotonic() + 120
    while "courses." not in "".join(advice.notes()) and time.monotonic() < deadline:
        time.sleep(0.05)
        advice.update(levels["flat"], feel, 2.0, is_preset=True)
    assert advice.notes() == [
        f"With this preset the bots finish 1 of the 2 courses. They can't finish {levels['wall'].name}."
    ]
