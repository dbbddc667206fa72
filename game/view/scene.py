"""A level as it is drawn."""

from __future__ import annotations

from math import dist

from panda3d.core import PTA_float

from controller.vec import ZERO, Vec, lerp

from ..level.model import Level, Part
from ..level.motion import Motion
from ..sim.simulation import Simulation
from .copies import MOST_COPIES, Copies
from .dressing.draw import draw_dressing, dress
from .dressing.kit import TIME_WRAP
from .geometry import Node, attach_near, matrix_of
from .reactions import Reactions
from .shading import decals, draw_shading
from .sky import make_cloud_bank, make_sky, toward_dusk
from .solids import draw_solids
from .stage import Stage
from .switches.badges import Badges
from .water.surface import draw_water
from .zones import draw_unseen, draw_zones


class Scene:
    def __init__(self, stage: Stage, level: Level) -> None:
        self.level, self._stage = level, stage
        self.root = stage.root.attach_new_node("level")
        self.cell = self.root.attach_new_node("cell")
        """All that repeats, where the level does."""
        self.copies = Copies(level, self.cell) if level.wrap != ZERO else None
        self.repeats = MOST_COPIES if self.copies else 0
        self.fog = self.copies.fog if self.copies else level.look.fog
        self.cell.set_shader(stage.shader("surface", REPEATS=self.repeats))
        self._time = PTA_float.empty_array(1)
        self.root.set_shader_input("level_time", self._time)
        mist = level.bounds[0][2] - 12 if level.look.mist is None else level.look.mist
        stage.light(level, self.fog, -1e6 if level.wrap[2] else mist)
        self.sky = make_sky(stage, level.look._replace(scenery="none") if self.copies else level.look, self.root)
        dressing = dress(level)
        if not (self.copies or dressing.seas or level.look.scenery == "none"):
            make_cloud_bank(stage, level, mist, self.cell)

        self._movers: dict[Motion, tuple[Node, Vec, float]] = {}
        self._unseen: list[Node] | None = None
        self._unseen_shown = False
        self._reactions = Reactions(self._carrier)
        drawn = [part for part in level.parts if part.finish.visible and not part.finish.is_zone]
        draw_solids(stage, drawn, self._reactions.parent_of, self.repeats)
        near = self.copies.attach_near if self.copies else attach_near
        draw_dressing(stage, dressing, self.cell, near, self.repeats)
        draw_shading(stage, decals(drawn, dressing.glows, dressing.seas, stage.detail), self.cell, near, self.repeats)
        draw_zones(stage, level, self._carrier, self.repeats)
        draw_water(stage, level, self._carrier, self.repeats)
        self.badges = Badges(stage, level, self._carrier, self.cell, self.repeats)

    def _carrier(self, part: Part) -> Node:
        """The node that moves as the part does. What is under it is placed as the level file has it."""
        if not part.motion:
            return self.cell
        low, high = part.bounds
        node, middle, reach = self._movers.get(part.motion) or (self.cell.attach_new_node("mover"), low, 0.0)
        middle = middle if reach else lerp(low, high, 0.5)
        reach = max(reach, dist(middle, lerp(low, high, 0.5)) + dist(low, high) / 2 + self.fog)
        self._movers[part.motion] = node, middle, reach
        return node

    def set_dusk(self, share: float) -> None:
        """Blend the sky and the light toward twilight, from 0 to 1."""
        self._stage.color(toward_dusk(self.level.look, share), share)

    def show_unseen(self, shown: bool) -> None:
        """Draw the invisible solids and zones and the bounds, for the debug view."""
        if shown != self._unseen_shown:
            if self._unseen is None:
                self._unseen = draw_unseen(self._stage, self.level, self._carrier, self.repeats)
            self._unseen_shown = shown
            for node in self._unseen:
                (node.unstash if shown else node.stash)()

    def update(self, time: float, eye: Vec, sim: Simulation) -> None:
        self._time[0] = time % TIME_WRAP
        for motion, (node, middle, reach) in self._movers.items():
            if self.copies or dist(eye, middle) < reach:
                node.set_mat(matrix_of(sim.frame_of(motion, time)))
        self._reactions.update(time, sim)
        self.badges.update(sim)
