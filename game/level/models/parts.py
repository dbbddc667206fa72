"""Joining a model's placed objects into parts, with the collision that their names ask for."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import dist
from typing import NamedTuple

import numpy as np

from controller import Hull, Mesh, Pose
from controller.vec import ZERO, Vec, vec

from .. import limits
from ..arrays import box_round
from ..art import Array, Material, Surface
from ..finish import SCENERY, Finish
from ..model import Part
from ..motion import Motion
from ..source import Source
from ..stretch import StretchingMesh
from .islands import islands
from .names import Role
from .scene import Scene

_MOST_HULL_CORNERS = 260  # The points that stick out furthest come first, so a round shape loses little.
_MOST_NAMESAKES = 1000  # Objects may share a name, and then the nearest of so many is taken to be meant.
_MOST_HULL_TRIANGLES = 100_000


@dataclass(eq=False)
class PlacedObject:
    """A node as it is placed in the level, with what it has from its parents."""

    source: Source
    matrix: Array
    finish: Finish = field(default_factory=Finish)
    role: Role = field(default_factory=Role)
    motion: Motion | None = None
    mover: str = ""  # the name of the object whose motion it has
    crumbles_with: int = -1  # the number of the object that has the property
    surfaces: list[Surface] = field(default_factory=list)
    replaced: bool = False  # A collision mesh stands in for it.

    @cached_property
    def middle(self) -> Vec:
        return vec(np.mean(box_of(self.surfaces), 0))


def box_of(surfaces: list[Surface]) -> tuple[Array, Array]:
    lows, highs = zip(*(box_round(surface.points) for surface in surfaces), strict=True)
    return np.min(lows, 0), np.max(highs, 0)


def pair_collision_meshes(scene: Scene, objects: list[PlacedObject]) -> None:
    """An Unreal collision mesh takes over the solidity, the properties and the motion of the mesh that it names."""
    drawn: dict[str, list[PlacedObject]] = {}
    for thing in objects:
        if not thing.role.hidden:
            drawn.setdefault(thing.source.name.lower(), []).append(thing)
    for thing in (thing for thing in objects if thing.role.stands_in_for):
        twins = next((drawn[name.lower()] for name in thing.role.stands_in_for if name.lower() in drawn), None)
        if not twins:
            scene.note(
                "These collision meshes name no drawn mesh, so they are only invisible solids", thing.source.name
            )
            continue
        twin = min(twins[:_MOST_NAMESAKES], key=lambda twin: dist(twin.middle, thing.middle))
        twin.replaced, thing.finish = True, twin.finish.under(thing.finish)
        if not thing.motion:
            thing.motion, thing.mover = twin.motion, twin.mover
        if thing.crumbles_with < 0:
            thing.crumbles_with = twin.crumbles_with


class _Group(NamedTuple):
    """Objects that agree in all of this become one part, since one mesh is quicker to search than many."""

    finish: Finish
    motion: Motion | None
    name: str
    key: str
    stood_in_for: bool
    collision_only: bool  # It is hidden by its name, and so stands for something that is seen.


def make_parts(scene: Scene, objects: list[PlacedObject]) -> list[Part]:
    groups: dict[_Group, list[Surface]] = {}
    parts: list[Part] = []
    if sum(len(s.points) for thing in objects if thing.role.convex for s in thing.surfaces) > _MOST_HULL_TRIANGLES:
        scene.fail(f"its convex collision meshes are past the limit of {_MOST_HULL_TRIANGLES:,} triangles in all.")
    for number, thing in enumerate(objects):
        finish = thing.finish._replace(visible=False) if thing.role.hidden else thing.finish
        if not (finish.visible or finish.collide or finish.is_zone):
            scene.omit("objects that are neither drawn nor solid", thing.source.name)
            continue
        key = f"object {thing.crumbles_with}" if finish.crumble else f"zone {number}" if finish.is_zone else ""
        collider = (thing.role.hidden or thing.role.convex) and thing.finish.visible
        group = _Group(finish, thing.motion, thing.mover, key, thing.replaced or thing.role.convex, collider)
        if thing.role.convex and not thing.replaced:
            parts += _hulls(thing, group._replace(finish=finish._replace(visible=False), stood_in_for=False))
        if finish.visible or not group.stood_in_for:
            recolored = finish.color != Finish().color
            groups.setdefault(group, []).extend(without_art(thing.surfaces) if recolored else thing.surfaces)
    for group, surfaces in groups.items():
        # A part that is searched by its bounds needs its origin in its middle.
        origin = vec(np.mean(box_of(surfaces), 0)) if group.motion or group.key else ZERO
        local = (
            tuple(surface._replace(points=surface.points - origin) for surface in surfaces)
            if any(origin)
            else tuple(surfaces)
        )
        with suppress(ValueError):  # None of its triangles has any area.
            parts.append(_part(Mesh(np.concatenate([s.points for s in local])), origin, group, local[0].source, local))
    return parts


def without_art(surfaces: list[Surface] | tuple[Surface, ...]) -> list[Surface]:
    """The same triangles with no material, for a solid whose `color` takes the place of its materials."""
    return [Surface(Material(), surface.points, source=surface.source) for surface in surfaces]


def _hulls(thing: PlacedObject, group: _Group) -> list[Part]:
    """Unreal makes a hull of each separate piece of a collision mesh, and Godot one of it all."""
    triangles = np.concatenate([surface.points for surface in thing.surfaces])
    pieces = islands(triangles) if thing.role.stands_in_for else [triangles]
    parts = []
    for piece in pieces if len(pieces) <= limits.OVERLAPPING else [triangles]:
        origin = vec((piece.min((0, 1)) + piece.max((0, 1))) / 2)
        with suppress(ValueError):
            hull = Hull.around(piece, _MOST_HULL_CORNERS)
            parts.append(_part(type(hull)(hull.triangles - origin), origin, group, thing.source, ()))
    return parts


def _part(shape: Mesh | Hull, origin: Vec, group: _Group, source: Source, surfaces: tuple[Surface, ...]) -> Part:
    finish, looks_like = (SCENERY, group.finish) if group.stood_in_for else (group.finish, None)
    if group.motion and group.motion.stretch > 1:
        shape = StretchingMesh(shape.triangles, group.motion.stretch)
    part = Part(shape, Pose(origin), finish, group.motion, group.name, group.key, source, surfaces, looks_like)
    return replace(part, collision_only=group.collision_only)
