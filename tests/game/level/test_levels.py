import re
from math import radians, tan

import numpy as np
import pytest
from PIL import Image

from controller import Sensor, Sphere
from game.config.schema import Feel
from game.errors import BadInput
from game.level.reader import find_level, read_level
from game.level.tessellate import shared_skin, skin_of, tolerance_for
from game.playtest.route import follow_route
from tests.kit import FLOOR, ROOT, SPAWN, block, level_of, solid


def height_at(level, x, y, time=0.0):
    sensor = Sensor(level.make_world())
    sensor.look_at(time)
    hit = sensor.sweep((x, y, 60), (0, 0, -120), 0.001)
    return hit and hit.point[2]


@pytest.mark.parametrize(
    ("shape", "heights"),
    [
        (solid(size=[2, 4, 1], position=[0, 0, 3]), {(0, 1.9): 3.5, (1.1, 0): None}),
        (solid(size=[2, 4, 1], rotation=[90, 0, 0], anchor="base"), {(1.9, 0): 1, (0, 1.1): None}),
        (solid("sphere", radius=2, anchor="top"), {(0, 0): 0}),
        (solid("capsule", radius=1, height=5), {(0, 0): 2.5}),
        (solid("cylinder", radius=2, height=2, top_radius=0, anchor="base"), {(0, 0): 2, (1, 0): 1}),
        (solid("ramp", size=[2, 4, 2], anchor="base"), {(0, -1): 0.5, (0, 1): 1.5}),
        (solid("ramp", size=[2, 0, 2], angle=30, anchor="base"), {(0, 0): 1, (0, 1): 1 + tan(radians(30))}),
        (solid("stairs", size=[2, 4, 1], steps=4, anchor="base"), {(0, -1.5): 0.25, (0, 1.5): 1}),
        (solid("arch", size=[4, 1, 3], anchor="base"), {(0, 0): 3}),
        (solid("island", radius=3, anchor="top"), {(2.9, 0): 0, (3.6, 0): None}),
        (solid("tree", height=4, anchor="base"), {(0, 0): 4}),
        (solid(size=[1, 1, 2], repeat={"count": 3, "offset": [2, 0, 1]}), {(2, 0): 2, (4, 0): 3, (6, 0): None}),
        (solid(size=[1, 1, 2], position=[3, 0, 0], repeat={"count": 2, "turn": 90, "about": [0, 0, 0]}), {(0, 3): 1}),
        (solid(size=[1, 1, 2], positions=[[0, 0, 0], [5, 5, 5]]), {(0, 0): 1, (5, 5): 6}),
        (solid(size=[1, 1, 1], collide=False), {(0, 0): None}),
    ],
)
def test_each_shape_is_where_its_keys_say(write, shape, heights):
    level = level_of(write, shape)
    assert {place: height_at(level, *place) for place in heights} == pytest.approx(heights, abs=0.002)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_terrain_follows_its_image_with_north_up(write, tmp_path, kind):
    Image.fromarray((np.array([[1, 0.5], [0, 0]]) * np.iinfo(kind).max).astype(kind)).save(tmp_path / "Map.png")
    level = level_of(write, solid("terrain", size=[10, 10, 4], cell=1, image="map.PNG"))
    heights = [height_at(level, *place) for place in ((-4.999, 4.999), (4.999, 4.999), (0, -4.999))]
    assert heights == pytest.approx([4, 2, 0], abs=0.02)


def test_noise_terrain_is_the_same_for_a_seed_and_its_trail_is_level(write):
    def heights(seed):
        level = level_of(write, solid("terrain", size=[40, 40, 9], seed=seed, trail=[[-20, 0, 3], [20, 0, 3]]))
        return [height_at(level, x, y) for x, y in ((-9, 0), (9, 1), (5, 15), (-7, -14))]

    assert heights(1) == heights(1) != heights(2)
    assert heights(1)[:2] == pytest.approx([3, 3])


@pytest.mark.parametrize(
    ("motion", "places"),
    [
        ({"path": [[4, 0, 0], [4, 2, 0]], "speed": 2}, {1: (2, 0, 0), 3: (4, 2, 0), 3.5: (4, 1, 0), 7: (2, 0, 0)}),
        ({"path": [[3, 0, 0], [3, 4, 0]], "speed": 1, "loop": True}, {9.5: (1.5, 2, 0), 13: (1, 0, 0)}),
        ({"path": [[4, 0, 0]], "speed": 2, "pause": 1}, {0.9: (0, 0, 0), 2: (2, 0, 0), 3.9: (4, 0, 0)}),
        ({"path": [[4, 0, 0]], "speed": 2, "ease": True}, {2 / 3: (1, 0, 0), 1: (2, 0, 0)}),
        ({"path": [[4, 0, 0]], "speed": 2, "phase": 0.25}, {0: (2, 0, 0), 1: (4, 0, 0)}),
        ({"spin": 90, "axis": [1, 0, 0], "pivot": [0, 0, 2]}, {1: (0, 2, 2), 2: (0, 0, 4)}),
        ({"swing": 90, "period": 4, "axis": [1, 0, 0], "pivot": [0, 0, 2]}, {1: (0, 2, 2), 3: (0, -2, 2)}),
    ],
)
def test_a_motion_is_where_its_keys_say(write, motion, places):
    (part,) = level_of(write, solid("sphere", radius=1, motion=motion)).parts
    assert np.allclose([part.pose_at(time).origin for time in places], list(places.values()), atol=1e-9)
    low, high = part.bounds
    assert all((np.array(low) < place).all() and (np.array(high) > place).all() for place in places.values())


def test_a_wheels_cars_can_stay_upright(write):
    motion = {"spin": 90, "axis": [1, 0, 0], "pivot": [0, 0, 3], "upright": True}
    level = level_of(write, solid(size=[1, 1, 0.2], motion=motion, repeat={"count": 2, "phase": 0.5}))
    assert [height_at(level, 0, y, time=1) for y in (3, -3)] == pytest.approx([3.1, 3.1])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (FLOOR, ["spawn", "missing"]),
        ("format = 9\n" + SPAWN, ["newer"]),
        (SPAWN + FLOOR + solid("bx", size=[1, 1, 1]), ["solid 2", "line 8", '"box"']),
        (SPAWN + solid(size=[1, 1, 1], postion=[0, 0, 0]), ["postion", '"position"']),
        (SPAWN + solid(size=[1, 0, 1]), ["size", "3 numbers"]),
        (SPAWN + solid(size=[1, 5, 1, 1]), ["size", "comma"]),
        (SPAWN + solid("sphere"), ["radius", "missing"]),
        (SPAWN + solid("capsule", radius=1, height=1), ["height", "from 2"]),
        (SPAWN + solid(size=[1, 1, 1], motion={"sped": 1}), ["motion.sped", '"speed"']),
        (SPAWN + solid(size=[1, 1, 1], color="blue"), ["color", "#ff8800"]),
        (SPAWN + solid("mesh", file="gone.obj"), ["gone.obj", "no such file"]),
        (SPAWN + solid("terrain", size=[9, 9, 1], image="bad.toml"), ["not a PNG"]),
        (SPAWN + block("[[route]]", to=[0, 0, 0], on="lift"), ["route 1", "lift"]),
        (SPAWN + block("[[gate]]", position=[0, 0, 0], level="rampz"), ["gate 1", '"ramps"']),
        (SPAWN + solid(size=[1, 1, 1], repeat={"count": 10**9}), ["repeat.count", "10000"]),
        (SPAWN + solid("stairs", size=[1, 1, 1], steps=1000, repeat={"count": 10_000}), ["50,000 solids"]),
        (SPAWN + solid("terrain", size=[90_000, 90_000, 1]), ["cell", "700"]),
        (SPAWN + solid("terrain", size=[200, 200, 1], repeat={"count": 9000}), ["1,000,000 triangles"]),
        (SPAWN + solid(size=[1, 1, 1], repeat={"count": 9000}), ["overlap at (0, 0, 0)"]),
        (SPAWN + block("[wrap]", size=[0, 60, 0]) + solid("sphere", radius=90_000), ["overlap"]),
        (SPAWN + block("[wrap]", size=[2, 2, 2]) + solid(size=[900, 900, 900]), ["wrap.size", "too small"]),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_named_with_its_place(write, text, said):
    with pytest.raises(BadInput) as error:
        read_level(write("bad.toml", text))
    assert [word for word in ["bad.toml", *said] if word not in str(error.value)] == []


@pytest.mark.parametrize(("length", "heading"), [(100, 0), (70, 45)])
def test_long_parallel_beams_that_never_touch_are_no_pile(write, length, heading):
    beams = solid(size=[0.01, length, 0.2], rotation=[heading, 0, 0], repeat={"count": 1500, "offset": [0.02, 0, 0]})
    assert height_at(level_of(write, beams), 10, 0) == pytest.approx(0.1, abs=0.002)


def test_a_great_many_spheres_are_drawn_coarser_and_a_few_are_not():
    def triangles(count):
        return count * len(skin_of(Sphere(5), tolerance=tolerance_for([Sphere(5)] * count)).points)

    assert triangles(100) == 100 * len(skin_of(Sphere(5)).points)
    assert triangles(10_000) <= 750_000
    corners, indices = shared_skin(Sphere(5), 0.01)
    assert np.allclose(corners.points[indices].reshape(-1, 3, 3), skin_of(Sphere(5)).points)
    assert len(corners.points) < len(indices) / 4


def test_the_tutorials_level_is_finished_by_its_route(write):
    snippets = re.findall(r"```toml\n(?!#)(.*?)```", (ROOT / "docs" / "levels.md").read_text("utf-8"), re.S)
    run = follow_route(read_level(write("first.toml", "\n".join(snippets))), Feel(), detours=False)
    assert (run.failure, run.end.progress.finished) == (None, True)


def test_text_from_a_file_loses_its_control_codes(write):
    level = read_level(write("l.toml", 'name = "a\\u0001b\\u001b[31m"\n' + SPAWN))
    assert level.name == "a b [31m"


def test_a_shipped_level_is_found_in_any_letter_case():
    assert find_level("RAMPS") == find_level("ramps")
    with pytest.raises(BadInput, match='"mountain"'):
        find_level("montain")


def test_an_anchor_that_has_no_effect_is_a_warning(write, command):
    write("m.obj", "v 0 0 0\nv 9 0 0\nv 0 0 -9\nf 1 2 3")
    level = write("l.toml", SPAWN + FLOOR + '[[solid]]\nshape = "mesh"\nfile = "m.obj"\nanchor = "top"')
    status, out, err = command("check", level)
    assert (status, (out + err).count("anchor has no effect on a mesh")) == (0, 1)
