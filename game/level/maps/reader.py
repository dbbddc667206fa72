"""From the text of a .map file to a level's parts and markers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist
from typing import Any, TypeVar

import numpy as np

from controller import Box, Pose
from controller.vec import ZERO, Vec, vec

from ...config.reader import apply_settings, read_settings
from ...config.schema import Feel
from ...errors import BadInput, printable
from ...table import FAR, Table
from ..finish import Finish, read_finish
from ..markers import MARKERS, Found, values_of
from ..model import Part
from ..models.assemble import Model
from ..models.properties import SOLID_KEYS, Place, Properties, add_marker, group_of, marker_reader
from ..models.scene import Scene
from ..models.tool_textures import FINISHES, Tool, tool_of
from ..motion import Motion, nested, read_motion
from ..source import Source
from . import stock
from .brushes import Brushes
from .dressing import FaceUses
from .inside import Filling
from .parts import Body, Builder
from .plan import Keys, Plan, Solid
from .syntax import Entity, Map, parse
from .textures import is_blank

T = TypeVar("T")

UNITS_PER_METRE = 32

# Quake 2 says with flags what the others say with a texture's name.
_CONTENT_FLAGS = {
    0x20000: Tool.NOTHING,  # monster clip
    0x10000: Tool.CLIP,
    0x40: Tool.MIST,
    0x20: Tool.WATER,
    0x10: Tool.SLIME,
    0x8: Tool.LAVA,
    0x8000: Tool.NOTHING,  # area portal
    0x1000000: Tool.ORIGIN,
}
_SURFACE_FLAGS = {0x80: Tool.SKIP, 0x200: Tool.SKIP, 0x4: Tool.SKY, 0x100: Tool.NOTHING}
_OPACITY_FLAGS = {0x10: 0.33, 0x20: 0.66}
_LADDER_FLAG = 0x20000000
_EDITOR_KEYS = ("classname", "origin", "angle", "angles", "targetname", "spawnflags")
_SLIGHT_SHIFT = 1.0  # in metres. A start whose origin is on the floor is lifted by less, and needs no warning.
_ABOVE_FEET = np.array([0.0, 0.0, 0.5])  # in metres. A place on a floor is looked round from here.


def read_map(text: str, scene: Scene, scale: float, starts: Sequence[Vec] | None) -> Model:
    """`starts` are the places, beside the map's own, that the player may start from. With None, that may be anywhere.

    If the map is sealed round them all, its outside is left out.
    """
    map = parse(text, scene)
    if not len(map.faces.points):
        scene.fail("it has no brushes, so there is nothing to stand on.")
    brushes, uses = Brushes(map, scene), _face_uses(map)
    metres = scale / UNITS_PER_METRE
    if abs(brushes.polygons.points).max(initial=0) * metres > FAR:
        scene.fail(f"at this scale it reaches more than {FAR:g} m from the origin.")
    tools = np.zeros(len(map.brushes), np.intp)
    np.maximum.at(tools, brushes.of_face, uses.tools)
    entities = [replace(entity, brushes=[b for b in entity.brushes if brushes.sound[b]]) for entity in map.entities]
    textured = np.array([not is_blank(name) for name in map.textures])[map.faces.textures]
    plan = Plan(scene, entities, brushes, tools, set(brushes.of_face[textured].tolist()), metres)
    stock.fill(plan)

    markers = _markers(plan, scale)
    ladders = set(brushes.of_face[map.faces.flags[:, 0] & _LADDER_FLAG > 0].tolist())
    known = starts is not None and (starts or markers["spawn"])
    places = [(point + _ABOVE_FEET) / metres for point in (*(starts or ()), *_visited(markers))] if known else None
    builder = Builder(map, plan, uses, _bodies(plan, ladders, scale))
    parts = builder.parts(places)
    if not any(part.finish.collide or part.surfaces for part in parts):
        scene.fail("none of its brushes is solid or drawn, so there is nothing to stand on.")
    parts += _triggers(plan)
    scene.check_size(sum(len(surface.points) for part in parts for surface in part.surfaces), len(parts))
    _free_markers(markers, Filling(parts), scene)
    title = next((entity.keys.get("message", "") for entity in entities if entity.kind == "worldspawn"), "")
    return Model(
        sorted(parts, key=lambda part: part.motion is not None),
        markers,
        scene.notes.texts(),
        [*_listed(plan.left_out), *scene.omissions.texts()],
        scene.pixels,
        stand_ins=tuple(_listed(plan.stood_in_for)),
        title=" ".join(printable(title.replace("\\n", " ")).split()),
        indoors=builder.sealed,
        settings=_read(plan, plan.settings[0], _read_settings, plan.settings[1]) if plan.settings else {},
    )


def _face_uses(map: Map) -> FaceUses:
    tools = np.array([tool_of(name) for name in map.textures])[map.faces.textures]
    contents, surfaces = map.faces.flags.T
    for flags, meanings in ((surfaces, _SURFACE_FLAGS), (contents, _CONTENT_FLAGS)):
        for flag, tool in meanings.items():
            tools[flags & flag > 0] = tool
    opacities = np.ones(len(tools))
    for flag, opacity in _OPACITY_FLAGS.items():
        opacities[surfaces & flag > 0] = opacity
    return FaceUses(tools, opacities)


def _source(plan: Plan, entity: Entity) -> Source:
    return Source(entity.name, plan.scene.path, entity.line)


def _read(plan: Plan, entity: Entity, reader: Callable[[Table], T], keys: Keys) -> T:
    """The keys that a stock entity comes to may be past a level file's limits."""
    try:
        return reader(Table(keys, plan.scene.path))
    except BadInput as error:
        plan.fail(entity, f"can't be played, since its {str(error).removeprefix(f'{plan.scene.path}: ')}")


def _own_keys(entity: Entity) -> dict[str, str]:
    """An editor leaves a key empty that hasn't been set."""
    return {k: v for k, v in entity.keys.items() if v.strip() and k not in _EDITOR_KEYS and not k.startswith("_")}


def _markers(plan: Plan, scale: float) -> Found:
    """Surefoot's own come first, so its spawn wins over Quake's."""

    def place_of(entity: Entity) -> Place:
        return Place(vec(plan.in_metres(plan.origin(entity))), plan.heading(entity))

    def find(name: str) -> Place | None:
        for entity in plan.named(name):
            plan.left_out.pop(entity, None)
            return place_of(entity)
        return None

    found: Found = {kind: [] for kind in MARKERS}
    for entity in (entity for entity in plan.entities if entity.kind in MARKERS):
        keys: dict[str, Any] = {f"{entity.kind}.{key}": value for key, value in _own_keys(entity).items()}
        Properties({entity.kind: True} | keys, str(entity), plan.scene).add_markers(
            found, place_of(entity), find, scale
        )
    for entity, kind, keys in plan.markers:
        add_marker(found, kind, _read(plan, entity, marker_reader(kind), keys), str(entity), plan.scene)
    return found


def _triggers(plan: Plan) -> Iterator[Part]:
    for number, (entity, bounds, keys) in enumerate(plan.zones):
        box, middle = Box(vec(plan.in_metres(bounds.size))), Pose(vec(plan.in_metres(bounds.middle)))
        finish = _read(plan, entity, _read_finish, keys)
        yield Part(box, middle, finish, name=entity.name, key=f"trigger {number}", source=_source(plan, entity))


def _read_finish(table: Table) -> Finish:
    return read_finish(table, {})


def _read_settings(table: Table) -> dict[str, Any]:
    apply_settings(table, Feel())
    return read_settings(table)


def _visited(markers: Found) -> Iterator[Vec]:
    """The places that the player starts from, is sent to, or is meant to reach."""
    for name, kind in MARKERS.items():
        for marker in markers[name] if kind.event or name == "spawn" else ():
            yield from (value for _, about, value in values_of(marker) if about == "point")


def _free_markers(markers: Found, filling: Filling, scene: Scene) -> None:
    """Move each place where the body is put out of any brush. Games differ on where a start's origin is."""
    for kind, key in (("spawn", "position"), ("checkpoint", "position"), ("teleporter", "target")):
        for number, marker in enumerate(markers[kind]):
            feet = getattr(marker, key)
            freed = filling.way_out(feet)
            markers[kind][number] = marker._replace(**{key: freed})
            if dist(feet, freed) > _SLIGHT_SHIFT:
                where = ", ".join(f"{k:.1f}" for k in feet)
                scene.note(
                    "These would put the player inside a brush, so they are moved out", f"the {kind} to ({where})"
                )


def _bodies(plan: Plan, ladders: set[int], scale: float) -> dict[Body, list[int]]:
    bodies: dict[Body, list[int]] = {}
    for entity, solid in plan.solids.items():
        # Any brush entity may have a solid's keys. Its others belong to its own game, unless it is Surefoot's.
        keys = {
            k: v for k, v in _own_keys(entity).items() if entity.kind == "solid" or {k, group_of(k)[0]} & {*SOLID_KEYS}
        }
        properties = Properties(keys, str(entity), plan.scene)
        finish = properties.finish(_read(plan, entity, _read_finish, solid.keys), np.eye(3))
        motion = _motion(plan, entity, solid, properties, scale) if entity.brushes else None
        shift = vec(plan.in_metres(solid.shift)) if solid.shift.any() else ZERO
        source = _source(plan, entity) if motion or finish.crumble or finish.switch or shift != ZERO else None
        for brush in entity.brushes:
            tool = Tool(plan.tools[brush])
            # A zone is usually given the trigger texture, and only a solid's keys say that it is one.
            if tool < Tool.NOTHING or (tool is Tool.NOTHING and finish.is_zone):
                own = finish if tool is Tool.NOTHING else _of_brush(finish, tool, ladder=brush in ladders)
                bodies.setdefault(Body(own, motion, shift, source), []).append(brush)
    return bodies


def _of_brush(finish: Finish, tool: Tool, *, ladder: bool) -> Finish:
    keys = FINISHES.get(tool, {}) | ({"climbable": True} if ladder else {})
    if tool in (Tool.CLIP, Tool.LADDER):  # The faces that it covers aren't solid, so it stops the camera for them.
        keys |= {"visible": False, "camera": finish.camera is not False}
    return read_finish(Table(keys, Source().file), {}, finish) if keys else finish


def _motion(plan: Plan, entity: Entity, solid: Solid, properties: Properties, scale: float) -> Motion | None:
    pivots = [brush for brush in entity.brushes if plan.tools[brush] == Tool.ORIGIN]
    middle = (plan.brushes.low[pivots[0]] + plan.brushes.high[pivots[0]]) / 2 if pivots else plan.origin(entity)
    anchor = vec(plan.in_metres(middle + solid.shift))
    motion = properties.motion(anchor, scale)
    for keys in reversed(solid.motions):
        motion = nested(_read(plan, entity, lambda table: read_motion(table, anchor), keys), motion)
    return motion


def _listed(reasons: Mapping[Entity, str]) -> Iterator[str]:
    """A sentence for each reason, with the line of each entity."""
    groups: dict[str, dict[str, list[int]]] = {}
    for entity, reason in sorted(reasons.items(), key=lambda item: item[0].number):
        groups.setdefault(reason, {}).setdefault(entity.keys.get("classname", "entity")[:60], []).append(entity.line)
    for reason, kinds in groups.items():
        lists = (f"{kind} (line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))})" for kind, lines in kinds.items())
        yield printable(f"{reason}: {', '.join(lists)}.")
