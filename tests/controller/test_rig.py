"""The fixed tick and the camera that a game gets with the controller, and the examples that use them."""

import json
import shutil
import subprocess
import sys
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
