"""No test machine has a gamepad, so these use stand-ins that report what Panda3D's devices do."""

from types import SimpleNamespace

import pytest
from panda3d.core import ButtonEvent, ButtonRegistry, InputDevice

from game.app.gamepads import Gamepads

XBOX_ORDER = ["face_a", "face_b", "face_x", "face_y", "lshoulder", "rshoulder", "back", "start", "lstick", "rstick"]
RESTING_PLAYSTATION = {"right_x": -1.0, "right_y": 1.0, "left_trigger": 0.5, "right_trigger": 0.5}
STILL = ((0, 0), (0, 0))


class Device:
    name, device_class = "Pad", InputDevice.DeviceClass.gamepad

    def __init__(self, vendor=1, product=1):
        self.vendor_id, self.product_id, self.events, self.axes = vendor, product, [], []
        self.buttons = [ButtonRegistry.ptr().find_button(name) for name in [*XBOX_ORDER, *["none"] * 4, "hat_left"]]

    def report(self, **axes):
        usual = dict.fromkeys(("left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"), 0)
        self.report_only(*(usual | axes).items())

    def report_only(self, *axes):
        self.axes = [SimpleNamespace(axis=InputDevice.Axis[name], value=value, known=True) for name, value in axes]

    def press(self, index):
        self.events.append(SimpleNamespace(button=self.buttons[index], type=ButtonEvent.T_down, T_up=ButtonEvent.T_up))

    def poll(self):
        pass

    def map_button(self, index, handle):
        self.buttons[index] = handle

    def has_button_event(self):
        return bool(self.events)

    def get_button_events(self):
        events, self.events = self.events, []
        return SimpleNamespace(events=events)


def plugged_in(device):
    base, heard = SimpleNamespace(devices=SimpleNamespace(get_devices=lambda _: []), accept=lambda *_: None), []
    pads = Gamepads(base, lambda *event: heard.append(event), print)
    pads.connect(device)
    pads.poll(0.0)  # before the first report, when every axis reads 0
    return pads, heard


def test_a_gamepad_can_come_and_go():
    pads, heard = plugged_in(pad := Device())
    pad.report()
    pads.poll(0.0)
    pad.report(left_y=0.5, right_trigger=0.9)
    assert pads.poll(0.0) == ((0, 0.5), (0, 0))
    pads.disconnect(pad)
    assert (pads.poll(0.0), heard) == (STILL, [("pad-rtrigger", True), ("pad-rtrigger", False)])


def test_an_unknown_pad_whose_axes_rest_at_their_ends_does_nothing():
    pads, heard = plugged_in(pad := Device())
    pad.report(**RESTING_PLAYSTATION | {"left_trigger": 0.6})
    assert (pads.poll(0.0), heard) == (STILL, [])


@pytest.mark.parametrize(("system", "product"), [("win32", 0x0CE6), ("darwin", 0x0CE6), ("darwin", 0x09CC)])
def test_a_playstation_pad_is_mapped_where_panda3d_doesnt(monkeypatch, system, product):
    monkeypatch.setattr("game.app.gamepads.sys", SimpleNamespace(platform=system))
    pads, heard = plugged_in(pad := Device(0x054C, product))
    pad.report(**RESTING_PLAYSTATION)
    assert pads.poll(0.0) == STILL
    pad.report(**RESTING_PLAYSTATION | {"left_trigger": 0.75, "right_trigger": 0.25})
    for index in (1, 7, 9, 14):  # cross, R2, options, and left on the hat
        pad.press(index)
    assert pads.poll(0.0)[1] == pytest.approx((0.5, 0.5))
    assert [name for name, _ in heard] == ["pad-face_a", "pad-rtrigger", "pad-start", "pad-dpad_left"]


@pytest.mark.parametrize(
    ("system", "triggers"), [("darwin", ("brake", "accelerator")), ("linux", ("left_trigger", "right_trigger"))]
)
def test_an_xbox_pad_over_bluetooth_looks_round_and_holds_no_trigger(monkeypatch, system, triggers):
    monkeypatch.setattr("game.app.gamepads.sys", SimpleNamespace(platform=system))
    pads, heard = plugged_in(pad := Device(0x045E, 0x0B13))

    def poll(x, y, left=0.0):
        stick = ("left_trigger", x), ("right_trigger", y)
        pad.report_only(("left_x", 0), ("left_y", 0), *stick, *zip(triggers, (left, 0.0), strict=True))
        return pads.poll(0.0)[1]

    looks = [poll(*stick) for stick in ((0.5, 0.5), (0.25, 0.25), (0.8, 0.8), (0.5, 0.5))]
    assert (looks[1], looks[3], heard) == (pytest.approx((-0.5, 0.5)), (0, 0), [])
    poll(0.5, 0.5, left=1.0)
    assert heard == [("pad-ltrigger", True)]
    if system == "darwin":
        assert [pad.buttons[index].name for index in (3, 7, 11)] == ["face_x", "rshoulder", "start"]


def test_switching_pads_off_lets_go_and_forgets_what_was_pressed_meanwhile():
    pads, heard = plugged_in(pad := Device())
    pad.report()
    pad.press(0)
    pads.poll(0.0)
    pad.report(left_x=0.4)
    pad.press(1)
    assert pads.poll(0.0, enabled=False) == STILL
    assert (pads.poll(0.0)[0], heard) == ((0.4, 0), [("pad-face_a", True), ("pad-face_a", False)])
