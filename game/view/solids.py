"""Drawing a level's solids, merged into as few batches as their motion and materials allow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from controller import Capsule, Mesh, Sphere
from controller.vec import length, unit

from ..level.arrays import turned
from ..level.art import Array, Material, Surface
from ..level.finish import Finish
from ..level.model import Part
from ..level.tessellate import Skin, mesh_skin, shared_skin, skin_of, tolerance_for
from .geometry import Batch, Columns, Node, Rows, as_bytes
from .materials import Materials
from .palette import Mark, Paint, paint_of
from .shading import drawn_tolerance
from .stage import Stage
from .wrapping import GRAIN_COLUMNS, Grains, Wrapping, lone_axes, wrapping_of

_CHUNK = 48.0
_PAINT_OVER_IMAGE = 0.6  # how much of a special surface's colour shows over its texture
_MOST_BELT_SPEED = 12.0  # Arrows that went faster would seem to go backward.
_LEAST_BELT_SINE = 0.3  # A face that the belt runs into, such as its end, gets no arrows.
_NO_MATERIAL = Material()
_DETAIL_COLUMNS: Columns = (("tint", "u1", 4), ("image_uv", "f4", 2), ("smooth_normal", "f4", 3), ("mark", "f4", 4))
"""For models and marked surfaces. surface.vert says what they mean."""


class _BatchKey(NamedTuple):
    parent: Node
    two_sided: bool
    material: Material | None  # None for the simpler shaders, which have neither images nor marks
    wrapping: Wrapping
    patterned: bool  # It shows what it does, as well as what it is made of.

    def new_batch(self) -> Batch:
        return Batch(_DETAIL_COLUMNS * (self.material is not None) + GRAIN_COLUMNS * bool(self.wrapping))


def draw_solids(stage: Stage, parts: Sequence[Part], parent_of: Callable[[Part], Node], repeats: int) -> None:
    """Solids are merged wherever they move as one."""
    tolerance = tolerance_for([part.shape for part in parts], stage.detail)
    batches: dict[_BatchKey, Batch] = {}
    grains = Grains()
    for part in parts:
        parent, wrapping = parent_of(part), wrapping_of(part)
        for surface in _merged(part.surfaces) if part.surfaces else [None]:
            paint = paint_of(part, surface.material.color if surface and part.finish.top_color else None)
            material = _draw_state(surface.material) if surface else _NO_MATERIAL if paint.mark else None
            patterned = paint.special or material is not None or not wrapping
            key = _BatchKey(parent, isinstance(part.shape, Mesh) and not part.filled, material, wrapping, patterned)
            if key not in batches:
                batches[key] = key.new_batch()
            rows = _add(batches[key], part, paint, surface, drawn_tolerance(part, tolerance))
            if wrapping:
                grains.wrap(rows, part, patterned=patterned)
    for key in [key for key in batches if key.wrapping is Wrapping.BLENDED]:
        cheaper = key._replace(wrapping=Wrapping.CAST)
        batches[key].hand_over(batches.setdefault(cheaper, cheaper.new_batch()), lone_axes)
    materials = Materials(stage, [key.material for key in batches if key.material])
    texture = stage.filtered(grains.texture()) if any(key.wrapping for key in batches) else None
    for key in list(batches):
        node = batches.pop(key).attach_to(key.parent, 0.0 if repeats else _CHUNK)
        defines = {"REPEATS": repeats, "GRAIN": key.wrapping, "NO_PATTERN": not key.patterned}
        if key.two_sided:
            node.set_two_sided(True)
            node.set_shader_input("two_sided", 1.0)
        if texture and key.wrapping:
            node.set_shader(stage.shader("surface", **defines))
            node.set_shader_input("grains", texture)
        if key.material:
            materials.apply(node, key.material, **defines)


def _draw_state(material: Material) -> Material:
    """A material without what goes into the vertices, so that those which differ only in that share a batch."""
    return material._replace(color=None, opacity=1.0, glow=0.0)


def _merged(surfaces: Sequence[Surface]) -> Iterator[Surface]:
    groups: dict[tuple[object, ...], list[Surface]] = {}
    for surface in surfaces:
        groups.setdefault((surface.material, *(array is None for array in surface[2:5])), []).append(surface)
    for group in groups.values():
        uvs, colors, normals = (
            None if group[0][field] is None else np.concatenate([np.asarray(surface[field]) for surface in group])
            for field in (2, 3, 4)
        )
        yield Surface(group[0].material, np.concatenate([surface.points for surface in group]), uvs, colors, normals)


def _add(batch: Batch, part: Part, paint: Paint, surface: Surface | None, tolerance: float) -> Rows:
    finish = part.looks_like or part.finish
    rugged = isinstance(part.shape, Mesh) and bool(finish.top_color or finish.underfoot)
    indices = None
    if isinstance(part.shape, Sphere | Capsule):
        skin, indices = shared_skin(part.shape, tolerance)
    elif surface:
        skin = mesh_skin(surface.points, outlined=not rugged)
    else:
        skin = skin_of(part.shape, outlined=not rugged, tolerance=tolerance)
    if paint.mark is Mark.ARROWS:
        skin = skin._replace(uvs=_along_belt(skin, finish))
    rows = batch.add(skin, paint, part.pose, indices=indices)
    if rugged:  # Slight differences from face to face let the eye read rock and grass.
        shades = np.repeat(np.random.default_rng(0).uniform(0.95, 1.0, len(rows) // 3), 3)[:, None]
        for column in ("color", "top_color"):
            rows[column][:, :3] = rows[column][:, :3] * shades
    if surface or paint.mark:
        flow = min(length(finish.belt), _MOST_BELT_SPEED) if paint.mark is Mark.ARROWS else 0.0
        rows["mark"], rows["tint"], rows["image_uv"] = (paint.mark, flow, 1.0, 0.0), 255, 0.0
        rows["smooth_normal"] = rows["normal"]
    if surface:
        _add_art(rows, part, paint, surface)
    return rows


def _add_art(rows: Rows, part: Part, paint: Paint, surface: Surface) -> None:
    material = surface.material
    tint = np.array([*(material.color or (1.0, 1.0, 1.0)), material.opacity])
    rows["tint"] = as_bytes(tint if surface.colors is None else np.nan_to_num(surface.colors.reshape(-1, 4)) * tint)
    pictured = material.image is not None or surface.colors is not None
    if paint.special or part.finish.top_color:
        rows["mark"][:, 2] = _PAINT_OVER_IMAGE if pictured else 1.0
    else:
        rows["mark"][:, 2:] = (0.0, material.glow) if pictured or material.color else (1.0, 0.0)
    if surface.uvs is not None:
        rows["image_uv"] = np.nan_to_num(surface.uvs.reshape(-1, 2)).clip(-1e6, 1e6)
    if surface.normals is not None:
        normals = turned(np.nan_to_num(surface.normals.reshape(-1, 3)).clip(-1e30, 1e30), part.pose[1:])
        sizes = np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
        facing = np.einsum("ij,ij->i", normals, rows["normal"])[:, None]
        rows["smooth_normal"] = np.where(sizes > 0, normals / np.copysign(sizes.clip(1e-300), facing), rows["normal"])


def _along_belt(skin: Skin, finish: Finish) -> Array:
    """Texture coordinates whose second runs the way that the belt does."""
    way = np.array(unit(finish.belt))
    across = np.cross(way, skin.normals)
    sines = np.linalg.norm(across, axis=-1, keepdims=True)
    uvs = np.stack([(skin.points * across / sines.clip(1e-9)).sum(-1), skin.points @ way], -1)
    return np.where(sines.min(1, keepdims=True) > _LEAST_BELT_SINE, uvs, (0.5, 0.0))  # That is between two arrows.
