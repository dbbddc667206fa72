"""Keys, as they lie in the level."""

from __future__ import annotations

from itertools import pairwise
from math import cos, sin, tau

from controller.vec import Vec, lerp

from ...level.finish import Color
from ...level.model import Level
from ...sim.simulation import Simulation
from ..geometry import Node
from ..modelling import Model
from ..palette import GOLD, WHITE
from ..particles import GLINT, Particles
from ..stage import Stage
from .emblems import SYMBOLS, Emblem, emblems_of

_ANIMATED_WITHIN = 60.0
_GLINT_INTERVAL = 0.3
_BOW = 0.22  # the radius of the ring that a key is held by


def _polygon(corners: int, turn: float = 0.0, radius: float = 1.0) -> list[tuple[float, float]]:
    return [
        (radius * sin(tau * (n + turn) / corners), radius * cos(tau * (n + turn) / corners)) for n in range(corners + 1)
    ]


_BOWS = {
    "circle": [_polygon(12)],
    "triangle": [_polygon(3, radius=1.3)],
    "square": [_polygon(4, 0.5, 1.25)],
    "cross": [[(-1.0, 0.0), (1.0, 0.0)], [(0.0, -1.0), (0.0, 1.0)]],
    "moon": [_polygon(12)[5:]],
    "diamond": [_polygon(4, radius=1.15)],
}
"""The lines of a key's bow, which has the shape of its symbol."""


def _key(emblem: Emblem) -> Model:
    color: Color = emblem.color
    lines = _BOWS[SYMBOLS[emblem.symbol]]
    foot = min(z for line in lines for _, z in line) * _BOW + 0.25
    model = Model(nearness=2).tube(color, [(0, 0, foot), (0, 0, -0.47)], 0.05)
    model.blob(lerp(color, WHITE, 0.6), (0, 0, -0.09), (0.085, 0.085, 0.04))
    for z, reach in ((-0.43, 0.19), (-0.29, 0.15)):
        model.tube(color, [(0, 0, z), (reach, 0, z)], 0.045)
    for line in lines:
        for ends in pairwise(line):
            model.tube(color, [(_BOW * x, 0, 0.25 + _BOW * z) for x, z in ends], 0.058)
    return model


class Keys:
    def __init__(self, stage: Stage, level: Level, parent: Node, particles: Particles) -> None:
        root = parent.attach_new_node("keys")
        root.set_shader(stage.shader("figure"))
        for light in ("sun_color", "shade_color"):  # A key shines, so that it is found in the dark and under water.
            root.set_shader_input(light, (1.0, 1.0, 1.0), priority=2)
        emblems = emblems_of(level)
        self._level, self._dust, self._glinted = level, particles, 0.0
        self._keys = [(key, _key(emblems[key.switch]).on(root, key.position)) for key in level.keys]

    def update(self, eye: Vec, sim: Simulation) -> None:
        time, before = self._dust.clock, self._glinted
        self._glinted = time // _GLINT_INTERVAL
        for key, node in self._keys:
            x, y, z = place = self._level.nearest_copy(key.position, eye)
            if not sim.switches.lies_there(key):
                node.hide()
            elif node.is_hidden() or self._level.distance(place, eye) < _ANIMATED_WITHIN:
                node.show()
                node.set_pos_hpr(x, y, z + 0.09 * sin(2.4 * time), 110 * time % 360, 0, 14)
                if before != self._glinted:
                    self._dust.burst(place, 1, 1.5, GOLD, kind=GLINT)
