"""The words of the ending: captions between two black bars, and then the page that sums the journey up."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from controller.easing import smooth

from ..view.geometry import Node
from ..view.trophies import Course
from .canvas import ACCENT, DARK, DIM, MEDALS, TEXT, Canvas, Screen, clock_text
from .menu import Item, Menu
from .screens import Page

_BAR, _FADE = 84, 0.45
_WIDTH, _LINE = 440, 28


class Caption(NamedTuple):
    start: float  # seconds into the ending
    end: float
    heading: str
    text: str = ""


class Captions:
    def __init__(self, parent: Node) -> None:
        self._bars, self._words = Canvas(parent), Canvas(parent)
        self._drawn: tuple[Screen, Caption | None] | None = None

    def update(self, screen: Screen, captions: Sequence[Caption], seconds: float | None) -> None:
        """The bars stay for as long as there are captions to come."""
        bars, words = self._bars, self._words
        for canvas in (bars, words):
            canvas.show(seconds is not None)
        if seconds is None:
            return
        caption = next((caption for caption in captions if caption.start <= seconds < caption.end), None)
        if (screen, caption) != self._drawn:
            self._drawn = screen, caption
            for canvas in (bars, words):
                canvas.clear(screen)
            bars.box(0, 0, bars.width + 1, _BAR / 2, DARK, 0)
            bars.box(0, bars.height - _BAR, bars.width + 1, _BAR + 1, DARK, 0)
            if caption:
                y = words.height - _BAR / 2 - 14 * bool(caption.text)
                words.text(words.width / 2, y, caption.heading, 30, ACCENT, "center", heavy=True)
                words.text(words.width / 2, y + 32, caption.text, 19, TEXT, "center")
        bars.root.set_alpha_scale(smooth(min(seconds, captions[-1].end - seconds) / (2 * _FADE)))
        if caption:
            words.root.set_alpha_scale(smooth(min(seconds - caption.start, caption.end - seconds) / _FADE))


def ending_page(courses: Sequence[Course], totals: str, items: Sequence[Item]) -> Page:
    def body(canvas: Canvas, left: float, top: float) -> None:
        for index, course in enumerate(courses):
            y = top + 10 + _LINE * index
            canvas.diamond(left + 24, y, 13, MEDALS.get(course.medal, DIM))
            canvas.text(left + 44, y, canvas.fitted(course.title, 19, 130), 19)
            canvas.text(left + _WIDTH - 14, y, canvas.fitted(course.caption, 17, 250), 17, DIM, "right")
        y = top + 22 + _LINE * len(courses)
        canvas.text(
            left + _WIDTH / 2,
            y,
            f"All courses in {clock_text(sum(c.seconds for c in courses))}",
            24,
            ACCENT,
            "center",
            heavy=True,
        )
        canvas.text(left + _WIDTH / 2, y + 30, totals, 18, TEXT, "center")

    return Page("The end", Menu(lambda: items), _WIDTH, 40, body, _LINE * len(courses) + 78, aside=True)
