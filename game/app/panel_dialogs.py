"""The questions that the tuning panel asks, so that no change is lost."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..config.schema import ENTRIES
from ..errors import BadInput
from ..ui.menu import Item, Menu
from ..ui.screens import Page
from ..ui.text_entry import TextEntry
from .tuner import Tuner, is_tuning


class PanelDialogs:
    def __init__(
        self, tuner: Tuner, open_page: Callable[[Page], None], back: Callable[[], None], tell: Callable[[str], object]
    ) -> None:
        self._tuner, self._open, self._back, self._tell = tuner, open_page, back, tell

    def save_config(self) -> None:
        self._tell(self._tuner.save(is_tuning) or "Nothing has changed.")

    def save_preset(self) -> None:
        def accept(name: str) -> str:
            try:
                name, path = self._tuner.presets.save(name, self._tuner.config.feel)
            except BadInput as error:
                self._tell(str(error))
                return "It couldn't be saved."
            self._tell(f"Saved the preset {name} to {path}")
            return ""

        self._open(TextEntry("Name this preset", "Type a name, or keep this one.", "My feel", accept, self._back).page)

    def type_value(self, key: str, value: float) -> None:
        about = ENTRIES[key].about
        span = f"from {about.low:g} to {about.high:g} {about.unit}".strip()

        def accept(text: str) -> str:
            try:
                number = float(text.replace(",", "."))
            except ValueError:
                number = float("nan")
            if not about.low <= number <= about.high:
                return f"It must be a number {span}."
            self._tuner.end_edit()
            self._tuner.change(key, round(number) if type(ENTRIES[key].default) is int else number)
            self._tuner.end_edit()
            return ""

        self._open(TextEntry(key, f"Type a number {span}.", f"{value:g}", accept, self._back).page)

    def use_preset(self, name: str) -> None:
        use = partial(self._tuner.use_preset, name)
        if self._tuner.slot in self._tuner.slots_at_risk(camera=False):
            self._ask("Replace your changes?", f"Replace them with {name}", use)
        else:
            use()

    def quit(self, leave: Callable[[], object]) -> None:
        """Leave at once if nothing would be lost."""

        def discard() -> None:
            self._tuner.forget_history()
            leave()

        if slots := self._tuner.slots_at_risk():
            if self._tuner.slot not in slots:
                self._tuner.flip()
            self._ask(f"Feel {self._tuner.slot} isn't saved", "Quit without saving", discard, partial(self.quit, leave))
        else:
            leave()

    def _ask(
        self, title: str, risky: str, go_on: Callable[[], object], after_saving: Callable[[], object] | None = None
    ) -> None:
        def answer(act: Callable[[], object]) -> None:
            self._back()
            act()

        def save_and_go_on() -> None:
            self.save_config()
            if not self._tuner.unsaved:
                (after_saving or go_on)()

        items = [
            Item("Go back", self._back),
            Item("Save to config first", partial(answer, save_and_go_on)),
            Item("Save as a preset", partial(answer, self.save_preset)),
            Item(risky, partial(answer, go_on)),
        ]
        self._open(Page(title, Menu(lambda: items), 520, 44))
