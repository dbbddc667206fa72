"""A kinematic character controller for Panda3D. It needs only panda3d and numpy, and no window.

    world = World()
    world.add(Box((20, 20, 1)), Pose.at((0, 0, -0.5)))
    hero = Character(world, (0, 0, 0))
    world.step(1 / 60)
    hero.step(Intent(move=(0, 1)))

It has four layers, each of which uses only those before it: `geometry`, `collision`, `motor` and `modes`.
`Character` joins them.

The names exported here are the whole public API. One of them is the module `vec`, which holds the vector helpers.
"""

from . import vec
from .character import Character
from .collision.queries import Collider, Contact
from .collision.sensor import Hit, Sensor
from .collision.solid import Solid
from .collision.world import World
from .geometry.pose import Pose
from .geometry.shapes import Box, Capsule, Cylinder, Hull, Mesh, Shape, Sphere
from .geometry.solver import nearest_free
from .modes.base import Action, MovementMode
from .modes.context import Context
from .modes.intent import Event, Intent, Mode
from .modes.jump import Jump
from .motor.flight import Flight
from .motor.footing import Footing
from .motor.motor import Motor
from .settings import (
    About,
    BodySettings,
    ClimbSettings,
    CrouchSlideSettings,
    DashSettings,
    FallSettings,
    Group,
    JumpSettings,
    MoveSettings,
    PlatformSettings,
    Settings,
    SkidSettings,
    SlopeSettings,
    setting,
)
from .state import State

__all__ = [
    "About",
    "Action",
    "BodySettings",
    "Box",
    "Capsule",
    "Character",
    "ClimbSettings",
    "Collider",
    "Contact",
    "Context",
    "CrouchSlideSettings",
    "Cylinder",
    "DashSettings",
    "Event",
    "FallSettings",
    "Flight",
    "Footing",
    "Group",
    "Hit",
    "Hull",
    "Intent",
    "Jump",
    "JumpSettings",
    "Mesh",
    "Mode",
    "Motor",
    "MoveSettings",
    "MovementMode",
    "PlatformSettings",
    "Pose",
    "Sensor",
    "Settings",
    "Shape",
    "SkidSettings",
    "SlopeSettings",
    "Solid",
    "Sphere",
    "State",
    "World",
    "nearest_free",
    "setting",
    "vec",
]
