"""Very fast moves, and worlds that repeat."""

import numpy as np
import pytest
from pytest import approx

from controller import Capsule, Event, Sphere

from .rig import FORWARD, RADIUS, RIGHT, SPEED, STAND, Rig, box, floor, heights, part, section

THIN = {
    "box": lambda: box((-0.3, 0.3), (-0.3, 0.3), (2.999, 3)),
    "mesh": lambda: heights(lambda x, y: 3, 1, 0.2),
    "sphere": lambda: part(Sphere(0.1), (0, 0, 2.9)),
    "wire": lambda: part(Capsule(0.01, 5), (0, 0, 2.99), (0, 90, 0)),
}


@pytest.mark.parametrize("kind", THIN)
@pytest.mark.parametrize(("speed", "rate"), [(70, 60), (1000, 30)])
def test_a_fall_ends_at_the_first_surface_without_braking(kind, speed, rate):
    rig = Rig(floor(), THIN[kind](), at=(0, 0, 0.31 * speed), rate=rate, settle=0, fall__terminal_speed=speed)
    rig.hero.push((0, 0, -speed))
    run = rig.play(1, until=rig.landed)
    assert run.speeds[:-1] == approx(speed)
    assert run.z.min() == approx(3, abs=0.002)
    assert rig.hero.impact == approx(speed)
    assert rig.play(0.3, jump=True).rise > 1


def test_a_fall_speeds_up_to_the_terminal_speed():
    speeds = Rig(fall__terminal_speed=40).play(2).speeds
    assert np.diff(speeds).min() > -1e-9
    assert speeds[-1] == approx(40)


def test_a_roof_that_is_steered_over_at_the_last_moment():
    rig = Rig(floor(), section((0.25, 3), (9, 3)), at=(0, -0.6, 48), settle=0, fall__terminal_speed=200)
    rig.hero.push((0, 0, -200))
    assert rig.walk(0.5).z.min() > 2.8


@pytest.mark.parametrize("height", [0.01, 6])
def test_a_thin_wall_stops_any_speed(height):
    rig = Rig(floor(), section((20, 0), (20, 9)), at=(0, 0, height), rate=30, move__max_speed=1000)
    rig.hero.push((0, 900, 0))
    assert rig.play(0.3).y.max() == approx(20 - RADIUS, abs=0.002)


def test_an_endless_fall_keeps_its_velocity():
    rig = Rig(box((3, 5), (3, 5)), period=(0, 0, 20), settle=3)
    run = rig.play(2, each=lambda: abs(rig.z) <= 10 or pytest.fail("outside the home cell"))
    assert run.speeds == approx(70)
    assert run.events == [Event.WRAP] * 7


def test_walking_over_the_seams_keeps_footing_and_speed():
    rig = Rig(box((-3, 3), (-3, 3)), period=(6, 6, 0))
    rig.walk(0.2, 40)
    run = rig.walk(3, 40)
    assert run.grounded
    assert run.speeds == approx(SPEED)
    assert run.events == [Event.WRAP] * 4


@pytest.mark.parametrize("top", [9.9, 10, -9.9])
def test_landing_at_the_seam(top):
    rig = Rig(box(z=(top - 0.01, top)), period=(0, 0, 20), settle=1.5)
    assert rig.play(0.2).grounded
    assert (rig.z - top) % 20 == approx(0.001, abs=1e-4)


def test_a_wall_beyond_the_seam_is_solid():
    rig = Rig(floor(), box(y=(-3.9, -3), z=(0, 3)), period=(0, 8, 0))
    assert rig.walk(1.5).y.max() == approx(4.1 - RADIUS, abs=0.002)


@pytest.mark.parametrize("move", [FORWARD, RIGHT])
def test_the_grip_is_kept_over_the_seam(move):
    rig = Rig(box((-2, 2), (0.6, 1), (-2, 2), climbable=True), period=(4, 0, 4), settle=0)
    rig.climb(0.4, move)
    run = rig.climb(2, move)
    assert run.climbing
    assert run.events == [Event.WRAP]
    assert run.speeds == approx(2)


@pytest.mark.parametrize("velocity", [(6, 0, 0), (0, -6, 0), (0, 0, 6)])
def test_riding_over_the_seam(velocity):
    rig = Rig(box((-2, 2), (-2, 2), velocity=velocity), period=(9, 9, 9))
    run = rig.play(3)
    assert run.grounded
    assert run.events == [Event.WRAP] * 2
    assert run.speeds == approx(6)


def test_a_moving_solid_pushes_over_the_seam():
    rig = Rig(box(y=(-1.1, -1), z=(0, 3), velocity=(0, 12, 0)), box(y=(-4, 4)), period=(0, 8, 0))
    assert rig.play(2, STAND).events == [Event.WRAP] * 3
    assert rig.aboard()[1] == approx(RADIUS + 0.05, abs=0.01)
