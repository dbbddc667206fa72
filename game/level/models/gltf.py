"""Reading a glTF 2.0 file's scene: its extensions, its tree of nodes, their instances and their skins."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from struct import error as StructError
from typing import Any

import numpy as np

from ..animation import pose_of
from ..art import Array
from ..markers import MARKERS
from .gltf_animations import held_values, name_of, read_animations
from .gltf_file import Damaged, GltfFile, Json, numbers, whole
from .gltf_materials import KTX2_ADVICE
from .gltf_meshes import Meshes
from .properties import group_of
from .scene import Keyframes, Node, Scene

_INSTANCING = "EXT_mesh_gpu_instancing"
_READ = {
    _INSTANCING,
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
}
_ONLY_SHADING = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp")
_MESHOPT_ADVICE = "Decompress it with the glTF Transform tool: gltf-transform copy in.glb out.glb"
_ADVICE = {
    "EXT_meshopt_compression": _MESHOPT_ADVICE,
    "KHR_meshopt_compression": _MESHOPT_ADVICE,
    "KHR_texture_basisu": f"Its textures are KTX2. {KTX2_ADVICE}",
}
_WRONG_KIND_OF_VALUE = (
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    StructError,
)


def read_gltf(data: bytes, scene: Scene) -> None:
    try:
        file = GltfFile(data, scene)
        _check_extensions(file)
        _read_nodes(file)
    except Damaged as error:
        scene.fail(f"it is cut short or damaged: {error}. Export it again.")
    except _WRONG_KIND_OF_VALUE as error:  # Any value in the JSON may be missing, or of any type.
        scene.fail(f"it is cut short or damaged ({type(error).__name__}: {str(error)[:100]}). Export it again.")


def _check_extensions(file: GltfFile) -> None:
    version, least = (str(file.doc.get("asset", {}).get(key, "2.0")) for key in ("version", "minVersion"))
    if version.partition(".")[0] != "2":
        file.scene.fail(f"it is glTF version {version[:10]}. Export it as glTF 2.0.")
    if tuple(map(int, least.split("."))) > (2, 0):
        file.scene.fail(f"it needs a reader of glTF {least[:10]} or later. Export it as glTF 2.0.")
    required = list(map(str, file.doc.get("extensionsRequired", ())))
    if unread := [name for name in required if name not in _READ and not name.startswith(_ONLY_SHADING)]:
        advice = ". ".join(dict.fromkeys(_ADVICE.get(name, "Export it again without that") for name in unread))
        file.scene.fail(f"it needs {' and '.join(unread)[:200]}, which Surefoot doesn't read. {advice}")
    for name in map(str, [*file.doc.get("extensionsUsed", ()), *required]):
        if name not in _READ and name.startswith(_ONLY_SHADING):
            file.scene.omit("extensions for lights and shading", name)
        elif name not in _READ:
            file.scene.note("These glTF extensions are left out", name)


def _walk(file: GltfFile) -> list[tuple[int, int | None]]:
    """The nodes of the scene that is shown, each with its parent and after it."""
    doc = file.doc
    file.scene.check_size(objects=len(doc.get("nodes", ())))
    if doc.get("scenes"):
        roots = file.item("scenes", doc.get("scene", 0)).get("nodes", ())
    else:
        children = {child for node in doc.get("nodes", ()) for child in node.get("children", ())}
        roots = [index for index in range(len(doc.get("nodes", ()))) if index not in children]
    order: dict[int, int | None] = {}
    waiting: list[tuple[int | None, Any]] = [(None, roots)]
    while waiting:
        parent, siblings = waiting.pop()
        # Records name collectibles by their number, so this order must never change.
        for index in map(whole, reversed(siblings)):
            if index in order:
                raise Damaged("its objects don't form a tree")
            order[index] = parent
            waiting.append((index, file.item("nodes", index).get("children", ())))
    for index, node in enumerate(doc.get("nodes", ())):
        if "mesh" in node and index not in order:
            file.scene.note("These are not in the file's main scene, so they are left out", name_of(file, index))
    return list(order.items())


def _read_nodes(file: GltfFile) -> None:
    scene, order, meshes = file.scene, _walk(file), Meshes(file)
    held = held_values(file)
    entries = {index: file.item("nodes", index) | held.get(index, {}) for index, _ in order}
    drawn = [(_instance_count(file, entry), entry["mesh"]) for entry in entries.values() if "mesh" in entry]
    scene.check_size(
        triangles=sum(count * meshes.count_triangles(mesh) for count, mesh in drawn),
        objects=sum(count * len(file.item("meshes", mesh)["primitives"]) for count, mesh in drawn),
    )
    carriers = {index for index, entry in entries.items() if "mesh" in entry or entry.get("extras")}
    for index, parent in reversed(order):
        if index in carriers and parent is not None:
            carriers.add(parent)
    animated = read_animations(file, {index: entries[index] for index in carriers})

    nodes: dict[int | None, Node] = {}
    for index, parent in order:
        entry, keyframes = entries[index], animated.get(index)
        nodes[index] = Node(name_of(file, index), nodes.get(parent), _matrix(entry, keyframes), keyframes=keyframes)
    for index, entry in entries.items():
        node = nodes[index]
        scene.nodes.append(node)
        if "camera" in entry:
            scene.omit("cameras", node.name)
        node.properties = _properties(file, entry)
        if "mesh" in entry:
            joints = _joints(file, entry, node, nodes) if "skin" in entry else None
            node.surfaces = meshes.surfaces(entry, node.name, joints)
            if _INSTANCING in entry.get("extensions", {}):
                scene.nodes += _instances(file, entry, node)


def _properties(file: GltfFile, entry: Json) -> Json:
    """The node's own go on top of its mesh's."""
    properties: Json = {}
    for owner in (file.item("meshes", entry["mesh"]) if "mesh" in entry else {}, entry):
        extras = owner.get("extras")
        with suppress(ValueError):
            extras = json.loads(extras) if isinstance(extras, str) else extras
        properties |= extras if isinstance(extras, dict) else {}
    if entry.get("extensions", {}).get("KHR_node_visibility", {}).get("visible") is False:
        properties["visible"] = False
    return properties


def _matrix(entry: Json, keyframes: Keyframes | None) -> Array:
    if "matrix" in entry and not keyframes:
        return numbers(entry["matrix"], 16).reshape(4, 4).T
    translation = keyframes.translation.at(0.0) if keyframes else entry.get("translation", (0, 0, 0))
    rotation = keyframes.rotation.at(0.0) if keyframes else entry.get("rotation", (0, 0, 0, 1))
    return _composed(numbers(translation, 3), numbers(rotation, 4), numbers(entry.get("scale", (1, 1, 1)), 3))


def _composed(translation: Array, rotation: Array, scale: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3] = np.array(pose_of((0.0, 0.0, 0.0), tuple(rotation.tolist()))[1:]).T * scale
    matrix[:3, 3] = translation
    return matrix


def _instance_count(file: GltfFile, entry: Json) -> int:
    attributes = entry.get("extensions", {}).get(_INSTANCING, {}).get("attributes", {})
    return max((whole(file.item("accessors", index)["count"]) for index in attributes.values()), default=1)


def _instances(file: GltfFile, entry: Json, node: Node) -> Iterator[Node]:
    """A node for each of a node's instances, which take over its mesh and its markers.

    They hang from a twin of the node with no properties, so that the node's own still reach its children, once.
    """
    attributes, count = entry["extensions"][_INSTANCING].get("attributes", {}), _instance_count(file, entry)
    columns = [
        file.accessor(attributes[name], len(usual)) if name in attributes else np.tile(usual, (count, 1))
        for name, usual in (("TRANSLATION", (0, 0, 0)), ("ROTATION", (0, 0, 0, 1)), ("SCALE", (1, 1, 1)))
    ]
    surfaces, properties, node.surfaces = node.surfaces, node.properties, []
    node.properties = {key: value for key, value in properties.items() if group_of(key)[0] not in MARKERS}
    yield (twin := replace(node, properties={}))
    for row in zip(*columns, strict=True):
        yield Node(node.name, twin, _composed(*row), surfaces, properties)


def _joints(file: GltfFile, entry: Json, node: Node, nodes: dict[int | None, Node]) -> Array:
    """A skinned mesh is placed by its joints alone, so its node's own placement is undone."""

    def placed(start: Node | None) -> Array:
        matrix = np.eye(4)
        while start:
            file.spend(100)
            matrix, start = start.matrix @ matrix, start.parent
        return matrix

    skin = file.item("skins", entry["skin"])
    matrices = np.linalg.pinv(placed(node)) @ np.array([placed(nodes.get(joint)) for joint in skin["joints"]])
    if file.doc.get("animations"):
        file.scene.note("Bones are not animated, so these keep their pose", node.name)
    if "inverseBindMatrices" in skin:
        matrices = matrices @ file.accessor(skin["inverseBindMatrices"], 16)[: len(matrices)].reshape(-1, 4, 4).mT
    return np.asarray(matrices)
