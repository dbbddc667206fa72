"""Models that are easy to read wrongly are read as their format says, or get a warning that names the object."""

import struct
import subprocess
import sys
import zlib

import DracoPy
import numpy as np
import pytest

from game.errors import BadInput
from game.level.models.images import decoded
from game.level.reader import read_level
from tests.gltf_kit import GROUND, WALL, Gltf, cuboid, extent, image_bytes, stored, turn
from tests.kit import FLOOR, ROOT, level_of

CUBE = cuboid((-1, 1), (-1, 1), (-1, 1))
CORNERS = "v 0 0 0\nv 4 0 0\nv 0 0 -4\nv 0 9 0\nvt 0 0\n"
FACE, WALL_FACE = "f 1/1 2/1 3/1\n", "f 1/1 2/1 4/1\n"


def material_of(write, make):
    file = Gltf()
    file.node("Floor", mesh=file.mesh(GROUND, {"TEXCOORD_0": file.accessor(GROUND[:, :2])}, material=make(file)))
    return file.level(write).parts[0].surfaces[0].material


def pixels(material, side=64):
    return np.array(decoded(material.image, side))


def obj(write, body, mtl=""):
    write("m.mtl", mtl)
    return read_level(write("l.obj", f"mtllib m.mtl\n{CORNERS}{body}"))


@pytest.mark.parametrize(("component", "top"), [(5122, 32767), (5123, 65535), (5120, 127)])
def test_quantized_draco_positions_are_scaled_by_their_accessor(write, component, top):
    file = Gltf()
    points = np.array([(0, 0, 0), (top, 0, 0), (0, 0, top)], "f4")
    data = DracoPy.encode(points, np.array([(0, 1, 2)]), quantization_bits=20)
    accessor = file.add("accessors", componentType=component, normalized=True, count=3, type="VEC3")
    draco = {"KHR_draco_mesh_compression": {"bufferView": file.view(data), "attributes": {"POSITION": 0}}}
    file.node("Floor", mesh=file.mesh(None, {"POSITION": accessor}, extensions=draco), scale=[5, 5, 5])
    assert np.allclose(extent(file.level(write)), [(0, 5), (-5, 0), (0, 0)], atol=0.01)


def test_a_texture_keeps_its_colour_where_its_alpha_is_0_when_it_is_shrunk(write):
    data = image_bytes(np.tile((200, 10, 10, 0), (8, 8, 1)))
    material = material_of(write, lambda file: file.material(baseColorTexture={"index": file.texture(data)}))
    assert (pixels(material, 2)[..., :3] == (200, 10, 10)).all()


@pytest.mark.parametrize(
    ("extensions", "color", "glow"),
    [
        ({}, (0.1, 0.05, 0), 0.1),
        ({"KHR_materials_unlit": {}}, (0, 0, 0), 1),
        ({"KHR_materials_emissive_strength": {"emissiveStrength": 5}}, (0.5, 0.25, 0), 0.5),
        ({"KHR_materials_emissive_strength": {"emissiveStrength": 100}}, (1, 0.5, 0), 1),
        ({"KHR_materials_emissive_strength": {"emissiveStrength": 0}}, (0, 0, 0), 0),
    ],
)
def test_emission_has_a_strength_and_an_unlit_material_has_none(write, extensions, color, glow):
    more = {"emissiveFactor": [0.1, 0.05, 0], "extensions": extensions}
    material = material_of(write, lambda file: file.material(more, baseColorFactor=[0, 0, 0, 1]))
    assert (*np.power(material.color, 2.2), material.glow) == pytest.approx((*color, glow))


@pytest.mark.parametrize("colored", [False, True])
def test_a_transmission_texture_says_where_glass_is_clear(write, colored):
    def make(file):
        pattern = {"index": file.texture(image_bytes([[(0, 255, 255), (255, 0, 0)]]))}
        glass = {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": pattern}}
        base = {"baseColorTexture": {"index": file.texture(image_bytes([[(9, 9, 9, 0)]]))}} if colored else {}
        return file.material({"extensions": glass}, **base)

    material = material_of(write, make)
    shade = 9 if colored else 255
    assert (material.blend, material.opacity) == (True, 1)
    assert np.allclose(pixels(material)[0], [(shade, shade, shade, 255), (shade, shade, shade, 76)], atol=1)


def test_an_opacity_map_works_without_a_colour_map(write):
    write("holes.png", image_bytes([[0, 255]]))
    (surface,) = obj(write, "usemtl a\n" + FACE, "newmtl a\nKd 1 0 0\nmap_d holes.png\n").parts[0].surfaces
    assert (surface.material.color, surface.material.blend, surface.uvs is not None) == ((1, 0, 0), True, True)
    assert pixels(surface.material)[0].tolist() == [[255, 255, 255, 0], [255] * 4]


@pytest.mark.parametrize(
    ("defined", "used"),
    [
        (("Material #25", "Material #26"), ("Material #25", "Material #26")),
        (("Paint #a", "Paint #b"), ("Paint #a", "Paint #b")),
        (("red # the floor", "blue"), ("red", "blue # the wall")),
    ],
)
def test_a_hash_may_be_part_of_a_materials_name_or_begin_a_comment(write, defined, used):
    mtl = "newmtl {}\nKd 1 0 0 # red\nnewmtl {}\nKd 0 0 1\n".format(*defined)
    level = obj(write, f"usemtl {used[0]}\n{FACE}usemtl {used[1]}\n{WALL_FACE}", mtl)
    assert [surface.material.color for surface in level.parts[0].surfaces] == [(1, 0, 0), (0, 0, 1)]


@pytest.mark.parametrize(
    "lines",
    [
        "o Level\ng Wall-colonly",
        "g Wall-colonly Level",
        "g Level Wall-colonly East",
        "g East wall-colonly",
        "o Wall-colonly\ng Wall-colonly_Mesh_Material",
        "g Level\no Wall-colonly",
    ],
)
def test_any_of_an_obj_faces_names_sets_its_collision(write, lines):
    level = obj(write, f"o Floor\n{FACE}{lines}\n{WALL_FACE}o Other\n{FACE}")
    assert {part.finish.visible: len(part.shape.triangles) for part in level.parts} == {True: 2, False: 1}


def test_an_obj_collision_group_finds_its_drawn_group_inside_one_object(write):
    level = obj(write, f"o Level\ng Floor\n{FACE}g Wall Stone\n{WALL_FACE}g UCX_Wall Hulls\n{WALL_FACE}")
    scenery = [part.source.name for part in level.parts if not part.finish.collide]
    assert (scenery, [note for note in level.notes if "collision" in note]) == (["Wall"], [])


@pytest.mark.parametrize("times", [[0], [0, 1]])
@pytest.mark.parametrize(
    ("path", "value", "high"),
    [("translation", (0, 5, 0), (2, 1, 6)), ("rotation", turn(90), (1, 2, 1)), ("scale", (3, 3, 3), (6, 3, 3))],
)
def test_a_channel_that_holds_one_value_places_its_node(write, times, path, value, high):
    file = Gltf()
    file.animate(file.thing("Box", CUBE * (2, 1, 1)), path, times, [value] * len(times))
    level = file.level(write)
    assert (*extent(level)[:, 1], level.parts[0].motion) == pytest.approx((*high, None))


def test_a_channel_that_holds_shape_keys_shapes_its_node(write):
    file = Gltf()
    targets = [{"POSITION": file.accessor(stored(CUBE * factor))} for factor in (1, 10)]
    file.animate(file.node("Box", mesh=file.mesh(CUBE, targets=targets)), "weights", [0, 1], [1, 0.5, 1, 0.5])
    level = file.level(write)
    assert (extent(level).max(), level.notes) == (7, ())


def test_the_children_of_an_instanced_node_inherit_its_properties_but_not_its_markers(write):
    file = Gltf()
    copies = {"attributes": {"TRANSLATION": file.accessor([(0, 0, 0), (5, 0, 0)])}}
    extensions = {"EXT_mesh_gpu_instancing": copies, "KHR_node_visibility": {"visible": False}}
    file.thing("Tile", CUBE, extensions=extensions, children=[file.thing("Wall", WALL)], extras={"collectible": 1})
    level = file.level(write)
    assert ([part.finish.visible for part in level.parts], len(level.collectibles)) == ([False], 2)


@pytest.mark.parametrize(("weight", "height"), [(0.25, 4), (3, 4), (0, 1)])
def test_skin_weights_are_normalized(write, weight, height):
    file = Gltf()
    weights = {"WEIGHTS_0": file.accessor([(weight, 0, 0, 0)] * 36), "JOINTS_0": file.accessor([(0,) * 4] * 36, "u1")}
    skin = file.add("skins", joints=[file.node("Bone", translation=[0, 3, 0])])
    file.node("Box", mesh=file.mesh(CUBE, weights), skin=skin)
    assert extent(file.level(write)).tolist() == [[-1, 1], [-1, 1], [height - 2, height]]


def test_a_later_minor_version_is_read_unless_the_file_forbids_it(write):
    file = Gltf()
    file.thing("Floor", GROUND)
    file.doc["asset"] = {"version": "2.1", "minVersion": "2.0"}
    assert file.level(write).parts
    file.doc["asset"]["minVersion"] = "2.1"
    with pytest.raises(BadInput, match=r"glTF 2\.1 or later"):
        file.level(write)


def test_a_face_with_two_corners_is_a_line_unless_the_file_ends_in_it(write):
    level = obj(write, f"o Wire\nf 1 4\no Floor\n{FACE}")
    assert (len(level.parts[0].shape.triangles), level.notes[0]) == (1, "Points and lines are left out: Wire.")
    with pytest.raises(BadInput, match="cut short"):
        obj(write, FACE + "f 1 4")


def test_a_file_of_only_lines_is_called_that(write):
    file = Gltf()
    file.node("Wire", mesh=file.mesh(GROUND, mode=1))
    for read in (lambda: file.level(write), lambda: obj(write, "l 1 2\n")):
        with pytest.raises(BadInput, match="only points and lines"):
            read()


@pytest.mark.parametrize("kind", [b"zTXt", b"iCCP"])
def test_a_png_may_have_much_metadata(write, kind):
    png, body = image_bytes([[(1, 2, 3)]]), kind + b"Name\0\0" + zlib.compress(b" " * 3_000_000)
    data = png[:33] + struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) + png[33:]
    material = material_of(write, lambda file: file.material(baseColorTexture={"index": file.texture(data)}))
    assert pixels(material).tolist() == [[[1, 2, 3, 255]]]


def test_reading_images_leaves_pillows_warnings_on():
    program = "import warnings, game.level.models.images; assert 'PIL' not in str(warnings.filters)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_check_counts_in_english_and_gives_boxes_no_triangles(write, command):
    out = command("check", level_of(write, FLOOR).path)[1]
    assert ("ok, 1 solid, 0 waypoints" in out, "triangles" in out) == (True, False)
