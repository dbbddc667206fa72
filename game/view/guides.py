"""Guides for placing things: the level's route, and the lines between two measured points."""

from __future__ import annotations

from itertools import pairwise
from math import dist, hypot

import numpy as np
from panda3d.core import TransparencyAttrib

from controller import Cylinder, Pose
from controller.vec import Vec, X, Y, Z, along, cross, sub, unit

from ..level.finish import Color, color_of
from ..level.model import Waypoint
from ..level.tessellate import rounded, skin_of
from ..sim.simulation import Simulation
from .geometry import Batch, Node, matrix_of
from .palette import CLIMBABLE, GOLD, INK, WHITE, flat_paint
from .scene import Scene
from .stage import SUN, Stage

_JUMP = color_of("#ff5fa2")
_LEG_COLORS = {"walk": color_of("#2b6bff"), "crouch": INK, "jump": _JUMP, "leap": _JUMP, "climb": CLIMBABLE}
_LIFT = 0.25  # of the route, over the feet
_THICKNESS = 0.045
_ARC_DOTS = 12


def _overlay(stage: Stage, scene: Scene) -> Node:
    """A node to draw guides under. They are unlit, and faintly seen through walls."""
    root = scene.cell.attach_new_node("guide")
    root.set_shader(stage.shader("glow", REPEATS=scene.repeats))
    root.set_transparency(TransparencyAttrib.M_alpha)
    root.hide(SUN)
    drawing, hidden = root.attach_new_node("drawing"), root.attach_new_node("behind walls")
    drawing.instance_to(hidden)
    hidden.set_depth_test(False)
    hidden.set_depth_write(False)
    hidden.set_alpha_scale(0.3)
    hidden.set_bin("fixed", 4)
    return drawing


def _add_dot(batch: Batch, point: Vec, radius: float, color: Color) -> None:
    batch.add(rounded(radius, sides=12), flat_paint(color, 1.0), Pose(point))


def _add_rod(batch: Batch, start: Vec, end: Vec, radius: float, color: Color) -> None:
    if (span := dist(start, end)) > 1e-6:
        z = unit(sub(end, start))
        x = unit(cross(z, X if abs(z[0]) < 0.9 else Y))
        pose = Pose(along(start, z, span / 2), x, cross(z, x), z)
        batch.add(skin_of(Cylinder(0.05, 1.0)), flat_paint(color, 1.0), pose, (radius / 0.05, radius / 0.05, span))


def waypoint_place(sim: Simulation, waypoint: Waypoint, time: float) -> Vec:
    part = waypoint.on
    return sim.pose_of(part, time).apply(part.pose.unapply(waypoint.to)) if part else waypoint.to


class RouteLine:
    """A walk is a blue line, a climb a teal one, and a jump a pink arc of dots. Waypoints ride their solids."""

    def __init__(self, stage: Stage, scene: Scene, sim: Simulation) -> None:
        self._sim, self._drawing = sim, _overlay(stage, scene)
        self.root = self._drawing.get_parent()
        self._riders: list[tuple[Node, Waypoint]] = []
        fixed = Batch()
        for before, waypoint in pairwise([Waypoint(sim.level.spawn.position), *sim.level.route]):
            # A leg is drawn where its solids are at rest, and a ball shows where a moving waypoint is now.
            start = along(sim.level.nearest_copy(before.to, waypoint.to), Z, _LIFT)
            end, color = along(waypoint.to, Z, _LIFT), _LEG_COLORS.get(waypoint.do, WHITE)
            if waypoint.do in ("jump", "leap"):
                _add_arc(fixed, start, end, color)
            else:
                _add_rod(fixed, start, end, _THICKNESS, color)
            _add_dot(fixed, end, 0.16, GOLD if waypoint.detour else color)
            if waypoint.on and waypoint.on.motion:
                rider = Batch()
                _add_dot(rider, (0.0, 0.0, _LIFT), 0.2, WHITE)
                self._riders.append((rider.attach_to(self._drawing), waypoint))
        fixed.attach_to(self._drawing)

    def update(self, time: float) -> None:
        for node, waypoint in self._riders:
            node.set_mat(matrix_of(Pose(waypoint_place(self._sim, waypoint, time))))


def _add_arc(batch: Batch, start: Vec, end: Vec, color: Color) -> None:
    way = sub(end, start)
    height = min(1.5, 0.3 * hypot(*way[:2])) + abs(way[2]) / 4
    for share in np.arange(1, _ARC_DOTS) / _ARC_DOTS:
        _add_dot(batch, along(along(start, way, share), Z, 4 * height * share * (1 - share)), 0.07, color)


class Ruler:
    """A dot at the crosshair's point and, from a marked point, the way across and then up to it."""

    def __init__(self, stage: Stage, scene: Scene) -> None:
        self._drawing = _overlay(stage, scene)
        self.root = self._drawing.get_parent()

    def update(self, eye: Vec, point: Vec | None, mark: Vec | None, color: Color) -> None:
        self._drawing.node().remove_all_children()
        batch = Batch()
        for place, own in ((point, color), (mark, WHITE)):
            if place:
                _add_dot(batch, place, _seen_size(eye, place) * 2.5, own)
        if point and mark:
            corner, radius = (point[0], point[1], mark[2]), min(_seen_size(eye, point), _seen_size(eye, mark))
            _add_rod(batch, mark, point, radius, color)
            for end in (mark, point) if abs(point[2] - mark[2]) > 0.05 else ():
                _add_rod(batch, corner, end, radius / 2, INK)
        batch.attach_to(self._drawing)


def _seen_size(eye: Vec, point: Vec) -> float:
    """A length that looks the same from any distance."""
    return round(0.0035 * dist(eye, point), 3) + 0.002
