"""A first- and third-person camera for a `Character`. It needs no window, and nothing but `controller`.

Once in each frame:

    steering.update(aim, body, camera_settings, dt)
    camera.update(aim, body, sensor, camera_settings, character_settings, dt)
    # Draw from camera.pose, with camera.field_of_view and a near plane that fits within camera.clearance.

The `Aim` belongs to the player, and movement is relative to it. The camera adds its own help on top of the aim, and
never writes to it. Only `Steering` turns the aim, and it keeps the player's path straight while it does so.
"""

from .aim import STEEPEST_PITCH, Aim
from .body import InterpolatedBody
from .camera import Camera
from .fall import Landing
from .first_person import EYE_HEIGHT
from .settings import CameraSettings
from .steering import Steering

__all__ = ["EYE_HEIGHT", "STEEPEST_PITCH", "Aim", "Camera", "CameraSettings", "InterpolatedBody", "Landing", "Steering"]
