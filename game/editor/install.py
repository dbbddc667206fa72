"""Putting the editor's files where TrenchBroom looks for games, without replacing anything of the user's."""

from __future__ import annotations

import os
import sys
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from ..errors import BadInput
from ..files import MEGABYTE, read_bytes, save_all, toml_value
from ..level.maps.dressing import OWN_FOLDER
from ..paths import ASSETS
from ..table import Table
from .definitions import definitions
from .pictures import pictures

FORMAT = 1
_RECEIPT = "installed.toml"  # It has a hash of each file as it was written, which tells a later install what is ours.


class Installed(NamedTuple):
    folder: Path
    written: list[str]
    kept: list[str]  # the user's own, or edited since they were written


def games_folder() -> Path:
    """Where TrenchBroom's manual says that a user's game configurations go."""
    if sys.platform in ("win32", "darwin"):
        return user_data_path("TrenchBroom", appauthor=False, roaming=True) / "games"
    return Path.home() / ".TrenchBroom" / "games"


def editor_files() -> dict[str, bytes]:
    """TrenchBroom finds the textures in a configuration's `assets` folder, whatever game path is set."""
    textures = dict(pictures())
    return {
        "GameConfig.cfg": (ASSETS / "trenchbroom" / "GameConfig.cfg").read_bytes(),
        "Surefoot.fgd": definitions().encode(),
        "Icon.png": textures["grass"],
        **{f"assets/textures/{OWN_FOLDER}{name}.png": data for name, data in textures.items()},
    }


def install(games: Path) -> Installed:
    done = Installed(games / "Surefoot", [], [])
    files, ours = editor_files(), _read_receipt(done.folder / _RECEIPT)
    for name, data in files.items():
        found = _hash_at(done.folder / name)
        if found != _hash(data):
            (done.written if not found or found in ours else done.kept).append(name)
    if done.written:
        # The receipt goes first and keeps the old hashes, so that an install that is cut short can be run again.
        hashes = sorted(ours | set(map(_hash, files.values())))
        files[_RECEIPT] = f"format = {FORMAT}\nwritten_by_surefoot = {toml_value(hashes)}\n".encode()
        save_all({done.folder / name: files[name] for name in (_RECEIPT, *done.written)})
    return done


def _read_receipt(path: Path) -> set[str]:
    if not os.path.lexists(path):
        return set()
    table = Table.read(path, MEGABYTE)
    table.check_format(FORMAT)
    if not isinstance(hashes := table.values.get("written_by_surefoot"), list):
        raise BadInput(f"{path}: Surefoot didn't write this file, so it won't be replaced. Move it, and try again.")
    return set(map(str, hashes))


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def _hash_at(path: Path) -> str:
    """Empty where nothing is there. A link or a folder is the user's, whatever it holds."""
    if path.is_symlink() or path.is_dir():
        return "not a plain file"
    return _hash(read_bytes(path, 100 * MEGABYTE)) if path.exists() else ""
