"""The textures of the game's surfaces. The grid, the patterns and the marks each cover two metres square."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np
from panda3d.core import SamplerState, Texture

from ..level.finish import Color, color_of
from ..level.tessellate import Array
from .geometry import as_bytes
from .grain import SIDE, Grain, picture_of
from .palette import GOLD, WHITE, Mark

BLANK_LAYER, GRID_LAYER, FIRST_GRAIN = range(3)
_SIZE = 256


def _coordinates() -> tuple[Array, Array]:
    y, x = (np.mgrid[:_SIZE, :_SIZE] + 0.5) * 2 / _SIZE
    return x, y


def _within(distance: Array, reach: float | Array) -> Array:
    return np.asarray(np.clip((reach - distance) * _SIZE / 2 + 0.5, 0, 1))


def _off_whole(value: Array) -> Array:
    return np.asarray(abs(value - np.round(value)))


@cache
def _grid() -> Array:
    """The one-metre checker's change of tone."""
    x, y = _coordinates()
    lines = _within(np.minimum(_off_whole(x), _off_whole(y)), 0.014)
    return np.asarray(0.018 - 0.036 * ((np.floor(x) + np.floor(y)) % 2) - 0.1 * lines)


def _holds() -> Array:
    """Stones in staggered rows, each with a size and a tilt of its own. goat/holds.py finds their middles."""
    x, y = _coordinates()
    row = np.floor(2 * y)
    column = np.round(1.5 * x + row / 2)
    across, up = x - (column - row / 2) / 1.5, y - (row + 0.5) / 2 + 0.04 * np.sin(np.pi * column * 4 / 3)
    luck = np.random.RandomState(5).uniform(-1, 1, (4, 4, 3))[:, row.astype(int), column.astype(int) % 3]
    wide, tall = 0.135 + 0.045 * luck[0], 0.075 + 0.012 * luck[1]

    def stone(drop: float, shrink: float = 1.0) -> Array:
        a, b = across / wide, (up + drop + 0.22 * luck[2] * across) / tall
        lumps = 1 + 0.07 * np.sin(3 * np.arctan2(b, a) + 3 * luck[3])
        return _within(tall * (abs(a) ** 2.5 + abs(b) ** 2.5) ** 0.4, tall * shrink * lumps)

    face = 0.09 + 0.13 * stone(-0.028, 0.9) + 0.07 * stone(-0.04, 0.45)
    return np.asarray(stone(0) * face - (1 - stone(0)) * (0.2 * stone(0.02, 1.12) + 0.13 * stone(0.06)))


def grain_texture(grains: Sequence[Grain]) -> Texture:
    """Its layers are a blank, the grid, and then these pictures."""
    layers = np.full((FIRST_GRAIN + len(grains), SIDE, SIDE, 4), 128, np.uint8)
    layers[GRID_LAYER, ..., :3] = (
        as_bytes(0.5 + _grid() / 2).repeat(SIDE // _SIZE, 0).repeat(SIDE // _SIZE, 1)[..., None]
    )
    for layer, grain in zip(layers[FIRST_GRAIN:], grains, strict=True):
        layer[:] = picture_of(grain)[..., (2, 1, 0, 3)]
    texture = Texture("grains")
    texture.setup_2d_texture_array(SIDE, SIDE, len(layers), Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(layers.tobytes())
    return texture


@cache
def _patterns() -> bytes:
    x, y = _coordinates()
    chevrons = 0.05 - 0.2 * _within(_off_whole(y + 0.8 * _off_whole(x)), 0.15)
    stripes = 0.1 - 0.72 * _within(_off_whole(1.5 * (x + y)), 0.22)
    return as_bytes(0.5 + np.stack([_grid(), _holds(), chevrons, stripes], -1) / 2).tobytes()


def pattern_texture() -> Texture:
    """It has a pattern in each channel. Mid grey changes nothing."""
    texture = Texture("patterns")
    texture.setup_2d_texture(_SIZE, _SIZE, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image_as(_patterns(), "RGBA")
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return texture


@cache
def mark_texture() -> Texture:
    """It has a layer for each `Mark`, whose colours are multiplied by their opacity."""
    x, y = _coordinates()
    across, up = _off_whole(x), _off_whole(y)
    nearest, second = _cells(x, y, 11, seed=4)
    grains, _ = _cells(3 * x, 3 * y, 17, seed=1)
    slant, bands = (x + y) / 2, _off_whole((x - y) / 2 + 0.1)
    glints = _within(_off_whole(slant), 0.05 * (1 - bands / 0.3)) + _within(_off_whole(slant + 0.09), 0.02 - bands / 11)
    dots = np.minimum(np.hypot(across, up), np.hypot(0.5 - across, 0.5 - up))
    marks: dict[Mark, tuple[Color, Array]] = {
        Mark.NONE: (WHITE, 0 * x),
        Mark.GLINTS: (WHITE, np.maximum(0.85 * glints, 0.4 * _within(second - nearest, 0.012))),
        Mark.GRIT: (color_of("#d9b98a"), 0.7 * _within(grains / 3, 0.035)),
        Mark.ARROWS: (GOLD, 0.95 * _within(_off_whole(y + 0.8 * across), 0.1) * _within(across, 0.34)),
        Mark.DOTS: (WHITE, 0.92 * _within(dots, 0.17)),
        Mark.CRACKS: (color_of("#4a2a24"), 0.85 * _within(second - nearest, 0.03 + 0.02 * np.sin(9.42 * x + 6.28 * y))),
        Mark.RINGS: (WHITE, 0.8 * _within(abs(np.hypot(0.5 - across, 0.5 - up) - 0.27), 0.05)),
    }
    layers = [np.multiply.outer(marks[mark][1].clip(0, 1), (*marks[mark][0][::-1], 1.0)) for mark in Mark]
    texture = Texture("marks")
    texture.setup_2d_texture_array(_SIZE, _SIZE, len(layers), Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(as_bytes(layers).tobytes())
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return texture


def _cells(x: Array, y: Array, count: int, seed: int) -> tuple[Array, Array]:
    """The distances to the nearest and the second nearest of some scattered points, which repeat with the texture."""
    nearest, second = np.full_like(x, 9.0), np.full_like(x, 9.0)
    for a, b in np.random.RandomState(seed).uniform(0, 2, (count, 2)):
        distance = 2 * np.hypot(_off_whole((x[:1] - a) / 2), _off_whole((y[:, :1] - b) / 2))
        nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    return nearest, second
