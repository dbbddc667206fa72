"""Materials on solids, and the shade where solids meet."""

import numpy as np
import pytest

from controller import Cylinder
from game.level.arrays import face_normals, posed
from game.level.digest import digest_of
from game.level.finish import MATERIALS
from game.level.tessellate import skin_of
from game.view import solids
from game.view.grain import STUFFS, picture_of
from game.view.shading import decals
from game.view.wrapping import unrolled
from tests.game.view.test_looks import look
from tests.game.view.test_picture import frames
from tests.kit import FLOOR, level_of, sampled, slab, solid

BARE_FLOOR = slab((-30, 30), (-30, 30), grid=False, color="#ffffff")


@pytest.mark.parametrize("name", sampled(MATERIALS, list(MATERIALS)[::4]))
def test_a_picture_meets_itself_and_keeps_the_solids_colour(name):
    for grain in (STUFFS[name].wall, STUFFS[name].floor):
        picture = picture_of(grain).astype(float)
        for axis in (0, 1):
            steps = abs(picture - np.roll(picture, 1, axis)).mean((1 - axis, 2))
            assert steps[0] <= 1.15 * steps[1:].max()
        assert abs(picture[..., :3].mean() - 128) < 7 and picture[..., :3].std() > 0.5


def test_materials_and_dressing_leave_the_digest_alone(write):
    dressed = slab((-3, 3), (-3, 3), material="rock", top_material="grass")
    dressed += '[look]\noutline = 1\n[[decor]]\nkind = "grass"\non = "grass"\ncount = 9\n'
    assert digest_of(level_of(write, dressed)) == digest_of(level_of(write, slab((-3, 3), (-3, 3))))


def wrapped(write, **keys):
    part = level_of(write, solid(position=[7, -3, 2], material="brick", **keys)).parts[0]
    skin = skin_of(part.shape)
    points, normals = posed(skin.points, part.pose), skin.normals @ np.array(part.pose[1:])
    return points, normals, unrolled(part, points.reshape(-1, 3), normals.reshape(-1, 3)).reshape(-1, 3, 2)


@pytest.mark.parametrize("rotation", [[0, 0, 0], [37, 0, 0], [20, 50, -70], [0, 90, 0]])
@pytest.mark.parametrize(
    ("shape", "most"),
    [
        ({"shape": "box", "size": [40, 0.3, 7]}, 1.001),
        ({"shape": "ramp", "size": [3, 9, 5]}, 1.001),
        ({"shape": "cylinder", "radius": 0.3, "height": 9}, 1.02),
        ({"shape": "cylinder", "radius": 13, "height": 1}, 1.02),
        ({"shape": "cylinder", "radius": 5, "top_radius": 3, "height": 20}, 1.06),
    ],
)
def test_a_picture_is_not_stretched(write, shape, most, rotation):
    points, _, places = wrapped(write, rotation=rotation, **shape)
    stretches = np.linalg.svd(
        np.diff(points, axis=1).swapaxes(1, 2) @ np.linalg.inv(np.diff(places, axis=1).swapaxes(1, 2))
    )[1]
    assert 1 / most < stretches.min() <= stretches.max() < most


@pytest.mark.parametrize("top", [1.37, 0.5, 0])
def test_a_picture_has_no_seam_round_a_cylinder_of_any_girth(write, top):
    points, normals, places = wrapped(
        write, shape="cylinder", radius=1.37, top_radius=top, height=5, rotation=[9, 20, 0]
    )
    on_wall = (normals[:, 0] != normals[:, 1]).any(1)
    found = {}
    for point, place in zip(points[on_wall].reshape(-1, 3), places[on_wall].reshape(-1, 2), strict=True):
        assert found.setdefault(tuple(point.round(5)), place) == pytest.approx(place, abs=1e-6)


@pytest.mark.parametrize("shape", [{"size": [8, 8, 8]}, {"shape": "sphere", "radius": 4}])
def test_a_material_shows_on_a_moving_solid_and_rides_with_it(start_game, write, shape):
    def shots(**keys):
        mover = solid(position=[0, 8, 20], motion={"path": [[9, 0, 0]], "speed": 1.3}, **shape, **keys)
        game, found = start_game(level_of(write, FLOOR, mover)), []
        for _ in range(2):
            frames(game, 20)
            x = game.play.sim.pose_of(game.play.sim.level.parts[1], game.play.interpolated().time + 1 / 60).origin[0]
            found.append(look(game, (x, 1.0, 20.0))[130:170, 200:280])
            game.play.flying = None
        game.view.stage.root.hide()
        return found

    (first, later), (bare, _) = shots(material="brick"), shots()
    assert abs(later - first).mean() < 0.2 * abs(first - bare).mean()


@pytest.mark.parametrize("shape", [{"size": [8, 8, 8]}, {"shape": "sphere", "radius": 4}])
def test_the_plain_look_puts_the_grid_back(start_game, write, shape):
    def shots(**keys):
        game = start_game(level_of(write, FLOOR, solid(position=[0, 8, 20], color="#c08060", **shape, **keys)))
        own = look(game, (0.0, 1.0, 20.0))[100:170, 180:300]
        game.view.scene.root.set_shader_input("plain", 1.0)
        plain = look(game, (0.0, 1.0, 20.0))[100:170, 180:300]
        game.view.stage.root.hide()
        return own, plain

    (brick, plain), (grid, _) = shots(material="brick"), shots()
    assert abs(plain - grid).mean() < 0.6 < 3 < abs(brick - grid).mean()


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_floor_darkens_beside_a_wall(start_game, write, quality):
    wall = slab((1, 3), (-9, 20), 0.8, 0.8)
    game = start_game(level_of(write, "[look]\nsun = [90, 60]", BARE_FLOOR, wall), quality)
    row = look(game, (0.0, 9.0, 4.0), -89)[150].sum(1)
    assert row[305] < 0.85 * row[160]
    assert row[240] == pytest.approx(row[160], rel=0.02)


def test_tiles_that_lie_flush_cast_no_shade_and_none_hangs_over_an_edge(write):
    assert not len(decals(level_of(write, slab((-4, 0), (-4, 4)), slab((0, 4), (-4, 4))).parts))
    post = solid("cylinder", radius=0.5, height=3, position=[3.7, 0, 0], anchor="base")
    triangles = decals(level_of(write, slab((-4, 4), (-4, 4)), post).parts)["vertex"].reshape(-1, 3, 3)
    on_floor = triangles[face_normals(triangles)[:, 2] > 0.99]
    assert 1.8 < on_floor[..., 0].min() < 2.5 and on_floor[..., 0].max() == pytest.approx(4)


@pytest.mark.parametrize("radius", [1, 2.3, 4, 7, 30])
def test_a_cylinders_top_is_covered_exactly_once(radius):
    points = skin_of(Cylinder(radius, 2)).points
    top, bottom = (points[(points[..., 2] == z).all(1)] for z in (1, -1))
    areas = [np.cross(disc[:, 1] - disc[:, 0], disc[:, 2] - disc[:, 0])[:, 2] for disc in (top, bottom)]
    assert (areas[0].min() > 0, areas[0].sum()) == (True, pytest.approx(-areas[1].sum()))


def test_faces_that_need_one_look_up_look_as_they_would_with_three(start_game, write, monkeypatch):
    def shot():
        game = start_game(level_of(write, FLOOR, solid("sphere", radius=4, position=[0, 8, 20], material="brick")))
        picture = look(game, (0.0, 1.0, 20.0))
        game.view.stage.root.hide()
        return picture

    cheap = shot()
    monkeypatch.setattr(solids, "lone_axes", lambda rows: np.full(len(rows), -1))
    assert np.percentile(abs(cheap - shot()), 99.5) < 4
