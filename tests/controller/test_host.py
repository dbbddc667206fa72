"""The controller in another game: its bodies are solid, and the library works when copied alone."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from panda3d import bullet as b
from panda3d.core import BitMask32, CardMaker, NodePath, PNMImage, TransformState
from pytest import approx

from controller import Event, World

from .rig import JUMP, RADIUS, SPEED, Rig, floor, heights, section

ROOT = Path(__file__).parents[2]


class Game:
    def __init__(self):
        self.scene, self.bullet = NodePath("scene"), b.BulletWorld()

    def add(self, shape, position=(0, 0, 0), scale=1, kind=b.BulletRigidBodyNode):
        path = self.scene.attach_new_node(kind("body"))
        path.node().add_shape(shape)
        path.set_pos(*position)
        path.set_scale(scale)
        self.bullet.attach(path.node())
        return path

    def rig(self, *parts, mask=None, **more):
        return Rig(*parts, world=World(self.bullet, mask=mask), **more)


@pytest.fixture
def game():
    return Game()


def hull():
    shape = b.BulletConvexHullShape()
    for corner in np.ndindex(2, 2, 2):
        shape.add_point(tuple(np.subtract(corner, 0.5) * (4, 2, 4)))
    shape.margin = 0
    return shape


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize(
    ("shape", "depth", "error"),
    [
        (lambda: b.BulletBoxShape((2, 1, 2)), 1, 0.002),
        (lambda: b.BulletSphereShape(1), 1, 0.002),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.ZUp), 0.5, 0.002),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.XUp), 0.5, 0.002),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.YUp), 1.5, 0.002),
        (lambda: b.BulletCylinderShape(1, 4), 1, 0.01),
        (hull, 1, 0.01),
    ],
    ids=["box", "sphere", "capsule z", "capsule x", "capsule y", "cylinder", "hull"],
)
def test_a_host_body_is_a_wall(game, shape, depth, error, scale):
    body = game.add(shape(), (0, 4, 1), scale)
    rig = game.rig(floor())
    assert rig.walk(1, until=lambda: rig.hero.wall_normal).grounded
    assert rig.y == approx(4 - depth * scale - RADIUS, abs=error)
    assert body.node() in [solid.owner for solid in rig.hero.touching()]


def test_a_box_that_is_stretched_and_one_of_several_shapes(game):
    body = game.add(b.BulletBoxShape((1, 1, 1)), (0, 0, -0.5), (9, 9, 0.5))
    wall = game.add(b.BulletSphereShape(0.1), (0, 9, 0))
    wall.node().add_shape(b.BulletBoxShape((2, 0.5, 2)), TransformState.make_pos((0, -2, 0)))
    wall.set_scale(2)
    game.bullet.do_physics(0.1)
    rig = game.rig()
    assert rig.walk(1.2).grounded
    assert rig.hero.position == approx((0, 4 - RADIUS, 0), abs=0.002)
    assert rig.hero.support.owner == body.node()


def test_riding_a_body_that_the_host_moves(game):
    deck = game.add(b.BulletBoxShape((4, 4, 0.5)), (0, 0, -0.5))
    deck.node().kinematic = True
    rig = game.rig(at=(2, 0, 0.01))

    def move():
        deck.set_pos_hpr(deck.get_pos() + (0.05, 0, 0.02), (deck.get_h() + 1, 0, 0))  # noqa: RUF005
        game.bullet.do_physics(1 / 60, 0)

    assert rig.play(2, each=move, watch=False).grounded
    assert tuple(deck.get_relative_point(game.scene, rig.hero.position)) == approx((2, 0, 0.501), abs=1e-3)


def test_a_host_body_pushes_and_crushes(game):
    ram = game.add(b.BulletBoxShape((3, 0.5, 3)), (0, -2, 0))
    ram.node().kinematic = True
    rig = game.rig(floor(), section((3, 0), (3, 5)))

    def move():
        ram.set_y(ram.get_y() + 0.1)
        game.bullet.do_physics(1 / 60, 0)

    assert rig.play(0.5, each=move, watch=False).y[-1] == approx(1.5 + RADIUS, abs=0.01)
    assert rig.play(0.5, each=move, watch=False).events == [Event.CRUSH]


def test_the_tag_makes_a_body_climbable(game):
    game.add(b.BulletBoxShape((3, 3, 3)), (0, 4, 0)).set_tag("climbable", "")
    assert game.rig(floor()).climb(2).events == [Event.GRAB, Event.MANTLE]


def test_ghosts_masked_and_removed_bodies_are_not_solid(game):
    game.add(b.BulletSphereShape(1), (0, 2, 1), kind=b.BulletGhostNode)
    game.add(b.BulletSphereShape(1), (0, 2, 1)).set_collide_mask(BitMask32.bit(2))
    door = game.add(b.BulletBoxShape((2, 0.5, 2)), (0, 5, 1))
    rig = game.rig(floor(), mask=BitMask32.bit(1))
    assert rig.walk(1.5).y[-1] == approx(4.5 - RADIUS, abs=0.002)
    game.bullet.remove(door.node())
    assert rig.walk(0.5, watch=False).y[-1] > 6


@pytest.mark.parametrize("as_model", [True, False])
def test_a_mesh_is_exact_once_its_geometry_is_handed_over(game, as_model):
    cards = CardMaker("card")
    cards.set_frame(-5, 5, -5, 5)
    model = NodePath(cards.generate())
    model.set_p(-70)
    triangles = b.BulletTriangleMesh()
    triangles.add_geom(model.node().get_geom(0), False, model.get_transform())
    body = game.add(b.BulletTriangleMeshShape(triangles, dynamic=False), (0, 0, -1), 2)
    model.reparent_to(body)
    corners = [tuple(body.get_relative_point(model, (x, 0, z))) for x, z in ((-5, -5), (5, -5), (0, 5))]
    rig = game.rig(settle=0)
    rig.world.use_geometry(body, model if as_model else [corners])
    rig.play(0.5)
    rig.walk(0.2)
    run = rig.walk(1)
    assert run.grounded
    assert run.speeds == approx(SPEED, rel=1e-6)
    assert type(rig.hero.support.shape).__name__ == "Mesh"


def bumpy():
    return heights(lambda x, y: -0.1 - 0.1 * np.sin(2 * x + y))[0].bullet_shape


def height_field():
    image = PNMImage(33, 33, 1)
    image.fill(0.5)
    return b.BulletHeightfieldShape(image, 2, b.ZUp)


@pytest.mark.parametrize(
    "shape",
    [bumpy, height_field, lambda: b.BulletPlaneShape((0, 0, 1), 0), lambda: b.BulletCylinderShape(15, 0.2)],
    ids=["mesh", "height field", "plane", "cylinder"],
)
def test_any_other_shape_is_ground_through_bullets_own_contacts(game, shape):
    game.add(shape())
    rig = game.rig(at=(0.3, 0.2, 20), settle=0)
    rig.hero.push((0, 0, -70))
    assert rig.play(0.5).events == [Event.LAND]
    assert rig.z == approx(0, abs=0.25)
    assert rig.play(0.3).speeds.max() < 0.01
    rig.walk(0.2, 20)
    run = rig.walk(1, 20)
    assert run.grounded
    assert run.speeds == approx(SPEED, rel=0.1)
    rig.play(0.2)
    assert rig.play(0.5, jump=True).rise == approx(JUMP, abs=0.01)


def test_a_mesh_that_is_not_handed_over_has_walls_and_steps(game):
    game.add(section((-3, 0), (1, 0), (1, 0.25), (3, 0.25), (3, 4))[0].bullet_shape)
    rig = game.rig()
    assert rig.walk(1.2).grounded
    assert rig.hero.position == approx((0, 3 - RADIUS, 0.25), abs=0.05)
    assert rig.walk(0.3).speeds.max() < 0.05


def test_use_geometry_needs_a_host(game):
    with pytest.raises(ValueError, match="BulletWorld"):
        World().use_geometry(game.add(bumpy()), [])


def test_the_example_runs_beside_a_lone_copy_of_the_controller(tmp_path):
    shutil.copytree(ROOT / "controller", tmp_path / "controller")
    shutil.copy(ROOT / "docs" / "example.py", tmp_path)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    command = [sys.executable, "example.py", "--headless"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == "ground, on the tower, 3.00 m up"
