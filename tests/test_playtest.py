import json

import pytest

from game.config.schema import Feel
from game.level.reader import find_level, read_level
from game.playtest.oracle import Oracle
from game.playtest.route import follow_route
from game.playtest.run import Job, judge
from game.playtest.watch import FaultWatcher
from game.sim.simulation import Simulation

from .kit import FLOOR, FORWARD, SPAWN, block, level_of, slab, tuned

COURSES = ["ramps", "mountain", "platforms", "climbing", "shaft"]


def yard(depth):
    """A floor with a hole 4 m square in it."""
    rim = [((-10, 10), (-10, 3)), ((-10, 10), (7, 10)), ((-10, -2), (3, 7)), ((2, 10), (3, 7))]
    return "".join(slab(x, y, 0, depth + 1) for x, y in rim) + slab((-2, 2), (3, 7), -depth)


def gap(width):
    course = block("[goal]", position=[0, 8 + width, 0]) + block("[[route]]", to=[0, 3, 0])
    course += block("[[route]]", to=[0, 6 + width, 0], do="jump") + block("[[route]]", to=[0, 8 + width, 0])
    return slab((-2, 2), (-2, 5)) + slab((-2, 2), (5 + width, 10 + width)) + course


@pytest.mark.parametrize("name", ["hub", *COURSES])
def test_a_shipped_level_is_clean_and_all_that_it_hides_can_be_reached(name):
    level, verdict = read_level(find_level(name)), judge(Job(find_level(name), Feel(), 0))
    count = len(level.collectibles)
    assert ([finding.text for finding in verdict.findings], verdict.notes) == ([], [])
    assert f"{count} of {count} collectibles" in verdict.summary
    assert sum(gem.secret for gem in level.collectibles) == 1


@pytest.mark.parametrize("name", COURSES)
def test_a_course_is_played_to_its_goal_with_a_players_controls_in_medal_time(name):
    level = read_level(find_level(name))
    sim = Simulation(level, Feel())
    for intent in follow_route(level, Feel(), detours=False).intents:
        sim.step(intent)
    assert (sim.progress.finished, sim.progress.respawns) == (True, 0)
    assert len(sim.progress.visited) == len(level.checkpoints) >= 5
    assert sim.progress.clock <= level.medals[1]


@pytest.mark.parametrize("name", COURSES)
@pytest.mark.parametrize(
    "changes",
    [
        {"move__speed": 6.0, "jump__height": 1.4, "simulation__tick_rate": 30},
        {"move__speed": 7.2, "jump__duration": 0.75, "move__acceleration": 35, "move__air_acceleration": 20},
    ],
)
def test_a_route_survives_small_changes_of_feel(name, changes):
    run = follow_route(read_level(find_level(name)), tuned(**changes).feel, detours=False)
    assert (run.failure and str(run.failure), run.end.progress.finished) == (None, True)


def test_too_low_a_jump_fails_in_platforms(command, write, tmp_path):
    status, out, _ = command(
        "playtest", "platforms", "--config", write("c.toml", "jump.height = 0.2"), "--out", tmp_path
    )
    assert (status, "platforms: fell short of waypoint" in out) == (1, True)


def test_a_trap_pit_and_an_impossible_gap_are_found_and_shown(command, write, tmp_path):
    pit, wide = write("pit.toml", 'name = "<b>"\n' + SPAWN + yard(4)), write("gap.toml", SPAWN + gap(9))
    status, out, err = command("playtest", pit, wide, "--out", tmp_path / "report")
    assert (status, "2/2" in err) == (1, True)
    assert "pit: a pit with no way out at" in out
    assert "gap: fell short of waypoint 2 at (0, " in out
    for level, recording in ((pit, "pit-1-pit.toml"), (wide, "gap-1-route.toml")):
        trace = command("simulate", level, "--input", tmp_path / "report" / recording)[1].splitlines()
        heights = [json.loads(line)["position"][2] for line in trace]
        assert heights[0] > -1.5 > heights[-1]
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert (page.count("<svg"), page.count('<circle class="finding"'), "&lt;b&gt;" in page) == (4, 4, True)


@pytest.mark.parametrize("level", [yard(1.2), gap(3), yard(4) + slab((-2, 2), (6.8, 7.2), 0.01, 4, climbable=True)])
def test_open_edges_and_holes_with_a_way_out_are_no_findings(write, level):
    verdict = judge(Job(write("l.toml", SPAWN + level), Feel(), 0))
    assert (verdict.findings, len(verdict.falls) > 0) == ([], True)


def test_a_slow_fall_off_a_ledge_is_a_way_out(write):
    tower = SPAWN + slab((-2, 2), (-2, 2), 0, 60) + slab((-2, 2), (2, 6), -6, 54)
    verdict = judge(Job(write("l.toml", tower), tuned(jump__duration=4).feel, 0))
    assert (verdict.findings, len(verdict.falls) > 0) == ([], True)


def test_a_spawn_over_nothing_is_found(write):
    verdict = judge(Job(write("l.toml", SPAWN + slab((30, 40), (30, 40))), Feel(), 0))
    assert [finding.kind for finding in verdict.findings] == ["spawn"]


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
    watch, state = FaultWatcher(sim.hero, Oracle(sim.world)), sim.hero.save()
    for state.position in places:
        sim.hero.restore(state)
        watch.note(FORWARD)
    assert [fault[1] for fault in watch.faults()] == [kind]


def test_a_short_soak_finds_nothing(command, tmp_path):
    assert command("soak", "--ticks", 18_000, "--out", tmp_path)[:2] == (0, "18,000 ticks, 0 faults\n")
