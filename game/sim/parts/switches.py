"""Switches, which start the motions that wait for them."""

from __future__ import annotations

from collections.abc import Iterable
from math import dist

from controller.vec import Vec

from ...level.model import GAME_SWITCH, Level, Part
from .base import Keyed, Reactive, Tick

_THROWN, _KEPT = "thrown:", "kept:"
_LONG = 1e6  # seconds in which any motion has come to its end


class Switches(Reactive):
    """A respawn puts each switch, and what it moves, back as it was when the checkpoint was reached.

    For that the state has two keys for a switch: when it was thrown, and how long before the checkpoint that was.
    """

    name = "switch"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._keys = {prefix + name for name in (*level.switches, GAME_SWITCH) for prefix in (_THROWN, _KEPT)}

    @staticmethod
    def applies_to(part: Part) -> bool:
        return bool(part.finish.switch or (part.motion and any(layer.switch for layer in part.motion.layers())))

    def after_move(self) -> None:
        for part in self.tick.underfoot():
            if part.finish.switch and part.finish.switch not in self.tick.thrown:
                self.restore({**self.state, _THROWN + part.finish.switch: self.tick.world.time})
                self.tick.report("switch", part)

    def on_checkpoint(self, position: Vec) -> None:
        now, thrown = self.tick.world.time, self.tick.thrown
        missed = self.undone_at(position)
        self.state = {_THROWN + name: time for name, time in thrown.items()} | {
            _KEPT + name: now - time for name, time in thrown.items() if name not in missed
        }

    def undone_at(self, checkpoint: Vec) -> set[str]:
        """The switches that a respawn at a checkpoint undoes, even if they were thrown before it was reached."""
        return {p.finish.switch for p in self.parts if p.finish.switch and self._left_without_rider(p, checkpoint)}

    def _left_without_rider(self, part: Part, position: Vec) -> bool:
        """A lift that carries its own switch can't be called back, so it must wait at the checkpoint's end."""
        start, end = (part.pose_at(_LONG, thrown).origin for thrown in ({}, {part.finish.switch: 0.0}))
        return dist(start, end) > 1 and self.level.distance(start, position) < self.level.distance(end, position)

    def on_respawn(self) -> None:
        now, kept = self.tick.world.time, _with_prefix(self.state, _KEPT)
        self.restore(
            {_THROWN + name: now - age for name, age in kept.items()} | {_KEPT + n: a for n, a in kept.items()}
        )

    def restore(self, state: Keyed) -> None:
        if state == self.state:
            return
        self.state = {key: value for key, value in state.items() if key in self._keys}
        self.tick.throw(_with_prefix(self.state, _THROWN))


def thrown_long_ago(names: Iterable[str]) -> Keyed:
    """The state in which these switches have done their work, and stay thrown through a respawn."""
    return {prefix + name: time for name in names for prefix, time in ((_THROWN, -_LONG), (_KEPT, _LONG))}


def _with_prefix(state: Keyed, prefix: str) -> dict[str, float]:
    return {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}
