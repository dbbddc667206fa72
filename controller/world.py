"""The solids that characters move among, and the clock that moving solids follow."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, product
from math import ceil, floor

from numpy.typing import ArrayLike
from panda3d.bullet import BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, NodePath, PandaNode

from .broadphase import Probe, envelope, stand_in, static_body
from .host import Host
from .pose import IDENTITY, Pose
from .shapes import Mesh, Shape
from .solid import Form, LiveSolid, Motion, Solid
from .vec import ZERO, Vec, add, length, sub, vec

Found = tuple[Solid, int, Vec]
"""A solid, which of its triangles (0 for other shapes), and the shift to the copy that is meant."""


class World:
    """Holds solids, and finds the ones near a point.

    With `bullet`, the rigid bodies of a game's own `BulletWorld` are solid too, where their collide mask
    shares a bit with `mask`. That world is only read. With a `period`, everything that is added here repeats
    at each multiple of it, on the axes where it isn't 0.
    """

    def __init__(self, bullet: BulletWorld | None = None, *, period: Vec = ZERO, mask: BitMask32 | None = None) -> None:
        self.time = 0.0
        self.dt = 0.0
        self.period = vec(period)
        self.solids: dict[int, Solid] = {}
        self._ids = count()
        self._bullet = BulletWorld()
        self._probe = Probe()
        self._entries: dict[PandaNode, tuple[Solid, Vec]] = {}
        self._bodies: dict[int, list[BulletRigidBodyNode]] = {}
        self._moving_meshes: dict[int, BulletRigidBodyNode] = {}
        self._followed: list[Solid] = []
        self._host = Host(self, bullet, mask) if bullet is not None else None

    def step(self, dt: float) -> None:
        """Begin a tick of `dt` seconds: moving solids go on to their next pose. Then step each character."""
        if not dt > 0:
            raise ValueError(f"dt is {dt}; it must be above 0")
        self.time += dt
        self.dt = dt

    def add(
        self,
        shape: Shape,
        pose: Pose | Motion = IDENTITY,
        *,
        travel: float | None = None,
        climbable: bool = False,
        owner: object = None,
    ) -> Solid:
        """Add a solid at a pose, or a moving one whose pose is a function of time.

        `travel` promises that a moving solid's origin stays within that distance of where it is at time 0.
        It then costs nothing while it is far away; without the promise it is looked at every tick.
        """
        solid = self._register(Solid, shape, pose, climbable, owner)
        if solid.moves and travel is None:
            self._followed.append(solid)
            return solid
        start = solid.pose_at(0.0)
        if solid.moves:
            radius = length(shape.extent) + (travel or 0.0)
            body_shape, reach = envelope(radius), (radius, radius, radius)
        else:
            body_shape = stand_in(shape)
            reach = vec(sum(abs(a[i]) * e for a, e in zip(start[1:], shape.extent, strict=True)) for i in range(3))
        self._bodies[solid.id] = []
        for shift in self.copies(start.origin, reach):
            node = static_body(body_shape, start.moved(shift))
            self._bullet.attach(node)
            self._entries[node] = (solid, shift)
            self._bodies[solid.id].append(node)
        return solid

    def remove(self, solid: Solid) -> None:
        """Take a solid away. A character that stood on it falls."""
        del self.solids[solid.id]
        self._moving_meshes.pop(solid.id, None)
        if solid in self._followed:
            self._followed.remove(solid)
        for node in self._bodies.pop(solid.id, ()):
            self._bullet.remove(node)
            del self._entries[node]

    def use_geometry(self, body: NodePath[BulletRigidBodyNode], geometry: NodePath[PandaNode] | ArrayLike) -> None:
        """Hand over the triangles of a mesh body in the game's own Bullet world, which Bullet won't give back.

        `geometry` is the model, placed as it is drawn, or an array (n, 3, 3) in the body's coordinates.
        """
        if self._host is None:
            raise ValueError("this World was made without a BulletWorld")
        self._host.use_geometry(body, geometry)

    def shift_home(self, point: Vec) -> Vec:
        """What to add to a point to bring it into the home cell."""
        return vec(-size * floor(k / size + 0.5) if size else 0.0 for k, size in zip(point, self.period, strict=True))

    def copies(self, centre: Vec, reach: Vec) -> Iterator[Vec]:
        """The shifts that bring some of a box into the home cell."""
        ranges = [
            [size * k for k in range(ceil((-mid - half) / size - 0.5), floor((half - mid) / size + 0.5) + 1)]
            if size
            else [0.0]
            for mid, half, size in zip(centre, reach, self.period, strict=True)
        ]
        return map(vec, product(*ranges))

    # What follows is for the controller's own modules.

    def _register(self, kind: type[Solid], shape: Form, pose: Pose | Motion, climbable: bool, owner: object) -> Solid:
        solid = kind(next(self._ids), shape, pose, climbable, owner)
        self.solids[solid.id] = solid
        if solid.moves and isinstance(shape, Mesh):
            self._moving_meshes[solid.id] = static_body(shape.bullet_shape, IDENTITY)
        return solid

    def _add_live(
        self, shape: Form, motion: Motion, owner: object, *, followed: bool, climbable: bool = False
    ) -> Solid:
        solid = self._register(LiveSolid, shape, motion, climbable, owner)
        if followed:
            self._followed.append(solid)
        return solid

    def _near(self, centre: Vec, radius: float, ignore: Solid | None) -> tuple[list[Found], list[tuple[Solid, Vec]]]:
        """The fixed pieces that a sphere may touch, and the moving solids that may come to touch it."""
        fixed: list[Found] = []
        moving: list[tuple[Solid, Vec]] = []
        repeats = self.period != ZERO
        for image in self.copies(centre, (radius, radius, radius)) if repeats else (ZERO,):
            probe = self._probe.at(add(centre, image), radius)
            for contact in self._bullet.contact_test(probe).get_contacts():
                solid, shift = self._entries[contact.node1]
                if repeats:
                    shift = sub(shift, image)
                if solid.moves:
                    moving.append((solid, shift))
                else:
                    fixed.append((solid, contact.idx1 if type(solid.shape) is Mesh else 0, shift))
        for solid in self._followed:
            if solid is not ignore:
                reach = radius + length(solid.shape.extent)
                away = sub(solid.pose_at(self.time).origin, centre)
                moving += [(solid, shift) for shift in self.copies(away, (reach, reach, reach))]
        if self._host:
            moving += [(solid, ZERO) for solid in self._host.near(self._probe.at(centre, radius))]
        return (list(dict.fromkeys(fixed)), list(dict.fromkeys(moving))) if repeats else (fixed, moving)

    def _parts_near(self, solid: Solid, pose: Pose, centre: Vec, radius: float) -> list[int]:
        """Which pieces of a moving solid a sphere may touch."""
        local = pose.unapply(centre)
        if any(abs(k) > half + radius for k, half in zip(local, solid.shape.extent, strict=True)):
            return []
        mesh = self._moving_meshes.get(solid.id)
        if mesh is None:
            return [0]
        result = self._bullet.contact_test_pair(self._probe.at(local, radius), mesh)
        return [contact.idx1 for contact in result.get_contacts()]
