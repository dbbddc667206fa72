"""What earlier releases stored still opens. tests/samples has the files."""

import json
import shutil

import pytest

from game.config.reader import read_config
from game.level.digest import digest_of
from game.level.reader import read_level
from tests.game.playtest.report.kit import QUICK, WON, drawings_in, entries_in
from tests.kit import ROOT

SAMPLES = ROOT / "tests/samples"
LEVEL = SAMPLES / "level-1.toml"


def test_a_released_config_opens():
    config = read_config(SAMPLES / "config-1.toml")
    assert (config.move.speed, config.jump.height, config.graphics.width) == (6.5, 1.5, 1280)


def test_a_released_level_keeps_its_digest():
    (record,) = (SAMPLES / "records-2").iterdir()
    assert digest_of(read_level(LEVEL)) == json.loads(record.read_text())["version"]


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
