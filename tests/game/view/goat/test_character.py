"""The goat's face, idle acts, clothes and ending."""

from itertools import combinations

import numpy as np
import pytest

from game.level.reader import find_level, shipped_levels
from game.view.ending import CROWNED_AT, ENDING_TIME
from game.view.goat import acts, face
from game.view.goat.wardrobe import WARDROBE, outfit
from tests.game.view.goat.test_first_person import play
from tests.game.view.test_picture import pixels
from tests.kit import FLOOR, FORWARD, level_of


@pytest.fixture
def game(start_game, write):
    game = start_game(level_of(write, '[look]\nscenery = "none"', FLOOR))
    game.base.render2d.hide()
    game.tools.clear()
    game._stage_the_goat = lambda passed, dt: passed  # The tests say what it wears and when the ending plays.
    play(game, 20)
    return game


def seen_from(game, eye, heading, dt=0.0):
    game.play.flying, game.play.aim.heading, game.play.aim.pitch = eye, heading, 0
    game.show(game.play.interpolated(), dt, dt)
    return pixels(game)


def idle(game, seconds):
    """Returns the acts and the calls."""
    played, calls = [], []
    for _ in range(round(seconds * 10)):
        game.show(game.play.interpolated(), 0.1, 0.1)
        played.append(game.view.avatar.actor.act)
        calls += [name for name, _ in game.view.calls]
    return list(dict.fromkeys(filter(None, played))), calls


def test_each_expression_paints_another_face(game):
    shots = []
    for expression in (face.CALM, face.DELIGHTED, face.DETERMINED, face.HURT, face.SCARED, face.ASLEEP):
        game.view.avatar.face.update = lambda mood, dt, shown=expression: shown
        shots.append(seen_from(game, (0, 1, 1.3), 180)[120:230, 170:310])
    assert min((abs(a - b).max(2) > 80).sum() for a, b in combinations(shots, 2)) > 300


def test_it_is_frightened_by_a_long_fall_once_and_winces_at_the_bottom(game):
    play(game, 1, teleport=(0, 0, 70))
    calls = []
    while game.play.sim.hero.mode == "air":
        play(game, 1)
        calls += [name for name, _ in game.view.calls]
    play(game, 15)
    assert calls == ["bleat scared"]
    assert game.view.avatar.face.update(face.CALM, 0.0).wince > 0.9


def test_left_alone_it_fidgets_and_falls_asleep_and_is_up_as_soon_as_it_is_moved(game):
    played, calls = idle(game, 45)
    assert played == [*acts.IDLE_ACTS[:4], acts.REST]
    assert list(dict.fromkeys(calls)) == ["munch", "yawn", "snore"]
    assert game.view.avatar.head[2] < 1
    play(game, 12, FORWARD)
    assert (game.view.avatar.head[2] > 1.2, abs(game.view.avatar.facing) < 25) == (True, True)


def test_a_bleat_is_voiced_once_however_fast_the_key_repeats(game):
    game.view.bleat()
    game.view.bleat()
    assert idle(game, 1)[1] == ["bleat"]


def test_each_garment_changes_the_goat_and_all_but_the_bell_from_behind(game):
    def shot(names, side):
        game.view.wear(names)
        return seen_from(game, (0, 2.2 * side, 1.3), 90 + 90 * side)

    bare = {side: shot([], side) for side in (-1, 1)}
    for name, garment in WARDROBE.items():
        side = 1 if garment.slot in ("neck", "face") else -1
        assert (abs(shot([name], side) - bare[side]).max(2) > 40).sum() > 150, name
    assert outfit(["chick", "no such thing", "crown", "bell"]) == (WARDROBE["crown"], WARDROBE["bell"])


def test_the_shipped_gems_buy_the_whole_wardrobe():
    gems = sum(find_level(name).read_text("utf-8").count("[[collectible]]") for name in shipped_levels())
    assert sum(garment.price or 0 for garment in WARDROBE.values()) <= gems


def test_the_ending_crowns_the_goat_and_leaves_nothing_behind(game):
    view, calls, crowned = game.view, [], []
    nodes = view.stage.root.get_num_children()
    view.wear(["crown"])  # as when it is watched a second time
    for view.ending in np.arange(0, ENDING_TIME, 0.1):
        calls += idle(game, 0.1)[1]
        crowned.append((view.ending >= CROWNED_AT, WARDROBE["crown"] in view.avatar.garments))
    assert set(crowned) == {(False, False), (True, True)}
    assert (set(calls), view.avatar.actor.act) == ({"star", "bleat happy", "firework"}, acts.DANCE)
    view.ending = None
    idle(game, 0.1)
    assert (view.stage.root.get_num_children(), view.avatar.actor.act) == (nodes, None)


def test_an_idle_act_does_not_outlive_a_restart(game):
    avatar = game.view.avatar
    while not (avatar.actor.act and abs(avatar.facing) > 150):
        idle(game, 0.1)
    game.restart()
    game.frame(0.0)
    assert (avatar.actor.act, avatar.facing) == (None, 0)
