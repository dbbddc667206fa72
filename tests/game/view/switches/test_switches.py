"""Switches show their state, and what they work."""

import numpy as np
import pytest

from controller import Box, Intent, Mesh, Pose
from game.config.schema import Feel
from game.level.model import Part
from game.level.tessellate import triangles_of
from game.sim.simulation import Order, Simulation
from game.view.switches.emblems import Rim, emblems_of, sources_of
from game.view.switches.panels import panels_of
from game.view.switches.wires import wires_of
from game.view.viewpoint import Viewpoint
from tests.game.view.goat.test_first_person import play
from tests.game.view.test_looks import look
from tests.kit import FLOOR, FORWARD, block, level_of, slab

KEY = block("[[key]]", position=[-9, 5, 1], switch="gold")


def plate(x, **switch):
    return slab((x - 1, x + 1), (-4, -2), 0.1, 0.1, switch=switch)


def door(x, *names):
    return slab((x - 2, x + 2), (5, 5.4), 4, 4, motion={"path": [[0, 0, -5]], "speed": 50, "switch": list(names)})


def changed(before, after):
    return (abs(before - after).max(2) > 40).sum()


@pytest.fixture
def start(start_game, write):
    def start(*blocks):
        game = start_game(level_of(write, '[look]\nscenery = "none"', FLOOR, *blocks))
        game.tools.clear()
        game.view.avatar.root.hide()
        return game

    return start


def go(game, place, ticks):
    game.play.flying = None
    play(game, ticks, teleport=place)


def test_emblems_are_found_through_relays_and_unseen_triggers_have_none(write):
    unseen = slab((5, 7), (0, 2), 2, 2, collide=False, visible=False, switch={"name": "near", "needs": ["gold"]})
    automatic = slab((9, 11), (0, 2), 2, 2, collide=False, visible=False, switch="auto")
    relay = block("[[relay]]", switch={"name": "both", "seconds": 5}, when=["a", "near"])
    level = level_of(
        write, FLOOR, plate(0, name="a", mode="hold"), unseen, automatic, door(0, "both", "auto"), relay, KEY
    )
    assert sources_of(level, ["both", "auto"]) == ["a", "gold", "both"]
    emblems = emblems_of(level)
    assert {name: emblem.rim for name, emblem in emblems.items()} == {
        "gold": Rim.PADLOCK,
        "a": Rim.DASHED,
        "both": Rim.WATCH,
    }
    assert (
        len({emblem.color for emblem in emblems.values()}) == len({emblem.symbol for emblem in emblems.values()}) == 3
    )


def test_a_badge_lies_on_the_broad_sides_of_a_turned_mesh_whose_origin_is_far_off():
    mesh = Mesh(triangles_of(Box((3, 0.4, 4))) + np.array((20, 0, 0)))
    panels = panels_of([Part(mesh, Pose.at((0, 0, 0), (90, 0, 0)))], top_only=False)
    found = [(*panel.pose.origin, *panel.pose.z, panel.width, panel.height) for panel in panels]
    assert np.array(found) == pytest.approx(np.array([(0.2, 20, 0, 1, 0, 0, 3, 4), (-0.2, 20, 0, -1, 0, 0, 3, 4)]))


def test_a_door_with_two_plates_shows_which_is_pressed_also_after_a_rewind(start):
    game = start(plate(-5, name="a"), plate(5, name="b"), door(0, "a", "b"))
    before = look(game, (0, 1, 2))
    go(game, (-5, -3, 0.2), 45)
    after = look(game, (0, 1, 2))
    assert (changed(before[:, :240], after[:, :240]) > 2000, changed(before[:, 240:], after[:, 240:])) == (True, 0)
    while game.play.timeline.rewind():
        pass
    assert changed(before, look(game, (0, 1, 2))) == 0


def test_a_timer_counts_down_on_its_plate_and_where_the_open_door_will_shut(start):
    game, shots = start(plate(5, name="a", seconds=9), door(0, "a")), []
    go(game, (5, -3, 0.2), 30)
    for _ in range(3):
        go(game, (0, -9, 0), 60)
        shots.append((look(game, (0, 1, 3))[130:230, 190:290], look(game, (5, -3, 3), -89)[130:230, 190:290]))
    assert min(changed(shots[n][i], shots[n + 1][i]) for n in (0, 1) for i in (0, 1)) > 100


def test_a_key_and_its_sign_go_when_it_is_taken_and_its_teleporter_opens(start):
    sign = block("[[sign]]", position=[9, 5, 0], text="Find the key", until="gold")
    game = start(KEY, sign, block("[[teleporter]]", position=[0, 5, 1], target=[0, -9, 0], needs=["gold"]))
    before = [look(game, (x, 1, 1)) for x in (-9, 0, 9)]
    go(game, (-9, 5, 0), 60)
    assert min(changed(old, look(game, (x, 1, 1))) for old, x in zip(before, (-9, 0, 9), strict=True)) > 1000


@pytest.mark.parametrize(("keys", "heading"), [({"heading": 90}, 90), ({}, 20)])
def test_the_view_cuts_through_a_teleporter_and_turns_only_if_that_has_a_heading(write, keys, heading):
    sim = Simulation(
        level_of(write, FLOOR, block("[[teleporter]]", position=[0, 2, 1], target=[9, 9, 0], **keys)), Feel()
    )
    viewpoint = Viewpoint(sim)
    viewpoint.aim.heading = 20
    while "teleport" not in sim.events:
        sim.step(FORWARD)
        viewpoint.note_tick(Order(FORWARD), scripted=False)
        body = viewpoint.interpolator.interpolated(0.5)
    assert (body.cut, body.position[:2], viewpoint.aim.heading) == (True, (9, 9), heading)


def test_the_debug_view_draws_a_wire_from_each_setter_through_a_relay_to_its_door(start):
    game = start(plate(5, name="a"), KEY, block("[[relay]]", switch="r", when=["a", "gold"]), door(0, "r"))
    wires = {name: (start, end) for name, start, end in wires_of(game.play.sim)}
    assert (wires["a"][0], wires["gold"][0], wires["r"][1]) == ((5, -3, 0.05), (-9, 5, 1), (0, 5.2, 2))
    assert wires["a"][1] == wires["gold"][1] == wires["r"][0]
    game.debugging = True
    play(game, 2, Intent())
    shown = look(game, (0, 1, 2))
    game.view.debug._root.hide()
    assert changed(shown, look(game, (0, 1, 2))) > 200
