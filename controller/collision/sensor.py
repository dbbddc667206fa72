"""Looking at a world without moving through it: for cameras, feet and hands."""

from __future__ import annotations

from typing import NamedTuple

from ..vec import Vec, length
from .queries import Collider, Contact, Queries
from .solid import Solid
from .world import World


class Hit(NamedTuple):
    distance: float
    point: Vec
    normal: Vec
    solid: Solid
    offset: Vec
    """Which copy of the solid was hit, in a repeating world."""


def _hit(distance: float, contact: Contact) -> Hit:
    return Hit(distance, contact.point, contact.normal, contact.piece.solid, contact.piece.offset)


class Sensor:
    """Exact queries with a sphere. They see moving solids and the copies of a repeating world."""

    def __init__(self, world: World, ignore: Solid | None = None) -> None:
        self._queries = Queries(world)
        self._queries.ignore = ignore

    def look_at(self, time: float) -> None:
        """See moving solids as they are at `time`. Call it each frame, before any query."""
        self._queries.refresh(time)

    def sweep(self, start: Vec, move: Vec, radius: float) -> Hit | None:
        """The first thing that a moving sphere meets, and how far it gets."""
        found = self._queries.sweep(start, move, Collider(0.0, 0.0, radius))
        return found and _hit(found[0] * length(move), found[1])

    def ray(self, start: Vec, move: Vec) -> Hit | None:
        """The first surface on the line from `start` to `start + move`."""
        found = self._queries.ray(start, move)
        return found and _hit(found[0] * length(move), found[1])

    def nearby(self, point: Vec, reach: float) -> list[Hit]:
        """The closest point of each piece within reach, nearest first. Inside one, the distance is negative.

        A fine mesh gives one hit for each of its few nearest surfaces, and not one for each triangle.
        """
        return [_hit(contact.gap, contact) for contact in self._queries.contacts(point, Collider(0.0, 0.0, 0.0), reach)]

    def pushed_out(self, point: Vec, radius: float) -> Vec | None:
        """The nearest place where a sphere is free, if it is no more than its own width away."""
        return self._queries.pushed_out(point, Collider(0.0, 0.0, radius), 2 * radius)
