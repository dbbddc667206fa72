from dataclasses import replace

import pytest

from game.config.schema import Feel
from game.playtest.finish import can_finish
from game.playtest.oracle import Oracle
from game.playtest.route import follow_route
from game.playtest.watch import FaultWatcher
from game.sim.simulation import Simulation
from tests.kit import FLOOR, FORWARD, block, level_of, sampled, shipped, shipped_route, slab, tuned

COURSES = ["ramps", "mountain", "platforms", "climbing", "shaft", "frostworks"]


def gap(width):
    course = block("[goal]", position=[0, 8 + width, 0]) + block("[[route]]", to=[0, 3, 0])
    course += block("[[route]]", to=[0, 6 + width, 0], do="jump") + block("[[route]]", to=[0, 8 + width, 0])
    return slab((-2, 2), (-2, 5)) + slab((-2, 2), (5 + width, 10 + width)) + course


@pytest.mark.parametrize("name", sampled(["hub", *COURSES], ["ramps", "shaft"]))
def test_a_shipped_route_leads_to_all_that_its_level_hides(name):
    level = shipped(name)
    run = shipped_route(name, detours=True)
    assert (run.failure, run.missed_detours, len(run.end.progress.collected)) == (None, [], len(level.collectibles))
    assert sum(gem.secret for gem in level.collectibles) == 1


@pytest.mark.parametrize("name", sampled(["ramps", "shaft"], ["ramps"]))
def test_a_course_is_finished_without_its_route(name):
    level = replace(shipped(name), route=())
    finish, sim = can_finish(level, Feel()), Simulation(level, Feel())
    for intent in finish.intents:
        sim.step(intent)
    assert (finish.verdict, sim.progress.finished, sim.progress.clock) == ("finished", True, finish.seconds)


@pytest.mark.parametrize("name", sampled(COURSES, ["ramps", "climbing"]))
def test_a_course_is_played_to_its_goal_with_a_players_controls_in_medal_time(name):
    level = shipped(name)
    sim = Simulation(level, Feel())
    for intent in shipped_route(name).intents:
        sim.step(intent)
    assert (sim.progress.finished, sim.progress.respawns) == (True, 0)
    assert len(sim.progress.visited) == len(level.checkpoints) >= 5
    assert sim.progress.clock <= level.medals[1]


@pytest.mark.parametrize("name", sampled(COURSES, ["ramps"]))
@pytest.mark.parametrize(
    "changes",
    [
        {"move__speed": 6.0, "jump__height": 1.4, "simulation__tick_rate": 30},
        {"move__speed": 7.2, "jump__duration": 0.75, "move__acceleration": 35, "move__air_acceleration": 20},
    ],
)
def test_a_route_survives_small_changes_of_feel(name, changes):
    run = follow_route(shipped(name), tuned(**changes).feel, detours=False)
    assert (run.failure and str(run.failure), run.end.progress.finished) == (None, True)


def test_too_low_a_jump_fails_in_ramps():
    run = follow_route(shipped("ramps"), tuned(jump__height=0.2).feel, detours=False)
    assert str(run.failure).startswith("fell short of waypoint")


@pytest.mark.parametrize(("width", "crossed"), [(6.9, True), (7.9, False)])
def test_the_routes_bot_uses_coyote_time(write, width, crossed):
    assert follow_route(level_of(write, gap(width)), Feel(), detours=False).end.progress.finished == crossed


@pytest.mark.parametrize(
    ("places", "kind"),
    [
        ([(0.01 * (tick % 2), 0, 0.001) for tick in range(12)], "shaking"),
        ([(0, 0, -0.1)], "inside"),
        ([(0, 0, 1), (0, 0, -4)], "through"),
    ],
)
def test_the_watch_sees_a_planted_fault(write, places, kind):
    sim = Simulation(level_of(write, FLOOR), Feel())
    sim.step(FORWARD)
    sim.step(FORWARD)
    watch = FaultWatcher(sim.hero, Oracle(sim.world))
    for place in places:
        sim.hero.motor.position = place
        watch.note(FORWARD)
    assert [fault[1] for fault in watch.faults()] == [kind]


@pytest.mark.parametrize(("levels", "ticks"), [(["ramps"], 1500), pytest.param([], 18_000, marks=pytest.mark.long)])
def test_a_short_soak_finds_nothing(command, tmp_path, levels, ticks):
    assert command("soak", *levels, "--ticks", ticks, "--out", tmp_path)[:2] == (0, f"{ticks:,} ticks, 0 faults\n")
