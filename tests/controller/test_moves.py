"""The moves that settings switch on, measured against their own arithmetic."""

import json
from math import exp, log, radians, sin, sqrt
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import Action, Character, Event, Flight, Intent, Mode, Pose, State, World
from controller.vec import length
from game.playtest.watch import random_intents
from game.soak.clutter import clutter
from tests.kit import sampled

from .rig import BACK, JUMP, LEFT, RADIUS, RIGHT, SPEED, Rig, box, floor, grade, ramp, stairs, tuned

RATES = pytest.mark.parametrize("rate", sampled([30, 60, 144, 240], [30, 60, 240]))
DASH = {"dash__distance": 4, "dash__duration": 0.21}
ALL_ON = DASH | {
    "jump__air_jumps": 1,
    "jump__repeat": True,
    "jump__wall_kick": 6,
    "jump__hang": 0.5,
    "jump__boost": 1,
    "jump__run_lift": 0.2,
    "climb__ledges": True,
    "move__air_deceleration": 10,
    "move__friction": 2,
    "move__follow_facing": True,
    "skid__deceleration": 15,
    "crouch_slide__start_speed": 3,
}


def surface_rig(**changes):
    """On one wide floor that has a friction or a surface velocity."""
    world, (shape, pose, _) = World(), box(x=(-90, 90), y=(-90, 90))
    world.add(
        shape, pose, **{key: changes.pop(key) for key in ("friction", "surface_velocity", "bounce") if key in changes}
    )
    return Rig(world=world, **changes)


def tap(rig, move=(0, 0), **buttons):
    return rig.play(1 / rig.rate, move, **buttons)


def wall():
    return box(y=(1, 2), z=(0, 30))


@RATES
@pytest.mark.parametrize(("hang", "fall_gravity"), [(0.4, 1.6), (0.05, 0.1), (0.8, 6)])
def test_hang_keeps_the_height_and_the_duration(rate, hang, fall_gravity):
    rig = Rig(floor(), rate=rate, jump__hang=hang, jump__fall_gravity=fall_gravity, jump__duration=0.7)
    run = rig.play(2, jump=True, until=rig.landed)
    assert run.rise == approx(JUMP, abs=0.005)
    assert len(run.modes) / rate == approx(0.7, abs=1.01 / rate)


def test_hang_needs_the_button():
    def fall(**buttons):
        return Rig(at=(0, 0, 0), settle=0, jump__hang=0.3).play(0.1, **buttons).z[-1]

    assert fall(jump=True) == approx(0.3 * fall())


@pytest.mark.parametrize("wind", [0, -9, 12, 60])
@pytest.mark.parametrize("speed", [12, 1, 0, -80])
def test_a_hanging_flight_is_the_same_in_one_step_or_many(wind, speed):
    flight, height, now = Flight.of(tuned(jump__hang=0.3)), 0, speed
    for _ in range(300):
        gain, now = flight.advance(now, 0.01, wind, 0.3)
        height += gain
    assert flight.advance(speed, 3, wind, 0.3) == approx((height, now))
    assert flight.advance(speed, 3, wind, 1 - 1e-9) == approx(flight.advance(speed, 3, wind))


@pytest.mark.parametrize(("height", "hang"), [(0.5, 1), (3, 1), (2, 0.5), (0, 1)])
def test_fixed_gravity_stays_whatever_the_height(height, hang):
    rig = Rig(floor(), jump__gravity=20, jump__height=height, jump__hang=hang)
    assert rig.hero.flight.rise_gravity == 20
    run = rig.play(3, jump=True, until=rig.landed)
    assert run.rise == approx(height, abs=0.005)
    assert len(run.modes) / 60 == approx(rig.hero.flight.duration if height else 0, abs=0.02)


@RATES
def test_air_jumps_are_full_and_come_back_on_landing(rate):
    rig = Rig(floor(), rate=rate, jump__air_jumps=2)
    for _ in range(2):
        events, top = [], 0
        for _ in range(4):
            run = rig.play(1, jump=True, until=lambda: rig.hero.velocity[2] <= 0)
            events, top = events + run.events + tap(rig).events, max(top, run.z.max())
        assert (events.count(Event.JUMP), events.count(Event.AIR_JUMP)) == (3, 2)
        assert top == approx(3 * JUMP, abs=0.25 * 30 / rate)
        rig.play(1.5)


def test_a_bounce_and_a_grab_give_back_the_air_jump_and_the_dash():
    bouncy = surface_rig(bounce=0.9, at=(0, 0, 3), settle=0, jump__air_jumps=1, **DASH)
    climber = Rig(box(y=(1, 2), z=(-30, 30), climbable=True), settle=0, jump__air_jumps=1, **DASH)
    for rig, event in (bouncy, Event.BOUNCE), (climber, Event.GRAB):
        for _ in range(2):
            assert Event.DASH in rig.walk(0.3, dash=True).events
            assert Event.AIR_JUMP in rig.play(0.1, jump=True).events
            assert event in rig.play(3, climb=True, until=lambda: event in rig.hero.events).events  # noqa: B023
            rig.play(0.25)


def test_an_air_jump_is_not_spent_on_a_launch():
    rig = Rig(floor(), jump__air_jumps=1)
    rig.hero.push((0, 0, 25))
    assert Event.JUMP not in rig.play(0.2, jump=True).events


@RATES
@pytest.mark.parametrize("angle", [0, -15, 15])
def test_repeated_hops_lose_no_speed(rate, angle):
    rig = Rig(ramp(angle), at=(0, 0, 0.01), rate=rate, jump__repeat=True, jump__height=0.5, jump__duration=0.4)
    tap(rig, jump=True)
    rig.hero.push((0, 9, 0))
    run = rig.play(1.8, jump=True)
    assert run.events.count(Event.JUMP) >= 2
    assert run.flat_speeds[-5:].max() == approx(9, abs=0.01)


def test_a_jump_that_is_held_through_a_mantle_does_not_repeat():
    rig = Rig(floor(), box(y=(1, 30), z=(0, 2.4)), jump__repeat=True, climb__ledges=True)
    assert rig.walk(1.5, jump=True).events == [Event.JUMP, Event.MANTLE]


@RATES
def test_a_wall_kick_is_a_full_jump_that_keeps_the_speed_along_the_wall(rate):
    rig = Rig(wall(), at=(0, 0.6, 20), rate=rate, settle=0, jump__wall_kick=6)
    rig.hero.push((3, 2, 0))
    rig.play(0.3)
    run = rig.play(0.5, jump=True)
    assert (run.events, run.rise) == ([Event.JUMP, Event.WALL_KICK], approx(JUMP, abs=0.005))
    assert rig.hero.velocity[:2] == approx((3, -6))


def test_a_wall_is_kicked_only_once_and_just_after_steering_off_it():
    rig = Rig(wall(), at=(0, 0.6, 20), settle=0, rate=240, jump__wall_kick=2, move__air_acceleration=200)
    rig.walk(0.2)
    assert rig.play(0.08, BACK).y[-1] < 0.4
    assert Event.WALL_KICK in tap(rig, BACK, jump=True).events
    assert tap(rig).events + tap(rig, BACK, jump=True).events == []


def test_a_moving_wall_gives_its_speed_to_a_kick():
    rig = Rig(box(y=(1, 2), z=(0, 30), velocity=(0, -3, 0)), at=(0, 0.6, 20), settle=0.2, jump__wall_kick=6)
    rig.play(0.2, jump=True)
    assert rig.hero.velocity[1] == approx(-9)


def test_a_steep_slope_is_not_kicked_and_a_wall_saves_the_air_jump():
    slope = Rig(ramp(55), at=(0, 10, 8 * grade(55) + 0.3), jump__wall_kick=6)
    assert slope.play(0.2, jump=True).events == []
    rig = Rig(wall(), at=(0, 0.64, 20), jump__wall_kick=6, jump__air_jumps=1)
    events = rig.play(0.2, jump=True).events + tap(rig).events + tap(rig, jump=True).events
    assert events == [Event.JUMP, Event.WALL_KICK, Event.JUMP, Event.AIR_JUMP]


@RATES
def test_a_jump_grows_with_speed_and_keeps_a_share_of_it(rate):
    rig = Rig(floor(), rate=rate, jump__run_lift=0.4, jump__keep_speed=0.5)
    rig.walk(0.5)
    run, flight = rig.play(0.6, jump=True), rig.hero.flight
    assert run.rise == approx((flight.take_off_speed + 0.4 * SPEED) ** 2 / 2 / flight.rise_gravity, abs=0.005)
    assert run.flat_speeds == approx(SPEED / 2)


def test_a_boost_adds_speed_once_however_quick_the_jumps():
    rig = Rig(floor(), jump__boost=2, move__deceleration=0)
    rig.walk(0.5)
    for _ in range(3):
        assert rig.walk(1, jump=True, until=rig.landed).flat_speeds.max() == approx(SPEED + 2)
        tap(rig, (0, 1))


@pytest.mark.parametrize("gain", [False, True])
def test_strafing_gains_speed_only_where_that_is_allowed(gain):
    rig = Rig(settle=0, move__air_speed=0.75, move__air_acceleration=80, move__air_gain=gain)
    rig.hero.push((0, SPEED, 0))
    for _ in range(30):
        x, y, _ = rig.hero.velocity
        rig.play(1 / 60, LEFT, np.degrees(np.arctan2(-x, y)))
    assert length((*rig.hero.velocity[:2], 0)) == approx(sqrt(SPEED**2 + 30 * 0.75**2) if gain else SPEED)


@RATES
def test_the_air_brake_stops_a_run_and_spares_a_platform_and_a_launch(rate):
    rig = Rig(box(velocity=(4, 0, 0)), rate=rate, move__air_deceleration=20)
    rig.walk(0.5)
    run = rig.play(0.5, jump=True)
    assert (np.ptp(run.y), rig.hero.velocity[:2]) == (approx(SPEED**2 / 40, abs=0.004), approx((4, 0)))
    rig.play(0.5)
    rig.hero.push((0, 9, 20))
    assert rig.play(0.2).velocities[-1][:2] == approx((4, 9))
    rig.play(0.1, RIGHT)
    ahead = rig.hero.velocity[1]
    rig.play(0.5)
    assert rig.hero.velocity[:2] == approx((4, ahead))


@RATES
@pytest.mark.parametrize("grip", [1, 0.25])
def test_friction_brakes_in_proportion_to_speed(rate, grip):
    rig = surface_rig(friction=grip, rate=rate, move__friction=4, move__deceleration=8, move__acceleration=40)
    rig.walk(0.1)
    assert rig.hero.velocity[1] == approx(10 * (1 - exp(-4 * grip * round(0.1 * rate) / rate)))
    assert rig.walk(1).speeds[-1] == approx(SPEED)
    run = rig.play(2.2)
    assert np.ptp(run.y) == approx(((SPEED - 2) / 4 + 2**2 / 16) / grip, abs=0.003)
    assert (run.speeds > 0).sum() / rate == approx((log(SPEED / 2) / 4 + 2 / 8) / grip, abs=1 / rate)


@RATES
def test_travel_that_follows_the_facing_turns_in_an_arc_at_full_speed(rate):
    rig = Rig(floor(), rate=rate, move__follow_facing=True, move__turn_rate=180)
    rig.walk(0.5)
    run = rig.play(0.5, LEFT)
    assert (np.ptp(run.x), np.ptp(run.y)) == approx((SPEED / np.pi,) * 2, abs=0.003)
    assert run.speeds == approx(SPEED, rel=0.002)
    rig.play(0.5)
    assert np.ptp(rig.play(0.3, RIGHT).y) == approx(0, abs=1e-9)


@RATES
@pytest.mark.parametrize("grip", [1, 0.5])
def test_turning_back_skids_to_a_stop(rate, grip):
    rig = surface_rig(friction=grip, rate=rate, skid__deceleration=11)
    rig.walk(0.5)
    run = rig.play(1.5, BACK)
    assert run.events == [Event.SKID]
    assert run.y.max() - run.y[0] == approx(SPEED**2 / 22 / grip, abs=0.005)
    assert run.modes.count(Mode.SKID) / rate == approx(SPEED / 11 / grip, abs=1 / rate)
    assert rig.play(0.5, RIGHT).events == []


def test_a_jump_out_of_a_skid_is_higher_and_goes_the_new_way():
    rig = Rig(floor(), skid__deceleration=11, skid__jump_height=2)
    rig.walk(0.5)
    rig.play(0.1, BACK)
    run = rig.play(0.8, BACK, jump=True)
    assert (run.rise, run.y.argmax()) == (approx(2 * JUMP, abs=0.005), 0)


@RATES
@pytest.mark.parametrize("angle", [0, 25])
def test_a_crouching_slide_is_braked_on_the_level_and_sped_up_by_a_slope(rate, angle):
    rig = Rig(ramp(-angle), rate=rate, crouch_slide__start_speed=4, crouch_slide__deceleration=3)
    rig.walk(1)
    run = rig.play(0.5, crouch=True)
    limit = (30 * sin(radians(angle)) - 3) / 0.2
    assert (run.events, set(run.modes)) == ([Event.CROUCH_SLIDE], {Mode.CROUCH_SLIDE})
    assert length(rig.hero.velocity) == approx(limit + (SPEED - limit) * exp(-0.1))
    rig.play(0.4, crouch=True)
    assert rig.hero.mode == (Mode.CROUCH_SLIDE if angle else Mode.GROUND)


def test_a_slide_goes_under_a_lintel_and_can_be_jumped_out_of():
    rig = Rig(floor(), box(y=(3, 3.5), z=(1.1, 3)), crouch_slide__start_speed=4, crouch_slide__deceleration=0)
    rig.walk(0.45)
    assert rig.play(0.5, crouch=True).y[-1] > 4
    assert rig.play(0.5, crouch=True, jump=True).rise == approx(JUMP, abs=0.01)


@RATES
@pytest.mark.parametrize("where", ["ground", "ice", "air", "wind"])
def test_a_dash_has_its_exact_length(rate, where):
    start = (0, 0, 0.01 if where in ("ground", "ice") else 20)
    rig = surface_rig(friction=0.05 if where == "ice" else 1, at=start, rate=rate, **DASH)
    rig.hero.wind = (30, 0, 0) if where == "wind" else (0, 0, 0)
    run = rig.play(1, dash=True, until=lambda: rig.hero.mode != Mode.DASH)
    assert (run.events, len(run.modes)) == ([Event.DASH], int(0.21 * rate) + 1)
    assert run.path[-1] - run.path[0] == approx((0, 4, 0), abs=0.01)
    assert np.ptp(run.y) == approx(4)


@pytest.mark.parametrize("jump", [False, True])
@pytest.mark.parametrize("carrier", ["belt", "platform"])
def test_a_dash_is_measured_against_what_carries_the_body(carrier, jump):
    rig = surface_rig(surface_velocity=(3, 0, 0), **DASH) if carrier == "belt" else Rig(box(velocity=(3, 0, 0)), **DASH)
    rig.play(0.2, jump=jump)
    run = rig.play(13 / 60, dash=True)
    assert (run.path[-1] - run.path[0])[:2] == approx((3 * 13 / 60, 4))


def test_a_dash_goes_through_the_wrap_and_follows_any_up():
    rig = Rig(at=(0, 4, 0), period=(0, 10, 0), settle=0, **DASH)
    run = rig.play(13 / 60, dash=True)
    assert (run.events, np.ptp(run.y)) == ([Event.DASH, Event.WRAP], approx(4))
    world = World()
    hero = Character(world, settings=tuned(dash__distance=4), up=(1, 0, 0))
    for _ in range(12):
        world.step(1 / 60)
        hero.step(Intent((1, 0), dash=True))
    assert (hero.position[0], length(hero.position)) == approx((0, 4))


def test_there_is_one_dash_for_each_time_in_the_air_and_a_wait_between_two():
    def dashes(rig):
        return sum(rig.play(0.1, dash=bool(n % 2)).events.count(Event.DASH) for n in range(12))

    assert dashes(Rig(at=(0, 0, 50), **DASH)) == 1
    assert dashes(Rig(floor(), dash__cooldown=0.5, **DASH)) == 2
    assert dashes(Rig(floor())) == 0


def test_a_dash_ends_at_a_wall_that_it_meets_head_on_and_glances_off_others():
    rig = Rig(floor(), wall(), **DASH)
    assert (rig.walk(0.1, dash=True).events, rig.hero.mode) == ([Event.DASH, Event.BONK], Mode.GROUND)
    assert rig.y == approx(1 - RADIUS, abs=0.002)
    rig.play(0.3)
    assert rig.walk(0.3, 60, dash=True).events == [Event.DASH]


def test_a_jump_out_of_a_dash_keeps_its_share_of_the_speed_and_a_push_ends_it():
    rig = Rig(floor(), dash__jump_speed=0.5, **DASH)
    rig.walk(0.15, dash=True)
    run = rig.walk(0.6, jump=True)
    assert (run.rise, run.flat_speeds) == (approx(JUMP, abs=0.005), approx(2 / 0.21))
    tap(rig, dash=True)
    rig.hero.push((0, 0, 10))
    assert rig.play(0.2).rise > 1


@RATES
@pytest.mark.parametrize(("height", "events"), [(1, 0), (2, 1), (2.95, 1), (3.2, 0)])
def test_a_ledge_is_caught_if_the_hands_reach_it_and_the_jump_does_not(rate, height, events):
    rig = Rig(floor(), box(y=(1, 30), z=(0, height)), rate=rate, climb__ledges=True)
    run = rig.walk(1.5, jump=True)
    assert (run.events.count(Event.MANTLE), Mode.CLIMB in run.modes) == (events, False)
    assert rig.z == approx(height if height < 3 else 0, abs=0.01)


def test_a_thin_slab_on_the_move_is_caught():
    rig = Rig(floor(), box(y=(1, 30), z=(2.3, 2.4), velocity=(2, 0, 0)), climb__ledges=True)
    assert Event.MANTLE in rig.walk(1.2, jump=True).events
    assert rig.hero.support is rig.solids[1]


def test_no_ledge_is_caught_in_passing_or_on_stairs():
    rig = Rig(floor(), box(y=(0.36, 30), z=(0, 2.4)), climb__ledges=True)
    assert Event.MANTLE not in rig.walk(1, 75, jump=True).events
    rig = Rig(*stairs(0.3, 0.5, 30), climb__ledges=True)
    for held in (0.05, 0.1, 0.2, 0.3):
        assert Event.MANTLE not in rig.walk(held, jump=True).events + rig.walk(0.45).events


def test_an_action_is_called_only_while_its_settings_switch_it_on():
    class Counter(Action):
        name, calls = "counter", 0

        def is_on(self, settings):
            return settings.move.speed > 9

        def act(self, context):
            self.calls += 1

    rig = Rig(floor())
    rig.hero.add(counter := Counter())
    for speed in (5, 10, 5):
        rig.hero.settings = tuned(move__speed=speed)
        rig.play(0.1)
    assert counter.calls == 6


@pytest.mark.parametrize("buttons", [{"dash": True}, {"crouch": True}, {}])
def test_a_move_ends_when_it_is_switched_off(buttons):
    rig = Rig(floor(), **ALL_ON)
    rig.walk(0.5)
    rig.play(0.05, BACK, **buttons)
    assert rig.hero.mode != Mode.GROUND
    rig.hero.settings = tuned()
    assert rig.play(0.3, BACK, **buttons).modes[-1] == Mode.GROUND


def test_every_move_goes_on_alike_from_a_stored_state():
    seen = set()
    for seed in range(4):
        world, spawn = clutter(Random(seed))
        twin_world = clutter(Random(seed))[0]
        hero, twin = Character(world, spawn, tuned(**ALL_ON)), Character(twin_world, spawn, tuned(**ALL_ON))
        intents = random_intents(Random(seed), 20)
        for tick in range(700):
            twin.restore(State.from_data(json.loads(json.dumps(hero.save().to_data()))))
            intent = next(intents)
            for each in hero, twin:
                if tick % 97 == 96:
                    each.push((1, 2, 0))
                each.world.step(1 / 60)
                seen.update(each.step(intent))
            assert (twin.position, twin.mode, twin.events) == (approx(hero.position), hero.mode, hero.events)
    assert seen >= {Event.DASH, Event.BONK, Event.SKID, Event.CROUCH_SLIDE, Event.AIR_JUMP, Event.MANTLE}


def test_the_moves_are_the_same_with_any_up():
    def play(turn):
        world, pose = World(), Pose.at((0, 0, 0), turn)
        for shape, place, _ in floor(), box(y=(4, 9), z=(0, 4)), box(y=(-9, -3), z=(0, 2.4)):
            world.add(shape, pose._replace(origin=pose.apply(place.origin)))
        hero = Character(world, pose.apply((0, 0, 0.01)), tuned(**ALL_ON), up=pose.z, forward=pose.y)
        intents, events = random_intents(Random(3), 20), []
        for _ in range(600):
            world.step(1 / 60)
            events += hero.step(next(intents))
        return events, pose.unapply(hero.position)

    (events, end), (turned_events, turned_end) = play((0, 0, 0)), play((30, 110, -40))
    assert (turned_events, turned_end) == (events, approx(end, abs=1e-3))
    assert Event.DASH in events


def test_a_damaged_memory_is_named():
    data = Rig(floor(), **ALL_ON).hero.save().to_data()
    assert {"dash", "wall_kick", "air_jump", "air", "swim", "jump_timers", "repeat_jump", "turn"} < data[
        "memory"
    ].keys()
    for name, memory in data["memory"].items():
        for key in memory:
            for damage in ("x", [1], float("nan")):
                with pytest.raises(ValueError, match=f"memory.{name}.{key} must be"):
                    State.from_data(data | {"memory": {name: {key: damage}}})
