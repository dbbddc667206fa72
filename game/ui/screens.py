"""The pages that stop the game: pause, levels, options, controls and results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ..config.schema import ENTRIES, Config, values_of
from ..level.model import Level
from ..view.palette import SECRET
from .canvas import ACCENT, DARK, DIM, FAINT, MEDALS, PANEL, TEXT, WARNING, Canvas, clock_text, medal_within
from .menu import Item, Menu

_BINDING_ROW = 28
_OPTIONS = {
    "Mouse sensitivity": "controls.sensitivity",
    "Invert look": "controls.invert_look",
    "Field of view": "camera.field_of_view",
    "Camera follows": "camera.follow",
    "Camera motion": "camera.motion_effects",
    "Volume": "audio.volume",
    "Music": "audio.music",
    "Quality": "graphics.quality",
    "Full screen": "graphics.full_screen",
    "Ghost": "graphics.ghost",
    "Sprint": "controls.sprint",
    "Crouch": "controls.crouch",
    "Climb": "controls.climb",
}


@dataclass
class Page:
    title: str
    menu: Menu
    width: float = 400
    row: float = 46
    body: Callable[[Canvas, float, float], None] | None = None  # drawn over the menu, from its left and top
    body_height: float = 0
    on_close: Callable[[], object] | None = None
    on_type: Callable[[str], object] | None = None  # It takes typed characters, in place of the keys of play.
    aside: bool = False  # It stands at the right, and leaves the picture bright.

    def draw(self, canvas: Canvas) -> None:
        height = 84 + self.body_height + self.row * len(self.menu.make_items()) + 20
        left, top = (canvas.width - self.width) / 2, (canvas.height - height) / 2
        if self.aside:
            left = min(canvas.width - self.width - 44, canvas.width / 2 + 80)
        else:
            canvas.box(0, 0, canvas.width + 1, canvas.height + 1, (*DARK, 0.45), 0)
        canvas.box(left - 20, top, self.width + 40, height, PANEL, 20)
        title = canvas.fitted(self.title, 36, self.width, heavy=True)
        canvas.text(left + self.width / 2, top + 44, title, 36, TEXT, "center", heavy=True)
        if self.body:
            self.body(canvas, left, top + 84)
        self.menu.draw(canvas, left, top + 84 + self.body_height, self.width, self.row)


def setting_item(label: str, key: str, config: Config, change: Callable[[str, Any], object]) -> Item:
    entry = ENTRIES[key]
    return Item(label, partial(change, key), value=values_of(config).get(key), about=entry.about, usual=entry.default)


def options_page(config: Callable[[], Config], change: Callable[[str, Any], object], back: Callable[[], None]) -> Page:
    def items() -> list[Item]:
        return [*(setting_item(label, key, config(), change) for label, key in _OPTIONS.items()), Item("Back", back)]

    return Page("Options", Menu(items), 600, 40)


def controls_page(bindings: Callable[[], Sequence[tuple[str, Sequence[str]]]], items: Sequence[Item]) -> Page:
    """Each binding is what it does, and its keys."""
    rows = (len(bindings()) + 1) // 2

    def body(canvas: Canvas, left: float, top: float) -> None:
        for index, (what, keys) in enumerate(bindings()):
            x, y = left + 14 + 430 * (index // rows), top + 14 + _BINDING_ROW * (index % rows)
            canvas.text(x, y, what, 18)
            edge, x = x + 410, x + 172
            for key in keys:
                if x + canvas.measure(key, 14)[0] < edge:
                    x += canvas.key(x, y, key) + 5

    return Page("Controls", Menu(lambda: items), 860, 40, body, _BINDING_ROW * rows + 12)


class Result(NamedTuple):
    level: Level
    seconds: float
    collected: tuple[int, ...]
    respawns: int
    verdict: str  # how it compares with the record
    counts: bool = True

    @property
    def medal(self) -> int:
        """0 for gold, up to 3 for none."""
        return medal_within(self.level.medals, self.seconds) if self.counts else len(MEDALS)


def results_page(result: Result, items: Sequence[Item]) -> Page:
    level, won = result.level, result.medal

    def body(canvas: Canvas, left: float, top: float) -> None:
        middle = left + 230
        canvas.text(
            middle, top + 26, clock_text(result.seconds), 68, ACCENT if result.counts else DIM, "center", heavy=True
        )
        canvas.text(
            middle, top + 78, canvas.fitted(result.verdict, 18, 480), 18, TEXT if result.counts else WARNING, "center"
        )
        for index, ((name, tint), limit) in enumerate(zip(MEDALS.items(), level.medals, strict=False)):
            x, radius = middle + 130 * (index - 1), 30 if index == won else 21
            canvas.box(x - radius, top + 142 - radius, 2 * radius, 2 * radius, tint if index >= won else FAINT, radius)
            canvas.diamond(x, top + 142, 0.8 * radius, (*DARK, 0.35))
            canvas.text(x, top + 190, f"{name} {clock_text(limit)[:-3]}", 17, tint if index == won else DIM, "center")
        y = top + (228 if level.medals else 118)
        gems = [n for n, gem in enumerate(level.collectibles) if not gem.secret]
        facts = [f"Gems {sum(n in gems for n in result.collected)} of {len(gems)}"] * bool(gems) + [
            f"Respawns {result.respawns}"
        ]
        secret = any(n not in gems for n in result.collected)
        canvas.text(
            middle, y, "  ·  ".join(facts + ["Secret found!"] * secret), 19, SECRET if secret else TEXT, "center"
        )

    return Page(f"{level.name} complete", Menu(lambda: items), 460, 44, body, 258 if level.medals else 148, aside=True)
