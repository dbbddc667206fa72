"""Finding places for the decor that is scattered over a material."""

# ruff: noqa: RUF005  Adding a tuple to an array moves its points.
from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from controller import Mesh
from controller.vec import vec

from ...level.arrays import Array, posed
from ...level.model import Level, Part
from ...level.volumes import contains
from ..palette import paint_of
from ..shading import faces_of, is_steady

_FLATTEST_BANK = 0.82  # the Z of the normal of the steepest ground that is scattered over
_TRIES_FOR_EACH, _MOST_TRIES = 2, 200_000  # Some places turn out to be covered.
_HEADROOM, _ROUND_A_PAD = 1.5, 0.35
_MOST_TRIANGLES_IN_A_COVER = 2_000  # A larger mesh would take long to test, and is usually the ground itself.
_CLEARANCE = 0.015  # A path laid this little over the ground covers it.


class Ground:
    def __init__(self, level: Level) -> None:
        self._pads = level.pads
        steady = [part for part in level.parts if is_steady(part) and part.finish.visible and not part.finish.is_zone]
        self._covers = [part for part in steady if not _is_landscape(part)]
        self._bare = [part for part in steady if not paint_of(part).mark]
        self._floors = cache(self._find_floors)

    def _find_floors(self, material: str) -> tuple[Array, Array]:
        """The triangles, and their areas."""
        made_of = [part for part in self._bare if (part.looks_like or part.finish).underfoot == material]
        triangles = np.concatenate([np.empty((0, 3, 3)), *(posed(faces_of(part), part.pose) for part in made_of)])
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        sizes = np.linalg.norm(normals, axis=1)
        flat = normals[:, 2] > _FLATTEST_BANK * sizes
        return triangles[flat], sizes[flat] / 2

    def scatter(self, material: str, count: int, centres: Array, radius: float, rng: np.random.Generator) -> Array:
        """Up to `count` open places on the material. With a radius, the centres share them."""
        triangles, areas = self._floors(material)
        found = [np.empty((0, 3))]
        if not radius:
            found.append(_on(triangles, areas, _TRIES_FOR_EACH * count, rng))
        low, high = triangles.min(1) - radius, triangles.max(1) + radius
        for centre in centres[:count] if radius else ():
            near = ((low < centre) & (high > centre)).all(1)
            wanted = _TRIES_FOR_EACH * -(-count // len(centres))
            tries = wanted * max(1.0, areas[near].sum() / radius**2)
            points = _on(triangles[near], areas[near], int(min(tries, _MOST_TRIES / len(centres))), rng)
            found.append(points[np.linalg.norm(points - centre, axis=1) < radius][:wanted])
        return self._open(rng.permutation(np.concatenate(found)))[:count]

    def _open(self, points: Array) -> Array:
        raised, is_open = points + (0, 0, _CLEARANCE), np.ones(len(points), bool)
        for pad in self._pads:
            is_open &= np.linalg.norm(points - pad.position, axis=1) > pad.radius + _ROUND_A_PAD
        order = np.argsort(raised[:, 0])
        xs = raised[order, 0]
        for part in self._covers:
            low, high = np.array(part.bounds)
            low[2] -= _HEADROOM
            near = order[np.searchsorted(xs, low[0]) : np.searchsorted(xs, high[0])]
            near = near[is_open[near] & ((raised[near] > low) & (raised[near] < high)).all(1)]
            if not len(near):
                continue
            if isinstance(part.shape, Mesh):
                is_open[near] = ~_just_under(posed(part.shape.triangles, part.pose), raised[near])
            else:
                is_open[near] = [not contains(part.shape, part.pose.unapply(vec(point))) for point in raised[near]]
        return points[is_open]


def _is_landscape(part: Part) -> bool:
    return isinstance(part.shape, Mesh) and len(part.shape.triangles) > _MOST_TRIANGLES_IN_A_COVER


def _just_under(triangles: Array, points: Array) -> NDArray[np.bool_]:
    """A mesh may be open, so it covers what it is close above."""
    low, high = triangles.min(1) - (0, 0, _HEADROOM), triangles.max(1)
    which, near = np.nonzero(
        np.logical_and.reduce(
            [(k[:, None] > a) & (k[:, None] < b) for k, a, b in zip(points.T, low.T, high.T, strict=True)]
        )
    )
    offsets = triangles[near] - points[which, None]
    weights = np.cross(np.roll(offsets, -1, 1), np.roll(offsets, -2, 1))[..., 2]
    over = (weights > 0).all(1) | (weights < 0).all(1)
    gaps = (weights * offsets[..., 2])[over].sum(1) / weights[over].sum(1)
    return np.isin(np.arange(len(points)), which[over][(gaps > 0) & (gaps < _HEADROOM)])


def _on(triangles: Array, areas: Array, count: int, rng: np.random.Generator) -> Array:
    if not len(triangles):
        return np.empty((0, 3))
    chosen = triangles[rng.choice(len(triangles), count, p=areas / areas.sum())]
    return np.asarray(np.einsum("nc,ncj->nj", rng.dirichlet((1, 1, 1), count), chosen))
