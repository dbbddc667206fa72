"""Gathering painted triangles into one Panda3D node."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    LMatrix4f,
    LODNode,
    LPoint3f,
    NodePath,
    OmniBoundingVolume,
    PTA_LVecBase4f,
)

from controller import Pose
from controller.vec import Vec

from ..level.arrays import box_round, posed, turned
from ..level.stretch import exactly
from ..level.tessellate import Skin
from .palette import Paint

Node: TypeAlias = "NodePath[Any]"

Rows: TypeAlias = "NDArray[np.void]"
"""Corners of triangles. Each field of the array is a vertex column of that name."""
Columns = tuple[tuple[str, str, int], ...]
"""The name, the numpy type and the width of each."""

_COLUMNS: Columns = (
    ("vertex", "f4", 3),
    ("normal", "f4", 3),
    ("color", "u1", 4),
    ("top_color", "u1", 4),
    ("pattern", "u1", 4),
    ("texcoord", "f4", 2),
    ("edges", "f4", 4),
)
_CONTENTS: dict[str, Any] = {"vertex": Geom.C_point, "normal": Geom.C_normal, "texcoord": Geom.C_texcoord}
_DETAIL_CELL = 16.0  # Smaller cells leave out more triangles, but each one in view is another draw call.


@cache
def row_type(columns: Columns) -> np.dtype[np.void]:
    return np.dtype(list(columns))


@cache
def _format(row: np.dtype[np.void]) -> GeomVertexFormat:
    array = GeomVertexArrayFormat()
    for name in row.names or ():
        whole = row[name].base == np.uint8
        contents: Any = Geom.C_color if whole else _CONTENTS.get(name, Geom.C_other)
        array.add_column(
            InternalName.make(name), row[name].shape[0], Geom.NT_uint8 if whole else Geom.NT_float32, contents
        )
    return GeomVertexFormat.register_format(array)


def node_of(rows: Rows, indices: NDArray[np.uint32] | None = None, cell: float = 0.0) -> GeomNode:
    """With a `cell` size, the triangles in each square of the map are culled and sorted by themselves."""
    node = GeomNode("batch")
    if not len(rows if indices is None else indices):
        return node
    corners = np.arange(len(rows), dtype=np.uint32) if indices is None else indices
    groups = [corners[group] for group in _by_cell(rows["vertex"][corners], cell)] if cell else [corners]
    if indices is None and len(groups) > 1:  # Software drivers draw a range of corners faster than a list of them.
        rows = rows[np.concatenate(groups)]
    data, start = GeomVertexData("batch", _format(rows.dtype), Geom.UH_static), 0
    data.modify_array_handle(0).copy_data_from(rows.view(np.uint8).data)
    for group in groups:
        geom, triangles = Geom(data), GeomTriangles(Geom.UH_static)
        if indices is None:
            triangles.set_nonindexed_vertices(start, len(group))
        else:
            triangles.set_index_type(Geom.NT_uint32)
            triangles.modify_vertices().modify_handle().copy_data_from(group.view(np.uint8).data)
        start += len(group)
        geom.add_primitive(triangles)
        node.add_geom(geom)
    return node


def _by_cell(points: NDArray[Any], size: float) -> list[NDArray[np.intp]]:
    """The numbers of the corners, grouped by the square of the map that the middle of their triangle is in."""
    middles = (points[0::3, :2] + points[1::3, :2] + points[2::3, :2]) / 3
    cells = np.floor(middles / size + 0.5).astype(np.int64) @ (1, 1 << 32)
    order = np.argsort(cells, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(cells[order])) + 1)
    return [(3 * group[:, None] + (0, 1, 2)).ravel() for group in groups]


def attach_near(parent: Node, rows: Rows, reach: float) -> Node:
    """Triangles that may be left out when they are further than `reach` from the eye. Their shader fades them first."""
    root = parent.attach_new_node("near")
    for group in _by_cell(rows["vertex"], _DETAIL_CELL) if len(rows) else ():
        low, high = box_round(rows["vertex"][group])
        switch = LODNode("near")
        switch.set_center(LPoint3f(*(low + high) / 2))
        switch.add_switch(reach + float(np.linalg.norm(high - low)) / 2, 0)
        root.attach_new_node(switch).attach_new_node(node_of(rows[group]))
    return root


def matrix_of(pose: Pose) -> LMatrix4f:
    origin, x, y, z = exactly(pose)
    return LMatrix4f(*x, 0, *y, 0, *z, 0, *origin, 1)


class Batch:
    def __init__(self, further: Columns = ()) -> None:
        """Whoever adds to the batch fills in its further columns."""
        self._row = row_type(_COLUMNS + further)
        self._rows: list[Rows] = []
        self._indices: list[NDArray[np.uint32] | None] = []

    def add(
        self,
        skin: Skin,
        paint: Paint,
        pose: Pose = Pose(),
        stretch: Vec = (1.0, 1.0, 1.0),
        indices: NDArray[np.uint32] | None = None,
    ) -> Rows:
        """Returns the corners, which may still be recoloured. `indices` make triangles of a skin's shared corners."""
        rows = np.empty(skin.points.size // 3, self._row)
        rows["vertex"] = posed(skin.points.reshape(-1, 3) * stretch, pose)
        normals = skin.normals.reshape(-1, 3) / stretch
        rows["normal"] = turned(
            normals / np.sqrt(np.einsum("ij,ij->i", normals, normals).clip(1e-18))[:, None], pose[1:]
        )
        rows["texcoord"], rows["edges"] = skin.uvs.reshape(-1, 2), skin.edges.reshape(-1, 4)
        rows["color"], rows["top_color"] = as_bytes((*paint.side, paint.glow)), as_bytes((*paint.top, paint.climbable))
        rows["pattern"] = as_bytes(paint.pattern)
        self._rows.append(rows)
        self._indices.append(indices)
        return rows

    def hand_over(self, other: Batch, label: Callable[[Rows], NDArray[np.intp]]) -> None:
        """Move each triangle whose corners all get the same label, from 0 up, to another batch."""
        for number, (rows, indices) in enumerate(zip(self._rows, self._indices, strict=True)):
            labels = (label(rows) if indices is None else label(rows)[indices]).reshape(-1, 3)
            goes = np.repeat((labels[:, 0] >= 0) & (labels == labels[:, :1]).all(1), 3)
            other._rows.append(rows[goes] if indices is None else rows)
            other._indices.append(None if indices is None else indices[goes])
            self._rows[number] = rows[~goes] if indices is None else rows
            self._indices[number] = None if indices is None else indices[~goes]

    def attach_to(self, parent: Node, cell: float = 0.0) -> Node:
        """`cell` is as for `node_of`."""
        rows = self._rows[0] if len(self._rows) == 1 else np.concatenate([np.empty(0, self._row), *self._rows])
        shared = any(indices is not None for indices in self._indices)
        path: Node = parent.attach_new_node(node_of(rows, self._all_indices() if shared else None, cell))
        return path

    def _all_indices(self) -> NDArray[np.uint32]:
        start, found = 0, []
        for rows, indices in zip(self._rows, self._indices, strict=True):
            found.append((np.arange(len(rows), dtype=np.uint32) if indices is None else indices) + np.uint32(start))
            start += len(rows)
        return np.concatenate(found)


def as_bytes(shares: ArrayLike) -> NDArray[np.uint8]:
    return np.asarray(np.clip(shares, 0, 1) * 255 + 0.5, np.uint8)


def shader_array(count: int) -> tuple[PTA_LVecBase4f, NDArray[np.float32]]:
    """An input for a shader's array of vec4, and a view through which to write to it."""
    array: Any = PTA_LVecBase4f.empty_array(count)
    view = np.frombuffer(array, np.float32).reshape(count, 4)
    view[:] = 0
    return array, view


def never_cull(node: Node) -> None:
    """Always draw a node. Use it where a shader draws somewhere other than the vertices say."""
    node.node().set_bounds(OmniBoundingVolume())
    node.node().set_final(True)


AttachNear = Callable[[Node, Rows, float], Node]
"""`attach_near`, or its like for a repeating level."""
