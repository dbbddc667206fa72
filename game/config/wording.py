"""Settings and their values, as the menus name them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .schema import ENTRIES

_MOST_NAMED = 3


def title_of(name: str) -> str:
    """For a dotted key, a group or a choice."""
    return name.replace(".", " ").replace("_", " ").capitalize()


def value_text(value: Any, unit: str = "") -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    if isinstance(value, str):
        return value[:1].upper() + value[1:].replace("_", " ")
    return f"{value:g} {unit}".strip().replace(" °", "°")


def setting_text(key: str, value: Any) -> str:
    return f"{title_of(key).lower()} {value_text(value, ENTRIES[key].about.unit).lower()}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(phrases: Iterable[str]) -> str:
    """Such as "a, b and c", or "a, b, c and 4 more"."""
    words = list(phrases)
    if len(words) > _MOST_NAMED + 1:
        words[_MOST_NAMED:] = [f"{len(words) - _MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def described(values: Mapping[str, Any]) -> str:
    return listed(setting_text(key, value) for key, value in values.items())
