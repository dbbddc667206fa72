"""Choosing where to start in a model that doesn't say: on the main floor, near its detail and facing it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controller import Hull, Mesh, Sensor
from controller.vec import Vec, Z, add, along, direction, heading_of, scale, sub, vec

from ..arrays import Array, box_round, face_normals, posed
from ..model import Level, Part, Spot

_GENTLE = 0.8  # the least Z of the normal of ground to start on
_COLUMNS = 48  # each way, in the grid of places that are tried
_FLOOR_INTEREST = 0.02  # of a level face, beside a wall's or a slope's 1
_LEAST_SPREAD = 3.0
_CLUSTER = 0.8  # the size of the clusters that are looked for, as a share of the spread of all the detail
_HEADROOM = 2.0
_CLEAR_VIEW = 5.0
_MOST_TRIES = 120  # for each degree of comfort
_MOST_PAIRS = 2_000_000  # of a face and a column


class Detail(NamedTuple):
    """Where most of a model's modelling is."""

    centre: Array
    spread: float  # Half of it is within this distance of the centre.


def triangles_at_start(parts: Sequence[Part]) -> Array:
    """The triangles of all the meshes among some parts, placed as they are at time 0."""
    meshes = [(part.shape, part.pose_at(0.0)) for part in parts if isinstance(part.shape, Mesh | Hull)]
    return np.concatenate([np.zeros((0, 3, 3)), *(posed(mesh.triangles, pose) for mesh, pose in meshes)])


def find_detail(triangles: Array) -> Detail:
    """Faces are counted in cells, and a full cell counts only a little more, so that one fine statue doesn't win."""
    middles = (triangles[:, 0] + triangles[:, 1] + triangles[:, 2]) / 3
    interest = np.where(abs(face_normals(triangles)[:, 2]) > 0.98, _FLOOR_INTEREST, 1.0)
    size = max(0.5, float(np.ptp(np.quantile(middles, (0.1, 0.9), 0), 0).max()) / 40)
    _, cells = np.unique(np.floor(middles / size).astype(np.int64) @ (1, 2**20, 2**40), return_inverse=True)
    weights = np.log1p(np.bincount(cells, interest))
    places = np.stack([np.bincount(cells, middles[:, axis]) for axis in range(3)], 1) / np.bincount(cells)[:, None]
    middle = np.array([_median(places[:, axis], weights) for axis in range(2)])
    reach = max(_LEAST_SPREAD, _median(np.linalg.norm(places[:, :2] - middle, axis=1), weights))

    def nearness(point: Array, width: float) -> Array:
        return np.asarray(weights * np.exp(-((places[:, :2] - point[:2]) ** 2).sum(1) / width**2))

    # The middle of several clusters may be empty, so mean shift climbs from the densest place that is tried.
    centre = max(places[:: 1 + len(places) // 100], key=lambda place: float(nearness(place, _CLUSTER * reach).sum()))
    for share in np.linspace(_CLUSTER, _CLUSTER / 2, 10):
        centre = np.average(places, 0, nearness(centre, share * reach))
    spread = _median(np.linalg.norm((places - centre)[:, :2], axis=1), nearness(centre, 2 * reach))
    return Detail(centre, max(_LEAST_SPREAD, spread))


def _median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)]])


def find_spawn(level: Level, detail: Detail) -> Spot | None:
    """The best place to start, or None where no floor has room for the body."""
    solid = [part for part in level.parts if part.finish.collide]
    safe = [part for part in solid if not (part.finish.deadly or part.finish.crumble or part.motion)]
    sensor = Sensor(level.make_world())
    sensor.look_at(0.0)
    hazards = [part.bounds for part in level.parts if part.finish.deadly and part.finish.is_zone]
    for parts in (safe, solid) if len(safe) < len(solid) else (solid,):
        triangles = triangles_at_start(parts)
        for points in _candidates(triangles, detail) if len(triangles) else ():
            points = [p for p in points if level.in_bounds(add(p, (0, 0, 0.1))) and not _in_any(p, hazards)]
            for room, view in ((1.2, _CLEAR_VIEW), (1.2, 0.0), (0.4, 0.0)):
                for point in points[:: 1 + len(points) // (8 * _MOST_TRIES)][:_MOST_TRIES]:
                    toward = sub(vec(detail.centre), point)
                    heading = heading_of(toward) if np.hypot(*toward[:2]) > 0.5 else 0.0
                    if _has_room(sensor, point, room) and (not view or _has_view(sensor, point, heading, view)):
                        return Spot(add(point, (0.0, 0.0, 0.1)), heading)
    return None


def _in_any(point: Vec, boxes: list[tuple[Vec, Vec]]) -> bool:
    return any(
        all(a - _HEADROOM <= k <= b + 0.5 for a, k, b in zip(low, point, high, strict=True)) for low, high in boxes
    )


def _candidates(triangles: Array, detail: Detail) -> Iterator[list[Vec]]:
    """Lists of places on a floor, best first: near the detail, then anywhere, then on the largest level faces."""
    normals = face_normals(triangles)
    if not (normals[:, 2] > _GENTLE).any():  # The model is inside out.
        normals = -normals
    low, high = (corner[:2] for corner in box_round(triangles))
    near = (
        np.maximum(low, detail.centre[:2] - 2 * detail.spread),
        np.minimum(high, detail.centre[:2] + 2 * detail.spread),
    )
    for corner, far_corner in (near, (low, high)):
        spacing = max(float((far_corner - corner).max()) / _COLUMNS, 0.05)
        cells, points = _floors(triangles, normals, corner + 0.5137 * spacing, spacing)
        if len(points):
            yield _ranked(points, _floor_sizes(cells, points[:, 2], spacing), detail)
    level = triangles[abs(normals[:, 2]) > _GENTLE]
    areas = np.linalg.norm(np.cross(level[:, 1] - level[:, 0], level[:, 2] - level[:, 0]), axis=1)
    yield list(map(vec, level[np.argsort(-areas, kind="stable")[:_MOST_TRIES]].mean(1)))


def _floors(triangles: Array, normals: Array, corner: Array, spacing: float) -> tuple[NDArray[np.intp], Array]:
    """Where each upright line of a grid meets gentle ground with headroom: the line's row and column, and the point."""
    a, b, c = triangles[..., :2].swapaxes(0, 1)
    first = np.ceil((np.minimum(np.minimum(a, b), c) - corner) / spacing).clip(0, _COLUMNS).astype(np.intp)
    last = np.floor((np.maximum(np.maximum(a, b), c) - corner) / spacing).clip(-1, _COLUMNS - 1).astype(np.intp)
    spans = (last - first + 1).clip(0)
    counts = spans.prod(1) * (abs(normals[:, 2]) > 0.01)
    counts[np.cumsum(counts) > _MOST_PAIRS] = 0
    faces = np.repeat(np.arange(len(triangles)), counts)
    nth = np.arange(len(faces)) - np.repeat(np.cumsum(counts) - counts, counts)
    cells = first[faces] + np.stack(np.divmod(nth, spans[faces, 1]), 1)
    corners = triangles[faces, :, :2] - (corner + cells * spacing)[:, None]
    following = np.roll(corners, -1, 1)
    turns = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    inside = (turns >= 0).all(1) | (turns <= 0).all(1)
    faces, cells, up = faces[inside], cells[inside], normals[faces[inside], 2]
    heights = triangles[faces, 0, 2] + (corners[inside, 0] * normals[faces, :2]).sum(1) / up
    order = np.lexsort((up, heights.round(3), cells[:, 1], cells[:, 0]))
    cells, heights, up = cells[order], heights[order], up[order]
    covered = np.append((cells[1:] == cells[:-1]).all(1), False)[: len(cells)]
    # A face above that looks up is seen from its back, as from inside a crate or under the terrain.
    buried = covered & ((np.roll(up, -1) > 0) | (np.roll(heights, -1) - heights < _HEADROOM))
    good = (up > _GENTLE) & ~buried
    return cells[good], np.column_stack([corner + cells * spacing, heights])[good]


def _floor_sizes(cells: NDArray[np.intp], heights: Array, spacing: float) -> Array:
    """For each place, how many others can be walked to from it."""
    columns: dict[tuple[int, int], list[int]] = {}
    for number, (i, j) in enumerate(cells.tolist()):
        columns.setdefault((i, j), []).append(number)
    sizes, levels, step = np.zeros(len(cells)), heights.tolist(), 0.3 + min(1.2, 0.4 * spacing)
    for start in range(len(cells)):
        floor = [] if sizes[start] else [start]
        sizes[floor] = 1
        for number in floor:  # The list grows while it is read.
            i, j = cells[number].tolist()
            for cell in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
                for other in columns.get(cell, ())[:20]:
                    if not sizes[other] and abs(levels[other] - levels[number]) < step:
                        sizes[other] = 1
                        floor.append(other)
        sizes[floor] = len(floor)
    return sizes


def _ranked(points: Array, sizes: Array, detail: Detail) -> list[Vec]:
    """It is best to stand a little way off on a large floor, and not on a roof over the detail."""
    distances = np.linalg.norm((points - detail.centre)[:, :2], axis=1)
    stand_off = min(0.7 * detail.spread, 25.0)
    above = points[:, 2] - detail.centre[2]
    costs = abs(distances - stand_off) / detail.spread - 0.5 * np.log(sizes / sizes.max())
    costs += np.where(above > 0.5, 2 + above / detail.spread, -0.5 * above / detail.spread)
    return list(map(vec, points[np.argsort(costs.round(6), kind="stable")]))


def _has_room(sensor: Sensor, point: Vec, room: float) -> bool:
    """Headroom, ground all round, and nothing deadly close by."""
    if any(isinstance(hit.solid.owner, Part) and hit.solid.owner.finish.deadly for hit in sensor.nearby(point, room)):
        return False
    if any(sensor.nearby(along(point, Z, height), radius) for height, radius in ((0.55, 0.4), (1.5, room))):
        return False
    ring = (along(along(point, Z, 1.0), direction(heading), room) for heading in (0, 90, 180, 270))
    return all(sensor.sweep(start, (0.0, 0.0, -2.0), 0.05) for start in ring)


def _has_view(sensor: Sensor, point: Vec, heading: float, distance: float) -> bool:
    """Open space ahead, and behind for the camera."""
    eye, ahead = along(point, Z, 1.5), scale(direction(heading), distance)
    return not any(sensor.sweep(eye, way, 0.3) for way in (ahead, along(scale(ahead, -1), Z, 1.0)))
