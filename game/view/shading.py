"""Shade where surfaces meet, and the pools of light round lamps.

Both are decals: the piece of each face that is near a solid or a lamp is drawn again, and multiplies what is there.
So they cost only the pixels that they cover, at every quality. For the shade, the shader imagines a ball resting on the
face at each pixel, and darkens the pixel by how far the solid reaches into that ball.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import cos, sin, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import ColorBlendAttrib

from controller import Box, Cylinder, Hull, Mesh
from controller.vec import Vec

from ..level.arrays import Array, face_normals, facing_outward, posed
from ..level.finish import Color
from ..level.model import Part
from ..level.tessellate import TOLERANCE, skin_of, tolerance_for
from .geometry import AttachNear, Columns, Node, Rows, as_bytes, row_type
from .stage import SUN, Stage

_SEEN_WITHIN, _REPEATED_SEEN_WITHIN = 55.0, 22.0  # A repeating level draws all of it for each copy that is this near.
_SHADE = (0.38, 0.37, 0.26, 0.0)  # what is taken off red, green and blue deep in a corner
_WIDEST = 1.15  # of the shade beside a tall wall
_NARROWEST = 0.07  # A lip lower than this, such as a path's, casts none.
_WIDTH_PER_THICKNESS = 1.4  # A pole's shade is narrow, however tall it is.
_MANY_PIECES, _WIDEST_ON_STEPS = 5, 0.22  # The steps of a staircase lie so close that wide shades would pile up.
_SHALLOWS, _SHALLOWS_WIDER = (1.0, 0.6, 0.25, 1.0), 2.0
_LAMP = 0.5  # the alpha that marks a lamp's light
_SCENERY_TOLERANCE = 0.012  # over the radius. It gives 24 sides, at the usual tolerance.
_STOUT = 0.6  # a radius
_FLAT = 0.7  # the Z of a normal
_PLANES = 6
_MOST_CASTERS = 3_000  # In a larger level only the largest solids cast shade, so that it still loads quickly.
_MOST_FACES = 300_000  # The same for the faces that take it.
_MOST_PAIRS, _MOST_DECALS = 300_000, 60_000
_PAIRS_AT_ONCE = 1_000_000  # It bounds the memory.
_TOUCHING = 0.005
_COLUMNS: Columns = (
    ("vertex", "f4", 3),
    ("color", "u1", 4),
    ("outside", "f4", 3),
    ("outside_too", "f4", 3),
    ("curved", "f4", 4),
)
"""shading.vert says what they mean."""
_NO_PLANE = (0.0, 0.0, 0.0, 1e3)
_OCTAGON = np.array([(cos(angle), sin(angle), 0, -1) for angle in (np.arange(8) + 0.5) * tau / 8])
_BOX_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


class Glow(NamedTuple):
    """A round patch of light or shade, on the faces that look toward its position."""

    position: Vec
    reach: float
    color: Color | None = None  # of a lamp's light. With none, it is shade.


class _Casters(NamedTuple):
    """Convex solids or lamps, with a row for each. A solid is what lies inside both its planes and its curve."""

    planes: Array  # each with its outward normal, and its level along that
    curve: Array  # a 4 by 4 matrix that takes a point to an offset from the centre or the axis, and the radius there
    corners: Array  # With `radius` round them, they hold the solid.
    radius: Array
    flat_axis: Array  # along which the radius adds nothing: a cylinder's axis
    widest: Array
    low: Array  # the corners of its bounds
    high: Array


def draw_shading(stage: Stage, rows: Rows, parent: Node, attach_near: AttachNear, repeats: int) -> None:
    """`rows` come from `decals`."""
    reach = _REPEATED_SEEN_WITHIN if repeats else _SEEN_WITHIN * stage.detail**2
    node = attach_near(parent, rows, reach)
    node.set_shader(stage.shader("shading", REPEATS=repeats))
    node.set_shader_input("seen_within", reach)
    blend = ColorBlendAttrib
    node.set_attrib(
        blend.make(blend.M_add, blend.O_fbuffer_color, blend.O_incoming_color, blend.M_add, blend.O_zero, blend.O_one)
    )
    node.set_depth_write(False)
    node.set_bin("shading", 0)
    node.hide(SUN)


def is_steady(part: Part) -> bool:
    see_through = any(surface.material.blend or surface.material.cutoff for surface in part.surfaces)
    return not (part.motion or (part.looks_like or part.finish).crumble or see_through)


def decals(parts: Sequence[Part], glows: Sequence[Glow] = (), seas: Sequence[Array] = (), detail: float = 1.0) -> Rows:
    """Only solids that stay as they are cast shade or take it. On the triangles of `seas` it is pale, as shallows.

    Less `detail` makes the shade narrower.
    """
    tolerance = tolerance_for([part.shape for part in parts], detail)
    parts = sorted(filter(is_steady, parts), key=lambda part: -sorted(part.shape.extent)[1])[:_MOST_CASTERS]
    faces = [posed(_taking_shade(part, tolerance), part.pose) for part in parts]
    faces = faces[: np.searchsorted(np.cumsum([len(some) for some in faces]), _MOST_FACES, "right")]
    found = [np.empty(0, row_type(_COLUMNS))]
    pieces = Counter(part.key for part in parts)
    crowded = [pieces[part.key] >= _MANY_PIECES for part in parts]
    if faces and (solids := [caster for caster in map(_solid_caster, parts, crowded) if caster]):
        casters = _Casters(*map(np.array, zip(*solids, strict=True)))
        found.append(_shade(faces, np.where(crowded, _WIDEST_ON_STEPS, _WIDEST * detail), casters, _SHADE))
        if seas:
            wider = casters._replace(widest=_SHALLOWS_WIDER * casters.widest)
            found.append(_shade(seas, np.full(len(seas), np.inf), wider, _SHALLOWS))
    if faces and glows:
        found.append(_patches(faces, glows))
    return np.concatenate(found)


def faces_of(part: Part, tolerance: float = TOLERANCE) -> Array:
    """As they are drawn, in the part's own axes."""
    if isinstance(part.shape, Mesh):
        return part.shape.triangles
    if isinstance(part.shape, Hull):
        return facing_outward(part.shape.triangles)
    return skin_of(part.shape, tolerance=drawn_tolerance(part, tolerance)).points


def drawn_tolerance(part: Part, tolerance: float) -> float:
    """A round solid must look as it feels, but scenery can have far fewer sides."""
    is_scenery = not (part.finish.collide or part.looks_like)
    return tolerance * max(1.0, _SCENERY_TOLERANCE * part.shape.extent[0] / TOLERANCE) if is_scenery else tolerance


def _taking_shade(part: Part, tolerance: float) -> Array:
    """A curved side needs a decal for each facet, so only those of stout, solid things take shade."""
    faces, shape = faces_of(part, tolerance), part.shape
    pointed = isinstance(shape, Cylinder) and shape.top_radius == 0
    stout = (part.finish.collide or part.looks_like) and shape.extent[0] >= _STOUT and not pointed
    if stout or isinstance(shape, Box | Hull | Mesh):
        return faces
    return faces[face_normals(faces)[:, 2] > _FLAT]


def _solid_caster(part: Part, crowded: bool) -> _Casters | None:
    """A mesh, or a hull with more faces than a box, takes shade but casts none."""
    shape, origin, axes = part.shape, np.array(part.pose.origin), np.array(part.pose[1:])
    extent, curve, radius, flat_axis = np.array(shape.extent), np.zeros((4, 4)), 0.0, np.zeros(3)
    normals, levels, corners = np.concatenate([np.eye(3), -np.eye(3)]), np.tile(extent, 2), _BOX_CORNERS * extent
    if isinstance(shape, Mesh):
        return None
    if isinstance(shape, Hull):
        triangles = facing_outward(shape.triangles)
        normals = face_normals(triangles)
        _, first = np.unique(normals.round(4) + 0.0, axis=0, return_index=True)
        if len(first) > _PLANES:
            return None
        normals, levels = normals[first], (normals * triangles[:, 0]).sum(1)[first]
        corners = np.resize(np.unique(triangles.reshape(-1, 3).round(6), axis=0), (8, 3))
    elif not isinstance(shape, Box):
        radius, ball = extent[0], not isinstance(shape, Cylinder) and extent[2] == extent[0]
        top = shape.top_radius if isinstance(shape, Cylinder) and shape.top_radius is not None else shape.radius
        curve[:3, :3] = axes * np.array([[1], [1], [ball]])
        curve[3, :3] = axes[2] * (top - shape.radius) / (2 * extent[2])
        curve[:, 3] = np.array([0, 0, 0, (top + shape.radius) / 2]) - curve[:, :3] @ origin
        corners, flat_axis = corners * (0, 0, not ball), axes[2] * (not ball)
    planes = np.tile(_NO_PLANE, (_PLANES, 1))
    planes[: len(normals)] = np.c_[normals @ axes, levels + normals @ axes @ origin]
    widest = min(_WIDEST_ON_STEPS if crowded else _WIDEST, _WIDTH_PER_THICKNESS * 2 * sorted(extent)[1])
    return _Casters(planes, curve, corners @ axes + origin, *map(np.array, (radius, flat_axis, widest, *part.bounds)))


def _near(faces: Sequence[Array], low: Array, high: Array) -> tuple[Array, NDArray[np.intp], NDArray[np.intp]]:
    """Each pair of a triangle and a box that its bounds meet: the triangle, its place in `faces`, and the box."""
    found, room = [(np.empty((0, 3, 3)), np.empty(0, np.intp), np.empty(0, np.intp))], _MOST_PAIRS
    for owner, triangles in enumerate(faces):
        if not len(triangles):
            continue
        least, most = triangles.min(1), triangles.max(1)
        boxes = np.flatnonzero(((low <= most.max(0)) & (high >= least.min(0))).all(1))
        for some in np.array_split(boxes, 1 + len(boxes) * len(triangles) // _PAIRS_AT_ONCE):
            meets = np.ones((len(triangles), len(some)), bool)
            for axis in range(3):
                meets &= (least[:, axis, None] <= high[some, axis]) & (most[:, axis, None] >= low[some, axis])
            rows, columns = np.nonzero(meets)
            found.append((triangles[rows], np.full(len(rows), owner), some[columns]))
            room -= len(rows)
        if room < 0:
            break
    triangles, owners, numbers = map(np.concatenate, zip(*found, strict=True))
    return triangles, owners, numbers


def _shade(faces: Sequence[Array], widest: Array, casters: _Casters, color: tuple[float, ...]) -> Rows:
    """`widest` is the widest shade that each of `faces` takes."""
    margins = casters.widest[:, None]
    triangles, owners, numbers = _near(faces, casters.low - margins, casters.high + margins)
    normals = face_normals(triangles)
    sideways = np.sqrt((1 - np.einsum("nj,nj->n", normals, casters.flat_axis[numbers]) ** 2).clip(0))
    rises = np.einsum("nkj,nj->nk", casters.corners[numbers] - triangles[:, :1], normals).max(1)
    widths = np.minimum.reduce([rises + casters.radius[numbers] * sideways, casters.widest[numbers], widest[owners]])
    kept = np.flatnonzero(widths > _NARROWEST)
    planes, curves = casters.planes[numbers[kept]], casters.curve[numbers[kept]]
    return _decals(triangles[kept], normals[kept], planes, curves, widths[kept], widths[kept], np.array([color]))


def _patches(faces: Sequence[Array], glows: Sequence[Glow]) -> Rows:
    centres, reaches = np.array([glow.position for glow in glows]), np.array([glow.reach for glow in glows])
    colors = np.array([(*glow.color, _LAMP) if glow.color else _SHADE for glow in glows])
    triangles, _, numbers = _near(faces, centres - reaches[:, None], centres + reaches[:, None])
    normals = face_normals(triangles)
    facing = np.einsum("nj,nj->n", centres[numbers] - triangles[:, 0], normals) > 0
    triangles, normals, numbers = triangles[facing], normals[facing], numbers[facing]
    ways = np.concatenate([np.eye(3), -np.eye(3)])
    planes = np.dstack([np.tile(ways, (len(numbers), 1, 1)), centres[numbers] @ ways.T])
    curves = np.tile(np.diag([1.0, 1, 1, 0]), (len(numbers), 1, 1))
    curves[:, :3, 3] = -centres[numbers]
    return _decals(
        triangles,
        normals,
        planes,
        curves,
        0 * reaches[numbers],
        reaches[numbers],
        colors[numbers],
    )


def _decals(
    triangles: Array, normals: Array, planes: Array, curves: Array, lifts: Array, reaches: Array, colors: Array
) -> Rows:
    """The part of each triangle that, once it is lifted along its normal, is within reach of its caster."""

    def outside(points: Array, which: NDArray[np.intp]) -> Array:
        return np.asarray(points @ planes[which, :, :3].swapaxes(1, 2) - planes[which, None, :, 3])

    def curved(points: Array, which: NDArray[np.intp]) -> Array:
        return np.asarray(points @ curves[which, :, :3].swapaxes(1, 2) + curves[which, None, :, 3])

    offsets = (normals * lifts[:, None])[:, None]
    polygons = triangles + offsets
    fences = np.concatenate([planes * (1, 1, 1, -1), _OCTAGON @ curves], 1)
    fences[..., 3] -= reaches[:, None] - _TOUCHING
    beyond = fences[..., :3] @ polygons.swapaxes(1, 2) + fences[..., 3:]
    which = np.flatnonzero((beyond < 0).any(2).all(1))
    polygons = polygons[which]
    for fence in fences.swapaxes(0, 1):
        polygons, kept = _clipped(polygons, np.einsum("nkj,nj->nk", polygons, fence[which, :3]) + fence[which, 3:])
        which = which[kept]
    fans = np.stack([np.repeat(polygons[:, :1], polygons.shape[1] - 2, 1), polygons[:, 1:-1], polygons[:, 2:]], 2)
    fans, which = fans.reshape(-1, 3, 3), np.repeat(which, polygons.shape[1] - 2)
    skin = fans - offsets[which] + _TOUCHING * normals[which, None]
    rounds = curved(skin, which)
    buried = (outside(skin, which).max(2) <= _TOUCHING) & (
        np.linalg.norm(rounds[..., :3], axis=2) <= rounds[..., 3] + _TOUCHING
    )
    areas = np.linalg.norm(np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0]), axis=1)
    shown = np.flatnonzero((areas > _TOUCHING**2) & ~buried.all(1))[:_MOST_DECALS]
    fans, which = fans[shown], which[shown]
    rows = np.empty((len(fans), 3), row_type(_COLUMNS))
    rows["vertex"], scales = fans - offsets[which], 1 / reaches[which, None, None]
    rows["outside"], rows["outside_too"] = np.split(outside(fans, which) * scales, 2, 2)
    rows["curved"] = curved(fans, which) * scales
    rows["color"] = as_bytes(np.broadcast_to(colors, (len(triangles), 4))[which, None])
    return rows.ravel()


def _clipped(polygons: Array, beyond: Array) -> tuple[Array, NDArray[np.bool_]]:
    """Cut off each convex polygon where `beyond` is positive, and say which have anything left.

    They all have the same number of corners, which takes repeating the last one of some.
    """
    kept = np.asarray((beyond < 0).any(1))
    polygons, beyond = polygons[kept], beyond[kept]
    inside, following = beyond < 0, np.roll(beyond, -1, 1)
    crosses = inside != (following < 0)
    shares = beyond / np.where(crosses, beyond - following, 1)
    crossings = polygons + (np.roll(polygons, -1, 1) - polygons) * shares[..., None]
    count = 2 * polygons.shape[1]
    candidates, valid = (
        np.stack([polygons, crossings], 2).reshape(-1, count, 3),
        np.dstack([inside, crosses]).reshape(-1, count),
    )
    last = valid.sum(1, keepdims=True) - 1
    picks = np.take_along_axis(
        np.argsort(~valid, 1, kind="stable"), np.minimum(np.arange(last.max(initial=2) + 1), last), 1
    )
    return np.take_along_axis(candidates, picks[..., None], 1), kept
