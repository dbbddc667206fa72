"""Meshes of small triangles are searched with numpy. The answers must be those of looking at every triangle."""

from math import inf
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Box, Collider, Mesh, Mode, Pose, Sensor, World, vec
from controller.collision.queries import Queries, _first_touch
from tests.kit import sampled

from .rig import JUMP, RADIUS, SPEED, Rig, box, floor, heights, part


def scan(noise, waves=0.0, half=3, **more):
    rng = Random(0)
    return heights(lambda x, y: waves * (np.sin(2 * x) * np.cos(3 * y) - 1) - noise * rng.random(), half, 0.05, **more)


@pytest.mark.parametrize("seed", sampled(range(6), range(2)))
def test_the_nearest_contact_the_highest_rest_and_the_first_hit_are_exact(seed):
    rng, world = Random(seed), World()
    mesh = scan(rng.choice((0, 0.03)), 0.2, half=0.7)[0]
    pose = Pose.at((0, 0, 0), (rng.uniform(0, 360), rng.choice((0, 30, 90)), 0))
    world.add(mesh, pose if seed % 2 else lambda time: pose)
    queries, pieces, found = Queries(world), [mesh.piece(pose, i) for i in range(len(mesh.triangles))], 0
    for _ in range(12):
        x, y, z = at = tuple(rng.uniform(-0.8, 0.8) for _ in range(3))
        span, radius = rng.choice((0, 1)), rng.uniform(0.05, 0.4)
        nearest = min(piece.closest(x, y, z, z + span)[0] for piece in pieces)
        if nearest > 0:
            assert queries.contacts(at, Collider(0, span, radius), 3)[0].gap == approx(nearest - radius, abs=3e-5)
        highest = max((hit[0] for piece in pieces if (hit := piece.drop(x, y, 2, -2, radius))), default=None)
        assert [rest.height for rest in queries.rests(x, y, 2, -2, radius, 0)][:1] == approx(
            [highest] if highest else []
        )
        if nearest > radius:
            move = vec.scale(vec.unit(vec.sub((0, 0, -span / 2), at)), 1.2)
            hits = [_first_touch(piece, x, y, z, z + span, radius, move, 1.2, 1) for piece in pieces]
            first, hit = (
                min((hit[0] for hit in hits if hit), default=inf),
                queries.sweep(at, move, Collider(0, span, radius)),
            )
            assert (hit[0] if hit else inf) == approx(first, abs=3e-4)
            found += bool(hit)
    assert found


@pytest.mark.parametrize(("noise", "waves"), [(0, 0), (0.002, 0.1), (0.015, 0)])
def test_running_and_jumping_on_a_scan(noise, waves):
    rig = Rig(scan(noise, waves), at=(-2.5, -2.5, 0.01))
    rig.walk(0.2, -45)
    run = rig.walk(0.8, -45)
    assert run.grounded
    assert run.speeds == approx(SPEED, rel=0.05)
    rig.play(0.2)
    assert rig.play(0.2).still
    assert rig.play(0.9, jump=True).rise == approx(JUMP, abs=0.01)


def test_a_fine_floor_and_wall_in_one_mesh_with_large_triangles():
    sheet = scan(0.004, half=1.5)[0].triangles
    upright = sheet @ np.array(Pose.at((0, 0, 0), (0, 90, 0))[1:]) + (0, 1.5, 1.5)
    rig = Rig(
        part(Mesh([*sheet, *upright, *box(y=(-9, -1.5), mesh=True)[0].triangles - (0, 5.25, 0.5)])), at=(0, -3, 0.01)
    )
    assert rig.walk(1.2).grounded
    assert rig.y == approx(1.5 - RADIUS, abs=0.005)
    assert rig.walk(0.3).still


@pytest.mark.parametrize(("noise", "waves"), [(0, 0), (0.01, 0.08)])
def test_climbing_a_fine_wall(noise, waves):
    rig = Rig(floor(), scan(noise, waves, at=(0, 1, 3), hpr=(0, 90, 0), climbable=True))
    rig.climb(0.6)
    run = rig.climb(1, (0.6, 0.8))
    assert run.climbing
    assert run.path[-1, ::2] - run.path[0, ::2] == approx((1.2, 1.6), abs=0.12)
    rig.climb(0.2, (0, 0))
    assert rig.climb(0.3, (0, 0)).still


def test_a_fine_mesh_that_moves_or_repeats():
    rider = Rig(scan(0.004, half=1, velocity=(3, 0, 1), spin=40), at=(0.5, 0, 0.01))
    start = rider.aboard()
    assert rider.play(1).grounded
    assert rider.aboard() == approx(start, abs=1e-6)
    faller = Rig(scan(0.004, half=1, at=(0, 0, 3)), at=(0, 0, 0), period=(0, 0, 10))
    faller.play(1)
    assert (faller.hero.mode, faller.z) == (Mode.GROUND, approx(3, abs=0.005))


@pytest.mark.parametrize("distance", [0.5, 900])
def test_a_ray_meets_fine_meshes_and_boxes_at_any_distance(distance):
    world = World()
    solids = [world.add(scan(0, half=1)[0]), world.add(Box((2, 2, 2)), Pose.at((5, 0, -1)))]
    for x, solid in zip((0.3, 5.3), solids, strict=True):
        hit = Sensor(world).ray((x, 0.2, distance), (0, 0, -1000))
        assert (hit.solid, hit.distance, hit.point, hit.normal) == (
            solid,
            approx(distance),
            approx((x, 0.2, 0)),
            approx((0, 0, 1), abs=1e-9),
        )
    assert Sensor(world).ray((3, 0, distance), (0, 0, -1000)) is None
