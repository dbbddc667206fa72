"""The guards that keep a verdict honest. Each test spoils one source of evidence, and the claim must go with it."""

from dataclasses import replace

import pytest

from controller import Intent
from game.playtest import examine as stages
from game.playtest.bots.pilot import Pilot
from game.playtest.bots.runner import moment_of
from game.playtest.bound import reach as bounds
from game.playtest.bound.flood import Flood
from game.playtest.context import Context
from game.playtest.search import traps
from game.playtest.search.graph import FINISHED, Node, State
from game.playtest.watch import FaultWatcher
from game.sim.markers import Markers
from game.sim.outlook import Ball, Influence
from tests.game.playtest.kit import (
    DOOR,
    PLATE,
    START,
    USUAL,
    divided_room,
    examined,
    far_side,
    goal,
    kinds,
    marker,
    mesh,
    plate,
    played,
    room,
    yard,
)
from tests.kit import block, level_of, slab

pytestmark = pytest.mark.long

LITTLE = 0.02  # effort
SHUT = slab((-1, 1), (5, 5.2), 4, 4)  # It fills the opening of a divided room.


@pytest.fixture
def clumsy(monkeypatch):
    """The bots can't jump, though a player can."""
    monkeypatch.setattr(Pilot, "_jump", Pilot.do)


@pytest.fixture
def forgetful(monkeypatch):
    """What the search hands over is not what it played."""
    orders = Node.orders
    monkeypatch.setattr(Node, "orders", lambda node: orders(node)[:3])


def reach_from_the_spawn(write, course, played=(), work=1e7, velocity=(0, 0, 0)):
    context = Context(level_of(write, course), USUAL)
    start = moment_of(context, 0)._replace(velocity=velocity)
    return bounds.Bound(context, lambda: None).reach(start, [start._replace(position=at) for at in played], work)


def test_a_finish_counts_only_if_it_plays_again_from_the_spawn(write, forgetful):
    result = examined(write, START, far_side(2), only_goal=True)
    assert (result.verdict, result.run, result.complete) == ("undecided", [], False)


def test_a_marker_is_reached_only_with_a_run(write, forgetful):
    result = examined(write, START, marker("collectible", 0, 3.5, 1))
    assert ([m.reached for m in result.markers], kinds(result), result.complete) == ([False], [], False)


def test_a_gem_that_play_has_touched_is_never_out_of_reach(write, forgetful, monkeypatch):
    """The bound is wrong here, and the run is lost."""
    monkeypatch.setattr(stages._Examination, "_chase", lambda *_: (True, [0]))
    result = examined(write, START, marker("collectible", 0, 3.5, 1))
    assert (kinds(result), result.complete) == ([], False)


def test_failing_to_finish_is_not_blocked(write, clumsy):
    result = examined(write, START, far_side(6), effort=LITTLE)
    assert (result.verdict, kinds(result), result.complete) == ("undecided", ["goal"], False)
    assert result.findings[0].text.startswith("undecided")


def test_a_checkpoint_out_of_reach_blocks_only_a_locked_goal(write, clumsy):
    course = START + slab((-2, 2), (10, 16)) + marker("checkpoint", 0, 0, 30)
    verdicts = [
        examined(write, course, goal(0, 14, 0, locked=locked), effort=LITTLE).verdict for locked in (False, True)
    ]
    assert verdicts == ["undecided", "blocked"]


def test_a_later_stage_that_gets_to_the_goal_takes_the_finding_back(write, monkeypatch):
    monkeypatch.setattr(stages, "WEIGHTS", replace(stages.WEIGHTS, goal_share=0))
    early = []
    result = examined(write, START, far_side(2), on_verdict=lambda verdict, _: early.append(verdict))
    assert (early, result.verdict, kinds(result)) == (["undecided"], "finished", [])


@pytest.mark.parametrize("to", [[0, 3, 0], [0, 42, 0]], ids=["it ends early", "its bot falls"])
def test_a_route_that_gets_to_no_goal_is_a_finding(write, to):
    end = goal(0, -1, 30) if to[1] < 4 else ""
    result = examined(write, START, slab((-2, 2), (40, 44)), end, block("[[route]]", to=to), only_goal=True)
    assert ("route" in kinds(result), result.route) == (True, [])


@pytest.mark.parametrize("stage", ["roam", "improve_the_run"])
def test_a_fault_is_reported_whichever_stage_sees_it(write, monkeypatch, stage):
    """The stage that is named is left out, and the other one must report it."""
    monkeypatch.setattr(stages._Examination, stage, lambda _: None)
    monkeypatch.setattr(FaultWatcher, "faults", lambda _: [(1, "inside", "inside a solid", (0, 0, 0))])
    assert kinds(examined(write, START, far_side(2))) == ["inside"]


def test_failing_to_get_a_gem_is_no_finding(write, clumsy):
    result = examined(write, START, marker("collectible", 0, 2, 3.2), effort=LITTLE)
    assert kinds(result) == []
    assert any("collectible 1" in line for line in result.unchecked)


def test_failing_to_get_out_is_no_trap(write, clumsy):
    result = examined(write, yard(1.2), effort=LITTLE)
    assert kinds(result) == []
    assert any("may be a trap" in line for line in result.unchecked)


def test_a_gate_that_may_be_reached_is_a_way_out(write, clumsy):
    ledge = slab((-2, 2), (5.5, 7), -6.5, 1.5) + marker("gate", 0, 6.6, -5.2, level="hub")
    result = examined(write, yard(8), ledge, effort=LITTLE)
    assert (kinds(result), any("may be a trap" in line for line in result.unchecked)) == ([], True)


def test_a_trap_is_held_against_the_play_in_it(write, clumsy, monkeypatch):
    """This flood gets nowhere, though the bots have walked about."""
    monkeypatch.setattr(Flood, "spread", lambda flood, _: flood.height.put(flood._starts[0][0], 0))
    assert kinds(examined(write, yard(1.2), effort=LITTLE)) == []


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
    reach = reach_from_the_spawn(
        write, START + far_side(30) + slab((-99, 99), (-99, 99), 99, 199, bounds=True), work=100
    )
    assert (reach.may_touch(0), reach.may_reach([(0, 38, 0)]).all(), reach.may_leave_the_bounds()) == (True, True, True)


def test_a_flood_that_is_stopped_half_way_rules_nothing_out(write, monkeypatch):
    monkeypatch.setattr(bounds, "_LINE_WORK", 0)
    assert reach_from_the_spawn(write, START + far_side(4), work=500).may_touch(0)


def test_a_body_that_the_lattice_has_no_air_for_rules_nothing_out(write, monkeypatch):
    start = Flood.start
    monkeypatch.setattr(Flood, "start", lambda *given, **more: start(*given, **more) and False)
    assert reach_from_the_spawn(write, START + far_side(30)).may_touch(0)


def test_the_bound_keeps_the_speed_that_the_body_has(write):
    assert reach_from_the_spawn(write, START + far_side(16), velocity=(0, 30, 0)).may_touch(0)


def test_a_switch_that_play_has_worked_counts_even_if_the_bound_misses_it(write, clumsy, monkeypatch):
    spread = bounds.Bound._spread
    monkeypatch.setattr(bounds.Bound, "_spread", lambda *given: spread(*given)[:0])
    bridge = slab((-1, 1), (8, 20), -30, motion={"path": [[0, 0, 30]], "speed": 60, "switch": "a"})
    result = examined(write, slab((-4, 4), (-2, 4)), PLATE, bridge, far_side(16), effort=LITTLE, only_goal=True)
    assert result.verdict == "undecided"


@pytest.mark.parametrize("way", [PLATE + DOOR, marker("teleporter", 0, 3, 0, target=[0, 7, 0.02]) + SHUT])
def test_the_bound_goes_on_from_a_switch_and_from_a_teleporter(write, way):
    assert not reach_from_the_spawn(write, divided_room(-1, 1) + SHUT).may_touch(0)
    assert reach_from_the_spawn(write, divided_room(-1, 1) + way).may_touch(0)


@pytest.mark.parametrize(("y", "may"), [(3, True), (9, False)])
def test_the_bound_goes_through_a_teleporter_only_if_that_may_be_on(write, y, may):
    port = marker("teleporter", 0, 3, 0, target=[0, 7, 0.02], needs="a")
    assert reach_from_the_spawn(write, divided_room(-1, 1) + SHUT + port + plate(3, y, "a")).may_touch(0) == may


@pytest.mark.parametrize(
    ("more", "slope", "may"),
    [
        ({}, False, False),
        ({"climbable": True}, False, True),
        ({"rotation": [0, 40, 0]}, False, True),
        ({"motion": {"path": [[0, 0, -5]]}}, False, True),
        ({}, True, True),
    ],
    ids=["upright", "climbable", "tilted", "sinking", "beside a steep slope"],
)
def test_the_side_of_a_moving_box_is_no_way_up(write, more, slope, may):
    tower = slab((-1, 1), (4, 6), 6, 6, **{"motion": {"path": [[0.5, 0, 0]], "speed": 0.1}} | more)
    wedge = mesh(write, [(-1, 3.9, 3), (1, 3.9, 3), (1, 3, 6), (-1, 3, 6)][::-1]) * slope
    course = START + tower + wedge + slab((-2, 2), (7, 12), 7, 0.5) + goal(0, 11, 7, radius=0.5)
    step = slab((-2, -1), (2, 4), 1.5, 1.5) * slope
    assert reach_from_the_spawn(write, course + step).may_touch(0) == may


def test_a_bound_that_gets_to_the_edge_of_its_lattice_rules_nothing_out(write, monkeypatch):
    course = slab((-2, 2), (-2, 60)) + goal(0, 58, 0)
    monkeypatch.setattr(bounds, "_LINES", (400,))
    assert reach_from_the_spawn(write, course).may_touch(0)


def test_a_fall_that_comes_round_again_rules_nothing_out(write):
    assert reach_from_the_spawn(write, block("[wrap]", size=[0, 0, 40]) + START + far_side(60, 9)).may_touch(0)


def test_a_floor_that_comes_round_again_rules_nothing_out(write):
    course = block("[wrap]", size=[20, 0, 0]) + slab((-10, 10), (-2, 4)) + far_side(60, 9)
    assert reach_from_the_spawn(write, course).may_touch(0)


def test_a_part_that_does_not_say_what_it_does_rules_nothing_out(write, monkeypatch):
    monkeypatch.setattr(Markers, "influences", lambda _: [Influence(Ball((0, 3, 1), 1), "a wand", unknown=True)])
    assert reach_from_the_spawn(write, START + far_side(30)).may_touch(0)


def test_the_bound_goes_on_from_a_checkpoint_that_is_touched_in_passing(write):
    """The flag is on a ledge that is too high. A player who brushes it and then dies is up there."""
    ledge = slab((-2, 2), (4, 14), 3, 4) + goal(0, 12, 3, radius=0.5)
    assert not reach_from_the_spawn(write, slab((-2, 2), (-2, 4)) + ledge).may_touch(0)
    course = slab((-2, 2), (-2, 4)) + ledge + marker("checkpoint", 0, 4.3, 3, radius=2.5)
    assert reach_from_the_spawn(write, course).may_touch(0)


@pytest.mark.parametrize(
    "death",
    [
        slab((1, 2), (-2, -1), 0.1, 0.2, deadly=True),
        slab((-2, 2), (-2, -1), 0.5, 0.5, motion={"path": [[0, -0.9, 0]], "speed": 2}),
    ],
    ids=["spikes", "a crusher"],
)
def test_any_way_to_die_leads_to_such_a_checkpoint(write, death):
    ledge = slab((-2, 2), (4, 14), 3, 4) + goal(0, 12, 3, radius=0.5) + marker("checkpoint", 0, 4.3, 3, radius=2.5)
    assert reach_from_the_spawn(write, room((-2, 2), (-2, 14), 9) + ledge + death).may_touch(0)


def test_the_respawn_key_is_no_way_to_the_goal_and_no_way_out(write, brief):
    """Here the flag on the ledge can be brushed, but nothing can kill the player."""
    ledge = slab((-2, 2), (4, 14), 3, 4) + goal(0, 12, 3, radius=0.5) + marker("checkpoint", 0, 4.3, 3, radius=2.5)
    result = examined(write, room((-2, 2), (-2, 14), 9), ledge)
    assert (result.verdict, result.markers[0].reached) == ("blocked", True)


def test_every_checkpoint_is_tried_as_a_respawn(write, brief):
    zone = slab((1.3, 3.3), (2, 4), 2, 2, deadly=True, collide=False)
    course = slab((-1, 1), (-1, 7)) + slab((1.2, 3.2), (2, 4)) + zone + goal(0, 6, 0) + marker("checkpoint", 1.9, 3, 0)
    result = examined(write, course)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert "checkpoint 1" in result.findings[0].text


ISLAND = slab((4, 16), (-2, 10), -6) + marker("checkpoint", 15, 9, -6, radius=0.3)
"""Without its flag, falling off it is a way out."""


def test_a_checkpoint_is_tried_before_the_goal_too(write, brief):
    assert kinds(examined(write, START, far_side(2), ISLAND)) == ["trap"]


def test_a_checkpoint_that_was_tried_only_after_the_goal_is_named(write, brief, monkeypatch):
    def try_after_the_goal(hunter):
        key, arrivals = (0, State(frozenset([FINISHED]), frozenset())), hunter._explorer.arrivals
        arrivals[key] = next(node for node in arrivals.values() if node.moment.place)
        hunter._arrivals = {key}

    monkeypatch.setattr(traps.Traps, "_try_respawns", try_after_the_goal)
    assert "checkpoint 1 was not tried as a respawn" in examined(write, START, far_side(2), ISLAND).unchecked


def test_a_door_that_a_respawn_may_open_again_is_no_trap(write, brief, clumsy):
    door = slab((-1, 1), (5, 5.3), -0.2, 4, motion={"path": [[0, 0, 4.2]], "speed": 20, "switch": "a"})
    spikes = slab((-4, -3), (0, 1), 2.6, 0.2, deadly=True, collide=False)
    result = examined(write, divided_room(-1, 1), PLATE, door, spikes, effort=LITTLE)
    assert (kinds(result), any("may be a trap" in line for line in result.unchecked)) == ([], True)


def test_a_checkpoint_that_was_not_tried_is_named(write, monkeypatch):
    monkeypatch.setattr(traps.Traps, "_try_respawns", lambda _: None)
    assert "checkpoint 1 was not tried as a respawn" in examined(write, START, marker("checkpoint", 0, 3, 0)).unchecked


def test_a_winning_recording_is_proof_and_the_search_goes_on_from_it(write, brief, clumsy):
    pit = slab((-2, 8), (9, 12), 0, 6) + room((-2, 2), (13, 16), 4, -4) + goal(7, 11, 0)
    ahead = Intent((0.0, 1.0), sprint=True)
    win = [ahead] * 30 + [ahead._replace(jump=True)] * 36 + [Intent()] * 20 + [Intent((1.0, 0.0))] * 60
    assert played(level_of(write, START, pit), win).progress.finished
    result = examined(write, START, pit, proofs=[win], effort=0.05)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])


def test_running_out_of_effort_or_of_time_is_never_complete(write, brief):
    stones = START + "".join(slab((-1, 1), (7 + 5 * n, 9 + 5 * n)) for n in range(30))
    unchecked = "\n".join(examined(write, stones, effort=0.001).unchecked)
    assert "effort ran out while mapping" in unchecked
    assert "effort ran out before each place was visited" in unchecked
    assert any("time ran out" in line for line in examined(write, stones, time_limit=1e-6).unchecked)


def pits(depth):
    ends = slab((-9, 9), (-2, 3), 0, depth + 1) + slab((-9, 9), (7, 8), 0, depth + 1)
    between = "".join(slab(x, (3, 7), 0, depth + 1) for x in ((-9, -7), (-3, 3), (7, 9)))
    return ends + between + slab((-9, 9), (3, 7), -depth)


def test_more_traps_than_are_listed_is_not_complete(write, brief, monkeypatch):
    monkeypatch.setattr(traps, "_MOST_TRAPS", 1)
    result = examined(write, pits(4))
    assert (kinds(result), any("more than 1 traps" in line for line in result.unchecked)) == (["trap"], True)


def test_more_doubts_than_are_listed_are_counted(write, clumsy, monkeypatch):
    monkeypatch.setattr(traps, "_MOST_TRAPS", 1)
    assert any("traps in 1 more" in line for line in examined(write, pits(1.2), effort=LITTLE).unchecked)


def test_more_ways_out_of_the_bounds_than_are_listed_is_not_complete(write, brief, monkeypatch):
    monkeypatch.setattr(stages, "_MOST_EXITS", 1)
    result = examined(write, slab((-30, 30), (-1, 1)), slab((-15, 15), (-99, 99), 99, 999, bounds=True))
    assert (kinds(result), any("more ways out" in line for line in result.unchecked)) == (["bounds"], True)


def test_a_level_that_is_mapped_coarsely_is_not_complete(write, monkeypatch):
    monkeypatch.setattr(stages, "usual_cell", lambda feel: 0.5)
    assert any("cells of 1 m" in line for line in examined(write, START).unchecked)


@pytest.mark.parametrize(
    ("place", "more", "is_passed"),
    [((0, 5, 0), {}, False), ((0, 5, 0), {"locked": True}, True), ((2.4, 5, 0), {"radius": 5}, True)],
    ids=["in the way", "locked", "behind a wall"],
)
def test_the_bound_takes_the_goal_for_a_barrier_only_where_touching_it_ends_the_run(write, place, more, is_passed):
    corridor = room((-1, 1), (-2, 14), 3) + slab((-2, 2), (-3, 15), 3, 0.5) + marker("checkpoint", 0, 13, 0)
    context = Context(level_of(write, corridor, goal(*place, **{"radius": 2.5, **more})), USUAL)
    start = moment_of(context, 0.0)
    reach = bounds.Bound(context, lambda: None, context.targets[0]).reach(start, [], 1e7)
    assert (reach.is_open, reach.may_reach([(0, 12, 0)]).all()) == (False, is_passed)


def test_a_death_that_was_played_without_the_checkpoint_is_no_way_out_with_it(write, brief):
    """The bots step off the ledge into the lava while they map it, and get back to the spawn."""
    ledge = slab((4, 14), (-2, 4), -6) + marker("checkpoint", 9, 3, -6, radius=0.5)
    assert kinds(examined(write, START, far_side(2), ledge, slab((-9, 24), (-9, 14), -12, deadly=True))) == ["trap"]


def test_a_switch_that_the_bound_avoids_opens_no_door(write):
    context = Context(level_of(write, divided_room(-1, 1), PLATE, DOOR), USUAL)
    start = moment_of(context, 0.0)
    reaches = [
        bounds.Bound(context, lambda: None, avoids).reach(start, [], 1e7) for avoids in (None, context.targets[1])
    ]
    assert [reach.may_touch(0) for reach in reaches] == [True, False]
