"""Drawing a simulation's body between two ticks."""

from __future__ import annotations

from controller import Intent, Interpolator

from ..sim.simulation import Simulation


class BodyInterpolator(Interpolator):
    """A simulation has a new character after each change of level, and doesn't step one that is dying."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        super().__init__(sim.hero)

    def cut(self) -> None:
        self.character = self._sim.hero
        super().cut()

    def note_tick(self, intent: Intent | None = None, *, cut: bool = False, stepped: bool = True) -> None:
        super().note_tick(intent, cut=cut, stepped=stepped and not self._sim.progress.dying)
