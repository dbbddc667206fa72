"""An object that turns inside an unevenly scaled parent has the shape that its file gives it, at all times."""

from math import cos, dist, radians, sin
from random import Random

import numpy as np
import pytest

from controller import Intent, Sensor
from game.config.schema import Feel
from game.playtest.oracle import Oracle
from game.playtest.report.runs import movers_of, replay
from game.playtest.watch import FaultWatcher
from game.sim.simulation import Order, Simulation
from game.view.geometry import matrix_of
from tests.gltf_kit import GROUND, Gltf, cuboid, turn

SECONDS = 16  # for a whole turn


def turntable(write, *, height=0.5, carried=False, scales=False, long=3):
    """A bar 4 m by 1 m, which turns about the upright inside a parent that is three times as long along X."""
    file = Gltf()
    file.thing("Floor", GROUND * (4, 4, 1))
    bar = file.thing("Bar", cuboid((-2, 2), (-0.5, 0.5), (0, height)))
    base = file.node("Base", children=[bar], scale=[long, 1, 1])
    times = [SECONDS * k / 4 for k in range(5)]
    file.animate(bar, "rotation", times, [turn(90 * k) for k in range(5)])
    if scales:
        file.animate(bar, "scale", [0, 4], [[1, 1, 1], [3, 1, 1 / 3]])
    if carried:
        file.animate(file.node("Cart", children=[base]), "translation", [0, 8, 16], [[0, 0, 0], [0, 8, 0], [0, 0, 0]])
    level = file.level(write)
    return level, next(part for part in level.parts if part.motion)


def in_the_file(x, y, z, time):
    angle = radians(360 * time / SECONDS)
    return 3 * (x * cos(angle) - y * sin(angle)), x * sin(angle) + y * cos(angle), z


@pytest.mark.parametrize("carried", [False, True])
@pytest.mark.parametrize("time", [0, 1, 2, 4, 7])
def test_it_is_drawn_and_collides_where_the_file_has_it(write, time, carried):
    level, bar = turntable(write, carried=carried)
    wanted = np.add(in_the_file(2, 0.5, 0.5, time), (0, 0, time * carried))
    assert level.notes == ()
    assert tuple(matrix_of(bar.motion.frame_at(time)).xform_point((6, 0.5, 0.5))) == pytest.approx(wanted, abs=1e-3)
    sensor = Sensor(level.make_world())
    sensor.look_at(time)
    (hit, *_) = sensor.nearby(tuple(np.add(wanted, (0, 0, 0.1))), 0.15)
    assert hit.point == pytest.approx(wanted, abs=1e-3)


def test_one_whose_scale_is_animated_to_undo_that_keeps_its_shape(write):
    pose = turntable(write, scales=True)[1].pose_at(4)
    assert dist(pose.apply((6, 0, 0)), pose.origin) == pytest.approx(6)


def test_one_inside_a_parent_that_is_all_but_flat_keeps_its_shape_with_a_warning(write):
    level, bar = turntable(write, long=1e-5)
    assert dist(bar.pose_at(4).apply((0, 0.5, 0)), bar.pose_at(4).origin) == pytest.approx(0.5)
    assert any("Bar" in note and "10,000 times" in note for note in level.notes)


def test_the_report_draws_its_outline_stretched(write):
    level, _ = turntable(write)
    poses = replay(level, Feel(), [Order()] * 240, movers_of(level)).poses
    axes = np.reshape(poses[-1][5:], (3, 3))
    assert np.array([6, 0.5, 0]) @ axes == pytest.approx(in_the_file(2, 0.5, 0, 4), abs=1e-3)


def test_a_rider_stays_on_the_same_spot_of_it(write):
    sim = Simulation(turntable(write)[0], Feel())
    sim.play(Order(teleport=(4.5, 0.0, 0.501)))
    for _ in range(300):
        sim.step(Intent())
    assert sim.hero.position == pytest.approx(in_the_file(1.5, 0, 0.5, sim.world.time), abs=0.05)


def test_it_pushes_the_body_aside_without_ever_overlapping_it(write):
    sim, rng, touches = Simulation(turntable(write, height=3)[0], Feel()), Random(1), 0
    sim.play(Order(teleport=(3.0, 1.5, 0.001)))
    watcher = FaultWatcher(sim.hero, Oracle(sim.world))
    for tick in range(900):
        x, y, _ = sim.hero.position
        intent = Intent((float(np.clip(rng.gauss(-x, 2), -1, 1)), float(np.clip(-y, -1, 1))), jump=tick % 70 < 20)
        sim.step(intent)
        watcher.note(intent, dying=False, jumped=False)
        touches += any(solid.moves for solid in sim.hero.touching(0.01))
    assert (touches > 300, list(watcher.faults())) == (True, [])
