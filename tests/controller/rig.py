"""Builds small worlds, and plays a character in them with the oracle watching."""

from dataclasses import replace
from math import radians, tan

import numpy as np

from controller import Box, Character, Event, Intent, Mesh, Mode, Pose, Settings, World
from controller.vec import ZERO, Z, scale, vec
from game.playtest.oracle import Oracle

FORWARD, BACK, LEFT, RIGHT, STAND = (0, 1), (0, -1), (-1, 0), (1, 0), (0, 0)
SPEED, RADIUS, HEIGHT, JUMP = 5.0, 0.35, 1.7, 1.5


def tuned(base=None, **changes):
    """Settings with changes such as `move__speed=3`."""
    settings = base or PLAIN
    for key, value in changes.items():
        group, name = key.split("__")
        settings = replace(settings, **{group: replace(getattr(settings, group), **{name: value})})
    return settings


PLAIN = tuned(Settings(), move__speed=SPEED, move__wall_slide=0, slope__uphill_speed=1, climb__speed=2)


def grade(angle):
    return tan(radians(angle))


def part(shape, at=ZERO, hpr=ZERO, *, velocity=None, spin=0, axis=Z, until=1e9, climbable=False):
    """A solid for a `Rig`. With a velocity or a spin it moves, and stops at the time `until`."""
    pose = Pose.at(vec(at), vec(hpr))

    def motion(time):
        time = min(time, until)
        return pose.turned(axis, spin * time).moved(scale(velocity or ZERO, time))

    return shape, motion if velocity or spin else pose, climbable


def box(x=(-30, 30), y=(-30, 30), z=(-1, 0), *, mesh=False, **more):
    """An upright box between these bounds, or the same thing made of triangles."""
    low, high = np.array([x, y, z], float).T
    if not mesh:
        return part(Box(vec(high - low)), (low + high) / 2, **more)
    ring = np.array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)])
    faces = np.array([np.roll(ring * side, turn, 1) for side in (1, -1) for turn in range(3)])
    return part(Mesh(faces[:, [0, 1, 2, 0, 2, 3]] * (high - low) / 2), (low + high) / 2, **more)


def floor():
    return box()


def surface(points):
    """The triangles through a grid of points."""
    points = np.asarray(points, float)
    quads = np.stack([points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]], 2)
    return Mesh(quads[:, :, [0, 1, 2, 0, 2, 3]])


def section(*points, width=30, **more):
    """A mesh that has this outline of (y, z) points at every x."""
    return part(surface([[(x, y, z) for x in (-width, width)] for y, z in points]), **more)


def heights(height, half=12, cell=1.0, **more):
    marks = np.arange(-half, half + cell / 2, cell)
    return part(surface([[(x, y, height(x, y)) for x in marks] for y in marks]), **more)


def ramp(angle, **more):
    """Level ground that turns into a slope at y = 2."""
    return section((-30, 0), (2, 0), (22, 20 * grade(angle)), **more)


def stairs(rise, tread, count=8, mesh=False):
    if mesh:
        return [
            section(
                (-9, 0), *[(2 + tread * (i // 2), rise * ((i + 1) // 2)) for i in range(2 * count)], (30, rise * count)
            )
        ]
    return [floor(), *[box(y=(2 + tread * i, 30), z=(rise * i, rise * (i + 1))) for i in range(count)]]


def panel(start, heading, length=9, height=14, **more):
    """A thin wall that runs from a point on the floor along a heading."""
    middle = Pose.at((*start, height / 2), (heading, 0, 0)).apply((0, length / 2, 0))
    return part(Box((0.1, length, height)), middle, (heading, 0, 0), **more)


class Run:
    """What a character did in a stretch of ticks. `path` begins where it was before them, and ignores wraps."""

    def __init__(self, rate, start):
        self.rate, self._path, self.modes, self.events, self.facings = rate, [start], [], [], []

    path = property(lambda self: np.array(self._path))
    x = property(lambda self: self.path[:, 0])
    y = property(lambda self: self.path[:, 1])
    z = property(lambda self: self.path[:, 2])
    velocities = property(lambda self: np.diff(self.path, axis=0) * self.rate)
    speeds = property(lambda self: np.linalg.norm(self.velocities, axis=1))
    flat_speeds = property(lambda self: np.linalg.norm(self.velocities[:, :2], axis=1))
    rise = property(lambda self: self.z.max() - self.z[0])
    still = property(lambda self: self.speeds.sum() / self.rate < 1e-4)
    grounded = property(lambda self: set(self.modes) == {Mode.GROUND})
    climbing = property(lambda self: set(self.modes) == {Mode.CLIMB})


class Rig:
    def __init__(self, *parts, at=(0, 0, 0.01), rate=60, period=ZERO, settle=0.3, world=None, mass=None, **changes):
        self.world, self.rate = world or World(period=period), rate
        self.solids = [self.world.add(shape, pose, climbable=climbable) for shape, pose, climbable in parts]
        self.hero = Character(self.world, at, tuned(**changes), mass=mass)
        self._oracle, self._wrapped = Oracle(self.world, changing=True), np.zeros(3)
        self.play(settle)

    x = property(lambda self: self.hero.position[0])
    y = property(lambda self: self.hero.position[1])
    z = property(lambda self: self.hero.position[2])

    def play(self, seconds, move=STAND, heading=0.0, *, until=None, each=None, watch=True, **buttons):
        """Hold some controls, up to a crush or until something is true. Fails if the body enters a solid.

        The oracle can't `watch` a body that a host game moves or removes, since its past poses are not known.
        """
        hero, samples = self.hero, []
        run = Run(self.rate, hero.position - self._wrapped)
        for _ in range(round(seconds * self.rate)):
            if each:
                each()
            self.world.step(1 / self.rate)
            run.events += hero.step(Intent(move, heading, **buttons))
            if Event.CRUSH in hero.events:
                break
            self._wrapped += hero.wrap_shift
            run._path.append(hero.position - self._wrapped)
            run.modes.append(hero.mode)
            run.facings.append(hero.facing)
            samples.append(self._oracle.sample(hero))
            if until and until():
                break
        assert not watch or self._oracle.check(samples, hero.settings) == []
        return run

    def walk(self, seconds, heading=0.0, **more):
        return self.play(seconds, FORWARD, heading, **more)

    def climb(self, seconds, move=FORWARD, **more):
        return self.play(seconds, move, climb=True, **more)

    def airborne(self):
        return self.hero.mode is Mode.AIR

    def landed(self):
        return self.hero.mode is Mode.GROUND

    def aboard(self, index=0):
        """The feet, in the coordinates of one of the solids."""
        return self.solids[index].pose_at(self.world.time).unapply(tuple(self.hero.position - self._wrapped))
