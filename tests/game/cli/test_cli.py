import json
import subprocess
import sys

import pytest
from PIL import Image

from tests.kit import FLOOR, ROOT, SPAWN, block

SMALL = block("[graphics]", quality="low", width=480, height=360)
WALK = block("[[input]]", seconds=0.5, move=[0, 1], heading=90) + block("[[input]]", seconds=0.5, jump=True)


def test_simulate_prints_one_line_of_the_trace_for_each_tick(command, write):
    status, out, err = command("simulate", write("l.toml", SPAWN + FLOOR), "--input", write("i.toml", WALK))
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, err, len(rows)) == (0, "", 60)
    assert list(rows[0]) == ["t", "position", "velocity", "facing", "state", "events"]
    assert (rows[29]["t"], rows[29]["velocity"], rows[29]["facing"]) == (0.5, [-6.5, 0, 0], 90)
    assert (rows[30]["state"], rows[30]["events"]) == ("air", ["jump"])


def test_check_passes_the_shipped_levels(command):
    status, out, _ = command("check")
    assert status == 0
    assert all(f"{name}.toml: ok" in out for name in ("hub", "ramps", "mountain", "platforms", "climbing", "shaft"))


def test_check_names_every_bad_file(command, write):
    status, _, err = command("check", write("a.toml", ""), "hub", write("b.obj", ""), "--config", write("c.toml", "x"))
    assert status == 2
    assert all(name in err for name in ("a.toml", "b.obj", "c.toml"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[input]]\nsecnds = 1", '"seconds"'),
        ("[[input]]\nseconds = -1", "seconds"),
        ("[[input]]\nseconds = 80000\n[[input]]\nseconds = 80000", "24 hours"),
        ("[[input]]\nmove = [0, nan]", "move"),
        ("[[path]]\nrows = [[1, 0, 0, nan, 0, 'air']]", "row 1"),
        ("[input]\nseconds = 1", "[[input]]"),
        ("format = 99", "newer"),
    ],
)
def test_a_bad_input_file_exits_2_before_any_trace(command, write, text, said):
    status, out, err = command("simulate", "hub", "--input", write("bad.toml", text))
    assert (status, out) == (2, "")
    assert "bad.toml" in err
    assert said in err


def test_missing_and_unwritable_files_exit_2(command, write):
    blocker = write("file", "")
    for words in (
        ["gone.toml"],
        ["--config", "gone.toml"],
        ["--input", "gone.toml"],
        ["--record", blocker / "gone.toml"],
    ):
        status, _, err = command(*words)
        assert (status, "gone.toml" in err) == (2, True)


def main(write, *words, config="", **options):
    command = [sys.executable, ROOT / "main.py", *words, "--config", write("c.toml", config)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can have no display")
def test_no_display_is_a_clear_error(write):
    process = main(write)
    _, err = process.communicate()
    assert (process.returncode, err.count("\n"), "DISPLAY" in err) == (2, 1, True)


def test_a_closed_pipe_ends_quietly(write):
    level, script = write("l.toml", SPAWN + FLOOR), write("i.toml", "[[input]]\nseconds = 9000")
    with main(write, "simulate", level, "--input", script) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.parametrize(
    ("level", "config", "size"),
    [(None, SMALL, (480, 360)), pytest.param("ramps", "", (1280, 720), marks=pytest.mark.long)],
)
def test_a_screenshot_needs_no_display_and_runs_the_same_simulation(offscreen, command, write, level, config, size):
    level, script, pictures = level or write("l.toml", SPAWN + FLOOR), write("i.toml", WALK), []
    for view in ("first", "third"):
        picture, trace = script.with_name(f"{view}.png"), script.with_name("trace")
        words = ["--input", script, "--view", view, "--screenshot", picture, "--trace", trace]
        process = main(write, level, *words, config=config)
        assert (process.communicate(), process.returncode) == (("", ""), 0)
        pictures.append(Image.open(picture))
    assert pictures[0].size == size
    assert len(pictures[0].getcolors(1 << 24)) > 1000
    assert pictures[0].tobytes() != pictures[1].tobytes()
    assert trace.read_text() == command("simulate", level, "--input", script)[1]
