"""Grabbing, moving on walls, mantling and letting go."""

from math import cos, radians, sin
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Box, Capsule, Cylinder, Event, Mode, Sphere

from .rig import BACK, FORWARD, LEFT, RIGHT, STAND, Rig, box, floor, panel, part, ramp, section, surface, tuned


def wall(height=14, x=(-9, 9), y=(1, 20), climbable=True, **more):
    return box(x, y, (0, height), climbable=climbable, **more)


def leaning(angle):
    """Upright to 3 m, and then at an angle from the floor."""
    return section((1, 0), (1, 3), (1 + 9 * cos(radians(angle)), 3 + 9 * sin(radians(angle))), climbable=True)


def on_wall(*parts, **changes):
    rig = Rig(floor(), *parts, **changes)
    assert rig.climb(0.8).events == [Event.GRAB]
    return rig


def undone_turning(run):
    turns = np.diff(np.unwrap(run.facings, period=360))
    return abs(turns).sum() - abs(turns.sum())


@pytest.mark.parametrize("mesh", [False, True])
@pytest.mark.parametrize("move", [FORWARD, LEFT, (0.6, 0.8), (0.3, -0.2), STAND])
def test_input_moves_along_the_wall_wherever_the_player_looks(mesh, move):
    rig = on_wall(wall(mesh=mesh))
    rig.climb(0.3, move)
    run = rig.climb(0.5, move, heading=140)
    assert run.climbing
    assert run.velocities == approx(np.tile((2 * move[0], 0, 2 * move[1]), (30, 1)), abs=1e-6)
    assert rig.y == approx(1 - 0.45, abs=0.002)
    assert rig.hero.wall_normal == approx((0, -1, 0))


def test_climbing_has_its_own_acceleration():
    rig = on_wall(wall(), climb__acceleration=4)
    assert np.ptp(rig.climb(1, STAND).z) == approx(2**2 / (2 * 4), abs=1e-3)


@pytest.mark.parametrize(("distance", "grabs"), [(0.78, True), (0.85, False)])
def test_the_reach(distance, grabs):
    assert Rig(floor(), wall(), at=(0, 1 - distance, 0.01)).climb(0.2, STAND).climbing == grabs


def test_grabbing_stops_a_fall():
    rig = Rig(wall(90), at=(0, 0.4, 80), settle=1)
    rig.climb(0.3, STAND)
    run = rig.climb(0.5, STAND)
    assert run.climbing and run.still


def test_a_crouching_body_grabs_nothing_through_a_roof():
    roof = section((-1, 0.8), (1, 0.8))
    rig = Rig(floor(), wall(), roof, at=(0, -2, 0.01), body__crouch_height=0.7, climb__center_height=1.3)
    assert rig.walk(1.5, crouch=True).y[-1] > 0.6
    assert rig.climb(0.3, crouch=True).grounded


def test_a_steep_slope_is_grabbed_from_its_foot():
    rig = Rig(ramp(50, climbable=True))
    assert rig.climb(2.5).events == [Event.GRAB]
    assert rig.z > 1.5


@pytest.mark.parametrize(
    "parts",
    [
        lambda: [floor(), wall(climbable=False)],
        lambda: [floor(), wall(), wall(y=(0.9, 0.95), climbable=False)],
        lambda: [ramp(40, climbable=True)],
    ],
    ids=["unmarked", "behind an unmarked wall", "walkable"],
)
def test_what_cannot_be_grabbed(parts):
    assert Rig(*parts()).climb(1.2).grounded


@pytest.mark.parametrize("angle", [55, 120, 139])
def test_changes_of_lean_are_crossed_both_ways(angle):
    rig = on_wall(leaning(angle))
    for move, reached in (FORWARD, lambda: rig.z > 3), (BACK, lambda: rig.z < 1.8):
        run = rig.climb(1.8, move)
        assert run.climbing and reached()
        assert run.speeds.max() < 2.3


@pytest.mark.parametrize(("angle", "max_angle", "passes"), [(142, 140, False), (120, 110, False), (180, 180, True)])
def test_the_steepest_overhang(angle, max_angle, passes):
    rig = on_wall(leaning(angle), climb__max_angle=max_angle)
    assert rig.climb(1.2).climbing
    assert rig.climb(0.5).still != passes


@pytest.mark.parametrize("rate", [30, 120])
@pytest.mark.parametrize("angle", [30, 90, 150])
def test_inner_corners(angle, rate):
    rig = on_wall(
        panel((3, 1), 90, climbable=True), panel((3, 1), 90 + angle, climbable=True), at=(0, 0.4, 0.01), rate=rate
    )
    rig.climb(0.2, RIGHT)
    run = rig.climb(2.2, RIGHT)
    assert run.climbing
    assert rig.hero.facing == approx(angle - 180, abs=0.1)
    assert undone_turning(run) < 1
    assert np.ptp(run.z) < 1e-3


@pytest.mark.parametrize(
    "pillar",
    [
        lambda: wall(x=(-0.5, 0.5), y=(1, 2)),
        lambda: wall(x=(-0.5, 0.5), y=(1, 2), mesh=True),
        lambda: section((1, 0), (1, 9), width=1, climbable=True),
        lambda: part(Capsule(0.05, 20), (0, 1, 5), climbable=True),
        lambda: part(Cylinder(0.6, 20), (0, 1.6, 5), climbable=True),
    ],
    ids=["box", "mesh", "sheet", "pole", "cylinder"],
)
def test_outer_corners_and_round_pillars(pillar):
    rig = on_wall(pillar())
    rig.climb(0.2, LEFT)
    run = rig.climb(4, LEFT)
    assert run.climbing
    assert np.ptp(np.unwrap(run.facings, period=360)) >= 360
    assert undone_turning(run) < 1
    assert run.speeds == approx(2, rel=0.05)


def test_round_the_inside_of_a_faceted_tube():
    tube = surface([[(2 * sin(radians(a)), 2 * cos(radians(a)), z) for z in (0, 9)] for a in range(0, 361, 15)])
    run = on_wall(part(tube, climbable=True), at=(0, 1.3, 0.01)).climb(2, RIGHT)
    assert run.climbing
    assert undone_turning(run) < 1


@pytest.mark.parametrize("move", [FORWARD, RIGHT])
def test_zigzags(move):
    folds = [(i - 1, 1 + 0.6 * (i % 2 == 0 and i > 2)) for i in range(12)]
    face = [[(k, y, a) if move is FORWARD else (a, y, k + 9) for k in (-9, 9)] for a, y in folds]
    run = on_wall(part(surface(face), climbable=True)).climb(3, move)
    assert run.climbing
    assert run.speeds[8:].min() > 1


@pytest.mark.parametrize("half_width", [1, 4])
def test_out_of_a_crevice(half_width):
    rig = Rig(section((-half_width, 10), (0, 0), (half_width, 10), climbable=True), at=(0, 0, 4), settle=1)
    run = rig.climb(1.5)
    assert run.climbing
    assert run.rise > 2


def test_a_chimney_keeps_the_wall_that_was_grabbed():
    rig = on_wall(wall(y=(0.45, 2)), wall(y=(-2, -0.45)))
    assert rig.climb(1, RIGHT).climbing
    assert rig.x > 1.5
    assert rig.hero.facing == approx(0)


def test_over_a_shelf_too_narrow_to_stand_on():
    rig = on_wall(wall(3), wall(y=(1.3, 9)))
    assert rig.climb(2).climbing
    assert rig.z > 4
    assert rig.climb(2, BACK).climbing
    assert rig.z < 1.7


def test_it_stops_at_the_rim_of_what_is_marked():
    rig = on_wall(wall(x=(-9, 1)), wall(x=(1, 9), climbable=False))
    assert rig.climb(1.2, RIGHT).climbing
    assert rig.climb(0.3, RIGHT).still
    assert rig.climb(0.5, (0.7, 0.7)).rise > 0.5


@pytest.mark.parametrize(
    "motion", [{"velocity": (1, -1, 1)}, {"spin": 50}, {"spin": 5, "axis": (1, 0, 0), "mesh": True}]
)
def test_a_moving_wall_is_held_without_slip(motion):
    rig = Rig(wall(x=(-1, 1), y=(1, 3), **motion), at=(0, 0.4, 5), settle=0)
    rig.climb(0.5, STAND)

    def chest():
        return rig.solids[0].pose_at(rig.world.time).unapply(np.add(rig.hero.position, (0, 0, 1.1)))

    start = chest()
    assert rig.climb(2, STAND).climbing
    assert chest() == approx(start, abs=1e-3)


@pytest.mark.parametrize(
    "top",
    [
        lambda: wall(3),
        lambda: wall(3, mesh=True),
        lambda: wall(3, y=(1, 1.15)),
        lambda: section((1.8, 0), (0.8, 3), (9, 3), climbable=True),
        lambda: box(y=(1, 20), z=(0, 3), velocity=(2, 0, 0), climbable=True),
        lambda: part(Sphere(2), (0, 2.8, 1.4), climbable=True),
    ],
    ids=["box", "mesh", "thin wall", "overhang", "moving", "sphere"],
)
def test_mantle_onto_the_top(top):
    rig = Rig(floor(), top())
    run = rig.climb(3, until=lambda: rig.landed() and rig.z > 2)
    assert run.events == [Event.GRAB, Event.MANTLE]
    assert rig.hero.support is rig.solids[1]
    assert run.speeds.max() < 10
    assert rig.play(0.3).grounded


@pytest.mark.parametrize(("room", "fits"), [(0.6, False), (0.98, False), (1.02, True), (1.72, True)])
def test_a_mantle_needs_room_to_crouch(room, fits):
    rig = on_wall(wall(3), box(y=(1, 20), z=(3 + room, 9)))
    assert (Event.MANTLE in rig.climb(1.8).events) == fits
    rig.play(1.2)
    assert rig.z == approx(3 if fits else 0, abs=0.002)


def test_a_mantle_that_is_cut_off_ends_outside_everything():
    rig = on_wall(wall(3))
    rig.climb(2, until=lambda: rig.hero.mode is Mode.MANTLE)
    rig.world.add(*box(y=(1, 20), z=(3, 9))[:2])
    assert Mode.GROUND not in rig.climb(1).modes
    rig.play(1.2)
    assert rig.z == approx(0, abs=0.002)


def test_climbing_down_onto_the_floor():
    rig = on_wall(wall())
    run = rig.climb(2, BACK, until=rig.landed)
    assert run.events == [Event.RELEASE]
    assert run.speeds.max() < 2.01
    assert rig.z == approx(0, abs=0.002)


@pytest.mark.parametrize("angle", [50, 90, 138])
def test_letting_go_brings_the_capsule_back_with_no_pop(angle):
    rig = on_wall(leaning(angle))
    rig.climb(1.5)
    run = rig.play(1, until=lambda: Event.RELEASE in rig.hero.events)
    assert run.events == [Event.RELEASE]
    assert run.speeds.max() <= 3.51
    rig.play(2)
    assert rig.z == approx(0, abs=0.002)


@pytest.mark.parametrize("climb_down", [False, True])
def test_a_chest_that_is_over_a_thin_shelf_never_leaves_the_body_under_it(climb_down):
    shelf = box((2, 9), (-9, 1), (3.4, 3.42))
    rig = on_wall(wall(), shelf, at=(0, 0.3, 0.01), climb__center_height=4, climb__speed=0.1)
    rig.hero.settings = tuned(rig.hero.settings, climb__speed=2)
    assert rig.climb(2, RIGHT).climbing
    if climb_down:
        rig.climb(1, BACK)
    rig.play(2)
    assert rig.z == approx(3.42, abs=0.002)


def test_a_mantle_never_takes_the_chest_over_a_thin_roof_and_the_body_under_it():
    rig = on_wall(wall(7), box(y=(1, 20), z=(8.8, 8.82)), climb__center_height=4)
    rig.climb(3, until=lambda: rig.hero.mode is Mode.MANTLE)
    chests = []
    rig.climb(1, until=rig.landed, each=lambda: chests.append(rig.z + rig.hero.motor.collider.low))
    assert (rig.z, max(chests) < 8.8) == (approx(7, abs=0.002), True)


def test_jumping_off():
    rig = on_wall(wall(), climb__jump_speed=4)
    run = rig.climb(0.25, STAND, jump=True)
    assert run.events == [Event.JUMP]
    assert run.velocities[-1, 1] == approx(-4)
    assert run.rise > 1


def test_a_push_knocks_it_off():
    rig = on_wall(wall())
    rig.hero.push((0, -9, 0))
    assert rig.climb(0.2, STAND).events == [Event.RELEASE]
    assert rig.hero.velocity[1] == approx(-9)


@pytest.mark.parametrize(
    ("rate", "push", "sprint", "heading"), [(30, 1, True, 0), (60, 1, False, 35), (240, 0.4, False, 0)]
)
@pytest.mark.parametrize("velocity", [None, (2, 3, -1)])
def test_backing_over_a_lip_gets_onto_the_wall(rate, push, sprint, heading, velocity):
    rig = Rig(wall(9, y=(-2, 9), velocity=velocity), at=(0, 0, 9.01), rate=rate, settle=0.5)
    rig.play(2, (0, -push), heading, climb=True, sprint=sprint, until=lambda: rig.hero.mode is Mode.CLIMB)
    assert 3 < rig.aboard()[2] < 4.5
    assert rig.climb(1, BACK).climbing
    assert rig.hero.facing == approx(0, abs=0.1)


@pytest.mark.parametrize(("climbable", "jump"), [(False, False), (True, True)])
def test_backing_off_a_plain_ledge_or_jumping_back_keeps_the_speed(climbable, jump):
    rig = Rig(wall(9, y=(-2, 9), climbable=climbable), at=(0, 0, 9.01))
    rig.climb(0.3, BACK)
    assert rig.climb(1, BACK, jump=jump).flat_speeds == approx(5)


@pytest.mark.parametrize(("height", "depth", "width"), [(1.05, 9, 9), (1.4, 0.2, 9), (1.8, 9, 0.74), (1.2, 0.6, 0.8)])
def test_a_climber_gets_into_an_opening_that_the_body_fits(height, depth, width):
    across = (1, 1 + depth)
    jambs = [box(x, across, (3, 9), climbable=True) for x in ((-9, 0.1 - width / 2), (0.1 + width / 2, 9))]
    rig = Rig(floor(), wall(3, y=across), box(y=across, z=(3 + height, 9)), *jambs)
    assert Event.MANTLE in rig.climb(3, until=lambda: rig.landed() and rig.z > 1).events
    assert (rig.z, rig.hero.crouched) == (approx(3, abs=0.04), height < 1.7)
    assert rig.walk(1).y[-1] > 2.5


@pytest.mark.parametrize(("gap", "passes"), [(0.72, True), (0.85, True), (0.66, False)])
@pytest.mark.parametrize("rim_climbable", [False, True])
def test_a_climber_squeezes_through_a_hatch_that_the_body_fits(gap, passes, rim_climbable):
    rig = Rig(floor(), wall(), box(y=(-9, 1 - gap), z=(3, 3.3), climbable=rim_climbable))
    run = rig.climb(3)
    assert (rig.z > 4) == passes
    assert run.velocities[30:, 2].min() > (0.5 if passes else -0.01)


@pytest.mark.parametrize(("radius", "height"), [(0.85, 2.4), (2, 5)])
def test_a_wide_body_grabs_climbs_lets_go_and_mantles(radius, height):
    rig = Rig(floor(), wall(5, y=(3, 20)), body__height=height, body__radius=radius)
    rig.climb(2, until=lambda: rig.z > 0.9)
    assert (rig.hero.mode, rig.z > 0.8) == (Mode.CLIMB, True)
    assert rig.play(1.5).events == [Event.RELEASE, Event.LAND]
    rig.climb(4, until=lambda: rig.landed() and rig.z > 1)
    assert rig.z == approx(5, abs=0.002)


def test_a_mantle_turns_with_its_platform():
    ends = []
    for spin in 0, 120:
        rig = Rig(box((-2, 2), (-2, 2), (0, 3), spin=spin, climbable=True), at=(0, -2.4, 1), settle=0)
        rig.climb(3, until=lambda rig=rig: rig.hero.mode is Mode.MANTLE)
        start = np.array(rig.aboard())
        rig.climb(1, until=rig.landed)
        ends.append(rig.aboard() - start)
    assert ends[1][:2] == approx(ends[0][:2], abs=0.01)


@pytest.mark.parametrize(("seed", "at", "heading"), [(1, (-0.6, 2.1, 4), 265), (81, (-0.4, -1.8, 4), 120)])
def test_a_climber_in_a_pocket_of_rubble_hangs_still(seed, at, heading):
    """In these two pockets, the way along each wall only leads onto the next."""
    rng = Random(seed)
    rubble = [
        part(
            rng.choice((Box((2, 2, 2)), Box((2, 2, 2)), Sphere(1))),
            [round(rng.uniform(low, high), 1) for low, high in ((-3, 3), (-3, 3), (-1, 2.5))],
            (rng.randrange(90), rng.randrange(90), 0),
            climbable=True,
        )
        for _ in range(16)
    ]
    rig = Rig(floor(), *rubble, at=at, settle=0)
    rig.climb(1.5, (1, -1), heading=heading, watch=False)
    run = rig.climb(0.5, (1, -1), heading=heading)
    assert run.climbing
    assert run.still


def test_a_climber_whose_feet_came_into_a_crate_from_the_side_climbs_on():
    rig = Rig(floor(), wall(), box((1, 3), (0, 1), (0, 1)))
    rig.climb(2, until=lambda: rig.z > 0.75)
    rig.climb(1, RIGHT)
    assert 1.5 < rig.x < 2.5
    assert rig.climb(1).rise > 1.8
