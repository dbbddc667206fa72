"""Looking for faults of the controller: random input, and the watch over a stretch of play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat
from random import Random
from typing import NamedTuple

from controller import Character, Intent, Mode
from controller.vec import ZERO, Vec, dot, length, sub

from ..sim.simulation import Order, Simulation
from .oracle import Oracle, Sample

_SHAKE = 0.001  # the least move that counts


class Finding(NamedTuple):
    kind: str
    text: str
    position: Vec
    orders: list[Order]  # that show it, from the start of the level
    try_from: int | None = None  # the point of their path at which the best failed try begins
    gap: tuple[Vec, Vec] | None = None  # the two edges between which that try failed
    solids: tuple[int, ...] = ()  # those that the text names, as numbers of the level's parts


class FaultWatcher:
    """Collects the ticks of one unbroken stretch of play, and then checks them all at once."""

    def __init__(self, hero: Character, oracle: Oracle) -> None:
        self._hero, self._oracle = hero, oracle
        self.samples: list[Sample] = []
        self._ticks: list[int] = []
        self._count = 0
        self._jumped = True
        self._move, self._intent = ZERO, Intent()
        self._reversals: list[int] = []
        self._shaking: tuple[int, str, str] | None = None

    def note(self, intent: Intent, *, dying: bool = False, jumped: bool = False) -> None:
        """Call it after each tick. A body that is being crushed is rightly inside something."""
        hero = self._hero
        self._count += 1
        if dying:
            self._jumped = True
            return
        jumped, self._jumped = jumped or self._jumped, False
        if not jumped:
            self._note_move(sub(hero.position, self.samples[-1].position), intent)
        self.samples.append(self._oracle.sample(hero, jumped=jumped))
        self._ticks.append(self._count)

    def note_tick(self, sim: Simulation, intent: Intent) -> None:
        """The same, for the body of a simulation."""
        self.note(intent, dying=sim.progress.dying > 0, jumped="respawn" in sim.events or "teleport" in sim.events)

    def _note_move(self, move: Vec, intent: Intent) -> None:
        hero, before, self._move = self._hero, self._move, move
        sizes = length(move), length(before)
        if intent != self._intent or "jump" in hero.events:
            self._intent, self._reversals = intent, []
        elif min(sizes) > _SHAKE and dot(move, before) < -0.5 * sizes[0] * sizes[1]:
            self._reversals = [*self._reversals[-5:], self._count]
            steady = hero.mode != Mode.AIR or hero.wall_normal
            if len(self._reversals) == 6 and self._count - self._reversals[0] <= 12 and steady:
                self._shaking = self._shaking or (len(self.samples), "shaking", f"shook by {1000 * sizes[0]:.0f} mm")

    def faults(self) -> list[tuple[int, str, str, Vec]]:
        """The first of each kind: after how many ticks, the kind, the detail and the place."""
        found: Sequence[tuple[int, str, str]] = self._oracle.check(self.samples, self._hero.settings)
        first = {kind: (index, detail) for index, kind, detail in reversed([*found, *filter(None, [self._shaking])])}
        return [(self._ticks[i], kind, detail, self.samples[i].position) for kind, (i, detail) in first.items()]


def random_intents(rng: Random, tick_rate: float) -> Iterator[Intent]:
    """Endless play: controls that are held for anything from one tick to two seconds."""
    heading, climb = 0.0, False
    while True:
        heading = rng.choice((heading, heading + rng.gauss(0, 30), rng.uniform(-180, 180)))
        climb ^= rng.random() < 0.25
        stick = (rng.uniform(-1, 1), rng.uniform(-1, 1))
        move = rng.choices(((0.0, 1.0), (0.0, 0.0), (1.0, 0.0), (0.0, -1.0), stick), (6, 1, 1, 0.5, 2))[0]
        intent = Intent(move, heading, rng.random() < 0.3, climb, rng.random() < 0.3, rng.random() < 0.12)
        intent = intent._replace(dash=rng.random() < 0.2)
        yield from repeat(intent, 1 + int(tick_rate * rng.choice((0.1, 0.5, 0.5, 2.0)) * rng.random()))
