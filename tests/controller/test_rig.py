"""The fixed tick and the camera that a game gets with the controller, and the examples that use them."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from math import dist
from pathlib import Path

import numpy as np
import pytest
from panda3d import core
from pytest import approx

from controller import Box, ButtonLatch, Character, Event, FollowCamera, Intent, Loop, Pose, Sensor, Sphere, World

from .rig import FORWARD, PLAIN, SPEED

ROOT = Path(__file__).parents[2]


def yard():
    world = World()
    world.add(Box((99, 99, 1)), Pose.at((0, 0, -0.5)))
    loop, scene = Loop(world), core.NodePath("render").attach_new_node("turned")
    scene.set_pos_hpr((5, 6, 7), (30, 0, 0))
    driver = loop.add(Character(world, (0, 0, 0.01), PLAIN), scene.attach_new_node("hero"))
    loop.advance(0.2)
    return loop, driver


def drawn_at(path):
    return tuple(path.get_pos(core.NodePath()))


@pytest.mark.parametrize("frame_rate", [24, 60, 144])
def test_the_model_moves_evenly_at_any_frame_rate(frame_rate):
    loop, driver = yard()
    driver.intent, places = Intent(FORWARD, 90), []
    driver.model.set_scale(2)
    for _ in range(frame_rate):
        loop.advance(1 / frame_rate)
        places.append(drawn_at(driver.model))
    assert np.diff(places[frame_rate // 3 :], axis=0)[:, 0] * frame_rate == approx(-SPEED, rel=0.001)
    assert (driver.model.get_h(core.NodePath()), tuple(driver.model.get_scale())) == (approx(90), approx((2, 2, 2)))


def test_a_tap_between_two_ticks_counts_and_events_last_a_frame():
    loop, driver = yard()
    for jump in True, False:
        driver.intent = Intent(jump=jump)
        loop.advance(0.001)
    loop.advance(0.1)
    assert driver.events == [Event.JUMP]
    loop.advance(0.02)
    assert driver.events == []


def test_two_quick_presses_have_a_release_between_them():
    latch = ButtonLatch()
    for button in "jump", "jump", "climb", "climb":
        latch.press(button)
    assert [latch.tick(set()) for _ in range(4)] == [{"jump", "climb"}, set(), {"jump"}, set()]


def test_a_teleport_is_not_drawn_on_the_way_and_a_removed_character_is_let_go():
    loop, driver = yard()
    driver.character.teleport((20, 0, 0.01))
    loop.advance(1.5 / 60)
    assert drawn_at(driver.model)[0] == approx(20)
    loop.world.remove(driver.character.solid)
    driver.intent = Intent(FORWARD)
    loop.advance(0.2)
    assert driver.character.position[1] == 0


def test_the_model_stands_along_its_characters_up():
    world = World()
    world.add(Sphere(5))
    loop = Loop(world)
    driver = loop.add(Character(world, (5, 0, 0), up=(1, 0, 0)), core.NodePath("hero"))
    loop.advance(0.1)
    assert tuple(driver.model.get_quat().get_up()) == approx((1, 0, 0), abs=1e-6)


@pytest.mark.parametrize("first_person", [False, True])
def test_the_camera_keeps_its_near_plane_out_of_walls(first_person):
    loop, driver = yard()
    loop.world.add(Box((20, 1, 20)), Pose.at((0, -8, 0)))
    eye = driver.model.get_parent().attach_new_node(core.Camera("eye"))
    camera, sensor = FollowCamera(driver, eye, first_person=first_person), Sensor(loop.world, driver.character.solid)
    driver.intent, lens = Intent((0, -1)), eye.node().get_lens()
    for _ in range(120):
        camera.follow(loop.advance(1 / 50))
        near, far = core.LPoint3(), core.LPoint3()
        lens.extrude((1, 1), near, far)
        assert not sensor.nearby(drawn_at(eye), 0.999 * near.length())
    assert (dist(drawn_at(eye), drawn_at(driver.model)) < 1.7) == first_person
    camera.look(40, 0)
    assert camera.aim.heading == 40


@pytest.mark.parametrize("first_person", [False, True])
def test_the_camera_goes_under_water_and_comes_out_with_its_near_plane_on_one_side(first_person):
    loop, driver = yard()
    loop.world.add_water(Box((99, 99, 8)), Pose.at((0, 0, 4)))
    camera, sides = FollowCamera(driver, core.NodePath(core.Camera("eye")), first_person=first_person), []
    driver.character.teleport((0, 0, 7))
    for frame in range(380):
        driver.intent = Intent(crouch=20 < frame < 110, jump=140 < frame < 180)
        camera.follow(loop.advance(1 / 50))
        over = camera.pose.origin[2] - 8
        assert camera.underwater == (over < 0)
        assert camera.clearance <= max(0.05, abs(over)) + 1e-6
        sides += [camera.underwater] * (sides[-1:] != [camera.underwater])
    assert (sides, camera.clearance) == ([False, True, False], approx(0.24, abs=0.02))


def follow(loop, driver, frames, each=lambda frame: None):
    """The matrices of the model and of a camera, in each frame."""
    eye = core.NodePath(core.Camera("eye"))
    camera, rows = FollowCamera(driver, eye), []
    for frame in range(frames):
        each(frame)
        camera.follow(loop.advance(1 / 50))
        rows.append([np.array(path.get_mat(core.NodePath()))[:, :3] for path in (driver.model, eye)])
    return np.array(rows)


@pytest.mark.parametrize("system", ["z-up-left", "y-up-right", "y-up-left"])
def test_the_model_and_the_camera_do_the_same_in_every_coordinate_system(system):
    """A run up a ramp, along a wall that the camera must avoid, and off the end."""

    def run():
        axes = np.array([core.LVector3.right(), core.LVector3.forward(), core.LVector3.up()])
        world = World()
        for size, at, hpr in ((9, 9, 1), (0, 0, -0.5), (0, 0, 0)), ((4, 8, 1), (0, 4, 0), (5, 15, 3)):
            world.add(Box(tuple(size @ abs(axes))), Pose.at(tuple(at @ axes), hpr))
        world.add(Box(tuple((1, 20, 9) @ abs(axes))), Pose.at(tuple((1.5, 0, 0) @ axes)))
        loop = Loop(world)
        driver = loop.add(Character(world, settings=PLAIN, facing=25), core.NodePath("hero"))
        driver.intent = Intent((0.5, 1), 20)
        rows = follow(loop, driver, 130) @ axes.T
        return np.concatenate([axes @ rows[:, :, :3], rows[:, :, 3:]], 2)

    usual, page = run(), core.load_prc_file_data("", f"coordinate-system {system}")
    try:
        other = run()
    finally:
        core.unload_prc_file(page)
    assert usual[:, 0, 3, 2].max() > 1 and usual[-1, 0, 3, 2] < -3
    assert other == approx(usual, abs=1e-3)


@pytest.mark.parametrize("up", [(0, -1, 0), (1, 0, 0), (0, 0, -1)])
def test_the_model_and_the_camera_glide_to_a_new_up(up):
    loop, driver = yard()
    loop.world.add(Box((99, 99, 1)), Pose.at((0, 0, 9)))
    loop.world.add(Box((99, 1, 99)), Pose.at((0, 4, 0)))
    loop.world.add(Box((1, 99, 99)), Pose.at((-4, 0, 0)))
    rows = follow(loop, driver, 120, lambda frame: frame == 9 and setattr(driver.character, "up", up))
    assert (driver.character.mode, rows[-1, 0, 2]) == ("ground", approx(up, abs=1e-3))
    assert (rows[-1, 1, 0] @ up, rows[-1, 1, 2] @ up > 0) == (approx(0, abs=1e-3), True)  # The horizon is level.
    assert np.linalg.norm(np.diff(rows[:, :, :3], axis=0), axis=3).max() < 0.3
    middles = rows[:, 0, 3] + 0.85 * rows[:, 0, 2]
    assert np.linalg.norm(np.diff(middles[:15], axis=0), axis=1).max() < 0.15
    assert np.linalg.norm(np.diff(rows[:, 1, 3] - middles, axis=0), axis=1).max() < 1.5


def test_on_a_planet_the_model_stands_upright_and_the_camera_keeps_its_place_behind():
    world = World()
    world.add(Sphere(8))
    hero = Character(world, (0, 0, 8), PLAIN)
    loop = Loop(world, before_tick=lambda dt: setattr(hero, "up", hero.position))
    driver = loop.add(hero, core.NodePath("hero"))
    driver.intent = Intent(FORWARD)
    model, eye = follow(loop, driver, 300)[50:].transpose(1, 0, 2, 3)
    assert model[:, 3, 2].min() < -7.9
    assert model[:, 2] == approx(model[:, 3] / 8, abs=0.02)
    assert np.ptp(np.einsum("fij,fj->fi", model[:, :3], eye[:, 3] - model[:, 3]), axis=0).max() < 0.02


def test_a_rollback_ends_where_the_true_input_would_have_and_the_model_glides_there():
    def game(known):
        """The other player's input is `known` up to some tick, and after that it is guessed."""
        world, moments = World(), {}
        world.add(Box((99, 99, 1)), lambda time: Pose.at((time, 0, -0.5)))

        def feed(dt):
            moments[loop.tick] = loop.save()
            other.intent = Intent(FORWARD, jump=loop.tick == 22) if 20 <= loop.tick < known[0] else Intent()
            if loop.replaying:
                me.intent = played[loop.tick]

        played = {}
        loop = Loop(world, before_tick=feed, after_tick=lambda dt: played.update({loop.tick - 1: me.character.intent}))
        me, other = (loop.add(Character(world, (x, 0, 0), PLAIN), core.NodePath("hero")) for x in (0, 3))
        for frame in range(30):
            me.intent = Intent(FORWARD, jump=frame == 24)
            loop.advance(1 / 60 + 1e-9)
        return loop, me, other, moments

    truth, known = game([99])[0], [0]
    loop, me, other, moments = game(known)
    known[0], me.intent = 99, Intent(FORWARD, 40, crouch=True)
    places = [drawn_at(other.model)]
    loop.roll_back(moments[18])
    assert (loop.tick, loop.world.time, me.intent.heading, other.events) == (30, truth.world.time, 40, [])
    assert list(loop.save().states.values()) == list(truth.save().states.values())
    assert dist(other.character.position, places[0]) > 0.6
    for _ in range(90):
        loop.advance(1 / 60)
        places.append(drawn_at(other.model))
    assert max(map(dist, places, places[1:])) < 0.25
    assert places[-1] == approx(other.character.position, abs=0.12)
    with pytest.raises(RuntimeError, match="earlier"):
        truth.roll_back(loop.save())


def play(example, frames, display, folder):
    """Beside a lone copy of the controller."""
    shutil.copytree(ROOT / "controller", folder / "controller")
    for path in ROOT / "docs" / example, Path(__file__).with_name("example_player.py"):
        shutil.copy(path, folder)
    command = [sys.executable, "example_player.py", Path(example).name, str(frames)]
    done = subprocess.run(command, cwd=folder, env=display | {"PYTHONPATH": ""}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_the_example_walks_through_its_level(display, tmp_path):
    end = play("example.py", 30, display, tmp_path)
    assert (end["mode"], end["model"][1]) == ("ground", approx(-11, abs=1.5))
    assert 4 < dist(end["eye"], end["model"]) < 7


def test_the_manual_starts_with_the_example():
    example = (ROOT / "docs" / "example.py").read_text("utf-8")
    assert example[example.index("from typing") :] in (ROOT / "docs" / "controller.md").read_text("utf-8")


def test_the_crates_example_opens_tips_and_pushes(display, tmp_path):
    end = play("examples/crates.py", 110, display, tmp_path)
    assert end["door"][1] > 3.2 or abs(end["door"][0]) > 0.2
    assert (max(end["tilts"]) > 3, min(end["tilts"]) < -3) == (True, True)
    assert max(end["crates"]) > 18
    assert end["block"][1] == approx(22, abs=0.1)


def test_the_planet_example_walks_to_the_other_side(display, tmp_path):
    end = play("examples/planet.py", 77, display, tmp_path)
    assert (end["mode"], end["model"]) == ("ground", approx([0, 0, -8], abs=1.2))
    assert [up[2] < -0.7 for up in end["ups"]] == [True, True]


@pytest.mark.long
def test_the_ursina_example_walks_up_its_stairs(display, tmp_path):
    if not find_spec("ursina"):  # Importing it would change this process's coordinate system.
        pytest.skip("Ursina is not installed")
    end = play("examples/in_ursina.py", 35, display, tmp_path)
    assert (end["mode"], end["model"]) == ("ground", approx([0, 1.8, 10.5], abs=1.2))
    assert (end["eye"][1] > 3, end["eye"][2] < end["model"][2] - 3) == (True, True)
    assert [up[1] > 0.9 for up in end["ups"]] == [True, True]
