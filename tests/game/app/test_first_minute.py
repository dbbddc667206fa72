"""What a new player is shown, and the options that change it."""

from pathlib import Path

import pytest

from game.app.records import Record
from game.config.schema import Feel
from tests.game.app.test_bindings import choose
from tests.game.app.test_finish import GOAL, course, finish, frames, on_screen, run_until
from tests.kit import FLOOR, block, level_of, slab


def tap(game, *keys):
    for key in keys:
        for action in game.controls.press(key):
            game.press(action)
        frames(game, 0.05)
        game.controls.release(key)


def test_each_control_is_said_once_and_one_that_a_sign_names_is_left_to_it(start_game, write):
    game = start_game(level_of(write, FLOOR, block("[[sign]]", position=[15, 15, 0], text="Hold {climb} to climb")))
    said = []
    for second in range(50):
        if second == 12:
            tap(game, "w", "lshift")
        for _ in range(4):
            game.frame(0.25)
        words = [
            words for words in on_screen(game).split(" | ") if words in ("Move", "Sprint", "Crouch", "Climb", "View")
        ]
        said += [words] * (not said or words != said[-1])
    assert said == [["Move"], [], ["Crouch"], [], ["View"], []]


def test_a_move_is_no_longer_taught_in_a_level_that_lacks_it(start_game, write):
    game = start_game(level_of(write, FLOOR, "[settings]\njump.wall_kick = 9", name="kicks.toml"))
    game.interface.coach.note(["move", "look", "jump", "sprint", "crouch", "climb"])
    run_until(game, lambda: "Kick off a wall" in on_screen(game))
    game.restart(level_of(write, FLOOR))
    game.frame(0)
    assert "Kick off a wall" not in on_screen(game)


def test_a_page_that_opens_is_not_covered_by_an_old_message(start_game, write):
    game = start_game(level_of(write, FLOOR))
    game.tell("Old news")
    game.frame(0)
    game.menus.pause()
    game.frame(0)
    assert "Old news" not in on_screen(game)
    game.tell("Fresh news")
    game.frame(0)
    assert "Fresh news" in on_screen(game)


def test_the_timer_and_the_prompts_can_be_hidden(start_game, write):
    game = start_game(course(write, FLOOR, GOAL))
    assert ("0:00.00" in on_screen(game), "Jump" in on_screen(game)) == (True, True)
    game.tuner.change("interface.timer", False)
    game.tuner.change("interface.prompts", "never")
    frames(game, 0.1)
    assert ("0:00" in on_screen(game), "Jump" in on_screen(game)) == (False, False)


@pytest.mark.parametrize("way", ["f3", "f2", "setting"])
def test_the_tools_keys_act_only_once_the_tools_are_on(start_game, write, way):
    game = start_game(course(write, FLOOR, GOAL))
    tap(game, "w", "f", "z", "p", ",", ".", "b")
    assert (game.play.race.void, game.tuner.active.name, "turns the tools on" in on_screen(game)) == ("", "A", True)
    game.tuner.change("controls.tools", True) if way == "setting" else tap(game, way, way)
    tap(game, "z")
    assert game.play.race.void == "time was rewound"


def test_the_pointer_leads_to_the_first_unfinished_course(start_game, write):
    courses = [course(write, FLOOR, GOAL, name=f"{n}.toml") for n in range(2)]
    level_of(write, FLOOR, name="playground.toml")
    names = ("playground.toml", "0.toml", "1.toml")
    gates = [block("[[gate]]", position=[10 * n, -15, 0], level=name) for n, name in enumerate(names)]
    game = start_game(level_of(write, FLOOR, *gates))
    assert ("Start here" in on_screen(game), game.journey.target(game.play.sim, crowned=False).position[0]) == (
        True,
        10,
    )
    game.records.submit(courses[0].path.as_posix(), Feel(), Record(9.0))
    game.restart()
    assert game.journey.target(game.play.sim, crowned=False).label == "Next"


def test_the_pointer_leads_to_the_nearest_copy_of_the_next_flag_and_then_to_the_goal(start_game, write):
    flags = block("[[checkpoint]]", position=[0, 4, 0]), block("[goal]", position=[0, -18, 0], locked=True)
    game = start_game(level_of(write, block("[wrap]", size=[0, 40, 0]), FLOOR, *flags))
    assert "Next flag" in on_screen(game)
    game.controls.press("w")
    run_until(game, lambda: game.play.sim.progress.visited)
    target = game.journey.target(game.play.sim, crowned=False)
    assert (target.label, target.position[1], "Goal " in on_screen(game), " ahead" in on_screen(game)) == (
        "Goal",
        22,
        True,
        False,
    )


def test_an_assisted_run_is_marked_wins_its_star_and_leaves_the_real_record_alone(start_game, write):
    level = course(write, slab((-2, 2), (-2, 1)), slab((-2, 2), (6.5, 14)), GOAL, "[settings]\njump.air_jumps = 0")
    game = start_game(level)
    game.controls.press("w")
    frames(game, 0.1)
    game.tuner.change("assist.air_jumps", 1)
    game.tuner.change("assist.game_speed", 0.5)
    frames(game, 0.1)
    began = game.play.sim.world.time
    for _ in range(2):
        game.controls.press("space")
        frames(game, 1)
        game.controls.release("space")
    assert (game.play.sim.world.time - began, "Assisted" in on_screen(game)) == (pytest.approx(1, abs=0.03), True)
    game.tuner.change("assist.air_jumps", 0)  # Turning it off again doesn't take the mark away.
    game.tuner.change("assist.game_speed", 1.0)
    run_until(game, lambda: game.menus.pages)
    won = game.library.course(str(level.path), Path(), Feel())
    assert (won.finished, won.medal, won.caption.endswith("assisted")) == (True, "", True)
    assert ("Assisted." in on_screen(game), game.tuner.config.feel) == (True, Feel())
    game.restart()
    assert game.play.race.best.seconds is None


def test_the_results_and_the_gate_count_gems_alike(start_game, write):
    gems = [block("[[collectible]]", position=[x, y, 1], secret=y == 6) for x, y in ((0, 4), (0, 6), (9, 9))]
    level = course(write, FLOOR, GOAL, *gems)
    game = start_game(level)
    finish(game)
    run_until(game, lambda: game.menus.pages)
    assert "Gems 2 of 3" in on_screen(game)
    assert game.library.course(str(level.path), Path(), Feel()).caption.endswith("2/3 gems")


def test_gems_buy_something_to_wear_once_and_for_good(start_game, write, home):
    game = start_game(level_of(write, FLOOR))
    game.records.submit("ramps", Feel(), Record(collected=(0, 1, 2)))
    game.menus.pause()
    choose(game, "Wardrobe")
    for label in ("Butterfly wings", "Daisy chain", "Moss jumper", "Brass bell", "Brass bell"):
        choose(game, label)
    assert (game.closet.to_spend, game.closet.worn) == (0, ["daisies"])
    assert (home / "wardrobe.toml").read_text() == 'format = 1\n\n[garments]\n"daisies" = "worn"\n"bell" = "owned"\n'


@pytest.mark.parametrize("text", ["format = 2", "[garments"])
def test_a_wardrobe_that_cannot_be_read_is_never_replaced(start_game, write, text):
    path = write("home/wardrobe.toml", text)
    game = start_game(level_of(write, FLOOR))
    game.closet.wear("bell")
    game.frame(0)
    assert (path.read_text(), "wardrobe.toml" in on_screen(game), game.closet.worn) == (text, True, ["bell"])


@pytest.mark.parametrize("won", [False, True])
def test_every_star_earns_the_ending(start_game, write, won):
    only = course(write, FLOOR, GOAL, name="only.toml")
    dais = slab((-1, 1), (3, 5), 0.1, switch="the end")
    game = start_game(level_of(write, FLOOR, dais, block("[[gate]]", position=[9, 0, 0], level="only.toml")))
    if won:
        game.records.submit(only.path.as_posix(), Feel(), Record(9.0))
    game.restart()
    game.controls.press("w")
    frames(game, 1.5)
    assert (game.play.sim.hero.position[1] < 5, game.closet.worn) == (won, ["crown"] * won)
    if won:
        for _ in range(50):
            game.press("jump")
            game.frame(0.25)
        assert (game.menus.pages[0].title, "All courses in 0:09.00" in on_screen(game)) == ("The end", True)
        game.menus.close()
        frames(game, 0.1)
        assert (game.view.ending, game.play.escort, game.camera.close_up) == (None, None, False)
