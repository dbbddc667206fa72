"""What is on screen during play."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from panda3d.core import TextNode

from controller.easing import clamp, smooth

from ..level.model import Level
from ..sim.simulation import Progress
from ..view.geometry import Node
from ..view.palette import SECRET
from ..view.trophies import FOUND
from .canvas import (
    ACCENT,
    AHEAD,
    DARK,
    DIM,
    ERROR,
    GLASS,
    MEDALS,
    PANEL,
    TEXT,
    WARNING,
    Canvas,
    Screen,
    Tint,
    clock_text,
)

_TITLE_TIME, _TITLE_FADE, _TOAST_TIME, _WIPE_TIME = 3.2, 0.6, 3.5, 0.32
_SPLIT_TIME = 2.5
_NOTES_WIDTH, _NOTES_TOP = 400, 150
_MOST_GEMS = 8  # More than these are shown as a count.
_UNFOUND = (1.0, 1.0, 1.0, 0.3)


class Prompt(NamedTuple):
    key: str
    what: str
    done: bool = False


class RunStatus(NamedTuple):
    """How far the player has got in this run."""

    level: Level
    collected: tuple[int, ...]
    found: tuple[int, ...]  # gems, in this run and all earlier ones
    flags: int
    medal: int  # the best one that can still be had
    mark: str  # why it can win no medal, in a word or two
    totals: str  # of the courses that its gates lead to


class HudStatus(NamedTuple):
    """All that the steady part of the HUD shows. It is redrawn only when this changes."""

    screen: Screen
    run: RunStatus
    prompts: Sequence[Prompt]
    hint: str
    modes: str
    error: str
    crosshair: bool
    timer: bool
    free: tuple[float, float]  # the shares of the width between which the tuning panel leaves the picture clear
    covered: bool  # a menu is open
    headline: str

    @property
    def crowded(self) -> bool:
        return self.free != (0, 1)


class Hud:
    def __init__(self, parent: Node) -> None:
        self._steady, self._title, self._wipe, self._readout = (Canvas(parent) for _ in range(4))
        self._notes, self._notes_shown = Canvas(parent), ("", Screen(0, 0))
        self.notices = Canvas(parent)
        """Errors and messages, which stay over the menus."""
        self._status: HudStatus | None = None
        self._split: float | None = None
        self._split_left = 0.0
        self._timer: TextNode | None = None
        self._figures: TextNode | None = None
        self._toast, self._toast_left, self._title_left, self._wipe_left, self._shown_clock = "", 0.0, 0.0, 0.0, -1.0

    def toast(self, message: str) -> None:
        self._toast, self._toast_left, self._status = message, _TOAST_TIME + len(message) / 40, None

    def show_split(self, behind: float) -> None:
        """The seconds lost to the best run."""
        self._split, self._split_left, self._status = behind, _SPLIT_TIME, None

    def announce(self) -> None:
        self._title_left, self._status = _TITLE_TIME, None

    def wipe(self) -> None:
        self._wipe_left, self._split_left = _WIPE_TIME, 0.0

    def update(self, status: HudStatus, progress: Progress, readout: str, dt: float) -> None:
        covered = status.covered
        self._toast_left, self._title_left, self._wipe_left = (
            t - dt for t in (self._toast_left, self._title_left, self._wipe_left)
        )
        if (status.run.level.gates and progress.clock) or progress.finished:  # It would cover what matters now.
            self._title_left = min(self._title_left, _TITLE_FADE)
        # A message from before a page opened would only cover its help. A new one has cleared the status.
        outdated = covered and self._status and not self._status.covered
        if self._toast and (self._toast_left < 0 or outdated):
            self._toast, self._status = "", None
        self._split_left -= dt
        if self._split is not None and self._split_left < 0:
            self._split, self._status = None, None
        if status != self._status:
            self._status = status
            self._draw(status)
        if self._timer and progress.clock != self._shown_clock:
            self._shown_clock = progress.clock
            self._timer.set_wtext(clock_text(progress.clock))
        if self._figures and readout:
            self._figures.set_wtext(readout)
        for canvas, shown in (
            (self._steady, not covered),
            (self._readout, bool(readout) and not covered),
            (self._title, self._title_left > 0 and not covered and not status.crowded),
            (self._wipe, self._wipe_left > 0 or progress.dying > 0),
        ):
            canvas.show(shown)
        if self._title_left > 0:
            self._title.root.set_alpha_scale(smooth(self._title_left / _TITLE_FADE))
        # The wipe is a slanted curtain that comes in from the left and leaves to the right.
        if progress.dying:
            self._wipe.root.set_x(-1 - 3 * clamp(progress.dying / 0.2))
        elif self._wipe_left > 0:
            self._wipe.root.set_x(-1 + 3 * smooth(1 - self._wipe_left / _WIPE_TIME))

    def show_notes(self, text: str, screen: Screen) -> None:
        """The tools' text, on a plate at the right. It has a layer of its own, since it may change in every frame."""
        if (text, screen) == self._notes_shown:
            return
        self._notes_shown, canvas, text = (text, screen), self._notes, text[:1200]
        canvas.clear(screen)
        if text:
            width, height = canvas.measure(text, 16, _NOTES_WIDTH)
            canvas.box(canvas.width - width - 44, _NOTES_TOP, width + 28, height + 20, PANEL, 12)
            canvas.text(canvas.width - width - 30, _NOTES_TOP + 20, text, 16, wrap=_NOTES_WIDTH)

    def _draw(self, status: HudStatus) -> None:
        for canvas in (self._steady, self._title, self._wipe, self._readout, self.notices):
            canvas.clear(status.screen)
        self._timer, self._shown_clock = None, -1.0
        if not status.crowded:
            self._draw_progress(status)
            self._draw_timer(status)
        self._draw_middle(status)
        if self._title_left > 0:
            self._draw_title(status.run.level)
        self._draw_notices(status)
        wipe = self._wipe
        wipe.box(-0.2 * wipe.width, -20, 1.4 * wipe.width, wipe.height + 40, DARK, 0).set_shear(0, 0.25, 0)
        self._readout.box(16, 112, 270, 172, PANEL)
        self._figures = self._readout.changing_text(28, 130, 15)

    def _draw_middle(self, status: HudStatus) -> None:
        """The crosshair, and the lines of text along the bottom."""
        canvas = self._steady
        if status.prompts and not status.crowded:
            self._draw_prompts(status.prompts)
        if status.headline:
            width, y = canvas.measure(status.headline.upper(), 52, heavy=True)[0] + 80, canvas.height - 62
            canvas.box((canvas.width - width) / 2, y - 38, width, 76, PANEL, 38)
            canvas.text(canvas.width / 2, y, status.headline.upper(), 52, ACCENT, "center", heavy=True)
        if status.crosshair:
            canvas.box(canvas.width / 2 - 3, canvas.height / 2 - 3, 6, 6, GLASS)
            canvas.box(canvas.width / 2 - 2, canvas.height / 2 - 2, 4, 4, TEXT)
        if status.hint and not status.crowded:
            _banner(canvas, canvas.height - 62, status.hint, 21, GLASS, upward=True)
        if status.modes and not status.headline and not status.crowded:
            _banner(canvas, canvas.height - (120 if status.hint else 58), status.modes, 15, PANEL, upward=True)
        elif status.modes:
            _banner(canvas, 20, status.modes, 15, PANEL, between=status.free)

    def _draw_title(self, level: Level) -> None:
        """It is on a plate, since a level's sky may be as pale as the letters."""
        canvas = self._title
        size, middle, room = 44 if canvas.width > 1100 else 34, canvas.width / 2, canvas.width - 640
        name = canvas.fitted(level.name.upper(), size, room, heavy=True)
        width = canvas.measure(name, size, heavy=True)[0] + 48
        canvas.box(middle - width / 2, 16, width, size + 16, GLASS, 22)
        canvas.text(middle, 24 + size / 2, name, size, TEXT, "center", heavy=True)
        if level.blurb:
            _banner(canvas, size + 38, level.blurb, 19, PANEL)

    def _draw_notices(self, status: HudStatus) -> None:
        y = _banner(self.notices, 12, status.error, 17, ERROR) if status.error else 0
        if self._toast and status.covered:
            _banner(self.notices, self.notices.height - 6, self._toast, 18, PANEL, upward=True)
        elif self._toast:
            top = 68 if status.crowded else 200 if self._title_left > 0 else 88
            _banner(self.notices, max(y + 8, top), self._toast, 18, PANEL, between=status.free)

    def _draw_progress(self, status: HudStatus) -> None:
        canvas, run, level = self._steady, status.run, status.run.level
        name = canvas.fitted(level.name, 22, 200, heavy=True)
        gems = range(len(level.collectibles))
        counts = f"{len(run.found)} of {len(gems)}" if len(gems) > _MOST_GEMS else ""
        flags = f"Flags {run.flags} of {len(level.checkpoints)}" if level.goal_locked else ""
        x = 32 + canvas.measure(name, 22, heavy=True)[0] + 8
        marks = 100 if counts else 24 * len(gems)
        canvas.box(16, 16, x - 8 + marks + (canvas.measure(flags, 16)[0] + 10 if flags else 0), 44, GLASS, 22)
        canvas.text(32, 38, name, 22, heavy=True)
        for number in gems[: 1 if counts else None]:
            held = SECRET if level.collectibles[number].secret else ACCENT
            tint = held if counts or number in run.collected else FOUND if number in run.found else _UNFOUND
            canvas.diamond(x + 14 + 24 * number, 38, 13, tint)
        canvas.text(x + 30, 38, counts, 16)
        canvas.text(x + marks + 8, 38, flags, 16)
        if run.totals and not level.goal:
            width = canvas.measure(run.totals, 18)[0] + 36
            canvas.box(canvas.width - 16 - width, 16, width, 44, GLASS, 22)
            canvas.text(canvas.width - 34, 38, run.totals, 18, TEXT, "right")

    def _draw_timer(self, status: HudStatus) -> None:
        canvas, run, medals = self._steady, status.run, status.run.level.medals
        if not run.level.goal:
            return
        left = canvas.width - 166
        if not status.timer:
            if run.mark:
                canvas.box(left, 16, 150, 32, GLASS, 16)
                canvas.text(left + 75, 32, run.mark, 15, WARNING, "center")
            return
        medal = list(MEDALS.items())[run.medal] if not run.mark and run.medal < len(medals) else None
        height = 66 if medal or run.mark else 44
        canvas.box(left, 16, 150, height, GLASS, 22)
        self._timer = canvas.changing_text(left + 24, 38, 29, DIM if run.mark else TEXT, heavy=True)
        if medal:
            canvas.box(left + 26, 58, 12, 12, medal[1])
            canvas.text(left + 44, 64, f"{medal[0]} {clock_text(medals[run.medal])[:-3]}", 15, medal[1])
        elif run.mark:
            canvas.text(left + 75, 64, run.mark, 15, WARNING, "center")
        if (behind := self._split) is not None:
            words = f"{abs(behind):.2f} s {'behind' if behind > 0 else 'ahead'}"
            canvas.box(left, 22 + height, 150, 32, PANEL, 16)
            canvas.text(left + 75, 38 + height, words, 18, WARNING if behind > 0 else AHEAD, "center", heavy=True)

    def _draw_prompts(self, prompts: Sequence[Prompt]) -> None:
        canvas = self._steady
        for size in (19, 15, 12, 10):
            widths = [
                canvas.key_width(key, size - 2) + canvas.measure(what, size)[0] + 1.4 * size for key, what, _ in prompts
            ]
            if sum(widths) < canvas.width - 40:
                break
        x, y = (canvas.width - sum(widths)) / 2 + 0.5 * size, canvas.height - 32
        canvas.box(x - 12, y - size - 2, sum(widths) + 24 - size, 2 * size + 4, GLASS, 12)
        for (key, what, done), width in zip(prompts, widths, strict=True):
            with canvas.group() as prompt:
                canvas.text(x + canvas.key(x, y, key, size - 2) + 0.35 * size, y, what, size, TEXT)
            prompt.set_alpha_scale(0.35 if done else 1.0)
            x += width


def _banner(
    canvas: Canvas,
    y: float,
    words: str,
    size: float,
    tint: Tint,
    *,
    upward: bool = False,
    between: tuple[float, float] = (0, 1),
) -> float:
    """Centred text on a plate that starts at `y`, or ends there. Returns where the plate ends."""
    words, middle = words[:700], canvas.width * sum(between) / 2
    room = 0.92 * canvas.width * (between[1] - between[0]) - 32
    width, height = canvas.measure(words, size, room)
    y -= (height + 16) * upward
    canvas.box(middle - width / 2 - 16, y, width + 32, height + 16, tint, 12)
    canvas.text(middle, y + 8 + 0.6 * size, words, size, TEXT, "center", wrap=room)
    return y + height + 16
