"""A page that asks for a name or a number."""

from __future__ import annotations

from collections.abc import Callable

from .canvas import ACCENT, DIM, FAINT, WARNING, Canvas
from .menu import Item, Menu
from .screens import Page

_WIDTH, _LONGEST = 460, 28


class TextEntry:
    """`check` returns what is wrong with a text, or nothing. `accept` gets the text once the page has closed."""

    def __init__(
        self,
        title: str,
        note: str,
        text: str,
        check: Callable[[str], str],
        accept: Callable[[str], object],
        close: Callable[[], None],
    ) -> None:
        self._note, self._text, self._check, self._accept, self._close = note, text, check, accept, close
        self._problem = ""
        self._untouched = True  # The first key replaces the text that was offered.
        items = [Item("OK", self._submit), Item("Cancel", close, beside=True)]
        self.page = Page(title, Menu(lambda: items), _WIDTH, 42, self._draw, 104, on_type=self._type)

    def _type(self, character: str) -> None:
        """A backspace is "\\b"."""
        if self._untouched and character == " ":  # It may be the press that opened the page.
            return
        text, self._untouched = "" if self._untouched else self._text, False
        self._text = text[:-1] if character == "\b" else (text + character)[:_LONGEST]

    def _submit(self) -> None:
        if not (problem := self._check(text := self._text.strip())):
            self._close()
            self._accept(text)
        self._problem = problem

    def _draw(self, canvas: Canvas, left: float, top: float) -> None:
        middle = left + _WIDTH / 2
        canvas.box(left, top, _WIDTH, 52, FAINT, 10)
        canvas.text(
            middle, top + 26, self._text + "_" * (not self._untouched), 28, DIM if self._untouched else ACCENT, "center"
        )
        note = canvas.fitted(self._problem or self._note, 16, _WIDTH)
        canvas.text(middle, top + 76, note, 16, WARNING if self._problem else DIM, "center")
