"""What the parts tell a search about themselves."""

import re
from itertools import islice
from math import hypot, inf
from random import Random

import pytest

from controller import Intent
from game.config.schema import Feel
from game.playtest.watch import random_intents
from game.sim.outlook import Fate
from game.sim.simulation import Simulation
from tests.kit import FLOOR, between, block, level_of, run, start

from .test_switches import ARENA, door, plate, relay, visit


def facts(sim):
    """By their texts, without files and lines."""
    return {re.sub(r" \(.*\)", "", fact.text): rest for fact, rest in sim.facts().items()}


def fate(sim, *names):
    """Of the last solid, where the player can reach the influences with these words in their names."""
    return sim.fates([one for one in sim.influences() if any(name in one.name for name in names)])[sim.level.parts[-1]]


def test_facts_come_with_the_time_that_they_have_left_also_through_a_relay(write):
    sim = start(write, FLOOR, plate(2, seconds=2), relay({"name": "b", "mode": "hold"}, when="a"), door("b"))
    assert sim.facts() == {}
    visit(sim, 2.5)
    on = ['the switch "a" is on', 'the switch "b" is on', "box has moved"]
    held = dict.fromkeys(on, pytest.approx(2, abs=0.05))  # Standing on the plate makes nothing last.
    assert facts(sim) == held | {"box is moving": pytest.approx(0.43, abs=0.03)}
    visit(sim, 0, 1)
    assert facts(sim) == pytest.approx(dict.fromkeys(on, 1.03), abs=0.02)
    run(sim, 2)
    assert sim.facts() == {}


def test_the_tick_before_a_relay_answers_is_not_a_state_that_lasts(write):
    sim = start(write, FLOOR, plate(2), relay("b", when="a"), door("b"))
    sim.hero.teleport((0, 2.5, 0.051))
    while not sim.switches.on:
        run(sim, sim.dt)
    assert facts(sim) == {'the switch "a" is on': inf, 'a relay is about to press "b"': pytest.approx(sim.dt)}


@pytest.mark.parametrize(("back", "gone", "wanted"), [(3, {}, Fate.CHANGES), (999, {"box has gone": inf}, Fate.GONE)])
def test_only_a_floor_that_stays_away_is_remembered(write, back, gone, wanted):
    sim = start(write, FLOOR, between((-1, 2, 0), (1, 3, 0.05), crumble={"after": 0.5, "back": back}))
    visit(sim, 2.5)
    assert facts(sim) == {"box has cracked": pytest.approx(0.42, abs=0.02)}
    run(sim, 1)
    assert (facts(sim), fate(sim), "crumbled" in sim.explain(sim.level.parts[-1])) == (gone, wanted, True)


def test_a_shut_door_names_the_key_that_its_lock_needs(write):
    sim = start(write, FLOOR, plate(4, "b", needs="k"), block("[[key]]", position=[0, 7, 1], switch="k"), door("b"))
    assert sim.explain(sim.level.parts[-1]).endswith('sets, but only with "k"')
    visit(sim, 7)
    assert sim.explain(sim.level.parts[-1]).endswith("sets")


def test_a_door_stays_unless_all_that_it_waits_for_can_be_set(write):
    key, lock = block("[[key]]", position=[0, 7, 1], switch="k"), plate(4, "b", needs="k")
    sim = start(write, FLOOR, plate(2), lock, plate(-4, "c", mode="off"), key, relay("c", when="b"), door(["a", "c"]))
    assert [fate(sim, '"a"', '"b"'), fate(sim, '"b"', '"k"'), fate(sim, '"a"', '"k"')] == [Fate.STAYS] * 3
    assert fate(sim, '"a"', '"b"', '"k"') == Fate.CHANGES
    assert 'waits for the switch "a", which box (level.toml, line' in sim.explain(sim.level.parts[-1])
    for y in (2.5, 7, 4.5):
        visit(sim, y)
    assert fate(sim) == Fate.CHANGES
    run(sim, 1)
    assert (fate(sim, '"a"'), fate(sim, '"c"')) == (Fate.STAYS, Fate.CHANGES)


@pytest.mark.parametrize(("seconds", "wanted"), [(5, Fate.CHANGES), (999, Fate.STAYS)])
def test_a_door_on_a_timer_stays_only_past_the_longest_wait(write, seconds, wanted):
    sim = start(write, FLOOR, plate(2, seconds=seconds), door())
    visit(sim, 2.5)
    visit(sim, 0, 1)
    assert fate(sim) == wanted


@pytest.mark.parametrize(
    ("keys", "reached", "wanted"),
    [({}, "a", Fate.STAYS), ({}, "c", Fate.CHANGES), ({"seconds": 5}, "z", Fate.CHANGES)],
    ids=["for good", "until another is on", "for a while"],
)
def test_a_relay_holds_a_door_for_as_long_as_its_switches_stay(write, keys, reached, wanted):
    holds = relay({"name": "b", "mode": "hold"}, when="a", unless="c")
    sim = start(write, FLOOR, plate(2, **keys), plate(-4, "c"), holds, door("b"))
    visit(sim, 2.5)
    visit(sim, 0, 1)
    assert fate(sim, f'"{reached}"') == wanted


def test_in_random_play_what_is_said_to_stay_never_moves_without_a_press(write):
    sim, checked = Simulation(level_of(write, *ARENA, spawn=""), Feel()), 0
    intents = random_intents(Random(3), 60)
    for _ in range(12):
        for intent in islice(intents, 70):
            sim.step(intent)
        moment = sim.save()
        staying = {part: sim.pose_of(part) for part, fate in sim.fates([]).items() if fate == Fate.STAYS}
        for _ in range(8 * bool(staying)):
            sim.hero.teleport((50, 50, 500))
            run(sim, 0.2)
            assert {part: sim.pose_of(part) for part in staying} == staying
        checked += len(staying) * bool(moment.parts)
        sim.restore(moment)
    assert checked > 3


@pytest.mark.parametrize(
    "thing",
    [
        block("[[pad]]", position=[0, 0.9, 0], target=[0, 15, 4]),
        block("[[pad]]", position=[0, 0, 0], velocity=[3, 4, 12]),
        between((-2, -2, 0), (30, 2, 9), wind=[40, 0, 60]),
    ],
)
def test_no_pad_or_wind_gives_more_speed_than_it_says(write, thing):
    sim = start(write, FLOOR, thing)
    (said,), speeds = sim.influences(), [(run(sim, sim.dt), sim.hero.velocity)[1] for _ in range(60)]
    assert said.upward >= max(z for _, _, z in speeds) > said.upward / 2
    assert said.speed >= max(hypot(x, y) for x, y, _ in speeds) > 4


def test_no_leap_out_of_water_is_higher_than_it_says(write):
    sim = start(write, between((-9, -9, -9), (9, 9, 1.5), water=True, current=[0, 0, 1]))
    (said,) = sim.influences()
    presses = (Intent(jump=tick % 30 < 20) for tick in range(150))
    highest = max(sim.step(intent) or sim.hero.position[2] for intent in presses)
    assert 1.5 < highest <= 1.5 + said.upward**2 / (2 * sim.hero.flight.rise_gravity)


def foreseen(sim, *names):
    by_name = {name: next(one for one in sim.influences() if name in one.name) for name in names}
    before, facts = sim.save(), sim.foresee([by_name[name] for name in names])
    assert sim.save() == before
    return {re.sub(r" \(.*\)|the switch ", "", fact.text): rest for fact, rest in facts.items()}


def test_foresight_follows_timers_needs_relays_and_teleporters(write):
    key, port = (
        block("[[key]]", position=[0, -5, 1], switch="k"),
        block("[[teleporter]]", position=[9, 0, 0], target=[9, 5, 0], needs="c"),
    )
    plates = plate(2, "a", seconds=2), plate(4, "b", mode="toggle", needs="k")
    clock = relay({"name": "tick", "seconds": 0.2}, unless="tick", delay=0.2)
    sim = start(write, FLOOR, key, port, *plates, clock, relay("c", when="b", delay=9), door(["a", "c"]))
    assert (foreseen(sim), foreseen(sim, '"b"'), foreseen(sim, '"a"')) == ({}, {}, {'"a" is on': 0})
    lasting = dict.fromkeys(['"k" is on', '"b" is on', '"c" is on', "teleporter 1 is on"], inf)
    assert foreseen(sim, '"a"', '"k"', '"b"') == lasting | {'"a" is on': 0, "box has moved": 0}
    for y, seconds in ((-5, 0.1), (4.5, 0.1), (2.5, 0.1)):
        visit(sim, y, seconds)
    assert (foreseen(sim, '"k"'), foreseen(sim, '"b"')) == ({}, {'"b" is on': inf})
    assert foreseen(sim, '"a"') == {'"a" is on': 0, "box has moved": 0}
    (subject,) = [one.subject for one in sim.influences() if one.leads_to]
    assert subject not in {fact.subject for fact in sim.facts()}
    visit(sim, 0, 9)
    assert subject in {fact.subject for fact in sim.facts()}


def test_foresight_knows_the_checkpoints_of_a_locked_goal(write):
    flags = [block("[[checkpoint]]", position=[0, y, 0], size=[1, 1, 1]) for y in (3, 6)]
    sim = start(write, FLOOR, *flags, block("[goal]", position=[9, 0, 0], locked=True))
    visit(sim, 3)
    assert foreseen(sim, "checkpoint 1", "checkpoint 2") == {"checkpoint 2 has been visited": inf}
