"""The debug view's drawings in the world."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from math import cos, sin, tau

from panda3d.core import LineSegs, TransparencyAttrib

from controller import InterpolatedBody, Mode, Sensor
from controller.vec import ZERO, Vec, X, Y, Z, add, along

from ..level.finish import Color, color_of
from ..sim.simulation import Simulation
from .geometry import Node
from .palette import WHITE, WIND
from .stage import SUN, Stage
from .switches.wires import draw_wires

MODE_COLORS: dict[str, Color] = {
    Mode.GROUND: color_of("#ffffff"),
    Mode.AIR: color_of("#2b6bff"),
    Mode.SLIDE: color_of("#ff2d2d"),
    Mode.CLIMB: color_of("#ffe600"),
    Mode.MANTLE: color_of("#ff40ff"),
    Mode.SWIM: color_of("#00a98f"),
    Mode.DASH: color_of("#ff8a00"),
    Mode.SKID: color_of("#9468e8"),
    Mode.CROUCH_SLIDE: color_of("#22d36b"),
}
_OTHER_MODE = color_of("#00e5ff")
_CONTACT, _PROBE = color_of("#ff00a0"), color_of("#141428")


def _unlit(stage: Stage) -> Node:
    node = stage.root.attach_new_node("overlay")
    node.set_shader(stage.shader("glow"))
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.hide(SUN)
    return node


class DebugView:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._root = stage, _unlit(stage)
        self._root.set_depth_test(False)
        self._root.set_bin("fixed", 5)
        self._trail: deque[tuple[Vec, str]] = deque(maxlen=360)
        self._lines = LineSegs()
        self._shown = False

    def update(self, body: InterpolatedBody, sim: Simulation, sensor: Sensor, shown: bool) -> None:
        if shown != self._shown:
            self._shown = shown
            self._stage.root.set_shader_input("debug_tint", 0.7 * shown)
            self._trail.clear()
        self._root.node().remove_all_children()
        if not shown:
            return
        if body.cut or body.shift != ZERO:
            self._trail = deque([] if body.cut else [(add(p, body.shift), mode) for p, mode in self._trail], 360)
        if not self._trail or self._trail[-1][0] != body.position:
            self._trail.append((body.position, body.mode))
        self._lines.move_to(*self._trail[0][0])
        for point, mode in self._trail:
            self._lines.set_color(*MODE_COLORS.get(mode, _OTHER_MODE))
            self._lines.draw_to(*point)
        self._draw_body(body, sim, sensor)
        draw_wires(self._root, sim, body.position, body.time)
        self._root.attach_new_node(self._lines.create())

    def _draw_body(self, body: InterpolatedBody, sim: Simulation, sensor: Sensor) -> None:
        feel, feet, color = sim.feel, body.position, MODE_COLORS.get(body.mode, _OTHER_MODE)
        climbing, chest = body.mode in (Mode.CLIMB, Mode.MANTLE), feel.climb.center_height
        radius = sim.hero.motor.collider.radius if climbing else feel.body.radius
        heights = (chest, chest) if climbing else (radius, sim.hero.height - radius)
        low, high = (along(feet, Z, height) for height in heights)
        for centre in (low, high):
            self._circle(color, centre, centre, X, Y, radius)
            for hit in sensor.nearby(centre, radius + 0.03):
                self._line(_CONTACT, (hit.point, along(hit.point, hit.normal, 0.7)))
                self._circle(_CONTACT, hit.point, hit.point, X, Y, 0.06)
        for across in (X, Y):
            self._circle(color, high, low, across, Z, radius)
        # The probes: how far up and down footing is looked for, and how far off a wall is grabbed.
        for height in (-feel.body.step_height, feel.body.step_height):
            self._circle(_PROBE, along(feet, Z, height), along(feet, Z, height), X, Y, feel.body.radius)
        self._line(_PROBE, (along(feet, Z, -feel.body.step_height), along(feet, Z, feel.body.step_height)))
        self._circle(_PROBE, along(feet, Z, chest), along(feet, Z, chest), X, Y, feel.climb.radius + feel.climb.reach)
        self._line(WIND, (low, along(low, sim.hero.velocity, 0.2)))
        self._line(WHITE, (feet, along(feet, body.normal, 1.0)))

    def _line(self, color: Color, points: Iterable[Vec]) -> None:
        self._lines.set_color(*color)
        for index, point in enumerate(points):
            (self._lines.draw_to if index else self._lines.move_to)(*point)

    def _circle(self, color: Color, upper: Vec, lower: Vec, a: Vec, b: Vec, radius: float) -> None:
        """Draw a circle, or with two different centres the outline of a capsule."""
        steps = [(upper, i) for i in range(11)] + [(lower, i) for i in range(10, 21)] + [(upper, 0)]
        self._line(
            color, (along(along(c, a, radius * cos(tau * i / 20)), b, radius * sin(tau * i / 20)) for c, i in steps)
        )
