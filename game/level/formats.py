"""Reading a model or a map, by its file's suffix."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from controller.vec import Vec

from ..errors import BadInput
from ..files import decode, read_bytes
from . import limits
from .maps.reader import read_map
from .models.assemble import Model, assemble
from .models.gltf import read_gltf
from .models.obj import read_obj
from .models.scene import Scene

SUFFIXES = (".glb", ".gltf", ".obj", ".map")

_BY_BLENDER = "Import it into Blender, then choose File, Export, glTF 2.0."
_HOW_TO_EXPORT = {
    ".blend": "In Blender, choose File, Export, glTF 2.0, and tick Include, Custom Properties.",
    ".bsp": "Or play the .map file that it was compiled from.",
    ".vmf": "In Hammer, export it as DXF. " + _BY_BLENDER,
    ".tscn": "In Godot, choose Scene, Export As, glTF 2.0 Scene.",
    ".umap": "In Unreal, choose File, Export All, and pick glTF.",
    ".egg": "",
    ".bam": "",
    **dict.fromkeys((".fbx", ".dae", ".stl", ".ply", ".3ds", ".usd", ".usda", ".usdc", ".usdz", ".abc"), _BY_BLENDER),
}


def refuse_other_formats(path: Path) -> None:
    how = _HOW_TO_EXPORT.get(path.suffix.lower().replace(".blend1", ".blend"))
    if how is not None:
        raise BadInput(f"{path}: this kind of model can't be played. Export it as .glb, .gltf or .obj. {how}".strip())


def read_model(
    path: Path, up: str = "y", scale: float = 1.0, seen: list[Path] | None = None, starts: Sequence[Vec] | None = None
) -> Model:
    """The other files that it names are added to `seen`, even where it then turns out to be bad.

    A map always has Z up. `read_map` says what `starts` is for.
    """
    refuse_other_formats(path)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInput(f"{path}: a mesh must be a .glb, .gltf, .obj or .map file.")
    data = read_bytes(path, limits.MAP_FILE if suffix == ".map" else limits.MESH_FILE)
    if not data.strip():
        raise BadInput(f"{path}: the file is empty. Export it again.")
    if data.startswith(b"version https://git-lfs"):
        raise BadInput(f"{path}: this is a Git LFS pointer, and not the model itself. Run git lfs pull.")
    scene = Scene(path, files=[] if seen is None else seen)
    with np.errstate(all="ignore"):  # Numbers that aren't finite are refused by name once they are placed.
        if suffix == ".map":
            return read_map(decode(data, path), scene, scale, starts)
        (read_obj if suffix == ".obj" else read_gltf)(data, scene)
        return assemble(scene, up, scale)
