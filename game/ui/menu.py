"""A list of buttons, sliders and choices, for the mouse, the keyboard or a gamepad."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from controller import About
from controller.easing import clamp

from .canvas import ACCENT, DARK, DIM, ERROR, FAINT, TEXT, WARNING, Canvas

_STEP = 0.04


@dataclass
class Item:
    """A button, unless it has `about`: then it is a slider or a choice, and `act` gets the new value."""

    label: str
    act: Callable[..., object]
    detail: str = ""
    value: Any = None
    about: About | None = None
    usual: Any = None  # what a reset goes back to, and what a long slider is centred on
    resettable: bool = False
    warns: bool = False  # Its detail or value is drawn as a warning.
    type_in: Callable[[], object] | None = None  # asks for a slider's exact value

    @property
    def slides(self) -> bool:
        return self.about is not None and self.about.low < self.about.high

    @property
    def _is_whole(self) -> bool:
        """Whether it is a count, which a config file accepts only as a whole number."""
        return type(self.usual) is int

    def _scale(self) -> tuple[float, float, float]:
        """A range such as 0.1 to 10,000 is bent, so that half to twice the usual value gets the middle third."""
        low, high = (self.about.low, self.about.high) if self.about else (0.0, 1.0)
        usual = max(self.usual - low, 0.0) or min(1.0, (high - low) / 2)
        return low, high, max(1.0, (high - low) / usual - 1)

    @property
    def share(self) -> float:
        low, high, bend = self._scale()
        part = clamp((self.value - low) / (high - low))
        return bend * part / (1 + (bend - 1) * part)

    def _value_at(self, share: float) -> float:
        low, high, bend = self._scale()
        return low + (high - low) * clamp(share) / (bend - (bend - 1) * clamp(share))

    def _set(self, value: float) -> None:
        low, high, _ = self._scale()
        value = clamp(round(float(f"{value:.3g}"), 2), low, high)
        if self._is_whole:
            value = round(value)
        if value != self.value:
            self.act(value)

    def slide_to(self, share: float) -> None:
        self._set(self._value_at(share))

    def nudge(self, way: int, step: float = _STEP) -> None:
        if self.slides:
            wanted = abs(self._value_at(self.share + way * step) - self.value)
            self._set(self.value + way * max(wanted, 1 if self._is_whole else 0.01, 0.01 * self.value))
        elif isinstance(self.value, bool):
            self.act(not self.value)
        elif self.about:
            choices = self.about.choices
            self.act(choices[(choices.index(self.value) + way) % len(choices)] if self.value in choices else choices[0])

    @property
    def shown(self) -> str:
        if isinstance(self.value, bool):
            return "On" if self.value else "Off"
        return (
            f"{self.value:g} {self.about.unit}".strip().replace(" °", "°")
            if self.about and self.slides
            else str(self.value).replace("_", " ").capitalize()
        )


@dataclass
class Menu:
    """A column of items. They are made anew for each drawing, so they always show the values in force."""

    make_items: Callable[[], Sequence[Item]]
    focus: int = 0
    _items: Sequence[Item] = ()
    frame: tuple[float, float, float, float] = (0, 0, 0, 1)  # left, top, width and a row's height
    _dragged: int | None = None

    @property
    def focused(self) -> Item:
        self._items = self.make_items()
        self.focus = min(self.focus, len(self._items) - 1)
        return self._items[self.focus]

    def navigate(self, command: str) -> None:
        item = self.focused
        if command in ("up", "down"):
            self.focus = (self.focus + (1 if command == "down" else -1)) % len(self._items)
        elif item.about is None:
            if command == "accept":
                item.act()
        elif command in ("left", "right") or (command == "accept" and not item.slides):
            item.nudge(-1 if command == "left" else 1)
        elif command == "accept" and item.type_in:
            item.type_in()

    def _track(self) -> tuple[float, float]:
        left, _, width, _ = self.frame
        return left + 0.43 * width, 0.29 * width

    def row_at(self, x: float, y: float) -> int | None:
        left, top, width, row = self.frame
        return int((y - top) // row) if left <= x < left + width and top <= y < top + row * len(self._items) else None

    def point(self, x: float, y: float) -> bool:
        """The mouse has moved. Returns whether that changed anything."""
        if self._dragged is not None:
            start, span = self._track()
            self.focused.slide_to((x - start) / span)
            return True
        row, before = self.row_at(x, y), self.focus
        self.focus = before if row is None else row
        return self.focus != before

    def press(self, x: float, y: float) -> bool:
        """Returns whether it hit an item."""
        if (row := self.row_at(x, y)) is None:
            return False
        self.focus, (start, span), (left, _, width, _) = row, self._track(), self.frame
        item = self.focused
        if item.resettable and x > left + width - 26:
            item.act(item.usual)
        elif not item.slides:
            self.navigate("left" if item.about and start - 12 < x < start + 30 else "accept")
        elif start - 12 < x < start + span + 12:
            self._dragged = row
            self.point(x, y)
        elif x > start:
            self.navigate("accept")
        return True

    def release(self) -> None:
        self._dragged = None

    def draw(self, canvas: Canvas, left: float, top: float, width: float, row: float) -> float:
        """Returns where it ends."""
        self.frame = (left, top, width, row)
        self._items = self.make_items()
        self.focus = min(self.focus, len(self._items) - 1)
        for index, item in enumerate(self._items):
            self._draw_row(canvas, item, top + (index + 0.5) * row, focused=index == self.focus)
        return top + row * len(self._items)

    def _draw_row(self, canvas: Canvas, item: Item, y: float, *, focused: bool) -> None:
        (left, _, width, row), (start, span) = self.frame, self._track()
        size, right = max(16.5, 0.5 * row), left + width - (28 if item.resettable else 14)
        lit = focused and item.about is None  # A focused button is filled, so its text is dark.
        if lit:
            ink, detail_ink = DARK, ERROR if item.warns else DARK
        else:
            ink, detail_ink = (WARNING, WARNING) if item.warns else (TEXT, DIM)
        if focused:
            canvas.box(left, y - row / 2 + 1, width, row - 2, ACCENT if lit else FAINT)
        canvas.text(left + 14, y, canvas.fitted(item.label, size, (0.5 if item.detail else 0.9) * width), size, ink)
        if item.detail:
            canvas.text(right, y, item.detail, 0.8 * size, detail_ink, "right")
        if item.slides:
            canvas.box(start, y - 2, span, 4, FAINT)
            canvas.box(start, y - 2, span * item.share, 4, ACCENT)
            canvas.box(start + span * item.share - 7, y - 7, 14, 14, ACCENT if focused else TEXT)
            canvas.text(right, y, item.shown, 0.86 * size, ink, "right")
        elif item.about:
            canvas.text((start + right) / 2, y, item.shown, size, ACCENT if focused else TEXT, "center")
            canvas.text(start, y - 1, "‹", 1.3 * size, DIM)
            canvas.text(right, y - 1, "›", 1.3 * size, DIM, "right")
        if item.resettable and item.value != item.usual:
            canvas.box(right + 6, y - 9, 18, 18, ACCENT, 9)
            canvas.text(right + 15, y - 0.5, "×", 17, DARK, "center")
