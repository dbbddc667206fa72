"""Floors that go a while after they are stood on, and come back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from controller import Mode

from ...level.finish import Crumble
from ...level.model import Level, Part
from ..outlook import LONGEST_WAIT, Fact, Facts, Fate, Influence, lapse
from .base import Keyed, Reactive, Tick
from .overlap import Overlap

_ROUNDING = 1e-9  # The time is a sum of ticks, so it can fall just short of a whole second.
_ROOM = 0.02  # A body that only touches a floor from outside leaves it room.
_SOON = 10.0  # A search forgets a floor that is back within this many seconds, or each would double its states.


class Crumbling(Reactive):
    """The state has the time at which each was first stood on, by `Part.key`, until it is back."""

    name = "crumble"

    def __init__(self, level: Level, tick: Tick) -> None:
        super().__init__(level, tick)
        self._times: dict[str, Crumble] = {part.key: part.finish.crumble for part in self.parts if part.finish.crumble}
        self._pieces: dict[str, list[Part]] = defaultdict(list)
        for part in self.parts:
            self._pieces[part.key].append(part)
        self._overlap = Overlap(tick, self.parts)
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
                    self.tick.report("crumble", self.tick.position_of(self._pieces[key][0]))
            elif age >= after + back and not self._in_the_way(key):
                self.state = {other: time for other, time in self.state.items() if other != key}
                self._take_away(self.gone - {key})
                self.tick.report("restore", self.tick.position_of(self._pieces[key][0]))

    def _in_the_way(self, key: str) -> bool:
        hero = self.tick.hero
        near = self._overlap.index.near(hero.position, hero.height + hero.settings.body.radius)
        return any(part.key == key and self._overlap.inside(part, shift, _ROOM) for part, shift in near)

    def after_move(self) -> None:
        whole = [(part, shift) for part, shift in self._overlap.near() if part.key not in self.state]
        if not whole:
            return
        held = self.tick.hero.support if self.tick.hero.mode == Mode.CLIMB else None
        for part in [part for part, _ in whole if part is held.owner] if held else self._overlap.stood_on(whole):
            if part.key not in self.state:
                self.state = {**self.state, part.key: self.tick.world.time}
                self.tick.report("crack", self.tick.position_of(part))

    def on_respawn(self) -> None:
        self.restore({})

    def restore(self, state: Keyed | None) -> None:
        if state or self.state:
            self.state = {key: since for key, since in (state or {}).items() if key in self._times}
            now = self.tick.world.time
            # One that was first stood on in this very tick goes in the next at the soonest.
            ages = ((key, now - since) for key, since in self.state.items() if since < now)
            self._take_away(frozenset(key for key, age in ages if age + _ROUNDING >= self._times[key].after))

    def _take_away(self, gone: frozenset[str]) -> None:
        for key in gone ^ self.gone:
            for part in self._pieces[key]:
                self.tick.solids[part].enabled = key not in gone
        self.gone = gone

    def facts(self) -> Facts:
        facts, support = {}, self.tick.hero.support
        underfoot = support.owner.key if support and isinstance(support.owner, Part) else None
        for key, since in self.state.items():
            (after, back), source, age = self._times[key], self._pieces[key][0].source, self.tick.world.time - since
            if key not in self.gone and (back > _SOON or key == underfoot):
                facts[Fact(key, f"{source} has cracked")] = lapse(after - age)
            elif back > _SOON:
                facts[Fact(key, f"{source} has gone")] = lapse(after + back - age)
        return facts

    def influences(self) -> Iterator[Influence]:
        """Crumbling only takes floor away, so it lets the player go nowhere new but through where that was."""
        return iter(())

    def fates(self, touched: Collection[Influence]) -> dict[Part, Fate]:
        now = self.tick.world.time
        lost = {key for key in self.gone if self.state[key] + sum(self._times[key]) - now > LONGEST_WAIT}
        return {part: Fate.GONE if part.key in lost else Fate.CHANGES for part in self.parts}

    def explain(self, part: Part) -> str:
        if not part.finish.crumble or part.key not in self.gone:
            return ""
        return f"it has crumbled, and returns after {part.finish.crumble.back:g} s"
