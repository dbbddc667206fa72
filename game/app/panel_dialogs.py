"""The pages that the tuning panel opens: its list of presets, and its questions, so that no change is lost."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from controller import Flight

from ..config.schema import ENTRIES, Config, changed
from ..config.wording import described, listed, title_of, value_text
from ..errors import BadInput
from ..ui.menu import Item, Menu
from ..ui.screens import Page, question_page
from ..ui.text_entry import TextEntry
from .feels import TunedFeel, only
from .presets import Preset
from .tuner import Tuner

Action = Callable[[], object]


def _nothing() -> None:
    pass


def summary_of(preset: Preset) -> str:
    """What a preset is like: its own words, and then its main figures and moves."""
    feel = changed(Config(), preset.values)
    moves = {
        "air jumps": feel.jump.air_jumps,
        "a dash": feel.dash.distance,
        "wall kicks": feel.jump.wall_kick,
        "ledge grabs": feel.climb.ledges,
    }
    jump = f"jumps {feel.jump.height:.3g} m high for {Flight.of(feel).duration:.2f} s"
    extra = listed(move for move, on in moves.items() if on)
    return f"{preset.about} Runs at {feel.move.speed:.3g} m/s and {jump}{f', with {extra}' * bool(extra)}.".strip()


class PanelDialogs:
    def __init__(
        self, tuner: Tuner, open_page: Callable[[Page], None], back: Callable[[], None], tell: Callable[[str], object]
    ) -> None:
        self._tuner, self.open, self.back, self._tell = tuner, open_page, back, tell

    def _ask(self, title: str, text: str, answers: Mapping[str, Action]) -> None:
        """The first answer is always the safe one, which does nothing."""

        def answer(act: Action) -> None:
            self.back()
            self._try(act)

        items = [Item(label, partial(answer, act)) for label, act in {"Go back": _nothing, **answers}.items()]
        self.open(question_page(title, text, items))

    def _try(self, act: Action) -> None:
        try:
            act()
        except BadInput as error:
            self._tell(str(error))

    def type_value(self, key: str, value: float) -> None:
        tuner, about = self._tuner, ENTRIES[key].about
        whole = type(ENTRIES[key].default) is int
        wanted = f"a {'whole ' * whole}number from {about.low:g} to {value_text(about.high, about.unit)}."

        def number(text: str) -> float:
            try:
                return float(text.replace(",", "."))
            except ValueError:
                return float("nan")

        def check(text: str) -> str:
            fits = about.low <= number(text) <= about.high and not (whole and number(text) % 1)
            return "" if fits else f"It must be {wanted}"

        def accept(text: str) -> None:
            tuner.end_drag()
            tuner.change(key, int(number(text)) if whole else number(text))
            tuner.end_drag()

        self.open(TextEntry(title_of(key), f"Type {wanted}", f"{value:g}", check, accept, self.back).page)

    def save_config(self, feel: TunedFeel | None = None, then: Action = _nothing) -> None:
        """`then` is done once the feel is safe in the file."""
        tuner, file = self._tuner, self._tuner.path.name
        feel, news = feel or tuner.active, tuner.reload()

        def save(*, keep_the_files: bool = False) -> None:
            tuner.settle_conflicts(feel, keep_the_files=keep_the_files)
            self._tell(f"{news} {tuner.save(feel=feel) or f'Feel {feel.name} is as {file} has it.'}".strip())
            if not tuner.unsaved(feel):
                then()

        if not (newer := tuner.conflicts(feel)):
            save()
            return
        self._tell(news)
        own = described(only(tuner.unsaved(feel), newer))
        self._ask(
            f"{file} has newer values",
            f"The file now has {described(newer)}. Feel {feel.name} has {own}.",
            {"Keep the file's, and save the rest": partial(save, keep_the_files=True), "Replace the file's": save},
        )

    def save_preset(self, feel: TunedFeel | None = None, then: Action = _nothing) -> None:
        tuner, presets = self._tuner, self._tuner.presets
        feel = feel or tuner.active

        def save(name: str, replacing: Preset | None = None) -> None:
            preset = tuner.save_preset(feel, name, replacing)
            self._tell(f"Saved the preset {preset.name} to {preset.path}")
            then()

        def accept(name: str) -> None:
            if old := presets.named(name):
                both = f"Keep both, and call this {presets.free_name(name)}"
                answers = {"Replace it": partial(save, name, old), both: partial(save, name)}
                self._ask(f"Replace {old.name}?", summary_of(old), answers)
            else:
                self._try(partial(save, name))

        def check(name: str) -> str:
            old = presets.named(name)
            return "That is one of the game's own presets." if old and not old.path else "" if name else "Type a name."

        own = feel.draft.preset
        offered = own.name if own and own.path and not own.deleted else presets.free_name("My feel")
        self.open(
            TextEntry("Name this preset", "Type a name, or keep this one.", offered, check, accept, self.back).page
        )

    def choose_preset(self) -> None:
        presets, current = self._tuner.presets, self._tuner.origin().name

        def items() -> list[Item]:
            rows = [
                Item(
                    preset.name,
                    partial(self._own_preset if preset.path else self._use, preset),
                    "Yours  ›" if preset.path else "",
                    help=summary_of(preset),
                    tag="in use" * (preset.name == current),
                )
                for preset in presets.all
            ]
            return [*rows, Item("Back", self.back, pinned=True)]

        names = [preset.name for preset in presets.all]
        self.open(Page("Presets", Menu(items, names.index(current) if current in names else 0), 620, 36, explains=True))
        self._tell("\n".join(presets.problems[:3]))

    def _own_preset(self, preset: Preset) -> None:
        tuner, presets = self._tuner, self._tuner.presets

        def check(name: str) -> str:
            return "Type a name." if not name else "" if presets.named(name) in (None, preset) else "That one is taken."

        def rename() -> None:
            def accept(name: str) -> None:
                self._try(partial(presets.rename, preset, name))

            self.open(TextEntry("Rename this preset", "Type its new name.", preset.name, check, accept, self.back).page)

        def confirm(verb: str, act: Action) -> Action:
            return partial(self._ask, f"{verb} {preset.name}?", "That can't be undone.", {f"{verb} it": act})

        replace = partial(tuner.save_preset, tuner.active, preset.name, preset)
        answers: dict[str, Action] = {
            "Use it": partial(self._use, preset),
            f"Replace it with feel {tuner.active.name}": confirm("Replace", replace),
            "Rename it": rename,
            "Delete it": confirm("Delete", partial(presets.delete, preset)),
        }
        self._ask(preset.name, summary_of(preset), answers)

    def _use(self, preset: Preset) -> None:
        """It is chosen from the list, which then closes."""
        tuner = self._tuner

        def use() -> None:
            self.back()
            tuner.use_preset(preset)

        if lost := only(tuner.at_risk(tuner.active), preset.values):
            self._offer_to_save(tuner.active, described(lost), f"Replace them with {preset.name}", use, use)
        else:
            use()

    def quit(self, leave: Action, discarded: Sequence[TunedFeel] = ()) -> None:
        """Ask about each feel that would be lost, and then leave."""
        tuner = self._tuner
        self._tell(tuner.reload())
        for feel in tuner.feels:
            if feel not in discarded and (lost := tuner.at_risk(feel)):
                go_on, discard = partial(self.quit, leave, discarded), partial(self.quit, leave, [*discarded, feel])
                self._offer_to_save(feel, described(lost), "Discard them", discard, go_on)
                return
        tuner.discard(discarded)
        leave()

    def _offer_to_save(self, feel: TunedFeel, lost: str, risky: str, discard: Action, after_saving: Action) -> None:
        answers: dict[str, Action] = {
            "Save to config": partial(self.save_config, feel, after_saving),
            "Save as a preset": partial(self.save_preset, feel, after_saving),
            risky: discard,
        }
        self._ask(f"Feel {feel.name} isn't saved", f"You would lose {lost}.", answers)
