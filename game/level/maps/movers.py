"""Quake's doors, buttons, lifts and trains, as solids with a motion. The numbers are Quake's own defaults."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Array
from .plan import UP, Bounds, Keys, Limit, Plan, Solid
from .resting import Travel
from .signals import Cause, Sender, Signal, Signals
from .syntax import Entity

SILVER, GOLD = "silver key", "gold key"
KEYS = {"item_key1": SILVER, "item_key2": GOLD}
SLACK = 4.0
"""Triggers grow by this many units, since Quake's player is a box, whose corners reach what a capsule doesn't."""

SIGHT = 500.0
"""What Quake's monsters count as near."""

_STILL = "doors, lifts and trains that nothing sets off, which stand still"
_AT_HAND = 64.0  # how near the player comes to a door that would be shot open
_DOOR_FIELD = (60.0, 60.0, 8.0)
_START_OPEN, _UNLINKED, _TOGGLE = 1, 4, 32
_LOCKS = {8: GOLD, 16: SILVER}
_OPEN_ONCE, _FIRST_LEFT, _FIRST_DOWN, _ALWAYS_SHOT = 1, 2, 4, 16
_LOW_TRIGGER = 1
_LIFT_INSET, _LIFT_LIP, _LIFT_WAIT = 25.0, 8.0, 3.0
_CRUSHING = 50  # A solid that does this much damage kills. A gentler one waits for the player.
_FASTEST, _SLOWEST, _LONGEST_WAIT, _MOST_CORNERS = 1000.0, 0.001, 3600.0, 490
_SINKING_SPEED = 400.0
_CORNER_WAIT = 0.1  # Trains that run side by side may count on it.


def in_sight(plan: Plan, entity: Entity, *points: Array) -> Cause:
    """In place of a shot or a kill: being about where one of these points can be seen from."""
    plan.spend(entity, Limit.SIGHTS, len(points))
    return Cause(tuple(Bounds(*plan.walls.room_round(point, SIGHT)).grown(SLACK) for point in points), combat=True)


def _length(points: Sequence[Array]) -> float:
    return sum(float(np.linalg.norm(b - a)) for a, b in pairwise(points))


class Movers:
    def __init__(self, plan: Plan, signals: Signals) -> None:
        self._plan, self._signals = plan, signals
        self._keys = {KEYS.get(entity.kind) for entity in plan.entities}
        self._tracks = {entity: self._track(entity) for entity in plan.entities if entity.kind == "func_train"}

    @cached_property
    def _linked(self) -> dict[Entity, tuple[Entity, ...]]:
        """Doors that open as one. As in Quake, each is joined by the next in the file that touches it."""
        plan = self._plan
        doors = [entity for entity in plan.entities if entity.kind == "func_door" and entity.brushes]
        low, high = np.array([plan.bounds(door) for door in doors]).reshape(-1, 2, 3).swapaxes(0, 1)
        groups: dict[Entity, tuple[Entity, ...]] = {}
        free = np.array([not plan.flagged(door, _UNLINKED) for door in doors], bool)
        for first in range(len(doors)):
            group = [first] if free[first] else []
            for door in group:  # The list grows while it is read.
                free[door] = False
                touching = free[door:] & (low[door:] <= high[door]).all(1) & (high[door:] >= low[door]).all(1)
                group += (door + np.flatnonzero(touching)[:1]).tolist()
            members = tuple(doors[door] for door in group)
            groups |= dict.fromkeys(members, members)
        return groups

    def travels(self) -> dict[Entity, Travel]:
        """Where each mover starts, and where it takes what lies on it. A lift or a train that loops comes back."""
        plan, travels, none = self._plan, {}, np.zeros(3)
        for entity in (entity for entity in plan.entities if entity.brushes):
            if entity.kind == "func_door":
                travels[entity] = self._door_travel(entity)
            elif entity.kind == "func_door_secret":
                travels[entity] = Travel(none, self._secret_path(entity)[-1])
            elif entity.kind == "func_plat":
                bottom = -self._rise(entity)
                travels[entity] = Travel(none if entity.keys.get("targetname") else bottom, bottom)
            elif entity.kind == "func_train" and (track := self._tracks[entity])[0]:
                ends = track[0][0], track[0][-1 if track[1] is None else 0]
                travels[entity] = Travel(*(plan.origin(corner) - plan.bounds(entity).low for corner in ends))
        return travels

    def door_sender(self, door: Entity) -> Sender:
        plan, group = self._plan, self._linked.get(door, (door,))

        def cause() -> Cause | None:
            boxes = np.array([plan.bounds(member) for member in group])
            bounds = Bounds(boxes[:, 0].min(0), boxes[:, 1].max(0))
            if key := self._lock_of(group):
                return Cause((bounds.grown(2 * SLACK),), key) if key in self._keys else None
            if any(plan.number(member, "health") for member in group):
                # One that stays open, or that works as a button, may be meant to be shot from afar.
                far = plan.number(door, "wait") < 0 or door.keys.get("target")
                return Cause(
                    (bounds.grown(_AT_HAND), *in_sight(plan, door, *[bounds.middle] * bool(far)).zones), combat=True
                )
            named = any(member.keys.get("targetname") for member in group)
            return None if named else Cause((bounds.grown(_DOOR_FIELD),))

        if door is group[0]:
            return Sender(cause, passes_on=True, together=group[1:])
        return Sender(passes_on=True, together=group[:1])

    def _lock_of(self, group: Sequence[Entity]) -> str:
        return next((key for door in group for flag, key in _LOCKS.items() if self._plan.flagged(door, flag)), "")

    def _door_travel(self, door: Entity) -> Travel:
        ends = np.zeros(3), self._stroke(door, 8.0)
        return Travel(*ends[:: -1 if self._plan.flagged(door, _START_OPEN) else 1])

    def door(self, door: Entity) -> None:
        plan, group = self._plan, self._linked.get(door, (door,))
        (start, end), signal = self._door_travel(door), self._signals.firing(door)
        if not signal and self._signals.calling(door, "killtarget"):
            self.wall(door)
        else:
            wait = -1 if self._lock_of(group) else plan.number(door, "wait", 3)
            toggles, speed = plan.flagged(group[0], _TOGGLE), self._speed(door, 100)
            self._follow(
                door, signal, [end - start], speed, wait, toggles=toggles, takes=self._slowest[self._set_of(door)]
            )
        plan.solids[door].shift = start

    def _set_of(self, door: Entity) -> object:
        group = self._linked.get(door, (door,))
        return next(filter(None, (member.keys.get("targetname") for member in group)), group[0])

    @cached_property
    def _slowest(self) -> dict[object, float]:
        """The seconds that each set of doors takes to open. Its doors wait for each other, and so share a switch."""
        plan, slowest = self._plan, defaultdict[object, float](float)
        for door in (entity for entity in plan.entities if entity.kind == "func_door" and entity.brushes):
            seconds = _length(self._door_travel(door)) * plan.metres / self._speed(door, 100)
            slowest[self._set_of(door)] = max(slowest[self._set_of(door)], seconds)
        return slowest

    def _when_near(self, entity: Entity) -> Cause:
        return Cause((self._plan.bounds(entity).grown(_AT_HAND),), combat=True)

    def secret_door_sender(self, door: Entity) -> Sender:
        shot = not door.keys.get("targetname") or self._plan.flagged(door, _ALWAYS_SHOT)
        return Sender(lambda: self._when_near(door) if shot else None, passes_on=True)

    def _secret_path(self, door: Entity) -> list[Array]:
        """It draws back, and then slides aside."""
        plan = self._plan
        size, ahead = plan.bounds(door).size, plan.direction(door) * (1, 1, 0)
        aside = np.cross(ahead, UP) * (-1 if plan.flagged(door, _FIRST_LEFT) else 1)
        way = -UP if plan.flagged(door, _FIRST_DOWN) else aside
        back = way * plan.number(door, "t_width", float(abs(way @ size)))
        return [back, back + ahead * plan.number(door, "t_length", float(abs(ahead @ size)))]

    def secret_door(self, door: Entity) -> None:
        wait = -1 if self._plan.flagged(door, _OPEN_ONCE) else self._plan.number(door, "wait", 5)
        self._follow(door, self._signals.firing(door), self._secret_path(door), self._speed(door, 50), wait, between=1)

    def button_sender(self, button: Entity) -> Sender:
        plan, bounds = self._plan, self._plan.bounds(button)

        def cause() -> Cause:
            if not plan.number(button, "health"):
                return Cause((bounds.grown(SLACK),))
            way = plan.direction(button)
            return in_sight(plan, button, bounds.middle - way * (abs(way) @ bounds.size / 2 + 1))

        return Sender(cause, passes_on=True, once=plan.number(button, "wait") < 0)

    def button(self, button: Entity) -> None:
        """It has no switch of its own. It stays in while one of those that it presses is on: the briefest."""
        plan = self._plan
        solid = plan.solids[button] = Solid()
        if not (switches := self._signals.pressed_by.get(button)):
            plan.stood_in_for[button] = "buttons that move nothing, which stand still"
            return
        solid.keys["switch"] = switch = min(switches, key=lambda keys: keys.get("seconds", _LONGEST_WAIT))
        path, speed = plan.in_metres([self._stroke(button, 4.0)]), self._speed(button, 40)
        solid.motions.append({"path": path, "speed": speed, "switch": switch["name"], "crush": False})

    def _rise(self, lift: Entity) -> Array:
        return np.array([0.0, 0.0, abs(self._plan.number(lift, "height", self._plan.bounds(lift).size[2] - _LIFT_LIP))])

    def lift(self, lift: Entity) -> None:
        """It is built at the top. It waits at the bottom, unless it has a name: then it comes down when it is fired."""
        plan, (low, high), rise = self._plan, self._plan.bounds(lift), self._rise(lift)
        speed, named = self._speed(lift, 150), bool(lift.keys.get("targetname"))
        solid = self._follow(lift, self._signals.calling(lift), [-rise], speed, -1) if named else Solid(shift=-rise)
        plan.solids[lift] = solid
        if named and not solid.motions:
            return
        inset = np.minimum(_LIFT_INSET, (high - low)[:2] / 2 - 1)
        short = named or plan.flagged(lift, _LOW_TRIGGER)
        top = high[2] + _LIFT_LIP - short * rise[2]
        zone = Bounds(np.append(low[:2] + inset, high[2] - rise[2]), np.append(high[:2] - inset, top))
        signal = Signal({None: {lift: Cause((zone,), solid.motions[0]["switch"] if named else "")}})
        seconds = min(_LONGEST_WAIT, _LIFT_WAIT + short * rise[2] * plan.metres / speed)
        switch = self._signals.switch(lift, signal, {"seconds": round(seconds, 3)})
        solid.motions.append({"path": plan.in_metres([rise]), "speed": speed, "switch": switch, "crush": False})

    def train(self, train: Entity) -> None:
        """Its lowest corner goes from each path_corner to the next. A wait of -1 at one ends the journey."""
        plan = self._plan
        corners, again = self._tracks[train]
        solid = plan.solids[train] = Solid()
        if not corners:
            plan.stood_in_for[train] = "trains with no path_corner to go to, which stand still"
            return
        self._signals.used.update(corners)
        if again:  # Quake would go round the loop for ever. This goes round once, and back the way it came.
            corners = corners + corners[again:0:-1]
            plan.stood_in_for[train] = "trains whose loop leaves out their first corners, which come back to those too"
        points, speed = np.array([plan.origin(corner) for corner in corners]), self._speed(train, 100)
        solid.shift = points[0] - plan.bounds(train).low
        signal, named = self._signals.calling(train), bool(train.keys.get("targetname"))
        if named and not signal:
            plan.stood_in_for[train] = _STILL
        if len(points) == 1 or (named and not signal):
            return
        waits = [min(_LONGEST_WAIT, max(_CORNER_WAIT, plan.number(corner, "wait"))) for corner in corners]
        motion: Keys = {"path": plan.in_metres(points[1:] - points[0]), "speed": speed}
        if again is None:
            motion["pause"] = [min(signal.delay, _LONGEST_WAIT), *waits[1:-1]]
        else:  # It sets off without its first wait.
            cycle = sum(waits) + _length([*points, points[0]]) * plan.metres / speed
            motion |= {"pause": waits, "loop": True, "phase": max(0.0, waits[0] - signal.delay) / cycle}
        if named:
            motion |= {"switch": self._signals.latch(train, signal.causes), "crush": self._crushes(train)}
        elif again is None:
            plan.stood_in_for[train] = "trains that start by themselves and stop for good, which go to and fro"
        solid.motions.append(motion)

    def _track(self, train: Entity) -> tuple[list[Entity], int | None]:
        """Its corners in order, and the number of the one that the last leads back to, if any does."""
        plan, corners = self._plan, [train]
        while found := plan.named(corners[-1].keys.get("target", "")):
            if len(corners) > 1 and plan.number(found[0], "wait") < 0:
                return [*corners[1:], found[0]], None
            if found[0] in corners[1:]:
                return corners[1:], corners.index(found[0], 1) - 1
            if len(corners) > _MOST_CORNERS:
                plan.fail(train, f"has a path that is past the limit of {_MOST_CORNERS} corners.")
            plan.spend(train, Limit.CORNERS)
            corners.append(found[0])
        return corners[1:], None

    def wall(self, wall: Entity) -> None:
        if signal := self._signals.calling(wall, "killtarget"):
            self._sink(wall, signal)
        else:
            self._plan.solids[wall] = Solid()

    def breakable_sender(self, wall: Entity) -> Sender:
        return Sender(lambda: self._when_near(wall), passes_on=True, once=True)

    def breakable(self, wall: Entity) -> None:
        self._sink(wall, self._signals.firing(wall))

    def _sink(self, wall: Entity, signal: Signal) -> None:
        drop = self._plan.bounds(wall).size * (0, 0, -1) - (0, 0, 1)
        self._follow(wall, signal, [drop], self._speed(wall, _SINKING_SPEED), -1)
        self._plan.stood_in_for[wall] = "walls that would vanish, which sink by their own height"

    def _stroke(self, entity: Entity, lip: float) -> Array:
        """It moves by its own length, less the lip that still shows."""
        way = self._plan.direction(entity)
        return way * (abs(way @ self._plan.bounds(entity).size) - self._plan.number(entity, "lip", lip))

    def _speed(self, entity: Entity, usual: float) -> float:
        """In metres per second."""
        return min(_FASTEST, max(_SLOWEST, abs(self._plan.number(entity, "speed", usual)) * self._plan.metres))

    def _crushes(self, entity: Entity) -> bool:
        return self._plan.number(entity, "dmg") >= _CRUSHING

    def _follow(
        self,
        entity: Entity,
        signal: Signal,
        path: list[Array],
        speed: float,
        wait: float,
        *,
        between: float = 0.0,
        toggles: bool = False,
        takes: float = 0.0,
    ) -> Solid:
        """A solid that goes along a path at a signal, and back after a wait, unless that is below 0."""
        plan = self._plan
        solid = plan.solids[entity] = Solid()
        if not signal:
            plan.stood_in_for[entity] = _STILL
            return solid
        takes = takes or _length([np.zeros(3), *path]) * plan.metres / speed
        rests, wait = [between] * (len(path) - 1), min(wait, _LONGEST_WAIT)
        pauses = [min(signal.delay, _LONGEST_WAIT), *rests, 0.0, *rests]
        how: Keys = {}
        if toggles:
            how["mode"] = "toggle"
        elif wait >= 0 and signal.once:  # The switch stays on, so the way back is made part of the way out.
            pauses[len(path)], path = wait, [*path, *path[-2::-1], np.zeros(3)]
        elif wait >= 0:
            how["seconds"] = round(min(_LONGEST_WAIT, sum(pauses[: len(path)]) + takes + wait), 3)
        switch = self._signals.switch(entity, signal, how) if how else self._signals.latch(entity, signal.causes)
        keys = {"speed": speed, "pause": pauses, "switch": switch, "crush": self._crushes(entity)}
        solid.motions.append({"path": plan.in_metres(path)} | keys)
        return solid
