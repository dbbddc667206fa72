"""Lamps, fires and other things that shine."""

# ruff: noqa: RUF005  Adding a tuple to an array moves its points.
from __future__ import annotations

from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from controller.vec import ZERO, Z

from ...level.finish import color_of
from ...level.tessellate import lathe, rounded
from ..geometry import as_bytes
from .cloth import line
from .kit import IRON, PALE, Kind, Kit, Layer, circle, puff, quads, shade, spin, sway


def _lamp(kit: Kit) -> None:
    kit.lathe([(0.2, 0), (0.07, 0.4), (0.05, 2.4), (0.16, 2.5)], 4, IRON)
    kit.lathe([(0.16, 2.5), (0.27, 2.98)], 4, np.add(kit.color, PALE) / 2, glow=1.0)
    kit.lathe([(0.0, 2.98), (0.38, 2.98), (0.0, 3.3)], 4, IRON)
    kit.shine((0, 0, 2.75), 1.3)
    kit.glow((0, 0, 1.0), 4.2)


def _paper_lantern(kit: Kit, hook: ArrayLike, lag: float) -> None:
    paper = kit.lathe(
        [(0.1, -0.58), (0.23, -0.47), (0.26, -0.35), (0.23, -0.23), (0.1, -0.12)], 6, kit.color, hook, 1.0
    )
    belly = abs(paper["vertex"][:, 2:] - np.asarray(hook)[2] + 0.35) / 0.23
    paper["color"][:, :3] = as_bytes(kit.color ** (0.35 + 2.2 * belly**2))  # It is palest in front of its flame.
    caps = [kit.lathe([(0.0, low), (0.13, low), (0.0, low + 0.12)], 3, IRON, hook) for low in (-0.62, -0.13)]
    for rows in (paper, *caps):
        sway(rows, 0.12 * (np.asarray(hook)[2] - rows["vertex"][:, 2]), (0.8, 0.6, 0), 2.1, lag)
    kit.shine(np.subtract(hook, (0, 0, 0.36)), 0.75)


def _lantern(kit: Kit) -> None:
    """It hangs from the origin."""
    kit.rod(ZERO, (0, 0, -0.42), 0.02, IRON, 3)
    _paper_lantern(kit, (0, 0, -0.3), 0.0)
    kit.glow((0, 0, -0.9), 3.2)


def _lanterns(kit: Kit) -> None:
    for number, (start, end) in enumerate(line(kit, 1.7)):
        _paper_lantern(kit, (start + end) / 2 + (0, 0, 0.08), 0.2 * number)


def _fire(kit: Kit) -> None:
    """A brazier."""
    kit.lathe([(0.32, 0), (0.12, 0.25), (0.14, 0.6), (0.55, 0.95), (0.0, 0.9)], 6, IRON)
    for number in range(6):
        color = kit.color if number % 2 else color_of("#ffe58a")
        flame = kit.lathe([(0, 0.6), (0.32, 0.9), (0, 1.55)], 4, color, kit.jitter(0.17), 1.0)
        puff(flame, (0, 0, 0.75), 0.8, number / 6)
    kit.shine((0, 0, 1.3), 1.5)
    kit.glow((0, 0, 1.0), 4.2)


def _window(kit: Kit) -> None:
    """A lit, arched window with its sill at the origin, just in front of a wall."""
    half = np.array([(0.5, 0.0), (0.5, 1.25), (0.33, 1.62), (0.0, 1.78)])
    for grown, out, color, glow in ((0.13, 0.04, IRON, 0.0), (0.0, 0.07, kit.color, 1.0)):
        points = [[(side * x * (1 + 2 * grown), -out, z * (1 + grown) - grown) for x, z in half] for side in (-1, 1)]
        rows = kit.add(quads(points), color, glow)
        shade(rows, 1.05 - 0.13 * rows["vertex"][:, 2])
    for x, (low, high) in ((0.035, (0.0, 1.78)), (0.5, (1.02, 1.09))):
        kit.add(quads([[(side * x, -0.1, z) for z in (low, high)] for side in (-1, 1)]), IRON)


def _orb(kit: Kit) -> None:
    rows = kit.add(rounded(1.0, 0.0, 16).points, kit.color, 1.0)
    shade(rows, 0.95 + 0.07 * rows["vertex"][:, 2])
    kit.shine(ZERO, 3.0)


def _sun(kit: Kit) -> None:
    """An orb in a ring of rays, which turns."""
    _orb(kit)
    ray = lathe([(0.0, 1.1), (0.21, 1.15), (0.0, 1.75)], 5).points
    for x, z, _ in circle(12)[:12]:
        spin(kit.add(ray @ ((z, 0, -x), (0, 1, 0), (x, 0, z)), np.add(kit.color, PALE) / 2, 0.7), ZERO, (0, 1, 0), 45)


def _beacon(kit: Kit) -> None:
    """A lighthouse's two beams."""
    for side in (-1, 1):
        for across in ((0, 1, 0), Z):
            grid = [
                [(side * out, 0, 0) + np.multiply(across, k * (0.5 + 0.12 * out)) for k in (-1, 0, 1)]
                for out in (1, 34)
            ]
            rows = kit.add(quads(grid), kit.color, layer=Layer.LIGHT)
            rows["color"][:, 3] = as_bytes(0.5 * (np.linalg.norm(rows["vertex"], axis=1) < 1.01))
            rows["normal"] = 0
            spin(rows, ZERO, Z, 12)
    kit.shine(ZERO, 4.5)


def _aurora(kit: Kit) -> None:
    """A curtain that rises from the span."""
    long = float(np.linalg.norm(kit.span))
    across, count = np.cross(kit.span, Z) / long, min(48, ceil(long / 4))
    shares = np.linspace(0, 1, count + 1)
    hem = np.outer(shares, kit.span) + np.outer(9 * np.sin(11 * shares) + 5 * np.sin(23 * shares), across)
    tops = np.array([kit.random.uniform(24, 38) for _ in shares])
    grid = hem[:, None] + np.multiply.outer(np.outer(tops, (0, 0.12, 1)), Z)
    strengths = np.outer(np.sin(np.pi * shares) * tops / 70, (0, 1, 0))
    colors = np.dstack([np.broadcast_to((kit.color, kit.color, color_of("#9a6bff")), grid.shape), strengths])
    rows = kit.add(quads(grid), kit.color, layer=Layer.LIGHT)
    rows["color"], rows["normal"] = as_bytes(quads(colors).reshape(-1, 4)), 0
    sway(rows, np.full(len(rows), 3.0), across, 11, rows["vertex"] @ kit.span / long / 45)


KINDS = {
    "lamp": Kind(_lamp, "#ffd07a"),
    "lantern": Kind(_lantern, "#ffb866", Layer.AIRY),
    "lanterns": Kind(_lanterns, "#ffb866", Layer.AIRY),
    "fire": Kind(_fire, "#ff9440", Layer.AIRY),
    "window": Kind(_window, "#ffd98a", Layer.AIRY),
    "orb": Kind(_orb, "#ffe58a", Layer.AIRY),
    "sun": Kind(_sun, "#ffdb5c", Layer.AIRY),
    "beacon": Kind(_beacon, "#fff2b8", Layer.LIGHT),
    "aurora": Kind(_aurora, "#5cf0b8", Layer.LIGHT),
}
