"""Riding, being pushed, being crushed, and other characters."""

from itertools import combinations
from math import dist, hypot

import numpy as np
import pytest
from pytest import approx

from controller import Capsule, Character, Event, Intent, Mode, Sphere
from controller.vec import X

from .rig import FORWARD, HEIGHT, JUMP, PLAIN, RADIUS, SPEED, STAND, Rig, box, floor, panel, part, section


def deck(**motion):
    return box((-6, 6), (-6, 6), (-0.4, 0), **motion)


@pytest.mark.parametrize(("rate", "mesh"), [(30, False), (120, True)])
@pytest.mark.parametrize(
    "motion",
    [
        {"velocity": (8, 3, 0), "until": 2},
        {"velocity": (0, 0, 15), "until": 2},
        {"velocity": (0, 0, -12), "until": 2},
        {"spin": 120},
        {"spin": -50, "velocity": (2, 0, 3)},
    ],
    ids=["slide", "lift", "drop", "spin", "all"],
)
def test_riding_has_no_slip_even_through_a_dead_stop(motion, rate, mesh):
    rig = Rig(deck(mesh=mesh, **motion), at=(2, 0, 0.01), rate=rate, settle=1.2)
    start = rig.aboard()
    assert rig.play(1.5).grounded
    assert rig.aboard() == approx(start, abs=1e-6)


def test_a_tilting_deck_carries_until_it_is_too_steep():
    rig = Rig(deck(spin=20, axis=X), at=(0, 2, 0.01))
    start = rig.solids[0].pose_at(rig.world.time).unapply(np.add(rig.hero.position, (0, 0, RADIUS)))
    assert rig.play(1.9).grounded
    centre = rig.solids[0].pose_at(rig.world.time).unapply(np.add(rig.hero.position, (0, 0, RADIUS)))
    assert centre == approx(start, abs=1e-4)
    assert rig.play(0.5).modes[-1] is not Mode.GROUND


@pytest.mark.parametrize("turns", [True, False])
def test_facing_turns_with_a_turntable_if_set_so(turns):
    rig = Rig(deck(spin=60), platform__turn_body=turns)
    assert np.diff(rig.play(1).facings) == approx(1 if turns else 0)
    assert rig.hero.turned == approx(1)


@pytest.mark.parametrize("share", [1, 0.25])
def test_leaving_keeps_its_share_of_the_velocity(share):
    rig = Rig(deck(velocity=(6, 0, 0)), platform__keep_velocity=share)
    assert rig.hero.own_velocity == approx((0, 0, 0))
    rig.play(0.05, jump=True)
    assert rig.play(0.4, jump=True).velocities[:, 0] == approx(6 * share)


@pytest.mark.parametrize("lift", [4, -4])
@pytest.mark.parametrize("late", [False, True])
def test_a_jump_adds_to_a_lift_also_in_coyote_time(lift, late):
    rig = Rig(deck(velocity=(0, 0, lift)), at=(0, 5, 0.01), settle=0.6)
    if late:
        rig.walk(1, until=rig.airborne)
        rig.walk(0.05)
    rig.play(1 / 60, jump=True)
    flight = rig.hero.flight
    assert rig.hero.velocity[2] == approx(lift + flight.take_off_speed - flight.rise_gravity / 60)


def test_landing_keeps_the_world_velocity_and_then_blends():
    rig = Rig(deck(velocity=(6, 0, 0)), at=(0, 0, 1), settle=0, move__deceleration=30)
    speeds = rig.play(0.8).velocities[:, 0]
    assert np.diff(speeds).min() > -1e-6
    assert np.diff(speeds).max() == approx(30 / 60)
    assert speeds[-1] == approx(6)


def test_a_rising_deck_catches_a_fall():
    rig = Rig(box(z=(-0.01, 0), velocity=(0, 0, 25)), at=(0, 0, 30), rate=30, settle=0)
    rig.hero.push((0, 0, -70))
    assert rig.play(1).events == [Event.LAND]
    assert rig.aboard()[2] == approx(0.006, abs=1e-3)


@pytest.mark.parametrize("speed", [2, 40])
@pytest.mark.parametrize("kind", ["box", "mesh", "bar"])
@pytest.mark.parametrize("move", [STAND, (0, -1)])
def test_a_moving_solid_pushes_and_never_passes_through(speed, kind, move):
    ram = {
        "box": lambda **motion: box(y=(-1.02, -1), z=(0, 3), **motion),
        "mesh": lambda **motion: section((0, 0), (0, 3), at=(0, -1, 0), **motion),
        "bar": lambda **motion: part(Capsule(0.1, 9), (0, -1, 1), (0, 0, 90), **motion),
    }[kind]
    rig = Rig(ram(velocity=(0, speed, 0)), box(y=(-5, 99)), rate=30, settle=0)
    run = rig.play(1, move)
    assert Event.CRUSH not in run.events
    assert run.z.max() <= 0.01
    assert run.flat_speeds.max() < max(5.01, 1.01 * speed)
    assert rig.y > speed - 1 + RADIUS


def test_a_sweeping_bar_keeps_the_body_ahead_of_it():
    rig = Rig(box((-20, 20), (-0.05, 0.05), (0.1, 2), spin=100), floor(), at=(2, 1.5, 0.01))
    assert rig.play(1).grounded
    assert rig.aboard()[1] == approx(RADIUS + 0.05, abs=0.05)


@pytest.mark.parametrize(
    "parts",
    [
        lambda: [floor(), box(z=(2, 3), velocity=(0, 0, -2))],
        lambda: [deck(velocity=(0, 0, 8)), section((-5, 4), (5, 4))],
        lambda: [floor(), box(y=(1, 2), z=(0, 9)), box(y=(-2, -1), z=(0, 9), velocity=(0, 10, 0))],
    ],
    ids=["press", "lift", "ram"],
)
def test_squeezed_with_no_way_out_is_a_crush(parts):
    run = Rig(*parts(), settle=0).play(1)
    assert run.events[-1] is Event.CRUSH
    assert run.speeds.max() < 10.5


@pytest.mark.parametrize(
    "parts",
    [
        lambda: [box(y=(0.15, 5), z=(2, 5), velocity=(0, 0, -2), until=1)],
        lambda: [part(Sphere(1), (0, 0.5, 3), velocity=(0, 0, -2), until=1)],
        lambda: [panel((3, -2), 45), box(y=(-2, -1), z=(0, 3), velocity=(0, 2, 0), until=1.2)],
        lambda: [box(y=(1, 2), z=(0, 9)), box(y=(-2, -1), z=(0, 9), velocity=(0, 1.28, 0), until=1)],
    ],
    ids=["edge of a press", "ball", "slanted wall", "just wide enough"],
)
def test_with_a_way_out_it_is_no_crush(parts):
    run = Rig(floor(), *parts(), settle=0.1).play(1.2)
    assert run.grounded
    assert not run.events
    assert not run.still


def gap(a, b):
    (ax, ay, az), (bx, by, bz) = a.position, b.position
    return hypot(ax - bx, ay - by, max(0, abs(az - bz) - (HEIGHT - 2 * RADIUS))) - 2 * RADIUS


def crowd(rig, plays, seconds):
    """Step several characters, in the order given. Returns their events."""
    events = []
    for _ in range(round(seconds * rig.rate)):
        rig.world.step(1 / rig.rate)
        for hero, intent in plays:
            events += hero.step(intent)
        if Event.CRUSH in events:
            break
        assert all(gap(a, b) > -0.001 for (a, _), (b, _) in combinations(plays, 2))
    return events


@pytest.mark.parametrize("ground", [floor, lambda: deck(velocity=(0, 5, 2)), lambda: deck(velocity=(0, -5, 0))])
@pytest.mark.parametrize("answer", [STAND, FORWARD])
def test_two_characters_block_each_other(ground, answer):
    rig = Rig(ground(), settle=0)
    other = Character(rig.world, (0, 3, 0.01), PLAIN)
    other.solid.ease_past = rig.hero.solid.ease_past = False
    crowd(rig, [(rig.hero, Intent()), (other, Intent())], 0.3)
    assert not crowd(rig, [(rig.hero, Intent(FORWARD)), (other, Intent(answer, 180))], 1)
    assert other.position[1] - rig.y == approx(2 * RADIUS, abs=0.005)


def test_one_character_stands_on_another():
    rig = Rig(floor())
    upper = Character(rig.world, (0, 0, 3), PLAIN)
    crowd(rig, [(rig.hero, Intent()), (upper, Intent())], 1)
    assert upper.support is rig.hero.solid
    crowd(rig, [(rig.hero, Intent()), (upper, Intent(jump=True))], 0.38)
    assert upper.position[2] == approx(HEIGHT + JUMP, abs=0.01)
    crowd(rig, [(rig.hero, Intent(FORWARD)), (upper, Intent())], 1)
    assert upper.support is rig.solids[0]


def test_characters_that_start_in_one_place_come_apart():
    rig = Rig(floor())
    other = Character(rig.world, rig.hero.position, PLAIN)
    crowd(rig, [(rig.hero, Intent()), (other, Intent())], 0.5)
    assert dist(rig.hero.position, other.position) < 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("speed", [2, 12])
def test_a_ram_pushes_a_row_of_characters_until_they_meet_a_wall(order, speed):
    rig = Rig(floor(), box(y=(-2, -1), z=(0, 3), velocity=(0, speed, 0)), box(y=(7.5, 9), z=(0, 9)), settle=0)
    row = [rig.hero, *(Character(rig.world, (0, y, 0.01), PLAIN) for y in (1, 2))]
    plays = [(hero, Intent()) for hero in row[::order]]
    assert Event.CRUSH not in crowd(rig, plays, 6 / speed)
    assert row[-1].position[1] > 5 + 5 * RADIUS
    assert Event.CRUSH in crowd(rig, plays, 1)


@pytest.mark.parametrize("velocity", [(0, 4.5, 0), (0, -9, 0), (7, 0, 0), (0, 0, -6), (0, 2, 8)])
@pytest.mark.parametrize(("run_up", "hold"), [(0, 1), (0.4, 1), (0.4, 0.1)])
def test_a_jump_over_a_moving_deck_is_the_same_as_over_still_ground(velocity, run_up, hold):
    paths = []
    for motion in None, velocity:
        rig = Rig(box(velocity=motion), settle=1.5)
        rig.walk(run_up)
        start, path = np.array(rig.aboard()), []
        for tick in range(50):
            rig.walk(1 / 60, 0 if tick < 20 else 70, jump=tick < 60 * hold)
            path.append(rig.aboard() - start)
        paths.append(np.array(path))
    assert paths[1] == approx(paths[0], abs=0.02)


def test_speed_that_a_wall_took_from_a_jumper_is_no_longer_kept():
    rig = Rig(box(velocity=(0, 8, 0)), box(y=(9.5, 10), z=(0.5, 9)), settle=1)
    rig.play(0.25, jump=True)
    assert rig.walk(0.3, 180, jump=True).velocities[-1, 1] == approx(-SPEED)
