"""How models, parts and the designer's guides are drawn, offscreen."""

import numpy as np
import pytest

from game.app.placing import PlainLook
from tests.game.view.test_picture import frames, pixels
from tests.gltf_kit import GROUND, Gltf, image_bytes
from tests.kit import FLOOR, level_of, sampled, slab, solid

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
QUALITIES = sampled(["low", "medium", "high"], ["low", "medium"])


def poster(file, y, material=None, colors=None, **node):
    """An upright square across the view, with the whole image on it."""
    uvs = np.array([(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)], float)
    attributes = {"TEXCOORD_0": file.accessor(uvs)} | ({"COLOR_0": file.accessor([colors] * 6)} if colors else {})
    points = np.stack([8 * uvs[:, 0] - 4, 0 * uvs[:, 0] + y, 9 - 8 * uvs[:, 1]], 1)
    file.node(
        "Poster", mesh=file.mesh(points, attributes, **{} if material is None else {"material": material}), **node
    )


def image_material(file, rows, **more):
    texture = file.texture(image_bytes(rows), sampler=file.add("samplers", magFilter=9728))
    return file.material(more, baseColorTexture={"index": texture})


def look(game, eye=(0.0, 1.0, 5.0), pitch=0):
    game.base.render2d.hide()
    game.play.flying, game.play.aim.heading, game.play.aim.pitch = eye, 0, pitch
    frames(game, 1)
    return pixels(game)


def quarters(image):
    """Top left, top right, bottom left and bottom right."""
    return [image[row, column] for row in (120, 240) for column in (180, 300)]


def hue(pixel):
    return "".join(name for name, value in zip("rgb", pixel, strict=True) if value > 0.6 * max(pixel))


def gallery():
    file = Gltf()
    file.thing("Ground", GROUND)
    return file


@pytest.mark.parametrize("quality", QUALITIES)
@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_a_texture_is_the_right_way_up_and_vertex_colours_show_through_its_holes(start_game, write, quality, mode):
    file = gallery()
    poster(file, 5, image_material(file, [[RED, GREEN], [CLEAR, RED]], alphaMode=mode))
    poster(file, 6, colors=(0, 0, 1))
    assert list(map(hue, quarters(look(start_game(file.level(write), quality))))) == ["r", "g", "b", "r"]


@pytest.mark.parametrize("quality", QUALITIES)
def test_glass_mixes_with_what_is_behind_it_and_an_opaque_material_ignores_alpha(start_game, write, quality):
    file = gallery()
    poster(file, 5, file.material({"alphaMode": "BLEND"}, baseColorFactor=[1, 0, 0, 0.5]))
    poster(file, 6, image_material(file, [[(0, 0, 255, 0)]]))
    assert hue(quarters(look(start_game(file.level(write), quality)))[0]) == "rb"


def test_the_plain_look_hides_the_texture_and_a_special_surface_shows_in_both(start_game, write):
    def shots(**extras):
        file = gallery()
        poster(file, 5, image_material(file, [[BLUE]]), extras=extras)
        game, tool = start_game(file.level(write)), PlainLook()
        tool.attach(game.view)
        own = look(game)[100:260, 160:320]
        tool.actions()["plain"]()
        plain = look(game)[100:260, 160:320]
        game.view.stage.root.hide()
        return own, plain

    own, plain = shots()
    assert (hue(own.mean((0, 1))), hue(plain.mean((0, 1)))) == ("b", "rgb")
    for extras in ({"climbable": 1}, {"deadly": 1}, {"motion.spin": 0.01}):
        for special, usual in zip(shots(**extras), (own, plain), strict=True):
            assert (abs(special - usual).mean() > 20, special.std((0, 1)).max() > 4) == (True, True), extras


def from_above(game):
    return look(game, (0.0, 5.0, 3.0), -89)[130:230, 190:290]


def test_each_kind_of_part_has_a_look_of_its_own(start_game, write):
    kinds = [{}, {"friction": 0.1}, {"friction": 2}, {"belt": [0, 2, 0]}, {"bounce": 0.5}, {"crumble": True}]
    kinds += [{"switch": "a"}, {"deadly": True, "collide": False}, {"climbable": True}, {"visible": False}]
    row = [slab((10 * n - 2, 10 * n + 2), (3, 7), 0.5, 0.4, **keys) for n, keys in enumerate(kinds)]
    game = start_game(level_of(write, slab((-9, 99), (-9, 9), color="#000000"), *row))
    shots = [look(game, (10.0 * n, 5.0, 3.0), -89)[130:230, 190:290] for n in range(len(kinds))]
    assert min(abs(a - b).mean() for n, a in enumerate(shots) for b in shots[:n]) > 12


def test_a_tile_and_a_door_are_drawn_as_the_simulation_has_them_also_after_a_rewind(start_game, write):
    tile = slab((-1, 1), (-1, 7), 0, 0.2, crumble={"after": 0.5, "back": 9})
    door = slab((-1, 1), (3, 7), -1, 0.2, motion={"path": [[9, 0, 0]], "speed": 9, "switch": "a"})
    game = start_game(level_of(write, slab((-20, 20), (-20, 20), -3, switch="a"), tile, door))
    before = from_above(game)
    game.play.flying = None
    frames(game, 150)
    assert [shot.mean((0, 1)).argmax() for shot in (before, from_above(game))] == [
        0,
        1,
    ]  # the tile, then the lit switch
    while game.play.timeline.rewind():
        pass
    game.play.interpolator.cut()
    assert abs(from_above(game) - before).mean() < 1


def test_wind_shows_and_what_is_invisible_shows_only_when_asked(start_game, write):
    def shots(*blocks):
        game = start_game(level_of(write, '[look]\nscenery = "none"', FLOOR, *blocks))
        game.base.render2d.hide()
        usual = pixels(game)
        game.view.scene.show_unseen(True)
        asked = pixels(game)
        game.view.stage.root.hide()
        return usual, asked

    empty, _ = shots()
    box = {"size": [6, 3, 4], "position": [0, 3, 2]}
    assert (abs(shots(solid(wind=[9, 0, 0], **box))[0] - empty).max(2) > 15).sum() > 300
    for keys in ({"visible": False}, {"bounds": True}):
        usual, asked = shots(solid(**box, **keys))
        assert (abs(usual - empty).max(), (abs(asked - empty).max(2) > 15).sum() > 300) == (0, True)
