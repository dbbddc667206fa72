"""What a level holds. It never changes during play, and both drawing and collision are made from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import hypot
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from controller import Hull, Mesh, Pose, Shape, World
from controller.vec import ZERO, Vec, add, length, sub, vec

from ..config.reader import in_force
from ..config.schema import Feel
from .arrays import box_round, posed
from .art import Surface
from .creatures import Creature
from .decor import Decor
from .finish import Color, Finish, color_key, color_of
from .motion import LONG_AGO, NO_RUNS, Motion, Runs
from .schema import Declared
from .source import Source
from .switches import Names, Relay
from .volumes import PartIndex, contains

if TYPE_CHECKING:
    from .accepted import Acceptance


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
    collision_only: bool = False  # It is a model's collision mesh, so it stands for something that is seen.
    filled: bool = False  # Its faces are those of a map's brushes, so what is behind them is solid.

    def pose_at(self, time: float, runs: Runs = NO_RUNS) -> Pose:
        return self.motion.place(self.pose, time, runs) if self.motion else self.pose

    @property
    def allows_kicks(self) -> bool:
        return self._or_if_seen(self.finish.kick)

    @property
    def allows_grabs(self) -> bool:
        return self._or_if_seen(self.finish.grab)

    @property
    def stops_camera(self) -> bool:
        return self._or_if_seen(self.finish.camera)

    def _or_if_seen(self, asked: bool | None) -> bool:
        return self.finish.visible or self.collision_only if asked is None else asked

    def most_of(self, vector: Vec) -> tuple[float, float]:
        """The most that a vector in its own axes ever points across, and up."""
        if self.motion and self.motion.turns:
            return length(vector), length(vector)
        x, y, z = self.pose.rotate(vector)
        return hypot(x, y), max(0.0, z)

    @cached_property
    def switched_motions(self) -> tuple[Motion, ...]:
        """Those of its own motion and its carriers' that follow switches."""
        return tuple(layer for layer in self.motion.layers() if layer.switch) if self.motion else ()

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


_POSITION = Declared("point", "Where it is")
_RADIUS = Declared("number", "How far it reaches", 0.05, 50)
_SIZE = Declared("vec", "In place of the radius: the size of an upright box that stands on its position", 0.001)
_TURN = Declared("heading", "The heading of that box")


class Spot(NamedTuple):
    """A spawn, a checkpoint or a goal. The position is on the ground."""

    position: Annotated[Vec, _POSITION]
    heading: Annotated[float, Declared("heading", "The way that the player starts off facing")] = 0.0
    radius: Annotated[float, _RADIUS] = 1.5
    locked: Annotated[bool, Declared("flag", "Every checkpoint must be visited first")] = False
    size: Annotated[Vec | None, _SIZE] = None
    turn: Annotated[float, _TURN] = 0.0


class Corrections(NamedTuple):
    """What the command line changes in a bare model."""

    scale: float = 1.0
    spawn: Spot | None = None


UNCORRECTED = Corrections()


class Sign(NamedTuple):
    position: Annotated[Vec, _POSITION]
    heading: Annotated[float, Declared("heading", "The way that its reader faces")] = 0.0
    text: Annotated[str, Declared("text", "What it says", high=300, required=True)] = ""
    size: Annotated[float, Declared("number", "The height of its letters", 0.05, 20)] = 0.3
    post: Annotated[bool, Declared("flag", "It stands on a post")] = True
    until: Annotated[str, Declared("name", "It is gone while this switch is on")] = ""


class Pad(NamedTuple):
    position: Annotated[Vec, _POSITION]
    radius: Annotated[float, _RADIUS] = 1.0
    velocity: Annotated[Vec, Declared("direction", "The velocity that it gives", -1000, 1000)] = ZERO
    target: Annotated[Vec | None, Declared("point", "In place of the velocity: where to land")] = None
    height: Annotated[float, Declared("number", "How far that flight rises over its higher end", 0.1, 1000)] = 3.0
    size: Annotated[Vec | None, _SIZE] = None
    turn: Annotated[float, _TURN] = 0.0


class Collectible(NamedTuple):
    position: Annotated[Vec, _POSITION]
    secret: Annotated[bool, Declared("flag", "The HUD doesn't show that it exists until it is found")] = False
    radius: float = 0.6


class Key(NamedTuple):
    """It lies at its position while its switch is off, and the player holds it while that is on."""

    position: Annotated[Vec, _POSITION]
    switch: Annotated[str, Declared("name", "The switch that picking it up turns on")]
    color: Annotated[Color | None, color_key("Its colour, in place of its switch's")] = None
    label: Annotated[str, Declared("text", "What the HUD calls it. By default, its switch's name", high=100)] = ""
    needs: Annotated[Names, Declared("names", "It lies there only while these switches are on")] = ()
    until: Annotated[str, Declared("name", "It is gone while this switch is on")] = ""
    radius: float = 0.6

    @property
    def title(self) -> str:
        """What the player is told that it is called. The player knows nothing of includes."""
        return self.label or self.switch.rpartition("/")[2]


class Teleporter(NamedTuple):
    position: Annotated[Vec, _POSITION]
    target: Annotated[Vec, Declared("point", "Where it puts the feet")]
    heading: Annotated[float | None, Declared("heading", "The way that the player then faces")] = None
    radius: Annotated[float, _RADIUS] = 1.0
    size: Annotated[Vec | None, _SIZE] = None
    turn: Annotated[float, _TURN] = 0.0
    needs: Annotated[Names, Declared("names", "It works only while these switches are on")] = ()


class Gate(NamedTuple):
    position: Annotated[Vec, _POSITION]
    heading: Annotated[float, Declared("heading", "The way that the player goes in")] = 0.0
    level: Annotated[str, Declared("text", "A shipped level's name, or a path", high=1000, required=True)] = ""
    color: Annotated[Color, color_key("The colour of its light")] = color_of("#8fd0ff")
    radius: float = 0.7


Wired = Part | Key | Relay | Teleporter | Sign


class Wiring(NamedTuple):
    """What is joined to one switch."""

    setters: list[Part | Key | Relay]
    followers: list[Wired]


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
    music: str = "wander"
    outline: float = 0.24  # how dark the edges of solids are drawn


@dataclass(frozen=True, eq=False)
class Level:
    name: str
    path: Path
    spawn: Spot
    parts: tuple[Part, ...]
    files: tuple[Path, ...] = ()  # the meshes, images and included files that it is made from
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
    keys: tuple[Key, ...] = ()
    teleporters: tuple[Teleporter, ...] = ()
    relays: tuple[Relay, ...] = ()
    decor: tuple[Decor, ...] = ()
    creatures: tuple[Creature, ...] = ()
    goal: Spot | None = None
    route: tuple[Waypoint, ...] = ()
    accepted: tuple[Acceptance, ...] = ()  # findings of the playtest
    settings: Mapping[str, Any] = field(default_factory=dict)  # the feel that it overrides, by dotted key
    spawn_is_automatic: bool = False
    corrections: Corrections = UNCORRECTED
    notes: tuple[str, ...] = ()  # warnings for its designer
    stand_ins: tuple[str, ...] = ()  # what of its maps is played differently from the game that they were made for
    omissions: tuple[str, ...] = ()  # what was left out of its models on purpose, or without harm to the play

    @property
    def goal_locked(self) -> bool:
        return bool(self.goal and self.goal.locked)

    @cached_property
    def changes_in_play(self) -> bool:
        """Whether what is solid, and where, depends on what the player does."""
        return any(part.finish.crumble or part.switched_motions for part in self.parts)

    def feel_in_force(self, feel: Feel) -> Feel:
        """The player's settings, with the level's own on top."""
        return in_force(feel, self.settings)

    @cached_property
    def wiring(self) -> Mapping[str, Wiring]:
        """Every switch that is named anywhere in the level."""
        wiring: dict[str, Wiring] = defaultdict(lambda: Wiring([], []))
        follows: list[tuple[Wired, Iterable[str]]] = []
        for part in self.parts:
            if switch := part.finish.switch:
                wiring[switch.name].setters.append(part)
            awaited = [name for motion in part.switched_motions for name in motion.switch]
            follows.append((part, (*awaited, *(switch.needs if switch else ()))))
        for key in self.keys:
            wiring[key.switch].setters.append(key)
            follows.append((key, filter(None, (*key.needs, key.until))))
        for relay in self.relays:
            wiring[relay.switch.name].setters.append(relay)
            follows.append((relay, relay.when + relay.unless))
        follows += [(teleporter, teleporter.needs) for teleporter in self.teleporters]
        follows += [(sign, [sign.until]) for sign in self.signs if sign.until]
        for follower, names in follows:
            for name in dict.fromkeys(names):
                wiring[name].followers.append(follower)
        return dict(wiring)

    @cached_property
    def switches(self) -> Names:
        """The names of those that something in the level sets."""
        return tuple(name for name, wires in self.wiring.items() if wires.setters)

    @cached_property
    def switched_motions(self) -> Mapping[str, Motion]:
        """The motions that follow switches, by `Motion.key`."""
        return {motion.key: motion for part in self.parts for motion in part.switched_motions}

    def runs_with(self, names: Iterable[str], since: float = LONG_AGO) -> Runs:
        """The runs after exactly these switches went on. By default they did so long ago, and all has settled."""
        on = set(names)
        return {key: motion.started(since) for key, motion in self.switched_motions.items() if on >= {*motion.switch}}

    @cached_property
    def play_area(self) -> PartIndex:
        """The solids with `bounds = true`."""
        return PartIndex([part for part in self.parts if part.finish.bounds], self.wrap)

    def in_bounds(self, point: Vec, time: float = 0.0, runs: Runs = NO_RUNS) -> bool:
        """Whether the feet are meant to be here. With no `bounds` solids, that is everywhere."""
        return not self.play_area.parts or any(
            contains(part.shape, part.pose_at(time, runs).unapply(sub(point, shift)))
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

    def make_world(self, runs: Runs = NO_RUNS) -> World:
        """A collision world of the level's solid parts and its water.

        Each solid's `owner` is its `Part`. The moving ones read `runs` whenever they are posed.
        """
        world = World(period=self.wrap)
        for part in self.parts:
            finish = part.finish
            if not (finish.collide or finish.water):
                continue
            motion = part.motion
            travel = motion.travel(part.pose) + (motion.stretch - 1) * length(part.shape.extent) if motion else None
            pose = partial(part.pose_at, runs=runs) if part.motion else part.pose
            if finish.water:
                world.add_water(part.shape, pose, travel=travel, current=finish.current, owner=part)
            else:
                world.add(
                    part.shape,
                    pose,
                    travel=travel,
                    climbable=finish.climbable,
                    owner=part,
                    friction=finish.friction,
                    surface_velocity=finish.belt,
                    bounce=finish.bounce,
                    kickable=part.allows_kicks,
                    grabbable=part.allows_grabs,
                    blocks_camera=part.stops_camera,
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
