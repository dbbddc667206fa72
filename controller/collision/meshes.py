"""Sharing a mesh's triangles out between Bullet and numpy.

Bullet and Python each spend microseconds on every triangle that a probe touches, and on a scan there are thousands.
So Bullet is only given the large triangles, and a box round the small ones, which are kept in clusters.
"""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from panda3d.bullet import BulletShape

from ..geometry.clusters import Clusters, bounding_spheres, cluster
from ..geometry.shapes import Mesh, bullet_mesh

_FINE_AREA = 0.04  # In m². With triangles this large, a body has a few dozen in reach, and both ways cost alike.
_FEWEST_FINE = 128  # Fewer small triangles than this can't be slow, even if all are in reach at once.
_WIDEST_CLUSTER = 3.0  # In m. The small triangles in a cluster with a larger radius are too scattered to be slow.


class SplitMesh:
    """A mesh as clusters of its `fine` triangles and a Bullet shape of its `coarse` ones. Either may be None."""

    def __init__(self, mesh: Mesh) -> None:
        triangles = mesh.triangles
        self.fine: Clusters | None = None
        self.coarse_indices: Sequence[int] = range(len(triangles))
        """For each of the triangles that Bullet has, its index in the mesh."""
        sides = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        small = np.flatnonzero((sides**2).sum(1) < (2 * _FINE_AREA) ** 2)
        if len(small) >= _FEWEST_FINE:
            centres = triangles[small].mean(1)
            rows = cluster(centres)
            rows = small[rows[bounding_spheres(centres.T[:, rows])[3] < _WIDEST_CLUSTER]]
            if rows.size >= _FEWEST_FINE:
                self.fine = Clusters(triangles, rows)
                is_coarse = np.ones(len(triangles), bool)
                is_coarse[rows] = False
                self.coarse_indices, triangles = np.flatnonzero(is_coarse).tolist(), triangles[is_coarse]
        self.coarse: BulletShape | None = bullet_mesh(triangles) if len(triangles) else None


_SPLIT: WeakKeyDictionary[Mesh, SplitMesh] = WeakKeyDictionary()


def split(mesh: Mesh) -> SplitMesh:
    """It is worked out once, however many solids and worlds share the mesh."""
    found = _SPLIT.get(mesh)
    if found is None:
        found = _SPLIT[mesh] = SplitMesh(mesh)
    return found
