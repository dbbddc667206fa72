"""The controller in another game: its bodies are solid, and the library works when copied alone."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from panda3d import bullet as b
from panda3d import core
from panda3d.core import (
    BitMask32,
    CardMaker,
    NodePath,
    PNMImage,
    PTA_LVecBase3f,
    TransformState,
    load_prc_file_data,
    unload_prc_file,
)
from pytest import approx

from controller import Box, Character, Event, Intent, Mode, Pose, Sensor, State, World
from controller.collision.hosting import shapes

from .rig import JUMP, RADIUS, SPEED, Rig, box, floor, heights, section, stairs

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


def hull(points=None, kind=b.BulletConvexHullShape):
    points = [tuple(p) for p in (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * (4, 2, 4)] if points is None else points
    if kind is b.BulletConvexPointCloudShape:
        return kind(PTA_LVecBase3f(points))
    shape = kind()
    for point in points:
        shape.add_point(point)
    return shape


def cloud(count):
    points = np.random.default_rng(count).normal(size=(count, 3))
    return [tuple(point) for point in points / np.linalg.norm(points, axis=1)[:, None] ** 0.9]


def field(axis, diamonds, size=(6, 4)):
    image = PNMImage(*size, 1, 65535)
    for (x, y), gray in np.ndenumerate(np.random.default_rng(2).random(size)):
        image.set_gray(x, y, gray)
    shape = b.BulletHeightfieldShape(image, 1.5, axis)
    shape.set_use_diamond_subdivision(diamonds)
    return shape


def mesh(triangles, dynamic=False):
    triangle_mesh = b.BulletTriangleMesh()
    for corners in triangles:
        triangle_mesh.add_triangle(*map(tuple, corners))
    return b.BulletTriangleMeshShape(triangle_mesh, dynamic=dynamic)


SHAPES = {
    "box": lambda: b.BulletBoxShape((1, 0.5, 0.8)),
    "sphere": lambda: b.BulletSphereShape(1),
    "plane": lambda: b.BulletPlaneShape((0, 0.6, 0.8), -0.5),
    "hull": lambda: hull(cloud(12)),
    "large hull": lambda: hull(cloud(400)),
    "point cloud": lambda: hull(cloud(9), b.BulletConvexPointCloudShape),
    "mesh": lambda: mesh(heights(lambda x, y: np.sin(x + y), 2)[0].triangles),
    "dynamic mesh": lambda: mesh(heights(lambda x, y: np.sin(x + y), 2)[0].triangles, dynamic=True),
}
for up, name in (b.XUp, "x"), (b.YUp, "y"), (b.ZUp, "z"):
    SHAPES[f"capsule {name}"] = partial(b.BulletCapsuleShape, 0.6, 1.2, up)
    SHAPES[f"cylinder {name}"] = partial(b.BulletCylinderShape, 0.7, 1.8, up)
    SHAPES[f"cone {name}"] = partial(b.BulletConeShape, 0.9, 2, up)
    SHAPES[f"field {name}"], SHAPES[f"diamond field {name}"] = partial(field, up, False), partial(field, up, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "scale"),
    # Bullet itself makes a scaled capsule or a stretched point cloud centimetres too large or small.
    [(name, 1) for name in SHAPES]
    + [
        pytest.param(name, scale, marks=[pytest.mark.long] * (scale == 0.2))
        for name in SHAPES
        for scale in ((2, 1.5, 0.8), 0.2)
        if not name.startswith(("capsule", "point"))
    ],
)
def test_every_shape_is_where_bullets_own_rays_find_it(game, name, scale):
    shape, rng = SHAPES[name](), np.random.default_rng(0)
    if not name.startswith(("sphere", "capsule")):  # The margin of those two is their radius.
        shape.margin = 0
    game.add(shape, (3, -2, 1), scale).set_hpr(30, 20, 10)
    game.bullet.do_physics(0.1)
    sensor, errors = Sensor(World(game.bullet)), []
    for _ in range(60):
        way, aim = rng.normal(size=3), rng.normal(size=3) * 0.4 * np.min(scale) + (3, -2, 1)
        start, end = (tuple(aim + side * 7 * way / np.linalg.norm(way)) for side in (1, -1))
        theirs = game.bullet.ray_test_closest(start, end)
        if theirs.has_hit() and not sensor.nearby(start, 0.1):
            errors.append(min([abs(hit.distance) for hit in sensor.nearby(tuple(theirs.hit_pos), 0.5)], default=0.5))
    assert len(errors) > 15
    assert np.percentile(errors, 90) < 0.012  # Bullet's rays stop short of a convex shape, the more if they graze it.


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize(
    ("shape", "depth"),
    [
        (lambda: b.BulletBoxShape((2, 1, 2)), 1),
        (lambda: b.BulletSphereShape(1), 1),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.ZUp), 0.5),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.XUp), 0.5),
        (lambda: b.BulletCapsuleShape(0.5, 2, b.YUp), 1.5),
        (lambda: b.BulletCylinderShape(1, 4), 1),
        (hull, 1),
        (lambda: hull([(x, -1, z) for x in (-2, 0, 2) for z in (-2, 2)]), 1),
    ],
    ids=["box", "sphere", "capsule z", "capsule x", "capsule y", "cylinder", "hull", "flat hull"],
)
def test_a_host_body_is_a_wall(game, shape, depth, scale):
    body = game.add(shape(), (0, 4, 1), scale)
    rig = game.rig(floor())
    assert rig.walk(1, until=lambda: rig.hero.wall_normal).grounded
    assert rig.y == approx(4 - depth * scale - RADIUS, abs=0.002)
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
def test_a_body_can_be_given_other_triangles(game, as_model):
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
def test_meshes_height_fields_planes_and_cylinders_are_ground(game, shape):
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


@pytest.mark.parametrize(("axis", "hpr"), [(b.Z_up, (20, 0, 0)), (b.Y_up, (0, 90, 0)), (b.X_up, (0, 0, -90))])
@pytest.mark.parametrize(("diamonds", "scale"), [(False, (1, 0.7, 0.8)), (True, 0.5), (True, 0.2)])
def test_a_large_height_field_that_comes_later_is_the_same_without_being_read(
    game, monkeypatch, axis, hpr, diamonds, scale
):
    late = World(game.bullet)
    Character(late, (0, 0, 500))
    image = PNMImage(300, 241, 1, 65535)
    image.perlin_noise_fill(0.01, 0.01, 256, 1)
    shape = b.BulletHeightfieldShape(image, 1.5, axis)
    shape.set_use_diamond_subdivision(diamonds)
    path = game.add(shape, scale=scale)
    path.set_hpr(*hpr)
    early = World(game.bullet)
    early.refresh(path)
    game.bullet.do_physics(1 / 60, 0)
    monkeypatch.setattr(shapes, "_records", lambda shape: pytest.fail("the field was read"))
    half = [149.5, 120]
    half.insert(axis, 0)
    for share in 0.01, 0.37, 0.999, -0.999:
        x, y, _ = game.scene.get_relative_point(path, tuple(share * k for k in half))
        wanted, found = (Sensor(world).ray((x, y, 1), (0, 0, -2)) for world in (early, late))
        assert found.point == approx(wanted.point, abs=1e-4)
        assert found.normal == approx(wanted.normal, abs=3e-3)


def test_a_plain_mesh_has_exact_stairs_and_walls(game):
    game.add(mesh([*stairs(0.18, 0.28, mesh=True)[0][0].triangles, *section((6, 0), (6, 4))[0].triangles]))
    rig = game.rig()
    assert rig.walk(1.8).grounded
    assert rig.hero.position == approx((0, 6 - RADIUS, 8 * 0.18), abs=0.002)
    assert rig.walk(0.3).still


def test_among_fine_meshes_other_bodies_are_still_found(game):
    """Once a test has met a fine mesh, the bodies are bounded one by one."""
    game.add(heights(lambda x, y: 0, 3, 0.05)[0].bullet_shape)
    rig = game.rig()
    game.add(b.BulletSphereShape(0.1), (9, 9, 0)).node().add_shape(
        b.BulletBoxShape((2, 0.5, 2)), TransformState.make_pos((-9, -7, 0))
    )
    assert rig.walk(0.6).grounded
    assert rig.y == approx(1.5 - RADIUS, abs=0.002)


def test_a_shape_with_no_exact_form_warns_and_is_solid(game):
    game.add(b.BulletMinkowskiSumShape(b.BulletBoxShape((5, 5, 0.25)), b.BulletSphereShape(0.25)), (0, 0, -1))
    with pytest.warns(RuntimeWarning, match="BulletMinkowskiSumShape of the body 'body'"):
        rig = game.rig(settle=1)
    assert rig.walk(0.4).grounded
    assert -0.6 < rig.z < 0


def test_a_body_that_is_rescaled_reshaped_retagged_or_attached_again_is_noticed(game):
    wall = game.add(b.BulletBoxShape((3, 1, 9)), (0, 3, 0))
    rig = game.rig(floor())

    def stops_at():
        game.bullet.do_physics(1 / 60, 0)
        rig.hero.teleport((0, 0, 0.01))
        return rig.walk(1, watch=False).y[-1] + RADIUS

    assert stops_at() == approx(2, abs=0.002)
    wall.set_sy(2)
    assert stops_at() == approx(1, abs=0.002)
    wall.set_sy(1)
    wall.node().remove_shape(wall.node().get_shape(0))
    wall.node().add_shape(shape := hull([(x, y, z) for x in (-3, 3) for y in (-0.5, 1) for z in (-9, 9)]))
    assert stops_at() == approx(2.5, abs=0.002)
    game.bullet.remove(wall.node())
    assert stops_at() > 4
    wall.set_y(4)
    game.bullet.attach(wall.node())
    assert stops_at() == approx(3.5, abs=0.002)
    wall.set_tag("climbable", "")
    assert rig.climb(0.2, watch=False).climbing
    for corner in np.ndindex(2, 2):
        shape.add_point((6 * corner[0] - 3, -2, 18 * corner[1] - 9))
    assert [solid.owner for solid in rig.world.refresh(wall)] == [wall.node()]
    assert stops_at() == approx(2, abs=0.002)


@pytest.mark.parametrize("mass", [None, 70])
@pytest.mark.parametrize("algorithm", ["mask", "groups-mask", "callback"])
def test_each_of_bullets_filters_is_respected(algorithm, mass):
    page = load_prc_file_data("", f"bullet-filter-algorithm {algorithm}")
    try:
        game = Game()
        world = World(game.bullet, mask=BitMask32.bit(0))
    finally:
        unload_prc_file(page)
    if algorithm == "callback":
        game.bullet.set_filter_callback(
            lambda pair: pair.set_collide("open" not in (pair.node_0.name, pair.node_1.name))
        )
    open_door, trigger, shut = (game.add(b.BulletBoxShape((2, 0.1, 2)), (0, y, 1)) for y in (1, 2, 3))
    open_door.set_name("open")
    trigger.node().set_collision_response(False)
    open_door.set_collide_mask(BitMask32.bit(1 if algorithm == "mask" else 0))
    shut.set_collide_mask(BitMask32.bit(0 if algorithm == "mask" else 1))
    if algorithm == "groups-mask":
        game.bullet.set_group_collision_flag(0, 0, False)
        game.bullet.set_group_collision_flag(0, 1, True)
    rig = Rig(floor(), world=world, mass=mass)
    assert rig.walk(1, watch=False).y[-1] == approx(2.9 - RADIUS, abs=0.002)
    assert (game.bullet.get_num_ghosts(), game.bullet.get_num_rigid_bodies()) == (0, 4 + bool(mass))


@pytest.mark.parametrize("frame_rate", [15, 30, 45, 60, 144])
@pytest.mark.parametrize("wait", [0, 1, 2])
def test_a_jumper_keeps_up_with_a_deck_that_moves_once_a_frame(game, frame_rate, wait):
    deck = game.add(b.BulletBoxShape((2, 2, 0.25)), (0, 0, -0.25))
    rig = game.rig()

    def move():
        deck.set_x(4 * int((rig.world.time - 0.3) * frame_rate + 1e-6) / frame_rate)
        game.bullet.do_physics(1 / 60, 0)

    assert rig.play(0.6 + wait / 60, each=move, watch=False).grounded
    assert rig.play(1, each=move, jump=True, watch=False).events == [Event.JUMP, Event.LAND]
    assert rig.x == approx(deck.get_x(), abs=0.3)


@pytest.mark.parametrize(
    ("removed", "place"), [(True, (0.5, 0, -0.4)), (True, (50, 0, -1000)), (False, (0, 3, 0.5)), (False, (0, 0, 900))]
)
def test_a_support_that_is_taken_away_drops_the_body(game, removed, place):
    crate = game.add(b.BulletBoxShape((1, 1, 0.5)), (0, 0, 0.5))
    rig = game.rig(floor(), at=(0, 0, 1.01))
    if removed:
        game.bullet.remove(crate.node())
    crate.set_pos(place)
    assert rig.play(0.6, each=lambda: game.bullet.do_physics(1 / 60, 0), watch=False).path[-1] == approx(
        (0, 0, 0), abs=0.002
    )


def test_a_saved_state_does_not_depend_on_the_order_in_which_bodies_were_met():
    def ride(first_met, stored=None):
        game = Game()
        decks = [game.add(b.BulletBoxShape((2, 2, 0.25)), (20 * n, 0, -0.25)) for n in range(2)]
        rig = game.rig(at=(20 * first_met, 0, 0.01))

        def move():
            decks[0].set_pos_hpr((0, 3 * (rig.world.time + 1 / 60), -0.25), (40 * (rig.world.time + 1 / 60), 0, 0))
            game.bullet.do_physics(1 / 60, 0)

        if stored:
            rig.world.time = stored[0]
            decks[0].set_pos_hpr((0, 3 * stored[0], -0.25), (40 * stored[0], 0, 0))
            rig.hero.restore(State.from_data(json.loads(stored[1])))
        else:
            rig.play(1 / 60, each=move, watch=False)
            rig.hero.teleport((1, 1, 0.01), 0)
            rig.play(1, each=move, watch=False)
            stored = rig.world.time, json.dumps(rig.hero.save().to_data())
        return stored, rig.play(1, each=move, jump=True, watch=False).path

    stored, path = ride(0)
    assert json.loads(ride(1)[0][1]) == json.loads(stored[1])
    assert ride(1, stored)[1] == approx(path, abs=1e-5)


def collision_model(*solids, scale=1):
    model = NodePath("model")
    node = model.attach_new_node(core.CollisionNode("solid")).node()
    for solid in solids:
        node.add_solid(solid)
    model.set_pos_hpr_scale((0, 0, -3), (25, 0, 0), scale)
    return model


def floor_mesh():
    solid = core.CollisionFloorMesh()
    for corner in (-9, -9, 1), (9, -9, 1), (0, 9, 1):
        solid.add_vertex(corner)
    solid.add_triangle(0, 1, 2)
    return solid


@pytest.mark.parametrize(
    "solid",
    [
        lambda: core.CollisionBox((-3, -2, 0), (2, 3, 1)),
        lambda: core.CollisionSphere((0, 0, 0.5), 0.5),
        lambda: core.CollisionCapsule((-1, 0, 0), (1, 0, 0), 1),
        lambda: core.CollisionPlane(core.LPlane((0, 0, 1), (0, 0, 1))),
        lambda: core.CollisionPolygon((-2, -1, 1), (1, -1, 1), (1, 3, 1), (-2, 3, 1)),
        floor_mesh,
    ],
)
def test_a_models_collision_solids_are_solid_where_it_is_placed(solid):
    trigger, model = core.CollisionSphere((0, 0, 1), 0.3), collision_model(solid(), core.CollisionRay(), scale=2)
    trigger.set_tangible(False)
    model.get_child(0).node().add_solid(trigger)
    rig = Rig(settle=0)
    rig.world.add_model(model)
    assert rig.play(0.5).path[-1] == approx((0, 0, -1), abs=0.002)
    assert rig.hero.support.owner == model


@pytest.mark.parametrize(("with_solid", "visible", "z"), [(False, None, -1), (True, None, -2), (True, True, -1)])
def test_a_models_triangles_are_solid_unless_it_has_collision_solids(with_solid, visible, z):
    model, cards = collision_model(*[core.CollisionBox((0, 0, 0), 3, 3, 1)] * with_solid), CardMaker("card")
    cards.set_frame(-2, 2, -2, 2)
    card = model.attach_new_node(cards.generate())
    card.set_pos_hpr((0, 0, 2), (0, -90, 0))
    card.set_tag("climbable", "")
    rig = Rig(settle=0)
    rig.world.add_model(model, visible=visible)
    assert rig.play(0.6).z[-1] == approx(z, abs=0.002)
    assert rig.hero.support.climbable == (z == -1)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: World().add(Box((1, 1, 1)), (0, 0, 0)), "Pose.at"),
        (lambda: World().add(Box((1, 1, 1)), lambda time: (0, 0, time), travel=1), "must return a Pose"),
        (lambda: World().add(b.BulletSphereShape(1)), "add_model"),
        (lambda: Character(b.BulletWorld()), r"World\(bullet\)"),
        (lambda: Sensor(b.BulletWorld()), "controller.World"),
        (lambda: World(NodePath("render")), "BulletWorld"),
        (lambda: Character(World(), mass=0), "mass"),
        (lambda: Character(World(), facing=float("nan")), "facing"),
        (lambda: World().step(float("nan")), "dt"),
        (lambda: World().add_model(NodePath("nothing")), "'nothing' has no triangles"),
        (lambda: World().add_model(collision_model(core.CollisionSphere(0, 0, 0, 1), scale=(1, 2, 1))), "unevenly"),
    ],
)
def test_a_common_mistake_is_named(mistake, words):
    with pytest.raises((TypeError, ValueError), match=words):
        mistake()


@pytest.mark.parametrize(
    ("intent", "words"),
    [(Intent(heading=float("nan")), "heading"), (Intent((float("inf"), 0)), "move"), ((0, 1), "Intent")],
)
def test_a_bad_intent_is_refused_and_harms_nothing(intent, words):
    rig = Rig(floor())
    before = rig.hero.save()
    rig.world.step(1 / 60)
    with pytest.raises((TypeError, ValueError), match=words):
        rig.hero.step(intent)
    assert rig.hero.save() == before
    assert rig.walk(0.5).y[-1] > 2


def test_a_forgotten_world_step_and_a_mass_with_no_bullet_world_are_errors():
    for hero in Rig(floor()).hero, Character(World()):
        with pytest.raises(RuntimeError, match=r"World\.step"):
            hero.step(Intent())
    with pytest.raises(ValueError, match="BulletWorld"):
        Character(World(), mass=70)


@pytest.mark.parametrize("seen_first", [False, True])
@pytest.mark.parametrize("removed", range(4))
def test_shapes_keep_their_places_after_one_is_removed(game, removed, seen_first):
    """Each shape is a box with its own height. One of them is there twice."""
    path, boxes = game.add(b.BulletBoxShape((1, 1, 0.5))), [b.BulletBoxShape((1, 1, half)) for half in range(1, 5)]
    twice, node = b.BulletBoxShape((1, 1, 9)), path.node()
    placed = [twice, *boxes, twice]
    for at, shape in enumerate(placed, 1):
        node.add_shape(shape, TransformState.make_pos((3 * at, 0, 0)))
    world = World(game.bullet)
    if seen_first:
        world.refresh(path)
    node.remove_shape(boxes[removed])
    listed = node.get_shapes()
    game.bullet.do_physics(0.1)
    world.step(0.1)
    hits = [Sensor(world).ray((3 * at, 0, 20), (0, 0, -20)) for at in range(7)]
    assert [hit and round(hit.point[2], 3) for hit in hits] == [
        None if at == removed + 2 else top for at, top in enumerate((0.5, 9, 1, 2, 3, 4, 9))
    ]
    assert node.get_shapes() == listed


@pytest.mark.parametrize("travel", [0, 1, None])
def test_a_lift_that_goes_beyond_its_travel_keeps_its_rider(travel):
    world = World()
    world.add(Box((2, 2, 1)), lambda time: Pose.at((5 * time, 0, -0.5)), travel=travel)
    rig = Rig(world=world)
    assert rig.play(4).grounded
    assert rig.x > 19


def test_a_lift_that_has_gone_beyond_its_travel_is_met_far_away():
    world = World()
    world.add(Box((9, 9, 1)), lambda time: Pose.at((min(60, 100 * time), 0, -0.5)), travel=1)
    rig = Rig(world=world, at=(60, 0, 20))
    rig.play(2, watch=False)
    assert rig.landed()


def test_a_sensor_sees_moving_solids_where_they_are_now():
    world = World()
    world.add(Box((2, 2, 2)), lambda time: Pose.at((0, 5 + time, 0)))
    sensor = Sensor(world)
    for distance in 5, 6:
        world.step(1)
        assert sensor.ray((0, 0, 0), (0, 9, 0)).distance == approx(distance)
        sensor.look_at(world.time - 0.5)
        assert sensor.ray((0, 0, 0), (0, 9, 0)).distance == approx(distance - 0.5)


def test_a_filter_makes_one_way_platforms_and_allies():
    rig = Rig(floor(), box(y=(-2, 2), z=(0.9, 1)), at=(0, -4, 0.01))
    hero, ally = rig.hero, Character(rig.world, (0, -3, 0))
    hero.filter = lambda solid: solid is not ally.solid and (solid is not rig.solids[1] or hero.position[2] >= 1)
    rig.walk(0.8, watch=False)
    assert (rig.y > -0.5, rig.z) == (True, approx(0, abs=0.002))
    rig.play(0.2, watch=False)
    rig.play(1, jump=True, watch=False)
    assert (hero.mode, rig.z) == (Mode.GROUND, approx(1, abs=0.002))


def test_the_contacts_are_what_the_last_tick_hit_and_what_is_touched():
    rig = Rig(floor(), box(y=(1, 2), z=(0, 9)), box(z=(2.2, 3)))
    rig.walk(0.5)
    assert [(hit.solid, hit.normal) for hit in rig.hero.contacts] == [
        (rig.solids[1], (0, -1, 0)),
        (rig.solids[0], (0, 0, 1)),
    ]
    rig.play(0.3, jump=True, until=lambda: Event.BUMP in rig.hero.events)
    assert (rig.hero.contacts[0].solid, rig.hero.contacts[0].point[2]) == (rig.solids[2], approx(2.2))


def test_use_geometry_needs_a_host(game):
    with pytest.raises(ValueError, match="BulletWorld"):
        World().use_geometry(game.add(bumpy()), [])


def test_the_first_releases_example_still_runs_beside_a_lone_copy_of_the_controller(tmp_path):
    shutil.copytree(ROOT / "controller", tmp_path / "controller")
    shutil.copy(Path(__file__).with_name("released_example.py"), tmp_path / "example.py")
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    command = [sys.executable, "example.py", "--headless"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60, check=False
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == "ground, on the tower, 3.00 m up"
