"""Including one level file in another, and the other ways to place things."""

import pytest

from controller import Pose
from game.errors import BadInput
from game.level.digest import digest_of
from game.level.reader import find_level, read_level
from tests.kit import FLOOR, SPAWN, between, block, level_of, run, solid, start

PLATE = between((-1, 1, 0), (1, 2, 0.05), switch="gate")
DOOR = between((-1, 4, 0), (1, 5, 2), name="door", motion={"path": [[3, 0, 0]], "speed": 30, "switch": "gate"})


def include(file="room.toml", **keys):
    return block("[[include]]", file=file, **keys)


def test_a_room_is_moved_and_turned_with_all_but_its_spawn_and_goal(write):
    markers = [
        block("[[pad]]", position=[0, 1, 0], velocity=[0, 3, 9]),
        block("[[teleporter]]", position=[0, 2, 0], target=[1, 7, 3], heading=10, size=[1, 2, 3]),
        block("[[checkpoint]]", position=[0, 3, 0]),
        block("[[decor]]", position=[0, 4, 0], kind="flag"),
        block("[goal]", position=[0, 0, 0]),
    ]
    write("kit/Room.toml", "spawn.position = [5, 5, 5]\n" + PLATE + DOOR + "".join(markers))
    level = level_of(write, include("kit\\room.toml", position=[10, 0, 1], heading=90))
    door, (port,) = level.parts[1], level.teleporters
    assert (level.spawn.position, level.goal, [path.name for path in level.files]) == (
        (0, 0, 0.01),
        None,
        ["Room.toml"],
    )
    assert door.pose_at(0, level.runs_with(["room 1/gate"])).origin == pytest.approx((5.5, 3, 2))
    assert (door.name, str(door.source)) == ("room 1/door", "door (Room.toml, line 6)")
    assert (level.pads[0].position, level.pads[0].velocity) == ((9, 0, 1), (-3, 0, 9))
    assert (port.position, port.target, port.heading, port.turn) == ((8, 0, 1), (3, 1, 4), 100, 90)
    assert [(m.position, m.heading) for m in (*level.checkpoints, *level.decor)] == [((7, 0, 1), 90), ((6, 0, 1), 90)]


@pytest.mark.parametrize(("keys", "opened"), [({}, [False, True, False]), ({"shared": ["Gate"]}, [True] * 3)])
def test_each_copy_has_its_own_switches_unless_they_are_shared(write, keys, opened):
    write("room.toml", PLATE + DOOR)
    sim = start(write, FLOOR, include(position=[-7, 0, 0], repeat={"count": 3, "offset": [7, 0, 0]}, **keys))
    sim.hero.teleport((0, 1.5, 0.06))
    run(sim, 0.3)
    assert [sim.pose_of(part) != part.pose for part in sim.level.parts if part.motion] == opened
    assert len({part.key for part in sim.level.parts}) == 7


def test_includes_nest_and_a_named_copys_switches_can_be_reached_from_outside(write):
    write("kit/door.toml", DOOR)
    write("kit/plate.toml", PLATE)
    write("kit/room.toml", include("door.toml", shared="gate", heading=90) + include("plate.toml", shared="gate"))
    relay = block("[[relay]]", when="east/gate", switch="lone/gate")
    level = level_of(
        write, include("kit/room.toml", name="East", heading=90), include("kit/door.toml", name="lone"), relay
    )
    assert (level.switches, level.notes) == (("east/gate", "lone/gate"), ())
    assert level.parts[0].pose.origin == pytest.approx((0, -4.5, 1))


def test_an_include_plays_as_if_it_were_written_out(write):
    stairs = solid("stairs", size=[2, 4, 1], motion={"path": [[0, 0, 2]], "spin": 10}, crumble=True)
    write("room.toml", stairs)
    repeat = {"count": 3, "offset": [5, 0, 0], "turn": 30, "phase": 0.2}
    level, written = (
        level_of(write, include(repeat=repeat)),
        level_of(write, stairs + block("[solid.repeat]", **repeat)),
    )
    assert digest_of(level) == digest_of(written)
    assert len({part.motion for part in level.parts}) == len({part.key for part in level.parts}) == 3


def test_a_gate_in_an_included_file_leads_where_it_did(write):
    beyond = write("kit/beyond.toml", SPAWN)
    write("kit/room.toml", block("[[gate]]", position=[0, 0, 0], level="beyond.toml"))
    level = level_of(write, include("kit/room.toml"))
    assert find_level(level.gates[0].level, level.path.parent) == beyond


@pytest.mark.parametrize(
    ("inner", "said"),
    [
        (solid(size=[1, 1]), r"inner.toml, solid 1 \(line 1\): size is"),
        (DOOR, r'inner.toml, solid 1 \(line 1\): motion.switch names "gate".*shared = \["gate"\]'),
        (
            block("[[teleporter]]", position=[0, 0, 0], target=[0, 0, -0.7]),
            "inner.toml, teleporter 1.*target is inside",
        ),
        (block("[[gate]]", position=[0, 0, 0], level="no.toml"), "inner.toml, gate 1.*can't be found"),
        (include("level.toml"), "inner.toml, include 1.*level.toml, which would then include itself"),
        (include("missing.toml"), "inner.toml, include 1.*missing.toml"),
        ("password = 1", "inner.toml: this is not a level file"),
    ],
)
def test_an_error_names_the_chain_of_files_and_each_is_watched(write, inner, said):
    paths, seen = [write("room.toml", "\n" + include("inner.toml")), write("inner.toml", inner)], []
    chain = r"level.toml, include 1 \(line \d+\): file can't be used. .*room.toml, include 1 \(line 2\): .*"
    with pytest.raises(BadInput, match=chain + said):
        read_level(write("level.toml", SPAWN + FLOOR + PLATE + include()), seen)
    assert seen[:2] == paths


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (include(shared="gaet"), 'shared has "gaet".*"gate"'),
        (include(name="a") + include(name="A"), 'include 2.*name "a", which another'),
        (include("m.obj"), 'is a model.*shape = "mesh"'),
        (include(position=[99_999.9, 0, 0], heading=-90), "past the limit of 100,000 m"),
        (include(repeat={"count": 9, "offset": [0, 0, 2e4]}), "repeat puts some of the file past"),
        (solid(size=[1, 1, 1], repeat={"count": 9, "offset": [0, -2e4, 0]}), "repeat puts copy 7 past the limit"),
        (solid(size=[1, 1, 1], repeat={"count": 2, "turn": 180, "about": [9e4, 0, 0]}), "repeat puts copy 2 past"),
        (between((0, 0, 0), (1, 0, 1)), "corners must be from"),
        (between((0, 0, 0), (1, 1, 1), position=[0, 0, 0]), "corners and position"),
        (solid(corners=[0, 0, 0]), "corners must be two opposite corners"),
        (solid("sphere", radius=1, corners=[[0, 0, 0], [1, 1, 1]]), "corners is not a known key"),
    ],
)
def test_a_mistake_in_placing_is_named(write, text, said):
    write("room.toml", PLATE + DOOR)
    with pytest.raises(BadInput, match=said):
        level_of(write, text)


@pytest.mark.parametrize(
    ("leaf", "count", "depth", "said"),
    [
        (FLOOR, 1, 9, "8 includes inside"),
        ("format = 1", 90, 8, "10,000 copies of included files"),
        (solid("stairs", size=[1, 1, 200]), 60, 1, "50,000 solids"),
        (block("[[collectible]]", position=[0, 0, 0]), 50, 2, "2,000 markers"),
    ],
    ids=range(4),
)
def test_includes_cannot_multiply_past_the_limits(write, leaf, count, depth, said):
    write("0.toml", leaf)
    for n in range(1, depth):
        write(f"{n}.toml", include(f"{n - 1}.toml", repeat={"count": count}))
    with pytest.raises(BadInput, match=said):
        level_of(write, include(f"{depth - 1}.toml", repeat={"count": count}))
    if count == 1:
        assert len(level_of(write, include(f"{depth - 2}.toml")).parts) == 1


def test_a_box_may_be_given_by_any_two_opposite_corners(write):
    (part,) = level_of(write, between((4, -1, 0), (2, 3, 1))).parts
    assert (part.shape.extent, part.pose) == ((1, 2, 0.5), Pose((3, 1, 0.5)))
