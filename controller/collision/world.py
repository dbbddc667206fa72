"""The solids that characters move among, and the clock that moving solids follow."""

from __future__ import annotations

from collections.abc import Iterator
from math import floor, inf

from numpy.typing import ArrayLike
from panda3d.bullet import BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, NodePath, PandaNode

from ..geometry.pose import IDENTITY, Pose
from ..geometry.shapes import Shape
from ..vec import ZERO, Vec, finite_vec, vec
from .broadphase import BroadPhase
from .host import Host
from .solid import Motion, Solid


class World:
    """Holds solids, and the time.

    With `bullet`, the rigid bodies of a game's own `BulletWorld` are solid too, where their collide mask
    shares a bit with `mask`. That world is only read. With a `period`, everything that is added here repeats
    at each multiple of it, on the axes where it isn't 0.
    """

    def __init__(self, bullet: BulletWorld | None = None, *, period: Vec = ZERO, mask: BitMask32 | None = None) -> None:
        self._time = 0.0
        self.dt = 0.0
        self.period = vec(period)
        self.index = BroadPhase(self.period)
        """What the controller's own modules search."""
        self.solids = self.index.solids
        """By id."""
        self._host = Host(self, bullet, mask) if bullet is not None else None

    @property
    def time(self) -> float:
        """In seconds. Set it to rewind; the poses that moving solids have remembered are then forgotten."""
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        self._time = time
        self.index.forget_poses()

    def step(self, dt: float) -> None:
        """Begin a tick of `dt` seconds: moving solids go on to their next pose. Then step each character."""
        if not dt > 0:
            raise ValueError(f"dt is {dt}; it must be above 0")
        self._time += dt
        self.dt = dt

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
    ) -> Solid:
        """Add a solid at a pose, or a moving one whose pose is a function of time.

        `travel` promises that a moving solid's origin stays within that distance of where it is at time 0.
        It then costs nothing while it is far away; without the promise it is looked at every tick.
        The other keywords become the `Solid`'s attributes, and can be changed there between ticks.
        """
        if not (0 <= friction < inf and 0 <= bounce < inf):
            raise ValueError(f"friction is {friction} and bounce is {bounce}; each must be a finite number from 0 up")
        surface_velocity = finite_vec("surface_velocity", surface_velocity)
        solid = self.index.create(Solid, shape, pose, climbable, owner)
        solid.friction, solid.surface_velocity, solid.bounce = friction, surface_velocity, bounce
        if solid.moves and travel is None:
            self.index.follow(solid)
        else:
            self.index.place(solid, travel or 0.0)
        return solid

    def remove(self, solid: Solid) -> None:
        """Take a solid away. A character that stood on it falls."""
        self.index.remove(solid)

    def use_geometry(self, body: NodePath[BulletRigidBodyNode], geometry: NodePath[PandaNode] | ArrayLike) -> None:
        """Hand over the triangles of a mesh body in the game's own Bullet world, which Bullet won't give back.

        `geometry` is the model, placed as it is drawn, or an array (n, 3, 3) in the body's coordinates.
        """
        if self._host is None:
            raise ValueError("this World was made without a BulletWorld")
        self._host.use_geometry(body, geometry)

    def shift_home(self, point: Vec) -> Vec:
        """What to add to a point to bring it into the home cell."""
        (x, y, z), (a, b, c) = point, self.period
        return (a and -a * floor(x / a + 0.5), b and -b * floor(y / b + 0.5), c and -c * floor(z / c + 0.5))

    def copies(self, centre: Vec, reach: Vec) -> Iterator[Vec]:
        """The shifts that bring some of a box into the home cell."""
        return self.index.copies(centre, reach)
