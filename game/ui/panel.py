"""Drawing the tuning panel: its menu, the bots' notes, and what the numbers come to."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from controller import Flight

from ..config.schema import Feel
from ..sim.reach import highest_ledge, longest_gap
from ..view.geometry import Node
from ..view.trail import FEEL_COLORS
from .canvas import ACCENT, DIM, FAINT, PANEL, TEXT, Canvas, Screen, Tint
from .jump_plot import HEIGHT as PLOT_HEIGHT
from .jump_plot import draw_jumps
from .menu import Box, Menu

_ROOM = (940.0, 530.0)
_WIDTH, _ROW, _TITLE, _HELP = 400, 28, 46, 76
_FACTS, _NOTES = 236, 330  # widths
_FIGURES, _GRAPH = 126, 60  # heights
_ROOM_FOR_GRAPHS = 1100  # A narrower canvas gets only the figures, or too little of the level would be left.
_GRAPH_SECONDS = 4.0


class Note(NamedTuple):
    heading: str
    text: str
    tint: Tint = TEXT


class TuningPanel:
    def __init__(self, parent: Node, menu: Menu) -> None:
        self.canvas, self._graphs, self.menu = Canvas(parent), Canvas(parent), menu
        self._history: deque[tuple[float, float, float]] = deque()
        self._graphed: tuple[Screen, Feel] | None = None

    @property
    def left(self) -> float:
        return self.canvas.width - _WIDTH - 36

    @property
    def free(self) -> tuple[float, float]:
        """The shares of the picture's width between which nothing of the panel is drawn."""
        return (_FACTS + 36) * bool(self._graphed) / self.canvas.width, self.left / self.canvas.width

    def hide(self) -> None:
        self.canvas.clear()
        self._graphs.clear()
        self._history.clear()
        self._graphed = None

    def draw(self, screen: Screen, feels: Sequence[tuple[str, Feel]], notes: Sequence[Note], *, facts: bool) -> None:
        """`feels` are by name, as they are in force in this level, and the last is the active one."""
        canvas, (name, feel) = self.canvas, feels[-1]
        canvas.clear(screen, _ROOM)
        left, rows = self.left + 12, canvas.height - 24 - _TITLE - _HELP
        canvas.box(self.left, 12, _WIDTH + 24, canvas.height - 24, PANEL, 16)
        canvas.text(left + 14, 37, "Tuning", 24, heavy=True)
        canvas.text(left + _WIDTH - 14, 37, f"Feel {name}", 24, FEEL_COLORS[name], "right", heavy=True)
        item = self.menu.draw(canvas, Box(left, 12 + _TITLE, _WIDTH, rows), _ROW)
        canvas.paragraph(left + 8, 18 + _TITLE + rows, _WIDTH - 16, _HELP - 12, item.explanation, 15, DIM)
        self._draw_notes(notes)
        self._graphed = (screen, feel) if facts and canvas.width >= _ROOM_FOR_GRAPHS else None
        self._graphs.show(bool(self._graphed))
        if facts:
            self._draw_facts(feels)

    def _draw_notes(self, notes: Sequence[Note]) -> None:
        canvas, bottom = self.canvas, self.canvas.height - 12
        width = min(_NOTES, self.left - _FACTS - 52)
        for note in notes:
            height, left = 42 + canvas.measure(note.text[:500], 15, width - 24)[1], self.left - 8 - width
            canvas.box(left, bottom - height, width, height, PANEL, 12)
            canvas.text(left + 12, bottom - height + 19, note.heading, 17, note.tint, heavy=True)
            canvas.text(left + 12, bottom - height + 41, note.text[:500], 15, wrap=width - 24)
            bottom -= height + 8

    def _draw_facts(self, feels: Sequence[tuple[str, Feel]]) -> None:
        canvas, height = self.canvas, _FIGURES + 2 * (_GRAPH + 5) * bool(self._graphed)
        top = canvas.height - 12 - height
        canvas.box(12, top, _FACTS + 24, height, PANEL, 16)
        for index, (name, value) in enumerate(_facts(feels[-1][1]).items()):
            canvas.text(24, top + 20 + 21 * index, name, 15, DIM)
            canvas.text(24 + _FACTS, top + 20 + 21 * index, value, 15, TEXT, "right")
        if self._graphed:
            plots = [(name, feel, FEEL_COLORS[name]) for name, feel in feels]
            draw_jumps(canvas, 12, top - 8 - PLOT_HEIGHT, _FACTS + 24, plots)
            for column in (1, 2):
                canvas.box(24, self._graph_top(column), _FACTS, _GRAPH, FAINT)

    def _graph_top(self, column: int) -> float:
        return self.canvas.height - 18 - (_GRAPH + 5) * (3 - column)

    def plot(self, time: float, speed: float, height: float) -> None:
        history, canvas = self._history, self._graphs
        if not self._graphed or (history and 0 <= time - history[-1][0] < 1 / 30 and canvas.zoom == self.canvas.zoom):
            return
        while history and history[-1][0] >= time:  # Time has been rewound.
            history.pop()
        history.append((time, speed, height))
        while history[0][0] < time - _GRAPH_SECONDS:
            history.popleft()
        screen, feel = self._graphed
        canvas.clear(screen, _ROOM)
        for column, (name, unit, least_span) in enumerate(
            (("Speed", "m/s", feel.move.speed), ("Height", "m", feel.jump.height)), 1
        ):
            values = [row[column] for row in history]
            low, top = (0.0 if column == 1 else min(values)), self._graph_top(column)
            span, floor = max(max(values) - low, least_span, 0.1), top + _GRAPH - 4
            points = [
                (24 + _FACTS * (1 + (row[0] - time) / _GRAPH_SECONDS), floor - 34 * (row[column] - low) / span)
                for row in history
            ]
            canvas.line(points, ACCENT)
            canvas.text(32, top + 12, f"{name} {values[-1] - low:.2f} {unit}, peak {max(values) - low:.2f}", 14)


@lru_cache(2)
def _facts(feel: Feel) -> dict[str, str]:
    flight = Flight.of(feel)
    return {
        "Gravity ↑ ↓": f"{flight.rise_gravity:.1f}, {flight.fall_gravity:.1f} m/s²",
        "Take-off speed": f"{flight.take_off_speed:.1f} m/s",
        "Longest gap": f"{longest_gap(feel, sprint=False):.1f} m",
        "… sprinting": f"{longest_gap(feel, sprint=True):.1f} m",
        "Highest ledge": f"{highest_ledge(feel):.2f} m",
    }
