"""The search among switches, keys, timers, teleporters and water, none of which it knows by name."""

import pytest

from game.playtest.examine import examine
from game.playtest.finish import can_finish
from game.playtest.jobs import Pool
from game.playtest.search.weights import WEIGHTS
from tests.game.playtest.kit import USUAL, door, examined, goal, hall, kinds, marker, plate, played, room, yard
from tests.kit import block, level_of, slab

pytestmark = pytest.mark.long

FINISHABLE = {
    "two timed plates": hall(12) + plate(-3, 0, "a", seconds=4) + plate(3, 3, "b", seconds=3) + door(8, ["a", "b"]),
    "a toggle that must go off again": hall(14)
    + plate(3, 0, "a", mode="toggle")
    + plate(3, 6.5, "a", mode="toggle")
    + block("[[relay]]", unless="a", switch={"name": "b", "mode": "hold"})
    + door(4, "a")
    + door(9, "b"),
    "a key, and then a plate that needs it": hall(12)
    + marker("key", 3, 5, 1, switch="gold")
    + plate(-3, 0, "a", needs="gold")
    + door(8, "a"),
    "a teleporter that is on for a while": hall(12)
    + slab((-4, 4), (8, 8.3), 4, 4)
    + plate(3, 0, "a", seconds=2)
    + marker("teleporter", -3, 5, 0, target=[0, 9.5, 0.02], needs="a"),
    "a slow door whose plate must be held": hall(14, 2)
    + plate(0, 6, "a", mode="hold")
    + slab((-2, 2), (9, 9.3), 4, 4, motion={"path": [[0, 0, 4]], "speed": 1.5, "switch": "a"}),
    "a plate that must be jumped over": hall(14, 1)
    + slab((-1, 1), (2, 3.5), 0.04, 0.04, switch="a")
    + slab((-1, 1), (9, 9.3), -0.1, 4, motion={"path": [[0, 0, 4.1]], "speed": 20, "switch": "a"}),
    "a dive under a wall": room((-2, 2), (-2, 14), 9, -5)
    + slab((-2, 2), (-2, 3), 0, 5)
    + slab((-2, 2), (10, 14), 0, 5)
    + slab((-2, 2), (6, 7), 4, 6.5)
    + slab((-2, 2), (3, 10), -0.3, 4.7, water=True)
    + goal(0, 13, 0),
}


@pytest.mark.parametrize("name", FINISHABLE)
def test_a_puzzle_is_solved(write, name):
    level = level_of(write, FINISHABLE[name])
    finish = can_finish(level, USUAL, effort=0.3)
    assert (finish.verdict, played(level, finish.intents).progress.finished) == ("finished", True), finish.text


def test_a_timed_stretch_has_its_seconds_to_spare(write):
    result = examined(write, hall(24, 1), plate(0, 1, "a", seconds=3), door(20, "a", 1))
    (stretch,) = result.stretches
    assert (result.verdict, kinds(result)) == ("finished", [])
    assert stretch.spare == pytest.approx(3 - 19 / (6.5 * 1.45), abs=0.35)


def test_a_timer_that_is_too_short_is_named_with_the_time_that_is_missing(write):
    level = level_of(write, hall(44, 1), plate(0, 1, "a", seconds=2), door(40, "a", 1))
    finish = can_finish(level, USUAL, effort=0.035)
    assert (finish.verdict, "sets for 2 s" in finish.text) == ("undecided", True), finish.text
    assert float(finish.text.split("got there ")[1].split()[0]) == pytest.approx(38 / (6.5 * 1.45) - 2.5, abs=0.6)


def test_a_key_that_is_left_behind_for_good_is_a_trap(write, brief):
    upper = slab((-4, 4), (-2, 3), 0, 4) + marker("key", 3, -1, 1, switch="gold")
    gate = slab((-4, 4), (12, 12.3), 5, 9, motion={"path": [[0, 0, -9.1]], "speed": 9, "switch": "gold"})
    result = examined(write, room((-4, 4), (-2, 15), 9, -4), upper, gate, goal(0, 14, -4, radius=0.5))
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert 'the key "gold" can\'t be reached' in result.findings[0].text


def test_a_pool_with_high_banks_is_a_trap(write):
    result = examined(write, yard(5), slab((-2, 2), (3, 7), -2.6, 2.4, water=True), goal(5, 0, 0))
    assert (kinds(result), "from the water" in result.findings[0].text) == (["trap"], True)


def test_a_dozen_switches_and_two_keys_are_decided_well_within_the_budget(write):
    plates = "".join(plate(3 * (-1) ** n, 1.2 * n, f"s{n}") for n in range(12))
    keys = marker("key", 0, 6, 1, switch="silver") + marker("key", 2, 18, 1, switch="gold")
    doors = door(15, ["s1", "s6", "silver"]) + door(20, ["s4", "s11", "gold"])
    result = examined(write, hall(24), plates, keys, doors, effort=1)
    assert (result.verdict, kinds(result), result.unchecked) == ("finished", [], [])
    assert result.ticks < WEIGHTS.ticks / 8


def gate(y, switch):
    """It rises out of the floor."""
    return slab((-4, 4), (y, y + 0.3), -0.1, 4, motion={"path": [[0, 0, 4.1]], "speed": 20, "switch": switch})


ROOFED = hall(12) + slab((-5, 5), (-3, 13), 4.5, 0.5)


def test_a_gate_that_a_relay_holds_shut_for_good_is_a_trap_and_nothing_is_left_open(write, brief):
    relay = block("[[relay]]", when="a", switch={"name": "b", "mode": "hold"})
    result = examined(write, ROOFED, plate(2.6, 2.6, "a"), relay, gate(8, "b"))
    assert (result.verdict, kinds(result), result.unchecked) == ("finished", ["trap"], [])


def test_a_teleporter_whose_switch_is_out_of_reach_is_no_way(write):
    port = marker("teleporter", -3, 5, 0, target=[0, 9.5, 0.02], needs="a")
    result = examined(write, ROOFED, slab((-4, 4), (8, 8.3), 4, 4), plate(3, 10, "a"), port, only_goal=True)
    assert result.verdict == "blocked"


@pytest.mark.parametrize("sunk", [0, 0.01, 0.5])
def test_a_lift_that_rests_in_the_floor_is_waited_for(write, sunk):
    lift = slab((-1, 1), (6, 8), -sunk, 0.2, motion={"path": [[0, 0, 5]], "speed": 1, "pause": [12, 0]})
    level = level_of(write, slab((-4, 4), (-2, 8)), lift, slab((-4, 4), (8, 12), 5.5, 6), goal(0, 11, 5.5, radius=0.5))
    with Pool(1) as pool:
        result = examine(pool, level, USUAL, only_goal=True)
    assert (result.verdict, result.ticks < 10_000) == ("finished", True)
