"""Where moves meet each other, a game's own moves, and what a level does to the body."""

import json
import pickle
from dataclasses import dataclass
from math import cos, radians, sin
from random import Random

import numpy as np
import pytest
from pytest import approx

from controller import (
    Action,
    Character,
    Event,
    Intent,
    Jump,
    Mode,
    MovementMode,
    Pose,
    Settings,
    Sphere,
    State,
    World,
    vec,
)
from controller.modes.built_in import built_in
from game.playtest.watch import random_intents

from .rig import BACK, JUMP, RADIUS, SPEED, Rig, box, floor, grade, part, ramp, section, stairs, tuned
from .test_moves import ALL_ON, DASH

KICK = {"jump__wall_kick": 6}


class Glide(MovementMode):
    name = "glide"

    def __init__(self, allows=None):
        self.allows = allows

    def act(self, context):
        if context.mode == "air" and context.pressed("glide"):
            context.change_mode(self.name)

    def next_mode(self, context):
        return "ground" if context.motor.grounded else None

    def step(self, context):
        x, y, z = context.motor.velocity
        context.motor.velocity = (x, y, max(-4, z - 20 * context.dt))
        context.motor.move_through_air(vec.scale(context.motor.velocity, context.dt))


def gliding(allows=None, height=3, **changes):
    rig = Rig(floor(), at=(0, 0, height), settle=0, **changes)
    rig.hero.add(Glide(allows))
    rig.play(0.1, buttons=("glide",))
    assert rig.hero.mode == "glide"
    return rig


def test_a_games_own_mode_lands_bounces_and_is_blown():
    assert gliding().play(1.5).events == [Event.LAND]
    bouncing = gliding()
    bouncing.solids[0].bounce = 0.8
    bouncing.play(2, until=lambda: bouncing.hero.events)
    assert (bouncing.hero.events, bouncing.hero.velocity[2]) == ((Event.LAND, Event.BOUNCE), approx(3.2))
    blown = gliding(height=20)
    blown.hero.wind = (4, 0, 0)
    assert blown.play(1).x[-1] == approx(2)


@pytest.mark.parametrize(("allows", "events"), [(None, []), ({"dash"}, ["dash"]), ({"air_jump"}, ["jump", "air_jump"])])
def test_a_mode_is_interrupted_only_by_what_it_allows(allows, events):
    assert gliding(allows, jump__air_jumps=1, **DASH).play(0.1, jump=True, dash=True).events == events


@pytest.mark.parametrize("refills", [False, True])
def test_a_mode_says_whether_air_moves_are_given_back(refills):
    rig = gliding({"air_jump", "refill"} if refills else {"air_jump"}, height=20, jump__air_jumps=1)
    assert Event.AIR_JUMP in rig.play(0.1, jump=True).events
    rig.play(0.5, buttons=("glide",))
    assert (Event.AIR_JUMP in rig.play(0.1, jump=True).events) == refills


def test_a_games_own_jump_replaces_the_built_in_one_and_leaves_the_others():
    class Hop(Action):
        name = "jump"

        def act(self, context):
            if context.pressed("jump") and context.motor.grounded:
                context.motor.push((0, 0, 5))

    rig = Rig(floor(), jump__air_jumps=1)
    rig.hero.add(Hop())
    run = rig.play(0.25, jump=True)
    assert (run.events, run.rise) == ([], approx(5**2 / 2 / rig.hero.flight.rise_gravity, abs=0.01))
    rig.play(1 / 60)
    assert rig.play(0.6, jump=True).rise == approx(JUMP, abs=0.01)


def test_a_games_own_mode_can_start_a_normal_jump():
    class Springboard(Glide):
        def step(self, context):
            jump = context.action("jump", Jump)
            if jump.wanted:
                jump.start(context)

    rig = Rig(floor(), at=(0, 0, 3), settle=0)
    rig.hero.add(Springboard())
    rig.play(0.1, buttons=("glide",))
    assert rig.play(0.5, jump=True).rise == approx(JUMP, abs=0.01)


@dataclass
class Count:
    ticks: int = 0


@pytest.mark.parametrize("replaced", [built_in()[0], *built_in()[1]], ids=lambda action: str(action.name))
def test_any_built_in_move_can_be_replaced_and_restored(replaced):
    class Own(MovementMode if isinstance(replaced, MovementMode) else Action):
        name = str(replaced.name)

        def __init__(self):
            self.memory = Count()

        def act(self, context):
            self.memory.ticks += 1
            if isinstance(self, MovementMode) and self.memory.ticks % 50 == 0:
                context.change_mode(self.name)

        def step(self, context):
            context.motor.velocity = (0, 1, -1)
            context.motor.move_through_air(vec.scale((0, 1, -1), context.dt))
            if self.memory.ticks % 50 > 9:
                context.change_mode("ground" if context.motor.grounded else "air")

    def make():
        rig = Rig(floor(), box(y=(2, 9), z=(0, 2.2), climbable=True), settle=0, **ALL_ON)
        rig.hero.add(Own())
        return rig.hero

    hero, twin, intents = make(), make(), random_intents(Random(5), 20)
    for _ in range(130):
        twin.restore(State.from_data(json.loads(json.dumps(hero.save().to_data()))))
        intent = next(intents)._replace(heading=0)
        for each in hero, twin:
            each.world.step(1 / 60)
            each.step(intent)
        assert twin.save() == hero.save()


def test_a_move_aims_takes_analog_input_and_remembers_a_solid():
    @dataclass
    class Line:
        solid: int | None = None

    class Hook(Action):
        name = "hook"

        def __init__(self):
            self.memory = Line()

        def act(self, context):
            motor = context.motor
            if context.pressed("fire") and (
                hit := motor.ray(vec.along(motor.position, vec.Z, 1), vec.scale(context.aim, 30))
            ):
                self.memory.solid = hit[1].solid.id
            if solid := context.world.solids.get(self.memory.solid):
                pull = context.intent.amount("reel") - context.last_intent.amount("reel") / 2
                motor.push(vec.scale(vec.unit(vec.sub(solid.pose_at(context.time).origin, motor.position)), 2 * pull))

    rig = Rig(floor(), box((-1, 1), (8, 10), (9, 11), velocity=(1, 0, 0)))
    rig.hero.add(hook := Hook())
    held = {"pitch": 45, "buttons": ("fire",), "analog": (("reel", 0.8),)}
    rig.play(0.1, **held)
    assert hook.memory.solid == rig.solids[1].id
    time, state = rig.world.time, rig.hero.save()
    first = rig.play(0.5, **held)
    assert first.rise > 1
    for copy in (pickle.loads(pickle.dumps(state)), State.from_data(json.loads(json.dumps(state.to_data())))):
        assert (copy, hash(copy)) == (state, hash(state))
        rig.world.time = time
        rig.hero.restore(copy)
        assert rig.play(0.5, **held).path.tolist() == first.path.tolist()


@pytest.mark.parametrize("start", ["belt", "lift", "air", "dash", "jump"])
def test_a_launch_flies_true_and_gives_the_air_moves_back(start):
    feel = {"jump__hang": 0.3, "move__air_drag": 1, "move__air_deceleration": 20, "jump__air_jumps": 1} | DASH
    rig = Rig(box(velocity=(2, 0, 0.5) if start == "lift" else None), **feel)
    rig.solids[0].surface_velocity = (3 * (start == "belt"), 0, 0)
    rig.play(0.2, jump=start in ("air", "jump"))
    if start == "air":
        rig.play(0.05)
        assert rig.play(0.3, jump=True, dash=True).events == [Event.DASH]
        rig.play(0.05)
        assert Event.AIR_JUMP in rig.play(0.05, jump=True).events
    rig.play(0.05, dash=start == "dash", jump=start in ("air", "jump"))
    rig.hero.launch((0, 5, 16))
    run = rig.play(0.7, jump=start == "air")
    assert run.path[-1] - run.path[0] == approx((0, 3.5, rig.hero.flight.advance(16, 0.7)[0]), abs=1e-6)
    rig.play(1 / 60)
    assert rig.play(1 / 60, jump=True).events + rig.play(1 / 60, dash=True).events == ["jump", "air_jump", "dash"]


def test_a_wall_kick_keeps_a_faster_rise_and_letting_go_takes_nothing_from_it():
    rig = Rig(floor(), box(y=(0.4, 9), z=(0, 30)), **KICK)
    rig.hero.push((0, 0, 20))
    rig.play(0.1)
    assert Event.WALL_KICK in rig.play(0.05, jump=True).events
    assert rig.play(1.5).z.max() == approx(20**2 / 2 / rig.hero.flight.rise_gravity, abs=0.01)


@pytest.mark.parametrize("mesh", [False, True])
def test_a_riser_is_no_wall_to_kick(mesh):
    rig, events = Rig(*stairs(0.33, 0.3, 30, mesh), **KICK), []
    rig.walk(0.4)
    for _ in range(8):
        events += rig.walk(0.15, jump=True).events + rig.walk(0.05).events
    assert Event.WALL_KICK not in events
    assert rig.z > 4


@pytest.mark.parametrize(("lean", "kickable", "kicks"), [(0, True, 1), (0, False, 0), (40, True, 1), (50, True, 0)])
def test_a_kick_needs_a_wall_that_allows_it_and_overhangs_by_under_45_degrees(lean, kickable, kicks):
    head = np.array((0, 0, 11.35)) + 0.4 * np.array((0, cos(radians(lean)), sin(radians(lean))))
    along = np.array((0, -sin(radians(lean)), cos(radians(lean))))
    rig = Rig(section((head - 9 * along)[1:], (head + 9 * along)[1:]), at=(0, 0, 10), settle=0, **KICK)
    rig.solids[0].kickable = kickable
    assert rig.play(1 / 60, jump=True).events.count(Event.WALL_KICK) == kicks


@pytest.mark.parametrize("grabbable", [True, False])
def test_a_solid_can_refuse_ledge_grabs(grabbable):
    rig = Rig(floor(), box(y=(0.5, 9), z=(0, 2.5)), climb__ledges=True)
    rig.solids[1].grabbable = grabbable
    assert (Event.MANTLE in rig.walk(1, jump=True).events) == grabbable


@pytest.mark.parametrize("keep", [1, 0.5])
@pytest.mark.parametrize("carrier", ["belt", "platform"])
def test_a_body_that_a_wall_holds_still_has_no_speed_to_keep(carrier, keep):
    def jump_back(speed):
        deck = box(velocity=(0, speed, 0) if carrier == "platform" and speed else None)
        rig = Rig(deck, box(y=(RADIUS + 0.001, 3), z=(0.05, 5)), platform__keep_velocity=keep)
        rig.solids[0].surface_velocity = (0, speed * (carrier == "belt"), 0)
        rig.play(0.5)
        return rig.play(0.6, BACK, jump=True).y[-1]

    assert jump_back(4) == approx(jump_back(0), abs=0.02)


def test_an_updraft_that_lifts_a_standing_body_stops_a_falling_one():
    rig = Rig(floor(), at=(0, 0, 20), settle=0, jump__fall_gravity=2)
    rig.hero.wind = (0, 0, rig.hero.flight.rise_gravity + 4)
    rig.hero.push((0, 0, -2))
    assert rig.play(1).z.min() == approx(19.5, abs=0.001)


@pytest.mark.parametrize("rate", [30, 240])
@pytest.mark.parametrize(
    ("lip", "roof", "passes"), [(0.15, 9, True), (0.34, 9, True), (0.4, 9, False), (0.3, 1.9, False)]
)
def test_a_dash_goes_over_a_lip_that_is_a_step(lip, roof, passes, rate):
    rig = Rig(box(y=(-9, 0.5)), box(y=(2.5, 30), z=(-1, lip)), box(z=(roof, 10)), rate=rate, **DASH)
    run = rig.play(0.25, dash=True)
    assert (run.y[-1] == approx(4, abs=0.01), Event.BONK in run.events) == (passes, not passes)


def test_a_dash_ends_the_jump_so_that_letting_go_cuts_no_later_rise():
    class Boost(Action):
        name = "boost"

        def act(self, context):
            if context.pressed("boost"):
                context.motor.velocity = (0, 0, 8)

    rig = Rig(floor(), **DASH)
    rig.hero.add(Boost())
    rig.play(1 / 60, jump=True)
    rig.play(0.22, jump=True, dash=True)
    assert rig.play(0.5, buttons=("boost",)).rise == approx(8**2 / 2 / rig.hero.flight.rise_gravity, abs=0.01)


@pytest.mark.parametrize(("stick", "skids"), [(0.45, False), (0.55, True)])
def test_a_skid_needs_half_the_running_speed(stick, skids):
    rig = Rig(floor(), skid__deceleration=15)
    rig.play(0.5, (0, stick))
    assert (Event.SKID in rig.play(0.2, BACK).events) == skids


def test_a_body_at_rest_stays_on_its_spot_of_a_spinning_planet():
    rig = Rig(part(Sphere(8), spin=30, axis=vec.unit((1, 0, 1))), at=(0, 0, 8.01))

    def upright():
        rig.hero.up = rig.hero.position

    rig.play(1, each=upright, watch=False)
    spot = rig.aboard()
    assert rig.play(8, each=upright, watch=False).grounded
    assert rig.aboard() == approx(spot, abs=0.002)


@pytest.mark.parametrize("surf", [False, True])
def test_a_surfer_keeps_speed_and_height_along_a_steep_ramp(surf):
    quake = {"move__air_acceleration": 80, "move__air_speed": 0.76, "move__air_gain": True, "jump__gravity": 20}
    bank = section((-10, -10 * grade(55)), (10, 10 * grade(55)), width=99)
    rig = Rig(bank, at=(0, -0.5, 0), settle=0, slope__surf=surf, jump__fall_gravity=1, **quake)
    rig.hero.push((15, 0, 0))
    run = rig.walk(1)
    assert (run.modes[-1], run.velocities[-1, 0]) == (Mode.SLIDE, approx(15))
    assert (run.z[-1] > -0.3) == surf
    rig.hero.motor.velocity = (0, 12, 0)
    assert (rig.play(0.3).rise > 0.5) == surf


@pytest.mark.parametrize(
    ("slip", "friction", "angle", "slides"), [(1, 0.1, 20, 1), (0, 0.1, 20, 0), (1, 0.1, 5, 0), (1, 1, 44, 0)]
)
def test_a_standing_body_slides_down_ice(slip, friction, angle, slides):
    rig = Rig(ramp(angle), at=(0, 20, 18 * grade(angle) + 0.3), slope__slip=bool(slip))
    rig.solids[0].friction = friction
    run = rig.play(1)
    pull = rig.hero.flight.fall_gravity * (sin(radians(angle)) - friction * cos(radians(angle)))
    assert run.grounded
    assert run.speeds.sum() / 60 == approx(slides * pull / 2, abs=1e-4)


def test_an_intent_can_give_the_velocity_and_the_facing():
    rig = Rig(ramp(20), slope__uphill_speed=0.5, **DASH)
    for wanted in (1.2, 3 * SPEED):
        run = rig.play(0.5, velocity=(0, wanted, 0), facing=100, sprint=True)
        assert (run.speeds[-1], rig.hero.facing) == (approx(wanted), 100)
    assert set(rig.play(0.3, BACK, facing=100, dash=True).facings) == {100}
    rig.play(0.5, velocity=(0, 0, 0), facing=-20)
    assert (rig.hero.velocity, rig.hero.facing) == ((0, 0, 0), -20)
    rig.play(0.3, velocity=(9, 0, 0), jump=True)
    assert rig.hero.velocity[0] > SPEED


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"velocity": (0, np.nan, 0)}, "velocity"),
        ({"facing": np.inf}, "facing"),
        ({"analog": (("reel", np.nan),)}, "reel"),
    ],
)
def test_a_control_that_is_not_finite_is_named(given, words):
    with pytest.raises(ValueError, match=words):
        Rig(floor()).play(0.1, **given)


@pytest.mark.parametrize("factor", [0.25, 3])
def test_scaled_settings_give_the_scaled_run(factor):
    def play(k):
        world = World()
        for x, y, z in (((-9, 9), (-9, 40), (-1, 0)), ((-9, 9), (2, 40), (0, 0.3)), ((-9, 9), (6, 40), (0, 1.5))):
            world.add(*box(*np.multiply((x, y, z), k))[:2])
        hero = Character(world, (0, 0, 0), tuned(Settings(), **DASH).scaled(k))
        for tick in range(120):
            world.step(1 / 60)
            hero.step(Intent((0, 1), jump=40 < tick < 70, dash=tick > 100))
        return np.divide(hero.position, k)

    assert play(factor) == approx(play(1), abs=0.05)
    assert play(1)[2] > 1.5
    with pytest.raises(ValueError, match=r"scaled by 20, body\.radius is 7"):
        Settings().scaled(20)


def test_a_state_finds_its_lift_whoever_else_has_joined():
    def game(others):
        world = World()
        hero, *_ = (Character(world, (9 * i, 0, 2.3)) for i in range(1 + others))
        for way in ((0, -3, 0), (0, 0, 3)):
            world.add(Sphere(2), lambda t, way=way: Pose.at(vec.along((0, 10 * way[2], 0), way, t)))
        return hero

    server, client = game(1), game(0)
    for heroes in ([server], [server, client]):
        client.world.time = server.world.time
        client.restore(server.save())
        for hero in heroes * 30:
            hero.world.step(1 / 60)
            hero.step(Intent())
    assert client.position == server.position
    assert server.support.moves
