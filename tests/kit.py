"""Small levels, and ways to play them."""

import json
import os
import pickle
import struct
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from controller import Intent
from game.config.schema import Config, Feel, changed
from game.files import toml_value
from game.level.reader import find_level, read_level
from game.playtest.route import follow_route
from game.sim.simulation import Simulation

ROOT = Path(__file__).parent.parent
FORWARD = Intent((0.0, 1.0))


def block(header, **values):
    return header + "\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items())


def solid(shape="box", **values):
    return block("[[solid]]", shape=shape, **values)


def slab(x, y, top=0, thickness=1, **more):
    """A box between these bounds."""
    size = [x[1] - x[0], y[1] - y[0], thickness]
    return solid(size=size, position=[sum(x) / 2, sum(y) / 2, top], anchor="top", **more)


SPAWN = block("[spawn]", position=[0, 0, 0.01])
FLOOR = slab((-20, 20), (-20, 20))


def between(first, second, **more):
    """A box by two opposite corners."""
    return solid(corners=[list(first), list(second)], **more)


def level_of(write, *blocks, spawn=SPAWN, name="level.toml"):
    return read_level(write(name, "\n".join([spawn, *blocks])))


def sampled(cases, usual):
    """Parameters for a costly test. Those that aren't `usual` are marked as long."""
    assert set(usual) <= set(cases)
    return [case if case in usual else pytest.param(case, marks=pytest.mark.long) for case in cases]


@cache
def shipped(name):
    return read_level(find_level(name))


@cache
def shipped_route(name, *, detours=False):
    """Many tests play one, and following it takes seconds, so the processes of a run share it."""
    path = Path(os.environ["SUREFOOT_TEST_RUN"], f"{name}-{detours}.pickle")
    if not path.exists():
        draft = path.with_name(f"{os.getpid()}")
        draft.write_bytes(pickle.dumps(follow_route(shipped(name), Feel(), detours=detours)))
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def tuned(**values):
    """A config with changes such as `move__speed=3`."""
    return changed(Config(), {key.replace("__", "."): value for key, value in values.items()})


def run(sim, seconds, intent=Intent()):  # noqa: B008
    """Returns the events."""
    events = []
    for _ in range(round(seconds / sim.dt)):
        sim.step(intent)
        events += sim.events
    return events


def start(write, *blocks, feel=None, **more):
    return Simulation(level_of(write, *blocks, **more), feel or Feel())


def event_times(sim, seconds, intent=Intent()):  # noqa: B008
    """When each kind of event first happened."""
    times = {}
    for _ in range(round(seconds / sim.dt)):
        times = dict.fromkeys(run(sim, sim.dt, intent), sim.world.time) | times
    return times


def glb(nodes, meshes, roots=(0,), **more):
    """A binary glTF file. Each mesh is a list of primitives, and each of those an array of triangles, Y up."""
    data, accessors, views, entries = b"", [], [], []
    for primitives in meshes:
        entries.append({"primitives": []})
        for triangles in primitives:
            points = np.asarray(triangles, "<f4").reshape(-1, 3)
            entry = {"attributes": {"POSITION": len(accessors)}} | ({"material": 0} if "materials" in more else {})
            entries[-1]["primitives"].append(entry)
            accessors.append({"bufferView": len(views), "componentType": 5126, "count": len(points), "type": "VEC3"})
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": points.nbytes})
            data += points.tobytes()
    header = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(roots)}], "nodes": nodes}
    header |= {"meshes": entries, "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}]}
    text = json.dumps(header | more).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def square(half, height=0):
    """Facing up, with Y up."""
    a, b, c, d = [(x * half, height, z * half) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return [(a, b, c), (a, c, d)]
