"""A level as it is drawn."""

from __future__ import annotations

from collections import defaultdict
from math import dist, floor

import numpy as np

from controller import Mesh
from controller.vec import ZERO, Vec, lerp

from ..level.model import Level, Part
from ..level.motion import Motion
from .copies import MOST_COPIES, Copies
from .geometry import Batch, Node, matrix_of
from .palette import paint_of
from .sky import make_cloud_bank, make_sky
from .stage import Stage
from .tessellate import skin_of

_CHUNK = 48.0


class Scene:
    def __init__(self, stage: Stage, level: Level) -> None:
        self.level = level
        self.root = stage.root.attach_new_node("level")
        self.cell = self.root.attach_new_node("cell")
        """All that repeats, where the level does."""
        self.copies = Copies(level, self.cell) if level.wrap != ZERO else None
        self.repeats = MOST_COPIES if self.copies else 0
        self.fog = self.copies.fog if self.copies else level.look.fog
        self.cell.set_shader(stage.shader("surface", REPEATS=self.repeats))
        mist = level.bounds[0][2] - 12 if level.look.mist is None else level.look.mist
        stage.light(level, self.fog, -1e6 if level.wrap[2] else mist)
        self.sky = make_sky(stage, level.look._replace(scenery="none") if self.copies else level.look, self.root)
        if not self.copies and level.look.scenery != "none":
            make_cloud_bank(level, mist, self.cell)

        # Fixed solids are merged by neighbourhood, and moving ones wherever they move as one.
        batches: dict[tuple[object, bool], Batch] = defaultdict(Batch)
        for part in level.parts:
            chunk = () if self.copies else tuple(floor(k / _CHUNK) for k in part.pose.origin[:2])
            _add_part(batches[part.motion or chunk, isinstance(part.shape, Mesh)], part)
        self._movers: list[tuple[Node, Motion, Vec, float]] = []
        anchors = {part.motion: part for part in level.parts if part.motion}
        for (key, two_sided), batch in batches.items():
            node = batch.attach_to(self.cell)
            if two_sided:
                node.set_two_sided(True)
                node.set_shader_input("two_sided", 1.0)
            if isinstance(key, Motion):
                low, high = anchors[key].bounds
                self._movers.append((node, key, lerp(low, high, 0.5), dist(low, high) / 2 + self.fog))

    def update(self, time: float, eye: Vec) -> None:
        for node, motion, middle, reach in self._movers:
            if self.copies or dist(eye, middle) < reach:
                node.set_mat(matrix_of(motion.frame_at(time)))


def _add_part(batch: Batch, part: Part) -> None:
    rugged = isinstance(part.shape, Mesh) and part.finish.top_color is not None
    rows = batch.add(skin_of(part.shape, outlined=not rugged), paint_of(part), part.pose)
    if rugged:  # Slight differences from face to face let the eye read rock and grass.
        shades = np.repeat(np.random.default_rng(0).uniform(0.95, 1.0, len(rows) // 3), 3)[:, None]
        for column in ("color", "top_color"):
            rows[column][:, :3] = rows[column][:, :3] * shades
