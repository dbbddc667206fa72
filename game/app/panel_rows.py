"""The tuning panel's rows: a control for every setting of a feel, and the buttons under them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from controller import About, Flight

from ..config.reader import in_force
from ..config.schema import ENTRIES, RIVALS, TUNING_KEYS, Config, Feel, values_of
from ..config.wording import counted, setting_text, title_of, value_text
from ..ui.canvas import DIM, TEXT
from ..ui.menu import Item, Menu
from ..ui.screens import Page, setting_item
from ..view.trail import FEEL_COLORS
from .bot_advice import BotAdvice
from .feels import Values, only
from .panel_dialogs import PanelDialogs
from .trail import Trail
from .tuner import Tuner

GROUPS = tuple(dict.fromkeys(ENTRIES[key].group for key in TUNING_KEYS))
_HOW_TO = (
    "Drag a slider, or use the wheel or the arrows. Drag further from its row for finer steps. "
    "Click its value, or press Enter, to type one."
)
_NO_TRAIL = "Run or jump, and that move is drawn in the level. It is played again as you change a setting."
_SWITCHES = ("jump.height", "dash.distance", "skid.deceleration", "crouch_slide.start_speed")
"""While one of these is 0 its move is off, and the other settings of its group are hidden."""
_ALWAYS_SHOWN = (*_SWITCHES, *RIVALS, "jump.fall_gravity")  # The jump's timing also sets the gravity of a fall.


@lru_cache(4)
def _timings(feel: Feel) -> dict[str, float]:
    """The jump's duration, distance and gravity, of which two follow from the one in force."""
    flight = Flight.of(feel)
    timings = flight.duration, flight.duration * feel.move.speed, flight.rise_gravity
    return {key: float(f"{value:.3g}") for key, value in zip(RIVALS, timings, strict=True)}


class PanelRows:
    def __init__(
        self, tuner: Tuner, dialogs: PanelDialogs, advice: BotAdvice, trail: Trail, tell: Callable[[str], object]
    ) -> None:
        self._tuner, self._dialogs, self._advice, self._trail, self._tell = tuner, dialogs, advice, trail, tell
        self.menu = Menu(self._items, focus=1)
        self.group = "jump"
        self.overrides: Values = {}
        """The level's own settings, by dotted key."""

    def _items(self) -> list[Item]:
        tuner, origin = self._tuner, self._tuner.origin()
        adjusted = tuner.adjusted(origin)
        preset = origin.name + ", changed" * bool(adjusted)
        values = values_of(tuner.config) | dict(self.overrides)
        is_off = any(ENTRIES[key].group == self.group and not values[key] for key in _SWITCHES)
        keys = [key for key in TUNING_KEYS if ENTRIES[key].group == self.group and (key in _ALWAYS_SHOWN or not is_off)]
        keys.sort(key=lambda key: TUNING_KEYS.index(RIVALS[0] if key in RIVALS else key))  # The rivals stand together.
        group = About(_HOW_TO, choices=GROUPS)
        return [
            Item("Preset", self._dialogs.choose_preset, f"{preset}  ›", help=origin.about, pinned=True),
            Item("Group", partial(setattr, self, "group"), value=self.group, about=group, pinned=True),
            *(self._setting(key, values, origin.values, adjusted) for key in keys),
            *(replace(item, pinned=True) for item in (*self._trail_items(), *self._buttons())),
        ]

    def _setting(self, key: str, values: Values, origin: Values, adjusted: Collection[str]) -> Item:
        tuner, about = self._tuner, ENTRIES[key].about
        item = setting_item(title_of(ENTRIES[key].name), key, tuner.config, tuner.change)
        item.help = about.help + f" From {about.low:g} to {value_text(about.high, about.unit)}." * item.slides
        fixed = only(self.overrides, [key])
        if key in RIVALS:
            (rule,) = fixed or only(values, RIVALS)
            item.usual = _timings(Feel())[key]
            if key == rule:
                item.tag = "in force"
            else:
                item.value, item.dim = _timings(in_force(tuner.config.feel, self.overrides))[key], True
                item.help = f"This follows from the {ENTRIES[rule].name}. Change it to put it in force. {about.help}"
        item.type_in = partial(self._dialogs.type_value, key, item.value)
        if fixed:
            return self._fixed_setting(item, key, fixed.get(key, item.value))
        if key in adjusted:
            item.reset = partial(tuner.reset, key)
            ((rule, value),) = only(origin, [key]).items()
            item.help += (
                f" × goes back to {value_text(value, about.unit) if rule == key else setting_text(rule, value)}."
            )
        return item

    def _fixed_setting(self, item: Item, key: str, value: Any) -> Item:
        """The level's value is shown. The user's own can still be changed, for the other levels."""
        own = setting_text(*only(values_of(self._tuner.config), [key]).popitem())
        help = f"This level sets it. The other levels use your {own}. Choose this row to change that."
        act = item.type_in if item.slides and item.type_in else partial(item.nudge, 1)
        shown = value_text(value, ENTRIES[key].about.unit)
        return Item(item.label, act, shown, help=help, tag="set by this level", dim=item.dim)

    def _trail_items(self) -> list[Item]:
        trail = self._trail
        length = max(0.01, round(trail.seconds, 2))
        scrub = "Moves a ghost along the trail, with the level as it was at that moment. Moving goes back to the game."
        moment = Item(
            "Trail",
            trail.scrub,
            value=length if trail.moment is None else trail.moment,
            about=About(scrub if trail.seconds else _NO_TRAIL, "s", 0, length),
            usual=length / 2,
            reset=None if trail.moment is None else trail.release,
            text="" if trail.moment is not None else "Live" if trail.seconds else "Move first",
            dim=trail.moment is None,
        )
        side = "Looks at the trail from the side, with whatever is in the way cut off." if trail.seconds else _NO_TRAIL
        return [
            moment,
            Item("Usual view" if trail.from_side else "Side view", trail.switch_view, help=side, dim=not trail.seconds),
        ]

    def _buttons(self) -> list[Item]:
        tuner, dialogs, feel = self._tuner, self._dialogs, self._tuner.active
        unsaved, file = len(tuner.unsaved(feel)), tuner.path.name
        undo, redo = (
            f"{verb} {steps[-1].what}." if steps else f"Feel {feel.name} has nothing to {label}."
            for verb, label, steps in (("Undoes", "undo", feel.undos), ("Redoes", "redo", feel.redos))
        )
        flip = "Each feel has its own changes and its own history. The trail shows both."
        ask = "Stop the bots" if self._advice.busy else "Can this level be finished?"
        save = (
            f"Writes {counted(unsaved, 'change')} to {file}." if unsaved else f"Feel {feel.name} is as {file} has it."
        )
        return [
            Item("Differences", self._differences, help=f"Lists what differs between A, B and {file}.", beside=True),
            Item("Undo", lambda: self._tell(tuner.undo()), help=undo, dim=not feel.undos),
            Item("Redo", lambda: self._tell(tuner.redo()), help=redo, dim=not feel.redos, beside=True),
            Item(f"Flip to {tuner.other.name}", lambda: self._tell(tuner.flip()), help=flip, beside=True),
            Item(ask, self._advice.ask, help="Bots look for a way to the goal while you play on.", plate=True),
            Item("Save as a preset", dialogs.save_preset, help="Keeps this feel and its camera under a name."),
            Item("Save to config" + f" ({unsaved})" * bool(unsaved), dialogs.save_config, help=save, beside=True),
        ]

    def _differences(self) -> None:
        tuner, dialogs = self._tuner, self._dialogs
        configs: dict[str, Config] = {"File": tuner.base, **{feel.name: tuner.config_of(feel) for feel in tuner.feels}}
        values = {name: values_of(config) for name, config in configs.items()}

        def row(key: str) -> Item:
            own = {name: of.get(key) for name, of in values.items()}
            texts = {name: "–" if v is None else value_text(v, ENTRIES[key].about.unit) for name, v in own.items()}
            columns = [(texts[name], DIM if own[name] == own["File"] else FEEL_COLORS[name]) for name in own]
            return Item(title_of(key), partial(show, key), columns=columns, tag="A ≠ B" * (own["A"] != own["B"]))

        def show(key: str) -> None:
            dialogs.back()
            self.group, self.menu.focus = ENTRIES[key].group, 1
            labels = [item.label for item in self._items()]
            self.menu.focus = labels.index(label) if (label := title_of(ENTRIES[key].name)) in labels else 1

        rows = [row(key) for key in TUNING_KEYS if len({of.get(key) for of in values.values()}) > 1]
        heading = [(name, FEEL_COLORS.get(name, TEXT)) for name in values]
        items = [
            Item(counted(len(rows), "setting"), lambda: None, columns=heading, dim=True, pinned=True),
            *(rows or [Item(f"Both feels are as {tuner.path.name} has them.", dialogs.back)]),
            Item("Back", dialogs.back, pinned=True),
        ]
        dialogs.open(Page("Differences", Menu(lambda: items, focus=1), 700, 32))
