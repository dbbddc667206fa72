"""The one error that users are meant to see, and showing them text."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TextIO


class BadInput(Exception):
    """Something that the user can mend. The message names the file, the key or line, and what would be right."""

    def __str__(self) -> str:
        return printable(super().__str__())


def printable(text: str) -> str:
    """Text from a user's file, without the control codes that a terminal or Panda3D's text would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str) -> None:
    """Print a line on standard output. If nobody reads it any more, the command goes on to its true exit status."""
    _print(text, sys.stdout)


def warn(text: str) -> None:
    _print(f"warning: {text}", sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    try:
        print(printable(text), file=stream, flush=True)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        silence(stream)


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, and names no file."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def silence(stream: TextIO) -> None:
    """Python flushes a broken stream once more on leaving, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def shown(value: object) -> str:
    """A value for a message, roughly as TOML spells it, and cut short."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    if isinstance(value, list):
        text = "[" + ", ".join("[...]" if isinstance(item, list) else shown(item) for item in value[:8]) + "]"
    else:
        text = str(value).lower() if isinstance(value, bool) else f'"{value}"' if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The nearest of the known names, or all of them where none is near."""
    names = list(known)
    if near := get_close_matches(wrong[:80], names, 1):
        return f'Did you mean "{near[0]}"?'
    return f"Choose from: {', '.join(names[:60])}." if names else "None is defined."
