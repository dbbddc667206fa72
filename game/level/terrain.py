"""Terrain from noise or from a height image, with a trail cut into it."""

from __future__ import annotations

from itertools import pairwise
from struct import unpack

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Notify, PNMImage, StringStream, Texture

from controller import Mesh
from controller.vec import Vec

from ..errors import BadInput
from ..files import read_bytes
from ..table import Table
from . import limits

Grid = NDArray[np.float64]

_PATH = 0.26  # half of its width, in trail widths


def read_terrain(table: Table, budget: limits.Budget) -> tuple[Mesh | None, Mesh | None]:
    """The open ground, and the middle of the trail. It is centred on its origin, and goes from 0 up to its height."""
    width, depth, height = table.vec("size", None, 0.01)
    cell = table.number("cell", 2.0, 0.01)
    columns, rows = max(1, round(width / cell)), max(1, round(depth / cell))
    if max(columns, rows) > limits.TERRAIN_CELLS:
        table.fail("cell", f"gives {columns} by {rows} cells; the limit is {limits.TERRAIN_CELLS} each way.")
    budget.spend(table, "cell", triangles=2 * columns * rows)
    budget.triangles -= 2 * columns * rows  # They are counted for good where the solid is placed.
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1), indexing="ij")
    x, y = (u - 0.5) * width, (v - 0.5) * depth
    if "image" in table:
        pixels = _read_image(table)
        level = _sample(pixels, u * (pixels.shape[0] - 1), v * (pixels.shape[1] - 1), smooth=False)
    else:
        feature = table.number("feature_size", max(width, depth) / 4, 0.01)
        level = _noise(x / feature, y / feature, table.whole("seed", 0, 0, 2**31))
    peak = table.number("peak", 0, 0, 1)
    cone = np.clip(1 - 2 * np.hypot(u - 0.5, v - 0.5), 0, 1)
    z = height * (peak * cone**1.15 + (1 - peak) * level * (np.minimum(1, 5 * cone) if peak else 1))
    points = _cut_trail(x, y, z, table.vecs("trail", 500), table.number("trail_width", 4, 0.01), cell)
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    # Splitting each cell along its more even diagonal keeps the rims of ledges and trails from turning into teeth.
    rises = abs(a - c), abs(b - d)
    along = (rises[0][..., 2] + rises[0][..., 3] <= rises[1][..., 2] + rises[1][..., 3])[..., None, None]
    first = np.where(along, np.stack([a, b, c], 2), np.stack([a, b, d], 2))
    second = np.where(along, np.stack([a, c, d], 2), np.stack([b, c, d], 2))
    triangles = np.stack([first, second], 2).reshape(-1, 3, 4)
    trodden = triangles[..., 3].mean(1) < 0
    ground, trail = (Mesh(triangles[mask][..., :3]) if mask.any() else None for mask in (~trodden, trodden))
    return ground, trail


def _sample(grid: Grid, x: Grid, y: Grid, *, smooth: bool) -> Grid:
    """Interpolate between the points of a grid that repeats."""
    i, j = np.floor(x).astype(int), np.floor(y).astype(int)
    s, t = x - i, y - j
    if smooth:
        s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    i0, i1, j0, j1 = i % grid.shape[0], (i + 1) % grid.shape[0], j % grid.shape[1], (j + 1) % grid.shape[1]
    return np.asarray(
        (grid[i0, j0] * (1 - s) + grid[i1, j0] * s) * (1 - t) + (grid[i0, j1] * (1 - s) + grid[i1, j1] * s) * t
    )


def _noise(x: Grid, y: Grid, seed: int) -> Grid:
    """Ridged noise from 0 to 1."""
    lattice = np.random.RandomState(seed).random_sample((64, 64))  # RandomState's numbers never change with numpy.
    total = np.zeros_like(x)
    for octave in range(4):
        x, y = 0.8 * x + 0.6 * y + 5.3, 0.8 * y - 0.6 * x + 1.7
        total += 0.5**octave * (1 - abs(2 * _sample(lattice, x * 2**octave, y * 2**octave, smooth=True) - 1))
    return np.asarray((total - total.min()) / max(float(np.ptp(total)), 1e-9))


def _cut_trail(x: Grid, y: Grid, z: Grid, trail: tuple[Vec, ...], width: float, cell: float) -> Grid:
    """The points, brought to the trail's height along it, with banks on either side.

    Each has a fourth number: how far it is outside the path along the trail's middle, up to a cell.
    """
    nearest, level, off_x, off_y = np.full_like(z, 1e9), z, np.zeros_like(z), np.zeros_like(z)
    for (ax, ay, az), (bx, by, bz) in pairwise(trail):
        dx, dy = bx - ax, by - ay
        share = np.clip(((x - ax) * dx + (y - ay) * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
        across_x, across_y = x - ax - dx * share, y - ay - dy * share
        nearer = np.hypot(across_x, across_y) < nearest
        level = np.where(nearer, az + (bz - az) * share, level)
        off_x, off_y = np.where(nearer, across_x, off_x), np.where(nearer, across_y, off_y)
        nearest = np.where(nearer, np.hypot(off_x, off_y), nearest)
    bank = np.clip((nearest - width / 2) / width, 0, 1)
    outside = np.minimum(nearest - _PATH * width, cell)
    # Points close to the path's edge are moved onto it, so that it runs clean through the grid.
    pull = np.where(abs(outside) < min(0.48 * cell, 0.2 * width), outside, 0)
    x, y = (k - off * pull / np.maximum(nearest, 1e-9) for k, off in ((x, off_x), (y, off_y)))
    return np.stack([x, y, level + (z - level) * bank * (2 - bank), outside - pull], -1)


def _read_image(table: Table) -> Grid:
    """Brightness from 0 to 1, indexed by X and then Y, with the image's top at +Y."""
    path = table.file("image")
    try:
        data = read_bytes(path, limits.MESH_FILE)
    except BadInput as error:
        table.fail("image", f"can't be used. {error}")
    if len(data) < 24 or not data.startswith(b"\x89PNG\r\n\x1a\n"):
        table.fail("image", f"names {path}, which is not a PNG. Save it as a greyscale PNG of 8 or 16 bits.")
    if max(unpack(">II", data[16:24])) > limits.IMAGE_SIDE:
        table.fail("image", f"names {path}, which is past the limit of {limits.IMAGE_SIDE} pixels each way.")
    image, notify, complaints = PNMImage(), Notify.ptr(), StringStream()
    usual = notify.get_ostream_ptr()
    notify.set_ostream_ptr(complaints, False)
    whole = b"IEND" in data and image.read(StringStream(data), "height.png")
    notify.set_ostream_ptr(usual, False)
    if not whole or not image.is_valid():
        table.fail("image", f"names {path}, which is cut short or damaged. Save it again.")
    image.remove_alpha()
    image.make_grayscale()
    texture = Texture()
    texture.load(image)
    width = texture.get_component_width()
    pixels = np.frombuffer(texture.get_ram_image().get_data(), f"u{width}").reshape(texture.get_y_size(), -1)
    return np.asarray(pixels.T / (256**width - 1))
