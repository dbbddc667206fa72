"""The atlas: every patch of a level, the links between them, and the regions that those make.

A region is all the patches that are linked to one another, so a body on one is predicted to get to any other. The
points of each target are a region too.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from controller.vec import Vec, Z, along, vec

from ..bots.moves import Place
from ..context import Context
from .arrays import Array, PointGrid, components, folded, norms, placed
from .frames import STATIC
from .patches import POINT, Patches

_NEAR = 1.3  # in cells: a body that is further than this from every patch is somewhere that the survey missed
_CANDIDATES = 4  # patches to try for one place, since the nearest may be behind a thin wall


class Atlas:
    def __init__(
        self, context: Context, patches: Patches, links: Array, low: Array, target: Array, lively: Array
    ) -> None:
        """`links` has two patches in each row, and `low` says which links are for a crouching body.

        `target` has, for each patch, the number of the target that a body there touches, or -1.
        `lively` says where the level moves the body by itself. It leaves out the points, which come last.
        """
        self.context, self.patches, self.links, self.low, self.target = context, patches, links, low, target
        self._lively = lively
        points, count = np.flatnonzero(patches.kind == POINT), len(context.targets)
        joined = components(len(patches), *links.T)
        joined[points] = target[points] - count
        self.region = np.unique(np.concatenate([np.arange(-count, 0), joined]), return_inverse=True)[1][count:]
        """Each patch's region. The first numbers are those of the targets."""
        self.region_count = max(count, int(self.region.max(initial=-1)) + 1)
        self.degree = np.bincount(links.ravel(), minlength=len(patches))
        self._grids = [
            (size, rows, PointGrid(patches.position[rows], size))
            for size in np.unique(patches.size).tolist()
            for rows in [np.flatnonzero((patches.size == size) & (patches.kind != POINT))]
        ]

    def new_region(self, rows: Iterable[int] = ()) -> int:
        """A region of its own for these patches, or for a place that has none."""
        self.region[list(rows)] = self.region_count
        self.region_count += 1
        return self.region_count - 1

    def is_plain(self, row: int) -> bool:
        """Whether a body is on a patch, and on one that isn't lively."""
        return row >= 0 and not self._lively[row]

    def place(self, row: int) -> Place:
        patches = self.patches
        point, normal = vec(patches.position[row].tolist()), vec(patches.normal[row].tolist())
        return Place(point, int(patches.frame[row]), int(patches.kind[row]), normal)

    @cached_property
    def at_start(self) -> Array:
        """Where each patch is in the world when the level starts."""
        points = self.patches.position.copy()
        for number, frame in enumerate(self.context.frames):
            if frame.motion:
                rows = self.patches.frame == number
                points[rows] = placed(points[rows], frame.motion.frame_after(0.0))
        return folded(points, self.context.level.wrap)

    def locate(self, places: Sequence[Place]) -> list[int]:
        """The patch that a body at each place is on, or -1. It is the nearest in sight, of the same frame and kind."""
        patches = self.patches
        points = np.array([place.point for place in places]).reshape(-1, 3)
        frames, kinds = np.array([(place.frame, place.kind) for place in places], int).reshape(-1, 2).T
        pairs = [np.zeros((2, 0), int)]
        for size, rows, grid in self._grids:
            asker, found = grid.near(points, _NEAR * size, _NEAR * size, _NEAR * size)
            pairs.append(np.stack([asker, rows[found]]))
        asker, row = np.concatenate(pairs, 1)
        offsets = patches.position[row] - points[asker]
        fits = (patches.frame[row] == frames[asker]) & (patches.kind[row] == kinds[asker])
        fits &= abs(offsets[:, 2]) <= _NEAR * patches.size[row]
        order = np.flatnonzero(fits)[np.argsort(norms(offsets[fits] * (1, 1, 2)), kind="stable")]
        near: list[list[int]] = [[] for _ in places]
        for number, patch in zip(asker[order].tolist(), row[order].tolist(), strict=True):
            near[number].append(patch)
        return [
            next((row for row in rows[:_CANDIDATES] if self._sees(place, row)), -1)
            for place, rows in zip(places, near, strict=True)
        ]

    def _sees(self, place: Place, row: int) -> bool:
        scenery = self.context.scenery(place.frame)
        ends = (along(point, Z, scenery.knee) for point in (place.point, vec(self.patches.position[row].tolist())))
        return not scenery.blocked(*ends)

    def offset(self, start: Vec, end: Vec, frame: int = STATIC) -> Vec:
        """From one point of a frame to the nearest copy of another."""
        x, y, z = self.context.level.nearest_copy(end, start) if frame == STATIC else end
        return (x - start[0], y - start[1], z - start[2])
