"""A run from its gate to its results, and what the game remembers of it."""

import json
from pathlib import Path

import pytest

from controller import Intent
from game.app.records import Record
from game.config.schema import Feel
from game.level.digest import digest_of
from game.level.reader import reference_to
from game.sim.simulation import Order
from tests.kit import FLOOR, FORWARD, block, level_of, shipped, slab

GOAL = block("[goal]", position=[0, 12, 0])
COURSE = ("medals = [5, 6, 7]", block("[spawn]", position=[0, 0, 0.01]))


def course(write, *blocks, name="level.toml"):
    return level_of(write, *blocks, spawn="\n".join(COURSE), name=name)


def frames(game, seconds):
    for _ in range(round(60 * seconds)):
        game.frame(1 / 60)


def run_until(game, done):
    for _ in range(600):
        if done():
            return
        game.frame(1 / 60)
    raise AssertionError("it never happened")


def on_screen(game):
    return " | ".join(
        path.node().get_wtext() for path in game.base.render2d.find_all_matches("**/+TextNode") if not path.is_hidden()
    )


def finish(game):
    game.controls.press("w")
    run_until(game, lambda: game.play.sim.progress.finished)
    game.controls.release("w")


def test_the_player_has_no_control_between_the_goal_and_the_results(start_game, write):
    game = start_game(course(write, FLOOR, GOAL), settings='camera.view = "first"')
    finish(game)
    for key in ("d", "space"):
        game.controls.press(key)
    game.actions["respawn"]()
    frames(game, 2)
    hero = game.play.sim.hero
    assert hero.position == pytest.approx((0, 12, 0), abs=0.5)
    assert (game.view.avatar.animator.stance, game.camera.outside, game.menus.pages) == ("cheer", 1, [])
    assert "GOLD MEDAL!" in on_screen(game)
    frames(game, 1)
    assert game.menus.pages[0].title.endswith("complete")
    game.menus.handle("escape", True, None)
    game.controls.press("d")
    frames(game, 1)
    assert (hero.position[0] > 3, game.camera.outside) == (True, 0)


def test_a_flying_finish_does_not_go_over_the_far_edge(start_game, write):
    game = start_game(course(write, slab((-2, 2), (-2, 13)), GOAL))
    for key in ("w", "lshift"):
        game.controls.press(key)
    run_until(game, lambda: game.play.sim.hero.position[1] > 9)
    game.controls.press("space")
    run_until(game, lambda: game.menus.pages)
    assert game.play.sim.hero.position == pytest.approx((0, 12, 0), abs=0.8)


@pytest.mark.parametrize("button", ["space", "pad-face_a"])
def test_jumping_for_joy_does_not_dismiss_the_results(start_game, write, button):
    game = start_game(course(write, FLOOR, GOAL))
    finish(game)
    run_until(game, lambda: game.menus.pages)
    for _ in range(12):
        game.menus.handle(button, True, None)
        frames(game, 0.25)
    assert game.menus.pages
    frames(game, 1)
    game.menus.handle(button, True, None)
    assert (game.menus.pages, game.play.sim.progress.finished) == ([], False)


@pytest.mark.parametrize("stored", ["splits", "only a ghost"])
def test_a_checkpoint_shows_the_split_against_the_best_run(start_game, write, home, stored):
    game = start_game(course(write, FLOOR, GOAL, block("[[checkpoint]]", position=[0, 8, 0])))
    finish(game)
    if stored == "only a ghost":
        (path,) = (home / "records").iterdir()
        path.write_text(json.dumps(json.loads(path.read_text()) | {"splits": []}))
    game.restart()
    game.controls.press("space")  # It starts the clock.
    frames(game, 1)
    game.controls.press("w")
    run_until(game, lambda: game.play.sim.progress.visited)
    (split,) = (words for words in on_screen(game).split(" | ") if words.endswith(" s behind"))
    assert float(split.split()[0]) == pytest.approx(1, abs=0.06)


def test_a_key_held_through_a_gate_does_not_start_the_clock(start_game, write):
    course(write, FLOOR, GOAL, name="next.toml")
    game = start_game(level_of(write, FLOOR, block("[[gate]]", position=[0, 3, 0], level="next.toml")))
    game.controls.press("w")
    game.controls.move_stick = (0.0, 1.0)
    run_until(game, lambda: game.play.sim.level.goal)
    game.controls.press("w")  # the keyboard's auto-repeat
    frames(game, 0.5)
    assert game.play.sim.progress.clock == 0
    game.controls.release("w")
    game.controls.press("w")
    frames(game, 0.5)
    assert game.play.sim.progress.clock > 0.4


def test_a_spoilt_run_says_so_at_once_and_wins_no_medal(start_game, write):
    game = start_game(course(write, FLOOR, GOAL))
    frames(game, 0.1)
    assert "Gold 0:05" in on_screen(game)
    game.actions["slow"]()
    frames(game, 2 / 60)
    game.actions["slow"]()
    assert "doesn't count: slow motion" in on_screen(game)
    assert "Gold" not in on_screen(game)
    finish(game)
    frames(game, 2)
    assert "YOU MADE IT!" in on_screen(game)


def test_a_replay_sets_no_record(start_game, write, home):
    game = start_game(course(write, FLOOR, GOAL, block("[[collectible]]", position=[0, 4, 1])))
    game.play.script = iter([Order(FORWARD)] * 130)
    run_until(game, lambda: game.menus.pages)
    assert game.play.sim.progress.collected == (0,)
    assert not (home / "records").exists()
    assert "it is a replay" in on_screen(game)


def test_a_reload_drops_the_collected_gems_that_were_deleted(start_game, write):
    gems = [block("[[collectible]]", position=[0, y, 1]) for y in (2, 4)]
    game = start_game(course(write, FLOOR, *gems))
    game.play.script = iter([Order(FORWARD)] * 60)
    frames(game, 1.1)
    assert game.play.sim.progress.collected == (0, 1)
    course(write, FLOOR, gems[0])
    frames(game, 0.5)
    assert game.play.sim.progress.collected == (0,)


def test_a_gem_from_an_earlier_run_looks_found(start_game, write):
    game = start_game(course(write, FLOOR, GOAL, *(block("[[collectible]]", position=[x, 4, 1]) for x in (0, 5))))
    finish(game)
    game.restart()
    frames(game, 0.1)
    assert [gem.get_parent().name for gem in game.view.props._gems] == ["glows", "props"]


def test_an_edited_level_keeps_its_old_time_but_does_not_race_its_ghost(start_game, write):
    game = start_game(course(write, FLOOR, GOAL))
    finish(game)
    path = str(game.play.sim.level.path)
    assert game.library.course(path, Path(), Feel()).medal == "Gold"
    course(write, slab((-20, 20), (-20, 20), -0.5), GOAL)
    game.go_to(path)
    assert (game.play.race.best, game.play.race.ghost(0.5)) == (Record(), None)
    assert game.library.course(path, Path(), Feel()).caption.endswith("earlier version")


def test_a_record_is_filed_under_the_feel_that_the_level_sets(start_game, write):
    level = course(write, FLOOR, GOAL, "[settings]\nmove.speed = 9")
    game = start_game(level)
    finish(game)
    game.tuner.change("move.speed", 3.0)
    frames(game, 0.1)
    game.restart()
    assert game.play.race.best.seconds < 1.5
    assert game.library.course(str(level.path), Path(), game.tuner.config.feel).medal == "Gold"


def test_a_ghost_that_stands_on_nothing_is_not_drawn(start_game, write):
    level = course(write, slab((-4, 4), (-4, 6)), GOAL)
    game = start_game(level)
    rows = tuple((2.0, 0.2 * index, 0.0, 0.0, 0.0, 0.0) for index in range(99))
    game.records.submit(reference_to(level.path), Feel(), Record(5.0, (), rows), digest_of(level))
    game.restart()
    game.controls.press("space")
    opacities = [frames(game, 1) or game.view._ghost._opacity for _ in range(3)]
    assert (opacities[0] > 0.5, opacities[2]) == (True, 0)


def test_the_hub_counts_the_stars_and_opens_its_reward_for_all_of_them(start_game):
    game = start_game(shipped("hub"))
    names = [gate.level for gate, course in game.journey.gates.items() if course.has_goal]
    x, y, _ = next(part for part in game.play.sim.level.parts if part.name == "lid").pose.origin
    for missing in (1, 0):
        for name in names[missing:]:
            game.records.submit(name, Feel(), Record(70.0, (0,)))
        game.restart()
        frames(game, 0.1)
        assert f"Stars {len(names) - missing} of {len(names)}" in on_screen(game)
        game.play.script = iter([Order(Intent(), teleport=(x, y, 1.0))] + [Order()] * 300)
        for _ in range(300):
            game.play.tick()
        assert (game.play.sim.hero.position[2] > 20, game.play.sim.hero.mode) == (not missing, "ground")


def test_an_unknown_mode_and_event_raise_nothing_and_reach_the_ghost(start_game, write, monkeypatch):
    game = start_game(course(write, FLOOR, GOAL))
    game.debugging, hero = True, type(game.play.sim.hero)
    step, real_mode = hero.step, hero.mode
    monkeypatch.setattr(hero, "step", lambda self, intent: (*step(self, intent), "somersault"))
    drawn = property(lambda self: "swim" if 3 < self.position[1] < 8 else real_mode.fget(self))
    monkeypatch.setattr(hero, "mode", drawn)
    for game.camera.first_person in (False, True):
        game.restart()
        game.controls.press("w")
        run_until(game, lambda: game.play.sim.hero.position[1] > 5)
        assert "State: swim" in on_screen(game)
        finish(game)
    game.restart()
    assert game.play.race.ghost(0.8).mode == "swim"
