"""The `playtest` command."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..config.reader import read_config
from ..level.reader import read_level
from .arguments import add_levels, add_seed_and_folder, config_of, config_path, corrections_of, files_of, level_paths

T = TypeVar("T", int, float)


def _within(kind: type[T], low: T, high: T) -> Callable[[str], T]:
    def read(text: str) -> T:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        raise ArgumentTypeError(f"it must be a {'whole ' * (kind is int)}number from {low:g} to {high:g}")

    return read


def add_arguments(parser: ArgumentParser) -> None:
    add_levels(parser)
    add_seed_and_folder(parser)
    add = parser.add_argument
    add("--effort", type=_within(float, 0.001, 1000.0), default=1.0, help="times the usual limit on play (default: 1)")
    add("--cores", type=_within(int, 1, 1024), help="to use; the report doesn't depend on it (default: all)")
    add("--only", choices=("goal",), help="ask only whether each level can be finished")
    add(
        "--time-limit", type=_within(float, 0.001, 1e7), metavar="SECONDS", help="stop then, for each level, and report"
    )
    add("--junit", type=Path, metavar="FILE", help="also write the results as JUnit XML")
    add("--against", type=Path, metavar="FILE", help="list what has changed since this config or report.json")
    add("--recordings", type=Path, metavar="DIR", help="map people's recorded play, and use their wins as proof")


def run(args: Namespace) -> int:
    """Have bots find out where a player can go in the levels. Exits 1 on a finding, and 4 if incomplete."""
    from ..playtest.plays import recordings_in
    from ..playtest.run import Options, playtest

    feel = config_of(args).feel
    paths = {path.resolve(): path for path in level_paths(args)}  # A level that is named twice is tested once.
    levels = [read_level(path, corrections=corrections_of(args)) for path in paths.values()]
    options = Options(
        seed=args.seed,
        effort=args.effort,
        cores=args.cores,
        only_goal=args.only == "goal",
        time_limit=args.time_limit,
        config=args.config,
        recordings=recordings_in(args.recordings) if args.recordings else (),
        junit=args.junit,
    )
    inputs = [config_path(args), *files_of(*levels), *options.recordings]
    if args.against and (args.against.is_dir() or args.against.suffix.lower() == ".json"):
        options = options._replace(earlier_report=args.against)
    elif args.against:
        options = options._replace(earlier_feel=read_config(args.against).feel)
        inputs.append(args.against)
    return playtest(levels, feel, args.out, options, inputs)
