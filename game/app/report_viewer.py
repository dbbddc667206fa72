"""The last playtest of the level, in the game: shown on the level, stepped through, and played by a ghost."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from math import asin, degrees
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from controller import InterpolatedBody, Sensor
from controller.vec import Vec, Z, along, direction, heading_of, scale, sub, unit

from ..errors import BadInput, printable, say
from ..level.digest import digest_of
from ..paths import default_config
from ..playtest.report.stored import StoredLevel, last_report
from ..shell import command, level_arguments
from ..sim.recording import read_recording
from ..sim.replay import replayed
from ..sim.simulation import Order, Simulation
from ..view.interpolation import BodyInterpolator
from ..view.view import View
from .play import Play
from .prompts import without_braces
from .report_overlay import FINDING, JUMP, RUN, ReportOverlay
from .tools import ToolDisplay, ToolFrame

_JUMPS_SHOWN = 3
_VIEW_DISTANCE = 9.0
_FOLLOW_DISTANCE = 6.0
_FOLLOW_TIME = 0.25
_LEAD_UP = 10.0  # A finding's ghost starts this many seconds before the end of its recording.
_TEXT_WIDTH = 46


class _Stop(NamedTuple):
    """Something that the report has to show at one place."""

    text: str
    position: Vec
    recording: str | None


class _Ghost:
    """A recording, played on a simulation of its own."""

    def __init__(self, sim: Simulation, orders: Iterator[Order], skipped: int) -> None:
        self.sim, self._due = sim, 0.0
        self._orders = orders
        for order in islice(orders, skipped):
            sim.play(order._replace(level=None))
        self._interpolator = BodyInterpolator(sim)

    def advance(self, seconds: float) -> InterpolatedBody | None:
        """Returns None once the recording is over."""
        self._due += seconds
        while self._due >= self.sim.dt:
            if (order := next(self._orders, None)) is None:
                return None
            self._due -= self.sim.dt
            self.sim.play(order._replace(level=None))
            self._interpolator.note_tick(order.intent, cut="respawn" in self.sim.events)
        return self._interpolator.interpolated(self._due / self.sim.dt)


class ReportViewer:
    def __init__(self, play: Play, tell: Callable[[str], object], config: Path | None = None) -> None:
        self._play, self._tell, self._config = play, tell, config
        self._view: View | None = None
        self._report: StoredLevel | None = None
        self._overlay: ReportOverlay | None = None
        self._ghost: _Ghost | None = None
        self._stops: list[_Stop] = []
        self._at, self._is_stale, self._path = -1, False, play.sim.level.path

    def actions(self) -> Mapping[str, Callable[[], object]]:
        return {"playtest": self.toggle, "playtest_next": self.step, "playtest_run": self.watch}

    def attach(self, view: View) -> None:
        """The report stays up through a reload, so that a designer can mend what it shows."""
        self._view, self._overlay, self._ghost = view, None, None
        if self._report and self._path == self._play.sim.level.path:
            self._draw(view, self._report)
        else:
            self._report = None

    def toggle(self) -> None:
        if self._overlay:
            self._overlay.root.remove_node()
            self._report = self._overlay = self._ghost = None
        else:
            self._open()

    def _open(self) -> bool:
        """Returns whether a report is shown."""
        level = self._play.sim.level
        if self._report or not self._view:
            return bool(self._report)
        try:
            report = last_report(level)
        except BadInput as error:
            self._tell(str(error))
            return False
        if not report:
            arguments = level_arguments(level, None if self._config == default_config() else self._config)
            text = f"There is no playtest of this level yet. Run: {command('playtest', *arguments)}"
            say(text)  # The terminal is where it can be copied.
            self._tell(text)
            return False
        entry, self._report, self._at, self._path = report.entry, report, -1, level.path
        self._stops = [_Stop(found["text"], found["position"], found["recording"]) for found in entry["findings"]]
        for found in entry["accepted"]:
            text = f"{found['text']}. Accepted: {found['reason']}"
            self._stops.append(_Stop(text, found["position"], found["recording"]))
        if cut := entry["shortcut"]:
            self._stops.append(_Stop(cut["text"], cut["position"], None))
        for jump in entry["jumps"][:_JUMPS_SHOWN]:
            text = f"a jump with {jump['spare']:.2f} m to spare, and {jump['window']:.2f} s in which to press"
            self._stops.append(_Stop(text, jump["from"], None))
        self._draw(self._view, report)
        return True

    def _draw(self, view: View, report: StoredLevel) -> None:
        sim, entry = self._play.sim, report.entry
        self._is_stale = entry["version"] != digest_of(sim.level)
        self._overlay = ReportOverlay(view.stage, view.scene.root, sim, report.floor)
        self._overlay.add_path(report.run, RUN)
        for jump in entry["jumps"][:_JUMPS_SHOWN]:
            self._overlay.add_path([jump["from"], jump["to"]], JUMP)
        self._overlay.add_beams([finding["position"] for finding in entry["findings"]], FINDING)

    def step(self) -> None:
        """Fly to the next finding. After the last, go back to the player."""
        if not self._open():
            return
        self._at, self._ghost = self._at + 1 if self._at + 1 < len(self._stops) else -1, None
        if self._at < 0:
            self._play.flying = None
            return
        target = along(self._stops[self._at].position, Z, 0.8)
        ways = [unit(along(direction(heading), Z, rise)) for rise in (0.7, 0.15, 3.0) for heading in range(0, 360, 45)]
        views = (self._eye(target, scale(way, _VIEW_DISTANCE)) for way in ways)
        _, eye = max(views, key=lambda view: round(view[0]))  # The first of those with the most room is taken.
        self._look(eye, target)

    def _eye(self, target: Vec, way: Vec) -> tuple[float, Vec]:
        """How far the camera gets from a target along a way, and where that is."""
        sensor = Sensor(self._play.sim.world, self._play.sim.hero.solid)
        sensor.look_at(self._play.sim.world.time)
        hit = sensor.sweep(target, way, 0.3)
        distance = max(0.5, hit.distance) if hit else _VIEW_DISTANCE
        return distance, along(target, unit(way), distance) if hit else along(target, way, 1.0)

    def _look(self, eye: Vec, target: Vec) -> None:
        way = unit(sub(target, eye))
        self._play.flying, self._play.aim.heading, self._play.aim.pitch = eye, heading_of(way), degrees(asin(way[2]))
        self._play.race.spoil("free flight was used")

    def watch(self) -> None:
        """Play the finding that is shown, or else the quickest run. A second press stops it."""
        if self._ghost or not self._open() or not self._report:
            self._ghost = None
            return
        own = self._stops[self._at].recording if self._at >= 0 else None
        name, sim = own or self._report.entry["run"], self._play.sim
        if not name:
            self._tell("The playtest has no run that finishes this level.")
            return
        try:
            recording = read_recording(self._report.folder / name, sim.base_feel, own_settings=True)
        except BadInput as error:
            self._tell(str(error))
            return
        ticks, ghost_sim = sum(ticks for _, ticks in recording.holds), Simulation(sim.level, recording.feel)
        skipped = max(0, ticks - round(_LEAD_UP / ghost_sim.dt)) if own else 0
        self._ghost = _Ghost(ghost_sim, replayed(recording, ghost_sim, self._tell), skipped)
        start = ghost_sim.hero.position
        self._look(along(along(start, direction(ghost_sim.hero.facing), -_FOLLOW_DISTANCE), Z, 3.0), start)

    def update(self, frame: ToolFrame) -> ToolDisplay:
        if not (self._report and self._overlay):
            return ToolDisplay()
        body = self._ghost.advance(frame.real_dt) if self._ghost else None
        if not body:
            self._ghost = None
        elif self._play.flying:
            self._follow(body, frame.real_dt)
        self._overlay.update(frame.body.time)
        return ToolDisplay(self._text(self._report), "PLAYTEST", ghost=body)

    def _follow(self, body: InterpolatedBody, dt: float) -> None:
        """The camera trails the ghost as if on a leash."""
        target = along(body.position, Z, 1.0)
        eye = self._play.sim.level.nearest_copy(self._play.flying or target, target)
        x, y, _ = sub(eye, target)
        wanted = self._eye(target, scale(unit(along(unit((x, y, 0.0)), Z, 0.45)), _FOLLOW_DISTANCE))[1]
        self._look(wanted if body.cut else along(eye, sub(wanted, eye), min(1.0, dt / _FOLLOW_TIME)), target)

    def _text(self, report: StoredLevel) -> str:
        entry, count = report.entry, len(report.entry["findings"])
        lines = [
            f"Playtest: {entry['summary']}, {count or 'no'} finding{'' if count == 1 else 's'}.",
            "Only the goal was checked."
            if entry["only"]
            else f"Reached {entry['reached_area']:,.0f} of {entry['floor_area']:,.0f} m².",
            "Green is reached, dark is not, and red is a trap.",
        ]
        lines += ["Not everything was checked."] * (not entry["complete"])
        lines += ["The level has changed since this playtest."] * self._is_stale
        if self._at >= 0:
            text = self._stops[self._at].text
            lines += ["", f"{self._at + 1} of {len(self._stops)}: {text[:1].upper()}{text[1:400]}."]
        shown = (fill(without_braces(printable(line)), _TEXT_WIDTH) for line in lines)
        return "\n".join([*shown, "", "{playtest_next} next   {playtest_run} ghost   {playtest} hide"])
