"""Two actions on one key, and rebinding in the menu."""

import pytest

from game.app.controls import Controls
from game.config.bindings import binding_warnings
from game.config.reader import read_config
from game.config.schema import Config
from tests.kit import FLOOR, level_of, tuned


def test_the_defaults_share_no_key():
    assert binding_warnings(Config()) == []


@pytest.mark.parametrize(
    ("bound", "button", "named", "actions"),
    [
        ({"keys__jump": ("f",)}, "f", ["keys.jump", "keys.fly"], ["jump"]),
        ({"keys__climb": ("lshift",)}, "lshift", ["keys.sprint", "keys.climb"], ["sprint", "climb"]),
        ({"keys__view": ("j",), "keys__fly": ("j",)}, "j", ["keys.view", "keys.fly"], ["view", "fly"]),
        ({"gamepad__crouch": ("rstick",)}, "pad-rstick", ["gamepad.crouch", "gamepad.recenter"], ["crouch"]),
    ],
)
def test_a_shared_key_is_named_with_both_actions_and_a_default_gives_way(bound, button, named, actions):
    (warning,) = binding_warnings(tuned(**bound))
    assert [name for name in named if name not in warning] == []
    assert Controls(tuned(**bound)).press(button) == actions


def press(game, *buttons):
    for button in buttons:
        game.menus.handle(button, True, None)
        game.frame(1 / 60)


def choose(game, label):
    menu = game.menus.pages[-1].menu
    menu.focus = [item.label for item in menu.make_items()].index(label)
    press(game, "enter")


def test_a_key_is_rebound_in_the_menu_and_saved(start_game, write):
    game = start_game(level_of(write, FLOOR))
    game.menus.controls()
    choose(game, "Rebind keys and buttons")
    choose(game, "Jump")
    press(game, "pad-face_x", "f")
    words = [path.node().get_wtext() for path in game.menus.canvas.root.find_all_matches("**/+TextNode")]
    assert {"F now does Jump, and no longer Free flight.", "F"} <= set(words)
    for label, button in (("Jump", "j"), ("Crouch", "x"), ("Sprint", "delete"), ("Climb", "escape")):
        choose(game, label)
        press(game, button)
    press(game, "escape", "escape")
    keys = read_config(game.tuner.path).keys
    assert (keys.jump, keys.crouch, keys.sprint, keys.climb) == (("j",), ("x", "lcontrol"), (), Config().keys.climb)
    assert (game.controls.press("j"), game.controls.press("space"), game.menus.pages) == (["jump"], [], [])


def test_a_gamepad_button_is_rebound_and_reset(start_game, write):
    game = start_game(level_of(write, FLOOR))
    game.menus.controls()
    choose(game, "Rebind keys and buttons")
    while not game.menus.pages[-1].menu.make_items()[0].value.startswith("Gamepad"):
        press(game, "pad-dpad_right")
    choose(game, "Jump")
    press(game, "j", "pad-stick_up", "pad-dpad_left")
    assert game.tuner.config.gamepad.jump == ("dpad_left",)
    choose(game, "Reset these to the defaults")
    assert game.tuner.config.gamepad == Config().gamepad
