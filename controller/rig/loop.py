"""Running a world at a fixed tick from a game's frames, and drawing its characters between two ticks."""

from __future__ import annotations

from collections.abc import Callable
from math import dist, inf
from typing import Any, NamedTuple

from panda3d.core import NodePath, PandaNode

from ..character import Character
from ..collision.world import World
from ..geometry.pose import Pose
from ..modes.intent import Intent
from ..state import State
from ..vec import Z
from .interpolation import Interpolator
from .pacer import TickPacer
from .placing import place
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
        self._left_at, self._left_up = character.position, character.up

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
        # Turning over moves the feet by up to the body's height.
        put_elsewhere = dist(hero.position, self._left_at) > hero.height * (1 + dist(hero.up, self._left_up)) / 2
        self.events += hero.step(intent)
        self.impact, self._left_at, self._left_up = max(self.impact, hero.impact), hero.position, hero.up
        self._interpolator.note_tick(intent, cut=put_elsewhere)

    def _draw(self, share: float) -> None:
        self.body = body = self._interpolator.interpolated(share)
        if self.model is not None:
            place(self.model, body.frame.holding(Pose().turned(Z, body.facing)).moved(body.position))


class Moment(NamedTuple):
    """A loop between two ticks. Its fields are the loop's own."""

    tick: int
    time: float
    states: dict[Driver, State]


class Loop:
    """Call `advance` once in each frame. It plays the ticks that are due, and puts each character's model in place."""

    def __init__(
        self,
        world: World,
        tick_rate: float = 60.0,
        before_tick: Callable[[float], object] | None = None,
        after_tick: Callable[[float], object] | None = None,
    ) -> None:
        """Both hooks are called with the tick's length. Step the game's physics and move its platforms in the first."""
        if not 0 < tick_rate < inf:
            raise ValueError(f"the tick_rate is {tick_rate}; it must be a finite number above 0")
        self.world, self.tick_rate, self._before_tick, self._after_tick = world, tick_rate, before_tick, after_tick
        self.tick = 0
        """How many ticks have been played. It goes up between `before_tick` and `after_tick`."""
        self.replaying = False
        """Whether the hooks are being called by `roll_back`."""
        self._drivers: list[Driver] = []
        self._pacer = TickPacer()

    def add(self, character: Character, model: NodePath[PandaNode] | None = None) -> Driver:
        """The model's origin goes at the feet, and its forward, which by default is +Y, faces as the character does."""
        if character.world is not self.world:
            raise ValueError("the character is in another World than the loop")
        self._drivers.append(driver := Driver(character, model))
        return driver

    def advance(self, seconds: float) -> float:
        """Returns how much time passed in the world, which after a long stall is less. Pass it on to the camera."""
        for driver in self._present():
            driver.events, driver.impact = [], 0.0
        for _ in self._pacer.ticks(seconds, self.tick_rate):
            self._play_tick(Driver._tick)
        for driver in self._present():
            driver._draw(self._pacer.share)
        return min(seconds, TickPacer.LONGEST_FRAME)

    def _present(self) -> list[Driver]:
        self._drivers = [driver for driver in self._drivers if driver.character.solid.id in self.world.solids]
        return self._drivers

    def _play_tick(self, step: Callable[[Driver], object]) -> None:
        dt = 1 / self.tick_rate
        if self._before_tick:
            self._before_tick(dt)
        self.world.step(dt)
        for driver in self._present():
            step(driver)
        self.tick += 1
        if self._after_tick:
            self._after_tick(dt)

    def save(self) -> Moment:
        """The time and every character's state, for `roll_back`. Call it in a hook, or between two frames."""
        return Moment(self.tick, self.world.time, {driver: driver.character.save() for driver in self._present()})

    def roll_back(self, moment: Moment) -> None:
        """Go back to what `save` returned, and play the ticks since then again. First put the game's own bodies back.

        `before_tick` sets each driver's intent for a replayed tick, which is used exactly as it is given. Those ticks
        add nothing to `Driver.events`, and each model glides to its corrected place. A character that has been added
        since the moment stays as it is.
        """
        if self.replaying or moment.tick > self.tick:
            raise RuntimeError("roll_back needs an earlier moment, and can't be called while it is replaying")
        live = {driver: (driver._intent, driver._latch) for driver in self._present() if driver in moment.states}
        ticks, self.tick, self.world.time = self.tick - moment.tick, moment.tick, moment.time
        for driver in live:
            driver.character.restore(moment.states[driver])
            driver._intent, driver._latch = driver.character.intent, ButtonLatch()
        self.replaying = True
        try:
            for _ in range(ticks):
                self._play_tick(lambda driver: driver in live and driver.character.step(driver.intent))
        finally:
            self.replaying = False
            for driver, controls in live.items():
                driver._intent, driver._latch = controls
                driver._left_at, driver._left_up = driver.character.position, driver.character.up
                driver._interpolator.glide()


def _buttons_of(intent: Intent) -> set[str]:
    return {*(name for name in _FLAGS if getattr(intent, name)), *intent.buttons}
