"""Exact questions about what is near: overlaps, sweeps and drops, for an upright capsule or a sphere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, filterfalse
from math import ceil, dist, hypot, inf
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ..geometry.clusters import FINE, INDEX
from ..geometry.heights import HeightField
from ..geometry.pieces import Piece
from ..geometry.pose import IDENTITY, Pose
from ..geometry.shapes import Mesh
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, add, along, dot, length, lerp, scale, sub
from .broadphase import Mover, PieceKey
from .meshes import split
from .patch import Patch
from .solid import Solid
from .world import World

SKIN = 0.001
"""The gap that the body keeps from everything."""
SLOP = 0.0001
"""Overlap of the skin that is ignored, so that the seams of a flat floor or wall are never felt."""
TOUCH = 0.002
"""The gap within which something counts as touched."""

_new = tuple.__new__  # This makes a named tuple in half the time that calling its class takes.
_FIRST, _ENABLED = itemgetter(0), attrgetter("_enabled")  # That is quicker than the property.
_CACHED_PIECES, _CACHED_MOVERS = 8192, 16  # A cache that grows past this size is emptied.
_PIECES_OF_A_MOVER = 512  # Past this the oldest goes. A cache that went on growing would set off the garbage collector.
_SPARE_REACH = 0.02  # Gathering a little more than was asked for saves asking again after a small correction.
_MAX_GROWTH = 1.6  # Past this, a sphere that covers two queries gathers more than asking twice does.
_SWEEP_ROUNDS = 32  # A sweep that is still closing on a piece after this many advances has hit it.
_NO_MOVE = 1e-7  # A sweep that closes on a piece by less than this runs along it.
_MOST_MERGED_PARTS = 5  # Where there are few pieces, a sweep takes up to this many of its parts at once.
_FEW_CLUSTERS, _FEW_TRIANGLES = 6, 24  # So little of a fine mesh is quicker to take piece by piece than with numpy.
_WIDE_SPHERE = 1.8  # A sphere with a larger radius is gathered for a long sweep, which picks its own clusters.
_MOST_SURFACES = 5  # No more contacts than this are taken from one fine mesh.
_PUSH_OUT_ROUNDS = 12  # A collider that still overlaps something after this many planes has no room.
_ON_PLANE = 1e-4  # A point this little in front of a contact's plane is part of the same surface.
_LONGEST_SWEEP = 1.25  # A longer move is swept in parts: one huge probe would gather a whole mesh.


class Collider(NamedTuple):
    """Everything within `radius` of the upright segment from `low` to `high` over a position."""

    low: float
    high: float
    radius: float


_RAY = Collider(0.0, 0.0, 1.1 * SLOP)


class Contact(NamedTuple):
    """Where a collider comes closest to one convex piece of a solid."""

    gap: float
    """The distance between the two. It is negative where they overlap."""
    normal: Vec
    """From the piece toward the collider."""
    point: Vec
    piece: Piece
    """For the controller's own use."""

    @property
    def solid(self) -> Solid:
        solid: Solid = self.piece.solid
        return solid

    @property
    def face_normal(self) -> Vec:
        """The normal of the flattest face at the point. On a step's edge, `normal` is tilted and this is not."""
        return self.piece.face(self.normal, self.point)


class Rest(NamedTuple):
    """Where a lowered sphere stops: the height of its centre, and what it touches."""

    height: float
    normal: Vec
    point: Vec
    piece: Piece


class Queries:
    """The narrow phase for one character or sensor, in a frame whose Z is its up.

    The broad phase gathers the pieces that a sphere touches. A query that reaches beyond that sphere gathers again.
    """

    def __init__(self, world: World, frame: Pose = IDENTITY, *, by_cell: bool = False) -> None:
        """`by_cell` is as in `BroadPhase.near`."""
        self.world, self.frame, self._by_cell = world, frame, by_cell
        self.ignore: Solid | None = None
        self.filter: Callable[[Solid], bool] | None = None
        self.left_out: list[Solid] = []
        self.time = world.now
        self.pieces: list[Piece] = []
        self.patches: list[Patch] = []
        self.movers: list[Mover] = []
        self.refused: list[Solid] = []
        """The solids that are near, and that the filter has turned down."""
        self._centre, self._radius = ZERO, -inf
        self._asked = 0.0  # The largest of the spheres that this one was merged from.
        self._fixed: dict[PieceKey, Piece] = {}
        self._last_fixed: tuple[Sequence[PieceKey] | None, list[Piece], set[Solid]] = None, [], set()
        self._moving: dict[Solid, tuple[Pose, dict[PieceKey, Piece]]] = {}  # Each one's pieces, as last posed.

    def refresh(self, time: float) -> None:
        """Forget what was gathered. From now on, moving solids are where they are at `time`."""
        self.time, self._radius = time, -inf

    def leave_out(self, solids: list[Solid]) -> None:
        """Ignore these moving solids until the next call."""
        if solids != self.left_out:
            self.left_out = solids
            self.refresh(self.time)

    def use_axes(self, axes: tuple[Vec, Vec, Vec]) -> None:
        """Change the frame, to one with these axes in the world."""
        if axes != self.frame[1:]:
            self.frame = IDENTITY if axes == IDENTITY[1:] else Pose(ZERO, *axes)
            self._fixed.clear()
            self._moving.clear()
            self._last_fixed = None, [], set()
            self.refresh(self.time)

    def cover(self, centre: Vec, radius: float) -> None:
        """Make sure that `pieces` has all that a sphere touches."""
        apart = dist(centre, self._centre)
        if apart + radius <= self._radius:
            return
        both = 0.5 * (apart + radius + self._radius)
        # Cover the previous sphere too, so that two alternating queries don't each ask Bullet again.
        if radius < both < _MAX_GROWTH * max(radius, self._asked):
            asked = max(radius, self._asked)
            self.start(self.time, lerp(centre, self._centre, (both - radius) / apart), both)
            self._asked = asked
        else:
            self.start(self.time, centre, radius)

    def start(self, time: float, centre: Vec, radius: float) -> None:
        """Ask the broad phase what a sphere touches, and list its pieces. This is `refresh` and `cover` in one."""
        self.time, self._asked = time, radius
        world, radius = self.world, radius + _SPARE_REACH
        self._centre, self._radius = centre, radius
        if self.frame is not IDENTITY:
            centre = self.frame.rotate(centre)
        fixed, self.movers = world.index.near(centre, radius, time, world.dt, self.ignore, self._by_cell)
        if self.filter:
            self.refused = (
                list(filterfalse(self.filter, set(map(_FIRST, chain(fixed, self.movers)))))
                if fixed or self.movers
                else []
            )
            if self.refused:
                refused = set(self.refused)
                fixed = [key for key in fixed if key[0] not in refused]
                self.movers = [mover for mover in self.movers if mover[0] not in refused]
        self.patches = []
        listed, pieces, solids = self._last_fixed
        if fixed is not listed and fixed == listed:  # On open ground, the next cell has the same pieces.
            listed, _, _ = self._last_fixed = fixed, pieces, solids
        for solid in solids:  # This is quicker than `all`, and than the property.
            if not solid._enabled:
                listed = None
        if fixed is listed:
            self.pieces = pieces.copy() if self.movers else pieces
        else:
            self._list_fixed(fixed, centre, radius)
        for solid, offset in self.movers:
            if solid.enabled and solid not in self.left_out:
                self._gather_mover(solid, offset, centre, radius)

    def _list_fixed(self, fixed: Sequence[PieceKey], centre: Vec, radius: float) -> None:
        """While the body stays in one of the broad phase's cells, the same list comes again, so the result is kept."""
        cache, whole, self.pieces = self._fixed, self._by_cell, []
        if len(cache) > _CACHED_PIECES:
            cache.clear()
        for key in fixed:
            if not _ENABLED(key[0]):
                whole = False
            elif piece := cache.get(key):
                self.pieces.append(piece)
            else:
                self._add_part(key, key[0].pose_at(self.time), cache, centre, radius)
                whole = whole and key[1] > FINE
        if whole:
            self._last_fixed = fixed, self.pieces.copy(), set(map(_FIRST, fixed))

    def _gather_mover(self, solid: Solid, offset: Vec, centre: Vec, radius: float) -> None:
        """A moving solid's pieces are cached only for as long as its pose stays the same."""
        pose = solid.pose_at(self.time)
        posed, cache = self._moving.get(solid) or (None, {})
        if posed != pose:
            if len(self._moving) > _CACHED_MOVERS + len(self.movers):
                self._moving.clear()
            _, cache = self._moving[solid] = pose, {}
        index = self.world.index
        if solid in index.crowd.members:  # The broad phase has looked at it closely enough.
            parts = [0]
        else:
            parts = index.parts_near(solid, pose.unapply(sub(centre, offset)), radius, self._by_cell)
        for part in parts:
            if piece := cache.get((solid, part, offset)):
                self.pieces.append(piece)
            else:
                self._add_part((solid, part, offset), pose, cache, centre, radius)

    def _add_part(self, key: PieceKey, pose: Pose, cache: dict[PieceKey, Piece], centre: Vec, radius: float) -> None:
        """Add a new piece, or those of a mesh's small triangles that are near a sphere in the world's coordinates."""
        solid, part, offset = key
        pose = pose if offset == ZERO else pose.moved(offset)
        in_frame = pose.seen_from(self.frame)

        def piece_of(index: int) -> Piece:
            piece = cache.get((solid, index, offset))
            if piece is None:
                if solid.moves and len(cache) >= _PIECES_OF_A_MOVER:
                    del cache[next(iter(cache))]
                piece = cache[solid, index, offset] = solid.shape.piece(in_frame, index)
                piece.solid, piece.offset = solid, offset
            return piece

        if part > FINE:
            self.pieces.append(piece_of(part))
            return
        shape = solid.shape
        clusters = split(shape).fine if isinstance(shape, Mesh) else None
        clusters = shape.clusters(part) if isinstance(shape, HeightField) else clusters
        local = pose.unapply(centre)
        near = clusters.near(local, local, radius) if clusters and radius < _WIDE_SPHERE else None
        if clusters is None or (near is not None and not len(near)):
            return
        if near is not None and len(near) <= _FEW_CLUSTERS:
            table = clusters.triangles_near(local, local, radius, near)
            if table is None or table.shape[1] <= _FEW_TRIANGLES:
                self.pieces += map(piece_of, () if table is None else dict.fromkeys(map(int, table[INDEX])))
                return
        self.patches.append(Patch(clusters, near, in_frame, piece_of))

    def contacts(
        self, position: Vec, collider: Collider, margin: float, above: float = -inf, most: int = _MOST_SURFACES
    ) -> list[Contact]:
        """Everything with a gap under `margin`, nearest first. Pieces wholly below `above` are left out.

        A fine mesh gives one contact for each of its surfaces there, up to `most`.
        """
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
                # A sphere's centre is a point, which only needs the longer search if it is inside the piece.
                distance, normal, point = p.closest(x, y, low, high) if low < high else p.nearest(x, y, low)
                if distance < SLOP and low == high:
                    distance, normal, point = p.closest(x, y, low, high)
                if distance < reach:
                    found.append(_new(Contact, (distance - radius, normal, point, p)))
        for patch in self.patches:
            for (distance, normal, point), p in patch.contacts(x, y, low, high, reach, above, most):
                found.append(Contact(distance - radius, normal, point, p))
        if len(found) > 1:
            found.sort(key=_FIRST)
        return found

    def fits(self, position: Vec, collider: Collider) -> bool:
        return not self.contacts(position, collider, -SKIN, most=1)

    def rests(
        self, x: float, y: float, top: float, bottom: float, radius: float, band: float = inf, min_normal_z: float = 0.0
    ) -> list[Rest]:
        """Where a sphere lowered from `top` would stop on each piece, highest first, down to `band` under that.

        Pieces may be left out that have no face with a normal's Z of `min_normal_z` or more.
        """
        self.cover((x, y, 0.5 * (top + bottom)), 0.5 * (top - bottom) + radius)
        found = []
        x0, x1, y0, y1, z1 = x - radius, x + radius, y - radius, y + radius, top + radius
        under: list[Piece] = []
        for p in self.pieces:
            if p.x0 < x1 and p.x1 > x0 and p.y0 < y1 and p.y1 > y0 and p.z0 < z1 and p.max_normal_z >= min_normal_z:
                # Those straight below go first. They are likely to be the highest, and so to rule out the others.
                under.insert(0 if p.x0 < x < p.x1 and p.y0 < y < p.y1 else len(under), p)
        for p in under:
            if p.z1 > bottom - radius and (hit := p.drop(x, y, top, bottom, radius)):
                height, normal, point = hit
                found.append(_new(Rest, (height, normal, point, p)))
                if height - band > bottom:
                    bottom = height - band
        for patch in self.patches:
            for (height, normal, point), p in patch.rests(x, y, top, bottom, radius, band, min_normal_z):
                if height >= bottom:
                    found.append(Rest(height, normal, point, p))
                    bottom = max(bottom, height - band)
        if len(found) > 1:
            found = [rest for rest in found if rest[0] >= bottom]
            found.sort(key=_FIRST, reverse=True)
        return found

    def open_air(self, position: Vec, move: Vec, collider: Collider) -> bool:
        """Whether nothing comes near a short move. It looks only at bounding boxes, so False proves nothing."""
        (x, y, z), (dx, dy, dz), (low, high, radius), size = position, move, collider, hypot(*move)
        if size > _LONGEST_SWEEP:
            return False
        x, y, z, radius = x + dx / 2, y + dy / 2, z + (low + high + dz) / 2, radius + TOUCH
        self.cover((x, y, z), (high - low + size) / 2 + radius)
        rx, ry, rz = abs(dx) / 2 + radius, abs(dy) / 2 + radius, (high - low + abs(dz)) / 2 + radius
        for p in self.pieces:
            if p.z1 > z - rz and p.x0 < x + rx and p.x1 > x - rx and p.y0 < y + ry and p.y1 > y - ry and p.z0 < z + rz:
                return False
        return not self.patches

    def open_floor(self, x: float, y: float, floor: float, collider: Collider) -> Piece | None:
        """The piece whose level top is at this height under a point, if a capsule there touches nothing else."""
        low, high, radius = collider.low, collider.high, collider.radius  # A named tuple is slow to unpack.
        centre, reach = (x, y, floor + 0.5 * (low + high)), 0.5 * (high - low) + radius + SKIN
        if dist(centre, self._centre) + reach > self._radius:  # This is in nearly every tick, and calls are slow.
            self.cover(centre, reach)
        x0, x1, y0, y1, head = x - radius, x + radius, y - radius, y + radius, floor + high + radius + SKIN
        found = None
        for p in self.pieces:
            if p.z1 > floor - SLOP and p.x0 < x1 and p.x1 > x0 and p.y0 < y1 and p.y1 > y0 and p.z0 < head:
                if p.z1 > floor + SLOP:
                    if p.closest(x, y, floor + SKIN + low, floor + SKIN + high)[0] < radius + SKIN:
                        return None
                elif not found and (hit := p.drop(x, y, floor + 2 * radius, floor, radius)) and hit[1][2] == 1.0:
                    found = p
        return None if self.patches else found

    def sweep(self, position: Vec, move: Vec, collider: Collider) -> tuple[float, Contact] | None:
        """The first thing in the way of a move of any length, and the share of the move that gets there."""
        parts, done = ceil(length(move) / _LONGEST_SWEEP), 0
        count = 1 if len(self.pieces) > _FEW_TRIANGLES else min(parts, _MOST_MERGED_PARTS)
        if count == parts:
            return self._short_sweep(position, move, collider) if parts else None
        while done < parts:
            hit = self._short_sweep(along(position, move, done / parts), scale(move, count / parts), collider)
            if hit:
                return (done + hit[0] * count) / parts, hit[1]
            done += count
            count = min(parts - done, max(1, count // 2) if len(self.pieces) > _FEW_TRIANGLES else _MOST_MERGED_PARTS)
        return None

    def ray(self, start: Vec, move: Vec) -> tuple[float, Contact] | None:
        """A sweep of a sphere so small that it is a ray. A point would have no side of a triangle to stop on."""
        hit = self.sweep(start, move, _RAY)
        return hit and (min(1.0, max(0.0, dot(sub(hit[1].point, start), move) / dot(move, move))), hit[1])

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
            if hit := _first_touch(piece, x, y, low, high, radius, move, size, limit):
                limit, _ = first = hit
        for patch in self.patches if size > _NO_MOVE else ():
            for soonest, piece in patch.in_the_way((x, y, low), high - low, radius - SLOP / 2, move):
                if first and soonest >= limit - SLOP / size:
                    break
                if hit := _first_touch(piece, x, y, low, high, radius, move, size, limit):
                    limit, _ = first = hit
        return first

    def pushed_out(self, position: Vec, collider: Collider, most: float) -> Vec | None:
        """The nearest position that overlaps nothing, or None if there is none within `most`.

        Planes are added deepest first, one a round, so a tile's edge never counts once its neighbour's face has.
        """
        planes: list[Plane] = []
        push = ZERO
        for _ in range(_PUSH_OUT_ROUNDS):
            overlaps = self.contacts(add(position, push), collider, -SLOP, most=1)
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

    def surface_velocity_of(self, solid: Solid, normal: Vec) -> Vec:
        """The velocity of a belt, along a face with this normal."""
        if solid.surface_velocity == ZERO:
            return ZERO
        velocity = self.frame.unrotate(solid.pose_at(self.world.now).rotate(solid.surface_velocity))
        return along(velocity, normal, -dot(velocity, normal))

    def steady_velocity_of(self, solid: Solid, point: Vec) -> Vec | None:
        """The mean velocity of one of a game's bodies that moves unevenly from tick to tick, and None for any other."""
        velocity = solid.steady_velocity and solid.steady_velocity(self.frame.rotate(point))
        return velocity and self.frame.unrotate(velocity)

    def velocity_of(self, piece: Piece, point: Vec) -> Vec:
        """How fast a piece has moved at a point, over this tick."""
        if not piece.solid.moves:
            return ZERO
        if (steady := self.steady_velocity_of(piece.solid, point)) is not None:
            return steady
        now, dt = self.world.now, self.world.dt
        return scale(sub(point, self.carried(piece.solid, piece.offset, point, now, now - dt)), 1 / dt)


def _first_touch(
    piece: Piece, x: float, y: float, low: float, high: float, radius: float, move: Vec, size: float, limit: float
) -> tuple[float, Contact] | None:
    """The share of a move, under `limit`, at which a capsule runs into a piece.

    This is conservative advancement: a convex piece lies behind its tangent plane, so going that far is always safe.
    """
    (dx, dy, dz), t, longest = move, 0.0, piece.max_advance / size
    for tries_left in range(_SWEEP_ROUNDS - 1, -1, -1):
        distance, normal, point = piece.closest(x + dx * t, y + dy * t, low + dz * t, high + dz * t)
        gap, closing = distance - radius, -dot(normal, move)
        if closing > _NO_MOVE and (gap < -SLOP / 2 or not tries_left):
            overshoot = min(t, max(0.0, -(gap + SLOP) / closing))  # This is 0 for a convex piece.
            return t - overshoot, Contact(gap + overshoot * closing, normal, point, piece)
        t += min((gap + SLOP) / closing if closing > _NO_MOVE else inf, max(longest, gap / size))
        if t >= limit:
            break
    return None


def distinct(contacts: list[Contact]) -> list[Contact]:
    """Leave out contacts that lie behind a nearer one's plane, as the edge of the next tile or triangle does."""
    kept: list[Contact] = []
    for contact in contacts:
        x, y, z = contact.point
        for _, (nx, ny, nz), (px, py, pz), _ in kept:
            if nx * (x - px) + ny * (y - py) + nz * (z - pz) <= _ON_PLANE:
                break
        else:
            kept.append(contact)
    return kept
