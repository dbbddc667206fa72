"""A running jump seen from the side, with a scale, for one feel over another."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, floor, log10

from ..config.schema import Feel
from ..sim.reach import distance_flown, jump_arc, top_speed
from .canvas import DIM, FAINT, PANEL, Canvas, Tint

HEIGHT = 170
_MOST_MARKS = 6


def _grid_step(span: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that needs only a few marks."""
    power = 10.0 ** floor(log10(span / _MOST_MARKS))
    return next(factor * power for factor in (1, 2, 5, 10) if span / (factor * power) <= _MOST_MARKS)


def draw_jumps(canvas: Canvas, left: float, top: float, width: float, feels: Sequence[tuple[str, Feel, Tint]]) -> None:
    """Each feel comes with its name and colour, and the last is drawn on top. Both axes have the same scale."""
    arcs = [
        [(distance_flown(feel, speed, seconds), height) for seconds, height in jump_arc(feel, tap=False, speed=speed)]
        for feel, speed in ((feel, top_speed(feel, sprint=False)) for _, feel, _ in feels)
    ]
    across, up = width - 52, HEIGHT - 62
    longest, highest = (max(0.1, *(point[axis] for arc in arcs for point in arc)) for axis in (0, 1))
    metres = 1.05 * max(longest, highest * across / up)  # across the plot
    step, zoom, x0, y0 = _grid_step(metres), across / metres, left + 36, top + HEIGHT - 26
    canvas.box(left, top, width, HEIGHT, PANEL, 16)
    canvas.text(left + 12, top + 20, "Jump, in m", 15, DIM)
    for mark in range(ceil(metres / step)):
        canvas.box(x0 + mark * step * zoom, y0 - up, 1, up, FAINT, 0)
        canvas.text(x0 + mark * step * zoom, y0 + 12, f"{mark * step:g}", 13, DIM, "center")
        if mark * step * zoom <= up:
            canvas.box(x0, y0 - mark * step * zoom, across, 1, FAINT, 0)
            canvas.text(x0 - 6, y0 - mark * step * zoom, f"{mark * step:g}" if mark else "", 13, DIM, "right")
    for (name, _, tint), arc in zip(feels, arcs, strict=True):
        canvas.line([(x0 + x * zoom, y0 - z * zoom) for x, z in arc], tint)
        canvas.text(left + width - (52 if name == "A" else 28), top + 20, name, 17, tint, heavy=True)
