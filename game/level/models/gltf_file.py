"""A glTF 2.0 file's container, buffers and accessors. Every count is checked before anything is allocated for it."""

from __future__ import annotations

import json
import os
import re
from base64 import b64decode
from struct import unpack_from
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from ...files import decode, read_bytes
from .. import limits
from ..art import Array
from .images import find_beside
from .scene import Scene

Json = dict[str, Any]

_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MOST_NUMBERS = 100 * limits.TRIANGLES  # read from accessors, in all


class Damaged(Exception):
    """The file breaks the specification. The text says how."""


class GltfFile:
    def __init__(self, data: bytes, scene: Scene) -> None:
        self.scene = scene
        self._binary: memoryview | None = None
        self.doc: Json = json.loads(decode(self._unpack(data) if data.startswith(b"glTF") else data, scene.path))
        self._buffers: dict[int, memoryview] = {}
        self._accessors: dict[int, Array] = {}
        self._numbers = self._bytes = 0

    def _unpack(self, data: bytes) -> bytes:
        """Returns the JSON chunk, and keeps the binary one."""
        if len(data) < 20 or unpack_from("<I", data, 8)[0] > len(data):
            self.scene.fail("the file is cut short. Export it again.")
        version, end = unpack_from("<II", data, 4)
        if version != 2:
            self.scene.fail(f"it is glTF version {version}. Export it as glTF 2.0.")
        chunks: dict[bytes, memoryview] = {}
        at = 12
        while at + 8 <= end and len(chunks) < 16 and b"BIN\0" not in chunks and data[at + 4 : at + 8] not in chunks:
            size, kind = unpack_from("<I4s", data, at)
            chunks[kind] = memoryview(data)[at + 8 : at + 8 + size]
            at += 8 + size
        self._binary = chunks.get(b"BIN\0")
        return bytes(chunks[b"JSON"]).rstrip(b"\0")

    def item(self, kind: str, index: object) -> Json:
        """An entry of one of the top-level lists."""
        items = self.doc.get(kind, ())
        if not 0 <= whole(index) < len(items) or not isinstance(items[whole(index)], dict):
            raise Damaged(f"it refers to entry {str(index)[:20]} of its {len(items)} {kind}")
        return items[whole(index)]  # type: ignore[no-any-return]

    def spend(self, numbers: int) -> None:
        self._numbers += numbers
        if self._numbers > _MOST_NUMBERS:
            self.scene.fail(f"its meshes and animations are past the limit of {_MOST_NUMBERS:,} numbers.")

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.item("buffers", index).get("uri")
            if uri is None and self._binary is None:
                raise Damaged("a buffer has no data")
            data = self._binary if uri is None else embedded(uri)
            self._buffers[index] = memoryview(self._read_beside(uri or "") if data is None else data)
        return self._buffers[index]

    def _read_beside(self, uri: str) -> bytes:
        path = find_beside(self.scene.path.parent, self.file_name(uri))
        self.scene.files.append(path)
        if not os.path.isfile(path):
            self.scene.fail(f"its meshes are in {unquote(uri)[:200]}, which is not beside it. Copy that file too.")
        data = read_bytes(path, limits.MESH_FILE)
        self._bytes += len(data)
        if self._bytes > limits.MESH_FILE:
            self.scene.fail(f"its buffers are past the limit of {limits.MESH_FILE // 10**6} MB in all.")
        return data

    def file_name(self, uri: str) -> str:
        """Some exporters don't escape a name, so one with a percent sign may be meant as it stands."""
        return (
            uri if os.path.isfile(self.scene.path.parent / uri.lstrip("/\\")) else unquote(re.sub("^file://", "", uri))
        )

    def view(self, index: object) -> memoryview:
        view = self.item("bufferViews", index)
        data, start, size = self._buffer(view["buffer"]), whole(view.get("byteOffset", 0)), whole(view["byteLength"])
        if start + size > len(data):
            raise Damaged("a buffer is shorter than its contents")
        return data[start : start + size]

    def _elements(self, place: Json, component: int, count: int, width: int) -> NDArray[Any]:
        kind, data = np.dtype(_COMPONENTS[component]), self.view(place["bufferView"])
        stride = whole(self.item("bufferViews", place["bufferView"]).get("byteStride", 0)) or width * kind.itemsize
        start = whole(place.get("byteOffset", 0))
        if count and start + (count - 1) * stride + width * kind.itemsize > len(data):
            raise Damaged("an accessor reaches past its buffer")
        return np.ndarray((count, width), kind, data, start, (stride, kind.itemsize))

    def accessor(self, index: int, *widths: int, decoded: NDArray[Any] | None = None) -> Array:
        """A row for each element. `decoded` takes the place of its buffer, for a compressed mesh."""
        accessor = self.item("accessors", index)
        width = _WIDTHS.get(accessor["type"], 0)
        if width not in widths:
            raise Damaged(f"accessor {index} is of the wrong type")
        if decoded is not None:
            return _as_floats(decoded.reshape(len(decoded), -1)[:, :width], accessor)
        if index not in self._accessors:
            count, component = whole(accessor["count"]), accessor["componentType"]
            self.spend(count * width)
            stored = "bufferView" in accessor
            values = self._elements(accessor, component, count, width) if stored else np.zeros((count, width), "f4")
            if sparse := accessor.get("sparse"):
                changes, places = whole(sparse["count"]), sparse["indices"]
                self.spend(changes * width)
                values = values.astype(_COMPONENTS[component])
                rows = self._elements(places, places["componentType"], changes, 1)[:, 0]
                values[rows] = self._elements(sparse["values"], component, changes, width)
            self._accessors[index] = _as_floats(values, accessor)
        return self._accessors[index]


def _as_floats(values: NDArray[Any], accessor: Json) -> Array:
    """The accessor says whether they are quantized, since DracoPy gives quantized integers as floats."""
    kind = np.dtype(_COMPONENTS[accessor["componentType"]])
    if accessor.get("normalized") and kind.kind in "iu":
        return np.asarray(np.maximum(values / np.iinfo(kind).max, -1.0))
    return values.astype(float)


def whole(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value < 0 or value % 1:
        raise Damaged(f"it has {str(value)[:20]} for a count or an index")
    return int(value)


def numbers(value: object, count: int) -> Array:
    array = np.array(value, float)
    if array.shape != (count,) or not np.isfinite(array).all():
        raise Damaged(f"it has {str(value)[:40]} where {count} numbers belong")
    return array


def embedded(uri: str) -> bytes | None:
    """The contents of a data URI. None for any other kind."""
    if not uri.startswith("data:"):
        return None
    head, _, body = uri.partition(",")
    return b64decode(unquote(body) + "==") if head.endswith(";base64") else unquote_to_bytes(body)
