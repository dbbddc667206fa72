"""The shapes of a map's brushes. The file gives only their planes: a brush is all that is behind every one of them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from controller import Box, Hull, Mesh
from controller.vec import Vec, vec

from .. import limits
from ..arrays import face_normals
from ..models.scene import Scene
from .polygons import ON_PLANE, Flags, Polygons, ranges
from .syntax import FURTHEST, Indices, Map

_MOST_CUTS = 10_000_000  # of a face by a plane of its brush, in the whole map. They take about a second a million.
_MOST_HULL_TRIANGLES = 48  # A `Hull` tests all its faces in each query, so a rounder brush is kept as a `Mesh`.
_SWEEP = 128  # So many brushes at a time are tried against those that overlap them along one axis.


class Brushes:
    """A brush that encloses nothing, or is open to one side, gets a warning and is not `sound`."""

    def __init__(self, map: Map, scene: Scene) -> None:
        self._scene = scene
        self.of_face = map.faces.brushes
        self.normals = -face_normals(map.faces.points)
        self.planes = np.column_stack([self.normals, (self.normals * map.faces.points[:, 0]).sum(1)])
        counts = np.bincount(self.of_face, minlength=len(map.brushes))
        if counts.max() > limits.BRUSH_FACES:
            source = map.brushes[counts.argmax()]
            scene.fail(f"{source.name} is past the limit of {limits.BRUSH_FACES} faces.", source.line)
        if (counts**2).sum() > _MOST_CUTS:
            scene.fail(f"the squares of its brushes' face counts add up to more than the limit of {_MOST_CUTS:,}.")

        polygons = self._cut_out(counts)
        owners = self.of_face[polygons.faces]
        self.low, self.high = np.full((len(counts), 3), np.inf), np.full((len(counts), 3), -np.inf)
        lows, highs = polygons.span(polygons.points)
        np.minimum.at(self.low, owners, lows)
        np.maximum.at(self.high, owners, highs)
        closed = (np.maximum(-self.low, self.high) <= FURTHEST).all(1)
        self.sound: Flags = closed & (np.bincount(owners, minlength=len(counts)) >= 4)
        for source in (map.brushes[number] for number in np.flatnonzero(~self.sound)):
            scene.note(
                "These brushes have no closed shape, so they are left out", f"{source.name} (line {source.line})"
            )

        self.polygons = polygons.taken(self.sound[owners])
        """One for each face that touches its brush, in the file's order."""
        self.sizes = np.bincount(self.of_face[self.polygons.faces], minlength=len(counts))
        """How many of `polygons` each brush has."""
        self.starts = np.cumsum(self.sizes) - self.sizes

    def _cut_out(self, counts: Indices) -> Polygons:
        """Each face begins as a huge square, and is cut by each other plane of its brush in turn."""
        firsts, faces = np.cumsum(counts) - counts, np.flatnonzero(self.normals.any(1))
        normals = self.normals[faces]
        across = np.cross(normals, np.eye(3)[abs(normals).argmin(1)])
        corners = np.stack([across, np.cross(normals, across), -across, np.cross(across, normals)], 1)
        points = (normals * self.planes[faces, 3:])[:, None] + 8 * FURTHEST * corners
        polygons, done = Polygons(points.reshape(-1, 3), np.full(len(faces), 4), faces), []
        for nth in range(counts.max()):
            if (finished := counts[self.of_face[polygons.faces]] <= nth).any():
                done.append(polygons.taken(finished))
                polygons = polygons.taken(~finished)
            cutters = firsts[self.of_face[polygons.faces]] + nth
            heights = polygons.heights(self.planes[cutters])
            # Of two faces in one plane, the first stays. Two that are back to back leave no brush between them.
            agreement = (self.normals[cutters] * self.normals[polygons.faces]).sum(1)
            stays = ((agreement > 0) & (polygons.faces <= cutters)) | ~self.normals[cutters].any(1)
            in_plane = np.maximum.reduceat(abs(heights), polygons.starts) == 0
            polygons, _ = polygons.behind(heights - polygons.spread(in_plane & stays))
        polygons = Polygons.joined([*done, polygons])
        polygons = polygons.taken(np.argsort(polygons.faces))
        return Polygons(polygons.points.round(6), polygons.sizes, polygons.faces)

    def touching(self, which: Indices) -> tuple[Indices, Indices]:
        """Each pair of these brushes whose boxes meet, both ways round."""
        low, high = self.low[which] - ON_PLANE, self.high[which]
        axis = int((np.ptp(low, 0) / (high - low).mean(0)).argmax()) if len(which) else 0
        order = np.argsort(low[:, axis])
        which, low, high = which[order], low[order], high[order]
        found, count = [np.zeros((2, 0), np.intp)], 0
        for start in range(0, len(which), _SWEEP):
            rows = slice(start, start + _SWEEP)
            later = slice(start, int(np.searchsorted(low[:, axis], high[rows, axis].max(), "right")))
            meet = [(low[rows, k, None] <= high[later, k]) & (high[rows, k, None] >= low[later, k]) for k in range(3)]
            found.append(which[start + np.array(np.nonzero(np.triu(meet[0] & meet[1] & meet[2], 1)))])
            if (count := count + found[-1].shape[1]) > limits.BRUSH_PAIRS:
                self._scene.fail(f"it is past the limit of {limits.BRUSH_PAIRS:,} pairs of brushes that touch.")
        a, b = np.concatenate(found, 1)
        return np.concatenate([a, b]), np.concatenate([b, a])

    def polygons_of(self, brushes: Indices) -> Indices:
        return ranges(self.starts[brushes], self.sizes[brushes])

    @cached_property
    def _is_box(self) -> Flags:
        faces = self.polygons.faces
        slanted = abs(self.normals[faces]).max(1) < 1 - 1e-12
        return np.asarray(np.bincount(self.of_face[faces], slanted, len(self.sizes)) == 0)

    def shape_of(self, brush: int, metres: float) -> tuple[Box | Hull | Mesh, Vec]:
        """A brush as a shape round its own middle, and that middle. `metres` is the length of one unit."""
        middle = (self.low[brush] + self.high[brush]) / 2
        if self._is_box[brush]:
            return Box(vec((self.high[brush] - self.low[brush]) * metres)), vec(middle * metres)
        triangles, _ = self.polygons.taken(self.polygons_of(np.array([brush]))).triangles()
        kind = Hull if len(triangles) <= _MOST_HULL_TRIANGLES else Mesh
        return kind((triangles - middle) * metres), vec(middle * metres)
