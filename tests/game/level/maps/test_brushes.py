"""A map's text gives the right shapes, and only the faces that can be seen or touched are kept."""

from itertools import product

import numpy as np
import pytest

from controller import Pose
from game.config.schema import Feel
from game.errors import BadInput
from game.level import limits
from game.level.model import Corrections, Spot
from game.level.reader import read_level
from game.level.tessellate import triangles_of
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.kit import FORWARD, SPAWN, level_of, run, solid
from tests.map_kit import FLOOR, START, WORLD, across, brush, entity, face, map_of, room


def solid_faces(level):
    parts = [part for part in level.parts if part.finish.collide]
    return np.concatenate([triangles_of(part.shape) @ part.pose[1:] + part.pose.origin for part in parts])


def drawn_faces(level):
    found = [s.points + part.pose.origin for part in level.parts if part.finish.visible for s in part.surfaces]
    return np.concatenate([np.zeros((0, 3, 3)), *found])


def crosses(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def area(triangles):
    return np.linalg.norm(crosses(triangles), axis=1).sum() / 2


def furthest(level):
    sim = Simulation(level, Feel())
    run(sim, 1.5, FORWARD)
    return sim.hero.position[1]


FLOOR_AREA = 2 * (12 * 36 + 12 + 36)


@pytest.mark.parametrize(
    "tail",
    [
        "0 0 0 1 1",
        "0 0 0 1 1 -1",
        "0 0 0 1 1 1 0 0",
        "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1",
        "[1 0 0 0][0 -1 0 0] 0 1.0 1e0 134217728 0 0 // a comment (with brackets)",
    ],
)
def test_each_dialect_gives_the_same_box(write, tail):
    level = map_of(write, entity("worldspawn", brush((-6, 6), (-6, 30), (-1, 0), tail=tail)))
    assert np.allclose(level.bounds, [(-6, -6, -1), (6, 30, 0)])
    assert (area(solid_faces(level)), level.spawn[:2]) == (pytest.approx(FLOOR_AREA), ((0, 0, 1 / 32), 0))


@pytest.mark.parametrize(
    "dress",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " ").replace("( ", "(").replace(" )", ")"),
        lambda text: (
            "// Game: Quake\n; QuArK\n" + text.replace("stone", '"old stone"').replace("classname", "ClassName")
        ),
        lambda text: text.replace("stone", "{grate"),
        lambda text: text.replace("{\n", '{\n"wad" "c:\\quake\\"\n"note" "a \\"quoted\\" } {"\n', 1),
    ],
)
def test_a_map_reads_the_same_however_it_is_saved(write, dress):
    level = read_level(write("l.map", dress(WORLD + START)))
    assert (area(solid_faces(level)), level.spawn_is_automatic) == (pytest.approx(FLOOR_AREA), False)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0 0 0 1 1\n}\n}", "0 0 0 1\n}\n}", "line 17: in brush 1 of worldspawn 0, .* A face is three points"),
        ("( 192 144 96 )", "( 192 144,5 96 )", "line 13: a face of brush 1 of worldspawn 0 has a word"),
        ("( 192 144 96 )", "( 192 1e9 96 )", "line 13: .* over 1,000,000 units"),
        ('"angle" "90"', '"angle" 90', "line 22: in info_player_start 1"),
        ('"angle" "90"', '"angle" "left"', 'line 20: info_player_start 1 has "angle" "left"'),
        ('25.0"\n}\n', '25.0"\n', "in info_player_start 1, the file ends before"),
        ("{\n(", "{\nbrushDef {\n(", "line 4: .* Save the map in the Valve"),
        ("{", "Archive member", "not a map"),
    ],
)
def test_an_error_names_the_entity_the_brush_and_the_line(write, old, new, said):
    text = entity("worldspawn", FLOOR, across(4)) + START
    assert old in text
    with pytest.raises(BadInput, match=said):
        read_level(write("l.map", text.replace(old, new, 1)))


def test_a_file_that_ends_in_the_middle_of_a_face_is_called_cut_short(write):
    with pytest.raises(BadInput, match=r"line 9: in brush 0 of worldspawn 0, the file ends before"):
        map_of(write, WORLD[:-20], start="")


def test_a_brush_with_no_closed_shape_is_left_out_by_name(write):
    no_top = across(4).rsplit("\n", 2)[0] + "\n}"
    flat, twice = (
        brush((0, 1), (0, 1), (2, 2)),
        brush((0, 1), (8, 9), (5, 6), more=[face((0, 0, 6), (0, 1, 6), (1, 0, 6))]),
    )
    level = map_of(write, entity("worldspawn", FLOOR, no_top, flat, twice))
    assert area(solid_faces(level)) == pytest.approx(FLOOR_AREA + 6)
    assert "brush 1 of worldspawn 0 (line 11), brush 2 of worldspawn 0 (line 18)." in level.notes[0]


@pytest.mark.parametrize("seed", range(6))
def test_what_is_left_of_overlapping_brushes_is_the_surface_of_their_union(write, seed):
    """The truth comes from counting cells. Turning the whole map tests slanted faces against the same truth."""
    rng, cells, brushes = np.random.default_rng(seed), np.zeros((9, 9, 9), bool), []
    turn = np.array(Pose.at((0, 0, 0), rng.uniform(0, 90, 3) * (seed % 2))[1:])
    for _ in range(25):
        low = rng.integers(1, 6, 3)
        high = low + rng.integers(1, 4, 3)
        cells[tuple(map(slice, low, high))] = True
        brushes.append(brush(*zip(low, high, strict=True), turn=turn))
    level = map_of(write, entity("worldspawn", *brushes[:15]), entity("func_detail", *brushes[15:]), start="")
    faces = solid_faces(level)
    volume = (crosses(faces) * faces[:, 0]).sum() / 6
    surface = sum(np.count_nonzero(np.diff(cells, axis=axis)) for axis in range(3))
    assert (area(faces), volume) == pytest.approx((surface, cells.sum()), rel=1e-5)
    assert area(drawn_faces(level)) == pytest.approx(surface, rel=0.01)


def test_a_door_is_neither_buried_nor_buries(write):
    level = map_of(write, WORLD, entity("func_door", brush((0, 1), (4, 5), (-0.5, 0.5))))
    assert area(solid_faces(level)) == pytest.approx(FLOOR_AREA + 6)


@pytest.mark.parametrize("overlap", [0, 0.5])
def test_the_outside_of_a_sealed_map_is_left_out_and_all_inside_is_kept(write, overlap):
    walls, floating = room((-5, 5), (-5, 5), (0, 4), overlap=overlap), brush((1, 2), (1, 2), (2, 3))
    closet = room((20, 22), (0, 2), (0, 2), overlap=overlap)
    level = map_of(write, entity("worldspawn", *walls, floating, *closet))
    assert area(solid_faces(level)) == pytest.approx(2 * (100 + 40 + 40) + 6 + 24)


ROOF = (0, 0, 4.6)
WAYS_OUT = {
    "a hole": lambda write, walls: map_of(write, entity("worldspawn", *walls[1:])),
    "--spawn": lambda write, walls: map_of(
        write, entity("worldspawn", *walls), corrections=Corrections(spawn=Spot(ROOF))
    ),
    "a goal": lambda write, walls: map_of(write, entity("worldspawn", *walls), entity("goal", at=ROOF)),
    "a teleporter": lambda write, walls: map_of(
        write, entity("worldspawn", *walls), entity("teleporter", at=(3, 3, 0), target="0 0 4.6")
    ),
    "a level file": lambda write, walls: level_of(
        write, solid("mesh", file=map_of(write, entity("worldspawn", *walls)).path.name, markers=True)
    ),
    "a fence of clip": lambda write, walls: map_of(
        write, entity("worldspawn", walls[0].replace("stone", "clip"), *walls[1:])
    ),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_the_outside_stays_where_the_player_may_get_or_see_there(write, way):
    level = WAYS_OUT[way](write, room((-5, 5), (-5, 5), (0, 4)))
    assert solid_faces(level)[..., 2].max() == pytest.approx(4.5)


@pytest.mark.parametrize(
    ("texture", "tail", "stops", "seen"),
    [
        ("clip", "", True, False),
        ("special/CLIP", "", True, False),
        ("skip", "", True, False),
        ("common/caulk", "", True, False),
        ("hint", "", False, False),
        ("trigger", "", False, False),
        ("monsterclip", "", False, False),
        ("*teleport", "", False, True),
        ("paperclip", "", True, True),
        ("skyscraper", "", True, True),
        ("stone", "65536 0 0", True, False),
        ("stone", "131072 0 0", False, False),
        ("stone", "64 0 0", False, True),
    ],
)
@pytest.mark.parametrize("exported", [False, True])
def test_tool_textures_mean_the_same_in_a_map_and_in_its_obj(write, texture, tail, stops, seen, exported):
    level = map_of(write, entity("worldspawn", FLOOR, across(4, texture=texture, tail=f"0 0 0 1 1 {tail}")))
    if exported and not tail:
        level = as_obj(write, texture)
    assert (furthest(level) < 4, drawn_faces(level)[..., 2].max() > 1) == (stops, seen)


def as_obj(write, texture, name="entity0_brush1"):
    text, corners = "", [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    for title, material, box in (
        ("entity0_brush0", "stone", ((-6, 6), (-6, 30), (-1, 0))),
        (name, texture, ((-6, 6), (4, 5), (0, 3))),
    ):
        text += f"o {title}\n" + "".join(f"v {x} {z} {-y}\n" for x, y, z in product(*box))
        text += "".join(f"usemtl {material}\nf {' '.join(str(k - 8) for k in quad)}\n" for quad in corners)
    return level_of(write, solid("mesh", file=write("l.obj", text).name))


@pytest.mark.parametrize(("texture", "key"), [("*water1", "water"), ("*slime", "water"), ("*lava1", "deadly")])
def test_a_liquid_is_a_zone(write, texture, key):
    for level in (map_of(write, entity("worldspawn", FLOOR, across(4, texture=texture))), as_obj(write, texture)):
        (zone,) = (part for part in level.parts if part.finish.is_zone)
        assert getattr(zone.finish, key)


def test_sky_is_solid_and_shows_the_sky(write):
    for level in (map_of(write, entity("worldspawn", FLOOR, across(4, texture="sky4"))), as_obj(write, "sky4")):
        skies = [s.points for part in level.parts for s in part.surfaces if s.material.sky]
        assert (furthest(level) < 4, area(np.concatenate(skies)) > 70) == (True, True)


def test_a_material_of_another_programs_obj_is_no_tool(write):
    assert furthest(as_obj(write, "trigger", name="Gun")) < 4


def test_floor_under_clip_is_drawn_but_is_not_solid(write):
    level = map_of(write, entity("worldspawn", FLOOR, brush((0, 2), (4, 6), (0, 1), "clip")))
    assert (area(solid_faces(level)), area(drawn_faces(level))) == pytest.approx((FLOOR_AREA + 8, FLOOR_AREA), abs=0.3)


def test_a_start_in_a_brush_is_moved_out(write):
    on_floor, deep = (map_of(write, WORLD, start=entity("info_player_start", at=(1, 0, z))) for z in (0, 0.3))
    assert np.allclose([on_floor.spawn.position, deep.spawn.position], (1, 0, 0.01), atol=0.01)
    walled = map_of(write, entity("worldspawn", FLOOR, brush((-2, 6), (-6, 6), (0, 9))))
    assert (walled.spawn.position[0] < -2, "inside a brush" in walled.notes[-1]) == (True, True)


@pytest.mark.parametrize(
    ("block", "place"), [(((-5, 5), (-5, 5), (0, 2.5)), (0, 0, 2.5)), (((-1, 5), (-5, 5), (0, 9)), (-1.4, 0, 0))]
)
def test_a_brush_that_is_drawn_over_the_player_puts_them_out_on_reloading(write, block, place):
    walls = room((-5, 5), (-5, 5), (0, 9))
    timeline = Timeline(Simulation(map_of(write, entity("worldspawn", *walls)), Feel()))
    timeline.tick(Order())
    timeline.reload(map_of(write, entity("worldspawn", *walls, brush(*block))))
    for _ in range(30):
        timeline.tick(Order())
    assert timeline.sim.hero.position == pytest.approx(place, abs=0.06)


def test_a_layer_that_is_omitted_from_export_is_left_out_with_its_groups(write):
    layer = entity("func_group", across(2), _tb_type="_tb_layer", _tb_id=1, _tb_layer_omit_from_export=1)
    group = entity("func_group", across(3), _tb_type="_tb_group", _tb_id=2, _tb_layer=1)
    hidden = entity("func_group", across(6), _tb_type="_tb_layer", _tb_id=3, _tb_layer_hidden=1)
    level = map_of(write, WORLD, layer, group, entity("func_wall", across(4), _tb_group=2), hidden)
    assert (5.5 < furthest(level) < 6, "func_wall (line 40)" in level.omissions[0]) == (True, True)


def test_a_map_is_scaled_and_placed_as_a_level_files_mesh(write):
    door = entity("func_door", across(8), angle=-1, speed=64)
    bare = map_of(write, WORLD, door, corrections=Corrections(scale=2))
    placed = level_of(write, solid("mesh", file="level.map", scale=2, position=[0, 0, 5], markers=False), spawn=SPAWN)
    for level, top in ((bare, 0), (placed, 5)):
        assert np.allclose(level.parts[0].bounds, [(-12, -12, top - 2), (12, 60, top)])
        assert (level.parts[-1].motion.path, level.parts[-1].motion.legs[0].speed) == (((0, 0, 5.5),), 4)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lambda: "{}" * (limits.MAP_ENTITIES + 1), "20,000 entities"),
        (lambda: "{" + "{}" * (limits.MAP_BRUSHES + 1), "30,000 brushes"),
        (lambda: "(" * (3 * limits.MAP_FACES + 1), "200,000 brush faces"),
        (lambda: entity("worldspawn", brush((0, 1), (0, 1), (0, 1), more=[FLOOR.split("\n")[1]] * 600)), "512 faces"),
        (lambda: entity("worldspawn", *[FLOOR] * 1500), "pairs of brushes"),
        (lambda: entity("worldspawn") + START, "no brushes"),
        (lambda: entity("worldspawn", across(1, texture="hint")), "nothing to stand on"),
    ],
)
def test_a_map_past_a_limit_is_refused(write, text, said):
    with pytest.raises(BadInput, match=said):
        read_level(write("l.map", text()))
