"""Asking whether levels can be finished with a feel, in a process of its own, while the game goes on."""

from __future__ import annotations

import os
import signal
from collections.abc import Sequence
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import Any, NamedTuple

from ..config.schema import Feel
from ..errors import BadInput
from ..level.model import UNCORRECTED, Corrections
from ..level.reader import read_level
from .finish import can_finish
from .results import UNDECIDED

_NICENESS = 4  # The game's own frames come first.


class Question(NamedTuple):
    path: Path
    corrections: Corrections = UNCORRECTED


class Answer(NamedTuple):
    level: str  # its name
    verdict: str
    text: str


class Inquiry:
    """The answers come in the order of the questions."""

    def __init__(self, questions: Sequence[Question], feel: Feel) -> None:
        self.answers: list[Answer] = []
        self.count = len(questions)
        spawner = get_context("spawn")
        self._pipe, theirs = spawner.Pipe(duplex=False)
        self._process = spawner.Process(target=_work, args=(theirs, questions, feel), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def done(self) -> bool:
        return len(self.answers) == self.count

    def poll(self) -> bool:
        """Returns whether there is news. It never waits."""
        before = len(self.answers)
        try:
            while not self.done and self._pipe.poll():
                self.answers.append(self._pipe.recv())
        except (EOFError, OSError):
            lost = Answer("the rest", UNDECIDED, "undecided: the bots' process ended early")
            self.answers += [lost] * (self.count - len(self.answers))
        if self.done:
            self.cancel()
        return len(self.answers) > before

    def cancel(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _work(pipe: Any, questions: Sequence[Question], feel: Feel) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game, whose end is this process's too.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    for path, corrections in questions:
        try:
            level = read_level(path, corrections=corrections)
            answer = Answer(level.name, *can_finish(level, feel, tell=_end_if_orphaned)[:2])
        except BadInput as error:
            answer = Answer(path.stem, UNDECIDED, f"undecided: {error}")
        _end_if_orphaned()
        pipe.send(answer)


def _end_if_orphaned(*_: object) -> None:
    """A game that is killed outright can't end this process."""
    if (parent := parent_process()) and not parent.is_alive():
        raise SystemExit
