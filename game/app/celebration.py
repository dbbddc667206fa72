"""The seconds in which the game has the controls: between the goal and the results, and in the ending."""

from __future__ import annotations

from controller import Intent, Mode
from controller.vec import ZERO, Vec, direction, flat, heading_of, length, scale, sub

from ..sim.simulation import Simulation

RESULTS_AFTER = 2.7
_WALKING_TIME = 0.6  # It gives up on reaching the middle of the goal after so long on its feet.
_NEAR_ENOUGH, _SLOWING_DISTANCE = 0.3, 1.2


class Celebration:
    """Walks the figure to the place of honour. Its moves are ordinary orders, so a recording replays them."""

    def __init__(self, place: Vec | None) -> None:
        self._place, self.seconds = place, 0.0
        self._walked = 0.0
        self._braked = False

    def moves(self, sim: Simulation, heading: float) -> tuple[Intent, Vec | None]:
        """The controls and the impulse for the next tick. They bring the body to rest there."""
        hero, place = sim.hero, self._place
        impulse = None
        if not self._braked and hero.mode == Mode.AIR:  # A flying finish would otherwise sail off the far side.
            impulse = scale(flat(hero.own_velocity), -1)
        self._braked = True
        self._walked += sim.dt * (hero.mode == Mode.GROUND)
        way = flat(sub(sim.level.nearest_copy(place, hero.position), hero.position)) if place else ZERO
        if length(way) < _NEAR_ENOUGH or self._walked > _WALKING_TIME or self.seconds > RESULTS_AFTER:
            return Intent(heading=heading), impulse
        pace = min(1.0, length(way) / _SLOWING_DISTANCE) * min(1.0, 4 / sim.feel.move.speed)
        right, forward, _ = scale(direction(heading_of(way) - heading), pace)
        return Intent((round(right, 2), round(forward, 2)), heading), impulse
