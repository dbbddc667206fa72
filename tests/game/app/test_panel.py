"""The tuning panel, through its menus."""

import time

import pytest

from game.app import bot_advice
from game.app.panel_rows import GROUPS
from game.app.tuner import Tuner
from game.config.reader import read_config, read_presets
from game.config.schema import RIVALS, TUNING_KEYS, Config, changes
from game.playtest.inquiry import Answer
from game.ui.canvas import Screen
from game.ui.screens import setting_item
from tests.game.app.test_bindings import choose, press
from tests.game.app.test_finish import on_screen
from tests.kit import FLOOR, block, level_of, sampled, slab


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
    return game.menus.panel.menu.focused


def test_the_panel_can_change_and_reset_every_setting_of_a_feel(start_game, write):
    game = start_game(level_of(write, FLOOR))
    rows, tuner = game.menus.rows, game.tuner
    tuner.use_preset(tuner.presets.named("Dash platformer"))
    tuner.change("crouch_slide.start_speed", 5.0)  # A move's other settings are hidden while it is off.
    usual, touched = tuner.config, set()
    for rows.group in GROUPS:
        for label in [item.label for item in rows.menu.make_items() if not item.pinned][::-1]:
            for way in (1, -1):
                focus(game, label).nudge(way)
                touched |= changes(usual, tuner.config).keys()
                rows.menu.navigate("reset")
    assert touched == set(TUNING_KEYS)
    assert changes(usual, tuner.config) == {"crouch_slide.start_speed": 0}


def test_the_slider_of_a_count_gives_whole_numbers_that_can_be_saved(write):
    tuner, seen = Tuner(write("c.toml", ""), Config()), []
    for way in (1, 1, -1):
        setting_item("Air jumps", "jump.air_jumps", tuner.config, tuner.change).nudge(way)
        seen.append(tuner.config.jump.air_jumps)
    assert seen == [1, 2, 1]
    setting_item("Air jumps", "jump.air_jumps", tuner.config, tuner.change).slide_to(0.75)
    assert tuner.config.jump.air_jumps == 3
    tuner.save()
    assert read_config(tuner.path) == tuner.config


def test_a_preset_is_chosen_from_a_list_and_keeps_its_name_when_it_is_adjusted(game):
    focus(game, "Preset")
    press(game, "enter", *["arrow_down"] * 5)
    assert (game.tuner.config.feel, "The Moon's gravity" in on_screen(game)) == (Config().feel, True)
    press(game, "enter")
    assert (game.menus.pages, focus(game, "Preset").detail) == ([], "Moon  ›")
    focus(game, "Height")
    press(game, "pad-dpad_right")
    assert focus(game, "Preset").detail == "Moon, changed  ›"
    press(game, "enter")
    choose(game, "Default")
    assert game.menus.pages[-1].title == "Feel A isn't saved"
    press(game, "enter", "escape")
    focus(game, "Height")
    press(game, "delete")
    assert (game.tuner.config.feel, focus(game, "Preset").detail) == (read_presets()["Moon"], "Moon  ›")


def test_the_differences_are_listed_and_lead_to_their_sliders(game):
    game.tuner.change("move.speed", 9.0)
    game.tuner.flip()
    game.tuner.change("climb.speed", 5.0)
    focus(game, "Differences")
    press(game, "enter")
    rows = {item.label: [words for words, _ in item.columns] for item in game.menus.pages[0].menu.make_items()}
    assert (rows["Move speed"], rows["Climb speed"][2]) == (["6.5 m/s", "9 m/s", "6.5 m/s"], "5 m/s")
    choose(game, "Climb speed")
    assert (game.menus.pages, game.menus.panel.menu.focused.value) == ([], 5)


def test_the_timing_in_force_is_marked_and_the_others_follow(game):
    focus(game, "Distance").act(13.0)
    items = [focus(game, key.split(".")[1].capitalize()) for key in RIVALS]
    assert [(item.tag, item.dim) for item in items] == [("", True), ("in force", False), ("", True)]
    assert items[0].value == 2


@pytest.mark.parametrize(
    "screen", sampled([Screen(640, 360), Screen(640, 360, 1.5), Screen(1280, 720, 1.5)], [Screen(640, 360, 1.5)])
)
def test_every_row_can_be_reached_and_its_help_fits(game, screen):
    menus, seen = game.menus, set()
    for menus.rows.group in GROUPS:
        for _ in labels(game):
            menus.handle("arrow_down", True, None)
            menus.update(screen, None)
            assert menus.panel.menu.focus in menus.panel.menu.boxes
            if (words := menus.panel.menu.focused.explanation) not in seen:
                seen.add(words)
                texts = menus.panel.canvas.root.find_all_matches("**/+TextNode")
                text = next(path for path in texts if path.node().get_wtext().split() == words.split())
                low, _ = text.get_tight_bounds(game.base.render2d)
                assert (low.z > -1 + 12 / screen.height, text.get_parent().get_sz() >= 8) == (True, True), words


def test_a_slider_is_taken_hold_of_without_a_jump_and_is_finer_away_from_its_row(game):
    menu = game.menus.panel.menu
    box = menu.boxes[labels(game).index("Height")]
    x, y = box.track[0] + box.track[1] * focus(game, "Height").share + 4, box.top + box.height / 2
    gains = []
    for away in (0, 100):
        menu.press(x, y)
        assert game.tuner.config.jump.height == 1.5
        menu.point(x + 5, y + away)
        menu.release()
        gains.append(game.tuner.config.jump.height - 1.5)
        game.tuner.undo()
    assert 0 < 5 * gains[1] < gains[0]


def type_in(game, text):
    for character in text:
        game.menus.type(character)
    press(game, "enter")


def test_a_value_is_typed_and_a_wrong_one_is_refused(game):
    focus(game, "Height")
    press(game, "enter")
    type_in(game, "999")
    assert (len(game.menus.pages), game.tuner.config.jump.height) == (1, 1.5)
    press(game, *["backspace"] * 3)
    type_in(game, "2,125")
    assert (game.menus.pages, game.tuner.config.jump.height) == ([], 2.125)


def test_a_level_s_own_value_is_shown_and_the_settings_of_a_move_that_is_off_are_hidden(game):
    item = focus(game, "Coyote time")
    assert (item.detail, item.tag, "0.12 s" in item.help) == ("0.3 s", "set by this level", True)
    game.tuner.change("jump.height", 0.0)
    assert "Buffer time" not in labels(game)
    game.frame(0)


def wait_for_the_bots(game):
    deadline = time.monotonic() + 120
    while game.menus.advice.busy and time.monotonic() < deadline:
        time.sleep(0.05)
        game.menus.consult_bots(game.play.sim.level, 0.05)
    return " ".join(f"{note.heading}. {note.text}" for note in game.menus.advice.notes())


def test_the_bots_say_whether_the_level_can_be_finished_with_this_feel(start_game, write):
    gap = slab((-2, 2), (-2, 3)), slab((-2, 2), (13, 18)), block("[goal]", position=[0, 16, 0])
    game = start_game(level_of(write, *gap))
    game.menus.toggle_tuning()
    game.frame(0)
    for distance, said in (0.0, "It can't be finished. With this feel"), (5.0, "It can be finished. With this feel"):
        game.tuner.change("dash.distance", distance)
        game.frame(0)
        focus(game, "Can this level be finished?")
        press(game, "enter")
        assert "Stop the bots" in labels(game)
        assert said in wait_for_the_bots(game)
    game.tuner.change("move.speed", 3.0)
    game.frame(0)
    assert "the feel that you asked about" in wait_for_the_bots(game)


def test_a_preset_is_tried_on_the_courses_once_it_has_stayed_chosen(write, monkeypatch):
    wall = slab((-2, 2), (-2, 3)), slab((-2, 2), (3, 8), 1.2, 2), block("[goal]", position=[0, 6, 1.2])
    levels = {
        "flat": level_of(write, FLOOR, block("[goal]", position=[0, 6, 0]), name="flat.toml"),
        "wall": level_of(write, *wall, name="wall.toml"),
    }
    monkeypatch.setattr(bot_advice, "find_level", lambda name: levels[name].path)
    advice, feel = bot_advice.BotAdvice(lambda: list(levels)), read_presets()["Heavy and realistic"]
    advice.update(levels["flat"], feel, 0.1, is_preset=True)
    assert advice.notes() == []
    deadline = time.monotonic() + 120
    while "courses." not in "".join(note.text for note in advice.notes()) and time.monotonic() < deadline:
        time.sleep(0.05)
        advice.update(levels["flat"], feel, 2.0, is_preset=True)
    assert advice.notes()[0].text == f"The bots finish 1 of the 2 courses. Blocked: {levels['wall'].name}."


def test_undecided_is_told_from_blocked():
    answers = [Answer("One", "blocked", ""), Answer("Two", "undecided", "")]
    assert bot_advice.summary(answers, 2).endswith("Blocked: One. Undecided, so there may be a way: Two.")
