import json
from itertools import count, islice
from random import Random

import pytest

from game.app.autosave import Autosave
from game.config.schema import Feel
from game.playtest.watch import random_intents
from game.sim.recording import read_recording, recording_text
from game.sim.simulation import Order, Simulation
from game.sim.timeline import Timeline
from tests.kit import FLOOR, FORWARD, SPAWN, block, level_of, shipped, slab, tuned


def play(timeline, rng, ticks, **first):
    for intent in islice(random_intents(rng, 60), ticks):
        timeline.tick(Order(intent, **first))
        first = {}


@pytest.mark.parametrize("name", ["hub", "platforms", "shaft"])
def test_a_recording_replays_exactly_through_changes_rewinds_and_other_levels(command, write, name):
    rng = Random(name)
    timeline = Timeline(Simulation(shipped(name), tuned(move__speed=7.123).feel), record=True, trace=True)
    play(timeline, rng, 200)
    play(timeline, rng, 150, feel=tuned(jump__distance=6.0, simulation__tick_rate=144).feel)
    for _ in range(250):  # to before the change, which stays in force
        timeline.rewind()
    play(timeline, rng, 100, impulse=(3.0, 1.0, 9.0))
    play(timeline, rng, 100, respawn=True, feel=Feel())
    timeline.start(shipped("climbing"))
    play(timeline, rng, 50)
    while timeline.rewind():
        pass
    play(timeline, rng, 200, teleport=(0.0, 5.0, 3.0))
    status, out, err = command("simulate", name, "--input", write("r.toml", timeline.recording()))
    assert (status, out.count("\n"), err) == (0, 500, "")
    assert out == timeline.trace()


def test_a_bug_report_replays_the_last_30_seconds(command, write):
    timeline = Timeline(Simulation(shipped("platforms"), Feel()), trace=True)
    play(timeline, Random(1), 2500)
    _, out, _ = command("simulate", "platforms", "--input", write("r.toml", timeline.bug_report()))
    assert out.splitlines() == timeline.trace().splitlines()[-1800:]


def test_a_reload_keeps_the_player_in_place_and_the_whole_recording(command, write):
    timeline = Timeline(Simulation(level_of(write, FLOOR), Feel()), record=True, trace=True)
    for _ in range(60):
        timeline.tick(Order(FORWARD))
    before = timeline.sim.hero.position
    level = level_of(write, slab((-1, 1), (9, 10), 5, 5), FLOOR)
    timeline.reload(level)
    assert timeline.sim.hero.position == before
    for _ in range(60):
        timeline.tick(Order(FORWARD))
    assert timeline.sim.hero.position[1] == pytest.approx(9 - 0.35, abs=0.01)
    recording = write("r.toml", timeline.recording())
    assert (timeline.recorded_ticks, timeline.trace().count("\n")) == (120, 120)
    assert command("simulate", level.path, "--input", recording) == (0, timeline.trace(), "")


def test_a_replay_rejoins_its_path_where_the_level_was_reloaded(command, write):
    timeline = Timeline(Simulation(level_of(write, FLOOR), Feel()), record=True, trace=True)
    behind = slab((-1, 1), (2, 3), 5, 5)
    for blocks in ((slab((8, 9), (0, 1)), behind, FLOOR), (FLOOR, behind), ()):
        for _ in range(60):
            timeline.tick(Order(FORWARD))
        if blocks:
            timeline.reload(level_of(write, *blocks))
    _, out, err = command("simulate", timeline.sim.level.path, "--input", write("r.toml", timeline.recording()))
    assert (out.splitlines()[120:], "level has changed" in err) == (timeline.trace().splitlines()[120:], True)


def test_recorded_settings_apply_unless_a_config_is_given(command, write):
    level = write("l.toml", SPAWN + FLOOR)
    script = write("i.toml", "[settings]\nmove.speed = 2\n" + block("[[input]]", seconds=1, move=[0, 1]))

    def speed(*more):
        return json.loads(command("simulate", level, "--input", script, *more)[1].splitlines()[-1])["velocity"][1]

    assert (speed(), speed("--config", write("c.toml", "move.speed = 3"))) == (2, 3)


def test_an_impulse_in_a_hold_of_no_ticks_is_not_lost(command, write):
    holds = block("[[input]]", seconds=0, impulse=[4, 0, 0]) + block("[[input]]", seconds=0.05, impulse=[1, 0, 0])
    _, out, _ = command("simulate", write("l.toml", SPAWN), "--input", write("i.toml", holds))
    assert [json.loads(line)["velocity"][0] for line in out.splitlines()] == [5, 5, 5]


def test_moves_that_came_after_a_recording_do_not_change_it(write):
    whole = recording_text(Feel(), [])
    later = ("dash.", "jump.air_jumps")
    old = "\n".join(line for line in whole.splitlines() if not line.startswith(later))
    mine = tuned(jump__air_jumps=2, dash__distance=3).feel
    assert read_recording(write("old.toml", old), mine, own_settings=True).feel == Feel()
    partial = read_recording(write("few.toml", "[settings]\nmove.speed = 3"), mine, own_settings=True).feel
    assert (partial.move.speed, partial.jump.air_jumps) == (3, 2)


def test_the_autosaved_file_replays_exactly_after_every_save(command, tmp_path):
    rng, path = Random(3), tmp_path / "r.toml"
    timeline = Timeline(Simulation(shipped("ramps"), Feel()), record=True, trace=True)
    autosave, clock = Autosave(path, timeline), count(0, 10)

    def check():
        assert autosave.update(next(clock)) == ""
        assert command("simulate", "ramps", "--input", path)[1:] == (timeline.trace(), "")

    for first in ({}, {"feel": tuned(move__speed=3.0, simulation__tick_rate=90).feel}, {}, {"respawn": True}):
        play(timeline, rng, 40, **first)
        check()
    for undone, played in ((50, 60), (0, 10), (10, 0), (20, 0), (999, 5)):
        for _ in range(undone):
            timeline.rewind()
        play(timeline, rng, played)
        check()
    path.unlink()
    play(timeline, rng, 10)
    check()


def test_an_autosave_that_fails_says_so_once(write):
    timeline = Timeline(Simulation(level_of(write, FLOOR), Feel()), record=True)
    autosave = Autosave(write("file", "") / "r.toml", timeline)
    timeline.tick(Order(FORWARD))
    assert ["can't be saved" in autosave.update(now) for now in (0, 10)] == [True, False]
