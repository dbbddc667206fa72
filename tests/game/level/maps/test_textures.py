import numpy as np
import pytest

from game.level.models.images import decoded
from tests.gltf_kit import image_bytes
from tests.map_kit import across, brush, entity, map_of, wad

RED = image_bytes(np.tile((255, 0, 0), (32, 64, 1)))
RAMP = bytes(np.repeat(np.arange(256, dtype=np.uint8), 3))


def floor(write, texture, tail="0 0 0 1 1", name="level.map", **keys):
    level = map_of(write, entity("worldspawn", brush((0, 6), (0, 6), (-1, 0), texture, tail), **keys), name=name)
    return level, level.parts[0].surfaces[0]


def first_pixel(surface):
    return decoded(surface.material.image, 64).getpixel((0, 0))


@pytest.mark.parametrize(
    ("file", "texture"),
    [("a/maps/textures/red.png", "RED"), ("Textures/Base/Red.PNG", "base\\red"), ("a/textures/red.1.png", "red.1")],
)
def test_an_image_is_found_beside_the_map_or_above_it_in_any_letter_case(write, file, texture):
    path = write(file, RED)
    level, surface = floor(write, texture, name="a/maps/l.map")
    assert (first_pixel(surface), level.notes, path in level.files) == ((255, 0, 0, 255), (), True)


@pytest.mark.parametrize("texture", ["gone", "../secret"])
def test_a_missing_texture_is_a_warning(write, texture):
    write("secret.png", RED)
    write("textures/other.png", RED)
    level, surface = floor(write, texture, wad="gfx/lost.wad")
    assert (surface.material.image, "lost.wad" in level.notes[0], texture in level.notes[1]) == (None, True, True)


def test_a_texture_that_is_named_as_a_material_needs_no_image(write):
    level = map_of(
        write, entity("worldspawn", across(4, texture="surefoot/rock", top="grass"), across(8, texture="__TB_empty"))
    )
    assert ({part.finish.material for part in level.parts}, level.notes) == ({"", "rock", "grass"}, ())


@pytest.mark.parametrize("named", ["gfx/a.wad", "missing.wad;C:\\quake\\id1\\gfx\\A.WAD;"])
def test_a_wad2_takes_the_palette_beside_it_or_else_the_usual_one(write, named):
    write("gfx/a.wad", wad({"Blood": np.full((16, 16), 79)}))
    red, green, blue, _ = first_pixel(floor(write, "BLOOD", name="maps/l.map", wad=named)[1])
    assert (red > 100, green, blue) == (True, 0, 0)
    write("gfx/palette.lmp", RAMP)
    assert len(set(first_pixel(floor(write, "blood", name="maps/l.map", wad=named)[1])[:3])) == 1


def test_a_wad3_has_its_own_palette_and_a_grate_has_holes(write):
    write("a.wad", wad({"{grate": np.tile([7, 255], (16, 8))}, RAMP))
    _, surface = floor(write, "{grate", wad="a.wad")
    pixels = np.array(decoded(surface.material.image, 64))
    assert (pixels[0, 0].tolist(), pixels[0, 1, 3], surface.material.cutoff) == ([7, 7, 7, 255], 0, 0.5)


def test_what_is_behind_glass_is_still_drawn_and_an_opaque_alpha_channel_hides_it(write):
    def floor_triangles(alpha):
        write("textures/pane.png", image_bytes(np.full((4, 4, 4), alpha)))
        level = map_of(write, entity("worldspawn", brush((-9, 9), (0, 9), (-1, 0), "plain"), across(4, texture="pane")))
        return sum(len(s.points) for s in level.parts[0].surfaces if not s.material.image)

    assert floor_triangles(100) == 12 < floor_triangles(255)


@pytest.mark.parametrize(
    ("tail", "normal", "across", "down"),
    [
        ("0 0 0 1 1", (0, 0, 1), (32, 0, 0, 0), (0, -32, 0, 0)),
        ("8 4 0 2 -0.5", (0, 0, 1), (16, 0, 0, 8), (0, 64, 0, 4)),
        ("0 0 90 1 1", (0, 0, 1), (0, 32, 0, 0), (32, 0, 0, 0)),
        ("0 0 90 1 1", (1, 0, 0), (0, 0, 32, 0), (0, 32, 0, 0)),
        ("0 0 90 1 1", (0, -1, 0), (0, 0, 32, 0), (32, 0, 0, 0)),
        ("0 0 0 0 0", (0, 1, 0), (32, 0, 0, 0), (0, 0, -32, 0)),
        ("[ 0.6 0.8 0 5 ] [ 0 0 1 7 ] 45 2 1", (0, 1, 0), (9.6, 12.8, 0, 5), (0, 0, 32, 7)),
    ],
)
def test_a_texture_lies_as_in_the_editor(write, tail, normal, across, down):
    """`across` and `down` give the pixel at a point in metres."""
    write("textures/red.png", RED)
    _, surface = floor(write, "red", tail)
    points = surface.points
    on_face = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]) @ normal > 0.1
    wanted = (points[on_face] @ np.array([across[:3], down[:3]]).T + (across[3], down[3])) / (64, 32)
    assert on_face.sum() == 2
    assert np.allclose((surface.uvs[on_face] - wanted + 0.5) % 1, 0.5)
    assert np.allclose(np.ptp(surface.uvs[on_face], axis=1), np.ptp(wanted, axis=1))
