"""All of a level's creatures. Only those near the eye are made, shown and moved."""

from __future__ import annotations

from math import dist
from random import Random

from controller import InterpolatedBody, Sensor
from controller.easing import clamp
from controller.vec import Vec, Z, add, along, length, sub

from ...level.model import Level
from ..geometry import Node
from ..stage import Stage
from .animal import Animal, Home, Visitor
from .fish import Fish
from .fliers import Bird, Butterfly
from .walkers import Marmot, Penguin

KINDS: dict[str, type[Animal]] = {
    "bird": Bird,
    "butterfly": Butterfly,
    "marmot": Marmot,
    "penguin": Penguin,
    "fish": Fish,
}
_SEEN_WITHIN, _GROWN_WITHIN = 38.0, 32.0  # A group grows from nothing between these distances, so that none pops in.
_SMOOTH_WITHIN, _FAR_INTERVAL = 14.0, 0.06  # Further off than this, a group moves only this often.
_SURVEY_INTERVAL = 0.25  # how often all the groups are looked through for those that are near
_MOST_GROUPS = 8
_EARSHOT, _INTERESTING_WITHIN = 12.0, 5.0


class _Group:
    def __init__(self, parent: Node, home: Home) -> None:
        self.position, self.node = home.group.position, parent.attach_new_node("group")
        self.animals = [KINDS[home.group.kind](self.node, home) for _ in range(home.group.number)]
        self.owed, self.size = _FAR_INTERVAL, 1.0  # `owed` is the time since it last moved.


class Wildlife:
    def __init__(self, stage: Stage, level: Level, sensor: Sensor) -> None:
        self._root = stage.root.attach_new_node("creatures")
        self._root.set_shader(stage.shader("figure"))
        self._level, self._sensor = level, sensor
        self._made: dict[int, _Group] = {}
        self._near: list[_Group] = []
        self._survey_in = 0.0
        self.nearest: Vec | None = None
        """Where the nearest animal is, if one is close enough for the goat to look at."""

    def remove(self) -> None:
        self._root.remove_node()

    def update(self, body: InterpolatedBody, eye: Vec, bleated: bool, dt: float) -> list[tuple[str, Vec]]:
        """Returns the sounds that they make, and where. A group makes each sound only once in a frame."""
        self._survey_in -= dt
        if self._survey_in <= 0 or body.cut or not dt:
            self._survey(eye)
        calls: list[tuple[str, Vec]] = []
        gap, self.nearest = _INTERESTING_WITHIN, None
        for group in self._near:
            place = self._level.nearest_copy(group.position, eye)
            shift, away = sub(place, group.position), dist(place, eye)
            group.node.set_pos(*shift)
            group.owed += dt
            if away > _SMOOTH_WITHIN and group.owed < _FAR_INTERVAL and not bleated:
                continue
            feet = sub(body.position, shift)
            visitor = Visitor(feet, length(body.velocity), bleated and dist(feet, group.position) < _EARSHOT)
            size, voiced = clamp((_SEEN_WITHIN - away) / (_SEEN_WITHIN - _GROWN_WITHIN), 0.01), {}
            for animal in group.animals:
                animal.clock += group.owed
                if call := animal.update(visitor, group.owed):
                    voiced[call] = add(animal.place, shift)
                if size != group.size:
                    animal.node.set_scale(size)
                if (apart := dist(animal.place, feet)) < gap:
                    gap, self.nearest = apart, along(add(animal.place, shift), Z, 0.3)
            group.owed, group.size = 0.0, size
            calls += voiced.items()
        return calls

    def _survey(self, eye: Vec) -> None:
        self._survey_in, creatures = _SURVEY_INTERVAL, self._level.creatures
        distances = sorted((self._level.distance(group.position, eye), n) for n, group in enumerate(creatures))
        numbers = [number for away, number in distances[:_MOST_GROUPS] if away < _SEEN_WITHIN]
        for number in numbers:
            if number not in self._made:
                home = Home(creatures[number], self._sensor, Random(number))
                self._made[number] = _Group(self._root, home)
        near = [self._made[number] for number in numbers]
        for group in {*near} ^ {*self._near}:
            (group.node.unstash if group in near else group.node.stash)()
        self._near = near
