"""The mountain's short ways, which its route leaves out."""

from dataclasses import replace

import pytest

from controller import Intent
from game.config.schema import Feel
from game.level.model import Waypoint
from game.playtest.route import follow_route
from game.sim.simulation import Order, Simulation
from tests.kit import shipped


def jumps(*points):
    return [Waypoint(point, do="jump") for point in points]


GOAT_STEPS = [
    Waypoint((38, -79.5, 36)),
    *jumps((37.6, -75.6, 37), (35.4, -72.8, 38.1), (37.6, -70, 39.2), (39.8, -67.3, 40.3), (37.4, -64.6, 41.4)),
    *jumps((34.4, -62.8, 42.5), (35.6, -59.6, 43.6), (34, -56.6, 44.8), (34, -52.6, 46)),
]
BRIDGE = [
    Waypoint((30, -48.6, 46)),
    Waypoint((22.4, -49.5, 45.6)),
    *jumps((16.7, -50.3, 45.4), (8.1, -51.4, 45.7), (0.8, -52.3, 46.6)),
    Waypoint((-12, -54, 48)),
]
UPDRAFT = [
    Waypoint((-30, -55, 48)),
    Waypoint((-38.5, -56, 48.25), air=True),
    Waypoint((-38.5, -56, 64), air=True),
    Waypoint((-49.5, -57.5, 69)),
]
CHUTE = [Waypoint((-56.2, -54.4, 69.1)), Waypoint((-58.3, -48, 68.2)), Waypoint((-49.5, 49, 43))]
LOOSE_HOLDS = [Waypoint((-49, 61.5, 43)), Waypoint((-49, 66, 64), do="climb")]


@pytest.fixture(scope="module")
def mountain():
    return shipped("mountain")


def sprint(level, route):
    run = follow_route(replace(level, route=tuple(w._replace(sprint=True) for w in route)), Feel(), detours=False)
    assert (run.failure and str(run.failure), run.end.progress.finished) == (None, True)
    return run.end.progress


def test_the_short_ways_win_gold_and_meet_the_trail_at_checkpoints(mountain):
    ridge = mountain.route[[waypoint.to[:2] for waypoint in mountain.route].index((-46, 73)) :]
    progress = sprint(mountain, [*GOAT_STEPS, *BRIDGE, *UPDRAFT, *CHUTE, *LOOSE_HOLDS, *ridge])
    assert progress.clock <= mountain.medals[0]
    junctions = {(34, -48), (-12, -54), (-54, -58), (-51, 52), (-46, 73)}
    assert junctions <= {mountain.checkpoints[number].position[:2] for number in progress.visited}


def test_sprinting_along_the_route_is_too_slow_for_gold(mountain):
    assert sprint(mountain, mountain.route).clock > 1.1 * mountain.medals[0]


def test_the_chute_throws_a_player_who_holds_forward_across_the_ravine(mountain):
    sim = Simulation(mountain, Feel())
    sim.play(Order(teleport=(-56, -55, 69.1)))
    for _ in range(8 * 60):
        sim.step(Intent((0, 1), 18 if sim.hero.position[1] < -30 else -10))
    _, y, z = sim.hero.position
    assert (sim.progress.respawns, y > 44, z) == (0, True, pytest.approx(43, abs=0.1))
