"""The `simulate` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..sim.simulation import Simulation
from ..sim.trace import trace_line
from .arguments import add_level, config_of, level_of, recording_of


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("--input", type=Path, metavar="FILE", required=True, help="the controls to play")


def run(args: Namespace) -> int:
    """Play an input with no window, and print one line of JSON for each tick."""
    config, level = config_of(args), level_of(args)
    recording = recording_of(args, config)
    sim = Simulation(level, recording.feel)
    for order in recording.orders():
        sim.play(order)
        sys.stdout.write(trace_line(sim))
    return 0
