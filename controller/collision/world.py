"""The solids that characters move among, and the clock that moving solids follow."""

from __future__ import annotations

from collections.abc import Iterator
from math import floor, inf

import numpy as np
from numpy.typing import ArrayLike
from panda3d.bullet import BulletBodyNode, BulletWorld
from panda3d.core import BitMask32, NodePath, PandaNode

from ..geometry.pose import IDENTITY, Pose, default_frame
from ..geometry.shapes import Shape
from ..vec import ZERO, Vec, finite_vec, vec
from .broadphase import BroadPhase
from .clock import Clock
from .hosting.body import HostBody
from .hosting.host import Host
from .scene import solids_of, triangles_of
from .solid import Motion, Solid
from .water import Volume, Water, Waters

_TRAVEL_CHECK_EVERY = 8  # Once in this many ticks, one moving solid is checked against its `travel`.


class World(Clock):
    """Holds solids, and the time.

    With `bullet`, the rigid bodies of a game's own `BulletWorld` are solid too. Its filter decides which, for a
    character whose collide mask is `mask`. The solids that are added here get bodies there, so that the game's own
    collide with them, unless `mirror` is false. With a `period`, everything that is added here repeats at each multiple
    of it, on the axes where it isn't 0.
    """

    def __init__(
        self,
        bullet: BulletWorld | None = None,
        *,
        period: Vec = ZERO,
        mask: BitMask32 | None = None,
        mirror: bool = True,
    ) -> None:
        if bullet is not None and not isinstance(bullet, BulletWorld):
            raise TypeError(f"bullet must be a BulletWorld or None, and it is a {type(bullet).__name__}")
        super().__init__()
        self.period = vec(period)
        self.index = BroadPhase(self.period)
        """The broad phase. It is for the controller's own use."""
        self.solids = self.index.solids
        """Every solid, by its id."""
        self.waters = Waters(self.period)
        """It is for the controller's own use too. See `add_water` and `water_at`."""
        self.host = Host(self, self.index, self.waters, bullet, mask) if bullet is not None else None
        """The link to the game's `BulletWorld`. It is for the controller's own use."""
        self._mirror = mirror

    @property
    def time(self) -> float:
        """The world's clock, in seconds. Set it to rewind, which also forgets the cached poses of moving solids."""
        return self.now

    @time.setter
    def time(self, time: float) -> None:
        self.now = time
        self.forget_poses()

    def forget_poses(self) -> None:
        """Take every moving solid as it is now. Setting the time and restoring a character both do this."""
        self.ticks += 1
        self.rewinds += 1
        self.index.forget_poses()
        self.waters.index.forget_poses()
        if self.host:
            self.host.forget_poses()

    def step(self, dt: float) -> None:
        """Begin a tick of `dt` seconds: moving solids go on to their next pose. Then step each character."""
        if not 0 < dt < inf:
            raise ValueError(f"dt is {dt}; it must be a finite number above 0")
        self.before = self.now
        self.now += dt
        self.ticks += 1
        self.dt = dt
        if not self.ticks % _TRAVEL_CHECK_EVERY:
            self.index.check_travel(self.now)
        if self.host:
            self.host.begin_tick()

    def add(
        self,
        shape: Shape,
        pose: Pose | Motion = IDENTITY,
        *,
        travel: float | None = None,
        climbable: bool = False,
        owner: object = None,
        friction: float = 1.0,
        surface_velocity: Vec = ZERO,
        bounce: float = 0.0,
        kickable: bool = True,
        grabbable: bool = True,
        blocks_camera: bool = True,
    ) -> Solid:
        """Add a solid at a pose, or a moving one whose pose is a function of time.

        `travel` promises that a moving solid's origin stays within that distance of where it is at time 0.
        It then costs nothing while it is far away; without the promise, or once it is seen to break it, it is looked at
        in every tick.
        The other keywords become the `Solid`'s attributes, and can be changed there between ticks.
        """
        _check_placement(shape, pose, travel)
        if not (0 <= friction < inf and 0 <= bounce < inf):
            raise ValueError(f"friction is {friction} and bounce is {bounce}; each must be a finite number from 0 up")
        surface_velocity = finite_vec("surface_velocity", surface_velocity)
        solid = self.index.create(Solid, shape, pose, climbable, owner)
        solid.friction, solid.surface_velocity, solid.bounce = friction, surface_velocity, bounce
        solid.kickable, solid.grabbable, solid.blocks_camera = kickable, grabbable, blocks_camera
        self.index.place(solid, travel)
        if self.host and self._mirror:
            self.host.mirror(solid)
        return solid

    def add_water(
        self,
        shape: Shape,
        pose: Pose | Motion = IDENTITY,
        *,
        travel: float | None = None,
        current: Vec = ZERO,
        owner: object = None,
    ) -> Solid:
        """Fill a shape with water, which characters wade and swim in. Waters that touch or overlap join up.

        `current` is in the shape's own axes, and becomes the result's `surface_velocity`. Water is not among `solids`,
        and nothing collides with it.
        """
        _check_placement(shape, pose, travel)
        current = finite_vec("current", current)
        water = self.waters.index.create(Solid, Volume(shape), pose, False, owner)
        water.surface_velocity, self.waters.any = current, True
        self.waters.index.place(water, travel)
        return water

    def water_at(self, point: Vec, up: Vec | None = None, time: float | None = None) -> Water | None:
        """The water at a point, if there is any. Its surface is looked for along the unit vector `up`."""
        up = up or default_frame().z
        return self.waters.at(point, up, self.now if time is None else time, self.dt)

    @property
    def has_water(self) -> bool:
        """Whether any water has been added, or been met among the game's ghosts."""
        return self.waters.any

    def remove(self, solid: Solid) -> None:
        """Take a solid or a body of water away. A character that stood on it falls."""
        if isinstance(solid.shape, Volume):
            self.waters.index.remove(solid)
            return
        self.index.remove(solid)
        if self.host:
            self.host.detach(solid)

    def add_model(self, model: NodePath[PandaNode], *, visible: bool | None = None) -> list[Solid]:
        """Make a model solid, where it is now. It must not move afterwards. Returns the solids, whose owner it is.

        Its tangible collision solids are used, or if it has none the triangles that it draws. With `visible` true the
        triangles are used as well, and with false never. The tag `climbable` on a node makes all below it so.
        """
        if not isinstance(model, NodePath) or model.is_empty():
            raise TypeError(f"the model is {model!r}; it must be a NodePath that isn't empty")
        parts = list(solids_of(model, visible))
        if not parts:
            raise ValueError(f"the model {model.get_name()!r} has no triangles and no tangible collision solids")
        return [self.add(shape, pose, climbable=climbable, owner=model) for shape, pose, climbable in parts]

    def refresh(self, body: NodePath[BulletBodyNode]) -> list[Solid]:
        """Read the shapes of one of the game's bodies again, and return its solids.

        A new scale, tag or shape is noticed without this. It is needed when a shape itself has changed, as a hull does
        that is given more points, or when one of more than eight shapes has been swapped for another.
        """
        hosted = self._body_of(body)
        hosted.read_shapes()
        return list(hosted.solids)

    def use_geometry(self, body: NodePath[BulletBodyNode], geometry: NodePath[PandaNode] | ArrayLike) -> None:
        """Meet one of the game's bodies as these triangles, in place of its own shapes.

        `geometry` is a model, placed as it is drawn, or an array (n, 3, 3) in the body's coordinates.
        """
        hosted = self._body_of(body)
        hosted.handed_over = (
            triangles_of(geometry, body) if isinstance(geometry, NodePath) else np.asarray(geometry, float)
        )
        hosted.read_shapes()

    def _body_of(self, body: NodePath[BulletBodyNode]) -> HostBody:
        if self.host is None:
            raise ValueError("this World was made without a BulletWorld")
        if not isinstance(body, NodePath) or body.is_empty() or not isinstance(body.node(), BulletBodyNode):
            raise TypeError(f"the body is {body!r}; it must be the NodePath of a BulletRigidBodyNode, or of water")
        return self.host.body_of(body.node())

    def shift_home(self, point: Vec) -> Vec:
        """What to add to a point to bring it into the home cell."""
        (x, y, z), (a, b, c) = point, self.period
        return (a and -a * floor(x / a + 0.5), b and -b * floor(y / b + 0.5), c and -c * floor(z / c + 0.5))

    def copies(self, centre: Vec, reach: Vec) -> Iterator[Vec]:
        """The shifts that bring some of a box into the home cell."""
        return self.index.copies(centre, reach)


def _check_placement(shape: Shape, pose: Pose | Motion, travel: float | None) -> None:
    if not hasattr(shape, "piece"):
        raise TypeError(f"the shape is {shape!r}; use a Box, Sphere, Capsule, Cylinder, Hull or Mesh, or add_model")
    if not isinstance(pose, Pose) and not callable(pose):
        raise TypeError(f"the pose is {pose!r}; it must be a Pose, such as Pose.at(position), or a function of time")
    if travel is not None and not 0 <= travel < inf:
        raise ValueError(f"travel is {travel}; it must be a finite number from 0 up, or None")
