"""What the phases of a tick share: the state, the surroundings, and the numbers that follow from the settings."""

from __future__ import annotations

from math import cos, radians, tan

from .flight import Flight
from .pieces import CapsulePiece, Piece
from .pose import Pose
from .settings import Settings
from .state import AIR, CLIMB, MANTLE, Event, State
from .surroundings import SKIN, Collider, Surroundings
from .vec import ZERO, Vec, add, along, dot, length, scale, unit


class Body:
    def __init__(self, near: Surroundings, settings: Settings, state: State) -> None:
        self.near, self.state = near, state
        self.time = near.world.time  # when the state is from
        self.dt = 0.0
        self.events: list[Event] = []
        self.impact = 0.0
        self.turned = 0.0
        self.pushed = ZERO  # how far moving solids have shoved the body in this tick
        self.inherited = ZERO  # velocity taken from a platform that has already carried the body through this tick
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self.settings, self.flight = settings, Flight.of(settings)
        size = settings.body
        self.radius = size.radius + SKIN
        self.standing = Collider(size.radius, size.height - size.radius, self.radius)
        crouch_height = max(2 * size.radius, min(size.height, size.crouch_height))
        self.crouching = Collider(size.radius, crouch_height - size.radius, self.radius)
        # The margins keep a slope or a step that is exactly at its limit on the right side of rounding.
        self.level = cos(radians(settings.slope.limit + 0.001))  # the least Z of a walkable normal
        self.overhang = cos(radians(min(180.0, settings.climb.max_angle + 0.001))) - 1e-9  # of a climbable one
        self.ridge = cos(radians(0.45 * settings.slope.limit))  # and of a contact that balances on a sharp ridge
        self.grade = tan(radians(settings.slope.limit + 0.001))
        stoop = max(0.0, settings.climb.center_height - self.radius) * self.level
        self.arm = settings.climb.radius + settings.climb.reach + stoop  # how far from the chest a hold can be
        self.rise = min(self.grade, 3.0)  # how much the ground can rise in a metre
        self.step = size.step_height + 0.0002

    @property
    def capsule(self) -> Collider:
        return self.crouching if self.state.crouched else self.standing

    @property
    def climbing(self) -> bool:
        return self.state.mode is CLIMB or self.state.mode is MANTLE

    @property
    def collider(self) -> Collider:
        """The capsule, or the sphere at the chest."""
        if self.climbing:
            chest = self.settings.climb.center_height
            return Collider(chest, chest, self.state.grip_radius)
        return self.capsule

    def attach(self, piece: Piece, point: Vec) -> None:
        """Let a piece's solid carry the body from now on."""
        state = self.state
        state.anchor, state.anchor_offset = piece.solid.id, piece.offset
        state.carry = self.near.velocity_of(piece, point)

    def take_off(self, velocity: Vec) -> None:
        """Leave whatever carries the body, with `velocity` relative to it."""
        state = self.state
        self.inherited = scale(state.carry, self.settings.platform.keep_velocity)
        state.velocity = add(velocity, self.inherited)
        state.mode, state.anchor, state.wedged, state.jump_speed = AIR, -1, False, 0.0
        state.carry, state.run, state.lift = ZERO, ZERO, self.inherited[2]

    def less_push(self, move: Vec) -> Vec:
        """A move, less the part of it that a moving solid has already pushed the body through in this tick."""
        if self.pushed is ZERO:
            return move
        way = unit(self.pushed)
        done = max(0.0, min(length(self.pushed), dot(move, way)))
        self.pushed = along(self.pushed, way, -done)
        return along(move, way, -done)


class Outline:
    """A body's capsule, as the shape that other characters meet."""

    def __init__(self, body: Body) -> None:
        self.body = body

    @property
    def extent(self) -> Vec:
        low, high, _ = self.body.capsule
        return (low, low, (low + high) / 2)

    def piece(self, pose: Pose, index: int) -> Piece:
        low, high, _ = self.body.capsule
        return CapsulePiece(pose, low, (high - low) / 2)
