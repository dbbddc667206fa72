"""The mark on screen that leads to the next gate or flag."""

from __future__ import annotations

from math import atan2, degrees, hypot, sin
from typing import NamedTuple

from panda3d.core import TextNode

from controller.easing import clamp
from controller.vec import Vec

from ..view.geometry import Node
from .canvas import ACCENT, DARK, Canvas, Screen

_SIDE, _TOP, _BOTTOM = 96, 156, 140  # the margins that it keeps, clear of the rest of the HUD
_HEIGHT, _TIP = 28, 18
_ARRIVED, _FADE = 3.0, 2.0  # It fades out over so many metres, and is gone this near.


class Sighting(NamedTuple):
    label: str
    distance: float  # from the player
    place: Vec  # in the camera's axes: right, ahead and up
    slopes: tuple[float, float]  # the tangents of half the picture's angles, across and up


class Pointer:
    """A label over its place. While that is out of view, it waits at the picture's edge and points to it."""

    def __init__(self, parent: Node) -> None:
        self._canvas, self._drawn = Canvas(parent), ("", Screen(0, 0))
        self._parts: tuple[Node, Node, TextNode] | None = None
        self._width, self._metres, self._clock = 0.0, -1, 0.0

    def update(self, screen: Screen, sighting: Sighting | None, dt: float) -> None:
        canvas = self._canvas
        canvas.show(sighting is not None)
        if not sighting:
            return
        if not self._parts or (sighting.label, screen) != self._drawn:
            self._parts = self._draw(screen, sighting.label)
        (whole, tip, words), (right, ahead, up), distance = self._parts, sighting.place, sighting.distance
        if round(distance) != self._metres:
            self._metres = round(distance)
            words.set_wtext(f"{sighting.label}  {self._metres} m")
        # What is behind the camera is treated as far out to that side.
        half_x, half_y, depth = canvas.width / 2, canvas.height / 2, max(ahead, 1e-3)
        x, y = half_x * right / (depth * sighting.slopes[0]), -half_y * up / (depth * sighting.slopes[1])
        out = max(abs(x) / (half_x - _SIDE), -y / (half_y - _TOP), y / (half_y - _BOTTOM), 1e-9)
        self._clock += dt
        if out > 1 or ahead <= 0:
            x, y = x / out, y / out
            way = (x / hypot(x, y), y / hypot(x, y)) if x or y else (0.0, 1.0)
        else:
            way, y = (0.0, 1.0), y - _HEIGHT + 3 * sin(4 * self._clock)
        reach = min(self._width / 2 / max(abs(way[0]), 1e-6), _HEIGHT / 2 / max(abs(way[1]), 1e-6)) + 2
        whole.set_pos(round((half_x + x) * canvas.zoom), 0, -round((half_y + y) * canvas.zoom))
        whole.set_alpha_scale(clamp((distance - _ARRIVED) / _FADE))
        tip.set_pos_hpr(
            way[0] * reach * canvas.zoom, 0, -way[1] * reach * canvas.zoom, 0, 0, degrees(atan2(way[1], way[0]))
        )

    def _draw(self, screen: Screen, label: str) -> tuple[Node, Node, TextNode]:
        canvas, self._drawn, self._metres = self._canvas, (label, screen), -1
        canvas.clear(screen)
        width = self._width = canvas.measure(f"{label}  88 m", 16, heavy=True)[0] + 24
        with canvas.group() as whole:
            with canvas.group() as tip:
                for size, tint in ((_TIP + 5, DARK), (_TIP, ACCENT)):
                    canvas.diamond(0, 0, size, tint)
            # The rim is equally wide all round only if the sizes are whole pixels.
            x, y, rim = (round(k * canvas.zoom) / canvas.zoom for k in (width / 2, _HEIGHT / 2, 2))
            for more, tint in ((rim, DARK), (0, ACCENT)):
                canvas.box(-x - more, -y - more, 2 * (x + more), 2 * (y + more), tint, 10 + more)
            words = canvas.changing_text(0, 0, 16, DARK, "center", heavy=True)
        return whole, tip, words
