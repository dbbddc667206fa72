"""Which page or panel is open, and handing it the player's input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..config.bindings import STEERING
from ..config.reader import in_force
from ..config.schema import Feel
from ..level.model import Level
from ..level.reader import reference_to, shipped_levels
from ..ui.canvas import Canvas, Screen
from ..ui.credits import ending_page
from ..ui.menu import Item, Menu
from ..ui.panel import TuningPanel
from ..ui.screens import Page, Result, controls_page, options_page, results_page
from ..view.geometry import Node
from ..view.trophies import Course
from .bot_advice import BotAdvice
from .closet import Closet
from .controls import PAD, Controls, Stick
from .panel_dialogs import PanelDialogs
from .panel_rows import PanelRows
from .prompts import Prompts
from .rebinding import Rebinding
from .shop import Shop
from .trail import Trail
from .tuner import Tuner

_HUB = "hub"
_COMMANDS = {
    "up": ("arrow_up", "w", "pad-dpad_up", "pad-stick_up"),
    "down": ("arrow_down", "s", "pad-dpad_down", "pad-stick_down"),
    "left": ("arrow_left", "a", "pad-dpad_left", "pad-stick_left"),
    "right": ("arrow_right", "d", "pad-dpad_right", "pad-stick_right"),
    "accept": ("enter", "space", "pad-face_a"),
    "reset": ("delete", "pad-rstick"),
    "back": ("escape", "pad-face_b", "pad-start"),
}
# A jump for joy mustn't dismiss the results. The keys of play count there only after a wait, and a pause in pressing.
_RESULTS_GUARD, _MASHING_PAUSE = 1.2, 0.7
# Play goes on beside the tuning panel, so that takes only these.
_PANEL_BUTTONS = ("arrow_", "enter", "delete", "pad-dpad_", "pad-rstick")


class MenuHooks(NamedTuple):
    """All that the menus can ask of the rest of the game."""

    restart: Callable[[], object]
    go_to: Callable[[str], object]
    quit: Callable[[], object]
    tell: Callable[[str], object]
    play_sound: Callable[[str, float], object]  # by name, at a volume
    course: Callable[[str], Course]  # what has been done in a shipped level
    prompts: Callable[[], Prompts]
    level: Callable[[], Level]
    closet: Closet


class Menus:
    def __init__(self, parent: Node, tuner: Tuner, controls: Controls, trail: Trail, hooks: MenuHooks) -> None:
        self._tuner, self._controls, self._trail, self._hooks = tuner, controls, trail, hooks
        self._dialogs = PanelDialogs(tuner, self.open, self.back, hooks.tell)
        self.advice = BotAdvice(self._courses)
        self.rows = PanelRows(tuner, self._dialogs, self.advice, trail, hooks.tell)
        self.panel = TuningPanel(parent, self.rows.menu)
        self.tuning = self._was_tuning = False
        self.pages: list[Page] = []
        self.stale = True
        """Whether what is open must be drawn again."""
        self.canvas = Canvas(parent)
        self._screen = Screen(0, 0)
        self._pointer: Stick | None = None
        self._rebinding: Rebinding | None = None
        self.shop: Shop | None = None
        """While the wardrobe is open."""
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

    @property
    def _back(self) -> Item:
        return Item("Back", self.back, pinned=True)

    def _courses(self) -> list[str]:
        return [name for name in shipped_levels() if self._hooks.course(name).has_goal]

    def pause(self) -> None:
        hooks, in_hub = self._hooks, reference_to(self._hooks.level().path) == _HUB
        items = [
            Item("Resume", self.close),
            Item("Restart", hooks.restart),
            *[Item("Back to the hub", partial(hooks.go_to, _HUB))] * (not in_hub),
            Item("Levels", self._levels),
            Item("Wardrobe", self.wardrobe, "Something new!" * bool(hooks.closet.for_sale())),
            Item("Options", self._options),
            Item("Assist mode", partial(self._options, "Assist")),
            Item("Controls", self.controls),
            Item("Close the tuning panel" if self.tuning else "Tuning panel", self._tune),
            Item("Quit", self.quit),
        ]
        if not self.pages:
            self.open(Page("Paused", Menu(lambda: items), 340, 42))

    def _levels(self) -> None:
        hooks, items = self._hooks, []
        for name in shipped_levels():
            title, record = ("Hub", "") if name == _HUB else hooks.course(name)[:2]
            items.append(Item(title, partial(hooks.go_to, name), record))
        self.open(Page("Levels", Menu(lambda: [*items, self._back]), 580))

    def wardrobe(self) -> None:
        self.shop = Shop(self._hooks.closet, self._hooks.play_sound, self._back)
        self.open(replace(self.shop.page, on_close=partial(setattr, self, "shop", None)))

    def ending(self, courses: Sequence[Course], totals: str, on_close: Callable[[], object]) -> None:
        items = [Item("Keep exploring", self.close), Item("Quit", self.quit, beside=True)]
        self.open(replace(ending_page(courses, totals, items), on_close=on_close))
        self._guard = _RESULTS_GUARD

    def _open_settings(self, make_page: Callable[[Callable[[str, object], None]], Page]) -> None:
        """A page that changes settings, through the function that it is given. They are saved when it closes."""
        tuner, touched = self._tuner, set()

        def change(key: str, value: object) -> None:
            touched.add(key)
            tuner.change(key, value)

        def save() -> None:
            self._rebinding = None
            self._hooks.tell(tuner.save(touched))

        self.open(replace(make_page(change), on_close=save))

    def _options(self, sheet: str = "") -> None:
        self._open_settings(lambda change: options_page(lambda: self._tuner.config, change, self._back, sheet))

    def _rebind(self) -> None:
        def page(change: Callable[[str, object], None]) -> Page:
            self._rebinding = Rebinding(lambda: self._tuner.config, change, self._hooks.prompts, self.back)
            return self._rebinding.page

        self._open_settings(page)

    def controls(self) -> None:
        items = [Item("Rebind keys and buttons", self._rebind), Item("Back", self.back, beside=True)]
        self.open(controls_page(lambda: self._hooks.prompts().listing(), items))

    def results(self, result: Result, on_close: Callable[[], object] | None = None) -> None:
        hooks, here = self._hooks, reference_to(result.level.path)
        courses = self._courses()
        at = courses.index(here) + 1 if here in courses else 0
        to_do = [name for name in courses[at:] + courses[:at] if name != here and not hooks.course(name).finished]
        hub, following = Item("Back to the hub", partial(hooks.go_to, _HUB)), [*to_do, *courses[at:]][:1] * bool(at)
        items = [Item("Next course", partial(hooks.go_to, name), hooks.course(name).title) for name in following]
        items += [Item("Play again", hooks.restart), hub, Item("Keep exploring", self.close)]
        if at and result.first_star and not to_do:
            items = [replace(hub, detail="Every star is yours!"), *(item for item in items if item is not hub)]
        self.open(replace(results_page(result, items), on_close=on_close))
        self._guard = _RESULTS_GUARD

    def toggle_tuning(self) -> None:
        self.tuning, self.stale = not self.tuning, True

    def _tune(self) -> None:
        self.close()
        self.toggle_tuning()

    def quit(self) -> None:
        """It asks first where tuning would be lost."""
        self._dialogs.quit(self._hooks.quit)

    def type(self, character: str) -> None:
        if self.pages and self.pages[-1].on_type and character.isprintable():
            self.pages[-1].on_type(character)
            self.stale = True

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
                self._tuner.end_drag()
            return False
        if self._guard > 0 and not set(STEERING).isdisjoint(self._controls.actions_of(button)):
            self._guard = max(self._guard, _MASHING_PAUSE)
            return True
        if self._rebinding and self._rebinding.waiting:
            self._rebinding.take(button)
        elif self.pages and self.pages[-1].on_type and (len(button) == 1 or button in ("space", "backspace")):
            if button == "backspace":  # The other keys come again as characters.
                self.pages[-1].on_type("\b")
        elif button == "mouse1" and menu.press(x, y):
            command = "accept"
        elif button.startswith("wheel") and menu.wheel(x, y, 1 if button == "wheel_up" else -1):
            pass
        elif self.pages:
            if not self._navigate_page(menu, button, command):
                return True  # A page takes every button, even one that it has no use for.
        elif command and button.startswith(_PANEL_BUTTONS):
            # A gamepad's A is for jumping, so there right presses a button.
            presses = button == f"{PAD}dpad_right" and not menu.focused.about
            menu.navigate("accept" if presses else command)
        else:
            return button == "mouse1" and x > self.panel.left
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
            preset = self._tuner.active.draft.preset
            is_preset = bool(self.tuning and preset and feel != Feel() and not self._tuner.at_risk(self._tuner.active))
            self.stale |= self.advice.update(level, feel, dt, is_preset=is_preset)
            if busy and not self.advice.busy and not self.tuning:
                self._hooks.tell(" ".join(f"{note.heading}. {note.text}" for note in self.advice.notes()))
        self._was_tuning = self.tuning

    def update(self, screen: Screen, pointer: Stick | None, dt: float = 0.0) -> None:
        self._guard -= dt
        active = None if self._rebinding and self._rebinding.waiting else self._active()
        if active and pointer and self._pointer and pointer != self._pointer:
            self.stale |= active[0].point(pointer[0] / active[1].zoom, pointer[1] / active[1].zoom)
        self._pointer = pointer if active else None
        if not self.stale and screen == self._screen:
            return
        self.stale, self._screen, tuner = False, screen, self._tuner
        self.canvas.clear()
        if self.pages:
            self.pages[-1].draw(self.canvas, screen)
        if self.tuning and not self.pages:
            feels = [
                (of.name, in_force(tuner.config_of(of).feel, self.rows.overrides)) for of in (tuner.other, tuner.active)
            ]
            self.panel.draw(screen, feels, self.advice.notes(), facts=not self._trail.from_side)
        else:
            self.panel.hide()
