"""Adding the libraries that build_apps leaves out of a Windows game.

It misses the DLLs that a wheel keeps in an unusual folder, and the part of Microsoft's Visual C++ runtime that numpy
needs. A developer's PC has that runtime, but a player's may not.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from direct.dist.pefile import PEFile

from ..errors import BadInput

_RUNTIME_PACKAGE = "msvc-runtime==14.44.35112"  # Microsoft's redistributable DLLs, as a wheel
_RUNTIME_PREFIXES = ("vcruntime", "msvcp", "concrt", "vcomp")
# Panda3D brings an older copy of this one. It must be as new as the libraries that use it.
_REPLACED = "vcruntime140.dll"


def add_libraries(game: Path, wheels: Path) -> None:
    """Copy into `game` each DLL that it imports and lacks, from the folder of wheels that it was built from."""
    runtime = wheels / "runtime"
    target = ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:", "--no-deps"]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(runtime), *target, _RUNTIME_PACKAGE]
    subprocess.run(download, check=True)
    for path in game.iterdir():
        if path.name.lower() == _REPLACED:
            path.unlink()
    sources = [*runtime.glob("*.whl"), *sorted(wheels.glob("*.whl"))]
    while _extract(_not_included(game), sources, game):
        pass  # A library that was added may need others.
    if lacking := sorted(name for name in _not_included(game) if name.startswith(_RUNTIME_PREFIXES)):
        raise BadInput(f"no wheel has {', '.join(lacking)}, which Windows doesn't come with.")


def _not_included(game: Path) -> set[str]:
    """The DLLs that the game imports from outside its folder, in lower case. Most are parts of Windows."""
    imported: set[str] = set()
    for path in game.iterdir():
        if path.suffix.lower() in (".exe", ".dll", ".pyd"):
            binary = PEFile()
            with path.open("rb") as file:
                binary.read(file)
            imported.update(name.lower() for name in binary.imports)
    return imported - {path.name.lower() for path in game.iterdir()}


def _extract(names: set[str], wheels: Iterable[Path], game: Path) -> bool:
    """Take each of these files from the first wheel that has it, and say whether any was found."""
    wanted = set(names)
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            for member in archive.namelist():
                if (name := PurePosixPath(member).name.lower()) in wanted:
                    (game / name).write_bytes(archive.read(member))
                    wanted.remove(name)
    return wanted != names
