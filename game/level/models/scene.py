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
    scales: bool = False  # Its scale is animated too, which is left out.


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


class Remarks:
    """Sentences about a model. The things that one is true of are listed together after it."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = {}

    def add(self, sentence: str, name: str) -> None:
        self._names.setdefault(sentence, {})[name] = None

    def texts(self) -> list[str]:
        return [printable(sentence + _listed(list(filter(None, names)))) for sentence, names in self._names.items()]


@dataclass
class Scene:
    path: Path
    nodes: list[Node] = field(default_factory=list)  # Each comes after its parent.
    files: list[Path] = field(default_factory=list)  # the others that it is made from
    images: int = 0
    pixels: int = 0  # in all its images
    faceless: str = ""  # a kind of shape that it has, and that can't be solid
    notes: Remarks = field(default_factory=Remarks)
    omissions: Remarks = field(default_factory=Remarks)

    def note(self, problem: str, name: str = "") -> None:
        """Warn the designer of something that may make the level differ from what was meant."""
        self.notes.add(problem, name)

    def omit(self, what: str, name: str) -> None:
        """Record something that is left out on purpose, or that changes nothing in the play."""
        self.omissions.add(what, name)

    def leave_out_shape(self, kind: str, name: str) -> None:
        self.faceless = kind.lower()
        self.note(f"{kind} are left out", name)

    def fail_without_faces(self) -> NoReturn:
        if self.faceless:
            self.fail(f"it has only {self.faceless}, and no faces to stand on. Convert them to a mesh with faces.")
        self.fail("it has no faces with any area. It may be only points, or cut short. Export it again as a mesh.")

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
