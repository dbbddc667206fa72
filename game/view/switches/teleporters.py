"""Teleporters, each a whirl of one colour, with a ring of that colour where it leads."""

from __future__ import annotations

from controller import Sensor
from controller.easing import clamp
from controller.vec import Vec, Z, along

from ...level.finish import Color, color_of
from ...level.model import Level, Teleporter
from ...sim.simulation import Simulation
from ..geometry import Node, never_cull
from ..modelling import cards
from ..scene import Scene
from ..stage import Stage
from ..zones import see_through

_COLORS = tuple(map(color_of, ("#a06bff", "#ff9440", "#3fd98b", "#ff6bb5", "#4fb0ff")))
_SMALLEST, _LARGEST, _LARGEST_IN_A_BOX = 0.6, 4.0, 1.1  # a whirl's radius
_TARGET_RADIUS, _OVER_THE_GROUND = 0.8, 0.04
_SEARCH_FROM = 0.3  # The ground is looked for from this far over a marker, which may be set a little into it.


def teleporter_color(level: Level, teleporter: Teleporter) -> Color:
    return _COLORS[level.teleporters.index(teleporter) % len(_COLORS)]


class Teleporters:
    def __init__(self, stage: Stage, scene: Scene, sensor: Sensor) -> None:
        level, root = scene.level, see_through(scene.cell.attach_new_node("teleporters"))
        root.set_shader(stage.shader("vortex", REPEATS=scene.repeats))
        self._gated: list[tuple[Teleporter, Node]] = []
        for teleporter in level.teleporters:
            middle, radius = _whirl_of(teleporter, sensor)
            target = _ground_under(teleporter.target, sensor, _TARGET_RADIUS) or teleporter.target
            color = teleporter_color(level, teleporter)
            for place, size in ((middle, (radius, 0)), (along(target, Z, _OVER_THE_GROUND), (_TARGET_RADIUS, 1))):
                node = root.attach_new_node(cards(vertex=[(0, 0, 0)], paint=[color], size=[size]))
                node.set_pos(*place)
                never_cull(node)
                self._gated += [(teleporter, node)] * bool(teleporter.needs)
            scene.badges.hang(scene.cell, teleporter.needs, along(middle, Z, radius + 0.45))

    def update(self, sim: Simulation) -> None:
        for teleporter, node in self._gated:
            node.set_alpha_scale(all(name in sim.switches.on for name in teleporter.needs))


def _ground_under(place: Vec, sensor: Sensor, reach: float) -> Vec | None:
    hit = sensor.ray(along(place, Z, _SEARCH_FROM), (0.0, 0.0, -_SEARCH_FROM - reach))
    return hit.point if hit else None


def _whirl_of(teleporter: Teleporter, sensor: Sensor) -> tuple[Vec, float]:
    """Its middle and its radius. It is lifted clear of the ground."""
    if size := teleporter.size:
        radius = clamp(min(max(size[:2]), size[2]) / 2, _SMALLEST, _LARGEST_IN_A_BOX)
        middle = along(teleporter.position, Z, size[2] / 2)
    else:
        radius, middle = clamp(teleporter.radius, _SMALLEST, _LARGEST), teleporter.position
    ground = _ground_under(middle, sensor, radius)
    return along(ground, Z, radius) if ground else middle, radius
