"""The state of a level's switches, and its form in an input file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import inf

from ...level.model import Key
from ...level.motion import LONG_AGO, UNSTARTED, Run
from .base import Keyed

REFUSED, SPENT, HOLDING = 0, 1, 2
"""What a press that is going on is doing: waiting for what it needs, nothing more, or keeping its switch on."""

_PREFIXES = ("thrown", "until", "pressed", "due")


@dataclass(frozen=True)
class Board:
    """The state of all the switches. Its dictionaries are never changed, so that snapshots can share them."""

    on: Mapping[str, float] = field(default_factory=dict)  # since when, by name
    until: Mapping[str, float] = field(default_factory=dict)  # when each goes off, unless it is held. Others stay on.
    pressed: Mapping[str, int] = field(default_factory=dict)  # by the key of a setter
    due: Mapping[str, float] = field(default_factory=dict)  # when each delayed relay begins its press
    runs: Mapping[str, Run] = field(default_factory=dict)
    kept: Board | None = None  # as it was at the checkpoint, with times counted from then

    def __bool__(self) -> bool:
        return bool(self.on or self.pressed or self.due or self.runs or self.kept)

    def all_on(self, names: Iterable[str]) -> bool:
        return all(map(self.on.__contains__, names))

    def shows(self, key: Key) -> bool:
        """Whether a key lies there, to be seen and picked up."""
        return key.switch not in self.on and key.until not in self.on and self.all_on(key.needs)

    def shifted(self, seconds: float) -> Board:
        """The same state, that much later."""
        on, until, due = ({key: time + seconds for key, time in own.items()} for own in (self.on, self.until, self.due))
        runs = {key: run._replace(since=run.since + seconds) for key, run in self.runs.items()}
        return Board(on, until, self.pressed, due, runs)


def on_for_good(names: Iterable[str]) -> Board:
    """The state in which these switches have long done their work, and stay on through a respawn."""
    on = dict.fromkeys(names, LONG_AGO)
    return Board(on, kept=Board(on))


def keyed_board(board: Board) -> Keyed:
    numbers = zip(_PREFIXES, (board.on, board.until, board.pressed, board.due), strict=True)
    keyed = {f"{prefix}:{key}": float(value) for prefix, own in numbers for key, value in own.items()}
    for key, run in board.runs.items():
        keyed |= {f"run:{key}:{name}": float(value) for name, value in run._asdict().items() if value != inf}
    kept = keyed_board(board.kept) if board.kept else {}
    return keyed | {f"checkpoint:{key}": value for key, value in kept.items()}


def read_board(keyed: Keyed) -> Board:
    # Older files have "kept" in place of "checkpoint": only how long before it each switch had gone on.
    kept = _board_of(_under(keyed, "checkpoint")) or Board({name: -age for name, age in _under(keyed, "kept").items()})
    return replace(_board_of(keyed), kept=kept or None)


def _board_of(keyed: Keyed) -> Board:
    on, until, pressed, due = (_under(keyed, prefix) for prefix in _PREFIXES)
    fields: dict[str, dict[str, float]] = defaultdict(UNSTARTED._asdict)
    for entry, value in _under(keyed, "run").items():
        key, _, name = entry.partition(":")
        fields[key][name] = value
    runs = {key: Run(bool(run["on"]), run["since"], run["along"], run["ran"]) for key, run in fields.items()}
    return Board(on, until, {key: int(does) for key, does in pressed.items()}, due, runs)


def _under(keyed: Keyed, prefix: str) -> dict[str, float]:
    return {key[len(prefix) + 1 :]: value for key, value in keyed.items() if key.startswith(prefix + ":")}
