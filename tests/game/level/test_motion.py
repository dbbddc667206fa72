"""Motions that follow switches."""

from itertools import pairwise
from math import dist
from random import Random

import pytest

from game.errors import BadInput
from game.level.motion import UNSTARTED
from tests.kit import level_of, solid


def motion_of(write, **keys):
    return level_of(write, solid(size=[1, 1, 1], switch="a", motion={"switch": "a"} | keys)).parts[0].motion


def frames(motion, changes, times):
    """Its frames at some times, where its switch changes at others."""
    for time in times:
        run = UNSTARTED
        for change in (change for change in changes if change <= time):
            run = motion.reversed(run, change)
        yield motion.frame_at(time, {motion.key: run})


def heights(motion, changes, *times):
    return pytest.approx([frame.origin[2] for frame in frames(motion, changes, times)])


def test_a_phase_delays_the_start_by_its_share_of_the_way_out(write):
    motion = motion_of(write, path=[[0, 0, 4]], speed=1, phase=0.25)
    assert heights(motion, [10, 20], 9, 11, 12, 15, 20, 21, 24) == [0, 0, 1, 4, 4, 3, 0]
    assert heights(motion, [10, 10.5, 12], 11, 13, 14) == [0, 0, 1]


def test_a_loop_starts_at_its_phase_and_stands_still_while_its_switch_is_off(write):
    motion = motion_of(write, path=[[0, 0, 4]], speed=1, phase=0.25, loop=True)
    assert heights(motion, [10, 11, 20], 9, 11, 19, 21, 25) == [2, 3, 3, 4, 0]


def test_a_spin_stops_where_it_is_while_a_path_goes_back(write):
    (frame,) = frames(motion_of(write, path=[[0, 0, 1]], spin=45), [1, 3], [99])
    assert (*frame.origin, *frame.x) == pytest.approx((0, 0, 0, 0, 1, 0))


@pytest.mark.parametrize(
    ("pause", "wanted"),
    [(1, [0, 1, 3, 4, 3, 2, 0]), ([1, 0], [0, 1, 4, 3, 2, 2, 0]), ([0, 0, 2, 0], [1, 2, 4, 4, 4, 3, 0])],
)
def test_a_list_gives_the_legs_out_or_out_and_back(write, pause, wanted):
    motion = motion_of(write, path=[[0, 0, 2], [0, 0, 4]], speed=1, pause=pause)
    assert heights(motion, [0, 10], 1, 2, 5, 11, 12, 13, 16) == wanted


def test_the_same_rule_holds_with_no_switch(write):
    short, whole = (motion_of(write, switch="", path=[[0, 0, 2], [0, 3, 2]], speed=s) for s in ([1, 3], [1, 3, 3, 1]))
    assert short.legs == whole.legs
    with pytest.raises(BadInput, match=r"3 values.*4 legs, or only for the 2 on the way out"):
        motion_of(write, path=[[0, 0, 2], [0, 3, 2]], pause=[1, 2, 3])


@pytest.mark.parametrize("seed", range(5))
def test_it_turns_round_wherever_it_is_without_a_jump(write, seed):
    rng = Random(seed)
    path = [[rng.uniform(-2, 2) for _ in range(3)] for _ in range(3)]
    legs = {key: [rng.uniform(low, high) for _ in range(6)] for key, low, high in (("speed", 1, 5), ("ease", 0, 1))}
    motion = motion_of(write, path=path, pause=[rng.choice((0, 0.3)) for _ in range(6)], phase=0.1, **legs)
    changes = sorted(rng.uniform(0, 20) for _ in range(12))
    for change in changes:
        before, after = frames(motion, changes, (change - 1e-9, change))
        assert dist(before.origin, after.origin) < 1e-7
    places = [frame.origin for frame in frames(motion, changes, [n / 5 for n in range(200)])]
    assert (0.2 < max(dist(a, b) for a, b in pairwise(places)) < 0.2 * 5 * 1.6, places[-1]) == (True, (0, 0, 0))
