"""Bodies of water: shapes that stop nothing, and that say how deep under their surface a point is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..geometry.pieces import Piece
from ..geometry.pose import Pose, upright_frame
from ..geometry.shapes import Box, Hull, Mesh
from ..vec import ZERO, Vec, Z, add, along, dot, scale, sub
from .broadphase import BroadPhase
from .solid import CollisionShape, Solid

Span = tuple[float, float]
"""Where a line enters a shape and where it leaves, as distances along the line."""

_SEAM = 0.01  # Waters with a narrower gap than this between them are one, so that stacked blocks have one surface.
_CELL = 0.6  # The broad phase keeps its answers for cells of this size. Each water that one reaches must be measured.
_MOST_STACKED = 64  # The surface is looked for through no more waters than this.
_THIN = 1e-4  # The surface of a round shape is found by lowering a sphere of this radius onto it.
_PARALLEL = 1e-12  # A line that closes on a face more slowly than this runs along it.
_SAME_CROSSING = 1e-7  # A line through an edge crosses both its triangles, at distances that differ by rounding.


class Water(NamedTuple):
    """The water at a point."""

    depth: float
    """How far the point is under the surface."""
    velocity: Vec
    """That of its current, and of the water's own motion."""
    solid: Solid
    """What `World.add_water` returned for it."""


class Volume:
    """A shape as the inside of a body of water."""

    def __init__(self, shape: CollisionShape) -> None:
        self.shape, self.extent = shape, shape.extent
        flat_sided = isinstance(shape, Box | Hull)
        self._sides = list(dict.fromkeys(shape.piece(Pose(), 0).sides(ZERO))) if flat_sided else None

    def piece(self, pose: Pose, index: int) -> Piece:
        return self.shape.piece(pose, index)

    def depth(self, point: Vec, up: Vec) -> float | None:
        """How far a point is from the surface along `up`, or None if it is outside. Both are in the shape's axes."""
        if self._sides:
            spans = [_span_between(self._sides, point, up)]
        elif isinstance(self.shape, Mesh):
            spans = _spans_of_mesh(self.shape, point, up)
        else:
            return _depth_in_round_shape(self.shape, point, up)
        return next((leaves for enters, leaves in spans if enters - _SEAM <= 0 < leaves), None)


class Waters:
    """All the water of one world."""

    def __init__(self, period: Vec) -> None:
        self.index = BroadPhase(period, _CELL)
        self.any = False
        self.hosted: Callable[[Vec], Iterable[Solid]] | None = None

    def at(self, point: Vec, up: Vec, time: float, dt: float) -> Water | None:
        found = self._deepest(point, up, time, dt) if self.any or self.hosted else None
        if found is None:
            return None
        depth, solid, offset = found
        for _ in range(_MOST_STACKED):
            above = self._deepest(along(point, up, depth + _THIN), up, time, dt)
            if above is None:
                break
            depth += _THIN + above[0]
        velocity = solid.pose_at(time).rotate(solid.surface_velocity)
        if solid.moves and dt:
            home = sub(point, offset)
            velocity = add(velocity, scale(sub(home, solid.carried(home, time, time - dt)), 1 / dt))
        return Water(depth, velocity, solid)

    def _deepest(self, point: Vec, up: Vec, time: float, dt: float) -> tuple[float, Solid, Vec] | None:
        """Of the waters that hold a point, the one whose surface is highest: the depth in it, and which copy it is."""
        fixed, near = self.index.near(point, _SEAM, time, dt, None, True) if self.index.solids else ([], [])
        if not (fixed or near or self.hosted):
            return None
        near += [(solid, offset) for solid, _, offset in fixed]
        near += [(solid, ZERO) for solid in self.hosted(point)] if self.hosted else ()
        found = []
        for solid, offset in near:
            if solid.enabled and isinstance(solid.shape, Volume):
                pose = solid.pose_at(time)
                if depth := solid.shape.depth(pose.unapply(sub(point, offset)), pose.unrotate(up)):
                    found.append((depth, solid, offset))
        return max(found, key=lambda each: (each[0], each[1].id), default=None)


def _span_between(sides: list[tuple[Vec, float]], point: Vec, up: Vec) -> Span:
    enters, leaves = -inf, inf
    for normal, offset in sides:
        room, rate = offset - dot(normal, point), dot(normal, up)
        if rate > _PARALLEL:
            leaves = min(leaves, room / rate)
        elif rate < -_PARALLEL:
            enters = max(enters, room / rate)
        elif room < -_THIN:
            return 0.0, 0.0
    return (enters, leaves) if enters < leaves else (0.0, 0.0)


def _spans_of_mesh(mesh: Mesh, point: Vec, up: Vec) -> list[Span]:
    """Crossings are paired from the top, so under a mesh that has no bottom the water goes on down."""
    corners = (mesh.triangles - point) @ np.array(upright_frame(up)[1:]).T
    x, y = corners[..., 0], corners[..., 1]
    weights = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
    areas = weights.sum(1)
    crossed = (abs(areas) > _PARALLEL) & (weights * areas[:, None] >= 0).all(1)
    heights = sorted(((weights * corners[..., 2]).sum(1)[crossed] / areas[crossed]).tolist(), reverse=True)
    distinct = [lower for higher, lower in pairwise([inf, *heights]) if higher - lower > _SAME_CROSSING]
    return list(zip([*distinct[1::2], -inf], distinct[::2], strict=False))


def _depth_in_round_shape(shape: CollisionShape, point: Vec, up: Vec) -> float | None:
    piece = shape.piece(Pose().seen_from(upright_frame(up).moved(point)), 0)
    if piece.nearest(*scale(Z, _SEAM))[0] > 0 and piece.nearest(*ZERO)[0] > 0:
        return None
    surface = piece.drop(0.0, 0.0, piece.z1 + 2 * _THIN, 0.0, _THIN)
    return surface[0] - _THIN if surface and surface[0] > _THIN else None
