"""Random rooms in which every kind of part meets every other."""

from itertools import islice
from random import Random

import pytest

from controller import Pose
from game.config.schema import Feel
from game.playtest.oracle import Oracle
from game.playtest.watch import FaultWatcher, random_intents
from game.sim.recording import read_recording, recording_text
from game.sim.simulation import Order, Simulation
from tests.kit import between, block, sampled, solid, start, tuned

NAMES = "abcd"
MOVES = tuned(dash__distance=4, jump__air_jumps=1, jump__wall_kick=6, climb__ledges=True).feel


def room(rng):
    """Nothing in it may crush, since all that moves follows a switch and is told to wait."""

    def spot(low=0.0, high=0.0):
        x, y = rng.choice([(rng.uniform(2.2, 4), rng.uniform(-4, 4)), (rng.uniform(-4, 4), rng.uniform(2.2, 4))])
        return [x * rng.choice((-1, 1)), y * rng.choice((-1, 1)), rng.uniform(low, high)]

    def press(name):
        return {"name": name} | rng.choice([{"mode": "hold"}, {"mode": "toggle"}, {"seconds": 0.7}, {"seconds": 2}])

    def motion():
        way = rng.choice([[0, 0, 3], [0, 0, -2], [2, 0, 0], [0, -2, 1]])
        keys = {"path": [way], "speed": rng.choice((2, 6, 30)), "switch": rng.sample(NAMES, rng.choice((1, 1, 2)))}
        return keys | {"crush": False} | rng.choice([{}, {}, {"ease": True}, {"loop": True}, {"spin": 60}])

    def box(height, **keys):
        size, turn = [rng.uniform(0.3, 2), rng.uniform(0.3, 2), height], [rng.uniform(0, 90), 0, 0]
        return solid(size=size, position=spot(), anchor="base", rotation=turn, **keys)

    kinds = [{}, {"climbable": True}, {"belt": [3, 0, 0]}, {"bounce": 0.7}, {"crumble": {"after": 0.2, "back": 0.5}}]
    zones = [{"water": True, "current": [1, 0, 0]}, {"water": True}, {"wind": [5, 0, 40]}, {"wind": [20, 0, 0]}]
    blocks = [between((-6, -6, -1), (6, 6, 0)), between((-6, -6, 5), (6, 6, 6))]
    blocks += [solid(size=[12, 1, 7], position=[0, 5.5, 2], repeat={"count": 4, "turn": 90, "about": [0, 0, 0]})]
    blocks += [box(0.05, switch=press(name)) + box(2, switch=press(name), collide=False) for name in NAMES]
    blocks += [box(rng.choice((0.3, 1, 3)), motion=motion(), **rng.choice(kinds)) for _ in range(6)]
    blocks += [solid(size=[4, 4, 3], position=spot(0, 2), motion=motion(), **zone) for zone in rng.sample(zones, 2)]
    blocks += [
        box(0.3, deadly=True, collide=False),
        block("[[relay]]", when=["a", "b"], at_least=1, delay=0.3, switch=press("d")),
        block("[[key]]", position=spot(0.5, 1), switch="c"),
        block("[[checkpoint]]", position=[0.5, 0, 0], radius=0.2, heading=30),
        block("[[pad]]", position=spot(), target=spot(), height=2),
        block("[[teleporter]]", position=spot(), target=[0, 0.3, 0.5], heading=70, needs="b"),
    ]
    return "\n".join(blocks)


def orders(rng, ticks):
    return [Order(intent, respawn=rng.random() < 0.003) for intent in islice(random_intents(rng, 60), ticks)]


@pytest.mark.parametrize("seed", sampled(range(3), [0]))
def test_nothing_crushes_or_overlaps_and_every_stored_moment_goes_on_exactly(write, seed):
    rng = Random(seed)
    sim = start(write, room(rng), feel=rng.choice((Feel(), MOVES)))
    twin, watch = Simulation(sim.level, sim.feel), FaultWatcher(sim.hero, Oracle(sim.world, changing=True))
    for order in orders(rng, 600):
        before = sim.save()
        sim.play(order)
        assert "crush" not in sim.events
        watch.note_tick(sim, order.intent)
        if sim.events:
            text = recording_text(sim.feel, [order._replace(state=before)])
            twin.play(next(read_recording(write("moment.toml", text), Feel(), own_settings=False).orders()))
            assert (twin.save(), twin.events) == (sim.save(), sim.events)
    assert [fault for fault in watch.faults() if fault[1] != "shaking"] == []


@pytest.mark.parametrize("seed", sampled(range(2), [0]))
def test_a_room_plays_alike_inside_two_turned_includes(write, seed):
    rng = Random(seed)
    plain = start(write, room(rng), name="room.toml")
    write("wing.toml", block("[[include]]", file="room.toml", position=[20, 0, 3], heading=25, shared="a"))
    frame = Pose.at((-7, 9, 1), (40, 0, 0)).holding(Pose.at((20, 0, 3), (25, 0, 0)))
    spawn = block("[spawn]", position=frame.apply(plain.level.spawn.position), heading=65)
    turned = start(write, block("[[include]]", file="wing.toml", position=[-7, 9, 1], heading=40), spawn=spawn)
    for order in orders(rng, 400):
        plain.play(order)
        turned.play(order._replace(intent=order.intent._replace(heading=order.intent.heading + 65)))
        assert turned.events == plain.events
        assert frame.unapply(turned.hero.position) == pytest.approx(plain.hero.position, abs=0.01)
