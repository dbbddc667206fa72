"""Levels that are built round a run, and so are known to have a way to the goal.

A script jumps into empty space, and a platform of some kind is put wherever it comes down. The search never sees it.
"""

from random import Random

import pytest

from controller import Intent
from controller.vec import along, direction, dot, sub
from game.playtest.bots.runner import moment_of
from game.playtest.bound.reach import Bound
from game.playtest.context import Context
from game.playtest.finish import can_finish
from tests.game.playtest.kit import goal, played
from tests.kit import level_of, sampled, solid, tuned

FEELS = [{}, {"jump__air_jumps": 1}, {"dash__distance": 4}, {"jump__height": 2.5, "move__air_acceleration": 8}]
KINDS = [
    {},
    {"friction": 0.15},
    {"belt": [0, 5, 0]},
    {"bounce": 0.9},
    {"crumble": {"after": 0.8, "back": 3}},
    {"motion": {"path": [[0, 0, 5]], "speed": 3}},
    {"motion": {"path": [[6, 0, 0]], "speed": 2}},
]
LENGTH = 4.0


def platform(middle, heading=0, **kind):
    return solid(size=[3, LENGTH, 0.4], position=list(middle), anchor="top", rotation=[heading, 0, 0], **kind)


def jump_off(sim, heading, rng):
    """The intents of a run to the far end of the last platform and a jump from it, down to some height."""
    ahead, intents, last = Intent((0.0, 1.0), heading, sprint=rng.random() < 0.7), [], sim.level.parts[-1]
    while sim.hero.mode == "ground" and dot(sub(sim.hero.position, sim.pose_of(last).origin), direction(heading)) < 1.5:
        intents.append(ahead)
        sim.step(ahead)
    lowest = sim.hero.position[2] + rng.uniform(-2.5, 0.8)
    for tick in range(300):
        if tick > 32 and sim.hero.velocity[2] < -2 and sim.hero.position[2] < lowest:
            break
        intents.append(ahead._replace(jump=tick != 27, dash=tick == 30))
        sim.step(intents[-1])
    return intents


def built(write, rng, feel):
    """The level, and the run that finishes it."""
    text, run, heading = platform((0, 0, 0)), [Intent()] * 10, 0.0
    for kind in [*rng.sample(KINDS, 3), {}]:
        for _ in range(20):
            sim, turned = played(level_of(write, text), run, feel), heading + rng.uniform(-20, 20)
            longer = run + jump_off(sim, turned, rng)
            middle = along(along(sim.hero.position, direction(turned), LENGTH / 2 - 0.6), (0, 0, 1), -0.05)
            moved = played(level_of(write, platform((0, 0, 0), **kind)), [])
            middle = sub(middle, sub(moved.pose_of(moved.level.parts[0], sim.world.time).origin, (0, 0, -0.2)))
            longer += [longer[-1]._replace(jump=False, dash=False)] * 3
            landed = played(level_of(write, text + platform(middle, turned, **kind)), longer, feel)
            if abs(landed.hero.position[2] - sim.hero.position[2]) < 0.6 and landed.hero.velocity[2] > -3.1:
                text, run, heading = text + platform(middle, turned, **kind), longer, turned
                break
        else:
            pytest.fail("the script found nowhere to land")
    return level_of(write, text, goal(*middle)), run + run[-1:] * 10


@pytest.mark.parametrize("seed", sampled(range(8), [0, 1]))
def test_the_bound_holds_the_run_and_the_search_finishes(write, seed):
    feel = tuned(**FEELS[seed % len(FEELS)]).feel
    level, run = built(write, Random(seed), feel)
    context = Context(level, feel)
    reach, path = Bound(context, lambda: None).reach(moment_of(context, 0), [], 1e8), []
    context.sim.restore(context.start)
    for intent in run:
        context.sim.step(intent)
        path.append(context.sim.hero.position)
    assert context.sim.progress.finished
    assert (reach.is_open, reach.may_touch(0), reach.may_reach(path).all()) == (False, True, True)

    finish = can_finish(level, feel, seed=seed)
    assert (finish.verdict, played(level, finish.intents, feel).progress.finished) == ("finished", True), finish.text
