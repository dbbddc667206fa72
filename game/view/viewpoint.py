"""Following a simulation with the camera. The window and `simulate --view` both use this, and it needs no display."""

from __future__ import annotations

from controller import Aim, Camera, CameraSettings, InterpolatedBody, Sensor, Steering

from ..sim.simulation import Order, Simulation
from .interpolation import BodyInterpolator


class Viewpoint:
    def __init__(self, sim: Simulation, *, first_person: bool = False) -> None:
        self._sim = sim
        self.aim, self.camera, self.steering = Aim(), Camera(first_person), Steering()
        self.interpolator = BodyInterpolator(sim)
        self._world, self._sensor = sim.world, Sensor(sim.world, sim.hero.solid)
        self.start()

    def start(self) -> None:
        """A level has begun."""
        self.interpolator.cut()
        self.aim.heading, self.aim.pitch = self._sim.level.spawn.heading, Aim.pitch

    def note_tick(self, order: Order, *, scripted: bool) -> None:
        """Call it after each tick. In a script, the orders say where the player looks."""
        sim = self._sim
        if order.level:
            self.start()
        respawned, teleported = "respawn" in sim.events, "teleport" in sim.events
        if scripted:
            self.look_as(order)
        elif respawned:
            self.aim.heading, self.aim.pitch = sim.hero.facing, Aim.pitch
        elif teleported and sim.teleporter and sim.teleporter.heading is not None:
            self.aim.heading = sim.hero.facing
        self.interpolator.note_tick(order.intent, cut=bool(order.state or order.teleport) or respawned or teleported)
        if "land" in sim.events:
            self.camera.land(sim.hero.impact)

    def look_as(self, order: Order) -> None:
        self.aim.heading = order.intent.heading
        self.aim.pitch = self.aim.pitch if order.pitch is None else order.pitch

    def update(self, body: InterpolatedBody, settings: CameraSettings, dt: float) -> None:
        """Call it once in each frame."""
        sim = self._sim
        if sim.world is not self._world:
            self._world, self._sensor = sim.world, Sensor(sim.world, sim.hero.solid)
        self.camera.update(self.aim, body, self._sensor, settings, sim.feel, dt)
