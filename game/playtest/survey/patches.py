"""Patches: pieces of floor and of climbable wall about a metre wide, each with a place where the body fits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from math import cos, dist, hypot, radians
from typing import NamedTuple

import numpy as np

from controller.vec import Vec, Z, along, flat, sub, unit, vec

from ...config.schema import Feel
from .arrays import Array, areas_and_centroids, best_of, cut, labels_of, norms
from .scenery import SKY, Scenery

FLOOR, WALL, WATER, POINT = range(4)
"""Kinds of patch. WATER is room in which the body floats, and POINT is a place to aim at for a target."""

COMPASS = np.array([(np.cos(angle), np.sin(angle), 0.0) for angle in np.arange(8) * np.pi / 4 + 0.01])

_GRID_ORIGIN = np.array([0.013, 0.017, 0.011])  # Round coordinates would put faces exactly on the grid's planes.
_SMALLEST = 1e-3  # m²
_SLIVER = 0.45  # of a cell's area


@dataclass
class Patches:
    """One row for each patch. Coordinates are in the patch's frame: where the level file puts its solid."""

    position: Array  # the feet
    normal: Array
    centre: Array  # of its cell of the grid
    rim: Array  # its furthest point in each direction of COMPASS
    size: Array  # of that cell
    area: Array  # as seen from above; only floors have any
    kind: Array
    frame: Array
    part: Array
    low: Array  # Only a crouching body fits.
    enclosed: Array  # It may be inside a closed mesh.

    def __len__(self) -> int:
        return len(self.kind)

    @classmethod
    def at(cls, positions: Sequence[Vec] | Array, kind: int, frame: int = 0, size: float = 1.0) -> Patches:
        """Patches that are mere points."""
        points = np.array(positions, float).reshape(-1, 3)
        count = len(points)
        return cls(
            points,
            np.tile(Z if kind == FLOOR else (0.0, 0.0, 0.0), (count, 1)),
            points.copy(),
            np.repeat(points[:, None], len(COMPASS), 1).astype(np.float32),
            np.full(count, size),
            np.zeros(count),
            np.full(count, kind),
            np.full(count, frame),
            np.full(count, -1),
            np.zeros(count, bool),
            np.zeros(count, bool),
        )

    @classmethod
    def joined(cls, lots: Sequence[Patches]) -> Patches:
        lots = lots or [cls.at([], FLOOR)]
        return cls(*(np.concatenate([getattr(lot, column.name) for lot in lots]) for column in fields(cls)))

    def only(self, rows: Array) -> Patches:
        return Patches(*(getattr(self, column.name)[rows] for column in fields(self)))


class Tile(NamedTuple):
    """A square of one frame, to be cut into cells of one size."""

    frame: int
    x: float
    y: float
    width: float
    cell: float


def floor_triangles(scenery: Scenery) -> Array:
    """Which triangles give footing."""
    up = np.where(scenery.two_sided, abs(scenery.normals[:, 2]), scenery.normals[:, 2])
    return np.asarray((up >= scenery.min_ground_normal_z) & ~scenery.deadly)


def wall_triangles(scenery: Scenery) -> Array:
    return np.asarray(scenery.climbable & ~scenery.deadly & ~floor_triangles(scenery))


def patches_in(scenery: Scenery, feel: Feel, tile: Tile) -> Patches:
    corner = np.array([tile.x, tile.y]) + _GRID_ORIGIN[:2]
    inside = ((scenery.highs[:, :2] >= corner) & (scenery.lows[:, :2] <= corner + tile.width)).all(1)
    floors = _floors(scenery, tile, np.flatnonzero(inside & floor_triangles(scenery)))
    return Patches.joined([floors, _walls(scenery, feel, tile, np.flatnonzero(inside & wall_triangles(scenery)))])


class _Pieces(NamedTuple):
    """The parts of triangles that lie in single cells."""

    triangle: Array
    corners: Array
    area: Array
    centroid: Array
    cell: Array


def _cut_up(scenery: Scenery, tile: Tile, triangles: Array, axes: int) -> _Pieces:
    corners = scenery.triangles[triangles] - _GRID_ORIGIN
    limits = ((tile.x, tile.x + tile.width), (tile.y, tile.y + tile.width), (-np.inf, np.inf))
    for axis in range(axes):
        owners, corners = cut(corners, axis, tile.cell, *limits[axis])
        triangles = triangles[owners]
    areas, centroids = areas_and_centroids(corners)
    some = areas > 1e-9
    cells = np.floor(centroids[some] / tile.cell)
    return _Pieces(triangles[some], corners[some] + _GRID_ORIGIN, areas[some], centroids[some] + _GRID_ORIGIN, cells)


def _gathered(pieces: _Pieces, groups: Array, scenery: Scenery, tile: Tile, kind: int) -> tuple[Patches, Array]:
    """A patch for each group of pieces, at the group's centroid, and the number of each one's largest piece."""
    largest = best_of(groups, pieces.area)
    totals = np.bincount(groups, pieces.area)
    centroids = np.stack([np.bincount(groups, pieces.area * pieces.centroid[:, i]) for i in range(3)], 1)
    patches = Patches.at(centroids / totals[:, None], kind, tile.frame, tile.cell)
    patches.centre[:, :2] = (pieces.cell[largest, :2] + 0.5) * tile.cell + _GRID_ORIGIN[:2]
    patches.normal, patches.part = scenery.normals[pieces.triangle[largest]], scenery.parts[pieces.triangle[largest]]
    return patches, largest


def _storeys(pieces: _Pieces, step: float) -> Array:
    """Group the pieces of each column of the grid, with a new group wherever they are more than a step apart."""
    columns = labels_of(pieces.cell[:, 0], pieces.cell[:, 1])
    heights = pieces.corners[:, :, 2]
    stacked = columns * (np.ptp(heights) + 10 + step)  # Stacking the columns lets one running maximum serve them all.
    lows, highs = heights.min(1) + stacked, heights.max(1) + stacked
    order = np.argsort(lows, kind="stable")
    groups = np.zeros(len(order), np.int64)
    groups[order[1:]] = np.cumsum(lows[order[1:]] > np.maximum.accumulate(highs[order])[:-1] + step + 1e-6)
    return groups


def _floors(scenery: Scenery, tile: Tile, triangles: Array) -> Patches:
    pieces = _cut_up(scenery, tile, triangles, 2)
    if not len(pieces.area):
        return Patches.joined([])
    groups = _storeys(pieces, scenery.step)
    patches, largest = _gathered(pieces, groups, scenery, tile, FLOOR)
    patches.normal *= np.sign(patches.normal[:, 2:])
    seen_from_above = pieces.area * abs(scenery.normals[pieces.triangle, 2])
    patches.area = np.minimum(np.bincount(groups, seen_from_above), tile.cell**2)
    reaches = pieces.corners @ COMPASS.T
    for way in range(len(COMPASS)):
        furthest = best_of(groups, reaches[:, :, way].max(1))
        patches.rim[:, way] = pieces.corners[furthest, reaches[furthest, :, way].argmax(1)]

    found = np.zeros(len(patches), bool)
    slivers = (patches.area < _SLIVER * tile.cell**2).tolist()
    middles, others, rims = patches.position.tolist(), pieces.centroid[largest].tolist(), patches.rim[:, 1::2]
    for row in np.flatnonzero(patches.area > _SMALLEST).tolist():
        inward = _off_the_edge(scenery, vec(middles[row]), vec(patches.centre[row])) if slivers[row] else None
        for point in _spots(inward or vec(middles[row]), vec(others[row]), rims[row]):
            if room := standing_room(scenery, point):
                patches.position[row], patches.low[row], patches.enclosed[row] = room
                found[row] = True
                if (under := scenery.triangle_under(room[0])) >= 0:  # A thin solid may lie on the floor.
                    patches.part[row] = scenery.parts[under]
                break
    return patches.only(found)


def _off_the_edge(scenery: Scenery, middle: Vec, centre: Vec) -> Vec | None:
    """A sliver of a cell lies right at an edge, which is no place to land. Its floor may go on in the next cell."""
    inward = unit(flat(sub(middle, centre)))
    x, y, z = along(middle, inward, 1.5 * scenery.radius)
    if scenery.ground(x, y, z + scenery.step + 0.01, z - scenery.step - 0.01) is None:
        return None
    return along(middle, inward, 0.7 * scenery.radius)


def _spots(middle: Vec, largest: Vec, corners: Array) -> Iterator[Vec]:
    yield middle
    if dist(middle, largest) > 0.05:
        yield largest
    yield from (vec(corner) for corner in (0.8 * corners + 0.2 * np.array(middle)).tolist())


def standing_room(scenery: Scenery, point: Vec) -> tuple[Vec, bool, bool] | None:
    """The nearest place where the body can stand, whether it must crouch, and whether that may be inside a mesh."""
    (x, y, z), radius = point, scenery.radius
    leeway = scenery.step + 0.02
    waist = max(scenery.crouched_head - radius - 0.02, min(radius / scenery.min_ground_normal_z, scenery.head - radius))
    for _ in range(3):
        ground = scenery.ground(x, y, z + leeway, z - leeway)
        if ground is None:
            return None
        z = ground
        if scenery.is_plainly_clear(x, y, z, waist):  # Most floor is, and rays cost a fraction of an exact query.
            return (x, y, z), False, False
        hits = scenery.sensor.nearby((x, y, z + waist), radius)
        hits = [hit for hit in hits if hit.point[2] > z + scenery.step or hit.distance < 0]
        if not hits:
            break
        depth, (nx, ny, _) = radius + 0.02 - hits[0].distance, hits[0].normal
        if hits[0].distance < 0 or hypot(nx, ny) < 0.3:
            return None
        x, y = x + nx * depth / hypot(nx, ny), y + ny * depth / hypot(nx, ny)
    else:
        return None
    headroom, enclosed = scenery.ceiling((x, y, z + 0.01), SKY)
    if headroom + 0.01 < scenery.crouched_head or not scenery.is_harmless((x, y, z + radius), radius + 0.1):
        return None
    head, reach = z + scenery.head - radius, 0.9 * radius
    spokes = ((reach, 0.0), (-reach, 0.0), (0.0, reach), (0.0, -reach))
    low = headroom + 0.01 < scenery.head or any(scenery.blocked((x, y, head), (x + a, y + b, head)) for a, b in spokes)
    return (x, y, z), low, enclosed


def _walls(scenery: Scenery, feel: Feel, tile: Tile, triangles: Array) -> Patches:
    pieces = _cut_up(scenery, tile, triangles, 3)
    both = scenery.two_sided[pieces.triangle]
    normals = scenery.normals[pieces.triangle]
    rows, normals = (
        np.concatenate([np.arange(len(both)), np.flatnonzero(both)]),
        np.concatenate([normals, -normals[both]]),
    )
    holdable = normals[:, 2] >= cos(radians(feel.climb.max_angle)) - 1e-6
    pieces, normals = _Pieces(*(column[rows[holdable]] for column in pieces)), normals[holdable]
    if not len(normals):
        return Patches.joined([])
    groups = labels_of(*pieces.cell.T, *np.round(1.2 * normals).T)
    patches, largest = _gathered(pieces, groups, scenery, tile, WALL)
    patches.normal = normals[largest]
    found = np.zeros(len(patches), bool)
    chests = patches.position + patches.normal * (feel.climb.radius + 0.01)
    for row in np.flatnonzero(np.bincount(groups, pieces.area) > 0.03 * tile.cell**2).tolist():
        if chest := _climbing_room(scenery, feel, vec(chests[row]), vec(patches.normal[row])):
            patches.position[row] = along(chest, Z, -feel.climb.center_height)
            patches.enclosed[row], found[row] = scenery.ceiling(chest, SKY)[1], True
    patches.centre = patches.position.copy()
    patches.rim[:] = patches.position[:, None]
    return patches.only(found & (norms(patches.normal) > 0))


def _climbing_room(scenery: Scenery, feel: Feel, point: Vec, normal: Vec) -> Vec | None:
    """The nearest place for a climber's chest. It is kept below where climbing up turns into a mantle."""
    climb, arm = feel.climb, 1.5 * feel.body.radius + 0.15
    x, y, z = along(point, normal, -climb.radius - 0.2 * feel.body.radius - 0.02)
    top = scenery.ground(x, y, z + arm, z - climb.center_height) if abs(normal[2]) < 0.3 else None
    if top is not None:
        point = (point[0], point[1], top - arm)
    chest = scenery.sensor.pushed_out(point, 0.95 * climb.radius)
    if chest is None or dist(chest, point) > climb.radius:
        return None
    floor = scenery.ground(*chest, chest[2] - climb.center_height)
    if floor is not None:
        chest = (chest[0], chest[1], floor + climb.center_height + 0.02)
    return chest if has_hold(scenery, feel, chest, 0.1) else None


def has_hold(scenery: Scenery, feel: Feel, chest: Vec, slack: float) -> bool:
    hits = scenery.sensor.nearby(chest, feel.climb.radius + slack)
    if not any(hit.solid.climbable and hit.normal[2] < scenery.min_ground_normal_z for hit in hits):
        return False
    return hits[0].distance > 0.5 * feel.climb.radius and scenery.is_harmless(chest, feel.climb.radius + 0.08)
