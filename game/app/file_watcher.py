"""Noticing that files have been saved."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class FileWatcher:
    """Watches some files. It polls by name, so an editor may replace a file as well as rewrite it."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._read = self._seen = {path: _stamp(path) for path in paths}

    def also_watch(self, paths: Iterable[Path]) -> None:
        self._read = self._seen = {path: _stamp(path) for path in paths} | self._seen

    def differs(self) -> bool:
        """Whether any file has changed since it was first watched, even if it is still being written."""
        return any(_stamp(path) != stamp for path, stamp in self._read.items())

    def changed(self) -> bool:
        """True once, when a change has stayed the same for two calls: the editor has finished writing by then."""
        before, self._seen = self._seen, {path: _stamp(path) for path in self._seen}
        if self._seen == self._read or self._seen != before:
            return False
        self._read = self._seen
        return True
