"""Every part and marker of a level file works as a custom property of a model's object."""

import pytest

from game.config.schema import Feel
from game.level.markers import MARKERS
from game.level.switches import Switch
from game.sim.simulation import Simulation
from tests.gltf_kit import GROUND, WALL, Gltf, cuboid, turn
from tests.kit import FORWARD, level_of, run, solid


def model(write, *empties, **objects):
    """Each of `objects` is its triangles and its properties."""
    file = Gltf()
    file.thing("Ground", GROUND)
    file.node("Far", translation=[3, 0, -20], rotation=turn(90))
    for extras in empties:
        file.node("Marker", translation=[0, 0, -2], rotation=turn(-90), extras=extras)
    for name, (points, extras) in objects.items():
        file.thing(name, points, extras=extras)
    return file.level(write)


SAMPLES = [
    ("checkpoint", {"checkpoint": 1.0, "size": [1, 2, 3]}, {"size": (1, 2, 3), "turn": -90, "heading": -90}),
    ("goal", {"goal.locked": 1}, {"locked": True}),
    ("collectible", {"collectible": "yes", "secret": 1}, {"secret": True}),
    ("key", {"key": "Gold", "key.color": [1, 0, 0], "label": "Gold key"}, {"switch": "gold", "color": (1, 0, 0)}),
    ("key", {"key": 1, "switch": "gold"}, {"switch": "gold"}),
    ("teleporter", {"teleporter": "far", "needs": "a, b"}, {"target": (3, 20, 0), "heading": 90, "needs": ("a", "b")}),
    ("teleporter", {"teleporter": [1, 9, 0], "radius": 2}, {"target": (1, 9, 0), "heading": None, "radius": 2}),
    ("pad", {"pad": "Far", "pad_height": 5}, {"target": (3, 20, 0), "height": 5}),
    ("pad", {"pad": 1, "velocity": [0, 4, 9]}, {"velocity": (4, 0, 9)}),
    (
        "relay",
        {"relay": "c", "relay.switch.mode": "hold", "when": '["a", "b"]', "at_least": 1},
        {"switch": Switch("c", "hold")},
    ),
    ("sign", {"sign": "Jump, then run", "post": 0}, {"text": "Jump, then run", "post": False}),
    ("gate", {"gate": "ramps"}, {"level": "ramps"}),
    ("decor", {"decor": "bunting", "to": "Far"}, {"kind": "bunting", "span": (-18, 3, 0)}),
    ("creature", {"creature": "bird", "count": 3}, {"kind": "bird", "number": 3}),
]


@pytest.mark.parametrize(("kind", "extras", "wanted"), SAMPLES)
def test_a_marker_is_a_property(write, kind, extras, wanted):
    level = model(write, extras)
    (marker,) = MARKERS[kind].of(level)
    assert (marker.position, level.omissions) == ((0, 2, 0), ())
    for key, value in wanted.items():
        assert getattr(marker, key) == (pytest.approx(value) if key in ("span", "target", "heading", "turn") else value)


def test_every_kind_of_marker_has_a_sample():
    assert {"spawn", *(kind for kind, _, _ in SAMPLES)} == set(MARKERS)


@pytest.mark.parametrize(
    "extras",
    [
        {"switch": "A", "switch.mode": "toggle", "switch_touch": 1, "switch needs": "gold"},
        {"switch": {"name": "a", "mode": "Toggle", "touch": "true", "needs": ["gold"]}},
        {"switch": '{ name = "a", mode = "toggle", touch = true, needs = "gold" }'},
    ],
)
def test_a_switch_has_its_keys_in_any_spelling(write, extras):
    level = model(write, Wall=(WALL, extras))
    assert {part.finish.switch for part in level.parts} == {None, Switch("a", "toggle", touch=True, needs=("gold",))}


def test_a_models_key_door_teleporter_and_water_play(write):
    pool = cuboid((-8, 8), (17, 23), (0, 4)), {"water": 1, "current": [0, 0.1, 0]}
    gate = WALL, {"motion.path": [0, 0, 5], "motion.speed": 50, "motion.switch": "gold"}
    plate = cuboid((-8, 8), (7, 8), (0, 2)), {"switch": "on", "collide": 0, "switch.seconds": 9}
    pad = cuboid((-1, 1), (9, 11), (-1, 0)), {"teleporter": "Far", "teleporter.needs": "on"}
    sim = Simulation(model(write, {"key": "gold"}, Pool=pool, Gate=gate, Plate=plate, Pad=pad), Feel())
    assert {"key", "switch", "teleport"} <= set(run(sim, 1.9, FORWARD))
    assert (sim.world.water_at(sim.hero.position).velocity, sim.level.notes) == ((0, 0.1, 0), ())


def test_a_level_file_places_a_models_targets_with_it(write):
    model(write, {"teleporter": "Far"})
    level = level_of(write, solid("mesh", file="model.glb", markers=True, scale=2, rotation=[90, 0, 0]))
    assert (*level.teleporters[0].target, abs(level.teleporters[0].heading)) == pytest.approx((-40, 6, 0, 180))


@pytest.mark.parametrize(("extras", "said"), [({"teleporter": "Nowhere"}, '"Nowhere"'), ({"key": 1}, "switch")])
def test_a_marker_that_lacks_what_it_needs_is_left_out_by_name(write, extras, said):
    level = model(write, extras)
    assert (level.keys + level.teleporters, said in level.notes[0], "Marker" in level.notes[0]) == ((), True, True)
