"""The arguments that several commands share, and reading the files that they name."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..config.reader import read_config
from ..config.schema import Config
from ..level.model import Level
from ..level.reader import find_level, read_level, shipped_levels
from ..paths import default_config
from ..sim.recording import Recording, read_recording

_LEVEL_HELP = "a shipped level's name, or a level file, .glb, .gltf or .obj"


def add_level(parser: ArgumentParser, default: str = "") -> None:
    if default:
        help = f"{_LEVEL_HELP} (default: {default})"
        parser.add_argument("level", nargs="?", default=default, metavar="LEVEL", help=help)
    else:
        parser.add_argument("level", metavar="LEVEL", help=_LEVEL_HELP)


def add_levels(parser: ArgumentParser) -> None:
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help=f"{_LEVEL_HELP} (default: all shipped)")


def add_seed_and_folder(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, default=0, help="for the random play (default: 0)")
    add("--out", type=Path, default=Path("playtest-report"), metavar="DIR", help="for the report and recordings")


def config_path(args: Namespace) -> Path:
    return Path(args.config or default_config())


def config_of(args: Namespace) -> Config:
    return read_config(config_path(args))


def level_of(args: Namespace) -> Level:
    return read_level(find_level(args.level))


def level_paths(args: Namespace) -> list[Path]:
    return [find_level(name) for name in args.levels or shipped_levels()]


def recording_of(args: Namespace, config: Config) -> Recording:
    return read_recording(args.input, config.feel, own_settings=args.config is None)
