"""Reading, placing and drawing [[decor]]."""

import numpy as np
import pytest

from game.errors import BadInput
from game.level.decor import SPANNING, STANDING
from game.level.finish import MATERIALS
from game.level.reader import read_level
from game.view.dressing import draw
from game.view.dressing.kit import Layer
from tests.game.view.test_looks import look
from tests.game.view.test_picture import frames
from tests.kit import FLOOR, ROOT, block, level_of, sampled, slab, solid

LAWN = slab((-20, 20), (-20, 20), material="rock", top_material="grass")


def decor(kind, **keys):
    return block("[[decor]]", kind=kind, **keys)


def roots(level):
    return np.unique(draw.dress(level).pieces[Layer.SMALL]["root"][:, :3], axis=0)


def test_every_kind_has_a_look_whichever_way_it_spans(write):
    assert set(draw.KINDS) == {*STANDING, *SPANNING}
    tables = [decor(kind, position=[0, 0, 0]) for kind in STANDING]
    tables += [
        decor(kind, position=[0, 0, 0], to=to) for kind in SPANNING for to in ([9, 2, -3], [0, 0, -9], [0.1, 0, 0])
    ]
    for table in tables:
        pieces = draw.dress(level_of(write, FLOOR, table)).pieces
        assert pieces and all(np.isfinite(rows[name]).all() for rows in pieces.values() for name in rows.dtype.names), (
            table
        )


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"kind": "lammp", "position": [0, 0, 0]}, '"lamp"'),
        ({"kind": "lamp"}, "position is missing"),
        ({"kind": "bunting", "position": [0, 0, 0]}, "to is missing"),
        ({"kind": "bunting", "position": [0, 0, 0], "to": [0, 0, 0]}, "away from position"),
        ({"kind": "lamp", "position": [0, 0, 0], "to": [1, 0, 0]}, "does nothing"),
        ({"kind": "grass", "position": [0, 0, 0], "count": 9}, 'on = "grass"'),
        ({"kind": "grass", "on": "gras", "count": 9}, '"grass"'),
        ({"kind": "grass", "on": "grass", "count": 9, "position": [0, 0, 0]}, "radius is missing"),
        ({"kind": "grass", "on": "grass", "count": 10**6}, "5000"),
    ],
)
def test_a_mistake_is_named(write, keys, words):
    with pytest.raises(BadInput, match="decor 1") as error:
        level_of(write, FLOOR, block("[[decor]]", **keys))
    assert words in str(error.value)


def test_a_line_joins_its_two_points_whatever_its_heading_and_size(write):
    table = decor("bunting", position=[1, 2, 5], to=[9, -4, 3], heading=70, size=2)
    corners = draw.dress(level_of(write, FLOOR, table)).pieces[Layer.AIRY]["vertex"]
    assert max(np.linalg.norm(corners - end, axis=1).min() for end in ([1, 2, 5], [9, -4, 3])) < 0.01


def test_scattering_keeps_to_open_ground_of_that_material(write):
    write("ice.obj", "v 5 0.1 20\nv 20 0.1 20\nv 20 0.1 -20\nv 5 0.1 -20\nf 1 2 3 4\n")
    path, hut = slab((-2, 2), (-20, 20), 0.03, 0.2), slab((-20, -10), (-20, 20), 3, 3)
    steep = solid("ramp", size=[9, 2, 9], position=[40, 0, 0], material="grass")
    level = level_of(
        write, LAWN, path, hut, steep, solid("mesh", file="ice.obj"), decor("grass", on="grass", count=200)
    )
    x, _, z = roots(level).T
    assert len(x) > 80 and abs(z).max() < 1e-4
    assert (((x > -10) & (x < -2)) | ((x > 2) & (x < 5))).all()
    assert (roots(level) == roots(level)).all()


def test_scattering_round_points_fills_its_count(write):
    level = level_of(write, LAWN, decor("flowers", on="grass", count=40, positions=[[9, 9, 0], [-9, 0, 0]], radius=1))
    distances = np.linalg.norm(roots(level)[:, None] - [(9, 9, 0), (-9, 0, 0)], axis=2)
    assert len(distances) == 40 and distances.min(1).max() < 1 and set(distances.argmin(1)) == {0, 1}


def test_decor_past_the_limit_is_left_out(write, monkeypatch):
    monkeypatch.setattr(draw, "MOST_TRIANGLES", 2000)
    pieces = draw.dress(level_of(write, LAWN, *[decor("bush", on="grass", count=5000)] * 3)).pieces
    assert 1500 < sum(map(len, pieces.values())) // 3 <= 2000


@pytest.mark.parametrize("quality", sampled(["low", "medium"], ["low"]))
def test_it_moves_with_the_levels_time_and_dusk_dims_it(start_game, write, quality):
    tables = decor("waterfall", position=[-3, 9, 8], to=[-3, 8, 0]), decor("flag", position=[1, 6, 1])
    game = start_game(level_of(write, FLOOR, *tables), quality)
    before = look(game)
    game.play.flying = None
    frames(game, 15)
    moved = abs(look(game) - before).max(2) > 20
    assert (moved[:, :220].sum() > 300, moved[:250, 290:].sum() > 50) == (True, True)
    game.view.scene.set_dusk(1.0)
    assert look(game).mean() < 0.75 * before.mean()


def test_the_manual_lists_every_kind_and_its_example_is_drawn(write):
    text = (ROOT / "docs/dressing.md").read_text("utf-8")
    assert [name for name in (*STANDING, *SPANNING, *MATERIALS) if f"`{name}`" not in text] == []
    level = read_level(write("example.toml", text.split("```toml")[1].split("```")[0]))
    assert set(draw.dress(level).pieces) == {Layer.SMALL, Layer.SOLID, Layer.AIRY, Layer.LIGHT}
