"""All that the camera can be tuned by."""

from __future__ import annotations

from dataclasses import dataclass

from ...settings import Group, setting


@dataclass(frozen=True)
class CameraSettings(Group):
    field_of_view: float = setting(60.0, "From the top of the picture to its bottom. High: feels faster.", "°", 40, 110)
    distance: float = setting(5.5, "Behind the body in third person, before zooming.", "m", 1, 20)
    follow_time: float = setting(0.1, "How far the third-person view lags in height. 0 is rigid.", "s", 0, 1)
    step_time: float = setting(0.07, "How long the eye takes over a step or a crouch. 0 is a jolt.", "s", 0, 1)
    return_time: float = setting(0.45, "How slowly the camera backs out after a wall pushed it in.", "s", 0, 5)
    swing_speed: float = setting(80.0, "How fast the view swings round behind a run. High: busy.", "°/s", 5, 240)
    look_down_in_falls: bool = setting(True, "In a long fall, the third-person view tilts down to show the landing.")
    turn_with_platform: bool = setting(True, "The view turns with a turntable.")
    motion_effects: bool = setting(True, "The view dips on landing, and widens at speed.")
