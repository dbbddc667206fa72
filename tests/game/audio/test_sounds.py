"""Each part is heard."""

from unittest.mock import MagicMock

import numpy as np
import pytest

from game.audio.sounds import Sounds
from game.audio.synth import EFFECTS
from game.config.schema import Config, Feel
from game.sim.simulation import Simulation
from game.view.interpolation import BodyInterpolator
from tests.kit import FORWARD, level_of, slab, solid


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_has_a_signal(name):
    samples = EFFECTS[name]()
    assert np.isfinite(samples).all() and samples.std() > 0.03 * abs(samples).max() > 0


@pytest.mark.parametrize(
    ("floor", "zone", "heard"),
    [
        ({}, {}, {"step"}),
        ({"friction": 0.1}, {}, {"ice step", "skate"}),
        ({"friction": 2}, {}, {"grit step"}),
        ({"belt": [1, 0, 0]}, {}, {"step", "belt"}),
        ({"bounce": 0.9}, {}, {"bounce"}),
        ({"switch": "a"}, {}, {"step", "switch"}),
        ({"crumble": {"after": 0.1, "back": 0.6}}, {}, {"step", "crack", "crumble", "restore"}),
        ({}, {"wind": [1, 0, 0]}, {"step", "gust"}),
        ({}, {"deadly": True}, {"step", "buzz", "burn"}),
    ],
)
def test_each_part_has_its_own_sound(write, floor, zone, heard):
    level = level_of(
        write,
        slab((-9, 9), (-9, 30), -0.5, 0.1, **floor),
        solid(size=[9, 2, 4], position=[0, 7, 0], collide=False, **zone),
    )
    # Panda3D picks its sound library once in a process, so the real one is left to the window's tests.
    sim, device = Simulation(level, Feel()), MagicMock()
    sounds, interpolator = Sounds(device), BodyInterpolator(sim)
    for _ in range(90):
        sim.step(FORWARD)
        sounds.react(sim)
        sounds.update(interpolator.interpolated(1.0), sim.hero.mode == "ground", "none", Config(), sim.dt, sim)
    found = {call.args[0].get_basename_wo_extension() for call in device.get_sound.call_args_list}
    assert found - {"land", "wind", "respawn"} == heard
