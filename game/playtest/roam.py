"""Bots that roam a level at random and hunt for faults.

They keep a snapshot of each place where they have stood, and set off again from the least tried ones, so they
spread over a level much faster than one long random walk. The places and the moves between them form a graph. A
place from which no move is known to lead anywhere safe may be a pit, and gets a concerted effort to escape.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import dist, floor
from random import Random

from controller import Intent, Mode
from controller.vec import Vec

from ..config.schema import Feel
from ..level.model import Level
from ..sim.simulation import Order, Simulation, Snapshot
from .oracle import Oracle
from .route import place
from .watch import FaultWatcher, Finding

Cell = tuple[int, ...]

_OUT: Cell = ()  # a respawn, a gate, the goal or the seam: all of them a way out
_LARGEST_PIT = 160  # cells of 2 by 2 m. Anything larger is a place to play in.
_MOST_FINDINGS = 12


@dataclass
class Place:
    snapshot: Snapshot
    position: Vec
    parent: Place | None
    intents: list[Intent]  # from the parent
    tries: int = 0

    def lead_up(self, then: list[Intent], most_ticks: int) -> list[Order]:
        """Orders that get here from some way back, and go on with `then`."""
        here = self
        while here.parent and len(then) < most_ticks:
            here, then = here.parent, here.intents + then
        orders = [Order(intent) for intent in then]
        return [orders[0]._replace(state=here.snapshot), *orders[1:]]


class Roamer:
    def __init__(self, level: Level, feel: Feel, seed: int) -> None:
        self.sim = Simulation(level, feel)
        self.findings: list[Finding] = []
        self.paths: list[list[Vec]] = []
        self.falls: list[Vec] = []
        self.reached_goal = False
        self.ticks = 0
        self._rng = Random(seed)
        self._oracle = Oracle(self.sim.world)
        self._spawn = Place(self.sim.save(), level.spawn.position, None, [])
        self._places: dict[Cell, Place] = {}
        self._sources: dict[Cell, set[Cell]] = defaultdict(set)
        self._safe = {_OUT}
        self._void = level.floor if level.wrap[2] else max(level.floor, level.bounds[0][2] - 2)

    def settle(self) -> None:
        """Stand at the spawn, which is safe by definition."""
        self._make_safe(self.play(self._spawn, [Intent()] * round(4 / self.sim.dt), until=self._places.keys())[:1])
        if not self._places and self.falls:
            orders = [Order()] * round(4 / self.sim.dt)
            self._found(Finding("spawn", "the spawn has no ground under it", self._spawn.position, orders))

    def replay_route(self, intents: list[Intent], *, finishes: bool) -> list[Vec]:
        """Check the route's own run, and set off from along it too. Returns its path."""
        cells = self.play(self._spawn, intents, whole=True)
        self._make_safe(cells if finishes else ())
        return self.paths.pop()

    def roam(self, seconds: float) -> None:
        until = self.ticks + seconds / self.sim.dt
        while self.ticks < until:
            places = list(self._places.values()) or [self._spawn]
            start = min(self._rng.choices(places, k=6), key=lambda place: place.tries)
            self.play(start, self._wander(self._rng.uniform(1.5, 3.5)))

    def hunt_pits(self, seconds: float) -> None:
        until = self.ticks + seconds / self.sim.dt
        while self.ticks < until and (doubtful := [cell for cell in self._places if cell not in self._safe]):
            cell = min(doubtful, key=lambda cell: cell[2])
            region = self._confined(cell)
            self._make_safe([cell, *region])
            if region:
                pit = self._places[cell]
                orders = pit.lead_up(list(self._wander(6, escaping=True)), round(16 / self.sim.dt))
                self._found(Finding("pit", "a pit with no way out", pit.position, orders))

    def _confined(self, cell: Cell) -> list[Cell]:
        """All that can be reached from a cell, if that is a small, closed region."""
        tries, fruitless = {cell: 0}, 0
        while cell not in self._safe and len(tries) <= _LARGEST_PIT:
            if fruitless > 100 + 2 * len(tries):
                return list(tries)
            start = min(tries, key=tries.__getitem__)
            tries[start] += 1
            wander = self._wander(2.5, escaping=fruitless < 20 or fruitless % 2 == 0)
            new = [c for c in self.play(self._places[start], wander, until=self._safe) if c not in tries]
            tries.update(dict.fromkeys(new, 0))
            fruitless = 0 if new else fruitless + 1
        return []

    def _wander(self, seconds: float, *, escaping: bool = False) -> Iterator[Intent]:
        rng, dt = self._rng, self.sim.dt

        def forever() -> Iterator[Intent]:
            heading = rng.uniform(-180, 180)
            if not escaping and rng.random() < 0.1:  # A lift may be on its way.
                yield from [Intent()] * round(seconds / 2 / dt)
            while True:
                heading = round(heading + rng.gauss(0, 15 if escaping else 45), 1)
                move = (
                    (0.0, 1.0)
                    if escaping or rng.random() < 0.7
                    else (rng.choice((-1.0, 0.0, 1.0)), rng.choice((-1.0, 0.0)))
                )
                climb, sprint, crouch = (escaping or rng.random() < 0.6), rng.random() < 0.6, rng.random() < 0.1
                intent = Intent(move, heading, False, climb, sprint, crouch)
                yield from [intent] * round(rng.uniform(0.1, 0.7) / dt)
                if rng.random() < (0.8 if escaping else 0.5) and self.sim.hero.mode is not Mode.CLIMB:
                    yield from [intent._replace(jump=True)] * round(rng.choice((0.1, 0.5, 0.5)) / dt)

        return islice(forever(), round(seconds / dt))

    def play(
        self, start: Place, intents: Iterable[Intent], until: Iterable[Cell] = (), *, whole: bool = False
    ) -> list[Cell]:
        """Play from a place until the input ends, the body is out, or it stands in one of the cells `until`.

        Returns the cells that it stood in.
        """
        sim, hero = self.sim, self.sim.hero
        sim.restore(start.snapshot)
        start.tries += 1
        watch, played, cells = FaultWatcher(hero, self._oracle), [], [_cell(start.position)] if start.parent else []
        last, since, footing = start, 0, start.position
        for intent in _and_then_landing(intents, sim):
            sim.step(intent)
            played.append(intent)
            watch.note(intent, dying=sim.progress.dying > 0, jumped="respawn" in sim.events)
            self.reached_goal |= "goal" in sim.events
            fell = hero.position[2] < self._void
            lost = fell or sim.progress.dying > 0
            if lost or any(event in sim.events for event in ("wrap", "gate", "goal")):
                self._link(cells[-1:], _OUT)
            if lost and not whole:
                self.falls += [footing] if fell else []
                break
            if hero.mode is Mode.GROUND and not lost:
                footing, cell = hero.position, _cell(hero.position)
                if cells[-1:] != [cell]:
                    if cell not in self._places:
                        last = self._places[cell] = Place(sim.save(), footing, last, played[since:])
                        since = len(played)
                    self._link(cells[-1:], cell)
                    cells.append(cell)
                    if cell in until:
                        break
        self.ticks += len(played)
        self.paths.append([sample.position for sample in watch.samples[:: max(1, round(0.1 / sim.dt))]])
        for ticks, kind, detail, position in watch.faults():
            orders = start.lead_up(played[: ticks + round(0.5 / sim.dt)], round(5 / sim.dt))
            self._found(Finding(kind, detail, position, orders))
        return cells

    def _link(self, sources: list[Cell], cell: Cell) -> None:
        self._sources[cell].update(sources)
        if cell in self._safe:
            self._make_safe(sources)

    def _make_safe(self, cells: Iterable[Cell]) -> None:
        """Whatever leads to a safe place is safe."""
        stack = list(cells)
        while stack:
            if (cell := stack.pop()) not in self._safe:
                self._safe.add(cell)
                stack += self._sources[cell]

    def _found(self, finding: Finding) -> None:
        known = any(old.kind == finding.kind and dist(old.position, finding.position) < 4 for old in self.findings)
        if not known and len(self.findings) < _MOST_FINDINGS:
            self.findings.append(finding._replace(text=f"{finding.text} at {place(finding.position)}"))


def _cell(position: Vec) -> Cell:
    return floor(position[0] / 2), floor(position[1] / 2), round(position[2])


def _and_then_landing(intents: Iterable[Intent], sim: Simulation) -> Iterator[Intent]:
    """A stretch that ended in mid-air would say nothing of where it leads."""
    intent = Intent()
    for intent in intents:
        yield intent
    patience = min(30.0, max(3.0, 4 * sim.hero.flight.duration))  # In low gravity a fall takes longer.
    for _ in range(round(patience / sim.dt)):
        if sim.hero.mode is Mode.GROUND:
            return
        yield intent
