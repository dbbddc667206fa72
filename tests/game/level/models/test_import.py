"""What a model's names, properties and markers mean, where it starts, and what `check` says of it."""

import json
import re

import numpy as np
import pytest

from controller import Hull, Mesh
from game.config.schema import Feel
from game.errors import BadInput
from game.level.finish import Crumble
from game.level.model import Corrections
from game.level.reader import read_level
from game.level.switches import Switch
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.gltf_kit import GROUND, WALL, Gltf, cuboid, extent, image_bytes, placed, turn
from tests.kit import FLOOR, FORWARD, SPAWN, block, level_of, run, solid


def with_ground(**more):
    file = Gltf(**more)
    file.thing("Ground", GROUND)
    return file


def furthest(level):
    sim = Simulation(level, Feel())
    run(sim, 2, FORWARD)
    return sim.hero.position[1] + 0.35


def drawn(level):
    return {surface.source.name for part in level.parts if part.finish.visible for surface in part.surfaces}


@pytest.mark.parametrize("copy", ["", ".001"])
@pytest.mark.parametrize(
    ("name", "solid", "seen"),
    [
        ("Wall", True, True),
        ("Protocol", True, True),
        ("Wall-colonly-old", True, True),
        ("Wall-col", True, True),
        ("Wall-convcol", True, True),
        ("Wall-colonly", True, False),
        ("Wall_ColOnly", True, False),
        ("Wall-convcolonly", True, False),
        ("Wall-noimp", False, False),
        ("Wall-navmesh", False, False),
        ("Wall-occonly", False, False),
        ("UCX_Gone", True, False),
    ],
)
def test_names_say_what_is_solid_and_what_is_drawn(write, name, copy, solid, seen):
    file = with_ground()
    file.thing(name + copy, WALL)
    level = file.level(write)
    assert (furthest(level) < 4.01, name + copy in drawn(level)) == (solid, seen)


def test_noimp_takes_its_children_and_their_markers_with_it(write):
    file = with_ground()
    file.node("Sketch-noimp", children=[file.thing("Wall", WALL, extras={"goal": 1})])
    level = file.level(write)
    assert (drawn(level), level.goal, "Sketch-noimp" in level.omissions[0]) == ({"Ground"}, None, True)


POSTS = np.concatenate([cuboid(x, (4, 5), (0, 5)) for x in ((-3, -2), (2, 3))])


@pytest.mark.parametrize(("name", "stops"), [("A-colonly", False), ("A-convcolonly", True), ("UCX_A", False)])
def test_a_convex_name_fills_the_gaps_but_unreal_keeps_pieces_apart(write, name, stops):
    file = with_ground()
    file.thing(name, POSTS)
    assert (furthest(file.level(write)) < 4.01) == stops


@pytest.mark.parametrize("count", [4, 9, 200, 5000])
def test_a_convex_hull_is_closed_and_holds_its_points(count):
    points = np.random.default_rng(count).normal(size=(count, 3)).round(1)
    hull = Hull.around(points).triangles
    normals = np.cross(hull[:, 1] - hull[:, 0], hull[:, 2] - hull[:, 0])
    assert np.allclose(normals.sum(0), 0)
    assert (points @ normals.T - (normals * hull[:, 0]).sum(1)).max() < 1e-3


@pytest.mark.parametrize(
    ("mesh", "collider"),
    [("Wall", "UCX_Wall"), ("Wall_01", "UCX_Wall_01"), ("Wall_01", "UBX_Wall_01_02"), ("Wall.002", "UCX_Wall_00.002")],
)
def test_an_unreal_collision_mesh_does_the_work_of_the_mesh_that_it_names(write, mesh, collider):
    file = with_ground()
    file.thing(mesh, WALL, extras={"climbable": True})
    file.thing(collider, WALL + np.array((0, 2, 0)))
    file.thing("Wall.001", WALL + np.array((0, 9, 0)))
    level = file.level(write)
    assert (furthest(level), drawn(level), level.notes) == (
        pytest.approx(6, abs=0.01),
        {"Ground", mesh, "Wall.001"},
        (),
    )
    solids = {type(part.shape): part for part in level.parts if part.finish.collide}
    assert (solids[Hull].finish.climbable, solids[Mesh].shape.triangles[..., 2].max()) == (True, 5)


@pytest.mark.parametrize(
    ("extras", "key", "value"),
    [
        ({"Deadly": 1.0}, "deadly", True),
        ({"warning": "yes"}, "warning", True),
        ({"collide": 0}, "collide", False),
        ({"visible": "False"}, "visible", False),
        ({"friction": 0.1}, "friction", 0.1),
        ({"bounce": "0.8"}, "bounce", 0.8),
        ({"belt": [3, 0, 0]}, "belt", (0, 3, 0)),
        ({"wind": "0, 2, 30"}, "wind", (-2, 0, 30)),
        ({"crumble": {"after": 2, "back": 5}}, "crumble", Crumble(2, 5)),
        ({"crumble.after": 2, "crumble_back": 5}, "crumble", Crumble(2, 5)),
        ({"crumble": "{ after = 2 }"}, "crumble", Crumble(2, 3)),
        ({"crumble": 0.5}, "crumble", Crumble(0.5, 3)),
        ({"switch": "Gate"}, "switch", Switch("gate")),
        ({"bounds": 1}, "bounds", True),
        ({"color": "#ff0000"}, "color", (1, 0, 0)),
        ({"top_color": [0, 1, 0, 1]}, "top_color", (0, 1, 0)),
        (json.dumps({"grid": False}), "grid", False),
    ],
)
def test_a_solids_keys_work_as_properties_in_its_own_axes_and_reach_its_children(write, extras, key, value):
    file = with_ground()
    file.node("Group", children=[file.thing("Wall", WALL)], rotation=turn(90), scale=[2, 2, 2], extras=extras)
    finishes = {part.surfaces[0].source.name: getattr(part.finish, key) for part in file.level(write).parts}
    assert finishes["Wall"] == (value if key == "switch" else pytest.approx(value)) != finishes["Ground"]


@pytest.mark.parametrize(
    ("extras", "said"),
    [
        ({"climable": 1}, '"climbable" was meant'),
        ({"friction": "ice"}, "friction is"),
        ({"bounds": [1, 2]}, "true or false"),
        ({"motion": {"sped": 2}}, '"speed"'),
        ({"author": "me"}, "author"),
    ],
)
def test_a_property_that_cannot_be_used_is_named_and_the_others_still_count(write, extras, said):
    file = with_ground()
    file.thing("Wall", WALL, extras=extras | {"deadly": True})
    level = file.level(write)
    assert (said in (level.notes + level.omissions)[0], [part.finish.deadly for part in level.parts].count(True)) == (
        True,
        1,
    )


@pytest.mark.parametrize("animated", [False, True])
def test_a_models_switch_opens_its_door(write, animated):
    file = with_ground()
    file.thing("Plate", cuboid((-1, 1), (1, 2), (0, 0.1)), extras={"switch": "door"})
    path = {} if animated else {"motion.path": [0, 0, 3], "motion.speed": 6}
    door = file.thing("Door", WALL, extras={"motion.switch": "door", **path})
    if animated:
        file.animate(door, "translation", [0, 0.5], [(0, 0, 0), (0, 3, 0)])
    level = file.level(write)
    sim = Simulation(level, Feel())
    run(sim, 1)
    assert sim.pose_of(level.parts[-1]) == level.parts[-1].pose
    run(sim, 2.3, FORWARD)
    assert (sim.hero.position[1] > 9, sim.pose_of(level.parts[-1]).origin[2], level.notes) == (True, 5.5, ())


def test_each_crumbling_object_goes_by_itself_and_a_closed_mesh_is_a_zone(write):
    file = Gltf()
    for x in (0, 3):
        file.thing("Tile", cuboid((x - 1, x + 1), (-1, 1), (-0.2, 0)), extras={"crumble": True})
    file.thing("Pit", cuboid((-9, 9), (-9, 9), (-9, -2)), extras={"deadly": 1, "collide": 0})
    sim = Simulation(file.level(write), Feel())
    run(sim, 1.2)
    tiles = {part.pose.origin[0]: sim.is_solid(part) for part in sim.level.parts if part.finish.crumble}
    assert tiles == {0: False, 3: True}
    assert "burn" in run(sim, 0.5)


def course(write):
    file = with_ground()
    file.node("Flag", translation=[0, 0, -4], extras={"checkpoint": 1, "radius": 3})
    file.node("Gem", translation=[1, 1, 0], extras={"collectible": 1, "secret": 1})
    file.node("End", translation=[0, 0, -9], extras={"goal": 1, "locked": True})
    return file.level(write)


def test_a_level_file_takes_a_models_markers_where_it_places_the_model(write):
    course(write)
    mesh = solid("mesh", file="model.glb", markers=True, position=[10, 0, 0], rotation=[90, 0, 0], scale=2)
    level = level_of(write, mesh, block("[[checkpoint]]", position=[0, 0, 0]), spawn="")
    assert (*level.spawn.position, level.spawn.heading) == pytest.approx((10, 0, 0.02, 90))
    assert np.allclose([(*spot.position, spot.radius) for spot in level.checkpoints], [(0, 0, 0, 1.5), (2, 0, 0, 3)])
    assert (level.goal.position[0], level.goal_locked, level.collectibles[0].secret) == (pytest.approx(-8), True, True)
    assert level_of(write, mesh).spawn.position == (0, 0, 0.01)


def test_markers_that_a_level_file_does_not_take_are_mentioned(write):
    course(write)
    level = level_of(write, solid("mesh", file="model.glb"))
    assert (level.goal, "markers = true" in level.notes[0]) == (None, True)
    assert level_of(write, solid("mesh", file="model.glb", markers=False)).notes == ()


def test_markers_past_the_limit_are_refused(write):
    file = with_ground()
    for _ in range(1001):
        file.node("Gem", extras={"collectible": 1})
    file.level(write)
    with pytest.raises(BadInput, match="2,000 markers"):
        level_of(write, solid("mesh", file="model.glb", markers=True, positions=[[0, 0, 0], [50, 0, 0]]))
    for _ in range(1000):
        file.node("Gem", extras={"collectible": 1})
    with pytest.raises(BadInput, match="2,000 markers"):
        file.level(write)


def test_a_models_markers_keep_the_numbers_that_released_records_know_them_by(write):
    file = with_ground()

    def gem(x, *children):
        return file.node("Gem", translation=[x, 0, 0], children=list(children), extras={"collectible": 1})

    gem(1, gem(10), gem(20, gem(100), gem(200)))
    gem(2)
    gem(3, gem(10), gem(20))
    assert [gem.position[0] for gem in file.level(write).collectibles] == [3, 2, 1, 21, 11, 221, 121, 23, 13]


def town(middle):
    x, y = middle
    return np.concatenate(
        [cuboid((x + i, x + i + 6), (y + j, y + j + 6), (0, 5)) for i in (-18, -3, 12) for j in (-18, -3, 12)]
    )


@pytest.mark.parametrize("middle", [(300, -500), (-40, 70), (0, 0)])
def test_the_automatic_spawn_is_in_the_streets_of_a_town_on_a_huge_plane_and_faces_it(write, middle):
    file = Gltf(spawn=False)
    file.thing("Plane", cuboid((-1000, 1000), (-1000, 1000), (-1, 0)))
    file.thing("Town", town(middle))
    spawn = file.level(write).spawn
    way = np.subtract(middle, spawn.position[:2])
    facing = np.array([-np.sin(np.radians(spawn.heading)), np.cos(np.radians(spawn.heading))])
    assert (spawn.position[2], np.linalg.norm(way) < 30) == (pytest.approx(0.1), True)
    assert facing @ way > 0.7 * np.linalg.norm(way)
    assert (abs((way + 7.5) % 15 - 7.5) > 3).any() or abs(way).max() > 18


def test_the_automatic_spawn_is_indoors_and_not_on_the_roof_or_in_lava(write):
    file = Gltf(spawn=False)
    file.thing("Hall", cuboid((-10, 10), (-10, 10), (0, 5)).reshape(-1, 3, 3)[:, ::-1].reshape(-1, 3))
    file.thing("Roof", cuboid((-11, 11), (-11, 11), (5.1, 6)))
    file.thing("Lava", cuboid((-10, 4), (-10, 10), (0, 0.2)), extras={"deadly": 1})
    x, _, z = file.level(write).spawn.position
    assert (x > 4.4, z) == (True, pytest.approx(0.1))


@pytest.mark.parametrize(("factor", "hint"), [(0.01, "too small.*--scale 200"), (1, ""), (100, "large.*--scale 0.01")])
def test_a_model_in_the_wrong_unit_gets_a_hint_that_mends_it(write, command, factor, hint):
    file = Gltf(spawn=False)
    file.thing("All", np.concatenate([GROUND, WALL]) * factor)
    level = file.level(write)
    assert re.search(hint or "^$", " ".join(level.notes))
    assert "warning" not in command("check", level.path, "--scale", 1 / factor)[1]


def test_scale_and_spawn_correct_a_model_also_in_a_recording_that_restarts_it(write, command):
    path, script = course(write).path, write("i.toml", block("[[input]]", seconds=0.5))
    row = json.loads(
        command("simulate", path, "--input", script, "--scale", 3, "--spawn", "-20,5,1,90")[1].splitlines()[-1]
    )
    assert (*row["position"], row["facing"]) == pytest.approx((-20, 5, 0, 90), abs=0.01)
    level = read_level(path, corrections=Corrections(3.0))
    timeline = Timeline(Simulation(level, Feel()), record=True, trace=True)
    timeline.start(level)
    for _ in range(120):
        timeline.tick(Order(FORWARD))
    assert (
        command("simulate", path, "--scale", 3, "--input", write("r.toml", timeline.recording()))[1] == timeline.trace()
    )
    assert "scale key" in command("check", "ramps", "--scale", 2)[2]


@pytest.mark.parametrize(
    ("name", "said"), [("a.bsp", ".map file"), ("a.FBX", "Import it into Blender"), ("a.blend", "Export")]
)
def test_another_format_is_told_how_to_export(write, name, said):
    path = write(name, "{")
    for read in (lambda: read_level(path), lambda: level_of(write, solid("mesh", file=name))):
        with pytest.raises(BadInput, match=said):
            read()


def test_check_says_what_a_level_holds_and_what_was_left_out(write, command):
    file = with_ground()
    file.thing("Wall", WALL, extras={"climbable": 1, "goal": 1})
    file.thing("Sketch-noimp", WALL)
    status, out, _ = command("check", file.level(write).path)
    assert (status, out.splitlines()[2:]) == (
        0,
        [
            "  size: 16.0 by 32.0 by 6.0 m, from [-8, -8, -1] to [8, 24, 5]",
            "  triangles: 24",
            "  spawn: [0, 0, 0.01], heading 0",
            "  markers: 1 goal (the goal is at [0, 4.5, 5])",
            "  parts: 1 climbable",
            "  left out: objects whose names ask for that: Sketch-noimp.",
        ],
    )


def test_check_refuses_a_gate_to_what_is_no_level_without_quoting_it(write, command):
    for name, text in (
        ("notes.txt", "my secret words"),
        ("keys.toml", 'secret_words = "a"'),
        ("odd.toml", "secret words"),
    ):
        write(name, text)
        status, _, err = command("check", write("l.toml", SPAWN + block("[[gate]]", position=[0, 0, 0], level=name)))
        assert (status, "gate 1" in err, "secret" in err) == (2, True, False)


def test_check_warns_of_two_actions_on_one_key(write, command):
    status, _, err = command("check", write("l.toml", SPAWN), "--config", write("c.toml", 'keys.jump = ["f"]'))
    assert (status, err.startswith("warning: "), "jump" in err, "fly" in err) == (0, True, True, True)


def test_check_names_the_letters_that_the_font_lacks(write, command):
    out = command("check", write("l.toml", SPAWN + FLOOR + block("[[sign]]", position=[0, 0, 0], text="Café 床")))[1]
    assert out.splitlines()[-1].endswith("a sign: 床")


QUAD = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nvt 0 0\nvt 1\nvt 1 1 0\nvt 0 1\n"
FACE = "f 1/1 2/2 3/3 4/4\n"


def materials(level):
    return [surface.material for part in level.parts for surface in part.surfaces]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_obj_names_and_file_names_may_have_accents(write, encoding):
    write("Chêne.png", image_bytes([[(1, 2, 3)]]))
    write("Chêne.mtl", "newmtl Chêne\nKd 1 0 0\nmap_Kd Chêne.png\n".encode(encoding))
    level = read_level(write("l.obj", f"mtllib Chêne.mtl\n{QUAD}usemtl Chêne\n{FACE}".encode(encoding)))
    assert ([(m.color, m.image.size) for m in materials(level)], level.notes) == ([((1, 0, 0), (1, 1))], ())


@pytest.mark.parametrize("encoding", ["cp932", "gbk", "cp1251"])
def test_an_obj_in_another_encoding_keeps_its_materials_and_gets_a_warning(write, capsys, encoding):
    name = "Пол" if encoding == "cp1251" else "床表"  # In Shift JIS, its last byte is a backslash.
    write("m.mtl", f"newmtl {name}\nKd 1 0 0\n".encode(encoding))
    level = read_level(write("l.obj", f"mtllib m.mtl\no {name}\n{QUAD}usemtl {name}\n{FACE}".encode(encoding)))
    assert ([m.color for m in materials(level)], "UTF-8" in capsys.readouterr().err) == ([(1, 0, 0)], True)


def test_obj_materials_as_they_are_really_saved(write):
    write("textures/Old Oak.PNG", image_bytes([[(1, 2, 3)]]))
    write("a.mtl", "# made in C:\\art\\\nnewmtl Grey # short\n\tKd 0.5 # one number\nnewmtl Glass\nKd 0 0 1\nd 0.25\n")
    write("b b.mtl", "newmtl Oak\nKd 0 0 0\nmap_Kd -s 2 4 1 -bm 0.5 C:\\Users\\me\\textures\\old oak.png\n")
    faces = "".join(f"usemtl {name}\n{FACE}" for name in ("Grey", "Glass", "Oak", "Lost"))
    level = read_level(write("l.obj", f"# from D:\\models\\\nmtllib .\\a.mtl b b.mtl\n{QUAD}{faces}"))
    grey, glass, oak, _ = materials(level)
    assert (grey.color, glass.opacity, glass.blend) == (pytest.approx([0.73] * 3, abs=0.01), 0.25, True)
    assert (oak.color, oak.image.name.lower(), level.notes[0].endswith("Lost.")) == (None, "old oak.png", True)
    assert level.parts[0].surfaces[2].uvs[0].tolist() == [[0, 1], [2, 1], [2, -3]]


def test_obj_objects_have_their_lines_colours_and_collision_names(write):
    text = "v -5 0 -5 1 0 0\nv -5 0 \\\n5 1 0 0\nv 5 0 5 1 0 0\no Floor\nf 1 2 3\no Sketch-noimp\nv 0 9 0\nf 1 2 4\n"
    level = read_level(write("l.obj", text))
    (surface,) = level.parts[0].surfaces
    assert (str(surface.source), extent(level)[2, 1], len(placed(level))) == ("Floor (l.obj, line 5)", 0, 1)
    assert surface.colors[0].tolist() == [[1, 0, 0, 1]] * 3
