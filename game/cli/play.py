"""The command that opens the game's window, or takes a screenshot."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..config.bindings import binding_warnings
from ..errors import BadInput, warn
from ..level.reader import shipped_levels
from ..outputs import Kind, check_outputs, head_of
from ..sim.recording import RECORDING
from ..sim.trace import TRACE
from .arguments import add_level, config_of, config_path, files_of, level_of, recording_of

_PICTURE = Kind("a PNG picture", lambda path: head_of(path).startswith(b"\x89PNG"))


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_level(parser, "hub")
    add("--view", choices=("first", "third"), help="start in this view")
    add("--input", type=Path, metavar="FILE", help="play this input, then hand over the controls")
    add("--record", type=Path, metavar="FILE", help="save the play as an input file, updated every second")
    add("--trace", type=Path, metavar="FILE", help="on quitting, save the play's trace, as simulate prints it")
    add("--screenshot", type=Path, metavar="FILE.png", help="with no window: run the input, save the last frame")


def run(args: Namespace) -> int:
    """Play Surefoot."""
    config, level = config_of(args), level_of(args)
    script = recording_of(args, config, level) if args.input else None
    for warning in binding_warnings(config):
        warn(f"{config_path(args)}: {warning}")
    if args.screenshot and args.screenshot.suffix.lower() != ".png":
        raise BadInput(f"{args.screenshot}: a screenshot's name must end in .png.")
    levels = [level, *(order.level for order, _ in (script.holds if script else ()) if order.level)]
    check_outputs(
        [(args.record, RECORDING), (args.trace, TRACE), (args.screenshot, _PICTURE)],
        [config_path(args), args.input, *files_of(*set(levels))],
    )

    from ..app.launch import Launch, launch

    outputs, by_path = (args.record, args.trace, args.screenshot), args.level.lower() not in shipped_levels()
    launch(Launch(config_path(args), config, level, script, args.view, *outputs, tools=by_path))
    return 0
