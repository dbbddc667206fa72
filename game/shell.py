"""Commands that are shown for the user to copy, quoted for the system's shell."""

from __future__ import annotations

import os
import sys
from itertools import groupby
from pathlib import Path

import oslex

from .level.model import Corrections, Level
from .level.reader import reference_to
from .paths import INSTALLED, ROOT, STANDALONE


def command(*arguments: str | Path) -> str:
    """The command that runs this copy of the game with these arguments. It works in any folder."""
    program = [] if STANDALONE else ["-m", str(__package__)] if INSTALLED else [ROOT / "main.py"]
    words = [sys.executable, *program, *arguments]
    return " ".join(_quoted(str(word.absolute()) if isinstance(word, Path) else word) for word in words)


def level_arguments(level: Level, config: Path | None = None) -> list[str]:
    """The arguments that open a level as it was opened this time."""
    words = [reference_to(level.path), *correction_arguments(level.corrections)]
    return words + (["--config", str(config.absolute())] if config else [])


def correction_arguments(corrections: Corrections) -> list[str]:
    scale, spawn = corrections
    words = ["--scale", repr(scale)] if scale != 1 else []
    return words + (["--spawn", ",".join(map(repr, (*spawn.position, spawn.heading)))] if spawn else [])


def _quoted(word: str) -> str:
    """A file's name may hold bytes that can't be shown or copied. A POSIX shell gets those from printf."""
    if word.isprintable() or sys.platform == "win32":
        return oslex.quote(word)
    pieces = []
    for shown, letters in groupby(word, lambda letter: letter.isprintable() or letter == "\n"):
        text = "".join(letters)
        octal = "".join(f"\\{byte:03o}" for byte in os.fsencode(text))
        pieces.append(oslex.quote(text) if shown else f"\"$(printf '{octal}')\"")
    return "".join(pieces)
