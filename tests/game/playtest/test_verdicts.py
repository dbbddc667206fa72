"""The guards that keep a verdict honest. Each test spoils one source of evidence, and the claim must go with it."""

import pytest

from controller import Intent
from game.playtest import examine as stages
from game.playtest.bots.pilot import Pilot
from game.playtest.bots.runner import moment_of
from game.playtest.bound import reach as bounds
from game.playtest.bound.flood import Flood
from game.playtest.context import Context
from game.playtest.search.graph import Node
from game.sim.markers import Markers
from game.sim.outlook import Ball, Influence
from tests.game.playtest.kit import START, USUAL, examined, far_side, goal, kinds, marker, played, room, yard
from tests.kit import block, level_of, slab

LITTLE = 0.02  # effort


@pytest.fixture
def clumsy(monkeypatch):
    """The bots can't jump, though a player can."""
    monkeypatch.setattr(Pilot, "_jump", Pilot.do)


@pytest.fixture
def forgetful(monkeypatch):
    """What the search hands over is not what it played."""
    orders = Node.orders
    monkeypatch.setattr(Node, "orders", lambda node: orders(node)[:3])


def reach_from_the_spawn(write, course, played=(), work=1e7):
    context = Context(level_of(write, course), USUAL)
    start = moment_of(context, 0)
    return bounds.Bound(context, lambda: None).reach(start, [start._replace(position=at) for at in played], work)


def test_a_finish_counts_only_if_it_plays_again_from_the_spawn(write, forgetful):
    result = examined(write, START, far_side(2), only_goal=True)
    assert (result.verdict, result.run, result.complete) == ("undecided", [], False)


def test_a_marker_is_reached_only_with_a_run(write, forgetful):
    result = examined(write, START, marker("collectible", 0, 3.5, 1))
    assert ([m.reached for m in result.markers], kinds(result), result.complete) == ([False], [], False)


def test_failing_to_finish_is_not_blocked(write, clumsy):
    result = examined(write, START, far_side(6), effort=LITTLE)
    assert (result.verdict, kinds(result), result.complete) == ("undecided", ["goal"], False)


def test_failing_to_get_a_gem_is_no_finding(write, clumsy):
    result = examined(write, START, marker("collectible", 0, 2, 3.2), effort=LITTLE)
    assert kinds(result) == []
    assert any("collectible 1" in line for line in result.unchecked)


def test_failing_to_get_out_is_no_trap(write, clumsy):
    result = examined(write, yard(1.2), effort=LITTLE)
    assert kinds(result) == []
    assert any("may be a trap" in line for line in result.unchecked)


def test_failing_to_leave_the_bounds_is_not_clean(write, clumsy):
    result = examined(
        write, room((-3, 3), (-3, 3), 1.2), slab((-3.2, 3.2), (-3.2, 3.2), 9, 10, bounds=True), effort=LITTLE
    )
    assert kinds(result) == []
    assert any("bounds" in line for line in result.unchecked)


def test_a_bound_that_play_has_left_rules_nothing_out(write):
    course = START + far_side(30)
    assert not reach_from_the_spawn(write, course, [(1, 3, 0)]).may_touch(0)
    assert reach_from_the_spawn(write, course, [(1, 3, 9)]).may_touch(0)


def test_the_search_holds_its_play_against_the_bound(write, monkeypatch):
    """This flood is too tight: it stops after the spawn's own floor."""
    monkeypatch.setattr(Flood, "_fallen", lambda flood, flights, distance: 0.5 - 100 * (distance > 1))
    result = examined(write, START, slab((-2, 2), (9, 12)), far_side(40), effort=LITTLE, only_goal=True)
    assert result.verdict == "undecided"


def test_a_bound_that_runs_out_of_work_rules_nothing_out(write):
    assert reach_from_the_spawn(write, START + far_side(30), work=100).is_open


def test_a_bound_that_gets_to_the_edge_of_its_lattice_rules_nothing_out(write, monkeypatch):
    course = slab((-2, 2), (-2, 60)) + goal(0, 58, 0)
    monkeypatch.setattr(bounds, "_LINES", (400,))
    assert reach_from_the_spawn(write, course).may_touch(0)


def test_a_fall_that_comes_round_again_rules_nothing_out(write):
    assert reach_from_the_spawn(write, block("[wrap]", size=[0, 0, 40]) + START + far_side(60, 9)).may_touch(0)


def test_a_part_that_does_not_say_what_it_does_rules_nothing_out(write, monkeypatch):
    monkeypatch.setattr(Markers, "influences", lambda _: [Influence(Ball((0, 3, 1), 1), "a wand", unknown=True)])
    assert reach_from_the_spawn(write, START + far_side(30)).may_touch(0)


def test_the_bound_goes_on_from_a_checkpoint_that_is_touched_in_passing(write):
    """The flag is on a ledge that is too high. A player who brushes it and then dies is up there."""
    ledge = slab((-2, 2), (4, 14), 3, 4) + goal(0, 12, 3, radius=0.5)
    assert not reach_from_the_spawn(write, slab((-2, 2), (-2, 4)) + ledge).may_touch(0)
    course = slab((-2, 2), (-2, 4)) + ledge + marker("checkpoint", 0, 4.3, 3, radius=2.5)
    assert reach_from_the_spawn(write, course).may_touch(0)


def test_the_respawn_key_is_no_way_to_the_goal_and_no_way_out(write):
    """Here the flag on the ledge can be brushed, but nothing can kill the player."""
    ledge = slab((-2, 2), (4, 14), 3, 4) + goal(0, 12, 3, radius=0.5) + marker("checkpoint", 0, 4.3, 3, radius=2.5)
    result = examined(write, room((-2, 2), (-2, 14), 9), ledge)
    assert (result.verdict, result.markers[0].reached) == ("blocked", True)


def test_every_checkpoint_is_tried_as_a_respawn(write):
    zone = slab((1.3, 3.3), (2, 4), 2, 2, deadly=True, collide=False)
    course = slab((-1, 1), (-1, 7)) + slab((1.2, 3.2), (2, 4)) + zone + goal(0, 6, 0) + marker("checkpoint", 1.9, 3, 0)
    result = examined(write, course)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert "checkpoint 1" in result.findings[0].text


def test_a_winning_recording_is_proof_and_the_search_goes_on_from_it(write, clumsy):
    pit = slab((-2, 8), (9, 12), 0, 6) + room((-2, 2), (13, 16), 4, -4) + goal(7, 11, 0)
    ahead = Intent((0.0, 1.0), sprint=True)
    win = [ahead] * 30 + [ahead._replace(jump=True)] * 36 + [Intent()] * 20 + [Intent((1.0, 0.0))] * 60
    assert played(level_of(write, START, pit), win).progress.finished
    result = examined(write, START, pit, proofs=[win], effort=0.05)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])


def test_running_out_of_effort_or_of_time_is_never_complete(write):
    stones = START + "".join(slab((-1, 1), (7 + 5 * n, 9 + 5 * n)) for n in range(30))
    assert any("effort ran out" in line for line in examined(write, stones, effort=0.001).unchecked)
    assert any("time ran out" in line for line in examined(write, stones, time_limit=1e-6).unchecked)


def test_a_level_that_is_mapped_coarsely_is_not_complete(write, monkeypatch):
    monkeypatch.setattr(stages, "usual_cell", lambda feel: 0.5)
    assert any("cells of 1 m" in line for line in examined(write, START).unchecked)
