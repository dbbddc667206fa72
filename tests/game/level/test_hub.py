"""The hub's puzzles can't be skipped, and its gates are easy to find."""

from math import atan2, degrees

import pytest

from controller import Intent
from game.config.schema import Feel
from game.sim.simulation import Order, Simulation
from tests.kit import shipped


@pytest.fixture(scope="module")
def hub():
    return shipped("hub")


def play(hub, start, seconds, intent):
    sim, events = Simulation(hub, Feel()), set()
    sim.play(Order(teleport=start))
    for tick in range(round(seconds / sim.dt)):
        sim.step(intent(sim, tick))
        events.update(sim.events)
    return sim, events


def test_every_gate_is_in_the_first_view_of_a_4_by_3_window(hub):
    x, y, _ = hub.spawn.position
    behind = 5
    assert max(abs(degrees(atan2(gate.position[0] - x, gate.position[1] - y + behind))) for gate in hub.gates) < 39


@pytest.mark.parametrize("sprint", [False, True])
def test_the_timed_door_takes_a_sprint(hub, sprint):
    _, events = play(
        hub, (12, -21, 0.25), 6, lambda sim, tick: Intent((0, 1) if tick > 9 else (0, 0), 90, sprint=sprint)
    )
    assert ("teleport" in events) == sprint


def test_the_house_stays_locked_without_the_key(hub):
    sim, events = play(hub, (13, -11, 0.05), 3, lambda *_: Intent((0, 1), -90))
    assert "locked" in events and sim.hero.position[0] < 15.7


@pytest.mark.parametrize("dash", [False, True])
def test_the_practice_gap_takes_a_dash(hub, dash):
    def intent(sim, tick):
        y = sim.hero.position[1]
        return Intent((0, 1), jump=y > -8.6, sprint=not dash, dash=dash and y > -6.4)

    sim, _ = play(hub, (-22, -13, 2.25), 2.2, intent)
    assert (sim.hero.position[2] > 2) == dash
