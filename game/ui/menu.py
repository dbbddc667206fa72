"""A list of buttons, sliders and choices, for the mouse, the keyboard or a gamepad."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from controller import About
from controller.easing import clamp

from ..config.wording import value_text
from .canvas import ACCENT, DARK, DIM, ERROR, FAINT, TEXT, WARNING, Canvas, Tint

_STEP = 0.04
_WHEEL_STEP = 0.008  # One notch of the wheel moves a slider by this share of its length.
_HANDLE = 9  # A press this near to a slider's handle takes hold of it without moving it.
_FINE_DRAG = 12  # For each so many units that the pointer is above or below its row, a drag is that much finer.
_RESET_WIDTH, _SCROLL_BAR, _COLUMN = 26, 20, 118


@dataclass
class Item:
    """A button, unless it has `about`: then it is a slider or a choice, and `act` gets the new value."""

    label: str
    act: Callable[..., object]
    detail: str = ""
    value: Any = None
    about: About | None = None
    usual: Any = None  # what a long slider is centred on
    reset: Callable[[], object] | None = None  # for a value that has been changed: what its small button does
    type_in: Callable[[], object] | None = None  # asks for a slider's exact value
    help: str = ""  # in place of `about`'s
    text: str = ""  # in place of the value
    tag: str = ""  # a word or two after the label
    columns: Sequence[tuple[str, Tint]] = ()  # of a table, at the right
    warns: bool = False  # Its detail or value is drawn as a warning.
    dim: bool = False  # It has nothing to do, or its value only follows from another.
    tabs: bool = False  # for a choice: all of them are shown side by side
    plate: bool = False  # for a button: it is drawn as those are that share a line
    beside: bool = False  # for a button: it shares the line of the one before it
    pinned: bool = False  # It stays in view while the rest scroll.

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
            self.value = value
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
        return self.text or value_text(self.value, self.about.unit if self.about else "")

    @property
    def explanation(self) -> str:
        return self.help or (self.about.help if self.about else "")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.left < self.width and 0 <= y - self.top < self.height

    @property
    def track(self) -> tuple[float, float]:
        """Where a slider in this box starts, and its length."""
        return self.left + 0.45 * self.width, 0.26 * self.width


def lines_of(items: Sequence[Item]) -> list[list[int]]:
    """The indices of the items on each line."""
    lines: list[list[int]] = []
    for index, item in enumerate(items):
        if item.beside:
            lines[-1].append(index)
        else:
            lines.append([index])
    return lines


@dataclass
class Menu:
    """A column of items. They are made anew for each drawing, so they always show the values in force."""

    make_items: Callable[[], Sequence[Item]]
    focus: int = 0
    boxes: dict[int, Box] = field(default_factory=dict)  # of the items in view, by index
    _items: Sequence[Item] = ()
    _dragged: Callable[[float, float], object] | None = None
    _scrolling: Sequence[int] = ()  # the items that scroll
    _first: int = 0  # the first of those that is in view
    _count: int = 0  # how many of them are
    _bar: Box | None = None

    @property
    def focused(self) -> Item:
        """The focus stays on its item when rows come or go above it."""
        label = self._items[self.focus].label if self.focus < len(self._items) else None
        count, self._items = len(self._items), self.make_items()
        if len(self._items) != count:
            self.focus = next((index for index, item in enumerate(self._items) if item.label == label), self.focus)
        self.focus = min(self.focus, len(self._items) - 1)
        return self._items[self.focus]

    def navigate(self, command: str) -> None:
        item, way = self.focused, 1 if command in ("down", "right", "accept") else -1
        if command in ("up", "down"):
            self.focus = (self.focus + way) % len(self._items)
        elif command == "reset":
            if item.reset:
                item.reset()
        elif item.about is None:
            if command == "accept":
                item.act()
            elif any({self.focus, self.focus + way} <= set(line) for line in lines_of(self._items)):
                self.focus += way
        elif command != "accept" or not item.slides:
            item.nudge(way)
        elif item.type_in:
            item.type_in()

    def item_at(self, x: float, y: float) -> int | None:
        return next((index for index, box in self.boxes.items() if box.holds(x, y)), None)

    def point(self, x: float, y: float) -> bool:
        """The mouse has moved. Returns whether that changed anything."""
        if self._dragged:
            self._dragged(x, y)
            return True
        index, before = self.item_at(x, y), self.focus
        self.focus = before if index is None else index
        self._scroll_to(self._first)  # The boxes may be from before a turn of the wheel, which must not be undone.
        return self.focus != before

    def press(self, x: float, y: float) -> bool:
        """Returns whether it hit anything."""
        if (bar := self._bar) and bar.holds(x, y):
            self._dragged = lambda _, y: self._scroll_to(
                round((y - bar.top) / bar.height * len(self._scrolling) - self._count / 2)
            )
            return self.point(x, y)
        if (index := self.item_at(x, y)) is None:
            return False
        self.focus, box = index, self.boxes[index]
        item, (start, span) = self.focused, box.track
        if item.reset and x > box.left + box.width - _RESET_WIDTH:
            item.reset()
        elif item.tabs and item.about:
            item.act(item.about.choices[int((x - box.left) / box.width * len(item.about.choices))])
        elif not item.slides:
            self.navigate("left" if item.about and start - 12 < x < start + 30 else "accept")
        elif start - 12 < x < start + span + 12:
            self._start_drag(item, box, x)
        elif x > start:
            self.navigate("accept")
        return True

    def _start_drag(self, item: Item, box: Box, pressed_at: float) -> None:
        """A pixel of a slider can be 5% of its value, which is too coarse to make a jump just reach a ledge."""
        (start, span), share, last = box.track, item.share, pressed_at
        if abs(pressed_at - start - span * share) > _HANDLE:
            share = (pressed_at - start) / span
            item.slide_to(share)

        def drag(x: float, y: float) -> None:
            nonlocal share, last
            if x != last:
                away = max(0.0, abs(y - box.top - box.height / 2) - box.height)
                share, last = share + (x - last) / span / (1 + away / _FINE_DRAG), x
                self._items[self.focus].slide_to(share)

        self._dragged = drag

    def release(self) -> None:
        self._dragged = None

    def wheel(self, x: float, y: float, way: int) -> bool:
        """Over a slider or a choice the wheel changes it, and elsewhere it scrolls. Returns whether it is over one."""
        if (index := self.item_at(x, y)) is None:
            return False
        self.focus = index
        if self._bar and (x < self.boxes[index].track[0] - 12 or not self.focused.about):
            self._scroll_to(self._first - way)
        else:
            self.focused.nudge(way, _WHEEL_STEP)
        return True

    def _scroll_to(self, first: int) -> None:
        self._first = max(0, min(first, len(self._scrolling) - self._count))
        if self.focus in self._scrolling:
            shown = self._scrolling[self._first : self._first + self._count]
            self.focus = max(shown[0], min(self.focus, shown[-1]))

    def draw(self, canvas: Canvas, area: Box, row: float) -> Item:
        """Pinned lines after the ones that scroll stay at the bottom of the area. Returns the focused item."""
        focused, lines = self.focused, lines_of(self._items)
        scrolling = self._scrolling = [line[0] for line in lines if not self._items[line[0]].pinned]
        room = self._count = max(1, int(area.height / row + 1e-6) - (len(lines) - len(scrolling)))
        if self.focus in scrolling:
            at = scrolling.index(self.focus)
            self._first = max(at - room + 1, min(self._first, at))
        self._scroll_to(self._first)
        shown = scrolling[self._first : self._first + room]
        lines = [line for line in lines if line[0] in shown or line[0] not in scrolling]
        self.boxes, self._bar = {}, None
        for number, line in enumerate(lines):
            below = bool(shown) and line[0] > shown[-1]
            top = area.top + (area.height - row * (len(lines) - number) if below else row * number)
            for place, index in enumerate(line):
                width = area.width / len(line)
                box = self.boxes[index] = Box(area.left + place * width, top, width, row)
                item = self._items[index]
                _draw_item(canvas, item, box, focused=index == self.focus, plate=item.plate or len(line) > 1)
        if len(shown) < len(scrolling):
            bar = self._bar = Box(area.left + area.width, self.boxes[shown[0]].top, _SCROLL_BAR, row * room)
            step = bar.height / len(scrolling)
            canvas.box(bar.left + 3, bar.top, 5, bar.height, FAINT)
            canvas.box(bar.left + 3, bar.top + step * self._first, 5, step * room, DIM)
        return focused


def _draw_item(canvas: Canvas, item: Item, box: Box, *, focused: bool, plate: bool) -> None:
    size, y = max(16.5, 0.5 * box.height), box.top + box.height / 2
    if item.tabs and item.about:
        width = box.width / len(item.about.choices)
        for place, choice in enumerate(item.about.choices):
            tint, ink = (ACCENT if focused else TEXT, DARK) if choice == item.value else (FAINT, TEXT)
            canvas.box(box.left + place * width + 2, box.top + 2, width - 4, box.height - 8, tint)
            canvas.text(box.left + (place + 0.5) * width, y - 2, choice, 0.9 * size, ink, "center")
        return
    lit = focused and item.about is None and not item.columns  # A focused button is filled, so its text is dark.
    ink = DARK if lit else WARNING if item.warns else DIM if item.dim else TEXT
    if focused or plate:
        canvas.box(box.left + 2 * plate, box.top + 2, box.width - 4 * plate, box.height - 4, ACCENT if lit else FAINT)
    if plate:
        canvas.text(box.left + box.width / 2, y, canvas.fitted(item.label, size, box.width - 10), size, ink, "center")
        return
    right = box.left + box.width - 14
    taken = canvas.measure(item.detail, 0.8 * size)[0] + _COLUMN * len(item.columns)
    label = canvas.fitted(item.label, size, box.width - 40 - taken)
    canvas.text(box.left + 14, y, label, size, ink)
    if item.tag:
        x = box.left + 22 + canvas.measure(label, size)[0]
        canvas.box(x, y - 9, canvas.measure(item.tag, 13)[0] + 14, 18, DARK if lit else FAINT, 9)
        canvas.text(x + 6, y, item.tag, 13, ACCENT)
    if item.detail:
        canvas.text(
            right, y, item.detail, 0.8 * size, ERROR if lit and item.warns else DIM if ink == TEXT else ink, "right"
        )
    for place, (words, tint) in enumerate(reversed(item.columns)):
        canvas.text(right - _COLUMN * place, y, canvas.fitted(words, size, _COLUMN - 8), size, tint, "right")
    if item.about:
        _draw_value(canvas, item, box, size, focused=focused)


def _draw_value(canvas: Canvas, item: Item, box: Box, size: float, *, focused: bool) -> None:
    (start, span), y, right = box.track, box.top + box.height / 2, box.left + box.width - _RESET_WIDTH
    ink = DIM if item.dim else TEXT
    if item.slides:
        canvas.box(start, y - 2, span, 4, FAINT)
        if not item.dim:
            canvas.box(start, y - 2, span * item.share, 4, ACCENT)
        canvas.box(start + span * item.share - 7, y - 7, 14, 14, ACCENT if focused else ink)
        canvas.text(right, y, item.shown, 0.86 * size, ink, "right")
    else:
        canvas.text((start + right) / 2, y, item.shown, size, ACCENT if focused else ink, "center")
        canvas.text(start, y - 1, "‹", 1.3 * size, DIM)
        canvas.text(right, y - 1, "›", 1.3 * size, DIM, "right")
    if item.reset:
        canvas.cross(right + 14, y, 18)
