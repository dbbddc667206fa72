"""The one error that users are meant to see."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(Exception):
    """Something that the user can mend. The message names the file, the key or line, and what would be right."""

    def __str__(self) -> str:
        return printable(super().__str__())


def printable(text: str) -> str:
    """Text from a user's file, without the control codes that a terminal or Panda3D's text would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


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
