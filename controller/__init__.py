"""A kinematic character controller for Panda3D. It needs only panda3d and numpy, and no window.

    world = World()
    world.add(Box((20, 20, 1)), Pose.at((0, 0, -0.5)))
    hero = Character(world, (0, 0, 0))
    world.step(1 / 60)
    hero.step(Intent(move=(0, 1)))

It has four layers, each of which uses only those before it: `geometry`, `collision`, `motor` and `modes`.
`Character` joins them. On top of it, `rig` has a fixed tick and a camera for a game to use.

The names exported here are the whole public API. Two of them are modules: `vec` has the vector helpers,
and `easing` has smoothing that is the same at any frame rate.
"""

from . import easing, vec
from .character import Character
from .collision.queries import Collider, Contact
from .collision.sensor import Hit, Sensor
from .collision.solid import Solid
from .collision.world import World
from .geometry.pose import Pose
from .geometry.shapes import Box, Capsule, Cylinder, Hull, Mesh, Shape, Sphere
from .geometry.solver import nearest_free
from .modes.base import Action, Context, MovementMode
from .modes.intent import Event, Intent, Mode
from .modes.jump import Jump
from .motor.flight import Flight
from .motor.footing import Footing
from .motor.motor import Motor
from .rig.camera.aim import Aim
from .rig.camera.body import InterpolatedBody
from .rig.camera.camera import Camera
from .rig.camera.fall import Landing
from .rig.camera.settings import CameraSettings
from .rig.camera.steering import Steering
from .rig.follow import FollowCamera
from .rig.interpolation import Interpolator
from .rig.loop import Driver, Loop
from .rig.pacer import TickPacer
from .rig.presses import ButtonLatch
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
    SwimSettings,
    setting,
)
from .state import State

__all__ = [
    "About",
    "Action",
    "Aim",
    "BodySettings",
    "Box",
    "ButtonLatch",
    "Camera",
    "CameraSettings",
    "Capsule",
    "Character",
    "ClimbSettings",
    "Collider",
    "Contact",
    "Context",
    "CrouchSlideSettings",
    "Cylinder",
    "DashSettings",
    "Driver",
    "Event",
    "FallSettings",
    "Flight",
    "FollowCamera",
    "Footing",
    "Group",
    "Hit",
    "Hull",
    "Intent",
    "InterpolatedBody",
    "Interpolator",
    "Jump",
    "JumpSettings",
    "Landing",
    "Loop",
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
    "Steering",
    "SwimSettings",
    "TickPacer",
    "World",
    "easing",
    "nearest_free",
    "setting",
    "vec",
]
