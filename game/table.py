"""Checked access to the tables of a user's file. Every complaint names the file, the key and what would be right."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from controller.vec import Vec, vec

from .errors import BadInput, printable, shown, suggestion
from .files import decode, find_file, parse_toml, read_bytes

FAR = 100_000.0
"""The limit on coordinates and sizes, in metres."""


class Table:
    """Keys are read in any letter case. A getter with no default needs its key."""

    def __init__(
        self, values: dict[str, Any], path: Path, text: str = "", name: str = "", place: str = "", line: int = 0
    ) -> None:
        """`name` goes before each key in a message. `place` says which of a list of tables it is, such as "solid 3"."""
        self.path, self.place, self.line, self._text, self._name = path, place, line, text, name
        self.values = {key.lower(): value for key, value in values.items()}
        if len(self.values) < len(values):
            keys = [key.lower() for key in values]
            self.fail(next(key for key in keys if keys.count(key) > 1), "is set twice, in different letter case.")

    @classmethod
    def read(cls, path: Path, limit: int) -> Table:
        return cls.parse(decode(read_bytes(path, limit), path), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> Table:
        return cls(parse_toml(text, path), path, text)

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fail(self, key: str, problem: str) -> NoReturn:
        place = (f", {self.place}" if self.place else "") + (f" (line {self.line})" if self.line else "")
        raise BadInput(f"{self.path}{place}: {(self._name + key[:80]).rstrip('.')} {problem}")

    def allow(self, *keys: str) -> Table:
        for key in self.values:
            if key not in keys:
                self.fail(key, f"is not a known key. {suggestion(key, keys)}")
        return self

    def check_format(self, newest: int) -> None:
        """Call it first: a newer format's keys would only give misleading complaints."""
        version = self.whole("format", 1, 1, 10**9)
        if version > newest:
            self.fail("format", f"is {version}, which needs a newer Surefoot; this one reads up to format {newest}.")

    def _get(self, key: str, default: object, wanted: str) -> Any:
        if key not in self.values and default is None:
            self.fail(key, f"is missing; it must be {wanted}.")
        return self.values.get(key, default)

    def _wrong(self, key: str, wanted: str) -> NoReturn:
        self.fail(key, f"is {shown(self.values[key])}; it must be {wanted}.")

    def number(self, key: str, default: float | None = None, low: float = -FAR, high: float = FAR) -> float:
        wanted = f"a number from {low:g} to {high:g}"
        value = self._get(key, default, wanted)
        if key in self and not _in_range(value, low, high):
            self._wrong(key, wanted + (", with no quotes" if isinstance(value, str) else ""))
        return float(value)

    def whole(self, key: str, default: int | None, low: int, high: int) -> int:
        wanted = f"a whole number from {low} to {high}"
        value = self._get(key, default, wanted)
        if not _in_range(value, low, high) or value % 1:
            self._wrong(key, wanted)
        return int(value)

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.values.get(key, default)
        return value if isinstance(value, bool) else self._wrong(key, "true or false")

    def text(self, key: str, default: str | None = None, longest: int = 1000) -> str:
        wanted = f"text in quotes, of at most {longest} letters"
        value = self._get(key, default, wanted)
        return printable(value) if isinstance(value, str) and len(value) <= longest else self._wrong(key, wanted)

    def name(self, key: str) -> str:
        """Text that ties two things together, so its letter case and outer spaces don't count. By default, empty."""
        return self.text(key, "", 100).strip().lower()

    def choice(self, key: str, choices: Iterable[str], default: str | None = None) -> str:
        names = list(choices)
        value = self._get(key, default, f"one of: {', '.join(names)}")
        word = value.strip().lower() if isinstance(value, str) else ""
        return word if word in names else self.fail(key, f"is {shown(value)}. {suggestion(word, names)}")

    def numbers(self, key: str, count: int, default: Iterable[float] | None, low: float, high: float) -> list[float]:
        wanted = f"a list of {count} numbers, each from {low:g} to {high:g}"
        value = self._get(key, default, wanted)
        if key in self and not _all_in_range(value, count, low, high):
            comma = isinstance(value, list) and len(value) > count
            self._wrong(key, wanted + (". Decimals take a point, not a comma" if comma else ""))
        return [float(item) for item in value]

    def vec(self, key: str, default: Vec | None = None, low: float = -FAR, high: float = FAR) -> Vec:
        return vec(self.numbers(key, 3, default, low, high))

    def vecs(self, key: str, most: int) -> tuple[Vec, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or len(value) > most or not all(_all_in_range(v, 3, -FAR, FAR) for v in value):
            self._wrong(key, f"a list of at most {most} points, such as [[6, 0, 0], [6, 4, 0]]")
        return tuple(map(vec, value))

    def table(self, key: str) -> Table:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self._wrong(key, f"a table, headed [{self._name}{key}]")
        return Table(value, self.path, self._text, f"{self._name}{key}.", self.place, self.line)

    def tables(self, key: str, most: int) -> list[Table]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            self._wrong(key, f"a list of tables, each headed [[{key}]]")
        if len(value) > most:
            self.fail(key, f"appears {len(value):,} times; the limit is {most:,}.")
        lines = self._header_lines(key) if value else []
        lines = lines if len(lines) == len(value) else [0] * len(value)
        return [Table(item, self.path, "", "", f"{key} {n + 1}", lines[n]) for n, item in enumerate(value)]

    def _header_lines(self, key: str) -> list[int]:
        lines, line, counted = [], 1, 0
        for header in re.finditer(rf"^[ \t]*\[\[[ \t]*{key}[ \t]*]]", self._text, re.M | re.I):
            line, counted = line + self._text.count("\n", counted, header.start()), header.start()
            lines.append(line)
        return lines

    def file(self, key: str) -> Path:
        """A file that is named relative to this one, with either kind of slash and in any letter case."""
        return find_file(self.path.parent, self.text(key))


def _in_range(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def _all_in_range(value: object, count: int, low: float, high: float) -> bool:
    return isinstance(value, list) and len(value) == count and all(_in_range(item, low, high) for item in value)
