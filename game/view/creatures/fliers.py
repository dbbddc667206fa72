"""Birds and butterflies."""

from __future__ import annotations

from functools import cache
from math import cos, dist, sin

from controller.easing import clamp, fade, smooth
from controller.vec import Z, add, along, direction, lerp, sub, unit

from ...level.finish import Color, color_of
from ..geometry import Node
from ..modelling import Model
from ..palette import INK, WHITE
from .animal import SIDES, Animal, Home, Visitor, with_eyes

_BEAK = color_of("#ffb03a")
_FEATHERS = tuple(
    (color_of(back), color_of(breast))
    for back, breast in (("#5b8fe8", "#ffe9b8"), ("#a9754f", "#ff8f5a"), ("#f5c542", "#fff6d8"))
)
_WINGS = tuple(map(color_of, ("#ffa53d", "#7fd0ff", "#fff3a0", "#ff9ecb")))

_WARY, _TOO_NEAR, _ALL_CLEAR = 8.0, 1.6, 5.0  # metres from a bird
_FLIGHT_PER_SPEED = 0.45  # It flies off this many metres earlier for each m/s of the visitor's speed.
_TAKE_OFF_TIME, _LANDING_TIME, _SHORTEST_FLIGHT = 0.9, 2.2, 4.0
_CIRCLING_HEIGHT, _CIRCLING_RADIUS = 4.0, 3.0
_CURIOUS_WITHIN, _STILL = 7.0, 0.5  # A butterfly comes to a visitor who is this near, and slower than this.
_SHOOED_WITHIN = 2.5


@cache
def _bird(back: Color, breast: Color) -> Model:
    model = Model().blob(back, (0, -0.01, 0.14), (0.085, 0.12, 0.09), (0, 25, 0))
    model.blob(breast, (0, 0.025, 0.125), (0.07, 0.085, 0.075), inked=False).blob(back, (0, 0.07, 0.24), (0.07,) * 3)
    model.tube(_BEAK, [(0, 0.125, 0.235), (0, 0.18, 0.225)], (0.02, 0.004))
    model.tube(back, [(0, -0.09, 0.13), (0, -0.23, 0.19)], (0.03, 0.045), flat=0.3)
    for side in SIDES:
        model.tube(_BEAK, [(side * 0.03, 0.01, 0.0), (side * 0.03, 0, 0.07)], 0.008, inked=False)
    return with_eyes(model, (0.046, 0.112, 0.258), 0.013)


@cache
def _bird_wing(back: Color, side: float) -> Model:
    return Model().blob(lerp(back, INK, 0.25), (side * 0.1, 0, 0), (0.12, 0.06, 0.014))


class Bird(Animal):
    """It pecks about, eyes a visitor, and circles overhead until they have gone."""

    def __init__(self, parent: Node, home: Home) -> None:
        super().__init__(parent, home)
        back, breast = self.rng.choice(_FEATHERS)
        _bird(back, breast).on(self.node)
        self._wings = [_bird_wing(back, side).on(self.node, (side * 0.07, 0.03, 0.18)) for side in SIDES]
        self._perch, self._aloft, self._stay_up, self._wary = self.place, 0.0, 0.0, False
        ceiling = home.sensor.ray(along(self.place, Z, 0.3), (0.0, 0.0, 1.5 * _CIRCLING_HEIGHT))
        self._sky = along(
            self.place, Z, ceiling.distance / 1.5 if ceiling else self.rng.uniform(0.8, 1.2) * _CIRCLING_HEIGHT
        )
        self._circle = 0.8 * home.room_at(self._sky, _CIRCLING_RADIUS)
        self._flap(0.0, 0.0)

    def update(self, visitor: Visitor, dt: float) -> str:
        away, call, clock = dist(visitor.feet, self._perch), "", self.clock
        if visitor.bleated or away < (
            _ALL_CLEAR if self._stay_up > 0 else _TOO_NEAR + _FLIGHT_PER_SPEED * visitor.speed
        ):
            call, self._stay_up = "" if self._aloft else "flutter", _SHORTEST_FLIGHT
        elif away < _WARY and not self._wary:
            call = "chirp"
        self._wary, self._stay_up = away < _WARY, self._stay_up - dt
        was_aloft = self._aloft
        self._aloft = clamp(was_aloft + (dt / _TAKE_OFF_TIME if self._stay_up > 0 else -dt / _LANDING_TIME))
        if was_aloft or self._aloft:
            place = lerp(self._perch, along(self._sky, direction(80 * clock), self._circle), smooth(self._aloft))
            self.turn_to(place, 2 * dt)
            self.place, hop, pitch = place, 0.0, -18 * self._aloft
            self._flap(clamp(8 * self._aloft), 50 * sin(30 * clock))
        elif self._wary:
            self.turn_to(visitor.feet, dt)
            hop, pitch = 0.07 * max(0.0, sin(11 * clock)) * (clock % 1.7 < 0.55), 8.0
        else:
            self.heading += 160 * dt * sin(clock) * (clock % 2.3 > 1.9)
            hop, pitch = 0.0, -55 * max(0.0, sin(13 * clock)) * (clock % 2.3 < 1)
        x, y, z = self.place
        self.node.set_pos_hpr(x, y, z + hop, self.heading, pitch, 0)
        return call

    def _flap(self, spread: float, beat: float) -> None:
        for side, wing in zip(SIDES, self._wings, strict=True):
            wing.set_hpr(-side * 78 * (1 - spread), 60 * (spread - 1), side * (beat * spread + 10))


@cache
def _butterfly_wing(color: Color, side: float) -> Model:
    model = Model().blob(color, (side * 0.065, 0.035, 0), (0.07, 0.048, 0.004), (side * 28, 0, 0))
    model.blob(color, (side * 0.045, -0.035, 0), (0.048, 0.036, 0.004), (-side * 30, 0, 0))
    model.blob(WHITE, (side * 0.088, 0.05, 0), (0.016, 0.016, 0.006), inked=False)
    return model.tube(INK, [(0, -0.04, 0), (0, 0.045, 0)], 0.009, inked=False)


class Butterfly(Animal):
    """It flits about, dances round a visitor who keeps still, and is blown aside by one who runs."""

    def __init__(self, parent: Node, home: Home) -> None:
        super().__init__(parent, home)
        color = self.rng.choice(_WINGS)
        self._wings = [_butterfly_wing(color, side).on(self.node) for side in SIDES]
        self._flower = self._middle = self.place = along(self.place, Z, 0.8)

    def update(self, visitor: Visitor, dt: float) -> str:
        clock, chest = self.clock, along(visitor.feet, Z, 0.9)
        goal, seconds = self._flower, 1.5
        if dist(chest, self._middle) < _SHOOED_WITHIN and (visitor.bleated or visitor.speed > 4 * _STILL):
            goal, seconds = along(along(self._middle, unit(sub(self.place, chest)), 1.5), Z, 2.0), 0.3
        elif visitor.speed < _STILL and dist(chest, self._flower) < _CURIOUS_WITHIN:
            goal = chest
        self._middle = lerp(goal, self._middle, fade(seconds, dt))
        radius = 0.95 + 0.25 * sin(0.9 * clock)
        flit = (radius * cos(1.3 * clock), radius * sin(1.3 * clock), 0.25 * sin(2.1 * clock) + 0.05 * sin(9 * clock))
        self.place = add(self._middle, flit)
        self.node.set_pos_hpr(*self.place, 74.5 * clock % 360, 25, 0)
        beat = 28 + 45 * sin(22 * clock)
        self._wings[0].set_r(beat)
        self._wings[1].set_r(-beat)
        return ""
