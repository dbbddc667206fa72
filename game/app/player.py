"""The person at the window: sending their input to the menus, the view or the body."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .controls import PAD, Stick
from .devices import Gamepads, WindowInput

if TYPE_CHECKING:
    from .game import Game


class Player:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.window_input = WindowInput(game.base, self._button)
        self.gamepads = Gamepads(game.base, self._button, game.tell)
        self.on_gamepad = False
        self._focused = self._dragging = False
        game.base.accept("window-event", self._window_changed)

    @property
    def pointer(self) -> Stick | None:
        return None if self.window_input.captured else self.window_input.pointer

    def _window_changed(self, window: Any) -> None:
        game, properties = self._game, window.get_properties()
        if not properties.get_open():
            game.quit()
            return
        game.base.windowEvent(window)
        self.window_input.forget_pointer()
        focused = properties.get_foreground() and not properties.get_minimized()
        if self._focused and not focused:  # The release of a held key would go to another window.
            game.controls.release_all()
            game.menus.pause()
        self._focused = focused

    def _button(self, button: str, down: bool) -> None:
        game = self._game
        if down and button.startswith(PAD) != self.on_gamepad:
            self.on_gamepad = not self.on_gamepad
            game.relabel()
        taken = game.menus.handle(button, down, self.pointer)
        if button == "mouse1":
            self._dragging = down and not taken
        if not down:
            game.controls.release(button)
        elif not taken:
            for action in game.controls.press(button):
                if action in game.actions:
                    game.actions[action]()

    def update(self, dt: float) -> None:
        """The view turns in every frame, whether or not a tick is due."""
        game, controls, settings = self._game, self._game.controls, self._game.tuner.config.controls
        sticks = self.gamepads.poll(settings.dead_zone)
        controls.move_stick, (x, y) = sticks[::-1] if settings.swap_sticks else sticks
        self.window_input.capture(not (game.menus.pages or game.menus.tuning or game.play.script))
        right, down = self.window_input.travel()
        if game.menus.pages or game.play.script:
            return
        mouse = settings.sensitivity if self.window_input.captured or self._dragging else 0.0
        # Squaring the stick leaves room for fine aim near its middle.
        keys, push = settings.look_speed * dt, (x * x + y * y) ** 0.5
        left = -right * mouse + (controls.axis("look_left", "look_right") - x * push) * keys
        up = (-down * mouse + 0.7 * y * push * keys) * (-1 if settings.invert_look else 1)
        game.play.aim.turn(left, up + 0.7 * keys * controls.axis("look_up", "look_down"))
