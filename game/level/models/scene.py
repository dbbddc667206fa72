"""A model as its file describes it, in its own axes and whatever its format."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ...errors import BadInput, printable
from .. import limits
from ..animation import Track
from ..art import Array, Surface

_NAMES_SHOWN = 8


class Keyframes(NamedTuple):
    translation: Track
    rotation: Track
    seconds: float


@dataclass(eq=False)
class Node:
    """An object, a group or an empty."""

    name: str
    parent: Node | None = None
    matrix: Array = field(default_factory=lambda: np.eye(4))  # into its parent's axes, at time 0
    surfaces: list[Surface] = field(default_factory=list)
    properties: Mapping[str, Any] = field(default_factory=dict)
    keyframes: Keyframes | None = None
    line: int = 0


@dataclass
class Scene:
    path: Path
    nodes: list[Node] = field(default_factory=list)  # Each comes after its parent.
    files: list[Path] = field(default_factory=list)  # the others that it is made from
    images: int = 0
    pixels: int = 0  # in all its images
    _notes: dict[str, dict[str, None]] = field(default_factory=dict)

    def note(self, problem: str, name: str = "") -> None:
        """Tell the designer. The things that have the same problem are listed together after it."""
        self._notes.setdefault(problem, {})[name] = None

    @property
    def notes(self) -> list[str]:
        return [
            printable(problem + _listed([name for name in names if name])) for problem, names in self._notes.items()
        ]

    def fail(self, problem: str, line: int = 0) -> NoReturn:
        raise BadInput(f"{self.path}{f', line {line}' if line else ''}: {problem}")

    def check_size(self, triangles: int = 0, objects: int = 0) -> None:
        if triangles > limits.TRIANGLES:
            self.fail(f"it is past the limit of {limits.TRIANGLES:,} triangles.")
        if objects > limits.SOLIDS:
            self.fail(f"it is past the limit of {limits.SOLIDS:,} objects.")


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return (": " + ", ".join(name[:80] for name in names[:_NAMES_SHOWN]) + more if names else "") + "."
