"""Asking Bullet what is near.

All contacts of one Bullet test share a single manifold point in Panda3D's binding, so their normals and depths
are never read here: only which bodies and triangles a sphere touches. A sphere probe misses none, where a
capsule probe misses large floors. Every body is static, so there is no physics step to run.
"""

from __future__ import annotations

from math import ceil

from panda3d.bullet import BulletBoxShape, BulletGhostNode, BulletRigidBodyNode, BulletShape, BulletSphereShape
from panda3d.core import LMatrix4f, LVecBase3f, NodePath, TransformState

from ..geometry.pose import Pose
from ..vec import Vec, length, vec

_MOST_SECTIONS = 32  # A beam that would need more boxes than this gets one sphere.
_SLENDER = 4  # A box that is this many times as long as it is wide is a beam.
_MARGIN = 0.05  # A stand-in is this much larger than its solid, so that Bullet's rounding never hides the solid.
_LARGEST_BOX = 40.0  # Bullet now and then misses a sphere inside a box whose half size is 100 m or more.
_PROBE_MARGIN, _FLOAT_ERROR = 0.005, 3e-7  # A probe grows by this, and by this share of its distance from the origin.
_SIZES_PER_METRE = 16  # Radii are rounded up to these steps, so that a few spheres serve every test.
_COUNT_EVERY = 8  # Panda3D's transforms are counted once in this many chances to free them.
_MOST_GARBAGE = 256  # Unused ones are freed once there are this many more, or a quarter more, than after the last time.


def transform_of(pose: Pose) -> TransformState:
    return TransformState.make_mat(LMatrix4f(*pose.x, 0, *pose.y, 0, *pose.z, 0, *pose.origin, 1))


def static_body(shape: BulletShape, pose: Pose) -> BulletRigidBodyNode:
    node = BulletRigidBodyNode("solid")
    node.add_shape(shape)
    node.set_transform(transform_of(pose))
    return node


def stand_in(extent: Vec) -> BulletShape:
    """A Bullet shape that touches every sphere which a box of this half size touches."""
    if max(extent) > _LARGEST_BOX:
        return envelope(length(extent))
    return BulletBoxShape(LVecBase3f(*[half + _MARGIN for half in extent]))


def sections(extent: Vec) -> tuple[list[Vec], Vec]:
    """The middles and the half size of the boxes that stand in for a box.

    A long beam is cut into several, since the sphere round it would reach all its neighbours.
    """
    _, width, half = sorted(extent)
    count = ceil(half / _LARGEST_BOX) if _SLENDER * width < half and width <= _LARGEST_BOX else 1
    if count > _MOST_SECTIONS:
        count = 1
    middles = [vec(half * ((2 * n + 1) / count - 1) if k == half else 0.0 for k in extent) for n in range(count)]
    return middles, vec(min(k, _LARGEST_BOX, half / count) if k == half and count > 1 else k for k in extent)


def envelope(radius: float) -> BulletShape:
    return BulletSphereShape(radius * 1.0001 + _MARGIN)


class _TransformCollector:
    """Frees Panda3D's unused transforms, a few at a time. With no task manager running, they pile up for ever."""

    def __init__(self) -> None:
        self._calls, self._collect_at = 0, _MOST_GARBAGE

    def __call__(self) -> None:
        self._calls += 1
        if not self._calls % _COUNT_EVERY and TransformState.get_num_states() > self._collect_at:
            TransformState.garbage_collect()
            kept = TransformState.get_num_states()
            self._collect_at = kept + max(_MOST_GARBAGE, kept // 4)


free_transforms = _TransformCollector()


class Probe:
    """A pool of ghost spheres, for Bullet's contact tests."""

    def __init__(self) -> None:
        self._spheres: dict[int, tuple[BulletGhostNode, NodePath[BulletGhostNode]]] = {}

    def at(self, centre: Vec, radius: float) -> BulletGhostNode:
        """A sphere at least this large, with room for Bullet's single precision."""
        x, y, z = centre
        size = ceil((radius + _PROBE_MARGIN + _FLOAT_ERROR * (abs(x) + abs(y) + abs(z))) * _SIZES_PER_METRE)
        if size not in self._spheres:
            node = BulletGhostNode("probe")
            node.add_shape(BulletSphereShape(size / _SIZES_PER_METRE))
            self._spheres[size] = node, NodePath(node)
        node, path = self._spheres[size]
        path.set_pos(x, y, z)
        free_transforms()
        return node
