"""Making a level's parts of a map's brushes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from controller import Box, Mesh, Pose
from controller.vec import ZERO, Vec, add, vec

from ..arrays import Array
from ..art import Material, Surface
from ..finish import MATERIALS, Finish
from ..model import Part
from ..models.tool_textures import LIQUIDS, UNSEEN, Tool
from ..motion import Motion
from ..source import Source
from .burying import unburied
from .plan import Plan
from .polygons import Flags, Polygons
from .rays import Rays
from .syntax import Indices, Map
from .textures import NO_TEXTURE, Textures, texel_axes

_OVERLAP = 0.02  # Drawn pieces grow by this many units, which hides the cracks where a corner meets another's edge.
_LIQUID_OPACITY, _LIQUID_GLOW = 0.7, 0.5
_SKY = Material(sky=True)


class Body(NamedTuple):
    """What some of an entity's brushes are."""

    finish: Finish
    motion: Motion | None
    shift: Vec  # in metres
    source: Source  # It is the world's for all that stands still and doesn't crumble, so that such bodies join.

    @property
    def frame(self) -> tuple[object, ...]:
        """Brushes bury each other only where this is the same, since others may come apart."""
        return (self.source, self.motion, self.shift) if self.motion or self.finish.crumble else (self.shift,)


class FaceUses(NamedTuple):
    """A row for each of the map's faces."""

    tools: Indices
    opacities: Array


class Builder:
    def __init__(self, map: Map, plan: Plan, uses: FaceUses, bodies: dict[Body, list[int]]) -> None:
        """`bodies` has the brushes of each."""
        self._map, self._plan, self._brushes, self._bodies = map, plan, plan.brushes, list(bodies)
        self._body_of = np.full(len(map.brushes), -1)
        for number, brushes in enumerate(bodies.values()):
            self._body_of[brushes] = number
        self._materials: list[Material] = []
        self._material_of, self._stuff_of = self._dress(uses)
        """For each face: its place in `_materials`, or -1 if it isn't drawn, and its place in `MATERIALS`, or -1."""
        self._texels = texel_axes(map.faces, self._brushes.normals)

    def _of_bodies(self, values: list[bool] | list[int]) -> Indices:
        """A value for each body, as one for each brush. A brush that is in none gets 0."""
        return np.array([*values, 0], np.intp).take(self._body_of)

    def _dress(self, uses: FaceUses) -> tuple[Indices, Indices]:
        """Only textures that are drawn are looked for. One that is named as a material of the game needs no image."""
        plan, names, of_face = self._plan, self._map.textures, self._brushes.of_face
        world = next((entity for entity in plan.entities if entity.kind == "worldspawn"), None)
        textures = Textures(plan.scene, world.keys.get("wad", "") if world else "")
        visible = self._of_bodies([body.finish.visible for body in self._bodies])[of_face] > 0
        drawn = np.flatnonzero(visible & ~np.isin(uses.tools, UNSEEN))
        rows = np.column_stack([self._map.faces.textures, uses.tools, uses.opacities])[drawn]
        kinds, kind_of = np.unique(rows, axis=0, return_inverse=True)
        images: dict[str, Material | None] = {NO_TEXTURE: None}
        stuffs = []
        for name, tool, opacity in ((names[int(row[0])], Tool(int(row[1])), row[2]) for row in kinds.tolist()):
            stuff = stuff_of(name)
            if name not in images:
                images[name] = None if tool is Tool.SKY or name.startswith(OWN_FOLDER) else textures.material(name)
                if not (images[name] or stuff or tool is not Tool.ORDINARY):
                    plan.scene.note("These textures are in no textures folder or WAD file, so they are plain", name)
            stuffs.append(MATERIALS.index(stuff) if stuff and not images[name] else -1)
            self._materials.append(_SKY if tool is Tool.SKY else _lit(images[name] or Material(), tool, opacity))
        material_of, stuff_numbers = np.full(len(of_face), -1), np.full(len(of_face), -1)
        material_of[drawn], stuff_numbers[drawn] = kind_of.ravel(), np.array(stuffs, np.intp)[kind_of.ravel()]
        return material_of, stuff_numbers

    def _brushes_with(self, faces: Flags) -> Flags:
        return np.asarray(np.bincount(self._brushes.of_face, faces, len(self._body_of)) > 0)

    def parts(self, places: list[Array] | None) -> list[Part]:
        """`places` are all that the player starts from or is meant to reach. With None, any place may be."""
        zone = self._of_bodies([body.finish.is_zone for body in self._bodies]) > 0
        # A liquid with a texture wears that. Any other zone has the look of its kind.
        pictured = np.array([material.image is not None for material in self._materials] + [False])[self._material_of]
        wearing = zone & np.isin(self._plan.tools, LIQUIDS) & self._brushes_with(pictured)
        self._material_of[(zone & ~wearing)[self._brushes.of_face]] = -1
        drawn, solid = self._surfaces((self._body_of >= 0) & (wearing | ~zone), places)
        parts = [self._zone(brush, dressed=wearing[brush]) for brush in np.flatnonzero(zone).tolist()]
        seen, felt = dict(self._groups(drawn.grown(self._brushes.normals, _OVERLAP))), dict(self._groups(solid))
        for group in sorted({*seen, *felt}):
            with suppress(ValueError):  # None of its triangles has any area.
                parts.append(self._part(*group, seen.get(group), felt.get(group)))
        return parts

    def _surfaces(self, which: Flags, places: list[Array] | None) -> tuple[Polygons, Polygons]:
        """The pieces of these brushes' faces that are drawn, and those that are solid."""
        brushes, scene = self._brushes, self._plan.scene
        collides = self._of_bodies([body.finish.collide for body in self._bodies]) > 0
        clear = np.array([material.blend or material.cutoff > 0 for material in self._materials] + [False])
        seen = self._brushes_with(self._material_of >= 0)
        opaque = collides & seen & ~self._brushes_with(clear[self._material_of])
        numbers = {frame: number for number, frame in enumerate({body.frame: 0 for body in self._bodies})}
        frames = self._of_bodies([numbers[body.frame] for body in self._bodies])
        ranks = np.arange(len(which)) + len(which) * (2 * opaque + seen)
        a, b = brushes.touching(np.flatnonzero(which))
        a, b = (side[frames[a] == frames[b]] for side in (a, b))

        # What is opaque hides anything. Two brushes of water, or of glass, hide only each other.
        hides = opaque[b] | (
            (self._plan.tools[a] == self._plan.tools[b]) & (self._body_of[a] == self._body_of[b]) & ~opaque[a]
        )
        polygons = brushes.polygons.taken(brushes.polygons_of(np.flatnonzero(which)))
        pieces = unburied(polygons, brushes, (a[hides], b[hides]), ranks, scene)
        if places:
            owners = brushes.of_face[pieces.faces]
            walls = np.flatnonzero(opaque[owners] & (frames[owners] == numbers.get((ZERO,), -1)))
            kept = np.ones(len(pieces), bool)
            kept[walls] = ~Rays(pieces.taken(walls), brushes.normals).outside(places)
            pieces = pieces.taken(kept)
        blocks = collides[b] & ~hides
        solid = pieces.taken(collides[brushes.of_face[pieces.faces]])
        drawn = pieces.taken(self._material_of[pieces.faces] >= 0)
        return drawn, unburied(solid, brushes, (a[blocks], b[blocks]), ranks, scene)

    def _groups(self, polygons: Polygons) -> Iterator[tuple[tuple[int, int], Polygons]]:
        """The polygons of each part, by its body and its place in `MATERIALS`."""
        rows = np.column_stack([self._body_of[self._brushes.of_face[polygons.faces]], self._stuff_of[polygons.faces]])
        for indices in _runs(rows):
            yield tuple(rows[indices[0]].tolist()), polygons.taken(indices)

    def _zone(self, brush: int, *, dressed: bool) -> Part:
        body, (shape, middle) = self._bodies[self._body_of[brush]], self._brushes.shape_of(brush, self._plan.metres)
        finish, source = body.finish._replace(visible=False) if dressed else body.finish, self._map.brushes[brush]
        return Part(shape, Pose(add(middle, body.shift)), finish, body.motion, "", source.name, source)

    def _part(self, number: int, stuff: int, seen: Polygons | None, felt: Polygons | None) -> Part:
        body, metres = self._bodies[number], self._plan.metres
        finish = (
            body.finish
            if felt
            else Finish(collide=False)
            if body.finish.is_zone
            else body.finish._replace(collide=False, switch=None)
        )
        finish = finish._replace(
            visible=bool(seen), material=finish.material or (MATERIALS[stuff] if stuff >= 0 else "")
        )
        polygons = felt or seen
        assert polygons
        triangles = polygons.triangles()[0] * metres
        apart = len(body.frame) > 1
        origin = vec((triangles.min((0, 1)) + triangles.max((0, 1))) / 2) if apart else ZERO
        shape = Mesh(triangles - origin)
        (brush, *others), faces = (
            np.unique(self._brushes.of_face[polygons.faces]).tolist(),
            len(set(polygons.faces.tolist())),
        )
        if apart and not others and faces == self._brushes.sizes[brush]:  # One convex shape is quicker to meet.
            shape, origin = self._brushes.shape_of(brush, metres)  # type: ignore[assignment]
        surfaces = tuple(self._drawn(seen, origin, plain=finish.color != Finish().color)) if seen else ()
        name = body.source.name if apart else ""
        pose = Pose(add(origin, body.shift))
        return Part(
            shape,
            pose,
            finish,
            body.motion,
            name,
            name,
            body.source,
            surfaces,
            collision_only=body.finish.visible,
            filled=bool(felt),
        )

    def _drawn(self, polygons: Polygons, origin: Vec, *, plain: bool) -> Iterator[Surface]:
        """A surface for each material of each brush, so that a tool can say which brush a face belongs to."""
        triangles, owners = polygons.triangles()
        faces = polygons.faces[owners]
        texels = np.einsum("tcj,tij->tci", triangles, self._texels[faces, :, :3]) + self._texels[faces, None, :, 3]
        sizes = np.array([material.image.size if material.image else (1, 1) for material in self._materials])
        uvs = texels / sizes[self._material_of[faces], None]
        uvs -= np.floor(uvs[:, :1])  # Far from the origin, single precision would blur them.
        points = triangles * self._plan.metres - origin
        rows = np.column_stack([self._brushes.of_face[faces], self._material_of[faces]])
        for indices in _runs(rows):
            brush, number = rows[indices[0]].tolist()
            material = Material() if plain and not self._materials[number].sky else self._materials[number]
            yield Surface(
                material, points[indices], uvs[indices] if material.image else None, source=self._map.brushes[brush]
            )


OWN_FOLDER = "surefoot/"
"""The editor's pictures of the game's materials and tools are in this folder of textures."""


def stuff_of(texture: str) -> str:
    name = texture.rpartition("/")[2]
    return name if name in MATERIALS else ""


def _lit(material: Material, tool: Tool, opacity: float) -> Material:
    if tool in (Tool.WATER, Tool.SLIME):
        opacity = min(opacity, _LIQUID_OPACITY)
    glow = 1.0 if tool in (Tool.LAVA, Tool.MIST) and material.image else _LIQUID_GLOW if tool in LIQUIDS else 0.0
    return material._replace(opacity=opacity, blend=material.blend or opacity < 1, glow=glow)


def _runs(rows: Indices) -> list[Indices]:
    """The indices of each set of equal rows."""
    order = np.lexsort(rows.T[::-1])
    return np.split(order, np.flatnonzero(np.diff(rows[order], axis=0).any(1)) + 1) if len(rows) else []


def trigger_part(plan: Plan, low: Array, high: Array, finish: Finish, source: Source, number: int) -> Part:
    box, middle = Box(vec(plan.in_metres(high - low))), vec(plan.in_metres((low + high) / 2))
    return Part(box, Pose(middle), finish, None, source.name, f"trigger {number}", source)
