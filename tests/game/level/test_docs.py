"""The pages on levels say what is so."""

import re
from collections import defaultdict

import pytest

from controller import Intent
from game.config.schema import Feel
from game.level.finish import Crumble, Finish
from game.level.markers import MARKERS
from game.level.model import Look
from game.level.motion import MotionKeys
from game.level.reader import read_level
from game.level.schema import keys_of
from game.level.switches import Switch
from game.sim.simulation import Simulation
from tests.kit import FORWARD, ROOT, run


@pytest.fixture
def vault(write):
    files = defaultdict(str)
    for name, text in re.findall(r"```toml\n# (\S+)\n(.*?)```", (ROOT / "docs/levels.md").read_text("utf-8"), re.S):
        files[name] += text
    paths = {name: write(name, text) for name, text in files.items()}
    return Simulation(read_level(paths["vault.toml"]), Feel())


def go(sim, y, intent=FORWARD):
    """Hold an input until the body is past a line, or for five seconds."""
    events, end = [], sim.world.time + 5
    while sim.hero.position[1] < y and sim.world.time < end:
        events += run(sim, sim.dt, intent)
    return events


def test_the_puzzle_is_solved_as_the_tutorial_tells(vault):
    events = go(vault, 29) + go(vault, 32, Intent((0, 0.5), crouch=True)) + run(vault, 1, Intent(crouch=True))
    events += go(vault, 37, FORWARD._replace(jump=True)) + go(vault, 61)
    told = [event for event in events if event in ("switch", "key", "locked", "teleport", "respawn", "goal")]
    assert (told, vault.level.notes) == (["switch", "switch", "key", "switch", "teleport", "goal"], ())


def test_the_puzzles_gate_shuts_on_one_who_dawdles(vault):
    go(vault, 5)
    run(vault, 2)
    run(vault, 1.5, FORWARD)
    assert vault.hero.position[1] < 10


def test_the_puzzles_door_stays_shut_without_the_key(vault):
    vault.hero.teleport((0, 38, 0))
    assert "locked" in run(vault, 2, FORWARD)
    assert vault.hero.position[1] < 41


def test_the_reference_names_every_key():
    named = set(re.findall(r"\w+", " ".join(re.findall("`[^`]+`", (ROOT / "docs/level-files.md").read_text("utf-8")))))
    declared = [*map(keys_of, (Finish, Crumble, Switch, MotionKeys)), *(kind.keys for kind in MARKERS.values())]
    assert {*MARKERS, *Look._fields}.union(*declared) - named == set()
