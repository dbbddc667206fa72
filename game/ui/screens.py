"""The pages that stop the game: their frame, and those for options, controls, questions and results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from controller import About

from ..config.schema import ENTRIES, Config
from ..level.model import Level
from ..view.palette import SECRET
from .canvas import ACCENT, DARK, DIM, FAINT, MEDALS, PANEL, TEXT, WARNING, Canvas, Screen, clock_text, medal_within
from .menu import Box, Item, Menu, lines_of

_BINDING_ROW = 28
_TITLE, _MARGIN, _HELP = 76, 18, 54  # heights
_FEWEST_LINES = 5  # of a menu that scrolls
_OPTIONS = {
    "Controls": {
        "Mouse sensitivity": "controls.sensitivity",
        "Stick look speed": "controls.look_speed",
        "Invert look": "controls.invert_look",
        "Sprint": "controls.sprint",
        "Crouch": "controls.crouch",
        "Climb": "controls.climb",
        "Tools' keys": "controls.tools",
    },
    "Picture": {
        "Quality": "graphics.quality",
        "Full screen": "graphics.full_screen",
        "Field of view": "camera.field_of_view",
        "Camera follows": "camera.follow",
        "Camera motion": "camera.motion_effects",
    },
    "HUD": {
        "Text size": "interface.text_size",
        "Timer": "interface.timer",
        "Prompts": "interface.prompts",
        "Pointer": "interface.pointer",
        "Ghost": "graphics.ghost",
    },
    "Sound": {"Volume": "audio.volume", "Music": "audio.music", "Ambience": "audio.ambience"},
    "Assist": {"Game speed": "assist.game_speed", "Extra air jumps": "assist.air_jumps"},
}


@dataclass
class Page:
    title: str
    menu: Menu
    width: float = 400
    row: float = 44
    body: Callable[[Canvas, float, float], None] | None = None  # drawn over the menu, from its left and top
    body_height: float = 0
    on_close: Callable[[], object] | None = None
    on_type: Callable[[str], object] | None = None  # It takes typed characters, in place of the keys of play.
    aside: bool = False  # It stands at the right, and leaves the picture bright.
    explains: bool = False  # It has room at the bottom for the help of the focused item.
    least_lines: int = 0  # so that it keeps its size when its rows change

    def draw(self, canvas: Canvas, screen: Screen) -> None:
        lines = max(self.least_lines, len(lines_of(self.menu.make_items())))
        rest = _TITLE + self.body_height + _HELP * self.explains + _MARGIN
        room = (self.width + 64) * (1.8 if self.aside else 1), rest + self.row * min(lines, _FEWEST_LINES) + 16
        canvas.clear(screen, room)
        rows = self.row * min(lines, int((canvas.height - 16 - rest) / self.row + 1e-6))
        left, top = (canvas.width - self.width) / 2, (canvas.height - rest - rows) / 2
        if self.aside:
            left = min(canvas.width - self.width - 44, canvas.width / 2 + 80)
        else:
            canvas.box(0, 0, canvas.width + 1, canvas.height + 1, (*DARK, 0.45), 0)
        canvas.box(left - 20, top, self.width + 40, rest + rows, PANEL, 20)
        title, middle = canvas.fitted(self.title, 34, self.width, heavy=True), left + self.width / 2
        canvas.text(middle, top + 40, title, 34, TEXT, "center", heavy=True)
        if self.body:
            self.body(canvas, left, top + _TITLE)
        top += _TITLE + self.body_height
        item = self.menu.draw(canvas, Box(left, top, self.width, rows), self.row)
        if self.explains:
            canvas.paragraph(left + 14, top + rows + 8, self.width - 28, _HELP, item.explanation, 16, DIM)


def question_page(title: str, text: str, items: Sequence[Item]) -> Page:
    width, height = 560, 66

    def body(canvas: Canvas, left: float, top: float) -> None:
        canvas.paragraph(left + 14, top - 4, width - 28, height, text, 17, DIM, "center")

    return Page(title, Menu(lambda: items), width, 42, body, height)


def setting_item(label: str, key: str, config: Config, change: Callable[[str, Any], object]) -> Item:
    entry = ENTRIES[key]
    value = getattr(getattr(config, entry.group), entry.name)
    return Item(label, partial(change, key), value=value, about=entry.about, usual=entry.default)


class Tabs:
    """The line of a page that chooses which of its sheets is shown."""

    def __init__(self, names: Iterable[str], chosen: str = "") -> None:
        self._names = tuple(names)
        self.chosen = chosen or self._names[0]

    @property
    def item(self) -> Item:
        choose, about = partial(setattr, self, "chosen"), About("", choices=self._names)
        return Item("Show", choose, value=self.chosen, about=about, tabs=True, pinned=True)


def options_page(
    config: Callable[[], Config], change: Callable[[str, Any], object], back: Item, sheet: str = ""
) -> Page:
    tabs = Tabs(_OPTIONS, sheet)

    def items() -> list[Item]:
        options = _OPTIONS[tabs.chosen].items()
        return [tabs.item, *(setting_item(label, key, config(), change) for label, key in options), back]

    return Page("Options", Menu(items), 600, 40, explains=True, least_lines=2 + max(map(len, _OPTIONS.values())))


Bindings = Sequence[tuple[str, Sequence[str]]]
"""What each does, and its keys."""


def controls_page(sheets: Callable[[], Mapping[str, Bindings]], items: Sequence[Item]) -> Page:
    rows, tabs = (max(map(len, sheets().values())) + 1) // 2, Tabs(sheets())

    def body(canvas: Canvas, left: float, top: float) -> None:
        for index, (what, keys) in enumerate(sheets()[tabs.chosen]):
            x, y = left + 14 + 430 * (index // rows), top + 14 + _BINDING_ROW * (index % rows)
            canvas.text(x, y, what, 18)
            edge, x = x + 410, x + 172
            for key in keys:
                if x + canvas.measure(key, 14)[0] < edge:
                    x += canvas.key(x, y, key) + 5

    return Page("Controls", Menu(lambda: [tabs.item, *items]), 860, 40, body, _BINDING_ROW * rows + 16)


class Result(NamedTuple):
    level: Level
    seconds: float
    found: tuple[int, ...]  # the gems, of this run and all earlier ones
    new: tuple[int, ...]  # those that were first found in this run
    respawns: int
    verdict: str  # how it compares with the record
    counts: bool = True
    assisted: bool = False
    first_star: bool = False  # The level had never been finished before.

    @property
    def medal(self) -> int:
        """0 for gold, up to 3 for none."""
        return medal_within(self.level.medals, self.seconds) if self.counts and not self.assisted else len(MEDALS)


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
        gems = f"Gems {len(result.found)} of {len(level.collectibles)}" + f" (+{len(result.new)})" * bool(result.new)
        secret = any(level.collectibles[number].secret for number in result.new)
        facts = [gems] * bool(level.collectibles) + [f"Respawns {result.respawns}"] + ["Secret found!"] * secret
        canvas.text(middle, y, "  ·  ".join(facts), 19, SECRET if secret else TEXT, "center")

    height = 258 if level.medals else 148
    return Page(f"{level.name} complete", Menu(lambda: items), 460, 42, body, height, aside=True)
