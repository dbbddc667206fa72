"""Where a solid, or an object of a model, is written down."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Source(NamedTuple):
    name: str = ""
    file: Path = Path()
    line: int = 0  # 0 where the file has no lines to count

    def __str__(self) -> str:
        return f"{self.name} ({self.file.name}{f', line {self.line}' if self.line else ''})"
