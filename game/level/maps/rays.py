"""Rays among a map's faces: what a place can see, and which faces are on the outside of a sealed map."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import pi

import numpy as np
from panda3d.bullet import BulletRigidBodyNode, BulletWorld

from controller import Mesh

from ..arrays import Array, face_normals
from .polygons import Flags, Polygons
from .syntax import FURTHEST

NOTHING, BACK = -1, -2
"""What a ray meets, in place of a polygon's number."""

_HOVER = 0.25  # in units. A walk over an edge keeps so far off the faces, which is well above Bullet's rounding.
_ALONG_EDGE = 0.381966  # Faces are cut at round numbers, so an edge is crossed somewhere else.
_TILTS = np.array([(0.113, 0.071, 0.049), (-0.059, -0.131, 0.083)])  # These keep rays off the grid's seams too.
_THINNEST = 1e-3  # A triangle with less area, in square units, is no use to a ray.


def directions(count: int) -> Array:
    """Unit vectors spread evenly over a sphere, with none along an axis."""
    z, angles = 1 - (2 * np.arange(count) + 1) / count, (np.arange(count) + 0.3) * pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - z**2) * np.cos(angles), np.sqrt(1 - z**2) * np.sin(angles), z])


class Rays:
    def __init__(self, polygons: Polygons, normals: Array) -> None:
        """`normals` has a row for each face of the map."""
        self._polygons, self._normals = polygons, normals
        triangles, owners = polygons.triangles()
        sides = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
        kept = sides > _THINNEST + 1e-8 * (np.ptp(triangles, axis=1) ** 2).sum(1)  # `Mesh` then drops none of them.
        self._owners, self._facing = owners[kept].tolist(), face_normals(triangles[kept]).tolist()
        self._world = BulletWorld()
        self.length = float(np.ptp(polygons.points, axis=0).sum()) if kept.any() else FURTHEST
        if kept.any():
            body = BulletRigidBodyNode("map")
            body.add_shape(Mesh(triangles[kept]).bullet_shape)
            self._world.attach(body)

    def cast(self, start: Sequence[float], end: Sequence[float]) -> tuple[int, float]:
        """The polygon whose front a ray meets first, and at what share of its length."""
        hit = self._world.ray_test_closest((*start,), (*end,))  # type: ignore[arg-type]
        if not hit.has_hit():
            return NOTHING, 1.0
        triangle = hit.get_triangle_index()
        x, y, z = self._facing[triangle]
        from_front = x * (end[0] - start[0]) + y * (end[1] - start[1]) + z * (end[2] - start[2]) < 0
        return self._owners[triangle] if from_front else BACK, hit.get_hit_fraction()

    def room_round(self, point: Array, reach: float, count: int = 200) -> tuple[Array, Array]:
        """The corners of a box round all that a point can see within reach."""
        ways = reach * directions(count)
        shares = np.array([self.cast(point.tolist(), end)[1] for end in (point + ways).tolist()])
        seen = point + ways * shares[:, None]
        return seen.min(0), seen.max(0)

    def outside(self, places: Iterable[Array]) -> Flags:
        """Which polygons can't be seen or touched from any of these places, since they are on the map's outside.

        None is, if a place is out there itself, or if the map leaks.
        """
        polygons, ways = self._polygons, self.length * directions(32)
        met = {self.cast(place.tolist(), end)[0] for place in places for end in (place + ways).tolist()}
        outside = np.zeros(len(polygons), bool)
        if NOTHING not in met and met - {BACK}:
            found = self._open_to_the_void()
            outside[list(found)] = found.isdisjoint(met)
        return outside

    def _open_to_the_void(self) -> set[int]:
        """The polygons from which rays escape, and all that can be crawled to from those, over their edges."""
        polygons, cast = self._polygons, self.cast
        normals = self._normals[polygons.faces]
        middles = np.add.reduceat(polygons.points, polygons.starts) / polygons.sizes[:, None] + _HOVER * normals
        far = middles[:, None] + self.length * (normals[:, None] + _TILTS)
        # The crawl goes round an edge in a small square: out past it, down beside it, and back under it.
        edges = polygons.points + _ALONG_EDGE * (polygons.points[polygons.following] - polygons.points)
        up, back = _HOVER * polygons.spread(normals), _HOVER * polygons.inward(self._normals)
        squares = np.stack([edges + up + back, edges + up - 0.9 * back, edges - up - back, edges - up + 4 * back], 1)
        starts, ends = polygons.starts.tolist(), (polygons.starts + polygons.sizes).tolist()
        found: set[int] = set()
        for seed, (middle, aims) in enumerate(zip(middles.tolist(), far.tolist(), strict=True)):
            waiting = [seed] if seed not in found and all(cast(middle, aim)[0] == NOTHING for aim in aims) else []
            found.update(waiting)
            while waiting:
                polygon = waiting.pop()
                for square in squares[starts[polygon] : ends[polygon]].tolist():
                    for side in range(3):
                        if (met := cast(square[side], square[side + 1])[0]) != NOTHING:
                            break
                    if met >= 0 and met not in found:
                        found.add(met)
                        waiting.append(met)
        return found
