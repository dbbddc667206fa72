"""The arguments that several commands share, and reading the files that they name."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from controller.vec import vec

from ..config.reader import read_config
from ..config.schema import Config
from ..errors import warn
from ..level.model import Corrections, Level, Spot
from ..level.reader import find_level, read_level, shipped_levels
from ..level.shapes import THINNEST
from ..paths import default_config
from ..sim.recording import Recording, read_recording
from ..table import FAR

_LEVEL_HELP = "a shipped level's name, or a level file, .glb, .gltf, .obj or .map"


def add_level(parser: ArgumentParser, default: str = "") -> None:
    if default:
        help = f"{_LEVEL_HELP} (default: {default})"
        parser.add_argument("level", nargs="?", default=default, metavar="LEVEL", help=help)
    else:
        parser.add_argument("level", metavar="LEVEL", help=_LEVEL_HELP)
    add_corrections(parser)


def add_levels(parser: ArgumentParser) -> None:
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help=f"{_LEVEL_HELP} (default: all shipped)")
    add_corrections(parser)


def add_corrections(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--scale", type=_scale, default=1.0, metavar="FACTOR", help="multiply the size of a bare model")
    add("--spawn", type=_spawn, metavar="X,Y,Z[,HEADING]", help="start here, in metres after any scaling")


def _numbers(text: str) -> list[float]:
    try:
        return [float(word) for word in text.strip("[]() ").replace(",", " ").split()]
    except ValueError:
        return []


def _scale(text: str) -> float:
    numbers = _numbers(text)
    if len(numbers) != 1 or not THINNEST <= numbers[0] <= FAR:
        raise ArgumentTypeError(f"it must be a number from {THINNEST:g} to {FAR:g}, such as 0.01")
    return numbers[0]


def _spawn(text: str) -> Spot:
    numbers = _numbers(text)
    if len(numbers) not in (3, 4) or not all(abs(number) <= FAR for number in numbers):
        raise ArgumentTypeError("it must be a point with no spaces, such as 2,-5,0.1, and may end with a heading")
    return Spot(vec(numbers[:3]), numbers[3] if len(numbers) == 4 else 0.0)


def add_seed_and_folder(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=int, default=0, help="for the random play (default: 0)")
    add("--out", type=Path, default=Path("playtest-report"), metavar="DIR", help="for the report and recordings")


def config_path(args: Namespace) -> Path:
    return Path(args.config or default_config())


def config_of(args: Namespace) -> Config:
    return read_config(config_path(args))


def level_of(args: Namespace) -> Level:
    """Its notes go to standard error, so that nothing is left out in silence."""
    level = read_level(find_level(args.level), corrections=corrections_of(args))
    for note in level.notes:
        warn(f"{level.path}: {note}")
    return level


def corrections_of(args: Namespace) -> Corrections:
    return Corrections(args.scale, args.spawn)


def level_paths(args: Namespace) -> list[Path]:
    return [find_level(name) for name in args.levels or shipped_levels()]


def recording_of(args: Namespace, config: Config, level: Level) -> Recording:
    return read_recording(args.input, config.feel, own_settings=args.config is None, level=level)


def files_of(*levels: Level) -> list[Path]:
    return [path for level in levels for path in (level.path, *level.files)]
