"""What the player has won, as it is shown in the world: the goal's star, and a star over each finished gate."""

from __future__ import annotations

from collections.abc import Mapping
from math import atan2, cos, degrees, sin, tau
from typing import NamedTuple

import numpy as np

from controller.easing import smooth
from controller.vec import Vec, Z, add, along, lerp

from ..level.finish import color_of
from ..level.model import Gate, Level
from ..level.tessellate import mesh_skin
from .geometry import Batch, Node
from .palette import GOLD, WHITE, flat_paint

MEDAL_COLORS = {"Gold": GOLD, "Silver": (0.83, 0.87, 0.93), "Bronze": (0.87, 0.56, 0.34)}
FOUND = color_of("#8fd3ff")
"""A gem that an earlier run has collected."""
CATCH_TIME = 0.55
"""The seconds that the star takes to fly to the figure."""
_LOCKED, _UNWON, _NO_MEDAL = color_of("#b9b6d0"), color_of("#7f88b8"), color_of("#fff0b8")
_DARK_FACET, _STAR_OUTLINE = (0.98, 0.84, 0.7), (0.5, 0.3, 0.6)
_TWIRL_INTERVAL, _TWIRL_TIME = 2.6, 0.6
_OVER_THE_GOAL, _OVER_THE_GATE = 1.5, 6.6
_OVER_THE_FIGURE, _HELD_SIZE = 1.24, 0.36  # in the figure's heights


class Course(NamedTuple):
    """What the player has done in the level behind a gate."""

    title: str
    caption: str
    has_goal: bool = False
    finished: bool = False
    medal: str = ""
    found: int = 0
    gems: int = 0
    seconds: float = 0.0  # the best time


class Cheer(NamedTuple):
    """The figure that celebrates."""

    seconds: float  # since it reached the goal
    feet: Vec  # as they are drawn, with its leap
    height: float
    heading: float  # toward the camera


def star(parent: Node) -> Node:
    rim = [((0.8, 0.4)[i % 2] * sin(tau * i / 10), 0.0, (0.8, 0.4)[i % 2] * cos(tau * i / 10)) for i in range(11)]
    front = [((0.0, -0.25, 0.0), rim[i + 1], rim[i]) for i in range(10)]
    back = [((0.0, 0.25, 0.0), rim[i], rim[i + 1]) for i in range(10)]
    faces, batch = np.array(front + back), Batch()
    # Its facets are painted light and dark in turn, so that it shines in the shade too.
    batch.add(mesh_skin(faces[::2]), flat_paint(WHITE, 1.0))
    batch.add(mesh_skin(faces[1::2]), flat_paint(_DARK_FACET, 1.0))
    batch.add(mesh_skin(1.1 * faces[:, ::-1]), flat_paint(_STAR_OUTLINE, 1.0))  # inside out, so only its rim shows
    return batch.attach_to(parent)


def _twirl(clock: float, place: Vec, eye: Vec) -> float:
    """The heading of a flat thing that shows the eye its face, with a quick half turn now and then."""
    toward = degrees(atan2(eye[0] - place[0], place[1] - eye[1]))
    return toward + 16 * sin(1.7 * clock) + 180 * smooth(clock % _TWIRL_INTERVAL / _TWIRL_TIME)


class Trophies:
    def __init__(self, level: Level, parent: Node) -> None:
        self._level = level
        self._goal = star(parent) if level.goal else None
        self._gates = {gate: star(parent) for gate in level.gates}
        self._won: list[Node] = []

    def show_courses(self, courses: Mapping[Gate, Course]) -> None:
        """A course that is still to be finished has a small dull star, to show what is missing."""
        self._won = []
        for gate, node in self._gates.items():
            course = courses[gate]
            (node.show if course.has_goal else node.hide)()
            size = 0.95 if course.finished else 0.5
            node.set_pos_hpr_scale(*along(gate.position, Z, _OVER_THE_GATE), gate.heading, 0, 0, size, size, size)
            node.set_color_scale(*(MEDAL_COLORS.get(course.medal, _NO_MEDAL) if course.finished else _UNWON), 1)
            self._won += [node] * course.finished

    def update(self, clock: float, eye: Vec, *, locked: bool, taken: bool, cheer: Cheer | None) -> None:
        for number, node in enumerate(self._won):
            node.set_r(9 * sin(2.2 * clock + number))
        goal, star = self._level.goal, self._goal
        if not (goal and star):
            return
        (star.hide if taken and not cheer else star.show)()
        place, size = add(goal.position, (0.0, 0.0, _OVER_THE_GOAL + 0.12 * sin(2 * clock))), 1.0
        heading = _twirl(0.0 if locked else clock, self._level.nearest_copy(place, eye), eye)
        if cheer:  # It rises, spins down into the figure's hands, and ends facing the camera.
            caught = smooth(cheer.seconds / CATCH_TIME)
            held = self._level.nearest_copy(along(cheer.feet, Z, _OVER_THE_FIGURE * cheer.height), place)
            place = along(lerp(place, held, caught), Z, 4.5 * caught * (1 - caught))
            size += (_HELD_SIZE * cheer.height - 1) * caught
            heading = cheer.heading + 720 * smooth(cheer.seconds / 1.3) + 14 * sin(2.4 * cheer.seconds)
        star.set_pos_hpr_scale(*place, heading, 0, 0, size, size, size)
        star.set_color_scale(*(_LOCKED if locked else GOLD), 1)
