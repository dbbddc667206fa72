"""The ending as it is seen in the world: six stars circle the goat and become its crown, under fireworks."""

from __future__ import annotations

from math import cos, pi, sin, sqrt
from random import Random

from controller import Pose
from controller.easing import smooth
from controller.vec import Vec, Z, along, lerp, scale

from .geometry import Node
from .goat.figure import HEIGHT, HIPS, NECK
from .goat.wardrobe import CROWN_BASE, crown
from .palette import BOUNCY, GOLD, SECRET, WHITE, WIND
from .particles import EMBER, SPARK, Particles
from .stage import Stage
from .trophies import star

CROWNED_AT, DANCE_AT, ENDING_TIME = 8.5, 10.0, 12.0
"""Seconds from the start. The dance and the fireworks go on after the end, for as long as they are shown."""
_STARS, _STAR_INTERVAL, _LEAVING_TIME = 6, 0.35, 0.7
_RISE_AT, _MERGED_AT = 5.4, 7.2
_PACK, _ORBIT, _ORBIT_HEIGHT, _MERGING_HEIGHT = (0.0, -0.3, 0.95), 1.35, 1.3, 2.75  # at the figure's own size
_FIREWORK_INTERVAL, _EMBERS = 0.55, 44
_FIREWORK_COLORS = (GOLD, SECRET, WIND, BOUNCY)


class Ending:
    def __init__(self, stage: Stage, particles: Particles) -> None:
        self.root: Node = stage.root.attach_new_node("ending")
        self.root.set_shader(stage.shader("surface"))
        self._stars = [star(self.root) for _ in range(_STARS)]
        for node in self._stars:
            node.set_color_scale(*GOLD, 1)
        self._crown = crown().on(self.root)
        self._crown.set_shader(stage.shader("figure"))
        self._dust, self._rng, self._before = particles, Random(0), 0.0

    def update(self, seconds: float, feet: Vec, height: float, heading: float) -> list[tuple[str, Vec]]:
        """The goat faces the camera, which looks along `heading`. Returns the sounds that are made, and where."""
        before, self._before = self._before, seconds
        size, frame = height / HEIGHT, Pose.at(feet, (heading + 180, 0.0, 0.0))
        self.root.set_pos_hpr_scale(*feet, heading + 180, 0, 0, size, size, size)
        for number, node in enumerate(self._stars):
            place, scaled = _star_at(number, seconds)
            (node.show if scaled else node.hide)()
            if scaled:
                node.set_pos_hpr_scale(*place, 160 * seconds + 60 * number, 0, 0, scaled, scaled, scaled)
                if before // 0.09 < seconds // 0.09:
                    self._dust.emit(frame.apply(scale(place, size)), scale(Z, 0.2), 0.06 * size, GOLD, SPARK)
        lowered = smooth((seconds - _MERGED_AT - 0.3) / (CROWNED_AT - _MERGED_AT - 0.3))
        (self._crown.show if _MERGED_AT <= seconds < CROWNED_AT else self._crown.hide)()
        top = _MERGING_HEIGHT - CROWN_BASE[2]
        self._crown.set_pos_hpr(0, 0, top + (HIPS + NECK - top) * lowered, 720 * lowered, 0, 0)
        if before < _MERGED_AT <= seconds:
            place = along(feet, Z, _MERGING_HEIGHT * size)
            self._dust.burst(place, 50, 3.5 * size, GOLD, WHITE, kind=SPARK, size=0.16 * size)
            return [("star", place)]
        if seconds > CROWNED_AT and before // _FIREWORK_INTERVAL < seconds // _FIREWORK_INTERVAL:
            uniform = self._rng.uniform
            place = frame.apply(scale((uniform(-7, 7), uniform(-9, -5), uniform(3.6, 6.2)), size))
            self._firework(place, size)
            return [("firework", place)]
        return []

    def _firework(self, place: Vec, size: float) -> None:
        color = self._rng.choice(_FIREWORK_COLORS)
        for index in range(_EMBERS):  # spread evenly over a sphere, by the golden angle
            z, angle = 1 - 2 * (index + 0.5) / _EMBERS, index * pi * (3 - sqrt(5))
            way = (sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z)
            self._dust.emit(place, scale(way, 5.5 * size), 0.24 * size, color if index % 4 else WHITE, EMBER)


def _star_at(number: int, seconds: float) -> tuple[Vec, float]:
    """Its place and size, which is 0 before it leaves the pack and once it is part of the crown."""
    out = smooth((seconds - _STAR_INTERVAL * number) / _LEAVING_TIME)
    risen = smooth((seconds - _RISE_AT) / (_MERGED_AT - _RISE_AT))
    angle, radius = 1.3 * seconds + 7 * risen * risen - 2 * pi * number / _STARS, _ORBIT * (1 - 0.95 * risen**2)
    # The ring is tilted, so that the stars pass under the face and not in front of it.
    height = _ORBIT_HEIGHT - 0.45 * sin(angle) * (1 - risen) + (_MERGING_HEIGHT - _ORBIT_HEIGHT) * risen
    place = along(lerp(_PACK, (radius * cos(angle), radius * sin(angle), height), out), Z, 4 * out * (1 - out))
    return place, 0.3 * out * (1 - 0.5 * risen) * (seconds < _MERGED_AT)
