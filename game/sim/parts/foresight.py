"""Predicting what some presses would change, so that a search tries only those that matter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf

from ...level.model import Key, Level, Part
from ...level.switches import Names, Relay
from ..outlook import LONGEST_WAIT, Ball, Cause, Fact, Facts, teleporter_fact
from .board import Board
from .circuit import Circuit

_MOST_KEPT = 20_000
_TURNS_ON = ("once", "hold")
_Settled = tuple[frozenset[str], frozenset[tuple[str, int]]]
"""The switches that are on, and what the relays press, once all has settled."""


def subject_of(switch: str) -> str:
    return f"switch:{switch}"


def causes_in(level: Level) -> dict[str, Cause]:
    """Of its switches, and of the solids and the teleporters that follow those."""
    found = {teleporter_fact(number).subject: {(port.needs, False)} for number, port in enumerate(level.teleporters)}
    for part in (part for part in level.parts if part.switched_motions):
        names = tuple(name for motion in part.switched_motions for name in motion.switch)
        found.setdefault(part.key, set()).add((names, part.finish.collide and not part.finish.deadly))
    for name, wires in level.wiring.items():
        found[subject_of(name)] = set(map(_condition, wires.setters))
    return {
        subject: Cause(
            frozenset(subject_of(name) for names, _ in ways for name in names),
            len(ways) < 2 and all(is_plain for _, is_plain in ways),
        )
        for subject, ways in found.items()
    }


def _condition(setter: Part | Key | Relay) -> tuple[Names, bool]:
    """The switches that a setter depends on, and whether it only turns its own on once those all are."""
    if isinstance(setter, Key):
        return (*setter.needs, *filter(None, [setter.until])), not setter.until
    if isinstance(setter, Relay):
        needs_all = setter.at_least in (0, len(setter.when)) and not setter.unless
        return setter.when + setter.unless, needs_all and setter.switch.mode in _TURNS_ON
    assert setter.finish.switch
    return setter.finish.switch.needs, setter.finish.switch.mode in _TURNS_ON


class Foresight:
    def __init__(
        self,
        circuit: Circuit,
        setters: Mapping[Part, str],
        keys: Sequence[Key],
        standing: Mapping[str, list[tuple[Fact, Names]]],
    ) -> None:
        """`setters` has the key of each solid's press, and `standing` the facts that each switch has a part in."""
        self._circuit, self._setters, self._keys, self._standing = circuit, setters, keys, standing
        self._last: tuple[Board, _Settled] | None = None
        self._changes = lru_cache(_MOST_KEPT)(self._work_out)

    def changes(self, board: Board, now: float, touched: Iterable[Part | Ball]) -> Facts:
        if not self._last or self._last[0] is not board:
            end = self._circuit.settling(board, now, now + LONGEST_WAIT)[-1]
            self._last = board, (frozenset(end.on), frozenset(end.pressed.items()))
        return dict(self._changes(self._last[1], tuple(touched)))

    def _work_out(self, settled: _Settled, touched: tuple[Part | Ball, ...]) -> Facts:
        circuit, (on, pressed) = self._circuit, settled
        start = Board(dict.fromkeys(on, 0.0), dict.fromkeys(circuit.held(dict(pressed)) & on, 0.0), dict(pressed))
        boards = [start]
        for source in touched:
            for key in self._keys:
                if (key.position, key.radius) == source and boards[-1].shows(key):
                    boards.append(replace(boards[-1], on={key.switch: 0.0, **boards[-1].on}))
            press = self._setters.get(source) if isinstance(source, Part) else None
            boards += circuit.hurried(boards[-1], [press] if press else (), 0.0)
        boards += circuit.settling(boards[-1], 0.0, LONGEST_WAIT)
        lasting = self._differences(start, boards[-1:])
        # What a clock changes anyway is not the player's doing.
        changed = self._differences(start, boards) - self._differences(
            start, circuit.settling(start, 0.0, LONGEST_WAIT)
        )
        return {fact: inf if fact in lasting else 0.0 for fact in sorted(changed)}

    def _differences(self, start: Board, boards: Iterable[Board]) -> set[Fact]:
        return {
            fact
            for board in boards
            for name in board.on.keys() ^ start.on.keys()
            for fact, names in self._standing[name]
            if board.all_on(names) != start.all_on(names)
        }
