"""Playing a level with the camera on, and measuring what it does."""

from math import dist, radians, tan
from typing import NamedTuple

import numpy as np

from controller import Intent, Pose, Sensor
from controller.vec import Z, along, sub, wrap_angle
from game.config.schema import Config
from game.sim.simulation import Order, Simulation
from game.view.viewpoint import Viewpoint

STILL = Intent()


class Frame(NamedTuple):
    eye: tuple
    distance: float  # from the body's middle
    jump: float  # of the eye from the body since the last frame, apart from the player's own turn
    framed: bool  # the body's middle is in a 4:3 picture
    hidden: bool  # something is in front of the body's head
    free: bool  # the near plane has its room
    heading: float
    pitch: float


class Film:
    """A frame is drawn after each tick. The player looks where `aim` says, or in a scripted film where orders say."""

    def __init__(self, level, first_person=False, config=Config()):  # noqa: B008
        self.sim, self.config = Simulation(level, config.feel), config
        self.viewpoint = Viewpoint(self.sim, first_person=first_person)
        self.camera, self.aim, self.steering = self.viewpoint.camera, self.viewpoint.aim, self.viewpoint.steering
        self.sensor = Sensor(self.sim.world, self.sim.hero.solid)
        self._last = None

    def shoot(self, intent=STILL, *, scripted=False):
        sim, camera, aim = self.sim, self.camera, self.aim
        sim.step(intent)
        self.viewpoint.note_tick(Order(intent), scripted=scripted)
        body = self.viewpoint.interpolator.interpolated(1)
        if not scripted:
            self.steering.update(aim, body, self.config.camera, sim.dt)
        self.viewpoint.update(body, self.config.camera, sim.dt)

        self.sensor.look_at(body.time)
        eye, middle = camera.pose.origin, along(body.position, Z, sim.hero.height / 2)
        offset = Pose().turned(Z, aim.heading).unrotate(sub(eye, body.position))
        jump, self._last = 0.0 if body.cut else dist(offset, self._last), offset
        hidden = self.sensor.sweep(eye, sub(along(middle, Z, 0.3 * sim.hero.height), eye), 0.001)
        free = not self.sensor.nearby(eye, camera.clearance - 0.005)
        return Frame(
            eye,
            dist(eye, middle),
            jump,
            self.shows(middle),
            bool(hidden),
            free,
            wrap_angle(camera.heading),
            camera.pitch,
        )

    def shows(self, point):
        x, y, z = self.camera.pose.unapply(point)
        return max(abs(z), 0.75 * abs(x)) < y * tan(radians(self.camera.field_of_view / 2))

    def play(self, intents, *, scripted=False):
        """A `Frame` of arrays, with a row for each intent."""
        return Frame(*map(np.array, zip(*[self.shoot(intent, scripted=scripted) for intent in intents], strict=True)))

    def hold(self, seconds, intent=STILL):
        return self.play([intent] * round(seconds * 60))


def longest_run(flags):
    """In seconds."""
    return max(map(len, "".join("x" if flag else " " for flag in flags).split()), default=0) / 60
