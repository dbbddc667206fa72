"""Opening a glTF file. Its header is checked first, since trimesh trusts every count and link in it."""

from __future__ import annotations

import json
from io import BytesIO
from pathlib import Path
from struct import unpack
from typing import Any
from urllib.parse import unquote

import trimesh
from trimesh.exchange.gltf import load_glb, load_gltf

from ..errors import BadInput
from ..files import decode, read_bytes
from . import limits

_COMPRESSED = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
}


def open_gltf(data: bytes, path: Path) -> tuple[trimesh.Scene, list[Path]]:
    binary = data.startswith(b"glTF")
    if binary and unpack("<I", data[8:12])[0] > len(data):
        raise BadInput(f"{path}: the file is cut short. Export it again.")
    end = 20 + unpack("<I", data[12:16])[0] if binary else len(data)
    header = json.loads(data[20:end] if binary else decode(data, path))
    _check(header, path)
    for key in ("images", "textures", "cameras", "animations", "skins"):  # Only shapes and plain colours are used.
        header.pop(key, None)
    header["materials"] = [_plain(material) for material in header.get("materials", ())]
    for number, node in enumerate(header.get("nodes", ())):
        node["name"] = f"node {number}"  # trimesh mixes up nodes whose names are alike, or are "world".
        node.pop("camera", None)
    links = [
        buffer["uri"] for buffer in header.get("buffers", ()) if not buffer.get("uri", "data:").startswith("data:")
    ]
    files = {link: path.parent / unquote(link) for link in links}
    beside: Any = {link: read_bytes(file, limits.MESH_FILE // len(files)) for link, file in files.items()}
    text = json.dumps(header).encode()
    if binary:
        text += b" " * (-len(text) % 4)
        sizes = [size.to_bytes(4, "little") for size in (20 + len(text) + len(data) - end, len(text))]
        loaded = load_glb(BytesIO(data[:8] + sizes[0] + sizes[1] + b"JSON" + text + data[end:]), beside)
    else:
        loaded = load_gltf(BytesIO(text), beside)
    return trimesh.load_scene(loaded), list(files.values())


def _plain(material: dict[str, Any]) -> dict[str, Any]:
    color = material.get("pbrMetallicRoughness", {}).get("baseColorFactor")
    return {"pbrMetallicRoughness": {"baseColorFactor": [float(k) for k in color]} if color else {}}


def _check(header: dict[str, Any], path: Path) -> None:
    if _COMPRESSED.intersection(header.get("extensionsRequired", ())):
        raise BadInput(f"{path}: its meshes are compressed. Export it again with compression off.")
    nodes, accessors = header.get("nodes", ()), header.get("accessors", ())
    if len(nodes) > limits.SOLIDS:
        raise BadInput(f"{path}: it is past the limit of {limits.SOLIDS:,} objects.")
    corners = sum(
        accessors[primitive.get("indices", primitive["attributes"].get("POSITION", 0))]["count"]
        for mesh in header.get("meshes", ())
        for primitive in mesh["primitives"]
    )
    if corners > 3 * limits.TRIANGLES or sum(abs(accessor["count"]) for accessor in accessors) > 20 * limits.TRIANGLES:
        raise BadInput(f"{path}: it is past the limit of {limits.TRIANGLES:,} triangles.")
    links = [child for node in nodes for child in node.get("children", ())]
    roots = {root for scene in header.get("scenes", ()) for root in scene.get("nodes", ())}
    if len(set(links)) < len(links) or roots.intersection(links) or any(link < 0 for link in (*links, *roots)):
        raise BadInput(f"{path}: it is damaged: its objects don't form a tree. Export it again.")
