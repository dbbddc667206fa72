import base64
import json

import numpy as np
import pytest

from game.config.schema import Feel
from game.errors import BadInput
from game.level.reader import read_level
from game.sim.simulation import Simulation
from tests.kit import glb, level_of, run, solid, square

QUAD = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n"


def triangles(level):
    return np.concatenate([part.shape.triangles for part in level.parts])


def area(level):
    t = triangles(level)
    return np.linalg.norm(np.cross(t[:, 1] - t[:, 0], t[:, 2] - t[:, 0]), axis=1).sum() / 2


def rest_height(level):
    sim = Simulation(level, Feel())
    run(sim, 1)
    assert sim.hero.mode == "ground"
    return sim.hero.position[2]


@pytest.mark.parametrize(
    "content",
    [
        QUAD,
        QUAD.replace("\n", "\r\n").encode("utf-8-sig"),
        QUAD.encode("utf-16"),
        QUAD.replace(" ", " \t").rstrip(),
        "mtllib gone.mtl\no Floor\nusemtl Stone\ns off\n" + QUAD,
        QUAD.replace("f 1 2 3 4", "f -4 -3 -2 -1") + "v 9 9 9\n",
        QUAD.replace("f 1 2 3 4", "vt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4//1\nl 1 2"),
        QUAD + "f 1 1 2\nf 1 1 1 # no area\n",
        QUAD.replace("f 1 2 3 4", "v 0 0 -5\nf 1 2 3 \\\n4 5"),
        QUAD.replace("v -5 0 5", "v -5 0 5 1 0 0"),
    ],
)
def test_real_obj_exports_give_the_same_floor(write, content):
    level = read_level(write("my café.OBJ", content))
    assert area(level) == pytest.approx(100)
    assert rest_height(level) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_a_concave_polygon_keeps_its_notches(write, seed):
    rng, count = np.random.default_rng(seed), 5 + seed**2
    angles, radii = np.linspace(0, (-1) ** seed * 2 * np.pi, count, endpoint=False), rng.uniform(1, 9, count)
    text = "".join(f"v {r * np.cos(a)} 0 {r * np.sin(a)}\n" for a, r in zip(angles, radii, strict=True))
    level = read_level(write("l.obj", text + "f " + " ".join(str(i + 1) for i in range(count))))
    assert area(level) == pytest.approx((radii * np.roll(radii, 1)).sum() * np.sin(2 * np.pi / count) / 2)


def test_a_polygon_that_crosses_itself_does_no_harm(write):
    level = read_level(write("l.obj", "v 0 0 0\nv 4 0 0\nv 1 0 1\nv 1000 0 0\nf 2 3 4 1\n"))
    assert area(level) > 0


def test_obj_colours_come_from_the_material_file(write):
    write("m.mtl", "newmtl Red\nKd 1 0 0\nmap_Kd gone.png\n")
    level = read_level(write("l.obj", "mtllib m.mtl\nusemtl Red\n" + QUAD))
    assert level.parts[0].surfaces[0].material.color == pytest.approx((1, 0, 0))


def test_a_mesh_in_a_level_is_turned_up_scaled_and_placed(write):
    write("art/Slope.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n")
    for up, corner in (("y", (0, -6, 4)), ("z", (0, 4, 6))):
        level = level_of(write, solid("mesh", file="art\\slope.obj", up=up, scale=2))
        assert triangles(level)[0, 2] == pytest.approx(corner)


def test_gltf_nodes_nest_scale_and_mirror(write):
    nodes = [
        {"name": "world", "translation": [10, 2, 0], "scale": [-2, 1, 3], "children": [1]},
        {"name": "world", "translation": [1, 0, 0], "mesh": 0},
    ]
    level = read_level(write("l.glb", glb(nodes, [[square(1)]])))
    assert np.allclose(level.bounds, [(6, -3, 2), (10, 3, 2)])
    assert rest_height(level) == pytest.approx(2, abs=0.01)


def test_custom_properties_mark_the_course(write):
    turned = [0, 0.5**0.5, 0, 0.5**0.5]
    nodes = [
        {"mesh": 0},
        {"translation": [1, 0, -2], "rotation": turned, "extras": {"spawn": 1}},
        {"translation": [3, 0, 0], "extras": {"Checkpoint": True, "goal": False}},
        {"mesh": 1, "translation": [0, 0, -8], "extras": {"goal": "True"}},
        {"extras": {"climbable": 1.0}, "children": [5]},
        {"mesh": 2},
    ]
    meshes = [[square(10)], [square(1, 0.5), square(1, 1)], [square(1, 5), square(1, 6)]]
    materials = [{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1], "baseColorTexture": {"index": 0}}}]
    level = read_level(write("l.glb", glb(nodes, meshes, range(5), materials=materials)))
    assert (*level.spawn.position, level.spawn.heading) == pytest.approx((1, 2, 0, 90))
    assert [spot.position for spot in level.checkpoints] == [(3, 0, 0)]
    assert level.goal.position == (0, 8, 1)
    assert {part.finish.climbable: set(part.shape.triangles[..., 2].flat) for part in level.parts} == {
        False: {0, 0.5, 1},
        True: {5, 6},
    }
    assert level.parts[0].surfaces[0].material.color == pytest.approx((0, 1, 0))
    assert {part.finish.climbable for part in level_of(write, solid("mesh", file="l.glb")).parts} == {False, True}


@pytest.mark.parametrize("embedded", [False, True])
def test_a_text_gltf_finds_its_buffer(write, embedded):
    data = glb([{"mesh": 0}], [[square(5)]])
    end = 20 + int.from_bytes(data[12:16], "little")
    header, buffer = json.loads(data[20:end]), data[end + 8 :]
    uri = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    header["buffers"][0]["uri"] = uri if embedded else "my%20floor.bin"
    beside = write("my floor.bin", buffer)
    level = read_level(write("l.gltf", json.dumps(header)))
    assert (area(level), level.files) == (100, () if embedded else (beside,))


def test_the_spawn_that_is_found_is_on_open_floor_and_not_inside_a_block(write):
    lid, wall = square(4, 3), [((4, 0, -4), (4, 3, 0), (4, 0, 4))]
    level = read_level(write("l.glb", glb([{"mesh": 0}], [[square(12), lid, wall]])))
    assert max(map(abs, level.spawn.position[:2])) > 4
    assert rest_height(level) == pytest.approx(0, abs=0.01)


def test_200_000_triangles_play(write):
    x, z = np.mgrid[:317, :317] * 0.5
    points = np.stack([x, 0.2 * np.sin(x) * np.cos(z), z], -1)
    quads = np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], 2)
    level = read_level(write("l.glb", glb([{"mesh": 0}], [[quads[:, :, [0, 1, 2, 0, 2, 3]]]])))
    assert len(triangles(level)) == 199_712
    assert abs(rest_height(level)) < 0.25


WHOLE = glb([{"mesh": 0}], [[square(5)]])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("l.obj", "", "empty"),
        ("l.glb", "", "empty"),
        ("l.blend", "BLENDER", "Export it as .glb"),
        ("l.obj", QUAD[:22], "cut short"),
        ("l.obj", QUAD[:-6], "cut short"),
        ("l.obj", QUAD.replace("v 5 0 5", "v 5,5 0 5"), "comma"),
        ("l.obj", QUAD.replace("v 5 0 5", "v nan 0 5"), "line 3"),
        ("l.obj", QUAD.replace("v 5 0 5", "v 1e30 0 5"), "from the origin"),
        ("l.obj", QUAD.replace("3 4", "3 9"), "vertex 9"),
        ("l.obj", "v 0 0 0\nf 1 1 1\n", "any area"),
        ("l.obj", WHOLE, "not a text file"),
        ("l.glb", WHOLE[:-10], "cut short"),
        ("l.glb", WHOLE[:10], "cut short"),
        ("l.gltf", '{"asset": ', "cut short"),
        ("l.glb", glb([{"mesh": 0, "children": [0]}], [[square(5)]]), "tree"),
        ("l.glb", glb([{"mesh": 0}], [[square(5)]], accessors=[{"count": 10**10}]), "limit"),
        (
            "l.glb",
            glb([{"mesh": 0}], [[square(5)]], extensionsRequired=["EXT_meshopt_compression"]),
            "meshopt.*gltf-transform",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_model_gets_a_clear_error(write, name, content, said):
    with pytest.raises(BadInput, match=f"{name}.*{said}"):
        read_level(write(name, content))
