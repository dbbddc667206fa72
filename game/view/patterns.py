"""The one texture of the level: two metres square, with a pattern in each channel. Mid grey changes nothing."""

from __future__ import annotations

import numpy as np
from panda3d.core import SamplerState, Texture

from .geometry import as_bytes
from .tessellate import Array

_SIZE = 256


def pattern_texture() -> Texture:
    y, x = (np.mgrid[:_SIZE, :_SIZE] + 0.5) * 2 / _SIZE

    def within(distance: Array, reach: float) -> Array:
        return np.asarray(np.clip((reach - distance) * _SIZE / 2 + 0.5, 0, 1))

    def off_whole(value: Array) -> Array:
        return np.asarray(abs(value - np.round(value)))

    lines = within(np.minimum(off_whole(x), off_whole(y)), 0.014)
    grid = 0.018 - 0.036 * ((np.floor(x) + np.floor(y)) % 2) - 0.1 * lines

    row = np.floor(2 * y)
    across, up = (
        off_whole(1.5 * x + row / 2) / 1.5,
        y - (row + 0.5) / 2 + 0.04 * np.sin(np.pi * np.round(1.5 * x + row / 2) * 4 / 3),
    )
    hold, under = (within(np.hypot(np.maximum(across - 0.07, 0), up + drop), 0.065) for drop in (0, 0.045))
    holds = 0.5 * hold - 0.36 * under * (1 - hold) - 0.07 * lines * (1 - hold)

    chevrons = 0.05 - 0.2 * within(off_whole(y + 0.8 * off_whole(x)), 0.15)
    stripes = 0.1 - 0.72 * within(off_whole(1.5 * (x + y)), 0.22)

    texture = Texture("patterns")
    texture.setup_2d_texture(_SIZE, _SIZE, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image_as(as_bytes(0.5 + np.stack([grid, holds, chevrons, stripes], -1) / 2).tobytes(), "RGBA")
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return texture
