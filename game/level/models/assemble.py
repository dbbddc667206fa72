"""Placing a model's objects in a level, with the finish, motion and markers that their properties give them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from controller.vec import heading_of, vec

from ...errors import printable
from ...table import FAR
from ..art import Array
from ..markers import MARKERS, Found
from ..model import Part
from ..motion import nested
from ..source import Source
from .loops import clip_of
from .names import Role, role_of
from .parts import PlacedObject, box_of, make_parts, pair_collision_meshes
from .properties import Place, Properties
from .scene import Node, Scene

_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_DEEPEST_MOTION = 16
_MOST_STRETCH = 1e4  # Such a parent is meant to be flat, and its child would sweep over the whole level.


class Model(NamedTuple):
    parts: list[Part]  # with the fixed ones first
    markers: Found
    notes: list[str]
    omissions: list[str]
    pixels: int
    stand_ins: tuple[str, ...] = ()
    title: str = ""
    indoors: bool = False
    settings: Mapping[str, Any] = {}  # for when it is the whole level, by dotted key


def assemble(scene: Scene, up: str, scale: float) -> Model:
    turn = _Y_UP if up == "y" else np.eye(4)
    root = PlacedObject(Source(), np.diag([scale, scale, scale, 1.0]) @ turn)
    scene.check_size(sum(len(surface.points) for node in scene.nodes for surface in node.surfaces))
    placed: dict[Node | None, PlacedObject] = {None: root}
    described: list[tuple[PlacedObject, Properties]] = []
    for number, node in enumerate(scene.nodes):
        role = role_of(node.name)
        if role.skipped or node.parent not in placed:
            if role.skipped:
                scene.omit("objects whose names ask for that", node.name)
            continue
        properties = Properties(node.properties, node.name, scene)
        placed[node] = thing = _place(scene, node, placed[node.parent], role, properties, turn, scale)
        if "crumble" in properties.values:
            thing.crumbles_with = number
        described.append((thing, properties))
    markers = _markers(scene, described, scale)
    objects = [thing for thing in placed.values() if thing.surfaces]
    pair_collision_meshes(scene, objects)
    parts = make_parts(scene, objects)
    if not parts:
        scene.fail_without_faces()
    return Model(
        sorted(parts, key=lambda part: part.motion is not None),
        markers,
        scene.notes.texts(),
        scene.omissions.texts(),
        scene.pixels,
    )


def _place(
    scene: Scene, node: Node, parent: PlacedObject, role: Role, properties: Properties, turn: Array, scale: float
) -> PlacedObject:
    """`turn` stands the file's axes upright, so an object's own axes are those that its designer saw."""
    source, matrix = Source(printable(node.name), scene.path, node.line), parent.matrix @ node.matrix
    thing = PlacedObject(source, matrix, parent.finish, role, parent.motion, parent.mover, parent.crumbles_with)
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
    scene: Scene, node: Node, thing: PlacedObject, parent: PlacedObject, properties: Properties, scale: float
) -> None:
    clip = node.keyframes and clip_of(node.keyframes, parent.matrix)
    if clip and clip.stretch * (parent.motion.stretch if parent.motion else 1) > _MOST_STRETCH:
        clip = replace(clip, stretch=1.0)
        scene.note(
            f"These would stretch over {_MOST_STRETCH:,g} times as they turn, so they keep their shape", node.name
        )
    if clip and not np.abs(clip.bounds(vec(thing.matrix[:3, 3]), 0.0)).max() <= FAR:
        scene.fail(f"the animation of {node.name} goes more than {FAR:g} m from the origin.")
    own = properties.motion(vec(thing.matrix[:3, 3]), scale, clip)
    if own:
        thing.motion, thing.mover = nested(parent.motion, own), thing.source.name
        if thing.motion and len(list(thing.motion.layers())) > _DEEPEST_MOTION:
            scene.fail(f"{node.name} is past the limit of {_DEEPEST_MOTION} moving objects inside one another.")
        if clip and clip.returns and not own.one_way:
            scene.note("These animations don't end where they begin, so they play forward and then back", node.name)


def _markers(scene: Scene, described: list[tuple[PlacedObject, Properties]], scale: float) -> Found:
    markers: Found = {kind: [] for kind in MARKERS}
    named = {thing.source.name.strip().lower(): thing for thing, _ in reversed(described)}

    def find(name: str) -> Place | None:
        return _place_of(scene, named[key]) if (key := name.strip().lower()) in named else None

    for thing, properties in described:
        if properties.markers:
            properties.add_markers(markers, _place_of(scene, thing), find, scale)
    return markers


def _place_of(scene: Scene, thing: PlacedObject) -> Place:
    """A marked mesh stays solid, with the marker on its top."""
    place = thing.matrix[:3, 3]
    if thing.surfaces:
        low, high = box_of(thing.surfaces)
        place = np.array([*(low + high)[:2] / 2, high[2]])
    if not (abs(place) <= FAR).all() or not np.isfinite(thing.matrix).all():
        scene.fail(f"{thing.source.name} is more than {FAR:g} m from the origin.")
    if thing.motion:
        scene.note("Markers don't move, so these stay where they are at the start", thing.source.name)
    return Place(vec(place), heading_of(vec(-thing.matrix[:3, 2])) + 0.0)  # Blender's +Y is glTF's -Z.
