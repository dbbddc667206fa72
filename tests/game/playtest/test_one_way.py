"""A way there is not always a way back. A level with such a place is never reported as clean."""

import pytest

from game.playtest.bots.moves import Place
from game.playtest.context import Context
from game.playtest.jobs import Pool
from game.playtest.survey.surveyor import survey
from tests.game.playtest.kit import USUAL, examined, goal, kinds, marker, room
from tests.kit import level_of, slab, solid, tuned

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("brief")]

GOAL = goal(0, -5, 0, radius=0.5)
SLIPPING = tuned(slope__slip=True).feel


def corridor(length=24, height=2.0):
    return room((-1.5, 1.5), (-6, length), height) + slab((-2.5, 2.5), (-7, length + 1), height + 0.5, 0.5) + GOAL


def belt(speed):
    return slab((-1.5, 1.5), (4, 18), 0.05, 0.05, belt=[0, speed, 0])


def pit(depth, start=4, end=20):
    return room((-1.5, 1.5), (-6, end), depth + 5, -depth) + slab((-1.5, 1.5), (-6, start), 0, depth) + GOAL


def ramp(friction):
    keys = {"position": [0, 9, -7], "anchor": "base", "rotation": [180, 0, 0]}
    return pit(7) + solid("ramp", size=[3, 10, 7], friction=friction, **keys)


def tunnel(height):
    """A drop beyond a wall, with a ledge that leads there and a tunnel that may lead back."""
    steps = "".join(slab((0.5, 1.5), (n, 7), n + 1, 1) for n in range(3))
    return room((-1.5, 1.5), (-6, 14), 7) + slab((-1.5, 0.5), (5, 7), 3, 3 - height) + steps + GOAL


def ferry(path, *more):
    deck = slab((-1.5, 1.5), (2.2, 5), 0, 0.4, motion={"path": path, "loop": len(path) > 1, "speed": 8})
    return "".join([slab((-2, 2), (-6, 2)), deck, slab((-2, 2), (30, 40)), marker("checkpoint", 0, 35, 0), GOAL, *more])


def trampoline(depth):
    return pit(depth, end=8) + slab((-1.5, 1.5), (4, 8), 0.05 - depth, 0.05, bounce=1)


ONE_WAY = {
    "a fast belt": corridor() + belt(15),
    "a fast belt that ends at a wall": corridor(18) + belt(15),
    "a teleporter that fills the way": corridor() + marker("teleporter", 0, 10, 0, size=[3, 1, 2], target=[0, 14, 0]),
    "a pad that fills the way": corridor(24, 4) + marker("pad", 0, 10, 0, size=[3, 3, 4], velocity=[0, 14, 0]),
    "an icy ramp": ramp(0.02),
    "a tunnel that is just as high as the body": tunnel(USUAL.body.crouch_height),
    "a ferry that comes back through a wall": ferry(
        [[0, 24.8, 0], [20, 24.8, 0], [20, 0, 0]], slab((12, 28), (14, 15), 8, 7.9)
    ),
}
BOTH_WAYS = {
    "a slow belt": corridor() + belt(4),
    "a breeze": corridor() + slab((-1.5, 1.5), (4, 18), 2, 2, wind=[0, 10, 0]),
    "a rough ramp": ramp(1),
    "a tunnel with room": tunnel(USUAL.body.crouch_height + 0.05),
    "a ferry": ferry([[0, 24.8, 0]]),
    "a shallow trampoline": trampoline(1),
}


@pytest.mark.parametrize("name", ONE_WAY)
def test_a_way_with_no_way_back_is_not_clean(write, name):
    result = examined(write, ONE_WAY[name], feel=SLIPPING, effort=0.05)
    assert result.verdict == "finished"
    assert "trap" in kinds(result) or any("there may be a trap" in line for line in result.unchecked)


@pytest.mark.parametrize("name", BOTH_WAYS)
def test_the_same_with_a_way_back_is_clean(write, name):
    result = examined(write, BOTH_WAYS[name], feel=SLIPPING, effort=0.05)
    assert (result.verdict, kinds(result), result.unchecked) == ("finished", [], [])


@pytest.mark.parametrize(("spare", "regions"), [(0, 2), (0.05, 1)])
def test_a_tunnel_is_predicted_to_be_open_only_with_room_to_spare(write, spare, regions):
    wall = slab((-1.5, 1.5), (5, 7), 2, 2 - USUAL.body.crouch_height - spare)
    with Pool(1) as pool:
        pool.share(Context, level_of(write, corridor(), wall), USUAL)
        atlas = survey(pool, lambda share: None)
    assert len(set(atlas.region[atlas.locate([Place((0, 0, 0)), Place((0, 12, 0))])])) == regions


def test_a_trampoline_that_bounces_the_player_out_is_a_trap_for_one_who_stops_on_it(write):
    assert kinds(examined(write, trampoline(4))) == ["trap"]


def test_a_checkpoint_that_can_be_left_only_with_a_pads_speed_is_a_trap(write):
    start = slab((-2, 2), (-6, 4)) + marker("pad", 0, 2.5, 0, radius=0.5, velocity=[0, 22, 8])
    island = slab((-1, 1), (16, 19)) + marker("checkpoint", 0, 17.5, 0, radius=1.2)
    result = examined(write, start, island, slab((-3, 3), (30, 40)), goal(0, 37, 0), effort=1)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])


@pytest.mark.parametrize(
    "obstacle",
    [
        solid("ramp", size=[3, 3, 1.5], position=[0, 4, 0], anchor="base"),
        slab((-1.5, 1.5), (5, 5.3), 1, 1) + slab((-1.5, 1.5), (5, 5.3), 3, 0.8),
    ],
    ids=["a ramp up to the roof", "a low window"],
)
def test_the_floor_behind_a_gap_for_a_crouching_body_is_mapped(write, obstacle):
    result = examined(write, corridor(14, 3), obstacle)
    assert result.floor.reached_area > 0.8 * 3 * 20
