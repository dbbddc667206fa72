"""The search, on small levels whose truth is known."""

from math import dist

import numpy as np
import pytest

from game.playtest.context import Context
from game.playtest.finish import can_finish
from game.playtest.floor_map import OUT_OF_RANGE, ROOF, SEALED, TRAPPED
from game.playtest.jobs import Pool
from game.playtest.search import judge
from game.playtest.search.crossings import Crossings
from game.playtest.survey.arrays import areas_and_centroids, components, cut
from game.playtest.survey.surveyor import survey
from game.sim.reach import longest_gap
from tests.game.playtest.kit import (
    DOOR,
    PLATE,
    START,
    USUAL,
    divided_room,
    examined,
    far_side,
    flat,
    goal,
    kinds,
    marker,
    mesh,
    played,
    room,
    yard,
)
from tests.kit import block, level_of, slab, solid, tuned

BRIDGE = slab((-1, 1), (4, 18), -30, motion={"path": [[0, 0, 30]], "speed": 15, "switch": "a"})
TOWER = slab((-2, 2), (4, 10), 8, 9) + goal(0, 8, 8)
ONCE_UP = {"path": [[0, 0, 7.8]], "speed": 1, "switch": "a"}
LIFT_ROOM = slab((-5, 5), (-4, 4)) + TOWER
STEPS = "".join(slab((-1.5, 1.5), (6 + 5 * n, 9 + 5 * n), crumble={"after": 0.8, "back": 3}) for n in range(3))

FINISHABLE = {
    "a late jump": START + far_side(7.2),
    "a high ledge": START + far_side(0, 1.55, thickness=3),
    "a long drop": START + far_side(13, -14),
    "a narrow door": divided_room(1.1, 1.9),
    "a crawl": divided_room(-3, -1.8, 1.1),
    "a window": divided_room(1, 2.4, 3.2) + slab((1, 2.4), (5, 5.2), 1.2, 1.2),
    "a thin beam": START + slab((0.21, 0.36), (4, 20)) + far_side(16),
    "small posts": START + "".join(slab((0.3, 0.7), (y, y + 0.4)) for y in (8, 12, 16)) + far_side(16),
    "a pad": START + marker("pad", 0, 2.5, 0, velocity=[0, 3, 22]) + slab((-2, 2), (7, 12), 6) + goal(0, 10, 6),
    "a climb": START + slab((-2, 2), (4, 10), 8, 9, climbable=True) + goal(0, 8, 8),
    "a ferry": START + slab((-1, 1), (5, 7), motion={"path": [[0, 20, 0]], "speed": 5}) + far_side(24),
    "a lift": START + slab((2.2, 4.2), (2, 6), motion={"path": [[0, 0, 8]], "speed": 2}) + TOWER,
    "a door and its switch": divided_room(-1, 1) + PLATE + DOOR,
    "a bridge and its switch": slab((-4, 4), (-2, 4)) + PLATE + BRIDGE + far_side(14),
    "a lift that its switch sends off": LIFT_ROOM + PLATE + slab((-1, 1), (2, 4), 0.2, 0.2, motion=ONCE_UP),
    "a ferry that its switch sends off": slab((-4, 4), (-2, 4))
    + PLATE
    + slab((-1, 1), (4, 7), motion={"path": [[0, 20, 0]], "speed": 2, "switch": "a"})
    + far_side(23),
    "crumbling floors": START + STEPS + far_side(18),
    "a floor that must crumble": room((-2, 2), (-2, 2), 9, -5)
    + slab((-2, 2), (-2, 2), crumble={"after": 1, "back": 3})
    + goal(0, 0, -5),
    "a bounce": START + slab((-2, 2), (9, 15), -8, bounce=1) + far_side(18, -2),
    "an updraft": START + solid(size=[3, 3, 10], position=[0, 2.5, 4], collide=False, wind=[0, 0, 60]) + TOWER,
    "a belt's speed": slab((-2, 2), (-2, 4), belt=[0, 5, 0]) + far_side(9),
    "ice": slab((-2, 2), (-14, 4), friction=0.1) + far_side(6.5, friction=0.1),
    "lava": slab((-2, 2), (-2, 4)) + slab((-2, 2), (4, 8), deadly=True) + far_side(4),
    "a repeat": block("[wrap]", size=[0, 0, 30]) + START + far_side(3, 9),
    "flags in the right order": START
    + slab((-2, 2), (4, 20), -4)
    + marker("checkpoint", 0, 2.5, 0, radius=0.5)
    + marker("checkpoint", 0, 18, -4)
    + goal(0, 10, -4, locked=True),
    "the level's own jump": block("[settings]", **{"jump.height": 4}) + START + far_side(0, 3.8, thickness=5),
}


@pytest.mark.parametrize("name", FINISHABLE)
def test_a_level_is_finished_by_a_run_that_plays_from_the_spawn(write, name):
    level = level_of(write, FINISHABLE[name])
    finish = can_finish(level, USUAL)
    assert (finish.verdict, played(level, finish.intents).progress.finished) == ("finished", True), finish.text


@pytest.mark.parametrize(
    ("changes", "course"),
    [
        ({"jump__coyote_time": 0}, START + far_side(6.2)),
        ({"simulation__tick_rate": 30}, START + far_side(7)),
        ({"move__acceleration": 6, "move__air_acceleration": 0}, slab((-2, 2), (-8, 4)) + far_side(6.8)),
        ({"move__air_acceleration": 0}, START + slab((-0.5, 0.5), (7, 8)) + slab((-0.5, 0.5), (11, 12)) + far_side(9)),
        ({"jump__height": 5, "jump__duration": 3}, START + far_side(24, 2)),
        ({"body__radius": 0.12, "body__height": 0.4}, divided_room(1.1, 1.5, 0.5)),
        ({"body__radius": 1, "body__height": 4}, START + far_side(7)),
    ],
)
def test_other_feels_are_played_to_their_limits(write, changes, course):
    assert can_finish(level_of(write, course), tuned(**changes).feel).verdict == "finished"


BLOCKED = {
    "a gap": (START + far_side(52), (0, 4, 0), "a gap of 52.0 m"),
    "a gap that is a little too wide": (START + far_side(9.5), (0, 4, 0), "a gap of 9.5 m"),
    "a wall": (START + far_side(0, 2.2, thickness=4), (0, 4, 1), "a top 2.2 m up"),
    "a door with its switch behind it": (
        divided_room(-1, 1) + DOOR + PLATE.replace("[3, -1,", "[3, 8,"),
        (0, 5, 0),
        'it waits for the switch "a", which box (level.toml, line',
    ),
    "a deadly curtain": (
        room((-4, 4), (-2, 10)) + slab((-4, 4), (5, 6), 4, 4, deadly=True, collide=False) + goal(0, 9, 0, radius=1),
        (0, 5.5, 0),
        "kills the player",
    ),
}


@pytest.mark.parametrize("name", BLOCKED)
def test_what_stops_the_player_is_named(write, name):
    course, place, words = BLOCKED[name]
    finish = can_finish(level_of(write, course), USUAL)
    assert (finish.verdict, words in finish.text, bool(finish.intents)) == ("blocked", True, True), finish.text
    assert dist(finish.position, place) < 4.5


@pytest.mark.long
@pytest.mark.parametrize(
    ("course", "words"), [(START + far_side(7.8), "a gap of 7.8 m"), (divided_room(1, 1.55), "is in the way")]
)
def test_what_is_only_just_impossible_is_named_too_but_left_undecided(write, course, words):
    finish = can_finish(level_of(write, course), USUAL, effort=0.02)
    assert (finish.verdict, words in finish.text) == ("undecided", True), finish.text


def test_the_gap_that_is_named_is_the_one_after_the_easy_jumps(write):
    stones = "".join(slab((-1, 1), (7 + 5 * n, 9 + 5 * n)) for n in range(3))
    finish = can_finish(level_of(write, START, stones, far_side(45)), USUAL)
    assert (finish.verdict, "a gap of 30.0 m" in finish.text) == ("blocked", True), finish.text


def test_the_best_try_falls_short_by_what_the_gap_has_too_much(write):
    text = can_finish(level_of(write, START + far_side(10)), USUAL).text
    assert float(text.split("fell ")[1].split()[0]) == pytest.approx(10 - longest_gap(USUAL, sprint=True), abs=0.5)


def test_too_little_effort_is_undecided_and_never_clean(write, stages):
    stones = "".join(slab((-1, 1), (7 + 5 * n, 9 + 5 * n)) for n in range(30))
    result = examined(write, START, stones, far_side(153), effort=0.001)
    assert (result.verdict, kinds(result), result.complete) == ("undecided", ["goal"], False)


def test_a_pit_is_a_trap_and_its_recording_ends_in_it(write):
    result = examined(write, yard(4), goal(5, 0, 0))
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert played(result.level, result.findings[0].orders).hero.position[2] == pytest.approx(-4, abs=0.05)
    assert result.floor.area[result.floor.state == TRAPPED].sum() == pytest.approx(16, abs=2)


@pytest.mark.parametrize(
    "way_out",
    [
        slab((-2, -1), (3, 4), -2.7) + slab((1, 2), (3, 4), -1.4, 0.2),
        slab((-2, 2), (6.8, 7.2), 0.01, 4, climbable=True),
        marker("pad", 1, 6, -4, velocity=[0, 0, 18], radius=0.5),
        slab((-2, -1.5), (3, 3.5), -3.9, 0.2, deadly=True),
    ],
)
def test_a_pit_with_a_way_out_is_no_trap(write, stages, way_out):
    result = examined(write, yard(4), way_out)
    assert (result.verdict, kinds(result), result.complete) == ("no goal", [], True)


@pytest.mark.parametrize("y", [3.5, 4.5, 5.5, 6.5, 7.5, 8.5])
def test_a_trap_is_found_though_the_goal_lies_by_the_way_to_it(write, stages, y):
    result = examined(write, slab((-3, 3), (-3, 10)), goal(0, y, 0, radius=1.3), room((7, 13), (-2, 10), 4, -8))
    assert kinds(result) == ["trap"]


def test_a_pit_behind_a_goal_that_fills_the_way_is_no_trap(write, stages):
    corridor = room((-1, 1), (-2, 14), 7, -4) + slab((-1, 1), (-2, 8), 0, 4) + slab((-2, 2), (-3, 15), 3, 0.5)
    result = examined(write, corridor, goal(0, 5, 0, radius=2.5), marker("checkpoint", 0, 12, -4, radius=0.5))
    assert (kinds(result), result.complete) == ([], True)


BEYOND_THE_GOAL = slab((-3, 3), (-3, 10)) + goal(0, 5.95, 0, radius=0.82) + slab((13, 20.26), (-2, 10), -8.75)
BEYOND_THE_GOAL += marker("checkpoint", 16.84, 2.61, -8.75, radius=1.57)


@pytest.mark.long
@pytest.mark.parametrize("most", [1, 4])
def test_a_run_up_that_passes_through_the_goal_is_varied(write, stages, monkeypatch, most):
    monkeypatch.setattr(judge, "_MOST_TAINTED", most)
    assert kinds(examined(write, BEYOND_THE_GOAL, effort=0.3, seed=286)) == ["trap"]


def test_a_trap_that_the_bots_reach_only_by_way_of_an_avoidable_goal_is_left_open(write, stages):
    """The bound lets a body through the slit beside the goal, which is too narrow for the real one."""
    corridor = room((-2, 2), (-2, 14), 7, -4) + slab((-2, 2), (-2, 8), 0, 4) + slab((-3, 3), (-3, 15), 3, 0.5)
    result = examined(write, corridor, goal(-0.35, 5, 0, size=[3.3, 1, 3]), effort=0.06)
    assert (kinds(result), ["by way of the goal" in line for line in result.unchecked]) == ([], [True])


def test_a_crease_with_no_floor_can_be_a_trap(write, stages):
    banks = [[(-3, y, 0), (3, y, 0), (3, 7, -6), (-3, 7, -6)] for y in (4, 10)]
    ends = [[(x, 4, 0), (x, 10, 0), (x, 10, -6), (x, 4, -6)] for x in (-3, 3)]
    result = examined(write, START, mesh(write, *banks, *ends))
    assert (kinds(result), result.findings[0].position[2] < -4) == (["trap"], True)


@pytest.mark.parametrize(("flag", "found"), [(marker("checkpoint", 7, 1, -6, radius=1), ["trap"]), ("", [])])
def test_a_fall_is_a_way_out_unless_a_checkpoint_brings_the_player_back(write, stages, flag, found):
    result = examined(write, START, far_side(2), slab((4, 10), (-2, 4), -6), flag)
    assert kinds(result) == found
    assert all(played(result.level, finding.orders).progress.checkpoint == 0 for finding in result.findings)


def test_leaving_a_needed_flag_behind_is_a_trap(write, stages):
    upper = slab((-6, 6), (-2, 4), 0, 5) + marker("checkpoint", 5, 0, 0, radius=0.5)
    result = examined(write, room((-6, 6), (-2, 12), 9, -4), upper, goal(0, 10, -4, locked=True))
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert "checkpoint 1" in result.findings[0].text


def test_a_switch_that_shuts_the_way_is_a_trap(write, stages):
    door = solid(size=[2, 0.3, 4], position=[0, 5.1, -2.2], motion={"path": [[0, 0, 4.2]], "speed": 20, "switch": "a"})
    result = examined(write, divided_room(-1, 1), PLATE, door)
    assert (result.verdict, kinds(result)) == ("finished", ["trap"])
    assert '"a"' in result.findings[0].text


@pytest.mark.parametrize(("plate", "found"), [(PLATE, ["trap"]), ("", [])], ids=["beside it", "on it"])
def test_a_checkpoint_traps_only_if_a_respawn_does_not_bring_the_lift_back(write, stages, plate, found):
    lift = slab((-1, 1), (2, 4), 0.2, 0.2, motion=ONCE_UP, **({} if plate else {"switch": "a"}))
    result = examined(write, LIFT_ROOM, plate, lift, marker("checkpoint", -4, -2, 0, radius=0.5))
    assert (result.verdict, kinds(result)) == ("finished", found)
    assert all("checkpoint 1" in finding.text for finding in result.findings)


@pytest.mark.parametrize(("top", "crate", "found"), [(9, False, []), (9, True, ["bounds"]), (1.2, False, ["bounds"])])
def test_ways_out_of_the_bounds_are_found(write, stages, top, crate, found):
    bounds = slab((-4.2, 4.2), (-4.2, 4.2), top, top + 1, bounds=True)
    result = examined(write, room((-4, 4), (-4, 4), 2.5), bounds, slab((2, 3), (2, 3), 1.2) * crate)
    assert kinds(result) == found
    for finding in result.findings:
        assert not result.level.in_bounds(np.add(finding.position, (0, 0, 0.02)))


def test_each_collectible_has_its_run_or_is_a_finding(write, stages):
    result = examined(
        write, room((-5, 5), (-5, 5)), marker("collectible", 3, 3, 3.5), marker("collectible", -3, 3, 4.2)
    )
    assert ([m.reached for m in result.markers], kinds(result)) == ([True, False], ["collectible"])
    assert played(result.level, result.markers[0].intents).progress.collected == (0,)


@pytest.mark.parametrize(
    ("course", "found"),
    [
        (slab((130, 140), (130, 140)), ["spawn"]),
        (goal(0, 50, 0), ["goal", "spawn"]),
        (START + slab((10, 20), (0, 4), 5, 6, bounds=True), ["bounds"]),
    ],
)
def test_a_spawn_over_nothing_or_out_of_bounds_is_found(write, course, found):
    assert kinds(examined(write, course)) == found


def test_a_slow_fall_off_a_ledge_is_a_way_out(write, stages):
    tower = slab((-2, 2), (-2, 2), 0, 60) + slab((-2, 2), (2, 6), -6, 54)
    assert kinds(examined(write, tower, feel=tuned(jump__duration=4).feel)) == []


def test_the_areas_of_a_turned_mesh_of_two_storeys_are_right(write, stages):
    ramp = [(4, 0, 0), (6, 0, 0), (6, 6, 3), (4, 6, 3)]
    quads = [
        flat((-6, 6), (-4, 0), 0),
        flat((-6, 4), (0, 10), 0),
        ramp,
        flat((-6, 6), (6, 10), 3),
        flat((0, 5), (0, 4), 12),
    ]
    floor = examined(write, mesh(write, *quads, heading=33)).floor
    assert (floor.reached_area, floor.floor_area) == pytest.approx((208, 228), abs=4)


def test_a_wide_plain_is_mapped_with_few_patches(write, stages):
    result = examined(write, slab((-1500, 1500), (-1500, 1500)), slab((3, 6), (3, 6), 1), goal(90, -40, 0), effort=0.1)
    assert (result.verdict, len(result.floor.area) < 30_000) == ("finished", True)
    assert result.floor.reached_area == pytest.approx(9e6, rel=0.01)


def test_the_jumps_are_those_of_the_easiest_way_with_the_hardest_first(write):
    stones = slab((4, 7), (-1, 6)) + slab((4, 7), (10.5, 14))
    result = examined(write, START, stones, far_side(7))
    spares = [jump.spare for jump in result.jumps]
    assert (spares == sorted(spares), len(spares)) == (True, 3)
    assert spares[0] == pytest.approx(longest_gap(USUAL, sprint=True) - 4.5, abs=0.5)
    assert result.seconds < 2.6


def test_a_jumps_window_is_the_time_that_its_spare_metres_take(write):
    jump = examined(write, START, far_side(6)).jumps[0]
    assert jump.spare == pytest.approx(longest_gap(USUAL, sprint=True) - 6, abs=0.2)
    assert jump.window == pytest.approx(jump.spare / (6.5 * 1.45), abs=0.07)


def test_a_shortcut_is_named_and_is_no_finding(write):
    course = slab((-2, 2), (-2, 30)) + slab((5, 9), (-2, 30)) + slab((-2, 9), (30, 33)) + goal(7, 0, 0)
    route = "".join(block("[[route]]", to=to) for to in ([0, 31, 0], [7, 31, 0], [7, 0, 0]))
    result = examined(write, course, route)
    assert (kinds(result), result.seconds < 2 < 9 < result.route_seconds) == ([], True)
    assert "of the route" in result.shortcut[0]


def test_cutting_triangles_along_a_grid_keeps_their_area():
    triangles = np.random.default_rng(0).uniform(-5, 5, (40, 3, 3))
    owners, pieces = np.arange(40), triangles
    for axis in range(3):
        rows, pieces = cut(pieces, axis, 1.0)
        owners = owners[rows]
    assert np.bincount(owners, areas_and_centroids(pieces)[0]) == pytest.approx(areas_and_centroids(triangles)[0])
    assert np.ptp(pieces, axis=1).max() < 1 + 1e-9


def test_components_follow_long_chains():
    order = np.random.default_rng(0).permutation(500)
    labels = components(500, np.delete(order[:-1], 199), np.delete(order[1:], 199))
    assert (set(labels[order[:200]]) ^ set(labels[order[200:]]), len(set(labels))) == ({0, 1}, 2)


def test_a_roof_a_sealed_room_and_a_far_island_are_told_apart_and_the_floor_under_a_wall_is_none(write, stages):
    cell = room((-3, 3), (12, 16)) + slab((-4, 4), (11, 17), 4.5, 0.5)
    hall = slab((-5, 5), (-5, 5)) + solid(size=[4, 4, 3], position=[2.7, 2.4, 1.5], rotation=[30, 0, 0])
    floor = examined(write, hall, slab((-5, -1), (-5, -1), 6), cell, slab((40, 45), (0, 5))).floor
    reasons = {reason: floor.area[floor.reason == reason].sum() for reason in (ROOF, SEALED)}
    assert reasons[SEALED] == pytest.approx(24, abs=2)
    assert reasons[ROOF] >= 16
    assert set(floor.reason[floor.position[:, 0] > 39]) == {OUT_OF_RANGE}
    assert floor.reached_area == pytest.approx(100 - 15, abs=4)


@pytest.mark.long
def test_a_tall_pole_and_a_floor_that_repeats_make_few_leaps(write):
    """Each once took gigabytes, since every site was paired with every other."""
    pole = START + solid(size=[1, 1, 300], position=[0, -2, 0], climbable=True)
    floor = block("[wrap]", size=[20, 20, 0]) + slab((-100, 100), (-100, 100))
    for course in (pole, floor):
        with Pool(1) as pool:
            pool.share(Context, level_of(write, course), USUAL)
            crossings = Crossings(pool, survey(pool, lambda share: None))
        assert len(crossings.sites) < 1000
        assert len(crossings.leaps.cost) < 40 * len(crossings.sites)
