"""Each setting does what its name says, at any tick rate."""

import numpy as np
import pytest
from pytest import approx

from controller import BodySettings, Character, Event, Intent, MoveSettings, World
from tests.kit import sampled

from .rig import JUMP, SPEED, Rig, box, floor, ramp, section, tuned

RATES = pytest.mark.parametrize("rate", sampled([30, 60, 144, 240], [30, 60, 240]))


@RATES
def test_acceleration_and_deceleration(rate):
    rig = Rig(floor(), rate=rate, move__acceleration=10, move__deceleration=30)
    assert np.ptp(rig.walk(0.5).y) == approx(10 * 0.5**2 / 2)
    assert np.ptp(rig.play(0.5).y) == approx(SPEED**2 / (2 * 30), abs=1e-3)


@pytest.mark.parametrize(("move", "sprint", "share"), [((1, 1), False, 1), ((0, 0.4), False, 0.4), ((0, 1), True, 1.6)])
def test_top_speed(move, sprint, share):
    run = Rig(floor(), move__sprint_factor=1.6).play(0.5, move, sprint=sprint)
    assert run.speeds[-1] == approx(share * SPEED)


def test_the_body_turns_at_its_rate():
    facings = Rig(floor(), move__turn_rate=120).walk(1, -90).facings
    assert facings == approx([max(-90, -2 * tick) for tick in range(1, 61)])


@RATES
@pytest.mark.parametrize(("height", "duration", "fall_gravity"), [(1.2, 0.7, 1), (4, 1.1, 2.5)])
def test_a_jump_has_its_height_and_duration(rate, height, duration, fall_gravity):
    rig = Rig(floor(), rate=rate, jump__height=height, jump__duration=duration, jump__fall_gravity=fall_gravity)
    run = rig.play(duration + 0.3, jump=True)
    assert run.events == [Event.JUMP, Event.LAND]
    assert run.rise == approx(height, abs=0.004)
    assert (run.z > 0.003).sum() / rate == approx(duration, abs=1.01 / rate)
    assert run.z.argmax() / rate == approx(duration / (1 + fall_gravity**-0.5), abs=1 / rate)


@RATES
def test_a_jump_has_its_distance(rate):
    rig = Rig(floor(), rate=rate, jump__distance=4.2)
    rig.walk(0.3)
    assert np.ptp(rig.walk(2, jump=True, until=rig.landed).y) == approx(4.2, abs=1.01 * SPEED / rate)


def test_letting_go_early_lowers_the_jump():
    rises = []
    for hold in 0.05, 0.15, 0.5:
        rig = Rig(floor())
        rises.append(max(rig.play(hold, jump=True).z.max(), rig.play(0.6).z.max()) / JUMP)
    assert 0.4 < rises[0] < 0.6 < rises[1] < 0.9 < rises[2]


@pytest.mark.parametrize("rate", [30, 120])
@pytest.mark.parametrize(("late", "jumps"), [(0.1, True), (0.2, False)])
def test_coyote_time(rate, late, jumps):
    rig = Rig(box(y=(-5, 1)), rate=rate, jump__coyote_time=0.15)
    rig.walk(1, until=rig.airborne)
    rig.walk(late)
    assert (rig.walk(0.5, jump=True).rise > JUMP - 0.01) == jumps


@pytest.mark.parametrize("rate", [30, 120])
@pytest.mark.parametrize(("early", "jumps"), [(0.1, 1), (0.23, 0)])
def test_the_jump_buffer(rate, early, jumps):
    rig = Rig(floor(), rate=rate, jump__duration=0.8, jump__buffer_time=0.15)
    rig.play(0.5, jump=True)
    rig.play(0.3 - early)
    assert rig.play(1.5, jump=True).events.count(Event.JUMP) == jumps


def test_coyote_time_gives_no_second_jump():
    rig = Rig(floor())
    rig.play(1 / 30, jump=True)
    rig.play(1 / 30)
    assert Event.JUMP not in rig.play(1, jump=True).events


def test_air_control_and_drag():
    rig = Rig(move__air_acceleration=10)
    rig.walk(0.3)
    assert rig.hero.velocity[1] == approx(3)
    assert rig.walk(1).flat_speeds.max() == approx(SPEED)
    rig.hero.settings = tuned(move__air_drag=np.log(2))
    rig.play(1)
    assert rig.hero.velocity[1] == approx(SPEED / 2)


def test_input_limits_only_the_speed_that_it_adds():
    rig = Rig(floor())
    rig.hero.push((0, 20, 30))
    assert rig.walk(0.5).flat_speeds == approx(20)
    run = rig.walk(0.6, 90)
    assert run.flat_speeds.max() <= 20 + 1e-6
    assert 2 < -run.velocities[-1, 0] <= SPEED + 1e-6


@pytest.mark.parametrize("up", [0, 20])
def test_the_overall_cap(up):
    rig = Rig(floor(), move__max_speed=25, move__deceleration=0)
    rig.hero.push((30, 40, up))
    assert rig.play(0.5).flat_speeds == approx(25)


def test_a_push_along_the_ground_fades_at_the_ground_rates():
    rig = Rig(floor(), move__deceleration=40)
    rig.hero.push((0, 20, 0))
    assert rig.play(1).grounded
    assert rig.y == approx(20**2 / 80)


def test_a_launch_is_not_cut_short_by_the_jump_button():
    rig = Rig(floor())
    rig.hero.push((0, 0, 20))
    rig.play(1 / 30, jump=True)
    assert rig.play(1.2).z.max() == approx(20**2 / (2 * rig.hero.flight.rise_gravity), abs=0.01)


def test_a_landing_on_a_slope_stops_dead_and_tells_its_impact():
    rig = Rig(ramp(30), at=(0, 6, 60), settle=0, fall__terminal_speed=20)
    rig.play(5, until=rig.landed)
    assert rig.hero.impact == approx(20 * np.cos(np.radians(30)))
    assert rig.play(0.5).still
    assert rig.y == approx(6, abs=1e-3)


def test_a_body_that_grows_ends_outside_everything():
    rig = Rig(floor(), box(y=(0.4, 2), z=(0, 5)))
    rig.hero.settings = tuned(body__height=3, body__radius=0.8)
    assert rig.play(0.2).grounded
    assert rig.y == approx(-0.4, abs=0.005)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: MoveSettings(speed=-1),
        lambda: MoveSettings(speed=float("nan")),
        lambda: BodySettings(radius=1, height=1.5),
        lambda: World().step(0),
        lambda: Character(World(), up=(0, 0, 0)),
        lambda: Character(World(), (0, float("nan"), 0)),
        lambda: Character(World()).push((float("inf"), 0, 0)),
    ],
)
def test_impossible_values_are_refused(wrong):
    with pytest.raises(ValueError):
        wrong()


def test_a_character_is_not_stepped_before_its_world():
    with pytest.raises(RuntimeError, match=r"World\.step"):
        Character(World()).step(Intent())


@pytest.mark.parametrize("heading", [0, 45, 80])
def test_steering_along_with_extra_speed_sheds_it_no_faster_than_letting_go(heading):
    rig = Rig(floor(), move__deceleration=5)
    rig.hero.push((0, 15, 0))
    rig.walk(1, heading)
    assert np.linalg.norm(rig.hero.velocity) == approx(10)
    rig.walk(0.2, heading + 180)
    assert np.linalg.norm(rig.hero.velocity) < 3


def test_running_uphill_does_not_swallow_the_jump():
    """The run alone rises faster than a jump does."""
    rig = Rig(section((-30, -30 * 0.8), (30, 30 * 0.8)), at=(0, 0, 0.2), move__speed=15)
    rig.walk(0.5)
    rising = rig.hero.velocity[2]
    assert rising > rig.hero.flight.take_off_speed
    run = rig.walk(0.15, jump=True)
    assert set(run.modes) == {"air"}
    assert run.velocities[0, 2] == approx(rising + rig.hero.flight.take_off_speed / 2, abs=0.3)
