"""Which page or panel is open, and handing it the player's input."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..level.reader import reference_to, shipped_levels
from ..ui.canvas import Canvas
from ..ui.menu import Item, Menu
from ..ui.panel import TuningPanel
from ..ui.screens import Page, Result, controls_page, options_page, results_page
from ..view.geometry import Node
from .controls import Controls, Stick
from .prompts import Prompts
from .tuner import Tuner, is_tuning

_COMMANDS = {
    "up": ("arrow_up", "w", "pad-dpad_up", "pad-stick_up"),
    "down": ("arrow_down", "s", "pad-dpad_down", "pad-stick_down"),
    "left": ("arrow_left", "a", "pad-dpad_left", "pad-stick_left"),
    "right": ("arrow_right", "d", "pad-dpad_right", "pad-stick_right"),
    "accept": ("enter", "space", "pad-face_a"),
    "back": ("escape", "pad-face_b", "pad-start"),
}


class MenuHooks(NamedTuple):
    """All that the menus can ask of the rest of the game."""

    restart: Callable[[], object]
    go_to: Callable[[str], object]
    quit: Callable[[], object]
    tell: Callable[[str], object]
    play_sound: Callable[[str, float], object]  # by name, at a volume
    caption: Callable[[str], tuple[str, str]]  # a shipped level's title, and the record there
    prompts: Callable[[], Prompts]


class Menus:
    def __init__(self, parent: Node, tuner: Tuner, controls: Controls, hooks: MenuHooks) -> None:
        self._tuner, self._controls, self._hooks = tuner, controls, hooks
        self.panel = TuningPanel(parent, tuner, self._save_tuning)
        self.tuning = False
        self.pages: list[Page] = []
        self.stale = True
        """Whether what is open must be drawn again."""
        self.canvas = Canvas(parent)
        self._size = (0, 0)
        self._pointer: Stick | None = None

    def open(self, page: Page) -> None:
        self.pages.append(page)
        self._controls.release_all()
        self.stale = True

    def back(self) -> None:
        page, self.stale = self.pages.pop(), True
        if page.on_close:
            page.on_close()

    def close(self) -> None:
        while self.pages:
            self.back()

    def pause(self) -> None:
        hooks = self._hooks
        items = [
            Item("Resume", self.close),
            Item("Restart", hooks.restart),
            Item("Levels", self._levels),
            Item("Options", self._options),
            Item("Controls", self.controls),
            Item("Quit", hooks.quit),
        ]
        if not self.pages:
            self.open(Page("Paused", Menu(lambda: items), 340))

    def _levels(self) -> None:
        hooks, items = self._hooks, []
        for name in shipped_levels()[:12]:
            title, record = hooks.caption(name)
            items.append(
                Item("Hub" if name == "hub" else title, partial(hooks.go_to, name), "" if name == "hub" else record)
            )
        self.open(Page("Levels", Menu(lambda: [*items, Item("Back", self.back)]), 520, 44))

    def _options(self) -> None:
        tuner, touched = self._tuner, set()

        def change(key: str, value: object) -> None:
            touched.add(key)
            tuner.change(key, value)

        page = options_page(lambda: tuner.config, change, self.back)
        page.on_close = lambda: self._hooks.tell(tuner.save(touched.__contains__))
        self.open(page)

    def controls(self) -> None:
        self.open(controls_page(self._hooks.prompts().listing(), self.back))

    def results(self, result: Result) -> None:
        hooks, order = self._hooks, [name for name in shipped_levels() if name != "hub"]
        here = reference_to(result.level.path)
        items = [Item("Next level", partial(hooks.go_to, order[order.index(here) + 1]))] if here in order[:-1] else []
        items += [
            Item("Play again", hooks.restart),
            Item("Back to the hub", partial(hooks.go_to, "hub")),
            Item("Keep exploring", self.close),
        ]
        self.open(results_page(result, items))

    def toggle_tuning(self) -> None:
        self.tuning, self.stale = not self.tuning, True

    def _save_tuning(self) -> None:
        self._hooks.tell(self._tuner.save(is_tuning) or "Nothing has changed.")

    def _active(self) -> tuple[Menu, Canvas] | None:
        if self.pages:
            return self.pages[-1].menu, self.canvas
        return (self.panel.menu, self.panel.canvas) if self.tuning else None

    def handle(self, button: str, down: bool, pointer: Stick | None) -> bool:
        """Returns whether a menu took the button."""
        if not (active := self._active()):
            return False
        menu, canvas = active
        x, y = (k / canvas.zoom for k in pointer or (-1, -1))
        command = next((command for command, buttons in _COMMANDS.items() if button in buttons), "")
        if not down:
            if button == "mouse1":
                menu.release()
            return False
        if button == "mouse1" and menu.press(x, y):
            command = "accept"
        elif button.startswith("wheel") and menu.row_at(x, y) is not None:
            menu.focused.nudge(1 if button == "wheel_up" else -1, 0.008)
        elif not self.pages:  # Play goes on beside the panel, and keeps the keyboard.
            return button == "mouse1" and self.panel.covers(x, y)
        elif command == "back" or (not command and {"menu", "help"} & {*self._controls.actions_of(button)}):
            self.back()
        elif command:
            menu.navigate(command)
        else:
            return True
        self._hooks.play_sound("accept" if command == "accept" else "tick", 0.25)
        self.stale = True
        return True

    def update(self, size: tuple[int, int], pointer: Stick | None) -> None:
        active = self._active()
        if active and pointer and self._pointer and pointer != self._pointer:
            self.stale |= active[0].point(pointer[0] / active[1].zoom, pointer[1] / active[1].zoom)
        self._pointer = pointer if active else None
        if not self.stale and size == self._size:
            return
        self.stale, self._size = False, size
        self.canvas.clear(size)
        if self.pages:
            self.pages[-1].draw(self.canvas)
        if self.tuning and not self.pages:
            self.panel.draw(size)
        else:
            self.panel.hide()
