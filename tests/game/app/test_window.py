import json
import shlex
import signal
import subprocess
import sys
import time
from functools import partial
from threading import Event, Thread

import pytest

from tests.kit import FLOOR, ROOT, SPAWN, sampled

SMALL = 'audio.music = 0\n[graphics]\nwidth = 480\nheight = 360\nquality = "low"\n'
USUAL = "[graphics]\nwidth = 480\nheight = 360\n"


@pytest.mark.parametrize(
    ("play", "config"),
    [
        pytest.param("controls", SMALL, id="controls"),
        pytest.param("tuning", SMALL, id="tuning", marks=pytest.mark.long),
        pytest.param("from_the_hub_to_the_results", SMALL, id="a course"),
        pytest.param("from_the_hub_to_the_results", USUAL, id="a course in full", marks=pytest.mark.long),
    ],
)
def test_a_play_in_the_real_window(display, write, play, config):
    command = [sys.executable, "-m", "tests.game.app.window_plays", play, write("config.toml", config)]
    done = subprocess.run(command, env=display, capture_output=True, text=True, timeout=400)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("stop", sampled(["SIGTERM", "SIGINT", "SIGHUP"], ["SIGINT"]))
def test_what_is_played_by_hand_replays_to_the_same_trace(display, command, write, tmp_path, stop):
    recording, trace = tmp_path / "play.toml", tmp_path / "trace"
    level, config = write("floor.toml", SPAWN + FLOOR), write("c.toml", SMALL + "[move]\nspeed = 5")
    words = [level, "--config", config, "--record", recording, "--trace", trace]
    silent = display | {"ALSOFT_DRIVERS": "none"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heeds = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # The game goes on ignoring it under nohup.
    with subprocess.Popen([sys.executable, ROOT / "main.py", *words], env=silent, preexec_fn=heeds, **pipes) as game:
        enough, reports = Event(), []

        def play():
            keys = "mousemove 500 380 keydown w sleep .2 key space mousemove_relative 30 0"
            while not enough.is_set():
                rewind = "keydown z sleep .05 keyup z" if len(reports) < 2 else ""
                subprocess.run(["xdotool", *f"{keys} {rewind} keyup w key F8".split()], env=display)

        (player := Thread(target=play)).start()
        while len(reports) < 6:
            reports.append(game.stdout.readline())  # Each shows that the game has got the keys.
        enough.set()
        player.join()
        game.send_signal(getattr(signal, stop))
        _, err = game.communicate()
    assert (game.returncode, err.count("\n"), "silent" in err) == (0, 1, True)
    assert command("simulate", level, "--input", recording)[1] == trace.read_text()
    assert json.loads(trace.read_text().splitlines()[-1])["position"][:2] != [0, 0]
    assert command("simulate", level, "--input", shlex.split(reports[-1].partition("--input")[2])[0])[0] == 0


def test_a_killed_game_leaves_a_recording_that_plays(display, command, write, tmp_path):
    recording = tmp_path / "play.toml"
    level = write("floor.toml", SPAWN + FLOOR)
    words = [level, "--config", write("c.toml", SMALL), "--record", recording]
    with subprocess.Popen([sys.executable, ROOT / "main.py", *words], env=display) as game:
        while game.poll() is None and not (recording.exists() and recording.read_text().count("[[input]]") > 1):
            time.sleep(0.1)
        game.kill()
    status, trace, _ = command("simulate", level, "--input", recording)
    assert (game.returncode, status, bool(trace)) == (-signal.SIGKILL, 0, True)
