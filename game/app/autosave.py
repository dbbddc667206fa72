"""Keeping a recording's file up to date during play, so that a crash or a kill loses only the last moments."""

from __future__ import annotations

from pathlib import Path

from .. import files
from ..errors import BadInput
from ..sim.timeline import Timeline

INTERVAL = 1.0  # seconds


class Autosave:
    """Saves a recording once a second.

    It appends whole tables in one write, so the file is always valid and a long run costs no more per save.
    """

    def __init__(self, path: Path, timeline: Timeline) -> None:
        self._path, self._timeline = path, timeline
        self._saves: list[tuple[int, int]] = []  # the ticks and the bytes in the file after each
        self._due, self._failing = 0.0, False

    def update(self, now: float) -> str:
        """Call it every frame. Returns a message for the player when saving starts to fail."""
        if now < self._due:
            return ""
        self._due, was_failing = now + INTERVAL, self._failing
        try:
            self._save()
            self._failing = False
        except BadInput as error:
            self._failing = True
            return "" if was_failing else str(error)
        return ""

    def _save(self) -> None:
        timeline, saves = self._timeline, self._saves
        unchanged, ticks = timeline.unchanged(), timeline.recorded_ticks
        while saves and saves[-1][0] > unchanged:  # A rewind took these ticks back.
            saves.pop()
        if not ticks or self._append(ticks):
            return
        saves.clear()
        whole = timeline.recording().encode()
        files.save(self._path, whole)
        saves.append((ticks, len(whole)))

    def _append(self, ticks: int) -> bool:
        """False if the file must be written afresh."""
        if not self._saves:
            return False
        saved, size = self._saves[-1]
        more = self._timeline.recording_after(saved).encode()
        try:
            with self._path.open("r+b", buffering=0) as file:
                if file.seek(0, 2) < size:
                    return False
                if file.tell() > size:
                    file.truncate(file.seek(size))
                if file.write(more) != len(more):  # The disk is full.
                    file.truncate(size)
                    return False
        except OSError:
            return False
        if more:
            self._saves.append((ticks, size + len(more)))
        return True
