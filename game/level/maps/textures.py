"""Finding a map's textures, and laying them on its faces. One that is missing only gets a warning."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from ...errors import BadInput
from ...files import find_file, read_bytes
from .. import limits
from ..arrays import Array
from ..art import Image, Material
from ..models.images import checked_image, count_image, decoded, find_beside, image_file
from ..models.scene import Scene
from .syntax import Faces
from .wad import PALETTE_BYTES, Wad, usual_palette

_SUFFIXES = (".png", ".tga", ".jpg", ".jpeg", ".webp", ".bmp")
_LARGEST_PIXEL_ART = 128  # A texture up to this size is drawn with sharp pixels.
_SAMPLE_SIDE = 256  # An image's opacity is judged at this size.
_MOSTLY_CLEAR_OR_OPAQUE = 0.9  # Such an image is cut out, which is quicker than blending and needs no sorting.
_MOST_WADS = 100
# The standard format lays a texture on whichever of these planes is nearest. Each has its normal, and the directions
# across and down the texture.
_PROJECTIONS = np.array(
    [
        [(0, 0, 1), (1, 0, 0), (0, -1, 0)],
        [(1, 0, 0), (0, 1, 0), (0, 0, -1)],
        [(0, 1, 0), (1, 0, 0), (0, 0, -1)],
    ],
    float,
)


def is_blank(name: str) -> bool:
    """Whether it is TrenchBroom's name for no texture."""
    return name.lstrip("_") == "tb_empty"


class Textures:
    """An image file wins over a WAD's texture of the same name, and a nearer folder over a further one."""

    def __init__(self, scene: Scene, wads: str) -> None:
        """`wads` is the world's key of that name."""
        self._scene = scene
        self._wad_names = list(dict.fromkeys(filter(None, map(str.strip, re.split("[;,]", wads)))))
        if len(self._wad_names) > _MOST_WADS:
            scene.fail(f"it is past the limit of {_MOST_WADS} WAD files.")
        self._folders = list(Path(os.path.abspath(scene.path)).parents)
        self._listings: dict[Path, dict[str, str]] = {}

    def material(self, name: str) -> Material | None:
        """None where the texture can't be found or used."""
        count_image(self._scene)
        file = next(filter(None, (self._file(folder, f"textures/{name}") for folder in self._folders)), None)
        image = image_file(self._scene, file) if file else self._from_wad(name)
        if not image:
            return None
        material = Material(image=image, pixelated=max(image.size) <= _LARGEST_PIXEL_ART)
        picture = decoded(image, _SAMPLE_SIDE) if image.has_alpha else None
        counts = picture.getchannel("A").histogram() if picture else [1]
        if counts[-1] == sum(counts):
            return material
        sharp = counts[0] + counts[-1] >= _MOSTLY_CLEAR_OR_OPAQUE * sum(counts)
        return material._replace(cutoff=0.5) if sharp else material._replace(blend=True)

    def _file(self, folder: Path, name: str) -> Path | None:
        """It goes by listings, so letter case doesn't count, and a name can't lead out of the folder."""
        *inner, last = name.split("/")
        for step in inner:
            if step not in self._listing(folder):
                return None
            folder /= self._listing(folder)[step]
        names = (stem + suffix for stem in (last, last.replace("*", "#")) for suffix in _SUFFIXES)
        return next((folder / found for found in map(self._listing(folder).get, names) if found), None)

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError):
                self._listings[folder] = {name.lower(): name for name in sorted(os.listdir(folder))}
        return self._listings[folder]

    def _from_wad(self, name: str) -> Image | None:
        name = name.rpartition("/")[2]
        with suppress(ValueError, StopIteration):
            return checked_image(self._scene, name, next(wad for wad in self._wads if name in wad).png(name))
        return None

    @cached_property
    def _wads(self) -> list[Wad]:
        wads, size = [], 0
        for name in self._wad_names:
            paths = [find_beside(folder, name[:1000]) for folder in self._folders]
            self._scene.files.append(path := next(filter(os.path.isfile, paths), paths[0]))
            try:
                if not os.path.isfile(path):
                    raise ValueError
                data = read_bytes(path, limits.MESH_FILE)
                wads.append(Wad(data, _palette_beside(path)))
            except (BadInput, ValueError):
                self._scene.note("These WAD files are missing or damaged", name)
                continue
            if (size := size + len(data)) > 2 * limits.MESH_FILE:
                self._scene.fail(f"its WAD files are past the limit of {2 * limits.MESH_FILE // 10**6} MB in all.")
        return wads


def _palette_beside(wad: Path) -> bytes:
    for path in (find_file(wad.parent, name) for name in ("palette.lmp", "gfx/palette.lmp")):
        with suppress(BadInput):
            if os.path.isfile(path) and len(palette := read_bytes(path, PALETTE_BYTES)) == PALETTE_BYTES:
                return palette
    return usual_palette()


def texel_axes(faces: Faces, normals: Array) -> Array:
    """For each face, two rows. A point's dot product with a row's first three, plus its fourth, is in pixels."""
    _, across, down = _PROJECTIONS[abs(normals[:, [2, 0, 1]]).round(6).argmax(1)].swapaxes(0, 1)
    cosine, sine = np.cos(np.radians(faces.turns))[:, None], np.sin(np.radians(faces.turns))[:, None]
    standard = np.stack([cosine * across - sine * down, sine * across + cosine * down], 1)
    given = faces.axes[..., :3]
    directions = np.where(given.any((1, 2), keepdims=True), given, standard)
    return np.concatenate([directions / np.where(faces.scales, faces.scales, 1.0)[..., None], faces.axes[..., 3:]], 2)
