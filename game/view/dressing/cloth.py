"""Flags, banners and bunting."""

# ruff: noqa: RUF005  Adding a tuple to an array moves its points.
from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

import numpy as np

from ...level.arrays import Array
from ...level.finish import color_of
from .kit import IRON, PALE, WOOD, Kind, Kit, Layer, quads, sway

_TRIM = color_of("#ffd98a")
_FESTIVE = [color_of(code) for code in ("#5aa9ff", "#ffd98a", "#7ed07a")]
_SAG = 0.07  # of a line, over its length
_MOST_ON_A_LINE = 120


def _flag(kit: Kit) -> None:
    """A long streamer, so that nobody takes it for a checkpoint's pennant."""
    kit.rod((0, 0, 0), (0, 0, 4.2), 0.06, WOOD)
    kit.lump((0, 0, 4.25), (0.12, 0.12, 0.12), _TRIM, 0.3)
    out = np.linspace(0, 2.6, 7)
    for color, band in ((kit.color, (-0.34, -0.08)), (PALE, (-0.08, 0.08)), (kit.color, (0.08, 0.34))):
        rows = kit.sheet(quads([[(x, 0, 3.75 + z * (1 - x / 3.6) - 0.03 * x * x) for z in band] for x in out]), color)
        sway(rows, 0.13 * rows["vertex"][:, 0], (0, 1, 0.35), 0.9, rows["vertex"][:, 0] / 2.2)


def _banner(kit: Kit) -> None:
    """It hangs from the origin, just in front of a wall."""
    kit.rod((-0.85, -0.2, 0), (0.85, -0.2, 0), 0.05, WOOD)
    drops = np.linspace(0, 1, 5)
    for color, band in ((_TRIM, (-0.7, -0.58)), (kit.color, (-0.58, 0, 0.58)), (_TRIM, (0.58, 0.7))):
        kit.sheet(quads([[(x, -0.2, -drop * (3 - 0.7 * abs(x))) for x in band] for drop in drops]), color)
    kit.sheet(quads([[(0, -0.26, -0.75), (0.34, -0.26, -1.2)], [(-0.34, -0.26, -1.2), (0, -0.26, -1.65)]]), PALE)
    for _, rows in kit.pieces[1:]:
        sway(rows, -0.045 * rows["vertex"][:, 2], (0.5, 1, 0), 2.6, -rows["vertex"][:, 2] / 7)


def line(kit: Kit, spacing: float) -> Iterator[tuple[Array, Array]]:
    """Hang a cord along the span, and give the ends of each stretch of it."""
    long = float(np.linalg.norm(kit.span))
    shares = np.linspace(0, 1, min(_MOST_ON_A_LINE, ceil(long / spacing)) + 1)
    points = np.outer(shares, kit.span) - np.outer(4 * shares * (1 - shares), (0, 0, _SAG * long))
    kit.sheet(quads(np.stack([points, points + (0.012, 0.012, 0.035)])), IRON, 0.0)
    return pairwise(points)


def _bunting(kit: Kit) -> None:
    colors = [kit.color, PALE, *_FESTIVE]
    across = np.cross(kit.span, (0, 0, 1)) / np.linalg.norm(kit.span)
    for number, (start, end) in enumerate(line(kit, 0.75)):
        corners = np.array([(0.9, 0.1), (0.1, 0.9), (0.5, 0.5)]) @ (start, end) - np.outer((0, 0, 0.6), (0, 0, 1))
        rows = kit.sheet(corners, colors[number % len(colors)], 0.45)
        sway(rows, 0.2 * np.isclose(rows["vertex"], corners[2]).all(1), across, 1.3, 0.13 * number)


KINDS = {
    "flag": Kind(_flag, "#5a7fd6", Layer.AIRY),
    "banner": Kind(_banner, "#4f6fc4"),
    "bunting": Kind(_bunting, "#f0705a", Layer.AIRY),
}
