"""The bots use each move that the settings switch on: every obstacle here needs one, and stops a bot without it."""

import pytest

from controller import Flight
from game.config.schema import Feel
from game.playtest.finish import can_finish
from game.playtest.route import follow_route
from game.sim.reach import apex_of, jump_arc, time_to_land
from game.sim.simulation import Simulation
from tests.kit import block, level_of, sampled, slab, solid, tuned


def course(gap, rise, *more):
    end = 5 + gap
    way = block("[[route]]", to=[0, 3.5, 0]) + block("[[route]]", to=[0, end + 1, rise], do="jump")
    way += block("[[route]]", to=[0, end + 3, rise]) + block("[goal]", position=[0, end + 3, rise])
    return [slab((-2, 2), (-2, 5)), slab((-2, 2), (end, end + 5), rise, 1 + max(0, rise)), *more, way]


CHIMNEY = [slab((-2.5, -1.7), (1, 5), 7, 7), slab((1.7, 2.5), (1, 5), 7, 7)]
SLIDE = [
    slab((-2, 2), (-2, 2)),
    solid("ramp", size=[4, 20, 8], position=[0, 12, -8], rotation=[180, 0, 0], anchor="base"),
    slab((-2, 2), (22, 23), -8),
    slab((-2, 2), (33, 45), -8),
    block("[[route]]", to=[0, 34, -8], do="jump") + block("[goal]", position=[0, 34, -8]),
]
CASES = {
    "ledge grab": ("mantle", course(1, 2.7), {"climb__ledges": True}),
    "air jump up": ("air_jump", course(1, 4), {"jump__air_jumps": 2}),
    "air jump across": ("air_jump", course(11, 0), {"jump__air_jumps": 1}),
    "dash": ("dash", course(10.5, 0), {"dash__distance": 4}),
    "dash jump": ("dash", course(16, 0), {"dash__distance": 4, "dash__jump_speed": 1}),
    "wall kick": ("wall_kick", course(0, 6, *CHIMNEY), {"jump__wall_kick": 8}),
    "skid jump": ("skid", course(0, 2.7), {"skid__deceleration": 30, "skid__jump_height": 2.2}),
    "strafe jump": (
        "jump",
        course(8.3, 0),
        {"move__air_gain": True, "move__air_speed": 1.6, "move__air_acceleration": 120},
    ),
    "running jump": ("jump", course(2, 2.4), {"jump__run_lift": 0.4}),
}


def events_of(level, feel, intents):
    sim, events = Simulation(level, feel), set()
    for intent in intents:
        sim.step(intent)
        events.update(sim.events)
    return events


@pytest.mark.parametrize("case", CASES)
def test_the_routes_bot_uses_a_move_that_is_on(write, case):
    event, blocks, settings = CASES[case]
    level, feel = level_of(write, *blocks), tuned(**settings).feel
    assert events_of(level, feel, follow_route(level, feel, detours=False).intents) >= {event, "goal"}


@pytest.mark.parametrize("case", CASES)
def test_the_search_uses_a_move_that_is_on(write, case):
    event, blocks, settings = CASES[case]
    level, feel = level_of(write, *blocks), tuned(**settings).feel
    assert events_of(level, feel, can_finish(level, feel).intents) >= {event, "goal"}


def test_a_bot_slides_down_a_slope_for_a_longer_jump(write):
    level = level_of(write, *SLIDE)
    feel = tuned(crouch_slide__start_speed=5, crouch_slide__deceleration=1).feel
    assert events_of(level, feel, follow_route(level, feel, detours=False).intents) >= {"crouch_slide", "goal"}


@pytest.mark.parametrize("case", sampled([*CASES, "slide jump"], ["running jump"]))
def test_the_routes_bot_fails_without_the_move(write, case):
    """The two usual cases have no event of their own, so only this shows that the bot used their moves."""
    level = level_of(write, *CASES[case][1] if case in CASES else SLIDE)
    assert follow_route(level, Feel(), detours=False).failure


@pytest.mark.parametrize("upward", [12, 1, -1, -9])
def test_the_arithmetic_of_a_hanging_flight_is_the_controllers(upward):
    feel = tuned(jump__hang=0.3).feel
    flight = Flight.of(feel)
    assert flight.advance(upward, time_to_land(flight, upward, -2, 0.3), 0, 0.3)[0] == pytest.approx(-2)
    assert apex_of(flight, flight.take_off_speed, 0.3) == pytest.approx(feel.jump.height)
    assert jump_arc(feel, tap=False)[-1] == pytest.approx((feel.jump.duration, 0), abs=1e-9)
