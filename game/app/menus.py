"""Which page or panel is open, and handing it the player's input."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..config.bindings import STEERING
from ..config.schema import Feel
from ..level.model import Level
from ..level.reader import reference_to, shipped_levels
from ..ui.canvas import Canvas
from ..ui.menu import Item, Menu
from ..ui.panel import TuningPanel
from ..ui.screens import Page, Result, controls_page, options_page, results_page
from ..view.geometry import Node
from ..view.trophies import Course
from .bot_advice import BotAdvice
from .controls import Controls, Stick
from .panel_dialogs import PanelDialogs
from .prompts import Prompts
from .rebinding import Rebinding
from .tuner import Tuner

_COMMANDS = {
    "up": ("arrow_up", "w", "pad-dpad_up", "pad-stick_up"),
    "down": ("arrow_down", "s", "pad-dpad_down", "pad-stick_down"),
    "left": ("arrow_left", "a", "pad-dpad_left", "pad-stick_left"),
    "right": ("arrow_right", "d", "pad-dpad_right", "pad-stick_right"),
    "accept": ("enter", "space", "pad-face_a"),
    "back": ("escape", "pad-face_b", "pad-start"),
}
# A jump for joy mustn't dismiss the results. The keys of play count there only after a wait, and a pause in pressing.
_RESULTS_GUARD, _MASHING_PAUSE = 1.2, 0.7
# Play goes on beside the tuning panel, so that takes only these. Right on a button presses it, since A is for jumping.
_PANEL_BUTTONS = ("arrow_", "enter", "pad-dpad_")
_WHEEL_STEP = 0.008  # One notch of the wheel moves a slider by this share of its length.
_TYPED = {"space": " ", "backspace": "\b"}


class MenuHooks(NamedTuple):
    """All that the menus can ask of the rest of the game."""

    restart: Callable[[], object]
    go_to: Callable[[str], object]
    quit: Callable[[], object]
    tell: Callable[[str], object]
    play_sound: Callable[[str, float], object]  # by name, at a volume
    course: Callable[[str], Course]  # what has been done in a shipped level
    prompts: Callable[[], Prompts]


class Menus:
    def __init__(self, parent: Node, tuner: Tuner, controls: Controls, hooks: MenuHooks) -> None:
        self._tuner, self._controls, self._hooks = tuner, controls, hooks
        self._dialogs = PanelDialogs(tuner, self.open, self.back, hooks.tell)
        self.advice = BotAdvice()
        self.panel = TuningPanel(parent, tuner, self._dialogs, self.advice)
        self.tuning = self._was_tuning = False
        self.pages: list[Page] = []
        self.stale = True
        """Whether what is open must be drawn again."""
        self.canvas = Canvas(parent)
        self._size = (0, 0)
        self._pointer: Stick | None = None
        self._rebinding: Rebinding | None = None
        self._guard = 0.0  # seconds for which the keys of play still do nothing on the page

    def open(self, page: Page) -> None:
        self.pages.append(page)
        self._controls.release_all()
        self._guard = 0.0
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
            Item("Close the tuning panel" if self.tuning else "Tuning panel", self._tune),
            Item("Quit", self.quit),
        ]
        if not self.pages:
            self.open(Page("Paused", Menu(lambda: items), 340))

    def _levels(self) -> None:
        hooks, items = self._hooks, []
        for name in shipped_levels()[:12]:
            title, record = ("Hub", "") if name == "hub" else hooks.course(name)[:2]
            items.append(Item(title, partial(hooks.go_to, name), record))
        self.open(Page("Levels", Menu(lambda: [*items, Item("Back", self.back)]), 580, 44))

    def _open_settings(self, make_page: Callable[[Callable[[str, object], None]], Page]) -> None:
        """A page that changes settings, through the function that it is given. They are saved when it closes."""
        tuner, touched = self._tuner, set()

        def change(key: str, value: object) -> None:
            touched.add(key)
            tuner.change(key, value)

        def save() -> None:
            self._rebinding = None
            self._hooks.tell(tuner.save(touched.__contains__))

        self.open(replace(make_page(change), on_close=save))

    def _options(self) -> None:
        self._open_settings(lambda change: options_page(lambda: self._tuner.config, change, self.back))

    def _rebind(self) -> None:
        def page(change: Callable[[str, object], None]) -> Page:
            self._rebinding = Rebinding(lambda: self._tuner.config, change, self._hooks.prompts, self.back)
            return self._rebinding.page

        self._open_settings(page)

    def controls(self) -> None:
        items = [Item("Back", self.back), Item("Rebind keys and buttons", self._rebind)]
        self.open(controls_page(lambda: self._hooks.prompts().listing(), items))

    def results(self, result: Result, on_close: Callable[[], object] | None = None) -> None:
        hooks, order = self._hooks, [name for name in shipped_levels() if name != "hub"]
        here = reference_to(result.level.path)
        items = [Item("Next level", partial(hooks.go_to, order[order.index(here) + 1]))] if here in order[:-1] else []
        items += [
            Item("Play again", hooks.restart),
            Item("Back to the hub", partial(hooks.go_to, "hub")),
            Item("Keep exploring", self.close),
        ]
        self.open(replace(results_page(result, items), on_close=on_close))
        self._guard = _RESULTS_GUARD

    def toggle_tuning(self) -> None:
        self.tuning, self.stale = not self.tuning, True

        if self.tuning and (problems := self._tuner.presets.problems):
            self._hooks.tell(problems.pop())

    def _tune(self) -> None:
        self.close()
        self.toggle_tuning()

    def quit(self) -> None:
        """It asks first where tuning would be lost."""
        self._dialogs.quit(self._hooks.quit)

    def _character_of(self, button: str) -> str:
        """Letters follow the user's layout. Digits and signs go by their place, since many layouts shift them."""
        if len(button) != 1:
            return _TYPED.get(button, "")
        label = self._hooks.prompts().name_of(button).lower()
        return label if len(label) == 1 and label.isalpha() and not button.isdigit() else button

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
                self._tuner.end_edit()
            return False
        if self._guard > 0 and not set(STEERING).isdisjoint(self._controls.actions_of(button)):
            self._guard = max(self._guard, _MASHING_PAUSE)
            return True
        if self._rebinding and self._rebinding.waiting:
            self._rebinding.take(button)
        elif self.pages and self.pages[-1].on_type and (character := self._character_of(button)):
            self.pages[-1].on_type(character)
        elif button == "mouse1" and menu.press(x, y):
            command = "accept"
        elif button.startswith("wheel") and menu.row_at(x, y) is not None:
            menu.focused.nudge(1 if button == "wheel_up" else -1, _WHEEL_STEP)
        elif self.pages:
            if not self._navigate_page(menu, button, command):
                return True  # A page takes every button, even one that it has no use for.
        elif command and button.startswith(_PANEL_BUTTONS):
            menu.navigate("accept" if command == "right" and not menu.focused.about else command)
        else:
            return button == "mouse1" and self.panel.covers(x, y)
        self._hooks.play_sound("accept" if command == "accept" else "tick", 0.25)
        self.stale = True
        return True

    def _navigate_page(self, menu: Menu, button: str, command: str) -> bool:
        """Returns whether the button did anything. The key that opens a page also closes it."""
        if command == "back" or (not command and {"menu", "help"} & {*self._controls.actions_of(button)}):
            self.back()
            return True
        if command:
            menu.navigate(command)
        return bool(command)

    def consult_bots(self, level: Level, dt: float) -> None:
        """Once the panel is closed, only a question that the user has asked goes on."""
        if self.tuning or self._was_tuning or self.advice.busy:
            feel, busy = self._tuner.config.feel, self.advice.busy
            is_preset = self.tuning and feel != Feel() and feel in self._tuner.presets.by_name.values()
            self.stale |= self.advice.update(level, feel, dt, is_preset=is_preset)
            if busy and not self.advice.busy and not self.tuning:
                self._hooks.tell(" ".join(self.advice.notes()))
        self._was_tuning = self.tuning

    def update(self, size: tuple[int, int], pointer: Stick | None, dt: float = 0.0) -> None:
        self._guard -= dt
        active = None if self._rebinding and self._rebinding.waiting else self._active()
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
