"""Input, pacing and the time tools, with no window."""

import numpy as np
import pytest

from game.app.controls import Controls, past_dead_zone
from game.app.play import Play
from game.app.prompts import Prompts
from game.app.records import Records
from game.config.schema import Config
from game.sim.simulation import Simulation
from game.sim.timeline import Timeline
from tests.kit import FLOOR, block, level_of, solid, tuned


@pytest.fixture
def start(write, home):
    def start(*blocks, config=Config()):  # noqa: B008
        sim, controls, events = Simulation(level_of(write, *blocks), config.feel), Controls(config), []
        play = Play(Timeline(sim), controls, Records(home), lambda: events.extend(sim.events))
        frames(play, 0.2)
        return play, controls, events

    return start


def frames(play, seconds, rate=60):
    glimpses = []
    for _ in range(round(seconds * rate)):
        play.advance(1 / rate)
        glimpses.append(play.interpolated())
    return glimpses


def tap(controls, key):
    controls.press(key)
    controls.release(key)


@pytest.mark.parametrize("rate", [10, 60, 300])
def test_no_tap_is_lost_at_any_frame_rate(start, rate):
    play, controls, events = start(FLOOR)
    for _ in range(5):
        tap(controls, "space")
        tap(controls, "w")
        frames(play, 1.01, rate)
    assert events.count("jump") == 5
    assert play.sim.hero.position[1] > 0


def test_a_release_and_a_press_within_one_frame_are_a_new_jump():
    controls = Controls(Config())
    controls.press("space")
    controls.intent(0)
    controls.release("space")
    controls.press("space")
    assert [controls.intent(0).jump for _ in range(3)] == [False, True, True]


def test_keys_can_be_rebound_and_toggled_and_the_prompts_follow():
    config = tuned(keys__jump=("j",), controls__sprint="toggle")
    controls = Controls(config)
    for key in ("space", "lshift"):
        tap(controls, key)
    assert [(intent.jump, intent.sprint) for intent in (controls.intent(0), controls.intent(0))] == [(False, True)] * 2
    assert controls.press("j") == ["jump"]
    azerty = {"w": "z", "a": "q"}
    assert Prompts(config, azerty.get, gamepad=False).fill_in("{jump} {move} {0} {x.y}") == "[J] [Z Q S D] {0} {x.y}"
    assert Prompts(config, str, gamepad=True).fill_in("{jump} {climb}") == "[A] [RT]"


def test_a_stick_has_a_round_dead_zone_and_every_speed_past_it():
    assert past_dead_zone(0.12, 0.12, 0.2) == (0, 0)
    assert past_dead_zone(0, 0.6, 0.2) == pytest.approx((0, 0.5))
    assert past_dead_zone(1, 1, 0.2) == pytest.approx((0.5**0.5, 0.5**0.5))


def test_a_long_frame_is_cut_short_and_leaves_no_debt(start):
    play, _, _ = start(FLOOR)
    before = play.sim.world.time
    play.advance(30)
    play.advance(0)
    assert 0 < play.sim.world.time - before < 0.26


@pytest.mark.parametrize("rate", [47, 144])
def test_the_drawn_body_moves_evenly_between_ticks_and_across_the_seam(start, rate):
    play, controls, events = start(FLOOR, block("[wrap]", size=[0, 8, 0]), config=tuned(simulation__tick_rate=30))
    controls.press("w")
    frames(play, 0.5)
    glimpses = frames(play, 2, rate)
    steps = np.diff([g.position[1] for g in glimpses]) - [g.shift[1] for g in glimpses[1:]]
    assert "wrap" in events
    assert steps == pytest.approx(6.5 / rate, abs=1e-6)


def test_a_rider_is_drawn_fixed_to_its_platform_even_as_that_reverses(start):
    play, _, _ = start(
        solid(size=[9, 9, 1], position=[1, 1, -0.5], motion={"path": [[0, 0, 0.37]], "speed": 1, "spin": 60})
    )
    frames(play, 1)
    (deck,) = play.sim.level.parts
    places = [deck.pose_at(g.time).unapply(g.position) for g in frames(play, 2, 173)]
    assert np.ptp(places, axis=0).max() < 1e-6


def test_rewinding_goes_back_through_the_same_places(start):
    play, controls, _ = start(FLOOR)
    controls.press("w")
    frames(play, 1)
    mark = play.sim.save()
    frames(play, 1)
    controls.press("z")
    frames(play, 1)
    assert play.sim.save() == mark


def test_time_can_be_stopped_stepped_and_slowed(start):
    play, _, _ = start(FLOOR)
    before = play.sim.world.time
    play.single_step()
    frames(play, 1)
    assert play.sim.world.time - before == pytest.approx(1 / 60)
    play.frozen, play.slow = False, True
    frames(play, 1)
    assert play.sim.world.time - before == pytest.approx(0.2 + 1 / 60, abs=0.02)


def test_free_flight_drops_the_body_where_the_camera_is(start):
    play, controls, _ = start(FLOOR)
    play.aim.pitch = 0
    play.fly_from((0, 0, 5))
    controls.press("w")
    frames(play, 0.5)
    controls.release("w")
    play.drop()
    frames(play, 1)
    assert play.sim.hero.position == pytest.approx((0, 7, 0), abs=0.01)


@pytest.mark.parametrize(
    ("cheat", "counts"),
    [
        (lambda play, controls: None, True),
        (lambda play, controls: play.respawn(), True),
        (lambda play, controls: controls.press("z"), False),
        (lambda play, controls: setattr(play, "slow", True), False),
        (lambda play, controls: [play.fly_from((0, 0, 1)) for _ in range(2)], False),
        (lambda play, controls: play.use_feel(tuned(move__speed=20).feel), False),
    ],
)
def test_only_a_fair_run_sets_a_record_and_leaves_a_ghost(start, cheat, counts):
    play, controls, events = start(FLOOR, block("[goal]", position=[0, 12, 0]))
    controls.press("w")
    frames(play, 0.5)
    cheat(play, controls)
    frames(play, 0.1)
    controls.release("z")
    while "goal" not in events:
        frames(play, 0.1)
    play.race.finish()
    play.start(play.sim.level)
    assert (play.race.best.seconds is not None) == counts
    ghost = play.race.ghost(0.4)
    assert (ghost and ghost.position) == (pytest.approx((0, 2.25, 0), abs=0.02) if counts else None)
