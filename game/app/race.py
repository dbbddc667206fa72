"""One attempt at a level: whether it counts, its splits and ghost, and the record that it races."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from controller import InterpolatedBody

from ..level.digest import digest_of
from ..level.reader import reference_to
from ..sim.simulation import Simulation
from ..ui.canvas import clock_text
from .ghost import GhostPlayer, GhostRecorder
from .records import Record, Records

_version_of = lru_cache(1)(digest_of)  # A restart mustn't read a large model's triangles again.


class Split(NamedTuple):
    seconds: float
    behind: float | None  # the best run; negative when ahead of it


class Race:
    def __init__(self, sim: Simulation, records: Records) -> None:
        self._sim, self._records = sim, records
        self._level, self._version = reference_to(sim.level.path), _version_of(sim.level)
        self.void = ""
        """Why the run doesn't count, if it doesn't."""
        self.split: Split | None = None
        """Set for the tick in which a checkpoint is first reached, or the goal where there is a time to beat."""
        self._recorder = GhostRecorder()
        self._splits: dict[int, float] = {}
        self._load_best()

    def _load_best(self) -> None:
        self._feel = self._sim.feel
        self.best = self._records.load(self._level, self._feel, self._version)
        self._ghost = GhostPlayer(self.best, self._sim.level)
        self._best_splits = dict(self.best.splits) or self._ghost.splits()

    def spoil(self, reason: str) -> None:
        self.void = self.void or reason

    def level_edited(self) -> None:
        """The old version's record is no longer the one to race."""
        self.spoil("the level was edited")
        self._version = _version_of(self._sim.level)
        self._load_best()

    def note_tick(self) -> None:
        sim, progress = self._sim, self._sim.progress
        if sim.feel is not self._feel and sim.feel != self._feel:
            if progress.clock > sim.dt:
                self.spoil("the settings changed")
            self._load_best()
        self._feel, self.split = sim.feel, None
        if self.void:
            return
        if sim.level.goal:
            self._recorder.note_tick(sim.hero, progress.clock)
            self._note_split()
        if "collect" in sim.events:
            self._records.submit(self._level, sim.feel, Record(collected=progress.collected), self._version)

    def _note_split(self) -> None:
        events, progress = self._sim.events, self._sim.progress
        seconds = round(progress.clock, 2)
        if "goal" in events and self.best.seconds is not None:
            best: float | None = self.best.seconds
        elif "checkpoint" in events and progress.checkpoint not in self._splits and not progress.finished:
            self._splits[progress.checkpoint], best = seconds, self._best_splits.get(progress.checkpoint)
        else:
            return
        self.split = Split(seconds, None if best is None else round(seconds - best, 2))

    def finish(self) -> str:
        """Keep the time if it is the best, and say how it went."""
        if self.void:
            return f"This run doesn't count: {self.void}."
        progress, recorder, feel = self._sim.progress, self._recorder, self._sim.feel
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
