"""What touching each kind of marker does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import hypot, inf, sqrt
from typing import TYPE_CHECKING, NamedTuple

from controller.vec import Vec, Z, add, along, lerp, sub

from ..level.markers import MARKERS
from ..level.model import Pad
from .outlook import Fact, Facts, Influence, teleporter_fact
from .parts import Tick
from .reach import fall_time
from .sight import in_sight
from .triggers import Passed, Triggers, entry, region_of

if TYPE_CHECKING:
    from .simulation import Simulation


class Rule(NamedTuple):
    """Both take the marker's number."""

    ready: Callable[[Simulation, int], bool]  # Touching it now would do something.
    fire: Callable[[Simulation, int], None]


class Markers:
    """The markers of a level in play. What they remember is in the simulation's `Progress`."""

    def __init__(self, sim: Simulation, tick: Tick) -> None:
        self._sim, self._tick, self._triggers = sim, tick, Triggers(sim.level, sim.world)

    def passed(self) -> tuple[list[Passed], Passed | None]:
        """What the body touched in this tick, and the teleporter that takes it away.

        The body is put back where it entered that, so that nothing beyond it, such as a kill zone, is reached.
        """
        hero, tick = self._sim.hero, self._tick
        move = tick.start, tick.end, hero.settings.body.radius, hero.height
        passed = self._triggers.passed(*move)
        teleporters = passed and [touch for touch in passed if touch.trigger.kind == "teleport" and self._works(touch)]
        if not teleporters:
            return passed, None
        share, first = min(((entry(touch, *move), touch) for touch in teleporters), key=lambda found: found[0])
        tick.end = lerp(tick.start, tick.end, share)
        hero.teleport(tick.end)
        return self._touched(tick.start), first

    def _touched(self, start: Vec) -> list[Passed]:
        hero = self._sim.hero
        return self._triggers.passed(start, hero.position, hero.settings.body.radius, hero.height)

    def _works(self, touch: Passed) -> bool:
        """A box is exact. A round marker reaches far enough to go through a wall."""
        (kind, number, _, _, lift, box), hero = touch.trigger, self._sim.hero
        if not RULES[kind].ready(self._sim, number):
            return False
        feet, position = lerp(self._tick.start, self._tick.end, touch.share), along(touch.centre, Z, -lift)
        return bool(box) or in_sight(self._tick.sensor, hero, feet, position, lift)

    def fire(self, passed: list[Passed], teleporter: Passed | None) -> None:
        sim = self._sim
        for touch in passed:
            kind, number = touch.trigger[:2]
            if kind != "teleport" and self._works(touch):
                RULES[kind].fire(sim, number)
                self._tick.report(kind, touch.centre if kind == "key" else None)
            elif kind == "pad" and touch.trigger.box and sim.level.pads[number].target is None:
                _pad(sim, number)  # It keeps the body at its velocity.
        if teleporter:
            self._tick.report("teleport", sim.hero.position)
            _teleport(sim, teleporter.trigger.number)
            passed = [touch for touch in self._touched(sim.hero.position) if touch.trigger.kind == "teleport"]
        inside = (trigger.number for trigger, _, _ in passed if trigger.kind == "teleport")
        arrived = tuple(number for number in inside if teleporter or number in sim.progress.arrived)
        pad = next((trigger.number for trigger, _, _ in reversed(passed) if trigger.kind == "pad"), -1)
        if (pad, arrived) != (sim.progress.pad, sim.progress.arrived):
            sim.progress = sim.progress._replace(pad=pad, arrived=arrived)

    def facts(self) -> Facts:
        visited = self._sim.progress.visited if self._sim.level.goal_locked else ()
        return dict.fromkeys(map(_visit, visited), inf)

    def foresee(self, touched: Sequence[Influence]) -> Facts:
        level, names = self._sim.level, {influence.name for influence in touched}
        unvisited = (
            set(range(len(level.checkpoints))).difference(self._sim.progress.visited) if level.goal_locked else ()
        )
        return {_visit(number): inf for number in unvisited if f"checkpoint {number + 1}" in names}

    def influences(self) -> Iterator[Influence]:
        sim, level = self._sim, self._sim.level
        for number, spot in enumerate(level.checkpoints if level.goal_locked else (), 1):
            yield Influence(region_of(spot, MARKERS["checkpoint"].lift), f"checkpoint {number}", sets=True)
        for key in level.keys:
            yield Influence(region_of(key), f'the key "{key.switch}"', sets=True)
        for number, teleporter in enumerate(level.teleporters, 1):
            target = add(teleporter.target, sim.world.shift_home(teleporter.target))
            subject = teleporter_fact(number - 1).subject if teleporter.needs else ""
            yield Influence(region_of(teleporter), f"teleporter {number}", leads_to=target, subject=subject)
        for number, pad in enumerate(level.pads, 1):
            # A flight to a target is fastest from the far side of the pad, and steepest from its foot.
            reach = hypot(*pad.size) if pad.size else pad.radius
            starts = (
                add(pad.position, (x, y, z)) for x in (-reach, reach) for y in (-reach, reach) for z in (-1, reach)
            )
            launches = [_launch(sim, pad, start) for start in starts]
            upward, speed = max(0.0, *(z for _, _, z in launches)), max(hypot(x, y) for x, y, _ in launches)
            yield Influence(region_of(pad), f"pad {number}", upward=upward, speed=speed)


def _visit(number: int) -> Fact:
    return Fact(f"checkpoint:{number}", f"checkpoint {number + 1} has been visited", only_helps=True)


def _pad_is_ready(sim: Simulation, number: int) -> bool:
    if sim.level.pads[number].size:
        return sim.progress.pad < 0 or not sim.level.pads[sim.progress.pad].size
    return number != sim.progress.pad or sim.hero.motor.grounded


def _pad(sim: Simulation, number: int) -> None:
    pad = sim.level.pads[number]
    sim.hero.launch(_launch(sim, pad, sim.level.nearest_copy(sim.hero.position, pad.position)))


def _launch(sim: Simulation, pad: Pad, start: Vec) -> Vec:
    if pad.target is None:
        return pad.velocity
    flight, (x, y, z) = sim.hero.flight, sub(pad.target, start)
    apex = max(0.0, z) + pad.height
    seconds = sqrt(2 * apex / flight.rise_gravity) + fall_time(flight, apex - z)
    return (x / seconds, y / seconds, sqrt(2 * apex * flight.rise_gravity))


def _checkpoint_is_ready(sim: Simulation, number: int) -> bool:
    return number != sim.progress.checkpoint or sim.switches.has_unsaved_key(sim.level.checkpoints[number].position)


def _checkpoint(sim: Simulation, number: int) -> None:
    sim.progress = sim.progress._replace(checkpoint=number, visited=tuple(sorted({*sim.progress.visited, number})))
    for kind in sim.reactive_parts:
        kind.on_checkpoint(sim.level.checkpoints[number].position)


def _collect(sim: Simulation, number: int) -> None:
    sim.progress = sim.progress._replace(collected=(*sim.progress.collected, number))


def _teleporter_is_ready(sim: Simulation, number: int) -> bool:
    return number not in sim.progress.arrived and sim.switches.state.all_on(sim.level.teleporters[number].needs)


def _teleport(sim: Simulation, number: int) -> None:
    teleporter = sim.teleporter = sim.level.teleporters[number]
    sim.hero.teleport(add(teleporter.target, sim.world.shift_home(teleporter.target)), teleporter.heading)


def _gate(sim: Simulation, number: int) -> None:
    sim.gate = number


def _goal(sim: Simulation, number: int) -> None:
    sim.progress = sim.progress._replace(finished=True)


RULES: dict[str, Rule] = {
    "pad": Rule(_pad_is_ready, _pad),
    "checkpoint": Rule(_checkpoint_is_ready, _checkpoint),
    "collect": Rule(lambda sim, number: number not in sim.progress.collected, _collect),
    "key": Rule(
        lambda sim, number: sim.switches.lies_there(sim.level.keys[number]),
        lambda sim, number: sim.switches.turn_on(sim.level.keys[number].switch),
    ),
    "teleport": Rule(_teleporter_is_ready, _teleport),
    "gate": Rule(lambda sim, number: True, _gate),
    "goal": Rule(lambda sim, number: not (sim.progress.finished or sim.goal_locked), _goal),
}
"""By the marker's event."""
