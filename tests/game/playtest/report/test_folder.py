"""A report changes in one step, keeps its other levels, and replaces only its own files."""

import json
import os
import sys

import pytest

from game.playtest import run
from tests.kit import glb, sampled, slab, square

from .kit import BLOCKED, QUICK, WON, contents, drawings_in, entries_in, in_a_shell


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report"


@pytest.fixture
def playtest(command, out):
    return lambda *words: command("playtest", *words, "--out", out, *QUICK)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("index.html", "<h1>My site</h1>", "not a playtest's page"),
        ("report.json", '{"format": 1, "sales": []}', "not a playtest's report"),
        ("report.json", '{"format": 99}', "newer Surefoot"),
    ],
)
def test_a_users_file_in_the_reports_place_is_refused_before_the_work(playtest, write, out, name, text, said):
    write(f"report/{name}", text)
    status, printed, err = playtest(write("l.toml", WON))
    assert (status, printed, said in err, contents(out)) == (2, "", True, {name: text.encode()})


def test_testing_one_level_keeps_the_others_and_removes_only_its_own_stale_files(playtest, write, out):
    mine = {name: write(f"report/{name}", WON).read_bytes() for name in ("a.toml", "a-run.toml", "a-map.json")}
    playtest(out / "a.toml", write("other/a.toml", WON + slab((5, 7), (0, 2))), write("b.toml", WON))
    (first, namesake, last), drawn = entries_in(out), drawings_in(out)
    edited = write(f"report/{last['run']}", "# my notes")
    write("b.toml", BLOCKED)
    assert playtest(out.parent / "b.toml")[0] == 1
    assert entries_in(out)[1:] == [first, namesake]
    assert [drawing["verdict"] for drawing in drawings_in(out)] == ["blocked", "finished", "finished"]
    assert all(now.items() >= then.items() for now, then in zip(drawings_in(out)[1:], drawn[:2], strict=True))
    assert [(out / name).exists() for name in (first["run"], namesake["map"], last["map"])] == [True, True, False]
    write("b.toml", WON)
    playtest(out.parent / "b.toml")
    assert (edited.read_text(), entries_in(out)[0]["run"] != edited.name) == ("# my notes", True)
    assert contents(out).items() >= mine.items()


def test_an_interrupt_or_a_failed_write_leaves_the_old_report_whole(playtest, write, out, monkeypatch):
    levels = write("a.toml", WON), write("b.toml", WON)
    playtest(*levels)
    before, examine, fsync, calls = contents(out), run.examine, os.fsync, []
    write("a.toml", WON + slab((5, 7), (0, 2)))

    def interrupted(pool, level, *more, **options):
        if level.path.stem == "b":
            raise KeyboardInterrupt
        return examine(pool, level, *more, **options)

    def full_at_the_page(descriptor):
        calls.append(fsync(descriptor))
        if any(path.name.startswith(".index.html") for path in out.iterdir()):
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(run, "examine", interrupted)
        assert (playtest(*levels)[0], contents(out)) == (130, before)
    monkeypatch.setattr(os, "fsync", full_at_the_page)
    status, _, err = playtest(levels[0])
    assert (status, "No space" in err, contents(out), len(calls) > 2) == (2, True, before, True)


def test_a_comparison_with_another_file_of_the_same_name_says_so(playtest, write, out):
    playtest(write("one/l.toml", WON))
    assert "another file of the same name" in playtest(write("two/l.toml", WON), "--against", out)[1]
    assert "another file" not in playtest(out.parent / "two/l.toml", "--against", out)[1]
    printed = playtest(write("three/l.toml", WON), "--against", out)[1]
    assert ("nothing was compared" in printed, "nothing has changed" in printed) == (True, False)


def test_a_report_can_name_no_file_outside_its_folder(playtest, write, out):
    level = write("l.toml", WON)
    playtest(level)
    write("report/report.json", json.dumps({"format": 1, "levels": [entries_in(out)[0] | {"run": "../l.toml"}]}))
    assert (playtest(level)[0], level.exists()) == (2, True)


ODD_NAMES = ["a $(echo x) `echo y` 'b' & %PATH% ^;", *["caf\udce9 \x1b"] * (sys.platform == "linux")]


@pytest.mark.parametrize("name", sampled(ODD_NAMES, ODD_NAMES[:1]))
def test_a_shown_command_replays_the_run_in_a_real_shell(command, write, tmp_path, name):
    nodes = [{"mesh": 0}, {"extras": {"goal": True}, "translation": [0, 0, -3]}]
    model = write(f"{name}.glb", glb(nodes, [[square(4)]], roots=(0, 1)))
    config, out = write(f"{name}.toml", "move.speed = 4"), tmp_path / name
    words = (model, "--scale", 0.5, "--spawn", "-1,-1.5,0.1", "--config", config, "--out", out)
    assert command("playtest", *words, *QUICK)[0] == 0
    shown = drawings_in(out)[0]["commands"][entries_in(out)[0]["run"]]
    done = in_a_shell(shown, tmp_path)
    assert (done.returncode, '"goal"' in done.stdout, "replay" in done.stderr) == (0, True, False)
    assert "--config" in shown
