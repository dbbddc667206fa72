"""Things in a level that are allowed, but are probably not what its designer meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from controller import Mesh
from controller.vec import Vec, Z, along, sub

from .model import Level, Part
from .switches import GAME_SWITCHES
from .volumes import PartIndex, contains

_MOST_NAMED = 10
_SHALLOW = 0.3  # A target that is less than this far under the ground is only placed roughly: the body steps out.


def doubts_about(level: Level) -> Iterator[str]:
    for name, (setters, followers) in sorted(level.wiring.items()):
        if not setters and name not in GAME_SWITCHES:
            yield f'Something waits for the switch "{name}", but nothing sets it.'
        if not followers and name not in GAME_SWITCHES:
            yield f'The switch "{name}" moves nothing. Give a solid motion.switch = "{name}".'
    if stuck := sorted(_never_on(level)):
        names = ", ".join(f'"{name}"' for name in stuck[:_MOST_NAMED])
        yield f"These switches can never go on, since all that sets them waits for one of them: {names}."
    for number, teleporter in enumerate(level.teleporters, 1):
        if teleporter.target[2] < level.floor:
            yield f"The target of teleporter {number} is so far down that the player respawns at once."
    for number, part in buried_targets(level).items():
        yield f"The target of teleporter {number + 1} seems to be inside {part.source}."
    if not level.in_bounds(along(level.spawn.position, Z, 0.01)):
        yield "The spawn is outside the bounds."


def _never_on(level: Level) -> set[str]:
    """The switches that wait for one another in a circle, and those that wait for them."""
    # Each way to turn a switch on: its name, those that it waits for, and how many of those it can do without.
    ways = [(key.switch, key.needs, 0) for key in level.keys]
    presses = [(switch, switch.needs, 0) for switch in {part.finish.switch for part in level.parts} if switch]
    presses += [
        (relay.switch, relay.when, relay.at_least and len(relay.when) - relay.at_least) for relay in level.relays
    ]
    ways += [(switch.name, names, spare) for switch, names, spare in presses if switch.mode != "off"]
    off = {name for name, _, _ in ways}.difference(GAME_SWITCHES)
    missing = [len(off.intersection(names)) - spare for _, names, spare in ways]
    waiting: dict[str, list[int]] = defaultdict(list)
    for way, (_, names, _) in enumerate(ways):
        for name in names:
            waiting[name].append(way)
    free = [way for way, count in enumerate(missing) if count <= 0]
    for name in (ways[way][0] for way in free):  # The list grows on the way.
        for way in waiting.pop(name, ()) if name in off else ():
            missing[way] -= 1
            free += [way] * (missing[way] == 0)
        off.discard(name)
    return off


def buried_targets(level: Level) -> dict[int, Part]:
    """By a teleporter's number, a fixed solid that its target is inside.

    A closed mesh may also be a hollow room, so one that holds the teleporter or the spawn too doesn't count.
    """
    if not level.teleporters:
        return {}
    fixed = [part for part in level.parts if part.finish.collide and not (part.motion or part.finish.crumble)]
    fixed = [part for part in fixed if not part.filled]  # A map's reader has moved its targets out of its brushes.
    index = PartIndex(sorted(fixed, key=lambda part: isinstance(part.shape, Mesh), reverse=True), level.wrap)

    def holding(feet: Vec) -> list[Part]:
        point = along(feet, Z, _SHALLOW)
        return [part for part, shift in index.near(point) if contains(part.shape, part.pose.unapply(sub(point, shift)))]

    buried = {}
    rooms = holding(level.spawn.position)
    for number, teleporter in enumerate(level.teleporters):
        for part in holding(teleporter.target):
            if not isinstance(part.shape, Mesh) or part not in rooms + holding(teleporter.position):
                buried[number] = part
    return buried
