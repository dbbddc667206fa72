"""The last move, played again with each feel."""

import pytest
from panda3d.core import Point2

from tests.game.app.test_finish import frames, run_until
from tests.kit import FLOOR, block, level_of, slab

PIT = slab((-3, 3), (-3, 5))
LEDGE = slab((-3, 3), (7, 30), top=2, thickness=9)


def hold(game, seconds, *keys):
    for key in keys:
        game.controls.press(key)
    frames(game, seconds)
    for key in keys:
        game.controls.release(key)


def jump(game):
    frames(game, 0.2)
    hold(game, 0.7, "w")
    hold(game, 0.7, "w", "space")


def ends(game):
    """Where each feel's trail ends, once it has caught up."""
    game.menus.tuning = True
    game.frame(0)
    run_until(game, lambda: game.trail.settled)
    return {name: retake.samples[-1].position for name, retake in game.trail.retakes.items()}


def test_a_missed_jump_is_played_again_until_it_reaches_the_ledge(start_game, write):
    game = start_game(level_of(write, PIT, LEDGE, spawn="respawn_below = -9\n[spawn]\nposition = [0, 0, 0.01]"))
    jump(game)
    run_until(game, lambda: game.play.sim.progress.respawns)
    assert [end[2] < -8 for end in ends(game).values()] == [True, True]
    for _ in range(140):  # Standing still for longer than the timeline remembers loses nothing.
        game.frame(0.25)
    before = game.play.sim.hero.position
    game.tuner.change("jump.height", 2.6)
    assert (ends(game)["A"][2], ends(game)["B"][2] < -8) == (pytest.approx(2, abs=0.03), True)
    assert game.play.sim.hero.position == before
    write("level.toml", game.play.sim.level.path.read_text().replace("18.5, 2]", "18.5, 0.5]"))
    frames(game, 0.4)
    assert ends(game)["B"][2] == pytest.approx(0.5, abs=0.03)


def test_the_trail_is_what_was_played_on_moving_and_reacting_parts(start_game, write):
    ferry = slab((-3, 3), (5, 30), motion={"path": [[0, 0, 3]], "speed": 1, "switch": "go"})
    game = start_game(level_of(write, slab((-3, 3), (-3, 2)), slab((-3, 3), (2, 5), switch="go"), ferry))
    game.menus.toggle_tuning()
    jump(game)
    frames(game, 0.3)
    ends(game)
    retake, sim = game.trail.retakes["A"], game.play.sim
    played = {moment.before.time: moment.before for moment in game.play.timeline.recent}
    assert [sample.snapshot == played[sample.snapshot.time] for sample in retake.samples[:90]] == [True] * 90
    assert retake.samples[-1].position[2] > 0.5

    game.trail.scrub(0.0)
    now = sim.world.time
    frames(game, 0.2)
    assert (sim.world.time, game.view.avatar.feet) == (now, retake.samples[0].position)
    hold(game, 0.1, "s")
    assert (game.trail.moment, sim.world.time > now) == (None, True)


def test_the_trail_goes_on_across_the_seam_of_a_repeating_level(start_game, write):
    game = start_game(level_of(write, block("[wrap]", size=[0, 8, 0]), slab((-4, 4), (-4, 4))))
    jump(game)
    assert ends(game)["A"][1] > 8


def test_the_side_view_of_a_missed_jump_stays_above_the_floor_until_the_ghost_goes_down(start_game, write):
    game = start_game(level_of(write, PIT, spawn="respawn_below = -30\n[spawn]\nposition = [0, 0, 0.01]"))
    jump(game)
    run_until(game, lambda: game.play.sim.progress.respawns)
    ends(game)
    game.trail.switch_view()
    game.frame(0)
    assert game.view.eye.origin[2] > 0
    game.trail.scrub(game.trail.seconds)
    game.frame(0)
    assert game.base.camLens.project(game.view.eye.unapply(game.trail.retakes["A"].samples[-1].position), Point2())


def test_the_side_view_shows_the_whole_trail_beside_the_panel_and_cuts_off_a_wall(start_game, write):
    walls = [slab((x, x + 1), (-20, 20), top=9, thickness=9) for x in (-3, 2)]
    game = start_game(level_of(write, FLOOR, *walls))
    jump(game)
    ends(game)
    game.trail.switch_view()
    frames(game, 0.1)
    eye, lens = game.view.eye, game.base.camLens
    assert lens.get_near() > abs(eye.origin[0]) - 2
    for sample in game.trail.retakes["A"].samples:
        assert lens.project(eye.unapply(sample.position), seen := Point2())
        assert (seen.x + 1) / 2 < game.menus.panel.free[1]
