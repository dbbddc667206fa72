"""The HUD's share of a level's logic: the keys that are held, and the timers that are running."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from panda3d.core import TextNode

from ..view.geometry import Node
from ..view.palette import rgba
from .canvas import DARK, FAINT, GLASS, PANEL, TEXT, WARNING, Canvas, Screen, Tint

_MOST_KEYS, _MOST_TIMERS = 6, 3
_KEYS_TOP, _TIMERS_TOP, _BAR = 68, 16, 150
_HURRY = 0.25  # With less than this share of its time left, a timer's figure turns red.


class HeldKey(NamedTuple):
    label: str
    tint: Tint


class Countdown(NamedTuple):
    tint: Tint
    left: float  # seconds
    whole: float


class Gauges:
    def __init__(self, parent: Node) -> None:
        self._canvas = Canvas(parent)
        self._drawn: object = None
        self._timers: list[tuple[Node, TextNode]] = []

    def update(self, screen: Screen, keys: Sequence[HeldKey], timers: Sequence[Countdown]) -> None:
        timers = sorted(timers, key=lambda timer: timer.left)[:_MOST_TIMERS]
        if (drawn := (screen, keys, [timer.tint for timer in timers])) != self._drawn:
            self._drawn = drawn
            self._canvas.clear(screen)
            self._draw_keys(keys)
            self._timers = [self._draw_timer(_TIMERS_TOP + 44 * n, timer.tint) for n, timer in enumerate(timers)]
        for (bar, words), (_, left, whole) in zip(self._timers, timers, strict=True):
            bar.set_sx(max(0.01, left / whole))
            words.set_wtext(f"{left:.1f}" if left < 100 else f"{left:.0f}")
            words.set_text_color(rgba(WARNING if left < _HURRY * whole else TEXT))

    def _draw_keys(self, keys: Sequence[HeldKey]) -> None:
        canvas, x, y = self._canvas, 16.0, _KEYS_TOP + 18
        for label, tint in keys[-_MOST_KEYS:]:
            label = canvas.fitted(label, 17, 220 if len(keys) < 3 else 80)
            width = canvas.measure(label, 17)[0] + 62
            canvas.box(x, y - 18, width, 36, GLASS, 18)
            for left, top, across, down, radius in (
                (10, -8, 16, 16, 8),
                (22, -2, 20, 5, 2),
                (31, 0, 4, 8, 1),
                (38, 0, 4, 8, 1),
            ):
                canvas.box(x + left, y + top, across, down, tint, radius)
            canvas.box(x + 15, y - 3, 6, 6, DARK, 3)
            canvas.text(x + 49, y, label, 17)
            x += width + 6

    def _draw_timer(self, top: float, tint: Tint) -> tuple[Node, TextNode]:
        canvas, left = self._canvas, (self._canvas.width - _BAR) / 2 + 28
        canvas.box(left - 72, top, _BAR + 88, 38, PANEL, 19)
        canvas.box(left, top + 14, _BAR, 10, FAINT, 5)
        with canvas.group() as bar:
            canvas.box(0, top + 14, _BAR, 10, tint, 5)
        bar.set_x(round(left * canvas.zoom))
        return bar, canvas.changing_text(left - 10, top + 19, 24, TEXT, "right", heavy=True)
