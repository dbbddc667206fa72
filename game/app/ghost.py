"""Recording a run for its ghost, and playing a ghost back."""

from __future__ import annotations

from controller import Character, InterpolatedBody, Mode, Sensor
from controller.vec import ZERO, Vec, Z, along, direction, lerp, scale, sub, vec, wrap_angle

from ..level.model import Level
from .record_file import GHOST_STEP, LONGEST_GHOST, GhostRow, Record

_RESPAWN_DISTANCE = 5.0  # Rows that are further apart than this, in different modes, have a respawn between them.
_CUT_DISTANCE = 20.0
_FOOTING_REACH = 0.8


class GhostRecorder:
    def __init__(self) -> None:
        self.rows: list[GhostRow] = []
        self.modes = list(Record().modes)

    def note_tick(self, hero: Character, clock: float) -> None:
        while len(self.rows) <= min(LONGEST_GHOST - 1, clock / GHOST_STEP + 1e-6):
            if hero.mode not in self.modes:
                self.modes.append(str(hero.mode))
            place = (round(k, 2) for k in hero.position)
            self.rows.append((*place, round(hero.facing), self.modes.index(hero.mode), int(hero.crouched)))


class GhostPlayer:
    def __init__(self, record: Record, level: Level) -> None:
        self._record, self._level = record, level
        self._last: Vec | None = None

    def body_at(self, clock: float) -> InterpolatedBody | None:
        """Call it once for each frame."""
        rows, (index, share) = self._record.ghost, divmod(max(0.0, clock) / GHOST_STEP, 1)
        if index + 1 >= len(rows):
            self._last = None
            return None
        a, b = rows[int(index)], rows[int(index) + 1]
        level, start = self._level, vec(a[:3])
        end = level.nearest_copy(vec(b[:3]), start)
        arrived = any(level.distance(port.target, end) < _RESPAWN_DISTANCE for port in level.teleporters)
        if (arrived or a[4] != b[4]) and level.distance(end, start) > _RESPAWN_DISTANCE:
            end = start
        position, last = lerp(start, end, share), self._last
        self._last, facing, mode = position, a[3] + wrap_angle(b[3] - a[3]) * share, self._record.modes[int(a[4])]
        moved = sub(position, level.nearest_copy(last, position)) if last else ZERO
        normal = scale(direction(facing), -1) if mode in (Mode.CLIMB, Mode.MANTLE) else Z
        cut = last is None or level.distance(last, position) > _CUT_DISTANCE
        velocity = scale(sub(end, start), 1 / GHOST_STEP)
        return InterpolatedBody(clock, position, facing, mode, bool(a[5]), velocity, normal, moved, cut=cut)

    def splits(self) -> dict[int, float]:
        """When it first came to each checkpoint, for a record that is too old to say so itself."""
        found: dict[int, float] = {}
        for index, row in enumerate(self._record.ghost):
            for number, spot in enumerate(self._level.checkpoints):
                if number not in found and self._level.distance(vec(row[:3]), spot.position) < spot.radius + 0.3:
                    found[number] = index * GHOST_STEP
        return found


def has_footing(ghost: InterpolatedBody, sensor: Sensor) -> bool:
    """Whether a ghost has something to stand on. The platform that it rode may be elsewhere now, or have crumbled."""
    return ghost.mode != Mode.GROUND or bool(
        sensor.sweep(along(ghost.position, Z, 0.4), scale(Z, -_FOOTING_REACH), 0.3)
    )
