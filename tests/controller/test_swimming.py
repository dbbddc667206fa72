"""Water: finding it, wading, swimming, and getting out."""

import numpy as np
import pytest
from pytest import approx

from controller import Box, Capsule, Character, Cylinder, Event, Hull, Intent, Mode, Pose, Sphere, World
from tests.kit import sampled

from .rig import HEIGHT, RADIUS, SPEED, Rig, box, section

AFLOAT, SWIM_SPEED = -0.7 * HEIGHT, 3.5
RATES = pytest.mark.parametrize("rate", sampled([30, 60, 240], [30, 60]))


def pool(*parts, at=(0, 0, AFLOAT), current=(0, 0, 0), bed=-8, settle=0.3, **more):
    """The surface is at 0."""
    world = World()
    world.add_water(Box((60, 60, 12)), Pose.at((0, 0, -6)), current=current)
    rig = Rig(
        box(z=(bed - 1, bed)),
        *parts,
        at=(at[0], at[1], at[2] - 0.05 * (at[2] == AFLOAT)),
        world=world,
        settle=0,
        **more,
    )
    rig.play(settle and 2)
    return rig


@pytest.mark.parametrize(
    "shape",
    [Box((2, 2, 2)), Sphere(1), Capsule(0.5, 2), Cylinder(1, 2), box((-1, 1), (-1, 1), (-1, 1), mesh=True)[0]],
)
def test_water_of_any_shape_has_its_depth(shape):
    world = World(period=(50, 0, 0))
    water = world.add_water(shape, Pose.at((3, 0, 5), (90, 0, 0)), current=(0, 2, 0))
    for x in (3, 53):
        assert world.water_at((x, 0, 4.5)) == (approx(1.5, abs=1e-3), approx((-2, 0, 0)), water)
    assert [world.water_at(point) for point in ((3, 0, 6.1), (4.1, 0, 5), (3, 0, 3.9))] == [None] * 3
    assert world.water_at((3, 0, 4.5), up=(0, 0, -1)).depth == approx(0.5, abs=1e-3)
    assert not world.solids
    water.enabled = False
    assert world.water_at((3, 0, 4.5)) is None
    water.enabled = True
    world.remove(water)
    assert world.water_at((3, 0, 4.5)) is None


def test_blocks_of_water_that_touch_are_one_body():
    world = World()
    for x, z in np.ndindex(2, 4):
        world.add_water(Hull.around([(x + a, 9 * b - 4, -z - c) for a, b, c in np.ndindex(2, 2, 2)]))
    for x in (0.5, 1.0):
        assert [world.water_at((x, 0, -depth)).depth for depth in (0.5, 2, 3.5)] == approx([0.5, 2, 3.5], abs=1e-3)


@RATES
def test_a_fall_splashes_plunges_and_comes_up_to_float(rate):
    rig = pool(at=(0, 0, 10), settle=0, rate=rate)
    run = rig.play(7)
    assert run.events == [Event.SPLASH, Event.DIVE, Event.SURFACE]
    assert -6 < run.z.min() < -3
    assert run.z[run.z.argmin() :].max() == approx(AFLOAT, abs=0.005)
    assert (rig.hero.mode, rig.hero.water_depth) == (Mode.SWIM, approx(-AFLOAT, abs=0.005))


@RATES
def test_the_top_speed_holds_in_every_direction(rate):
    rig = pool(rate=rate, bed=-11)
    along = rig.walk(1)
    assert along.y[-1] == approx(SWIM_SPEED * (1 - 0.25 / 2), abs=0.02)
    for buttons in ({"crouch": True}, {}, {"jump": True}):
        assert rig.walk(1, **buttons).speeds[-1] == approx(SWIM_SPEED, abs=0.01)
    assert rig.play(1, crouch=True).velocities[-1] == approx((0, 0, -SWIM_SPEED))
    held = rig.play(3, jump=True)
    assert (held.z.max(), set(held.modes)) == (approx(AFLOAT, abs=0.01), {Mode.SWIM})


@pytest.mark.parametrize("current", [(2, 0, 0), (2, 0, 5)])
def test_a_current_carries_a_floating_body_and_never_throws_it_out(current):
    run = pool(current=current).play(1)
    assert run.velocities[-1] == approx((2, 0, 0), abs=0.01)
    assert set(run.modes) == {Mode.SWIM}


def test_rising_water_lifts_the_body_off_the_floor_and_sets_it_down_again():
    world = World()
    world.add_water(Box((9, 9, 8)), lambda t: Pose.at((0, 0, -4 + 3 * np.sin(t / 2))), travel=3)
    rig = Rig(box(), world=world)
    run = rig.play(6)
    assert run.z.max() == approx(3 + AFLOAT, abs=0.1)
    assert [mode for mode, last in zip(run.modes[1:], run.modes, strict=False) if mode != last] == ["swim", "ground"]


@RATES
def test_a_tap_at_the_surface_is_a_whole_jump_that_gives_the_air_moves_back(rate):
    rig = pool(rate=rate, jump__air_jumps=1)
    for _ in range(2):
        assert rig.play(1 / 30, jump=True).events == [Event.JUMP]
        assert rig.play(1, until=lambda: rig.hero.velocity[2] < 0).z.max() == approx(0.6, abs=0.02)
        assert Event.AIR_JUMP in rig.play(0.1, jump=True).events
        rig.play(5)


@pytest.mark.parametrize(
    ("top", "jump", "gets_out"), [(-0.6, 0, 1), (0.3, 0, 1), (0.5, 0, 0), (0.5, 1, 1), (1.0, 1, 1), (1.1, 1, 0)]
)
@pytest.mark.parametrize("mesh", [False, True])
def test_a_bank_is_climbed_up_to_its_height(top, jump, gets_out, mesh):
    rig = pool(box(y=(3, 30), z=(-8, top), mesh=mesh))
    rig.play(0.5, crouch=True)
    rig.walk(3, jump=jump)
    assert (rig.hero.mode, rig.z) == (
        ("ground", approx(top, abs=0.01)) if gets_out else ("swim", approx(AFLOAT, abs=0.01))
    )


def test_a_bank_that_refuses_grabs_is_only_a_wall():
    rig = pool(box(y=(1, 30), z=(-8, 0.2)))
    rig.solids[1].grabbable = False
    assert rig.walk(2).y[-1] == approx(1 - RADIUS, abs=0.002)


STEPS = [box(y=(2 + 0.3 * i, 30), z=(-3, -3 + 0.25 * (i + 1))) for i in range(14)]


@RATES
@pytest.mark.parametrize(
    "shore", [[section((0, -3), (14, 0.5), (30, 0.5))], [section((0, -3), (4, 0.5), (30, 0.5))], STEPS]
)
def test_a_slope_or_stairs_lead_out_and_back_in_with_one_change_each_way(shore, rate):
    rig = pool(*shore, rate=rate)
    out = rig.walk(9, until=lambda: rig.z > 0.49)
    back = rig.walk(9, 180, until=lambda: rig.y < 0)
    assert rig.y < 0
    for run, modes in ((out, ["swim", "ground"]), (back, ["ground", "swim"])):
        assert [mode for mode, last in zip(run.modes, [None, *run.modes], strict=False) if mode != last] == modes


def test_a_ladder_leads_out():
    rig = pool(box(y=(1, 30), z=(-8, 3), climbable=True))
    assert rig.climb(5, until=rig.landed).events[0] == Event.GRAB
    assert rig.z == approx(3, abs=0.01)


@pytest.mark.parametrize("depth", [0.3, 1.1])
def test_wading_slows_the_run_by_the_depth(depth):
    rig = pool(bed=-depth, at=(0, 0, -depth))
    run = rig.walk(1)
    assert run.grounded
    assert run.speeds[-1] == approx(SPEED * (1 - 0.4 * depth / -AFLOAT), abs=0.01)
    assert Event.JUMP in rig.play(0.1, jump=True).events


def test_swimming_out_of_the_side_of_the_water_falls():
    world = World()
    world.add_water(Box((4, 4, 6)), Pose.at((0, 0, 8)))
    rig = Rig(box(), at=(0, 0, 6), world=world)
    assert rig.hero.mode == Mode.SWIM
    assert rig.walk(2).events == [Event.SURFACE, Event.LAND]


def test_the_surface_is_level_with_any_up():
    world = World()
    world.add_water(Sphere(20))
    hero = Character(world, (0, 21, 0), up=(0, 1, 0))
    for _ in range(400):
        hero.up = hero.position
        world.step(1 / 60)
        hero.step(Intent((0, 1)))
    assert (hero.mode, np.linalg.norm(hero.position)) == (Mode.SWIM, approx(20 + AFLOAT, abs=0.05))
