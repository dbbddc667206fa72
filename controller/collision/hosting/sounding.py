"""A large height field that is met in a tick, when there is no time to read it. Rays measure it where it is needed."""

from __future__ import annotations

from functools import lru_cache
from math import copysign, sqrt

import numpy as np
from numpy.typing import NDArray
from panda3d.bullet import BulletClosestHitRayResult, BulletHeightfieldShape, BulletRigidBodyNode, BulletWorld
from panda3d.core import TransformState

from ...geometry.heights import Grid, HeightField
from ...geometry.pose import IDENTITY, Pose
from ...vec import ZERO, Vec, X, Y, Z, scale

# With Y up, Bullet's grid and its heights make a left-handed set. Turning the field over makes it a rotation.
_TURNS = (Pose(ZERO, Y, Z, X), Pose(ZERO, X, Z, scale(Y, -1)), IDENTITY)
_MOST_KEPT = 2**14  # This many heights are remembered.
_ROUNDING = 1e-6  # The share by which Bullet's bounding sphere may be too small.
_INSET = 0.002  # In cells. A ray down the field's very border can miss it, and is then moved in by this.


class Sounder:
    """Casts rays straight down at a height field, in a world of its own. Places are in cells, from the middle."""

    def __init__(self, shape: BulletHeightfieldShape, size: Vec) -> None:
        """`size` is the shape's scale."""
        self._world, self._size = BulletWorld(), size
        self.axis = 2
        self.reach: float = shape.get_shape_bounds().get_radius() * (1 + _ROUNDING)
        # A shape with an offset becomes the child of a compound, and so keeps the scale that the game's body gave it.
        node = BulletRigidBodyNode("field")
        node.add_shape(shape, TransformState.make_pos((1, 1, 1)))
        node.set_transform(TransformState.make_pos((-1, -1, -1)))
        self._world.attach(node)

    @property
    def axis(self) -> int:
        """Which of the shape's axes is taken as its up."""
        return self._axis

    @axis.setter
    def axis(self, axis: int) -> None:
        self._axis, self.turn = axis, _TURNS[axis]
        self.cell = [size for k, size in enumerate(self._size) if k != axis]

    def ray(self, u: float, v: float) -> BulletClosestHitRayResult:
        x, y, reach = u * self.cell[0], v * self.cell[1], self.reach
        if self.turn is IDENTITY:
            return self._world.ray_test_closest((x, y, reach), (x, y, -reach))
        return self._world.ray_test_closest(self.turn.rotate((x, y, reach)), self.turn.rotate((x, y, -reach)))

    def height(self, u: float, v: float) -> float | None:
        hit = self.ray(u, v)
        return self.reach * (1 - 2 * hit.get_hit_fraction()) if hit.has_hit() else None

    def cell_at(self, u: float, v: float) -> tuple[int, int] | None:
        """Bullet's own column and row."""
        hit = self.ray(u, v)
        return (hit.get_shape_part(), hit.get_triangle_index()) if hit.has_hit() else None

    def grid(self) -> tuple[int, int] | None:
        """The numbers of columns and rows. None unless Bullet's cells are where they would be with this up and size."""
        # These two are in the same cell if the numbers are even, and in neighbours if they are odd.
        if not (first := self.cell_at(0.25, 0.25)) or not (second := self.cell_at(0.75, 0.75)):
            return None
        columns, rows = first[0] + second[0], first[1] + second[1]
        cells = [(i, j) for i in (0, columns // 3, columns - 1) for j in (0, rows // 3, rows - 1)]
        fits = all(self.cell_at(i + 0.3 - columns / 2, j + 0.4 - rows / 2) == (i, j) for i, j in cells)
        return (columns, rows) if fits else None


class SoundedField(HeightField):
    """Its heights are as exact as Bullet's single precision, and don't depend on the order in which they are needed."""

    tile = 16

    def __init__(self, sounder: Sounder, columns: int, rows: int) -> None:
        (width, depth), self._sounder = sounder.cell, sounder
        sounder.reach = sqrt(sounder.reach**2 - (columns * width / 2) ** 2 - (rows * depth / 2) ** 2)
        size: Vec = (width, depth, 1.0)
        super().__init__(np.broadcast_to(np.float32(0), (columns + 1, rows + 1)), size, sounder.reach)
        self._sounded = lru_cache(_MOST_KEPT)(self._sound)

    def _at(self, i: float, j: float) -> float:
        """The cache's key is one number. Thousands of tuples would set off Python's garbage collector."""
        return self._sounded(int(2 * i) * (2 * self.rows + 1) + int(2 * j))

    def _sound(self, key: int) -> float:
        i, j = divmod(key, 2 * self.rows + 1)
        sounder, u, v = self._sounder, (i - self.columns) / 2, (j - self.rows) / 2
        height = sounder.height(u, v)
        if height is None:
            height = sounder.height(u - copysign(_INSET, u), v - copysign(_INSET, v))
        return (height or 0.0) + self._middle

    def _height(self, i: int, j: int) -> float:
        return self._at(i, j)

    def _grid(self, i0: int, i1: int, j0: int, j1: int) -> Grid:
        rows = range(j0, min(j1, self.rows) + 1)
        return np.array([[self._at(i, j) for j in rows] for i in range(i0, min(i1, self.columns) + 1)])

    def _is_diamond(self, i: int, j: int) -> bool:
        """The middle of a cell lies on the diagonal along which it is cut."""
        if (i + j) % 2:
            return False
        at, twice = self._at, 2 * self._at(i + 0.5, j + 0.5)
        return abs(at(i, j) + at(i + 1, j + 1) - twice) < abs(at(i + 1, j) + at(i, j + 1) - twice)

    def _are_diamonds(self, i: NDArray[np.intp], j: NDArray[np.intp], heights: Grid) -> NDArray[np.intp]:
        """The cell in which the cut matters most answers for all of them."""
        even = (i + j + 1) % 2
        twist = abs(np.diff(np.diff(heights, axis=0), axis=1)).ravel()
        clearest = (twist * even).argmax()
        return np.asarray(even * self._is_diamond(int(i[clearest]), int(j[clearest])))
