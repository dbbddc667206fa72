"""Saving a moment, storing it, and changing which way is up."""

import json

import numpy as np
import pytest
from pytest import approx

from controller import Box, Character, Intent, Mode, Pose, Sphere, State, World, vec

from .rig import HEIGHT, SPEED, Rig, box, floor, part, section

FORMAT_1 = """{"format": 1, "mode": "climb", "buttons": ["climb"],
"body": {"position": [0, 0.549, 2], "velocity": [0, 0, 2], "facing": 0, "crouched": false, "grounded": false,
  "ground_velocity": [0, 0, 0], "kept_velocity": [0, 0, 0], "walls": [], "grip_radius": 0.451},
"support": {"solid": 0, "copy": [0, 0, 0], "velocity": [0, 0, 0], "normal": [0, -1, 0], "foothold": [0, 0, 0],
  "wedged": false},
"memory": {"jump": {"buffer": -1, "coyote": -1, "speed": 0}, "climb": {"velocity": [0, 2, 0], "pause": 0}}}"""


def wall():
    return box(y=(1, 9), z=(0, 9), climbable=True)


def test_a_stored_state_of_format_1_goes_on_climbing():
    rig = Rig(wall(), floor())
    rig.hero.restore(State.from_data(json.loads(FORMAT_1)))
    run = rig.climb(0.5)
    assert run.climbing
    assert run.velocities[:, 2] == approx(2)


def test_a_stored_jump_of_format_1_can_still_be_cut_short():
    data = json.loads(FORMAT_1) | {"mode": "air", "buttons": ["jump"], "memory": {"jump": {"speed": 6}}}
    data["body"] |= {"position": [0, -3, 2], "velocity": [0, 0, 6]}
    del data["body"]["grip_radius"]
    data["support"]["solid"] = -1
    rig, rises = Rig(floor()), []
    for jump in (True, False):
        rig.hero.restore(State.from_data(data))
        rises.append(rig.play(0.5, jump=jump).rise)
    assert rises[1] == approx(0.4 * rises[0], abs=0.01)


def test_format_1_counted_characters_among_the_solids():
    rig = Rig(
        box(z=(-9, -8), velocity=(5, 0, 0)), box(y=(1, 9), z=(0, 9), climbable=True, velocity=(0, 0, 1)), settle=0
    )
    rig.hero.restore(State.from_data(json.loads(FORMAT_1)))
    assert rig.hero.support is rig.solids[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format": 1', '"format": 3', "format is 3"),
        ('"facing": 0', '"facing": NaN', "body.facing must be a finite number"),
        ('"position": [0, 0.549, 2], ', "", "body.position is missing"),
        ("[0, -1, 0]", "[0, 0, 0]", "normal must be a unit vector"),
        ('"pause": 0', '"pause": "long"', "memory.climb.pause"),
        ('"walls": []', '"walls": 3', "body.walls must be a list"),
        ('"walls": []', '"walls": [], "axes": [[1, 0, 0], [1, 0, 0], [0, 0, 1]]', "body.axes"),
        ('"grip_radius": 0.451', '"grip_radius": 0', "a radius above 0"),
    ],
)
def test_damaged_data_is_refused_by_key(old, new, words):
    with pytest.raises(ValueError, match=words):
        State.from_data(json.loads(FORMAT_1.replace(old, new)))


def test_remembered_poses_do_not_outlive_a_restore():
    """The door's motion depends on something that the rewind undoes."""
    world, opened = World(), {"by": 5.0}
    world.add(Box((20, 20, 1)), Pose.at((0, 0, -0.5)))
    door = world.add(Box((4, 1, 4)), lambda time: Pose.at((0, 0.86, 2 + opened["by"])))
    hero = Character(world, (0, 0, 0.001))
    state, ends = hero.save(), []
    for opened["by"] in (5.0, 0.0):
        world.time = 0.0
        hero.restore(state)
        assert (door in hero.touching(0.1)) == (not opened["by"])
        for _ in range(4):
            world.step(1 / 60)
            hero.step(Intent((0, 1)))
        ends.append(hero.position[1])
    assert ends[0] > 0.05 > 0.01 > ends[1]


@pytest.mark.parametrize("rate", [30, 240])
def test_walking_round_a_planet_keeps_the_ground_the_speed_and_the_way(rate):
    rig = Rig(part(Sphere(6)), at=(0, 0, 6.01), rate=rate)

    def upright():
        rig.hero.up = vec.scale(rig.hero.position, 40)

    rig.walk(0.3, 30, each=upright, watch=False)
    run = rig.walk(2 * np.pi * 6 / SPEED, 30, each=upright, watch=False)
    assert run.grounded
    assert run.speeds == approx(SPEED, rel=0.01)
    assert run.path[-1] == approx(run.path[0], abs=0.2)
    assert run.path @ vec.direction(120) == approx(0, abs=1e-6)


def test_up_is_saved_and_headings_take_the_least_turn():
    hero = Character(World(), (1, 2, 3), facing=20)
    hero.push((0, 4, 0))
    hero.up = (5, 0, 0)
    assert (hero.up, hero.forward, hero.facing) == (approx((1, 0, 0)), approx((0, 1, 0)), 20)
    assert (hero.position, hero.velocity) == (approx((1, 2, 3)), approx((0, 4, 0)))
    other = Character(World())
    other.restore(State.from_data(json.loads(json.dumps(hero.save().to_data()))))
    assert (other.up, other.forward, other.position) == (hero.up, hero.forward, hero.position)


@pytest.mark.parametrize(("up", "axis", "end"), [((0, 0, -1), 2, 4), ((0, 1, 0), 1, -3)])
def test_a_sudden_turn_of_up_never_goes_through_a_thin_floor(up, axis, end):
    rig = Rig(section((9, 0), (-3, 0), (-3, 4), (9, 4)))
    rig.hero.up = up
    assert rig.hero.mode is Mode.AIR
    assert vec.along(rig.hero.position, up, HEIGHT / 2) == approx((0, 0, HEIGHT / 2), abs=0.002)
    rig.play(1.5, watch=False)
    assert (rig.hero.mode, rig.hero.position[axis]) == (Mode.GROUND, approx(end, abs=0.002))


@pytest.mark.parametrize("up", [(0, 0, 0), (0, float("nan"), 1), (1, 2)])
def test_a_bad_up_is_refused(up):
    hero = Character(World())
    with pytest.raises(ValueError, match="up"):
        hero.up = up
    assert hero.up == (0, 0, 1)
