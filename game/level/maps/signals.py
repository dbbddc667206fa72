"""Turning Quake's chains of `target` and `targetname` into switches.

In Quake a trigger fires its targets, some of which pass the signal on, and in the end something moves. Here each thing
that moves gets a switch, and each cause at the far end of its chains presses that switch directly. So a chain that
moves nothing costs nothing, and the level has as few switches as it can.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .plan import Bounds, Keys, Plan
from .syntax import Entity

_MOST_STEPS = 200_000  # along chains of targets, in the whole map
_DEEPEST = 32
_USUAL_COUNT = 2
NEAR = "what only combat sets off, which goes off when the player comes near"


class Cause(NamedTuple):
    """How the player makes an entity fire: by being in one of some zones, or by having a switch on."""

    zones: tuple[Bounds, ...] = ()
    needs: str = ""  # a switch
    combat: bool = False  # It stands in for a shot or a kill, so it may come sooner than the map's designer meant.
    rests: float = 0.0  # seconds from one firing to the next, while the player stays there


class Sender(NamedTuple):
    """How an entity comes to fire its targets."""

    cause: Callable[[], Cause | None] | None = None
    passes_on: bool = False  # It fires when it is fired.
    once: bool = False  # It fires only the first time.
    counts: bool = False  # It fires when `count` of the entities that target it have.
    together: tuple[Entity, ...] = ()  # It also fires when one of these does, as linked doors do.


Causes = Mapping[Entity, Cause]


class Signal(NamedTuple):
    """All that sets one thing off."""

    groups: Mapping[Entity | None, Causes]  # by the last entity on their way that fires only once, if there is one
    delay: float = 0.0  # the shortest

    def __bool__(self) -> bool:
        return bool(self.groups)

    @property
    def causes(self) -> Causes:
        return {entity: cause for causes in self.groups.values() for entity, cause in causes.items()}

    @property
    def once(self) -> bool:
        """Whether it comes only once. A stand-in doesn't, or it could be spent before the player is ready."""
        return len(self.groups) == 1 and None not in self.groups and not _by_combat(self.causes)


def _by_combat(causes: Causes) -> bool:
    return any(cause.combat for cause in causes.values())


class Signals:
    def __init__(self, plan: Plan, sender_of: Callable[[Entity], Sender]) -> None:
        self._plan, self._sender_of = plan, sender_of
        self._aiming: dict[tuple[str, str], list[Entity]] = {}
        for entity in plan.entities:
            for key in ("target", "killtarget"):
                if name := entity.keys.get(key, "").strip().lower():
                    self._aiming.setdefault((key, name), []).append(entity)
        self._causes: dict[Entity, Cause | None] = {}
        self._switches: dict[tuple[object, ...], str] = {}
        self._keys: dict[str, Keys] = {}  # those of each switch, by its name
        self._steps = self._depth = 0
        self.pressed_by: dict[Entity, list[Keys]] = {}
        """The `switch` tables of each entity's zones."""
        self.used: set[Entity] = set()
        """The entities that are on some chain to a thing that moves."""

    def aiming_at(self, entity: Entity, key: str = "target") -> list[Entity]:
        return self._aiming.get((key, entity.keys.get("targetname", "").strip().lower()), [])

    def calling(self, entity: Entity, key: str = "target") -> Signal:
        """What fires the entities that target this one."""
        return self._trace((sender, self._delay(sender)) for sender in self.aiming_at(entity, key))

    def firing(self, entity: Entity) -> Signal:
        """What makes this entity fire, be it the player or another entity."""
        return self._trace([(entity, 0.0)])

    def _delay(self, entity: Entity) -> float:
        return max(0.0, self._plan.number(entity, "delay"))

    def _trace(self, starts: Iterable[tuple[Entity, float]]) -> Signal:
        waiting: list[tuple[Entity, float, Entity | None]] = [(entity, delay, None) for entity, delay in starts]
        seen: set[Entity] = set()
        groups: dict[Entity | None, dict[Entity, Cause]] = {}
        delays = []
        for entity, delay, later in waiting:  # The list grows while it is read.
            self._steps += 1
            if self._steps > _MOST_STEPS:
                self._plan.fail(entity, f"takes the map past the limit of {_MOST_STEPS:,} links between entities.")
            if entity in seen:
                continue
            seen.add(entity)
            sender = self._sender_of(entity)
            group = later or (entity if sender.once else None)
            if cause := self._cause_of(entity, sender):
                groups.setdefault(group, {})[entity] = cause
                delays.append(delay)
            waiting += [(other, delay, group) for other in sender.together if other not in seen]
            for earlier in self.aiming_at(entity) if sender.passes_on else ():
                waiting.append((earlier, delay + self._delay(earlier), group))
        if groups:
            self.used |= seen
        return Signal(groups, min(delays, default=0.0))

    def _cause_of(self, entity: Entity, sender: Sender) -> Cause | None:
        if entity not in self._causes:
            self._causes[entity] = None  # A counter that counts itself never fires.
            self._causes[entity] = self._counted(entity) if sender.counts else sender.cause() if sender.cause else None
        return self._causes[entity]

    @contextmanager
    def _nested(self, entity: Entity) -> Iterator[None]:
        self._depth += 1
        if self._depth > _DEEPEST:
            self._plan.fail(entity, f"is past the limit of {_DEEPEST} counters or killtargets in a row.")
        yield
        self._depth -= 1

    def _counted(self, counter: Entity) -> Cause | None:
        with self._nested(counter):
            signals = {sender: signal for sender in self.aiming_at(counter) if (signal := self.firing(sender))}
        if not signals:
            return None
        count = max(1, int(self._plan.number(counter, "count", _USUAL_COUNT)))
        if count > len(signals):
            self._plan.stood_in_for[counter] = "counters that count each input only once"
        # Two inputs may have one cause, and then they are one switch.
        names = list(dict.fromkeys(self.latch(sender, causes) for sender, causes in _as_fights(signals).items()))
        least, name = max(1, min(count, len(signals)) - len(signals) + len(names)), names[0]
        if len(names) > 1:
            name = self._new_switch(counter, {})
            self._add_relay(counter, name, when=names, at_least=least)
        return Cause(needs=name, combat=any(_by_combat(signal.causes) for signal in signals.values()))

    def latch(self, owner: Entity, causes: Causes) -> str:
        """The name of a switch that the first of these causes turns on for good."""
        only, *others = causes.values()
        return self.switch(owner, Signal({None: causes}), {}) if others or only.zones else only.needs

    def switch(self, owner: Entity, signal: Signal, how: Keys) -> str:
        """The name of a switch that a signal presses. `how` has its other keys."""
        key = (frozenset((group, *causes) for group, causes in signal.groups.items()), *sorted(how.items()))
        key = key if how else (frozenset(signal.causes),)
        if key not in self._switches:
            name = self._switches[key] = self._new_switch(owner, how)
            for group, causes in signal.groups.items():
                if group and how.get("mode") == "toggle":
                    self._add_relay(group, name, when=self._turn_of(group, signal))
                elif group and how and not _by_combat(causes):
                    self._press_once(group, name, self.latch(group, causes))
                else:
                    self._press_directly(name, causes)
        return self._switches[key]

    def _turn_of(self, group: Entity, signal: Signal) -> list[str]:
        """A fight usually undoes what a trap has done, so its stand-in waits for the triggers that fire once."""
        others = signal.groups.items() if _by_combat(signal.groups[group]) else ()
        earlier = [other for other, causes in others if other and not _by_combat(causes)]
        return [self.latch(entity, signal.groups[entity]) for entity in (group, *earlier)]

    def _press_once(self, entity: Entity, name: str, latch: str) -> None:
        """Both relays answer in one tick, and in the next the second has stopped the first."""
        spent = self.switch(entity, Signal({None: {entity: Cause(needs=latch)}}), {"mode": "once"})
        self._add_relay(entity, name, when=[latch], unless=[spent])

    def _press_directly(self, name: str, causes: Causes) -> None:
        for entity, cause in causes.items():
            if cause.combat and cause.zones:
                self._plan.stood_in_for[entity] = NEAR
            if not cause.zones:
                self._add_relay(entity, name, when=[cause.needs])
                continue
            if (idle := cause.rests - self._keys[name].get("seconds", inf)) > 0:
                self._press_in_pulses(entity, name, cause, idle)
                continue
            keys = self._keys[name] | {"touch": True, "needs": [*filter(None, (cause.needs, self.while_there(entity)))]}
            self.pressed_by.setdefault(entity, []).append(keys)
            for zone in cause.zones:
                self._plan.add_zone(entity, zone, switch=keys)

    def _press_in_pulses(self, entity: Entity, name: str, cause: Cause, idle: float) -> None:
        """The switch runs out before the trigger fires again, which is how a player gets past a snapping door."""
        inside, resting = (self._new_switch(entity, how) for how in ({"mode": "hold"}, {"seconds": round(idle, 3)}))
        self._press_directly(inside, {entity: cause})
        self._add_relay(entity, resting, when=[name])
        self._add_relay(entity, name, when=[inside], unless=[resting])

    def while_there(self, entity: Entity) -> str:
        """A switch that is on until a `killtarget` removes this entity, or nothing if none does."""
        signal = self.calling(entity, "killtarget")
        if not signal or entity in signal.causes or _by_combat(signal.causes):
            return ""
        if (key := ("there", *signal.causes)) not in self._switches:
            name = self._switches[key] = self._new_switch(entity, {"mode": "hold"})
            with self._nested(entity):
                self._add_relay(entity, name, unless=[self.latch(entity, signal.causes)])
        return self._switches[key]

    def _add_relay(self, entity: Entity, name: str, **keys: Any) -> None:
        position = self._plan.in_metres(self._plan.origin(entity))
        self._plan.add_marker(entity, "relay", switch=self._keys[name], position=position, **keys)

    def _new_switch(self, owner: Entity, how: Keys) -> str:
        name = owner.name.lower()
        while name in self._keys:
            name += "'"
        self._keys[name] = {"name": name} | how
        return name


def _as_fights(signals: Mapping[Entity, Signal]) -> dict[Entity, Causes]:
    """Monsters that stand within sight of each other are one input, which coming near any of them sets off."""
    inputs: dict[Entity, dict[Entity, Cause]] = {}
    leaders: list[Entity] = []
    zones = np.zeros((0, 2, 3))  # one for each of those
    for sender, signal in signals.items():
        causes, leader = signal.causes, sender
        if sender.kind.startswith("monster_"):
            own = causes[sender].zones[-1]
            near = np.flatnonzero(((zones[:, 0] <= own.middle) & (own.middle <= zones[:, 1])).all(1))
            if len(near):
                leader = leaders[near[0]]
            else:
                leaders, zones = [*leaders, sender], np.concatenate([zones, [own]])
        inputs.setdefault(leader, {}).update(causes)
    return dict(inputs)
