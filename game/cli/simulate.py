"""The `simulate` command."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from controller import Camera

from ..errors import warn
from ..sim.replay import replayed
from ..sim.simulation import Simulation
from ..sim.trace import trace_line
from ..view.viewpoint import Viewpoint
from .arguments import add_level, config_of, level_of, recording_of


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("--input", type=Path, metavar="FILE", required=True, help="the controls to play")
    parser.add_argument("--view", choices=("first", "third"), help="add this view's camera to the trace")


def run(args: Namespace) -> int:
    """Play an input with no window, and print one line of JSON for each tick."""
    config, level = config_of(args), level_of(args)
    recording = recording_of(args, config, level)
    sim = Simulation(level, recording.feel)
    viewpoint = Viewpoint(sim, first_person=args.view == "first") if args.view else None
    for order in replayed(recording, sim, lambda text: warn(f"{args.input}: {text}")):
        sim.play(order)
        if viewpoint:  # One frame is drawn at the end of each tick.
            viewpoint.note_tick(order, scripted=True)
            viewpoint.update(viewpoint.interpolator.interpolated(1.0), config.camera, sim.dt)
        sys.stdout.write(trace_line(sim, _camera_values(viewpoint.camera) if viewpoint else None))
    return 0


def _camera_values(camera: Camera) -> dict[str, object]:
    return {
        "position": [round(k, 6) + 0.0 for k in camera.pose.origin],
        "heading": round(camera.heading, 6) + 0.0,
        "pitch": round(camera.pitch, 6) + 0.0,
        "field_of_view": round(camera.field_of_view, 6),
    }
