"""A recording holds the path that was taken, and a replay that leaves it says when and why."""

import re
from itertools import islice
from math import dist
from random import Random

import pytest

from game.config.schema import Feel
from game.playtest.watch import random_intents
from game.release import MOVEMENT_RULES
from game.sim.recording import read_recording, recording_text, steps_taken
from game.sim.simulation import Order, Simulation
from game.sim.steps import every_step
from game.sim.timeline import Timeline
from tests.kit import FLOOR, FORWARD, block, level_of, slab

GOAL = block("[goal]", position=[0, 9, 0])
WALL = slab((-5, 5), (4, 5), 5, 5)


@pytest.fixture
def replay(command, write):
    """Returns what a replay of a winning run says, after changes to the level and to the recording's text."""
    text = recording_text(
        Feel(), orders := [Order(FORWARD)] * 90, steps_taken(level_of(write, FLOOR, GOAL), Feel(), orders)
    )

    def replay(*words, blocks=(FLOOR, GOAL), name="level.toml", edit=("", "")):
        level = level_of(write, *blocks, name=name)
        status, _, err = command("simulate", level.path, "--input", write("r.toml", text.replace(*edit)), *words)
        assert status == 0
        return err

    return replay


def test_a_true_replay_says_nothing_even_in_a_level_that_has_changed_elsewhere(replay):
    assert replay() == replay(blocks=(FLOOR, GOAL, slab((9, 10), (0, 1), 1))) == ""


def test_a_replay_says_once_when_it_leaves_the_path(replay):
    (line,) = replay(blocks=(FLOOR, GOAL, WALL)).splitlines()
    assert "the level has changed" in line.lower()
    assert float(re.search(r"After (\S+) s", line)[1]) == pytest.approx(3.65 / 6.5 + 0.1, abs=0.1)


def test_a_replay_names_the_cause(replay, write):
    assert '"goal" event did not happen' in replay(blocks=(FLOOR,))
    assert "another level" in replay(blocks=(FLOOR, WALL), name="other.toml")
    assert "no --scale or --spawn" in replay("--spawn", "-1,0,0")
    assert "other settings for move.speed" in replay("--config", write("c.toml", "move.speed = 3"))
    assert "another tick rate" in replay("--config", write("c.toml", "simulation.tick_rate = 90"))
    assert "has been edited" in replay(edit=("move = [0.0, 1.0]", "move = [0.0, 0.5]"))
    assert "earlier release" in replay(edit=(f"rules = {MOVEMENT_RULES}", "rules = 1"))


def test_the_stored_path_is_close_to_every_tick_through_wraps_and_teleports(write):
    lift = slab((-3, 3), (-3, 3), 0.2, name="lift", motion={"path": [[2, 0, 1]], "spin": 20})
    level = level_of(write, FLOOR, lift, block("[wrap]", size=[12, 12, 0]))
    orders = [Order(intent) for intent in islice(random_intents(Random(2), 60), 600)] + [Order(FORWARD)] * 200
    orders[300] = orders[300]._replace(teleport=(5.0, 5.0, 4.0))
    steps = steps_taken(level, Feel(), orders)
    path = read_recording(write("r.toml", recording_text(Feel(), orders, steps)), Feel(), own_settings=True).path
    assert len(path) < len(steps) / 3 and any(step.on for step in steps) and any("wrap" in s.events for s in steps)
    for stored, true in zip(every_step(path), steps, strict=True):
        assert (stored.mode, stored.crouched, stored.events, stored.on) == (
            true.mode,
            true.crouched,
            true.events,
            true.on,
        )
        assert max(dist(stored.position, true.position), dist(stored.resting_position, true.resting_position)) < 0.2


def test_a_recording_with_a_restart_plays_on_another_computer(command, write, tmp_path):
    theirs = level_of(write, FLOOR, name="theirs/l.toml")
    timeline = Timeline(Simulation(theirs, Feel()), record=True, trace=True)
    for _ in range(2):
        for _ in range(20):
            timeline.tick(Order(FORWARD))
        timeline.start(theirs)
    mine = theirs.path.rename(tmp_path / "l.toml")
    assert command("simulate", mine, "--input", write("r.toml", timeline.recording())) == (0, timeline.trace(), "")
