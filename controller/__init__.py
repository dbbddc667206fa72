"""A kinematic character controller for Panda3D. It needs only panda3d and numpy, and no window.

    world = World()
    world.add(Box((20, 20, 1)), Pose.at((0, 0, -0.5)))
    hero = Character(world, (0, 0, 0))
    world.step(1 / 60)
    hero.step(Intent(move=(0, 1)))

The names exported here are the whole public API. One of them is the module `vec`, which holds the vector helpers.
"""

from . import vec
from .character import Character
from .flight import Flight
from .pose import Pose
from .sensor import Hit, Sensor
from .settings import (
    About,
    BodySettings,
    ClimbSettings,
    FallSettings,
    Group,
    JumpSettings,
    MoveSettings,
    PlatformSettings,
    Settings,
    SlopeSettings,
    setting,
)
from .shapes import Box, Capsule, Cylinder, Hull, Mesh, Shape, Sphere
from .solid import Solid
from .state import Event, Intent, Mode, State
from .world import World

__all__ = [
    "About",
    "BodySettings",
    "Box",
    "Capsule",
    "Character",
    "ClimbSettings",
    "Cylinder",
    "Event",
    "FallSettings",
    "Flight",
    "Group",
    "Hit",
    "Hull",
    "Intent",
    "JumpSettings",
    "Mesh",
    "Mode",
    "MoveSettings",
    "PlatformSettings",
    "Pose",
    "Sensor",
    "Settings",
    "Shape",
    "SlopeSettings",
    "Solid",
    "Sphere",
    "State",
    "World",
    "setting",
    "vec",
]
