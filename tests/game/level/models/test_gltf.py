"""glTF files give the geometry that the specification says."""

import struct
import zlib

import DracoPy
import numpy as np
import pytest

from game.config.schema import Feel
from game.errors import BadInput
from game.level.models.images import decoded
from game.level.reader import read_level
from game.sim.simulation import Simulation
from tests.gltf_kit import GROUND, Gltf, cuboid, extent, image_bytes, placed, stored, turn
from tests.kit import block, level_of, run, solid

CUBE = cuboid((-1, 1), (-1, 1), (-1, 1))
SQUARE = np.array([(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], float)


def normals(level):
    triangles = placed(level)
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


@pytest.mark.parametrize("indexed", [None, "u1", "u2", "u4"])
@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_every_triangle_mode_gives_the_same_square(write, mode, order, indexed):
    file = Gltf()
    indices = {"indices": file.accessor(order, indexed)} if indexed else {}
    file.node("Floor", mesh=file.mesh(SQUARE if indexed else SQUARE[order], mode=mode, **indices))
    assert normals(file.level(write)).tolist() == [[0, 0, 4]] * 2


def test_lines_and_cameras_are_left_out_by_name(write):
    file = Gltf()
    file.thing("Floor", GROUND)
    file.node("Wire", mesh=file.mesh(SQUARE, mode=1))
    file.node("Eye", camera=0)
    level = file.level(write)
    assert (level.omissions, level.notes) == (("cameras: Eye.",), ("Points and lines are left out: Wire.",))


@pytest.mark.parametrize(("kind", "normalized", "unit"), [("i2", True, 32767), ("i1", True, 127), ("i2", False, 1)])
def test_quantized_and_interleaved_positions(write, kind, normalized, unit):
    file = Gltf()
    rows = np.pad(stored(CUBE) * unit, ((0, 0), (2, 3)), constant_values=9).astype(kind)
    index = file.accessor(rows[:, :3], kind, normalized=normalized, byteOffset=2 * rows.itemsize)
    file.doc["accessors"][index]["bufferView"] = file.view(rows.tobytes(), byteStride=8 * rows.itemsize)
    file.node("Cube", mesh=file.mesh(None, {"POSITION": index}), scale=[3, 3, 3])
    file.doc["extensionsRequired"] = ["KHR_mesh_quantization"]
    assert np.allclose(extent(file.level(write)), [(-3, 3)] * 3)


@pytest.mark.parametrize("has_buffer", [True, False])
def test_a_sparse_accessor_replaces_some_elements(write, has_buffer):
    file = Gltf()
    indices = {"bufferView": file.view(bytes([1, 2])), "componentType": 5121}
    values = {"bufferView": file.view(stored([(7, 0, 0), (0, 9, 0)]).astype("f4").tobytes())}
    index = file.accessor(stored(SQUARE[:3]), sparse={"count": 2, "indices": indices, "values": values})
    if not has_buffer:
        del file.doc["accessors"][index]["bufferView"]
    file.node("Floor", mesh=file.mesh(None, {"POSITION": index}))
    assert placed(file.level(write)).tolist() == [[[0, 0, 0], [7, 0, 0], [0, 9, 0]]]


@pytest.mark.parametrize(("of_node", "top"), [({}, 3), ({"weights": [1]}, 5), ({"weights": [0]}, 1)])
def test_default_morph_weights_shape_the_mesh(write, of_node, top):
    file = Gltf()
    mesh = file.mesh(CUBE, targets=[{"POSITION": file.accessor(stored((CUBE > 0) * (0, 0, 4)))}])
    file.doc["meshes"][mesh]["weights"] = [0.5]
    file.node("Cube", mesh=mesh, **of_node)
    assert extent(file.level(write))[2].tolist() == [-1, top]


def test_instances_are_placed_inside_their_node_and_each_has_its_marker(write):
    file = Gltf()
    attributes = {
        "TRANSLATION": file.accessor(stored([(0, 0, 0), (10, 0, 0)])),
        "ROTATION": file.accessor([turn(0), turn(90)]),
        "SCALE": file.accessor([(1, 1, 1), (4, 1, 1)]),
    }
    more = {"extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}, "extras": {"collectible": 1}}
    file.thing("Cube", CUBE, scale=[2, 2, 2], **more)
    level = file.level(write)
    assert np.allclose(extent(level), [(-2, 22), (-8, 8), (-2, 2)], atol=1e-5)
    assert np.allclose([gem.position for gem in level.collectibles], [(0, 0, 2), (20, 0, 2)], atol=1e-5)


def test_a_skinned_mesh_follows_its_joints_and_not_its_node(write):
    file = Gltf()
    joints = [file.node("Foot"), file.node("Head", translation=[0, 6, 0])]
    bind = np.array([np.eye(4)] * 2)
    bind[1, 3, 1] = -1
    skin = file.add("skins", joints=joints, inverseBindMatrices=file.accessor(bind))
    which = file.accessor((CUBE[:, 2:] > 0) * (1, 0, 0, 0), "u1")
    mesh = file.mesh(CUBE, {"JOINTS_0": which, "WEIGHTS_0": file.accessor([(1, 0, 0, 0)] * len(CUBE))})
    file.node("Body", mesh=mesh, skin=skin, translation=[50, 0, 0])
    assert np.allclose(extent(file.level(write)), [(-1, 1), (-1, 1), (-1, 6)])


def draco_model():
    file = Gltf()
    colors = np.array([(255, 0, 0, 255)] * 4, np.uint8)
    points, faces = stored(SQUARE).astype("f4"), np.array([(0, 1, 2), (0, 2, 3)], np.uint32)
    data = DracoPy.encode(points, faces, generic_attributes={5: SQUARE[:, :2].astype("f4"), 6: colors})
    position = next(a["unique_id"] for a in DracoPy.decode(data).attributes if a["attribute_type"] == 0)
    attributes = {
        "POSITION": file.add("accessors", componentType=5126, count=4, type="VEC3"),
        "TEXCOORD_0": file.add("accessors", componentType=5126, count=4, type="VEC2"),
        "COLOR_0": file.add("accessors", componentType=5121, count=4, type="VEC4", normalized=True),
    }
    draco = {"bufferView": file.view(data), "attributes": {"POSITION": position, "TEXCOORD_0": 5, "COLOR_0": 6}}
    primitive = {
        "indices": file.add("accessors", componentType=5123, count=6, type="SCALAR"),
        "material": file.material(baseColorTexture={"index": file.texture(image_bytes([[(9, 9, 9)]]))}),
        "extensions": {"KHR_draco_mesh_compression": draco},
    }
    file.node("Floor", mesh=file.mesh(None, attributes, **primitive))
    file.doc["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return file


def test_draco_gives_positions_uvs_and_colours(write):
    level = draco_model().level(write)
    (surface,) = level.parts[0].surfaces
    assert np.allclose(normals(level), (0, 0, 4), atol=0.01)
    assert np.allclose(surface.uvs, surface.points[..., :2], atol=0.01)
    assert np.allclose(surface.colors, (1, 0, 0, 1))


def test_only_the_main_scene_is_played(write):
    file = Gltf(spawn=False)
    file.doc |= {
        "scene": 1,
        "scenes": [{"nodes": [file.thing("Draft", 9 * CUBE)]}, {"nodes": [file.thing("A", 3 * CUBE)]}],
    }
    level = file.level(write)
    assert (extent(level).max(), "Draft" in level.notes[0]) == (3, True)


def test_a_matrix_is_stored_by_columns_and_a_mirrored_mesh_still_faces_outward(write):
    file = Gltf()
    file.thing("Floor", SQUARE[:3], matrix=[-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 7, 0, 1])
    level = file.level(write)
    assert (extent(level).tolist(), normals(level).tolist()) == ([[3, 5], [0, 2], [7, 7]], [[0, 0, 4]])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("EXT_meshopt_compression", "gltf-transform copy"),
        ("KHR_texture_basisu", "KTX2.*ktxdecompress"),
        ("ACME_voxels", "without that"),
    ],
)
def test_an_extension_that_is_not_read_is_refused_if_required_and_else_named(write, name, said):
    file = Gltf()
    file.thing("Floor", GROUND)
    file.doc["extensionsUsed"] = [name]
    assert name in file.level(write).notes[0]
    file.doc["extensionsRequired"] = [name]
    with pytest.raises(BadInput, match=f"{name}.*{said}"):
        file.level(write)


def textured(file, use):
    mesh = file.mesh(
        SQUARE[:3],
        {"TEXCOORD_0": file.accessor([(9, 9)] * 3), "TEXCOORD_1": file.accessor(SQUARE[:3, :2] / 2)},
        material=file.material(baseColorTexture=use),
    )
    file.node("Floor", mesh=mesh, scale=[5, 5, 5])
    return file


def test_a_texture_uses_its_own_uv_set_and_transform(write):
    file = Gltf()
    transform = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.25], "texCoord": 1}
    use = {"index": file.texture(image_bytes([[(9, 9, 9)]])), "extensions": {"KHR_texture_transform": transform}}
    assert np.allclose(textured(file, use).level(write).parts[0].surfaces[0].uvs, [[(0, 1), (0, 0.5), (0.25, 0.5)]])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_each_kind_of_image_is_decoded(write, kind):
    file = Gltf()
    source = file.add("images", bufferView=file.view(image_bytes([[(200, 40, 90)] * 8] * 8, kind)))
    where = {"extensions": {"EXT_texture_webp": {"source": source}}} if kind == "WEBP" else {"source": source}
    level = textured(file, {"index": file.add("textures", **where)}).level(write)
    picture = decoded(level.parts[0].surfaces[0].material.image, 4)
    assert (picture.size, picture.getpixel((1, 1))) == ((4, 4), pytest.approx((200, 40, 90, 255), abs=4))


def test_a_missing_or_damaged_image_is_a_warning_and_is_watched_for(write, command):
    file = Gltf()
    textured(file, {"index": file.add("textures", source=file.add("images", uri="art/old%20oak.png"))})
    level = file.level(write)
    assert ("missing" in level.notes[0], "old oak.png" in level.notes[0], level.files[0].name) == (1, 1, "old oak.png")
    whole = image_bytes(np.random.default_rng(0).integers(0, 255, (40, 40, 3)))
    for content, warned in ((b"not an image", True), (whole[:500], True), (whole, False)):
        write("Art/Old Oak.png", content)
        status, out, _ = command("check", level.path)
        assert (status, "images are damaged" in out) == (0, warned)


def png_header(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 2, 0, 0, 0)) + chunk(b"IDAT", b"")
    )


@pytest.mark.parametrize(("side", "count", "said"), [(8193, 1, "8,192"), (60_000, 1, "8,192"), (8192, 5, "in all")])
def test_images_past_the_limits_are_refused_from_their_headers(write, side, count, said):
    file = Gltf()
    for _ in range(count):
        textured(file, {"index": file.texture(png_header(side, side))})
    with pytest.raises(BadInput, match=said):
        file.level(write)


def test_a_small_file_cannot_ask_for_too_many_instances(write):
    file = Gltf()
    many = {"attributes": {"TRANSLATION": file.add("accessors", componentType=5126, count=10**8, type="VEC3")}}
    file.thing("Cube", CUBE, extensions={"EXT_mesh_gpu_instancing": many})
    with pytest.raises(BadInput, match="limit"):
        file.level(write)


def test_faces_with_no_area_count_against_the_limit_since_they_are_drawn(write):
    file = Gltf()
    file.thing("Floor", np.concatenate([SQUARE[:3], np.zeros((600, 3))]))
    file.level(write)
    with pytest.raises(BadInput, match="1,000,000 triangles"):
        level_of(write, solid("mesh", file="model.glb", repeat={"count": 9000, "offset": [3, 0, 0]}))


def test_a_pile_of_separate_objects_is_refused(write):
    file = Gltf()
    pile = {"attributes": {"TRANSLATION": file.accessor(np.zeros((1100, 3)))}}
    file.thing("Tile", CUBE, extensions={"EXT_mesh_gpu_instancing": pile}, extras={"crumble": 1})
    with pytest.raises(BadInput, match="overlap"):
        file.level(write)


def middle(level, time):
    return extent(level, time).mean(1)


@pytest.mark.parametrize(
    ("interpolation", "values", "heights"),
    [
        ("LINEAR", [0, 4, 0], {0.5: 1, 2: 4, 3: 2, 4.5: 1}),
        ("STEP", [0, 4, 0], {1.9: 0, 2.1: 4, 4.1: 0}),
        ("CUBICSPLINE", [0, 0, 0, 0, 4, 0, 0, 0, 0], {0.5: 0.625, 1: 2, 6: 4}),
        ("CUBICSPLINE", [0, 0, 2, 2, 4, 0, 0, 0, 0], {0.5: 1}),
    ],
)
def test_an_animation_of_place_loops(write, interpolation, values, heights):
    file = Gltf()
    file.animate(file.thing("Lift", CUBE), "translation", [0, 2, 4], [(0, k, 0) for k in values], interpolation)
    level = file.level(write)
    assert {time: middle(level, time)[2] for time in heights} == pytest.approx(heights)
    assert level.parts[0].bounds[1][2] >= max(extent(level, time)[2, 1] for time in np.linspace(0, 4, 41))


def test_an_animation_that_ends_elsewhere_plays_back_and_says_so(write):
    file = Gltf()
    file.animate(file.thing("Lift", 3 * CUBE), "translation", [0, 2], [(0, 0, 0), (0, 4, 0)])
    level = file.level(write)
    assert [middle(level, time)[2] for time in (2, 3, 4, 5)] == pytest.approx([4, 2, 0, 2])
    assert "forward and then back: Lift" in level.notes[0]


@pytest.mark.parametrize("frames", [24, 25])
def test_a_baked_turn_keeps_turning_with_or_without_its_last_frame(write, frames):
    file = Gltf()
    arm = file.thing("Arm", CUBE + np.array((5, 0, 0)))
    file.animate(arm, "rotation", np.arange(frames) / 6, [turn(15 * frame) for frame in range(frames)])
    level = file.level(write)
    assert np.allclose([middle(level, time) for time in (1, 3, 5)], [(0, 5, 0), (0, -5, 0), (0, 5, 0)], atol=1e-4)


def nested_animations():
    file = Gltf()
    car = file.thing("Car", CUBE / 2)
    file.animate(car, "translation", [0, 1, 2], [(2, 0, 0), (2, 1, 0), (2, 0, 0)])
    wheel = file.node("Wheel", children=[car])
    file.animate(wheel, "rotation", [0, 1, 2, 3, 4], [turn(90 * quarter) for quarter in range(5)])
    file.node("Fair", children=[wheel], scale=[-2, 2, 2], translation=[10, 0, 0])
    return file


def test_animations_nest_under_a_scaled_and_mirrored_parent_and_stay_in_their_bounds(write):
    level = nested_animations().level(write)
    assert np.allclose([middle(level, time) for time in (0, 1, 2)], [(6, 0, 0), (10, 4, 2), (14, 0, 0)], atol=1e-5)
    (part,) = level.parts
    for time in np.linspace(0, 4, 50):
        low, high = extent(level, time).T
        assert (low >= part.bounds[0]).all() and (high <= part.bounds[1]).all()
        assert np.linalg.norm(np.subtract(part.pose_at(time).origin, part.pose.origin)) <= part.motion.travel(part.pose)


def test_a_level_file_places_turns_and_moves_an_animated_model(write):
    nested_animations().level(write)
    keys = {"position": [0, 0, 9], "rotation": [90, 0, 0], "motion": {"path": [[5, 0, 0]], "speed": 1}}
    level = level_of(write, solid("mesh", file="model.glb", **keys), block("[[route]]", to=[0, 6, 9], on="Car"))
    assert np.allclose(middle(level, 1), (-3, 10, 11), atol=1e-5)
    assert level.route[0].on is level.parts[0]


def test_the_body_rides_an_animated_turntable(write):
    file = Gltf()
    table = file.thing("Table", cuboid((-6, 6), (-6, 6), (-1, 0)), translation=[3, 0, 0])
    file.animate(table, "rotation", [0, 2, 4, 6, 8], [turn(90 * quarter) for quarter in range(5)])
    sim = Simulation(file.level(write), Feel())
    run(sim, 10)
    assert sim.hero.position == pytest.approx((3, -3, 0), abs=0.15)


def test_an_animation_of_scale_is_named(write):
    file = Gltf()
    file.animate(file.thing("Floor", GROUND), "scale", [0, 1], [(1, 1, 1), (2, 2, 2)])
    level = file.level(write)
    assert (level.parts[0].motion, level.notes[0].endswith("keep their scale: Floor.")) == (None, True)


def test_a_buffer_that_is_not_there_is_named(write):
    file = Gltf()
    file.thing("Floor", GROUND)
    file.doc["buffers"] = [{"uri": "scene.bin", "byteLength": 9}]
    with pytest.raises(BadInput, match=r"scene\.bin, which is not beside it"):
        read_level(write("l.gltf", file.header()))
