"""What a level holds. It never changes during play, and both drawing and collision are made from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from controller import Hull, Mesh, Pose, Shape, World
from controller.vec import ZERO, Vec, add, length, sub, vec

from ..config.reader import overridden
from ..config.schema import Feel
from .arrays import box_round, posed
from .art import Surface
from .decor import Decor
from .finish import Color as Color
from .finish import Finish as Finish
from .finish import color_of as color_of
from .motion import NONE_THROWN, Motion, Thrown
from .source import Source
from .volumes import PartIndex, contains

GAME_SWITCH = "all courses done"
"""A switch that no solid needs to throw: the game does, in the hub."""


@dataclass(frozen=True, eq=False)
class Part:
    """One shape. A solid of the level file is made of one or more, such as the steps of a flight of stairs."""

    shape: Shape
    pose: Pose
    finish: Finish = Finish()
    motion: Motion | None = None
    name: str = ""
    key: str = ""  # The parts of one copy of a solid share it, and it names their state in a snapshot.
    source: Source = Source()
    surfaces: tuple[Surface, ...] = ()  # a model's materials, which are drawn in place of the shape
    looks_like: Finish | None = None  # for a part that is only drawn, since a collision mesh does its work

    def pose_at(self, time: float, thrown: Thrown = NONE_THROWN) -> Pose:
        return self.motion.place(self.pose, time, thrown) if self.motion else self.pose

    @cached_property
    def bounds(self) -> tuple[Vec, Vec]:
        """The lowest and the highest corner of a box that it never leaves."""
        pose, shape = self.pose, self.shape
        if self.motion:
            return self.motion.bounds(pose, shape.extent)
        if isinstance(shape, Mesh | Hull):
            low, high = box_round(posed(shape.triangles, pose))
            return vec(low), vec(high)
        reach = vec(
            sum(abs(axis[i]) * half for axis, half in zip(pose[1:], shape.extent, strict=True)) for i in range(3)
        )
        return sub(pose.origin, reach), add(pose.origin, reach)


class Spot(NamedTuple):
    """A spawn, a checkpoint or a goal. The position is on the ground."""

    position: Vec
    heading: float = 0.0
    radius: float = 1.5
    locked: bool = False  # for a goal: until every checkpoint has been visited


class Corrections(NamedTuple):
    """What the command line changes in a bare model."""

    scale: float = 1.0
    spawn: Spot | None = None


UNCORRECTED = Corrections()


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
    outline: float = 0.24  # how dark the edges of solids are drawn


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
    decor: tuple[Decor, ...] = ()
    goal: Spot | None = None
    route: tuple[Waypoint, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)  # the feel that it overrides, by dotted key
    spawn_is_automatic: bool = False
    corrections: Corrections = UNCORRECTED
    notes: tuple[str, ...] = ()  # warnings for its designer
    omissions: tuple[str, ...] = ()  # what was left out of its models on purpose, or without harm to the play

    @property
    def goal_locked(self) -> bool:
        return bool(self.goal and self.goal.locked)

    @cached_property
    def changes_in_play(self) -> bool:
        """Whether what is solid, and where, depends on what the player does."""
        return any(
            part.finish.crumble or (part.motion and any(m.switch for m in part.motion.layers())) for part in self.parts
        )

    def feel_in_force(self, feel: Feel) -> Feel:
        """The player's settings, with the level's own on top."""
        return overridden(feel, self.settings) if self.settings else feel

    @cached_property
    def switches(self) -> tuple[str, ...]:
        """The names of those that a solid throws."""
        return tuple(dict.fromkeys(part.finish.switch for part in self.parts if part.finish.switch))

    @cached_property
    def play_area(self) -> PartIndex:
        """The solids with `bounds = true`."""
        return PartIndex([part for part in self.parts if part.finish.bounds], self.wrap)

    def in_bounds(self, point: Vec, time: float = 0.0, thrown: Thrown = NONE_THROWN) -> bool:
        """Whether the feet are meant to be here. With no `bounds` solids, that is everywhere."""
        return not self.play_area.parts or any(
            contains(part.shape, part.pose_at(time, thrown).unapply(sub(point, shift)))
            for part, shift in self.play_area.near(point)
        )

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

    def make_world(self, thrown: Thrown = NONE_THROWN) -> World:
        """A collision world of the level's solid parts.

        Each solid's `owner` is its `Part`. The moving ones read `thrown` whenever they are posed.
        """
        world = World(period=self.wrap)
        for part in self.parts:
            if part.finish.collide:
                travel = part.motion.travel(part.pose) if part.motion else None
                pose = partial(part.pose_at, thrown=thrown) if part.motion else part.pose
                finish = part.finish
                world.add(
                    part.shape,
                    pose,
                    travel=travel,
                    climbable=finish.climbable,
                    owner=part,
                    friction=finish.friction,
                    surface_velocity=finish.belt,
                    bounce=finish.bounce,
                )
        return world

    def nearest_copy(self, point: Vec, near: Vec) -> Vec:
        if self.wrap == ZERO:
            return point
        return vec(
            p + size * round((n - p) / size) if size else p for p, n, size in zip(point, near, self.wrap, strict=True)
        )

    def distance(self, point: Vec, near: Vec) -> float:
        return length(sub(self.nearest_copy(point, near), near))
