"""The command line. Each command imports what it needs, so that `simulate` never touches the graphics."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from importlib.machinery import FrozenImporter
from importlib.util import module_from_spec
from pathlib import Path

from .config.reader import read_config
from .config.schema import Config
from .errors import BadInput, printable
from .files import check_savable
from .level.reader import find_level, read_level, shipped_levels
from .paths import ROOT, STANDALONE, default_config
from .sim.recording import Recording, read_recording
from .sim.simulation import Simulation
from .sim.trace import trace_line

_LEVEL_HELP = "a shipped level's name, or a level file, .glb, .gltf or .obj"
_OTHER_COMMANDS = """other commands, each with its own --help:
  simulate LEVEL --input FILE   print the trace of an input, with no window
  check [LEVEL ...]             validate the config and the levels
  playtest [LEVEL ...]          have bots play the levels and report what they find
  soak                          check a million ticks of random play against independent geometry"""


def main(argv: Sequence[str] | None = None) -> int:
    if STANDALONE:
        _locate_trimesh_data()
    words = list(sys.argv[1:] if argv is None else argv)
    # --config may come before the command's name.
    at = 2 if words[:1] == ["--config"] else 1 if words and words[0].startswith("--config=") else 0
    command = words.pop(at) if len(words) > at and words[at] in _COMMANDS else ""
    parser = _parser(command)
    args = parser.parse_intermixed_args(words)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        status = _COMMANDS.get(command, _play)(args)
        if sys.stdout:
            sys.stdout.flush()
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would flush standard output once more on leaving, and fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        print(f"error: {error}", file=sys.stderr)
        return 2
    return status


def _locate_trimesh_data() -> None:
    """trimesh looks for its data beside its source, which in a standalone game has the build machine's path."""
    spec = FrozenImporter.find_spec("trimesh.resources")
    if spec:
        module = sys.modules[spec.name] = module_from_spec(spec)
        module.__file__ = str(ROOT / "trimesh" / "resources" / "__init__.py")
        FrozenImporter.exec_module(module)


def _parser(command: str) -> ArgumentParser:
    parser = ArgumentParser(
        f"{Path(sys.argv[0]).name} {command}".strip(),
        description=_COMMANDS.get(command, _play).__doc__,
        epilog=None if command else _OTHER_COMMANDS,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--config", type=Path, metavar="FILE", help="read this in place of config.toml")
    if not command:
        add("level", nargs="?", default="hub", metavar="LEVEL", help=f"{_LEVEL_HELP} (default: hub)")
        add("--view", choices=("first", "third"), help="start in this view")
        add("--input", type=Path, metavar="FILE", help="play this input, then hand over the controls")
        add("--record", type=Path, metavar="FILE", help="on quitting, save the play as an input file")
        add("--trace", type=Path, metavar="FILE", help="on quitting, save the play's trace, as simulate prints it")
        add("--screenshot", type=Path, metavar="FILE.png", help="with no window: run the input, save the last frame")
    elif command == "simulate":
        add("level", metavar="LEVEL", help=_LEVEL_HELP)
        add("--input", type=Path, metavar="FILE", required=True, help="the controls to play")
    else:
        add("levels", nargs="*", metavar="LEVEL", help=f"{_LEVEL_HELP} (default: all shipped)")
    if command in ("playtest", "soak"):
        add("--seed", type=int, default=0, help="for the random play (default: 0)")
        add("--out", type=Path, default=Path("playtest-report"), metavar="DIR", help="for the report and recordings")
    if command == "soak":
        add("--ticks", type=int, default=1_000_000, help="how many to play (default: a million)")
    return parser


def _recording(args: Namespace, config: Config) -> Recording:
    return read_recording(args.input, config.feel, own_settings=args.config is None)


def _level_paths(args: Namespace) -> list[Path]:
    return [find_level(name) for name in args.levels or shipped_levels()]


def _play(args: Namespace) -> int:
    """Play Surefoot."""
    path = args.config or default_config()
    config = read_config(path)
    level = read_level(find_level(args.level))
    script = _recording(args, config) if args.input else None
    if args.screenshot and args.screenshot.suffix.lower() != ".png":
        raise BadInput(f"{args.screenshot}: a screenshot's name must end in .png.")
    for output in filter(None, (args.record, args.trace, args.screenshot)):
        check_savable(output)

    from .app.launch import Launch, launch

    launch(Launch(path, config, level, script, args.view, args.record, args.trace, args.screenshot))
    return 0


def _simulate(args: Namespace) -> int:
    """Play an input with no window, and print one line of JSON for each tick."""
    config = read_config(args.config or default_config())
    level = read_level(find_level(args.level))
    recording = _recording(args, config)
    sim = Simulation(level, recording.feel)
    for order in recording.orders():
        sim.play(order)
        sys.stdout.write(trace_line(sim))
    return 0


def _check(args: Namespace) -> int:
    """Validate the config and the levels."""
    path, status = args.config or default_config(), 0
    for index, file in enumerate([path, *_level_paths(args)]):
        try:
            if index:
                level = read_level(file)
                print(printable(f"{file}: ok, {len(level.parts)} solids, {len(level.route)} waypoints"))
            else:
                read_config(file)
                print(printable(f"{file}: ok"))
        except BadInput as error:
            print(f"error: {error}", file=sys.stderr)
            status = 2
    return status


def _playtest(args: Namespace) -> int:
    """Have bots play the levels. Exits 1 on a finding."""
    from .playtest.run import playtest

    return int(playtest(_level_paths(args), read_config(args.config or default_config()).feel, args.seed, args.out))


def _soak(args: Namespace) -> int:
    """Play at random over the levels, random clutter and random settings. Exits 1 on a fault."""
    from .playtest.soak import soak

    if args.ticks < 1:
        raise BadInput(f"--ticks is {args.ticks}; it must be at least 1.")
    feel = read_config(args.config or default_config()).feel
    return int(soak(_level_paths(args), feel, args.ticks, args.seed, args.out))


_COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "simulate": _simulate,
    "check": _check,
    "playtest": _playtest,
    "soak": _soak,
}
