"""The shapes that a level file can name. Each becomes one or more of the controller's, round its own centre."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from math import cos, radians, sin, tan, tau
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from controller import Box, Capsule, Cylinder, Hull, Mesh, Pose, Shape, Sphere
from controller.vec import Vec

from ..errors import BadInput
from ..table import FAR, Table
from .finish import Color, color_of
from .formats import read_model
from .limits import Budget
from .markers import Found
from .model import Part
from .models.assemble import Model
from .terrain import read_terrain

THINNEST = 0.0001


class Piece(NamedTuple):
    shape: Shape
    pose: Pose = Pose()
    color: Color | None = None  # where the level file gives none
    fixed_color: bool = False  # or even where it does
    trail: bool = False
    imported: Part | None = None  # as a model has it, with its own finish, motion and materials


class Built(NamedTuple):
    pieces: list[Piece]
    height: float = 0.0  # from base to top, for `anchor`
    markers: Found | None = None  # a model's, where the level file takes them


@dataclass
class ShapeContext:
    """What the shapes of one level file share. An included file has a budget and markers of its own."""

    budget: Budget = field(default_factory=Budget)
    files: list[Path] = field(default_factory=list)
    models: dict[tuple[Path, str, float], Model] = field(default_factory=dict)
    markers: Found = field(default_factory=dict)  # those that are taken from models, as they are placed
    notes: list[str] = field(default_factory=list)


def _size(table: Table) -> Vec:
    return table.vec("size", None, THINNEST)


def _length(table: Table, key: str, default: float | None = None) -> float:
    return table.number(key, default, THINNEST, FAR)


def _box(table: Table, context: ShapeContext) -> Built:
    size = _size(table)
    return Built([Piece(Box(size))], size[2])


def _sphere(table: Table, context: ShapeContext) -> Built:
    radius = _length(table, "radius")
    return Built([Piece(Sphere(radius))], 2 * radius)


def _capsule(table: Table, context: ShapeContext) -> Built:
    radius = _length(table, "radius")
    height = table.number("height", None, 2 * radius - 1e-9, 2 * FAR)
    return Built([Piece(Capsule(radius, height))], height)


def _cylinder(table: Table, context: ShapeContext) -> Built:
    radius, height = table.number("radius", None, 0), _length(table, "height")
    top = table.number("top_radius", radius, 0)
    if max(radius, top) < THINNEST:
        table.fail("radius", f"is {radius:g}; it or top_radius must be at least {THINNEST:g}.")
    return Built([Piece(Cylinder(radius, height, top))], height)


def _ramp(table: Table, context: ShapeContext) -> Built:
    """It rises toward +Y. An `angle` takes the place of the size's length."""
    width, run, rise = table.vec("size", None, 0)
    if "angle" in table:
        run = rise / tan(radians(table.number("angle", None, 0.1, 89.9)))
    if not 0.01 <= min(width, run, rise) <= max(width, run, rise) <= FAR:
        table.fail("size", f"must give a ramp whose width, length and height are each from 0.01 to {FAR:g}.")
    corners = np.array([(x, y, z) for x in (-1, 1) for y, z in ((-1, -1), (1, -1), (1, 1))]) * (width, run, rise) / 2
    faces = [(0, 2, 1), (3, 4, 5), (0, 3, 5), (0, 5, 2), (0, 1, 4), (0, 4, 3), (1, 2, 5), (1, 5, 4)]
    return Built([Piece(Hull(corners[faces]))], rise)


def _stairs(table: Table, context: ShapeContext) -> Built:
    width, run, rise = _size(table)
    steps = table.whole("steps", max(1, min(1000, round(rise / 0.2))), 1, 1000)
    pieces = []
    for step in range(steps):
        height = rise * (step + 1) / steps
        centre = (0.0, run * ((step + 0.5) / steps - 0.5), (height - rise) / 2)
        pieces.append(Piece(Box((width, run / steps, height)), Pose(centre)))
    return Built(pieces, rise)


def _arch(table: Table, context: ShapeContext) -> Built:
    """Two legs and a lintel, open along Y."""
    width, depth, height = _size(table)
    thick = table.number("thickness", min(width, height) / 6, THINNEST / 10, min(width / 2, height) * 0.99)
    leg = Box((thick, depth, height - thick))
    legs = [Piece(leg, Pose((side * (width - thick) / 2, 0.0, -thick / 2))) for side in (-1, 1)]
    return Built([*legs, Piece(Box((width, depth, thick)), Pose((0.0, 0.0, (height - thick) / 2)))], height)


def _island(table: Table, context: ShapeContext) -> Built:
    """A round, level top on a root of rough rock."""
    radius = table.number("radius", None, 0.1)
    height = table.number("height", 1.1 * radius, 0.1)
    slab, rng, sides = min(1.0, height / 4), Random(table.whole("seed", 0, 0, 2**31)), 11
    rings = []
    for share, depth in ((0.96, 0.0), (0.8, 0.3), (0.45, 0.62), (0.0, 1.0)):
        rough = 0.13 if 0 < depth < 1 else 0.0
        ring = []
        for side in range(sides):
            angle, reach = tau * (side + 2 * depth) / sides, radius * share * (1 + rng.uniform(-rough, rough))
            drop = (height - slab) * (depth + rng.uniform(-rough, rough) / 2)
            ring.append((reach * cos(angle), reach * sin(angle), height / 2 - slab - drop))
        rings.append(ring)
    upper, lower = np.array(rings[:-1]), np.array(rings[1:])
    upper_next, lower_next = np.roll(upper, -1, axis=1), np.roll(lower, -1, axis=1)
    root = np.concatenate([np.stack([upper, lower, upper_next], 2), np.stack([upper_next, lower, lower_next], 2)])
    top = Piece(Cylinder(radius, slab), Pose((0.0, 0.0, (height - slab) / 2)))
    return Built([top, Piece(Mesh(root))], height)


def _tree(table: Table, context: ShapeContext) -> Built:
    height = table.number("height", 5, 0.1)
    green = color_of("#4f9d5b")
    pieces = [
        Piece(Cylinder(0.05 * height, 0.45 * height), Pose((0.0, 0.0, -0.275 * height)), color_of("#7d5544"), True)
    ]
    for radius, tall, middle in ((0.24, 0.36, 0.06), (0.19, 0.32, 0.2), (0.13, 0.28, 0.36)):
        pieces.append(Piece(Cylinder(radius * height, tall * height, 0.0), Pose((0.0, 0.0, middle * height)), green))
    return Built(pieces, height)


def _terrain(table: Table, context: ShapeContext) -> Built:
    if "image" in table:
        context.files.append(table.file("image"))
    meshes = zip(read_terrain(table, context.budget), (False, True), strict=True)
    return Built([Piece(mesh, color=color_of("#8b8496"), trail=trail) for mesh, trail in meshes if mesh])


def _mesh(table: Table, context: ShapeContext) -> Built:
    path, up, scale = key = table.file("file"), table.choice("up", ("y", "z"), "y"), _length(table, "scale", 1)
    context.files.append(path)
    if key not in context.models:
        try:
            context.models[key] = read_model(path, up, scale, context.files)
        except BadInput as error:
            table.fail("file", f"can't be used. {error}")
        context.budget.spend(table, "file", pixels=context.models[key].pixels)
        context.notes += [f"{path.name}: {note}" for note in context.models[key].notes]
    model, marked = context.models[key], any(context.models[key].markers.values())
    if marked and "markers" not in table:
        context.notes.append(
            f"{path.name}: Its markers are left out. To use them, add markers = true to {table.place}."
        )
    if table.flag("markers") and not marked:
        context.notes.append(f"{path.name}: It has no markers. Export it with Include, Custom Properties ticked.")
    pieces = [Piece(part.shape, part.pose, imported=part) for part in model.parts]
    return Built(pieces, markers=model.markers if table.flag("markers") else None)


SHAPES: dict[str, tuple[Callable[[Table, ShapeContext], Built], tuple[str, ...]]] = {
    "box": (_box, ("size", "corners")),
    "sphere": (_sphere, ("radius",)),
    "capsule": (_capsule, ("radius", "height")),
    "cylinder": (_cylinder, ("radius", "height", "top_radius")),
    "ramp": (_ramp, ("size", "corners", "angle")),
    "stairs": (_stairs, ("size", "corners", "steps")),
    "arch": (_arch, ("size", "corners", "thickness")),
    "island": (_island, ("radius", "height", "seed")),
    "tree": (_tree, ("height",)),
    "terrain": (
        _terrain,
        ("size", "cell", "image", "seed", "feature_size", "peak", "trail", "trail_width", "trail_color"),
    ),
    "mesh": (_mesh, ("file", "up", "scale", "markers")),
}
"""Each shape's builder, and its own keys."""
