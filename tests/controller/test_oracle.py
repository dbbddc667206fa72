"""The oracle catches faults that are planted for it, and nothing else."""

import numpy as np
import pytest

from controller import Box, Capsule, Character, Cylinder, Hull, Mode, Pose, Settings, Sphere, World
from game.playtest.oracle import Oracle, Sample

from .rig import box, surface, tuned

CUBE = box((-1, 1), (-1, 1), (-1, 1), mesh=True)[0]
SHAPES = [Box((2, 2, 2)), Sphere(1), Capsule(1, 4), Cylinder(1, 2), Cylinder(1.5, 2, 1), Hull(CUBE.triangles), CUBE]


def faults(world, *positions, mode=Mode.AIR, jumped=False, height=1.7):
    samples = [Sample(i / 60, position, mode, height, jumped) for i, position in enumerate(positions)]
    return [(fault.index, fault.kind) for fault in Oracle(world).check(samples, Settings())]


def world_of(shape, pose=Pose(), **more):
    world = World(**more)
    world.add(shape, pose)
    return world


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_overlap_over_five_millimetres(shape):
    top = shape.extent[2]
    assert faults(world_of(shape), (0, 0, top), (0, 0, top - 0.004), (0, 0, top - 0.006)) == [(2, "inside")]


@pytest.mark.parametrize(
    "shape", [Sphere(1), Box((2, 2, 0.01)), Cylinder(1, 0.01), box((-1, 1), (-1, 1), (0, 0.01), mesh=True)[0]]
)
def test_overlap_at_the_waist(shape):
    assert faults(world_of(shape), (1.346, 0, -0.77), (1.344, 0, -0.77)) == [(1, "inside")]


@pytest.mark.parametrize("shape", [Box((9, 9, 9)), Hull(CUBE.triangles * 4)])
def test_wholly_inside(shape):
    assert faults(world_of(shape), (0, 0, 0)) == [(0, "inside")]


@pytest.mark.parametrize("shape", [Box((90, 90, 0.001)), box(z=(0, 0.001), mesh=True)[0]])
def test_passing_through_unless_teleported(shape):
    assert faults(world_of(shape), (0, 0, 9), (0, 0, 3), (1, 0, -12)) == [(2, "through")]
    assert faults(world_of(shape), (0, 0, 3), (1, 0, -12), jumped=True) == []


def test_a_small_quick_climber_may_round_a_corner_within_a_tick_but_not_cross_a_wall():
    def kinds(shape, *places):
        samples = [Sample(tick / 60, place, Mode.CLIMB, 1.7) for tick, place in enumerate(places)]
        return [fault.kind for fault in Oracle(world_of(shape)).check(samples, tuned(climb__radius=0.05))]

    assert kinds(Box((2, 2, 9)), (0.8, -1.051, 0), (1.051, -0.8, 0)) == []
    assert kinds(Box((2, 0.1, 9)), (0, -0.11, 0), (0, 0.11, 0)) == ["through"]


def test_a_moving_solid_that_passes_through_the_body():
    world = world_of(Box((9, 0.01, 9)), lambda time: Pose((0, 120 * time - 3, 0)))
    assert faults(world, *[(0, 0, 0)] * 4) == [(2, "through")]


def test_a_wrap_is_no_tunnelling_but_the_copies_are_solid():
    world = world_of(Box((9, 9, 0.1)), period=(0, 0, 20))
    assert faults(world, (0, 0, -9.5), (0, 0, 9.5)) == []
    assert faults(world_of(Box((9, 9, 0.1)), Pose((0, 0, -9.5)), period=(0, 0, 20)), (0, 0, 9.5)) == [(0, "inside")]


def test_the_collider_follows_the_stance():
    world = world_of(Box((9, 9, 0.1)), Pose((0, 0, 1.6)))
    assert faults(world, (0, 0, 0)) == [(0, "inside")]
    assert faults(world, (0, 0, 0), height=1.0) == []
    assert faults(world, (0, 0, 0), (0, 0, 0.2), mode=Mode.CLIMB) == [(1, "inside")]
    assert faults(world, (0, 0, 0.2), mode=Mode.MANTLE) == []


def test_nan_is_a_fault_and_a_character_is_no_solid():
    world = World()
    Character(world)
    assert faults(world, (0, 0, 0), (float("nan"), 0, 0), (0, 0, 0)) == [(1, "nan")]


def test_one_spike_in_a_large_mesh():
    points = np.stack([*np.meshgrid(np.arange(150.0), np.arange(150.0)), np.zeros((150, 150))], -1)
    points[70, 90, 2] = 1
    assert faults(world_of(surface(points)), *[(x, 70, 0.9) for x in range(150)]) == [(90, "inside")]
