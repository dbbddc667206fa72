"""Speed that builds up over several parts, or over many bounces. The bound must hold the play that shows it."""

import pytest

from controller import Event, Intent
from game.playtest.bots.runner import moment_of
from game.playtest.bound.reach import Bound
from game.playtest.context import Context
from tests.game.playtest.kit import START, USUAL
from tests.kit import level_of, slab, tuned

pytestmark = pytest.mark.long

TRAMPOLINE = slab((-2, 2), (4, 8), bounce=1)
AHEAD = Intent((0.0, 1.0), sprint=True)


def toward_the_middle(sim):
    return Intent((0.0, max(-1.0, min(1.0, 6 - sim.hero.position[1] - sim.hero.velocity[1] / 4))))


def assert_held(write, course, scripts, feel=USUAL):
    """Each script gives the intents of one run. Returns the positions of all those."""
    far = slab((-1, 1), (70, 71), -20, deadly=True)  # It widens the lattice.
    context, path = Context(level_of(write, START, course, far), feel), []
    reach = Bound(context, lambda: None).reach(moment_of(context, 0), [], 1e8)
    for script in scripts:
        context.sim.restore(context.start)
        for intent in script(context.sim):
            context.sim.step(intent)
            path += [context.sim.hero.position] * (context.sim.hero.position[2] > -1)
    path = [point for point in path if point[1] < 70]
    assert (reach.is_open, reach.may_reach(path).all()) == (False, True)
    return max(y for _, y, _ in path), max(z for _, _, z in path)


def test_air_jumps_over_a_trampoline(write):
    def script(sim):
        for tick in range(1200):
            intent = toward_the_middle(sim) if tick < 1000 else AHEAD
            yield intent._replace(jump=tick > 10 and not (sim.hero.velocity[2] < -1 or 0.5 < sim.hero.velocity[2] < 2))

    assert assert_held(write, TRAMPOLINE, [script], tuned(jump__air_jumps=1).feel)[1] > 8


def test_a_jump_out_of_a_low_bounce(write):
    def script(sim):
        while sim.hero.position[1] < 5:
            yield toward_the_middle(sim)
        yield Intent(jump=True)
        while Event.BOUNCE not in sim.events:
            yield Intent()
        yield from [Intent()] * 5 + [Intent(jump=True)] * 30

    assert assert_held(write, TRAMPOLINE, [script])[1] > USUAL.jump.height + 0.3


def test_a_bouncy_lift(write):
    def script(sim):
        for tick in range(1500):
            yield toward_the_middle(sim)._replace(jump=tick % 40 > 20)

    lift = slab((-2, 2), (4, 8), bounce=0.9, motion={"path": [[0, 0, 0.5]], "speed": 5})
    assert assert_held(write, lift, [script])[1] > 12


def test_winds_in_a_row(write):
    def script(sim):
        for _ in range(200):
            yield AHEAD._replace(jump=sim.hero.position[1] > 22)

    winds = "".join(slab((-0.5, 0.5), (y, y + 1), 1.2, 1, wind=[0, 60, 0]) for y in range(4, 24))
    assert assert_held(write, slab((-2, 2), (4, 24), friction=0.02) + winds, [script])[0] > 55


def test_updraughts_on_top_of_one_another(write):
    def script(sim):
        for _ in range(200):
            yield toward_the_middle(sim)

    winds = "".join(slab((-2, 2), (4, 8), z, 1, wind=[0, 0, 90]) for z in range(1, 9))
    assert assert_held(write, slab((-2, 2), (4, 8)) + winds, [script])[1] > 20


def test_a_ferry_that_turns_back_just_after_the_body_has_got_on(write):
    def after(delay):
        def script(sim):
            yield from [Intent()] * delay
            while sim.hero.position[1] < 6 or not sim.hero.support:
                yield AHEAD._replace(jump=1 < sim.hero.position[1] < 5)
            yield from [AHEAD] + [AHEAD._replace(jump=True)] * 60

        return script

    ferry = slab((-2, 2), (5, 10), motion={"path": [[0, -1, 0]], "speed": 12})
    assert assert_held(write, ferry, map(after, range(10)))[0] > 29
