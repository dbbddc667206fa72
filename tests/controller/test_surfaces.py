"""Ice, belts, bouncy floors, wind, and solids that come and go."""

import pytest
from pytest import approx

from controller import Box, Event, Mode, World

from .rig import BACK, JUMP, RADIUS, SPEED, Rig, box, floor, ramp


def on(*parts, at=(0, 0, 0.01), settle=0.5, surface, **changes):
    """A rig whose first solid has these attributes."""
    rig = Rig(*parts, at=at, settle=0, **changes)
    for name, value in surface.items():
        setattr(rig.solids[0], name, value)
    rig.play(settle)
    return rig


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize("friction", [0.1, 2])
def test_friction_scales_starting_and_stopping(friction, rate):
    rig = on(floor(), surface={"friction": friction}, rate=rate, move__acceleration=20, move__deceleration=25)
    assert rig.walk(0.1).y[-1] == approx(20 * friction * 0.1**2 / 2, rel=0.01)
    rig.walk(2.5)
    stop = rig.play(2.5)
    assert stop.y[-1] - stop.y[0] == approx(SPEED**2 / (2 * 25 * friction), rel=0.03)


@pytest.mark.parametrize("rate", [30, 240])
def test_a_belt_carries_a_body_that_stands_walks_and_jumps(rate):
    rig = on(floor(), surface={"surface_velocity": (3, 0, 0)}, rate=rate)
    assert rig.play(0.5).velocities[:, 0] == approx(3)
    assert rig.hero.own_velocity == approx((0, 0, 0))
    assert rig.play(1, jump=True).velocities[:, 0] == approx(3)
    rig.walk(0.3, 90)
    assert rig.walk(0.3, 90).velocities[:, 0] == approx(3 - SPEED)


def test_a_belt_runs_in_its_solids_axes_and_along_its_surface():
    rig = on(box(hpr=(90, 20, 0)), at=(0, 0, 0.2), surface={"surface_velocity": (0, 2, 5)})
    run = rig.play(1)
    assert run.grounded
    assert run.velocities[-1] == approx(rig.solids[0].pose_at(0).rotate((0, 2, 0)), abs=1e-6)


def test_a_belt_takes_the_body_up_a_step_off_an_edge_and_against_a_wall_unharmed():
    belt = {"surface_velocity": (0, 4, 0)}
    stepped = on(floor(), box(y=(3, 9), z=(0, 0.2)), surface=belt)
    assert stepped.play(2).grounded
    assert stepped.hero.support is stepped.solids[1]

    dropped = on(box(y=(-9, 3)), surface=belt)
    dropped.play(1)
    assert (dropped.hero.mode, dropped.hero.velocity[1]) == (Mode.AIR, approx(4))

    pinned = on(floor(), box(y=(3, 9), z=(0, 4)), surface=belt)
    assert pinned.play(1).events == []
    assert pinned.play(0.5).still
    assert pinned.y == approx(3 - RADIUS, abs=0.002)
    assert pinned.play(0.6, BACK).y[-1] < 2.4


def test_a_belt_on_a_wall_carries_a_climber():
    rig = on(box(y=(1, 2), z=(-1, 30), climbable=True), floor(), surface={"surface_velocity": (0, 0, 1.5)})
    rig.climb(0.7)
    rig.climb(0.3, (0, 0))
    assert rig.climb(0.5, (0, 0)).velocities[:, 2] == approx(1.5)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("fall_gravity", [1, 2.5])
def test_a_bounce_gives_back_its_share_and_dies_out(fall_gravity, rate):
    rig = on(floor(), at=(0, 0, 4), settle=0, surface={"bounce": 0.8}, rate=rate, jump__fall_gravity=fall_gravity)
    assert rig.play(2, until=lambda: rig.hero.events).events == [Event.LAND, Event.BOUNCE]
    assert rig.hero.velocity[2] == approx(0.8 * (2 * rig.hero.flight.fall_gravity * 4) ** 0.5, rel=0.002)
    assert rig.play(1, until=lambda: rig.hero.velocity[2] < 0).rise == approx(4 * 0.8**2, abs=0.02)
    rig.play(7)
    assert rig.play(0.5).still


def test_a_tilted_bouncy_floor_throws_the_body_along_its_normal():
    rig = on(ramp(30), at=(0, 8, 8), settle=0, surface={"bounce": 1})
    rig.play(2, until=lambda: rig.hero.events)
    _, y, z = rig.hero.velocity
    assert y / z == approx(-(3**0.5), rel=0.001)


def test_crouching_stops_a_bounce_and_a_small_bounce_can_be_jumped_from():
    rig = on(floor(), at=(0, 0, 4), settle=0, surface={"bounce": 1})
    assert rig.play(1, crouch=True).events == [Event.LAND]
    rig.hero.teleport((0, 0, 0.3))
    rig.play(1, until=lambda: rig.hero.events, watch=False)
    assert rig.play(0.6, jump=True).rise == approx(JUMP, abs=0.02)


@pytest.mark.parametrize("rate", [30, 240])
def test_wind_accelerates_a_body_in_the_air_and_lifts_one_that_it_outweighs(rate):
    rig = Rig(floor(), rate=rate)
    gravity = rig.hero.flight.rise_gravity
    rig.hero.wind = (4, 0, gravity - 1)
    assert rig.play(0.5).still
    rig.hero.wind = (4, 0, gravity + 6)
    assert rig.play(1).path[-1] == approx((2, 0, 3), abs=0.01)


def test_wind_slows_a_fall_and_moves_a_body_on_ice():
    falling = Rig(floor(), at=(0, 0, 50), settle=0)
    falling.hero.wind = (0, 0, 20)
    falling.hero.push((0, 0, -3))
    assert falling.play(1).z[-1] == approx(47 - (falling.hero.flight.fall_gravity - 20) / 2, abs=1e-6)

    skating = on(floor(), surface={"friction": 0.1}, move__deceleration=50)
    skating.hero.wind = (9, 0, 0)
    assert skating.play(1).x[-1] == approx(2, abs=0.01)


def test_a_solid_that_is_not_enabled_is_not_there():
    rig = Rig(box(z=(2, 3)), floor(), at=(0, 0, 3.01))
    rig.solids[0].enabled = False
    assert rig.play(1).z[-1] == approx(0, abs=0.002)
    rig.solids[0].enabled = True
    assert Event.BUMP in rig.play(0.5, jump=True).events


@pytest.mark.parametrize("keyword", [{"friction": -1}, {"bounce": float("nan")}, {"surface_velocity": (1, 2)}])
def test_a_bad_surface_is_refused_by_name(keyword):
    with pytest.raises(ValueError, match=next(iter(keyword))):
        World().add(Box((1, 1, 1)), **keyword)


@pytest.mark.parametrize("mesh", [False, True])
def test_a_solid_that_is_added_disabled_or_removed_beside_a_standing_body_counts_at_once(mesh):
    """What was found near the body is kept from tick to tick, and must not outlive a change."""
    rig = Rig(floor())
    shape, pose, _ = box(y=(0.4, 0.5), z=(0, 2), mesh=mesh)
    wall = rig.world.add(shape, pose)
    for enabled in True, False, True:
        wall.enabled = enabled
        rig.hero.teleport((0, 0, 0.001))
        assert (rig.walk(0.3).y[-1] > 0.9) == (not enabled)
    rig.world.remove(wall)
    assert rig.walk(0.3).y[-1] > 0.9
