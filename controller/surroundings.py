"""Exact questions about what is near: overlaps, sweeps and drops, for an upright capsule or a sphere."""

from __future__ import annotations

from math import ceil, dist, inf
from operator import itemgetter
from typing import NamedTuple

from .index import Found, Mover
from .pieces import Piece
from .pose import IDENTITY, Pose
from .solid import Solid
from .solver import Plane, nearest_free
from .vec import ZERO, Vec, add, along, dot, length, lerp, scale, sub
from .world import World

SKIN = 0.001
"""The gap that the body keeps from everything."""
SLOP = 0.0001
"""Overlap of the skin that is ignored, so that the seams of a flat floor or wall are never felt."""
TOUCH = 0.002
"""The gap within which something counts as touched."""

_FIRST = itemgetter(0)
_CACHED_PIECES = 8192
_LONGEST_SWEEP = 1.25  # A longer move is swept in parts: one huge probe would gather a whole mesh.


class Collider(NamedTuple):
    """Everything within `radius` of the upright segment from `low` to `high` over a position."""

    low: float
    high: float
    radius: float


class Contact(NamedTuple):
    gap: float
    normal: Vec
    point: Vec
    piece: Piece


class Rest(NamedTuple):
    """Where a lowered sphere stops: the height of its centre, and what it touches."""

    height: float
    normal: Vec
    point: Vec
    piece: Piece


class Surroundings:
    """The pieces round one viewer, in a frame whose Z is its up.

    Bullet is asked what a sphere touches. Each question first makes sure that the sphere covers it.
    """

    def __init__(self, world: World, frame: Pose = IDENTITY) -> None:
        self.world, self.frame = world, frame
        self.ignore: Solid | None = None
        self.unseen: list[Solid] = []  # moving solids that are left out for the moment
        self.time = world.time
        self.pieces: list[Piece] = []
        self.movers: list[Mover] = []
        self._centre, self._radius = ZERO, -inf
        self._fixed: dict[Found, Piece] = {}
        self._moved: dict[Found, Piece] = {}  # as they are at this time

    def refresh(self, time: float) -> None:
        """Forget what was gathered. From now on, moving solids are where they are at `time`."""
        self.time, self._radius = time, -inf
        self._moved.clear()

    def cover(self, centre: Vec, radius: float) -> None:
        """Make sure that `pieces` has all that a sphere touches."""
        apart = dist(centre, self._centre)
        if apart + radius <= self._radius:
            return
        both = 0.5 * (apart + radius + self._radius)
        if radius < both < 1.6 * max(radius, self._radius):  # Keep the old ground too, or two questions take turns.
            centre, radius = lerp(centre, self._centre, (both - radius) / apart), both
        self._centre, self._radius = centre, radius = centre, radius + 0.02
        if self.frame is not IDENTITY:
            centre = self.frame.rotate(centre)

        index, known = self.world.index, self._fixed
        fixed, self.movers = index.near(centre, radius, self.time, self.world.dt, self.ignore)
        if len(known) > _CACHED_PIECES:
            known.clear()
        self.pieces = pieces = []
        for found in fixed:
            pieces.append(known.get(found) or self._remember(found))
        for solid, offset in self.movers:
            if solid in self.unseen:
                continue
            for part in index.parts_near(solid, solid.pose_at(self.time).unapply(sub(centre, offset)), radius):
                found = (solid, part, offset)
                pieces.append(self._moved.get(found) or self._remember(found))

    def _remember(self, found: Found) -> Piece:
        solid, part, offset = found
        pose = solid.pose_at(self.time)
        piece = solid.shape.piece((pose if offset == ZERO else pose.moved(offset)).seen_from(self.frame), part)
        piece.solid, piece.offset = solid, offset
        (self._moved if solid.moves else self._fixed)[found] = piece
        return piece

    def contacts(self, position: Vec, collider: Collider, margin: float, above: float = -inf) -> list[Contact]:
        """Everything with a gap under `margin`, nearest first. Pieces wholly below `above` are left out."""
        x, y, z = position
        low, high, radius = z + collider[0], z + collider[1], collider[2]
        reach = radius + margin
        self.cover((x, y, 0.5 * (low + high)), 0.5 * (high - low) + reach)
        found = []
        if above < low - reach:
            above = low - reach
        x0, x1, y0, y1, z1 = x - reach, x + reach, y - reach, y + reach, high + reach
        for p in self.pieces:
            if p.z1 > above and p.x0 < x1 and p.x1 > x0 and p.y0 < y1 and p.y1 > y0 and p.z0 < z1:
                distance, normal, point = p.closest(x, y, low, high)
                if distance < reach:
                    found.append(Contact(distance - radius, normal, point, p))
        if len(found) > 1:
            found.sort(key=_FIRST)
        return found

    def fits(self, position: Vec, collider: Collider) -> bool:
        return not self.contacts(position, collider, -SKIN)

    def rests(
        self, x: float, y: float, top: float, bottom: float, radius: float, band: float = inf, level: float = 0.0
    ) -> list[Rest]:
        """Where a sphere lowered from `top` would stop on each piece, highest first, down to `band` under that.

        Pieces may be left out that have no face with a normal's Z of `level` or more.
        """
        self.cover((x, y, 0.5 * (top + bottom)), 0.5 * (top - bottom) + radius)
        found = []
        x0, x1, y0, y1, z1 = x - radius, x + radius, y - radius, y + radius, top + radius
        for p in self.pieces:
            under = p.x0 < x1 and p.x1 > x0 and p.y0 < y1 and p.y1 > y0 and p.z0 < z1 and p.z1 > bottom - radius
            if under and p.flattest >= level and (hit := p.drop(x, y, top, bottom, radius)):
                height, normal, point = hit
                found.append(Rest(height, normal, point, p))
                if height - band > bottom:
                    bottom = height - band
        if len(found) > 1:
            found = sorted([rest for rest in found if rest[0] >= bottom], key=_FIRST, reverse=True)
        return found

    def sweep(self, position: Vec, move: Vec, collider: Collider) -> tuple[float, Contact] | None:
        """The first thing in the way of a move of any length, and the share of the move that gets there."""
        parts = ceil(length(move) / _LONGEST_SWEEP)
        for part in range(parts):
            hit = self._short_sweep(along(position, move, part / parts), scale(move, 1 / parts), collider)
            if hit:
                return (part + hit[0]) / parts, hit[1]
        return None

    def _short_sweep(self, position: Vec, move: Vec, collider: Collider) -> tuple[float, Contact] | None:
        (x, y, z), (dx, dy, dz), size = position, move, length(move)
        low, high, radius = z + collider[0], z + collider[1], collider[2]
        mx, my, mz = x + dx / 2, y + dy / 2, (low + high + dz) / 2
        self.cover((mx, my, mz), (high - low + size) / 2 + radius)
        rx, ry, rz = abs(dx) / 2 + radius, abs(dy) / 2 + radius, (high - low + abs(dz)) / 2 + radius
        limit, first = 1.0, None
        x0, x1, y0, y1, z0, z1 = mx - rx, mx + rx, my - ry, my + ry, mz - rz, mz + rz
        for piece in self.pieces:
            if piece.z1 < z0 or piece.x0 > x1 or piece.x1 < x0 or piece.y0 > y1 or piece.y1 < y0 or piece.z0 > z1:
                continue
            # A convex piece lies behind its tangent plane, so going as far as that plane is always safe.
            t, stride = 0.0, piece.stride / size
            for tries_left in range(31, -1, -1):
                distance, normal, point = piece.closest(x + dx * t, y + dy * t, low + dz * t, high + dz * t)
                gap, closing = distance - radius, -dot(normal, move)
                if closing > 1e-7 and (gap < -SLOP / 2 or not tries_left):
                    overshoot = min(t, max(0.0, -(gap + SLOP) / closing))  # only ever into a piece with a stride
                    limit, first = t - overshoot, Contact(gap + overshoot * closing, normal, point, piece)
                    break
                t += min((gap + SLOP) / closing if closing > 1e-7 else inf, max(stride, gap / size))
                if t >= limit:
                    break
        return (limit, first) if first else None

    def pushed_out(self, position: Vec, collider: Collider, most: float) -> Vec | None:
        """The nearest position that overlaps nothing, or None if there is none within `most`.

        Planes are added deepest first, one a round, so a tile's edge never counts once its neighbour's face has.
        """
        planes: list[Plane] = []
        push = ZERO
        for _ in range(12):
            overlaps = self.contacts(add(position, push), collider, -SLOP)
            if not overlaps:
                return add(position, push)
            gap, normal, _, _ = overlaps[0]
            planes.append((normal, dot(normal, push) - gap))
            solved = nearest_free(ZERO, planes)
            if solved is None or length(solved) > most:
                return None
            push = solved
        return None

    def carried(self, solid: Solid, offset: Vec, point: Vec, start: float, end: float) -> Vec:
        """Where one copy of a solid takes a point that is fixed to it, between two times."""
        if not solid.moves:
            return point
        home = sub(self.frame.rotate(point), offset)
        return add(point, self.frame.unrotate(sub(solid.carried(home, start, end), home)))

    def velocity_of(self, piece: Piece, point: Vec) -> Vec:
        """How fast a piece has moved at a point, over this tick."""
        if not piece.solid.moves:
            return ZERO
        now, dt = self.world.time, self.world.dt
        return scale(sub(point, self.carried(piece.solid, piece.offset, point, now, now - dt)), 1 / dt)


def distinct(contacts: list[Contact]) -> list[Contact]:
    """Leave out contacts that lie behind a nearer one's plane, as the edge of the next tile or triangle does."""
    kept: list[Contact] = []
    for contact in contacts:
        x, y, z = contact.point
        for _, (nx, ny, nz), (px, py, pz), _ in kept:
            if nx * (x - px) + ny * (y - py) + nz * (z - pz) <= 1e-4:
                break
        else:
            kept.append(contact)
    return kept
