"""The verdict and the traps of random dungeons, against a plain model of them."""

import pytest

from game.level.reader import read_level
from game.playtest.examine import examine
from game.playtest.jobs import Pool
from tests.game.playtest.dungeon import Dungeon
from tests.game.playtest.kit import USUAL, kinds
from tests.game.playtest.puzzle_dungeon import PuzzleDungeon

SEEDS = {
    "a key that shuts the door behind the player": 179,
    "the same, first seen after the goal": 309,
    "a door beyond a teleporter whose pad is walked onto first": 730,
    "a drop behind a goal in the middle of the room": 183,
    "a teleporter back behind a gate that has shut": 2051,
    "three switches that trap only together": 186,
    **{f"seed {seed}": seed for seed in (0, 1, 3, 5)},
}


@pytest.mark.long
@pytest.mark.parametrize("name", SEEDS)
def test_a_dungeon_has_the_verdict_and_the_traps_of_its_model(write, name):
    dungeon = Dungeon(SEEDS[name])
    with Pool(1) as pool:
        level = read_level(write("level.toml", dungeon.text))
        result = examine(pool, level, USUAL, effort=0.3, only_goal=not dungeon.can_be_finished)
    if dungeon.can_be_finished:
        assert (result.verdict, "trap" in kinds(result)) == ("finished", bool(dungeon.traps))
    else:
        assert result.verdict == "blocked"


PUZZLES = {
    "a teleporter that is never on": 40,
    "a toggle in a pit whose lift rests in the floor": 42,
    "a long timer among other switches": 53,
    "a toggle that is walked over on the way to it": 111,
    "a pit beside a door that has sunk": 112,
    "a gate that a relay shuts": 164,
    "a wait that is played again with no timer running": 307,
    "a room that is got back to only by dying": 531,
}


@pytest.mark.long
@pytest.mark.parametrize("name", PUZZLES)
def test_a_dungeon_of_puzzles_is_decided_as_its_model_is(write, brief, name):
    dungeon = PuzzleDungeon(seed := PUZZLES[name])
    with Pool(1) as pool:
        level = read_level(write("level.toml", dungeon.text))
        result = examine(pool, level, USUAL, seed=seed, only_goal=not dungeon.can_be_finished)
    truth = ("finished", bool(dungeon.traps)) if dungeon.can_be_finished else ("blocked", False)
    assert (result.verdict, "trap" in kinds(result), result.unchecked) == (*truth, [])
