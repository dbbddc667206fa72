"""The `trenchbroom` command."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=Path, metavar="DIR", help="TrenchBroom's games folder, if not the usual one")


def run(args: Namespace) -> int:
    """Add Surefoot to TrenchBroom's list of games. A file that you made or edited is never replaced."""
    from ..editor.install import games_folder, install

    folder, written, kept = install(args.games or games_folder())
    say(f"{folder}: installed. Start TrenchBroom again." if written else f"{folder}: nothing to update.")
    for name in kept:
        say(f"  kept your {name}. To get this release's, move yours away and run this again.")
    return 0
