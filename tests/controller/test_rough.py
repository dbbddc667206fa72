"""The geometry of real levels: flights of stairs, rounded edges, thin ledges, gullies and uneven walls."""

from itertools import pairwise
from math import atan, ceil, degrees, pi
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Box, Capsule, Cylinder, Event, Hull, Sphere

from .rig import SPEED, Rig, box, floor, grade, heights, part, ramp, section, stairs, surface


def flight(rise, tread, count, fillet=0.0, cell=None):
    """A hollow mesh of steps from y = 2, with rounded edges. With a `cell`, it is made of strips that narrow."""
    points = [(-4, 0)]
    for step in range(count):
        y, top = 2 + step * tread, (step + 1) * rise
        turns = np.linspace(0, pi / 2, 5 if fillet else 1)
        points += [
            (y, top - rise),
            *zip(y + fillet * (1 - np.cos(turns)), top - fillet * (1 - np.sin(turns)), strict=True),
        ]
    points.append((12, count * rise))
    across = np.arange(-4, 4, cell) if cell else (-30, 30)
    return part(surface([[(x, y, z) for x in across] for y, z in points]))


@pytest.mark.parametrize(("rise", "tread", "fillet"), [(0.18, 0.28, 0), (0.2, 0.22, 0.02), (0.15, 0.6, 0)])
@pytest.mark.parametrize(("heading", "rate"), [(0, 30), (40, 60), (180, 240)])
def test_stairs_are_as_quick_as_a_ramp_of_the_same_slope(rise, tread, fillet, heading, rate):
    speeds, count, down = [], ceil(6 / tread), heading == 180
    for ground in flight(rise, tread, count, fillet), ramp(degrees(atan(rise / tread))):
        at = (0, 7.7, 5.7 * rise / tread + 0.4) if down else (0, 1, 0.01)
        rig = Rig(ground, at=at, rate=rate, settle=0.5, slope__uphill_speed=0.7, slope__downhill_speed=1.2)
        rig.walk(2, heading, until=lambda rig=rig: 3.5 < rig.y < 6.2)
        run = rig.walk(0.4, heading)
        assert run.grounded
        speeds.append(run.flat_speeds)
    assert speeds[0] == approx(speeds[1], rel=0.06)


def test_a_single_kerb_slows_nothing():
    rig = Rig(*stairs(0.3, 5, 2))
    rig.walk(0.2)
    assert rig.walk(1.8).flat_speeds == approx(SPEED)


@pytest.mark.parametrize("cell", [None, 0.05])
@pytest.mark.parametrize(("rise", "tread", "fillet"), [(0.22, 0.15, 0.03), (0.3, 0.3, 0.05), (0.34, 0.6, 0.3)])
@pytest.mark.parametrize(("heading", "push", "rate"), [(30, 1, 30), pytest.param(0, 0.3, 240, marks=pytest.mark.long)])
def test_steps_with_a_rounded_edge_are_walked_up(rise, tread, fillet, cell, heading, push, rate):
    rig = Rig(flight(rise, tread, 3, fillet, cell), at=(1, 1.5, 0.01), rate=rate)
    assert rig.play(3, (0, push), heading, until=lambda: rig.z > 3 * rise).grounded
    assert rig.z == approx(3 * rise, abs=0.002)


def test_steps_whose_noses_stick_out_are_walked_up():
    noses = [part(Capsule(0.025, 9), (0, 2 + 0.15 * i, 0.195 + 0.22 * i), (0, 0, 90)) for i in range(8)]
    rig = Rig(*stairs(0.22, 0.15), *noses)
    assert rig.walk(1.5).grounded
    assert rig.z == approx(8 * 0.22, abs=0.002)


@pytest.mark.parametrize(
    ("rise", "tread", "fillet"),
    [(0.02, 0.01, 0), (0.1, 0.03, 0), (0.15, 0.07, 0), (0.3, 0.07, 0), (0.2, 0.05, 0.02), (0.4, 0.5, 0.03)],
)
@pytest.mark.parametrize(("heading", "rate"), [(0, 60), (20, 30), pytest.param(35, 240, marks=pytest.mark.long)])
def test_thin_ledges_and_high_rounded_steps_are_a_wall(rise, tread, fillet, heading, rate):
    rig = Rig(flight(rise, tread, ceil(1.2 / rise), fillet), at=(0, 1.2, 0.01), rate=rate)
    assert rig.walk(1, heading).rise < 0.01


def gully(left, right, rise, cell=6.0):
    """Its crease comes up through the floor at y = 0."""
    xs, ys = np.linspace(-2, 2, 2 * ceil(2 / cell) + 1), np.arange(-12, 12.01, cell)
    return part(surface([[(x, y, abs(x) * grade(left if x < 0 else right) + y * grade(rise)) for x in xs] for y in ys]))


@pytest.mark.parametrize(
    ("banks", "heading", "push", "rate"),
    [
        ((55, 55, 10), 10, 1, 60),
        ((50, 75, 25), 0, 0.3, 240),
        ((88, 50, 4), 0, 1, 30),
        pytest.param((55, 55, 10, 0.1), 0, 1, 60, marks=pytest.mark.long),
    ],
)
def test_a_gully_that_rises_out_of_a_floor_is_walked_up_and_down(banks, heading, push, rate):
    rig = Rig(floor(), gully(*banks), at=(0, -11 if banks[2] < 5 else -3, 0.01), rate=rate, settle=0.5)
    rig.play(0.3, (0, push), heading)
    start, up = rig.y, rig.play(12, (0, push), heading, until=lambda: rig.z > 0.6)
    assert rig.z > 0.6
    assert up.grounded
    assert up.speeds.mean() > 0.85 * push * SPEED
    rig.play(0.3)
    assert rig.play(0.2).still
    assert rig.play(12, (0, push), 180, until=lambda: rig.y < start).grounded
    assert rig.z == approx(0, abs=0.002)


def test_a_gully_that_is_steeper_than_the_limit_is_a_wall():
    rig = Rig(floor(), gully(55, 55, 50), at=(0, -3, 0.01))
    assert rig.walk(1.5).rise < 0.002
    assert rig.walk(0.3).still


def uneven_wall(cell, depth):
    rng = Random(1)
    return part(
        surface([[(-1 - depth * rng.random(), y, z) for y in np.arange(-2, 16, cell)] for z in np.arange(0, 2.4, cell)])
    )


@pytest.mark.parametrize(("cell", "depth"), [(0.3, 0.02), (0.5, 0.08), (0.06, 0.01)])
@pytest.mark.parametrize(
    ("heading", "rate", "wall_slide"), [pytest.param(20, 240, 0, marks=pytest.mark.long), (40, 60, 0.4), (60, 30, 0)]
)
def test_the_facing_is_steady_along_an_uneven_wall(cell, depth, heading, rate, wall_slide):
    rig = Rig(floor(), uneven_wall(cell, depth), rate=rate, move__wall_slide=wall_slide)
    rig.walk(0.8, heading)
    facings = np.array(rig.walk(1.5, heading).facings)
    assert abs(np.diff(facings)).sum() / 1.5 < 20
    assert abs(facings).max() < 15


def test_past_the_end_of_a_wall_the_body_faces_where_it_goes():
    rig = Rig(floor(), box((-9, -1), (-9, 3), (0, 3)))
    assert rig.walk(0.6, 40).facings[-1] == approx(0, abs=6)
    assert rig.walk(0.7, 40).facings[-1] == approx(40)


def test_touching_down_again_and_again_is_one_landing():
    """The body is a hair wider than the crack, so it loses its footing on the way in."""
    rig = Rig(box(y=(-9, -0.349)), box(y=(0.349, 9)), at=(0, -0.1, 0.5), rate=240, settle=0)
    run = rig.walk(0.8, 80)
    assert sum(before != after == "ground" for before, after in pairwise(run.modes)) > 1
    assert run.events == [Event.LAND]


def test_pushing_into_a_hollow_of_jagged_ground_never_nudges_the_body_to_and_fro():
    rng = Random(191)
    rig = Rig(heights(lambda x, y: -1.6 * rng.random(), 6), at=(0, 0, 0.1), settle=0)
    rig.play(1.5, (0.6, -0.8))
    velocities = rig.play(0.5, (0.6, -0.8)).velocities
    assert (velocities[1:] * velocities[:-1]).sum(1).min() > -1e-3


def test_a_corner_that_turns_the_body_off_its_footing_does_not_drop_it_back_again_and_again():
    rng = Random(21)
    cell, depth = rng.choice((0.5, 1, 1)), rng.choice((0.6, 1, 1.6))
    rig = Rig(heights(lambda x, y: -depth * rng.random(), 8, cell), at=(-0.9546, 1.0405, -0.56), settle=0.1)
    rig.play(1, (0, 0.5), 34.529)
    assert rig.play(0.5, (0, 0.5), 34.529).still


def clutter(seed):
    """Jagged ground, tilted boxes, or a mix of shapes."""
    rng = Random(seed)
    if seed % 3 == 0:
        cell, depth = rng.choice((0.5, 1, 1)), rng.choice((0.6, 1, 1.6))
        return [heights(lambda x, y: -depth * rng.random(), 8, cell)]
    parts = [floor()]
    for _ in range(90):
        shape = Box(tuple(rng.uniform(0.2, 2) for _ in "xyz"))
        if seed % 3 == 2:
            round_ones = Sphere(rng.uniform(0.2, 0.9)), Cylinder(rng.uniform(0.1, 0.6), rng.uniform(0.5, 2.5))
            hull = Hull.around(np.array([[rng.uniform(-1, 1) for _ in "xyz"] for _ in range(6)]))
            shape = rng.choice((shape, *round_ones, hull))
        at = rng.uniform(-7, 7), rng.uniform(-7, 7), rng.uniform(0, 1.4)
        parts.append(part(shape, at, [rng.uniform(0, 360) for _ in "hpr"]))
    return parts


@pytest.mark.parametrize(
    ("seed", "at", "push", "heading"),
    [
        (397, (0.2028, -2.5493, 1.0008), 1, 243.46),  # A wall turns the body off a step, and it slips back.
        (424, (2.2413, 5.1795, 0.2658), 1, 45.15),  # It is wedged where no stride has room.
        (1491, (-3.3371, -1.0759, -0.5418), 0.5, 230.65),  # A gully rises out of a floor.
        (2346, (-0.0685, -0.9027, -1.3664), 1, 261.19),
        (3640, (-2.0028, -0.4819, 0.4422), 0.5, 203.84),  # It is stopped half way onto an edge.
        (3688, (3.1466, -2.2172, 0.1396), 1, 247.28),
        (4243, (-3.5469, 3.6702, 1.2411), 0.5, 52.98),  # A crease grows too steep.
    ],
)
def test_a_steady_push_in_clutter_does_not_gain_ground_and_slip_back(seed, at, push, heading):
    moves = Rig(*clutter(seed), at=at, settle=0).play(1.5, (0, push), heading).velocities / 60
    sizes = np.linalg.norm(moves, axis=1)
    turns_back = (moves[1:] * moves[:-1]).sum(1) < -0.5 * sizes[1:] * sizes[:-1]
    assert (turns_back & (np.minimum(sizes[1:], sizes[:-1]) > 1e-3)).sum() <= 2


@pytest.mark.parametrize("rate", [30, 240])
def test_a_slope_on_top_of_a_high_riser_is_no_step_at_any_speed(rate):
    rig = Rig(section((-9, 0), (2, 0), (2, 0.38), (6, 3.5)), rate=rate, move__speed=12)
    assert rig.walk(0.6).rise < 0.002
