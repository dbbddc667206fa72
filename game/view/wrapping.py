"""Putting a material's picture on a solid, at its true size and with no seam.

All of it is worked out from where the level file places the solid, so a picture stays put on one that moves, and runs
on unbroken from one solid to the next.
"""

from __future__ import annotations

from enum import IntEnum
from math import hypot, pi

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Texture

from controller import Box, Cylinder, Hull, Pose

from ..level.arrays import Array
from ..level.model import Part
from .geometry import Columns, Rows
from .grain import STUFFS, Grain
from .patterns import BLANK_LAYER, FIRST_GRAIN, GRID_LAYER, grain_texture

GRAIN_COLUMNS: Columns = (("grain", "f4", 3), ("layers", "f4", 4))
"""surface.vert says what they mean."""
_LEVEL = 0.9999  # the Z of a normal past which a face has no uphill direction
_SPILL = 0.42  # how far grass, snow or sand hangs down a wall, at most
_STEEPEST_SPILLING_TOP = 0.7  # the Z of its normal
_NO_SPILL = 9.0
_FLAT, _FROM_ABOVE, _SHARPNESS, _LEAST_SHARE = 0.7, 0.55, 6, 0.2  # as in surface.vert
_ACROSS = np.array([(1, 2), (0, 2), (0, 1)])


class Wrapping(IntEnum):
    """The surface shader's GRAIN."""

    NONE = 0
    UNROLLED = 1  # Flat faces and cylinders take a picture as they would take paper.
    BLENDED = 2  # Other shapes have it cast along three axes, which takes three times the look-ups.
    CAST = 3  # Most of their triangles need only one of the three.


def wrapping_of(part: Part) -> Wrapping:
    if not (part.looks_like or part.finish).underfoot:
        return Wrapping.NONE
    return Wrapping.UNROLLED if isinstance(part.shape, Box | Hull | Cylinder) else Wrapping.BLENDED


class Grains:
    """The pictures that one level uses."""

    def __init__(self) -> None:
        self._layers: dict[Grain, int] = {}

    def texture(self) -> Texture:
        return grain_texture(list(self._layers))

    def wrap(self, rows: Rows, part: Part, *, patterned: bool) -> None:
        """Fill in the part's GRAIN_COLUMNS. A patterned part draws its own grid."""
        finish = part.looks_like or part.finish
        top, bare = STUFFS[finish.underfoot], GRID_LAYER if finish.grid and not patterned else BLANK_LAYER
        wall = self._layer(STUFFS[finish.material].wall) if finish.material else (bare, 0.0)
        rows["layers"] = (*wall, *self._layer(top.floor))
        rows["grain"] = (0.0, 0.0, _NO_SPILL)
        if wrapping_of(part) is Wrapping.UNROLLED:
            points, normals = rows["vertex"].astype(float), rows["normal"].astype(float)
            rows["grain"][:, :2] = unrolled(part, points, normals)
            if top.spills and finish.material not in ("", finish.underfoot) and not patterned:
                rows["grain"][:, 2] = _depths_under_top(points, normals) / _SPILL

    def _layer(self, grain: Grain) -> tuple[float, float]:
        return self._layers.setdefault(grain, FIRST_GRAIN + len(self._layers)), 1 / grain.metres


def lone_axes(rows: Rows) -> NDArray[np.intp]:
    """For each corner of a BLENDED part, the only axis that its picture is cast along, or else -1.

    A triangle with one such axis looks the same when it is drawn as CAST, so the places for that are filled in.
    """
    facing = abs(rows["normal"])
    facing[:, 2] *= np.where(facing[:, 2] > _FLAT, 1.0, _FROM_ABOVE)
    facing **= _SHARPNESS
    axes = facing.argmax(1)
    rows["grain"][:, :2] = np.take_along_axis(rows["vertex"], _ACROSS[axes], 1)
    return np.where((facing > _LEAST_SHARE * facing.sum(1, keepdims=True)).sum(1) == 1, axes, -1)


def unrolled(part: Part, points: Array, normals: Array) -> Array:
    """Where each corner is on the picture, in metres. On a wall or a slope, the picture's up is uphill."""
    pose = part.pose
    level_axis = min(pose.x, pose.y, key=lambda axis: round(abs(axis[2]), 3))
    across = np.where(abs(normals[:, 2:]) > _LEVEL, level_axis, np.cross((0, 0, 1), normals))
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    places = np.stack([(points * axis).sum(1) for axis in (across, np.cross(normals, across))], 1)
    if isinstance(part.shape, Cylinder):
        on_wall = abs(normals @ pose.z) < _LEVEL
        places[on_wall] = _round_cylinder(part.shape, pose, points[on_wall], normals[on_wall])
    return places


def _round_cylinder(shape: Cylinder, pose: Pose, points: Array, normals: Array) -> Array:
    """The picture is mirrored at each quarter turn, so that it meets itself whatever the girth is."""
    x, y = ((points - pose.origin) @ np.array(pose[1:3]).T).T
    angle = np.arctan2(abs(normals @ pose.y), abs(normals @ pose.x)) - pi / 4
    taper = 0.0 if shape.top_radius is None else shape.top_radius - shape.radius
    return np.stack([np.hypot(x, y) * angle, points @ pose.z * hypot(1, taper / shape.height)], 1)


def _depths_under_top(points: Array, normals: Array) -> Array:
    top = normals[:, 2].argmax()
    if normals[top, 2] < _STEEPEST_SPILLING_TOP:
        return np.full(len(points), _NO_SPILL)
    return np.asarray((points[top] - points) @ normals[top] / normals[top, 2])
