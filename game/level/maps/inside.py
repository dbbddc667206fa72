"""Getting out of a brush. Collision has only the faces of a map, but its brushes are solid all through."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from controller import Hull, Mesh
from controller.vec import Vec, vec

from ..arrays import face_normals, posed
from ..model import Part
from .polygons import Polygons
from .rays import BACK, Rays

_PROBE = 0.02  # how far above the feet the test is made, so that standing on a face is outside it
_CLEARANCE = 0.05
_WAYS = np.add([(0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1)], (1e-4, 2e-4, 3e-4))
"""They lean a little, to keep off the seams of the editor's grid."""
_RELUCTANCE = np.array([1, 2, 2, 2, 2, 8])  # Being put on top is least surprising, and being dropped underneath most.


class Filling:
    """The inside of a level's fixed parts that are `filled`."""

    def __init__(self, parts: Sequence[Part]) -> None:
        meshes = [(part.shape, part.pose) for part in parts if part.filled and part.finish.collide and not part.motion]
        placed = [posed(shape.triangles, pose) for shape, pose in meshes if isinstance(shape, Mesh | Hull)]
        triangles = np.concatenate([np.zeros((0, 3, 3)), *placed])
        polygons = Polygons(triangles.reshape(-1, 3), np.full(len(triangles), 3), np.arange(len(triangles)))
        self._rays = Rays(polygons, face_normals(triangles))

    def way_out(self, feet: Vec, radius: float = 0.0, height: float = 0.0) -> Vec:
        """The nearest place out of the brushes, for a body of this size. It is `feet` itself, if that is in none."""
        start, length = np.add(feet, (0, 0, _PROBE)), self._rays.length
        met, shares = np.array([self._rays.cast(start.tolist(), end) for end in (start + length * _WAYS).tolist()]).T
        if np.count_nonzero(met == BACK) <= np.count_nonzero(met >= 0):
            return feet
        way = int(np.where(met == BACK, shares * _RELUCTANCE, np.inf).argmin())
        beyond = (0.0, *[radius + _CLEARANCE] * 4, height + _CLEARANCE)[way]
        return vec(start + _WAYS[way] * (shares[way] * length + beyond) + (0, 0, _PROBE / 2))
