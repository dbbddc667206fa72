"""A playtest's report, drawn on the level itself: the floor by what became of it, the best run and the findings."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
from panda3d.core import Geom, GeomNode, GeomTriangles, GeomVertexData, GeomVertexFormat, LineSegs, TransparencyAttrib

from controller import Pose
from controller.vec import Vec, Z, along

from ..level.finish import Color, color_of
from ..playtest.floor_map import RIM_UNITS, FloorMap
from ..playtest.survey.arrays import Array
from ..sim.simulation import Simulation
from ..view.geometry import Node, matrix_of
from ..view.stage import SUN, Stage

FINDING, JUMP, RUN = color_of("#ff2848"), color_of("#ff9020"), color_of("#ffe14d")

_FLOOR_COLORS = np.array([(25, 25, 60, 170), (10, 230, 90, 125), (255, 20, 50, 200), (170, 50, 255, 190)], np.uint8)
_LIFT = 0.05  # over the surface
_TILE_SHARE = 0.86  # The gaps between the tiles tell them from the level's own colours.
_WALL_TILE = 0.2  # of a cell
_BEAM_HEIGHT = 30.0
_ROW = np.dtype([("vertex", "f4", 3), ("color", "u1", 4)])


class ReportOverlay:
    def __init__(self, stage: Stage, parent: Node, sim: Simulation, floor: FloorMap | None) -> None:
        self._sim = sim
        self.root = parent.attach_new_node("report")
        self.root.set_shader(stage.shader("glow"))
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_depth_write(False)
        self.root.set_two_sided(True)
        self.root.hide(SUN)
        self._moving: list[tuple[int, Node]] = []
        for part in np.unique(floor.part).tolist() if floor else ():
            if floor and part < len(sim.level.parts):
                node = self.root.attach_new_node(self._tiles(floor, np.flatnonzero(floor.part == part)))
                self._moving += [(part, node)] if part >= 0 else []

    def _tiles(self, floor: FloorMap, rows: Array) -> GeomNode:
        """A fan of triangles for each patch, in its plane."""
        climb, normals = self._sim.feel.climb, floor.normal[rows] / 100
        is_wall, size = floor.wall[rows, None, None] > 0, floor.size[rows, None, None]
        rim = floor.rim[rows].reshape(len(rows), -1, 2) * size / RIM_UNITS
        middle = rim.mean(1, keepdims=True)
        rim = middle + _TILE_SHARE * (rim - middle)
        heights = _LIFT - (rim @ normals[:, :2, None]) / np.maximum(normals[:, 2:, None], 0.02)
        right = np.cross(Z, normals)
        right /= np.maximum(np.linalg.norm(right, axis=1, keepdims=True), 1e-6)
        angles = np.arange(rim.shape[1])[:, None] * 2 * np.pi / rim.shape[1]
        disc = (
            _WALL_TILE * size * (np.cos(angles) * right[:, None] + np.sin(angles) * np.cross(normals, right)[:, None])
        )
        on_wall = disc + np.multiply(Z, climb.center_height) - normals[:, None] * (climb.radius - _LIFT)
        corners = np.empty(rim.shape[:2], _ROW)
        corners["vertex"] = floor.position[rows, None] + np.where(is_wall, on_wall, np.concatenate([rim, heights], 2))
        corners["color"] = _FLOOR_COLORS[np.minimum(floor.state[rows], len(_FLOOR_COLORS) - 1), None]
        fan = np.array([(0, corner, corner + 1) for corner in range(1, rim.shape[1] - 1)]).ravel()
        data, triangles = (
            GeomVertexData("report", GeomVertexFormat.get_v3c4(), Geom.UH_static),
            GeomTriangles(Geom.UH_static),
        )
        data.modify_array_handle(0).copy_data_from(corners.ravel().view(np.uint8).data)
        triangles.set_index_type(Geom.NT_uint32)
        indices = (rim.shape[1] * np.arange(len(rows))[:, None] + fan).astype(np.uint32)
        triangles.modify_vertices().modify_handle().copy_data_from(indices.ravel().view(np.uint8).data)
        geom, node = Geom(data), GeomNode("patches")
        geom.add_primitive(triangles)
        node.add_geom(geom)
        return node

    def add_path(self, points: Sequence[Vec], color: Color) -> None:
        """It is broken at each wrap and respawn."""
        longest = min([30.0, *(size / 2 for size in self._sim.level.wrap if size)])
        self._add_lines(
            [(along(a, Z, 0.2), along(b, Z, 0.2)) for a, b in pairwise(points) if dist(a, b) < longest], color
        )

    def add_beams(self, points: Sequence[Vec], color: Color) -> None:
        """Draw upright beams that show through walls, so that each can be found from anywhere."""
        node = self._add_lines([(point, along(point, Z, _BEAM_HEIGHT)) for point in points], color)
        node.set_depth_test(False)
        node.set_bin("fixed", 4)

    def _add_lines(self, lines: list[tuple[Vec, Vec]], color: Color) -> Node:
        segments = LineSegs()
        segments.set_color(*color)
        segments.set_thickness(4)
        for start, end in lines:
            segments.move_to(*start)
            segments.draw_to(*end)
        return self.root.attach_new_node(segments.create())

    def update(self, time: float) -> None:
        for part, node in self._moving:
            motion = self._sim.level.parts[part].motion
            node.set_mat(matrix_of(self._sim.frame_of(motion, time) if motion else Pose()))
