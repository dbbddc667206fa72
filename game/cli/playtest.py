"""The `playtest` command."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..config.reader import read_config
from ..level.reader import read_level
from .arguments import add_levels, add_seed_and_folder, config_of, corrections_of, level_paths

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
    add("--against", type=Path, metavar="FILE", help="list what has changed since this config or report.json")
    add("--recordings", type=Path, metavar="DIR", help="map where the players in these recordings went and fell")


def run(args: Namespace) -> int:
    """Have bots find out where a player can go in the levels. Exits 1 on a finding."""
    from ..playtest.plays import recordings_in
    from ..playtest.run import Options, playtest

    feel = config_of(args).feel
    levels = [read_level(path, corrections=corrections_of(args)) for path in level_paths(args)]
    options = Options(
        args.seed, args.effort, args.cores, recordings=recordings_in(args.recordings) if args.recordings else ()
    )
    if args.against and (args.against.is_dir() or args.against.suffix.lower() == ".json"):
        options = options._replace(earlier_report=args.against)
    elif args.against:
        options = options._replace(earlier_feel=read_config(args.against).feel)
    return int(playtest(levels, feel, args.out, options))
