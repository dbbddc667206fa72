"""Fish."""

from __future__ import annotations

from functools import cache
from math import copysign, degrees, dist, sin

from controller.easing import ease
from controller.vec import Z, along, direction, dot, scale, sub

from ...level.finish import Color, color_of
from ..geometry import Node
from ..modelling import Model
from ..palette import WHITE
from .animal import Animal, Home, Visitor, with_eyes

_SCALES = tuple(map(color_of, ("#ff8a3d", "#ffcf4a", "#ff6b6b")))
_CRUISING, _DARTING = 0.6, 4.5  # m/s
_TOO_NEAR = 2.8
_TIGHTEST_CIRCLE = 0.3


@cache
def _fish(color: Color) -> Model:
    path, radii = [(0, y, 0) for y in (-0.17, -0.07, 0.0, 0.05, 0.12)], (0.015, 0.048, 0.06, 0.06, 0.042)
    model = Model().tube([color, color, WHITE, color], path, radii, flat=1.45)
    model.blob(color, (0, -0.02, 0.09), (0.008, 0.06, 0.04), (0, -20, 0))
    for up in (-1, 1):
        model.blob(color, (0, -0.23, up * 0.04), (0.01, 0.075, 0.034), (0, -up * 38, 0))
    return with_eyes(model, (0.04, 0.115, 0.02), 0.014)


class Fish(Animal):
    """It swims round with its school, and darts away from a visitor."""

    def __init__(self, parent: Node, home: Home) -> None:
        super().__init__(parent, home)
        _fish(self.rng.choice(_SCALES)).on(self.node)
        self._middle = along(home.group.position, Z, self.rng.uniform(-0.2, 0.2))
        ways = (home.sensor.ray(self._middle, scale(direction(45 * n), home.group.radius)) for n in range(8))
        room = min((hit.distance - _TIGHTEST_CIRCLE for hit in ways if hit), default=home.group.radius)
        self._radius = max(_TIGHTEST_CIRCLE, room * self.rng.uniform(0.5, 1.0))
        self._angle, self._speed, self._darting = self.rng.uniform(0, 150), _CRUISING, False
        self.place = along(self._middle, direction(self._angle), self._radius)

    def update(self, visitor: Visitor, dt: float) -> str:
        threat = along(visitor.feet, Z, 0.8)
        darting = visitor.bleated or dist(threat, self.place) < _TOO_NEAR
        startled, self._darting = darting and not self._darting, darting
        if startled:  # It goes on round its circle, whichever way leads away.
            self._speed = copysign(_DARTING, dot(direction(self._angle + 90), sub(self.place, threat)))
        self._speed = ease(self._speed, copysign(_DARTING / 2 if darting else _CRUISING, self._speed), 0.6, dt)
        self._angle += degrees(self._speed * dt / self._radius)
        self.clock += 2 * abs(self._speed) * dt
        place = along(along(self._middle, direction(self._angle), self._radius), Z, 0.06 * sin(0.4 * self.clock))
        self.turn_to(place, 3 * dt)
        self.place = place
        self.node.set_pos_hpr(*place, self.heading + 13 * sin(4 * self.clock), 0, 0)
        return "plop" if startled else ""
