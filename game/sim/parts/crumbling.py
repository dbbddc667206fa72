"""Floors that go a while after they are stood on, and come back."""

from __future__ import annotations

from collections import defaultdict

from controller import Mode, Solid

from ...level.finish import Crumble
from ...level.model import Level, Part
from ...level.volumes import PartIndex
from .base import Keyed, Reactive, Tick
from .overlap import Overlap

_ROUNDING = 1e-9  # The time is a sum of ticks, so it can fall just short of a whole second.
_ROOM = 0.02  # A body that only touches a floor from outside leaves it room.


class Crumbling(Reactive):
    """The state has the time at which each was first stood on, by `Part.key`, until it is back."""

    name = "crumble"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._times: dict[str, Crumble] = {part.key: part.finish.crumble for part in self.parts if part.finish.crumble}
        self._solids: dict[str, list[Solid]] = defaultdict(list)
        for solid in tick.world.solids.values() if self.parts else ():
            if isinstance(solid.owner, Part) and solid.owner.finish.crumble:
                self._solids[solid.owner.key].append(solid)
        self._index, self._overlap = PartIndex(self.parts, level.wrap), Overlap(tick)
        self.gone: frozenset[str] = frozenset()
        """The keys of those that are not solid now."""

    @staticmethod
    def applies_to(part: Part) -> bool:
        return part.finish.crumble is not None and part.finish.collide

    def before_move(self) -> None:
        for key, since in self.state.items():
            age, (after, back) = self.tick.world.time - since + _ROUNDING, self._times[key]
            if key not in self.gone:
                if age >= after:
                    self._take_away(self.gone | {key})
                    self.tick.report("crumble", self._solids[key][0].owner)
            elif age >= after + back and not self._in_the_way(key):
                self.state = {other: time for other, time in self.state.items() if other != key}
                self._take_away(self.gone - {key})
                self.tick.report("restore", self._solids[key][0].owner)

    def _in_the_way(self, key: str) -> bool:
        hero = self.tick.hero
        near = self._index.near(hero.position, hero.height + hero.settings.body.radius)
        return any(part.key == key and self._overlap.now(part, shift, _ROOM) for part, shift in near)

    def after_move(self) -> None:
        support = self.tick.hero.support if self.tick.hero.mode == Mode.CLIMB else None
        for part in [support.owner] if support else self.tick.underfoot():
            if isinstance(part, Part) and part.finish.crumble and part.key not in self.state:
                self.state = {**self.state, part.key: self.tick.world.time}
                self.tick.report("crack", part)

    def on_respawn(self) -> None:
        self.restore({})

    def restore(self, state: Keyed) -> None:
        if state or self.state:
            self.state = {key: since for key, since in state.items() if key in self._times}
            now = self.tick.world.time
            # One that was first stood on in this very tick goes in the next at the soonest.
            ages = ((key, now - since) for key, since in self.state.items() if since < now)
            self._take_away(frozenset(key for key, age in ages if age + _ROUNDING >= self._times[key].after))

    def _take_away(self, gone: frozenset[str]) -> None:
        for key in gone ^ self.gone:
            for solid in self._solids[key]:
                solid.enabled = key not in gone
        self.gone = gone
