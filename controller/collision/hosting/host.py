"""Finding which of a game's rigid bodies are near, and which of those a character collides with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import dist

from panda3d.bullet import (
    BulletBodyNode,
    BulletGhostNode,
    BulletHeightfieldShape,
    BulletRigidBodyNode,
    BulletSphericalConstraint,
    BulletTriangleMeshShape,
    BulletWorld,
)
from panda3d.core import BitMask32, ConfigVariable, LPoint3f, NodePath, PandaNode

from ...vec import Vec, length, vec
from ..broadphase import BroadPhase
from ..clock import Clock
from ..probes import Probe, free_transforms, transform_of
from ..solid import Solid
from ..water import Waters
from .body import HostBody, is_water
from .mirror import mirror_of
from .traffic import Traffic, size_of

_FIRST_CLEAR_OUT = 256  # Bodies that have left the game's world are looked for once this many are known.
_CROWDED_TEST = 100  # A test with more contacts than this has met a fine mesh.
_BODIES_FOR_A_CONTACT = 2  # Bounding this many bodies, once a tick, costs about what each contact does in every test.
_WATER_REACH = 0.02  # Water is looked for this far round a point.
_RESTING_GAP = 0.1  # A body that rests on a solid is no further from it than this.
_LONGEST_SAFE_MOVE = 1.5  # In a character's radii. A slower body is seen near it before it can get past its axis.
_MANY_SHAPES = 64  # A body with more shapes than this is slow to read.


class Host:
    """A game's `BulletWorld`, as the broad phase sees it.

    Solids are made for a body when something first comes near it. Ghosts and soft bodies are never solid.
    """

    def __init__(
        self, clock: Clock, index: BroadPhase, waters: Waters, bullet: BulletWorld, mask: BitMask32 | None
    ) -> None:
        self._clock, self._index, self._waters, self.bullet = clock, index, waters, bullet
        index.hosted, waters.hosted = self._solids_near, self._water_near
        self.mask = BitMask32.all_on() if mask is None else mask
        self._node_of: dict[Solid, BulletRigidBodyNode] = {}  # The bodies of characters, and the mirrors of solids.
        self._own_nodes: set[PandaNode] = set()
        self._moving_mirrors: dict[Solid, BulletRigidBodyNode] = {}
        self._joints: dict[Solid, dict[BulletRigidBodyNode, BulletSphericalConstraint]] = {}
        self._algorithm = ConfigVariable("bullet-filter-algorithm").get_string_value()
        self._bodies: dict[PandaNode, HostBody] = {}
        self._recent: dict[PandaNode, HostBody] = {}  # Those that have been near since the last step.
        self._probe, self._clear_out_at, self._read_ahead_of = Probe(), _FIRST_CLEAR_OUT, 0
        self._most_listed = 0  # While the world has no more bodies than this, they are bounded one by one.
        self._spheres: list[tuple[PandaNode, Vec, float]] = []
        self._bounded_at: int | None = None
        self._rewound_at: int | None = None
        self._listing_at: int | None = None
        self._traffic = Traffic(clock, bullet, self._own_nodes)
        self.passing: dict[Solid | None, list[Solid]] = {}
        """For a character's solid: the fast ones that may meet it in this tick, even if they end far from it."""

    def _solids_near(self, centre: Vec, radius: float, viewer: Solid | None) -> list[Solid]:
        """The solids of the bodies near a sphere. `viewer` is that of the character that asks, if one does."""
        nodes = []
        for node in self._nodes_near(centre, radius):
            if isinstance(node, BulletRigidBodyNode) and node.get_collision_response():
                nodes += [node] * (node not in self._own_nodes)
            elif not self._waters.any:
                self._waters.any = node.has_tag("water")
        solids = []
        for node in self._allowed(nodes, viewer):
            body = self._recent[node] = self.body_of(node)
            solids += body.solids_near(centre, radius)
        if viewer in self.passing:
            solids += [solid for solid in self.passing[viewer] if solid not in solids]
        return solids

    def look_out(self, viewer: Solid, radius: float, middle: Callable[[], Vec]) -> None:
        """Find what is `passing` a character, at the start of its tick."""
        for node, before, end, within in self._traffic.passages(_LONGEST_SAFE_MOVE * radius):
            centre, reach = middle(), max(viewer.shape.extent)
            if dist(end, centre) < within + reach and node.get_collision_response() and self._allowed([node], viewer):
                body = self._recent[node] = self.body_of(node)
                self.passing.setdefault(viewer, []).extend(body.solids_passing(before, centre, reach))

    def _water_near(self, point: Vec) -> list[Solid]:
        nodes = [n for n in self._nodes_near(point, _WATER_REACH) if isinstance(n, BulletBodyNode) and is_water(n)]
        return [solid for node in nodes for solid in self.body_of(node).solids_near(point, _WATER_REACH)]

    def _nodes_near(self, centre: Vec, radius: float) -> Iterable[PandaNode]:
        bullet, ticks = self.bullet, self._clock.ticks
        if self._listing_at == ticks or bullet.get_num_rigid_bodies() <= self._most_listed:
            if self._bounded_at != ticks:
                self._bounded_at = ticks
                self._spheres = list(map(_sphere_of, (*bullet.get_rigid_bodies(), *bullet.get_ghosts())))
            return [node for node, middle, size in self._spheres if dist(middle, centre) < radius + size]
        contacts = bullet.contact_test(self._probe.at(centre, radius)).get_contacts()
        if len(contacts) > _CROWDED_TEST:
            self._most_listed = max(self._most_listed, _BODIES_FOR_A_CONTACT * len(contacts))
        # The probe is usually node0, but a body of several shapes comes first.
        found = dict.fromkeys(node for contact in contacts for node in (contact.node0, contact.node1))
        if self._rewound_at == ticks:  # Bullet's own tree is out of date until the next physics step.
            spheres = (_sphere_of(body.node) for body in self._recent.values())
            found.update((node, None) for node, middle, size in spheres if dist(middle, centre) < radius + size)
        return found

    def _allowed(self, nodes: list[BulletRigidBodyNode], viewer: Solid | None) -> list[BulletRigidBodyNode]:
        """The nodes that the game's filter lets a character collide with. With no rigid body, it goes by `mask`."""
        bullet, mask = self.bullet, self.mask
        own = self._node_of.get(viewer) if viewer and viewer.enabled else None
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

    def body_of(self, node: BulletBodyNode) -> HostBody:
        body = self._bodies.get(node)
        if body and body.is_water != is_water(node):
            body.release()
            body = None
        if body is None:
            self._clear_out()
            index = self._waters.index if is_water(node) else self._index
            body = self._bodies[node] = HostBody(self._clock, index, self.bullet, node)
        return body

    def read_ahead(self) -> None:
        """Read the shapes that are slow to read, so that the tick which first meets one doesn't have to."""
        self._traffic.list_bodies()
        count = self.bullet.get_num_rigid_bodies() - len(self._own_nodes)
        if count != self._read_ahead_of:
            self._read_ahead_of = count
            for node in self.bullet.get_rigid_bodies():
                slow = node.get_num_shapes() > _MANY_SHAPES or any(
                    isinstance(shape, BulletHeightfieldShape | BulletTriangleMeshShape) for shape in node.get_shapes()
                )
                if slow and node not in self._own_nodes and node.get_collision_response():
                    self.body_of(node).catch_up()

    def _clear_out(self) -> None:
        """Let go of bodies that have left the game's world, whenever the number known has doubled."""
        if len(self._bodies) >= self._clear_out_at:
            for node in self._bodies.keys() - {*self.bullet.get_rigid_bodies(), *self.bullet.get_ghosts()}:
                self._bodies.pop(node).release()
            self._clear_out_at = 2 * len(self._bodies) + _FIRST_CLEAR_OUT

    def begin_tick(self) -> None:
        """The game's next physics step comes before the world's, so the mirrors go to where they will be by then."""
        self._recent, self.passing = {}, {}
        self._pose_mirrors()
        free_transforms()

    def _pose_mirrors(self) -> None:
        for solid, node in self._moving_mirrors.items():
            node.set_transform(transform_of(solid.fresh_pose(self._clock.now + self._clock.dt)))

    def forget_poses(self) -> None:
        """The bodies that are near are taken as they are now. Any other is, when it is next met."""
        self._rewound_at, self._bounded_at, self.passing = self._clock.ticks, None, {}
        self._traffic.forget_poses()
        self._pose_mirrors()
        for body in self._recent.values():
            body.tracker.reset()

    def expect(self, ids: Iterable[int]) -> None:
        """These solids were near a character when the state was saved that it is about to go back to."""
        for solid in filter(None, map(self._index.solids.get, ids)):
            if isinstance(solid.owner, PandaNode) and (body := self._bodies.get(solid.owner)):
                self._recent[solid.owner] = body

    def look_everywhere(self) -> None:
        """Until the next step or rewind, bound every body, since Bullet's tree may have one in the wrong place."""
        self._listing_at = self._clock.ticks

    def mirror(self, solid: Solid) -> None:
        node = mirror_of(solid, self._clock.now)
        self.attach(solid, node)
        if solid.moves:
            self._moving_mirrors[solid] = node

    def attach(self, solid: Solid, node: BulletRigidBodyNode) -> None:
        """Keep a body in the game's world for as long as a solid is there and enabled. Characters don't meet it."""
        self._node_of[solid], solid.on_enable = node, self._follow_enabled
        self._own_nodes.add(node)
        self.bullet.attach(node)

    def detach(self, solid: Solid) -> None:
        if solid in self._node_of:
            self.ignore(solid, set())
            self._joints.pop(solid, None)
            solid.enabled, solid.on_enable = False, None
            self._own_nodes.remove(self._node_of.pop(solid))
            self._moving_mirrors.pop(solid, None)

    def ignore(self, solid: Solid, nodes: set[BulletRigidBodyNode]) -> None:
        """From now on, a character's body collides with all but these.

        Panda3D can switch off collisions for one pair only by linking it, so that is done with a disabled joint.
        """
        joints = self._joints.setdefault(solid, {})
        if not (nodes or joints) or solid not in self._node_of:
            return
        own, fresh = self._node_of[solid], nodes - joints.keys()
        for node in joints.keys() - nodes:
            self.bullet.remove(joints.pop(node))
        for node in fresh:
            joint = joints[node] = BulletSphericalConstraint(own, node, LPoint3f(), LPoint3f())
            joint.enabled = False
            self.bullet.attach_constraint(joint, linked_collision=True)
        if fresh and solid.enabled:  # This drops the contacts that those pairs already have.
            self.bullet.remove(own)
            self.bullet.attach(own)

    def _follow_enabled(self, solid: Solid) -> None:
        node = self._node_of[solid]
        if solid.enabled:
            self.bullet.attach(node)
            return
        around = self._probe.at(solid.pose_at(self._clock.now).origin, length(solid.shape.extent) + _RESTING_GAP)
        for contact in self.bullet.contact_test(around).get_contacts():  # What sleeps on it would hang in the air.
            for other in (contact.node0, contact.node1):
                if isinstance(other, BulletRigidBodyNode):
                    other.set_active(True)
        self.bullet.remove(node)


def _sphere_of(node: BulletBodyNode) -> tuple[PandaNode, Vec, float]:
    return node, vec(NodePath.any_path(node).get_net_transform().get_pos()), size_of(node)
