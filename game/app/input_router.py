"""Sending the player's input to the menus, the view or the body."""

from __future__ import annotations

from collections.abc import Callable
from math import hypot
from typing import TYPE_CHECKING, Any, NamedTuple

from ..config.schema import ControlSettings
from .controls import PAD, Controls, Stick
from .devices import WindowInput
from .gamepads import Gamepads
from .menus import Menus

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_PITCH_SPEED = 0.7  # Keys and sticks turn the view up and down at this share of their sideways speed.


class InputHooks(NamedTuple):
    """All that the player's input can ask of the rest of the game."""

    press: Callable[[str], object]  # It gets the name of each action that starts.
    quit: Callable[[], object]
    tell: Callable[[str], None]
    device_changed: Callable[[], object]  # between the keyboard and a gamepad


class InputRouter:
    def __init__(self, base: ShowBase, controls: Controls, menus: Menus, hooks: InputHooks) -> None:
        self._base, self._controls, self._menus, self._hooks = base, controls, menus, hooks
        self.window_input = WindowInput(base, self._button, menus.type)
        self.gamepads = Gamepads(base, self._button, hooks.tell)
        self.on_gamepad = False
        self._focused = self._dragging = False
        base.accept("window-event", self._window_changed)
        self.window_input.window.set_close_request_event("close-request")
        base.accept("close-request", menus.quit)

    @property
    def pointer(self) -> Stick | None:
        return None if self.window_input.captured else self.window_input.pointer

    def _window_changed(self, window: Any) -> None:
        properties = window.get_properties()
        if not properties.get_open():
            self._hooks.quit()
            return
        self._base.windowEvent(window)
        self.window_input.forget_pointer()
        focused = properties.get_foreground() and not properties.get_minimized()
        if self._focused and not focused:  # The release of a held key would go to another window.
            self._controls.release_all()
            self._menus.pause()
        self._focused = focused

    def _use_gamepad(self, on_gamepad: bool) -> None:
        if on_gamepad != self.on_gamepad:
            self.on_gamepad = on_gamepad
            self._hooks.device_changed()

    def _button(self, button: str, down: bool) -> None:
        if down:
            self._use_gamepad(button.startswith(PAD))
        taken = self._menus.handle(button, down, self.pointer)
        if button == "mouse1":
            self._dragging = down and not taken
        if not down:
            self._controls.release(button)
        elif not taken:
            for action in self._controls.press(button):
                self._hooks.press(action)

    def poll(self, settings: ControlSettings, dt: float, *, replaying: bool) -> tuple[float, float]:
        """Read the sticks and the mouse. Returns how many degrees left and up the player turns the view."""
        controls, menus = self._controls, self._menus
        sticks = self.gamepads.poll(settings.dead_zone, enabled=settings.use_gamepads)
        controls.move_stick, (x, y) = sticks[::-1] if settings.swap_sticks else sticks
        self.window_input.capture(not (menus.pages or menus.tuning or replaying))
        right, down = self.window_input.travel()
        if menus.pages or replaying:
            return 0.0, 0.0
        mouse = settings.sensitivity if self.window_input.captured or self._dragging else 0.0
        # Squaring the stick leaves room for fine aim near its middle.
        keys, push = settings.look_speed * dt, hypot(x, y)
        left = -right * mouse + (controls.axis("look_left", "look_right") - x * push) * keys
        up = (-down * mouse + _PITCH_SPEED * y * push * keys) * (-1 if settings.invert_look else 1)
        return left, up + _PITCH_SPEED * keys * controls.axis("look_up", "look_down")
