"""Reading the solids and markers of a level file, with those of the files that it includes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from controller import Pose

from ..errors import BadInput, suggestion
from ..files import decode, read_bytes
from ..table import FAR, Table
from . import copies, limits
from .copies import Copies, is_too_far
from .finish import Finish, read_color
from .formats import SUFFIXES
from .limits import Budget
from .markers import MARKERS, placed, values_of
from .model import Gate, Part
from .motion import Motion
from .schema import Palette, read_names
from .shapes import ShapeContext
from .solids import read_solid
from .switches import GAME_SWITCHES, Rename

FORMAT = 1
DEEPEST_INCLUDE = 8
MOST_INCLUDES = 10_000
"""Copies of included files in one level, counting those inside others."""

_KEYS = ("format", "name", "blurb", "medals", "respawn_below", "wrap", "look", "palette", "route", "settings")
_LOOKS_LIKE_LEVEL = re.compile(
    r"^[^\w\n#]*+(?:(?:spawn|solids?)\b[^\w\n]*[].=]|format[ \t]*=[ \t]*\d+[ \t]*(?:#|$))"
    rf"|^[ \t]*\[\[[ \t]*(?:include|{'|'.join(MARKERS)})[ \t]*]]",
    re.M | re.I,
)


class Origin(NamedTuple):
    """The table in which something is written, for an error that shows only once the whole level has been read."""

    table: Table
    includes: tuple[Table, ...] = ()  # those that lead to its file, from the innermost out

    def fail(self, key: str, problem: str) -> NoReturn:
        if not self.includes:
            self.table.fail(key, problem)
        try:
            Origin(self.table, self.includes[:-1]).fail(key, problem)
        except BadInput as error:
            _blame(self.includes[-1], error)

    def within(self, include: Table) -> Origin:
        return Origin(self.table, (*self.includes, include))


class Written(NamedTuple):
    marker: Any
    origin: Origin | None = None  # A model's markers have none.


class Awaited(NamedTuple):
    origin: Origin
    key: str
    name: str  # as that key has it


@dataclass
class Contents:
    palette: Palette
    budget: Budget
    parts: list[Part] = field(default_factory=list)
    markers: dict[str, list[Written]] = field(default_factory=lambda: {name: [] for name in MARKERS})
    awaited: dict[str, Awaited] = field(default_factory=dict)
    """By name, where each switch is first followed."""
    includes: int = 0
    depth: int = 0

    def settable(self) -> set[str]:
        """The switches that something here can turn on."""
        presses = [part.finish.switch for part in self.parts] + [relay.switch for relay, _ in self.markers["relay"]]
        keys = {key.switch for key, _ in self.markers["key"]}
        return keys | {switch.name for switch in presses if switch and switch.mode != "off"}


def open_level_file(path: Path) -> Table:
    """A gate or a recording can name any file, so nothing is quoted from one that doesn't look like a level."""
    text = decode(read_bytes(path, limits.LEVEL_FILE), path)
    if not _LOOKS_LIKE_LEVEL.search(text):
        raise BadInput(
            f"{path}: this is not a level file: it has no solids or markers. "
            "Start it with a [[solid]], or with a [spawn] table that has position = [x, y, z]."
        )
    table = Table.parse(text, path)
    table.check_format(FORMAT)
    return table.allow(*_KEYS, "accept", "solid", "include", *MARKERS)


class ContentsReader:
    """Reads one level. Each file is read once, however often it is included."""

    def __init__(self, context: ShapeContext) -> None:
        self._context = context
        self._open: list[str] = []
        self._done: dict[str, Contents] = {}

    def read(self, table: Table) -> Contents:
        swatches = table.table("palette")
        contents = Contents({name: read_color(swatches, name, {}) for name in swatches.values}, Budget())
        context = replace(self._context, budget=contents.budget, markers={})
        for solid in table.tables("solid", limits.SOLIDS):
            contents.parts += read_solid(solid, contents.palette, context)
            _note_awaited(contents, solid.table("motion"), "switch")
            if isinstance(solid.values.get("switch"), dict):
                _note_awaited(contents, solid.table("switch"), "needs")
        _read_markers(table, contents, context)
        self._open.append(os.path.realpath(table.path))
        numbers: dict[str, int] = {}
        for include in table.tables("include", MOST_INCLUDES):
            if "rotation" in include:
                include.fail("rotation", "is for a solid. An include stays upright, and is turned by its heading.")
            include.allow("file", *copies.KEYS, "heading", "name", "shared")
            _add_copies(include, self._included(include, contents), contents, numbers)
        self._open.pop()
        return contents

    def _included(self, include: Table, into: Contents) -> Contents:
        path = include.file("file")
        self._context.files.append(path)
        real = os.path.realpath(path)
        if real in self._open:
            include.fail("file", f"is {path.name}, which would then include itself.")
        if path.suffix.lower() in SUFFIXES:
            include.fail("file", f'is {path.name}, which is a model. Place it with a [[solid]] of shape = "mesh".')
        if len(self._open) + (self._done[real].depth if real in self._done else 0) > DEEPEST_INCLUDE:
            include.fail("file", f"is past the limit of {DEEPEST_INCLUDE} includes inside one another.")
        if real not in self._done:
            try:
                self._done[real] = self.read(open_level_file(path))
            except BadInput as error:
                _blame(include, error)
            into.budget.spend(include, "file", pixels=self._done[real].budget.pixels)
        into.depth = max(into.depth, self._done[real].depth + 1)
        return self._done[real]


def _blame(include: Table, error: BadInput) -> NoReturn:
    include.fail("file", f"can't be used. {error}")


def _note_awaited(contents: Contents, table: Table, key: str) -> None:
    for name in read_names(table, key):
        contents.awaited.setdefault(name, Awaited(Origin(table), key, name))


def _read_markers(table: Table, contents: Contents, context: ShapeContext) -> None:
    """The level file's own come first, so its spawn and its goal win over a model's."""
    for name, kind in MARKERS.items():
        tables = [table.table(name)] * (name in table) if kind.single else table.tables(name, limits.MARKERS)
        taken, found = context.markers.get(name, []), contents.markers[name]
        found += [Written(kind.read(own, contents.palette), Origin(own)) for own in tables]
        found += map(Written, taken)
        if len(found) > limits.MARKERS:
            table.fail(name, f"appears {len(found):,} times with the models'; the limit is {limits.MARKERS:,}.")
        if kind.single and len(taken) > 1 and not tables:
            context.notes.append(f"Its models have {len(taken)} {name}s, and only the first is used.")
        for own in tables:
            for key in kind.keys.keys() & {"needs", "when", "unless", "until"}:
                _note_awaited(contents, own, key)


def _add_copies(include: Table, room: Contents, into: Contents, numbers: dict[str, int]) -> None:
    """`numbers` counts the copies so far that go by each name."""
    where, heading, shared = Copies.read(include), include.number("heading", 0), read_names(include, "shared")
    blamed = "repeat" if where.times > 1 else "file"
    into.includes += where.total * (1 + room.includes)
    if into.includes > MOST_INCLUDES:
        include.fail(blamed, f"takes the level past the limit of {MOST_INCLUDES:,} copies of included files.")
    into.budget.spend(include, blamed, where.total * room.budget.solids, where.total * room.budget.triangles)
    kinds = [name for name, kind in MARKERS.items() if room.markers[name] and not kind.single]
    for kind in kinds:
        if len(into.markers[kind]) + where.total * len(room.markers[kind]) > limits.MARKERS:
            include.fail(blamed, f"takes the level past the limit of {limits.MARKERS:,} markers of one kind.")
    settable = room.settable()
    known = settable | room.awaited.keys() | {n for p in room.parts for m in p.switched_motions for n in m.switch}
    for name in shared:
        if name not in known:
            include.fail("shared", f'has "{name}", but the file has no such switch. {suggestion(name, sorted(known))}')

    given = include.name("name")
    for frame, phase in _frames(where, heading):
        prefix = _copy_name(include, given, where.total, numbers) + "/"

        def rename(name: str, prefix: str = prefix) -> str:
            return name if name in shared or name in GAME_SWITCHES else prefix + name

        parts = list(_placed_parts(room.parts, frame, phase, prefix, rename))
        points = [part.pose.origin for part in parts]
        into.parts += parts
        for kind in kinds:
            for marker, origin in room.markers[kind]:
                marker = placed(_gate_from_afar(marker, origin), frame, rename)
                points += [value for _, about, value in values_of(marker) if about == "point"]
                into.markers[kind].append(Written(marker, origin and origin.within(include)))
        if any(map(is_too_far, points)):
            include.fail(
                "repeat" if where.times > 1 else "position",
                f"puts some of the file past the limit of {FAR:,.0f} m on coordinates.",
            )
        for name, awaited in room.awaited.items():
            if name not in settable:
                into.awaited.setdefault(rename(name), awaited._replace(origin=awaited.origin.within(include)))


def _frames(where: Copies, heading: float) -> Iterator[tuple[Pose, float]]:
    for position in where.positions:
        first = Pose.at(position, (heading, 0.0, 0.0))
        yield first, 0.0
        yield from ((frame.holding(first), phase) for frame, phase in where.repeats(position))


def _copy_name(include: Table, given: str, total: int, numbers: dict[str, int]) -> str:
    """An include's `name`, or else its file's, with a number unless it names a single copy."""
    name = given or Path(include.text("file").replace("\\", "/")).stem.lower()[:100]
    if total > 1 or not given:
        numbers[name + " #"] = numbers.get(name + " #", 0) + 1
        name += f" {numbers[name + ' #']}"
    if name in numbers:
        include.fail("name", f'gives a copy the name "{name}", which another include has. Choose another.')
    numbers[name] = 1
    return name


def _placed_parts(parts: list[Part], frame: Pose, phase: float, prefix: str, rename: Rename) -> Iterator[Part]:
    def renamed(finish: Finish) -> Finish:
        return finish._replace(switch=finish.switch.renamed(rename)) if finish.switch else finish

    # The pieces of a solid share one motion, and must go on doing so.
    motions: dict[Motion | None, Motion | None] = {None: None}
    for part in parts:
        if part.motion and part.motion not in motions:
            motions[part.motion] = part.motion.copied(frame, phase, rename)
        yield replace(
            part,
            pose=frame.holding(part.pose),
            finish=renamed(part.finish),
            looks_like=part.looks_like and renamed(part.looks_like),
            motion=motions[part.motion],
            name=part.name and prefix + part.name,
            key=prefix + part.key,
        )


def _gate_from_afar(marker: Any, origin: Origin | None) -> Any:
    """A gate's path is relative to the file in which it is written, and the game looks for it from the level's."""
    if isinstance(marker, Gate) and origin and os.path.isfile(path := origin.table.path.parent / marker.level):
        return marker._replace(level=os.path.abspath(path))
    return marker
