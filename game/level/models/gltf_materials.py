"""A glTF file's materials: their base colour, its texture, and how see-through they are."""

from __future__ import annotations

from dataclasses import replace
from math import cos, sin
from typing import NamedTuple

import numpy as np

from controller.vec import vec

from ..art import Array, Image, Mask, Material, screen_colors
from .gltf_file import GltfFile, Json, embedded, numbers, whole
from .images import checked_image, count_image, find_beside, image_file, masked

KTX2_ADVICE = "Convert it with the glTF Transform tool: gltf-transform ktxdecompress in.glb out.glb"
_WRAPS = {33071: "clamp", 33648: "mirror"}
_NEAREST = 9728
_GLASS_OPACITY = 0.3  # of a material that transmits all light
_OTHER_MAPS = {
    "normalTexture": "normal",
    "occlusionTexture": "occlusion",
    "emissiveTexture": "emission",
    "metallicRoughnessTexture": "metal and roughness",
}


class Mapped(NamedTuple):
    """A material, and how its image is laid on a mesh."""

    material: Material = Material()
    uv_set: int = 0
    uv_matrix: Array | None = None  # 2 by 3


class Materials:
    def __init__(self, file: GltfFile) -> None:
        self._file = file
        self._materials: dict[int, Mapped] = {}
        self._images: dict[int, Image | None] = {}

    def get(self, index: int | None) -> Mapped:
        if index is None:
            return Mapped()
        if index not in self._materials:
            self._materials[index] = self._read(self._file.item("materials", index))
        return self._materials[index]

    def _read(self, entry: Json) -> Mapped:
        extensions, surface = entry.get("extensions", {}), entry.get("pbrMetallicRoughness", {})
        factor, texture = surface.get("baseColorFactor"), surface.get("baseColorTexture")
        if (older := extensions.get("KHR_materials_pbrSpecularGlossiness")) is not None:
            factor, texture = older.get("diffuseFactor"), older.get("diffuseTexture")
        rgba = np.ones(4) if factor is None else numbers([*factor, 1.0][:4], 4).clip(0, 1)
        unlit = "KHR_materials_unlit" in extensions  # Such a material emits nothing, and transmits nothing.
        emission, glow = np.zeros(3) if unlit else _emission(entry), float(unlit)
        unused = {name for key, name in _OTHER_MAPS.items() if key in entry or key in surface}
        if "emissiveTexture" not in entry:
            rgba[:3], glow = rgba[:3] + emission, max(glow, float(emission.max()))
        elif emission.any() and not rgba[:3].any():  # Baked lighting is often exported as black that emits a picture.
            rgba[:3], texture, glow = emission, entry["emissiveTexture"], 1.0
            unused.remove("emission")
        for name in sorted(unused):
            self._file.scene.omit("maps other than the base colour", name)

        mode = entry.get("alphaMode", "OPAQUE")
        material = Material(
            color=vec(screen_colors(rgba[:3])),
            opacity=float(rgba[3] if mode != "OPAQUE" else 1),
            blend=mode == "BLEND",
            cutoff=float(numbers([entry.get("alphaCutoff", 0.5)], 1)[0]) if mode == "MASK" else 0.0,
            glow=glow,
        )
        mapped = self._textured(material, texture) if texture else Mapped(material)
        # White is what the specification gives it, but a level with no colours reads better in the usual one.
        if factor is None and not mapped.material.image and not emission.any():
            mapped = mapped._replace(material=material._replace(color=None))
        return mapped if unlit else self._with_transmission(mapped, entry)

    def _with_transmission(self, mapped: Mapped, entry: Json) -> Mapped:
        """Glass is drawn by blending. The red of its texture says where it is clear."""
        keys, material = entry.get("extensions", {}).get("KHR_materials_transmission", {}), mapped.material
        clear = float(numbers([keys.get("transmissionFactor", 0)], 1)[0].clip(0, 1))
        if not clear:
            return mapped
        opacity, image = 1 - clear * (1 - _GLASS_OPACITY), material.image
        glass = self._textured(material, keys["transmissionTexture"]) if "transmissionTexture" in keys else Mapped()
        own_alpha = entry.get("alphaMode", "OPAQUE") != "OPAQUE"
        if image and glass.material.image and not _laid_alike(mapped, glass):
            problem = "These materials map their transmission and their colour differently, so they are clear all over"
            self._file.scene.note(problem, str(entry.get("name", "")))
        elif pattern := glass.material.image:
            mapped, mask = mapped if image else glass, Mask(pattern, "R", (1.0, opacity))
            opacity, image = 1.0, masked(self._file.scene, image, mask, own_alpha=own_alpha)
        if image and image.has_alpha and not own_alpha:
            count_image(self._file.scene)
            image = replace(image, has_alpha=False)
        material = mapped.material._replace(image=image, opacity=material.opacity * opacity, blend=True)
        return mapped._replace(material=material)

    def _textured(self, material: Material, use: Json) -> Mapped:
        file = self._file
        texture = file.item("textures", use["index"]) if file.doc.get("textures") else {}
        extensions = texture.get("extensions", {})
        source = extensions.get("EXT_texture_webp", texture).get("source")
        if source is None:
            ktx2 = "KHR_texture_basisu" in extensions
            file.scene.note(f"KTX2 textures are left out. {KTX2_ADVICE}" if ktx2 else "A texture has no image to read")
            return Mapped(material)
        sampler = file.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        material = material._replace(
            image=self._image(source),
            wrap=(_WRAPS.get(sampler.get("wrapS", 0), "repeat"), _WRAPS.get(sampler.get("wrapT", 0), "repeat")),
            pixelated=sampler.get("magFilter") == _NEAREST,
        )
        transform = use.get("extensions", {}).get("KHR_texture_transform", {})
        uv_set = whole(transform.get("texCoord", use.get("texCoord", 0)))
        return Mapped(material, uv_set, _uv_matrix(transform) if transform else None)

    def _image(self, index: int) -> Image | None:
        file = self._file
        if index not in self._images:
            count_image(file.scene)
            entry = file.item("images", index)
            data = embedded(entry["uri"]) if "uri" in entry else bytes(file.view(entry["bufferView"]))
            self._images[index] = (
                image_file(file.scene, find_beside(file.scene.path.parent, file.file_name(entry["uri"])))
                if data is None
                else checked_image(file.scene, str(entry.get("name") or f"number {index}"), data)
            )
        return self._images[index]


def _emission(entry: Json) -> Array:
    """Light that is brighter than the screen can show keeps its hue."""
    strength = entry.get("extensions", {}).get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    light = numbers(entry.get("emissiveFactor", (0, 0, 0)), 3).clip(0, 1) * numbers([strength], 1).clip(0)
    return np.asarray(light / max(1.0, light.max()))


def _laid_alike(a: Mapped, b: Mapped) -> bool:
    first, second = (np.eye(2, 3) if mapped.uv_matrix is None else mapped.uv_matrix for mapped in (a, b))
    return a.uv_set == b.uv_set and np.array_equal(first, second)


def _uv_matrix(transform: Json) -> Array:
    (x, y), (wide, high) = numbers(transform.get("offset", (0, 0)), 2), numbers(transform.get("scale", (1, 1)), 2)
    (angle,) = numbers([transform.get("rotation", 0)], 1)
    return np.array([[wide * cos(angle), high * sin(angle), x], [-wide * sin(angle), high * cos(angle), y]])
