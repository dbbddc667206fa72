"""What each kind of decor is built with: a few painted shapes, and three ways to move them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from math import tau
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from controller import Box
from controller.vec import ZERO, Vec, vec

from ...level.arrays import Array, face_normals
from ...level.finish import Color, color_of
from ...level.tessellate import lathe, rounded, skin_of
from ..geometry import Columns, Rows, as_bytes, row_type
from ..shading import Glow

COLUMNS: Columns = (
    ("vertex", "f4", 3),
    ("normal", "f4", 3),
    ("color", "u1", 4),
    ("swing", "f4", 4),
    ("swing_too", "f4", 4),
    ("root", "f4", 4),
)
"""decor.vert says what they mean."""
WOOD, IRON, PALE = color_of("#8a5d43"), color_of("#4a4462"), color_of("#fff6e6")
_CLOTH_GLOW = 0.3  # Light comes through cloth, so its shaded side stays bright.


class Layer(Enum):
    """How a piece is drawn."""

    SOLID = auto()
    SMALL = auto()  # from both sides, and only near by
    AIRY = auto()  # with no shadow, which could not follow so much movement
    LIGHT = auto()  # unlit and see-through
    FALL = auto()
    SEA = auto()


LIT = (Layer.SOLID, Layer.SMALL, Layer.AIRY)
"""The other layers have uses of their own for the normal and the root."""


class Kind(NamedTuple):
    build: Callable[[Kit], None]
    color: str
    layer: Layer = Layer.SOLID
    wild: bool = False  # Each copy has a turn and a size of its own.


class Kit:
    """Builds one model, at its usual size. It stands on the origin and shows its front to -Y, like a sign."""

    def __init__(self, color: Color, span: Vec, layer: Layer, seed: int) -> None:
        self.color, self.span, self.layer, self.random = color, np.array(span), layer, Random(seed)
        self.pieces: list[tuple[Layer, Rows]] = []
        self.glows: list[Glow] = []

    def jitter(self, reach: float, up: float = 0.0) -> Array:
        return np.array([self.random.uniform(-k, k) for k in (reach, reach, up)])

    def add(self, triangles: ArrayLike, color: ArrayLike, glow: float = 0.0, layer: Layer | None = None) -> Rows:
        """Flat faces. In Layer.LIGHT, `glow` is the opacity."""
        points = np.asarray(triangles, float).reshape(-1, 3, 3)
        normals = face_normals(points)
        if (layer or self.layer) in LIT:  # A lathe leaves triangles with no area at its poles.
            points, normals = points[normals.any(1)], normals[normals.any(1)]
        rows = np.zeros(points.size // 3, row_type(COLUMNS))
        rows["vertex"], rows["normal"] = points.reshape(-1, 3), np.repeat(normals, 3, 0)
        rows["color"] = as_bytes((*np.asarray(color), glow))
        self.pieces.append((layer or self.layer, rows))
        return rows

    def sheet(self, triangles: ArrayLike, color: ArrayLike, glow: float = _CLOTH_GLOW) -> Rows:
        """Faces that are seen from both sides."""
        points = np.asarray(triangles, float).reshape(-1, 3, 3)
        return self.add(np.concatenate([points, points[:, ::-1]]), color, glow)

    def lathe(
        self,
        profile: Sequence[tuple[float, float]],
        sides: int,
        color: ArrayLike,
        at: ArrayLike = ZERO,
        glow: float = 0.0,
    ) -> Rows:
        return self.add(_turned(tuple(profile), sides) + np.asarray(at), color, glow)

    def box(self, at: ArrayLike, size: Vec, color: ArrayLike, glow: float = 0.0) -> Rows:
        return self.add(skin_of(Box(size)).points + np.asarray(at), color, glow)

    def lump(self, at: ArrayLike, radii: ArrayLike, color: ArrayLike, glow: float = 0.0, *, fine: bool = False) -> Rows:
        """A faceted ball, turned at random."""
        turn, _ = np.linalg.qr([self.jitter(1, 1) for _ in range(3)])
        return self.add(_ball(fine) @ (turn * np.linalg.det(turn)) * np.asarray(radii) + np.asarray(at), color, glow)

    def rod(self, start: ArrayLike, end: ArrayLike, radius: float, color: ArrayLike, sides: int = 4) -> Rows:
        along = np.subtract(end, start, dtype=float)
        side = np.cross(along, np.eye(3)[abs(along).argmin()])
        axes = np.array(
            [side / np.linalg.norm(side), np.cross(along, side) / np.linalg.norm(np.cross(along, side)), along]
        )
        return self.add(_turned(((1, 0), (1, 1)), sides) * (radius, radius, 1) @ axes + np.asarray(start), color)

    def shine(self, at: ArrayLike, halo: float) -> None:
        """A halo of that radius, which faces the eye."""
        offsets = quads(np.multiply.outer((0.0, 0.4, 1.0), circle(8)))
        rows = self.add(offsets, self.color, layer=Layer.LIGHT)
        rows["color"][:, 3] = as_bytes(0.55 * (1 - np.linalg.norm(rows["vertex"], axis=1)) ** 2)
        rows["normal"], rows["vertex"] = rows["vertex"] * halo, at

    def glow(self, at: Vec, reach: float) -> None:
        """A pool of light on whatever is within reach."""
        self.glows.append(Glow(at, reach, vec(np.square(self.color))))

    def shadow(self, reach: float) -> None:
        """Shade on the ground, to seat it there."""
        self.glows.append(Glow((0.0, 0.0, 0.1), reach))


@cache
def _ball(fine: bool) -> Array:
    return rounded(1.0, 0.0, 8).points if fine else lathe([(0, -1), (0.9, -0.45), (0.9, 0.45), (0, 1)], 5).points


@lru_cache(64)
def _turned(profile: tuple[tuple[float, float], ...], sides: int) -> Array:
    return lathe(list(profile), sides).points


def circle(sides: int) -> Array:
    """Round Z, and ending where it began."""
    angles = np.linspace(0, tau, sides + 1)
    return np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)


def quads(grid: ArrayLike) -> Array:
    """The triangles between a grid of points."""
    points = np.asarray(grid, float)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, points.shape[2])


def shade(rows: Rows, factors: ArrayLike) -> Rows:
    """Brighten or darken each corner."""
    rows["color"][:, :3] = as_bytes(rows["color"][:, :3] / 255 * np.asarray(factors)[..., None])
    return rows


def sway(rows: Rows, reach: ArrayLike, way: ArrayLike, period: float, lag: ArrayLike = 0.0) -> Rows:
    """Each corner swings by its `reach` times `way`, and `lag` cycles late."""
    rows["swing"][:, :3], rows["swing"][:, 3] = np.multiply.outer(reach, way), _rate(period)
    rows["swing_too"][:, 3] = -tau * np.asarray(lag)
    return rows


def spin(rows: Rows, pivot: ArrayLike, axis: Vec, period: float) -> Rows:
    """`axis` is a unit vector."""
    tangents = np.cross(axis, rows["vertex"] - np.asarray(pivot))
    rows["swing"][:, :3], rows["swing"][:, 3] = tangents, _rate(period)
    rows["swing_too"][:, :3] = np.cross(tangents, axis)
    return rows


def puff(rows: Rows, trip: ArrayLike, period: float, lag: float) -> Rows:
    """Again and again, it swells from nothing and shrinks away as it travels."""
    rows["root"][:, :3] = rows["vertex"].mean(0)
    rows["swing"], rows["swing_too"][:, 3] = (*np.asarray(trip), -_rate(period)), tau * lag
    return rows


TIME_WRAP = 3600.0
"""The shaders' clock starts again after so many seconds, since it has single precision."""


def _rate(period: float) -> float:
    """Nothing may jump when the clock wraps."""
    return tau * round(TIME_WRAP / period) / TIME_WRAP
