"""A glTF file's meshes as triangles, with their morph targets and skins as they stand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import turned
from ..art import Array, Surface, screen_colors
from .gltf_file import Damaged, GltfFile, Json, whole
from .gltf_materials import Materials

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_DRACO = "KHR_draco_mesh_compression"


class Meshes:
    def __init__(self, file: GltfFile) -> None:
        self._file, self._materials = file, Materials(file)
        self._read: dict[tuple[int, tuple[float, ...]], list[Surface]] = {}
        self._counts: dict[int, int] = {}

    def count_triangles(self, index: int) -> int:
        """Count a mesh's triangles without reading them.

        A primitive with none counts as one, since it still takes work.
        """
        if index not in self._counts:
            total = 0
            for primitive in self._file.item("meshes", index)["primitives"]:
                source = primitive.get("indices", primitive["attributes"].get("POSITION"))
                corners = 0 if source is None else whole(self._file.item("accessors", source)["count"])
                mode = primitive.get("mode", _TRIANGLES)
                total += max(1, corners // 3 if mode == _TRIANGLES else corners - 2 if mode in (_STRIP, _FAN) else 0)
            self._counts[index] = total
        return self._counts[index]

    def surfaces(self, node: Json, name: str, joints: Array | None) -> list[Surface]:
        """`joints` has a matrix for each joint of the node's skin, from the mesh's axes to the node's."""
        mesh = self._file.item("meshes", node["mesh"])
        key = node["mesh"], tuple(map(float, node.get("weights") or mesh.get("weights") or ()))
        if joints is None and key in self._read:
            return self._read[key]
        found = (self._surface(primitive, key[1], joints, name) for primitive in mesh["primitives"])
        surfaces = [surface for surface in found if surface]
        if joints is None:
            self._read[key] = surfaces
        return surfaces

    def _surface(self, primitive: Json, weights: Sequence[float], joints: Array | None, name: str) -> Surface | None:
        if (
            primitive.get("mode", _TRIANGLES) not in (_TRIANGLES, _STRIP, _FAN)
            or "POSITION" not in primitive["attributes"]
        ):
            self._file.scene.leave_out_shape("Points and lines", name)
            return None
        corners = _Corners(self._file, primitive, weights)
        points, normals = corners.get("POSITION", 3), corners.get("NORMAL", 3)
        if points is None or not len(points):
            return None
        if joints is not None:
            points, normals = _skinned(corners, joints, points, normals)
        material, uv_set, uv_matrix = self._materials.get(primitive.get("material"))
        uvs = corners.get(f"TEXCOORD_{uv_set}", 2) if material.image else None
        if uvs is not None and uv_matrix is not None:
            uvs = turned(uvs, uv_matrix[:, :2].T) + uv_matrix[:, 2]
        if material.image and uvs is None:
            self._file.scene.note("These have a texture but no UV map, so it shows as one colour", name)
        colors = corners.get("COLOR_0", 3, 4)
        if colors is not None:
            opacity = colors[..., 3:] if colors.shape[2] == 4 else np.ones_like(colors[..., :1])
            colors = np.concatenate([screen_colors(colors[..., :3]), opacity], 2)
            colors = None if (colors == 1).all() else colors
        return Surface(material, points, uvs, colors, normals)


class _Corners:
    """A primitive's attributes, with a row for each triangle and in it one for each corner."""

    def __init__(self, file: GltfFile, primitive: Json, weights: Sequence[float]) -> None:
        self._file, self._attributes = file, primitive["attributes"]
        self._targets = [pair for pair in zip(weights, primitive.get("targets", ()), strict=False) if pair[0]]
        self._decoded: dict[str, NDArray[Any]] = {}
        if draco := primitive.get("extensions", {}).get(_DRACO):
            self._indices = self._decompress(draco, primitive)
            return
        if "indices" in primitive:
            order = file.accessor(primitive["indices"], 1)[:, 0].astype(np.intp)
        else:
            order = np.arange(whole(file.item("accessors", self._attributes["POSITION"])["count"]))
        self._indices = order[_triangles_of(len(order), primitive.get("mode", _TRIANGLES))]

    def _decompress(self, draco: Json, primitive: Json) -> NDArray[np.intp]:
        import DracoPy  # type: ignore[import-not-found,import-untyped,unused-ignore]

        data = bytes(self._file.view(draco["bufferView"]))
        try:
            mesh = DracoPy.decode(data)
            faces = np.asarray(mesh.faces, np.intp).reshape(-1, 3)
            for name, number in draco["attributes"].items():
                self._decoded[name] = np.asarray(mesh.get_attribute_by_unique_id(number)["data"])
        except Exception:  # DracoPy's exceptions share no other base class.
            raise Damaged("a Draco mesh can't be decompressed") from None
        self._file.scene.check_size(len(faces))
        return faces

    def get(self, name: str, *widths: int) -> Array | None:
        if name not in self._attributes:
            return None
        values = self._at_corners(self._file.accessor(self._attributes[name], *widths, decoded=self._decoded.get(name)))
        for weight, target in self._targets:
            if name in target:
                change = self._at_corners(self._file.accessor(target[name], *widths))
                values[..., : change.shape[2]] += weight * change
        return values

    def _at_corners(self, values: Array) -> Array:
        if self._indices.size and not 0 <= self._indices.min() <= self._indices.max() < len(values):
            raise Damaged("a face uses a vertex that isn't there")
        self._file.spend(self._indices.size)
        return values[self._indices]


def _triangles_of(count: int, mode: int) -> NDArray[np.intp]:
    if mode == _TRIANGLES:
        return np.arange(count - count % 3).reshape(-1, 3)
    n = np.arange(max(0, count - 2))
    return np.stack([n, n + 1 + n % 2, n + 2 - n % 2] if mode == _STRIP else [n + 1, n + 2, 0 * n], 1)


def _skinned(corners: _Corners, joints: Array, points: Array, normals: Array | None) -> tuple[Array, Array | None]:
    """The weights of a corner are scaled to add up to 1. One with no weights stays where it is."""
    blend, total, layer = np.zeros((*points.shape, 4)), np.zeros((*points.shape[:2], 1, 1)), 0
    while (shares := corners.get(f"WEIGHTS_{layer}", 4)) is not None:
        which = np.asarray(corners.get(f"JOINTS_{layer}", 4), np.intp)
        for slot in range(4):
            blend += shares[..., slot, None, None] * joints[which[..., slot], :3]
        total += shares.sum(2)[..., None, None]
        layer += 1
    blend = np.where(total > 0, blend / total, np.eye(3, 4))
    bent = None if normals is None else np.einsum("tcij,tcj->tci", blend[..., :3], normals)
    return np.einsum("tcij,tcj->tci", blend[..., :3], points) + blend[..., 3], bent
