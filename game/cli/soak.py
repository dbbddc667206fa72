"""The `soak` command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import BadInput
from ..outputs import check_outputs
from ..sim.recording import RECORDING
from .arguments import add_levels, add_seed_and_folder, config_of, config_path, corrections_of, level_paths


def add_arguments(parser: ArgumentParser) -> None:
    add_levels(parser)
    add_seed_and_folder(parser)
    parser.add_argument("--ticks", type=int, default=1_000_000, help="how many to play (default: a million)")


def run(args: Namespace) -> int:
    """Play at random over the levels, random clutter and random settings. Exits 1 on a fault."""
    from ..soak.run import soak

    if args.ticks < 1:
        raise BadInput(f"--ticks is {args.ticks}; it must be at least 1.")
    levels = level_paths(args)
    earlier = [path for path in args.out.glob("soak-*.toml") if path.stem.removeprefix("soak-").isdigit()]
    check_outputs([(path, RECORDING) for path in earlier or [args.out / "soak-1.toml"]], [config_path(args), *levels])
    return int(soak(levels, corrections_of(args), config_of(args).feel, args.ticks, args.seed, args.out))
