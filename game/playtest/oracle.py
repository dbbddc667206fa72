"""Checks that a body stayed out of the scenery, by geometry that shares nothing with the controller's.

It reads only each solid's plain measurements and its pose. Up is Z. Feed it a few hundred samples at a time.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controller import Box, Capsule, Character, Cylinder, Hull, Mesh, Mode, Pose, Settings, Solid, Sphere, World
from controller.vec import Vec

from ..level.arrays import posed
from ..level.stretch import StretchingMesh, exactly

Array = NDArray[np.float64]
Distance = Callable[[Array, Array, Array], Array]
"""From the two ends of some segments to a shape. A distance over its segment's limit need not be exact."""

MOST_OVERLAP = 0.005
_MANTLE_SHARE = 0.5  # of the chest's radius, which is all that must be free during a mantle
_CROSSING = 1e-9
_BATCH = 256
_BLOCK = 32  # triangles
_KEY_TIME = 0.2  # between the poses that tell whether a moving solid comes near at all
_UP = np.array([0.0, 0.0, 1.0])
_DETOURS = np.array(list(product((-1.0, -0.5, -0.2, 0.0, 0.2, 0.5, 1.0), repeat=3))) / 2


class Sample(NamedTuple):
    """A character after one tick."""

    time: float
    position: Vec
    """The feet, in the home cell."""
    mode: str
    height: float
    """Of the capsule, standing or crouching."""
    jumped: bool = False
    """It was respawned or teleported, so there is no path from the sample before."""
    wrap_shift: Vec | None = None
    """The character's own. Without it, a move of over half a period in one tick is taken for a shorter one."""
    absent: frozenset[int] = frozenset()
    """The ids of the solids that were not enabled."""
    poses: dict[int, Pose] | None = None
    """Of the moving solids, by id, where they can't be asked afterwards."""
    ducked: float = 0.0
    """How far under the chest the sphere is, in a mantle that ends in a crouch."""


class Fault(NamedTuple):
    index: int  # type: ignore[assignment]  # It hides tuple.index, which nothing needs.
    kind: str
    """One of inside, through and nan."""
    detail: str


class _Segments(NamedTuple):
    """Each end has its own time, so that a path can be followed in the frame of a moving solid."""

    start: Array
    start_time: Array
    end: Array
    end_time: Array
    limit: Array


class Oracle:
    """Finds overlaps and tunnelling. Characters, and shapes that only Bullet knows, are left out."""

    def __init__(self, world: World, *, changing: bool = False) -> None:
        """In a `changing` world, play disables solids or alters their motion, so each sample notes how they were."""
        self._world, self._changing = world, changing
        self._known: dict[int, _Obstacle] = {}
        self._absent: list[frozenset[int]] = []

    def sample(self, hero: Character, *, jumped: bool = False) -> Sample:
        sample = Sample(self._world.time, hero.position, hero.mode, hero.height, jumped, hero.wrap_shift)
        if hero.mode == Mode.MANTLE and hero.crouched:
            sample = sample._replace(ducked=hero.settings.climb.center_height - hero.motor.collider.low)
        if not self._changing:
            return sample
        solids = self._world.solids.values()
        return sample._replace(
            absent=frozenset(solid.id for solid in solids if not solid.enabled),
            poses={solid.id: solid.pose_at(sample.time) for solid in solids if solid.moves},
        )

    def check(self, samples: Sequence[Sample], settings: Settings) -> list[Fault]:
        """The faults among consecutive samples, in order, at most one of each kind for each sample."""
        if not samples:
            return []
        obstacles = self._obstacles()
        # A solid that came back during a tick was not there for the whole of the way from the sample before.
        self._absent = [sample.absent | samples[max(0, i - 1)].absent for i, sample in enumerate(samples)]
        for obstacle in obstacles if self._changing else ():
            key = obstacle.solid.id
            obstacle.use_poses({s.time: s.poses[key] for s in samples if s.poses and key in s.poses})
        time = np.array([sample.time for sample in samples], float)
        feet = np.array([sample.position for sample in samples], float)
        height = np.array([sample.height for sample in samples], float)
        mantling = np.array([sample.mode == Mode.MANTLE for sample in samples])
        climbing = mantling | np.array([sample.mode == Mode.CLIMB for sample in samples])
        finite = np.isfinite(feet).all(1)
        faults = [Fault(int(i), "nan", f"the position is {samples[int(i)].position}") for i in np.flatnonzero(~finite)]
        feet[~finite] = 0.0

        body, chest = settings.body.radius, settings.climb.center_height - np.array([s.ducked for s in samples])
        radius = np.where(climbing, min(body, settings.climb.radius) * np.where(mantling, _MANTLE_SHARE, 1.0), body)
        low = feet + np.where(climbing, chest, body)[:, None] * _UP
        high = feet + np.where(climbing, chest, height - body)[:, None] * _UP
        axes = _Segments(low, time, high, time, radius - MOST_OVERLAP)
        for i, (distance, solid) in self._too_near(obstacles, axes, np.flatnonzero(finite)).items():
            faults.append(Fault(i, "inside", f"was {(radius[i] - distance) * 1000:.0f} mm inside {_name(solid)}"))

        centre = (low + high) / 2
        step = centre - np.roll(centre, 1, 0)
        period = np.array(self._world.period)
        step -= period * np.round(step / np.where(period, period, 1.0))
        for i, sample in enumerate(samples):
            if sample.wrap_shift is not None:
                step[i] = centre[i] - centre[i - 1] - sample.wrap_shift
        paths = _Segments(centre - step, np.roll(time, 1), centre, time, np.full(len(time), _CROSSING))
        joined = finite & np.roll(finite, 1) & ~np.array([sample.jumped for sample in samples], bool)
        joined[0] = False
        for i, (_, solid) in self._too_near(obstacles, paths, np.flatnonzero(joined)).items():
            if np.linalg.norm(step[i]) < 2 * radius[i] or not self._has_detour(obstacles, paths, i):
                faults.append(Fault(i, "through", f"passed through {_name(solid)}"))
        return sorted(faults)

    def _obstacles(self) -> list[_Obstacle]:
        known = {}
        for key, solid in self._world.solids.items():
            if key in self._known:
                known[key] = self._known[key]
            elif not isinstance(solid.owner, Character) and (measured := _measure(solid.shape)):
                known[key] = _Obstacle(solid, *measured)
        self._known = known
        return list(known.values())

    def _has_detour(self, obstacles: list[_Obstacle], paths: _Segments, i: int) -> bool:
        """Whether a path with one bend is free: a fast body can slide round a corner within a tick."""
        start, start_time, end, end_time, limit = (np.repeat(part[i : i + 1], len(_DETOURS), 0) for part in paths)
        bend, bend_time = (start + end) / 2 + _DETOURS * np.linalg.norm(end[0] - start[0]), (start_time + end_time) / 2
        free = set(range(len(_DETOURS)))
        for leg in (
            _Segments(start, start_time, bend, bend_time, limit),
            _Segments(bend, bend_time, end, end_time, limit),
        ):
            free -= self._too_near(obstacles, leg, np.array(sorted(free), np.intp), i).keys()
        return bool(free)

    def _too_near(
        self, obstacles: list[_Obstacle], segments: _Segments, rows: NDArray[np.intp], tick: int | None = None
    ) -> dict[int, tuple[float, Solid]]:
        """For each of these rows that is nearer to a solid than its limit: the distance and the solid.

        Each row belongs to the sample of the same number, unless they all belong to one `tick`.
        """
        found: dict[int, tuple[float, Solid]] = {}
        for first in range(0, len(rows) if obstacles else 0, _BATCH):
            batch = rows[first : first + _BATCH]
            start, start_time, end, end_time, limit = (part[batch] for part in segments)
            low, high = np.minimum(start, end) - limit[:, None], np.maximum(start, end) + limit[:, None]
            times = np.r_[start_time, end_time]
            keys = np.linspace(times.min(), times.max(), min(_BATCH, 2 + int(np.ptp(times) / _KEY_TIME)))
            bounds = np.array([obstacle.bounds(keys) for obstacle in obstacles])
            for i, shift in self._copies(bounds, low.min(0), high.max(0)):
                near = np.flatnonzero(((low < bounds[i, 1] + shift) & (high > bounds[i, 0] + shift)).all(1))
                if not len(near):
                    continue
                obstacle = obstacles[i]
                distance = obstacle.measure(
                    _Segments(start[near] - shift, start_time[near], end[near] - shift, end_time[near], limit[near])
                )
                for k in np.flatnonzero(distance < limit[near]):
                    row = int(batch[near[k]])
                    if obstacle.solid.id in self._absent[row if tick is None else tick]:
                        continue
                    if row not in found or distance[k] < found[row][0]:
                        found[row] = float(distance[k]), obstacle.solid
        return found

    def _copies(self, bounds: Array, low: Array, high: Array) -> Iterator[tuple[int, Array]]:
        """Which boxes meet the box from `low` to `high`, and shifted by what."""
        period = np.array(self._world.period)
        size = np.where(period, period, 1.0)
        least, most = np.ceil((low - bounds[:, 1]) / size), np.floor((high - bounds[:, 0]) / size)
        least, most = np.where(period, least, np.maximum(least, 0)), np.where(period, most, np.minimum(most, 0))
        for i in np.flatnonzero((least <= most).all(1)):
            for steps in product(*(range(int(a), int(b) + 1) for a, b in zip(least[i], most[i], strict=True))):
                yield int(i), period * steps


def _name(solid: Solid) -> str:
    return f"a {'moving ' * solid.moves}{type(solid.shape).__name__.lower()} (solid {solid.id})"


class _Obstacle:
    def __init__(self, solid: Solid, distance: Distance, box: Array) -> None:
        self.solid, self.distance = solid, distance
        self._rest = np.array(solid.pose_at(0.0))
        self._radius = float(np.linalg.norm(abs(box).max(0))) * getattr(solid.shape, "stretch", 1.0)
        middle, half = self._rest[0] + box.mean(0) @ self._rest[1:], (box[1] - box[0]) / 2 @ abs(self._rest[1:])
        self._box = np.array([middle - half, middle + half])
        self._poses: dict[float, tuple[float, ...]] = {}
        self._noted: dict[float, Pose] = {}

    def use_poses(self, noted: dict[float, Pose]) -> None:
        """Take the solid's poses from these, in order of time, and no longer from the solid."""
        self._noted, self._times = noted, list(noted)
        if noted:
            self._poses.clear()

    def _pose_at(self, time: float) -> Pose:
        if not self._noted:
            return self.solid.pose_at(time)
        return self._noted[self._times[min(bisect_left(self._times, time), len(self._times) - 1)]]

    def bounds(self, times: Array) -> Array:
        """The lowest and highest corner of where it is during these times."""
        if not self.solid.moves:
            return self._box
        origins = np.array([self._pose_at(time).origin for time in times.tolist()])
        reach = self._radius + 2 * abs(np.diff(origins, axis=0)).max() + 1.0
        return np.array([origins.min(0) - reach, origins.max(0) + reach])

    def measure(self, segments: _Segments) -> Array:
        """The distance to each, with its start carried along by the solid."""
        start, start_time, end, end_time, limit = segments
        if not isinstance(shape := self.solid.shape, StretchingMesh):
            return self.distance(self._local(start, start_time), self._local(end, end_time), limit)
        found = []
        for a, before, b, time in zip(start.tolist(), start_time.tolist(), end, end_time.tolist(), strict=True):
            pose = self._pose_at(time)
            corners = posed(shape.triangles, exactly(pose))
            ends = (np.tile(point, (len(corners), 1)) for point in (pose.apply(self._pose_at(before).unapply(a)), b))
            found.append(_to_triangles(next(ends), next(ends), corners).min())
        return np.array(found)

    def _local(self, points: Array, times: Array) -> Array:
        if not self.solid.moves:
            return np.asarray((points - self._rest[0]) @ self._rest[1:].T)
        if len(self._poses) > 16 * _BATCH:
            self._poses.clear()
        poses = np.array([self._poses.get(time) or self._pose(time) for time in times.tolist()]).reshape(-1, 4, 3)
        return np.asarray(np.einsum("nij,nj->ni", poses[:, 1:], points - poses[:, 0]))

    def _pose(self, time: float) -> tuple[float, ...]:
        origin, x, y, z = self._pose_at(time)
        pose = self._poses[time] = (*origin, *x, *y, *z)
        return pose


def _measure(shape: object) -> tuple[Distance, Array] | None:
    """How to find distances to a shape, and its lowest and highest corner."""
    if isinstance(shape, Hull | Mesh):
        distance = _Triangles(shape.triangles) if isinstance(shape, Mesh) else _Closed(shape.triangles)
        return distance, np.array([shape.triangles.min((0, 1)), shape.triangles.max((0, 1))])
    if isinstance(shape, Box):
        half = np.array(shape.size) / 2
        field = partial(_to_box, half)
    elif isinstance(shape, Sphere | Capsule):
        core = max(0.0, shape.height / 2 - shape.radius) if isinstance(shape, Capsule) else 0.0
        half = shape.radius + core * _UP
        field = partial(_to_capsule, shape.radius, core)
    elif isinstance(shape, Cylinder):
        top = shape.radius if shape.top_radius is None else shape.top_radius
        half = np.array([max(shape.radius, top), max(shape.radius, top), shape.height / 2])
        field = partial(_to_cone, shape.radius, top, shape.height / 2)
    else:
        return None
    return partial(_least_along, field), np.array([-half, half])


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def _norm(a: Array) -> Array:
    return np.sqrt(_dot(a, a))


def _to_segment(points: Array, a: Array, b: Array) -> Array:
    share = np.clip(_dot(points - a, b - a) / np.maximum(_dot(b - a, b - a), 1e-30), 0, 1)
    return _norm(points - a - share[..., None] * (b - a))


def _to_box(half: Array, points: Array) -> Array:
    out = abs(points) - half
    return np.asarray(_norm(np.maximum(out, 0)) + np.minimum(out.max(-1), 0))


def _to_capsule(radius: float, core: float, points: Array) -> Array:
    return _to_segment(points, -core * _UP, core * _UP) - radius


def _to_cone(base: float, top: float, half: float, points: Array) -> Array:
    out, up = np.hypot(points[..., 0], points[..., 1]), points[..., 2]
    outline = np.array([(0, -half), (base, -half), (top, half), (0, half)])
    distance = _to_segment(np.stack([out, up], -1)[..., None, :], outline[:-1], outline[1:]).min(-1)
    inside = (abs(up) < half) & (out < base + (top - base) * (up + half) / (2 * half))
    return np.asarray(np.where(inside, -distance, distance))


def _least_along(field: Callable[[Array], Array], start: Array, end: Array, limit: Array) -> Array:
    """The least of a convex distance field along each segment, by narrowing in on the best of nine points."""
    least = np.full(len(start), np.inf)
    rows, marks = np.arange(len(start)), np.linspace(0, 1, 9)[:, None]
    for _ in range(12):
        points = start[:, None] + marks * (end - start)[:, None]
        values = field(points)
        least[rows], best, spacing = values.min(1), values.argmin(1), _norm(end - start) / 8
        open_ = np.flatnonzero((least[rows] - spacing / 2 < limit[rows]) & (spacing > 1e-5))
        if not len(open_):
            break
        rows, best = rows[open_], best[open_]
        start, end = points[open_, np.maximum(best - 1, 0)], points[open_, np.minimum(best + 1, 8)]
    return least


def _to_triangles(start: Array, end: Array, corners: Array) -> Array:
    """From each segment to its own triangle."""
    following = np.roll(corners, -1, 1)
    edges = following - corners
    normal = np.cross(edges[:, 0], edges[:, 1])
    normal /= _norm(normal)[:, None]
    inward = np.cross(normal[:, None], edges)
    over_start, over_end = _dot(start - corners[:, 0], normal), _dot(end - corners[:, 0], normal)
    # The segment's point that is nearest to the triangle's plane: an end, or where it crosses.
    share = np.clip(over_start / np.where(over_start == over_end, 1.0, over_start - over_end), 0, 1)
    point = start + share[:, None] * (end - start)
    on_face = (_dot(inward, point[:, None] - corners) >= 0).all(1)
    face = np.where(on_face, abs(over_start + share * (over_end - over_start)), np.inf)

    # Go from the segment to each edge and back: the pair of nearest points is then found.
    start, end = start[:, None], end[:, None]
    way, apart = end - start, start - corners
    ww, we, ee, wa, ea = _dot(way, way), _dot(way, edges), _dot(edges, edges), _dot(way, apart), _dot(edges, apart)
    on_way = np.clip((we * ea - ee * wa) / np.maximum(ww * ee - we * we, 1e-30), 0, 1)
    on_edge = np.clip((ea + we * on_way) / ee, 0, 1)
    return np.asarray(np.minimum(face, _to_segment(corners + on_edge[..., None] * edges, start, end).min(1)))


class _Triangles:
    """A mesh, sorted along a space-filling curve through a coarse grid and cut into blocks with their own bounds."""

    def __init__(self, triangles: Array) -> None:
        middles = triangles.mean(1)
        cells = ((middles - middles.min(0)) * (1023 / max(1e-9, np.ptp(middles, axis=0).max()))).astype(np.int64)
        curve = sum((cells[:, axis] >> bit & 1) << (3 * bit + axis) for bit in range(10) for axis in range(3))
        block = min(_BLOCK, len(triangles))
        order = np.resize(np.argsort(curve), (-(-len(triangles) // block), block))
        self._corners = triangles[order]
        self._low, self._high = self._corners.min(2), self._corners.max(2)
        self._block_low, self._block_high = self._low.min(1), self._high.max(1)

    def __call__(self, start: Array, end: Array, limit: Array) -> Array:
        low, high = np.minimum(start, end) - limit[:, None], np.maximum(start, end) + limit[:, None]
        blocks = np.flatnonzero(((self._block_low <= high.max(0)) & (self._block_high >= low.min(0))).all(1))
        low, high = low[:, None], high[:, None]
        rows, which = np.nonzero(((self._block_low[blocks] <= high) & (self._block_high[blocks] >= low)).all(2))
        blocks = blocks[which]
        pairs, within = np.nonzero(((self._low[blocks] <= high[rows]) & (self._high[blocks] >= low[rows])).all(2))
        rows = rows[pairs]
        least = np.full(len(start), np.inf)
        np.minimum.at(least, rows, _to_triangles(start[rows], end[rows], self._corners[blocks[pairs], within]))
        return least


class _Closed(_Triangles):
    """A convex mesh that is solid inside."""

    def __init__(self, triangles: Array) -> None:
        super().__init__(triangles)
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        self._normals = normals * np.sign(_dot(normals, triangles[:, 0] - triangles.mean((0, 1))))[:, None]
        self._offsets = _dot(self._normals, triangles[:, 0])

    def __call__(self, start: Array, end: Array, limit: Array) -> Array:
        inside = (start @ self._normals.T < self._offsets).all(1)
        return np.where(inside, 0.0, super().__call__(start, end, limit))
