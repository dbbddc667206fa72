"""A `Camera` that drives a Panda3D camera, for a character in a `Loop`."""

from __future__ import annotations

from math import atan, degrees, hypot, radians, tan

from panda3d import core

from ..collision.sensor import Sensor
from .camera.aim import Aim
from .camera.camera import Camera
from .camera.settings import CameraSettings
from .camera.steering import Steering
from .loop import Driver
from .placing import place


class FollowCamera(Camera):
    """A camera that stays out of walls and keeps a character in view. Use `aim.heading` as the intent's heading."""

    def __init__(
        self,
        driver: Driver,
        camera: core.NodePath[core.Camera],
        settings: CameraSettings | None = None,
        *,
        first_person: bool = False,
    ) -> None:
        """`camera` is the node that has the lens, such as `base.cam`. Its field of view and near plane are set here."""
        if not isinstance(camera, core.NodePath) or camera.is_empty() or not isinstance(camera.node(), core.Camera):
            raise TypeError(f"the camera is {camera!r}; it must be the NodePath of a Camera, such as base.cam")
        super().__init__(first_person)
        self.settings, self.aim, self.steering = settings or CameraSettings(), Aim(driver.body.facing), Steering()
        self._driver, self._path = driver, camera
        self._sensor = Sensor(driver.character.world, driver.character.solid)

    def look(self, left: float, up: float) -> None:
        """Turn the player's aim by so many degrees."""
        self.steering.look(self.aim, left, up, self.highest_pitch)

    def follow(self, seconds: float) -> None:
        """Call it once in each frame, after `Loop.advance`."""
        driver, lens = self._driver, self._path.node().get_lens()
        self.land(driver.impact)
        self.steering.update(self.aim, driver.body, self.settings, seconds)
        self.update(self.aim, driver.body, self._sensor, self.settings, driver.character.settings, seconds)
        up, aspect = tan(radians(self.field_of_view / 2)), lens.get_aspect_ratio()
        lens.set_fov(2 * degrees(atan(up * aspect)), self.field_of_view)
        lens.set_near(self.clearance / hypot(1, up, up * aspect))  # Its corners stay within the room that is kept.
        place(self._path, self.pose)
