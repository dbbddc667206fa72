"""The scene's root, light and quality. Medium and high draw through simplepbr; low draws straight to the window."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING, Any

from panda3d.core import (
    BitMask32,
    CullBinManager,
    DirectionalLight,
    LVecBase3f,
    SamplerState,
    Texture,
)

from controller import Pose
from controller.easing import clamp
from controller.vec import ZERO, Vec, dot, lerp, scale, vec

from ..level.model import Level, Look
from .geometry import Node
from .patterns import pattern_texture
from .shaders import load_shader

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

EYE, SUN = BitMask32.bit(0), BitMask32.bit(1)
"""The camera masks: what is hidden from SUN casts no shadow."""

_SHADOW_PIXELS = {"low": 0, "medium": 1024, "high": 2048}
_SHADOW_SPAN = {"low": 1.0, "medium": 64.0, "high": 96.0}
_LOW_DETAIL = 0.6
_SHADOW_DEPTH = 240.0
_LUMA = (0.3, 0.59, 0.11)
_FIRST_STARS, _ALL_STARS = 0.4, 0.15  # the sky's brightness
_SHADOWED = ("surface", "decor", "figure")  # the shaders on which the sun's shadows fall


def is_software(base: ShowBase) -> bool:
    renderer = base.win.get_gsg().get_driver_renderer().lower()
    return any(name in renderer for name in ("llvmpipe", "softpipe", "software", "swiftshader", "basic render"))


def usable_quality(base: ShowBase, wanted: str) -> str:
    """simplepbr's shaders are GLSL 3.30, which a driver with only OpenGL 3.2 can't compile."""
    driver = base.win.get_gsg()
    version = (driver.get_driver_shader_version_major(), driver.get_driver_shader_version_minor())
    return wanted if version >= (3, 30) else "low"


def _order_the_drawing() -> None:
    """The level from front to back, what lies behind or on it, and then the silhouette where it hides the figure."""
    bins = CullBinManager.get_global_ptr()
    bins.set_bin_type("opaque", CullBinManager.BT_front_to_back)
    for sort, name in enumerate(("sea", "shading", "sky", "silhouette", "figure"), 21):
        if bins.find_bin(name) < 0:
            bins.add_bin(name, CullBinManager.BT_unsorted, sort)


class Stage:
    def __init__(self, base: ShowBase, quality: str) -> None:
        _order_the_drawing()
        self.quality, self._base = quality, base
        self.root: Node = base.render.attach_new_node("stage")
        self._light = DirectionalLight("sun")
        self._sun = self.root.attach_new_node(self._light)
        self._frame, self._span, self._follows = Pose(), 1.0, True
        self._pipeline: Any = None
        base.camNode.set_camera_mask(EYE)
        base.camera.reparent_to(self.root)
        minfilter: Any = (
            SamplerState.FT_linear_mipmap_nearest if quality == "low" else SamplerState.FT_linear_mipmap_linear
        )
        self.minfilter, self.anisotropy = minfilter, 1 if quality == "low" or is_software(base) else 8
        self.detail = _LOW_DETAIL if quality == "low" else 1.0
        """The share of their usual distance at which small plants and the shade in corners are still drawn.

        With less, round solids also have fewer sides.
        """
        patterns = self.filtered(pattern_texture())
        if quality != "low":
            self._start_simplepbr()
        self.root.set_shader_inputs(
            patterns=patterns, two_sided=0.0, debug_tint=0.0, visible=(1e-6, 1e6), pull=0.0, plain=0.0
        )

    def filtered(self, texture: Texture) -> Texture:
        """The texture, with the filtering that this quality affords."""
        texture.set_minfilter(self.minfilter)
        texture.set_anisotropic_degree(self.anisotropy)
        return texture

    def _start_simplepbr(self) -> None:
        import simplepbr

        pixels = _SHADOW_PIXELS[self.quality]
        self._light.set_shadow_caster(True, pixels, pixels)
        self._light.set_camera_mask(SUN)
        self.root.set_light(self._sun)
        # With shadows, more than one light crashes Mesa's software renderer.
        self._pipeline = simplepbr.Pipeline(
            render_node=self.root,
            window=self._base.win,
            camera_node=self._base.cam,
            taskmgr=self._base.task_mgr,
            max_lights=1,
            msaa_samples=4 if self.quality == "high" else 0,
            shadow_bias=0.0012,
            use_emission_maps=False,
            use_hardware_skinning=False,
        )
        # The shaders give colours as they are to appear. Tone mapping after them would distort every blend.
        self._pipeline._post_process_quad.set_shader(load_shader("copy", flat=True))

    def shader(self, vertex: str, fragment: str = "", /, **defines: int) -> Any:
        shadows = ("low", "medium", "high").index(self.quality) if vertex in _SHADOWED else 0
        return load_shader(vertex, fragment, flat=False, SHADOWS=shadows, **defines)

    def light(self, level: Level, fog: float, mist: float) -> None:
        look, (heading, elevation) = level.look, level.look.sun
        self._frame = Pose.at(ZERO, (heading + 180, -elevation, 0.0))
        self._sun.set_hpr(heading + 180, -elevation, 0)
        # In a repeating level the shadow map stays on the home cell, and all copies share it.
        low, high = level.bounds
        self._follows = level.wrap == ZERO or dist(low, high) > _SHADOW_DEPTH
        self._span = _SHADOW_SPAN[self.quality] if self._follows else max(20.0, dist(low, high) * 1.1)
        self._sun.set_pos(*lerp(low, high, 0.5))
        lens = self._light.get_lens()
        lens.set_film_size(self._span)
        lens.set_near_far(-_SHADOW_DEPTH / 2, _SHADOW_DEPTH / 2)
        self.root.set_shader_inputs(
            to_sun=scale(self._frame.y, -1),
            outline_depth=look.outline,
            fog=(1 / fog, mist),
            shadow_texel=self._span / (_SHADOW_PIXELS[self.quality] or 1),
        )
        self.color(look)

    def color(self, look: Look, dusk: float = 0.0) -> None:
        """Take the look's colours. `dusk` dims the clouds and the far scenery, which have theirs built in."""
        self.root.set_shader_inputs(
            sky_color=look.sky,
            horizon_color=look.horizon,
            depths_color=look.depths,
            sun_color=look.sunlight,
            shade_color=look.shade,
            night=clamp((_FIRST_STARS - dot(look.sky, _LUMA)) / (_FIRST_STARS - _ALL_STARS)),
            dusk=dusk,
        )

    def follow(self, point: Vec) -> None:
        """Keep the shadow map round a point. It moves by whole texels, or the shadows' edges would crawl."""
        if self._pipeline and self._follows:
            texel = self._span / _SHADOW_PIXELS[self.quality]
            snapped = vec(round(k / texel) * texel for k in self._frame.unrotate(point))
            self._sun.set_pos(LVecBase3f(*self._frame.rotate(snapped)))

    def close(self) -> None:
        if self._pipeline:  # simplepbr has no way of its own to stop.
            self._base.task_mgr.remove("simplepbr update")
            self._pipeline._filtermgr.cleanup()
            self._light.set_shadow_caster(False)
        self._base.camera.reparent_to(self._base.render)
        self.root.remove_node()
