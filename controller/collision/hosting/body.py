"""One of a game's rigid bodies, as a solid for each of its shapes."""

from __future__ import annotations

from math import dist, inf
from warnings import warn

from panda3d.bullet import BulletBodyNode, BulletRigidBodyNode, BulletWorld
from panda3d.core import NodePath

from ...geometry.pose import IDENTITY, Pose
from ...geometry.shapes import Mesh
from ...vec import Vec, length, vec
from ..broadphase import BroadPhase
from ..clock import Clock
from ..scene import Array, pose_of
from ..solid import CollisionShape, LiveSolid, Solid
from ..water import Volume
from .fallback import FallbackShape
from .shapes import exact_shape, placed_shapes, sounded_shape
from .tracker import Tracker

_SET_BY_THE_GAME = (
    "friction",
    "surface_velocity",
    "bounce",
    "kickable",
    "grabbable",
    "blocks_camera",
    "ease_past",
    "enabled",
)
_BULGE = 0.14  # The arc of the largest turn that is followed strays from its chord by this share of it.
_MOST_COMPARED = 8  # With more shapes than this, only a change in their number is noticed.
_SAME_SCALE = (
    1e-4  # Bullet writes a moving body's transform back in single precision, which changes its scale a little.
)


def is_water(node: BulletBodyNode) -> bool:
    """Whether it has the tag `water`, and stops nothing."""
    return node.has_tag("water") and not (isinstance(node, BulletRigidBodyNode) and node.get_collision_response())


def _mass_of(node: BulletBodyNode) -> float:
    """A static body's is 0, as in Bullet."""
    return node.get_mass() if isinstance(node, BulletRigidBodyNode) else 0.0


class HostBody:
    """Keeps the solids of one rigid body up to date with its shapes, scale, tags and mass."""

    def __init__(self, clock: Clock, index: BroadPhase, bullet: BulletWorld, node: BulletBodyNode) -> None:
        """`index` is where its solids go: among those of the world, or if it `is_water` among the waters."""
        self.node, self._clock, self._bullet, self._path = node, clock, bullet, NodePath.any_path(node)
        self._index, self.is_water = index, is_water(node)
        self.solids: list[Solid] = []
        self.handed_over: Array | None = None
        """Triangles that the game has given in place of the body's shapes."""
        self.tracker = Tracker(clock, self._path, self._is_attached)
        self._locals: list[Pose] = []
        self._shapes: object = None
        self._size, self._sized_for = (1.0, 1.0, 1.0), self.tracker.transform
        self._found_at: int | None = None

    def solids_near(self, centre: Vec, radius: float) -> list[Solid]:
        """Call it whenever the game's world says that the body is near."""
        self.catch_up(hurried=True)
        if len(self.solids) == 1:
            return self.solids
        local = self.tracker.latest().unapply(centre)
        pairs = zip(self.solids, self._locals, strict=True)
        return [solid for solid, pose in pairs if dist(pose.origin, local) < radius + length(solid.shape.extent)]

    def solids_passing(self, before: Pose, centre: Vec, radius: float) -> list[Solid]:
        """Those that may meet a sphere on the way from an earlier pose. If there are any, that move is followed."""
        self.catch_up(hurried=True)
        start, end, found = before.unapply(centre), self.tracker.latest().unapply(centre), []
        reach = radius + _BULGE * dist(start, end) * (before[1:] != self.tracker.latest()[1:])
        for solid, pose in zip(self.solids, self._locals, strict=True):
            spans = zip(pose.unapply(start), pose.unapply(end), solid.shape.extent, strict=True)
            if all(min(a, b) < half + reach and max(a, b) > -half - reach for a, b, half in spans):
                found.append(solid)
        if found:
            self.tracker.follow_from(before)
        return found

    def _is_attached(self) -> bool:
        return self._found_at == self._clock.ticks or self.node in self._bullet.get_rigid_bodies()

    def _signature(self) -> object:
        count = self.node.get_num_shapes()
        return self.node.get_shapes() if count <= _MOST_COMPARED else count

    def catch_up(self, *, hurried: bool = False) -> None:
        """Once a tick, look for changes. Within a tick it is `hurried`, and reads no large height field."""
        if self._found_at == self._clock.ticks:
            return
        self._found_at = self._clock.ticks
        node, tracker = self.node, self.tracker
        tracker.latest()
        resized = (
            tracker.transform is not self._sized_for
            and dist(vec(tracker.transform.get_scale()), self._size) > _SAME_SCALE
        )
        self._sized_for = tracker.transform
        if resized or self._signature() != self._shapes:
            self.read_shapes(hurried=hurried)
        climbable = node.has_tag("climbable")
        mass = inf if node.is_kinematic() else _mass_of(node) or inf
        for solid in self.solids:
            solid.climbable, solid.mass = climbable, mass

    def read_shapes(self, *, hurried: bool = False) -> None:
        """Make the solids anew. They keep the surface that the game gave the old ones."""
        old = self.solids[0] if self.solids else None
        self.release()
        self._shapes, self._size = self._signature(), vec(self._path.get_net_transform().get_scale())
        for shape, local in self._parts(hurried):
            motion = self.tracker if local == IDENTITY else _Offset(self.tracker, local)
            shape = Volume(shape) if self.is_water else shape
            solid = self._index.create(LiveSolid, shape, motion, self.node.has_tag("climbable"), self.node, "hosted")
            solid.steady_velocity = self.tracker.steady_velocity
            if old:
                for name in _SET_BY_THE_GAME:
                    setattr(solid, name, getattr(old, name))
            self.solids.append(solid)
            self._locals.append(local)

    def release(self) -> None:
        for solid in self.solids:
            if solid.id in self._index.solids:
                self._index.remove(solid)
        self.solids, self._locals = [], []

    def _parts(self, hurried: bool) -> list[tuple[CollisionShape, Pose]]:
        node, parts = self.node, []
        if self.handed_over is not None:
            return [(Mesh(self.handed_over * self._size), IDENTITY)]
        for shape, transform in placed_shapes(node):
            local = pose_of(transform)
            exact = sounded_shape(shape, self._size) if hurried else None
            exact = exact or exact_shape(shape, self._size, dynamic=_mass_of(node) > 0)
            if exact is None and self.is_water:
                raise ValueError(f"the water {node.name!r} has a {type(shape).__name__}; use a simpler shape")
            if exact is None:
                warn(
                    f"the {type(shape).__name__} of the body {node.name!r} has no exact form in the controller, so it "
                    "is met through Bullet's own contacts, which is slow and about a centimetre out",
                    RuntimeWarning,
                    stacklevel=2,
                )
                return [(FallbackShape(self._bullet, node, self.tracker.latest), IDENTITY)]
            parts.append((exact[0], local.holding(exact[1])))
        return parts


class _Offset:
    """The motion of a shape that isn't at its body's origin. While the body rests, it gives the very same pose."""

    def __init__(self, tracker: Tracker, local: Pose) -> None:
        self._tracker, self._local = tracker, local
        self._of, self._pose = IDENTITY, local

    def __call__(self, time: float) -> Pose:
        body = self._tracker(time)
        if body is not self._of:
            self._of, self._pose = body, body.holding(self._local)
        return self._pose
