"""All of a level's creatures. Only those near the eye are made, shown and moved."""

from __future__ import annotations

from math import dist
from random import Random

from controller import InterpolatedBody, Pose, Sensor
from controller.easing import clamp
from controller.vec import ZERO, Vec, Z, add, along, dot, length, sub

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
_SMOOTH_WITHIN, _WAIT_PER_METRE = 9.0, 0.005  # Further off than this, a group moves less and less often.
_UNSEEN_INTERVAL = 0.15  # and this often when it is behind the eye
_SURVEY_INTERVAL = 0.25  # how often all the groups are looked through for those that are near
_MOST_GROUPS = 8
_EARSHOT, _INTERESTING_WITHIN = 12.0, 5.0


class _Group:
    def __init__(self, parent: Node, home: Home) -> None:
        self.position, self.node = home.group.position, parent.attach_new_node("group")
        self.animals = [KINDS[home.group.kind](self.node, home) for _ in range(home.group.number)]
        self.shift = ZERO  # to the copy that is shown, in a repeating level
        self.owed, self.size = _UNSEEN_INTERVAL, 1.0  # `owed` is the time since it last moved.


class Wildlife:
    def __init__(self, stage: Stage, level: Level, sensor: Sensor) -> None:
        self._root = stage.root.attach_new_node("creatures")
        self._root.set_shader(stage.shader("figure"))
        self._level, self._sensor, self._detail = level, sensor, stage.detail
        self._made: dict[int, _Group] = {}
        self._near: list[_Group] = []
        self._survey_in = 0.0
        self._closest: tuple[_Group, Animal] | None = None

    @property
    def nearest(self) -> Vec | None:
        """Where the nearest animal is, if one is close enough for the goat to look at."""
        return self._closest and along(add(self._closest[1].place, self._closest[0].shift), Z, 0.3)

    def remove(self) -> None:
        self._root.remove_node()

    def update(self, body: InterpolatedBody, eye: Pose, bleated: bool, dt: float) -> list[tuple[str, Vec]]:
        """Returns the sounds that they make, and where. A group makes each sound only once in a frame."""
        self._survey_in -= dt
        if self._survey_in <= 0 or body.cut or not dt:
            self._survey(eye.origin, body.position)
        calls: list[tuple[str, Vec]] = []
        for group in self._near:
            place = self._level.nearest_copy(group.position, eye.origin)
            shift, away = sub(place, group.position), dist(place, eye.origin)
            if shift != group.shift:
                group.shift = shift
                group.node.set_pos(*shift)
            group.owed += dt
            behind = dot(sub(place, eye.origin), eye.y) < -_SMOOTH_WITHIN / 2
            if group.owed < (_UNSEEN_INTERVAL if behind else (away - _SMOOTH_WITHIN) * _WAIT_PER_METRE) and not bleated:
                continue
            feet = sub(body.position, shift)
            visitor = Visitor(feet, length(body.velocity), bleated and dist(feet, group.position) < _EARSHOT)
            size, voiced = clamp((_SEEN_WITHIN - away / self._detail) / (_SEEN_WITHIN - _GROWN_WITHIN), 0.01), {}
            for animal in group.animals:
                animal.clock += group.owed
                if call := animal.update(visitor, group.owed):
                    voiced[call] = add(animal.place, shift)
                if size != group.size:
                    animal.node.set_scale(size)
            group.owed, group.size = 0.0, size
            calls += voiced.items()
        return calls

    def _survey(self, eye: Vec, feet: Vec) -> None:
        self._survey_in, creatures = _SURVEY_INTERVAL, self._level.creatures
        distances = sorted((self._level.distance(group.position, eye), n) for n, group in enumerate(creatures))
        numbers = [number for away, number in distances[:_MOST_GROUPS] if away < _SEEN_WITHIN * self._detail]
        for number in numbers:
            if number not in self._made:
                home = Home(creatures[number], self._sensor, Random(number))
                self._made[number] = _Group(self._root, home)
        near = [self._made[number] for number in numbers]
        for group in self._made.values():  # A fixed order, since it decides the order of drawing.
            if (group in near) != (group in self._near):
                (group.node.unstash if group in near else group.node.stash)()
        self._near, self._closest, gap = near, None, _INTERESTING_WITHIN
        for group in near:
            for animal in group.animals:
                if (apart := self._level.distance(animal.place, feet)) < gap:
                    gap, self._closest = apart, (group, animal)
