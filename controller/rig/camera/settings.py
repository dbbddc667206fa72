"""All that the camera can be tuned by."""

from __future__ import annotations

from dataclasses import dataclass

from ...settings import Group, setting


@dataclass(frozen=True)
class CameraSettings(Group):
    field_of_view: float = setting(
        60.0, "The vertical field of view. A wider one makes movement feel faster.", "°", 40, 110
    )
    distance: float = setting(5.5, "How far the third-person camera is behind the body, before zooming.", "m", 1, 20)
    follow_time: float = setting(
        0.1, "How long the third-person camera lags behind changes in the body's height. 0 means no lag.", "s", 0, 1
    )
    step_time: float = setting(
        0.07, "How long the view takes to follow a step or a crouch. At 0 it moves at once.", "s", 0, 1
    )
    return_time: float = setting(
        0.45, "How long the camera takes to move back out after a wall has pushed it in.", "s", 0, 5
    )
    swing_speed: float = setting(
        80.0, "How fast the camera swings round behind a running body, when it is set to follow.", "°/s", 5, 240
    )
    look_down_in_falls: bool = setting(True, "In a long fall, the third-person camera tilts down to show the landing.")
    turn_with_platform: bool = setting(True, "The view turns with a rotating platform.")
    motion_effects: bool = setting(True, "The view dips on landing and widens at high speed.")
