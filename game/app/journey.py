"""How far the player has got with the courses behind a level's gates, and where to go next."""

from __future__ import annotations

from typing import NamedTuple

from controller.vec import Vec, Z, along

from ..config.schema import Feel
from ..level.model import Gate, Level, Part
from ..level.switches import ENDING_SWITCH, GAME_SWITCH
from ..sim.simulation import Simulation
from ..view.props import flag_place
from ..view.trophies import Course
from .library import LevelLibrary

_GATE_HEIGHT, _MARKER_HEIGHT = 1.8, 2.8  # where the pointer's tip goes, over a gate's foot, a flag's and the goal's
_OVER_A_SOLID = 0.5


class Target(NamedTuple):
    label: str
    position: Vec


class Journey:
    def __init__(self, library: LevelLibrary) -> None:
        self._library = library
        self.gates: dict[Gate, Course] = {}
        self.courses: list[Course] = []
        """Those that have a goal, and so a star."""

    def read(self, level: Level, feel: Feel) -> None:
        self.gates = {gate: self._library.course(gate.level, level.path.parent, feel) for gate in level.gates}
        self.courses = [course for course in self.gates.values() if course.has_goal]

    @property
    def complete(self) -> bool:
        return bool(self.courses) and all(course.finished for course in self.courses)

    def totals(self, found: int, gems: int) -> str:
        """The numbers are of the gems in this level itself."""
        if not self.courses:
            return ""
        stars = sum(course.finished for course in self.courses)
        found += sum(course.found for course in self.gates.values())
        gems += sum(course.gems for course in self.gates.values())
        return f"Stars {stars} of {len(self.courses)}  ·  Gems {found} of {gems}"

    def summit(self, sim: Simulation) -> Vec | None:
        """Where the ending starts, in a level that has one."""
        wiring = sim.level.wiring.get(ENDING_SWITCH)
        return sim.position_of(wiring.setters[0]) if wiring and wiring.setters else None

    def target(self, sim: Simulation, *, crowned: bool) -> Target | None:
        """The next flag where the goal is locked, or else the first course still to be finished, or else the ending."""
        level, progress = sim.level, sim.progress
        if level.goal and level.goal_locked and not progress.finished:
            flags = (flag_place(spot) for n, spot in enumerate(level.checkpoints) if n not in progress.visited)
            place = level.nearest_copy(next(flags, level.goal.position), sim.hero.position)
            return Target("Next flag" if sim.goal_locked else "Goal", along(place, Z, _MARKER_HEIGHT))
        for gate, course in self.gates.items():
            if course.has_goal and not course.finished and not level.goal:
                label = "Next" if any(course.finished for course in self.courses) else "Start here"
                return Target(label, along(gate.position, Z, _GATE_HEIGHT))
        if crowned or not self.complete or not (summit := self.summit(sim)):
            return None
        # The way to the summit starts at what the last star has opened.
        opened = level.wiring[GAME_SWITCH].followers if GAME_SWITCH in level.wiring else []
        places = [summit, *(part.pose.origin for part in opened if isinstance(part, Part))]
        place = min(places, key=lambda place: level.distance(place, sim.hero.position))
        return Target("Your reward", along(place, Z, _OVER_A_SOLID))
