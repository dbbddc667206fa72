"""The bodies of a game's own `BulletWorld`, seen as solids."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.bullet import (
    BulletBoxShape,
    BulletCapsuleShape,
    BulletGhostNode,
    BulletRigidBodyNode,
    BulletShape,
    BulletSphereShape,
    BulletWorld,
)
from panda3d.core import BitMask32, GeomNode, GeomVertexReader, NodePath, PandaNode, TransformState

from ..geometry.pose import IDENTITY, Pose
from ..geometry.shapes import Box, Capsule, Mesh, Sphere
from ..vec import ZERO, Vec, X, Y, Z, cross, scale, unit, vec
from .fallback import FallbackShape
from .probes import Probe, static_body
from .solid import CollisionShape, LiveSolid, Motion, Solid

if TYPE_CHECKING:
    from .world import World


def _pose_of(transform: TransformState) -> Pose:
    matrix = transform.get_mat()
    z = unit(vec(matrix.get_row3(2)))
    x = unit(cross(vec(matrix.get_row3(1)), z))
    return Pose(vec(matrix.get_row3(3)), x, cross(z, x), z)


@dataclass
class _Tracker:
    """The motion of one shape of a body that the game moves: a line between the last two ticks."""

    world: World
    path: NodePath[BulletRigidBodyNode]
    local: Pose = IDENTITY
    seen: float = -1.0
    transform: TransformState | None = None
    before: Pose = IDENTITY
    now: Pose = IDENTITY

    def latest(self) -> Pose:
        world = self.world
        if self.seen != world.time:
            transform = self.path.get_net_transform()
            pose = self.now if transform == self.transform else _pose_of(transform).holding(self.local)
            self.before = self.now if abs(world.time - world.dt - self.seen) < 1e-9 else pose
            self.now, self.transform, self.seen = pose, transform, world.time
        return self.now

    def __call__(self, time: float) -> Pose:
        world, now = self.world, self.latest()
        if time >= world.time or self.before is now:
            return now
        return self.before.blended(now, max(0.0, 1 - (world.time - time) / world.dt))


def _triangles_of(model: NodePath[PandaNode], body: NodePath[BulletRigidBodyNode]) -> NDArray[np.float64]:
    corners: list[tuple[float, ...]] = []
    for path in dict.fromkeys([model, *model.find_all_matches("**/+GeomNode")]):
        node, matrix = path.node(), path.get_mat(body)
        for geom in node.get_geoms() if isinstance(node, GeomNode) else ():
            reader = GeomVertexReader(geom.get_vertex_data(), "vertex")
            for primitive in geom.decompose().get_primitives():
                for row in primitive.get_vertex_list() if primitive.get_num_vertices_per_primitive() == 3 else ():
                    reader.set_row(row)
                    corners.append(tuple(matrix.xform_point(reader.get_data3())))
    return np.reshape(corners, (-1, 3, 3))


class Host:
    """Makes solids for a game's rigid bodies as characters come near them. Ghosts are not solid.

    A body's shapes and scale are read once. The tag `climbable` on its node makes it so.
    """

    def __init__(self, world: World, bullet: BulletWorld, mask: BitMask32 | None) -> None:
        self._world, self._bullet = world, bullet
        self._mask = BitMask32.all_on() if mask is None else mask
        self._solids: dict[BulletRigidBodyNode, list[Solid]] = {}
        self._meshes: dict[BulletRigidBodyNode, Mesh] = {}
        self._sweep_at = 256
        world.index.hosted = self.near

    def near(self, probe: BulletGhostNode) -> list[Solid]:
        found: list[Solid] = []
        contacts = self._bullet.contact_test(probe).get_contacts()  # A body of several shapes comes first in these.
        for node in dict.fromkeys(node for contact in contacts for node in (contact.node0, contact.node1)):
            if isinstance(node, BulletRigidBodyNode) and node.get_into_collide_mask().has_bits_in_common(self._mask):
                if node not in self._solids:
                    self._forget_removed()
                    self._solids[node] = self._adopt(node)
                found += self._solids[node]
        return found

    def use_geometry(self, body: NodePath[BulletRigidBodyNode], geometry: NodePath[PandaNode] | ArrayLike) -> None:
        triangles = _triangles_of(geometry, body) if isinstance(geometry, NodePath) else np.asarray(geometry, float)
        self._forget(body.node())
        self._meshes[body.node()] = Mesh(triangles * vec(body.get_net_transform().get_scale()))

    def _forget(self, node: BulletRigidBodyNode) -> None:
        self._meshes.pop(node, None)
        for solid in self._solids.pop(node, ()):
            self._world.remove(solid)

    def _forget_removed(self) -> None:
        """Let go of bodies that have left the game's world, whenever the number known has doubled."""
        if len(self._solids) >= self._sweep_at:
            for node in self._solids.keys() - set(self._bullet.get_rigid_bodies()):
                self._forget(node)
            self._sweep_at = 2 * len(self._solids) + 256

    def _adopt(self, node: BulletRigidBodyNode) -> list[Solid]:
        world, path = self._world, NodePath.any_path(node)
        size = vec(path.get_net_transform().get_scale())
        parts: list[tuple[CollisionShape, Motion]] = []
        if node in self._meshes:
            parts.append((self._meshes[node], _Tracker(world, path)))
        else:
            for i, shape in enumerate(node.get_shapes()):
                exact = _exact(shape, size)
                if exact is None:
                    tracker = _Tracker(world, path)
                    parts = [(FallbackShape(self._bullet, node, tracker.latest), tracker)]
                    break
                parts.append((exact[0], _Tracker(world, path, _pose_of(node.get_shape_transform(i)).holding(exact[1]))))
        return [world.index.create(LiveSolid, form, motion, node.has_tag("climbable"), node) for form, motion in parts]


def _exact(shape: BulletShape, size: Vec) -> tuple[CollisionShape, Pose] | None:
    """Our own shape for one of Bullet's, scaled as Bullet scales it, and the turn that it needs."""
    if isinstance(shape, BulletBoxShape):
        return Box(scale(vec(shape.get_half_extents_with_margin()), 2)), IDENTITY
    if isinstance(shape, BulletSphereShape):
        return Sphere(shape.get_radius() * size[0]), IDENTITY
    if isinstance(shape, BulletCapsuleShape):
        # The binding doesn't say which way a capsule lies, so feel for the tip of a copy.
        body, probe, bullet = static_body(BulletCapsuleShape(shape), IDENTITY), Probe(), BulletWorld()
        radius, half = shape.get_radius(), shape.get_half_height()
        for axis, turn in enumerate((Pose(ZERO, Y, Z, X), Pose(ZERO, Z, X, Y), IDENTITY)):
            if bullet.contact_test_pair(probe.at(scale(turn.z, half + radius), 0.0), body).get_num_contacts():
                return Capsule(radius * size[axis - 1], 2 * (half * size[axis] + radius * size[axis - 1])), turn
    return None
