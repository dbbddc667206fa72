"""A game's thin, fast bodies, which would be on either side of a character in two ticks and never touch it."""

import pytest
from panda3d import bullet as b
from pytest import approx

from controller import Event

from .rig import RADIUS, floor
from .test_host import Game

DT = 1 / 60


def sheet(game, y, kind, mass=500):
    path = game.add(b.BulletBoxShape((2, 0.05, 0.8)), (0, y, 1))
    game.bullet.remove(path.node())
    path.node().kinematic = kind in ("kinematic", "child")
    if kind == "dynamic":
        path.node().set_mass(mass)
    game.bullet.attach(path.node())
    return path


def flying(game, path, kind, speed):
    """What the game does before each tick."""
    moved = game.scene if kind == "child" else path
    if kind == "dynamic":
        path.node().set_active(True)
        path.node().set_linear_velocity((0, speed, 0))

    def move():
        if kind != "dynamic":
            moved.set_y(moved.get_y() + speed * DT)
        game.bullet.do_physics(DT, 0)

    return move


@pytest.mark.parametrize("kind", ["kinematic", "static", "child", "dynamic"])
@pytest.mark.parametrize(("speed", "phase"), [(57, 0.95), (120, 0.5), (120, 0.1), (600, 0.3)])
def test_a_thin_fast_body_takes_the_character_along(kind, speed, phase):
    game = Game()
    path = sheet(game, -(3 + phase) * speed * DT, kind)
    rig = game.rig(floor())
    rig.play(6 * DT, each=flying(game, path, kind, speed), watch=False)
    assert rig.y > path.get_net_transform().get_pos().y + RADIUS > 1


def test_a_long_blade_that_turns_quickly_strikes_the_character():
    game = Game()
    blade = game.add(b.BulletBoxShape((12, 0.02, 0.8)), (-10, 0, 1))
    blade.set_h(-50)
    rig = game.rig(floor())
    rig.play(3 * DT, each=lambda: (blade.set_h(blade.get_h() + 20), game.bullet.do_physics(DT, 0)), watch=False)
    assert blade.get_relative_point(game.scene, rig.hero.position).y > RADIUS


@pytest.mark.parametrize("phase", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("mass", [2, 500])
def test_a_fast_dynamic_body_hits_by_momentum(phase, mass):
    game = Game()
    path = sheet(game, -(3 + phase) * 2, "dynamic", mass)
    rig = game.rig(floor(), mass=70)
    move = flying(game, path, "dynamic", 120)
    run = rig.play(6 * DT, each=move, until=lambda: rig.hero.impulses, watch=False)
    assert Event.HIT in run.events
    assert [*rig.hero.impulses.values()] == [approx((0, 120 / (1 / mass + 1 / 70), 0), abs=1)]
    assert path.get_y() < rig.y


@pytest.mark.parametrize("kind", ["kinematic", "dynamic"])
def test_a_body_that_is_teleported_to_and_fro_across_the_character_leaves_it_alone(kind):
    game = Game()
    path = sheet(game, -3, kind)
    rig = game.rig(floor())
    assert rig.play(0.1, each=lambda: (path.set_y(-path.get_y()), game.bullet.do_physics(DT, 0)), watch=False).still


def test_a_fast_body_that_is_filtered_out_passes():
    game = Game()
    path = sheet(game, -7, "kinematic")
    path.set_collide_mask(0)
    assert game.rig(floor()).play(0.1, each=flying(game, path, "kinematic", 120), watch=False).still


def test_the_tick_of_the_strike_replays_after_a_restore():
    game = Game()
    path = sheet(game, -7, "kinematic")
    rig, move = game.rig(floor()), flying(game, path, "kinematic", 120)
    rig.play(3 * DT, each=move, watch=False)
    time, state, y = rig.world.time, rig.hero.save(), path.get_y()
    first = rig.play(3 * DT, each=move, watch=False)
    rig.world.time = time
    path.set_y(y)
    rig.hero.restore(state)
    assert first.y[1] > 1
    assert rig.play(3 * DT, each=move, watch=False).path.tolist() == first.path.tolist()
