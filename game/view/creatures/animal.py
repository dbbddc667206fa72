"""What every kind of creature has."""

from __future__ import annotations

from math import dist, sqrt
from random import Random
from typing import NamedTuple

from controller import Sensor
from controller.vec import Vec, Z, along, direction, heading_of, sub, turn_toward

from ...level.creatures import Creature
from ..geometry import Node
from ..modelling import Model
from ..palette import INK, WHITE

SIDES = (-1.0, 1.0)
_GROUND_SEARCH = 1.0  # Ground is looked for this far over and under a place.
_LEVEL_ENOUGH = 0.75  # the least Z of the normal of ground that it will stand on
_TRIES = 8
_TURN_RATE = 420.0  # degrees a second


class Visitor(NamedTuple):
    """The player, as a creature sees them."""

    feet: Vec
    speed: float
    bleated: bool  # just now, and within earshot


class Home(NamedTuple):
    """Where a group lives."""

    group: Creature
    sensor: Sensor
    rng: Random

    def ground_at(self, place: Vec, seen_from: Vec) -> Vec | None:
        """Fixed, level ground at a place, with no wall between it and another."""
        start = along(seen_from, Z, _GROUND_SEARCH / 2)
        if self.sensor.ray(start, sub(place, seen_from)):
            return None
        hit = self.sensor.ray(along(place, Z, _GROUND_SEARCH / 2), (0.0, 0.0, -1.5 * _GROUND_SEARCH))
        return hit.point if hit and hit.normal[2] > _LEVEL_ENOUGH and not hit.solid.moves else None

    def somewhere(self) -> Vec:
        """A place on the ground within the group's radius, or else the group's own position."""
        middle, rng = self.group.position, self.rng
        for _ in range(_TRIES if self.group.number > 1 else 0):
            place = along(middle, direction(rng.uniform(0, 360)), self.group.radius * sqrt(rng.random()))
            if ground := self.ground_at(place, middle):
                return ground
        return self.ground_at(middle, middle) or middle

    def room_at(self, place: Vec, most: float) -> float:
        """The distance to the nearest solid, up to a limit."""
        return max(0.0, next((hit.distance for hit in self.sensor.nearby(place, most)), most))


class Animal:
    def __init__(self, parent: Node, home: Home) -> None:
        self.node: Node = parent.attach_new_node(home.group.kind)
        self.home, self.rng = home, home.rng
        self.place = home.somewhere()
        self.heading = home.group.heading + home.rng.uniform(-70, 70) * (home.group.number > 1)
        self.clock = home.rng.uniform(0, 100)

    def update(self, visitor: Visitor, dt: float) -> str:
        """Returns the sound that it makes, if any."""
        raise NotImplementedError

    def turn_to(self, point: Vec, dt: float) -> None:
        if dist(point[:2], self.place[:2]) > 1e-4:
            self.heading = turn_toward(self.heading, heading_of(sub(point, self.place)), _TURN_RATE * dt)


def with_eyes(model: Model, place: Vec, size: float) -> Model:
    """`place` is the right eye's."""
    x, y, z = place
    for side in SIDES:
        model.blob(INK, (side * x, y, z), (size, size, 1.25 * size), inked=False)
        model.blob(WHITE, (side * (x + 0.3 * size), y + 0.6 * size, z + 0.5 * size), (0.36 * size,) * 3, inked=False)
    return model
