"""Reading one [[solid]]: its shape, finish, motion and repeats."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from controller import Hull, Mesh, Pose
from controller.vec import ZERO, Vec, Z, add, direction, heading_of, scale, sub

from ..table import Table
from . import limits
from .finish import SCENERY, Color, Finish, color_of, read_color, read_finish
from .markers import Found
from .model import Part, Spot
from .models.parts import without_art
from .motion import Motion, nested, read_motion
from .shapes import SHAPES, Piece, ShapeContext
from .source import Source

_COMMON = ("shape", "name", "position", "positions", "rotation", "anchor", *Finish._fields, "motion", "repeat")
_ANCHORS = {"center": 0.0, "base": 0.5, "top": -0.5}
_GRASS = color_of("#8cc269")


def read_solid(table: Table, palette: Mapping[str, Color], context: ShapeContext) -> list[Part]:
    """A part for each piece of the shape, in each of the solid's copies."""
    if "shape" not in table:
        table.allow(*_COMMON, *(key for _, keys in SHAPES.values() for key in keys))
    kind = table.choice("shape", SHAPES)
    build, own_keys = SHAPES[kind]
    table.allow(*own_keys, *_COMMON)
    built = build(table, context)
    finishes = _finishes(table, kind, built.pieces, palette)
    if "position" in table and "positions" in table:
        table.fail("positions", "and position are both set; keep one of them.")
    positions = table.vecs("positions", limits.REPEATS) or (table.vec("position", ZERO),)
    anchor = table.choice("anchor", _ANCHORS, "center")
    if anchor != "center" and not built.height:
        context.notes.append(f"{table.place}.anchor has no effect on a {kind}, whose own origin goes at its position.")
    lift = Pose((0.0, 0.0, built.height * _ANCHORS[anchor]))
    rotation, name = table.vec("rotation", ZERO), table.text("name", "", 100)
    repeat = _Repeat.read(table)
    copies, triangles = repeat.times * len(positions), sum(map(_triangles_in, built.pieces))
    blamed = "repeat" if repeat.times > 1 else "shape"
    context.budget.spend(table, blamed, copies * len(built.pieces), copies * triangles)

    parts: list[Part] = []
    placed = (
        copy
        for position in positions
        for copy in _copies(table, repeat, position, Pose.at(position, rotation).holding(lift))
    )
    for number, (pose, motion, phase) in enumerate(placed, 1):
        suffix = f" {number}" if copies > 1 else ""
        label = name and name + suffix
        key, source = f"{table.place}.{number}", Source(label or kind, table.path, table.line)
        for piece, finish in zip(built.pieces, finishes, strict=True):
            part = Part(piece.shape, pose.holding(piece.pose), finish, motion, label, key, source)
            if piece.imported:
                part = _with_model(part, piece.imported, pose, suffix, phase, recolored="color" in table)
            parts.append(part)
        if built.markers:
            _add_markers(table, built.markers, pose, context.markers)
    return parts


class _Repeat(NamedTuple):
    """How many times a solid is repeated, and what is added from each copy to the next."""

    times: int
    offset: Vec
    turn: float
    phase: float

    @classmethod
    def read(cls, solid: Table) -> _Repeat:
        table = solid.table("repeat").allow("count", "offset", "turn", "about", "phase")
        times = table.whole("count", None if "repeat" in solid else 1, 1, limits.REPEATS)
        return cls(times, table.vec("offset", ZERO), table.number("turn", 0), table.number("phase", 0, -1, 1))


def _copies(table: Table, repeat: _Repeat, position: Vec, pose: Pose) -> Iterator[tuple[Pose, Motion | None, float]]:
    """The pose, the motion and the added phase of each repeat of the solid at one position."""
    motion = read_motion(table.table("motion"), position)
    about = table.table("repeat").vec("about", position)
    yield pose, motion, 0.0
    for index in range(1, repeat.times):
        frame, phase = Pose().turned(Z, repeat.turn * index), repeat.phase * index
        frame = frame.moved(add(sub(about, frame.rotate(about)), scale(repeat.offset, index)))
        yield frame.holding(pose), motion and motion.copied(frame, phase), phase


def _triangles_in(piece: Piece) -> int:
    """A model's faces that have no area are not solid, but they are drawn."""
    if piece.imported and piece.imported.surfaces:
        return sum(len(surface.points) for surface in piece.imported.surfaces)
    return len(piece.shape.triangles) if isinstance(piece.shape, Mesh | Hull) else 0


def _with_model(part: Part, model: Part, placed: Pose, suffix: str, phase: float, *, recolored: bool) -> Part:
    """A part of a model has what its objects say on top of what the level file says."""
    finish = part.finish.under(model.looks_like or model.finish)
    plain = recolored and model.finish.color == Finish().color
    return replace(
        part,
        finish=SCENERY if model.looks_like else finish,
        looks_like=finish if model.looks_like else None,
        motion=nested(part.motion, model.motion and model.motion.copied(placed, phase)),
        name=model.name + suffix if model.name else part.name,
        key=f"{part.key} {model.key}" if model.key and not part.finish.crumble else part.key,
        surfaces=tuple(without_art(model.surfaces)) if plain else model.surfaces,
        source=part.source if model.surfaces else model.source,
    )


def _add_markers(table: Table, markers: Found, placed: Pose, into: Found) -> None:
    for kind, found in markers.items():
        for marker in found:
            marker = marker._replace(position=placed.apply(marker.position))
            if isinstance(marker, Spot):
                marker = marker._replace(heading=heading_of(placed.rotate(direction(marker.heading))) + 0.0)
            into.setdefault(kind, []).append(marker)
        if len(into.get(kind, ())) > limits.MARKERS:
            table.fail("markers", f"takes the level past the limit of {limits.MARKERS:,} markers of one kind.")


def _finishes(table: Table, kind: str, pieces: list[Piece], palette: Mapping[str, Color]) -> list[Finish]:
    """The finish of each of a solid's pieces."""
    finish = read_finish(table, palette, Finish(grid=kind != "tree"))
    if kind == "terrain" and not finish.underfoot:
        finish = finish._replace(top_color=finish.top_color or _GRASS)
    trail = finish._replace(top_color=None, top_material="sand") if finish.underfoot else finish
    if "trail_color" in table:
        trail = trail._replace(top_color=read_color(table, "trail_color", palette, _GRASS))
    colored = "color" in table or "material" in table
    return [
        (trail if piece.trail else finish)._replace(
            color=piece.color if piece.color and (piece.fixed_color or not colored) else finish.color
        )
        for piece in pieces
    ]
