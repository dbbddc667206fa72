"""A 3D model as a whole level."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from controller.vec import ZERO, vec

from ..errors import printable
from ..table import Table
from . import limits
from .arrays import Array, box_round
from .finish import color_of
from .formats import read_model
from .markers import level_fields
from .model import Corrections, Level, Look, Part, Spot
from .models.spawn import Detail, find_detail, find_spawn, triangles_at_start

_LEAST_WIDTH = 4.0
_SUSPECT_WIDTH, _SUSPECT_HEIGHT, _SUSPECT_EDGE = 500.0, 50.0, 1.0  # A model past all three has no small things in it.
_USUAL_WIDTH = 50.0
_FURTHEST_FOG = 800.0
_SHADE = color_of("#b2b6cd")  # It is paler than the usual one, since textures are darker than plain colours.
_INDOORS: dict[str, Any] = {"shade": color_of("#f0eaee"), "fog": _FURTHEST_FOG, "ambience": "hum"}
"""The shade is nearly all the light that there is, and even a thin haze would show."""


def import_level(path: Path, seen: list[Path], corrections: Corrections) -> Level:
    starts = [corrections.spawn.position] if corrections.spawn else []
    model = read_model(path, scale=corrections.scale, seen=seen, starts=starts)
    limits.check_crowding(Table({}, path), model.parts, ZERO)
    spawns = [corrections.spawn] if corrections.spawn else model.markers["spawn"]
    triangles = _scenery(model.parts)
    detail = find_detail(triangles)
    level = Level(
        name=(model.title or printable(path.stem))[:100],
        path=path,
        parts=tuple(model.parts),
        files=tuple(dict.fromkeys(seen)),
        corrections=corrections,
        omissions=tuple(model.omissions),
        stand_ins=model.stand_ins,
        settings=model.settings,
        notes=(*model.notes, *_scale_hint(triangles, corrections.scale)),
        **level_fields(model.markers | {"spawn": spawns or [Spot(ZERO)]}),
    )
    level = level if spawns else with_automatic_spawn(level, detail)
    # The sun shines over the player's shoulder, as it does in a level that is begun facing +Y.
    heading, elevation = Look().sun
    fog = min(_FURTHEST_FOG, max(Look().fog, 6 * detail.spread))
    look = Look(shade=_SHADE, sun=(heading + level.spawn.heading, elevation), fog=fog)
    return replace(level, look=look._replace(**_INDOORS) if model.indoors else look)


def _scenery(parts: Sequence[Part]) -> Array:
    return triangles_at_start([part for part in parts if not part.finish.is_zone] or parts)


def with_automatic_spawn(level: Level, detail: Detail | None = None) -> Level:
    if spawn := find_spawn(level, detail or find_detail(_scenery(level.parts))):
        return replace(level, spawn=spawn, spawn_is_automatic=True)
    corners = _scenery(level.parts).reshape(-1, 3)
    note = "No floor has room for the body, so it starts on top. Choose a place with --spawn X,Y,Z."
    spawn = Spot(vec(corners[corners[:, 2].argmax()] + (0, 0, 0.05)))
    return replace(level, spawn=spawn, spawn_is_automatic=True, notes=(*level.notes, note))


def _scale_hint(triangles: Array, scale: float) -> list[str]:
    low, high = box_round(triangles)
    size = high - low
    width = float(size[:2].max())
    if size.max() < _LEAST_WIDTH:
        verdict, factor = "too small for the body to walk about in", _USUAL_WIDTH / size.max()
        factor = float(f"{factor:.0e}")
    elif width >= _SUSPECT_WIDTH and size[2] >= _SUSPECT_HEIGHT and _typical_edge(triangles) > _SUSPECT_EDGE:
        verdict, factor = "very large beside the body, as if it were not in metres", 0.01 if width < 20_000 else 0.001
    else:
        return []
    return [f"The model is {width:.4g} m across, which is {verdict}. Try --scale {scale * factor:g}."]


def _typical_edge(triangles: Array) -> float:
    return float(np.median(np.linalg.norm(triangles - np.roll(triangles, 1, 1), axis=2).min(1)))
