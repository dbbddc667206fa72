"""Plants, and the other things that lie or grow about."""

# ruff: noqa: RUF005  Adding a tuple to an array moves its points.
from __future__ import annotations

from math import ceil, tau

import numpy as np

from controller.vec import Z, direction

from ...level.finish import color_of
from ...level.tessellate import lathe
from ..geometry import Rows
from .kit import PALE, Kind, Kit, Layer, circle, quads, shade, sway

_BREEZE = (0.8, 0.6, 0.0)
_STEM, _POLLEN, _CATTAIL = color_of("#5fa552"), color_of("#ffc93f"), color_of("#7d5544")


def _rooted(rows: Rows, give: float = 0.3) -> Rows:
    """It is lit as the ground is, sways more the higher it is, and leans away from the player's feet."""
    heights = rows["vertex"][:, 2]
    rows["normal"], rows["root"][:, 3] = Z, heights.clip(0, 0.6)
    return sway(rows, heights, np.multiply(_BREEZE, give), 2.3, 0.3 * rows["vertex"][:, 0])


def _blades(kit: Kit, count: int, spread: float, tall: float, color: tuple[float, ...]) -> None:
    blades = []
    for _ in range(count):
        foot, side = kit.jitter(spread), np.multiply(direction(kit.random.uniform(0, 360)), 0.055)
        blades.append(
            (foot - side, foot + side, 1.7 * foot + kit.jitter(0.06) + (0, 0, tall * kit.random.uniform(0.6, 1)))
        )
    _rooted(shade(kit.add(blades, color), np.tile((0.8, 0.8, 1.14), count)))


def _grass(kit: Kit) -> None:
    _blades(kit, 6, 0.15, 0.42, kit.color)


def _flowers(kit: Kit) -> None:
    for _ in range(2):
        foot = kit.jitter(0.3)
        head, rim = foot + (0, 0, kit.random.uniform(0.22, 0.42)), circle(5)[:5]
        rim[:, 2] = rim @ kit.jitter(0.5)
        _rooted(kit.add([foot - (0.025, 0.025, 0), foot + (0.025, 0.025, 0), head], _STEM))
        _rooted(kit.add(head + 0.115 * rim[[(0, 1, 2), (0, 2, 3), (0, 3, 4)]], kit.color, 0.3))
        _rooted(kit.add(head + (0, 0, 0.015) + 0.055 * rim[[0, 2, 3]], PALE if kit.color[2] < 0.4 else _POLLEN, 0.3))


def _reeds(kit: Kit) -> None:
    _blades(kit, 7, 0.22, 1.5, kit.color)
    for _ in range(2):
        tip = kit.jitter(0.25) + (0, 0, kit.random.uniform(1.2, 1.6))
        _rooted(kit.add(np.array([(-0.03, 0, 0), (0.03, 0, 0), tip]), kit.color))
        _rooted(kit.rod(0.8 * tip, tip, 0.045, _CATTAIL, 3))


def _seaweed(kit: Kit) -> None:
    heights = np.linspace(0, 1, 5)
    for _ in range(3):
        side, bend = np.array(direction(kit.random.uniform(0, 360))), kit.random.uniform(0, tau)
        spine = np.outer(0.08 * np.sin(7 * heights + bend), side) + np.outer(heights * kit.random.uniform(0.7, 1.4), Z)
        widths = np.outer((0.03, 0.08, 0.08, 0.06, 0.005), side)
        rows = kit.add(quads([spine - widths, spine + widths]) + kit.jitter(0.2), kit.color)
        up = rows["vertex"][:, 2]
        sway(_rooted(shade(rows, 0.8 + 0.3 * up)), 0.16 * up, side, 3.6, 0.5 * up)


def _clump(kit: Kit, lumps: list[tuple[float, float, float]], give: float) -> None:
    """Each lump is how far out it is, how high, and its radius."""
    turn = kit.random.uniform(0, 360)
    for number, (out, up, radius) in enumerate(lumps):
        at = np.multiply(direction(turn + 137 * number), out) + (0, 0, up)
        rows = kit.lump(at, (radius, radius, 0.82 * radius), kit.color, 0.38, fine=radius > 0.9)
        rise = (rows["vertex"][:, 2] - up) / radius
        sway(
            shade(rows, 0.93 + 0.12 * rise + kit.random.uniform(-0.04, 0.04)),
            give * (1.3 + rise),
            _BREEZE,
            3.4,
            0.17 * number,
        )


def _bush(kit: Kit) -> None:
    _clump(kit, [(0.0, 0.4, 0.7), (0.6, 0.25, 0.5), (0.55, 0.2, 0.42)], 0.025)
    kit.shadow(2.1)


def _foliage(kit: Kit) -> None:
    _clump(kit, [(0.0, 1.3, 1.6), (1.4, 0.5, 1.15), (1.3, 0.7, 1.2), (1.4, 0.4, 1.05)], 0.06)


def _cactus(kit: Kit) -> None:
    def column(at: tuple[float, float, float], radius: float, tall: float) -> None:
        profile = [(0.8 * radius, 0.0), (radius, tall - radius), (0.6 * radius, tall - 0.25 * radius), (0.0, tall)]
        kit.lathe(profile, 6, kit.color, at)

    column((0, 0, 0), 0.24, 2.1)
    kit.shadow(1.0)
    for side in (-1, 1):
        elbow = (0.55 * side, 0.0, kit.random.uniform(0.7, 1.2))
        kit.rod((0, 0, elbow[2] - 0.1), np.add(elbow, (0.1 * side, 0, 0.06)), 0.14, kit.color, 5)
        column(elbow, 0.16, 0.75)
    kit.lump((0.05, 0, 2.12), (0.11, 0.11, 0.08), color_of("#ff8fb0"), 0.3)


def _pebbles(kit: Kit) -> None:
    for radius in (0.2, 0.11):
        kit.lathe([(radius, -0.02), (0.6 * radius, 0.55 * radius), (0, 0.65 * radius)], 5, kit.color, kit.jitter(0.3))


def _vines(kit: Kit) -> None:
    """Strands of leaves, which hang from the span."""
    count, way = ceil(np.linalg.norm(kit.span) / 0.55), kit.span / np.linalg.norm(kit.span)
    for number in range(count):
        top, leaves = kit.span * (number + 0.5) / count, []
        for leaf in range(kit.random.randint(2, 11)):  # They point to each side in turn, and shrink toward the tip.
            stalk, size = top + kit.jitter(0.05) - (0, 0, 0.22 * leaf), 0.42 - 0.018 * leaf
            lean = (-1) ** (leaf + number) * kit.random.uniform(0.3, 0.8)
            down, side = size * np.array([(lean, -1), (0.36, 0.36 * lean)]) @ (way, Z)
            out = kit.jitter(0.04)
            left, right = stalk + 0.4 * down - side + out, stalk + 0.4 * down + side - out
            leaves += [(stalk, left, right), (right, left, stalk + down)]
        rows = kit.sheet(leaves, np.multiply(kit.color, kit.random.uniform(0.8, 1.1)))
        drops = top[2] - rows["vertex"][:, 2]
        sway(shade(rows, 0.9 + 0.14 * drops), 0.04 * drops, way, 2.9, 0.1 * drops + number / tau)


def _icicles(kit: Kit) -> None:
    count = ceil(np.linalg.norm(kit.span) / 0.42)
    spike, icicles = lathe([(0.0, -1.0), (1.0, 0.0)], 3).points, []
    for number in range(count):
        long = kit.random.uniform(0.5, 1.1) ** 3 + 0.15
        at = kit.span * (number + kit.random.uniform(0.2, 0.8)) / count
        icicles.append(spike * (0.08 + 0.07 * long, 0.08 + 0.07 * long, long) + at)
    kit.add(icicles, kit.color, 0.45)


KINDS = {
    "grass": Kind(_grass, "#8cc765", Layer.SMALL, wild=True),
    "flowers": Kind(_flowers, "#fff6e6", Layer.SMALL, wild=True),
    "reeds": Kind(_reeds, "#79b35c", Layer.SMALL, wild=True),
    "seaweed": Kind(_seaweed, "#5fbf8b", Layer.SMALL, wild=True),
    "pebbles": Kind(_pebbles, "#b9aeb0", Layer.SMALL, wild=True),
    "bush": Kind(_bush, "#5fae5a", wild=True),
    "foliage": Kind(_foliage, "#6dba5c", wild=True),
    "cactus": Kind(_cactus, "#6fa86a", wild=True),
    "vines": Kind(_vines, "#5a9e4c", Layer.AIRY),
    "icicles": Kind(_icicles, "#cdeeff", Layer.AIRY),
}
