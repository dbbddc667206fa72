"""How large a level may be. Each limit is checked before the work that it guards against is done."""

from __future__ import annotations

from dataclasses import dataclass

from ..files import MEGABYTE
from ..table import Table

LEVEL_FILE = 8 * MEGABYTE
MESH_FILE = 150 * MEGABYTE
SOLIDS = 50_000
REPEATS = 10_000
TRIANGLES = 1_000_000
TERRAIN_CELLS = 700
IMAGE_SIDE = 4097
MARKERS = 2_000
WRAPPED_COPIES = 200_000


@dataclass
class Budget:
    """What one level has used so far."""

    solids: int = 0
    triangles: int = 0

    def spend(self, table: Table, key: str, solids: int = 0, triangles: int = 0) -> None:
        self.solids += solids
        self.triangles += triangles
        if self.solids > SOLIDS:
            table.fail(key, f"takes the level past the limit of {SOLIDS:,} solids.")
        if self.triangles > TRIANGLES:
            table.fail(key, f"takes the level past the limit of {TRIANGLES:,} triangles.")
