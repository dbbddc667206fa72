"""No miss in a shipped course costs more than a few seconds."""

from math import dist

import pytest

from controller import Intent
from game.config.schema import Feel
from game.sim.simulation import Order, Simulation
from tests.kit import sampled, shipped, shipped_route

MOST_SECONDS = 6.5  # from a miss until the player is back where it happened, with no sprint that the route lacks
LONGEST_FALL = 4.0
NEAR = 2.5  # metres


def fall_from(sim, place):
    """How long a body that is let go there takes to respawn or to come to rest, and where it then is."""
    sim.play(Order(teleport=place))
    for tick in range(round(LONGEST_FALL / sim.dt)):
        sim.step(Intent())
        if "respawn" in sim.events or (sim.hero.motor.grounded and tick):
            break
    return tick * sim.dt, sim.hero.position


@pytest.mark.parametrize("name", sampled(["ramps", "mountain", "platforms", "climbing", "frostworks"], ["ramps"]))
def test_falling_short_of_any_jump_costs_only_a_few_seconds(name):
    level = shipped(name)
    sim, probe, path, costs, takeoff = Simulation(level, Feel()), Simulation(level, Feel()), [], {}, None
    for tick, intent in enumerate(shipped_route(name).intents):
        sim.step(intent)
        path.append(sim.hero.position)
        if "jump" in sim.events:
            takeoff, before = tick, sim.save()
        elif takeoff and sim.hero.motor.grounded:
            probe.restore(before)
            seconds, end = fall_from(probe, path[(takeoff + tick) // 2])
            passed = [earlier for earlier, point in enumerate(path) if dist(point, end) < NEAR]
            costs[path[takeoff]] = seconds + (takeoff - passed[-1]) * sim.dt if passed else float("inf")
            takeoff = None
    assert costs
    assert {place: cost for place, cost in costs.items() if cost > MOST_SECONDS} == {}


@pytest.mark.long
def test_no_wall_takes_more_than_a_few_seconds_from_its_flag():
    sim, climbed, longest = Simulation(shipped("climbing"), Feel()), 0, 0
    for intent in shipped_route("climbing").intents:
        sim.step(intent)
        climbed = 0 if "checkpoint" in sim.events else climbed + (sim.hero.mode == "climb")
        longest = max(longest, climbed)
    assert 0 < longest * sim.dt < MOST_SECONDS
