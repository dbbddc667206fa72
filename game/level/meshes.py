"""Reading 3D models, with trimesh."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh
from numpy.typing import NDArray

from controller import Mesh
from controller.vec import Vec, heading_of, vec

from ..errors import BadInput
from ..files import read_bytes
from ..table import FAR
from . import limits
from .gltf import open_gltf
from .model import Color
from .obj import open_obj

logging.getLogger("trimesh").setLevel(logging.CRITICAL)

_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_MARKS = ("spawn", "checkpoint", "goal", "collectible")


class Surface(NamedTuple):
    mesh: Mesh
    color: Color | None
    climbable: bool


class Mark(NamedTuple):
    kind: str
    position: Vec
    heading: float


class Model(NamedTuple):
    surfaces: list[Surface]
    marks: list[Mark]
    files: list[Path]  # the other files that it is made from


def read_model(path: Path, up: str = "y", scale: float = 1.0) -> Model:
    suffix = path.suffix.lower()
    if suffix not in (".obj", ".glb", ".gltf"):
        raise BadInput(f"{path}: a mesh must be a .glb, .gltf or .obj file.")
    data = read_bytes(path, limits.MESH_FILE)
    if not data.strip():
        raise BadInput(f"{path}: the file is empty. Export it again.")
    root = np.diag([scale, scale, scale, 1.0]) @ (_Y_UP if up == "y" else np.eye(4))
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            scene, files = (open_obj if suffix == ".obj" else open_gltf)(data, path)
            return _gather(scene, root, path, files)
    except BadInput:
        raise
    except Exception as error:  # trimesh meets a damaged file with whatever exception comes first.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise BadInput(f"{path}: it is cut short or damaged ({cause}). Export it again.") from None


def _gather(scene: trimesh.Scene, root: NDArray[np.float64], path: Path, files: list[Path]) -> Model:
    groups: dict[tuple[Color | None, bool], list[NDArray[np.float64]]] = {}
    marks, count = [], 0
    for matrix, meshes, own, climbable in _nodes(scene, root):
        count += sum(len(mesh.faces) for mesh in meshes)
        if count > limits.TRIANGLES:
            raise BadInput(f"{path}: it is past the limit of {limits.TRIANGLES:,} triangles.")
        place, winding = matrix[:3, 3], -1 if np.linalg.det(matrix[:3, :3]) < 0 else 1
        placed = [(np.asarray(mesh.vertices) @ matrix[:3, :3].T + place)[mesh.faces[:, ::winding]] for mesh in meshes]
        for mesh, triangles in zip(meshes, placed, strict=True):
            groups.setdefault((_color(mesh), climbable), []).append(triangles)
        if placed:
            corners = np.concatenate(placed)
            if not abs(corners).max() <= FAR:
                raise BadInput(f"{path}: a vertex is not a number, or is more than {FAR:g} m from the origin.")
            low, high = corners.min((0, 1)), corners.max((0, 1))
            place = np.array([*(low + high)[:2] / 2, high[2]])  # A marked mesh stays solid, with the mark on its top.
        for kind in own.intersection(_MARKS):
            if not (abs(place) <= FAR).all() or not np.isfinite(matrix).all():
                raise BadInput(f"{path}: the {kind} is more than {FAR:g} m from the origin.")
            marks.append(Mark(kind, vec(place), heading_of(vec(-matrix[:3, 2])) + 0.0))  # Blender's +Y is glTF's -Z.
    surfaces = []
    for (color, climbable), arrays in groups.items():
        with suppress(ValueError):  # Every triangle of this group is degenerate.
            surfaces.append(Surface(Mesh(np.concatenate(arrays)), color, climbable))
    if not surfaces:
        raise BadInput(f"{path}: it has no faces with any area, or it is cut short. Export it again.")
    return Model(surfaces, marks[: limits.MARKERS], files)


def _nodes(
    scene: trimesh.Scene, root: NDArray[np.float64]
) -> Iterator[tuple[NDArray[np.float64], list[trimesh.Trimesh], set[str], bool]]:
    """Each node's place in the world, meshes and custom properties, and whether it or a parent is climbable."""
    forest = scene.graph.transforms
    children, stack = forest.children, [(scene.graph.base_frame, root, False)]
    split: set[str] = set()
    while stack:
        parent, above, climbable = stack.pop()
        for node in (child for child in children.get(parent, ()) if child not in split):
            edge = forest.edge_data[parent, node]
            matrix = above @ edge.get("matrix", np.eye(4))
            # trimesh splits a mesh of several materials into children that are named after its node.
            parts = [node, *(child for child in children.get(node, ()) if child.startswith(f"{node}_"))]
            split.update(parts[1:])
            found = (scene.geometry.get(forest.node_data[part].get("geometry")) for part in parts)
            meshes = [mesh for mesh in found if isinstance(mesh, trimesh.Trimesh) and len(mesh.faces)]
            own = _switched_on(edge.get("metadata")).union(*(_switched_on(mesh.metadata) for mesh in meshes))
            yield matrix, meshes, own, climbable or "climbable" in own
            stack.append((node, matrix, climbable or "climbable" in own))


def _switched_on(properties: object) -> set[str]:
    if not isinstance(properties, Mapping):
        return set()
    off = ("false", "no", "off", "0", "0.0", "none")
    return {str(key).strip().lower() for key, value in properties.items() if str(value).strip().lower() not in off}


def _color(geometry: trimesh.Trimesh) -> Color | None:
    material = getattr(geometry.visual, "material", None)
    linear = getattr(material, "baseColorFactor", None)
    if linear is None and "kd" in getattr(material, "kwargs", ()):
        linear = getattr(material, "diffuse", None)
    return None if linear is None else vec((np.asarray(linear[:3]) / 255) ** (1 / 2.2))
