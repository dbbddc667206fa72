"""What a controller tick costs, beside Panda3D's C++ `BulletCharacterControllerNode`: `python -m benchmarks.tick`.

The scenes that are compared take turns in short bursts, and are timed in CPU time, so that other work on the
machine slows both sides alike.
"""

from __future__ import annotations

import gc
import tracemalloc
from collections.abc import Callable
from itertools import count
from math import cos, radians, sin
from random import Random
from time import process_time

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import (
    BulletBoxShape,
    BulletCapsuleShape,
    BulletCharacterControllerNode,
    BulletCylinderShape,
    BulletRigidBodyNode,
    BulletShape,
    BulletWorld,
)
from panda3d.core import LVector3f, NodePath, TransformState

from controller import Box, Character, Intent, Mesh, Mode, Pose, Settings, Sphere, World
from controller.vec import Vec, direction, heading_of, length, scale, sub

Tick = Callable[[], object]

DT = 1 / 60
TICKS = 3000
_BURST = 100
_TURN = 0.75  # degrees a tick, which makes a circle of about 8 m radius
_WIDE_TURN = 0.1  # This makes one of 62 m, which is too long to come round to the same ground again.
_START = (8.0, 0.0, 0.05)
_SLAB = (60.0, 60.0, 1.0)


def _mesh_through(x: NDArray[np.float64], y: NDArray[np.float64], z: NDArray[np.float64]) -> Mesh:
    grid = np.stack([x, y, z], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return Mesh([np.stack((a, b, c), 2), np.stack((a, c, d), 2)])


def bumps(half: int = 20, cell: float = 1.0) -> Mesh:
    """A grid of triangles, with bumps a quarter of a cell deep."""
    x, y = np.meshgrid(*[np.arange(-half, half + cell / 2, cell)] * 2)
    return _mesh_through(x, y, np.random.default_rng(1).uniform(-cell / 4, 0, x.shape))


def boulder(radius: float) -> Mesh:
    """A lumpy ball of 4,000 triangles."""
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 46), np.linspace(0, np.pi, 46))
    reach = radius * (1 + 0.1 * np.sin(5 * around) * np.sin(7 * down))
    across = reach * np.sin(down)
    return _mesh_through(across * np.cos(around), across * np.sin(around), reach * np.cos(down))


def fluted_column(radius: float, height: float) -> Mesh:
    """A column of 4,000 triangles that each run its whole height, as turned and extruded furniture has."""
    around, z = np.meshgrid(np.linspace(0, 2 * np.pi, 2001), (0.0, height))
    reach = radius * (1 + 0.03 * np.sin(40 * around))
    return _mesh_through(reach * np.cos(around), reach * np.sin(around), z)


def _world_of(shape: Mesh | Box) -> World:
    world = World()
    world.add(shape, Pose.at((0, 0, -0.5 if isinstance(shape, Box) else 0)))
    return world


def bullet_world_of(shape: BulletShape, z: float) -> BulletWorld:
    bullet, floor = BulletWorld(), BulletRigidBodyNode("floor")
    floor.add_shape(shape)
    floor.set_transform(TransformState.make_pos((0, 0, z)))
    bullet.attach(floor)
    return bullet


def bullet_slab(size: Vec = _SLAB) -> BulletWorld:
    return bullet_world_of(BulletBoxShape(LVector3f(*size) / 2), -0.5)


def builtin_circling(bullet: BulletWorld, turn: float = _TURN) -> Tick:
    body, speed = Settings().body, Settings().move.speed
    node = BulletCharacterControllerNode(
        BulletCapsuleShape(body.radius, body.height - 2 * body.radius), 0.35, "built-in"
    )
    NodePath(node).set_pos(_START[0], _START[1], body.height / 2 + 0.05)
    bullet.set_gravity((0, 0, -9.81))
    bullet.attach(node)
    headings = count(0.0, radians(turn))

    def tick() -> None:
        heading = next(headings)
        node.set_linear_movement(LVector3f(-sin(heading) * speed, cos(heading) * speed, 0), False)
        bullet.do_physics(DT, 0)

    return tick


def _circling(world: World, turn: float = _TURN) -> Tick:
    hero, headings = Character(world, _START), count(0.0, turn)

    def tick() -> None:
        world.step(DT)
        hero.step(Intent((0.0, 1.0), next(headings)))
        assert hero.position[2] > -0.3

    return tick


def _climbing() -> Tick:
    """To and fro on a bumpy wall."""
    world = World()
    world.add(bumps(), Pose.at((0, 0, 0), (0, 90, 0)), climbable=True)
    hero, turns = Character(world, (4, -0.4, 0)), count(0.0, 0.01)

    def tick() -> None:
        turn = next(turns)
        world.step(DT)
        hero.step(Intent((-sin(turn), cos(turn)), climb=True))
        assert hero.mode is Mode.CLIMB

    return tick


def _falling() -> Tick:
    """At 70 m/s down a repeating shaft, brushing its wall, with a landing on bumps every 300 m."""
    world = World(period=(0, 0, 1000))
    world.add(bumps())
    for z in range(10, 400, 20):
        world.add(Box((10, 1, 20)), Pose.at((0, 1, z)))
    hero = Character(world)

    def tick() -> None:
        if hero.mode is Mode.GROUND:
            hero.teleport((0, 0, 300))
            hero.push((0, 0, -70))
        world.step(DT)
        hero.step(Intent((0.0, 1.0)))

    return tick


def _field(half: int) -> World:
    """Bumps, with a solid on every 16 square metres. The part that is walked is the same at any size."""
    world = _world_of(bumps(half))
    for x in range(-(half // 4) * 4, half, 4):
        for y in range(-(half // 4) * 4, half, 4):
            rng = Random(f"{x} {y}")
            shape = rng.choice((Box((1, 1, 0.3)), Sphere(0.2)))
            world.add(shape, Pose.at((x + rng.random(), y + rng.random(), -0.1), (rng.uniform(0, 90), 0, 0)))
    return world


def side_by_side(*ticks: Tick, total: int = TICKS) -> list[float]:
    """The mean cost of each, in seconds."""
    spent = [0.0] * len(ticks)
    for burst in range(-1, total // _BURST):  # The first only warms up.
        for i, tick in enumerate(ticks):
            start = process_time()
            for _ in range(_BURST):
                tick()
            spent[i] += (process_time() - start) * (burst >= 0)
            TransformState.garbage_collect()
    return [seconds / total for seconds in spent]


def each(tick: Tick, ticks: int = TICKS) -> NDArray[np.float64]:
    """The cost of each call, in seconds."""
    times = [process_time()]
    for _ in range(ticks):
        tick()
        times.append(process_time())
    return np.diff(times)


def builtin_tick_on_bumps() -> float:
    """What the built-in controller's tick costs on the bumpy grid, in seconds: the yardstick for other benchmarks."""
    return side_by_side(builtin_circling(bullet_world_of(bumps().bullet_shape, 0)))[0]


def _crowd(side: int) -> Tick:
    """A square of characters, 6 m apart, who each walk a small circle. One call steps one of them."""
    world = _world_of(Box((100, 100, 1)))
    crowd, turns = [Character(world, (6 * x - 30, 6 * y - 30, 0)) for x in range(side) for y in range(side)], count()

    def tick() -> None:
        number, member = divmod(next(turns), len(crowd))
        if not member:
            world.step(DT)
        crowd[member].step(Intent((0.0, 1.0), 9.0 * number))

    return tick


def _crossing(radius: float) -> Tick:
    """Thirty characters on a ring, who each walk to the opposite point. One call steps them all."""
    world, starts = _world_of(Box((200, 200, 1))), [scale(direction(12 * n), radius) for n in range(30)]
    crowd = {Character(world, start): scale(start, -1) for start in starts}

    def tick() -> None:
        world.step(DT)
        for hero, goal in crowd.items():
            way = sub(goal, hero.position)
            hero.step(Intent((0.0, 1.0), heading_of(way)) if length(way) > 0.5 else Intent())

    return tick


def _load(half: int) -> tuple[float, int]:
    """The seconds that a field takes to build, and the bytes of Python and numpy memory that it keeps."""
    gc.collect()
    start = process_time()
    _field(half)
    seconds = process_time() - start
    tracemalloc.start()
    world = _field(half)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del world
    return seconds, size


def report(what: str, ours: float, theirs: float, target: float | None, unit: str = "µs", per: float = 1e-6) -> None:
    verdict = "" if target is None else f"target {target:g}x: {'met' if ours <= target * theirs else 'MISSED'}"
    print(f"{what:<52}{ours / per:8.1f} /{theirs / per:7.1f} {unit:<3}{ours / theirs:6.2f}x  {verdict}", flush=True)


def main() -> None:
    builtin_bumps = builtin_circling(bullet_world_of(bumps().bullet_shape, 0))
    ours, theirs = side_by_side(_circling(_world_of(bumps())), builtin_bumps)
    report("Circle on bumps / built-in", ours, theirs, 1)
    ours, theirs = side_by_side(_circling(_world_of(Box(_SLAB))), builtin_circling(bullet_slab()))
    report("Circle on a box / built-in", ours, theirs, 1)
    wide = (300.0, 300.0, 1.0)
    ticks = _circling(_world_of(Box(wide)), _WIDE_TURN), builtin_circling(bullet_slab(wide), _WIDE_TURN)
    ours, theirs = side_by_side(*ticks)
    report("New ground on a box / built-in", ours, theirs, 1)

    for name, tick in ("Bumps", _circling(_world_of(bumps()))), ("Climbing", _climbing()), ("70 m/s falls", _falling()):
        worst = float(np.percentile(each(tick), 99))
        report(f"{name}, 99th percentile / built-in on bumps", worst, side_by_side(builtin_bumps, total=1000)[0], 5)

    ours, theirs = side_by_side(_crowd(10), _crowd(1), total=6000)
    report("One among 100 characters / one alone", ours, theirs, 2)

    jam, apart = _crossing(5), _crossing(60)
    ours, theirs = np.mean([(each(jam, 10), each(apart, 10)) for _ in range(15)][4:], (0, 2)) / 30  # They meet at 40.
    report("One of 30 characters in a jam / one of 30 apart", ours, theirs, 6)

    small, large = 32, 102
    ours, theirs = side_by_side(_circling(_field(large)), _circling(_field(small)))
    report("10 times the level: tick", ours, theirs, 1.2)
    (large_time, large_size), (small_time, small_size) = _load(large), _load(small)
    report("10 times the level: load time", large_time, small_time, None, "ms", 1e-3)
    report("10 times the level: memory", large_size, small_size, None, "MB", 1e6)

    disc = BulletCylinderShape(30, 1)
    for name, bullet, own in (
        ("box / our own box", bullet_slab(), Box(_SLAB)),
        ("cylinder / our own box", bullet_world_of(disc, -0.5), Box(_SLAB)),
        ("bumps / our own bumps", bullet_world_of(bumps().bullet_shape, 0), bumps()),
    ):
        ours, theirs = side_by_side(_circling(World(bullet)), _circling(_world_of(own)), total=600)
        report(f"A host game's {name}", ours, theirs, None)


if __name__ == "__main__":
    main()
