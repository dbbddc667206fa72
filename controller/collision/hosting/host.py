"""Finding which of a game's rigid bodies are near, and which of those a character collides with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import dist, inf
from typing import TYPE_CHECKING

from panda3d.bullet import BulletGhostNode, BulletRigidBodyNode, BulletWorld
from panda3d.core import BitMask32, BoundingSphere, ConfigVariable, NodePath, PandaNode

from ...vec import Vec, vec
from ..probes import Probe
from ..solid import Solid
from .body import HostBody

if TYPE_CHECKING:
    from ..world import World

_FIRST_CLEAR_OUT = 256  # Bodies that have left the game's world are looked for once this many are known.
_CROWDED_TEST = 100  # A test with more contacts than this has met a fine mesh.
_BODIES_FOR_A_CONTACT = 2  # Bounding this many bodies, once a tick, costs about what each contact does in every test.


class Host:
    """A game's `BulletWorld`, as the broad phase sees it.

    Solids are made for a body when something first comes near it. Ghosts and soft bodies are never solid.
    """

    def __init__(self, world: World, bullet: BulletWorld, mask: BitMask32 | None) -> None:
        self._world, self.bullet = world, bullet
        self.mask = BitMask32.all_on() if mask is None else mask
        self.character_nodes: dict[Solid, BulletRigidBodyNode] = {}
        self._own_nodes: set[PandaNode] = set()
        self._algorithm = ConfigVariable("bullet-filter-algorithm").get_string_value()
        self._bodies: dict[PandaNode, HostBody] = {}
        self._probe, self._clear_out_at = Probe(), _FIRST_CLEAR_OUT
        self._most_listed = 0  # While the world has no more bodies than this, they are bounded one by one.
        self._spheres: list[tuple[PandaNode, Vec, float]] = []
        self._bounded_at: int | None = None
        self._rewound_at: int | None = None

    def near(self, centre: Vec, radius: float, viewer: Solid | None) -> list[Solid]:
        """The solids of the bodies near a sphere. `viewer` is that of the character that asks, if one does."""
        nodes = [
            node
            for node in self._nodes_near(centre, radius)
            if isinstance(node, BulletRigidBodyNode) and node.get_collision_response() and node not in self._own_nodes
        ]
        allowed = self._allowed(nodes, self.character_nodes.get(viewer) if viewer else None)
        return [solid for node in allowed for solid in self.body_of(node).solids_near(centre, radius)]

    def _nodes_near(self, centre: Vec, radius: float) -> Iterable[PandaNode]:
        # After a rewind, Bullet's own tree is out of date until the next physics step.
        if self._rewound_at == self._world.ticks or self.bullet.get_num_rigid_bodies() <= self._most_listed:
            if self._bounded_at != self._world.ticks:
                self._bounded_at = self._world.ticks
                self._spheres = list(map(_sphere_of, self.bullet.get_rigid_bodies()))
            return [node for node, middle, size in self._spheres if dist(middle, centre) < radius + size]
        contacts = self.bullet.contact_test(self._probe.at(centre, radius)).get_contacts()
        if len(contacts) > _CROWDED_TEST:
            self._most_listed = max(self._most_listed, _BODIES_FOR_A_CONTACT * len(contacts))
        # The probe is usually node0, but a body of several shapes comes first.
        return dict.fromkeys(node for contact in contacts for node in (contact.node0, contact.node1))

    def _allowed(self, nodes: list[BulletRigidBodyNode], own: PandaNode | None) -> list[BulletRigidBodyNode]:
        """The nodes that the game's filter lets a character collide with.

        `own` is the character's rigid body. A character with none is filtered by `mask`.
        """
        bullet, mask = self.bullet, self.mask
        if own is not None:
            return [node for node in nodes if bullet.filter_test(own, node)]
        if self._algorithm == "callback" and nodes:
            with self._stand_in() as ghost:
                return [node for node in nodes if bullet.filter_test(ghost, node)]
        if self._algorithm == "groups-mask":
            return [node for node in nodes if self._groups_collide(node.get_into_collide_mask())]
        return [node for node in nodes if node.get_into_collide_mask().has_bits_in_common(mask)]

    def _groups_collide(self, theirs: BitMask32) -> bool:
        flag, groups = self.bullet.get_group_collision_flag, range(32)
        return any(flag(i, j) for j in groups if theirs.get_bit(j) for i in groups if self.mask.get_bit(i))

    @contextmanager
    def _stand_in(self) -> Iterator[PandaNode]:
        """Bullet calls the game's filter only for what is in its world, so a shapeless ghost goes in for a moment."""
        ghost = BulletGhostNode("character")
        ghost.set_into_collide_mask(self.mask)
        self.bullet.attach(ghost)
        try:
            yield ghost
        finally:
            self.bullet.remove(ghost)

    def body_of(self, node: BulletRigidBodyNode) -> HostBody:
        body = self._bodies.get(node)
        if body is None:
            self._clear_out()
            body = self._bodies[node] = HostBody(self._world, self.bullet, node)
        return body

    def _clear_out(self) -> None:
        """Let go of bodies that have left the game's world, whenever the number known has doubled."""
        if len(self._bodies) >= self._clear_out_at:
            for node in self._bodies.keys() - set(self.bullet.get_rigid_bodies()):
                self._bodies.pop(node).release()
            self._clear_out_at = 2 * len(self._bodies) + _FIRST_CLEAR_OUT

    def forget_poses(self) -> None:
        self._rewound_at, self._bounded_at = self._world.ticks, None
        for body in self._bodies.values():
            body.tracker.reset()

    def attach_character(self, solid: Solid, node: BulletRigidBodyNode) -> None:
        node.set_into_collide_mask(self.mask)
        self.character_nodes[solid] = node
        self._own_nodes.add(node)
        self.bullet.attach(node)

    def detach_character(self, solid: Solid) -> None:
        if (node := self.character_nodes.pop(solid, None)) is not None:
            self._own_nodes.remove(node)
            self.bullet.remove(node)


def _sphere_of(node: BulletRigidBodyNode) -> tuple[PandaNode, Vec, float]:
    bounds: BoundingSphere = node.get_shape_bounds()
    if bounds.is_empty() or bounds.is_infinite():
        return node, (0.0, 0.0, 0.0), inf if bounds.is_infinite() else -inf
    origin = NodePath.any_path(node).get_net_transform().get_pos()
    return node, vec(origin), bounds.get_radius() + bounds.get_center().length()
