"""Marmots and penguins."""

from __future__ import annotations

from functools import cache
from math import dist, sin

from controller.easing import Spring, ease
from controller.vec import along, flat, sub, toward, unit

from ...level.finish import color_of
from ..geometry import Node
from ..modelling import Model
from ..palette import INK, WHITE
from .animal import SIDES, Animal, Home, Visitor, with_eyes

_FUR, _BELLY, _EARTH = map(color_of, ("#b9814f", "#f2d7a6", "#8a6247"))
_COAT, _BILL = color_of("#3d4470"), color_of("#ffa53d")

_WATCHED_WITHIN, _TOO_NEAR = 12.0, 1.3  # metres from a marmot
_HIDING_PER_SPEED = 0.5  # It hides this many metres earlier for each m/s of the visitor's speed.
_HIDING_TIME = 1.6
_HIDDEN, _PEEKING = 0.02, 0.7  # how much of it is out of its burrow
_GREETED_WITHIN, _POLITE_GAP, _GREETING_GAP = 10.0, 1.5, 2.6  # metres from a penguin
_WADDLE_SPEED, _STRIDE = 0.9, 0.3
_LEASH = 1.5  # It goes this much further than its group's radius to meet a visitor.
_WAVE_TIME = 1.3


@cache
def _burrow() -> Model:
    mound = [(0.46, -0.2), (0.42, 0.0), (0.33, 0.08), (0.26, 0.09), (0.21, 0.04), (0, 0.04)]
    return Model(nearness=2).lathe([_EARTH, _EARTH, _EARTH, _EARTH, INK, INK], mound, inked=False)


@cache
def _marmot() -> Model:
    body = [(0, 0), (0.19, 0.02), (0.205, 0.16), (0.175, 0.36), (0.16, 0.5), (0.115, 0.61), (0, 0.65)]
    model = Model(nearness=2).lathe(_FUR, body).blob(_BELLY, (0, 0.135, 0.19), (0.125, 0.095, 0.15), inked=False)
    model.blob(_BELLY, (0, 0.125, 0.47), (0.09, 0.07, 0.06), inked=False)
    model.blob(INK, (0, 0.19, 0.495), (0.026, 0.016, 0.018), inked=False)
    model.blob(WHITE, (0, 0.18, 0.42), (0.024, 0.01, 0.032))
    for side in SIDES:
        model.blob(_EARTH, (side * 0.115, 0, 0.61), (0.04, 0.025, 0.04))
        model.tube(_EARTH, [(side * 0.13, 0.13, 0.35), (side * 0.06, 0.215, 0.3)], (0.035, 0.026))
    return with_eyes(model, (0.075, 0.122, 0.545), 0.02)


class Marmot(Animal):
    """It stands up to watch a visitor, whistles, and ducks into its burrow. A bleat brings it out."""

    def __init__(self, parent: Node, home: Home) -> None:
        super().__init__(parent, home)
        self.node.set_pos(*self.place)
        _burrow().on(self.node)
        self._body = _marmot().on(self.node)
        self._out, self._hiding, self._watching = Spring(16.0, 9.0, _PEEKING), 0.0, False

    def update(self, visitor: Visitor, dt: float) -> str:
        away, was_hiding = dist(visitor.feet, self.place), self._hiding > 0
        startled = away < _TOO_NEAR + _HIDING_PER_SPEED * visitor.speed
        self._hiding = _HIDING_TIME if startled else 0.0 if visitor.bleated else self._hiding - dt
        self._out.speed += 5 * visitor.bleated
        if watching := away < _WATCHED_WITHIN:
            self.turn_to(visitor.feet, dt)
        else:
            self.heading += 50 * dt * sin(0.8 * self.clock)
        out = max(_HIDDEN, self._out.update(_HIDDEN if self._hiding > 0 else 1.0 if watching else _PEEKING, dt))
        wide = min(1.0, 0.4 + out)
        self._body.set_hpr_scale(self.heading, 0, 5 * sin(2.2 * self.clock), wide, wide, out)
        whistles = visitor.bleated or (startled and not was_hiding) or (watching and not self._watching)
        self._watching = watching
        return "squeak" if whistles else ""


@cache
def _penguin() -> Model:
    body = [(0, 0.02), (0.16, 0.04), (0.215, 0.18), (0.195, 0.38), (0.165, 0.54), (0.11, 0.65), (0, 0.69)]
    model = Model(nearness=2).lathe(_COAT, body).blob(WHITE, (0, 0.085, 0.25), (0.165, 0.145, 0.2), inked=False)
    model.tube(_BILL, [(0, 0.15, 0.5), (0, 0.25, 0.485)], (0.04, 0.008), flat=0.7)
    model.tube(_COAT, [(0, -0.15, 0.1), (0, -0.27, 0.05)], (0.06, 0.02), flat=0.5)
    for side in SIDES:
        model.blob(WHITE, (side * 0.06, 0.095, 0.525), (0.07, 0.07, 0.085), inked=False)
        model.blob(_BILL, (side * 0.09, 0.11, 0.02), (0.06, 0.1, 0.025), (-side * 18, 0, 0))
    return with_eyes(model, (0.07, 0.152, 0.55), 0.019)


@cache
def _flipper() -> Model:
    return Model(nearness=2).blob(_COAT, (0, 0, -0.13), (0.025, 0.065, 0.16))


class Penguin(Animal):
    """It waddles up to a visitor and waves, and goes home when they have left."""

    def __init__(self, parent: Node, home: Home) -> None:
        super().__init__(parent, home)
        _penguin().on(self.node)
        self._flippers = [_flipper().on(self.node, (side * 0.185, 0, 0.43)) for side in SIDES]
        self._nest = self._next_step = self.place
        self._waddle = self._waving = self._think_in = 0.0
        self._greeted = False

    def update(self, visitor: Visitor, dt: float) -> str:
        away, clock = dist(visitor.feet, self.place), self.clock
        greets = visitor.bleated or (away < _GREETING_GAP and not self._greeted)
        self._greeted = away < (_GREETED_WITHIN if self._greeted else _GREETING_GAP)
        self._waving, self._think_in = _WAVE_TIME if greets else self._waving - dt, self._think_in - dt
        if self._think_in < 0:
            self._think_in = _STRIDE / _WADDLE_SPEED
            self._choose_step(visitor, away)
        walking = self.place != self._next_step
        if walking or away < _GREETED_WITHIN:
            self.turn_to(self._next_step if walking else visitor.feet, dt)
        self.place = toward(self.place, self._next_step, _WADDLE_SPEED * dt)
        self._waddle = ease(self._waddle, walking, 0.1, dt)
        waving, (x, y, z) = self._waving > 0, self.place
        rock = 13 * self._waddle * sin(12 * clock) + 2 * sin(1.5 * clock)
        self.node.set_pos_hpr(x, y, z + 0.12 * waving * abs(sin(7.25 * self._waving)), self.heading, 0, rock)
        spread = 85 + 35 * sin(20 * clock) if waving else 14 + 26 * self._waddle
        self._flippers[0].set_r(spread)
        self._flippers[1].set_r(-spread)
        return "honk" if greets else ""

    def _choose_step(self, visitor: Visitor, away: float) -> None:
        """Each keeps to its own side of the visitor, so that a group doesn't walk into one heap."""
        group, goal = self.home.group, self._nest
        if away < _GREETED_WITHIN:
            spread = along(unit(flat(sub(self._nest, visitor.feet))), sub(self._nest, group.position), 0.5)
            goal = toward(self._nest, along(visitor.feet, unit(spread), _POLITE_GAP), group.radius + _LEASH)
        way = flat(sub(goal, self.place))
        if dist(goal[:2], self.place[:2]) > _STRIDE:
            # It looks two strides ahead, to stop short of a wall or a drop.
            step, beyond = (self.home.ground_at(along(self.place, unit(way), n * _STRIDE), self.place) for n in (1, 2))
            if step and beyond and abs(beyond[2] - self.place[2]) < _STRIDE:
                self._next_step = step
