"""Naming, measuring and copying the point under the crosshair."""

import tomllib

import pyperclip
import pytest

from controller import Pose
from game.app.placing import Placing
from game.app.tools import ToolFrame
from game.config.schema import Feel
from game.playtest.finish import can_finish
from game.sim.measure import judge_jump
from tests.game.playtest.test_search import START, far_side
from tests.game.sim.test_simulation import jumps_across
from tests.game.view.test_picture import frames, pixels
from tests.gltf_kit import GROUND, WALL, Gltf
from tests.kit import FLOOR, block, level_of, slab, solid, tuned


class Designer:
    def __init__(self, game):
        self.game, self.told = game, []
        self.tool = Placing(game.play, self.told.append)
        self.tool.attach(game.view)

    def aim(self, x, y, z=20.0, pitch=-90, debugging=True):
        frame = ToolFrame(self.game.play.interpolated(), Pose.at((x, y, z), (0, pitch, 0)), 0.0, 0.0, debugging)
        return self.tool.update(frame).text

    def press(self, action):
        self.tool.actions()[action]()


def test_the_crosshair_names_the_solid_its_line_and_the_point(start_game, write):
    steps = solid(size=[1, 1, 2], name="step {jump}", position=[0, 5, 0], repeat={"count": 3, "offset": [2, 0, 1]})
    zone = solid(size=[1, 1, 1], position=[4, 5, 9], wind=[0, 0, 1])
    designer = Designer(start_game(level_of(write, FLOOR, steps, zone)))
    assert designer.aim(4.25, 5).split("\n")[:3] == [
        "step (jump) 3 (level.toml, line 10)",
        "Point: [4.25, 5, 3]",
        "Through: box (level.toml, line 17)",
    ]
    assert designer.aim(9, 9).startswith("box (level.toml, line 4)")
    assert designer.aim(99, 0).startswith("Nothing")
    assert designer.aim(9, 9, debugging=False) == ""


def test_it_names_a_models_object_and_the_solid_that_places_it_also_across_a_seam(start_game, write):
    file = Gltf()
    file.thing("Ground", GROUND)
    file.thing("North wall", WALL)
    file.level(write)
    designer = Designer(start_game(level_of(write, block("[wrap]", size=[0, 50, 0]), solid("mesh", file="model.glb"))))
    assert designer.aim(0, 10, 2, 0).split("\n")[:3] == [
        "North wall (model.glb)",
        "in mesh (level.toml, line 7)",
        "Point: [0, 4, 2]",
    ]


def test_it_measures_from_the_mark_with_the_levels_own_feel(start_game, write):
    designer = Designer(start_game(level_of(write, FLOOR, slab((2, 19), (3, 5), 2), "[settings]\njump.height = 3")))
    designer.aim(0, 0)
    designer.press("mark")
    assert "5.00 m across, 2.00 m up\nA " in designer.aim(3, 4)
    assert "Too far" in designer.aim(18, 4)
    designer.press("mark")
    assert "across" not in designer.aim(3, 4)


@pytest.mark.parametrize("rise", [-2, 1])
def test_the_verdict_is_what_the_body_can_do(write, rise):
    feel = Feel()
    longest = max(gap / 20 for gap in range(400) if "running" in judge_jump(feel, gap / 20, rise).text)
    assert [jumps_across(write, feel, longest + more, rise) for more in (-0.3, 0.3)] == [True, False]
    assert judge_jump(feel, 1, 2) == (False, "Too high to jump, by 0.40 m")


@pytest.mark.parametrize(
    ("moves", "rise", "settings"),
    [
        pytest.param("an air jump", 0, {"jump__air_jumps": 1}, marks=pytest.mark.long),
        ("air jumps", 3, {"jump__air_jumps": 2}),
        pytest.param("a dash", 0, {"dash__distance": 4, "dash__jump_speed": 0}, marks=pytest.mark.long),
        ("an air jump and a dash", 1, {"jump__air_jumps": 1, "dash__distance": 4, "dash__jump_speed": 0}),
    ],
)
def test_the_verdict_counts_the_moves_that_can_be_made_in_the_air(write, moves, rise, settings):
    feel = tuned(**settings).feel
    longest = max(gap / 10 for gap in range(400) if judge_jump(feel, gap / 10, rise).possible)
    assert judge_jump(feel, longest, rise).text.startswith(f"A jump with {moves} makes it")
    # The playtest's bound is too generous to rule out a gap that is only a metre too long, so the bots just try.
    levels = (level_of(write, START + far_side(longest + more, rise)) for more in (-0.5, 1))
    assert [can_finish(level, feel, effort=0.01).verdict == "finished" for level in levels] == [True, False]


def test_the_point_is_copied_as_toml_and_on_a_mover_as_a_waypoint_needs_it(start_game, write, monkeypatch, capsys):
    clipboard = []
    monkeypatch.setattr(pyperclip, "copy", clipboard.append)  # The user's own clipboard is left alone.
    ferry = slab((-1, 1), (4, 6), 1, name="ferry", motion={"path": [[8, 0, 0]], "phase": 0.5, "speed": 0.001})
    designer = Designer(start_game(level_of(write, FLOOR, ferry)))
    for x in (-3.5, 8.5):
        designer.aim(x, 5)
        designer.press("copy_point")
    assert list(map(tomllib.loads, clipboard)) == [{"position": [-3.5, 5, 0]}, {"to": [0.5, 5, 1], "on": "ferry"}]
    assert capsys.readouterr().out.startswith("position = [-3.5, 5, 0]\n")


def test_the_route_is_drawn_in_the_debug_view(start_game, write):
    def shots(*route):
        game = start_game(level_of(write, FLOOR, *route))
        game.base.render2d.hide()
        designer, found = Designer(game), []
        frames(game, 1)
        for debugging in (True, False):
            designer.aim(99, 0, debugging=debugging)
            found.append(pixels(game))
        game.view.stage.root.hide()
        return found

    routed = shots(block("[[route]]", to=[2, 2, 0]), block("[[route]]", to=[-2, 4, 0], do="jump"))
    assert [(a != b).any(2).sum() > 200 for a, b in zip(routed, shots(), strict=True)] == [True, False]
