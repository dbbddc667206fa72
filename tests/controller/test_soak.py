"""Random play in random worlds: it stays out of everything, repeats exactly, and works with any up vector."""

import json
from itertools import islice
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Character, Event, Intent, Mode, Pose, Settings, State, World
from controller.vec import Y, Z
from game.playtest.oracle import Oracle
from game.playtest.watch import random_intents
from game.soak.clutter import clutter, furnish, random_settings
from tests.kit import sampled

from .rig import PLAIN, box, floor, heights, stairs


@pytest.mark.parametrize("seed", sampled(range(16), range(1, 5)))
def test_never_inside_and_never_through(seed):
    rng = Random(seed)
    world, spawn = clutter(rng)
    act_on = furnish(rng, world)
    hero = Character(world, spawn, random_settings(rng) if seed % 2 else Settings())
    rate, samples, jumped, oracle = rng.choice((30, 60, 240)), [], False, Oracle(world)
    for intent in islice(random_intents(rng, rate), 900):
        if rng.random() < 0.005:
            hero.push((rng.gauss(0, 20), rng.gauss(0, 20), rng.gauss(0, 10)))
        act_on(hero)
        world.step(1 / rate)
        if Event.CRUSH in hero.step(intent) or hero.position[2] < -40:
            hero.teleport(spawn)
            jumped = True
        else:
            samples.append(oracle.sample(hero, jumped=jumped))
            jumped = False
    assert len(samples) > 600
    assert oracle.check(samples, hero.settings) == []


@pytest.mark.parametrize("seed", sampled(range(4), [1, 2]))
def test_a_restored_state_replays_exactly(seed):
    rng = Random(seed)
    world, spawn = clutter(rng)
    act_on = furnish(rng, world)
    hero, intents = Character(world, spawn), list(islice(random_intents(rng, 60), 600))

    def play(part):
        for intent in part:
            act_on(hero)
            world.step(1 / 60)
            hero.step(intent)
            yield world.time, hero.save()

    first = list(play(intents))
    for tick in range(500, 0, -100):
        world.time, state = first[tick - 1]
        hero.restore(State.from_data(json.loads(json.dumps(state.to_data()))) if tick % 200 else state)
        assert list(play(intents[tick : tick + 100])) == first[tick : tick + 100]


def course(frame):
    """Stairs, a turntable, a wall to climb and a drop onto hills, all placed in a frame."""
    world = World()
    for shape, pose, climbable in [
        *stairs(0.2, 0.3, 4),
        box((-2, 2), (4, 8), (0.8, 0.9), spin=30),
        box(y=(10, 11), z=(0, 4), climbable=True),
        heights(lambda x, y: 1.5 + 0.3 * np.sin(x + y), at=(0, 23, 0)),
        floor(),
    ]:
        placed = (lambda time, pose=pose: frame.holding(pose(time))) if callable(pose) else frame.holding(pose)
        world.add(shape, placed, climbable=climbable)
    hero = Character(world, frame.apply((0.3, 0, 0.1)), PLAIN, up=frame.rotate(Z), forward=frame.rotate(Y))
    rows, modes = [], []
    for tick in range(420):
        if tick == 380:
            hero.push(frame.rotate((3, 0, 6)))
        world.step(1 / 60)
        hero.step(Intent((0, 1), 5, jump=85 < tick < 99, climb=True))
        rows.append((*frame.unapply(hero.position), *frame.unrotate(hero.velocity), hero.facing))
        modes.append(hero.mode)
    return np.array(rows), modes


@pytest.mark.parametrize("hpr", [(0, 90, 0), (0, 0, 180), (31, -52, 113)])
def test_a_rotated_world_gives_the_rotated_trace(hpr):
    upright, modes = course(Pose())
    assert {Mode.GROUND, Mode.AIR, Mode.CLIMB, Mode.MANTLE} <= set(modes)
    rotated, rotated_modes = course(Pose.at((5, -7, 3), hpr))
    assert rotated_modes == modes
    assert rotated == approx(upright, abs=1e-4)
