"""Making a model's objects into a level's parts and markers, by their names, properties and animations."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from math import dist
from typing import Any, NamedTuple

import numpy as np

from controller import Hull, Mesh, Pose
from controller.vec import ZERO, Vec, heading_of, vec

from ...errors import printable
from ...table import FAR
from .. import limits
from ..art import Array, Material, Surface
from ..finish import SCENERY
from ..markers import IN_MODELS, MARKERS, Found
from ..model import Finish, Part
from ..motion import Motion, nested
from ..source import Source
from .hulls import convex_hull, islands
from .loops import clip_of
from .names import Role, role_of
from .properties import Properties
from .scene import Node, Scene

_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_MOST_HULL_FACES = 24  # A `Hull` tests all its faces in each query, so a rounder one is kept as a `Mesh`.
_MOST_NAMESAKES = 1000  # Objects may share a name, and then the nearest of so many is taken to be meant.
_DEEPEST_MOTION = 16
_MOST_HULL_TRIANGLES = 100_000


class Model(NamedTuple):
    parts: list[Part]  # with the fixed ones first
    markers: Found
    notes: list[str]
    pixels: int


@dataclass(eq=False)
class _Object:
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
        return vec(np.mean(_box(self.surfaces), 0))


def assemble(scene: Scene, up: str, scale: float) -> Model:
    turn = _Y_UP if up == "y" else np.eye(4)
    root = _Object(Source(), np.diag([scale, scale, scale, 1.0]) @ turn)
    scene.check_size(sum(len(surface.points) for node in scene.nodes for surface in node.surfaces))
    placed: dict[Node | None, _Object] = {None: root}
    markers: Found = {kind: [] for kind in IN_MODELS}
    for number, node in enumerate(scene.nodes):
        role = role_of(node.name)
        if role.skipped or node.parent not in placed:
            if role.skipped:
                scene.note("These are left out, as their names ask", node.name)
            continue
        properties = Properties(node, scene)
        placed[node] = thing = _place(scene, node, placed[node.parent], role, properties, turn, scale)
        if "crumble" in properties.values:
            thing.crumbles_with = number
        _add_markers(scene, thing, properties, markers)
    objects = [thing for thing in placed.values() if thing.surfaces]
    _pair_collision_meshes(scene, objects)
    parts = _parts(scene, objects)
    if not parts:
        scene.fail("it has no faces with any area, or it is cut short. Export it again.")
    return Model(sorted(parts, key=lambda part: part.motion is not None), markers, scene.notes, scene.pixels)


def _place(
    scene: Scene, node: Node, parent: _Object, role: Role, properties: Properties, turn: Array, scale: float
) -> _Object:
    """`turn` stands the file's axes upright, so an object's own axes are those that its designer saw."""
    source, matrix = Source(printable(node.name), scene.path, node.line), parent.matrix @ node.matrix
    thing = _Object(source, matrix, parent.finish, role, parent.motion, parent.mover, parent.crumbles_with)
    thing.surfaces = [surface._replace(source=source).transformed(matrix) for surface in node.surfaces]
    moves = bool(node.keyframes or "motion" in properties.values)
    if not all(abs(points).max() <= FAR for points in [*(s.points for s in thing.surfaces), *[matrix[:3, 3]] * moves]):
        scene.fail(f"a vertex of {node.name} is not a number, or is more than {FAR:g} m from the origin.", node.line)
    if properties.values:
        axes = (matrix @ turn.T)[:3, :3]
        thing.finish = properties.finish(parent.finish, axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-30))
    if moves:
        _add_motion(scene, node, thing, parent, properties, scale)
    if role.hidden and not node.surfaces:
        scene.note("These are named as collision shapes but have no faces, so they are left out", node.name)
    return thing


def _add_motion(
    scene: Scene, node: Node, thing: _Object, parent: _Object, properties: Properties, scale: float
) -> None:
    clip = node.keyframes and clip_of(node.keyframes, parent.matrix)
    if clip and not np.abs(clip.bounds(vec(thing.matrix[:3, 3]), 0.0)).max() <= FAR:
        scene.fail(f"the animation of {node.name} goes more than {FAR:g} m from the origin.")
    own = properties.motion(vec(thing.matrix[:3, 3]), scale, clip)
    if own:
        thing.motion, thing.mover = nested(parent.motion, own), thing.source.name
        if thing.motion and len(list(thing.motion.layers())) > _DEEPEST_MOTION:
            scene.fail(f"{node.name} is past the limit of {_DEEPEST_MOTION} moving objects inside one another.")
        if clip and clip.returns and not own.one_way:
            scene.note("These animations don't end where they begin, so they play forward and then back", node.name)


def _add_markers(scene: Scene, thing: _Object, properties: Properties, markers: Found) -> None:
    kinds = [kind for kind in IN_MODELS if properties.values.get(kind) is True]
    if not kinds:
        return
    place = thing.matrix[:3, 3]
    if thing.surfaces:  # A marked mesh stays solid, with the marker on its top.
        low, high = _box(thing.surfaces)
        place = np.array([*(low + high)[:2] / 2, high[2]])
    for kind in kinds:
        if not (abs(place) <= FAR).all() or not np.isfinite(thing.matrix).all():
            scene.fail(f"the {kind} is more than {FAR:g} m from the origin.")
        if thing.motion:
            scene.note("Markers don't move, so these stay where they are at the start", thing.source.name)
        # Blender's +Y is glTF's -Z.
        where = {"position": place.tolist(), "heading": heading_of(vec(-thing.matrix[:3, 2])) + 0.0}
        marker = MARKERS[kind]
        given: dict[str, Any] = {key: value for key, value in (properties.values | where).items() if key in marker.keys}
        found = properties.read(marker.from_model, given, None)
        markers[kind].append(
            found or properties.read(marker.from_model, {k: given[k] for k in where if k in given}, None)
        )
        if len(markers[kind]) > limits.MARKERS:
            scene.fail(f"it is past the limit of {limits.MARKERS:,} markers of one kind, with its {kind}s.")
        if marker.single and len(markers[kind]) > 1:
            scene.note(f"There is more than one {kind}, so these are left out", thing.source.name)
            markers[kind].pop()


def _box(surfaces: list[Surface]) -> tuple[Array, Array]:
    lows, highs = zip(*((s.points.min((0, 1)), s.points.max((0, 1))) for s in surfaces), strict=True)
    return np.min(lows, 0), np.max(highs, 0)


def _pair_collision_meshes(scene: Scene, objects: list[_Object]) -> None:
    """An Unreal collision mesh takes over the solidity, the properties and the motion of the mesh that it names."""
    drawn: dict[str, list[_Object]] = {}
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


def _parts(scene: Scene, objects: list[_Object]) -> list[Part]:
    groups: dict[_Group, list[Surface]] = {}
    parts: list[Part] = []
    if sum(len(s.points) for thing in objects if thing.role.convex for s in thing.surfaces) > _MOST_HULL_TRIANGLES:
        scene.fail(f"its convex collision meshes are past the limit of {_MOST_HULL_TRIANGLES:,} triangles in all.")
    for number, thing in enumerate(objects):
        finish = thing.finish._replace(visible=False) if thing.role.hidden else thing.finish
        if not (finish.visible or finish.collide or finish.is_zone):
            scene.note("These are neither drawn nor solid, so they are left out", thing.source.name)
            continue
        key = f"object {thing.crumbles_with}" if finish.crumble else f"zone {number}" if finish.is_zone else ""
        group = _Group(finish, thing.motion, thing.mover, key, thing.replaced or thing.role.convex)
        if thing.role.convex and not thing.replaced:
            parts += _hulls(thing, group._replace(finish=finish._replace(visible=False), stood_in_for=False))
        if finish.visible or not group.stood_in_for:
            recolored = finish.color != Finish().color
            groups.setdefault(group, []).extend(without_art(thing.surfaces) if recolored else thing.surfaces)
    for group, surfaces in groups.items():
        # A part that is searched by its bounds needs its origin in its middle.
        origin = vec(np.mean(_box(surfaces), 0)) if group.motion or group.key else ZERO
        local = (
            tuple(surface._replace(points=surface.points - origin) for surface in surfaces)
            if any(origin)
            else tuple(surfaces)
        )
        with suppress(ValueError):  # None of its triangles has any area.
            parts.append(_part(Mesh(np.concatenate([s.points for s in local])), origin, group, local[0].source, local))
    return parts


def without_art(surfaces: list[Surface] | tuple[Surface, ...]) -> list[Surface]:
    """For a solid whose `color` takes the place of its materials."""
    return [Surface(Material(), surface.points, source=surface.source) for surface in surfaces]


def _hulls(thing: _Object, group: _Group) -> list[Part]:
    """Unreal makes a hull of each separate piece of a collision mesh, and Godot one of it all."""
    triangles = np.concatenate([surface.points for surface in thing.surfaces])
    pieces = islands(triangles) if thing.role.stands_in_for else [triangles]
    parts = []
    for piece in pieces if len(pieces) <= limits.OVERLAPPING else [triangles]:
        hull, origin = convex_hull(piece), vec((piece.min((0, 1)) + piece.max((0, 1))) / 2)
        kind = Mesh if hull is None or len(hull) > _MOST_HULL_FACES else Hull
        with suppress(ValueError):
            parts.append(_part(kind((piece if hull is None else hull) - origin), origin, group, thing.source, ()))
    return parts


def _part(shape: Mesh | Hull, origin: Vec, group: _Group, source: Source, surfaces: tuple[Surface, ...]) -> Part:
    finish, looks_like = (SCENERY, group.finish) if group.stood_in_for else (group.finish, None)
    return Part(shape, Pose(origin), finish, group.motion, group.name, group.key, source, surfaces, looks_like)
