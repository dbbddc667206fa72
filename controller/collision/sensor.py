"""Looking at a world without moving through it: for cameras, feet and hands."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..geometry.pose import IDENTITY, Pose
from ..vec import Vec, length
from .queries import Collider, Contact, Queries
from .solid import Solid
from .world import World


class Hit(NamedTuple):
    """A point on a solid that a query found, in the world's coordinates."""

    distance: float
    point: Vec
    normal: Vec
    solid: Solid
    offset: Vec
    """Which copy of the solid was hit, in a repeating world."""


def hit_of(distance: float, contact: Contact, frame: Pose = IDENTITY) -> Hit:
    return Hit(
        distance, frame.rotate(contact.point), frame.rotate(contact.normal), contact.piece.solid, contact.piece.offset
    )


class Sensor:
    """Exact queries with a ray or a sphere. They see the world as it is now, with its moving solids and its copies.

    With `ignore`, such as a character's `solid`, that one is left out. With `filter`, so is each solid for which that
    returns False.
    """

    def __init__(
        self, world: World, ignore: Solid | None = None, filter: Callable[[Solid], bool] | None = None
    ) -> None:
        if not isinstance(world, World):
            raise TypeError(f"world must be a controller.World, and it is a {type(world).__name__}")
        self._own, self._held_at = Queries(world), -1
        self._own.ignore, self._own.filter = ignore, filter
        self.world, self.ignore, self.filter = world, ignore, filter

    def look_at(self, time: float) -> None:
        """Until the world's next step, see moving solids as they were at a time within the last tick.

        A frame that is drawn between two ticks needs this. It also lets the queries that follow share their work.
        """
        self._own.refresh(time)
        self._held_at = self._own.world.ticks

    @property
    def _queries(self) -> Queries:
        if self._held_at != self._own.world.ticks:
            self._own.refresh(self._own.world.now)
        return self._own

    def sweep(self, start: Vec, move: Vec, radius: float) -> Hit | None:
        """The first thing that a moving sphere meets, and how far it gets."""
        found = self._queries.sweep(start, move, Collider(0.0, 0.0, radius))
        return found and hit_of(found[0] * length(move), found[1])

    def ray(self, start: Vec, move: Vec) -> Hit | None:
        """The first surface on the line from `start` to `start + move`."""
        found = self._queries.ray(start, move)
        return found and hit_of(found[0] * length(move), found[1])

    def nearby(self, point: Vec, reach: float) -> list[Hit]:
        """The closest point of each piece within reach, nearest first. Inside one, the distance is negative.

        A fine mesh gives one hit for each of its few nearest surfaces, and not one for each triangle.
        """
        return [
            hit_of(contact.gap, contact) for contact in self._queries.contacts(point, Collider(0.0, 0.0, 0.0), reach)
        ]

    def pushed_out(self, point: Vec, radius: float) -> Vec | None:
        """The nearest place where a sphere is free, if it is no more than its own width away."""
        return self._queries.pushed_out(point, Collider(0.0, 0.0, radius), 2 * radius)
