"""What the search makes of single attempts."""

import pytest

from game.playtest.bots.moves import Move, Style
from game.playtest.bots.runner import play_moves
from game.playtest.context import Context
from game.playtest.jobs import Pool
from game.playtest.search.budget import Budget
from game.playtest.search.crossings import Tally
from game.playtest.search.explorer import Explorer
from game.playtest.survey.surveyor import survey
from tests.game.playtest.kit import USUAL, door, goal, hall, plate, yard
from tests.kit import level_of


def explorer_of(write, *blocks):
    pool = Pool(1)
    pool.share(Context, level_of(write, *blocks), USUAL)
    return Explorer(pool, survey(pool, lambda share: None), Budget(None, None), 0)


def test_a_success_that_never_came_by_way_of_a_pit_is_no_way_out_of_it(write):
    explorer = explorer_of(write, yard(3), goal(5, 0, 0, radius=0.5))
    start, crossings = explorer.landed.visit, explorer.crossings
    down = min(crossings.out[start.region], key=lambda crossing: crossing.rise)
    (inside,) = explorer.play(explorer.attempts(start, down, Tally(), [0]))
    direct = next(crossing for crossing in crossings.out[start.region] if crossing.target == 0)
    (attempt,), out = explorer.attempts(start, direct, Tally(), [0]), crossings.between(inside.patch, direct.end)
    assert explorer.play([attempt._replace(visit=inside.visit, crossing=out, tally=Tally())]) == [None]
    assert (0 in explorer.touched, out.known, inside.visit.done) == (True, None, set())


@pytest.mark.parametrize(("lapses", "seconds"), [(True, 0.1), (False, 3)])
def test_a_wait_for_a_timer_is_given_up_on_its_plate(write, lapses, seconds):
    explorer = explorer_of(write, hall(12), plate(0, 0, "a", seconds=3), door(8, "a"))
    moves = [Move(None, Style(delay=1)), Move(None, Style(delay=3), lapses=lapses)]
    _, outcome = play_moves(explorer.context, (explorer.landed.moment, moves))
    assert outcome.ticks / 60 == pytest.approx(seconds, abs=0.05)
