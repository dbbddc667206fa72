"""What the music answers to, read from the play."""

from __future__ import annotations

from controller import Mode
from controller.easing import smooth

from ...sim.simulation import Simulation

_LEAST_CLIMB = 10.0  # metres that count as the whole way up in a low level, so that a mere jump adds little
_HIGH_FROM, _HIGH_BY = 0.15, 0.7  # shares of the way up between which the high layer comes in
_FALL_FROM, _FALL_BY = 7.0, 16.0  # metres of falling. The first is more than an ordinary jump down.
_AFLOAT = 0.4  # the share of the water's layer that is heard at the surface


class Mood:
    """Each of `high`, `fall` and `water` runs from 0 to 1."""

    def __init__(self) -> None:
        self.high = self.fall = self.water = self._fallen = 0.0

    def update(self, sim: Simulation, submerged: bool, dt: float) -> None:
        """`dt` is game time, and `submerged` is said of the camera."""
        hero = sim.hero
        self._fallen = self._fallen - hero.velocity[2] * dt if hero.mode == Mode.AIR and hero.velocity[2] < 0 else 0.0
        self.fall = smooth((self._fallen - _FALL_FROM) / (_FALL_BY - _FALL_FROM))
        self.high = smooth((_way_up(sim) - _HIGH_FROM) / (_HIGH_BY - _HIGH_FROM))
        self.water = 1.0 if submerged else _AFLOAT * (hero.mode == Mode.SWIM)


def _way_up(sim: Simulation) -> float:
    """Checkpoints count as well as height, since a course may be flat, or repeat upward for ever."""
    level = sim.level
    flags = len(sim.progress.visited) / max(1, len(level.checkpoints)) if level.goal else 0.0
    if level.wrap[2]:
        return flags
    bottom, top = level.spawn.position[2], level.goal.position[2] if level.goal else level.bounds[1][2]
    return max(flags, (sim.hero.position[2] - bottom) / max(top - bottom, _LEAST_CLIMB))
