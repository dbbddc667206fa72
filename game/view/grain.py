"""The picture of each `material`, made in code. A picture is a tint, which multiplies the solid's own colour."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import product
from math import tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..level.finish import Color, color_of

Field = NDArray[np.floating]
"""A number for each pixel, or for each row or column. Every field repeats with the picture."""

SIDE = 512
_Y = ((np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE)[:, None]
_X = _Y.T
_WARM, _COOL = (1.0, 0.55, -0.5), (1.0, 0.8, 0.3)  # how a change of tone is shared between red, green and blue


class Grain(NamedTuple):
    """A picture, and how many metres it covers each way."""

    draw: Callable[[], Field]
    metres: float


class Stuff(NamedTuple):
    color: Color  # where the solid gives none
    wall: Grain
    floor: Grain
    spills: bool = False  # On top of another material, it hangs a little way down the sides.


def _random(seed: int, *shape: int) -> Field:
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype(np.float32)


def _noise(across: int, up: int, seed: int) -> Field:
    """Smooth, from about -1 to 1, with so many bumps each way."""

    def weights(count: int) -> Field:
        apart = _off_whole(_Y - np.arange(count, dtype=np.float32) / count) * count
        bell = np.exp(-1.4 * apart * apart)
        return np.asarray(1.25 * bell / bell.sum(1, keepdims=True))

    return np.asarray(weights(up) @ _random(seed, up, across) @ weights(across).T)


def _off_whole(value: Field) -> Field:
    return np.asarray(abs(value - np.round(value)))


def _within(distance: Field, reach: float | Field) -> Field:
    """1 inside and 0 outside, with an edge one pixel wide. Both are in picture widths."""
    return np.asarray(np.clip((reach - distance) * SIDE + 0.5, 0, 1))


def _tinted(tone: Field, shares: Color = (1.0, 1.0, 1.0)) -> Field:
    return np.asarray(tone[..., None] * np.array(shares, np.float32))


class _Blocks(NamedTuple):
    x: Field  # from the middle of the block that the pixel is in
    y: Field
    joint: Field  # the distance to the block's edge
    luck: Field  # three random numbers for the block


def _blocks(columns: int, rows: int, seed: int, stagger: float = 0.0, x: Field = _X, y: Field = _Y) -> _Blocks:
    row = np.floor(y * rows)
    along = x * columns + stagger * (row % rows)
    column = np.floor(along)
    dx, dy = (along - column - 0.5) / columns, (y * rows - row - 0.5) / rows
    luck = _random(seed, rows, columns, 3)[row.astype(int) % rows, column.astype(int) % columns]
    return _Blocks(dx, dy, np.minimum(0.5 / columns - abs(dx), 0.5 / rows - abs(dy)), np.moveaxis(luck, -1, 0))


def _specks(count: int, seed: int, radius: float, share: float = 0.5) -> Field:
    cell = _blocks(count, count, seed, 0.5)
    dx, dy = cell.x - 0.3 / count * cell.luck[0], cell.y - 0.3 / count * cell.luck[1]
    return np.asarray(_within(np.hypot(dx, dy), radius) * (cell.luck[2] < 2 * share - 1))


def _cobbles(count: int, seed: int) -> tuple[Field, Field]:
    """For irregular slabs: the distance to the nearest joint, and a random number for the slab."""
    seeds, cell = _random(seed, 3, count, count), (_Y[:, 0] * count).astype(int)
    nearest = second = luck = np.full((SIDE, SIDE), 9, np.float32)
    for right, up in product((-1, 0, 1), repeat=2):
        dx, dy, own = np.roll(seeds, (-up, -right), (1, 2))[:, cell][:, :, cell]
        dx, dy = right + 0.5 + 0.36 * dx - _X * count % 1, up + 0.5 + 0.36 * dy - _Y * count % 1
        distance = np.sqrt(dx * dx + dy * dy)
        luck = np.where(distance < nearest, own, luck)
        nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    return (second - nearest) / (2 * count), luck


def _patches(field: Field, level: float) -> Field:
    return np.asarray(np.clip((field - level) * 22, 0, 1))


def _grass() -> Field:
    ragged = _noise(5, 5, 1) + 0.4 * _noise(13, 13, 2) + 0.17 * _noise(64, 64, 3)
    tuft = _blocks(14, 14, 4, 0.5)
    dx, dy = tuft.x - 0.02 * tuft.luck[0], tuft.y - 0.02 * tuft.luck[1]
    blades = np.minimum(abs(abs(dx) - 0.005 - 0.35 * dy), abs(dx))
    tufts = _within(blades, 0.0011) * _within(abs(dy) + 0.3 * abs(dx), 0.007) * (tuft.luck[2] < -0.1)
    sunny = 0.085 * _patches(ragged, 0.22) + 0.14 * _specks(20, 5, 0.003, 0.3)
    return _tinted(sunny, _WARM) - _tinted(0.075 * _patches(-ragged, 0.3) + 0.13 * tufts, _COOL)


def _strata() -> Field:
    """Beds of uneven thickness, each with a lit upper edge, and broken here and there by an upright crack."""
    height = _Y + 0.024 * _noise(4, 4, 1) + 0.007 * _noise(13, 9, 2) + 0.002 * _noise(40, 20, 8)
    height = height + 0.021 * np.sin(3 * tau * height) + 0.011 * np.sin(7 * tau * height + 1)
    beds, slabs = _blocks(1, 12, 3, y=height), _blocks(4, 12, 4, 0.37, _X + 0.014 * _noise(9, 36, 5), height)
    below_top, worn = 0.5 / 12 - beds.y, np.clip(0.75 + _noise(7, 20, 6), 0, 1)
    cracks = _within(0.5 / 4 - abs(slabs.x), 0.0014) * (slabs.luck[1] * slabs.x > 0.02)
    relief = 0.1 * _within(below_top, 0.007) - 0.19 * _within(1 / 12 - below_top, 0.0045)
    tone = 0.1 * beds.luck[0] + 0.035 * slabs.luck[0] + worn * relief - 0.13 * cracks + 0.014 * _noise(10, 90, 7)
    return _tinted(tone, (1.0, 1.05, 0.9)) + _tinted(0.02 * beds.luck[1], (1.0, 0.0, -1.0))


def _bedrock() -> Field:
    joint, luck = _cobbles(5, 1)
    cracks = _within(joint, 0.0018 * (0.5 + _noise(8, 8, 2)))
    return _tinted(
        0.035 * luck - 0.16 * cracks + 0.035 * _patches(_noise(14, 14, 3), 0.3) - 0.1 * _specks(16, 4, 0.003)
    )


def _sand() -> Field:
    wave = (14 * _Y + 2 * _X + 0.8 * _noise(5, 4, 1) + 0.2 * _noise(14, 10, 2)) % 1
    ripples = (np.minimum(wave / 0.8, (1 - wave) / 0.2) - 0.5) * np.clip(0.6 + _noise(4, 4, 3), 0, 1)
    return _tinted(0.085 * ripples + 0.02 * _noise(6, 6, 4) - 0.1 * _specks(18, 5, 0.0028, 0.3), (0.75, 1.0, 1.2))


def _snow() -> Field:
    drifts = _noise(5, 12, 1) + 0.3 * _noise(12, 18, 2)
    hollows = 0.04 * _patches(drifts, 0.15) * np.clip(1.3 - 2.2 * drifts, 0, 1) + 0.025 * (1 + _noise(8, 8, 3))
    return _tinted(0.12 * _specks(26, 4, 0.002, 0.45)) - _tinted(hollows, (1.3, 0.9, 0.15))


def _planks() -> Field:
    plank = _blocks(1, 12, 1, 0.42)
    figure = np.sin(tau * (60 * _Y + 1.1 * _noise(4, 24, 2) + 3 * plank.luck[1]))
    nails = _within(np.hypot(0.48 - abs(plank.x), abs(plank.y) - 0.02), 0.004)
    relief = 0.06 * _within(0.5 / 12 - plank.y, 0.008) - 0.34 * _within(plank.joint, 0.0028) - 0.3 * nails
    return _tinted(0.075 * plank.luck[0] - 0.055 * _patches(figure, 0.55) + relief, (0.9, 1.0, 1.05))


def _boards() -> Field:
    return _planks().swapaxes(0, 1)


def _bricks() -> Field:
    brick = _blocks(6, 14, 1, 0.5)
    mortar = _within(brick.joint, 0.004)
    tone = 0.055 * brick.luck[0] + 0.1 * (brick.luck[1] > 0.85) - 0.1 * (brick.luck[1] < -0.85)
    tone = tone + 0.07 * _within(0.5 / 14 - brick.y, 0.011) + 0.025 * _noise(4, 4, 2)
    return _tinted(tone * (1 - mortar)) - _tinted(0.2 * mortar, (1.1, 0.95, 0.75))


def _tiles() -> Field:
    tile = _blocks(4, 4, 1)
    corner = 0.25 - abs(tile.x) - abs(tile.y)
    inset = _within(corner, 0.036)
    grout = np.maximum(_within(tile.joint, 0.002) * (1 - inset), _within(abs(corner - 0.036), 0.0028))
    tone = (0.022 * tile.luck[0] + 0.035 * _within(tile.joint, 0.011)) * (1 - inset)
    return _tinted(tone - 0.13 * grout) - _tinted(0.17 * inset, (1.2, 1.0, 0.5))


def _plates() -> Field:
    plate = _blocks(2, 4, 1, 0.5)
    dx, dy = (plate.x * 12 % 1 - 0.5) / 12, plate.y - np.sign(plate.y) * 0.1
    rivets = 0.17 * _within(np.hypot(dx, dy), 0.007) - 0.2 * _within(np.hypot(dx, dy + 0.003), 0.009)
    sheen = 0.3 * plate.y + 0.02 * _noise(3, 110, 2) + 0.035 * plate.luck[0]
    relief = 0.09 * _within(plate.joint, 0.008) - 0.36 * _within(plate.joint, 0.0028)
    return _tinted(sheen + relief + rivets + 0.13 * _within(np.hypot(dx, dy - 0.001), 0.005))


def _ashlar() -> Field:
    block = _blocks(5, 10, 1, 0.4, _X + 0.002 * _noise(20, 20, 2), _Y + 0.0015 * _noise(24, 12, 3))
    relief = 0.05 * _within(0.05 - block.y, 0.009) - 0.17 * _within(block.joint, 0.002)
    tone = 0.045 * block.luck[0] + relief - 0.03 * _patches(_noise(22, 30, 4), 0.45)
    return _tinted(tone, (1.05, 1.0, 0.85)) + _tinted(0.012 * block.luck[1], (1.0, 0.0, -1.0))


def _flagstones() -> Field:
    joint, luck = _cobbles(8, 5)
    return _tinted(0.04 * luck + 0.025 * _within(joint, 0.007) - 0.17 * _within(joint, 0.0024), (1.05, 1.0, 0.9))


def _plaster() -> Field:
    return _tinted(0.012 * _noise(6, 6, 1) - 0.018 * _patches(_noise(9, 14, 2) + 0.3 * _noise(40, 40, 3), 0.4))


def _leaves() -> Field:
    """Rows of scallops, each of which shades the row below."""
    leaf = _blocks(10, 10, 1, 0.5)
    hem = leaf.y + 0.045 - 22 * leaf.x * leaf.x
    over = _within(-hem, 0)
    return _tinted(over * (0.05 * leaf.luck[0] + 0.07 - 1.3 * hem) - 0.11 * (1 - over), (1.3, 1.0, 0.5))


def _waves() -> Field:
    """Three heights of the water, one in each channel."""
    return np.dstack(
        [0.34 * _noise(20, 44, seed) + 0.16 * _noise(50, 90, seed + 3) + 0.12 * _noise(5, 6, 9) for seed in range(3)]
    )


def _streaks() -> Field:
    return np.dstack([0.1 + 0.5 * _noise(44, 5, 1) + 0.25 * _noise(70, 14, seed) for seed in range(3)])


WAVES, FALLING_WATER = Grain(_waves, 46), Grain(_streaks, 7)


def _all_over(color: str, draw: Callable[[], Field], metres: float, *, spills: bool = False) -> Stuff:
    return Stuff(color_of(color), Grain(draw, metres), Grain(draw, metres), spills)


STUFFS = {
    "grass": _all_over("#8cc765", _grass, 10, spills=True),
    "rock": Stuff(color_of("#b39a8c"), Grain(_strata, 14), Grain(_bedrock, 10)),
    "sand": _all_over("#efd29c", _sand, 8, spills=True),
    "snow": _all_over("#f3f6ff", _snow, 8, spills=True),
    "wood": Stuff(color_of("#b9835a"), Grain(_boards, 4), Grain(_planks, 4)),
    "brick": _all_over("#c4705a", _bricks, 4),
    "tile": _all_over("#e9e2d6", _tiles, 4),
    "metal": _all_over("#9aa3b8", _plates, 4),
    "stone": Stuff(color_of("#d9d0c3"), Grain(_ashlar, 8), Grain(_flagstones, 8)),
    "plaster": _all_over("#f6ecd9", _plaster, 4),
    "leaves": _all_over("#4f9d5b", _leaves, 4),
}
"""By the names in `finish.MATERIALS`."""


@cache
def picture_of(grain: Grain) -> NDArray[np.uint8]:
    """RGBA from the bottom row up, in which 128 changes nothing. Alpha is the wavy hem of what spills over a wall."""
    lobes = 2 * round(0.7 * grain.metres)
    hem = 0.3 * abs(np.sin(tau / 2 * lobes * _X + 1.5 * _noise(lobes, 1, 1))) + 0.35 * _noise(lobes // 2, 1, 2) + 0.35
    channels = np.dstack([np.broadcast_to(0.5 + grain.draw() / 2, (SIDE, SIDE, 3)), hem])
    return np.asarray(channels.clip(0, 1) * 255 + 0.5, np.uint8)
