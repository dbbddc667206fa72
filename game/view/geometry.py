"""Gathering painted triangles into one Panda3D node."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeAlias, cast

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
    NodePath,
    OmniBoundingVolume,
    PTA_LVecBase4f,
)

from controller import Pose
from controller.vec import Vec

from ..level.arrays import posed, turned
from ..level.tessellate import Skin
from .palette import Paint

Node: TypeAlias = "NodePath[Any]"

_COLUMNS: tuple[tuple[str, str, int, Any], ...] = (
    ("vertex", "f4", 3, Geom.C_point),
    ("normal", "f4", 3, Geom.C_normal),
    ("color", "u1", 4, Geom.C_color),
    ("top_color", "u1", 4, Geom.C_color),
    ("pattern", "u1", 4, Geom.C_color),
    ("texcoord", "f4", 2, Geom.C_texcoord),
    ("edges", "f4", 4, Geom.C_other),
)
_DETAIL_COLUMNS: tuple[tuple[str, str, int, Any], ...] = (
    ("tint", "u1", 4, Geom.C_color),
    ("image_uv", "f4", 2, Geom.C_other),
    ("smooth_normal", "f4", 3, Geom.C_other),
    ("mark", "f4", 4, Geom.C_other),
)
"""For models and marked surfaces. surface.vert says what they mean."""


@cache
def _row(detailed: bool) -> np.dtype[np.void]:
    return np.dtype([(name, kind, count) for name, kind, count, _ in _COLUMNS + _DETAIL_COLUMNS * detailed])


@cache
def _format(detailed: bool) -> GeomVertexFormat:
    array = GeomVertexArrayFormat()
    for name, kind, count, contents in _COLUMNS + _DETAIL_COLUMNS * detailed:
        array.add_column(InternalName.make(name), count, Geom.NT_float32 if kind == "f4" else Geom.NT_uint8, contents)
    return GeomVertexFormat.register_format(array)


def matrix_of(pose: Pose) -> LMatrix4f:
    return LMatrix4f(*pose.x, 0, *pose.y, 0, *pose.z, 0, *pose.origin, 1)


class Batch:
    def __init__(self, *, detailed: bool = False) -> None:
        """Whoever adds to a detailed batch fills in its further columns."""
        self.detailed = detailed
        self._rows: list[NDArray[np.void]] = []
        self._indices: list[NDArray[np.uint32] | None] = []

    def add(
        self,
        skin: Skin,
        paint: Paint,
        pose: Pose = Pose(),
        stretch: Vec = (1.0, 1.0, 1.0),
        indices: NDArray[np.uint32] | None = None,
    ) -> NDArray[np.void]:
        """Returns the corners, which may still be recoloured. `indices` make triangles of a skin's shared corners."""
        rows = np.empty(skin.points.size // 3, _row(self.detailed))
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

    def attach_to(self, parent: Node) -> Node:
        node = GeomNode("batch")
        if self._rows:
            rows = np.concatenate(self._rows) if len(self._rows) > 1 else self._rows[0]
            data, triangles = (
                GeomVertexData("batch", _format(self.detailed), Geom.UH_static),
                GeomTriangles(Geom.UH_static),
            )
            data.modify_array_handle(0).copy_data_from(rows.view(np.uint8).data)
            if all(indices is None for indices in self._indices):
                triangles.set_nonindexed_vertices(0, len(rows))
            else:
                triangles.set_index_type(Geom.NT_uint32)
                triangles.modify_vertices().modify_handle().copy_data_from(self._all_indices().view(np.uint8).data)
            geom = Geom(data)
            geom.add_primitive(triangles)
            node.add_geom(geom)
        path: Node = parent.attach_new_node(node)
        return path

    def _all_indices(self) -> NDArray[np.uint32]:
        start, found = 0, []
        for rows, indices in zip(self._rows, self._indices, strict=True):
            found.append((np.arange(len(rows), dtype=np.uint32) if indices is None else indices) + np.uint32(start))
            start += len(rows)
        return np.concatenate(found)


def add_tangents(root: Node) -> None:
    """simplepbr normalises a tangent even with no normal map, so a mesh that it draws would be black without them."""
    column = GeomVertexArrayFormat("tangent", 4, Geom.NT_float32, Geom.C_other)
    for path in root.find_all_matches("**/+GeomNode"):
        for geom in cast("GeomNode", path.node()).modify_geoms():
            data = geom.modify_vertex_data()
            normals = np.frombuffer(data.get_array(0).get_handle().get_data(), _row(False))["normal"]
            tangents = np.ones((len(normals), 4), np.float32)
            tangents[:, :3] = np.cross(normals, np.eye(3)[abs(normals).argmin(1)])
            wider = GeomVertexFormat(data.get_format())
            index = wider.add_array(column)
            data.set_format(GeomVertexFormat.register_format(wider))
            data.modify_array_handle(index).copy_data_from(tangents.view(np.uint8).data)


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
