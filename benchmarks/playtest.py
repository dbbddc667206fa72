"""How fast the playtest maps a level, and how well its work spreads. Run: python -m benchmarks.playtest [NAME ...]

With no names it maps generated country at one and at ten times the area. Names are of shipped levels, which are
tested with their routes cut out. The work is done in this process, and the time on more cores is worked out from how
long each job took, so the figures hold on a busy machine too.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import heapreplace
from math import sqrt
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, TypeVar

from game.config.schema import Feel
from game.level.model import Level
from game.level.reader import find_level, read_level
from game.playtest.examine import examine
from game.playtest.jobs import Pool

T = TypeVar("T")

_CORES = (2, 8)
_SMALL_AREA = 6400.0
_AREA_OF_A_CRATE = 120.0


class TimedPool(Pool):
    """It notes how much sooner each batch of jobs would have ended on more cores."""

    def __init__(self) -> None:
        super().__init__(1)
        self.saved = dict.fromkeys(_CORES, 0.0)

    def map(
        self, work: Callable[[Any, Any], T], jobs: Sequence[Any], done: Callable[[int], object] = lambda count: None
    ) -> list[T]:
        results, ends = [], {cores: [0.0] * cores for cores in _CORES}
        for job in jobs:
            began = process_time()
            results.append(work(self.context, job))
            for workers in ends.values():
                heapreplace(workers, workers[0] + process_time() - began)
        for cores, workers in ends.items():
            self.saved[cores] += sum(workers) - max(workers)
        return results


def country(area: float, folder: Path) -> Level:
    """Rolling ground with crates of all heights on it, of which some can be jumped onto."""
    side, rng = sqrt(area), Random(0)
    blocks = [
        "[spawn]\nposition = [0, 0, 9]",
        f'[[solid]]\nshape = "terrain"\nsize = [{side}, {side}, 5]\nfeature_size = 30',
    ]
    for _ in range(round(area / _AREA_OF_A_CRATE)):
        x, y = (rng.uniform(-side / 2, side / 2) for _ in range(2))
        size = [rng.uniform(1.5, 5), rng.uniform(1.5, 5), rng.uniform(5, 12)]
        blocks.append(f'[[solid]]\nshape = "box"\nsize = {size}\nposition = [{x}, {y}, 0]\nrotation = [{x * y}, 0, 0]')
    path = folder / "country.toml"
    path.write_text("\n\n".join(blocks))
    return read_level(path)


def measure(name: str, level: Level) -> None:
    began = process_time()
    with TimedPool() as pool:
        result = examine(pool, level, Feel())
    seconds, area = process_time() - began, result.floor.floor_area
    spread = ", ".join(f"{seconds - saved:.0f} s on {cores} cores" for cores, saved in pool.saved.items())
    print(f"{name}: {result.summary}; {result.floor.reached_area:,.0f} of {area:,.0f} m², {result.ticks:,} ticks")
    print(f"    {seconds:.0f} s of processor time, {area / seconds:,.0f} m² a second; {spread}")
    for line in (*result.notes, *(finding.text for finding in result.findings), *(result.shortcut or ())[:1]):
        print(f"    {line}", flush=True)


def main() -> None:
    for name in sys.argv[1:]:
        measure(name, replace(read_level(find_level(name)), route=()))
    with TemporaryDirectory() as folder:
        for times in () if sys.argv[1:] else (1, 10):
            measure(f"country, {times} times", country(times * _SMALL_AREA, Path(folder)))


if __name__ == "__main__":
    main()
