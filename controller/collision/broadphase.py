"""Where a world keeps its solids, and how the ones near a point are found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count, product
from math import ceil, dist, floor, hypot, sqrt
from operator import attrgetter
from random import Random
from typing import Literal, TypeVar

from panda3d.bullet import BulletRigidBodyNode, BulletShape, BulletWorld
from panda3d.core import BitMask32, PandaNode

from ..geometry.clusters import FINE
from ..geometry.pose import IDENTITY, Pose
from ..geometry.shapes import Mesh
from ..vec import ZERO, Vec, add, length, lerp, sub, vec
from .crowd import Crowd
from .meshes import split
from .probes import Probe, envelope, sections, stand_in, static_body
from .solid import CollisionShape, Motion, Solid

PieceKey = tuple[Solid, int, Vec]
"""A solid, which of its triangles (0 for other shapes, or `FINE`), and the shift to the copy that is meant."""
Mover = tuple[Solid, Vec]
"""A moving solid, and the shift to the copy that is meant."""

_Cell = tuple[float, float, float, float, float]
"""The spheres whose centres are in one cube of a grid, and whose radii are in one step. Its size comes first."""
K = TypeVar("K")
V = TypeVar("V")

# With larger cells Bullet is asked less often, but each query has more pieces to skip. A mesh has the most of those.
_CELL, _MESH_CELL, _RADIUS_STEP = 1.8, 0.6, 0.125
_WIDEST_BY_CELL = 1.5  # A larger sphere belongs to a fast move, which won't come by the same cell again.
_MOST_CELLS = 8192  # Past this many, the oldest is forgotten.
_MOST_IN_ORDER = 2000  # Up to this many bodies go into the tree in the order in which they were added.
_TRAVEL_SLACK = 0.02  # A solid may go this much further than its `travel`. Its sphere in the tree has more to spare.

HOSTED = -2
"""The ids of a game's own bodies count down from here, in the order in which they are met."""

_FIRST_CHARACTER = 10**9  # Characters are numbered apart, so that one who joins changes no solid's id.

_ID = attrgetter("id")


class BroadPhase:
    """Finds the solids near a sphere.

    Most are in Bullet's tree. Those that may move anywhere are checked one by one, characters are in a spatial hash,
    and a game's own bodies are reported by its `BulletWorld`.
    """

    def __init__(self, period: Vec, cell_size: float = _CELL) -> None:
        self.period = period
        self.solids: dict[int, Solid] = {}
        self.hosted: Callable[[Vec, float, Solid | None], list[Solid]] | None = None
        self.crowd = Crowd()
        self._ids = {"added": count(), "hosted": count(HOSTED, -1), "character": count(_FIRST_CHARACTER)}
        self._waiting: list[BulletRigidBodyNode] = []  # These go into Bullet's tree before the next search.
        self._repeated = period != ZERO  # Whether a search can find one piece twice.
        self._probe = Probe()
        self._entries: dict[PandaNode, tuple[Solid, Vec, int, Sequence[int]]] = {}
        self._bodies: dict[int, list[BulletRigidBodyNode]] = {}
        self._moving_meshes: dict[int, BulletRigidBodyNode] = {}
        self._followed: dict[int, Solid] = {}
        self._remembering: set[Solid] = set()  # These moving solids have cached some poses.
        self._promised: dict[Solid, tuple[Vec, float]] = {}  # Where each with a `travel` starts, and how far it goes.
        self._unchecked: list[Solid] = []
        self._cells: dict[_Cell, tuple[list[PieceKey], list[Mover]]] = {}  # What the tree has near each.
        self._cell_size = cell_size
        self._mesh_cells: dict[tuple[int, _Cell], list[int]] = {}  # The same for each moving mesh, by its id.

    @cached_property
    def _bullet(self) -> BulletWorld:
        """One takes milliseconds and megabytes, and the index of a world with no water never needs it."""
        return BulletWorld()

    def create(
        self,
        kind: type[Solid],
        shape: CollisionShape,
        pose: Pose | Motion,
        climbable: bool,
        owner: object,
        series: Literal["added", "hosted", "character"] = "added",
    ) -> Solid:
        """A new solid, which nothing finds yet."""
        solid = kind(next(self._ids[series]), shape, pose, climbable, owner)
        self.solids[solid.id] = solid
        if solid.moves and kind is Solid:
            solid.on_pose = self._note_pose
        if solid.moves and isinstance(shape, Mesh) and (coarse := split(shape).coarse):
            self._moving_meshes[solid.id] = static_body(coarse, IDENTITY)
        return solid

    def place(self, solid: Solid, travel: float | None) -> None:
        """Put a solid in Bullet's tree. A moving one goes in as a sphere round all that it can reach.

        One with no limit to its `travel` is checked in every search instead.
        """
        if solid.moves and travel is None:
            self._followed[solid.id] = solid
            return
        start, shape = solid.pose_at(0.0), solid.shape
        self._bodies[solid.id] = []
        self._cells.clear()
        if solid.moves and travel is not None:
            self._promised[solid] = start.origin, travel + _TRAVEL_SLACK
            radius = length(shape.extent) + travel
            self._attach(solid, envelope(radius), Pose(start.origin), (radius, radius, radius), 0)
        elif not isinstance(shape, Mesh):
            middles, extent = sections(shape.extent)
            box = stand_in(extent)
            self._repeated |= len(middles) > 1
            for middle in middles:
                self._attach(solid, box, start.moved(start.rotate(middle)), extent, 0)
        else:
            mesh = split(shape)
            if mesh.coarse:
                self._cell_size = _MESH_CELL
                self._attach(solid, mesh.coarse, start, shape.extent, 0, mesh.coarse_indices)
            if mesh.fine:
                middle = lerp(mesh.fine.low, mesh.fine.high, 0.5)
                extent = sub(mesh.fine.high, middle)
                self._attach(solid, stand_in(extent), start.holding(Pose(middle)), extent, FINE)

    def _attach(
        self, solid: Solid, shape: BulletShape, pose: Pose, extent: Vec, part: int, indices: Sequence[int] = ()
    ) -> None:
        """`part` is the piece that the Bullet shape stands for, unless it is a mesh, whose triangles have `indices`."""
        (_, x, y, z), (a, b, c) = pose, extent
        reach = vec(abs(x[i]) * a + abs(y[i]) * b + abs(z[i]) * c for i in range(3))
        for shift in self.copies(pose.origin, reach):
            node = static_body(shape, pose.moved(shift))
            node.set_into_collide_mask(BitMask32.all_off())  # Otherwise Bullet keeps a pair for each overlap.
            self._waiting.append(node)
            self._entries[node] = (solid, shift, part, indices)
            self._bodies[solid.id].append(node)

    def _fill_tree(self) -> None:
        """Bodies that come in a row make Bullet's tree a list, which takes quadratic time, so many are shuffled."""
        if len(self._waiting) > _MOST_IN_ORDER:
            Random(0).shuffle(self._waiting)
        for node in self._waiting:
            self._bullet.attach(node)
        self._waiting.clear()

    def remove(self, solid: Solid) -> None:
        del self.solids[solid.id]
        self._moving_meshes.pop(solid.id, None)
        self._followed.pop(solid.id, None)
        self.crowd.remove(solid)
        self._take_out_of_tree(solid)

    def _take_out_of_tree(self, solid: Solid) -> None:
        self._fill_tree()
        self._promised.pop(solid, None)
        for node in self._bodies.pop(solid.id, ()):
            self._cells.clear()
            self._bullet.remove(node)
            del self._entries[node]

    def _note_pose(self, solid: Solid, pose: Pose) -> None:
        """A solid that is seen beyond its `travel` is checked in every search from then on."""
        self._remembering.add(solid)
        if (promise := self._promised.get(solid)) and dist(pose.origin, promise[0]) > promise[1]:
            self._take_out_of_tree(solid)
            self._followed[solid.id] = solid

    def check_travel(self, time: float) -> None:
        """Look at the next of the solids that have a `travel`. Nothing else asks where a distant one has got to."""
        self._unchecked = self._unchecked or list(self._promised)
        if self._unchecked:
            self._unchecked.pop().pose_at(time)

    def forget_poses(self) -> None:
        """After going back in time, the same time may bring other poses: a switch may be thrown later, or never."""
        while self._remembering:
            self._remembering.pop().forget_poses()

    def copies(self, centre: Vec, reach: Vec) -> Iterator[Vec]:
        """The shifts that bring some of a box into the home cell."""
        x, y, z = map(_shifts, centre, reach, self.period)
        return product(x, y, z)

    def near(
        self, centre: Vec, radius: float, time: float, dt: float, ignore: Solid | None, by_cell: bool = False
    ) -> tuple[Sequence[PieceKey], list[Mover]]:
        """The fixed pieces that a sphere may touch, and the moving solids that may do so in the `dt` up to `time`.

        `by_cell` is for a caller that asks about much the same place tick after tick. It gets a few more pieces, and
        Bullet is asked only once for each cell of a grid. The answer never depends on what was asked before.
        """
        if by_cell and radius < _WIDEST_BY_CELL:
            size = self._cell_size
            cell = size, centre[0] // size, centre[1] // size, centre[2] // size, radius // _RADIUS_STEP
            fixed, moving = self._cells.get(cell) or _remember(self._cells, cell, self._in_tree(*_sphere_round(cell)))
            moving = self._within_reach(moving, centre, radius) if moving else []
        else:
            fixed, moving = self._in_tree(centre, radius)
        if self._followed:
            for solid in self._followed.values():
                if solid is not ignore:
                    moving += self._copies_near(solid, centre, radius, time, dt)
        members = self.crowd.members
        if len(members) > (ignore in members):
            moving += self._characters_near(centre, radius, time, dt, ignore)
        if self.hosted:
            moving += [(solid, ZERO) for solid in self.hosted(centre, radius, ignore)]
        return fixed, moving

    def _within_reach(self, movers: list[Mover], centre: Vec, radius: float) -> list[Mover]:
        """A moving solid costs far more in a tick than a fixed piece, so drop those that only the cell reaches."""
        near = []
        for solid, shift in movers:
            start, travel = self._promised[solid]
            if dist(add(start, shift), centre) < radius + travel + hypot(*solid.shape.extent):
                near.append((solid, shift))
        return near

    def _in_tree(self, centre: Vec, radius: float) -> tuple[list[PieceKey], list[Mover]]:
        if self._waiting:
            self._fill_tree()
        fixed: list[PieceKey] = []
        moving: list[Mover] = []
        repeats = self.period != ZERO
        for image in self.copies(centre, (radius, radius, radius)) if repeats else (ZERO,):
            result = self._bullet.contact_test(self._probe.at(add(centre, image) if repeats else centre, radius))
            for contact in result.get_contacts():
                solid, shift, part, indices = self._entries[contact.node1]
                if repeats:
                    shift = sub(shift, image)
                if solid.moves:
                    moving.append((solid, shift))
                else:
                    fixed.append((solid, indices[contact.idx1] if indices else part, shift))
        return (list(dict.fromkeys(fixed)), list(dict.fromkeys(moving))) if self._repeated else (fixed, moving)

    def _characters_near(self, centre: Vec, radius: float, time: float, dt: float, ignore: Solid | None) -> list[Mover]:
        """They come in the order of their ids, so that a replay meets them in the same order."""
        if self.period == ZERO:
            found = self.crowd.near(centre, radius)
        else:
            reach = radius + self.crowd.widest
            images = self.copies(centre, (reach, reach, reach))
            found = list({solid for image in images for solid in self.crowd.near(add(centre, image), radius)})
        near = []
        for solid in sorted(found, key=_ID) if len(found) > 1 else found:
            if solid is not ignore:
                near += self._copies_near(solid, centre, radius, time, dt)
        return near

    def _copies_near(self, solid: Solid, centre: Vec, radius: float, time: float, dt: float) -> list[Mover]:
        origin, reach = solid.pose_at(time).origin, radius + hypot(*solid.shape.extent)
        if self.period == ZERO and dist(origin, centre) < reach:
            return [(solid, ZERO)]
        reach += dist(origin, solid.pose_at(time - dt).origin)
        if self.period == ZERO:
            return [(solid, ZERO)] if dist(origin, centre) < reach else []
        shifts = self.copies(sub(origin, centre), (reach, reach, reach))
        return [(solid, shift) for shift in shifts if dist(add(origin, shift), centre) < reach]

    def parts_near(self, solid: Solid, local: Vec, radius: float, by_cell: bool) -> list[int]:
        """Which pieces of a moving solid a sphere may touch, given in the solid's own coordinates."""
        a, b, c = solid.shape.extent
        is_far = abs(local[0]) > a + radius or abs(local[1]) > b + radius or abs(local[2]) > c + radius
        if is_far and not hasattr(solid.shape, "stretch"):  # A pose that stretches a shape doesn't keep distances.
            return []
        if own_search := getattr(solid.shape, "parts_near", None):
            return list(own_search(local, radius))
        if not isinstance(solid.shape, Mesh):
            return [0]
        if not by_cell or radius >= _WIDEST_BY_CELL:
            return self._parts_of_mesh(solid, solid.shape, local, radius)
        x, y, z = local
        key = solid.id, (_MESH_CELL, x // _MESH_CELL, y // _MESH_CELL, z // _MESH_CELL, radius // _RADIUS_STEP)
        if key not in self._mesh_cells:
            _remember(self._mesh_cells, key, self._parts_of_mesh(solid, solid.shape, *_sphere_round(key[1])))
        return self._mesh_cells[key]

    def _parts_of_mesh(self, solid: Solid, shape: Mesh, local: Vec, radius: float) -> list[int]:
        mesh, parts = split(shape), []
        if mesh.coarse:
            result = self._bullet.contact_test_pair(self._probe.at(local, radius), self._moving_meshes[solid.id])
            parts = [mesh.coarse_indices[contact.idx1] for contact in result.get_contacts()]
        return [*parts, FINE] if mesh.fine else parts


def _sphere_round(cell: _Cell) -> tuple[Vec, float]:
    """It holds every sphere that belongs to the cell."""
    size, x, y, z, step = cell
    return ((x + 0.5) * size, (y + 0.5) * size, (z + 0.5) * size), (step + 1) * _RADIUS_STEP + size * sqrt(3) / 2


def _remember(cache: dict[K, V], key: K, value: V) -> V:
    if len(cache) >= _MOST_CELLS:
        del cache[next(iter(cache))]
    cache[key] = value
    return value


def _shifts(middle: float, half: float, size: float) -> list[float]:
    if not size or abs(middle) + half < size / 2:
        return [0.0]
    return [size * k for k in range(ceil((-middle - half) / size - 0.5), floor((half - middle) / size + 0.5) + 1)]
