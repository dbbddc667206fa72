"""The map of a level's patches and what became of each, as the report stores it."""

from __future__ import annotations

import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from controller.vec import vec

from .bound.reach import Reach
from .survey.arrays import Array, PointGrid, components
from .survey.atlas import Atlas
from .survey.frames import STATIC
from .survey.patches import COMPASS, WALL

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
    def empty(cls) -> FloorMap:
        return cls(*(np.zeros((0, width) if width > 1 else 0, kind) for kind, width in _TYPES.values()))

    @classmethod
    def of(cls, atlas: Atlas, reached: set[int], trodden: Array, trapped: set[int], reach: Reach | None) -> FloorMap:
        """`reached` and `trapped` are regions, and `reach` is the bound from the spawn, if that was worked out."""
        patches, context = atlas.patches, atlas.context
        is_reached = np.isin(atlas.region, list(reached)) | np.isin(atlas.target, list(reached))
        outside = np.zeros(len(patches), bool)
        for row in np.flatnonzero(is_reached).tolist() if context.level.play_area.parts else ():
            outside[row] = not context.is_in_bounds(vec(atlas.at_start[row].tolist()))
        state = np.select(
            [np.isin(atlas.region, list(trapped)), outside, is_reached], [TRAPPED, OUT_OF_BOUNDS, REACHED]
        )
        # The inside of a closed mesh has floors too, which are nobody's concern unless they are reached.
        in_the_open = np.bincount(atlas.region, ~patches.enclosed)[atlas.region] > 0
        rows = np.flatnonzero((in_the_open | is_reached) & (patches.kind <= WALL))
        patches, state = patches.only(rows), state[rows]
        rim = (patches.rim[:, :, :2] - patches.position[:, None, :2]) * RIM_UNITS / patches.size[:, None, None]
        parts = np.array([frame.numbers[0] if frame.motion else -1 for frame in context.frames])[patches.frame]
        is_wall = patches.kind == WALL
        below, above = np.flatnonzero((state > 0) & ~is_wall), np.flatnonzero((state == 0) & ~is_wall)
        asker, found = PointGrid(patches.position[below], 2.0).near(
            patches.position[above], np.minimum(patches.size[above], 2) * 0.8
        )
        covers = np.zeros(len(rows), bool)
        covers[above[asker[patches.position[above[asker], 2] > patches.position[below[found], 2] + _ROOF_GAP]]] = True
        region = atlas.region[rows]
        roof = (np.bincount(region, covers) > 0.4 * np.bincount(region))[region] if len(rows) else covers
        sealed = beyond = np.zeros(len(rows), bool)
        if reach:
            fixed = patches.frame == STATIC
            sealed, beyond = reach.is_sealed(patches.position) & fixed, ~reach.may_reach(patches.position) & fixed
        reasons = (
            [trodden[rows], state > 0, roof | covers, sealed, beyond],
            [PLAYED, PREDICTED, ROOF, SEALED, OUT_OF_RANGE],
        )
        shape = (
            np.round(100 * patches.normal),
            np.round(rim.reshape(-1, 2 * len(COMPASS)).clip(-127, 127)),
            patches.size,
        )
        return cls(
            patches.position,
            *shape,
            patches.area,
            state,
            is_wall,
            roof | covers,
            parts,
            np.select(*reasons, NO_WAY_FOUND),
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
        count, columns = int(stored["count"]), list[Array]()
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
