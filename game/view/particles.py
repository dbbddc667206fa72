"""Dust, sparks, drops, bubbles and ripples."""

from __future__ import annotations

from enum import IntEnum, auto
from math import cos, sin, tau
from random import Random
from typing import NamedTuple

import numpy as np
from panda3d.core import TransparencyAttrib

from controller.vec import ZERO, Vec, along

from ..level.finish import Color
from .dressing.kit import TIME_WRAP
from .geometry import never_cull
from .modelling import cards
from .palette import WHITE
from .stage import SUN, Stage

_COUNT = 256


class Shape(IntEnum):
    """particle.frag draws each."""

    PUFF = auto()
    DOT = auto()
    SPARK = auto()
    BUBBLE = auto()
    RIPPLE = auto()
    STREAK = auto()
    SNORE = auto()
    NOTE = auto()


SHAPE_DEFINES = {shape.name: shape.value for shape in Shape}


class Kind(NamedTuple):
    shape: Shape
    life: float = 0.6
    gravity: float = 0.0
    drift: float = 0.2  # the seconds over which the air stops it


PUFF, STREAK, RIPPLE = Kind(Shape.PUFF), Kind(Shape.STREAK), Kind(Shape.RIPPLE, 1.2)
SPARK, EMBER = Kind(Shape.SPARK, 0.7, 2.0, 0.22), Kind(Shape.SPARK, 1.6, 0.9, 0.4)
GLINT = Kind(Shape.SPARK, 1.0, -0.4, 0.3)
DROP, BUBBLE = Kind(Shape.DOT, 0.6, 14.0, 4.0), Kind(Shape.BUBBLE, 1.0, -1.6, 0.3)
SNORE, NOTE = Kind(Shape.SNORE, 2.0, 0.0, 3.0), Kind(Shape.NOTE, 0.9, -0.5, 0.4)


class Particles:
    def __init__(self, stage: Stage) -> None:
        self.clock = 10.0
        self._next, self._rng, self._changed = 0, Random(0), False
        dead = np.ones((_COUNT, 4))
        self._cards = cards(vertex=dead[:, :3], launch=dead, paint=0 * dead, kind=dead)
        stored = self._cards.get_geom(0).get_vertex_data().get_array(0).get_handle().get_data()
        self._rows = np.frombuffer(stored, np.float32).reshape(_COUNT, 4, -1).copy()
        node = stage.root.attach_new_node(self._cards)
        node.set_shader(stage.shader("particle", **SHAPE_DEFINES))
        node.set_transparency(TransparencyAttrib.M_alpha)
        node.set_depth_write(False)
        node.set_two_sided(True)
        node.set_bin("fixed", 2)
        never_cull(node)
        node.hide(SUN)

    def advance(self, dt: float, shift: Vec) -> None:
        """`shift` moves the particles with the body when it wraps round a repeating level."""
        self.clock = (self.clock + dt) % TIME_WRAP
        if shift != ZERO:
            self._rows[..., :3] += shift
            self._changed = True

    def show(self) -> None:
        """Call it after the frame's last particle has been emitted."""
        if self._changed:
            self._changed = False
            self._cards.modify_geom(0).modify_vertex_data().modify_array_handle(0).set_data(self._rows.tobytes())

    def emit(self, position: Vec, velocity: Vec, size: float, color: Color = WHITE, kind: Kind = PUFF) -> None:
        row = (*position, *velocity, self.clock, *color, size, *kind)
        self._rows[self._next, :, : len(row)] = row
        self._next, self._changed = (self._next + 1) % _COUNT, True

    def ring(
        self, centre: Vec, count: int, speed: float, size: float, color: Color = WHITE, kind: Kind = PUFF, up: float = 0
    ) -> None:
        """They fly outward, and upward at `up` m/s more."""
        for index in range(count):
            angle, share = tau * (index + self._rng.random()) / count, self._rng.uniform(0.7, 1.2)
            way = (cos(angle), sin(angle), self._rng.uniform(0.1, 0.35))
            velocity = along((0.0, 0.0, up * share), way, speed * share)
            self.emit(along(centre, way, 0.2), velocity, size * share, color, kind)

    def burst(
        self, centre: Vec, count: int, speed: float, *colors: Color, kind: Kind = PUFF, size: float = 0.13
    ) -> None:
        gauss = self._rng.gauss
        for index in range(count):
            velocity = (gauss(0, speed), gauss(0, speed), gauss(speed / 2, speed))
            self.emit(centre, velocity, size * self._rng.uniform(0.65, 1.35), colors[index % len(colors)], kind)

    def streak(self, centre: Vec) -> None:
        """A line of still air for a falling body to rush past."""
        angle, away = self._rng.uniform(0, tau), self._rng.uniform(1.5, 6)
        self.emit(along(centre, (cos(angle), sin(angle), 0.0), away), ZERO, 0.015, WHITE, STREAK)
