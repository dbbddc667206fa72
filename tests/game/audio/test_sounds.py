"""Each part is heard, and the music answers to play."""

from collections import Counter, defaultdict
from threading import Event, current_thread, main_thread
from unittest.mock import MagicMock

import numpy as np
import pytest

from controller import Intent
from game.audio import sounds as sounds_module
from game.audio.batch import Batch
from game.audio.effects import AMBIENCES, EFFECTS, LOOPS
from game.audio.music import player
from game.audio.sounds import Sounds
from game.config.schema import Config, Feel
from game.level.finish import MATERIALS
from game.sim.simulation import Simulation
from game.view.interpolation import BodyInterpolator
from tests.kit import FLOOR, FORWARD, block, level_of, slab, solid, tuned

STILL = Intent()
ROAD = slab((-9, 9), (-9, 60))
CLICK = np.array([0.0, 0.5, 0.0])


@pytest.mark.parametrize("name", EFFECTS | LOOPS)
def test_a_sound_has_a_signal_and_does_not_click_at_its_ends(name):
    samples = (EFFECTS | LOOPS)[name]()
    assert np.isfinite(samples).all() and samples.std() > 0.03 * abs(samples).max() > 0
    if name in LOOPS:
        assert abs(samples[0] - samples[-1]) <= np.quantile(abs(np.diff(samples)), 0.9999)
    else:
        assert max(abs(samples[0]), abs(samples[-1])) < 0.01 * abs(samples).max()


class Listener:
    """Panda3D picks its sound library once in a process, so the real one is left to the window's tests."""

    def __init__(self, level):
        self.sim, self.config, self.heard = Simulation(level, Feel()), Config(), Counter()
        self.volume, self.rate, self.time = defaultdict(float), {}, 0.0
        self.sounds, self.interpolator = Sounds(MagicMock(get_sound=self._get_sound)), BodyInterpolator(self.sim)

    def _get_sound(self, path):
        name = path.get_basename_wo_extension()
        return Sound(self, name)

    def play(self, seconds, intent=STILL, submerged=False, calls=()):
        sim, sounds = self.sim, self.sounds
        for _ in range(round(seconds / sim.dt)):
            sim.step(intent)
            sounds.react(sim)
            body = self.interpolator.interpolated(1.0)
            sounds.update(body, body.mode in ("ground", "swim"), "none", self.config, sim.dt, sim, submerged, calls)
            for batch in (sounds.batch, *(recording.stems for recording in sounds.music.recordings.values())):
                if batch.is_alive():
                    batch.join()
        return self

    def layers(self):
        return {name for name in ("base", "high", "fall", "water") if self.volume[name] > 0.5 * self.config.audio.music}


class Sound:
    def __init__(self, listener, name):
        self.play = lambda: listener.heard.update([name])
        self.stop = lambda: listener.volume.update({name: 0.0})
        self.set_volume = lambda volume: listener.volume.update({name: volume})
        self.set_play_rate = lambda rate: listener.rate.update({name: rate})
        self.set_loop = lambda loop: None
        self.get_time = lambda: listener.time


@pytest.fixture
def listen(write, monkeypatch):
    """Every sound is a click here, since only which is played matters."""
    monkeypatch.setattr(sounds_module, "_all_sounds", lambda: ((name, CLICK) for name in EFFECTS | LOOPS))
    monkeypatch.setattr(player, "stems_of", lambda piece: ((name, CLICK) for name in (*player.LAYERS, "finish")))
    return lambda *blocks, **more: Listener(level_of(write, *blocks, **more)).play(0.2)


def effects(listener):
    return set(listener.heard) - {"land", "wind", "respawn", *player.LAYERS}


@pytest.mark.parametrize(
    ("floor", "zone", "heard"),
    [
        ({}, {}, {"step"}),
        *(({"material": material}, {}, {f"{material} step"}) for material in MATERIALS),
        ({"material": "rock", "top_material": "snow"}, {}, {"snow step"}),
        ({"material": "wood", "friction": 0.1}, {}, {"ice step", "skate"}),
        ({"friction": 2}, {}, {"grit step"}),
        ({"belt": [1, 0, 0]}, {}, {"step", "belt"}),
        ({"crumble": {"after": 0.2, "back": 0.6}}, {}, {"step", "crumble", "restore"}),
        ({}, {"wind": [1, 0, 0]}, {"step", "gust"}),
        ({}, {"deadly": True}, {"step", "buzz", "burn"}),
        ({}, {"switch": {"name": "a", "mode": "hold"}}, {"step", "switch", "switch_off"}),
    ],
)
def test_each_surface_and_zone_has_its_own_sound(listen, floor, zone, heard):
    ground, volume = (
        slab((-9, 9), (-9, 30), 0, 0.1, **floor),
        solid(size=[9, 2, 4], position=[0, 5, 0], collide=False, **zone),
    )
    assert effects(listen(ground, volume).play(1.5, FORWARD)) - {"crack"} == heard


@pytest.mark.parametrize(
    ("part", "heard"),
    [
        (slab((-2, 2), (2, 3), 0.05, crumble={"after": 5}), {"crack"}),
        (block("[[key]]", position=[0, 3, 1], switch="gold"), {"key"}),
        (block("[[teleporter]]", position=[0, 3, 0], target=[0, 30, 0.1]), {"teleport"}),
        (block("[[decor]]", kind="fire", position=[1, 3, 0]), {"fire"}),
        (block("[[decor]]", kind="waterfall", position=[5, 3, 90], to=[5, 3, 0]), {"waterfall"}),
        (block("[[decor]]", kind="fire", position=[90, 3, 0]), set()),
    ],
)
def test_each_part_has_its_own_sound(listen, part, heard):
    assert effects(listen(ROAD, part).play(1, FORWARD)) - {"step"} == heard


def test_a_timed_door_is_heard_to_open_to_count_down_and_to_shut(listen):
    plate = slab((-2, 2), (1, 2), 0.05, switch={"name": "a", "seconds": 5})
    door = slab((4, 6), (5, 6), 3, 3) + block("[solid.motion]", path=[[0, 0, 3]], speed=6, switch="a")
    listener = listen(ROAD, plate, door).play(0.8, FORWARD).play(7)
    counts = {
        "switch": 1,
        "timer": 3,
        "timer ending": 12,
        "switch_off": 1,
        "door starts": 2,
        "door stops": 2,
        "door": 2,
    }
    assert {name: listener.heard[name] for name in counts} == counts


def test_water_is_heard_and_muffles_the_music(listen):
    listener = listen(slab((-9, 9), (-9, 2)), slab((-9, 9), (2, 60), -9), slab((-9, 9), (2, 60), -1, 8, water=True))
    assert effects(listener.play(2.5, FORWARD)) >= {"splash", "stroke", "lapping"}
    assert (listener.layers(), listener.volume["water"] > 0.1) == ({"base"}, True)
    assert effects(listener.play(1.5, Intent(crouch=True), submerged=True)) >= {"dive", "under water"}
    assert (listener.layers(), listener.volume["lapping"]) == ({"water"}, 0)
    assert "surface" in effects(listener.play(3, Intent(jump=True)))


def test_a_call_is_quieter_from_afar(listen):
    listener = listen(FLOOR).play(0.02, calls=[("bleat", (0, 0, 1)), ("chirp", (0, 18, 0)), ("unknown", (0, 0, 0))])
    assert listener.volume["chirp"] == pytest.approx(listener.volume["bleat"] / 5, rel=0.05)


def test_the_music_answers_to_height_a_fall_and_the_finish(listen):
    listener = listen(FLOOR, slab((5, 9), (5, 9), 60), block("[goal]", position=[7, 7, 60]))
    assert listener.play(1, Intent(jump=True)).layers() == {"base"}
    listener.sim.hero.teleport((5.2, 5.2, 60.1))
    assert listener.play(3).layers() == {"base", "high"}
    listener.sim.hero.teleport((0, 0, 90))
    assert listener.play(1.8).layers() == {"fall"}
    listener.sim.hero.teleport((7, 7, 60.1))
    assert (listener.play(1).layers(), listener.heard["finish"], listener.heard["goal"]) == (set(), 1, 0)
    assert listener.play(9).layers() == {"base", "high"}


@pytest.mark.parametrize("setting", [True, False])
def test_with_no_music_none_is_made_and_the_goal_has_its_jingle(listen, setting):
    listener = listen(ROAD, block("[goal]", position=[0, 9, 0]), "" if setting else block("[look]", music="none"))
    listener.config = tuned(audio__music=0.0 if setting else 1.0)
    listener.play(2, FORWARD)
    assert (listener.heard["goal"], listener.volume["base"], listener.sounds.music.playing) == (1, 0, None)
    assert set(listener.sounds.music.recordings) <= {"ending"}


def test_the_ending_starts_on_its_cue_and_the_last_piece_is_dropped(listen):
    listener = listen(FLOOR)
    assert listener.sounds.music.playing.name == "wander"
    listener.sounds.ending = True
    assert (listener.play(0.6).sounds.music.playing.name, list(listener.sounds.music.recordings)) == (
        "ending",
        ["ending"],
    )


def test_a_jingle_is_in_the_key_of_the_chord(listen):
    listener = listen(FLOOR)
    for listener.time, semitones in ((1.0, 3), (7.0, -4)):  # E flat and A flat
        listener.sounds.play("collect")
        assert listener.rate["collect"] == pytest.approx(2 ** (semitones / 12))


def test_no_frame_makes_a_sound_or_waits_for_one(write, monkeypatch):
    makers, go = [], Event()

    def slowly():
        makers.append(current_thread())
        go.wait(10)
        yield from ((name, CLICK) for name in AMBIENCES)

    monkeypatch.setattr(sounds_module, "_all_sounds", slowly)
    sim, device = Simulation(level_of(write, FLOOR), Feel()), MagicMock()
    sounds = Sounds(device)
    sounds.update(None, False, "birds", Config(), 0.0, sim, False, ())
    assert sounds.batch.ident is None
    sounds.update(None, False, "birds", Config(), 0.02, sim, False, ())
    assert not device.get_sound.called
    go.set()
    sounds.batch.join()
    sounds.update(None, False, "birds", tuned(audio__music=0.0), 0.02, sim, False, ())
    assert device.get_sound.called and len(makers) == 1 and main_thread() not in makers


def test_a_batch_that_is_closed_stops_being_made():
    def endless():
        while True:
            yield "click", CLICK
            batch.close()

    batch = Batch(MagicMock(), endless())
    batch.start()
    batch.join(10)
    assert batch.done and batch.get("click") is None
