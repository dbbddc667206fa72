"""The badges that show each switch's emblem, its state and its countdown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from panda3d.core import BoundingBox, LPoint3f, PTA_LVecBase4f

from controller.vec import ZERO, Vec, Z, add, along, lerp, scale, vec

from ...level.model import Level, Part
from ...sim.simulation import Simulation
from ..dressing.kit import TIME_WRAP
from ..geometry import Node
from ..modelling import cards
from ..stage import Stage
from ..zones import Carrier, see_through
from .emblems import emblems_of, sources_of
from .panels import Panel, middle_of, panels_of

_MOST_IN_A_ROW = 6
_FILLING, _LARGEST = 0.36, 0.85  # A badge's radius is this share of the room for it, up to this many metres.
_PROUD = 0.012  # It is this far off its solid.
_HANGING_RADIUS, _DIAL_RADIUS = 0.3, 0.55
_ON_A_SOLID, _HANGING, _WHILE_COUNTING = 0.0, 1.0, 2.0  # as badge.vert knows them
_OFF = (0.0, 0.0, 0.0, 0.0)

_Card = tuple[Vec, Vec, Vec, float]
"""Its middle, its radius to the right and upward, and how it is shown."""


class Badges:
    def __init__(self, stage: Stage, level: Level, carrier: Carrier, fixed: Node, repeats: int) -> None:
        self._level, self._emblems = level, emblems_of(level)
        self._shader = stage.shader("badge", REPEATS=repeats)
        self._states = {name: PTA_LVecBase4f.empty_array(1) for name in self._emblems}
        self._lit = dict.fromkeys(self._states, _OFF)  # The first update writes them all.
        self._cards: dict[tuple[Node, str], list[_Card]] = defaultdict(list)
        for parts in _wired_solids(level):
            self._mark(parts, carrier(parts[0]), fixed)
        for (parent, name), found in self._cards.items():
            self._attach(parent, name, found)

    def hang(self, parent: Node, names: Iterable[str], place: Vec, radius: float = _HANGING_RADIUS) -> None:
        """A column of badges that face the eye, for the switches that a player works to set these."""
        for row, name in enumerate(sources_of(self._level, names)[:_MOST_IN_A_ROW]):
            card = (along(place, Z, 2.7 * radius * row), (radius, 0.0, 0.0), ZERO, _HANGING)
            self._attach(parent, name, [card])

    def _mark(self, parts: Sequence[Part], parent: Node, fixed: Node) -> None:
        level, switch = self._level, next((part.finish.switch for part in parts if part.finish.switch), None)
        awaited = [name for motion in parts[0].switched_motions for name in motion.switch]
        names = sources_of(level, [*awaited, *(switch.needs if switch else ())])
        if switch and switch.name in self._emblems:
            # A locked door is its own switch, and shows only its locks. Any other solid shows its own emblem first.
            others = [name for name in names if name != switch.name]
            names = others if others and switch.name in awaited and not switch.seconds else [switch.name, *others]
        if not (names := names[:_MOST_IN_A_ROW]):
            return
        if parts[0].finish.is_zone:
            self.hang(parent, names, parts[0].pose.apply(middle_of(parts[0].shape)))
            return
        panels = panels_of(parts, top_only=bool(switch and not switch.touch))
        for panel in panels:
            for name, card in zip(names, _in_a_row(panel, len(names)), strict=True):
                self._cards[parent, name].append(card)
        # An open door may be out of sight, so a dial hangs where it will shut.
        middle = lerp(panels[0].pose.origin, panels[len(panels) > 1].pose.origin, 0.5)
        if awaited and not switch:
            for row, name in enumerate(names):
                place = along(middle, Z, min(1.0, panels[0].height / 4) + 2.7 * _DIAL_RADIUS * row)
                self._cards[fixed, name].append((place, (_DIAL_RADIUS, 0.0, 0.0), ZERO, _WHILE_COUNTING))

    def _attach(self, parent: Node, name: str, found: Sequence[_Card]) -> None:
        emblem, (middles, rights, ups, shown) = self._emblems[name], zip(*found, strict=True)
        geometry = cards(
            vertex=middles,
            rightward=rights,
            upward=[(*up, how) for up, how in zip(ups, shown, strict=True)],
            paint=[emblem.color] * len(found),
            emblem=[(emblem.symbol, emblem.rim)] * len(found),
        )
        margin = (3 * _LARGEST,) * 3  # The vertices are only the cards' middles.
        low, high = (vec(map(extreme, zip(*middles, strict=True))) for extreme in (min, max))
        geometry.set_bounds(BoundingBox(LPoint3f(*along(low, margin, -1)), LPoint3f(*add(high, margin))))
        geometry.set_final(True)
        node = see_through(parent.attach_new_node(geometry))
        node.set_shader(self._shader)
        node.set_shader_input("state", self._states[name])
        node.set_depth_offset(1)

    def update(self, sim: Simulation) -> None:
        if not self._states:
            return
        on, timers, lit = sim.switches.on, sim.switches.timers(), {}
        for name in on.keys() & self._states.keys():
            left, whole = timers.get(name, (0.0, 1.0))
            lit[name] = (1.0, left / whole, left, on[name] % TIME_WRAP)
        if lit != self._lit:
            for name in {*lit, *self._lit}:
                self._states[name][0] = lit.get(name, _OFF)
            self._lit = lit


def _wired_solids(level: Level) -> list[list[Part]]:
    """The seen parts that set or follow a switch, gathered into what the player takes for one thing."""
    wired = {thing: 0 for wires in level.wiring.values() for thing in (*wires.setters, *wires.followers)}
    solids: dict[object, list[Part]] = defaultdict(list)
    for part in wired:
        if isinstance(part, Part) and (part.finish.visible or part.collision_only):
            solids[part.key or id(part), part.motion].append(part)
    # The trimmings of a door or a plate are no thing of their own.
    return [parts for parts in solids.values() if any(part.finish.collide or part.finish.switch for part in parts)]


def _in_a_row(panel: Panel, count: int) -> list[_Card]:
    """Along the panel's longer way."""
    pose, wide = panel.pose, panel.width >= panel.height or count * 2 * _LARGEST < panel.width
    room = min(panel.width / count, panel.height) if wide else min(panel.width, panel.height / count)
    radius = min(_LARGEST, _FILLING * room)
    middle, step = along(pose.origin, pose.z, _PROUD), scale(pose.x if wide else pose.y, radius / _FILLING)
    right, up = scale(pose.x, radius), scale(pose.y, radius)
    return [(along(middle, step, n - (count - 1) / 2), right, up, _ON_A_SOLID) for n in range(count)]
