"""Whatever a map holds, it is played or refused with a message. SUREFOOT_FUZZ_ROUNDS makes a longer run."""

import os
import re
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from game.config.schema import Feel
from game.errors import BadInput
from game.level.maps.stock import TABLE
from game.level.models.properties import SOLID_KEYS
from game.level.reader import read_level
from game.level.summary import summary_of, warnings_of
from game.paths import LEVELS
from game.sim.simulation import Simulation
from tests.kit import FORWARD, run, sampled
from tests.map_kit import START, WORLD, brush, entity, face, wad

ROUNDS = range(int(os.environ.get("SUREFOOT_FUZZ_ROUNDS", 25)))
SEEDS = sampled(ROUNDS, ROUNDS[:10])
ODD = ["", "0", "-1", "-2", "1e-9", "1e9", "4294967296", "nan", "1,5", "x", "0 0 0", "1 2 3", "1e6 0 0", "\x1b[2J", "é"]
WORDS = [*ODD, "{", "}", "(", ")", "[", "]", '"', "//", "\\", "\n", "\0", "1e308", "0.001", "999999"]
KINDS = [name.replace("*", "") for names in TABLE for name in names.split()]
KINDS += 6 * ["func_door", "func_button", "func_train", "path_corner", "trigger_once", "trigger_counter", "item_key1"]
NUMBERS = ["angle", "speed", "wait", "delay", "lip", "height", "health", "count", "dmg", "gravity", "t_width"]
TEXTURES = ["stone"] * 6 + ["clip", "trigger", "*water", "*lava", "origin", "sky", "skip"]


def try_to_play(path):
    """Whether it was read."""
    with suppress(BadInput):
        level = read_level(path)
        assert not any("\x1b" in line for line in (*summary_of(level), *warnings_of(level)))
        sim = Simulation(level, Feel())
        run(sim, 0.3, FORWARD)
        assert np.isfinite(sim.hero.position).all()
        return True
    return False


def random_brush(rng):
    spans = [(low := rng.uniform(-3, 3), low + rng.choice([0, 0.001, 0.5, 1, 4, 4])) for _ in range(3)]
    cuts = [face(*([rng.uniform(-3, 3) for _ in range(3)] for _ in range(3))) for _ in range(rng.choice([0, 0, 2]))]
    return brush(*spans, rng.choice(TEXTURES), more=cuts)


def random_entity(rng, oddness):
    keys = {key: rng.choice("abcd") for key in ("target", "targetname") if rng.random() < 0.7}
    keys |= {"killtarget": rng.choice("abcd")} if rng.random() < 0.15 else {}
    keys |= {key: rng.choice([-1, 1, 2, 90]) for key in rng.sample(NUMBERS, 2)} | {"spawnflags": rng.randrange(64)}
    if rng.random() < oddness:
        keys[rng.choice([*NUMBERS, *SOLID_KEYS, "angles", "motion.path", "size", "spawnflags"])] = rng.choice(ODD)
    kind = rng.choice(KINDS)
    solid = kind.startswith(("func_", "trigger_", "solid")) != (rng.random() < 0.1)
    brushes = [random_brush(rng) for _ in range(rng.choice([1, 1, 2]) * solid)]
    return entity(kind, *brushes, at=[rng.uniform(-3, 3) for _ in range(3)], **keys)


@pytest.mark.parametrize("seed", SEEDS)
def test_entities_that_are_wired_at_random(write, seed):
    rng, oddness = Random(seed), 0.1 * (seed % 2)
    played = try_to_play(write("a.map", WORLD + "".join(random_entity(rng, oddness) for _ in range(25)) + START))
    assert played or oddness


@pytest.mark.parametrize("seed", SEEDS)
def test_a_map_with_words_changed_dropped_or_doubled(write, seed):
    rng, words = Random(seed), re.split(r"(\s+|\")", (LEVELS / "garden.map").read_text("utf-8"))
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(len(words))
        words[at : at + rng.choice([1, 1, 40])] = rng.choice([[], [rng.choice(WORDS)], words[at : at + 80] * 2])
    try_to_play(write("a.map", "".join(words)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_wad_file_is_only_a_warning(write, seed):
    rng = Random(seed)
    data = bytearray(wad({"wall": np.ones((8, 8))}, bytes(768) if seed % 2 else None))
    for _ in range(3):
        data[rng.choice([*range(52), *range(-32, 0)])] = rng.choice([0, 1, 127, 255])
    write("a.wad", bytes(data[: rng.choice([None, None, None, 30])]))
    assert try_to_play(write("a.map", entity("worldspawn", brush((-6, 6), (-6, 6), (-1, 0), "wall"), wad="a.wad")))
