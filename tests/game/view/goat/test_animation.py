import numpy as np
import pytest

from controller import Intent, Pose, Sensor
from game.config.schema import Feel
from game.sim.simulation import Simulation
from game.view.goat.animator import Animator
from game.view.goat.figure import ANKLE
from game.view.interpolation import BodyInterpolator
from tests.kit import FLOOR, level_of, sampled, shipped, shipped_route, slab, solid


def act(level, intents, frames_a_tick=1):
    """Yields the posture, its feet and hands in the world, and the sensor."""
    sim = Simulation(level, Feel())
    interpolator, animator = BodyInterpolator(sim), Animator()
    animator.sensor = Sensor(sim.world, sim.hero.solid)
    for intent in intents:
        sim.step(intent)
        interpolator.note_tick(intent)
        for frame in range(frames_a_tick):
            body = interpolator.interpolated((frame + 1) / frames_a_tick)
            animator.sensor.look_at(body.time)
            posture = animator.update(body, sim.dt / frames_a_tick)
            yield posture, list(map(Pose.at(body.position, (body.facing, 0, 0)).apply, posture[3:7])), animator.sensor


def planted(track):
    """The places where a limb stayed put from one frame to the next."""
    track = np.array(track)
    return track[1:][np.linalg.norm(np.diff(track, axis=0), axis=1) < 1e-6]


@pytest.mark.parametrize("pace", [0.2, 1.0])
@pytest.mark.parametrize("ground", ["ramp", "stairs"])
def test_feet_stay_put_on_the_real_ground_between_steps(write, ground, pace):
    level = level_of(write, FLOOR, solid(ground, size=[4, 19, 8], position=[0, 10, 0], anchor="base"))
    frames = list(act(level, [Intent((0, pace))] * 170, 2))[60:]
    for foot in (0, 1):
        places = planted([limbs[foot] for _, limbs, _ in frames])
        assert len(places) > 0.18 * len(frames)
        assert max(abs(frames[0][2].nearby(tuple(place), 1)[0].distance) for place in places) < 0.04


def test_hands_go_over_each_other_on_the_real_wall(write):
    level = level_of(write, FLOOR, solid("cylinder", radius=1, height=40, position=[0, 1.6, 0], climbable=True))
    frames = list(act(level, [Intent((0, 1), climb=True)] * 150))[50:]
    hands = np.array([limbs[2:] for _, limbs, _ in frames])
    assert np.count_nonzero(np.diff(np.sign(hands[:, 0, 2] - hands[:, 1, 2]))) >= 6
    for hand in (0, 1):
        places = planted(hands[:, hand])
        assert len(places) > 30
        assert np.hypot(places[:, 0], places[:, 1] - 1.6) == pytest.approx(1.06, abs=0.01)


def test_a_climbers_legs_stay_out_of_a_crate_that_its_chest_passes_over(write):
    level = level_of(write, FLOOR, slab((-9, 9), (0.6, 2), 9, 9, climbable=True), slab((1, 3), (-1, 0.6), 1.25))
    intents = [Intent((0, 1), climb=True)] * 13 + [Intent((1, 0), climb=True)] * 90
    depths = [
        -hit.distance
        for _, limbs, sensor in act(level, intents)
        for x, y, z in limbs[:2]
        for hit in sensor.nearby((x, y, z + ANKLE), 1)
    ]
    assert max(depths) < 0


def test_a_slider_sits_with_its_heels_out_and_a_pusher_has_its_hands_on_the_wall(write):
    slope = solid("ramp", size=[9, 0, 30], angle=55, position=[0, 0, -16], rotation=[180, 0, 0], anchor="base")
    *_, (posture, _, _) = act(level_of(write, slope), [Intent()] * 60)
    assert min(posture.left_foot[1], posture.right_foot[1]) > posture.hips[1] + 0.15
    *_, (posture, limbs, _) = act(level_of(write, FLOOR, slab((-9, 9), (1, 2), 9, 9)), [Intent((0, 1))] * 60)
    assert [hand[1] for hand in limbs[2:]] == pytest.approx([0.94, 0.94], abs=0.02)
    assert posture.trunk[1] < -15


def test_feet_rest_on_a_turntable(write):
    level = level_of(write, slab((-5, 3), (-5, 3), motion={"spin": 50}))
    feet = np.array([posture[3:5] for posture, _, _ in act(level, [Intent()] * 240)])[120:]
    assert np.ptp(feet, axis=0).max() < 0.002


@pytest.mark.parametrize("name", sampled(["ramps", "climbing"], ["ramps"]))
def test_no_pose_pops_along_a_route(name):
    level = shipped(name)
    postures = np.array([p for p, _, _ in act(level, shipped_route(name).intents, 4)])
    jumps = abs(np.diff(postures, axis=0)).max((0, 2))  # in a frame at 240 a second
    assert jumps[[0, 3, 4, 5, 6]].max() < 0.12
    assert jumps[[1, 2]].max() < 8
