"""A model's images as textures, and the render state of each of its materials."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from panda3d.core import DepthTestAttrib, SamplerState, Texture, TransparencyAttrib

from ..errors import printable
from ..level.art import Image, Material
from ..level.models.images import DAMAGED, decoded
from .geometry import Node
from .patterns import mark_texture
from .stage import EYE, SUN, Stage

_LARGEST_SIDE = 2048
_MOST_TEXELS = 70_000_000  # With mipmaps they take about 370 MB.
_DECODERS = 4
_NEARLY_OPAQUE, _NEARLY_CLEAR, _CASTS_SHADOW = 0.97, 0.01, 0.5
_ANY_OPACITY = 2.0
_WRAPS: dict[str, Any] = {
    "repeat": SamplerState.WM_repeat,
    "clamp": SamplerState.WM_clamp,
    "mirror": SamplerState.WM_mirror,
}


class Materials:
    def __init__(self, stage: Stage, materials: Sequence[Material]) -> None:
        self._stage = stage
        self._white = _texture("white", (1, 1), b"\xff" * 4)
        self._textures: dict[Image | None, Texture] = {}
        images = list(dict.fromkeys(material.image for material in materials if material.image))
        side = _LARGEST_SIDE
        while sum(min(side, width) * min(side, height) for width, height in (i.size for i in images)) > _MOST_TEXELS:
            side //= 2
        with ThreadPoolExecutor(_DECODERS) as pool:  # Pillow lets other threads run while it decodes.
            for image, picture in zip(images, pool.map(partial(decoded, side=side), images), strict=True):
                if picture:
                    self._textures[image] = _texture(image.name, picture.size, picture.tobytes("raw", "BGRA"))
                else:
                    print(printable(f"warning: {DAMAGED}: {image.name}."), file=sys.stderr)

    def apply(self, node: Node, material: Material, **defines: int) -> None:
        """`defines` are the surface shader's others."""
        see_through = material.blend or material.cutoff > 0
        node.set_shader(self._stage.shader("surface", DETAILED=1, CUTOUT=see_through, **defines))
        node.set_shader_inputs(marks=mark_texture(), outlines=float(material.image is None))
        node.set_shader_input("image", self._textures.get(material.image, self._white), self._sampler(material))
        if not see_through:
            return
        # What is opaque is drawn with the other solids, and hides what is behind it. The rest is blended on afterwards.
        geometry = node.node().make_copy()
        node.node().remove_all_geoms()
        opaque, shadow = node.attach_new_node(geometry), node.attach_new_node(geometry.make_copy())
        for copy in (opaque, shadow):
            copy.clear_shader()
        opaque.set_shader_input("opacity_range", (_NEARLY_OPAQUE if material.blend else material.cutoff, _ANY_OPACITY))
        opaque.hide(SUN)
        shadow.set_shader(self._stage.shader("cutout"), 2)  # simplepbr's own shadow shader has priority 1.
        shadow.set_shader_input("opacity_range", (material.cutoff or _CASTS_SHADOW, _ANY_OPACITY))
        shadow.hide(EYE)
        if material.blend:
            blended = opaque.copy_to(node)
            blended.set_shader_input("opacity_range", (max(material.cutoff, _NEARLY_CLEAR), _NEARLY_OPAQUE))
            blended.set_transparency(TransparencyAttrib.M_alpha)
            blended.set_depth_write(False)
            blended.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))  # A decal lies on its wall.

    def _sampler(self, material: Material) -> SamplerState:
        sampler = SamplerState()
        sampler.wrap_u, sampler.wrap_v = (_WRAPS[mode] for mode in material.wrap)
        sampler.magfilter = SamplerState.FT_nearest if material.pixelated else SamplerState.FT_linear
        sampler.minfilter = self._stage.minfilter
        sampler.anisotropic_degree = 1 if material.pixelated else self._stage.anisotropy
        return sampler


def _texture(name: str, size: tuple[int, int], pixels: bytes) -> Texture:
    """The image's top row comes first, so that a texture coordinate of 0 is its top, as in glTF."""
    texture = Texture(printable(name))
    texture.setup_2d_texture(*size, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(pixels)
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return texture
