"""The tuning panel: a control for every feel setting, and what the numbers come to."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from controller import About, Flight

from ..config.schema import ENTRIES, FEEL_KEYS, Config, Feel
from ..sim.reach import highest_ledge, longest_gap
from ..view.geometry import Node
from ..view.overlays import ARC_COLORS
from .canvas import ACCENT, DIM, FAINT, PANEL, TEXT, Canvas
from .menu import Item, Menu
from .screens import setting_item

GROUPS = (*dict.fromkeys(ENTRIES[key].group for key in FEEL_KEYS), "camera")
_WIDTH, _ROW = 400, 29
_GRAPH_SECONDS = 4.0
_FACTS = 236


class Tunable(Protocol):
    config: Config
    slot: str

    @property
    def presets(self) -> dict[str, Feel]: ...
    @property
    def unsaved(self) -> int: ...
    def change(self, key: str, value: Any) -> None: ...
    def use_preset(self, name: str) -> None: ...
    def flip(self) -> None: ...


class TuningPanel:
    def __init__(self, parent: Node, tuner: Tunable, save: Callable[[], None]) -> None:
        self.canvas, self._graphs = Canvas(parent), Canvas(parent)
        self.menu = Menu(self._items, focus=1)
        self.group = "jump"
        self._tuner, self._save = tuner, save
        self._history: deque[tuple[float, float, float]] = deque()

    def _items(self) -> list[Item]:
        tuner, feel = self._tuner, self._tuner.config.feel
        preset = next((name for name, preset in tuner.presets.items() if preset == feel), "custom")
        items = [
            Item(
                "Preset",
                tuner.use_preset,
                value=preset,
                about=About("A whole feel to start from.", choices=tuple(tuner.presets)),
            ),
            Item(
                "Group",
                lambda name: setattr(self, "group", name),
                value=self.group,
                about=About("Drag a slider, or roll the wheel over it. × resets it.", choices=GROUPS),
            ),
        ]
        for key, entry in ENTRIES.items():
            if entry.group == self.group and key not in ("camera.view", "camera.follow"):
                item = setting_item(entry.name.replace("_", " ").capitalize(), key, tuner.config, tuner.change)
                if key in ("jump.duration", "jump.distance"):  # Each shows what follows from the other.
                    timed = key == "jump.duration"
                    values = (Flight.of(f).duration * (1 if timed else feel.move.speed) for f in (feel, Feel()))
                    item.value, item.usual = (round(value, 3) for value in values)
                items.append(replace(item, resettable=True))
        return [
            *items,
            Item(f"Feel {tuner.slot}: flip to {'B' if tuner.slot == 'A' else 'A'}", tuner.flip),
            Item("Save to config", self._save, f"{tuner.unsaved} changed" if tuner.unsaved else "no changes"),
        ]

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
        canvas.box(left - 8, 16, _WIDTH + 16, 134 + _ROW * len(self._items()), PANEL, 16)
        canvas.text(left + 14, 42, "Tuning", 24, heavy=True)
        bottom = self.menu.draw(canvas, left, 64, _WIDTH, _ROW)
        if item.about:
            span = (
                f" From {item.about.low:g} to {item.about.high:g} {item.about.unit}".rstrip() + "."
                if item.slides
                else ""
            )
            canvas.text(left + 14, bottom + 18, item.about.help + span, 15, DIM, wrap=_WIDTH - 28)
        self._draw_facts(self._tuner.config)

    def _draw_facts(self, config: Config) -> None:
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
