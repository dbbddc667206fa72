"""What earlier releases stored still opens. tests/samples has the files."""

import json
import shutil

import pytest

from game.app.closet import Closet
from game.app.presets import Presets
from game.app.record_file import parse_record
from game.config.reader import read_config
from game.config.schema import Feel
from game.level.digest import digest_of
from game.level.reader import read_level
from game.sim.recording import read_recording
from game.sim.simulation import Simulation
from tests.game.playtest.report.kit import QUICK, WON, drawings_in, entries_in
from tests.kit import ROOT

SAMPLES = ROOT / "tests/samples"
LEVEL, LOGIC = SAMPLES / "level-1.toml", SAMPLES / "level-1-with-logic.toml"


def test_a_released_config_opens():
    config = read_config(SAMPLES / "config-1.toml")
    assert (config.move.speed, config.jump.height, config.graphics.width) == (6.5, 1.5, 1280)


@pytest.mark.parametrize(("level", "records"), [(LEVEL, "records-2"), (LOGIC, "records-3")])
def test_a_released_level_keeps_its_digest(level, records):
    (record,) = (SAMPLES / records).iterdir()
    assert digest_of(read_level(level)) == json.loads(record.read_text())["version"]


def test_a_format_3_record_opens_whole():
    (path,) = (SAMPLES / "records-3").iterdir()
    filed = parse_record(path.read_bytes(), path)
    assert (filed.rules, filed.settings["move.speed"], filed.record.splits) == (2, 6.5, ((0, 0.5),))
    assert {filed.record.modes[int(row[4])] for row in filed.record.ghost} >= {"ground", "swim"}


def test_a_released_wardrobe_and_preset_open(write, home):
    write("home/wardrobe.toml", (SAMPLES / "wardrobe-1.toml").read_bytes())
    closet = Closet(home, lambda: 0, pytest.fail)
    assert (closet.owns("bell"), closet.worn) == (True, ["daisies"])
    write("home/presets/mine.toml", (SAMPLES / "preset-1.toml").read_bytes())
    preset = Presets(home / "presets").named("My Feel!")
    assert (preset.about, preset.values["move.speed"], preset.values["camera.distance"]) == ("Quick, and close", 8, 4)


@pytest.mark.parametrize("name", ["input-2", "input-2-with-state"])
def test_a_format_2_recording_keeps_its_path_and_plays(command, name):
    path = read_recording(SAMPLES / f"{name}.toml", Feel(), own_settings=True).path
    assert {event for step in path.values() for event in step.events} >= {"teleport", "splash", "goal"}
    status, out, _ = command("simulate", LOGIC, "--input", SAMPLES / f"{name}.toml")
    assert (status, '"goal"' in out) == (0, True)


def test_a_stored_moment_keeps_all_of_its_switches_presses_and_motions():
    order, _ = read_recording(SAMPLES / "input-2-with-state.toml", Feel(), own_settings=True).holds[0]
    sim = Simulation(read_level(LOGIC), Feel())
    sim.restore(order.state)
    board = sim.switches.state
    assert (board, len(board.on), len(board.pressed), len(board.runs)) == (order.state.parts["switch"], 3, 1, 1)


@pytest.mark.parametrize("name", ["input-1", "input-1-with-first-state", "input-1-with-versioned-state"])
def test_a_released_recording_plays_with_a_note(command, name):
    status, out, err = command("simulate", LEVEL, "--input", SAMPLES / f"{name}.toml")
    assert (status, '"goal"' in out, "earlier release" in err) == (0, True, True)


def test_a_released_recording_still_gives_a_route(command):
    status, out, err = command("route", LEVEL, "--input", SAMPLES / "input-1.toml")
    assert (status, '"jump"' in out, "earlier release" in err) == (0, True, True)


def test_a_released_report_is_kept_compared_with_and_replaced(command, write, tmp_path):
    out = shutil.copytree(SAMPLES / "report-1", tmp_path / "report")
    (entry,), (drawing,) = entries_in(out), drawings_in(out)
    for _ in range(2):  # The second time, its drawing is no longer in the page.
        assert command("playtest", write("other.toml", WON), "--out", out, *QUICK)[::2] == (0, "")
        assert entries_in(out)[1] | {"map": ""} == entry | {"map": ""}
        assert drawings_in(out)[1]["walls"] == drawing["walls"]
    command("playtest", write("sample.toml", LEVEL.read_text()), "--against", out, "--out", out, *QUICK)
    assert [entry["name"] for entry in entries_in(out)] == ["sample", "other"]
    assert not {change["kind"] for change in entries_in(out)[0]["changes"]} & {"lost", "finding"}
    assert {path.name for path in (SAMPLES / "report-1").glob("sample-*") if (out / path.name).exists()} == set()
