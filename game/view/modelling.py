"""Small smooth models made in code, with an ink outline: the goat, its clothes and the creatures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import pi, tau

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import GeomNode

from controller import Pose
from controller.vec import ZERO, Vec

from ..level.finish import Color
from ..level.tessellate import Array
from .geometry import Node, node_of, row_type

Colors = Color | Sequence[Color]
"""One colour for a piece, or one for each band between two of its rings."""

_POINT = 1e-4  # A ring is never smaller than this, so that its normals can be found.
_CAP = ((0.0, 1.0), (0.72, 0.7))  # the rings that round a tube's end: their radius, and how far out they are
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def geom_node(columns: Mapping[str, ArrayLike], indices: ArrayLike) -> GeomNode:
    """Triangles for a shader with inputs of its own. Each column has a row of floats for each vertex."""
    arrays = [np.asarray(column, np.float32) for column in columns.values()]
    row = row_type(tuple((name, "f4", array.shape[1]) for name, array in zip(columns, arrays, strict=True)))
    return node_of(np.ascontiguousarray(np.hstack(arrays)).view(row).ravel(), np.asarray(indices, np.uint32).ravel())


def cards(**columns: ArrayLike) -> GeomNode:
    """A square for each row of the columns, which a shader spreads out by its `corner`, from 0 to 1 each way."""
    rows = {name: np.repeat(np.asarray(column), 4, 0) for name, column in columns.items()}
    count = len(rows["vertex"]) // 4
    return geom_node(
        rows | {"corner": np.tile(_SQUARE, (count, 1))}, 4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3)
    )


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))


def _circle(radius: float) -> tuple[Array, Array]:
    """The cosines and sines round a ring. A larger ring has more sides."""
    sides = 18 if radius > 0.22 else 12 if radius > 0.14 else 8 if radius > 0.07 else 6 if radius > 0.02 else 4
    angles = np.arange(sides) * tau / sides
    return np.cos(angles), np.sin(angles)


class Model:
    """Rounded pieces that move as one, drawn by figure.vert. A piece that is `inked` has an outline."""

    def __init__(self, nearness: float = 1.0) -> None:
        """A model that is seen from `nearness` times closer than usual gets more sides."""
        self._nearness = nearness
        self._rows: list[Array] = []
        self._indices: list[NDArray[np.int64]] = []

    def lathe(
        self,
        colors: Colors,
        profile: ArrayLike,
        centre: Vec = ZERO,
        size: Vec = (1.0, 1.0, 1.0),
        hpr: Vec = ZERO,
        *,
        inked: bool = True,
    ) -> Model:
        """A surface round Z, through points of radius and height from the bottom up."""
        radii, heights = np.asarray(profile, float).T[:, :, None]
        cosines, sines = _circle(radii.max() * max(size[:2]) * self._nearness)
        radii = radii.clip(_POINT)
        rings = np.stack([radii * cosines, radii * sines, heights + 0 * sines], -1) * size
        return self._add(rings @ np.array(Pose.at(ZERO, hpr)[1:]) + centre, colors, inked)

    def blob(self, color: Color, centre: Vec, size: Vec, hpr: Vec = ZERO, *, inked: bool = True) -> Model:
        """An ellipsoid. `size` is its three radii."""
        angles = np.linspace(0, pi, len(_circle(max(size) * self._nearness)[0]) // 2 + 1)
        return self.lathe(color, np.c_[np.sin(angles), -np.cos(angles)], centre, size, hpr, inked=inked)

    def tube(
        self, colors: Colors, points: ArrayLike, radii: ArrayLike, *, flat: float = 1.0, inked: bool = True
    ) -> Model:
        """A tube with round ends along a path. `flat` scales its thickness along Z, or along Y if it starts upright."""
        path = np.asarray(points, float)
        widths = np.broadcast_to(np.asarray(radii, float), len(path))
        ways = _unit(np.gradient(path, axis=0))
        across = [np.cross(ways[0], (0, 1, 0) if abs(ways[0, 2]) > 0.7 else (0, 0, 1))]
        for way in ways:  # Each ring turns as little as it can from the last, so that the tube doesn't twist.
            across.append(_unit(across[-1] - way * (across[-1] @ way)))
        last = len(path) - 1
        plan = [(0, r, -out) for r, out in _CAP] + [(n, 1.0, 0.0) for n in range(len(path))]
        plan += [(last, r, out) for r, out in _CAP[::-1]]
        cosines, sines = _circle(widths.max() * self._nearness)
        at, (shares, outs) = np.array([n for n, _, _ in plan]), np.array(plan)[:, 1:].T * widths[[n for n, *_ in plan]]
        x = np.array(across[1:])[at][:, None]
        spokes = x * cosines[:, None] + flat * np.cross(ways[at][:, None], x) * sines[:, None]
        rings = (path[at] + ways[at] * outs[:, None])[:, None] + spokes * shares.clip(_POINT)[:, None, None]
        bands = np.reshape(colors, (-1, 3))
        return self._add(rings, bands[at.clip(0, len(bands) - 1)], inked)

    def _add(self, rings: Array, colors: ArrayLike, inked: bool) -> Model:
        count, sides, _ = rings.shape
        steps = _unit(np.diff(rings, axis=0))
        upward = np.concatenate([steps[:1], steps[1:] + steps[:-1], steps[-1:]])
        normals = _unit(np.cross(np.roll(rings, -1, 1) - np.roll(rings, 1, 1), upward))
        paint = np.repeat(np.resize(np.asarray(colors, float), (count, 3)), sides, 0)
        a = np.arange((count - 1) * sides)
        b = a - a % sides + (a + 1) % sides
        # Each triangle ends on its lower ring, which gives the whole band that ring's colour.
        triangles = np.stack([b, b + sides, a, b + sides, a + sides, a], -1).reshape(-1, 3)
        # The outline is a second skin, inside out, which the shader swells.
        for outline, order in ((0.0, (0, 1, 2)), (1.0, (1, 0, 2)))[: 1 + inked]:
            self._indices.append(triangles[:, order] + sum(map(len, self._rows)))
            self._rows.append(np.c_[rings.reshape(-1, 3), normals.reshape(-1, 3), paint, np.full(len(paint), outline)])
        return self

    def on(self, parent: Node, position: Vec = ZERO) -> Node:
        rows = np.concatenate(self._rows)
        columns = {"vertex": rows[:, :3], "normal": rows[:, 3:6], "paint": rows[:, 6:]}
        node: Node = parent.attach_new_node(geom_node(columns, np.concatenate(self._indices)))
        node.set_pos(*position)
        return node
