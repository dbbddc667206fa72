"""A page that asks for a name or a number."""

from __future__ import annotations

from collections.abc import Callable

from .canvas import ACCENT, DIM, FAINT, WARNING, Canvas
from .menu import Item, Menu
from .screens import Page

_WIDTH, _LONGEST = 460, 24


class TextEntry:
    """`accept` gets the text, and returns what is wrong with it, or nothing."""

    def __init__(
        self, title: str, note: str, text: str, accept: Callable[[str], str], close: Callable[[], None]
    ) -> None:
        self._note, self._text, self._accept, self._close = note, text, accept, close
        self._problem = ""
        self._untouched = True  # The first key replaces the text that was offered.
        items = [Item("OK", self._submit), Item("Cancel", close)]
        self.page = Page(title, Menu(lambda: items), _WIDTH, 42, self._draw, 104, on_type=self._type)

    def _type(self, character: str) -> None:
        """A backspace is "\\b"."""
        text, self._untouched = "" if self._untouched else self._text, False
        self._text = text[:-1] if character == "\b" else (text + character)[:_LONGEST]

    def _submit(self) -> None:
        self._problem = self._accept(self._text)
        if not self._problem:
            self._close()

    def _draw(self, canvas: Canvas, left: float, top: float) -> None:
        middle = left + _WIDTH / 2
        canvas.box(left, top, _WIDTH, 52, FAINT, 10)
        canvas.text(
            middle, top + 26, self._text + "_" * (not self._untouched), 28, DIM if self._untouched else ACCENT, "center"
        )
        note = canvas.fitted(self._problem or self._note, 16, _WIDTH)
        canvas.text(middle, top + 76, note, 16, WARNING if self._problem else DIM, "center")
