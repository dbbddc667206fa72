"""How switches and crumbling floors show their state. It all follows from the snapshot, so a rewind shows it too."""

from __future__ import annotations

from collections.abc import Callable
from math import sin
from typing import NamedTuple

from controller.easing import clamp, smooth
from controller.vec import Vec, add, lerp, scale, sub, vec

from ..level.finish import Crumble
from ..level.model import Part
from ..sim.parts import Crumbling
from ..sim.simulation import Simulation
from .geometry import Node

_FALL_TIME, _RETURN_TIME, _PRESS_TIME = 0.45, 0.18, 0.12
_SHAKE = 0.035
_LIT = (0.9, 2.15, 0.3)  # It multiplies a switch's violet, and turns it green.


class _Tile(NamedTuple):
    node: Node
    middle: Vec
    times: Crumble


class Reactions:
    def __init__(self, carrier: Callable[[Part], Node]) -> None:
        self._carrier = carrier
        self._tiles: dict[str, dict[Node, _Tile]] = {}
        self._plates: dict[str, dict[Node, Node]] = {}
        self._astir: set[str] = set()
        self._presses: dict[str, float] = {}

    def parent_of(self, part: Part) -> Node:
        """The node to draw a part under."""
        parent, finish = self._carrier(part), part.looks_like or part.finish
        if finish.crumble:
            tiles = self._tiles.setdefault(part.key, {})
            if parent not in tiles:
                tiles[parent] = _Tile(parent.attach_new_node("tile"), part.pose.origin, finish.crumble)
            parent = tiles[parent].node
        if finish.switch:
            plates = self._plates.setdefault(finish.switch.name, {})
            if parent not in plates:
                plates[parent] = parent.attach_new_node("switch")
            parent = plates[parent]
        return parent

    def update(self, time: float, sim: Simulation) -> None:
        for name, plates in self._plates.items():
            press = clamp((time - sim.switches.on[name]) / _PRESS_TIME) if name in sim.switches.on else 0.0
            if press != self._presses.get(name, 0.0):
                self._presses[name] = press
                for node in plates.values():
                    node.set_color_scale(*lerp((1.0, 1.0, 1.0), _LIT, press), 1)
        if self._tiles:
            crumbling = sim.reactive(Crumbling)
            for key in self._astir | crumbling.state.keys():
                for tile in self._tiles.get(key, {}).values():
                    age = max(0.0, time - crumbling.state.get(key, time))
                    _pose_tile(tile, age, shaking=key in crumbling.state, gone=key in crumbling.gone)
            self._astir = set(crumbling.state)


def _pose_tile(tile: _Tile, age: float, *, shaking: bool, gone: bool) -> None:
    """It shakes harder and harder, drops as it shrinks away, and grows again just before it is solid."""
    after, back = tile.times
    offset, size = (0.0, 0.0, 0.0), 1.0
    if gone:
        fallen = max(0.0, age - after)
        # While the body is in its way it stays small, since it isn't solid yet.
        growing = 0.7 * smooth((fallen - back) / _RETURN_TIME + 1)
        size = max(1 - smooth(fallen / _FALL_TIME), growing)
        offset = (0.0, 0.0, -(3 * fallen + 14 * fallen**2) if size > growing else 0.0)
    elif shaking:
        strength = _SHAKE * (0.35 + 0.65 * clamp(age / max(after, 1e-6)))
        offset = scale(vec(sin(rate * age) for rate in (61.0, 47.0, 0.0)), strength)
    (tile.node.show if size > 0.01 else tile.node.hide)()
    tile.node.set_scale(max(size, 0.01))
    tile.node.set_pos(*add(offset, sub(tile.middle, scale(tile.middle, size))))
