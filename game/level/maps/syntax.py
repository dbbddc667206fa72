"""The text of a .map file, as entities and one table of all their brushes' faces."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from ...errors import printable
from .. import limits
from ..arrays import Array
from ..models.scene import Scene
from ..source import Source

Indices = NDArray[np.intp]

FURTHEST = 1_000_000.0
"""The limit on coordinates, in the map's units."""

# A backslash escapes a quote, unless the value is a Windows folder that ends in one.
_QUOTED = r'(?:[^"\\]++|\\"(?![ \t]*\n|\})|\\)*+'
_POINT = r"\(\s*+([^\s()]++\s++[^\s()]++\s++[^\s()]++)\s*+\)\s*+"
_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<face>{_POINT}{_POINT}{_POINT}("[^"\n]*+"|\S++)([^\n(){{}}/;]*+))
      | (?P<comment>(?://|;)[^\n]*+)
      | (?P<patch>\{{\s*+patchDef\d\s*+\{{[^{{}}]*+\}}\s*+\}})
      | (?P<open>\{{) | (?P<close>\}})
      | (?P<pair>"(?P<key>[^"\n]*+)"\s*+"(?P<value>{_QUOTED})")
      | (?P<other>\S)
    )""",
    re.X,
)
_VALVE = re.compile(r"\s*+\[((?:\s*+[^\s\]]++){4})\s*+\]\s*+\[((?:\s*+[^\s\]]++){4})\s*+\](.*)")
_FACE_FORM = "A face is three points such as ( 0 0 64 ), a texture's name, and five numbers or two [ ] axes and three"


@dataclass(eq=False)
class Entity:
    number: int  # counted from 0, as TrenchBroom's comments do
    line: int
    keys: dict[str, str] = field(default_factory=dict)  # in lower case
    brushes: list[int] = field(default_factory=list)  # their numbers in the whole map

    @property
    def kind(self) -> str:
        return self.keys.get("classname", "").strip().lower()

    @property
    def name(self) -> str:
        return printable(f"{self.keys.get('classname', 'entity')[:60]} {self.number}")

    def __str__(self) -> str:
        return f"{self.name} (line {self.line})"


class Faces(NamedTuple):
    """A row for each face. Those of a brush follow each other."""

    points: Array  # three that lie in its plane
    brushes: Indices
    textures: Indices  # into `Map.textures`
    axes: Array  # across and down the texture, each with its shift. The standard format has zeros for the directions.
    turns: Array  # of the texture, in degrees
    scales: Array
    flags: NDArray[np.int64]  # Quake 2's, for the brush's contents and for the surface


class Map(NamedTuple):
    entities: list[Entity]
    brushes: list[Source]
    faces: Faces
    textures: list[str]  # in lower case


def parse(text: str, scene: Scene) -> Map:
    if text.count("(") > 3 * limits.MAP_FACES:
        scene.fail(f"it is past the limit of {limits.MAP_FACES:,} brush faces.")
    return _Parser(text, scene).read()


class _Parser:
    def __init__(self, text: str, scene: Scene) -> None:
        self._text, self._scene = text, scene
        self._entities: list[Entity] = []
        self._brushes: list[Source] = []
        self._faces: list[tuple[int, int, int]] = []  # Each has its brush, its texture, and where it is in the text.
        self._numbers: list[list[str]] = []
        self._textures: dict[str, int] = {}
        self._depth = 0  # 1 in an entity, and 2 in a brush
        self._line, self._counted = 1, 0

    def read(self) -> Map:
        for token in _TOKEN.finditer(self._text.rstrip()):
            kind = token.lastgroup or ""
            if kind == "face" and self._depth == 2:
                self._add_face(token)
            elif kind == "pair" and self._depth == 1:
                self._entities[-1].keys[token["key"].strip().lower()] = token["value"].replace('\\"', '"')
            elif kind == "open" and self._depth < 2:
                self._open(token.start(kind))
            elif kind == "close" and self._depth:
                self._depth -= 1
            elif kind == "patch" and self._depth == 1:
                self._scene.note("Quake 3's curved patches are left out, in", str(self._entities[-1]))
            elif kind != "comment":
                self._fail_at(token.start(kind))
        if self._depth:
            self._fail(len(self._text.rstrip()), "the file ends before its closing }. It may be cut short.")
        return Map(self._entities, self._brushes, self._face_table(), list(self._textures))

    def _open(self, at: int) -> None:
        self._line, self._counted = self._line + self._text.count("\n", self._counted, at), at
        self._depth += 1
        if self._depth == 1:
            self._entities.append(Entity(len(self._entities), self._line))
        else:
            entity = self._entities[-1]
            self._brushes.append(Source(f"brush {len(entity.brushes)} of {entity.name}", self._scene.path, self._line))
            entity.brushes.append(len(self._brushes) - 1)
        for things, limit, name in (
            (self._entities, limits.MAP_ENTITIES, "entities"),
            (self._brushes, limits.MAP_BRUSHES, "brushes"),
        ):
            if len(things) > limit:
                self._scene.fail(f"it is past the limit of {limit:,} {name}.", self._line)

    def _add_face(self, token: re.Match[str]) -> None:
        """Its numbers are put in the Valve format's order, with Quake 2's two flags last."""
        a, b, c, texture, tail = token.group(2, 3, 4, 5, 6)
        if "[" not in tail:
            words = tail.split()
            axes, rest = " ".join(f"0 0 0 {shift}" for shift in words[:2]), words[2:]
        elif valve := _VALVE.match(tail):
            axes, rest = f"{valve[1]} {valve[2]}", valve[3].split()
        else:
            self._fail_at(token.start("face"))
        if len(rest) < 3:
            self._fail_at(token.start("face"))
        # Hexen 2 adds one number that means nothing.
        self._numbers.append([*f"{a} {b} {c} {axes}".split(), *(rest[:5] if len(rest) > 5 else [*rest[:3], "0", "0"])])
        number = self._textures.setdefault(texture.strip('"').lower().replace("\\", "/"), len(self._textures))
        self._faces.append((len(self._brushes) - 1, number, token.start("face")))

    def _face_table(self) -> Faces:
        brushes, textures, places = np.array(self._faces, np.intp).reshape(-1, 3).T
        try:
            numbers = np.array([float(word) for row in self._numbers for word in row]).reshape(-1, 22)
        except ValueError:
            numbers = np.array([[_number(word) for word in row] for row in self._numbers])
        for bad, problem in (
            (~np.isfinite(numbers).all(1), "has a word where a number belongs. Decimals take a point, not a comma."),
            ((abs(numbers[:, :9]) > FURTHEST).any(1), f"has a point over {FURTHEST:,.0f} units from the origin."),
        ):
            if bad.any():
                first = bad.argmax()
                line = self._text.count("\n", 0, places[first]) + 1
                self._scene.fail(f"a face of {self._brushes[brushes[first]].name} {problem}", line)
        points, axes, turns, scales, flags = np.split(numbers, (9, 17, 18, 20), 1)
        flags = flags.clip(-(2**32), 2**32).astype(np.int64)
        return Faces(points.reshape(-1, 3, 3), brushes, textures, axes.reshape(-1, 2, 4), turns[:, 0], scales, flags)

    def _fail_at(self, at: int) -> NoReturn:
        words = self._text[at : at + 70].partition("\n")[0].strip()
        if not self._entities:
            self._scene.fail("this is not a map that TrenchBroom can open: it doesn't begin with an entity's {.")
        if words.lower().startswith("brushdef"):
            self._fail(at, "brush primitives can't be read. Save the map in the Valve or the Standard format.")
        if self._depth and "}" not in self._text[at:]:
            self._fail(at, "the file ends before its closing }. It may be cut short.")
        wanted = ("An entity begins with {", 'An entity has "key" "value" lines and { } brushes', _FACE_FORM)
        self._fail(at, f'"{words}" can\'t be read. {wanted[self._depth]}.')

    def _fail(self, at: int, problem: str) -> NoReturn:
        name = self._brushes[-1].name if self._depth == 2 else self._entities[-1].name
        self._scene.fail(f"{'in' if self._depth else 'after'} {name}, {problem}", self._text.count("\n", 0, at) + 1)


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan
