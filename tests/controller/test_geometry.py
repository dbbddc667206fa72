"""Seeded properties of the closest points, the sweeps, the solver and the sensor."""

from itertools import combinations
from math import dist
from random import Random

import numpy as np
import pytest
from panda3d.core import NodePath
from pytest import approx

from controller import Box, Capsule, Cylinder, Hull, Mesh, Pose, Sensor, Sphere, World
from controller.collision.queries import SLOP, Collider, Queries
from controller.geometry.solver import nearest_free
from controller.vec import along, dot, length, sub, unit


def point(rng, size=3.0):
    return (rng.uniform(-size, size), rng.uniform(-size, size), rng.uniform(-size, size))


SHAPES = {
    "box": lambda rng: Box(tuple(rng.uniform(0.05, 3) for _ in range(3))),
    "sphere": lambda rng: Sphere(rng.uniform(0.1, 1.5)),
    "capsule": lambda rng: Capsule(rng.uniform(0.1, 1), rng.uniform(2, 4)),
    "cone": lambda rng: Cylinder(rng.uniform(0.2, 1.5), rng.uniform(0.2, 3), rng.choice((None, 0.0, 0.7))),
    "hull": lambda rng: Hull(list(combinations([point(rng, 2) for _ in range(4)], 3))),
    "triangle": lambda rng: Mesh([[point(rng, 2) for _ in range(3)]]),
}
EACH_SHAPE = pytest.mark.parametrize("kind", SHAPES)


def placed(kind, count=60):
    rng = Random(kind)
    for _ in range(count):
        yield (
            rng,
            SHAPES[kind](rng),
            Pose.at(point(rng, 0.5), rng.choice(((rng.uniform(0, 90), 0, 0), point(rng, 180)))),
        )


@EACH_SHAPE
def test_the_nearest_point_has_the_whole_piece_behind_it(kind):
    for rng, shape, pose in placed(kind):
        piece = shape.piece(pose, 0)
        found = [(spot, *piece.nearest(*spot)) for spot in (point(rng, 4) for _ in range(12))]
        outside = [entry for entry in found if entry[1] > 0]
        for spot, distance, normal, near in outside:
            assert along(near, normal, distance) == approx(spot)
            assert abs(piece.nearest(*near)[0]) < 1e-9
            assert max(dot(normal, sub(other[3], near)) for other in outside) < 1e-9
            assert piece.x0 - 1e-9 <= near[0] <= piece.x1 + 1e-9 and piece.z0 - 1e-9 <= near[2] <= piece.z1 + 1e-9


@EACH_SHAPE
def test_the_closest_point_to_a_segment_is_the_best_of_its_points(kind):
    for rng, shape, pose in placed(kind):
        piece, (x, y, z) = shape.piece(pose, 0), point(rng, 2)
        best = min(piece.nearest(x, y, z + i / 100)[0] for i in range(101))
        if best > 0.01:
            assert best - 0.005 <= piece.closest(x, y, z, z + 1)[0] <= best + 1e-7


@pytest.mark.parametrize("tilt", [1e-6, 1e-4, 1e-2, 1])
def test_the_closest_point_on_a_face_that_is_nearly_upright(tilt):
    rng = Random(3)
    for _ in range(100):
        piece = Box((1, 1, 1)).piece(Pose.at((0, 0, 0), (0, rng.uniform(-tilt, tilt), rng.uniform(0, 90))), 0)
        x, z = rng.uniform(-0.4, 0.4), rng.uniform(-1.2, 0.2)
        best = min(piece.nearest(x, 0.85, z + i / 50)[0] for i in range(51))
        assert piece.closest(x, 0.85, z, z + 1)[0] <= best + 1e-7


@EACH_SHAPE
def test_a_lowered_sphere_stops_at_its_first_touch(kind):
    hits = 0
    for rng, shape, pose in placed(kind):
        piece, (x, y, _) = shape.piece(pose, 0), point(rng, 1.2)
        hit = piece.drop(x, y, 5, -5, 0.4)
        assert min(piece.nearest(x, y, z)[0] for z in np.linspace(5, hit[0] if hit else -5, 80).tolist()) > 0.4 - 1e-6
        if hit:
            hits += 1
            assert piece.nearest(x, y, hit[0])[0] == approx(0.4)
            assert along(hit[2], hit[1], 0.4) == approx((x, y, hit[0]), abs=1e-6)
    assert hits > 15


@EACH_SHAPE
def test_sweeps_stop_at_the_first_touch_and_pushes_end_free(kind):
    capsule, hits = Collider(0.3, 1.2, 0.3), 0
    for rng, shape, pose in placed(kind, 30):
        world = World()
        world.add(shape, pose)
        near, piece = Queries(world), shape.piece(pose, 0)

        def gap(at, piece=piece):
            return piece.closest(at[0], at[1], at[2] + 0.3, at[2] + 1.2)[0] - 0.3

        end = point(rng, 1)
        start = along(end, unit(point(rng)), 7)
        move = sub(end, start)
        hit = near.sweep(start, move, capsule)
        share = hit[0] if hit else 1.0
        assert min(gap(along(start, move, share * i / 40)) for i in range(41)) > -2 * SLOP
        assert not hit or gap(along(start, move, share)) < SLOP
        assert gap(near.pushed_out(end, capsule, 9)) > -2 * SLOP
        hits += bool(hit)
    assert hits > 8


def test_the_solver_finds_the_nearest_free_point_or_that_there_is_none():
    rng, outcomes = Random(5), set()
    for _ in range(300):
        start, planes = point(rng), [(unit(point(rng)), rng.uniform(-1, 0.5)) for _ in range(rng.randint(1, 6))]
        normals, offsets = (np.array(column) for column in zip(*planes, strict=True))
        # The answer is the projection onto where at most three of the planes meet.
        candidates = [np.array(start)] + [
            start + np.linalg.pinv(normals[rows]) @ (offsets[rows] - normals[rows] @ start)
            for count in (1, 2, 3)
            for rows in map(list, combinations(range(len(planes)), count))
        ]
        free = [spot for spot in candidates if (normals @ spot > offsets - 1e-9).all()]
        found = nearest_free(start, planes)
        outcomes.add(bool(free))
        assert found == approx(min(free, key=lambda spot: dist(spot, start)), abs=1e-4) if free else found is None
    assert outcomes == {True, False}


def test_a_pose_agrees_with_panda():
    rng = Random(2)
    for _ in range(20):
        position, hpr, local, path = point(rng), point(rng, 180), point(rng), NodePath("")
        path.set_pos_hpr(position, hpr)
        pose = Pose.at(position, hpr)
        assert pose.apply(local) == approx(tuple(path.get_mat().xform_point(local)), abs=1e-4)
        assert pose.unapply(pose.apply(local)) == approx(local)


def test_a_sensor_sees_moving_solids_and_copies():
    world = World(period=(20, 0, 0))
    ball = world.add(Sphere(1), lambda time: Pose((-8 + time, 0, 0)), travel=2)
    sensor = Sensor(world)
    sensor.look_at(1.0)
    hit = sensor.sweep((5, 0, 0), (9, 0, 0), 0.5)
    assert (hit.solid, hit.offset) == (ball, (20, 0, 0))
    assert hit.distance == approx(6.5, abs=1e-3)
    assert [near.distance for near in sensor.nearby((-7, 0, 3), 2.5)] == approx([2])
    assert length(sub(sensor.pushed_out((-7, 1.2, 0), 0.5), (-7, 1.5, 0))) < 1e-3


@pytest.mark.parametrize(
    "triangles", [[], [[(0, 0, 0), (1, 1, 1), (2, 2, 2)]], [[(0, 0, 0), (1, 0, 0), (0, np.nan, 0)]]]
)
def test_a_mesh_needs_a_real_triangle(triangles):
    with pytest.raises(ValueError):
        Mesh(triangles)
