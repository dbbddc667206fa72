"""Markers: that they aren't reached through walls, and teleporters, pads and boxes."""

from math import dist

import pytest

from controller import Intent
from game.errors import BadInput
from tests.kit import FLOOR, FORWARD, between, block, level_of, run, solid, start, tuned

KINDS = {
    "goal": lambda place: block("[goal]", position=place),
    "checkpoint": lambda place: block("[[checkpoint]]", position=place),
    "collect": lambda place: block("[[collectible]]", position=place),
    "key": lambda place: block("[[key]]", position=place, switch="a"),
    "teleport": lambda place: block("[[teleporter]]", position=place, target=[9, -9, 1]),
}


def sheet(write, *corners):
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f 1 2 3 4\n"
    return solid("mesh", file=write(f"sheet{corners[2][2]}.obj", text).name, up="z")


def level_sheet(write, z):
    return sheet(write, (-9, -9, z), (9, -9, z), (9, 9, z), (-9, 9, z))


def teleporter(position, target, **keys):
    return block("[[teleporter]]", position=position, target=target, **keys)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mesh", [False, True])
def test_a_marker_is_not_reached_through_a_wall(write, kind, mesh):
    wall = sheet(write, (-9, 2, -1), (9, 2, -1), (9, 2, 9), (-9, 2, 9)) if mesh else between((-9, 2, 0), (9, 2.05, 9))
    sim = start(write, FLOOR, wall, KINDS[kind]([0, 2.2, 0.5]))
    assert kind not in run(sim, 0.6, FORWARD)
    sim.hero.teleport((0, 2.8, 0))
    assert kind in run(sim, 0.05)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mesh", [False, True])
def test_a_marker_is_not_reached_through_a_floor_from_either_side(write, kind, mesh):
    deck = level_sheet(write, 2) if mesh else between((-9, -9, 1.9), (9, 9, 2))
    below = start(write, FLOOR, deck, KINDS[kind]([0, 0, 2]))
    assert kind not in run(below, 0.4, Intent(jump=True))
    above = start(write, FLOOR, deck, KINDS[kind]([0, 0, 1.1 if mesh else 1.7]), spawn="spawn.position = [0, 0, 2]")
    assert kind not in run(above, 0.1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("ground", ["box", "thin", "mesh", "pole", "dais", "mesh dais"])
def test_a_marker_that_is_set_a_little_into_something_counts(write, kind, ground):
    floors = {
        "box": FLOOR,
        "thin": between((-9, -9, -0.25), (9, 9, 0)),
        "mesh": level_sheet(write, 0),
        "dais": FLOOR + between((-9, 1, 0), (9, 9, 0.05)),
        "mesh dais": level_sheet(write, 0) + level_sheet(write, 0.05),
        "pole": FLOOR + solid("cylinder", radius=0.2, height=9, position=[0, 3, 0]),
    }
    sim = start(write, floors[ground], KINDS[kind]([0, 3, 0 if ground == "pole" else -0.2]))
    assert kind in run(sim, 0.7, FORWARD)


@pytest.mark.parametrize(
    ("rock", "kind", "place"),
    [
        (between((-9, 2, 0), (9, 9, 2.5)), "goal", [0, 2.5, 2.4]),
        (between((-9, 2, 0), (9, 2.3, 9)), "collect", [0, 2.25, 1]),
        (between((-9, 2, 0), (9, 9, 9)), "goal", [0, 3, 0.5]),
    ],
    ids=["on a ledge", "in the far face of a wall", "sealed in"],
)
def test_a_marker_in_a_solid_is_not_reached_through_the_bulk_of_it(write, rock, kind, place):
    assert kind not in run(start(write, FLOOR, rock, KINDS[kind](place)), 0.7, FORWARD)


@pytest.mark.parametrize("speed", [0, 190])
@pytest.mark.parametrize("shape", [{}, {"size": [0.02, 3, 2], "turn": 90}])
def test_a_teleporter_ends_the_tick_at_its_target_and_nothing_beyond_it_is_reached(write, speed, shape):
    beyond = between((-9, 5, 0), (9, 5.1, 3), deadly=True, collide=False) + KINDS["collect"]([0, 5.5, 1])
    port = teleporter([0, 4, 0], [12, -9, 0.5], heading=90, **shape)
    feel = tuned(move__max_speed=200, simulation__tick_rate=30).feel
    sim = start(write, FLOOR, KINDS["key"]([0, 2, 1]), port, beyond, feel=feel)
    run(sim, 0.1)
    sim.hero.push((0, speed, 0))
    events = []
    while "teleport" not in events and sim.world.time < 2:
        events += run(sim, sim.dt, FORWARD)
    assert (sim.hero.position, sim.hero.velocity, sim.hero.facing) == ((12, -9, 0.5), (0, 0, 0), 90)
    assert {"key", "collect", "burn"} & set(events + run(sim, 0.1)) == {"key"}
    assert sim.teleporter == sim.level.teleporters[0]
    assert 2.6 < sim.place_of("teleport")[1] < 3.7


def test_a_pair_of_teleporters_waits_until_the_body_has_left(write):
    sim = start(write, FLOOR, teleporter([0, 3, 0], [9, 0, 0.3]), teleporter([9, 0, 0], [0, 3, 0.3]))
    assert (run(sim, 0.4, FORWARD) + run(sim, 1)).count("teleport") == 1
    assert "teleport" not in run(sim, 0.6, FORWARD)
    assert "teleport" in run(sim, 0.8, Intent((0, -1)))


def test_a_teleporter_works_only_while_what_it_needs_is_on(write):
    sim = start(write, FLOOR, teleporter([0, 0, 0], [9, 0, 0], needs="a"), KINDS["key"]([0, 1.2, 1]))
    assert "teleport" not in run(sim, 0.2)
    assert "teleport" in run(sim, 0.2, FORWARD)


def test_a_target_inside_a_solid_is_an_error_or_for_a_mesh_a_warning(write):
    with pytest.raises(BadInput, match=r"teleporter 1.*target is inside rock \(level.toml, line \d+\)"):
        level_of(write, FLOOR, between((4, 4, 0), (6, 6, 1), name="rock"), teleporter([0, 3, 0], [5, 5, 0.5]))
    assert level_of(write, FLOOR, teleporter([0, 3, 0], [5, 5, -0.1])).notes == ()
    write("m.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n")
    cave = solid("mesh", file="m.obj", up="z", position=[3, 3, 0])
    assert "seems to be inside" in level_of(write, cave, teleporter([0, 3, 0], [5, 5, 1])).notes[0]
    assert level_of(write, cave, teleporter([4, 4, 0], [5, 5, 1])).notes == ()


@pytest.mark.parametrize(("x", "reached"), [(1.3, True), (1.4, False)])
def test_a_box_marker_is_exactly_its_box(write, x, reached):
    sim = start(write, FLOOR, block("[goal]", position=[x, 3, 0], size=[0.1, 2, 1], turn=90))
    assert ("goal" in run(sim, 0.8, FORWARD)) == reached


def test_a_box_pad_holds_the_body_at_its_velocity(write):
    sim = start(write, FLOOR, block("[[pad]]", position=[0, 0, 0], size=[2, 2, 30], velocity=[0, 0, 6]))
    assert run(sim, 2).count("pad") == 1
    assert sim.hero.position[2] == pytest.approx(11.5, abs=0.4)


@pytest.mark.parametrize(("belt", "hang"), [(4, 1), (0, 0.3)])
def test_a_pad_hits_its_target_from_a_belt_and_with_a_hanging_jump(write, belt, hang):
    floors = between((-9, -3, -1), (9, 3, 0), belt=[belt, 0, 0]), between((-30, 3, -1), (30, 40, 0))
    pad = block("[[pad]]", position=[belt / 2, 0, 0], target=[0, 12, 0])
    sim = start(write, *floors, pad, feel=tuned(jump__hang=hang).feel)
    while "pad" not in sim.events:
        sim.step(Intent())
    run(sim, 0.1, Intent(jump=True))
    while "land" not in sim.events:
        sim.step(Intent(jump=True))
    assert dist(sim.hero.position, (0, 12, 0)) < 0.25


def test_a_pad_gives_back_the_air_jump(write):
    pad = block("[[pad]]", position=[0, 0, 0], velocity=[0, 0, 14])
    sim = start(write, FLOOR, pad, spawn="spawn.position = [0, 0, 4]", feel=tuned(jump__air_jumps=1).feel)
    events = run(sim, 0.2) + run(sim, 0.1, Intent(jump=True))
    while "pad" not in sim.events:
        sim.step(Intent())
    assert (events + run(sim, 0.8) + run(sim, 0.1, Intent(jump=True))).count("air_jump") == 2


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ({}, (True, True, True)),
        ({"visible": False}, (False, False, False)),
        ({"visible": False, "kick": True, "camera": True}, (True, False, True)),
        ({"grab": False}, (True, False, True)),
    ],
)
def test_an_invisible_wall_refuses_kicks_grabs_and_the_camera_unless_it_asks(write, keys, wanted):
    (wall,) = level_of(write, solid(size=[1, 1, 1], **keys)).make_world().solids.values()
    assert (wall.kickable, wall.grabbable, wall.blocks_camera) == wanted


def test_a_pad_throws_nobody_through_a_wall(write):
    sim = start(
        write, FLOOR, between((-9, 2, 0), (9, 2.1, 9)), block("[[pad]]", position=[0, 2.5, 0], velocity=[0, 0, 9])
    )
    assert "pad" not in run(sim, 0.6, FORWARD)
    sim.hero.teleport((0, 3, 0))
    assert "pad" in run(sim, 0.05)


def test_a_teleporter_into_deep_water_leaves_the_body_swimming(write):
    sim = start(write, FLOOR, between((5, 5, 0), (15, 15, 4), water=True), teleporter([0, 2, 0], [10, 10, 1]))
    assert "teleport" in run(sim, 0.3, FORWARD)
    run(sim, 2)
    assert (sim.hero.mode, sim.hero.position[2] > 2) == ("swim", True)


def test_a_target_from_which_the_player_respawns_gets_a_warning(write):
    (note,) = level_of(write, FLOOR, teleporter([0, 2, 0], [0, 0, -300])).notes
    assert "teleporter 1 is so far down" in note


def test_a_climbers_legs_reach_nothing_through_a_leaning_wall(write):
    wall = sheet(write, (-9, 1, 0), (9, 1, 0), (9, 9, 8.6), (-9, 9, 8.6)) + "climbable = true"
    sim = start(write, FLOOR, wall, KINDS["collect"]([0, 4, 2.6]))
    events = run(sim, 2.5, FORWARD._replace(climb=True))
    assert ("collect" in events, sim.hero.mode, sim.hero.position[2] > 3.5) == (False, "climb", True)
