"""Drawing in layout units: the window is always at least 960 by 720 of them, with Y down."""

from __future__ import annotations

from collections.abc import Sequence

from panda3d.core import CardMaker, LineSegs, TextNode, TransparencyAttrib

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


def medal_within(medals: Sequence[float], seconds: float) -> int:
    """0 for gold, up to 3 for none."""
    return next((index for index, limit in enumerate(medals) if seconds <= limit), len(MEDALS))


def medal_name(medal: int) -> str:
    """The name for a result of `medal_within`, or nothing for no medal."""
    return list(MEDALS)[medal] if medal < len(MEDALS) else ""


def clock_text(seconds: float) -> str:
    hundredths = round(seconds * 100)
    return f"{hundredths // 6000}:{hundredths // 100 % 60:02}.{hundredths % 100:02}"


class Canvas:
    """One layer. Later things are drawn over earlier ones."""

    def __init__(self, parent: Node) -> None:
        self.root = parent.attach_new_node("canvas")
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_bin("unsorted", 0)
        self.zoom, self.width, self.height = 1.0, 960.0, 720.0

    def clear(self, size: tuple[int, int] | None = None) -> None:
        """`size` is the window's, in pixels."""
        self.root.node().remove_all_children()
        if size:
            self.zoom = min(size[0] / 960, size[1] / 720)
            self.width, self.height = size[0] / self.zoom, size[1] / self.zoom
            self.root.set_pos_hpr_scale(-1, 0, 1, 0, 0, 0, 2 / size[0], 1, 2 / size[1])

    def box(self, x: float, y: float, width: float, height: float, tint: Tint, radius: float = 8) -> Node:
        maker = CardMaker("box")
        maker.set_frame(0, 1, 0, 1)
        node = self.root.attach_new_node(maker.generate())
        left, top, across, down = (round(k * self.zoom) for k in (x, y, width, height))
        across, down = max(1, across), max(1, down)
        node.set_pos_hpr_scale(left, 0, -top - down, 0, 0, 0, across, 1, down)
        node.set_shader(load_shader("panel", flat=True))
        node.set_shader_input("outline", (across, down, min(radius * self.zoom, across / 2, down / 2)))
        node.set_color_scale(rgba(tint))
        return node

    def diamond(self, x: float, y: float, size: float, tint: Tint) -> None:
        """Centred on the point."""
        pivot = self.root.attach_new_node("diamond")
        pivot.set_pos(x * self.zoom, 0, -y * self.zoom)
        self.box(x - size / 2, y - size / 2, size, size, tint, size / 5).wrt_reparent_to(pivot)
        pivot.set_r(45)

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
        shadow: bool = False,
    ) -> TextNode:
        """`y` is the middle of the first line."""
        pixels = max(6, round(size * self.zoom))
        text = lettering(words, font(pixels, heavy=heavy), tint, align, wrap / size)
        if shadow:
            text.set_shadow(0, max(1, round(pixels / 16)) / pixels)
            text.set_shadow_color(*INK, 0.7)
        node = self.root.attach_new_node(text)
        node.set_pos_hpr_scale(
            round(x * self.zoom), 0, -round((y + 0.33 * size) * self.zoom), 0, 0, 0, pixels, 1, pixels
        )
        return text

    def measure(self, words: str, size: float, wrap: float = 0, *, heavy: bool = False) -> tuple[float, float]:
        pixels = max(6, round(size * self.zoom))
        text = lettering(words, font(pixels, heavy=heavy), TEXT, "left", wrap / size)
        return text.get_width() * pixels / self.zoom, 1.2 * max(1, text.get_num_rows()) * pixels / self.zoom

    def fitted(self, words: str, size: float, room: float, *, heavy: bool = False) -> str:
        """One line, cut short where it is wider than `room`."""
        words = words.replace("\n", " ")
        while len(words) > 2 and (width := self.measure(words, size, heavy=heavy)[0]) > room:
            words = words[: min(len(words) - 2, int(len(words) * room / width))] + "…"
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
