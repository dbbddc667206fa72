"""The page on which keys and gamepad buttons are given to actions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from controller import About

from ..config.bindings import Clash, bindings_in_force, clashes
from ..config.schema import BUTTON_NAMES, ENTRIES, KEY_NAMES, Config
from ..config.wording import listed
from ..ui.canvas import DIM, WARNING, Canvas
from ..ui.menu import Item, Menu
from ..ui.screens import Page
from .controls import PAD
from .prompts import Prompts, action_title

_ROWS = 10
_WIDTH, _NOTE_HEIGHT = 620, 56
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
        self.page = Page("Rebind", Menu(self._items), _WIDTH, 36, self._draw_note, _NOTE_HEIGHT)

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
                pinned=True,
            )
        ]
        keys = self._sheets[self._sheet]
        working = bindings_in_force(self._config(), ENTRIES[keys[0]].group)
        for key in keys:
            names = ",  ".join(map(self._prompts().name_of, working[ENTRIES[key].name])) or "(unbound)"
            detail = "Press now…" if key == self.waiting else names
            items.append(
                Item(
                    action_title(ENTRIES[key].name),
                    partial(setattr, self, "waiting", key),
                    detail,
                    warns=key in troubled,
                )
            )
        return [
            *items,
            Item("Reset these to the defaults", self._reset, pinned=True),
            Item("Back", self._back, pinned=True, beside=True),
        ]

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
            note, tint = "  ".join(map(self._clash_text, found[:3])), WARNING
        canvas.paragraph(left, top, _WIDTH, _NOTE_HEIGHT, note, 17, tint, "center")

    def _clash_text(self, clash: Clash) -> str:
        name = self._prompts().name_of(clash.button)
        kept = listed(action_title(action) for action in clash.actions if action not in clash.silenced)
        if not clash.silenced:
            return f"{name} does {'both ' * (len(clash.actions) == 2)}{kept}."
        return f"{name} now does {kept}, and no longer {listed(map(action_title, clash.silenced))}."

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
