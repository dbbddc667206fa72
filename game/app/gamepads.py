"""Gamepads, as Panda3D reports them, and corrections for the pads that it maps wrongly."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from panda3d.core import ButtonRegistry, InputDevice

from .controls import PAD, Stick, past_dead_zone
from .devices import Listener

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

_GAMEPAD: Any = InputDevice.DeviceClass.gamepad
_AXES = ("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger")
_AT_REST = 0.3  # of an axis's travel
_PRESS, _RELEASE = 0.55, 0.35  # of the travel of an axis that acts as a button
_CENTRED = 0.1  # A stick that is taken for two triggers rests within this of their middle.

_SONY, _MICROSOFT = 0x054C, 0x045E
_DUALSENSE, _DUALSHOCK_4 = (0x0CE6, 0x0DF2), (0x05C4, 0x09CC, 0x0BA0)
_XBOX_OVER_BLUETOOTH = (0x02FD, 0x0B13, 0x0B20, 0x0B22)
_SONY_BUTTONS = (
    *("face_x", "face_a", "face_b", "face_y", "lshoulder", "rshoulder", "ltrigger", "rtrigger"),
    *("back", "start", "lstick", "rstick", "guide", "none"),
)
_XBOX_BUTTONS = (
    *("face_a", "face_b", "none", "face_x", "face_y", "none", "lshoulder", "rshoulder", "none", "none"),
    *("back", "start", "guide", "lstick", "rstick"),
)
_UNMAPPED = (
    ("win32", _SONY, _DUALSENSE, _SONY_BUTTONS),
    ("darwin", _SONY, _DUALSENSE + _DUALSHOCK_4, _SONY_BUTTONS),
    ("darwin", _MICROSOFT, _XBOX_OVER_BLUETOOTH, _XBOX_BUTTONS),
)
"""Where Panda3D 1.10 falls back on a wired Xbox pad's layout: the system, the vendor, the products, their buttons."""

_TRIGGERS = {"left_trigger": "brake", "right_trigger": "accelerator"}  # each with its other name in a HID report


class _Pad:
    def __init__(self, device: InputDevice) -> None:
        self.device = device
        self._trusted: set[str] = set()
        self._stick_comes_as_triggers = False
        for system, vendor, products, buttons in _UNMAPPED:
            if sys.platform == system and device.vendor_id == vendor and device.product_id in products:
                self._stick_comes_as_triggers = True
                for index, name in enumerate(buttons[: len(device.buttons)]):
                    device.map_button(index, ButtonRegistry.ptr().find_button(name))

    def buttons(self) -> Iterator[tuple[str, bool]]:
        """The buttons that have gone down or up since the last call. A hat switch is the directional pad."""
        self.device.poll()
        for event in self.device.get_button_events().events if self.device.has_button_event() else ():
            yield event.button.name.replace("hat_", "dpad_"), event.type != event.T_up

    def axes(self) -> dict[str, float]:
        """An axis counts only once it has been seen at rest: a trigger that is taken for a stick rests at one end."""
        readings: dict[str, list[float]] = {}  # A pad may have two axes of one name.
        states: Any = self.device.axes
        for state in states:
            if state.known:
                readings.setdefault(state.axis.name, []).append(state.value)
        values = {name: readings[name][0] for name in _AXES if name in readings}
        if "right_x" not in values and all(abs(values.get(name, 0.0) - 0.5) < _CENTRED for name in _TRIGGERS):
            self._stick_comes_as_triggers = True  # This finds the pads that have no entry above.
        if self._stick_comes_as_triggers:
            x, y = (2 * values.get(name, 0.0) - 1 for name in _TRIGGERS)
            values = {name: values[name] for name in ("left_x", "left_y") if name in values}
            values |= {"right_x": x, "right_y": -y}
            for name, other_name in _TRIGGERS.items():  # Where there is none, the trigger is a button.
                if real := readings.get(other_name) or readings.get(name, [])[1:]:
                    values[name] = real[0]
        self._trusted |= {name for name, value in values.items() if abs(value) < _AT_REST}
        return {name: value for name, value in values.items() if name in self._trusted}


class Gamepads:
    """Every gamepad that is plugged in, now or later, controls the same player."""

    def __init__(self, base: ShowBase, listener: Listener, notify: Callable[[str], None]) -> None:
        self._listener, self._notify = listener, notify
        self._pads = [_Pad(device) for device in base.devices.get_devices(_GAMEPAD)]
        self._down: set[str] = set()
        self._pulled: set[str] = set()
        base.accept("connect-device", self.connect)
        base.accept("disconnect-device", self.disconnect)

    def connect(self, device: InputDevice) -> None:
        if device.device_class == _GAMEPAD and all(pad.device != device for pad in self._pads):
            self._pads.append(_Pad(device))
            self._notify(f"Gamepad connected: {device.name}")

    def disconnect(self, device: InputDevice) -> None:
        if any(pad.device == device for pad in self._pads):
            self._pads = [pad for pad in self._pads if pad.device != device]
            self._release_all()
            self._notify("Gamepad disconnected")

    def poll(self, dead_zone: float, *, enabled: bool = True) -> tuple[Stick, Stick]:
        """Report the buttons, and return the left and the right stick."""
        events = [event for pad in self._pads for event in pad.buttons()]
        if not (self._pads and enabled):
            self._release_all()
            return (0.0, 0.0), (0.0, 0.0)
        for name, down in events:
            self._set(name, down)
        readings = [pad.axes() for pad in self._pads]
        x, y, look_x, look_y, *triggers = (max((axes.get(name, 0.0) for axes in readings), key=abs) for name in _AXES)
        # Triggers act as buttons, and so does the left stick, for the menus.
        pulls = {"ltrigger": triggers[0], "rtrigger": triggers[1]}
        pulls |= {"stick_right": x, "stick_left": -x, "stick_up": y, "stick_down": -y}
        for name, pull in pulls.items():
            pulled = name in self._pulled
            if pulled != (pull > (_RELEASE if pulled else _PRESS)):
                self._pulled ^= {name}
                self._set(name, not pulled)
        return past_dead_zone(x, y, dead_zone), past_dead_zone(look_x, look_y, dead_zone)

    def _release_all(self) -> None:
        self._pulled.clear()
        for name in list(self._down):
            self._set(name, False)

    def _set(self, name: str, down: bool) -> None:
        if down != (name in self._down):
            self._down ^= {name}
            self._listener(PAD + name, down)
