"""Footing, slopes, crests and steps."""

from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Box, Capsule, Cylinder, Event, Hull, Mode, Sphere

from .rig import FORWARD, JUMP, SPEED, Rig, box, floor, grade, heights, panel, part, ramp, section, stairs

FLOORS = {
    "box": lambda: [floor()],
    "tiles": lambda: [box((x, x + 1), (y, y + 1)) for x in range(-5, 1) for y in range(-1, 12)],
    "triangles": lambda: [heights(lambda x, y: 0, cell=0.5)],
    "huge box": lambda: [box((-700, 300), (-200, 800))],
    "huge triangles": lambda: [heights(lambda x, y: 0, 500, 1000)],
    "cylinder": lambda: [part(Cylinder(20, 1), (0, 0, -0.5))],
    "overlapping": lambda: [floor(), heights(lambda x, y: 0), box(y=(2, 5))],
}


@pytest.mark.parametrize("kind", FLOORS)
def test_level_ground_has_no_seams(kind):
    rig = Rig(*FLOORS[kind]())
    assert rig.play(0.3).still
    rig.walk(0.2, 20)
    run = rig.walk(1.5, 20)
    assert run.grounded
    assert run.z == approx(0.001, abs=1e-6)
    assert run.speeds == approx(SPEED)


@pytest.mark.parametrize("cell", [0.3, 1])
def test_rough_ground_never_flickers(cell):
    rng = Random(1)
    rig = Rig(heights(lambda x, y: -0.25 * cell * rng.random(), 9, cell))
    rig.walk(0.2, 30)
    run = rig.walk(1.5, 30)
    assert run.grounded
    assert run.speeds == approx(SPEED, rel=0.1)


@pytest.mark.parametrize("width", [0.05, 0.3])
@pytest.mark.parametrize("heading", [0, 60])
def test_a_crack_is_no_cliff(width, heading):
    rig = Rig(box(y=(-5, 1)), box(y=(1 + width, 20)))
    assert rig.walk(1.5, heading).grounded
    assert rig.y > 3


def test_the_round_base_stands_past_an_edge_until_it_is_too_far_out():
    assert Rig(box(y=(-5, -0.2)), settle=1).play(0.5).still
    assert Rig(box(y=(-5, -0.33)), at=(0, 0, 0.3), settle=1).z < -2


@pytest.mark.parametrize("angle", [15, 44.9, -15, -44.9])
@pytest.mark.parametrize("heading", [0, 55])
def test_a_slope_keeps_speed_and_heading_and_never_creeps(angle, heading):
    rig = Rig(ramp(angle), at=(0, 1, 0.01))
    assert rig.walk(1, heading).grounded
    run = rig.walk(0.5, heading)
    assert run.grounded
    assert run.speeds == approx(SPEED)
    assert np.degrees(np.arctan2(-run.velocities[:, 0], run.velocities[:, 1])) == approx(heading, abs=1e-6)
    assert rig.play(0.2).grounded
    assert rig.play(1).still


@pytest.mark.parametrize(("angle", "heading", "share"), [(30, 0, 0.6), (15, 0, 0.8), (-30, 0, 1.2), (30, 90, 1)])
def test_speed_scales_with_the_signed_slope(angle, heading, share):
    rig = Rig(ramp(angle), slope__uphill_speed=0.4, slope__downhill_speed=1.3)
    rig.walk(1)
    rig.walk(0.4, heading)
    assert rig.walk(0.3, heading).speeds == approx(share * SPEED, rel=1e-3)


@pytest.mark.parametrize("angle", [46, 75])
@pytest.mark.parametrize("heading", [0, 180])
def test_steep_ground_gives_no_footing_and_no_jump(angle, heading):
    rig = Rig(ramp(angle), at=(0, 5, 3 * grade(angle) + 1.1), settle=0)
    rig.play(1, until=lambda: rig.hero.mode is Mode.SLIDE)
    assert rig.hero.ground_normal[2] == approx(np.cos(np.radians(angle)))
    run = rig.walk(3, heading, jump=True, until=rig.landed)
    assert Event.JUMP not in run.events
    assert rig.z < 0.01


@pytest.mark.parametrize("limit", [25, 45, 70])
def test_the_slope_limit_is_exact(limit):
    assert Rig(ramp(limit), slope__limit=limit).walk(1.5).rise > 1
    rig = Rig(ramp(limit + 0.5), slope__limit=limit)
    assert rig.walk(1).rise < 0.001
    assert rig.walk(0.5).still


@pytest.mark.parametrize("hold", [1 / 30, 0.1, 0.4])
@pytest.mark.parametrize("weave", [0, 50])
def test_no_pattern_of_jumps_gets_up_a_steep_slope(hold, weave):
    rig = Rig(ramp(47), at=(0, 1, 0.01))
    runs = [rig.walk(hold, weave * (-1) ** int(i * hold), jump=i % 2 == 0) for i in range(int(4 / hold))]
    assert 0.3 < max(run.z.max() for run in runs) < JUMP + 0.01


@pytest.mark.parametrize("tilt", [0, 25, -40])
def test_wedged_in_a_crease_it_stands_walks_and_jumps(tilt):
    rig = Rig(heights(lambda x, y: 2 * abs(x) + y * grade(tilt), cell=4), at=(0.1, 0, 1.2), settle=1)
    assert rig.play(0.5).still
    assert rig.walk(0.8).grounded
    assert rig.y > 2
    rig.play(0.3)
    assert rig.play(0.4, jump=True).rise == approx(JUMP, abs=0.02)


def test_a_crease_steeper_than_the_limit_gives_no_footing():
    rig = Rig(heights(lambda x, y: 2 * abs(x) + y * grade(50), cell=4), at=(0, 6, 8), settle=0)
    assert Mode.GROUND not in rig.walk(1).modes


@pytest.mark.parametrize(
    ("bend", "changes", "sticks"),
    [
        (33, {}, True),
        (37, {}, False),
        (80, {"slope__launch_angle": 180}, True),
        (20, {"slope__stick": False}, False),
    ],
)
def test_crests(bend, changes, sticks):
    rise = grade(bend / 2)
    rig = Rig(section((-3, 0), (1, 0), (3, 2 * rise), (23, -18 * rise)), **{"slope__launch_angle": 35} | changes)
    assert rig.walk(1.5).grounded == sticks
    assert rig.y > 5


@pytest.mark.parametrize("launch", [True, False])
def test_a_ledge_is_left_as_the_centre_passes_it_unless_set_to_roll(launch):
    rig = Rig(box(y=(-5, 2)), rate=240, slope__launch_off_ledges=launch)
    rig.walk(1, until=rig.airborne)
    assert rig.y == approx(2, abs=0.05) if launch else rig.y > 2.2


@pytest.mark.parametrize("limit", [0.1, 0.35, 0.7])
@pytest.mark.parametrize("over", [-0.002, 0.005])
@pytest.mark.parametrize(("push", "heading", "mesh"), [(1, 0, False), (0.15, 0, True), (1, 70, True)])
def test_the_step_height_is_exact(limit, over, push, heading, mesh):
    rig = Rig(floor(), box(y=(0.5, 20), z=(0, limit + over), mesh=mesh), body__step_height=limit)
    assert rig.play(1, (0, push), heading).grounded
    assert rig.z == approx(limit + over if over < 0 else 0, abs=0.002)


@pytest.mark.parametrize(("rise", "tread"), [(0.18, 0.28), (0.34, 0.25), (0.2, 0.15)])
@pytest.mark.parametrize(("rate", "mesh"), [(30, False), (60, True)])
def test_stairs_up_and_down_without_a_stumble(rise, tread, rate, mesh):
    rig = Rig(*stairs(rise, tread, mesh=mesh), rate=rate)
    for heading, end in (10, 8 * rise), (190, 0):
        rig.walk(0.25, heading)
        run = rig.walk(1.3, heading)
        assert run.grounded
        assert run.flat_speeds.min() > 0.99 * SPEED * tread / np.hypot(rise, tread)
        assert run.flat_speeds[-1] == approx(SPEED)
        assert rig.z == approx(end, abs=0.002)


def test_walking_off_a_dome_never_throws_the_body_onto_the_floor():
    rig = Rig(floor(), part(Sphere(0.6), (0, 0, 0)), at=(0, 0, 0.61), rate=120)
    assert rig.play(1.5, (0, 0.2)).flat_speeds.max() < 3
    assert rig.z < 0.01


def test_stepping_onto_the_side_of_a_ramp():
    rig = Rig(floor(), part(Box((4, 10, 1)), (3, 0, -0.45), (0, 40, 0)))
    assert rig.walk(0.6, -90).grounded
    assert rig.x > 2


def test_the_top_of_a_sharp_ridge_is_footing():
    assert Rig(section((-1, -3), (0, 0), (1, -3))).play(0.4, jump=True).rise > 1
    rig = Rig(section(*[(i / 10 - 1, -0.15 * (i % 2)) for i in range(90)]))
    assert rig.walk(1, 10).grounded
    assert rig.y > 4


def test_rest_on_stairs():
    rig = Rig(*stairs(0.18, 0.28))
    rig.walk(0.6)
    rig.play(0.2)
    assert rig.z > 0.3
    assert rig.play(1).still


@pytest.mark.parametrize("height", [0.3, 0.45])
@pytest.mark.parametrize("kind", ["bevel", "log", "hull"])
def test_steps_of_other_shapes(kind, height):
    corners = np.array([(-9, 1, 0), (9, 1, 0), (9, 1.6, 0), (-9, 1.6, 0), (-9, 1.05, height), (9, 1.05, height)])
    faces = [(0, 1, 2), (0, 2, 3), (0, 1, 5), (0, 5, 4), (2, 3, 4), (2, 4, 5), (0, 3, 4), (1, 2, 5)]
    step = {
        "bevel": section((1, 0), (1.15, height), (20, height)),
        "log": part(Capsule(height / 2, 20), (0, 1, height / 2), (0, 0, 90)),
        "hull": part(Hull(corners[faces])),
    }[kind]
    rig = Rig(floor(), step)
    rig.walk(1)
    assert (rig.y > 2) == (height < 0.35)


def test_loosely_stacked_boxes_are_no_staircase():
    rig = Rig(floor(), *[box(y=(1 + 0.03 * i, 9), z=(0.25 * i, 0.25 * i + 0.25)) for i in range(12)])
    assert rig.walk(1.5).rise < 0.3


@pytest.mark.parametrize(("ceiling", "passes"), [(2.02, True), (1.98, False)])
def test_a_step_needs_headroom(ceiling, passes):
    rig = Rig(floor(), box(y=(2, 20), z=(0, 0.3)), box(z=(ceiling, 3)))
    rig.walk(1)
    assert (rig.y > 3) == passes
    assert rig.walk(0.3).still != passes


def test_stairs_beside_a_wall():
    rig = Rig(*stairs(0.18, 0.28), panel((-0.5, -1), 0), move__wall_slide=1)
    assert rig.walk(1.3, 25).grounded
    assert rig.z == approx(1.44, abs=0.002)


def test_callers_can_read_what_it_touches():
    rig = Rig(part(Sphere(50), (0, 0, -50)), box(y=(3, 4), z=(-1, 3)))
    hero = rig.hero
    rig.play(0.3, FORWARD)
    assert hero.velocity == approx((0, SPEED, 0), abs=0.2)
    assert hero.wall_normal is None
    rig.play(1, FORWARD)
    assert hero.support is rig.solids[0]
    assert hero.ground_normal[1] == approx(2.649 / 50.351, abs=1e-3)
    assert hero.wall_normal == approx((0, -1, 0))
    assert set(hero.touching()) == set(rig.solids)
    rig.play(0.1, jump=True)
    assert (hero.mode, hero.support, hero.ground_normal) == (Mode.AIR, None, None)


def test_it_falls_when_its_support_is_removed():
    rig = Rig(floor())
    rig.world.remove(rig.solids[0])
    rig.play(0.5)
    assert rig.z < -2


@pytest.mark.parametrize("mesh", [False, True])
def test_a_thin_roof_overhead_is_no_step_however_high_the_step_height(mesh):
    rig = Rig(floor(), box(z=(1.8, 1.81), mesh=mesh), body__step_height=2)
    rig.hero.teleport((0, 0, 0.01))
    assert rig.play(0.3).z.max() < 0.02
    rig.world.add(*box(y=(1, 30), z=(0, 0.05))[:2])
    assert rig.play(1, FORWARD).z.max() < 0.06
    assert rig.y > 3
