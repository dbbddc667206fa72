"""The tuning trail as it is drawn: a line and a ghost for each feel, and the camera that sees them from the side."""

from __future__ import annotations

from collections.abc import Sequence
from math import radians, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    Lens,
    TransparencyAttrib,
)

from controller import InterpolatedBody, Pose, Sensor
from controller.vec import Vec, X, Z, add, along, direction, dot, heading_of, scale, sub, vec

from ..level.finish import color_of
from ..sim.retake import Sample
from .geometry import never_cull
from .goat.avatar import Avatar
from .palette import GOLD
from .stage import SUN, Stage

FEEL_COLORS = {"A": GOLD, "B": color_of("#52c7ff")}

_LINE, _BEAD, _EVENT = 0.0045, 0.0075, 0.0125  # radii, as shares of the picture's height
_BEAD_TIME = 0.1  # The beads are evenly spaced in time, so their spacing shows the speed.
_THROUGH_WALLS, _GHOST_OPACITY = 0.3, 0.9
_QUAD = np.array([(0, -1), (1, -1), (1, 1), (0, -1), (1, 1), (0, 1)])
_SIDE_PITCH = -12.0  # A little from above, so that the tops of ledges show.
_SIDE_MARGIN, _LEAST_SPAN = 1.5, 3.0  # metres round the trail, and the least half width that is shown
_PROBES, _PROBE_HEIGHT = 16, 0.6  # The side view tries whether so many points over the trail can be seen.
_MOST_HIDDEN = 0.25  # Up to this share of them may be hidden, since the line shows faintly through walls anyway.
_CUT_CLEARANCE = 0.6  # The side view cuts off nothing that is this near to the trail.


def _quads(starts: NDArray[np.float64], ways: NDArray[np.float64], radius: float) -> NDArray[np.float32]:
    """The corners for trail.vert. A segment with no length is a dot."""
    rows = np.empty((len(starts), 6, 9), np.float32)
    rows[..., :3], rows[..., 3:6] = starts[:, None] + ways[:, None] * _QUAD[:, :1], ways[:, None]
    rows[..., 6] = np.outer(~ways.any(1), 2 * _QUAD[:, 0] - 1)
    rows[..., 7], rows[..., 8] = _QUAD[:, 1], radius
    return rows.reshape(-1, 9)


def _geom(rows: NDArray[np.float32]) -> Geom:
    columns = GeomVertexArrayFormat("vertex", 3, Geom.NT_float32, Geom.C_point)
    for name in ("heading", "corner"):
        columns.add_column(name, 3, Geom.NT_float32, Geom.C_other)
    data = GeomVertexData("trail", GeomVertexFormat.register_format(columns), Geom.UH_stream)
    data.modify_array_handle(0).copy_data_from(rows.view(np.uint8).data)
    triangles, geom = GeomTriangles(Geom.UH_stream), Geom(data)
    triangles.set_nonindexed_vertices(0, len(rows))
    geom.add_primitive(triangles)
    return geom


class TrailLine:
    """The path of the feet with one feel. A large dot marks each take-off and landing, and the end."""

    def __init__(self, stage: Stage, name: str) -> None:
        self._stage, self._color, self._node = stage, FEEL_COLORS[name], GeomNode("trail")
        self._ghost: Avatar | None = None
        self.root = stage.root.attach_new_node("trail")
        self.root.set_shader(stage.shader("trail"))
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_color_scale(*self._color, 1)
        self.root.set_depth_write(False)
        self.root.set_two_sided(True)
        self.root.hide(SUN)
        hidden = self.root.attach_new_node("behind walls")
        hidden.set_depth_test(False)
        hidden.set_alpha_scale(_THROUGH_WALLS)
        for parent in (hidden, self.root):
            never_cull(parent.attach_new_node(self._node))

    def draw(self, samples: Sequence[Sample], dt: float) -> None:
        points = np.array([sample.position for sample in samples])
        flying, cut = np.array([(sample.flying, sample.cut) for sample in samples]).T
        beads = points[:: max(1, round(_BEAD_TIME / dt))]
        events = points[np.r_[False, flying[:-1] & ~flying[1:]] | np.r_[~flying[:-1] & flying[1:] | cut[1:], True]]
        lines = _quads(points[:-1][~cut[1:]], np.diff(points, axis=0)[~cut[1:]], _LINE)
        self._node.remove_all_geoms()
        self._node.add_geom(_geom(np.r_[lines, _quads(beads, 0 * beads, _BEAD), _quads(events, 0 * events, _EVENT)]))

    def place(self, shift: Vec | None, *, on_top: bool = False) -> None:
        """With no shift, it is hidden."""
        (self.root.show if shift else self.root.hide)()
        if shift:
            self.root.set_pos(*shift)
            self.root.set_bin("fixed", 6 + on_top)

    def show_ghost(self, body: InterpolatedBody | None, height: float, dt: float) -> None:
        if body and not self._ghost:
            self._ghost = Avatar(self._stage, ghost=self._color)
        if self._ghost:
            self._ghost.set_opacity(_GHOST_OPACITY if body else 0.0)
            if body:
                self._ghost.update(body, height, dt)


def slopes_of(lens: Lens) -> tuple[float, float]:
    """The tangents of half the picture's angles, across and up."""
    return tan(radians(lens.get_hfov() / 2)), tan(radians(lens.get_vfov() / 2))


class SideView(NamedTuple):
    eye: Pose
    near: float  # What is closer than this is cut off; 0 where nothing is in the way.


class Framing:
    """Where to look at a trail from. It only ever backs away, so that the level holds still during a drag."""

    def __init__(self, points: NDArray[np.float64], sensor: Sensor) -> None:
        flat = points[:, :2] - points[0, :2]
        way = vec((*flat[np.argmax((flat**2).sum(1))], 0.0))
        self._middle, self._sensor = vec(points.mean(0)), sensor
        # The move reads from left to right, unless there is much more room on its other side.
        heading = heading_of(way if any(way) else X) + 90
        room = [self._room(along(self._middle, Z, 1.0), scale(direction(heading + turn), -20)) for turn in (0, 180)]
        self._frame = Pose.at(self._middle, (heading + 180 * (room[1] > 2 * room[0]), _SIDE_PITCH, 0.0))
        self._low, self._high = np.full(3, np.inf), np.full(3, -np.inf)
        self._probes = [along(vec(point), Z, _PROBE_HEIGHT) for point in points[:: max(1, len(points) // _PROBES)]]
        self._seen: SideView | None = None
        self.include(points, 0.0)

    def _room(self, start: Vec, way: Vec) -> float:
        hit = self._sensor.sweep(start, way, 0.2)
        return hit.distance if hit else dot(way, way) ** 0.5

    def include(self, points: NDArray[np.float64], height: float) -> None:
        """`height` is the body's."""
        local = (points - self._middle) @ np.array(self._frame[1:]).T
        self._low, self._high = (
            np.minimum(self._low, local.min(0)),
            np.maximum(self._high, local.max(0) + scale(Z, height)),
        )

    @property
    def middle(self) -> Vec:
        return self._frame.apply(vec((self._low + self._high) / 2))

    def view(self, shift: Vec, slopes: tuple[float, float], free_share: float) -> SideView:
        """The trail fills the share of the picture's width, from the left, that the panel leaves free."""
        frame, up, aspect = self._frame, slopes[1], slopes[0] / slopes[1]
        across, deep, high = (self._high - self._low) / 2
        half_width = max(_LEAST_SPAN, across + _SIDE_MARGIN, (high + _SIDE_MARGIN) * aspect * free_share) / free_share
        away, middle = deep + half_width / (up * aspect), add(self.middle, shift)
        eye = along(along(middle, frame.x, half_width * (1 - free_share)), frame.y, -away)
        pose = frame._replace(origin=vec(eye))
        if not self._seen or self._seen.eye != pose:
            self._seen = SideView(pose, self._cut(pose, shift))
        return self._seen

    def _cut(self, eye: Pose, shift: Vec) -> float:
        """How far from the eye to cut the level off: just behind what hides the trail, where much of it is hidden."""
        probes = [add(probe, shift) for probe in self._probes]
        hits = [hit for probe in probes if (hit := self._sensor.sweep(probe, sub(eye.origin, probe), 0.05))]
        if len(hits) <= _MOST_HIDDEN * len(probes):
            return 0.0
        nearest = min(eye.unapply(probe)[1] for probe in probes)
        return min(nearest - _CUT_CLEARANCE, max(eye.unapply(hit.point)[1] for hit in hits) + _CUT_CLEARANCE)
