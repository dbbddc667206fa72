"""What the camera is told about the body in a frame, and the measurements that it takes from that."""

from __future__ import annotations

from typing import Any, NamedTuple

from ...easing import clamp
from ...geometry.pose import Pose
from ...modes.intent import Mode
from ...motor.flight import Flight
from ...settings import Settings
from ...vec import ZERO, Vec, Z, add, along

_MIN_GROUND_Z = 0.01
_UPRIGHT = Pose()
_VECTORS = ("position", "velocity", "normal", "moved", "shift", "carry", "pushing")


class InterpolatedBody(NamedTuple):
    """The body in one frame, in the world's coordinates. The changes are since the frame before."""

    time: float
    position: Vec
    facing: float
    mode: str  # A `Mode`, or the name of one that a game has added.
    crouched: bool = False
    velocity: Vec = ZERO  # Its own velocity, without a platform's.
    normal: Vec = Z  # The normal of the ground or the wall.
    moved: Vec = ZERO  # How far it has moved by itself, without a platform's move.
    turned: float = 0.0  # The degrees by which a platform has turned it.
    shift: Vec = ZERO  # How far wrapping has moved it.
    cut: bool = False  # It has been put somewhere else, so nothing should be smoothed.
    carry: Vec = ZERO  # The velocity of its platform.
    pushing: Vec | None = None  # The normal of a wall that it is walking into.
    frame: Pose = Pose()  # Its right, its heading 0 and its up, as they are drawn.

    def in_own_frame(self) -> InterpolatedBody:
        """The same, with its vectors in the `frame`, whose Z is up. The camera works there."""
        if self.frame == _UPRIGHT:
            return self
        turned: dict[str, Any] = {name: self.frame.unrotate(v) for name in _VECTORS if (v := getattr(self, name))}
        return self._replace(**turned)

    @property
    def climbing(self) -> bool:
        return self.mode in (Mode.CLIMB, Mode.MANTLE)

    @property
    def step_rise(self) -> float:
        """How much of its own rise the slope underfoot doesn't explain. Up must be Z."""
        (nx, ny, nz), (x, y, z) = self.normal, self.moved
        standing = self.mode in (Mode.GROUND, Mode.SKID, Mode.CROUCH_SLIDE)
        # While the drawn up is still turning after the body's own, the ground may be at any angle to it.
        return z + (nx * x + ny * y) / nz if standing and nz > _MIN_GROUND_Z else 0.0


class Subject(NamedTuple):
    """The body as the camera's parts measure it."""

    body: InterpolatedBody
    velocity: Vec  # Through the world, with a platform's.
    height: float  # As it is now, standing or crouching.
    radius: float
    pivot: Vec  # Sight lines start here. It is inside the collider, so there is free space for `radius` round it.
    gravity: float  # That of a fall while the body is in the air, and otherwise 0.

    @classmethod
    def of(cls, body: InterpolatedBody, settings: Settings) -> Subject:
        size = settings.body
        height = clamp(size.crouch_height, 2 * size.radius, size.height) if body.crouched else size.height
        radius = min(size.radius, settings.climb.radius)
        pivot = along(body.position, Z, settings.climb.center_height if body.climbing else height - size.radius)
        gravity = Flight.of(settings).fall_gravity if body.mode == Mode.AIR else 0.0
        return cls(body, add(body.velocity, body.carry), height, radius, pivot, gravity)

    @property
    def middle(self) -> Vec:
        return along(self.body.position, Z, self.height / 2)
