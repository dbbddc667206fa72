"""Walls, corners, ceilings, crouching and getting out of solids."""

from math import radians, sin

import numpy as np
import pytest
from pytest import approx

from controller import Capsule, Cylinder, Event, Sphere

from .rig import HEIGHT, RADIUS, SPEED, Rig, box, floor, heights, panel, part, ramp, section


@pytest.mark.parametrize("mesh", [False, True])
@pytest.mark.parametrize(
    ("heading", "wall_slide", "share"), [(20, 0, sin(radians(20))), (60, 0, sin(radians(60))), (30, 1, 1), (70, 1, 1)]
)
def test_sliding_along_a_wall_of_tiles(mesh, heading, wall_slide, share):
    tiles = [box((x, x + 1), (0.4, 1), (0, 3), mesh=mesh) for x in range(-12, 1)]
    rig = Rig(floor(), *tiles, move__wall_slide=wall_slide)
    rig.walk(1, heading)
    assert rig.walk(1, heading).speeds == approx(share * SPEED, rel=0.01)


@pytest.mark.parametrize("angle", [15, 60, 90, 135, 170, 180])
@pytest.mark.parametrize(("wall_slide", "rate"), [(0, 60), (1, 30), (0.4, 144)])
def test_rest_in_any_corner(angle, wall_slide, rate):
    walls = [panel((0, 1 + 0.5 / sin(radians(angle / 2))), 180 + side * angle / 2) for side in (1, -1)]
    rig = Rig(floor(), *walls, rate=rate, move__wall_slide=wall_slide)
    heading = 0 if angle == 180 else 2
    assert rig.walk(1.5, heading).grounded
    assert rig.walk(0.5, heading).still
    assert rig.y > 1


def test_falling_down_a_corner_is_neither_slowed_nor_shaken():
    rig = Rig(*[panel((0, 1.2), 180 + side * 35, height=60) for side in (1, -1)], at=(0.05, 0, 55), rate=30, settle=0)
    rig.walk(0.6, 10)
    run = rig.walk(0.6, 10)
    assert run.flat_speeds.max() < 0.01
    assert np.diff(run.velocities[:, 2]) * 30 == approx(-rig.hero.flight.fall_gravity)


@pytest.mark.parametrize(
    "roof",
    [
        lambda: [floor(), section((0, 2), (12, 1))],
        lambda: [ramp(15), box(z=(2, 3))],
        lambda: [floor(), part(Sphere(2), (0, 4, 3))],
    ],
    ids=["sloping ceiling", "rising floor", "sphere"],
)
def test_rest_under_any_ceiling(roof):
    rig = Rig(*roof())
    assert rig.walk(1.2).grounded
    assert rig.walk(0.5).still
    assert rig.y > 2


@pytest.mark.parametrize("pillar", [Capsule(0.8, 8), Cylinder(0.8, 8)])
def test_sliding_round_a_pillar(pillar):
    rig = Rig(floor(), part(pillar, (0.2, 2, 2)))
    assert rig.walk(2).grounded
    assert rig.y > 6


@pytest.mark.parametrize(("width", "passes"), [(0.69, False), (0.71, True)])
def test_a_door_is_passed_if_the_body_fits(width, passes):
    rig = Rig(
        floor(), box((width / 2, 5), (2, 2.3), (0, 3)), box((-5, -width / 2), (2, 2.3), (0, 3)), at=(0.1, 0, 0.01)
    )
    rig.walk(2)
    assert (rig.y > 3) == passes


def test_a_ceiling_ends_a_jump():
    run = Rig(floor(), box(z=(2.2, 3))).play(0.5, jump=True)
    assert run.rise == approx(2.2 - HEIGHT, abs=0.005)
    assert run.events == [Event.JUMP, Event.BUMP, Event.LAND]


def test_crouching_stands_up_only_where_there_is_room():
    rig = Rig(floor(), box(y=(1, 3), z=(1.1, 3)), move__crouch_factor=0.5)
    rig.walk(0.5)
    assert rig.y < 1
    assert rig.walk(0.5, crouch=True).speeds[-1] == approx(SPEED / 2)
    rig.play(0.5)
    assert rig.hero.crouched
    assert rig.hero.height == approx(1.0)
    rig.walk(2, until=lambda: not rig.hero.crouched)
    assert rig.y == approx(3 + RADIUS, abs=0.1)


@pytest.mark.parametrize(
    ("solid", "end"),
    [
        (lambda: box((-0.2, 3), z=(0, 4)), (-0.55, 0, 0)),
        (lambda: box((-1, 2), z=(0, 4)), (-1.35, 0, 0)),
        (lambda: part(Sphere(1), (0, 0.8, 1)), (0, -0.55, 0)),
        (lambda: part(Capsule(0.6, 6), (0.3, 0, 2)), (-0.65, 0, 0)),
        (lambda: part(Cylinder(0.6, 6), (0.3, 0, 2)), (-0.65, 0, 0)),
        (lambda: section((0.1, -1), (0.1, 4)), (0, -0.25, 0)),
        (lambda: heights(lambda x, y: 0.2), (0, 0, 0.2)),
    ],
    ids=["box", "deep in a box", "sphere", "capsule", "cylinder", "mesh wall", "mesh floor"],
)
def test_it_leaves_a_solid_by_the_closest_point(solid, end):
    rig = Rig(floor(), solid())
    assert rig.hero.position == approx(end, abs=0.01)
    assert rig.play(0.3).still


def test_it_gets_out_of_a_gap_that_is_too_narrow():
    rig = Rig(floor(), box((0.2, 3), (-1, 1), (0, 3)), box((-3, -0.2), (-1, 1), (0, 3)), settle=1)
    assert rig.play(0.3).grounded
    assert np.linalg.norm(rig.hero.position) < 2


def test_put_in_a_crawl_space_it_crouches():
    rig = Rig(floor(), box(z=(1.2, 3)))
    assert rig.hero.crouched
    assert rig.hero.position == approx((0, 0, 0), abs=0.01)


@pytest.mark.parametrize(("thickness", "mesh"), [(1, False), (0.05, False), (0.05, True)])
def test_a_body_that_is_put_inside_a_block_does_not_leave_through_the_floor(thickness, mesh):
    rig = Rig(box(z=(-thickness, 0), mesh=mesh), box((-5, 5), (-5, 5), (0, 3)), at=(9, 0, 0.01))
    rig.hero.teleport((0, 0, 0))
    rig.play(1, watch=False)
    assert rig.landed()
    assert rig.z == approx(3, abs=0.01)
