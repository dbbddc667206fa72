"""The keyboard and the mouse, as Panda3D reports them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from panda3d.core import GraphicsWindow, ModifierButtons, WindowProperties

from ..config.schema import GraphicsSettings
from .controls import Stick
from .window import window_size

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

Listener = Callable[[str, bool], None]
"""Gets a button's name, and whether it went down."""


class WindowInput:
    """The window, the keyboard and the mouse. Keys are reported by their place, whatever the layout."""

    def __init__(self, base: ShowBase, listener: Listener, typed: Callable[[str], object]) -> None:
        """`typed` also gets each character, as the layout, Shift and any dead keys make it."""
        self.window, self.captured = cast("GraphicsWindow", base.win), False
        self._last: Stick | None = None
        base.mouseWatcherNode.set_modifier_buttons(ModifierButtons())
        thrower = cast("Any", base.buttonThrowers)[0].node()
        thrower.set_modifier_buttons(ModifierButtons())
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        thrower.set_keystroke_event("typed")
        base.accept("typed", typed)
        for event, down in (("key-down", True), ("key-up", False)):
            base.accept(event, lambda name, down=down: listener(name, down))
        for name in ("mouse1", "mouse2", "mouse3", "mouse4", "mouse5", "wheel_up", "wheel_down"):
            base.accept(name, listener, [name, True])
            base.accept(f"{name}-up", listener, [name, False])

    def label(self, key: str) -> str:
        """What is printed on the key at that place, or nothing where that isn't known."""
        layout = self.window.get_keyboard_map()
        return str(layout.get_mapped_button_label(key) or layout.get_mapped_button(key).name).replace("none", "")

    def capture(self, captured: bool) -> None:
        if captured != self.captured:
            self.captured, self._last = captured, None
            wanted = WindowProperties()
            wanted.set_cursor_hidden(captured)
            # Only macOS is sure to grant the relative mode. Elsewhere the pointer is fenced in and put back.
            held: Any = WindowProperties.M_relative if sys.platform == "darwin" else WindowProperties.M_confined
            wanted.set_mouse_mode(held if captured else WindowProperties.M_absolute)
            self.window.request_properties(wanted)

    def fit(self, graphics: GraphicsSettings) -> None:
        pipe, wanted = self.window.get_pipe(), WindowProperties()
        screen = (pipe.get_display_width(), pipe.get_display_height())
        wanted.set_fullscreen(graphics.full_screen)
        wanted.set_size(*(screen if graphics.full_screen and all(screen) else window_size(graphics, pipe)))
        self.window.request_properties(wanted)

    def forget_pointer(self) -> None:
        """Ignore the pointer's next move, which after a resize would jerk the view."""
        self._last = None

    @property
    def pointer(self) -> Stick | None:
        """The pointer's position in pixels from the top left, or None outside the window."""
        pointer = self.window.get_pointer(0)
        return (pointer.x, pointer.y) if pointer.in_window else None

    def travel(self) -> Stick:
        """How many pixels the mouse has gone right and down since the last call."""
        last, now = self._last, self.pointer
        self._last = now
        middle = (self.window.get_x_size() // 2, self.window.get_y_size() // 2)
        relative = self.window.get_properties().get_mouse_mode() == WindowProperties.M_relative
        if self.captured and not relative and now != middle and self.window.move_pointer(0, *middle):
            self._last = middle
        return (now[0] - last[0], now[1] - last[1]) if now and last else (0.0, 0.0)
