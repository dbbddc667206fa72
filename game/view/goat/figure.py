"""The character's model, put together and posed: a young goat in a jumper and a scarf, 1.7 m tall and facing +Y."""

from __future__ import annotations

from collections.abc import Sequence
from math import atan2, cos, degrees, hypot, radians, sin, sqrt
from typing import NamedTuple

from panda3d.core import PTA_LVecBase4f, Shader

from controller.vec import Vec

from ..geometry import Node
from . import parts
from .face import Expression
from .parts import SIDES, THIGH, UPPER_ARM, Knit
from .wardrobe import Garment, knit_of

HEIGHT, HIPS, ANKLE = 1.7, 0.64, 0.1
NECK = 0.46
"""Over the hips."""
_STRETCH = 1.45  # A cartoon's limbs give before they let go.


class Posture(NamedTuple):
    """In the figure's own space. Angles are heading, pitch and roll."""

    hips: Vec
    trunk: Vec
    head: Vec
    left_foot: Vec  # the sole
    right_foot: Vec
    left_hand: Vec
    right_hand: Vec
    toes: Vec  # the pitch of each foot, and of the way that the knees bend


class Figure:
    def __init__(self, root: Node, face_shader: Shader, garments: Sequence[Garment] = ()) -> None:
        knit = knit_of(garments)
        self._trunk = parts.trunk(knit).on(root)
        self.head = parts.horns().on(self._trunk, (0, 0.01, NECK))
        self._expression = PTA_LVecBase4f.empty_array(2)
        skull = parts.skull().on(self.head)
        skull.set_shader(face_shader)
        skull.set_shader_input("expression", self._expression)
        self._ears = [parts.ear(side).on(self.head, (side * 0.265, -0.02, 0.3)) for side in SIDES]
        self._tail = parts.tail().on(self._trunk, (0, -0.15, -0.03))
        self._sprig, self._sprig_size = parts.sprig().on(self.head, (0.03, 0.325, 0.11)), 0.0
        self._sprig.hide()
        self._scarf: list[Node] = []
        for link in range(3):
            above, start = (self._scarf[-1], (0.0, -0.125, 0.0)) if link else (self._trunk, (0.12, -0.14, 0.46))
            self._scarf.append(parts.scarf_link(link).on(above, start))
        thigh, shin, foot = parts.thigh(), parts.shin(), parts.foot()
        upper_arm, forearm = parts.upper_arm(knit), parts.forearm(knit)
        self._legs = [(thigh.on(root), shin.on(root)) for _ in SIDES]
        self._arms = [(upper_arm.on(root), forearm.on(root)) for _ in SIDES]
        self._feet = [foot.on(root) for _ in SIDES]
        for garment in garments:
            if not isinstance(garment.look, Knit):
                garment.look().on(self.head if garment.slot in ("head", "face") else self._trunk)

    def set_posture(self, posture: Posture, squash: float) -> None:
        """`squash` is above 0 for stretched, and below for squashed."""
        tall = 1 + squash
        wide = 1 / sqrt(tall)
        self._trunk.set_pos_hpr_scale(*posture.hips, *posture.trunk, wide, wide, tall)
        self.head.set_hpr(*posture.head)
        on_trunk, bent = self._trunk.get_mat().xform_point, radians(posture.toes[2])
        knees = (cos(bent), 0.2 + sin(bent))
        for i, side in enumerate(SIDES):
            x, y, z = posture[3 + i]
            hip, shoulder = on_trunk((side * 0.105, 0, 0)), on_trunk((side * 0.18, 0, 0.35))
            ankle = _bend(self._legs[i], (hip.x, hip.y, hip.z), (x, y, z + ANKLE), (side * 0.25, *knees), THIGH)
            self._feet[i].set_pos_hpr(*ankle, -side * 7, posture.toes[i], 0)
            elbow_out = (side * 0.7, -1, -0.4)
            _bend(self._arms[i], (shoulder.x, shoulder.y, shoulder.z), posture[5 + i], elbow_out, UPPER_ARM)

    def set_face(self, face: Expression, gaze: tuple[float, float], sprig: float) -> None:
        """`gaze` is to its right and up, from -1 to 1. `sprig` is how much is left of what it chews."""
        self._expression[0], self._expression[1] = face[:4], (face.smile, face.mouth, *gaze)
        if sprig != self._sprig_size:
            self._sprig_size = sprig
            (self._sprig.show if sprig else self._sprig.hide)()
            self._sprig.set_scale(sprig or 1)

    def flutter(self, ears: float, tail: float, scarf: Sequence[tuple[float, float]]) -> None:
        """In degrees: the ears' droop, the tail's swing, and the heading and pitch of each length of the scarf."""
        self._ears[0].set_r(-ears)
        self._ears[1].set_r(ears)
        self._tail.set_h(tail)
        for link, (heading, pitch) in zip(self._scarf, scarf, strict=True):
            link.set_hpr(heading, pitch, 0)


def _bend(bones: tuple[Node, Node], start: Vec, goal: Vec, toward: Vec, bone: float) -> Vec:
    """Lay two equal bones from `start` to `goal`, with the joint bent `toward` a side. Returns where they end.

    The vectors are written out, since it is most of the figure's work in a frame.
    """
    (x, y, z), (bx, by, bz) = start, toward
    dx, dy, dz = goal[0] - x, goal[1] - y, goal[2] - z
    span = hypot(dx, dy, dz) + 1e-9
    dx, dy, dz, half = dx / span, dy / span, dz / span, min(span / 2, bone * _STRETCH)
    lengthwise = bx * dx + by * dy + bz * dz
    bx, by, bz = bx - dx * lengthwise, by - dy * lengthwise, bz - dz * lengthwise
    bulge, stretch = sqrt(max(0.0, bone * bone - half * half)) / (hypot(bx, by, bz) + 1e-9), max(1.0, half / bone)
    for node in bones:
        a, b, c = dx * half + bx * bulge, dy * half + by * bulge, dz * half + bz * bulge
        node.set_pos_hpr_scale(x, y, z, degrees(atan2(-a, b)), degrees(atan2(c, hypot(a, b))), 0, 1, stretch, 1)
        x, y, z, bulge = x + a, y + b, z + c, -bulge
    return x, y, z
