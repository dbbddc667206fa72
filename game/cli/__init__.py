"""The command line. Each command has a module, which imports the graphics only once it needs them."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from .. import console
from ..errors import BadInput, is_closed_pipe, silence
from ..playtest.jobs import WorkerError
from ..release import RELEASE
from . import check, play, playtest, route, simulate, soak, trenchbroom

_COMMANDS = {
    "simulate": simulate,
    "check": check,
    "playtest": playtest,
    "route": route,
    "soak": soak,
    "trenchbroom": trenchbroom,
}
_OTHER_COMMANDS = """other commands, each with its own --help:
  simulate LEVEL --input FILE   print the trace of an input, with no window
  check [LEVEL ...]             validate the config and the levels
  playtest [LEVEL ...]          have bots find out where a player can go, and report it
  route LEVEL --input FILE      print the way that a recording takes, as a route
  soak                          check a million ticks of random play against independent geometry
  trenchbroom                   add Surefoot to the TrenchBroom map editor"""
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as shells report these signals


def main(argv: Sequence[str] | None = None) -> int:
    if argv is not None:
        return _run(list(argv))
    console.hold()
    status = _run(sys.argv[1:])
    if status in (0, _INTERRUPTED):
        console.release()
    return status


def _run(words: list[str]) -> int:
    # --config may come before the command's name.
    at = 2 if words[:1] == ["--config"] else 1 if words and words[0].startswith("--config=") else 0
    command = words.pop(at) if len(words) > at and words[at] in _COMMANDS else ""
    args = _parser(command).parse_intermixed_args(_with_spawn_joined(words))
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        status: int = _COMMANDS.get(command, play).run(args)
        if sys.stdout:
            sys.stdout.flush()
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except WorkerError as error:
        print(f"error: {error}", file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        silence(sys.stdout)
        if is_closed_pipe(error):
            return 0 if command == "simulate" else _PIPE_CLOSED  # A trace has no verdict, and is often cut short.
        print(f"error: {error}", file=sys.stderr)
        return 2
    return status


def _with_spawn_joined(words: list[str]) -> list[str]:
    """Otherwise argparse takes a point whose X is negative for an option."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word == "--spawn" else word for word in rest]


def _parser(command: str) -> ArgumentParser:
    module = _COMMANDS.get(command, play)
    parser = ArgumentParser(
        f"{Path(sys.argv[0]).name} {command}".strip(),
        description=module.run.__doc__,
        epilog=None if command else _OTHER_COMMANDS,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--config", type=Path, metavar="FILE", help="read this in place of config.toml")
    parser.add_argument("--version", action="version", version=f"Surefoot {RELEASE}")
    module.add_arguments(parser)
    return parser
