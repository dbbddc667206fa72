"""TrenchBroom's files, the command that installs them, and the example map."""

import json
import re

import pytest
from PIL import Image

from game.config.schema import Feel
from game.editor.definitions import definitions
from game.editor.install import editor_files, install
from game.errors import BadInput
from game.level.finish import MATERIALS, Finish
from game.level.maps.stock import TABLE, stock_of
from game.level.maps.syntax import Entity
from game.level.markers import MARKERS
from game.level.motion import MotionKeys
from game.level.reader import read_level
from game.level.summary import warnings_of
from game.paths import LEVELS
from game.sim.simulation import Order, Simulation
from tests.kit import FORWARD, ROOT, run
from tests.map_kit import WORLD, brush, entity, map_of

# The part of the FGD format that the definitions use, as TrenchBroom's parser takes it.
TEXT = r'"[^"\n]*"'
OPTION = rf"\s*(?:-?\d+|{TEXT}) : {TEXT}(?: : 0)?"
PROPERTY = re.compile(
    rf"\s*([\w.]+)\((?:(?:string|integer|float|color255|target_source|target_destination)\) : {TEXT}"
    rf"|(?:choices\) : {TEXT}|flags\)) =\s*\[(?:{OPTION})+\s*\])"
)
CLASS = re.compile(
    rf"\s*@(Base|Solid|Point)Class(?: base\(([\w, ]+)\))?(?: size\([-\d ,]+\))?(?: color\([\d ]+\))? = (\w+)"
    rf"(?: : {TEXT})?\s*\[((?:{PROPERTY.pattern})*)\s*\]"
)


def classes():
    """The keys of each entity that the editor offers, with those that it inherits."""
    text, found, offered = re.sub(r"(?m)^//.*", "", definitions()), {}, {}
    assert not CLASS.sub("", text).strip()
    for kind, bases, name, body, _ in CLASS.findall(text):
        assert name not in found
        found[name] = [*PROPERTY.findall(body), *(k for base in bases.split(", ") if base for k in found[base])]
        offered |= {name: set(found[name])} if kind != "Base" else {}
    return offered


def test_the_definitions_offer_every_marker_and_every_key_of_a_solid():
    offered = classes()
    assert {key.partition(".")[0] for key in offered["solid"]} == {*Finish._fields, "motion"}
    assert {f"motion.{key}" for key in MotionKeys._fields} <= offered["solid"]
    for name, kind in MARKERS.items():
        own = {key.partition(".")[0] for key in offered[name]}
        assert own == set(kind.keys) - {"position", "positions", "heading", "turn"}


def test_the_reader_knows_every_entity_that_the_editor_offers():
    assert not [name for name in classes() if stock_of(Entity(0, 0, {"classname": name})) is TABLE["*"]]


def test_every_marker_can_be_placed(write):
    keys = {
        "sign": {"text": "Hello"},
        "pad": {"target": "far"},
        "teleporter": {"target": "far"},
        "key": {"switch": "a"},
        "relay": {"switch__name": "b", "switch__mode": "hold", "when": "a"},
        "gate": {"level": "ramps"},
        "decor": {"kind": "bunting", "to": "far"},
        "creature": {"kind": "marmot", "count": 2},
    }
    placed = [entity(name, at=(0, 2 * n, 0.01), angle=90, **keys.get(name, {})) for n, name in enumerate(MARKERS)]
    door = entity("solid", brush((4, 5), (0, 1), (0, 1)), motion__path="0 0 1", motion__switch="b")
    level = map_of(write, WORLD, *placed, door, entity("info_null", at=(4, 9, 0), targetname="far"), start="")
    assert ([len(kind.of(level)) for kind in MARKERS.values()], level.notes) == ([1] * len(MARKERS), ())


def test_the_configuration_names_files_that_are_installed(tmp_path):
    folder = install(tmp_path).folder
    config = json.loads((folder / "GameConfig.cfg").read_text("utf-8"))
    textures = folder / "assets" / config["materials"]["root"]
    assert (config["version"], config["name"]) == (9, "Surefoot")
    assert all((folder / name).is_file() for name in (config["icon"], *config["entities"]["definitions"]))
    tools = [tag["pattern"] for tag in config["tags"]["brushface"]]
    for name in (config["tags"]["brush"][0]["material"], *(f"surefoot/{name}" for name in (*MATERIALS, *tools))):
        with Image.open(textures / f"{name}.png") as picture:
            picture.load()


def test_installing_again_writes_nothing(command, tmp_path):
    first, second = (command("trenchbroom", "--games", tmp_path / "games") for _ in range(2))
    assert (first[0], "installed" in first[1], second[0], "nothing to update" in second[1]) == (0, True, 0, True)


def test_an_upgrade_replaces_our_files_and_keeps_the_users(tmp_path, monkeypatch):
    old = {"Surefoot.fgd": b"old", "GameConfig.cfg": b"old too"}
    with monkeypatch.context() as patch:
        patch.setattr("game.editor.install.editor_files", lambda: dict(old))
        folder = install(tmp_path).folder
    theirs = {"GameConfig.cfg": b"edited", "Icon.png": b"their own", "CompilationProfiles.cfg": b"{}"}
    for name, data in theirs.items():
        (folder / name).write_bytes(data)
    assert install(tmp_path).kept == ["GameConfig.cfg", "Icon.png"]
    assert {name: (folder / name).read_bytes() for name in theirs} == theirs
    assert (folder / "Surefoot.fgd").read_bytes() == editor_files()["Surefoot.fgd"]


@pytest.mark.parametrize("receipt", ["notes = 1", "format = 99\nwritten_by_surefoot = []"])
def test_a_receipt_that_is_not_ours_stops_the_install(tmp_path, receipt):
    (tmp_path / "Surefoot").mkdir()
    (tmp_path / "Surefoot/installed.toml").write_text(receipt)
    with pytest.raises(BadInput, match=r"installed\.toml"):
        install(tmp_path)
    assert [path.read_text() for path in (tmp_path / "Surefoot").iterdir()] == [receipt]


def test_a_games_folder_that_is_a_file_is_refused(command, write):
    path = write("games", "mine")
    assert (command("trenchbroom", "--games", path)[0], path.read_text()) == (2, "mine")


def test_the_example_map_is_clean_and_its_gate_wants_the_key():
    level = read_level(LEVELS / "garden.map")
    assert (level.omissions, level.stand_ins, list(warnings_of(level))) == ((), (), [])
    sim, gate = Simulation(level, Feel()), Order(teleport=(0, 18, 0.01))
    sim.play(gate)
    assert "checkpoint" not in run(sim, 2, FORWARD)
    sim.play(Order(teleport=level.keys[0].position))
    sim.play(gate)
    assert "checkpoint" in run(sim, 3, FORWARD)


def test_the_tutorials_level_file_holds_the_example_map(write):
    write("garden.map", (LEVELS / "garden.map").read_text("utf-8"))
    (text,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/trenchbroom.md").read_text("utf-8"), re.S)
    level = read_level(write("garden.toml", text))
    assert (level.notes, len(level.keys), bool(level.goal)) == ((), 1, True)
