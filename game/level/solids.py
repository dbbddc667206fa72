"""Reading one [[solid]]: its shape, finish, motion and repeats."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from controller import Hull, Mesh, Pose
from controller.vec import ZERO, Vec, lerp, sub

from ..table import FAR, Table
from . import copies, limits
from .copies import Copies
from .finish import SCENERY, Crumble, Finish, color_of, read_color, read_finish
from .markers import Found, placed
from .model import Part
from .models.parts import without_art
from .motion import Motion, MotionKeys, nested, read_motion
from .schema import Palette
from .shapes import SHAPES, THINNEST, Piece, ShapeContext
from .source import Source
from .switches import Switch

_COMMON = ("shape", "name", *copies.KEYS, "rotation", "anchor", *Finish._fields, "motion")
_GROUPS = {"motion": MotionKeys._fields, "switch": Switch._fields, "crumble": Crumble._fields}
_ANCHORS = {"center": 0.0, "base": 0.5, "top": -0.5}
_GRASS = color_of("#8cc269")


def read_solid(table: Table, palette: Palette, context: ShapeContext) -> list[Part]:
    """A part for each piece of the shape, in each of the solid's copies."""
    if "shape" not in table:
        table.allow(*_COMMON, *(key for _, keys in SHAPES.values() for key in keys))
    kind = table.choice("shape", SHAPES)
    build, own_keys = SHAPES[kind]
    for key in sorted(table.values.keys() - {*own_keys, *_COMMON}):
        for group, keys in _GROUPS.items():
            if key in keys:
                table.fail(key, f"is a key of the solid's {group}. Write {group} = {{ {key} = ... }}.")
    table.allow(*own_keys, *_COMMON)
    if "corners" in table:
        _resolve_corners(table)
    built = build(table, context)
    finishes = _finishes(table, kind, built.pieces, palette)
    anchor = table.choice("anchor", _ANCHORS, "center")
    if anchor != "center" and not built.height:
        context.notes.append(f"{table.place}.anchor has no effect on a {kind}, whose own origin goes at its position.")
    lift = Pose((0.0, 0.0, built.height * _ANCHORS[anchor]))
    rotation, name = table.vec("rotation", ZERO), table.text("name", "", 100)
    where, triangles = Copies.read(table), sum(map(_triangles_in, built.pieces))
    blamed = "repeat" if where.times > 1 else "shape"
    context.budget.spend(table, blamed, where.total * len(built.pieces), where.total * triangles)

    parts: list[Part] = []
    every_copy = (
        copy
        for position in where.positions
        for copy in _copies(table, where, position, Pose.at(position, rotation).holding(lift))
    )
    for number, (pose, motion, phase) in enumerate(every_copy, 1):
        suffix = f" {number}" if where.total > 1 else ""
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


def _resolve_corners(table: Table) -> None:
    """Put the size and the position that two opposite corners give into the table."""
    for key in ("size", "position", "positions", "anchor", "angle"):
        if key in table:
            table.fail("corners", f"and {key} are both set. The corners give the size and the place, so remove {key}.")
    corners = table.values["corners"]
    if not isinstance(corners, list) or len(corners) != 2:
        table.fail("corners", "must be two opposite corners, such as [[0, 0, 0], [4, 2, 1]].")
    first, second = table.vecs("corners", 2)
    size = [abs(k) for k in sub(second, first)]
    if not THINNEST <= min(size) <= max(size) <= FAR:
        table.fail("corners", f"must be from {THINNEST:g} to {FAR:g} m apart along each of X, Y and Z.")
    table.values |= {"size": size, "position": list(lerp(first, second, 0.5))}


def _copies(table: Table, where: Copies, position: Vec, pose: Pose) -> Iterator[tuple[Pose, Motion | None, float]]:
    """The pose, the motion and the added phase of each repeat of the solid at one position."""
    motion = read_motion(table.table("motion"), position)
    yield pose, motion, 0.0
    for frame, phase in where.repeats(position):
        yield frame.holding(pose), motion and motion.copied(frame, phase), phase


def _triangles_in(piece: Piece) -> int:
    """A model's faces that have no area are not solid, but they are drawn."""
    if piece.imported and piece.imported.surfaces:
        return sum(len(surface.points) for surface in piece.imported.surfaces)
    return len(piece.shape.triangles) if isinstance(piece.shape, Mesh | Hull) else 0


def _with_model(part: Part, model: Part, pose: Pose, suffix: str, phase: float, *, recolored: bool) -> Part:
    """A part of a model has what its objects say on top of what the level file says."""
    finish = part.finish.under(model.looks_like or model.finish)
    plain = recolored and model.finish.color == Finish().color
    return replace(
        part,
        finish=SCENERY if model.looks_like else finish,
        looks_like=finish if model.looks_like else None,
        motion=nested(part.motion, model.motion and model.motion.copied(pose, phase)),
        name=model.name + suffix if model.name else part.name,
        key=f"{part.key} {model.key}" if model.key and not part.finish.crumble else part.key,
        surfaces=tuple(without_art(model.surfaces)) if plain else model.surfaces,
        source=part.source if model.surfaces else model.source,
        filled=model.filled,
        collision_only=model.collision_only and part.finish.visible,
    )


def _add_markers(table: Table, markers: Found, pose: Pose, into: Found) -> None:
    for kind, found in markers.items():
        into.setdefault(kind, []).extend(placed(marker, pose) for marker in found)
        if len(into[kind]) > limits.MARKERS:
            table.fail("markers", f"takes the level past the limit of {limits.MARKERS:,} markers of one kind.")


def _finishes(table: Table, kind: str, pieces: list[Piece], palette: Palette) -> list[Finish]:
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
