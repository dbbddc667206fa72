"""The parts that react to the player, and a level's own settings."""

from itertools import islice
from random import Random

import numpy as np
import pytest

from controller import Intent
from game.config.schema import Feel
from game.errors import BadInput
from game.level.digest import digest_of
from game.level.switches import GAME_SWITCH
from game.playtest.watch import random_intents
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.kit import FLOOR, FORWARD, SPAWN, block, event_times, level_of, run, sampled, slab, solid, start, tuned

LOW_FLOOR = slab((-20, 20), (-20, 20), -5)
TILE = slab((-1, 1), (-1, 1), 0, 0.2, crumble={"after": 1, "back": 3})
PLATE = slab((-1, 1), (1, 2), 0.1, 0.1, switch="Door")
DOOR = slab((-9, 9), (8, 8.3), 3, 3, motion={"path": [[0, 0, 4]], "speed": 4, "switch": "door"})


def test_ice_lengthens_the_stop_in_proportion(write):
    def skid(friction):
        sim = start(write, slab((-9, 9), (-9, 90), friction=friction))
        run(sim, 3, FORWARD)
        before = sim.hero.position[1]
        run(sim, 3)
        return sim.hero.position[1] - before

    assert skid(0.1) == pytest.approx(2 * skid(0.2), rel=0.05)


def test_a_belt_runs_along_its_solids_own_axes(write):
    sim = start(write, solid(size=[30, 30, 1], anchor="top", rotation=[90, 0, 0], belt=[3, 0, 0]))
    run(sim, 1)
    assert sim.hero.velocity == pytest.approx((0, 3, 0), abs=0.01)


def test_a_bouncy_floor_gives_back_its_share_and_can_also_be_a_switch(write):
    floor = slab((-9, 9), (-9, 9), -4, bounce=0.8, switch="door")
    sim = start(write, floor, DOOR)
    while "bounce" not in sim.events:
        sim.step(Intent())
    assert "switch" in sim.events
    assert max(sim.step(Intent()) or sim.hero.position[2] for _ in range(60)) == pytest.approx(-4 + 4 * 0.64, abs=0.1)


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize("speed", [0, 300])
@pytest.mark.parametrize(("height", "dies"), [(0.1, True), (0.9, True), (1.4, True), (2.0, False)])
def test_a_thin_laser_kills_at_any_speed_and_only_where_it_is(write, rate, speed, height, dies):
    laser = solid(
        "cylinder", radius=0.005, height=9, rotation=[0, 0, 90], position=[0, 3, height], deadly=True, collide=False
    )
    sim = start(
        write, slab((-9, 9), (-9, 900)), laser, feel=tuned(simulation__tick_rate=rate, move__max_speed=200).feel
    )
    run(sim, 0.1)
    sim.hero.push((0, speed, 0))
    assert ("burn" in run(sim, 1, FORWARD)) == dies


@pytest.mark.parametrize(
    "zone",
    [
        {"size": [0.02, 4, 4], "position": [-30, 0, 1], "motion": {"path": [[60, 0, 0]], "speed": 700}},
        {"size": [9, 0.02, 4], "position": [0, 3, 1], "motion": {"spin": 1500}},
        {"size": [50, 50, 50]},
        {"size": [4, 4, 4], "position": [0, 60, 0]},
    ],
)
def test_a_deadly_zone_kills_a_body_that_stands_still_also_across_the_seam(write, zone):
    sim = start(write, block("[wrap]", size=[0, 60, 0]), FLOOR, solid(deadly=True, collide=False, **zone))
    assert "burn" in run(sim, 0.07)


def test_wind_acts_on_a_middle_that_is_inside_along_the_solids_axes(write):
    def drift(*zones):
        sim = start(write, *zones)
        run(sim, 0.2)
        return sim.hero.velocity[:2]

    ball = solid("sphere", radius=3, rotation=[90, 0, 0], wind=[10, 0, 0])
    assert drift(ball) == pytest.approx((0, 2), abs=0.01)
    assert drift(ball, ball) == pytest.approx((0, 4), abs=0.01)
    assert drift(solid("sphere", radius=3, position=[2.5, 2.5, 0], wind=[10, 0, 0])) == (0, 0)


@pytest.mark.parametrize("rate", [30, 144])
def test_a_tile_goes_and_returns_on_time(write, rate):
    sim = start(write, LOW_FLOOR, TILE, feel=tuned(simulation__tick_rate=rate).feel)
    times = event_times(sim, 5)
    assert (times["crumble"] - times["crack"], times["restore"] - times["crumble"]) == pytest.approx((1, 3))
    assert sim.hero.position[2] == pytest.approx(-5, abs=0.01)


def test_a_tile_waits_for_room_and_all_of_a_solids_pieces_go_together(write):
    stairs = solid("stairs", size=[2, 2, 0.6], anchor="top", position=[0, -0.8, 0], crumble={"after": 0.2, "back": 0.5})
    sim = start(write, slab((-20, 20), (-20, 20), -0.6), stairs)
    assert "restore" not in run(sim, 3)
    assert [sim.is_solid(part) for part in sim.level.parts] == [True, False, False, False]
    assert "restore" in run(sim, 0.5, FORWARD)


def test_brushing_a_side_neither_cracks_a_tile_nor_throws_a_switch(write):
    sim = start(write, FLOOR, slab((-2, 2), (1, 2), 3, 3, switch="door", crumble=True), DOOR)
    assert not {"crack", "switch"} & set(run(sim, 1, FORWARD))


@pytest.mark.parametrize("plate", [PLATE, slab((-1, 1), (1, 2), 0, 0.1, switch="door")])
def test_a_switch_sends_its_door_out_once_also_where_it_is_flush_with_the_floor(write, plate):
    sim = start(write, FLOOR, plate, DOOR)
    run(sim, 2)
    door = sim.level.parts[-1]
    assert sim.pose_of(door) == door.pose
    thrown = event_times(sim, 0.5, FORWARD)["switch"]
    assert [sim.pose_of(door, thrown + t).origin[2] for t in (0, 0.5, 1, 99)] == pytest.approx([1.5, 3.5, 5.5, 5.5])
    assert "switch" not in run(sim, 1, Intent((0, -1)))


@pytest.mark.parametrize(("flag", "kept"), [(5, True), (-3, False), (0, False)])
def test_a_respawn_keeps_only_the_switches_that_came_before_the_checkpoint(write, flag, kept):
    sim = start(write, FLOOR, PLATE, DOOR, block("[[checkpoint]]", position=[0, flag, 0], radius=0.3))
    run(sim, 1, FORWARD)
    sim.step(Intent(), respawn=True)
    run(sim, 1.5)
    assert sim.pose_of(sim.level.parts[-1]).origin[2] == (5.5 if kept else 1.5)


def test_a_lift_that_left_without_the_player_is_back_after_a_respawn(write):
    lift = slab((-1, 1), (1, 2), 0.1, 0.1, switch="up", motion={"path": [[0, 0, 20]], "switch": "up"})
    sim = start(write, FLOOR, lift, block("[[checkpoint]]", position=[0, 6, 0]))
    assert {"switch", "checkpoint"} <= set(run(sim, 1.5, FORWARD))
    sim.step(Intent(), respawn=True)
    run(sim, 3)
    assert sim.pose_of(sim.level.parts[1]) == sim.level.parts[1].pose


def test_a_respawn_brings_every_tile_back(write):
    sim = start(write, slab((-1, 1), (-1, 1), crumble={"after": 0.5, "back": 9999}))
    while "respawn" not in sim.events:
        sim.step(Intent())
    run(sim, 0.3)
    assert (sim.hero.mode, sim.hero.position[2]) == ("ground", pytest.approx(0, abs=0.01))


def test_the_game_can_throw_its_own_switch_for_good(write):
    sim = start(write, FLOOR, DOOR.replace('"door"', f'"{GAME_SWITCH}"'))
    sim.restore(sim.save().with_switches([GAME_SWITCH]))
    sim.step(Intent(), respawn=True)
    assert (sim.pose_of(sim.level.parts[1]).origin[2], sim.level.notes) == (5.5, ())


PLAYGROUND = [
    "respawn_below = -4\n" + SPAWN,
    slab((-1, 1), (-1, 1), 0, 0.2, crumble={"after": 0.4, "back": 0.7}, repeat={"count": 4, "offset": [0, 2, 0]}),
    slab((-30, 30), (-30, 30), -1.2, friction=0.3, belt=[0.5, 0, 0], switch="a"),
    slab((1, 9), (-9, 9), -1, bounce=0.7, motion={"path": [[0, 0, 1], [2, 0, 1]], "speed": [3, 0.2], "switch": "a"}),
    solid(size=[4, 9, 9], position=[-4, 0, 0], wind=[6, 0, 9]),
    solid("sphere", radius=2, position=[0, -6, 0], deadly=True, collide=False, motion={"spin": 90, "pivot": [0, 6, 0]}),
    block("[[checkpoint]]", position=[0, 0, -1.2], radius=0.3),
    "[settings]\njump.height = 1.0",
]


@pytest.mark.parametrize("seed", sampled(range(2), [0]))
def test_rewind_replay_and_bug_reports_stay_exact_among_all_the_parts(write, command, seed):
    rng, level = Random(seed), level_of(write, *PLAYGROUND, spawn="")
    timeline, events = Timeline(Simulation(level, Feel()), record=True, trace=True), set()
    for _ in range(11):
        for tick, intent in enumerate(islice(random_intents(rng, 60), 250)):
            timeline.tick(Order(intent if tick > 60 else Intent(), respawn=tick == 0 and rng.random() < 0.5))
            events.update(timeline.sim.events)
        for _ in range(rng.randrange(120)):
            timeline.rewind()
    assert events >= {"crumble", "restore", "switch", "respawn"}
    trace = timeline.trace().splitlines()
    assert command("simulate", level.path, "--input", write("r.toml", timeline.recording()))[1].splitlines() == trace
    tail = command("simulate", level.path, "--input", write("r.toml", timeline.bug_report()))[1].splitlines()
    assert 1000 < len(tail) < len(trace) and tail == trace[-len(tail) :]


def test_a_reload_keeps_the_state_of_the_parts_that_are_still_there(write, command):
    timeline = Timeline(
        start(write, TILE, slab((-20, 20), (-20, 20), -5, switch="door"), DOOR), record=True, trace=True
    )
    for _ in range(150):
        timeline.tick(Order())
    before = timeline.sim.save().parts
    timeline.reload(
        level_of(
            write, TILE, slab((-20, 20), (-20, 20), -5, switch="door"), DOOR, solid(size=[1, 1, 1], position=[9, 0, 0])
        )
    )
    assert (timeline.sim.save().parts, set(before)) == (before, {"switch", "crumble"})
    for _ in range(150):
        timeline.tick(Order())
    assert (
        command("simulate", timeline.sim.level.path, "--input", write("r.toml", timeline.recording()))[1]
        == timeline.trace()
    )
    timeline.reload(level_of(write, LOW_FLOOR, PLATE.replace("Door", "other")))
    assert (timeline.sim.save().parts, timeline.sim.runs) == ({}, {})


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        (solid(size=[2, 8, 2], rotation=[90, 0, 0], bounds=True), (3.9, 0, 0), (0, 3.9, 0)),
        (solid("capsule", radius=1, height=6, bounds=True), (0, 0.9, 2), (0, 0.9, 2.9)),
        (solid("cylinder", radius=2, top_radius=0, height=2, bounds=True), (1.5, 0, -0.9), (1.5, 0, 0)),
        (solid("ramp", size=[2, 2, 2], bounds=True), (0, 0.5, 0), (0, -0.5, 0)),
        (block("[wrap]", size=[10, 0, 0]) + solid(size=[2, 2, 2], bounds=True), (30.5, 0, 0), (35, 0, 0)),
    ],
)
def test_bounds_hold_their_points_and_stop_nothing(write, shape, inside, outside):
    level = level_of(write, shape)
    assert (level.in_bounds(inside), level.in_bounds(outside), level.make_world().solids) == (True, False, {})


def test_a_press_slams_and_rises_slowly(write):
    motion = {"path": [[0, 0, -3]], "speed": [12, 1], "pause": [1, 0.5]}
    (press,) = level_of(write, solid(size=[1, 1, 1], motion=motion)).parts
    heights = {1: 0, 1.125: -1.5, 1.25: -3, 1.75: -3, 3.25: -1.5, 4.75: 0, 5.875: -1.5}
    assert np.allclose([press.pose_at(time).origin[2] for time in heights], list(heights.values()))


def test_a_levels_settings_override_only_what_they_name_and_only_there(write):
    sim = start(
        write, FLOOR, "[settings]\nmove.speed = 3\njump.distance = 2", feel=tuned(move__speed=9, jump__height=2).feel
    )
    run(sim, 1, FORWARD)
    assert (sim.hero.velocity[1], sim.feel.jump.height, sim.feel.jump.distance) == (pytest.approx(3), 2, 2)
    sim.prepare(Order(feel=tuned(move__speed=8).feel))
    assert (sim.hero.settings.move.speed, sim.base_feel.move.speed) == (3, 8)
    sim.prepare(Order(level=level_of(write, FLOOR)))
    assert sim.hero.settings.move.speed == 8


def test_a_levels_settings_win_where_the_players_do_not_go_with_them(write):
    sim = start(write, "[settings]\nbody.radius = 0.7", feel=tuned(body__height=0.8, move__speed=9).feel)
    assert (sim.feel.body.radius, sim.feel.body.height, sim.feel.move.speed) == (0.7, Feel().body.height, 9)


def test_the_digest_follows_the_play_and_not_the_look(write):
    def digest(*blocks):
        return digest_of(level_of(write, FLOOR, *blocks))

    sign = block("[[sign]]", position=[0, 0, 0], text="a")
    assert digest(PLATE, DOOR) == digest(
        PLATE + 'color = "#123456"\n', DOOR, sign, solid(size=[1, 1, 1], collide=False)
    )
    edits = [(PLATE, DOOR), (PLATE + "friction = 0.5\n", DOOR), (PLATE, DOOR.replace("speed = 4", "speed = 3"))]
    edits += [(PLATE, DOOR, "[settings]\nmove.speed = 3"), (PLATE, DOOR, block("[goal]", position=[0, 0, 0]))]
    assert len({digest(*blocks) for blocks in edits}) == len(edits)


def test_the_digest_that_stored_records_go_by_never_changes(write):
    assert (
        digest_of(level_of(write, *PLAYGROUND, solid("island", radius=3, position=[9, 9, 9]), spawn=""))
        == "729a68721ba57fc4"
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (PLATE + DOOR.replace('"door"', '"dor"'), 'solid 2.*motion.switch.*"door"'),
        (DOOR, 'Add switch = "door"'),
        (solid(size=[1, 1, 1], motion={"switch": "a"}), "nothing for it to start"),
        (solid(size=[1, 1, 1], motion={"path": [[1, 0, 0]], "speed": [1, 2, 3]}), "3 values.*2 legs"),
        (solid(size=[1, 1, 1], wind=[0, 0, 9], collide=True), "wind.*collide = false"),
        (solid(size=[1, 1, 1], friction=2, collide=False), "friction does nothing"),
        (solid(size=[1, 1, 1], bounce=2), "bounce.*0 to 1"),
        (solid(size=[1, 1, 1], crumble={"afer": 1}), 'crumble.afer.*"after"'),
        ("[settings]\nmove.sped = 1", 'settings.move.sped.*"move.speed"'),
        ("[settings]\ncamera.distance = 4", "settings.camera"),
        ("[settings]\nsimulation.tick_rate = 30", "config.toml"),
        ("[settings]\nbody.radius = 2", "settings.body"),
    ],
)
def test_a_mistake_in_a_part_is_named(write, text, said):
    with pytest.raises(BadInput, match=said):
        level_of(write, text)
