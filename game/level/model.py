"""What a level holds. It never changes during play, and both drawing and collision are made from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from controller import Hull, Mesh, Pose, Shape, World
from controller.vec import ZERO, Vec, add, length, sub, vec

from .motion import Motion

Color = Vec
"""Red, green and blue as on screen, from 0 to 1."""


def color_of(code: str) -> Color:
    return vec(int(code[i : i + 2], 16) / 255 for i in (1, 3, 5))


class Finish(NamedTuple):
    """What a surface is like."""

    color: Color = color_of("#cfc6b8")
    top_color: Color | None = None  # of faces that give footing under the current slope limit
    climbable: bool = False
    deadly: bool = False
    warning: bool = False  # drawn as dangerous, like a press, though a touch does no harm
    collide: bool = True
    grid: bool = True


@dataclass(frozen=True, eq=False)
class Part:
    shape: Shape
    pose: Pose
    finish: Finish = Finish()
    motion: Motion | None = None
    name: str = ""

    def pose_at(self, time: float) -> Pose:
        return self.motion.place(self.pose, time) if self.motion else self.pose

    @cached_property
    def bounds(self) -> tuple[Vec, Vec]:
        """The lowest and the highest corner of a box that it never leaves."""
        pose, shape = self.pose, self.shape
        if self.motion:
            return self.motion.bounds(pose, shape.extent)
        if isinstance(shape, Mesh | Hull):
            points = shape.triangles.reshape(-1, 3) @ pose[1:] + pose.origin
            return vec(points.min(0)), vec(points.max(0))
        reach = vec(
            sum(abs(axis[i]) * half for axis, half in zip(pose[1:], shape.extent, strict=True)) for i in range(3)
        )
        return sub(pose.origin, reach), add(pose.origin, reach)


class Spot(NamedTuple):
    """A spawn, a checkpoint or a goal. The position is on the ground."""

    position: Vec
    heading: float = 0.0
    radius: float = 1.5


class Sign(NamedTuple):
    position: Vec
    heading: float  # of the player who reads it
    text: str
    size: float
    post: bool


class Pad(NamedTuple):
    position: Vec
    radius: float
    velocity: Vec
    target: Vec | None  # in place of the velocity: where to land, under any gravity
    height: float  # of that flight's apex, over the higher end


class Collectible(NamedTuple):
    position: Vec
    secret: bool = False
    radius: float = 0.6


class Gate(NamedTuple):
    position: Vec
    heading: float
    level: str
    color: Color
    radius: float = 0.7


class Waypoint(NamedTuple):
    to: Vec
    do: str = "walk"
    on: Part | None = None  # the moving solid that carries the point
    sprint: bool = False
    air: bool = False  # passing through it is enough
    detour: bool = False


class Look(NamedTuple):
    sky: Color = color_of("#4f97e0")
    horizon: Color = color_of("#dcecf5")
    depths: Color = color_of("#a9c6e8")
    sunlight: Color = color_of("#fff4de")
    shade: Color = color_of("#9ca6cf")
    sun: tuple[float, float] = (140.0, 48.0)  # heading and elevation
    fog: float = 260.0  # the distance at which it hides everything
    mist: float | None = None  # the height below which things fade out; by default, well under the level
    scenery: str = "peaks"
    ambience: str = "breeze"


@dataclass(frozen=True, eq=False)
class Level:
    name: str
    path: Path
    spawn: Spot
    parts: tuple[Part, ...]
    files: tuple[Path, ...] = ()  # the meshes and images that it is made from
    blurb: str = ""
    wrap: Vec = ZERO
    respawn_below: float | None = None
    medals: tuple[float, ...] = ()  # gold, silver and bronze
    look: Look = field(default_factory=Look)
    signs: tuple[Sign, ...] = ()
    pads: tuple[Pad, ...] = ()
    checkpoints: tuple[Spot, ...] = ()
    collectibles: tuple[Collectible, ...] = ()
    gates: tuple[Gate, ...] = ()
    goal: Spot | None = None
    goal_locked: bool = False  # until every checkpoint has been visited
    route: tuple[Waypoint, ...] = ()

    @cached_property
    def bounds(self) -> tuple[Vec, Vec]:
        boxes = [part.bounds for part in self.parts if part.finish.collide] or [(self.spawn.position,) * 2]
        lows, highs = zip(*boxes, strict=True)
        return vec(map(min, zip(*lows, strict=True))), vec(map(max, zip(*highs, strict=True)))

    @cached_property
    def floor(self) -> float:
        """A body that falls below this is respawned."""
        if self.respawn_below is not None:
            return self.respawn_below
        return float("-inf") if self.wrap[2] else self.bounds[0][2] - 100

    def make_world(self) -> World:
        """Each solid's `owner` is its `Part`."""
        world = World(period=self.wrap)
        for part in self.parts:
            if part.finish.collide:
                travel = part.motion.travel(part.pose) if part.motion else None
                pose = part.pose_at if part.motion else part.pose
                world.add(part.shape, pose, travel=travel, climbable=part.finish.climbable, owner=part)
        return world

    def nearest_copy(self, point: Vec, near: Vec) -> Vec:
        if self.wrap == ZERO:
            return point
        return vec(
            p + size * round((n - p) / size) if size else p for p, n, size in zip(point, near, self.wrap, strict=True)
        )

    def distance(self, point: Vec, near: Vec) -> float:
        return length(sub(self.nearest_copy(point, near), near))
