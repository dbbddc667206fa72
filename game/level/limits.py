"""How large a level may be. Each limit is checked before the work that it guards against is done."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from controller import Mesh
from controller.vec import ZERO, Vec

from ..files import MEGABYTE
from ..table import Table
from .model import Part

LEVEL_FILE = 8 * MEGABYTE
MESH_FILE = 150 * MEGABYTE
SOLIDS = 50_000
REPEATS = 10_000
TRIANGLES = 1_000_000
TERRAIN_CELLS = 700
IMAGE_SIDE = 4097
TEXTURES = 2_000
TEXTURE_SIDE = 8192
TEXTURE_PIXELS = 300_000_000
MARKERS = 2_000
MAP_FILE = 50 * MEGABYTE
MAP_ENTITIES = 20_000
MAP_BRUSHES = 30_000
MAP_FACES = 200_000
MAP_TRIGGERS = 5_000
WAD_LUMPS = 65_536
BRUSH_FACES = 512
BRUSH_PAIRS = 1_000_000  # of brushes that touch
WRAPPED_COPIES = 200_000
OVERLAPPING = 1_000
_LARGE = 80.0  # Bullet is given a sphere round anything longer than this, unless it is slender.
_LONGEST_BEAM = 32 * _LARGE


@dataclass
class Budget:
    """What one level has used so far."""

    solids: int = 0
    triangles: int = 0
    pixels: int = 0

    def spend(self, table: Table, key: str, solids: int = 0, triangles: int = 0, pixels: int = 0) -> None:
        self.pixels += pixels
        if self.pixels > TEXTURE_PIXELS:
            table.fail(key, f"takes the level's images past the limit of {TEXTURE_PIXELS:,} pixels in all.")
        self.solids += solids
        self.triangles += triangles
        if self.solids > SOLIDS:
            table.fail(key, f"takes the level past the limit of {SOLIDS:,} solids.")
        if self.triangles > TRIANGLES:
            table.fail(key, f"takes the level past the limit of {TRIANGLES:,} triangles.")


def check_crowding(table: Table, parts: Sequence[Part], wrap: Vec) -> None:
    """Loading takes time with the square of the number of solids in one place, and each tick looks at them all."""
    parts = [part for part in parts if part.finish.collide or part.finish.is_zone]
    if not parts:
        return
    low, high = np.array([part.bounds for part in parts]).swapaxes(0, 1)
    centres, sizes = (low + high) / 2, high - low
    slender = np.array([_is_slender(part) for part in parts])
    longest = sizes.max(1, keepdims=True)
    sizes, period = np.where((longest > _LARGE) & ~slender[:, None], longest, sizes), np.where(wrap, wrap, np.inf)
    if (sizes / period + 1).prod(1).sum() > WRAPPED_COPIES:  # A solid is entered for each cell that it reaches into.
        table.fail("wrap.size", f"is too small for solids this large: they reach into over {WRAPPED_COPIES:,} cells.")
    poses, extents = np.array([part.pose for part in parts]), np.array([part.shape.extent for part in parts])
    exact = slender & (wrap == ZERO)
    for centre in centres[:: 1 + len(parts) // 40]:
        # On each axis, how many copies of each solid reach over this point.
        first, last = ((centre - centres + side * sizes / 2) / period for side in (-1, 1))
        copies = np.where(wrap, np.floor(last) - np.ceil(first) + 1, abs(centre - centres) <= sizes / 2).prod(1)
        # A slanted beam fills little of its bounds, so it counts only where the point is really in it.
        inside = (abs(np.einsum("nij,nj->ni", poses[:, 1:], centre - poses[:, 0])) <= extents).all(1)
        if np.where(exact, inside, copies).sum() > OVERLAPPING:
            place = ", ".join(f"{k:g}" for k in centre)
            table.fail("solid", f"has over {OVERLAPPING:,} pieces whose bounds overlap at ({place}). Spread them out.")


def _is_slender(part: Part) -> bool:
    """Bullet is given a row of boxes along such a solid, which fits it closely."""
    _, width, length = sorted(2 * half for half in part.shape.extent)
    return not (part.motion or isinstance(part.shape, Mesh)) and width <= _LARGE and 4 * width < length <= _LONGEST_BEAM
