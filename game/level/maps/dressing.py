"""What each face of a map is drawn with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from controller.vec import Vec

from ..arrays import Array
from ..art import Material, Surface
from ..finish import MATERIALS
from ..models.tool_textures import LIQUIDS, UNSEEN, Tool
from .plan import Plan
from .polygons import Flags, Polygons, equal_rows
from .syntax import Indices, Map
from .textures import Textures, is_blank, texel_axes

OWN_FOLDER = "surefoot/"
"""The editor's pictures of the game's materials and tools are in this folder of textures."""

_OVERLAP = 0.02  # Drawn pieces grow by this many units, which hides the cracks where a corner meets another's edge.
_LIQUID_OPACITY, _LIQUID_GLOW = 0.7, 0.5
# Indoors no sun tells a corner's faces apart, so a textured face is darkened by the way that it looks.
_SHADE, _SHADE_BY_NORMAL = 0.84, np.array([0.1, 0.04, 0.16])


class FaceUses(NamedTuple):
    """A row for each of the map's faces."""

    tools: Indices
    opacities: Array


class Dressing:
    """Each array has a row for each of the map's faces."""

    def __init__(self, map: Map, plan: Plan, uses: FaceUses, visible: Flags) -> None:
        """Only the textures of `visible` faces are looked for."""
        self._map, self._plan, self._texels = map, plan, texel_axes(map.faces, plan.brushes.normals)
        world = next((entity for entity in map.entities if entity.kind == "worldspawn"), map.entities[0])
        self._textures = Textures(plan.scene, world.keys.get("wad", ""))
        self._images: dict[str, Material | None] = {}
        self._materials = [Material()]
        self._material_of = np.zeros(len(visible), np.intp)
        self.drawn: Flags = visible & ~np.isin(uses.tools, UNSEEN)
        self.stuffs = np.zeros(len(visible), np.intp)
        """A place in `("", *MATERIALS)`. A texture that is named as one of the game's materials needs no image."""
        drawn = np.flatnonzero(self.drawn)
        for rows in equal_rows(np.column_stack([map.faces.textures, uses.tools, uses.opacities])[drawn]):
            faces, first = drawn[rows], drawn[rows[0]]
            name, tool = map.textures[map.faces.textures[first]], Tool(uses.tools[first])
            pictured, stuff = self._pictured(name, tool), name.rpartition("/")[2]
            if not pictured and stuff in MATERIALS:
                self.stuffs[faces] = 1 + MATERIALS.index(stuff)
            self._material_of[faces] = len(self._materials)
            self._materials.append(_as_used(pictured or Material(), tool, float(uses.opacities[first])))
        self.pictured: Flags = np.array([bool(m.image) for m in self._materials])[self._material_of]
        self.clear: Flags = np.array([m.blend or m.cutoff > 0 for m in self._materials])[self._material_of]

    def _pictured(self, name: str, tool: Tool) -> Material | None:
        if tool is Tool.SKY or name.startswith(OWN_FOLDER) or is_blank(name):
            return None
        if name not in self._images:
            self._images[name] = self._textures.material(name)
        if not self._images[name] and tool is Tool.ORDINARY and name.rpartition("/")[2] not in MATERIALS:
            self._plan.scene.note("These textures are in no textures folder or WAD file, so they are plain", name)
        return self._images[name]

    def surfaces(self, polygons: Polygons, origin: Vec, *, plain: bool) -> Iterator[Surface]:
        """One for each material of each brush, so that a tool can say which brush a face belongs to."""
        brushes = self._plan.brushes
        triangles, owners = polygons.grown(brushes.normals, _OVERLAP).triangles()
        faces, points = polygons.faces[owners], triangles * self._plan.metres - origin
        numbers, sizes = (
            self._material_of[faces],
            np.array([m.image.size if m.image else (1, 1) for m in self._materials]),
        )
        texels = np.einsum("tcj,tij->tci", triangles, self._texels[faces, :, :3]) + self._texels[faces, None, :, 3]
        uvs = texels / sizes[numbers, None]
        uvs -= np.floor(uvs[:, :1])  # Far from the origin, single precision would blur them.
        colors = np.ones((len(faces), 3, 4))
        colors[..., :3] = (_SHADE + (brushes.normals[faces] * _SHADE_BY_NORMAL).sum(1)).clip(0, 1)[:, None, None]
        for rows in equal_rows(np.column_stack([brushes.of_face[faces], numbers])):
            material, source = self._materials[numbers[rows[0]]], self._map.brushes[brushes.of_face[faces[rows[0]]]]
            if material.image and not plain:
                yield Surface(material, points[rows], uvs[rows], colors[rows], source=source)
            else:
                yield Surface(material._replace(image=None), points[rows], source=source)


def _as_used(material: Material, tool: Tool, opacity: float) -> Material:
    if tool in (Tool.WATER, Tool.SLIME):
        opacity = min(opacity, _LIQUID_OPACITY)
    glow = 1.0 if tool in (Tool.LAVA, Tool.MIST) else _LIQUID_GLOW * (tool in LIQUIDS)
    return material._replace(opacity=opacity, blend=material.blend or opacity < 1, glow=glow, sky=tool is Tool.SKY)
