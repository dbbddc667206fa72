"""The path that a run really took, as a recording stores it. It stays true when the level or the rules change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import dist
from typing import Any, NamedTuple

from controller.vec import ZERO, Vec, along, sub, vec

from ..errors import printable
from ..files import toml_value
from ..level.digest import digest_of
from ..level.model import UNCORRECTED, Corrections, Level, Part, Spot
from ..level.reader import reference_to
from ..level.shapes import THINNEST
from ..table import Table
from .simulation import Simulation

_TICKS_PER_ROW = 6  # With more, a straight line between two rows cuts the corners of the path.
_LEAP = 1.0  # metres in one tick. Such a move may be a teleport, so no straight line may stand in for it.
_LARGEST_NUMBER = 1e9
_CROUCHED = "crouched"


class LevelStamp(NamedTuple):
    """Which level was played."""

    reference: str = ""
    version: str = ""  # its digest
    corrections: Corrections = UNCORRECTED

    @property
    def file_name(self) -> str:
        return self.reference.rpartition("/")[2]


class Step(NamedTuple):
    """The body after one tick."""

    clock: float
    position: Vec
    mode: str
    crouched: bool = False
    events: tuple[str, ...] = ()
    on: str = ""  # the `label_of` the moving solid that carries it
    resting_position: Vec = ZERO  # where it would be if that solid stood where the level file puts it
    level: LevelStamp = LevelStamp()


@lru_cache(1)  # A restart mustn't read a large model's triangles again.
def stamp_of(level: Level) -> LevelStamp:
    return LevelStamp(printable(reference_to(level.path)), digest_of(level), level.corrections)


def label_of(part: Part) -> str:
    return printable(part.name or f"#{part.key}")


def step_of(sim: Simulation, level: LevelStamp = LevelStamp()) -> Step:  # noqa: B008
    hero, on, resting = sim.hero, "", ZERO
    if hero.support and isinstance(part := hero.support.owner, Part) and part.motion:
        pose = sim.pose_of(part)
        on, resting = label_of(part), part.pose.apply(pose.unapply(sim.level.nearest_copy(hero.position, pose.origin)))
    return Step(sim.progress.clock, hero.position, hero.mode, hero.crouched, tuple(sim.events), on, resting, level)


def path_text(steps: Sequence[Step], first_tick: int = 1) -> str:
    """The [[path]] tables of the steps of consecutive ticks. They have a row on each side of every change."""
    kept = {0, len(steps) - 1, *range(0, len(steps), _TICKS_PER_ROW)} if steps else set()
    for index in range(1, len(steps)):
        if _is_change(steps[index - 1], steps[index]):
            kept |= {index - 1, index}
    tables = []
    for level, indices in groupby(sorted(kept), lambda index: steps[index].level):
        values = {"level": level.reference, "version": level.version, "corrections": correction_values(level)}
        head = "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items() if value)
        rows = "".join(f"  {toml_value(_row(first_tick + index, steps[index]))},\n" for index in indices)
        tables.append(f"\n[[path]]\n{head}rows = [\n{rows}]\n")
    return "".join(tables)


def _is_change(before: Step, step: Step) -> bool:
    same = (before.mode, before.crouched, before.on, before.level) == (step.mode, step.crouched, step.on, step.level)
    starts_clock = bool(before.clock) != bool(step.clock)
    return not same or bool(step.events) or starts_clock or dist(before.position, step.position) > _LEAP


def _row(tick: int, step: Step) -> list[Any]:
    words = " ".join([step.mode, *[_CROUCHED] * step.crouched, *step.events])
    row = [tick, *_thousandths((step.clock, *step.position)), words]
    return row + ([step.on, *_thousandths(step.resting_position)] if step.on else [])


def _thousandths(numbers: Iterable[float]) -> list[float]:
    return [round(number, 3) + 0.0 for number in numbers]


def read_path(tables: list[Table]) -> dict[int, Step]:
    """The stored steps, by their ticks, which count from 1."""
    path: dict[int, Step] = {}
    last = 0
    for table in tables:
        table.allow("level", "version", "corrections", "rows")
        level = LevelStamp(table.text("level", ""), table.text("version", ""), read_corrections(table))
        rows: Any = table.values.get("rows")
        for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
            step = _read_row(row, level)
            if not step or row[0] <= last:
                table.fail("rows", f"is damaged at row {number}. Delete the [[path]] tables to play the input alone.")
            last = row[0]
            path[last] = step
    return path


def _read_row(row: Any, level: LevelStamp) -> Step | None:
    match row:
        case [int(), clock, x, y, z, str(words)]:
            on, numbers = "", [clock, x, y, z, *ZERO]
        case [int(), clock, x, y, z, str(words), str(on), a, b, c]:
            numbers = [clock, x, y, z, a, b, c]
        case _:
            return None
    if not all(isinstance(number, int | float) and abs(number) < _LARGEST_NUMBER for number in numbers):
        return None
    mode, *rest = words.split(" ")
    events = tuple(word for word in rest if word != _CROUCHED)
    return Step(float(clock), vec(numbers[1:4]), mode, _CROUCHED in rest, events, on, vec(numbers[4:]), level)


def every_step(path: dict[int, Step]) -> Iterator[Step]:
    """A step for each tick. Those that weren't stored lie on a straight line between those that were."""
    last, before = 0, None
    for tick, step in path.items():
        before = before or step
        for between in range(last + 1, tick):
            share = (between - last) / (tick - last)
            yield before._replace(
                clock=before.clock + share * (step.clock - before.clock),
                position=along(before.position, sub(step.position, before.position), share),
                resting_position=along(
                    before.resting_position, sub(step.resting_position, before.resting_position), share
                ),
                events=(),
            )
        yield step
        last, before = tick, step


def read_corrections(owner: Table) -> Corrections:
    """The --scale and --spawn with which a level was opened."""
    table = owner.table("corrections").allow("scale", "spawn", "heading")
    spawn = Spot(table.vec("spawn"), table.number("heading", 0)) if "spawn" in table else None
    return Corrections(table.number("scale", 1, THINNEST), spawn)


def correction_values(level: Level | LevelStamp) -> dict[str, Any]:
    scale, spawn = level.corrections
    values: dict[str, Any] = {"scale": scale} if scale != 1 else {}
    return values | ({"spawn": spawn.position, "heading": spawn.heading} if spawn else {})
