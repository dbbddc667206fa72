"""The page on which keys and gamepad buttons are given to actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from controller import About

from ..config.bindings import clashes
from ..config.schema import BUTTON_NAMES, ENTRIES, KEY_NAMES, Config
from ..ui.canvas import DIM, WARNING, Canvas
from ..ui.menu import Item, Menu
from ..ui.screens import Page
from .controls import PAD
from .prompts import Prompts, action_title

_ROWS = 10
_WIDTH = 620
_HELP = "Choose an action to give it a new first key. The others that it has stay."


def _sheets() -> dict[str, list[str]]:
    """The settings on each sheet of the page, by the sheet's title."""
    sheets = {}
    for group, device in (("keys", "Keyboard"), ("gamepad", "Gamepad")):
        keys = [key for key, entry in ENTRIES.items() if entry.group == group]
        count = -(-len(keys) // _ROWS)
        size = -(-len(keys) // count)
        for number in range(count):
            sheets[f"{device} {number + 1} of {count}"] = keys[number * size : (number + 1) * size]
    return sheets


class Rebinding:
    def __init__(
        self,
        config: Callable[[], Config],
        change: Callable[[str, Any], object],
        prompts: Callable[[], Prompts],
        back: Callable[[], None],
    ) -> None:
        self._config, self._change, self._prompts, self._back = config, change, prompts, back
        self._sheets = _sheets()
        self._sheet = next(name for name in self._sheets if name.startswith("Gamepad") == prompts().gamepad)
        self.waiting = ""
        """The setting that the next press goes to."""
        self.page = Page("Rebind", Menu(self._items), _WIDTH, 36, self._draw_note, 56)

    def _bound(self, key: str) -> tuple[str, ...]:
        entry = ENTRIES[key]
        return tuple(getattr(getattr(self._config(), entry.group), entry.name))

    def _items(self) -> list[Item]:
        troubled = {f"{clash.group}.{action}" for clash in clashes(self._config()) for action in clash.actions}
        items = [
            Item(
                "Show",
                partial(setattr, self, "_sheet"),
                value=self._sheet,
                about=About("", choices=tuple(self._sheets)),
            )
        ]
        for key in self._sheets[self._sheet]:
            names = ",  ".join(map(self._prompts().name_of, self._bound(key))) or "(unbound)"
            detail = "Press now…" if key == self.waiting else names
            items.append(
                Item(
                    action_title(ENTRIES[key].name),
                    partial(setattr, self, "waiting", key),
                    detail,
                    warns=key in troubled,
                )
            )
        return [*items, Item("Reset these to the defaults", self._reset), Item("Back", self._back)]

    def _reset(self) -> None:
        for key in self._sheets[self._sheet]:
            self._change(key, ENTRIES[key].default)

    def _draw_note(self, canvas: Canvas, left: float, top: float) -> None:
        note, tint = _HELP, DIM
        if self.waiting:
            on_pad = ENTRIES[self.waiting].group == "gamepad"
            note = (
                f"Press a {'button' if on_pad else 'key or a mouse button'}. Esc or Start cancels, and Delete unbinds."
            )
        elif found := clashes(self._config()):
            buttons = [(self._prompts().name_of(clash.button), map(action_title, clash.actions)) for clash in found[:3]]
            note, tint = "  ".join(f"{name} is on {' and '.join(titles)}." for name, titles in buttons), WARNING
        canvas.text(left + _WIDTH / 2, top + 12, note, 17, tint, "center", wrap=_WIDTH)

    def take(self, button: str) -> None:
        """The press that it was waiting for. One from the wrong device is passed over."""
        key, on_pad = self.waiting, ENTRIES[self.waiting].group == "gamepad"
        name = button.removeprefix(PAD)
        if button == "delete":
            self._change(key, ())
        elif button in ("escape", PAD + "start") and name not in ENTRIES[key].default:
            pass
        elif button.startswith(PAD) == on_pad and name in (BUTTON_NAMES if on_pad else KEY_NAMES):
            self._change(key, tuple(dict.fromkeys((name, *self._bound(key)[1:]))))
        else:
            return
        self.waiting = ""
