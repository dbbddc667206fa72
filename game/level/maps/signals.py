"""Turning Quake's chains of `target` and `targetname` into switches.

In Quake a trigger fires its targets, some of which pass the signal on, and in the end something moves. Here each thing
that moves gets a switch, and each cause at the far end of its chains presses that switch directly. So a chain that
moves nothing costs nothing, and the level has as few switches as it can.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from .plan import Bounds, Plan
from .syntax import Entity

_MOST_STEPS = 200_000  # along chains of targets, in the whole map
_DEEPEST_COUNTERS = 32
_USUAL_COUNT = 2


class Cause(NamedTuple):
    """How the player makes an entity fire: by being in a zone, or by having a switch on."""

    zone: Bounds | None = None
    needs: str = ""  # a switch
    once: bool = False
    stand_in: str = ""  # how this differs from the original


class Sender(NamedTuple):
    """How an entity comes to fire its targets."""

    cause: Callable[[], Cause | None] | None = None
    passes_on: bool = False  # It fires when it is fired.
    once: bool = False  # It passes on only the first signal.
    counts: bool = False  # It fires when `count` of the entities that target it have.
    together: tuple[Entity, ...] = ()  # It also fires when one of these does, as linked doors do.


class Signal(NamedTuple):
    """All that sets one thing off."""

    causes: Mapping[Entity, Cause]
    delay: float  # the shortest
    once: bool  # It can come only once.

    def __bool__(self) -> bool:
        return bool(self.causes)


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
        self.keys: dict[str, dict[str, Any]] = {}
        """Those of each switch, by its name."""
        self._steps = self._depth = 0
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
        waiting = [(entity, delay, False) for entity, delay in starts]
        seen: set[Entity] = set()
        found: dict[Entity, tuple[Cause, float, bool]] = {}
        for entity, delay, once in waiting:  # The list grows while it is read.
            self._steps += 1
            if self._steps > _MOST_STEPS:
                self._plan.fail(entity, f"takes the map past the limit of {_MOST_STEPS:,} links between entities.")
            if entity in seen:
                continue
            seen.add(entity)
            sender = self._sender_of(entity)
            if cause := self._cause_of(entity, sender):
                found[entity] = cause, delay, once or cause.once
            waiting += [(other, delay, once) for other in sender.together if other not in seen]
            for earlier in self.aiming_at(entity) if sender.passes_on else ():
                waiting.append((earlier, delay + self._delay(earlier), once or sender.once))
        if found:
            self.used |= seen
        causes = {entity: cause for entity, (cause, _, _) in found.items()}
        delay = min((delay for _, delay, _ in found.values()), default=0.0)
        return Signal(causes, delay, [once for _, _, once in found.values()] == [True])

    def _cause_of(self, entity: Entity, sender: Sender) -> Cause | None:
        if entity not in self._causes:
            self._causes[entity] = None  # A counter that counts itself never fires.
            self._causes[entity] = self._counted(entity) if sender.counts else sender.cause() if sender.cause else None
        return self._causes[entity]

    def _counted(self, counter: Entity) -> Cause | None:
        self._depth += 1
        if self._depth > _DEEPEST_COUNTERS:
            self._plan.fail(counter, f"is past the limit of {_DEEPEST_COUNTERS} counters in a row.")
        signals = {sender: self.firing(sender) for sender in self.aiming_at(counter)}
        inputs = [self.switch(sender, signal) for sender, signal in signals.items() if signal]
        self._depth -= 1
        if not inputs:
            return None
        # Two inputs may have one cause, and then they are one switch.
        names, count = list(dict.fromkeys(inputs)), max(1, int(self._plan.number(counter, "count", _USUAL_COUNT)))
        least, name = max(1, min(count, len(inputs)) - len(inputs) + len(names)), self._new_switch(counter, {})
        self._add_relay(counter, self.keys[name], when=names, at_least=least)
        stand_in = "counters that count each input only once" if count > len(inputs) else ""
        return Cause(needs=name, once=True, stand_in=stand_in)

    def switch(self, owner: Entity, signal: Signal, **how: Any) -> str:
        """The name of a switch that a signal presses. `how` has its other keys, and by default it stays on."""
        key = (frozenset(signal.causes), *sorted(how.items()))
        only, *others = signal.causes.values()
        for entity, cause in signal.causes.items():
            if cause.stand_in:
                self._plan.stood_in_for[entity] = cause.stand_in
        if not (others or how or only.zone):
            return only.needs
        if key not in self._switches:
            self._switches[key] = self._new_switch(owner, how)
            switch = self.keys[self._switches[key]]
            for entity, cause in signal.causes.items():
                if cause.zone:
                    self._plan.add_zone(entity, cause.zone, switch=switch | {"needs": cause.needs})
                else:
                    self._add_relay(entity, switch, when=[cause.needs])
        return self._switches[key]

    def _add_relay(self, entity: Entity, switch: dict[str, Any], **keys: Any) -> None:
        self._plan.add_marker(
            entity, "relay", switch=switch, position=self._plan.in_metres(self._plan.origin(entity)), **keys
        )

    def _new_switch(self, owner: Entity, how: dict[str, Any]) -> str:
        name = owner.name.lower()
        while name in self.keys:
            name += "'"
        self.keys[name] = {"name": name} | how
        return name
