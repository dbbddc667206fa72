"""The map of a level's patches and what became of each, as the report stores it."""

from __future__ import annotations

import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from .survey.arrays import Array, PointGrid, components
from .survey.atlas import Atlas
from .survey.patches import AIR, COMPASS, WALL

UNREACHED, REACHED, TRAPPED, OUT_OF_BOUNDS = range(4)

PREDICTED, PLAYED, ROOF, SEALED, OUT_OF_RANGE, NO_WAY_FOUND = range(6)
"""Why a patch counts as reached, or else why it doesn't."""

RIM_UNITS = 100  # in the width of a cell

_ROOF_GAP = 1.0  # Unreached floor this far over reached floor is a roof.
_TYPES = {
    "position": ("<f4", 3),
    "normal": ("i1", 3),
    "rim": ("i1", 2 * len(COMPASS)),
    "size": ("<f4", 1),
    "area": ("<f4", 1),
    "state": ("u1", 1),
    "wall": ("u1", 1),
    "roof": ("u1", 1),
    "part": ("<i4", 1),
    "reason": ("u1", 1),
}
_MOST_PATCHES = 3_000_000


@dataclass
class FloorMap:
    """One row for each patch. A patch of a moving solid is where the level file puts that."""

    position: Array
    normal: Array  # times 100
    rim: Array  # the corners of its outline as seen from above, from its position
    size: Array
    area: Array
    state: Array
    wall: Array
    roof: Array
    part: Array  # the number of the moving part that carries it, or -1
    reason: Array

    @classmethod
    def of(cls, atlas: Atlas, reached: Array, trapped: Array) -> FloorMap:
        """`reached` and `trapped` are by zone."""
        patches, zone = atlas.patches, atlas.zone
        outside = np.array([effect.out_of_bounds for effect in atlas.zone_effects])
        state = np.select([trapped[zone], (reached & outside)[zone], reached[zone]], [TRAPPED, OUT_OF_BOUNDS, REACHED])
        # The inside of a closed mesh has floors too, which are nobody's concern unless they are reached.
        in_the_open = np.bincount(atlas.island, ~patches.enclosed)[atlas.island] > 0
        rows = np.flatnonzero(
            (in_the_open | (state > 0)) & (np.arange(len(zone)) < atlas.surveyed) & (patches.kind != AIR)
        )
        patches, state = patches.only(rows), state[rows]
        rim = (patches.rim[:, :, :2] - patches.position[:, None, :2]) * RIM_UNITS / patches.size[:, None, None]
        parts = np.array([frame.parts[0] if frame.motion else -1 for frame in atlas.context.frames.all])[patches.frame]
        is_wall = patches.kind == WALL
        below, above = np.flatnonzero((state > 0) & ~is_wall), np.flatnonzero((state == 0) & ~is_wall)
        asker, found = PointGrid(patches.position[below], 2.0).near(
            patches.position[above], np.minimum(patches.size[above], 2) * 0.8
        )
        covers = np.zeros(len(rows), bool)
        covers[above[asker[patches.position[above[asker], 2] > patches.position[below[found], 2] + _ROOF_GAP]]] = True
        island = atlas.island[rows]
        roof = (np.bincount(island, covers) > 0.4 * np.bincount(island))[island] if len(rows) else covers
        columns = (100 * patches.normal, rim.reshape(-1, 2 * len(COMPASS)).clip(-127, 127), patches.size, patches.area)
        normal, rim, size, area = columns
        return cls(
            patches.position,
            np.round(normal),
            np.round(rim),
            size,
            area,
            state,
            is_wall,
            roof | covers,
            parts,
            np.where(state > 0, PREDICTED, NO_WAY_FOUND),
        )

    @property
    def floor_area(self) -> float:
        return float(self.area.sum())

    @property
    def reached_area(self) -> float:
        return float(self.area[self.state > 0].sum())

    def stored(self) -> dict[str, Any]:
        """Each column's bytes, deflated, in base 64."""
        return {"count": len(self.area)} | {
            name: packed(getattr(self, name), kind) for name, (kind, _) in _TYPES.items()
        }

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> FloorMap:
        """Raises ValueError, KeyError, TypeError or zlib.error on anything else than what `stored` gives."""
        count, columns = int(stored["count"]), []
        if not 0 <= count <= _MOST_PATCHES:
            raise ValueError("too many patches")
        for column in fields(cls):
            kind, width = _TYPES[column.name]
            if column.name == "reason" and "reason" not in stored:  # The first reports gave none.
                columns.append(np.where(columns[5] > 0, PREDICTED, NO_WAY_FOUND))
                continue
            data = zlib.decompressobj().decompress(b64decode(stored[column.name]), 4 * width * count + 1)
            columns.append(np.frombuffer(data, kind).reshape((count, width) if width > 1 else (count,)))
            if not np.isfinite(columns[-1]).all():
                raise ValueError("a number is not finite")
        return cls(*columns)

    def places(self, rows: Array) -> list[tuple[Array, float]]:
        """Group patches that lie together. Returns a patch's position in the middle of each group, and its area."""
        points = self.position[rows].astype(float)
        a, b = PointGrid(points, 2.0).near(points, 1.6 * self.size[rows].astype(float))
        close = abs(points[a, 2] - points[b, 2]) < 1.6 * self.size[rows][a]
        groups, found = components(len(rows), a[close], b[close]), []
        for own in (
            np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]) if len(rows) else ()
        ):
            middle = points[own][np.linalg.norm(points[own] - points[own].mean(0), axis=1).argmin()]
            found.append((middle, float(self.area[rows][own].sum())))
        return sorted(found, key=lambda place: -place[1])


def packed(values: Array, kind: str) -> str:
    return b64encode(zlib.compress(np.asarray(values).astype(kind).tobytes())).decode()
