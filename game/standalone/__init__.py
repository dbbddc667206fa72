"""Build standalone games with Panda3D's build_apps: `python -m game.standalone [linux] [windows] [macos]`.

Each goes into a folder of its own, with config.toml, levels/ and assets/ beside the program.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from ..errors import BadInput
from ..paths import ROOT
from . import macos, windows

_PLATFORMS = {
    "linux": ["manylinux2014_x86_64"],
    "windows": ["win_amd64"],
    "macos": ["macosx_11_0_arm64", "macosx_10_15_x86_64"],
}
_NEWER_LINUX = "manylinux_2_28_x86_64"  # Panda3D has only the older kind of wheel, and numpy for Python 3.14 only this.
_DATA = ("LICENSE", "config.toml", "levels", "assets")
_IMAGE_READERS = [f"PIL.{name}ImagePlugin" for name in ("Png", "Jpeg", "WebP", "Bmp", "Tga")]
_OPTIONS = {
    "console_apps": {"surefoot": "main.py"},
    "plugins": ["pandagl", "p3headlessgl", "p3openal_audio"],
    # These are imported by name, where the freezer can't see it.
    "include_modules": {"*": ["numpy._core._exceptions", "platformdirs.*", "encodings.*", *_IMAGE_READERS]},
    "exclude_modules": {"*": ["game.standalone", "tkinter"]},
    # By default it would also look for wheels on a host outside the package index.
    "use_optimized_wheels": False,
    "pypi_extra_indexes": [],
}


def build(platforms: list[str], folder: Path) -> None:
    games = {platform: folder / f"surefoot-{platform}" for platform in platforms}
    if taken := [str(game) for game in games.values() if game.exists()]:
        raise BadInput(f"{', '.join(taken)} may hold an edited config or levels. Delete or move it first.")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for name in ("main.py", "requirements.txt", "game", "controller"):
            _copy(ROOT / name, work / name)
        for platform, game in games.items():
            _copy(_freeze(platform, work), game)
            for name in _DATA:
                _copy(ROOT / name, game / name)
            print(f"Built {game}")


def _freeze(platform: str, work: Path) -> Path:
    """Returns the folder with the program and its libraries."""
    options = {"build_apps": _OPTIONS | {"platforms": [platform]}}
    (work / "setup.py").write_text(
        f"import setuptools\nsetuptools.setup(name='surefoot', py_modules=[], options={options!r})\n"
    )
    # build_apps names one platform to pip, which adds those in its environment.
    more = {"PIP_PLATFORM": _NEWER_LINUX} if platform in _PLATFORMS["linux"] else {}
    subprocess.run([sys.executable, "setup.py", "--quiet", "build_apps"], cwd=work, env=os.environ | more, check=True)
    built = work / "build" / platform
    if platform in _PLATFORMS["windows"]:
        windows.add_libraries(built, next((work / "build" / "__whl_cache__").glob(f"{platform}_*")))
    elif platform in _PLATFORMS["macos"]:
        print(f"Signed again: {', '.join(path.name for path in macos.sign_again(built))}")
    return built


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy2(source, target)


def main() -> int:
    parser = ArgumentParser("python -m game.standalone", description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help="linux, windows or macos (default: all three)")
    parser.add_argument(
        "--out", type=Path, default=Path("dist"), metavar="DIR", help="where to put them (default: dist)"
    )
    args = parser.parse_args()
    if unknown := set(args.systems) - set(_PLATFORMS):
        parser.error(f"{', '.join(unknown)} is not one of: {', '.join(_PLATFORMS)}")
    try:
        build([platform for system in args.systems or _PLATFORMS for platform in _PLATFORMS[system]], args.out)
    except (subprocess.CalledProcessError, OSError, BadInput) as error:
        print(f"error: the build failed: {error}", file=sys.stderr)
        return 1
    return 0
