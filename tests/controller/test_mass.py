"""A character with a mass is part of the game's Bullet world."""

import numpy as np
import pytest
from panda3d import bullet as b
from panda3d.core import BitMask32
from pytest import approx

from controller import Box, Capsule, Cylinder, Event, Hull, Mode, Pose, Sphere, World
from tests.kit import sampled

from .rig import BACK, FORWARD, JUMP, SPEED, STAND, Rig, box
from .test_host import Game, hull


class Yard(Game):
    def __init__(self, rate=60, at=(0, 0, 0.01), mass=70):
        super().__init__()
        self.bullet.set_gravity(0, 0, -9.81)
        self.add(b.BulletBoxShape((30, 30, 0.5)), (0, 0, -0.5))
        self.rig = Rig(world=World(self.bullet), rate=rate, mass=mass, at=at, settle=0)
        self.hero = self.rig.hero

    def loose(self, shape, position, mass):
        shape = b.BulletBoxShape(shape) if isinstance(shape, tuple) else shape
        path = self.scene.attach_new_node(b.BulletRigidBodyNode("loose"))
        path.node().add_shape(shape)
        path.node().set_mass(mass)
        path.set_pos(position)
        self.bullet.attach(path.node())
        return path

    def play(self, seconds, move=STAND, **more):
        return self.rig.play(
            seconds, move, each=lambda: self.bullet.do_physics(1 / self.rig.rate, 0), watch=False, **more
        )


@pytest.mark.parametrize("rate", sampled([30, 60, 240], [30, 60]))
@pytest.mark.parametrize(
    ("mass", "least", "most"), [(1, 9, 30), (20, 7, 13), (150, 1, 9), (400, 0, 0.8), (5000, 0, 0.01)]
)
def test_the_push_has_a_limited_force(rate, mass, least, most):
    """Friction holds a crate of over 230 kg against 560 N. Such a one moves only by the momentum of the first bump."""
    yard = Yard(rate)
    crate = yard.loose((0.8, 0.5, 0.5), (0, 1.5, 0.5), mass)
    run = yard.play(2.5, FORWARD)
    assert least - 0.001 <= crate.get_y() - 1.5 <= most
    assert set(run.events) == {Event.LAND}
    assert run.speeds[3:].max() < 1.02 * SPEED


def test_the_force_can_be_changed():
    yard = Yard()
    crate = yard.loose((0.8, 0.5, 0.5), (0, 1, 0.5), 1000)
    yard.hero.push_force = 5000
    yard.play(2, FORWARD)
    assert crate.get_y() > 3


def test_a_heavy_hull_does_not_creep_away_from_a_pusher():
    yard = Yard()
    boulder = yard.loose(hull(), (0, 2, 2.04), 5000)
    yard.play(1, FORWARD)
    start = boulder.get_y()
    assert np.ptp(yard.play(3, FORWARD).y) < 0.003
    assert boulder.get_y() == approx(start, abs=0.002)


@pytest.mark.parametrize("mass", [0.05, 10])
def test_a_light_crate_that_is_jammed_against_a_wall_stops_the_body(mass):
    yard = Yard()
    yard.add(b.BulletBoxShape((3, 1, 3)), (0, 4, 0))
    crate = yard.loose((1.5, 0.5, 0.6), (0, 1.5, 0.6), mass)
    run = yard.play(3, FORWARD)
    assert run.y.max() < 1.75
    assert crate.get_y() == approx(2.5, abs=0.06)


def test_a_door_is_pushed_open():
    yard = Yard()
    door = yard.loose((0.6, 0.04, 1), (0, 2, 1.05), 25)
    yard.bullet.attach(b.BulletHingeConstraint(door.node(), (-0.6, 0, 0), (0, 0, 1)))
    assert yard.play(1.2, FORWARD).y[-1] > 4
    assert abs(door.get_h()) > 30


@pytest.mark.parametrize("rate", sampled([30, 240], [30]))
@pytest.mark.parametrize(("mass", "sinks"), [(70, True), (25, False), (None, False)])
def test_a_seesaw_goes_down_under_the_heavier_end(rate, mass, sinks):
    yard = Yard(rate, at=(0, -2, 0.7), mass=mass)
    plank = yard.loose((0.6, 2.5, 0.05), (0, 0, 0.6), 30)
    yard.bullet.attach(b.BulletHingeConstraint(plank.node(), (0, 0, 0), (1, 0, 0)))
    yard.loose((0.3, 0.3, 0.2), (0, 2, 0.86), 45).node().set_friction(2)
    run = yard.play(3)
    assert (run.z[-1] < 0.3, run.z[-1] > 1) == (sinks, not sinks)
    assert set(run.modes[-rate:]) == {Mode.GROUND}
    assert run.speeds[-rate // 2 :].max() < 0.05


@pytest.mark.parametrize("rate", [30, 240])
def test_light_things_bounce_off(rate):
    yard = Yard(rate)
    ball = yard.loose(b.BulletSphereShape(0.5), (0, 3, 0.5), 0.05)
    ball.node().set_linear_velocity((0, -8, 0))
    box = yard.loose((0.3, 0.3, 0.2), (0, 0, 3), 0.1)
    run = yard.play(2)
    assert (abs(run.path).max(), run.events) == (approx(0, abs=0.011), [Event.LAND])
    assert (ball.get_y() > 0.5, box.get_z() > 1.5) == (True, True)
    assert yard.play(1, jump=True).rise > 0.8 * JUMP


def test_a_heavy_thing_shoves_the_body():
    yard = Yard()
    yard.loose((2, 1, 1), (0, 2, 1), 3000).node().set_linear_velocity((0, -5, 0))
    run = yard.play(2)
    assert run.y[-1] < -2
    assert run.events == [Event.LAND, Event.HIT]


@pytest.mark.parametrize("mass", [1, 30])
def test_a_loose_crate_is_stood_on_and_stays_put(mass):
    yard = Yard(at=(0.2, 0.1, 1.5))
    crate = yard.loose((0.5, 0.5, 0.5), (0, 0, 0.5), mass)
    yard.play(1)
    run = yard.play(2)
    assert run.grounded
    assert np.ptp(run.path, axis=0).max() < 0.02
    assert tuple(crate.get_pos()) == approx((0, 0, 0.5), abs=0.1)


def test_rays_and_ghosts_meet_it_until_it_is_removed():
    yard = Yard()
    zone = yard.add(b.BulletSphereShape(0.5), (0, 4, 1), kind=b.BulletGhostNode).node()
    zone.set_into_collide_mask(BitMask32.bit(0))

    def hit_at(z):
        return yard.bullet.ray_test_closest((5, yard.rig.y, z), (-5, yard.rig.y, z), BitMask32.bit(1)).node

    yard.play(0.2)
    assert (hit_at(1.4), yard.hero.node in zone.get_overlapping_nodes()) == (yard.hero.node, False)
    yard.play(0.8, FORWARD)
    yard.play(0.2, crouch=True)
    assert (hit_at(1.4), hit_at(0.8), yard.hero.node in zone.get_overlapping_nodes()) == (None, yard.hero.node, True)
    yard.rig.world.remove(yard.hero.solid)
    assert (hit_at(0.8), yard.bullet.get_num_rigid_bodies()) == (None, 1)


def test_with_no_mass_the_games_world_is_only_read():
    yard = Yard(mass=None)
    crate = yard.loose((0.5, 0.5, 0.5), (0, 2, 0.5), 1)
    yard.play(1, FORWARD)
    assert (yard.hero.node, crate.get_y()) == (None, approx(2, abs=0.001))


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize("height", [0.11, 0.5, 1.2])
def test_with_no_mass_a_football_neither_shoves_nor_carries_off(rate, height):
    yard = Yard(rate, mass=None)
    yard.loose(b.BulletSphereShape(0.11), (0.05, -2, height), 0.4).node().set_linear_velocity((0, 15, 0))
    assert abs(yard.play(1).path[:, :2]).max() < 0.02


def test_with_no_mass_a_light_box_does_not_crush_and_a_heavy_one_does():
    for mass, crushes in (0.1, False), (2000, True):
        yard = Yard(mass=None)
        yard.loose((3, 3, 0.2), (0, 0, 3), mass)
        assert (Event.CRUSH in yard.play(1.5).events) == crushes


@pytest.mark.parametrize("mass", [5, 35, 69, 71, 300])
def test_a_hit_shares_momentum_and_is_reported(mass):
    """In the air, with no gravity to speak of, the collision is all that changes the velocity."""
    yard = Yard(at=(0, 0, 500))
    yard.bullet.set_gravity(0, 0, 0)
    yard.hero.wind = (0, 0, yard.hero.flight.rise_gravity + 1e-9)
    ball = yard.loose(b.BulletSphereShape(0.5), (0, -2, 500.8), mass)
    ball.node().set_linear_velocity((0, 6, 0))
    yard.play(1, until=lambda: Event.HIT in yard.hero.events)
    shared = 6 * mass / (mass + 70)
    ((solid, impulse),) = yard.hero.impulses.items()
    assert (solid.owner, impulse[1]) == (ball.node(), approx(70 * shared, rel=0.02))
    yard.play(0.3)
    assert yard.hero.velocity[1] == approx(shared, rel=0.1)
    assert ball.node().get_linear_velocity().y == approx(shared, abs=0.6)


@pytest.mark.parametrize("how", ["filter", "crate", "character"])
def test_what_the_character_passes_through_is_left_alone_by_its_rigid_body(how):
    yard = Yard()
    crate = yard.loose((0.5, 0.5, 0.5), (0, 2, 0.5), 15)
    (solid,) = yard.rig.world.refresh(crate)
    if how == "character":
        yard.hero.solid.enabled = False
        crate.set_pos(0, 0, 3)
        yard.play(1.5)
        assert tuple(crate.get_pos()) == approx((0, 0, 0.5), abs=0.05)
        return
    solid.enabled, yard.hero.filter = how != "crate", lambda other: how != "filter" or other is not solid
    assert (yard.play(1, FORWARD).y[-1] > 4, crate.get_y()) == (True, approx(2, abs=0.01))
    solid.enabled, yard.hero.filter = True, None
    yard.play(1.5, BACK)
    assert crate.get_y() < 1


def test_a_crate_that_was_pinned_to_a_wall_falls_when_it_is_let_go():
    yard = Yard()
    yard.add(b.BulletBoxShape((3, 1, 3)), (0, 2, 0))
    crate = yard.loose((0.3, 0.3, 0.3), (0, 0.7, 1), 2)
    crate.node().set_friction(5)
    yard.play(4, FORWARD)
    assert crate.get_z() > 0.6
    yard.play(1.5, BACK)
    assert crate.get_z() == approx(0.3, abs=0.03)


@pytest.mark.parametrize(
    "shape",
    [
        Box((4, 4, 2)),
        Cylinder(2, 2),
        Cylinder(3, 2, 2),
        Sphere(1),
        Capsule(0.5, 2),
        Hull.around(list(np.ndindex(2, 2, 2)) * np.array((4, 4, 2)) - (2, 2, 1)),
        box((-2, 2), (-2, 2), (-1, 1), mesh=True)[0],
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_a_crate_rests_on_an_added_solid_until_that_is_disabled(shape):
    yard = Yard()
    solid = yard.rig.world.add(shape, Pose.at((9, 0, 1)))
    crate = yard.loose((0.3, 0.3, 0.3), (9, 0, 2.4), 5)
    crate.node().set_angular_factor((0, 0, 0))
    crate.node().set_linear_factor((0, 0, 1))
    yard.play(3)
    assert crate.get_z() == approx(2.3, abs=0.02)
    solid.enabled = False
    yard.play(1)
    assert crate.get_z() == approx(0.3, abs=0.03)


def test_a_crate_rides_an_added_lift_unless_the_world_has_no_mirrors():
    for mirror, z in (True, 3.8), (False, 0.3):
        yard = Yard(mass=None)
        yard.rig.world.remove(yard.hero.solid)
        yard.rig = Rig(world=World(yard.bullet, mirror=mirror), settle=0)
        yard.rig.world.add(Box((3, 3, 1)), lambda time: Pose.at((9, 0, 1 + time)))
        crate = yard.loose((0.3, 0.3, 0.3), (9, 0, 1.8), 5)
        yard.play(2)
        assert crate.get_z() == approx(z, abs=0.05)
