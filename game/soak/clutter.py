"""Random worlds, settings and play, for soaking the controller. The same seed gives the same result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from math import cos, dist, exp, hypot, log, pi, sin
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from controller import Box, Capsule, Character, Cylinder, Hull, Mesh, Pose, Settings, Shape, Sphere, World
from controller.vec import ZERO, Vec, Z, along, length, scale, unit, vec

_HALF = 12.0  # of the yard's width
_CLEARING = 2.2  # round the spawn: room for the widest body
_WIND_RADIUS, _PAD_RADIUS = 4.0, 1.0
_WEDGE_FACES = [(0, 1, 2), (0, 2, 3), (0, 1, 5), (0, 5, 4), (2, 3, 4), (2, 4, 5), (0, 3, 4), (1, 2, 5)]
# These are off at their defaults, so no factor would switch them on. Each has a usual value for when it is on.
_SWITCHED_ON: dict[str, dict[str, Any]] = {
    "move": {"air_speed": 1.5, "air_gain": True, "air_deceleration": 15.0, "friction": 4.0, "follow_facing": True},
    "jump": {
        "gravity": 20.0,
        "air_jumps": 2,
        "hang": 0.5,
        "repeat": True,
        "wall_kick": 7.0,
        "run_lift": 0.25,
        "boost": 1.5,
    },
    "slope": {"surf": True, "slip": True},
    "climb": {"ledges": True},
    "dash": {"distance": 4.0, "exit_speed": 0.5},
    "skid": {"deceleration": 30.0},
    "crouch_slide": {"start_speed": 4.0},
}


def clutter(rng: Random) -> tuple[World, Vec]:
    """A yard full of solids of every shape, and a place in it where a body of any size is free.

    The yard is fenced, or it repeats. A body can still get out over the fence, and then falls for ever.
    """
    period = vec(size * (rng.random() < 0.15) for size in (2 * _HALF, 2 * _HALF, 60.0))
    world = World(period=period)
    _lay_floor(rng, world, holed=bool(period[2]))
    for axis in (0, 1):
        for side in () if period[axis] else (-1, 1):
            place = Pose.at((0, side * _HALF, 6) if axis else (side * _HALF, 0, 6), (90 * axis, 0, 0))
            world.add(Box((rng.choice((0.02, 0.5)), 2 * _HALF, 16)), place, climbable=rng.random() < 0.3)
    moving_share = rng.choice((0.0, 0.1, 0.3))
    for _ in range(rng.randint(20, 70)):
        _scatter(rng, world, moves=rng.random() < moving_share)
    return world, (0.0, 0.0, 0.02)


def _lay_floor(rng: Random, world: World, *, holed: bool) -> None:
    kind = rng.choice(("slab", "tiles", "terrain", "scan"))
    if kind == "tiles" or holed:
        crack = rng.choice((0.0, 0.0, 0.05, 0.2))
        for x in range(-3, 3):
            for y in range(-3, 3):
                if not holed or max(abs(x + 0.5), abs(y + 0.5)) < 1 or rng.random() < 0.8:
                    sunk = rng.choice((0.0, 0.0, rng.uniform(0, 0.5)))
                    world.add(Box((4 - crack, 4 - crack, 1)), Pose.at((4 * x + 2, 4 * y + 2, -0.5 - sunk)))
    elif kind == "slab":
        world.add(Box((2 * _HALF, 2 * _HALF, 0.1)), Pose.at((0, 0, -0.05)))
    elif kind == "scan":
        world.add(Box((2 * _HALF, 2 * _HALF, 0.1)), Pose.at((0, 0, -0.35)))
        world.add(_scan(rng, 4.0, 0.3))
    else:
        world.add(_sheet(rng, _HALF, rng.choice((12, 24, 40)), rng.choice((0.1, 0.4, 1.3))))


def _grid_mesh(x: NDArray[np.float64], y: NDArray[np.float64], z: NDArray[np.float64]) -> Mesh:
    grid = np.stack([x, y, z], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return Mesh([np.stack((a, b, c), 2), np.stack((a, c, d), 2)])


def _scan(rng: Random, half: float, depth: float) -> Mesh:
    """A square of small triangles under Z = 0, with waves or terraces, and with noise."""
    x, y = np.meshgrid(*[np.arange(-half, half, rng.choice((0.05, 0.08, 0.15)))] * 2)
    waves = (1 + np.sin(x * rng.uniform(0.5, 4)) * np.cos(y * rng.uniform(0.5, 4))) / 2
    noise = np.random.RandomState(rng.getrandbits(32)).random_sample(x.shape) * rng.choice((0, 0.003, 0.03))
    return _grid_mesh(x, y, -depth * rng.choice((waves, np.round(2 * waves) / 2)) - noise)


def _boulder(rng: Random, size: Vec) -> Mesh:
    """A closed, lumpy prop of some thousands of triangles."""
    rings = rng.randint(20, 45)
    around, down = np.meshgrid(np.linspace(0, 2 * pi, rings + 1), np.linspace(0, pi, rings + 1))
    reach = (1 + rng.uniform(0, 0.25) * np.sin(rng.randint(2, 7) * around) * np.sin(rng.randint(2, 7) * down)) / 4
    across = reach * np.sin(down)
    return _grid_mesh(
        size[0] * across * np.cos(around), size[1] * across * np.sin(around), size[2] * reach * np.cos(down)
    )


def _gully(rng: Random, length: float) -> Mesh:
    """Two steep banks, whose crease rises through Z = 0."""
    x, y = np.meshgrid((-1.0, 0.0, 1.0), np.linspace(-length, length, rng.choice((2, 4))))
    banks = np.where(x < 0, -x * rng.uniform(1, 3), x * rng.uniform(1, 3))
    return _grid_mesh(x, y, banks + y * rng.uniform(0, 0.8))


def _sheet(rng: Random, half: float, cells: int, depth: float) -> Mesh:
    """A square of bumps that lie under Z = 0."""
    x, y = np.meshgrid(*[np.linspace(-half, half, cells + 1)] * 2)
    return _grid_mesh(x, y, np.reshape([-depth * rng.random() for _ in range(x.size)], x.shape))


def _shape(rng: Random) -> Shape:
    x, y, z = (rng.uniform(0.2, 4) for _ in range(3))
    match rng.randrange(12):
        case 0:
            return Sphere(x / 2)
        case 1:
            return Capsule(x / 4, x / 2 + z)
        case 2:
            return Cylinder(x / 2, z, rng.choice((None, None, 0.0, y / 2)))
        case 3:
            corners = np.array([(-1, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1), (-1, 1, 1), (1, 1, 1)])
            return Hull((corners * (x, y, z) / 2)[_WEDGE_FACES])
        case 4:
            return _sheet(rng, x / 2 + 0.5, rng.randint(1, 4), rng.random())
        case 5:
            return Box((x + 1, y + 1, rng.choice((0.01, 0.1, 0.6))))
        case 6:
            return _boulder(rng, (x, y, z))
        case 7:
            return _scan(rng, x / 4 + 0.5, z / 4)
        case 8:
            return _gully(rng, y / 2 + 0.5)
        case _:
            return Box((x, y, z))


def _scatter(rng: Random, world: World, *, moves: bool) -> None:
    shape = _shape(rng)
    origin = (rng.uniform(-_HALF, _HALF), rng.uniform(-_HALF, _HALF), rng.choice((0, rng.uniform(-0.5, 4))))
    tilt = rng.choice((0, 0, 15, 90))
    pose = Pose.at(origin, (rng.uniform(-180, 180), rng.uniform(-tilt, tilt), rng.uniform(-tilt, tilt)))
    climbable = rng.random() < 0.5
    if hypot(origin[0], origin[1]) < _CLEARING + length(shape.extent):
        return
    if not moves:
        world.add(shape, pose, climbable=climbable)
        return
    way = scale(rng.choice((Z, _direction(rng, 0), _direction(rng, 1))), rng.choice((0, rng.uniform(1, 8))))
    seconds = rng.uniform(0.6, 6)
    axis, spin = rng.choice((Z, _direction(rng, 1))), rng.choice((0, rng.uniform(-150, 150)))
    eased = rng.random() < 0.5

    def motion(time: float) -> Pose:
        share = (1 - cos(pi * time / seconds)) / 2 if eased else 1 - abs(time / seconds % 2 - 1)
        return pose.turned(axis, spin * time).moved(scale(way, share))

    world.add(shape, motion, travel=rng.choice((None, length(way))), climbable=climbable)


def _direction(rng: Random, steepness: float) -> Vec:
    way = unit((rng.gauss(0, 1), rng.gauss(0, 1), rng.gauss(0, steepness)))
    return Z if way == ZERO else way


def furnish(rng: Random, world: World) -> Callable[[Character], None]:
    """Add ice, belts, trampolines and water to a yard. Call the result before each tick, for its wind and its pads."""
    share = rng.choice((0.0, 0.15, 0.4))
    for solid in world.solids.values():
        solid.friction = rng.choice((0.0, 0.1, 0.5, 3.0)) if rng.random() < share else 1.0
        solid.bounce = rng.uniform(0.3, 1) if rng.random() < share / 2 else 0.0
        if rng.random() < share:
            solid.surface_velocity = scale(_direction(rng, rng.choice((0, 1))), rng.choice((2, 6, 20)))

    def place(height: float) -> Vec:
        return rng.uniform(-_HALF, _HALF) / 2, rng.uniform(-_HALF, _HALF) / 2, rng.uniform(0, height)

    for _ in range(rng.choice((0, 0, 1, 3))):
        size = (rng.uniform(3, 24), rng.uniform(3, 24), rng.uniform(1, 8))
        shape = rng.choice((Box(size), Box(size), Sphere(size[2]), Cylinder(size[0] / 2, size[2])))
        pose, tide = Pose.at(place(2), (rng.uniform(0, 90), rng.choice((0, 0, 20)), 0)), rng.choice((0.0, 0.0, 1.5))
        current = scale(_direction(rng, rng.choice((0, 1))), rng.choice((0, 0, 2, 12)))
        world.add_water(shape, partial(_on_the_tide, pose, tide) if tide else pose, travel=tide, current=current)
    winds = [(place(3), scale(_direction(rng, 2), rng.choice((10, 40, 150)))) for _ in range(rng.choice((0, 1, 4)))]
    pads = [(place(1), along(_direction(rng, 0.5), Z, rng.random())) for _ in range(rng.choice((0, 3, 12)))]
    speed = rng.choice((6, 15, 50))

    def act_on(hero: Character) -> None:
        hero.wind = next((wind for centre, wind in winds if dist(centre, hero.position) < _WIND_RADIUS), ZERO)
        for centre, way in pads:
            if dist(centre, hero.position) < _PAD_RADIUS:
                hero.launch(scale(way, speed))

    return act_on


def _on_the_tide(pose: Pose, height: float, time: float) -> Pose:
    return pose.moved(scale(Z, height * sin(time)))


def random_settings(rng: Random) -> Settings:
    """Legal settings: mostly within a factor of two of the defaults, and now and then anywhere in their range."""
    defaults, wild = Settings(), rng.choice((0.0, 0.0, 0.05, 0.3))
    groups, share_on = {}, rng.choice((0.0, 0.3, 0.8))
    for group in fields(defaults):
        usual = getattr(defaults, group.name)
        moves = _SWITCHED_ON.get(group.name, {})
        usual = replace(usual, **{name: value for name, value in moves.items() if rng.random() < share_on})
        values = {
            entry.name: _vary(rng, getattr(usual, entry.name), entry.metadata["about"], wild) for entry in fields(usual)
        }
        if group.name == "body":
            values["height"] = max(values["height"], 2 * values["radius"])
        if group.name == "jump" and values["gravity"] is not None:  # A file can hold only one of the two.
            values["distance"] = None
        groups[group.name] = replace(usual, **values)
    return Settings(**groups)


def _vary(rng: Random, default: Any, about: Any, wild: float) -> Any:
    if isinstance(default, bool):
        return default if rng.random() < 0.85 else not default
    if rng.random() < wild:
        spread = exp(rng.uniform(log(max(about.low, about.high / 1000)), log(about.high)))
        value = rng.choice((about.low, about.high, spread, spread))
    elif default is None or rng.random() < 0.4:
        return default
    else:
        value = default * 2 ** rng.uniform(-1, 1)
    value = min(about.high, max(about.low, value))
    return round(value) if isinstance(default, int) else value
