"""The debug view's wires, from whatever sets each switch to whatever follows it."""

from __future__ import annotations

from itertools import product
from math import dist
from typing import Any

from panda3d.core import LineSegs

from controller.easing import clamp
from controller.vec import ZERO, Vec, Z, add, along, lerp, scale

from ...level.model import Level, Part, Wired
from ...level.switches import Relay
from ...sim.simulation import Simulation
from ..fonts import font, lettering
from ..geometry import Node
from ..palette import INK, WHITE
from .emblems import emblems_of
from .panels import middle_of

_SEEN_WITHIN = 45.0  # A wire is drawn if one of its ends is this near the body.
_MOST_WIRES, _MOST_ENDS = 40, 12  # in all, and on each side of a switch, so that a large level stays legible
_PIECES, _ARCH = 16, 0.12  # A wire rises by this share of its length.
_STRANDS = (0.0, 0.02)  # Lines are only a pixel wide, so a wire is two of them.
_LABEL_SIZE, _BOOM = 0.036, 4.0  # for each metre from an eye that is this far behind the body


def wires_of(sim: Simulation) -> list[tuple[str, Vec, Vec]]:
    """Each one's switch and its two ends, as they are now."""
    wires = []
    for name, wiring in sim.level.wiring.items():
        starts, ends = (
            [place for thing in _one_of_each(side)[:_MOST_ENDS] if (place := _place_of(sim, thing))] for side in wiring
        )
        wires += [(name, start, end) for start, end in product(starts, ends)]
    return wires


def _one_of_each(things: list[Any]) -> list[Wired]:
    """One part stands for all those of its solid."""
    return list({(isinstance(thing, Part) and thing.key) or id(thing): thing for thing in things}.values())


def _place_of(sim: Simulation, thing: Wired) -> Vec | None:
    """A relay with no position of its own hangs between the things that it joins."""
    if isinstance(thing, Part):
        return sim.pose_of(thing).apply(middle_of(thing.shape))
    if not isinstance(thing, Relay) or thing.position:
        return thing.position
    places = [place for other in _neighbours(sim.level, thing) if (place := sim.position_of(other))]
    total = ZERO
    for place in places:
        total = add(total, place)
    return along(scale(total, 1 / len(places)), Z, 1.0) if places else None


def _neighbours(level: Level, relay: Relay) -> list[Wired]:
    before = [setter for name in relay.when + relay.unless for setter in level.wiring[name].setters[:1]]
    return [*before, *level.wiring[relay.switch.name].followers[:1]]


def draw_wires(root: Node, sim: Simulation, feet: Vec, time: float) -> None:
    """A wire is dashed while its switch is off, and the dashes run toward the follower."""
    emblems, lines = emblems_of(sim.level), LineSegs()
    labels: dict[str, Vec] = {}
    wires = sorted((min(dist(feet, start), dist(feet, end)), name, start, end) for name, start, end in wires_of(sim))
    for away, name, start, end in wires[:_MOST_WIRES]:
        if away > _SEEN_WITHIN:
            break
        on, rise, creep = name in sim.switches.on, 4 * _ARCH * dist(start, end), time % 1
        lines.set_color(*emblems[name].color if name in emblems else WHITE)
        for piece, lift in product(range(-1, _PIECES), _STRANDS):
            for draw, step in ((lines.move_to, 0.0), (lines.draw_to, 1.0 if on else 0.5)):
                share = clamp((piece + creep + step) / _PIECES)
                draw(*along(lerp(start, end, share), Z, lift + rise * share * (1 - share)))
        labels.setdefault(name, start)
    root.attach_new_node(lines.create())
    for name, place in labels.items():
        text = lettering(f"{name}: {'on' if name in sim.switches.on else 'off'}", font(32, scaled=True), INK, "center")
        node = root.attach_new_node(text.generate())
        node.set_pos(*along(place, Z, 0.4))
        node.set_scale(_LABEL_SIZE * (dist(place, feet) + _BOOM))
        node.set_billboard_point_eye()
