"""The sounds of a level's parts that have no event: timers, solids that switches move, and noisy decor."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

import numpy as np

from controller import Pose
from controller.vec import Vec, along

from ..level.model import Level, Part
from ..sim.simulation import Simulation

_HALF_HEARD = 9.0  # metres from a sound at which it has half its volume
_DOOR_HALF_HEARD = 20.0  # A door is heard from further, since that tells the player what a switch has done.
_SHORTEST_TIMER = 1.0  # seconds. A shorter one is a pulse in the level's logic, and no race.
_HURRY = 3.0  # the seconds left at which a timer ticks twice as fast
_TICKS_A_SECOND = 2
_DECOR = {"waterfall": (0.35, 9.0), "fire": (0.3, 3.0)}  # Each has a volume, and the distance at which that halves.
_DECOR_EVERY = 0.2  # seconds between two looks for the nearest
_FAINTEST = 0.004


def heard_from(place: Vec, sim: Simulation, half_heard: float = _HALF_HEARD) -> float:
    """The share of a sound's volume that reaches the player."""
    return _share(sim.level.distance(place, sim.hero.position), half_heard)


def _share(distance: float, half_heard: float) -> float:
    return 1 / (1 + (distance / half_heard) ** 2)


class Surroundings:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.loops: dict[str, float] = {}
        """The volume of each loop."""
        self._moving: set[Part] = set()
        self._ticks_left, self._decor_in = 0, 0.0
        self._decor = {kind: np.array(places) for kind in _DECOR if (places := list(_places_of(kind, level)))}

    def update(self, sim: Simulation, dt: float) -> list[tuple[str, float]]:
        """Returns the effects to play now, with their volumes."""
        self._decor_in -= dt
        if self._decor_in <= 0:
            self._decor_in = _DECOR_EVERY
            self._hear_decor(sim.hero.position)
        return [*self._hear_timers(sim), *self._hear_doors(sim)] if self.level.switches else []

    def _hear_timers(self, sim: Simulation) -> Iterator[tuple[str, float]]:
        """Only the one that will run out first is heard."""
        timers = sim.switches.timers().values()
        left = min((timer.left for timer in timers if timer.left < timer.whole >= _SHORTEST_TIMER), default=0.0)
        before, self._ticks_left = self._ticks_left, ceil(_TICKS_A_SECOND * (left + min(left, _HURRY)))
        if 0 < self._ticks_left < before:
            yield ("timer ending", 0.5) if left <= _HURRY else ("timer", 0.4)

    def _hear_doors(self, sim: Simulation) -> Iterator[tuple[str, float]]:
        def nearest(parts: set[Part]) -> float:
            return max((heard_from(sim.pose_of(part).origin, sim, _DOOR_HALF_HEARD) for part in parts), default=0.0)

        before, self._moving = self._moving, set(sim.switches.moving())
        self.loops["door"] = 0.25 * nearest(self._moving)
        for name, parts in (("door starts", self._moving - before), ("door stops", before - self._moving)):
            if parts:
                yield name, 0.5 * nearest(parts)

    def _hear_decor(self, ears: Vec) -> None:
        wrap = np.array(self.level.wrap)
        for kind, places in self._decor.items():
            away = places - ears
            away -= wrap * np.round(away / np.where(wrap, wrap, 1))
            volume = _DECOR[kind][0] * _share(float(np.linalg.norm(away, axis=1).min()), _DECOR[kind][1])
            self.loops[kind] = volume * (volume > _FAINTEST)


def _places_of(kind: str, level: Level) -> Iterator[Vec]:
    """A waterfall is heard all along its length. Where scattered decor lies is known only to the view."""
    for decor in level.decor:
        if decor.kind == kind and not decor.on:
            frame = Pose.at(decor.position, (decor.heading, 0.0, 0.0))
            yield from {frame.apply(along(place, decor.span, n / 8)) for place in decor.places for n in range(9)}
