"""How fast the playtest maps a level, and how well its work spreads. Run: python -m benchmarks.playtest [NAME ...]

With no names it maps generated country at one and at ten times the area. Names are of shipped levels, which are
tested with their routes cut out, and the verdict takes what `--only goal` would. Times are wall time on every core, so
the machine should be idle.
"""

from __future__ import annotations

import sys
from dataclasses import replace
from math import sqrt
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from game.config.schema import Feel
from game.level.model import Level
from game.level.reader import find_level, read_level
from game.playtest.examine import examine
from game.playtest.jobs import Pool

_SMALL_AREA = 6400.0
_AREA_OF_A_CRATE = 120.0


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
    began, verdicts = perf_counter(), list[float]()
    with Pool() as pool:
        result = examine(pool, level, Feel(), on_verdict=lambda *_: verdicts.append(perf_counter() - began))
    seconds, area = perf_counter() - began, result.floor.floor_area
    print(f"{name}: {result.summary}; {result.floor.reached_area:,.0f} of {area:,.0f} m², {result.ticks:,} ticks")
    print(f"    {seconds:.0f} s on {pool.cores} cores, of which {verdicts[0]:.0f} s to the verdict")
    for line in (
        *result.unchecked,
        *result.notes,
        *(finding.text for finding in result.findings),
        *(result.shortcut or ())[:1],
    ):
        print(f"    {line}", flush=True)


def main() -> None:
    for name in sys.argv[1:]:
        measure(name, replace(read_level(find_level(name)), route=()))
    with TemporaryDirectory() as folder:
        for times in () if sys.argv[1:] else (1, 10):
            measure(f"country, {times} times", country(times * _SMALL_AREA, Path(folder)))


if __name__ == "__main__":
    main()
