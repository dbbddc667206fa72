"""Running a world at a fixed tick from a game's frames, and drawing its characters between two ticks."""

from __future__ import annotations

from collections.abc import Callable
from math import dist, inf
from typing import Any

from panda3d.core import LMatrix4f, NodePath, PandaNode

from ..character import Character
from ..collision.world import World
from ..geometry.pose import Pose
from ..modes.intent import Intent
from ..vec import ZERO, cross
from .interpolation import Interpolator
from .pacer import TickPacer
from .presses import ButtonLatch

_FLAGS = tuple(name for name, default in Intent._field_defaults.items() if default is False)


class Driver:
    """One character in a `Loop`. Set its `intent` in each frame, or whenever the controls change."""

    def __init__(self, character: Character, model: NodePath[PandaNode] | None) -> None:
        self.character, self.model = character, model
        self.events: list[str] = []
        """What happened in the ticks of the last frame."""
        self.impact = 0.0
        """The speed of the hardest landing in those ticks."""
        self._intent, self._latch = Intent(), ButtonLatch()
        self._interpolator = Interpolator(character)
        self.body = self._interpolator.interpolated(1.0)
        """The character as it is drawn in this frame."""
        self._interpolator.cut()
        self._left_at = character.position

    @property
    def intent(self) -> Intent:
        """The controls. A button that is held for no more than one frame is still seen by a tick."""
        return self._intent

    @intent.setter
    def intent(self, intent: Intent) -> None:
        for button in _buttons_of(intent) - _buttons_of(self._intent):
            self._latch.press(button)
        self._intent = intent

    def _tick(self) -> None:
        hero, down = self.character, self._latch.tick(_buttons_of(self._intent))
        flags: dict[str, Any] = {name: name in down for name in _FLAGS}
        intent = self._intent._replace(**flags, buttons=tuple(sorted(down - flags.keys())))
        put_elsewhere = dist(hero.position, self._left_at) > hero.height / 2
        self.events += hero.step(intent)
        self.impact, self._left_at = max(self.impact, hero.impact), hero.position
        self._interpolator.note_tick(intent, cut=put_elsewhere)

    def _draw(self, share: float) -> None:
        self.body = body = self._interpolator.interpolated(share)
        if self.model is not None:
            up, forward = self.character.up, self.character.forward
            _, x, y, z = Pose(ZERO, cross(forward, up), forward, up).turned(up, body.facing)
            size = self.model.get_scale()
            self.model.set_mat(NodePath(), LMatrix4f(*x, 0, *y, 0, *z, 0, *body.position, 1))
            self.model.set_scale(size)


class Loop:
    """Call `advance` once in each frame. It plays the ticks that are due, and puts each character's model in place."""

    def __init__(
        self, world: World, tick_rate: float = 60.0, before_tick: Callable[[float], object] | None = None
    ) -> None:
        """`before_tick` is called with the tick's length. Step the game's physics and move its platforms there."""
        if not 0 < tick_rate < inf:
            raise ValueError(f"the tick_rate is {tick_rate}; it must be a finite number above 0")
        self.world, self.tick_rate, self._before_tick = world, tick_rate, before_tick
        self._drivers: list[Driver] = []
        self._pacer = TickPacer()

    def add(self, character: Character, model: NodePath[PandaNode] | None = None) -> Driver:
        """The model's origin goes at the feet, and its +Y faces the way that the character does."""
        if character.world is not self.world:
            raise ValueError("the character is in another World than the loop")
        self._drivers.append(driver := Driver(character, model))
        return driver

    def advance(self, seconds: float) -> float:
        """Returns how much time passed in the world, which after a long stall is less. Pass it on to the camera."""
        self._drivers = [driver for driver in self._drivers if driver.character.solid.id in self.world.solids]
        for driver in self._drivers:
            driver.events, driver.impact = [], 0.0
        for _ in self._pacer.ticks(seconds, self.tick_rate):
            if self._before_tick:
                self._before_tick(1 / self.tick_rate)
            self.world.step(1 / self.tick_rate)
            for driver in self._drivers:
                driver._tick()
        for driver in self._drivers:
            driver._draw(self._pacer.share)
        return min(seconds, TickPacer.LONGEST_FRAME)


def _buttons_of(intent: Intent) -> set[str]:
    return {*(name for name in _FLAGS if getattr(intent, name)), *intent.buttons}
