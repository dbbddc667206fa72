"""How each .map file in a folder loads, plays and playtests: `python -m benchmarks.maps FOLDER`.

It prints a Markdown table. The first frame is the wall time of `main.py MAP --screenshot`, at the config's quality. A
tick is timed in processor time, in short random runs from places all over the floor, taking turns with the shipped
mountain. The playtest is `main.py playtest MAP --only goal --time-limit`, on every core, so the machine should be idle.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from controller.vec import vec
from game.config.reader import read_config
from game.config.schema import Feel
from game.errors import BadInput
from game.level.model import Level
from game.level.models.spawn import triangles_at_start
from game.level.reader import find_level, read_level
from game.paths import ROOT
from game.playtest.watch import random_intents
from game.sim.simulation import Order, Simulation

_PLACES, _TICKS = 40, 90
_FLOOR_NORMAL_Z = 0.8
_DROP = 0.05  # A run starts this far above its floor.


def bursts(level: Level, feel: Feel) -> Iterator[float]:
    """The seconds that a tick takes, in a run from each of many places."""
    triangles = triangles_at_start([part for part in level.parts if part.finish.collide and not part.motion])
    crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.where(crosses[:, 2] > _FLOOR_NORMAL_Z * np.linalg.norm(crosses, axis=1), crosses[:, 2], 0.0)
    sim, rng = Simulation(level, feel), Random(0)
    places = [level.spawn.position] * _PLACES
    if areas.any():
        places = [
            vec(np.add(corners.mean(0), (0, 0, _DROP))) for corners in rng.choices(triangles, areas.tolist(), k=_PLACES)
        ]
    for place in places:
        intents = list(islice(random_intents(rng, _TICKS), _TICKS))
        sim.play(Order(teleport=place))
        began = process_time()
        for intent in intents:
            sim.step(intent)
        yield (process_time() - began) / len(intents)


def timed(*words: object) -> tuple[float, str]:
    """The wall time of one of the game's commands, and the last line of its errors."""
    with TemporaryDirectory() as home:
        command, began = [sys.executable, str(ROOT / "main.py"), *map(str, words)], perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"SUREFOOT_HOME": home})
        return perf_counter() - began, done.stderr.strip().rpartition("\n")[2] if done.returncode else ""


def row(path: Path, args: Namespace, mountain: Level, out: Path) -> list[str]:
    try:
        level = read_level(path)
    except BadInput as refusal:
        return [path.stem, "", "", "", "refused", "", str(refusal)]
    feel = read_config(args.config).feel
    ours, theirs = np.mean(list(zip(bursts(level, feel), bursts(mountain, feel), strict=True)), 0)
    seconds, error = timed(path, "--config", args.config, "--screenshot", out / f"{path.stem}.png")
    triangles = len(triangles_at_start([part for part in level.parts if part.finish.collide]))
    cells = [path.stem, f"{triangles:,}", error or f"{seconds:.1f} s", f"{1e6 * ours:.0f} µs ({ours / theirs:.1f})"]
    if not args.time_limit:
        return [*cells, "not playtested", "", ""]
    options: tuple[object, ...] = (
        "--only",
        "goal",
        "--time-limit",
        args.time_limit,
        "--config",
        args.config,
        "--out",
        out / path.stem,
    )
    options += ("--cores", args.cores) if args.cores else ()
    report = out / path.stem / "report.json"
    seconds, error = timed("playtest", path, *options)
    if not report.exists():
        return [*cells, "failed", f"{seconds:.0f} s", error]
    (entry,) = json.loads(report.read_text("utf-8"))["levels"]
    stop = next((finding["text"] for finding in entry["findings"] if finding["kind"] == "goal"), "")
    return [*cells, entry["verdict"], f"{seconds:.0f} s", stop]


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.maps", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--match", default="*.map", metavar="PATTERN", help="which of its files, such as 'e1m*.map'")
    parser.add_argument("--config", type=Path, default=ROOT / "config.toml", metavar="FILE")
    parser.add_argument("--time-limit", type=float, default=300, metavar="SECONDS", help="0 leaves the playtest out")
    parser.add_argument("--cores", type=int, metavar="N", help="for the playtest (default: all)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new folder for the screenshots and the reports")
    args = parser.parse_args()
    if args.out and args.out.exists():
        parser.error(f"{args.out} is there already, and an old report in it could be taken for a new one")
    if not (paths := sorted(args.folder.glob(args.match))):
        parser.error(f"{args.folder} has no file that matches {args.match}")
    mountain, verdicts = read_level(find_level("mountain")), Counter[str]()
    print("| Map | Triangles | First frame | Tick (times the mountain's) | Verdict | Playtest | What stops it |")
    print("| --- " * 7 + "|")
    with TemporaryDirectory() as scratch:
        for path in paths:
            cells = row(path, args, mountain, args.out or Path(scratch))
            verdicts[cells[4]] += 1
            print(f"| {' | '.join(cells)} |", flush=True)
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
