"""The light under water. It takes the place of the level's own, so it costs no more to draw."""

from __future__ import annotations

from panda3d.core import ShaderAttrib

from controller.vec import lerp, scale, vec

from ...level.finish import Color
from ...level.model import Look
from ..stage import Stage

_VISIBILITY = 26.0  # metres
_TINT, _BRIGHTNESS = 0.52, 1.1  # the share of the water's colour in the light, and a factor that makes up for it


class Depths:
    def __init__(self, stage: Stage) -> None:
        self._above = stage.root.get_parent()
        self._above.clear_attrib(ShaderAttrib)
        self._shown: tuple[Color, Look] | None = None

    def update(self, color: Color | None, look: Look) -> None:
        """`color` is that of the water round the eye, or None in the air."""
        if (wanted := (color, look) if color else None) == self._shown:
            return
        self._shown = wanted
        self._above.clear_attrib(ShaderAttrib)
        if color:
            tint = scale(lerp((1.0, 1.0, 1.0), scale(color, 1 / max(*color, 1e-3)), _TINT), _BRIGHTNESS)
            lit = vec(c * (0.6 + 0.4 * k) for c, k in zip(color, look.sunlight, strict=True))
            inputs = {
                "sun_color": vec(a * b for a, b in zip(look.sunlight, tint, strict=True)),
                "shade_color": vec(a * b for a, b in zip(look.shade, tint, strict=True)),
                "sky_color": lerp(lit, look.sunlight, 0.3),
                "horizon_color": scale(lit, 0.82),
                "depths_color": scale(lit, 0.45),
                "submerged": 1.0,
                "fog": (1 / min(_VISIBILITY, look.fog), -1e6),
            }
            for name, value in inputs.items():
                self._above.set_shader_input(name, value, priority=1)
