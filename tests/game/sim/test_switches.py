"""Switches, what sets them and what follows them."""

import pickle
from itertools import islice
from random import Random

import pytest

from controller import Intent, Sensor
from game.config.schema import Feel
from game.errors import BadInput
from game.level.digest import digest_of
from game.playtest.watch import random_intents
from game.sim.recording import read_recording
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.kit import FLOOR, FORWARD, SPAWN, between, block, event_times, level_of, run, sampled, start, tuned

BACK = Intent((0.0, -1.0))


def plate(y, name="a", height=0.05, **keys):
    return between((-1, y, 0), (1, y + 1, height), switch={"name": name, **keys})


def door(switch="a", y=9, **motion):
    return between((-9, y, 0), (9, y + 0.3, 3), motion={"path": [[0, 0, 4]], "speed": 8, "switch": switch} | motion)


def relay(switch, **keys):
    return block("[[relay]]", switch=switch, **keys)


def visit(sim, y, seconds=0.1, x=0):
    """Stand at a place for a while. Returns the events."""
    sim.hero.teleport((x, y, 0.051))
    return run(sim, seconds)


def raised(sim):
    part = sim.level.parts[-1]
    return sim.pose_of(part).origin[2] - part.pose.origin[2]


@pytest.mark.parametrize("rate", [30, 144])
def test_a_timer_runs_from_the_end_of_the_press(write, rate):
    sim = start(write, FLOOR, plate(2, seconds=1), door(), feel=tuned(simulation__tick_rate=rate).feel)
    assert "switch_off" not in visit(sim, 2.5, 1.2)
    assert (sim.switches.timers(), raised(sim)) == ({"a": (1, 1)}, 4)
    left = sim.world.time
    visit(sim, 5, 0.5)
    assert sim.switches.timers()["a"].left == pytest.approx(0.5, abs=0.05)
    assert sim.pose_of(sim.level.parts[-1], left + 1.25 + sim.dt).origin[2] == pytest.approx(3.5, abs=0.01)
    assert event_times(sim, 0.7)["switch_off"] - left == pytest.approx(1 + sim.dt)
    assert sim.switches.moving() == [sim.level.parts[-1]]
    run(sim, 0.5)
    assert (raised(sim), sim.switches.moving(), sim.switches.timers()) == (0, [], {})


def test_a_held_switch_is_on_while_any_of_its_plates_is_pressed(write):
    sim = start(write, FLOOR, plate(1, mode="hold"), plate(2, mode="hold", touch=True), door())
    events = [event for event in run(sim, 0.9, FORWARD) if event.startswith("switch")]
    assert events == ["switch", "switch_off"]


@pytest.mark.parametrize("height", [0.001, 0.05, 0.3])
@pytest.mark.parametrize("pace", [0.15, 1])
def test_crossing_a_toggle_of_two_tiles_changes_it_once(write, height, pace):
    sim = start(write, FLOOR, plate(0.5, height=height, mode="toggle"), plate(1.5, height=height, mode="toggle"))
    there, back = (run(sim, 0.65 / pace, Intent((0, way * pace))) + run(sim, 0.3) for way in (1, -1))
    assert [[event for event in events if "switch" in event] for events in (there, back)] == [
        ["switch"],
        ["switch_off"],
    ]


def test_setters_of_different_modes_share_a_switch(write):
    plates = plate(2, seconds=0.3), plate(4), plate(6, mode="off"), plate(-4, mode="toggle", seconds=0.3)
    sim = start(write, FLOOR, *plates, door())

    def on_after(*places):
        for y in places:
            visit(sim, y + 0.5)
        visit(sim, 0, 0.5)
        return "a" in sim.switches.on

    wanted = [False, True, True, False, False, False]
    assert [on_after(2), on_after(2, 4), on_after(2), on_after(6), on_after(-4), on_after(4, -4)] == wanted


@pytest.mark.parametrize("keys", [{"switch": {"name": "a", "touch": True}}, {"switch": "a", "collide": False}])
def test_a_wall_button_and_a_zone_are_pressed_from_the_side(write, keys):
    sim = start(write, FLOOR, between((-1, 2, 0.8), (1, 2.02, 1.6), **keys), door())
    assert "switch" not in run(sim, 0.1, FORWARD)
    assert run(sim, 0.6, FORWARD).count("switch") == 1


@pytest.mark.parametrize("offset", [0, 0.21, 0.42, 0.63])
@pytest.mark.parametrize(
    ("keys", "event"),
    [
        ({"switch": "a"}, "switch"),
        ({"switch": {"name": "a", "touch": True}}, "switch"),
        ({"crumble": True}, "crack"),
        ({"deadly": True}, "burn"),
    ],
)
def test_a_fast_body_skips_no_narrow_strip(write, offset, keys, event):
    y = 2 + offset
    floors = between((-9, -9, -1), (9, y, 0)), between((-9, y + 0.02, -1), (9, 99, 0))
    feel = tuned(simulation__tick_rate=30, dash__distance=5, dash__duration=0.2).feel
    sim = start(write, *floors, between((-9, y, -1), (9, y + 0.02, 0), **keys), feel=feel)
    run(sim, 0.2)
    assert run(sim, 0.3, FORWARD._replace(dash=True)).count(event) == 1


def test_a_strip_behind_a_rider_is_not_crossed_by_the_platforms_own_speed(write):
    train = {"path": [[0, 900, 0]], "speed": 60, "ease": True}
    strip = between((-2, -0.7, -1), (2, -0.6, 0), deadly=True, motion=train)
    sim = start(write, between((-2, -0.6, -1), (2, 2, 0), motion=train), strip)
    assert "burn" not in run(sim, 5)
    assert sim.hero.velocity[1] > 60


def test_a_locked_door_opens_only_to_one_who_holds_the_key(write):
    lock = door("open", 2).replace("motion", 'switch = { name = "open", touch = true, needs = "Gold" }\nmotion')
    sim = start(write, FLOOR, block("[[key]]", position=[0, -4, 1], switch="gold"), lock)
    assert (run(sim, 1, FORWARD).count("locked"), raised(sim)) == (1, 0)
    assert visit(sim, -4).count("key") == 1
    assert ([key.title for key in sim.switches.keys_held()], raised(sim)) == (["gold"], 0)
    run(sim, 2, FORWARD)
    assert sim.hero.position[1] > 3


def test_a_switch_moves_a_key_from_one_place_to_another(write):
    keys = [block("[[key]]", position=[0, y, 1], switch="k", **{rule: "a"}) for y, rule in ((5, "until"), (7, "needs"))]
    sim = start(write, FLOOR, plate(2), *keys, door("k"))
    assert [visit(sim, y).count("key") for y in (7, 2.5, 5, 7)] == [0, 0, 0, 1]
    assert sim.level.wiring["a"].followers == list(sim.level.keys)


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ({"when": ["a", "b", "c"]}, [False, False, False, True]),
        ({"when": ["a", "b", "c"], "at_least": 2}, [False, False, True, True]),
        ({"when": "a", "unless": "c"}, [False, True, True, False]),
        ({"unless": "b"}, [True, True, False, False]),
    ],
)
def test_a_relay_combines_switches(write, keys, wanted):
    plates = plate(2, "a"), plate(4, "b"), plate(6, "c")
    sim = start(write, FLOOR, *plates, relay({"name": "out", "mode": "hold"}, **keys), door("out"))
    assert [(visit(sim, y), "out" in sim.switches.on)[1] for y in (0, 2.5, 4.5, 6.5)] == wanted


def test_a_delayed_relay_fires_after_a_press_that_has_long_ended(write):
    sim = start(write, FLOOR, plate(2, mode="hold"), relay("out", when="a", delay=1), door("out"))
    visit(sim, 2.5, sim.dt)
    pressed = sim.switches.on["a"]
    visit(sim, 0, 1.5)
    assert dict(sim.switches.on) == {"out": pytest.approx(pressed + 1 + sim.dt)}


def test_a_relay_that_undoes_itself_is_a_clock(write):
    sim = start(write, FLOOR, relay({"name": "a", "seconds": 0.25}, unless="a", delay=0.25), door())
    foreseen = sim.pose_of(sim.level.parts[-1], 2.0)
    assert run(sim, 2).count("switch") == 4
    assert sim.pose_of(sim.level.parts[-1]).origin == pytest.approx(foreseen.origin)


@pytest.mark.parametrize("speed", [1, 8, 60])
@pytest.mark.parametrize(
    ("corners", "path"),
    [(((-9, 2, 0), (9, 4, 3)), [0, 0, 3]), (((-9, 2, 0), (0.2, 4, 3)), [-3, 0, 0])],
    ids=["falling", "sliding"],
)
def test_a_closing_door_waits_for_the_player_and_then_shuts(write, speed, corners, path):
    post = between((0.2, 2, 0), (1, 4, 3)) if path[0] else ""
    gate = between(*corners, motion={"path": [path], "speed": [60, speed], "switch": "a"})
    sim = start(write, FLOOR, plate(-3, mode="hold"), post, gate)
    visit(sim, -2.5, 0.2)
    events, sensor, part = (
        visit(sim, 3, 3.2 / speed + 0.2, x=-0.2),
        Sensor(sim.world, sim.hero.solid),
        sim.level.parts[-1],
    )
    held, (x, y, z) = sim.pose_of(part), sim.hero.position
    assert ("crush" in events, y) == (False, pytest.approx(3))
    assert not any(sensor.nearby((x, y, z + rise), 0.345) for rise in (0.35, sim.hero.height - 0.35))
    assert (run(sim, 0.1), sim.pose_of(part)) == ([], held)
    assert "crush" not in run(sim, 0.7, FORWARD) + run(sim, 2 / speed)
    assert (sim.hero.position[1] > 5, sim.pose_of(part)) == (True, part.pose)


def test_a_waiting_door_holds_up_all_that_its_switch_moves_and_nothing_else(write):
    plates = (
        between((-1, -3, 0), (1, -2, 1), switch={"name": "b", "mode": "hold"}, collide=False),
        plate(-3, mode="hold"),
    )
    sim = start(write, FLOOR, *plates, door("b", y=3), door(y=2), door(y=19))
    visit(sim, -2.5, 0.6)
    assert "crush" not in visit(sim, 2.15, 1)
    beside, over, far = (sim.pose_of(part).origin[2] - part.pose.origin[2] for part in sim.level.parts[-3:])
    assert (beside, far, over > sim.hero.height) == (0, over, True)


def test_a_door_waits_for_a_rider_and_a_returning_lift_for_one_under_a_roof(write):
    zone = between((-1, -1, 0), (1, 1.2, 1), collide=False, switch={"name": "a", "mode": "hold"})
    ferry = between((-1, -1, -0.5), (1, 1, 0), motion={"path": [[0, 20, 0]], "speed": 2})
    gate = between((-9, 1.5, 0), (9, 4.5, 3), motion={"path": [[0, 0, 2]], "speed": [60, 3], "switch": "a"})
    sim = start(write, ferry, zone, gate)
    assert ("crush" in run(sim, 4), sim.hero.position[1] > 7, raised(sim)) == (False, True, 0)
    lift = between((-3, 0, -0.5), (3, 4, 0), motion={"path": [[0, 0, -3]], "speed": 9, "switch": "a"})
    sim = start(write, plate(-3, seconds=0.2), between((-3, 0, 1), (3, 4, 2)), lift)
    visit(sim, -2.5, 0.4)
    sim.hero.teleport((0, 2, -3))
    assert ("crush" in run(sim, 1), raised(sim)) == (False, pytest.approx(1 - sim.hero.height, abs=0.15))


@pytest.mark.parametrize(("keys", "event"), [({"switch": "a"}, "switch"), ({"crumble": True}, "crack")])
def test_a_diver_presses_what_lies_on_the_bottom(write, keys, event):
    pool = between((-9, -9, -4), (9, 9, 1), water=True), between((-1, -1, -4), (1, 1, -3), **keys)
    sim = start(write, *pool)
    assert event not in run(sim, 0.5)
    assert event in run(sim, 1.5, Intent(crouch=True))


@pytest.mark.parametrize(("crush", "crushes"), [({}, True), ({"crush": False}, False)])
def test_a_solid_on_its_way_out_crushes_unless_it_is_told_not_to(write, crush, crushes):
    press = between((-9, -9, 3), (9, 9, 4), motion={"path": [[0, 0, -3]], "speed": 6, "switch": "a"} | crush)
    assert ("crush" in visit(start(write, FLOOR, plate(2), press), 2.5, 0.6)) == crushes


def test_a_solid_on_its_way_back_crushes_if_it_is_told_to(write):
    gate = between((-9, 2, 0), (9, 4, 3), motion={"path": [[0, 0, 3]], "speed": 20, "switch": "a", "crush": True})
    sim = start(write, FLOOR, plate(-3, mode="hold"), gate)
    visit(sim, -2.5, 0.3)
    assert "crush" in visit(sim, 3, 0.3)


def test_a_switch_raises_water_whose_current_runs_along_its_own_axes(write):
    flood = {"path": [[0, 0, 4]], "speed": 4, "switch": "a"}
    water = between((-19, -19, -5), (19, 19, -1), water=True, current=[1, 0, 0], rotation=[90, 0, 0], motion=flood)
    sim = start(write, FLOOR, plate(2), water)
    assert "splash" not in run(sim, 0.2)
    assert "splash" in visit(sim, 2.5, 3.5)
    assert (sim.hero.mode, 1.5 < sim.hero.position[2] < 2) == ("swim", True)
    assert sim.hero.velocity == pytest.approx((0, 1, 0), abs=0.05)


def test_a_respawn_goes_back_to_the_timers_keys_and_doors_of_the_checkpoint(write):
    flag, key = (
        block("[[checkpoint]]", position=[0, 5, 0], radius=0.3),
        block("[[key]]", position=[0, 7, 1], switch="k"),
    )
    sim = start(write, FLOOR, plate(2, seconds=2), flag, key, door(speed=2))
    visit(sim, 2.5)
    visit(sim, 0, 0.5)
    visit(sim, 5, sim.dt)
    then = sim.switches.timers()["a"].left, raised(sim)
    assert "key" in visit(sim, 7, 3)
    sim.step(Intent(), respawn=True)
    assert (sim.switches.timers()["a"].left, raised(sim)) == pytest.approx(then)
    assert (sim.switches.keys_held(), "key" in visit(sim, 7)) == ([], True)


def test_coming_back_to_the_checkpoint_keeps_a_new_key(write):
    flag, key = block("[[checkpoint]]", position=[0, 3, 0]), block("[[key]]", position=[0, 7, 1], switch="k")
    sim = start(write, FLOOR, flag, key, door("k"))
    assert [visit(sim, y).count("checkpoint") for y in (3, 0, 3, 7, 3, 3)] == [1, 0, 0, 0, 1, 0]
    sim.step(Intent(), respawn=True)
    assert sim.switches.keys_held() == list(sim.level.keys)


ARENA = [
    "respawn_below = -3\n" + SPAWN,
    between((-6, -6, -1), (6, 6, 0)),
    between((-6, 1, 0), (0, 3, 0.05), switch={"name": "a", "seconds": 0.6}),
    between((0, 1, 0), (6, 3, 0.05), switch={"name": "b", "mode": "toggle"}),
    between((-6, -2, 0), (6, -1.5, 2), switch={"name": "c", "mode": "hold", "needs": "k"}, collide=False),
    relay({"name": "d", "mode": "toggle"}, when=["a", "b", "c"], at_least=1, delay=0.3),
    block("[[key]]", position=[0, -1, 1], switch="k"),
    block("[[checkpoint]]", position=[3, 0, 0], radius=1),
    block("[[checkpoint]]", position=[-3, 0, 0], radius=1),
    block("[[teleporter]]", position=[0, 5, 0], size=[12, 1, 3], target=[0, -5, 0.1]),
    block("[[teleporter]]", position=[0, -5, 0], size=[12, 1, 3], target=[0, 0, 0.1], heading=0),
    between((2, -6, -2), (6, 0, 0), water=True, current=[-1, 0, 0], motion={"path": [[0, 0, 2]], "switch": "k"}),
    between((-6, -4, 0), (0, -2, 2), motion={"path": [[0, 0, 3], [2, 0, 3]], "speed": 5, "ease": 1, "switch": "a"}),
    between((1, -1, 0), (3, 1, 0.2), motion={"path": [[0, 0, 2]], "spin": 50, "pause": 0.1, "switch": ["b", "d"]}),
]


@pytest.mark.parametrize("seed", sampled(range(2), [0]))
def test_rewinds_snapshots_and_stored_moments_stay_exact(write, seed):
    rng, level = Random(seed), level_of(write, *ARENA, spawn="")
    timeline, twin, events = Timeline(Simulation(level, Feel()), record=True), Simulation(level, Feel()), set()
    for _ in range(8):
        for tick, intent in enumerate(islice(random_intents(rng, 60), 160)):
            before, order = timeline.sim.save(), Order(intent, respawn=tick == 0 and rng.random() < 0.5)
            timeline.tick(order)
            events.update(timeline.sim.events)
            if timeline.sim.events or not tick % 9:
                twin.restore(pickle.loads(pickle.dumps(before)))
                twin.play(order)
                assert (twin.save(), twin.events) == (timeline.sim.save(), timeline.sim.events)
        for _ in range(rng.randrange(60)):
            timeline.rewind()
    assert events >= {"switch", "switch_off", "key", "teleport", "checkpoint", "respawn"}
    while len(timeline.recent) > 100:
        timeline.recent.popleft()
    for order in read_recording(write("r.toml", timeline.bug_report()), Feel(), own_settings=True).orders():
        twin.play(order)
    assert twin.save() == timeline.sim.save()


def test_a_moment_from_a_release_with_only_thrown_switches_goes_on_as_it_did(write):
    switches = [{"key": "thrown:a", "value": 4.5}, {"key": "kept:a", "value": 0.25}, {"key": "thrown:gone", "value": 1}]
    moment = block("[[input]]", seconds=0.5, state={"time": 5, "parts": {"switch": switches}})
    sim = start(write, FLOOR, plate(2), door(speed=1))
    for order in read_recording(write("r.toml", moment), Feel(), own_settings=False).orders():
        sim.play(order)
    assert (raised(sim), dict(sim.switches.on)) == (pytest.approx(1), {"a": 4.5})
    sim.step(Intent(), respawn=True)
    assert raised(sim) == pytest.approx(0.25)


def test_a_reload_keeps_a_timer_and_an_edited_door_catches_up(write):
    timeline = Timeline(start(write, FLOOR, plate(2, seconds=5), door()))
    visit(timeline.sim, 2.5)
    visit(timeline.sim, 0, 1)
    timers = timeline.sim.switches.timers()
    timeline.reload(level_of(write, FLOOR, plate(2, seconds=5), door(y=12, path=[[0, 0, 6]])))
    assert (timeline.sim.switches.timers(), raised(timeline.sim)) == (timers, 6)


@pytest.mark.parametrize(
    ("before", "after", "stays"),
    [
        ({}, {"seconds": 0.2}, False),
        ({}, {"mode": "hold"}, False),
        ({"seconds": 60}, {"seconds": 0.2}, False),
        ({}, {"touch": True}, True),
    ],
)
def test_a_reload_gives_a_switch_that_is_on_its_new_timer(write, before, after, stays):
    timeline = Timeline(start(write, FLOOR, plate(2, **before), door()))
    visit(timeline.sim, 2.5)
    visit(timeline.sim, 0)
    timeline.reload(level_of(write, FLOOR, plate(2, **after), door()))
    assert ("switch_off" not in run(timeline.sim, 0.3)) == stays


def test_the_digest_follows_every_key_of_the_logic(write):
    key = block("[[key]]", position=[0, 0, 1], switch="a")
    port = block("[[teleporter]]", position=[0, 4, 0], target=[0, 6, 0])
    edits = [(plate(2, **keys), door()) for keys in ({}, {"mode": "hold"}, {"seconds": 2}, {"touch": True})]
    edits += [(plate(2), door(**keys)) for keys in ({"speed": [8, 1]}, {"crush": True})]
    extras = key, port, port + "heading = 0", relay("b", when="a"), relay("b", when="a", delay=1)
    edits += [(plate(2), door(), extra) for extra in extras]
    edits += [(between((0, 0, 0), (1, 1, 1), **keys),) for keys in ({}, {"water": True}, {"kick": False})]
    assert len({digest_of(level_of(write, FLOOR, *blocks)) for blocks in edits}) == len(edits)
    assert digest_of(level_of(write, key)) == digest_of(level_of(write, key + 'color = "#ff0000"\nlabel = "Red"'))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (plate(2) + door(["a", "b"]), 'solid 2.*motion.switch names "b", but nothing turns'),
        (plate(2, mode="off") + door(), 'names "a", but nothing turns'),
        (plate(2, needs="gold"), 'switch.needs names "gold"'),
        (plate(2) + "seconds = 3", "seconds is a key of the solid's switch"),
        (plate(2) + "path = [[0, 0, 1]]", "path is a key of the solid's motion"),
        (between((0, 0, 0), (1, 1, 1), switch=["a", "b"]), "a press works one switch"),
        (plate(2, mode="togle"), 'switch.mode.*"toggle"'),
        (plate(2, mode="off", seconds=2), "switch.seconds does nothing"),
        (plate(2, name=" "), "switch.name must be the name"),
        (between((0, 0, 0), (1, 1, 1), switch={"seconds": 2}), "switch.name must be the name"),
        (plate(2) + door(["a", 3]), "motion.switch.*list"),
        (door("", crush=False), "motion.crush is only for"),
        (plate(2) + relay("b"), "relay 1.*when or unless"),
        (plate(2) + relay("b", when="a", at_least=2), "at_least is 2"),
        (plate(2) + relay("b", unless="c"), 'relay 1.*unless names "c"'),
        (plate(2) + block("[[relay]]", when="a"), "relay 1.*switch must name"),
        (block("[[key]]", position=[0, 0, 0]), "key 1.*switch must be the name"),
        (between((0, 0, 0), (1, 1, 1), water=True, collide=True), "water needs"),
        (between((0, 0, 0), (1, 1, 1), current=[1, 0, 0]), "current does nothing without water"),
    ],
)
def test_a_mistake_in_the_logic_is_named(write, text, said):
    with pytest.raises(BadInput, match=said):
        level_of(write, text)


@pytest.mark.parametrize(("at_least", "stuck"), [(1, []), (2, ['"a", "b".'])])
def test_switches_that_wait_for_one_another_get_a_warning(write, at_least, stuck):
    level = level_of(write, plate(2, needs="b"), plate(4, "c"), relay("b", when=["a", "c"], at_least=at_least))
    assert [note.partition(": ")[2] for note in level.notes] == stuck
