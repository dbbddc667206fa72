"""Drawing a level's water."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from panda3d.core import SamplerState, Texture

from ...level.arrays import Array, turned
from ...level.finish import Color, Finish, color_of
from ...level.model import Level, Part
from ...level.tessellate import mesh_skin
from ..geometry import Node, as_bytes
from ..modelling import geom_node
from ..palette import DANGER
from ..stage import Stage
from ..zones import Carrier, see_through
from .faces import outer_faces
from .shores import NO_SHORE, Shore, Shores

WATER = color_of("#1ba3e8")
_SHORE_TEXELS = 400_000  # for all of a level's surfaces together
_LEVEL = 0.002  # A face whose corners' heights differ by less than this is level.
_FASTEST_FLOW = 8.0  # A pattern that went faster would seem to go backward.
_WAVE_TEXELS = 128


def color_of_water(finish: Finish) -> Color:
    return finish.color if finish.color != Finish().color else DANGER if finish.deadly else WATER


def draw_water(stage: Stage, level: Level, carrier: Carrier, repeats: int) -> None:
    """Level faces are drawn together with the others at their height, since they share a map of the shore."""
    parts = [part for part in level.parts if part.finish.water and part.finish.visible]
    if not parts:
        return
    groups: dict[tuple[Node, float | None], list[tuple[Part, Array]]] = defaultdict(list)
    for part, triangles in outer_faces(parts, level.wrap):
        heights = triangles[:, 0, 2].round(2)
        on_top = (np.ptp(triangles[..., 2], axis=1) < _LEVEL) & (heights > part.bounds[1][2] - 0.02) & (not part.motion)
        for height, faces in ((round(part.bounds[1][2], 2), triangles[on_top]), (None, triangles[~on_top])):
            if len(faces):
                groups[carrier(part), height].append((part, faces))
    shores, tops = Shores(level.parts), sum(height is not None for _, height in groups)
    for (parent, height), pieces in groups.items():
        surface = np.concatenate([faces for _, faces in pieces])
        shore = NO_SHORE if height is None else shores.of(surface, _SHORE_TEXELS / tops)
        node = see_through(_attach(parent, pieces))
        node.set_shader(stage.shader("water", REPEATS=repeats))
        node.set_shader_inputs(waves=stage.filtered(_wave_texture()), shore=_shore_texture(shore), submerged=0.0)
        node.set_shader_input("shore_area", (*shore.low.tolist(), *(1 / shore.size).tolist()))
        node.set_depth_offset(-1)  # Where a face lies on a pool's wall or floor, the wall is seen.
        node.set_bin("transparent", 0)


def _attach(parent: Node, pieces: Sequence[tuple[Part, Array]]) -> Node:
    rows = []
    for part, faces in pieces:
        current = turned(np.array(part.finish.current), part.pose[1:])
        current *= min(1.0, _FASTEST_FLOW / max(float(np.linalg.norm(current)), 1e-9))
        skin = mesh_skin(faces)
        flow = mesh_skin(faces + current).uvs - skin.uvs
        paint = np.broadcast_to(color_of_water(part.finish), faces.shape)
        rows.append(np.concatenate([faces, skin.normals, paint, skin.uvs, flow], -1).reshape(-1, 13))
    columns = dict(
        zip(("vertex", "normal", "paint", "drift"), np.split(np.concatenate(rows), (3, 6, 9), 1), strict=True)
    )
    node: Node = parent.attach_new_node(geom_node(columns, np.arange(len(columns["vertex"]))))
    return node


def _shore_texture(shore: Shore) -> Texture:
    texture = Texture("shore")
    rows, columns = shore.distances.shape
    texture.setup_2d_texture(columns, rows, Texture.T_unsigned_byte, Texture.F_red)
    texture.set_ram_image(as_bytes(shore.distances).tobytes())
    texture.set_wrap_u(SamplerState.WM_clamp)
    texture.set_wrap_v(SamplerState.WM_clamp)
    return texture


@cache
def _wave_texture() -> Texture:
    """Each channel has swells of about one size. Fading from one to the next makes the crests wander."""
    frequencies = np.hypot(*np.meshgrid(*[np.fft.fftfreq(_WAVE_TEXELS, 1 / _WAVE_TEXELS)] * 2))
    noise = np.fft.fft2(np.random.default_rng(5).normal(size=(4, _WAVE_TEXELS, _WAVE_TEXELS)))
    swells = np.fft.ifft2(noise * np.exp(-(((frequencies - 6) / 2.5) ** 2))).real
    texture = Texture("waves")
    texture.setup_2d_texture(_WAVE_TEXELS, _WAVE_TEXELS, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(as_bytes(0.5 + np.moveaxis(swells, 0, -1) / (6 * swells.std())).tobytes())
    return texture
