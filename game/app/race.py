"""One attempt at a level: whether it counts, its splits and ghost, and the record that it races."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from controller import InterpolatedBody

from ..config.schema import AssistSettings, Feel
from ..level.digest import digest_of
from ..level.reader import reference_to
from ..sim.simulation import Simulation
from ..ui.canvas import clock_text
from .ghost import GhostPlayer, GhostRecorder
from .records import Record, Records

_version_of = lru_cache(1)(digest_of)  # A restart mustn't read a large model's triangles again.


class Race:
    def __init__(self, sim: Simulation, records: Records) -> None:
        self._sim, self._records = sim, records
        self._level, self._version = reference_to(sim.level.path), _version_of(sim.level)
        self.void = ""
        """Why the run doesn't count, if it doesn't."""
        self.split: float | None = None
        """The seconds lost to the best run, if there is one. It is set for the tick of a new checkpoint or the goal."""
        self.assist = sim.feel.assist
        """The most help that the run has had. Its record is filed under that."""
        self.found = self.found_before = self._gems_on_record()
        """The gems of this run and all earlier ones, with any settings, and those of the earlier ones alone."""
        self._recorder = GhostRecorder()
        self._splits: dict[int, float] = {}
        self._seen, self._feel = sim.feel, self._feel_with(self.assist)
        self._load_best()

    def _gems_on_record(self) -> tuple[int, ...]:
        return tuple(n for n in self._records.collected(self._level) if n < len(self._sim.level.collectibles))

    @property
    def newly_found(self) -> tuple[int, ...]:
        return tuple(number for number in self.found if number not in self.found_before)

    def _feel_with(self, assist: AssistSettings) -> Feel:
        return self._sim.level.feel_in_force(replace(self._sim.base_feel, assist=assist))

    def _load_best(self) -> None:
        self.best = self._records.load(self._level, self._feel, self._version)
        self._ghost = GhostPlayer(self.best, self._sim.level)
        self._best_splits = dict(self.best.splits) or self._ghost.splits()

    def spoil(self, reason: str) -> None:
        self.void = self.void or reason

    def level_edited(self) -> None:
        """The old version's record is no longer the one to race."""
        self.spoil("the level was edited")
        self._version, self._feel = _version_of(self._sim.level), self._feel_with(self.assist)
        self.found = self.found_before = self._gems_on_record()
        self._load_best()

    def note_tick(self) -> None:
        sim, progress = self._sim, self._sim.progress
        if sim.feel is not self._seen:
            self._follow_settings(started=progress.clock > sim.dt)
        self.split = None
        if self.void:
            return
        if sim.level.goal:
            self._recorder.note_tick(sim.hero, progress.clock)
            self._note_split()
        if "collect" in sim.events:
            self.found = tuple(sorted({*self.found, *progress.collected}))
            self._records.submit(self._level, self._feel, Record(collected=progress.collected), self._version)

    def _follow_settings(self, *, started: bool) -> None:
        """The assist mode may be changed during a run, which then counts as assisted. Any other change spoils it."""
        self._seen, old, now = self._sim.feel, self.assist, self._sim.feel.assist
        if started and self._feel_with(old) != self._feel:
            self.spoil("the settings changed")
        most = AssistSettings(min(old.game_speed, now.game_speed), max(old.air_jumps, now.air_jumps))
        self.assist = most if started else now
        feel, self._feel = self._feel, self._feel_with(self.assist)
        if feel != self._feel and not self.void:
            self._load_best()

    def _note_split(self) -> None:
        events, progress = self._sim.events, self._sim.progress
        seconds, best = round(progress.clock, 2), None
        if "goal" in events:
            best = self.best.seconds
        elif "checkpoint" in events and progress.checkpoint not in self._splits and not progress.finished:
            self._splits[progress.checkpoint], best = seconds, self._best_splits.get(progress.checkpoint)
        self.split = None if best is None else round(seconds - best, 2)

    @property
    def first_finish(self) -> bool:
        """Whether the level has no time yet, with any settings."""
        return self.best.seconds is None and not self._records.best_other(self._level, self._feel, self._version)

    def finish(self) -> str:
        """Keep the time if it is the best, and say how it went."""
        if self.void:
            return f"This run doesn't count: {self.void}."
        progress, recorder, feel = self._sim.progress, self._recorder, self._feel
        seconds = round(progress.clock, 2)
        run = Record(
            seconds, progress.collected, tuple(recorder.rows), tuple(self._splits.items()), tuple(recorder.modes)
        )
        old = self._records.submit(self._level, feel, run, self._version).seconds
        if old is not None and old <= seconds:
            return f"Your best is {clock_text(old)}."
        if self._records.load(self._level, feel, self._version).seconds != seconds:
            return "This is your best time, but it couldn't be saved."
        if old is not None:
            return f"New record, by {old - seconds:.2f} s!"
        if (other := self._records.best_other(self._level, feel, self._version)) and other.record.seconds is not None:
            return f"A new record. Before it: {clock_text(other.record.seconds)} ({other.why})."
        return "Your first finish. Next time, race your ghost."

    def ghost(self, clock: float) -> InterpolatedBody | None:
        """Call it once for each frame."""
        return self._ghost.body_at(clock)
