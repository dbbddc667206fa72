"""The character's model: a young goat in a jumper and a scarf, 1.7 m tall and facing +Y."""

from __future__ import annotations

from collections.abc import Sequence
from math import atan2, cos, degrees, dist, hypot, sin, sqrt
from typing import NamedTuple

import numpy as np
from panda3d.core import BitMask32

from controller import Pose
from controller.vec import ZERO, Vec, along, dot, heading_of, length, sub, unit

from ...level.model import Color, color_of
from ...level.tessellate import Array, Skin, lathe, rounded
from ..geometry import Batch, Node, as_bytes
from ..palette import flat_paint

HEIGHT, HIPS, ANKLE = 1.7, 0.64, 0.1
_THIGH, _UPPER_ARM = 0.29, 0.23
_STRETCH = 1.45  # A cartoon's limbs give before they let go.
BRIGHTEST = 2.5
"""The linear colours of the vertices are divided by this, to fit in a byte."""
SIDES = (-1.0, 1.0)

_FUR, _MUZZLE, _PINK = color_of("#fff6e6"), color_of("#ffe3c9"), color_of("#f79a9a")
_JUMPER, _SCARF, _HORN = color_of("#3f62d8"), color_of("#f2453d"), color_of("#d9a05b")
_BOOT, _DARK, _PACK = color_of("#7a4632"), color_of("#2a2233"), color_of("#f7b733")


class Posture(NamedTuple):
    """In the figure's own space. Angles are heading, pitch and roll."""

    hips: Vec
    trunk: Vec
    head: Vec
    left_foot: Vec  # the sole
    right_foot: Vec
    left_hand: Vec
    right_hand: Vec
    toes: Vec  # the pitch of each foot, and a spare


class _RigidPart:
    """Rounded pieces that move as one."""

    def __init__(self) -> None:
        self._batch = Batch()

    def add(self, skin: Skin, color: Color, pose: Pose, stretch: Vec = (1.0, 1.0, 1.0)) -> _RigidPart:
        rows = self._batch.add(skin, flat_paint(color), pose, stretch)
        rows["color"] = as_bytes([*_before_tone_mapping(color) / BRIGHTEST, 1])
        return self

    def blob(self, color: Color, centre: Vec, size: Vec, hpr: Vec = ZERO) -> _RigidPart:
        return self.add(
            rounded(1.0, sides=20 if max(size) > 0.15 else 12 if max(size) > 0.04 else 8),
            color,
            Pose.at(centre, hpr),
            size,
        )

    def rod(self, color: Color, start: Vec, end: Vec, radius: float, end_radius: float) -> _RigidPart:
        way, span = sub(end, start), dist(start, end)
        profile = [(0, -radius), (0.7 * radius, -0.7 * radius), (radius, 0), (end_radius, span)]
        profile += [(0.7 * end_radius, span + 0.7 * end_radius), (0, span + end_radius)]
        return self.add(lathe(profile, 10), color, Pose.at(start, (heading_of(way), _pitch_of(way) - 90, 0)))

    def on(self, parent: Node, position: Vec = ZERO) -> Node:
        node = self._batch.attach_to(parent)
        node.set_pos(*position)
        return node


def _before_tone_mapping(color: Color) -> Array:
    """The linear colour that simplepbr shows as this one, in full light."""
    shown = np.minimum(color, 0.93)
    a, b = 6.2 * (1 - shown), 0.5 - 1.7 * shown
    return np.asarray((np.sqrt(b * b + 0.24 * a * shown) - b) / (2 * a))


def _pitch_of(way: Vec) -> float:
    return degrees(atan2(way[2], hypot(way[0], way[1])))


def _trunk() -> _RigidPart:
    pear = [(0, -0.1), (0.13, -0.08), (0.205, 0), (0.215, 0.1), (0.19, 0.25), (0.155, 0.38), (0.09, 0.46), (0, 0.48)]
    part = _RigidPart().add(lathe(pear, 20), _JUMPER, Pose(), (1.0, 0.88, 1.0))
    part.add(lathe([(0.205, 0.1), (0.222, 0.125), (0.215, 0.165), (0.195, 0.19)], 20), _FUR, Pose(), (1.0, 0.88, 1.0))
    return part.blob(_FUR, (0, -0.21, -0.01), (0.055, 0.09, 0.055), (0, -35, 0))


def _collar_and_pack() -> _RigidPart:
    part = _RigidPart().blob(_SCARF, (0, 0.01, 0.44), (0.19, 0.18, 0.075))
    part.blob(_PACK, (0, -0.21, 0.21), (0.155, 0.11, 0.16)).blob(_BOOT, (0, -0.225, 0.29), (0.145, 0.108, 0.085))
    return part.blob(_FUR, (0, -0.328, 0.25), (0.025, 0.012, 0.025))


def _head() -> _RigidPart:
    part = _RigidPart().blob(_FUR, (0, 0.01, 0.22), (0.285, 0.255, 0.245))
    part.blob(_MUZZLE, (0, 0.2, 0.135), (0.135, 0.13, 0.1)).blob(_BOOT, (0, 0.315, 0.17), (0.042, 0.026, 0.028))
    part.blob(_DARK, (0, 0.303, 0.1), (0.03, 0.016, 0.012)).rod(_FUR, (0, 0.2, 0.06), (0, 0.225, -0.04), 0.045, 0.012)
    for x, lean in ((-0.045, -25), (0.0, 0), (0.045, 25)):
        part.blob(_FUR, (x, 0.1, 0.46), (0.04, 0.05, 0.075), (0, -30, lean))
    for side in SIDES:
        part.blob(_PINK, (side * 0.195, 0.16, 0.155), (0.05, 0.022, 0.034), (-side * 46, 0, 0))
        horn = [
            (side * (0.12 + 0.018 * i), 0.05 - 0.17 * (1 - cos(0.5 * i)), 0.4 + 0.2 * sin(0.5 * i)) for i in range(5)
        ]
        for i in range(4):
            part.rod(_HORN, horn[i], horn[i + 1], 0.058 - 0.011 * i, 0.047 - 0.011 * i)
    return part


def _eyes() -> _RigidPart:
    part = _RigidPart()
    for side in SIDES:
        part.blob(_DARK, (side * 0.118, 0.225, 0), (0.04, 0.024, 0.058), (-side * 24, 8, 0))
        part.blob(_FUR, (side * 0.118 + 0.012, 0.243, 0.022), (0.014, 0.01, 0.016))
    return part


class Figure:
    def __init__(self, parent: Node) -> None:
        self.root = root = parent.attach_new_node("figure")
        self._trunk = _trunk().on(root)
        self._head = _head().on(self._trunk, (0, 0.01, 0.46))
        self._eyes = _eyes().on(self._head, (0, 0, 0.265))
        self._ears = [
            _RigidPart()
            .blob(_FUR, (side * 0.13, 0, 0), (0.15, 0.04, 0.07))
            .blob(_PINK, (side * 0.14, 0.022, 0), (0.105, 0.026, 0.042))
            .on(self._head, (side * 0.24, -0.02, 0.3))
            for side in SIDES
        ]
        self._scarf: list[Node] = []
        for link in range(3):
            above, start = (self._scarf[-1], (0.0, -0.16, 0.0)) if link else (self._trunk, (0.14, -0.11, 0.45))
            self._scarf.append(
                _RigidPart().blob(_SCARF, (0, -0.085, 0), (0.06 + 0.008 * link, 0.125, 0.022)).on(above, start)
            )

        self._round_the_eye = [self._head, self._scarf[0], _collar_and_pack().on(self._trunk)]

        def bone(color: Color, span: float, radius: float, end_radius: float) -> _RigidPart:
            return _RigidPart().rod(color, ZERO, (0, span, 0), radius, end_radius)

        self._legs = [
            (bone(_FUR, _THIGH, 0.088, 0.066).on(root), bone(_FUR, _THIGH, 0.066, 0.055).on(root)) for _ in SIDES
        ]
        mitten = ((0, _UPPER_ARM, 0), (0.07, 0.078, 0.07))
        self._arms = [
            (
                bone(_JUMPER, _UPPER_ARM, 0.066, 0.058).on(root),
                bone(_FUR, _UPPER_ARM, 0.052, 0.046).blob(_BOOT, *mitten).on(root),
            )
            for _ in SIDES
        ]
        self._boots = [
            _RigidPart()
            .blob(_BOOT, (0, 0.045, -0.03), (0.092, 0.148, 0.072))
            .rod(_BOOT, (0, 0, -0.02), (0, 0, 0.04), 0.076, 0.078)
            .on(root)
            for _ in SIDES
        ]

    def set_posture(self, posture: Posture, squash: float) -> None:
        """`squash` is above 0 for stretched, and below for squashed."""
        tall = 1 + squash
        wide = 1 / sqrt(tall)
        self._trunk.set_pos_hpr_scale(*posture.hips, *posture.trunk, wide, wide, tall)
        self._head.set_hpr(*posture.head)
        trunk = Pose.at(posture.hips, posture.trunk)
        feet, hands = (posture.left_foot, posture.right_foot), (posture.left_hand, posture.right_hand)
        for i, side in enumerate(SIDES):
            sole = feet[i]
            ankle = _bend(
                self._legs[i],
                trunk.apply((side * 0.105, 0, 0)),
                (sole[0], sole[1], sole[2] + ANKLE),
                (side * 0.25, 1, 0.2),
                _THIGH,
            )
            self._boots[i].set_pos_hpr(*ankle, -side * 7, posture.toes[i], 0)
            _bend(
                self._arms[i],
                trunk.apply((side * 0.18 * wide, 0, 0.35 * tall)),
                hands[i],
                (side * 0.7, -1, -0.4),
                _UPPER_ARM,
            )

    def hide_from(self, cameras: BitMask32, hidden: bool) -> None:
        """Leave out what would block the view through its own eyes."""
        for node in self._round_the_eye:
            (node.hide if hidden else node.show)(cameras)

    def flutter(self, ears: float, scarf: Sequence[tuple[float, float]], eyes_open: float) -> None:
        for side, ear in zip(SIDES, self._ears, strict=True):
            ear.set_r(side * ears)
        for link, (heading, pitch) in zip(self._scarf, scarf, strict=True):
            link.set_hpr(heading, pitch, 0)
        self._eyes.set_sz(eyes_open)


def _bend(bones: tuple[Node, Node], start: Vec, goal: Vec, toward: Vec, bone: float) -> Vec:
    """Lay two equal bones from `start` to `goal`, with the joint bent `toward` a side. Returns where they end."""
    way, span = unit(sub(goal, start)), min(dist(start, goal), 2 * bone * _STRETCH)
    bulge = unit(along(toward, way, -dot(toward, way)))
    joint = along(along(start, way, span / 2), bulge, sqrt(max(0.0, bone * bone - span * span / 4)))
    end = along(start, way, span)
    for node, a, b in ((bones[0], start, joint), (bones[1], joint, end)):
        run = sub(b, a)
        node.set_pos_hpr_scale(*a, heading_of(run), _pitch_of(run), 0, 1, max(0.1, length(run) / bone), 1)
    return end
