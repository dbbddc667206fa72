"""The presets in the manner of other games, measured against the figures that those games' sources give."""

from math import atan2, degrees, hypot

import pytest
from pytest import approx

from game.config.reader import read_presets
from tests.controller.rig import BACK, LEFT, Rig, box

INCH = 0.0254


def rig_for(preset, *parts, **more):
    rig = Rig(*(parts or [box(x=(-200, 200), y=(-200, 200))]), settle=0, rate=240, **more)
    rig.hero.settings = read_presets()[preset]
    rig.play(0.1)
    return rig


def speed(rig):
    return hypot(*rig.hero.velocity[:2])


def running(preset):
    rig = rig_for(preset)
    rig.walk(2)
    return rig


def seconds_to_top_speed(preset):
    rig = rig_for(preset)
    return len(rig.walk(3, until=lambda: speed(rig) > rig.hero.settings.move.speed - 1e-6).modes) / rig.rate


def stopping_distance(preset, move=(0, 0), slowest=1e-6, **buttons):
    rig = running(preset)
    run = rig.play(
        3,
        move,
        until=lambda: rig.hero.mode == "ground" and rig.hero.velocity[1] < slowest,
        **buttons,
    )
    return run.y.max() - run.y[0]


def jump(rig, move=(0, 0)):
    return rig.play(3, move, jump=True, until=rig.landed)


def skid_jump(preset):
    rig = running(preset)
    rig.play(0.05, BACK)
    return jump(rig, BACK).rise


def quarter_turn(preset):
    rig = running(preset)
    return len(rig.play(1, LEFT, until=lambda: rig.hero.velocity[1] < 1e-6).modes) / rig.rate


def strafed_speed(preset):
    """After one second of pushing square to the flight, at 72 ticks a second."""
    rig = rig_for(preset, at=(0, 0, 50))
    rig.rate = 72
    rig.hero.push((0, 320 * INCH, 0))
    for _ in range(72):
        rig.play(1 / 72, LEFT, degrees(atan2(-rig.hero.velocity[0], rig.hero.velocity[1])))
    return speed(rig)


def dash(preset):
    rig = rig_for(preset, at=(0, 0, 50))
    return rig.play(0.2, dash=True).y[-1], speed(rig)


def boosted(preset):
    rig = running(preset)
    rig.walk(1 / 240, jump=True)
    return speed(rig)


QUAKE, MARIO, CELESTE = "Strafe jumper", "Momentum platformer", "Dash platformer"
FIGURES = [
    (QUAKE, "top speed", lambda p: speed(running(p)), 320 * INCH),
    (QUAKE, "time to top speed", seconds_to_top_speed, 0.130),
    (QUAKE, "stopping distance", stopping_distance, (220 / 4 + 100**2 / 800) * INCH),
    (QUAKE, "jump height", lambda p: jump(rig_for(p)).rise, 270**2 / 1600 * INCH),
    (QUAKE, "jump time", lambda p: len(jump(rig_for(p)).modes) / 240, 540 / 800),
    (QUAKE, "strafing", strafed_speed, (320**2 + 72 * 30**2) ** 0.5 * INCH),
    (MARIO, "top speed", lambda p: speed(running(p)), 9.6),
    (MARIO, "time to top speed", seconds_to_top_speed, 48 / 30),
    (MARIO, "quarter turn", quarter_turn, 8 / 30),
    (MARIO, "skid", lambda p: stopping_distance(p, BACK), 32**2 / 8 / 100),
    (MARIO, "jump height", lambda p: jump(rig_for(p)).rise, sum(range(42, 0, -4)) / 100),
    (MARIO, "running jump height", lambda p: jump(running(p)).rise, sum(range(50, 0, -4)) / 100),
    (MARIO, "skid jump height", skid_jump, sum(range(62, 0, -4)) / 100),
    (MARIO, "level slide", lambda p: stopping_distance(p, slowest=1.2, crouch=True), 28 * 0.92 / 0.08 / 100),
    (CELESTE, "top speed", lambda p: speed(running(p)), 6.4),
    (CELESTE, "time to top speed", seconds_to_top_speed, 64 / 500),
    (CELESTE, "stopping distance", stopping_distance, 64**2 / 1600 / 10),
    (CELESTE, "quarter turn", quarter_turn, 90 / 540),
    (CELESTE, "jump height", lambda p: jump(rig_for(p)).rise, (9 + 90**2 / 600) / 10),
    (CELESTE, "jump time", lambda p: len(jump(rig_for(p)).modes) / 240, 0.784),
    (CELESTE, "speed of a running jump", boosted, 7.4),
    (CELESTE, "skid jump height", skid_jump, 3.95),
    (CELESTE, "dash length", lambda p: dash(p)[0], 2.8),
    (CELESTE, "speed after a dash", lambda p: dash(p)[1], 10.5),
]


@pytest.mark.parametrize(("preset", "figure", "measure", "source"), FIGURES, ids=[f"{f[0]}: {f[1]}" for f in FIGURES])
def test_a_preset_is_within_five_percent_of_its_source(preset, figure, measure, source):
    measured = measure(preset)
    print(f"{preset}, {figure}: {source:.3f} in the source, {measured:.3f} here")
    assert measured == approx(source, rel=0.05)
