"""Reading 3D models. A reader for each format gives a `Scene`, and `assemble` makes a level's parts of that."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...errors import BadInput
from ...files import read_bytes
from .. import limits
from .assemble import Model, assemble
from .gltf import read_gltf
from .obj import read_obj
from .scene import Scene

SUFFIXES = (".glb", ".gltf", ".obj")

_BY_BLENDER = "Import it into Blender, then choose File, Export, glTF 2.0."
_HOW_TO_EXPORT = {
    ".blend": "In Blender, choose File, Export, glTF 2.0, and tick Include, Custom Properties.",
    ".map": "In TrenchBroom, choose File, Export, Wavefront OBJ. A map is usually 32 units to the metre, "
    "so play the result with --scale 0.03125.",
    ".vmf": "In Hammer, export it as DXF. " + _BY_BLENDER,
    ".tscn": "In Godot, choose Scene, Export As, glTF 2.0 Scene.",
    ".umap": "In Unreal, choose File, Export All, and pick glTF.",
    ".egg": "",
    ".bam": "",
    **dict.fromkeys((".fbx", ".dae", ".stl", ".ply", ".3ds", ".usd", ".usda", ".usdc", ".usdz", ".abc"), _BY_BLENDER),
}

__all__ = ["SUFFIXES", "Model", "read_model", "refuse_other_formats"]


def refuse_other_formats(path: Path) -> None:
    how = _HOW_TO_EXPORT.get(path.suffix.lower().replace(".blend1", ".blend"))
    if how is not None:
        raise BadInput(f"{path}: this kind of model can't be played. Export it as .glb, .gltf or .obj. {how}".strip())


def read_model(path: Path, up: str = "y", scale: float = 1.0, seen: list[Path] | None = None) -> Model:
    """The other files that it names are added to `seen`, even where it then turns out to be bad."""
    refuse_other_formats(path)
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"{path}: a mesh must be a .glb, .gltf or .obj file.")
    data = read_bytes(path, limits.MESH_FILE)
    if not data.strip():
        raise BadInput(f"{path}: the file is empty. Export it again.")
    if data.startswith(b"version https://git-lfs"):
        raise BadInput(f"{path}: this is a Git LFS pointer, and not the model itself. Run git lfs pull.")
    scene = Scene(path, files=[] if seen is None else seen)
    with np.errstate(all="ignore"):  # Numbers that aren't finite are refused by name once they are placed.
        (read_obj if path.suffix.lower() == ".obj" else read_gltf)(data, scene)
        return assemble(scene, up, scale)
