from math import dist

import numpy as np
import pytest

from controller import Intent, Sensor
from controller.vec import sub
from game.config.schema import Config, Feel
from game.level.reader import find_level, read_level
from game.playtest.route import follow_route
from game.sim.simulation import Order, Simulation
from game.view.viewpoint import Viewpoint

from .kit import FLOOR, FORWARD, level_of, slab, solid, tuned


class Film:
    def __init__(self, level, first_person=False, config=Config()):  # noqa: B008
        self.sim, self.config = Simulation(level, config.feel), config
        self.viewpoint = Viewpoint(self.sim, first_person=first_person)
        self.camera, self.aim, self.steering = self.viewpoint.camera, self.viewpoint.aim, self.viewpoint.steering
        self.aim.pitch = 0
        self.sensor = Sensor(self.sim.world, self.sim.hero.solid)

    def shoot(self, intent):
        self.sim.step(intent)
        self.viewpoint.note_tick(Order(intent), scripted=False)
        body = self.viewpoint.interpolator.interpolated(1)
        self.sensor.look_at(body.time)
        self.steering.update(self.aim, body, self.config.camera, self.sim.dt)
        self.viewpoint.update(body, self.config.camera, self.sim.dt)
        return (*self.camera.pose.origin, self.camera.distance)

    def hold(self, seconds, intent=Intent()):  # noqa: B008
        """A row for each frame: the eye, and its distance."""
        return np.array([self.shoot(intent) for _ in range(round(seconds * 60))])


@pytest.mark.parametrize("first_person", [True, False])
@pytest.mark.parametrize("name", ["ramps", "climbing", "platforms"])
def test_the_near_plane_has_room_all_along_a_route_whichever_way_the_player_looks(name, first_person):
    level = read_level(find_level(name))
    film = Film(level, first_person)
    for tick, intent in enumerate(follow_route(level, Feel(), detours=False).intents):
        film.aim.heading, film.aim.pitch = 1.7 * tick, 70 * np.sin(tick / 50)
        film.shoot(intent)
        assert not film.sensor.nearby(film.camera.pose.origin, film.camera.clearance - 0.005), tick


def test_a_wall_brings_the_camera_in_at_once_and_lets_it_out_slowly(write):
    film = Film(level_of(write, FLOOR, slab((2, 3), (-9, 9), 9, 9)))
    assert film.hold(0.5)[-1, 3] == pytest.approx(5.5)
    film.aim.heading = 90
    assert film.hold(1 / 60)[0, 0] == pytest.approx(2 - film.camera.clearance, abs=0.001)
    assert not film.sensor.sweep(film.camera.pose.origin, sub((0, 0, 1), film.camera.pose.origin), 0.01)
    film.aim.heading = 0
    distances = film.hold(3)[:, 3]
    assert 0 <= np.diff(distances).min() < np.diff(distances).max() < 0.15
    assert distances[-1] == pytest.approx(5.5, abs=0.02)


@pytest.mark.parametrize(("width", "yanked"), [(0.3, False), (2, True)])
def test_only_something_wide_pulls_the_camera_in(write, width, yanked):
    film = Film(level_of(write, FLOOR, solid(size=[width, 0.3, 9], position=[3, -2.5, 0])))
    assert (film.hold(1.5, Intent((0.6, 0)))[:, 3].min() < 5) == yanked


def test_the_camera_stays_behind_a_body_that_crawls(write):
    film = Film(level_of(write, FLOOR, slab((-3, 3), (1, 19), 2.2)))
    film.aim.pitch = -20
    assert film.hold(5, FORWARD._replace(crouch=True))[-1, 3] > 5


@pytest.mark.parametrize("intent", [FORWARD, Intent(crouch=True)])
def test_the_eye_is_eased_over_a_step_and_into_a_crouch(write, intent):
    def jolt(config):
        film = Film(level_of(write, FLOOR, slab((-3, 3), (2, 19), 0.35)), True, config)
        heights = np.concatenate([film.hold(0.3), film.hold(1, intent)])[:, 2]
        return abs(np.diff(heights)).max(), heights[-1]

    (eased, end), (raw, raw_end) = jolt(Config()), jolt(tuned(camera__step_time=0))
    assert eased < 0.5 * raw
    assert end == pytest.approx(raw_end, abs=0.001)


@pytest.mark.parametrize("first_person", [True, False])
def test_the_view_rides_a_lift_with_no_lag(write, first_person):
    level = level_of(write, slab((-9, 9), (-9, 9), motion={"path": [[0, 0, 4]], "speed": 4}))
    film = Film(level, first_person)
    film.hold(1.5)
    heights = [film.shoot(Intent())[2] - level.parts[0].pose_at(film.sim.world.time).origin[2] for _ in range(150)]
    assert np.ptp(heights) < 0.001


@pytest.mark.parametrize(("turns", "expected"), [(True, 45), (False, 0)])
def test_the_view_turns_with_a_turntable_if_set_so(write, turns, expected):
    film = Film(
        level_of(write, slab((-9, 9), (-9, 9), motion={"spin": 45})), config=tuned(camera__turn_with_platform=turns)
    )
    film.hold(0.2)
    before = film.aim.heading
    film.hold(1)
    assert film.aim.heading - before == pytest.approx(expected)


def test_the_view_follows_a_climb_round_a_corner_smoothly(write):
    film = Film(level_of(write, FLOOR, slab((-1, 1), (0.6, 9), 9, 9, climbable=True)), True)
    film.hold(0.6, Intent((0, 1), climb=True))
    headings = [film.shoot(Intent((1, 0), climb=True)) and film.aim.heading for _ in range(120)]
    assert headings[-1] == pytest.approx(90, abs=2)
    assert abs(np.diff(headings)).max() < 5


@pytest.mark.parametrize("effects", [True, False])
def test_the_dip_and_the_wider_view_can_be_switched_off(write, effects):
    film = Film(level_of(write, FLOOR), True, tuned(camera__motion_effects=effects))
    rest = film.hold(0.5)[-1, :3]
    film.camera.land(40)
    assert (dist(film.hold(0.1)[-1, :3], rest) > 0.1) == effects
    film.sim.hero.push((0, 40, 5))
    film.hold(0.3)
    assert (film.camera.field_of_view > 65) == effects
