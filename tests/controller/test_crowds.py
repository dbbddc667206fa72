"""Characters among other characters."""

from itertools import combinations
from math import dist

import pytest
from pytest import approx

from controller import Character, Intent, Mode, Sensor, vec

from .rig import FORWARD, HEIGHT, JUMP, PLAIN, RADIUS, SPEED, Rig, box, floor


class Stack:
    """Characters that stand on each other's heads, the lowest first, and are stepped in some order."""

    def __init__(self, order, *parts):
        rig = Rig(*parts, settle=0)
        self.world, self.order = rig.world, order
        self.all = [rig.hero, *[Character(rig.world, (0, 0, 1.72 * n), PLAIN) for n in range(1, len(order))]]
        self.play(0.5)

    def play(self, seconds, *intents):
        heights = []
        for _ in range(round(60 * seconds)):
            self.world.step(1 / 60)
            for n in self.order:
                assert "crush" not in self.all[n].step(intents[n] if n < len(intents) else Intent())
            heights.append(self.all[0].position[2])
        return heights

    def assert_whole(self):
        for below, above in zip(self.all, self.all[1:], strict=False):
            x, y, z = below.position
            assert (above.support, above.position) == (below.solid, approx((x, y, z + below.height), abs=0.005))


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (2, 0, 1), (1, 2, 0)])
def test_a_character_on_anothers_head_is_carried(order):
    stack = Stack(order, floor(), box(y=(3, 30), z=(0, 0.3)))
    stack.play(1, Intent(FORWARD))
    stack.assert_whole()
    assert stack.all[0].position[1] > 0.9 * SPEED
    assert stack.all[-1].velocity == approx((0, SPEED, 0))
    assert max(stack.play(1, Intent(FORWARD, 90, jump=True))) == approx(0.3 + JUMP, abs=0.01)
    stack.assert_whole()
    stack.play(0.3, Intent(crouch=True))
    stack.assert_whole()


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_stack_rides_a_platform(order):
    stack = Stack(order, box(velocity=(1, 0, -2)))
    offset = stack.all[1].position[0] - stack.all[0].position[0]
    stack.play(1, Intent(FORWARD))
    (x, y, z), top = stack.all[0].position, stack.all[1]
    assert (top.support, top.position) == (stack.all[0].solid, approx((x + offset, y, z + HEIGHT), abs=0.03))


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_lintel_scrapes_a_passenger_off_and_a_ceiling_stops_the_pair(order):
    stack = Stack(order, floor(), box(y=(2, 9), z=(2, 9)))
    stack.play(1.5, Intent(FORWARD))
    assert stack.all[0].position[1] > 6
    assert (stack.all[1].mode, stack.all[1].position[2]) == (Mode.GROUND, approx(0, abs=0.002))

    stack = Stack(order, floor(), box(z=(3.9, 5)))
    assert 0.3 < max(stack.play(1, Intent(jump=True))) < 0.51
    stack.assert_whole()


def test_in_a_large_crowd_each_meets_its_neighbours_and_a_removed_one_is_gone():
    rig = Rig(box((-99, 99), (-99, 99)))
    crowd = {(x, y): Character(rig.world, (x, y, 0)) for x in range(-40, 41, 8) for y in range(-36, 41, 8)}
    rig.world.remove(crowd[0, 4].solid)
    crowd[8, 12].teleport((0, 7.9, 0))
    crowd[8, 12].solid.ease_past = False
    assert rig.walk(2).y[-1] == approx(7.9 - 2 * RADIUS, abs=0.002)
    assert Sensor(rig.world).ray((-90, 20, 1), (200, 0, 0)).solid is crowd[-40, 20].solid


def cross(rig, starts, seconds):
    """Each walks to the point opposite its start. Returns how far each is from there, and the least gap."""
    rig.world.remove(rig.hero.solid)
    crowd, least = {Character(rig.world, start, PLAIN): vec.scale(start, -1) for start in starts}, 9
    for _ in range(round(seconds * rig.rate)):
        rig.world.step(1 / rig.rate)
        for hero, goal in crowd.items():
            way = vec.sub(goal, hero.position)
            hero.step(Intent(FORWARD, vec.heading_of(way)) if vec.length(way) > 0.4 else Intent())
        least = min(least, *(dist(a.position, b.position) for a, b in combinations(crowd, 2)))
    return [dist(hero.position, goal) for hero, goal in crowd.items()], least - 2 * RADIUS


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize("width", [1.6, 30])
def test_two_who_meet_head_on_ease_past_each_other(rate, width):
    walls = [box((side * width / 2, side * (width / 2 + 1))[::side], z=(0, 3)) for side in (1, -1)]
    left, gap = cross(Rig(floor(), *walls, rate=rate, settle=0), [(0, 3, 0), (0, -3, 0)], 1.7)
    assert (max(left) < 0.5, gap > 0) == (True, True)


def test_a_ring_of_characters_gets_across():
    left, gap = cross(Rig(floor(), rate=30), [vec.scale(vec.direction(turn), 2.5) for turn in range(0, 360, 24)], 4)
    assert (max(left) < 1, gap > 0) == (True, True)


def test_a_body_that_sidesteps_along_a_row_goes_on_facing_ahead():
    rig = Rig(floor())
    for x in range(-3, 3):
        Character(rig.world, (x + 0.3, 3, 0))
    run = rig.walk(2.5)
    assert (run.y[-1] > 4, set(run.facings)) == (True, {0})


def test_a_character_that_is_not_in_the_way_bends_no_path():
    rig = Rig(floor())
    Character(rig.world, (2 * RADIUS + 0.45, 3, 0))
    assert abs(rig.walk(1.5).x).max() < 1e-9
