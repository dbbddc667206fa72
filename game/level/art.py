"""How a model looks: its materials, their images, and the triangles that are drawn with each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arrays import Array as Array
from .arrays import turned
from .finish import Color
from .source import Source

GAMMA = 2.2


@dataclass(frozen=True, eq=False)
class Image:
    """A PNG, JPEG or WebP file whose size has been checked. It is decoded only if it is drawn."""

    name: str
    data: bytes  # With none, it is plain white.
    size: tuple[int, int]
    has_alpha: bool = False  # Otherwise it is opaque, whatever the file says.
    mask: Mask | None = None


class Mask(NamedTuple):
    """One channel of another image, which multiplies an image's opacity."""

    image: Image
    channel: str  # "R", "A", or "L" for the brightness
    opacities: tuple[float, float] = (0.0, 1.0)  # where the channel is at its lowest, and at its highest


class Material(NamedTuple):
    color: Color | None = None  # It multiplies the image. With neither, the solid's own colour is used.
    opacity: float = 1.0
    image: Image | None = None
    blend: bool = False  # What is behind it shows through.
    cutoff: float = 0.0  # Where it is less opaque than this, it is not drawn.
    glow: float = 0.0  # the share of the colour that needs no light
    wrap: tuple[str, str] = ("repeat", "repeat")  # or "clamp" or "mirror", across and up the image
    pixelated: bool = False
    sky: bool = False  # It shows the sky, in place of whatever is behind it.


class Surface(NamedTuple):
    """Triangles of one material. Each array has a row for each triangle, and in it one for each corner."""

    material: Material
    points: Array
    uvs: Array | None = None  # with (0, 0) at the image's top left
    colors: Array | None = None  # red, green and blue as on screen, and opacity
    normals: Array | None = None
    source: Source = Source()  # the object that it belongs to

    def transformed(self, matrix: Array) -> Surface:
        """The surface, placed by a 4 by 4 matrix.

        A mirrored triangle's corners are reversed, so that it still faces outward.
        """
        axes, normals = matrix[:3, :3], self.normals
        mirrored = np.linalg.det(axes) < 0
        if normals is not None:
            cofactors = np.cross(axes.T[[1, 2, 0]], axes.T[[2, 0, 1]])
            normals = turned(normals, -cofactors if mirrored else cofactors)
        points = turned(self.points, axes.T) + matrix[:3, 3]
        placed = self._replace(points=points, normals=normals)
        return placed.taken((slice(None), slice(None, None, -1))) if mirrored else placed

    def taken(self, index: NDArray[np.intp] | tuple[slice, slice]) -> Surface:
        uvs, colors, normals = (None if array is None else array[index] for array in self[2:5])
        return Surface(self.material, self.points[index], uvs, colors, normals, self.source)


def screen_colors(linear: Array) -> Array:
    """Models store colours as amounts of light."""
    return np.asarray(np.clip(np.nan_to_num(linear), 0, 1) ** (1 / GAMMA))
