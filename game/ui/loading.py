"""The card that stands in the window while a level is being built."""

from __future__ import annotations

from ..view.geometry import Node
from .canvas import ACCENT, DARK, DIM, TEXT, Canvas, Screen

_PEAKS = ((-62, 74, (0.42, 0.44, 0.68)), (66, 92, (0.5, 0.54, 0.8)), (0, 132, (0.97, 0.94, 0.88)))  # x, size, colour


class LoadingCard:
    def __init__(self, parent: Node) -> None:
        self._parent, self._canvas = parent, Canvas(parent)
        self.shown = False

    def draw(self, screen: Screen, title: str) -> None:
        canvas, self.shown = self._canvas, True
        canvas.root.reparent_to(self._parent)  # to draw it last
        canvas.clear(screen)
        x, y = canvas.width / 2, canvas.height / 2 - 20
        canvas.box(0, 0, canvas.width + 1, canvas.height + 1, DARK, 0)
        for offset, size, tint in _PEAKS:
            canvas.diamond(x + offset, y, size, tint)
        canvas.box(0, y, canvas.width + 1, canvas.height, DARK, 0)
        canvas.diamond(x, y - 116, 18, ACCENT)
        canvas.text(x, y + 46, canvas.fitted(title.upper(), 52, 800, heavy=True), 52, TEXT, "center", heavy=True)
        canvas.text(x, y + 98, "Loading…", 22, DIM, "center")

    def hide(self) -> None:
        if self.shown:
            self.shown = False
            self._canvas.clear()
