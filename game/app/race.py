"""One attempt at a level: whether it counts, its own ghost, and the ghost that it races."""

from __future__ import annotations

from controller import Mode
from controller.vec import ZERO, Vec, Z, direction, lerp, scale, sub, vec, wrap_angle

from ..level.reader import reference_to
from ..sim.simulation import Simulation
from ..ui.canvas import clock_text
from ..view.interpolation import InterpolatedBody
from .records import GHOST_STEP, LONGEST_GHOST, MODES, GhostRow, Record, Records


class Race:
    def __init__(self, sim: Simulation, records: Records) -> None:
        self._sim, self._records = sim, records
        self._level = reference_to(sim.level.path)
        self.void = ""
        """Why the run doesn't count, if it doesn't."""
        self._rows: list[GhostRow] = []
        self._ghost_at: Vec | None = None
        self._feel = sim.feel
        self.best = records.load(self._level, sim.feel)

    def spoil(self, reason: str) -> None:
        self.void = self.void or reason

    def note_tick(self) -> None:
        sim, hero = self._sim, self._sim.hero
        if sim.feel is not self._feel:
            if sim.progress.clock > sim.dt and sim.feel != self._feel:
                self.spoil("the settings changed")
            self._feel, self.best = sim.feel, self._records.load(self._level, sim.feel)
        if self.void:
            return
        while sim.level.goal and len(self._rows) <= min(LONGEST_GHOST - 1, sim.progress.clock / GHOST_STEP + 1e-6):
            self._rows.append(
                (*(round(k, 2) for k in hero.position), round(hero.facing), MODES.index(hero.mode), int(hero.crouched))
            )
        if "collect" in sim.events:
            self._records.submit(self._level, sim.feel, Record(collected=sim.progress.collected))

    def finish(self) -> str:
        """Keep the time if it is the best, and say how it went."""
        progress = self._sim.progress
        if self.void:
            return f"This run doesn't count: {self.void}."
        seconds = round(progress.clock, 2)
        old = self._records.submit(
            self._level, self._sim.feel, Record(seconds, progress.collected, tuple(self._rows))
        ).seconds
        if old is None:
            return "Your first finish. Next time, race your ghost."
        return f"New record, by {old - seconds:.2f} s!" if seconds < old else f"Your best is {clock_text(old)}."

    def ghost(self, clock: float) -> InterpolatedBody | None:
        """Call it once for each frame."""
        rows, (index, share) = self.best.ghost, divmod(max(0.0, clock) / GHOST_STEP, 1)
        if index + 1 >= len(rows):
            self._ghost_at = None
            return None
        a, b = rows[int(index)], rows[int(index) + 1]
        level, start = self._sim.level, vec(a[:3])
        end = level.nearest_copy(vec(b[:3]), start)
        respawned = MODES[int(b[4])] is not MODES[int(a[4])] and level.distance(end, start) > 5
        end = start if respawned else end
        position, last = lerp(start, end, share), self._ghost_at
        self._ghost_at, facing, mode = position, a[3] + wrap_angle(b[3] - a[3]) * share, MODES[int(a[4])]
        moved = sub(position, level.nearest_copy(last, position)) if last else ZERO
        normal = scale(direction(facing), -1) if mode in (Mode.CLIMB, Mode.MANTLE) else Z
        cut = last is None or level.distance(last, position) > 20
        return InterpolatedBody(
            clock, position, facing, mode, bool(a[5]), scale(sub(end, start), 1 / GHOST_STEP), normal, moved, cut=cut
        )
