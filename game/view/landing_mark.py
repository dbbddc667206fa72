"""The target on the ground where a long fall will end."""

from __future__ import annotations

from math import cos, dist, sin, tau

import numpy as np
from panda3d.core import TransparencyAttrib

from controller import Landing, Pose
from controller.easing import ease
from controller.vec import Vec, X, along, cross, unit

from ..level.model import Part
from ..level.tessellate import Skin, mesh_skin
from .geometry import Batch, matrix_of
from .palette import DANGER, GOLD, INK, WHITE, flat_paint
from .stage import SUN, Stage

_LEAST_RADIUS = 0.9
_APPARENT_RADIUS = 0.055  # From far off, it keeps this radius for each metre from the eye.
_CLOSING_SPEED = 1.3  # The outer ring closes on the inner one by this many radii a second, and meets it on landing.


def _ring(inner: float, outer: float) -> Skin:
    ways = np.array([(cos(tau * i / 32), sin(tau * i / 32), 0.0) for i in range(33)])
    a, b, c, d = inner * ways[:-1], outer * ways[:-1], outer * ways[1:], inner * ways[1:]
    return mesh_skin(np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)]))


class LandingMark:
    def __init__(self, stage: Stage) -> None:
        self._root = root = stage.root.attach_new_node("landing mark")
        root.set_shader(stage.shader("glow"))
        root.set_transparency(TransparencyAttrib.M_alpha)
        root.set_depth_write(False)
        root.set_two_sided(True)
        root.hide(SUN)
        target, closing = Batch(), Batch()
        for inner, outer, color in ((0.62, 0.7, INK), (0.7, 0.92, WHITE), (0.92, 1.0, INK), (0.01, 0.2, WHITE)):
            target.add(_ring(inner, outer), flat_paint(color, 1.0))
        closing.add(_ring(0.94, 1.0), flat_paint(WHITE, 1.0))
        target.attach_to(root)
        self._closing = closing.attach_to(root)
        self._opacity = 0.0
        root.hide()

    def update(self, landing: Landing | None, eye: Vec, dt: float) -> None:
        if not landing:
            if self._opacity:
                self._opacity = 0.0
                self._root.hide()
            return
        self._opacity = max(0.01, ease(self._opacity, 1.0, 0.1, dt))
        radius, up = max(_LEAST_RADIUS, _APPARENT_RADIUS * dist(eye, landing.point)), landing.normal
        side = unit(cross(up, X)) if abs(up[0]) < 0.9 else unit(cross(up, (0.0, 1.0, 0.0)))
        part = landing.solid.owner
        self._root.show()
        self._root.set_mat(matrix_of(Pose(along(landing.point, up, 0.08 * radius), cross(side, up), side, up)))
        self._root.set_scale(radius)
        self._root.set_color_scale(*(DANGER if isinstance(part, Part) and part.finish.deadly else GOLD), self._opacity)
        self._closing.set_scale(1 + _CLOSING_SPEED * min(1.0, landing.seconds))
