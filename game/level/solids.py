"""Reading one [[solid]]: its shape, finish, motion and repeats."""

from __future__ import annotations

import re
from collections.abc import Mapping

from controller import Hull, Mesh, Pose
from controller.vec import ZERO, Z, add, scale, sub

from ..errors import suggestion
from ..table import Table
from . import limits
from .model import Color, Finish, Part, color_of
from .motion import read_motion
from .shapes import SHAPES, Piece, ShapeContext

_COMMON = (
    "shape name position positions rotation anchor color top_color climbable deadly warning collide grid motion repeat"
)
_ANCHORS = {"center": 0.0, "base": 0.5, "top": -0.5}
_GRASS = color_of("#8cc269")


def read_color(table: Table, key: str, palette: Mapping[str, Color], default: Color) -> Color:
    if key not in table:
        return default
    text = table.text(key).strip().lower()
    if re.fullmatch("#[0-9a-f]{6}", text):
        return color_of(text)
    if text not in palette:
        hint = suggestion(text, palette) if palette else ""
        table.fail(key, f'is "{text[:40]}"; it must be a colour such as "#ff8800", or a name from [palette]. {hint}')
    return palette[text]


def read_solid(table: Table, palette: Mapping[str, Color], shop: ShapeContext) -> list[Part]:
    if "shape" not in table:
        table.allow(*_COMMON.split(), *(key for _, keys in SHAPES.values() for key in keys))
    kind = table.choice("shape", SHAPES)
    build, own_keys = SHAPES[kind]
    table.allow(*own_keys, *_COMMON.split())
    built = build(table, shop)
    finishes = _finishes(table, kind, built.pieces, palette)
    if "position" in table and "positions" in table:
        table.fail("positions", "and position are both set; keep one of them.")
    positions = table.vecs("positions", limits.REPEATS) or (table.vec("position", ZERO),)
    lift = Pose((0.0, 0.0, built.height * _ANCHORS[table.choice("anchor", _ANCHORS, "center")]))
    rotation, name = table.vec("rotation", ZERO), table.text("name", "", 100)

    repeat = table.table("repeat").allow("count", "offset", "turn", "about", "phase")
    count = repeat.whole("count", None if "repeat" in table else 1, 1, limits.REPEATS)
    offset, turn, phase = repeat.vec("offset", ZERO), repeat.number("turn", 0), repeat.number("phase", 0, -1, 1)
    copies = count * len(positions)
    triangles = sum(len(piece.shape.triangles) for piece in built.pieces if isinstance(piece.shape, Mesh | Hull))
    shop.budget.spend(table, "repeat" if count > 1 else "shape", copies * len(built.pieces), copies * triangles)

    parts: list[Part] = []
    for position in positions:
        pose = Pose.at(position, rotation).holding(lift)
        motion = read_motion(table.table("motion"), position)
        about = repeat.vec("about", position)
        for index in range(count):
            frame = Pose().turned(Z, turn * index)
            frame = frame.moved(add(sub(about, frame.rotate(about)), scale(offset, index)))
            placed = frame.holding(pose) if index else pose
            moving = motion.copied(frame, phase * index) if motion and index else motion
            label = f"{name} {len(parts) // len(built.pieces) + 1}" if name and copies > 1 else name
            for piece, own in zip(built.pieces, finishes, strict=True):
                parts.append(Part(piece.shape, placed.holding(piece.pose), own, moving, label))
    return parts


def _finishes(table: Table, kind: str, pieces: list[Piece], palette: Mapping[str, Color]) -> list[Finish]:
    """One for each piece."""
    finish = Finish(
        color=read_color(table, "color", palette, Finish().color),
        top_color=read_color(table, "top_color", palette, _GRASS)
        if "top_color" in table or kind == "terrain"
        else None,
        climbable=table.flag("climbable"),
        deadly=table.flag("deadly"),
        warning=table.flag("warning"),
        collide=table.flag("collide", True),
        grid=table.flag("grid", kind != "tree"),
    )
    trail_color = read_color(table, "trail_color", palette, finish.top_color or _GRASS)
    return [
        finish._replace(
            color=piece.color if piece.color and (piece.fixed_color or "color" not in table) else finish.color,
            top_color=trail_color if piece.trail else finish.top_color,
            climbable=finish.climbable or piece.climbable,
        )
        for piece in pieces
    ]
