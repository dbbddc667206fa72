"""Traps that take some combination of many switches."""

from dataclasses import replace
from functools import partial

import pytest

from game.playtest.floor_map import UNREACHED
from game.playtest.search import traps
from game.playtest.search.combinations import Combine
from game.playtest.search.weights import WEIGHTS
from game.sim.simulation import Simulation
from tests.game.playtest import kit
from tests.game.playtest.kit import USUAL, door, goal, hall, kinds, marker, plate, room
from tests.kit import block, level_of, slab, tuned

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("brief")]
examined = partial(kit.examined, feel=tuned(simulation__tick_rate=30).feel)  # Half the ticks will do for logic.

ALL_SHUT = hall(20) + slab((-5, 5), (-3, 21), 4.5, 0.5)
ALL_SHUT += "".join(
    slab((x, x + 2.7), (16, 16.3), -0.1, 4, motion={"path": [[0, 0, 4.1]], "speed": 20, "switch": name})
    for x, name in zip((-4.05, -1.35, 1.35), "beg", strict=True)
)
"""Three gates side by side, each of which a switch shuts for good."""


def plates(names):
    return "".join(plate(3.5 * (-1) ** n, 3 * (n // 2), name) for n, name in enumerate(names))


@pytest.fixture
def quests(monkeypatch):
    """The Combine quests that have been made."""
    made = []
    monkeypatch.setattr(traps, "Combine", lambda *parts: made.append(Combine(*parts)) or made[-1])
    return made


@pytest.mark.parametrize("names", ["abeg", "abcdefg"])
def test_three_switches_that_trap_only_together(write, names):
    result = examined(write, ALL_SHUT, plates(names), effort=0.4)
    assert set(kinds(result)) == {"trap"}


@pytest.mark.parametrize("names", ["abdfg", "abcdefg"])
def test_a_switch_that_can_be_forgotten_before_a_drop_behind_a_door_that_needs_three_others(write, quests, names):
    upper = room((-4, 4), (-2, 30), 8, -4) + slab((-4, 4), (-2, 18), 0, 4) + slab((-5, 5), (-3, 31), 4.5, 0.5)
    lower = slab((-4, 4), (24, 24.3), 4, 8, motion={"path": [[0, 0, -8.1]], "speed": 20, "switch": "a"})
    result = examined(write, upper, plates(names), door(15, ["d", "f", "g"]), lower, goal(0, 28, -4), effort=0.4)
    assert (set(kinds(result)), 'the switch "a"' in result.findings[0].text) == ({"trap"}, True)
    beyond = [{fact.subject for fact in state} for state in quests[0]._worst_states if len(state) > 3]
    assert min(beyond, key=len) - quests[0].explorer.context.subjects == {"switch:d", "switch:f", "switch:g"}


@pytest.mark.parametrize(
    ("side", "top", "rise", "thickness", "takes"),
    [(0, 4, -4.1, 4, False), (0, -0.1, 4.1, 4, True), (9, -0.1, 4.1, 4, True), (0, 0.3, -3, 0.3, True)],
    ids=["it opens", "it shuts ahead", "it shuts behind", "it sinks"],
)
def test_a_solid_takes_a_way_if_it_shuts_or_was_a_footing(write, quests, side, top, rise, thickness, takes):
    gate = slab((-4, 4), (5, 6.5), top, thickness, motion={"path": [[0, 0, rise]], "speed": 20, "switch": "a"})
    examined(write, hall(12), gate, plate(3, side, "a"), plate(-3, 0, "b"), effort=0.08)
    assert ("switch:a" in quests[0]._helping) == (not takes)


def test_a_gate_that_shuts_behind_takes_a_way_though_nobody_has_gone_back_through_it(write, quests):
    gate = slab((-4, 4), (5, 5.3), -0.1, 4, motion={"path": [[0, 0, 4.1]], "speed": 20, "switch": "a"})
    examined(write, hall(12), gate, plate(3, 9, "a"), plate(-3, 0, "b"))
    explorer = quests[0].explorer
    explorer.crossings.all = {key: one for key, one in explorer.crossings.all.items() if one.at[1] < 4.6}
    assert "switch:a" not in Combine(explorer, quests[0].interests)._helping


def test_a_switch_that_a_press_can_end_does_not_only_help(write, quests):
    examined(write, hall(8), plate(3, 0, "a", mode="toggle"), plate(-3, 0, "b"), door(6, "a"), effort=0.05)
    assert ("switch:a" in quests[0]._helping, "switch:b" in quests[0]._helping) == (False, True)


def beyond_a_switch(switch):
    """A roofed corridor with a switch across it, a drop, and then a door that needs the switch."""
    corridor = room((-2, 2), (-2, 20), 7, -4) + slab((-2, 2), (-2, 8), 0, 4) + slab((-3, 3), (-3, 21), 3.5, 0.5)
    gate = slab((-2, 2), (15, 15.3), 3, 7, motion={"path": [[0, 0, -7.1]], "speed": 20, "switch": "a"})
    return corridor + switch + gate + goal(0, 19, -4, radius=0.5)


@pytest.mark.parametrize(("left", "is_open"), [(-2, False), (-1.3, True)], ids=["wall to wall", "beside a slit"])
def test_what_lies_beyond_a_switch_that_the_bots_cannot_avoid_is_left_open_unless_nobody_can(write, left, is_open):
    """The bound lets a body through the slit, which is too narrow for the real one."""
    result = examined(write, beyond_a_switch(slab((left, 2), (6, 7), 3, 3, collide=False, switch="a")), effort=0.06)
    assert (kinds(result), ['by way of the switch "a"' in line for line in result.unchecked]) == ([], [True] * is_open)


def test_floor_that_a_switch_shuts_off_before_anyone_can_get_there_is_not_reached(write):
    """Supposing that the switch is avoided, the only way on is through the gate that it shuts."""
    switch = slab((-2, 2), (6, 7), 3.5, 3.5, collide=False, switch="a")
    corridor = room((-2, 2), (-2, 30), 7, -4) + slab((-2, 2), (-2, 8), 0, 4) + slab((-3, 3), (-3, 31), 3.5, 0.5)
    gate = slab((-2, 2), (22, 22.3), -4.1, 7, motion={"path": [[0, 0, 7.1]], "speed": 40, "switch": "a"})
    floor = examined(write, corridor, switch, gate, marker("gate", 0, 28, -4, level="ramps"), effort=0.04).floor
    assert set(floor.state[floor.position[:, 1] > 23]) == {UNREACHED}


def test_combinations_that_were_not_tried_leave_the_report_incomplete(write, monkeypatch):
    monkeypatch.setattr(traps, "WEIGHTS", replace(WEIGHTS, combination_ticks=1))
    level = hall(8) + plate(3, 0, "a", mode="toggle") + plate(-3, 3, "b", mode="toggle") + door(6, "a")
    assert any("each combination" in line for line in examined(write, level).unchecked)


@pytest.mark.parametrize(
    ("setter", "is_plain"),
    [
        (plate(0, 0, "c", needs=["a", "b"]), True),
        (plate(0, 0, "c", needs=["a", "b"], mode="toggle"), False),
        (plate(0, 0, "c", needs="a") + plate(0, 2, "c", needs="b"), False),
        (marker("key", 0, 0, 1, switch="c", needs="a", until="b"), False),
        (block("[[relay]]", switch="c", when=["a", "b"]), True),
        (block("[[relay]]", switch="c", when=["a", "b"], at_least=1), False),
        (block("[[relay]]", switch="c", when="a", unless="b"), False),
    ],
)
def test_a_switch_says_what_it_depends_on(write, setter, is_plain):
    level = level_of(write, hall(8), plate(3, 0, "a"), plate(-3, 0, "b"), setter, door(6, "c"))
    assert Simulation(level, USUAL).causes()["switch:c"][:2] == ({"switch:a", "switch:b"}, is_plain)
