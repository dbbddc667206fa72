"""The one check that every command makes of its outputs, before it does any work."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from .errors import BadInput

_HEAD = 4096  # bytes, in which most kinds of file show what they are


class Kind(NamedTuple):
    """A kind of file that a command writes."""

    name: str  # with its article
    recognizes: Callable[[Path], bool]  # It raises NewerFormat for a file of this kind from a later release.


class NewerFormat(BadInput):
    """A file is from a later release."""


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def check_outputs(outputs: Iterable[tuple[Path | None, Kind]], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that can't be saved, or that would replace anything but an earlier file of its own kind."""
    taken = [(path, "an input of this command") for path in inputs if path]
    for path, kind in outputs:
        if not path:
            continue
        if role := next((role for other, role in taken if _collide(path, other)), None):
            raise BadInput(f"{path}: {kind.name} can't be saved there, since that is {role}. Choose another name.")
        _check_savable(path)
        if os.path.exists(path) and os.path.getsize(path) and not _is_of_kind(path, kind):
            raise BadInput(f"{path}: this is not {kind.name}, so it won't be replaced. Move it, or save elsewhere.")
        taken.append((path, f"where {kind.name} goes"))


def _collide(first: Path, second: Path) -> bool:
    """Letter case is ignored for files that don't exist yet, since it is on many disks."""
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    one, other = (Path(os.path.realpath(path).casefold()) for path in (first, second))
    return one.is_relative_to(other) or other.is_relative_to(one)


def _check_savable(path: Path) -> None:
    target = Path(os.path.realpath(path))
    folder = next((parent for parent in target.parents if os.path.exists(parent)), target)
    is_free = not os.path.exists(target) or (target.is_file() and os.access(target, os.W_OK))
    if not (is_free and folder.is_dir() and os.access(folder, os.W_OK)):
        raise BadInput(f"{path}: it can't be saved there. Name a plain file, in a folder that can be written to.")


def _is_of_kind(path: Path, kind: Kind) -> bool:
    try:
        return kind.recognizes(path)
    except NewerFormat:
        raise BadInput(f"{path}: it is from a newer Surefoot, so it won't be replaced. Save elsewhere.") from None
    except (BadInput, OSError):
        return False
