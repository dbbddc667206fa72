"""The `playtest` command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .arguments import add_levels, add_seed_and_folder, config_of, level_paths


def add_arguments(parser: ArgumentParser) -> None:
    add_levels(parser)
    add_seed_and_folder(parser)


def run(args: Namespace) -> int:
    """Have bots play the levels. Exits 1 on a finding."""
    from ..playtest.run import playtest

    return int(playtest(level_paths(args), config_of(args).feel, args.seed, args.out))
