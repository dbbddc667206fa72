import json
import random
import subprocess
import sys
from math import cos, dist, radians, sin

import numpy as np
import pytest

from controller import Intent
from controller.vec import heading_of
from game.config.schema import Config
from game.level.reader import shipped_levels
from game.sim.simulation import Order
from tests.game.view.film import Film, longest_run
from tests.kit import FLOOR, FORWARD, ROOT, block, level_of, sampled, shipped, shipped_route, slab, tuned

BACK, RIGHT, JUMP = Intent((0, -1)), Intent((1, 0)), Intent(jump=True)


def assert_smooth(frames, nearest=1.3, hidden=0.6):
    assert frames.jump.max() <= 0.5
    assert frames.distance.min() >= nearest
    assert (frames.framed.all(), frames.free.all()) == (True, True)
    assert longest_run(frames.hidden) <= hidden


def wall_with_door(thickness, width=1.2):
    ys = (2, 2 + thickness)
    sides = [slab(xs, ys, 6, 6) for xs in ((-19, -width / 2), (width / 2, 19))]
    return [*sides, slab((-width / 2, width / 2), ys, 6, 3.8)]


@pytest.mark.parametrize("name", sampled(shipped_levels(), ["shaft"]))
def test_the_camera_never_cuts_nor_loses_the_figure_on_a_shipped_route(name):
    level = shipped(name)
    assert_smooth(Film(level).play(shipped_route(name, detours=True).intents, scripted=True), 1.0, 1.0)


@pytest.mark.parametrize("first_person", sampled([True, False], [False]))
def test_the_near_plane_has_room_all_along_a_route_whichever_way_the_player_looks(first_person):
    level = shipped("climbing")
    film = Film(level, first_person)
    for tick, intent in enumerate(shipped_route("climbing").intents):
        film.aim.heading, film.aim.pitch = 1.7 * tick, 70 * np.sin(tick / 50)
        assert film.shoot(intent).free, tick


OBSTACLES = {
    "door": (wall_with_door(0.2), [(2.5, FORWARD)]),
    "door, then aside": (wall_with_door(1.0), [(0.7, FORWARD), (1.5, RIGHT)]),
    "low ceiling": ([slab((-19, 19), (-19, 19), 2.6, 0.2)], [(0.6, JUMP), (1, FORWARD)]),
    "wall behind": ([slab((-9, 9), (-9, -8), 9, 9)], [(2, BACK)]),
    "wall behind, under a ceiling": ([slab((-9, 9), (-9, -8), 9, 9), slab((-9, 9), (-9, 9), 2.4, 0.2)], [(2.5, BACK)]),
    "corner behind": ([slab((-9, 9), (-4, -3), 9, 9), slab((3, 4), (-9, 9), 9, 9)], [(2, Intent((1, -1)))]),
    "pillar in the eye's path": ([slab((2, 3), (-6, -4.8), 6, 6)], [(1.5, RIGHT)]),
    "beam": ([slab((-9, 9), (2, 2.4), 3.0, 0.6)], [(2, FORWARD)]),
    "building": ([slab((2, 18), (-9, -1.5), 9, 9)], [(2, RIGHT)]),
    "crawl": ([slab((-3, 3), (1, 19), 2.2)], [(4, FORWARD._replace(crouch=True))]),
    "ram through the eye": (
        [slab((-6, -4), (-6.5, -4.5), 4, 3.5, motion={"path": [[12, 0, 0]], "speed": 8})],
        [(3, Intent())],
    ),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_the_camera_gets_past_an_obstacle_smoothly(write, name):
    solids, holds = OBSTACLES[name]
    film = Film(level_of(write, FLOOR, *solids))
    film.hold(0.5)
    intents = [intent for seconds, intent in [*holds, (1.5, Intent())] for _ in range(round(60 * seconds))]
    frames = film.play(intents)
    assert_smooth(frames, 1.0 if name == "crawl" else 1.3)
    assert not frames.hidden[-1] or name.startswith("ram")
    assert not frames.hidden.any() or name not in ("door", "low ceiling", "wall behind")


@pytest.mark.parametrize("height", [3, 8, 40])
@pytest.mark.parametrize("pace", [0.3, 1])
def test_the_camera_follows_off_a_ledge(write, height, pace):
    film = Film(level_of(write, slab((-9, 9), (-9, 1), 0, height), slab((-20, 20), (-20, 40), -height)))
    assert_smooth(film.hold(3.5, Intent((0, pace))))


@pytest.mark.parametrize("seed", sampled(range(3), [0]))
def test_random_play_in_a_house_never_cuts(write, seed):
    rng, solids = random.Random(seed), [slab((-10, 10), (-10, 10), 3.2, 0.2)]
    for at in (-9, -3, 3, 9):
        for start in (-9, -3, 3):
            door = start + rng.uniform(1, 3.5)
            spans = [((start, door), 3), ((door, door + 1.3), 3 if abs(at) == 9 else 0.8), ((door + 1.3, start + 6), 3)]
            for span, thickness in spans:
                solids += [slab(span, (at, at + 0.3), 3, thickness), slab((at, at + 0.3), span, 3, thickness)]
    intents, heading = [], 0.0
    while len(intents) < 1500:
        way, turn, jump = radians(rng.choice([0, 0, 45, -90, 180])), rng.choice([0, 0, 1.5, -1.5]), rng.random() < 0.3
        for _ in range(rng.randint(20, 90)):
            heading += turn
            intents.append(Intent((sin(way), cos(way)), heading, jump))
    assert_smooth(Film(level_of(write, FLOOR, *solids)).play(intents, scripted=True), 1.2, 1.0)


def test_in_the_open_the_view_is_exactly_the_players(write):
    film = Film(level_of(write, FLOOR))
    frames = film.play([Intent((0, 1), 2 * tick) for tick in range(90)], scripted=True)
    assert frames.heading == pytest.approx(2 * np.arange(90))
    assert frames.pitch == pytest.approx(-12)


def test_a_quick_look_into_a_wall_is_obeyed_at_once_and_the_camera_backs_out_slowly(write):
    film = Film(level_of(write, FLOOR, slab((3, 4), (-9, 9), 9, 9)))
    film.hold(0.5)
    film.aim.heading = 90
    frame = film.shoot()
    assert (frame.heading, frame.hidden, frame.eye[0]) == (90, False, pytest.approx(2.76, abs=0.01))
    film.aim.heading = 0
    distances = film.hold(3).distance
    assert 0 <= np.diff(distances).min() < np.diff(distances).max() < 0.15
    assert film.camera.distance == pytest.approx(5.5, abs=0.02)


@pytest.mark.parametrize(("width", "pace", "passes"), [(0.2, 0.1, True), (0.8, 1, True), (6, 1, False)])
def test_a_thin_or_brief_obstacle_passes_in_front_and_a_wide_one_does_not(write, width, pace, passes):
    film = Film(level_of(write, FLOOR, slab((2 * pace + 0.4, 2 * pace + 0.4 + width), (-3.2, -3), 9, 9)))
    film.hold(0.3)
    frames = film.hold(1.5, Intent((pace, 0)))
    assert (frames.distance.min() > 5.5 and frames.hidden.any()) == passes


def test_looking_up_shows_the_sky_over_the_figure_and_not_its_underside(write):
    film = Film(level_of(write, FLOOR))
    film.aim.pitch = 80
    frames = film.hold(2)
    assert_smooth(frames, 2.5)
    assert frames.pitch[-1] + film.camera.field_of_view / 2 > 70


@pytest.mark.parametrize(("drift", "enabled"), [(0, True), (1, True), (-1, True), (0, False)])
def test_a_long_fall_shows_where_it_will_end(write, drift, enabled):
    config = tuned(camera__look_down_in_falls=enabled)
    film = Film(level_of(write, FLOOR, spawn=block("[spawn]", position=[0, 0, 60])), config=config)
    marks = []
    while "land" not in film.sim.events:
        assert film.shoot(Intent((0, drift))).framed
        marks.append(film.camera.landing and (film.camera.landing.point, film.shows(film.camera.landing.point)))
    assert max(dist(point, film.sim.hero.position) for point, _ in marks[-61:-1]) < 0.3
    assert all(shown for _, shown in marks[-61:-1]) == enabled
    assert film.hold(2).pitch[-1] == pytest.approx(-12, abs=0.1)


def test_a_jump_over_a_void_does_not_tilt_the_view(write):
    film = Film(level_of(write, slab((-3, 3), (-3, 1)), slab((-3, 3), (4.2, 19))))
    film.hold(0.2, FORWARD)
    assert film.hold(1, FORWARD._replace(jump=True)).pitch.min() > -17
    assert film.sim.hero.mode == "ground"


def test_changing_the_view_glides(write):
    film = Film(level_of(write, FLOOR))
    film.hold(0.3)
    for first_person, distance in ((True, 0), (False, 5.5)):
        film.camera.first_person = first_person
        assert film.hold(0.6, FORWARD).jump.max() < 0.5
        assert film.camera.distance == pytest.approx(distance, abs=0.01)


def steered(film, seconds, move):
    for _ in range(round(60 * seconds)):
        film.shoot(Intent(film.steering.held_course(move), film.aim.heading))


@pytest.mark.parametrize("how", ["follow", "recentre"])
def test_the_view_swings_behind_a_run_without_bending_it(write, how):
    film = Film(level_of(write, slab((-50, 50), (-9, 9))))
    film.steering.follow = how == "follow"
    steered(film, 0.5, (1, 0))
    if how == "recentre":
        film.steering.recentre(film.sim.hero.facing)
    steered(film, 4, (1, 0))
    assert film.aim.heading == pytest.approx(-90, abs=2)
    assert film.sim.hero.position[1] == pytest.approx(0, abs=0.02)
    steered(film, 0.3, (0, 0))
    steered(film, 0.3, (0, 1))  # Once it has been let go, the input is true to the screen again.
    assert heading_of(film.sim.hero.velocity) == pytest.approx(film.aim.heading, abs=0.1)


def test_following_gives_way_to_the_players_look_and_to_a_run_at_the_camera(write):
    film = Film(level_of(write, FLOOR))
    film.steering.follow = True
    steered(film, 1, (0.2, -1))
    film.steering.recentre(120)
    film.steering.look(film.aim, 5, 0, 88)
    steered(film, 1, (1, 0))
    assert film.aim.heading == pytest.approx(5, abs=0.5)


@pytest.mark.parametrize("view", ["first", "third"])
def test_simulate_traces_the_camera_that_the_window_draws(start_game, command, write, view):
    level = level_of(write, FLOOR, *wall_with_door(0.2))
    script = write("input.toml", block("[[input]]", seconds=1.5, move=[0, 1], heading=3, pitch=-20, jump=True))
    rows = map(json.loads, command("simulate", level.path, "--input", script, "--view", view)[1].splitlines())
    game = start_game(level, settings=f'camera.view = "{view}"')
    game.play.script = iter([Order(Intent((0, 1), 3, jump=True), pitch=-20)] * 90)
    game.play.interpolator.cut()
    for row in rows:
        game.play.tick()
        game.show(game.play.interpolator.interpolated(1), 1 / 60, 1 / 60)
        camera = game.base.camera
        assert row["camera"]["position"] == pytest.approx(list(camera.get_pos()), abs=1e-4)
        angles = [camera.get_h(), camera.get_p(), game.base.camLens.get_vfov()]
        assert [row["camera"][key] for key in ("heading", "pitch", "field_of_view")] == pytest.approx(angles, abs=0.01)


def test_the_camera_comes_with_the_controller_and_needs_nothing_of_the_game():
    code = "import sys, controller as c; c.Camera; print(*[m for m in sys.modules if m.startswith(('game', 'direct'))])"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert loaded == "\n"


@pytest.mark.parametrize("intent", [FORWARD, Intent(crouch=True)])
def test_the_eye_is_eased_over_a_step_and_into_a_crouch(write, intent):
    def jolt(config):
        film = Film(level_of(write, FLOOR, slab((-3, 3), (2, 19), 0.35)), True, config)
        heights = np.concatenate([film.hold(0.3).eye, film.hold(1, intent).eye])[:, 2]
        return abs(np.diff(heights)).max(), heights[-1]

    (eased, end), (raw, raw_end) = jolt(Config()), jolt(tuned(camera__step_time=0))
    assert eased < 0.5 * raw
    assert end == pytest.approx(raw_end, abs=0.001)


@pytest.mark.parametrize("first_person", [True, False])
def test_the_view_rides_a_lift_with_no_lag(write, first_person):
    level = level_of(write, slab((-9, 9), (-9, 9), motion={"path": [[0, 0, 4]], "speed": 4}))
    film = Film(level, first_person)
    film.hold(1.5)
    heights = [film.shoot().eye[2] - level.parts[0].pose_at(film.sim.world.time).origin[2] for _ in range(150)]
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
    rest = film.hold(0.5).eye[-1]
    film.camera.land(40)
    assert (dist(film.hold(0.1).eye[-1], rest) > 0.1) == effects
    film.sim.hero.push((0, 40, 5))
    film.hold(0.3)
    assert (film.camera.field_of_view > 65) == effects
