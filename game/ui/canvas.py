"""Drawing in layout units, with Y down. At the usual text size, a unit is a pixel of a window that is 720 high."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from panda3d.core import CardMaker, LineSegs, NodePath, PandaNode, TextNode, TransparencyAttrib

from ..view.fonts import font, lettering
from ..view.geometry import Node
from ..view.palette import GOLD, INK, WHITE, rgba
from ..view.shaders import load_shader
from ..view.trophies import MEDAL_COLORS

Tint = tuple[float, ...]

TEXT: Tint = WHITE
DIM: Tint = (0.74, 0.74, 0.86)
ACCENT: Tint = GOLD
DARK: Tint = INK
PANEL: Tint = (0.12, 0.11, 0.22, 0.96)
GLASS: Tint = (0.12, 0.11, 0.22, 0.62)
FAINT: Tint = (1.0, 1.0, 1.0, 0.14)
ERROR: Tint = (0.62, 0.1, 0.17, 0.95)
WARNING: Tint = (1.0, 0.56, 0.5)
AHEAD: Tint = (0.5, 0.95, 0.6)
MEDALS = MEDAL_COLORS

_LEAST_ZOOM = 2 / 3  # Text that is drawn any smaller can't be read, so a small window shows less instead.
_LEAST_SIZE = 10
_LEAST_ROOM = (880.0, 480.0)
_BEFORE_A_UNIT = re.compile(r"(?<=\d) (?=[msx]\b)")


class Screen(NamedTuple):
    width: int  # in pixels
    height: int
    text_size: float = 1.0

    def zoom(self, room: tuple[float, float]) -> float:
        """The pixels in a layout unit, for a drawing that needs this much room."""
        wanted = max(_LEAST_ZOOM, min(self.width / 960, self.height / 720)) * self.text_size
        return min(wanted, self.width / room[0], self.height / room[1])


def medal_within(medals: Sequence[float], seconds: float) -> int:
    """0 for gold, up to 3 for none."""
    return next((index for index, limit in enumerate(medals) if seconds <= limit), len(MEDALS))


def medal_name(medal: int) -> str:
    """The name for a result of `medal_within`, or nothing for no medal."""
    return list(MEDALS)[medal] if medal < len(MEDALS) else ""


def clock_text(seconds: float) -> str:
    hundredths = round(seconds * 100)
    return f"{hundredths // 6000}:{hundredths // 100 % 60:02}.{hundredths % 100:02}"


@lru_cache(1)
def _square() -> PandaNode:
    maker = CardMaker("box")
    maker.set_frame(0, 1, 0, 1)
    node = maker.generate()
    NodePath(node).set_shader(load_shader("panel", flat=True))
    return node


@lru_cache(512)
def _extent(words: str, pixels: int, heavy: bool, wrap: float) -> tuple[float, int]:
    if not words:  # An empty `TextNode` has been seen to give a width of many letters.
        return 0.0, 1
    text = lettering(words, font(pixels, heavy=heavy), TEXT, "left", wrap)
    return text.get_width(), max(1, text.get_num_rows())


@lru_cache(512)
def _lettered(words: str, pixels: int, heavy: bool, wrap: float, tint: Tint, align: str) -> TextNode:
    """A menu is drawn anew in each frame of a drag, and nearly all of its words stay the same."""
    return lettering(words, font(pixels, heavy=heavy), tint, align, wrap)


class Canvas:
    """One layer. Later things are drawn over earlier ones."""

    def __init__(self, parent: Node) -> None:
        self.root = parent.attach_new_node("canvas")
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_bin("unsorted", 0)
        self.zoom, self.width, self.height = 1.0, 960.0, 720.0

    def clear(self, screen: Screen | None = None, room: tuple[float, float] = _LEAST_ROOM) -> None:
        """From now on the canvas is at least as wide and high as `room`."""
        self.root.node().remove_all_children()
        if screen:
            self.zoom = screen.zoom(room)
            self.width, self.height = screen.width / self.zoom, screen.height / self.zoom
            self.root.set_pos_hpr_scale(-1, 0, 1, 0, 0, 0, 2 / screen.width, 1, 2 / screen.height)

    def show(self, shown: bool) -> None:
        (self.root.show if shown else self.root.hide)()

    @contextmanager
    def group(self) -> Iterator[Node]:
        """What is drawn meanwhile goes under one node, which can be moved as a whole."""
        outer = self.root
        self.root = outer.attach_new_node("group")
        try:
            yield self.root
        finally:
            self.root = outer

    def box(self, x: float, y: float, width: float, height: float, tint: Tint, radius: float = 8) -> Node:
        node = self.root.attach_new_node(_square().make_copy())
        left, top, across, down = (round(k * self.zoom) for k in (x, y, width, height))
        across, down = max(1, across), max(1, down)
        node.set_pos_hpr_scale(left, 0, -top - down, 0, 0, 0, across, 1, down)
        node.set_shader_input("outline", (across, down, min(radius * self.zoom, across / 2, down / 2)))
        node.set_color_scale(rgba(tint))
        return node

    def diamond(self, x: float, y: float, size: float, tint: Tint) -> None:
        """Centred on the point."""
        self._centred(x, y, size, size, tint, size / 5).set_r(45)

    def cross(self, x: float, y: float, size: float) -> None:
        """A round button with a cross, centred on the point."""
        self._centred(x, y, size, size, ACCENT, size)
        for turn in (45, -45):
            self._centred(x, y, 0.6 * size, 0.13 * size, DARK, 1).set_r(turn)

    def _centred(self, x: float, y: float, width: float, height: float, tint: Tint, radius: float) -> Node:
        """A box that turns about its middle. Those at one point share it exactly, however their sizes are rounded."""
        with self.group() as pivot:
            box = self.box(0, 0, width, height, tint, radius)
        box.set_pos(-box.get_sx() / 2, 0, -box.get_sz() / 2)
        pivot.set_pos(round(x * self.zoom), 0, -round(y * self.zoom))
        return pivot

    def _pixels(self, size: float) -> int:
        return max(6, round(size * self.zoom))

    def text(
        self,
        x: float,
        y: float,
        words: str,
        size: float,
        tint: Tint = TEXT,
        align: str = "left",
        *,
        heavy: bool = False,
        wrap: float = 0,
    ) -> Node:
        """`y` is the middle of the first line."""
        pixels = self._pixels(size)
        node = self.root.attach_new_node("words")
        node.attach_new_node(_lettered(words, pixels, heavy, wrap * self.zoom / pixels, tint, align))
        node.set_pos_hpr_scale(
            round(x * self.zoom), 0, -round((y + 0.33 * size) * self.zoom), 0, 0, 0, pixels, 1, pixels
        )
        return node

    def paragraph(
        self,
        x: float,
        top: float,
        width: float,
        height: float,
        words: str,
        size: float,
        tint: Tint,
        align: str = "left",
    ) -> None:
        """Text that is wrapped to a box, and made smaller where it would still not fit."""
        words = _BEFORE_A_UNIT.sub("\N{NO-BREAK SPACE}", words)
        while size > _LEAST_SIZE and self.measure(words, size, width)[1] > height:
            size -= 1
        self.text(x + width / 2 * (align == "center"), top + 0.6 * size, words, size, tint, align, wrap=width)

    def changing_text(
        self, x: float, y: float, size: float, tint: Tint = TEXT, align: str = "left", *, heavy: bool = False
    ) -> TextNode:
        """For words that change too often to draw all round them anew. Set them with `set_wtext`."""
        holder = self.text(x, y, "", size, tint, align, heavy=heavy)
        text = lettering("", font(self._pixels(size), heavy=heavy), tint, align)
        holder.node().remove_all_children()
        holder.attach_new_node(text)
        return text

    def measure(self, words: str, size: float, wrap: float = 0, *, heavy: bool = False) -> tuple[float, float]:
        pixels = self._pixels(size)
        width, rows = _extent(words, pixels, heavy, wrap * self.zoom / pixels)
        return width * pixels / self.zoom, 1.2 * rows * pixels / self.zoom

    def fitted(self, words: str, size: float, room: float, *, heavy: bool = False) -> str:
        """One line, cut short where it is wider than `room`."""
        words = words.replace("\n", " ")
        while len(words) > 2 and (width := self.measure(words, size, heavy=heavy)[0]) > room:
            words = words[: min(len(words) - 2, max(1, int(len(words) * room / width)))] + "…"
        return words

    def key_width(self, label: str, size: float) -> float:
        return max(1.55 * size, self.measure(label, size)[0] + 0.8 * size)

    def key(self, x: float, y: float, label: str, size: float = 14) -> float:
        """A key cap, from `x` to the right and centred on `y`. Returns its width."""
        width = self.key_width(label, size)
        self.box(x, y - 0.78 * size, width, 1.56 * size, TEXT, 0.3 * size)
        self.text(x + width / 2, y, label, size, DARK, "center")
        return width

    def line(self, points: Sequence[tuple[float, float]], tint: Tint) -> None:
        lines = LineSegs()
        lines.set_color(*tint[:3])
        for x, y in points:
            lines.draw_to(x * self.zoom, 0, -y * self.zoom)
        self.root.attach_new_node(lines.create())
