"""The sky, the far scenery round the horizon, and the clouds that a level stands in."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from math import cos, hypot, sin, tau
from random import Random
from typing import Any

import numpy as np

from controller import Pose
from controller.vec import ZERO, Vec, lerp, scale

from ..level.finish import Color, color_of
from ..level.model import Level, Look
from ..level.tessellate import Array, lathe, mesh_skin, shared_corners
from .geometry import Batch, Node, as_bytes, never_cull
from .palette import WHITE, flat_paint
from .stage import SUN, Stage

# Each outline is a list of (across, up), from one foot over the top to the other.
_OUTLINES = {
    "peaks": [(-1, 0), (-0.55, 0.45), (-0.35, 0.52), (0, 1), (0.25, 0.66), (0.42, 0.6), (1, 0)],
    "mesas": [(-1, 0), (-0.55, 0.3), (-0.48, 0.62), (0, 0.64), (0.4, 0.62), (0.5, 0.3), (1, 0)],
    "spires": [(-0.16, 0), (-0.14, 0.9), (-0.19, 0.92), (0, 1.5), (0.19, 0.92), (0.14, 0.9), (0.16, 0)],
}
_FOOT = -0.07
_STARS = 260
_SKIES_KEPT = 8  # A restart or a reload shows the same sky again.
_CLOUD_CELL = 64.0
_DUSK = {"sky": "#161a4a", "horizon": "#c9739a", "depths": "#3a3272", "sunlight": "#d9b3c4", "shade": "#6a68ab"}


def toward_dusk(look: Look, share: float) -> Look:
    colors: dict[str, Any] = {key: lerp(getattr(look, key), color_of(code), share) for key, code in _DUSK.items()}
    return look._replace(**colors)


def make_sky(stage: Stage, look: Look, parent: Node) -> Node:
    """It is drawn after the level, and only where that left a gap, with later triangles over earlier ones."""
    node = _sky(look, 21 if stage.quality == "low" else 33).attach_to(parent)
    node.set_shader(stage.shader("sky"))
    node.set_two_sided(True)
    node.set_depth_write(False)
    node.set_bin("sky", 0)
    node.hide(SUN)
    never_cull(node)
    return node


@lru_cache(_SKIES_KEPT)
def _sky(look: Look, ring_count: int) -> Batch:
    batch, rng = Batch(), Random(7)
    rings = np.linspace(-1, 1, ring_count)
    heights = np.sin(rings * abs(rings) * np.pi / 2)
    batch.add(lathe([((1 - z * z) ** 0.5, z) for z in heights], 20), flat_paint(WHITE))
    if look.scenery != "none":
        _add_stars(batch)
        _add_sun(batch, look)
        for _ in range(14):
            _add_cloud(batch, rng, lerp(WHITE, look.horizon, 0.3))
    if outline := _OUTLINES.get(look.scenery):
        for count, tall, strength in ((22, 0.2, 0.22), (16, 0.13, 0.42)):
            for index in range(count):
                size = tall * rng.uniform(0.55, 1.1)
                _add_shape(batch, look, outline, tau * (index + rng.random()) / count, size, strength)
    return batch


def _add_fan(batch: Batch, centre: Vec, rim: list[Vec], color: Color) -> tuple[Array, np.ndarray]:
    triangles = np.array([(centre, a, b) for a, b in pairwise(rim)], float)
    return triangles.reshape(-1, 3), batch.add(mesh_skin(triangles), flat_paint(color))["color"]


def _on_sky(angle: float, across: float, up: float) -> Vec:
    return (cos(angle) - sin(angle) * across, sin(angle) + cos(angle) * across, up)


def _add_stars(batch: Batch) -> None:
    """They show only in a dark sky."""
    rng = np.random.default_rng(0)
    angles, ups, sizes = rng.uniform((0, 0.1, 0.0), (tau, 1.0, 1.0), (_STARS, 3)).T
    out = np.sqrt(1 - ups**2)
    middles = np.stack([out * np.cos(angles), out * np.sin(angles), ups], 1)
    across = np.stack([-np.sin(angles), np.cos(angles), 0 * angles], 1)
    axes = np.stack([across, np.cross(middles, across)], 1) * (0.0013 + 0.0024 * sizes**3)[:, None, None]
    diamond = np.array([(1, 0), (0, 1), (-1, 0), (-1, 0), (0, -1), (1, 0)])
    skin = mesh_skin((middles[:, None] + diamond @ axes).reshape(-1, 3, 3))
    rows = batch.add(skin, flat_paint(WHITE)._replace(pattern=(1.0, 0, 0, 0)))
    rows["color"][:, 3] = as_bytes((0.4 + 0.6 * sizes) * (2.5 * ups).clip(0, 1)).repeat(6)


def _add_sun(batch: Batch, look: Look) -> None:
    frame = Pose.at(ZERO, (look.sun[0], look.sun[1], 0.0))
    for radius, middle, edge in ((0.22, 0.6, 0.0), (0.045, 1.0, 1.0)):
        rim = [frame.rotate((radius * cos(tau * i / 32), 1.0, radius * sin(tau * i / 32))) for i in range(33)]
        _, colors = _add_fan(batch, frame.y, rim, lerp(look.sunlight, WHITE, 0.5))
        colors[:, 3] = np.tile(as_bytes((middle, edge, edge)), 32)


def _add_cloud(batch: Batch, rng: Random, color: Color) -> None:
    angle, up, size = rng.uniform(0, tau), rng.uniform(0.07, 0.34), rng.uniform(0.025, 0.05)
    for offset, share in ((-1.9, 0.55), (-0.9, 0.95), (0.3, 1.25), (1.5, 0.8), (2.4, 0.45)):
        radius, middle = size * share * rng.uniform(0.85, 1.15), offset * size
        rim = [
            _on_sky(angle, middle + 1.2 * radius * cos(tau * i / 20), up + radius * sin(tau * i / 20))
            for i in range(11)
        ]
        points, colors = _add_fan(batch, _on_sky(angle, middle, up), rim, color)
        colors[:, 3] = as_bytes(0.45 + 0.4 * (points[:, 2] - up) / size)


def _add_shape(
    batch: Batch, look: Look, outline: list[tuple[float, float]], angle: float, size: float, strength: float
) -> None:
    """A mountain, mesa or spire: its two halves are lit differently, and its foot fades into the haze."""
    rim = [_on_sky(angle, across * size * 1.7, _FOOT + up * (size - _FOOT)) for across, up in outline]
    dark = lerp(scale(look.shade, 0.75), look.depths, 0.25)
    for half, color in ((rim[:4], dark), (rim[3:], lerp(dark, look.sunlight, 0.35))):
        points, colors = _add_fan(batch, _on_sky(angle, 0.0, _FOOT), half, color)
        colors[:, 3] = as_bytes(strength * 1.5 * (points[:, 2] - _FOOT) / (size - _FOOT))


def make_cloud_bank(stage: Stage, level: Level, mist: float, parent: Node) -> None:
    """Heaps of cloud that rise out of the mist."""
    (x0, y0, _), (x1, y1, _) = level.bounds
    batch, rng, reach = Batch(), Random(3), hypot(x1 - x0, y1 - y0) / 2 + 40
    rings, sides, heaps = (3, 8, 20) if stage.quality == "low" else (5, 14, 44)
    arc = np.linspace(0, tau / 4, rings + 1)
    puff, indices = shared_corners(lathe([(cos(angle), sin(angle)) for angle in arc], sides))
    paint = flat_paint(lerp(WHITE, level.look.horizon, 0.35), 0.55)
    for _ in range(heaps):
        angle, away = rng.uniform(0, tau), reach * rng.random() ** 0.5
        x, y, size = (x0 + x1) / 2 + away * cos(angle), (y0 + y1) / 2 + away * sin(angle), rng.uniform(8, 15)
        for share in (1.0, 0.75, 0.6):
            place = (x + rng.uniform(-size, size), y + rng.uniform(-size, size), mist - 14)
            batch.add(
                puff, paint, Pose(place), (1.3 * size * share, 1.3 * size * share, 6 + 0.62 * size * share), indices
            )
    bank = batch.attach_to(parent, _CLOUD_CELL)
    bank.hide(SUN)
    bank.set_bin("sea", 0)  # After the level, which hides most of it.
    bank.set_shader(stage.shader("cloud", "sky"))
