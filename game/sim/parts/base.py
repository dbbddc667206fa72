"""What the simulation asks of each kind of reactive part."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from controller import Character, Sensor, World
from controller.vec import Vec, Z, along

from ...level.model import Level, Part
from ...level.motion import Thrown

Keyed = Mapping[str, float]
"""One kind's state: a number, usually a time, for each part that isn't as the level file has it."""
PartStates = Mapping[str, Keyed]
"""By the kind's name. A kind with nothing to keep is left out."""

_UNDERFOOT_GAP = 0.03
_UNDERFOOT_NORMAL_Z = 0.9


class Tick:
    """What a reactive part may read and change. The simulation keeps one, and brings it up to date in each tick."""

    def __init__(self, world: World, hero: Character, thrown: dict[str, float]) -> None:
        """`thrown` is the dictionary that the world's moving solids read."""
        self.world, self.hero, self.thrown = world, hero, thrown
        self.start: Vec = hero.position
        """Where the feet were before the body moved, on the same side of a wrap as they are now."""
        self.events: list[str] = []
        self.places: dict[str, Vec] = {}
        """Where each event of a part last happened."""
        self._sensor = Sensor(world, hero.solid)

    def report(self, event: str, part: object) -> None:
        self.events.append(event)
        if isinstance(part, Part):
            self.places[event] = part.pose_at(self.world.time, self.thrown).origin

    def throw(self, thrown: Thrown) -> None:
        """Replace the times at which the switches were thrown."""
        self.thrown.clear()
        self.thrown.update(thrown)
        self.world.forget_poses()

    def underfoot(self) -> list[Part]:
        """The switches and crumbling parts that are stood on. Being flush with the floor that bears the body counts."""
        hero = self.hero
        if not hero.motor.grounded and "bounce" not in self.events:
            return []
        solids = [s for s in hero.touching(_UNDERFOOT_GAP) if isinstance(s.owner, Part) and _feels_weight(s.owner)]
        if any(solid is not hero.support for solid in solids):
            radius = hero.settings.body.radius
            self._sensor.look_at(self.world.time)
            hits = self._sensor.nearby(along(hero.position, Z, radius), radius + _UNDERFOOT_GAP)
            below = {hit.solid for hit in hits if hit.normal[2] > _UNDERFOOT_NORMAL_Z}
            solids = [solid for solid in solids if solid is hero.support or solid in below]
        return [solid.owner for solid in solids if isinstance(solid.owner, Part)]


def _feels_weight(part: Part) -> bool:
    return bool(part.finish.switch or part.finish.crumble)


class Reactive:
    """All the parts of one kind in a level. Whatever it remembers between ticks is in `state`."""

    name: ClassVar[str]

    def __init__(self, level: Level, tick: Tick) -> None:
        self.level, self.tick = level, tick
        self.parts = [part for part in level.parts if self.applies_to(part)]
        self.state: Keyed = {}
        """It is replaced and never changed in place, so that snapshots can share it."""

    @staticmethod
    def applies_to(part: Part) -> bool:
        raise NotImplementedError

    def before_move(self) -> None:
        """The world has been stepped, and the body is about to be."""

    def after_move(self) -> None:
        """The body has been stepped."""

    def on_checkpoint(self, position: Vec) -> None:
        """The player will respawn here from now on."""

    def on_respawn(self) -> None:
        """Put back whatever the player needs to go on from the checkpoint."""

    def restore(self, state: Keyed) -> None:
        """A snapshot of another version of the level may have keys that are gone. Drop those."""
