"""Each switch that a player can see has an emblem. It is on whatever sets the switch, and on whatever that works."""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ...level.finish import Color, color_of
from ...level.model import Key, Level, Part
from ...level.switches import Relay

COLORS = tuple(map(color_of, ("#ffc933", "#5cc8ff", "#ff7a59", "#c9f7d8", "#e98cff")))
SYMBOLS = ("circle", "triangle", "square", "cross", "moon", "diamond")
"""badge.frag draws each. A colour is never all that tells two emblems apart, until there are more than six."""


class Rim(IntEnum):
    """The edge of a badge says how its switch works."""

    PLAIN = 0
    DASHED = 1  # It is on only while it is held.
    SPLIT = 2  # It toggles.
    WATCH = 3  # It times out.
    PADLOCK = 4  # It is a key's.


class Emblem(NamedTuple):
    color: Color
    symbol: int  # in `SYMBOLS`
    rim: Rim


def _is_seen(setter: Part | Key | Relay) -> bool:
    if isinstance(setter, Part):
        return setter.finish.visible or setter.collision_only
    return isinstance(setter, Key)


def sources_of(level: Level, names: Iterable[str]) -> list[str]:
    """The switches that a player works to set these, found back through relays and unseen triggers.

    A timed switch between the two is listed too, since its countdown matters.
    """
    queue, found, timed = list(dict.fromkeys(names)), [], []
    for name in queue:
        setters = level.wiring[name].setters if name in level.wiring else []
        if any(map(_is_seen, setters)):
            found.append(name)
            continue
        for setter in setters:
            switch = setter.switch if isinstance(setter, Relay) else isinstance(setter, Part) and setter.finish.switch
            if switch:
                earlier = setter.when + setter.unless if isinstance(setter, Relay) else switch.needs
                queue += [other for other in earlier if other not in queue]
                timed += [name] * bool(switch.seconds and isinstance(setter, Relay) and name not in timed)
    return found + timed if found else []


@lru_cache(2)
def emblems_of(level: Level) -> dict[str, Emblem]:
    """By the switch's name. Keys come first, so the first key is gold."""
    seen = [name for name in level.switches if name in sources_of(level, [name])]
    emblems = {}
    for number, name in enumerate(dict.fromkeys([*(key.switch for key in level.keys), *seen])):
        setters = level.wiring[name].setters
        own = next((setter.color for setter in setters if isinstance(setter, Key) and setter.color), None)
        emblems[name] = Emblem(own or COLORS[number % len(COLORS)], number % len(SYMBOLS), max(map(_rim_of, setters)))
    return emblems


def _rim_of(setter: Part | Key | Relay) -> Rim:
    if isinstance(setter, Key):
        return Rim.PADLOCK
    switch = setter.switch if isinstance(setter, Relay) else setter.finish.switch
    if switch and switch.seconds:
        return Rim.WATCH
    return {"hold": Rim.DASHED, "toggle": Rim.SPLIT}.get(switch.mode if switch else "", Rim.PLAIN)
