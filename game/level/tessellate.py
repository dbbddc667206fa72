"""The controller's shapes as triangles to draw, with what the surface shader needs at each corner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import ceil, pi, sqrt, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controller import Box, Capsule, Cylinder, Hull, Mesh, Shape, Sphere

from .arrays import face_normals, facing_outward

Array = NDArray[np.float64]

NO_EDGE = 1000.0
_CREASE = 0.75  # the cosine of the least bend between two faces of a mesh that is outlined
_OUTLINED_TRIANGLES = 60_000
TOLERANCE = 0.01  # how far a round shape's faces may be from its true surface
_MOST_ROUND_TRIANGLES = 750_000
_BANDED_SIDES, _BAND = 32, 0.85  # A disc with so many sides has a band outside this share of its radius.


class Skin(NamedTuple):
    """Each array has a row for each triangle, and in it one for each corner."""

    points: Array
    normals: Array
    uvs: Array  # in metres
    edges: Array  # the distance to each of up to four edges of the face


def triangles_of(shape: Shape) -> Array:
    return shape.triangles if isinstance(shape, Mesh | Hull) else skin_of(shape).points


def skin_of(shape: Shape, *, outlined: bool = True, tolerance: float = TOLERANCE) -> Skin:
    if isinstance(shape, Mesh):
        return mesh_skin(shape.triangles, outlined=outlined)
    if isinstance(shape, Hull):
        return _hull(shape.triangles)
    return _primitive(shape, 0 if isinstance(shape, Box) else _sides(shape, tolerance))


@lru_cache(256)
def shared_skin(shape: Sphere | Capsule, tolerance: float) -> tuple[Skin, NDArray[np.uint32]]:
    return shared_corners(_primitive(shape, _sides(shape, tolerance)))


def shared_corners(skin: Skin) -> tuple[Skin, NDArray[np.uint32]]:
    """Each corner of a lathed skin once, which takes a quarter of the memory, and the indices of its triangles."""
    # A lathed corner is known by its texture coordinates, which differ on the two sides of the seam.
    _, first, indices = np.unique(skin.uvs.reshape(-1, 2) @ (1, 1j), return_index=True, return_inverse=True)
    return Skin(*(array.reshape(-1, 1, array.shape[2])[first] for array in skin)), indices.astype(np.uint32)


def _sides(shape: Sphere | Capsule | Cylinder, tolerance: float) -> int:
    fewest, most = 12 if tolerance <= TOLERANCE else 8, 96 if isinstance(shape, Cylinder) else 48
    return max(fewest, min(most, 4 * ceil(pi * sqrt(shape.extent[0] / (2 * tolerance)) / 4)))


def tolerance_for(shapes: Iterable[Shape], detail: float = 1.0) -> float:
    """The usual one for that `detail`, unless a level has so many round shapes that they would not fit in memory."""
    counts = Counter(shape for shape in shapes if isinstance(shape, Sphere | Capsule | Cylinder))
    tolerance = TOLERANCE / detail**2
    while tolerance < max((shape.extent[0] for shape in counts), default=0.0):
        sides = [(_sides(shape, tolerance), isinstance(shape, Cylinder), count) for shape, count in counts.items()]
        if sum(count * (4 * n if straight else n * n) for n, straight, count in sides) <= _MOST_ROUND_TRIANGLES:
            break
        tolerance *= 1.5
    return tolerance


@lru_cache(256)
def _primitive(shape: Box | Sphere | Capsule | Cylinder, sides: int) -> Skin:
    if isinstance(shape, Box):
        return _box(np.array(shape.size))
    if isinstance(shape, Cylinder):
        half, top = shape.height / 2, shape.radius if shape.top_radius is None else shape.top_radius
        wall = lathe([(shape.radius, -half), (top, half)], sides, rims=True)
        return join([wall, *(_disc(r, z, sides) for r, z in ((shape.radius, -half), (top, half)) if r > 0)])
    return rounded(shape.radius, shape.extent[2] - shape.radius, sides)


def join(skins: list[Skin]) -> Skin:
    return Skin(*(np.concatenate(arrays) for arrays in zip(*skins, strict=True)))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


QUAD = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]], float)
_E = np.eye(3)
_BOX_FACES = np.array(
    [(_E[1], _E[2]), (-_E[1], _E[2]), (-_E[0], _E[2]), (_E[0], _E[2]), (_E[0], _E[1]), (-_E[0], _E[1])]
)
_BOX_NORMALS = np.cross(_BOX_FACES[:, 0], _BOX_FACES[:, 1])
_BOX_POINTS = (np.einsum("tcu,fux->ftcx", QUAD - 0.5, _BOX_FACES) + _BOX_NORMALS[:, None, None] / 2).reshape(12, 3, 3)


def _box(size: Array) -> Skin:
    spans = (abs(_BOX_FACES) @ size)[:, None, None]
    near, far = (QUAD * spans).reshape(12, 3, 2), ((1 - QUAD) * spans).reshape(12, 3, 2)
    uvs = np.stack([near[..., 0], -far[..., 1]], -1)  # Walls are measured down from their top.
    return Skin(
        _BOX_POINTS * size, np.repeat(_BOX_NORMALS, 6, 0).reshape(12, 3, 3), uvs, np.concatenate([near, far], -1)
    )


def lathe(profile: list[tuple[float, float]], sides: int, *, rims: bool = False) -> Skin:
    """A smooth surface round Z, through points of radius and height from the bottom up."""
    outline = np.array(profile, float)
    steps = np.diff(outline, axis=0)
    tangents = _unit(np.pad(_unit(steps), ((1, 0), (0, 0))) + np.pad(_unit(steps), ((0, 1), (0, 0))))
    arc = np.concatenate([[0.0], np.cumsum(np.linalg.norm(steps, axis=1))])
    side = (np.arange(sides)[:, None, None, None] + QUAD[..., 0] + np.zeros((len(steps), 1, 1))).reshape(-1, 3)
    ring = (np.arange(len(steps))[:, None, None] + QUAD[..., 1] + np.zeros((sides, 1, 1, 1))).reshape(-1, 3).astype(int)
    c, s, radius = np.cos(side * tau / sides), np.sin(side * tau / sides), outline[ring, 0]
    edges = np.full((*ring.shape, 4), NO_EDGE)
    if rims:
        edges[..., 0], edges[..., 1] = arc[ring], arc[-1] - arc[ring]
    return Skin(
        np.stack([c * radius, s * radius, outline[ring, 1]], -1),
        np.stack([c * tangents[ring, 1], s * tangents[ring, 1], -tangents[ring, 0]], -1),
        np.stack([side / sides * 2 * max(1, round(pi * outline[:, 0].max())), arc[ring] - arc[-1]], -1),
        edges,
    )


def rounded(radius: float, half: float = 0.0, sides: int = 16) -> Skin:
    """A sphere, or a capsule whose straight part reaches `half` each way."""
    angles = np.linspace(0, pi / 2, sides // 4 + 1)
    cap = [(radius * np.cos(angle), half + radius * np.sin(angle)) for angle in angles]
    return lathe([(r, -z) for r, z in cap[::-1]] + cap[0 if half else 1 :], sides)


def _disc(radius: float, height: float, sides: int) -> Skin:
    """A large top is a band round a few stout triangles. The slivers of a fan are slow to draw, and to shade."""
    # A triangle's corners are given by their shares of the radius, and by their steps round the rim.
    corners = [((0.0, 1.0, 1.0), (0, step, step + 1)) for step in range(sides)]
    if height > 0 and sides >= _BANDED_SIDES:
        ring = list(range(0, sides, 4))
        corners = [((_BAND, 1.0, 1.0), ((step + 2) // 4 * 4, step, step + 1)) for step in range(sides)]
        corners += [((_BAND, 1.0, _BAND), (step, step + 2, step + 4)) for step in ring]
        while len(ring) > 2:  # Every other corner is cut off.
            ears = zip(ring[::2], ring[1::2], [*ring[2::2], ring[0]], strict=False)
            corners, ring = corners + [((_BAND,) * 3, ear) for ear in ears], ring[::2]
    radii, angles = np.array(corners, float).swapaxes(0, 1) * np.reshape(
        (radius, tau / sides * np.sign(height)), (2, 1, 1)
    )
    points = np.stack([radii * np.cos(angles), radii * np.sin(angles), np.full_like(radii, height)], -1)
    edges = np.full((len(points), 3, 4), NO_EDGE)
    edges[..., 0] = radius - radii
    return Skin(points, np.broadcast_to((0.0, 0.0, np.sign(height)), points.shape), points[..., :2], edges)


def _hull(triangles: Array) -> Skin:
    triangles = facing_outward(triangles)
    normals = face_normals(triangles)
    levels = (normals * triangles[:, 0]).sum(1)
    _, faces = np.unique(np.round(normals, 6) + 0.0, axis=0, return_index=True)
    edges = np.full((len(triangles), 3, 4), NO_EDGE)
    for index, (triangle, normal) in enumerate(zip(triangles, normals, strict=True)):
        sines = np.linalg.norm(np.cross(normals[faces], normal), axis=1)
        others = faces[sines > 1e-4][:4]
        edges[index, :, : len(others)] = (levels[others] - triangle @ normals[others].T) / sines[sines > 1e-4][:4]
    across = np.where(abs(normals[:, 2:]) > 0.9999, _E[0], _unit(np.cross(_E[2], normals)))
    corner = triangles - triangles.min((0, 1))
    uvs = np.stack([(corner * axis[:, None]).sum(-1) for axis in (across, np.cross(normals, across))], -1)
    return Skin(triangles, np.repeat(normals[:, None], 3, 1), uvs, edges)


def mesh_skin(triangles: Array, *, outlined: bool = False) -> Skin:
    """Flat faces, with the grid cast along the nearest axis."""
    normals = face_normals(triangles)
    axis = (abs(normals) * (1, 1, 1.8)).argmax(1)
    uvs = np.take_along_axis(triangles, np.array([(1, 2), (0, 2), (0, 1)])[axis][:, None], 2)
    edges = np.full((len(triangles), 3, 4), NO_EDGE)
    if outlined and len(triangles) <= _OUTLINED_TRIANGLES:
        following = np.roll(triangles, -1, 1)
        heights = (
            (np.roll(triangles, -2, 1) - triangles) * _unit(np.cross(normals[:, None], following - triangles))
        ).sum(-1)
        creases = _creases((triangles + following).reshape(-1, 3), np.repeat(normals, 3, 0)).reshape(-1, 3)
        for edge in range(3):
            edges[creases[:, edge], :, edge] = np.outer(heights[creases[:, edge], edge], _E[(edge + 2) % 3])
    return Skin(triangles, np.repeat(normals[:, None], 3, 1), uvs, edges)


def _creases(middles: Array, normals: Array) -> NDArray[np.bool_]:
    """Which edges have no neighbour that goes on smoothly. Edges are matched by their middles."""
    keys = np.round(middles * 2000).astype(np.int64) @ np.array([73856093, 19349663 * 1021, 83492791 * 1048573])
    order = np.argsort(keys)
    a, b = order[:-1], order[1:]
    smooth = (keys[a] == keys[b]) & (abs((normals[a] * normals[b]).sum(1)) > _CREASE)
    creases = np.ones(len(keys), bool)
    creases[a[smooth]] = creases[b[smooth]] = False
    return creases
