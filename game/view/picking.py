"""Finding what a ray meets in a level: any part, solid or not, and which object of a model."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from controller.vec import ZERO, Vec, along, sub, vec

from ..level.art import Array
from ..level.model import Part
from ..level.source import Source
from ..level.tessellate import triangles_of
from ..sim.simulation import Simulation

_RUN = 64  # Triangles are boxed in runs of this many. Those that follow each other in a file are usually close.


class Picked(NamedTuple):
    distance: float
    point: Vec  # in the home cell's copy of the part
    shift: Vec  # from there to the copy that was met
    part: Part
    source: Source
    time: float


class _Faces:
    """One part's triangles, in its own axes."""

    def __init__(self, part: Part) -> None:
        arrays = [surface.points for surface in part.surfaces] or [triangles_of(part.shape)]
        self.sources = [surface.source for surface in part.surfaces] or [part.source]
        self.ends = np.cumsum([len(array) for array in arrays])
        self.triangles = np.concatenate(arrays)

    @cached_property
    def _boxes(self) -> tuple[Array, Array]:
        corners, starts = self.triangles.reshape(-1, 3), np.arange(0, 3 * len(self.triangles), 3 * _RUN)
        return np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)

    def first_hit(self, start: Array, way: Array) -> tuple[float, Source] | None:
        """The distance and source of the first triangle on a ray.

        It uses the Möller-Trumbore test, from either side.
        """
        runs = np.flatnonzero(np.isfinite(_entries(start, way, *self._boxes)))
        rows = (runs[:, None] * _RUN + np.arange(_RUN)).ravel()
        rows = rows[rows < len(self.triangles)]
        a, b, c = self.triangles[rows].swapaxes(0, 1)
        p, q = np.cross(way, c - a), np.cross(start - a, b - a)
        with np.errstate(all="ignore"):
            u, v, distances = np.array([((start - a) * p).sum(1), q @ way, ((c - a) * q).sum(1)]) / ((b - a) * p).sum(1)
            met = np.flatnonzero((u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (distances > 0))
        if not len(met):
            return None
        nearest = met[distances[met].argmin()]
        return float(distances[nearest]), self.sources[np.searchsorted(self.ends, rows[nearest], "right")]


def _entries(start: Array, way: Array, low: Array, high: Array) -> Array:
    """How far along a ray it enters each box, or infinity where it misses."""
    step = np.where(abs(way) < 1e-12, 1e-12, way)
    a, b = (low - 1e-6 - start) / step, (high + 1e-6 - start) / step
    entry = np.minimum(a, b).max(-1).clip(0)
    return np.where(entry <= np.maximum(a, b).min(-1), entry, np.inf)


class Picker:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._parts = [part for part in sim.level.parts if not part.finish.bounds]
        self._low, self._high = np.array([part.bounds for part in self._parts]).reshape(-1, 2, 3).swapaxes(0, 1)
        self._faces: dict[Part, _Faces] = {}

    def pick(
        self, start: Vec, way: Vec, time: float, shifts: Array | None = None
    ) -> tuple[Picked | None, Picked | None]:
        """The first surface along a unit direction, and the first zone on the way to it.

        `shifts` are the copies of a repeating level to look in.
        """
        shifts = np.array([ZERO]) if shifts is None else shifts
        entries = _entries((np.array(start) - shifts)[:, None], np.array(way), self._low, self._high)
        copies, numbers = np.nonzero(np.isfinite(entries))
        found: dict[bool, Picked] = {}
        for entry, copy, number in sorted(zip(entries[copies, numbers].tolist(), copies, numbers, strict=True)):
            if False in found and entry > found[False].distance:
                break
            part = self._parts[number]
            hit, is_zone = self._meet(part, sub(start, vec(shifts[copy])), way, time), part.finish.is_zone
            if hit and (is_zone not in found or hit.distance < found[is_zone].distance):
                found[is_zone] = hit._replace(shift=vec(shifts[copy]))
        surface, zone = found.get(False), found.get(True)
        return surface, zone if zone and not (surface and surface.distance < zone.distance) else None

    def _meet(self, part: Part, start: Vec, way: Vec, time: float) -> Picked | None:
        if part.finish.collide and not self._sim.is_solid(part):
            return None
        if part not in self._faces:
            self._faces[part] = _Faces(part)
        pose = self._sim.pose_of(part, time)
        local = np.array(pose.unapply(start))
        hit = self._faces[part].first_hit(local, pose.unapply(along(start, way, 1)) - local)
        return hit and Picked(hit[0], along(start, way, hit[0]), ZERO, part, hit[1], time)
