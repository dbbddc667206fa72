"""Creatures notice the player, and keep to the ground that they were given."""

from math import dist

import pytest

from controller import InterpolatedBody, Mode, Pose
from game.errors import BadInput
from game.level.creatures import KINDS
from game.level.digest import digest_of
from game.view.creatures import wildlife
from tests.kit import FLOOR, block, level_of, slab


@pytest.fixture
def meet(start_game, write):
    def meet(kind, *blocks, **keys):
        """Returns the animals, and a function that puts the player somewhere for a time and returns their calls."""
        group = block("[[creature]]", kind=kind, position=[0, 10, 0], count=4, **keys)
        creatures = start_game(level_of(write, *blocks or [FLOOR], group)).view._wildlife

        def visit(place, seconds, speed=0.0, bleat=False):
            body, calls = InterpolatedBody(0.0, place, 0.0, Mode.GROUND, velocity=(speed, 0.0, 0.0)), []
            for frame in range(round(20 * seconds)):
                calls += [name for name, _ in creatures.update(body, Pose(place), bleat and not frame, 0.05)]
            return calls

        visit((0, -10, 0), 1)
        return creatures._near[0].animals, visit

    return meet


def test_every_kind_has_a_look():
    assert tuple(wildlife.KINDS) == KINDS


def test_birds_fly_off_under_a_low_roof_and_come_back(meet):
    birds, visit = meet("bird", FLOOR, slab((-9, 9), (0, 19), 3.5))
    perches = [bird.place for bird in birds]
    assert "flutter" in visit((0, 10, 0), 2, speed=6)
    assert all(1 < bird.place[2] < 2.3 for bird in birds)
    visit((0, -10, 0), 8)
    assert [bird.place for bird in birds] == perches


def test_butterflies_come_only_to_a_player_who_keeps_still(meet):
    butterflies, visit = meet("butterfly", radius=1)
    for speed, near in ((3, False), (0, True)):
        visit((0, 5, 0), 6, speed)
        assert {dist(butterfly.place, (0, 5, 0.9)) < 1.5 for butterfly in butterflies} == {near}


def test_marmots_duck_and_a_bleat_brings_them_out(meet):
    marmots, visit = meet("marmot", radius=1)
    assert "squeak" in visit((0, 10, 0), 1, speed=6)
    assert max(marmot._body.get_sz() for marmot in marmots) < 0.1
    visit((0, 5, 0), 0.5, bleat=True)
    assert min(marmot._body.get_sz() for marmot in marmots) > 0.8


def test_penguins_come_to_greet_the_player_but_stop_at_an_edge(meet):
    penguins, visit = meet("penguin", slab((-9, 9), (7.5, 19)), slab((-9, 9), (-19, 6)), radius=5)
    assert "honk" in visit((0, 5.8, 0), 12)
    assert all(7.5 < penguin.place[1] < 9 and abs(penguin.place[2]) < 1e-6 for penguin in penguins)


def test_fish_keep_off_the_walls_and_dart_from_a_swimmer(meet):
    fish, visit = meet("fish", slab((1.5, 9), (0, 19), 3, 9), radius=6)
    for _ in range(10):
        visit((0, 2, 0), 1)
        assert max(one.place[0] for one in fish) < 1.4
    assert "plop" in visit((0, 10, 0), 0.2)


def test_creatures_leave_the_digest_alone_and_a_wrong_kind_is_named(write):
    def level(kind):
        return level_of(write, FLOOR, block("[[creature]]", kind=kind, position=[0, 0, 0]))

    assert digest_of(level("bird")) == digest_of(level_of(write, FLOOR))
    with pytest.raises(BadInput, match=r"creature 1.*kind.*penguin"):
        level("pengiun")
