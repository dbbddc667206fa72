"""The particles that go with the simulation's events, the body's moves and the goat's calls."""

from __future__ import annotations

from math import hypot, sqrt

from controller import InterpolatedBody, Mode
from controller.easing import clamp
from controller.vec import ZERO, Vec, Z, along, direction, scale, sub

from ..level.finish import color_of
from ..sim.simulation import Simulation
from .goat.animator import FLOURISHES
from .palette import CLIMBABLE, CRUMBLY, GOLD, SECRET, WHITE, WIND
from .particles import BUBBLE, DROP, NOTE, RIPPLE, SNORE, SPARK, Particles
from .props import BANNER, flag_place
from .switches.teleporters import teleporter_color
from .trophies import CATCH_TIME, Cheer

_SPRAY = color_of("#e6f8ff")
_OVER_THE_WATER = 0.02
_STREAKING_SPEED = 24.0  # A fall shows streaks from this many m/s.


class Effects:
    def __init__(self, sim: Simulation, particles: Particles) -> None:
        self._sim, self._dust = sim, particles
        self._puff_due = self._ripple_due = 0.0

    def react(self) -> None:
        """Show the last tick's events."""
        hero = self._sim.hero
        # The frame is still on the near side of a wrap, and will carry the particles over with it.
        feet = sub(hero.position, hero.wrap_shift)
        chest = along(feet, Z, hero.height / 2)
        for event in self._sim.events:
            if hero.water_depth:
                self._react_in_water(event, feet)
            else:
                self._react_to_move(event, feet, chest)
            self._react_to_level(event, feet, chest)

    def _react_to_move(self, event: str, feet: Vec, chest: Vec) -> None:
        hero, dust = self._sim.hero, self._dust
        if event == "land" and (impact := hero.impact) > 2:
            count, speed = round(clamp(0.7 * impact, 4, 20)), clamp(0.35 * impact, 2, 14)
            dust.ring(feet, count, speed, clamp(0.02 * impact, 0.16, 0.5))
        elif event in ("jump", "pad", "bounce"):
            dust.ring(feet, 6, 2.5, 0.17)
        elif event in FLOURISHES:
            dust.burst(feet, 5, 1.6, WHITE, WIND)
        elif event == "dash":
            dust.ring(along(feet, Z, 0.3), 8, 4.0, 0.16)
        elif event == "bonk":
            dust.burst(along(chest, direction(hero.facing), 0.4), 8, 2.4, GOLD, WHITE, kind=SPARK)
        elif event == "grab":
            dust.burst(along(chest, hero.wall_normal or Z, -0.35), 3, 0.8, WHITE, CLIMBABLE)

    def _react_in_water(self, event: str, feet: Vec) -> None:
        hero, dust = self._sim.hero, self._dust
        if event in ("splash", "jump", "surface", "dive") and hero.water_depth < 2 * hero.height:
            force = clamp(abs(hero.velocity[2]) / 14, 0.1, 1.3)
            surface = along(feet, Z, hero.water_depth + _OVER_THE_WATER)
            for share in (0.55, 1.0):
                dust.emit(surface, ZERO, share * (1.1 + 2.2 * force), _SPRAY, RIPPLE)
            dust.ring(
                surface, round(4 + 20 * force), 1 + 1.6 * force, 0.05 + 0.03 * force, _SPRAY, DROP, 2.5 + 3.5 * force
            )
            dust.ring(surface, round(10 * force), 3.5, 0.14 + 0.12 * force, _SPRAY, up=5 * force)

    def _react_to_level(self, event: str, feet: Vec, chest: Vec) -> None:
        sim, dust, level = self._sim, self._dust, self._sim.level
        if event == "collect":
            gem = level.collectibles[sim.progress.collected[-1]]
            dust.burst(level.nearest_copy(gem.position, feet), 18, 4, SECRET if gem.secret else GOLD, WHITE, kind=SPARK)
        elif event == "checkpoint":
            pole = level.nearest_copy(flag_place(level.checkpoints[sim.progress.checkpoint]), feet)
            dust.burst(along(pole, Z, 2.2), 14, 3, BANNER, GOLD, WHITE, kind=SPARK)
        elif event in ("crack", "crumble", "restore"):
            count = 20 if event == "crumble" else 8
            dust.burst(level.nearest_copy(sim.place_of(event), feet), count, 2.2, CRUMBLY, CRUMBLY, WHITE)
        elif event == "key":
            dust.burst(level.nearest_copy(sim.place_of(event), feet), 22, 4, GOLD, WHITE, kind=SPARK)
        elif event == "teleport" and sim.teleporter:
            color = teleporter_color(level, sim.teleporter)
            for place in (along(sim.place_of(event), Z, sim.hero.height / 2), chest):
                dust.burst(place, 20, 3, color, color, WHITE, kind=SPARK)
        elif event == "goal":
            dust.burst(chest, 18, 5, GOLD, WHITE, kind=SPARK)
        elif event in ("crush", "burn"):
            dust.burst(chest, 44, 7, WHITE)

    def trail(self, body: InterpolatedBody, stepped: bool, water: float, dt: float) -> None:
        """Leave dust or a wake behind a moving body. `water` is how deep its feet are."""
        dust, speed = self._dust, hypot(*body.velocity)
        self._puff_due -= dt
        if water:
            self._wake(body, stepped, water, dt)
        elif body.mode == Mode.GROUND and stepped and speed > 4:
            dust.ring(along(body.position, body.velocity, -0.03), 3, 1.3, 0.016 * min(speed, 10))
        elif self._puff_due < 0 and body.mode == Mode.DASH:
            self._puff_due = 0.015
            # Two low, thin trails. Larger puffs would hide the goat from a camera that follows through them.
            for side in (-0.35, 0.35):
                place = along(along(body.position, Z, 0.3), direction(body.facing + 90), side)
                dust.emit(along(place, body.velocity, -0.02), (0.0, 0.0, 0.3), 0.07, WIND)
        elif self._puff_due < 0 and body.mode in (Mode.SLIDE, Mode.SKID, Mode.CROUCH_SLIDE):
            self._puff_due = 0.035
            dust.burst(along(body.position, body.normal, -0.1), 2, 0.7, WHITE)
            dust.emit(body.position, scale(body.normal, 2.0), clamp(0.03 * speed, 0.1, 0.26))
        elif self._puff_due < 0 and body.velocity[2] < -_STREAKING_SPEED:
            self._puff_due = 0.02
            dust.streak(along(body.position, body.velocity, 0.2))

    def _wake(self, body: InterpolatedBody, stepped: bool, water: float, dt: float) -> None:
        """Rings spread round a body at the surface, and bubbles rise from one under it."""
        dust, speed, height = self._dust, hypot(*body.velocity), self._sim.hero.height
        surface = along(body.position, Z, water + _OVER_THE_WATER)
        self._ripple_due -= dt * (1 + speed)
        if water < height and stepped:
            dust.ring(along(surface, body.velocity, 0.08), 4, 0.9, 0.04, _SPRAY, DROP, 2.4)
        if self._ripple_due < 0:
            self._ripple_due = 0.7
            if water < height:
                dust.emit(surface, ZERO, 1.0 + 0.08 * speed, _SPRAY, RIPPLE)
            else:  # Each lasts only until it reaches the surface.
                rising = BUBBLE._replace(life=min(1.4, sqrt(2 * (water - 0.7 * height) / -BUBBLE.gravity)))
                dust.burst(along(body.position, Z, 0.7 * height), 3, 0.5, _SPRAY, kind=rising, size=0.055)

    def voice(self, call: str, head: Vec, facing: float) -> None:
        """Show one of the goat's calls, so that it is seen from behind, and with the sound off."""
        dust, ahead = self._dust, direction(facing)
        if call in ("bleat", "bleat happy"):
            for side, rise in ((-1, 1.0), (1, 1.7)):
                way = direction(facing + 70 * side)
                dust.emit(along(head, way, 0.4), along(scale(Z, rise), way, 1.1), 0.13, GOLD, NOTE)
        elif call == "snore":
            for size in (0.06, 0.085, 0.11):
                way = along(Z, direction(facing + 90), 0.6)
                dust.emit(along(head, way, 0.3), scale(way, 8 * size - 0.36), size, WHITE, SNORE)
        elif call == "sneeze":
            dust.burst(along(along(head, ahead, 0.55), Z, -0.25), 6, 0.7, WHITE, size=0.09)
        elif call == "shake":
            for drop in (0.0, 0.5):
                dust.ring(along(head, Z, -drop), 10, 2.6, 0.035, WIND, DROP, 2.0)

    def throw_confetti(self, cheer: Cheer, dt: float) -> None:
        above = along(cheer.feet, Z, 1.4 * cheer.height)
        if cheer.seconds - dt < CATCH_TIME + 0.3 <= cheer.seconds:
            self._dust.burst(above, 44, 4.5, GOLD, SECRET, CLIMBABLE, WHITE, kind=SPARK)
        elif cheer.seconds > 2 * CATCH_TIME and cheer.seconds % 0.22 < dt:
            self._dust.burst(above, 3, 2.2, GOLD, WHITE, GOLD, kind=SPARK)
