"""The tuning panel: a control for every feel setting, and what the numbers come to."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

from controller import About, Flight

from ..config.reader import overridden
from ..config.schema import ENTRIES, MOVEMENT_KEYS, RIVALS, Config, Feel, values_of
from ..files import toml_value
from ..sim.reach import highest_ledge, longest_gap
from ..view.geometry import Node
from ..view.overlays import ARC_COLORS
from .canvas import ACCENT, DIM, FAINT, PANEL, TEXT, Canvas
from .jump_plot import HEIGHT as PLOT_HEIGHT
from .jump_plot import draw_jumps
from .menu import Item, Menu
from .screens import setting_item

GROUPS = (*dict.fromkeys(ENTRIES[key].group for key in MOVEMENT_KEYS), "camera")
_WIDTH, _ROW = 400, 29
_GRAPH_SECONDS = 4.0
_FACTS, _ADVICE = 236, 340
_HOW_TO = "Drag a slider, or use the wheel or the arrows. Click its value, or press Enter, to type one. × resets it."
_NOT_SHOWN = ("camera.view", "camera.follow")
_NEEDS = {
    **dict.fromkeys(
        (
            "jump.release_height",
            "jump.coyote_time",
            "jump.buffer_time",
            "jump.hang",
            "jump.air_jumps",
            "jump.repeat",
            "jump.wall_kick",
            "jump.run_lift",
            "jump.keep_speed",
            "jump.boost",
        ),
        "jump.height",
    ),
    **{
        key: switch
        for switch in ("dash.distance", "skid.deceleration", "crouch_slide.start_speed")
        for key, entry in ENTRIES.items()
        if entry.group == ENTRIES[switch].group and key != switch
    },
}
"""A setting is hidden while the one that switches its move on is 0 or off."""
_SLOT_COLORS = {"A": ACCENT, "B": ARC_COLORS["tap"]}


class PresetList(Protocol):
    by_name: dict[str, Feel]


class Tunable(Protocol):
    config: Config
    slot: str

    @property
    def other_slot(self) -> str: ...
    @property
    def presets(self) -> PresetList: ...
    @property
    def unsaved(self) -> int: ...
    @property
    def history(self) -> tuple[int, int]: ...
    def config_in(self, slot: str) -> Config: ...
    def change(self, key: str, value: Any) -> None: ...
    def undo(self) -> None: ...
    def redo(self) -> None: ...
    def flip(self) -> None: ...


class Dialogs(Protocol):
    def use_preset(self, name: str) -> None: ...
    def type_value(self, key: str, value: float) -> None: ...
    def save_preset(self) -> None: ...
    def save_config(self) -> None: ...


class Advice(Protocol):
    @property
    def busy(self) -> bool: ...
    def ask(self) -> None: ...
    def notes(self) -> list[str]: ...


class TuningPanel:
    def __init__(self, parent: Node, tuner: Tunable, dialogs: Dialogs, advice: Advice) -> None:
        self.canvas, self._graphs = Canvas(parent), Canvas(parent)
        self.menu = Menu(self._items, focus=1)
        self.group = "jump"
        self.overrides: Mapping[str, Any] = {}
        """The level's own settings, by dotted key."""
        self._tuner, self._dialogs, self._advice = tuner, dialogs, advice
        self._chosen = ""  # Two presets may hold the same feel, and the arrows must still get past both.
        self._history: deque[tuple[float, float, float]] = deque()

    def _items(self) -> list[Item]:
        tuner, dialogs, presets = self._tuner, self._dialogs, self._tuner.presets.by_name
        feel, (undos, redos) = tuner.config.feel, tuner.history
        preset = next((name for name in (self._chosen, *presets) if presets.get(name) == feel), "custom")
        values = values_of(tuner.config) | dict(self.overrides)
        return [
            Item(
                "Preset",
                self._choose,
                value=preset,
                about=About("A whole feel to start from.", choices=tuple(presets)),
            ),
            Item("Group", partial(setattr, self, "group"), value=self.group, about=About(_HOW_TO, choices=GROUPS)),
            *(
                self._setting(key)
                for key, entry in ENTRIES.items()
                if entry.group == self.group and key not in _NOT_SHOWN and values.get(_NEEDS.get(key, ""), True)
            ),
            Item("Undo", tuner.undo, f"{undos} to undo" if undos else ""),
            Item("Redo", tuner.redo, f"{redos} to redo" if redos else ""),
            Item(f"Feel {tuner.slot}: flip to {tuner.other_slot}", tuner.flip),
            Item("Stop the bots" if self._advice.busy else "Can this level be finished?", self._advice.ask),
            Item("Save as a preset", dialogs.save_preset),
            Item("Save to config", dialogs.save_config, f"{tuner.unsaved} changed" if tuner.unsaved else "no changes"),
        ]

    def _choose(self, preset: str) -> None:
        self._chosen = preset
        self._dialogs.use_preset(preset)

    def _setting(self, key: str) -> Item:
        tuner, feel, entry = self._tuner, self._tuner.config.feel, ENTRIES[key]
        item = setting_item(entry.name.replace("_", " ").capitalize(), key, tuner.config, tuner.change)
        rivals = RIVALS if key in RIVALS else (key,)
        if key in RIVALS:  # Each shows what follows from the one in force.
            item.value, item.usual = (
                round((flight.duration, flight.duration * feel.move.speed, flight.rise_gravity)[RIVALS.index(key)], 3)
                for flight in (Flight.of(feel), Flight.of(Feel()))
            )
        if fixed := next((rival for rival in rivals if rival in self.overrides), None):
            note = (
                f"This level sets {fixed} to {toml_value(self.overrides[fixed])}, so a change is felt only elsewhere."
            )
            item = replace(item, label=f"{item.label} *", warns=True, about=entry.about._replace(help=note))
        return replace(item, resettable=True, type_in=partial(self._dialogs.type_value, key, item.value))

    def covers(self, x: float, y: float) -> bool:
        return x > self.canvas.width - _WIDTH - 32

    def hide(self) -> None:
        self.canvas.clear()
        self._graphs.clear()
        self._history.clear()

    def draw(self, size: tuple[int, int]) -> None:
        canvas = self.canvas
        canvas.clear(size)
        left, item = canvas.width - _WIDTH - 24, self.menu.focused
        rows = len(self._items())
        row = min(_ROW, (canvas.height - 200) / rows)
        canvas.box(left - 8, 16, _WIDTH + 16, 134 + row * rows, PANEL, 16)
        canvas.text(left + 14, 42, "Tuning", 24, heavy=True)
        bottom = self.menu.draw(canvas, left, 64, _WIDTH, row)
        if item.about:
            span = (
                f" From {item.about.low:g} to {item.about.high:g} {item.about.unit}".rstrip() + "."
                if item.slides
                else ""
            )
            canvas.text(left + 14, bottom + 18, item.about.help + span, 15, DIM, wrap=_WIDTH - 28)
        self._draw_advice(left - 16)
        slots = (self._tuner.other_slot, self._tuner.slot)
        feels = [
            (slot, overridden(self._tuner.config_in(slot).feel, self.overrides), _SLOT_COLORS[slot]) for slot in slots
        ]
        draw_jumps(canvas, 16, canvas.height - 384 - PLOT_HEIGHT, _FACTS + 24, feels)
        self._draw_facts(feels[-1][1])

    def _draw_advice(self, right: float) -> None:
        """Draw the bots' notes, beside the row of the preset."""
        canvas, top = self.canvas, 64.0
        for note in self._advice.notes():
            height = 26 + canvas.measure(note, 15, _ADVICE - 28)[1]
            canvas.box(right - _ADVICE, top, _ADVICE, height, PANEL, 12)
            canvas.text(right - _ADVICE + 14, top + 22, note, 15, wrap=_ADVICE - 28)
            top += height + 8

    def _draw_facts(self, config: Feel) -> None:
        canvas, flight = self.canvas, Flight.of(config)
        top = canvas.height - 376
        canvas.box(16, top, _FACTS + 24, 316, PANEL, 16)
        facts = {
            "Gravity ↑ ↓": f"{flight.rise_gravity:.1f}, {flight.fall_gravity:.1f} m/s²",
            "Take-off speed": f"{flight.take_off_speed:.1f} m/s",
            "Longest gap": f"{longest_gap(config, sprint=False):.1f} m",
            "… sprinting": f"{longest_gap(config, sprint=True):.1f} m",
            "Highest ledge": f"{highest_ledge(config):.2f} m",
        }
        for index, (name, value) in enumerate(facts.items()):
            canvas.text(28, top + 22 + 22 * index, name, 15, DIM)
            canvas.text(28 + _FACTS, top + 22 + 22 * index, value, 15, TEXT, "right")
        canvas.text(28, top + 132, "Arcs", 15, DIM)
        for index, (name, color) in enumerate(ARC_COLORS.items()):
            canvas.text(138 + 42 * index, top + 132, name, 15, color)
        for index in range(2):
            canvas.box(28, top + 150 + 80 * index, _FACTS, 74, FAINT)

    def plot(self, size: tuple[int, int], time: float, speed: float, height: float) -> None:
        history, canvas = self._history, self._graphs
        if history and 0 <= time - history[-1][0] < 1 / 30 and canvas.zoom == self.canvas.zoom:
            return
        while history and history[-1][0] >= time:  # Time has been rewound.
            history.pop()
        history.append((time, speed, height))
        while history[0][0] < time - _GRAPH_SECONDS:
            history.popleft()
        canvas.clear(size)
        config = self._tuner.config
        for column, (name, unit, least_span) in enumerate(
            (("Speed", "m/s", config.move.speed), ("Height", "m", config.jump.height)), 1
        ):
            values = [row[column] for row in history]
            low, top = (0.0 if column == 1 else min(values)), canvas.height - 306 + 80 * column
            span = max(max(values) - low, least_span, 0.1)
            points = [
                (28 + _FACTS * (1 + (row[0] - time) / _GRAPH_SECONDS), top + 69 - 46 * (row[column] - low) / span)
                for row in history
            ]
            canvas.line(points, ACCENT)
            canvas.text(36, top + 12, f"{name} {values[-1] - low:.2f} {unit}, peak {max(values) - low:.2f}", 14)
