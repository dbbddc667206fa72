"""Stock entities, and Surefoot's own, play as their games say."""

import numpy as np
import pytest

from controller import Intent
from game.config.schema import Feel
from game.errors import BadInput
from game.sim.simulation import Order, Simulation
from tests.kit import FORWARD, run
from tests.map_kit import FLOOR, WORLD, across, brush, entity, map_of, room


def door(y=8, **keys):
    return entity("func_door", across(y), **{"angle": -1, "speed": 400} | keys)


def trigger(kind="trigger_once", y=1, **keys):
    return entity(kind, across(y, 1, "trigger"), **keys)


def play(write, *entities):
    return Simulation(map_of(write, WORLD, *entities), Feel())


def visit(sim, *place, seconds=0.1):
    sim.play(Order(teleport=place))
    return sim.events + run(sim, seconds)


def offset(sim, name):
    """How far an entity has moved from where it started."""
    part = next(part for part in sim.level.parts if part.finish.collide and part.name.startswith(name))
    return np.subtract(sim.pose_of(part).origin, part.pose.origin).round(3).tolist()


OPEN, SHUT = [0, 0, 2.75], [0, 0, 0]


def test_a_door_with_no_name_opens_for_whoever_comes_near_with_those_that_touch_it(write):
    halves = (
        entity("func_door", brush(x, (8, 8.5), (0, 3)), angle=way, wait=1) for x, way in (((-6, 0), 180), ((0, 2), 0))
    )
    sim = play(write, *halves)
    visit(sim, -5, 5, 0, seconds=1)
    assert offset(sim, "func_door 2") == SHUT
    visit(sim, -5, 7, 0, seconds=1)
    assert (offset(sim, "func_door 2"), len(sim.level.switches)) == ([1.75, 0, 0], 1)
    visit(sim, 0, 0, 0, seconds=3.5)
    assert offset(sim, "func_door 2") == SHUT


@pytest.mark.parametrize(("kind", "again"), [("trigger_multiple", OPEN), ("trigger_once", SHUT)])
def test_a_door_shuts_after_its_wait_and_opens_again_if_its_trigger_can_fire_again(write, kind, again):
    sim = play(write, door(targetname="d", wait=1), trigger(kind, y=3, target="d"))
    for wanted in (OPEN, again):
        visit(sim, 0, 3.5, 0)
        visit(sim, 0, 0, 0, seconds=0.6)
        assert offset(sim, "func_door") == wanted
        run(sim, 1.2)
        assert offset(sim, "func_door") == SHUT


@pytest.mark.parametrize(("rests", "shuts"), [(2, True), (0.2, False)])
def test_a_trigger_that_rests_longer_than_its_door_waits_lets_it_go_back(write, rests, shuts):
    sim = play(write, door(targetname="d", wait=1), trigger("trigger_multiple", y=3, target="d", wait=rests))
    visit(sim, 0, 3.5, 0, seconds=0.6)
    assert offset(sim, "func_door") == OPEN
    run(sim, 1.2)
    assert offset(sim, "func_door") == (SHUT if shuts else OPEN)
    run(sim, 0.8)
    assert offset(sim, "func_door") == OPEN


def test_a_door_can_start_open_and_can_toggle(write):
    sim = play(write, door(targetname="d", spawnflags=33), trigger("trigger_multiple", y=3, target="d"))
    assert sim.pose_of(sim.level.parts[-1]).origin[2] == 1.5 + 2.75
    for wanted in ([0, 0, -2.75], SHUT):
        visit(sim, 0, 3.5, 0)
        visit(sim, 0, 0, 0, seconds=0.5)
        assert offset(sim, "func_door") == wanted


def test_a_trigger_that_fires_once_toggles_once_however_often_it_is_entered(write):
    sim = play(write, door(targetname="d", spawnflags=32), trigger(y=3, target="d"), trigger(y=-4, target="d"))
    for y, wanted in ((3.5, OPEN), (3.5, OPEN), (-3.5, SHUT), (3.5, SHUT)):
        visit(sim, 0, y, 0)
        visit(sim, 0, 0, 0, seconds=0.4)
        assert offset(sim, "func_door") == wanted


def test_a_trap_that_two_triggers_spring_opens_again_while_the_player_stands_in_one(write):
    sim = play(write, door(targetname="d", spawnflags=1, wait=1), trigger(y=3, target="d"), trigger(y=-4, target="d"))
    for y in (3.5, -3.5):
        visit(sim, 0, y, 0, seconds=0.5)
        assert offset(sim, "func_door") == [0, 0, -2.75]
        run(sim, 1.2)
        assert offset(sim, "func_door") == SHUT


def test_a_fight_undoes_a_trap_only_after_that_is_sprung(write):
    guard = entity("monster_ogre", at=(0, -3, 1), target="d")
    sim = play(write, door(targetname="d", spawnflags=33), guard, trigger(y=25, target="d"))
    run(sim, 0.5)
    assert offset(sim, "func_door") == SHUT
    visit(sim, 0, 25.5, 0, seconds=0.5)
    assert offset(sim, "func_door") == SHUT


def test_a_removed_trigger_fires_no_more(write):
    gate = door(targetname="d", wait=0.1), trigger("trigger_multiple", y=3, target="d", targetname="t")
    sim = play(write, *gate, trigger(y=-4, killtarget="t"))
    for wanted in (OPEN, SHUT):
        visit(sim, 0, 3.5, 0, seconds=0.5)
        assert offset(sim, "func_door") == wanted
        visit(sim, 0, -3.5, 0, seconds=0.7)


def test_a_button_and_monsters_that_fight_together_need_no_switches_of_their_own(write):
    pack = [entity("monster_dog", at=(x, 25, 1), target="c") for x in range(4)]
    button = entity("func_button", brush((0, 1), (3, 3.5), (1, 2)), angle=90, target="a")
    counter = entity("trigger_counter", targetname="c", target="b", count=4)
    sim = play(write, door(targetname="a"), door(12, targetname="b", wait=-1), button, counter, *pack)
    assert len(sim.level.switches) == 2
    visit(sim, 0, 22, 0, seconds=0.5)
    assert offset(sim, "func_door 2") == OPEN


def test_a_monster_in_a_closet_is_met_where_its_teleporter_leads(write):
    closet = [
        entity("func_group", *room((50, 60), (0, 4), (0, 4))),
        entity("monster_dog", at=(51, 2, 1), target="d"),
        entity("trigger_teleport", brush((58, 59), (0, 4), (0, 4), "trigger"), target="far", spawnflags=2),
        entity("info_teleport_destination", at=(0, 28, 0), targetname="far"),
    ]
    sim = play(write, door(targetname="d", wait=-1), *closet)
    visit(sim, 0, 22, 0, seconds=0.5)
    assert offset(sim, "func_door") == OPEN


@pytest.mark.parametrize(("angle", "place"), [(-2, (0, 11, 0.26)), (90, (0, 12.75, 4.01))])
def test_a_key_goes_along_with_the_door_that_it_lies_on(write, angle, place):
    pillar = entity("func_door", brush((-1, 1), (10, 12), (0, 4)), angle=angle, speed=400, wait=-1, targetname="p")
    sim = play(write, pillar, entity("item_key1", at=(0, 11, 6)), trigger(y=3, target="p"))
    assert "key" not in visit(sim, 0, 12.75, 4.01)
    visit(sim, 0, 3.5, 0, seconds=0.5)
    assert "key" not in visit(sim, 0, 10.8, 4.01)
    assert "key" in visit(sim, *place)


def test_a_map_may_have_its_own_gravity(write):
    level = map_of(write, entity("worldspawn", FLOOR, gravity=400))
    assert level.settings == pytest.approx({"jump.gravity": 12.5, "jump.height": 270**2 / 800 / 32})
    assert not map_of(write, entity("worldspawn", FLOOR, gravity=800)).settings


@pytest.mark.parametrize(("key", "wanted"), [("item_key1", OPEN), ("item_key2", SHUT)])
def test_a_locked_door_needs_its_own_key_and_then_a_touch(write, key, wanted):
    sim = play(write, door(spawnflags=16), entity(key, at=(4, 0, 3)), entity("item_key1", at=(0, 20, 1)))
    visit(sim, 0, 7.6, 0, seconds=0.4)
    assert "key" in visit(sim, 4, 0, 0, seconds=0.4)
    assert offset(sim, "func_door") == SHUT
    visit(sim, 0, 7.6, 0, seconds=0.4)
    assert offset(sim, "func_door") == wanted


def test_buttons_count_and_a_relay_passes_the_signal_on_late(write):
    buttons = [entity("func_button", brush((x, x + 1), (3, 3.5), (1, 2)), angle=90, target="c") for x in (-5, 0, 4)]
    counter = entity("trigger_counter", targetname="c", target="r", count=2)
    sim = play(
        write,
        door(targetname="d", wait=-1),
        *buttons,
        counter,
        entity("trigger_relay", targetname="r", target="d", delay=1),
    )
    visit(sim, 0.5, 2.6, 0, seconds=1.5)
    assert (offset(sim, "func_button 3"), offset(sim, "func_door")) == ([0, 0.375, 0], SHUT)
    visit(sim, 4.5, 2.6, 0, seconds=0.9)
    assert offset(sim, "func_door") == SHUT
    run(sim, 0.5)
    assert (offset(sim, "func_door"), sim.level.omissions) == (OPEN, ())


def test_a_circle_of_relays_and_counters_ends(write):
    circle = [
        entity(f"trigger_{kind}", targetname=a, target=b, count=1)
        for kind, a, b in (("relay", "a", "b"), ("counter", "b", "a"))
    ]
    sim = play(write, door(targetname="a", wait=-1), *circle, trigger(y=3, target="b"))
    visit(sim, 0, 3.5, 0, seconds=0.5)
    assert offset(sim, "func_door") == OPEN


@pytest.mark.parametrize(
    "cause",
    [
        entity("monster_ogre", at=(0, 25, 1), target="d"),
        entity("func_button", brush((0, 1), (25, 26), (6, 7)), angle=90, health=1, target="d"),
        entity("trigger_once", brush((0, 1), (25, 26), (6, 7), "trigger"), health=1, target="d"),
    ],
)
def test_what_combat_sets_off_goes_off_near_it_but_not_through_a_wall(write, cause):
    sim = play(write, door(targetname="d", wait=-1), cause, entity("func_group", brush((-40, 40), (19, 20), (-20, 30))))
    visit(sim, 0, 18, 0, seconds=0.4)
    assert offset(sim, "func_door") == SHUT
    visit(sim, 0, 21, 0, seconds=0.4)
    assert (offset(sim, "func_door"), "only combat" in sim.level.stand_ins[0]) == (OPEN, True)


def test_a_secret_door_draws_back_and_slides_aside(write):
    sim = play(write, entity("func_door_secret", brush((0, 2), (8, 8.5), (0, 3)), angle=0, spawnflags=3))
    visit(sim, 1, 7, 0, seconds=0.8)
    assert offset(sim, "func_door_secret") == [0, 0.5, 0]
    run(sim, 2)
    assert offset(sim, "func_door_secret") == [2, 0.5, 0]


def test_a_lift_waits_at_the_bottom_and_carries_whoever_steps_on(write):
    sim = play(write, entity("func_plat", brush((-2, 2), (4, 8), (0, 4))))
    assert sim.pose_of(sim.level.parts[-1]).origin[2] == 2 - 3.75
    visit(sim, 0, 6, 0.3, seconds=4.5)
    assert sim.hero.position[2] == pytest.approx(4, abs=0.03)
    visit(sim, 0, 0, 0, seconds=4)
    assert offset(sim, "func_plat") == SHUT


def test_a_lift_with_a_name_waits_at_the_top_until_it_is_fired(write):
    sim = play(write, entity("func_plat", brush((-2, 2), (4, 8), (0, 4)), targetname="p"), trigger(y=-4, target="p"))
    visit(sim, 0, 6, 4.01, seconds=0.5)
    assert offset(sim, "func_plat") == SHUT
    visit(sim, 0, -3.5, 0, seconds=1)
    assert offset(sim, "func_plat") == [0, 0, -3.75]
    visit(sim, 0, 6, 0.3, seconds=1)
    assert sim.hero.position[2] == pytest.approx(4, abs=0.03)


@pytest.mark.parametrize(("last_wait", "after"), [(0, [2, 0, 0]), (-1, [2, 0, 2])])
def test_a_train_goes_round_its_corners_or_stops_at_one(write, last_wait, after):
    stops = [((0, 10, 1), 0), ((2, 10, 1), 1), ((2, 10, 3), last_wait), ((0, 10, 3), 0)]
    corners = [
        entity("path_corner", at=at, wait=wait, targetname=n, target=(n + 1) % 4) for n, (at, wait) in enumerate(stops)
    ]
    train = entity("func_train", brush((50, 52), (0, 2), (0, 1)), target=0, targetname="t", speed=128)
    sim = play(write, train, *corners, trigger(y=3, target="t"))
    run(sim, 0.5)
    assert sim.pose_of(sim.level.parts[-1]).origin == (1, 11, 1.5)
    visit(sim, 0, 3.5, 0, seconds=4)
    assert offset(sim, "func_train") == after


def test_a_teleporter_sends_the_player_on_unless_it_is_for_monsters(write):
    end = entity("info_teleport_destination", at=(3, 20, 0), angle=180, targetname="far")
    closet = trigger("trigger_teleport", y=2, target="far", targetname="t"), entity("monster_dog", at=(0, 2.5, 1))
    sim = play(write, end, trigger("trigger_teleport", y=5, target="far"), *closet, trigger(y=2, target="t"))
    assert "teleport" not in visit(sim, 0, 2.5, 0)
    assert "teleport" in visit(sim, 5, 5.5, 0, seconds=0.3)
    assert (*sim.hero.position, sim.hero.facing) == pytest.approx((3, 20, 0, 90), abs=0.03)


def test_a_push_lifts_and_a_hurt_zone_kills(write):
    sim = play(write, trigger("trigger_push", y=3, angle=-1, speed=32), trigger("trigger_hurt", y=9))
    visit(sim, 0, 3.5, 0, seconds=0.2)
    assert sim.hero.velocity[2] == pytest.approx(10, abs=0.6)
    assert "respawn" in visit(sim, 0, 9.5, 0, seconds=0.5)


def test_the_exit_to_the_next_map_is_the_goal_and_the_others_lead_into_it(write):
    exits = (trigger("trigger_changelevel", y=y, map=name) for y, name in ((2, "e1m8"), (5, "e1m5"), (8, "e1m1")))
    sim = Simulation(map_of(write, WORLD, *exits, name="e1m4.map"), Feel())
    assert sim.level.goal.position[1] == 5.5
    assert {"teleport", "goal"} <= set(visit(sim, 5, 2.5, 0))


def test_a_wall_that_is_removed_gets_out_of_the_way(write):
    sim = play(write, entity("func_wall", across(4), targetname="w"), trigger(killtarget="w"))
    run(sim, 1.5, FORWARD)
    assert sim.hero.position[1] > 6


def test_check_lists_each_entity_that_is_left_out_or_stood_in_for(write, command):
    others = [
        entity("light"),
        entity("light"),
        entity("func_wall", across(2), spawnflags=512),
        entity("Spikes", across(9)),
    ]
    level = map_of(write, entity("worldspawn", FLOOR, message="The\\nKeep"), *others, trigger(), door(targetname="x"))
    out = command("check", level.path)[1]
    for line in (
        "left out: lights, sounds and cameras: light (lines 13, 16).",
        "left out: what isn't there at normal skill: func_wall (line 19).",
        "stood in for: unknown entities, whose brushes stand still as they are: Spikes (line 31).",
        "left out: triggers and targets that move nothing: trigger_once (line 42).",
        "stood in for: doors, lifts and trains that nothing sets off, which stand still: func_door (line 53).",
    ):
        assert line in out
    assert level.name == "The Keep"


def test_an_unknown_entity_with_no_texture_is_no_wall(write):
    level = map_of(write, WORLD, entity("DeathBlock", across(2, texture="__TB_empty")))
    assert (level.bounds[1][2], "DeathBlock" in level.omissions[0]) == (0, True)


def test_another_games_start_is_taken_where_there_is_no_other(write):
    other = entity("PlayerSpawn", at=(2, 3, 1))
    assert (map_of(write, WORLD, other).spawn.position[0], map_of(write, WORLD, other, start="").spawn.position[0]) == (
        0,
        2,
    )


def test_surefoots_own_entities_have_the_level_files_keys(write):
    plate = entity("solid", brush((-1, 1), (2, 4), (0, 0.1)), switch__name="gate", switch__needs="gold", friction="")
    gate = entity("solid", across(8), motion__path="0 0 3", motion__speed=9, motion__switch="gate", color="255 0 0")
    pool = entity("solid", brush((20, 24), (0, 4), (0, 2), "surefoot/trigger"), water=1, current="1 0 0")
    key, far = (
        entity("key", at=(0, 1, 1), switch="gold"),
        entity("info_null", at=(4, 25, 0), angle=270, targetname="far"),
    )
    sim = play(
        write,
        plate,
        gate,
        pool,
        key,
        far,
        entity("teleporter", at=(0, 10, 0), target="far"),
        entity("spawn", at=(0, -1, 0.01), angle=90),
    )
    assert {"key", "switch", "teleport"} <= set(run(sim, 2, FORWARD))
    (water,) = (part for part in sim.level.parts if part.finish.water)
    assert (water.finish.current, sim.level.parts[-1].finish.color) == ((1, 0, 0), (1, 0, 0))
    assert (sim.level.teleporters[0].target, abs(sim.level.teleporters[0].heading)) == ((4, 25, 0), 180)
    assert sim.level.omissions == ()


def test_any_brush_entity_may_have_a_solids_keys_and_an_origin_brush_is_its_pivot(write):
    arm = entity("solid", brush((0, 4), (10, 11), (0, 1)), brush((-1, 1), (9, 11), (0, 1), "origin"), motion__spin=90)
    sim = play(write, entity("func_wall", across(1, height=9), climbable=1, sounds=3), arm)
    run(sim, 1, Intent(move=(0, 1), climb=True))
    assert (sim.hero.mode, offset(sim, "solid")) == ("climb", [-2.5, 1.5, 0])


def test_endless_links_are_refused(write):
    relays = [entity("trigger_relay", targetname="a", target="a")] * 500
    with pytest.raises(BadInput, match="200,000 links"):
        play(write, door(targetname="a"), *relays)


def test_too_many_movers_are_refused(write):
    with pytest.raises(BadInput, match="func_plat 2001 takes the map past the limit of 2,000 doors"):
        play(write, *[entity("func_plat")] * 2001)
