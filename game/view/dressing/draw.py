"""Building each decor's model, placing its copies, and gathering them by how they are drawn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from math import radians, tau
from typing import NamedTuple

import numpy as np
from panda3d.core import TransparencyAttrib

from controller import Pose
from controller.vec import scale, vec

from ...level.arrays import Array, posed
from ...level.decor import Decor
from ...level.finish import color_of
from ...level.model import Level
from ..geometry import AttachNear, Node, Rows, node_of
from ..grain import FALLING_WATER, WAVES
from ..patterns import grain_texture
from ..shading import Glow
from ..stage import SUN, Stage
from . import cloth, landmarks, lights, plants, weather
from .kit import LIT, Kit, Layer
from .scatter import Ground

KINDS = plants.KINDS | cloth.KINDS | lights.KINDS | landmarks.KINDS | weather.KINDS
MOST_TRIANGLES = 300_000
"""Decor past this is left out, from the last table back."""
_SMALL_SEEN_WITHIN = 32.0
_REPEATED_SEEN_WITHIN = 55.0  # Each triangle of a repeating level is drawn for every copy in view.
_CELL = 48.0
_VARIANTS = 3  # of a wild kind
_WILD_SIZES = (0.75, 1.25)
_GUST_LENGTH = 14.0  # A gust passes from one plant to the next, at a cycle in this many metres.


class Dressing(NamedTuple):
    pieces: dict[Layer, Rows]
    glows: list[Glow]

    @property
    def seas(self) -> list[Array]:
        return [
            rows["vertex"].reshape(-1, 3, 3).astype(float) for layer, rows in self.pieces.items() if layer is Layer.SEA
        ]


def dress(level: Level) -> Dressing:
    ground, room = Ground(level), 3 * MOST_TRIANGLES
    pieces: dict[Layer, list[Rows]] = defaultdict(list)
    glows: list[Glow] = []
    for number, decor in enumerate(level.decor):
        rng = np.random.default_rng(number)
        for kit, places in _models(decor, ground, rng) if room > 0 else ():
            each = sum(len(rows) for _, rows in kit.pieces)
            copies = _Copies.of(decor, places[: max(0, room) // each], rng)
            room -= each * len(places)
            for layer in dict.fromkeys(layer for layer, _ in kit.pieces):
                model = np.concatenate([rows for own, rows in kit.pieces if own is layer])
                pieces[layer].append(copies.placed(model, lit=layer in LIT))
            for glow in kit.glows:
                centres = copies.turned(np.array([glow.position]))[:, 0] + copies.places
                glows += [Glow(vec(centre), glow.reach * decor.size, glow.color) for centre in centres]
    return Dressing({layer: np.concatenate(rows) for layer, rows in pieces.items()}, glows)


def _models(decor: Decor, ground: Ground, rng: np.random.Generator) -> Iterator[tuple[Kit, Array]]:
    """Each variant of the model, and where its copies go."""
    kind = KINDS[decor.kind]
    places = posed(np.array(decor.places), Pose.at(decor.position, (decor.heading, 0.0, 0.0)))
    if decor.on:
        places = ground.scatter(decor.on, decor.copies, places, decor.radius, rng)
    variants = min(len(places), _VARIANTS if kind.wild else 1)
    for variant in range(variants):
        color = decor.color or color_of(kind.color)
        kit = Kit(color, scale(decor.span, 1 / decor.size), kind.layer, int(rng.integers(1 << 30)))
        kind.build(kit)
        yield kit, places[variant::variants]


class _Copies(NamedTuple):
    places: Array
    axes: Array  # of each, scaled
    size: float

    @classmethod
    def of(cls, decor: Decor, places: Array, rng: np.random.Generator) -> _Copies:
        wild, count = KINDS[decor.kind].wild, len(places)
        turns = rng.uniform(0, tau, count) if wild else np.full(count, radians(decor.heading))
        sizes = decor.size * (rng.uniform(*_WILD_SIZES, count) if wild and count > 1 else np.ones(count))
        c, s, zero = sizes * np.cos(turns), sizes * np.sin(turns), 0 * sizes
        return cls(places, np.array([(c, s, zero), (-s, c, zero), (zero, zero, sizes)]).transpose(2, 0, 1), decor.size)

    def turned(self, vectors: Array) -> Array:
        return np.asarray(np.einsum("vj,cjk->cvk", vectors, self.axes))

    def placed(self, model: Rows, *, lit: bool) -> Rows:
        rows, places = np.tile(model, (len(self.places), 1)), self.places[:, None]
        rows["vertex"] = self.turned(model["vertex"]) + places
        rows["normal"] = self.turned(model["normal"]) if lit else model["normal"] * self.size
        for column in ("swing", "swing_too"):
            rows[column][..., :3] = self.turned(model[column][:, :3])
        rows["swing_too"][..., 3] -= tau / _GUST_LENGTH * places.sum(2) % tau
        if lit:
            rows["root"][..., :3] = self.turned(model["root"][:, :3]) + places
        return rows.ravel()


def draw_dressing(stage: Stage, dressing: Dressing, parent: Node, attach_near: AttachNear, repeats: int) -> None:
    for layer, rows in dressing.pieces.items():
        reach = _REPEATED_SEEN_WITHIN if repeats and layer in LIT else 0
        reach = _SMALL_SEEN_WITHIN * stage.detail if layer is Layer.SMALL else reach
        if reach:
            node = attach_near(parent, rows, reach)
        else:
            node = parent.attach_new_node(node_of(rows, cell=0.0 if repeats else _CELL))
        node.set_two_sided(layer not in (Layer.SOLID, Layer.AIRY))
        if layer is not Layer.SOLID:
            node.hide(SUN)
        if layer in (Layer.FALL, Layer.SEA):
            node.set_shader(stage.shader("flow", REPEATS=repeats, FALLING=layer is Layer.FALL))
            node.set_shader_input(
                "grains", stage.filtered(grain_texture([FALLING_WATER if layer is Layer.FALL else WAVES]))
            )
        else:
            node.set_shader(stage.shader("decor", REPEATS=repeats, LIGHT=layer is Layer.LIGHT))
            node.set_shader_input("seen_within", reach or 1e9)
        if layer is Layer.SEA:
            node.set_bin("sea", 0)
        if layer is Layer.LIGHT:
            node.set_transparency(TransparencyAttrib.M_alpha)
            node.set_depth_write(False)
