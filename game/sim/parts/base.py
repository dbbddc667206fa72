"""What the simulation asks of each kind of reactive part."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from math import inf
from typing import Any, ClassVar, cast

from controller import Character, Sensor, Solid, World
from controller.vec import Vec

from ...config.schema import Feel
from ...level.model import Level, Part, Wired
from ...level.motion import Run, Runs
from ..outlook import Cause, Fact, Facts, Fate, Influence

Keyed = Mapping[str, float]
"""A kind's state as an input file holds it: numbers, mostly times, by name."""
PartStates = Mapping[str, Any]
"""Each kind's state, by its name. A kind with nothing to keep is left out."""


class Tick:
    """What a reactive part may read and change. The simulation keeps one, and brings it up to date in each tick."""

    def __init__(self, world: World, hero: Character, runs: dict[str, Run]) -> None:
        """`runs` is the dictionary that the world's moving solids read."""
        self.world, self.hero, self.runs = world, hero, runs
        self.start = self.end = hero.position
        """Where the feet were before and after the body moved, both on the same side of a wrap."""
        self.events: list[str] = []
        self.places: dict[str, Vec | None] = {}
        """Where each event of a part or a marker last happened."""
        self._sensor = Sensor(world, hero.solid)

    @property
    def dt(self) -> float:
        """The length of the next tick. The world knows only that of the last."""
        return 1 / cast(Feel, self.hero.settings).simulation.tick_rate

    @property
    def sensor(self) -> Sensor:
        """It sees the level as it is now."""
        self._sensor.look_at(self.world.time)
        return self._sensor

    @cached_property
    def solids(self) -> dict[Part, Solid]:
        return {solid.owner: solid for solid in self.world.solids.values() if isinstance(solid.owner, Part)}

    def position_of(self, thing: Wired) -> Vec | None:
        return thing.pose_at(self.world.time, self.runs).origin if isinstance(thing, Part) else thing.position

    def report(self, event: str, place: Vec | None) -> None:
        self.events.append(event)
        self.places[event] = place

    def set_runs(self, runs: Runs) -> None:
        self.runs.clear()
        self.runs.update(runs)
        self.world.forget_poses()


class Reactive:
    """All the parts of one kind in a level. Whatever it remembers between ticks is in `state`."""

    name: ClassVar[str]

    def __init__(self, level: Level, tick: Tick) -> None:
        self.level, self.tick = level, tick
        self.parts = [part for part in level.parts if self.applies_to(part)]
        self.state: Any = {}
        """It is replaced and never changed in place, so that snapshots can share it. It is false while untouched."""

    @staticmethod
    def applies_to(part: Part) -> bool:
        raise NotImplementedError

    @property
    def present(self) -> bool:
        """Whether the level has anything of this kind."""
        return bool(self.parts)

    def before_move(self) -> None:
        """The world has been stepped, and the body is about to be."""

    def after_move(self) -> None:
        """The body has been stepped."""

    def on_checkpoint(self, position: Vec) -> None:
        """The player will respawn here from now on."""

    def on_respawn(self) -> None:
        """Put back whatever the player needs to go on from the checkpoint."""

    def restore(self, state: Any) -> None:
        """`state` is None where it was untouched. One from another version of the level may name what is gone."""

    @staticmethod
    def to_keyed(state: Any) -> Keyed:
        return dict(state)

    @staticmethod
    def from_keyed(keyed: Keyed) -> Any:
        return keyed

    # What a search asks. The defaults are safe for any kind: they keep states apart, and rule nothing out.

    def facts(self) -> Facts:
        return {Fact(key, f"{self.name} {key} has changed"): inf for key in self.to_keyed(self.state)}

    def influences(self) -> Iterator[Influence]:
        return (Influence(part, str(part.source), unknown=True) for part in self.parts)

    def fates(self, touched: Collection[Influence]) -> dict[Part, Fate]:
        """What may become of its solids, if the player can work these influences at will and no others."""
        return dict.fromkeys(self.parts, Fate.CHANGES)

    def dormant(self, touched: Collection[Influence]) -> set[str]:
        """The subjects of the influences that then never act."""
        return set()

    def foresee(self, touched: Sequence[Influence]) -> Facts:
        """The facts that touching these influences in turn would bring about or end. See `Simulation.foresee`."""
        return {}

    def causes(self) -> dict[str, Cause]:
        """By subject. A fact whose subject is left out may do any harm."""
        return {}

    def explain(self, part: Part) -> str:
        """A clause on why a solid is as it is now, or nothing."""
        return ""


class Fixture(Reactive):
    """A kind that acts on the player, and that play doesn't change."""

    def fates(self, touched: Collection[Influence]) -> dict[Part, Fate]:
        return {}
