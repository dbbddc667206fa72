"""The `check` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..config.bindings import binding_warnings
from ..config.reader import read_config
from ..errors import BadInput, say, warn
from ..level.reader import read_level
from ..level.summary import check_gates, heading_of, summary_of, warnings_of
from .arguments import add_levels, config_path, corrections_of, level_paths


def add_arguments(parser: ArgumentParser) -> None:
    add_levels(parser)


def run(args: Namespace) -> int:
    """Validate the config and the levels, and say what each level holds and what was left out of it."""
    status = 0
    for index, file in enumerate([config_path(args), *level_paths(args)]):
        try:
            if index:
                level = read_level(file, corrections=corrections_of(args))
                check_gates(level)
                lines = [*summary_of(level), *(f"warning: {warning}" for warning in warnings_of(level))]
                say("\n  ".join([f"{file}: {heading_of(level)}", *lines]))
            else:
                for warning in binding_warnings(read_config(file)):
                    warn(f"{file}: {warning}")
                say(f"{file}: ok")
        except BadInput as error:
            print(f"error: {error}", file=sys.stderr)
            status = 2
    return status
