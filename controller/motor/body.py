"""The data that the motor's phases share: where the body is, what supports it, and its measures."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, dist, hypot, inf, radians, tan
from operator import attrgetter
from typing import Any, NamedTuple

from ..collision.broadphase import HOSTED
from ..collision.queries import SKIN, TOUCH, Collider, Contact, Queries
from ..collision.solid import Solid
from ..geometry.pieces import CapsulePiece, Piece, UprightCapsulePiece
from ..geometry.pose import Pose
from ..geometry.solver import Plane, nearest_free
from ..settings import Settings
from ..vec import ZERO, Vec, Z, add, along, dot, flat, length, scale, sub, unit
from .flight import Flight

NO_SUPPORT = -1
FOUND_BY_PLACE = HOSTED
"""A saved support with this id or a lower one has no number that lasts, and is found again by where it is."""
LONG_AGO = -1e6

SAVED = (
    "position", "velocity", "facing", "axes", "crouched", "custom_collider", "grounded", "wedged", "normal", "foothold",
    "support_id", "support_offset", "support_velocity", "kept_velocity", "run", "stairs", "walls", "jump_speed",
    "rebounding", "launched", "touched_down",
)  # fmt: skip
"""The attributes of a `Body` that last from one tick to the next."""
_READ_SAVED = attrgetter(*SAVED)

# These margins keep a slope or a step that is exactly at its limit on the right side of rounding.
_ANGLE_MARGIN = 0.001
_STEP_MARGIN = 0.0002

_NO_COLLIDER = Collider(0.0, 0.0, 0.0)
_USUAL_MASS = 70.0  # A character that has no mass tells light bodies from heavy ones as if it had this many kilograms.
_ON_THE_SPOT, _IN_REACH = 0.02, 0.5  # A support that is found this near to the foothold, or to a climber, is the one.
_LONGEST_LOOK = 0.6  # A faster move gathers its surroundings part by part. One large sphere would gather far more.
_SPARE_LOOK = 0.06  # This covers what the controls add to the move, and the first look for footing.
_REINDEX_DISTANCE = 0.9  # A body's entry in the broad phase is renewed only when it has gone this far.
_UNREPORTED_MOVE = 0.6  # A shove, or a platform that starts, can move it this much further before it is stepped.
_RIDGE_SHARE = 0.45  # The body balances on a sharp ridge while the contact tilts by this share of the slope limit.
_STEEPEST_SEARCH = 3.0  # With a slope limit near 90°, the search for ground ahead would otherwise have no end.
_MAX_WALL_Z = 0.7  # A surface whose normal is more vertical than this is a floor or a ceiling.


class Stairs(NamedTuple):
    """The flight of stairs that the body is on."""

    from_edge: Vec  # The body's position, from the edge of the last step.
    downhill: Vec
    normal: Vec  # The normal of the ramp that the edges lie on.
    tread: float


class Body:
    """The motor's state. All vectors are in the body's own frame, whose Z is its up."""

    # Without slots, Python is slower to read the attributes of an object that has this many.
    __slots__ = (
        "belt", "carried", "crouched", "crouching", "custom_collider", "dt", "facing", "first_touch", "flight",
        "foothold", "grounded", "heaviest_obstacle", "hits", "impact", "indexed_at", "inherited", "jump_speed",
        "kept_velocity", "landed", "launched", "mass", "max_grade", "min_ground_normal_z", "min_ridge_normal_z",
        "move_limits", "normal", "position", "pushed", "queries", "radius", "rebound", "rebounding", "run",
        "search_grade", "settings", "stairs", "standing", "step_height", "support_id", "support_offset",
        "support_turns", "support_velocity", "time", "touched_down", "turned", "unclipped_velocity", "velocity",
        "walls", "wedged", "wind",
    )  # fmt: skip

    def __init__(self, queries: Queries, settings: Settings) -> None:
        self.queries = queries
        self.time = queries.world.now  # The moment that the position belongs to.
        self.mass = _USUAL_MASS
        self.heaviest_obstacle = _USUAL_MASS  # Only something heavier than this gives the body its own speed.
        self.indexed_at = ZERO  # The position that the broad phase has for the body.
        self.place(ZERO, 0.0)
        self.configure(settings)

        # These describe the current tick only.
        self.dt = 0.0
        self.wind = ZERO
        self.landed = False  # The body has come down on ground, which it may have left again.
        self.first_touch = False  # That was no part of an earlier landing.
        self.impact = 0.0
        self.rebound = 0.0  # The speed at which a bouncy floor has thrown it back.
        self.unclipped_velocity = ZERO  # The velocity before it was clipped by what the body hit.
        self.turned = 0.0  # The degrees by which the support has turned about up.
        self.support_turns: tuple[tuple[Pose, Pose], ...] = ()  # The support's poses before and after each turn.
        self.hits: tuple[Contact, ...] = ()  # What the body has run into.
        self.move_limits: Sequence[Plane] = ()  # These keep it from going further into light rigid bodies.
        self.carried = ZERO  # How far a platform has carried the body.
        self.pushed = ZERO  # How far moving solids have shoved the body.
        self.inherited = ZERO  # Velocity that was taken from a support which has already carried the body.

    def place(self, position: Vec, facing: float) -> None:
        """Start afresh, at rest and with no support."""
        self.position, self.velocity, self.facing = position, ZERO, facing
        self.crouched = False
        self.custom_collider: Collider | None = None
        self.grounded = False
        self.wedged = False  # It stands between steep faces that hold it up together.
        self.normal = Z  # The normal of what the body stands on, holds or slides down.
        self.foothold = ZERO  # The last contact with the ground. Steps are measured from it.
        self.support_id = NO_SUPPORT
        self.support_offset = ZERO  # Which copy of the support it is, in a repeating world.
        self.support_velocity = ZERO
        self.belt = ZERO  # The part of that which is the ground's surface velocity. Strides carry the body by it.
        self.kept_velocity = ZERO  # What the body kept of its last support's velocity.
        self.run = ZERO  # On the ground: the horizontal direction of travel, as long as the speed along the surface.
        self.stairs: Stairs | None = None
        self.walls: tuple[Vec, ...] = ()  # The horizontal normals of what was in the way.
        self.touched_down = LONG_AGO  # The time of the last landing, unless the body has been thrown up since.
        self.jump_speed = 0.0  # What is left of a jump's own upward speed.
        self.rebounding = False  # The body is on its way up from a bouncy floor.
        self.launched = False  # It flies from a launch, which only gravity, wind and steering change.

    def end_flight(self) -> None:
        """Forget what set the body flying."""
        self.jump_speed, self.rebounding, self.launched = 0.0, False, False

    @property
    def axes(self) -> tuple[Vec, Vec, Vec]:
        """Right, forward and up, in the world."""
        return self.queries.frame[1:]

    @axes.setter
    def axes(self, axes: tuple[Vec, Vec, Vec]) -> None:
        self.queries.use_axes(axes)

    def save(self) -> tuple[Any, ...]:
        values: tuple[Any, ...] = _READ_SAVED(self)
        return values

    def restore(self, values: tuple[Any, ...]) -> None:
        """The world must already be at the time that the values belong to."""
        for name, value in zip(SAVED, values):  # noqa: B905 (a restore is timed, and `strict` is slow)
            setattr(self, name, value)
        self.time, self.belt, self.impact, self.turned = self.queries.world.now, ZERO, 0.0, 0.0
        self.queries.refresh(self.time)

    def find_support(self, likely: int) -> bool:
        """Take the solid at the foothold, or nearest to a climber, as the support. Returns whether it is for certain.

        Of two that are equally near, the one whose id is `likely` is taken.
        """
        near = [
            (
                (dist(c.point, self.foothold) if self.grounded else c.gap) - _ON_THE_SPOT * (c.solid.id == likely),
                c.solid.id,
            )
            for c in self.queries.contacts(self.position, self.collider, _IN_REACH)
        ]
        distance, self.support_id = min(near, default=(inf, NO_SUPPORT))
        return distance < (_ON_THE_SPOT if self.grounded else _IN_REACH)

    def configure(self, settings: Settings) -> None:
        self.settings, self.flight = settings, Flight.of(settings)
        size, limit = settings.body, settings.slope.limit
        self.radius = size.radius + SKIN
        self.standing = Collider(size.radius, size.height - size.radius, self.radius)
        crouch_height = max(2 * size.radius, min(size.height, size.crouch_height))
        self.crouching = Collider(size.radius, crouch_height - size.radius, self.radius)
        self.min_ground_normal_z = cos(radians(limit + _ANGLE_MARGIN))
        self.min_ridge_normal_z = cos(radians(_RIDGE_SHARE * limit))
        self.max_grade = tan(radians(limit + _ANGLE_MARGIN))  # Rise over run.
        self.search_grade = min(self.max_grade, _STEEPEST_SEARCH)
        self.step_height = size.step_height + _STEP_MARGIN

    def begin_tick(self) -> None:
        """Ask Bullet, once, for all that this tick is likely to reach."""
        queries = self.queries
        self.time, self.dt = time, dt = queries.world.now, queries.world.dt
        self.impact = self.turned = 0.0
        self.landed = False
        self.carried = self.pushed = self.inherited = ZERO
        self.support_turns = self.hits = self.move_limits = ()
        (x, y, z), capsule = self.position, self.crouching if self.crouched else self.standing
        low, high, radius = capsule.low, capsule.high, capsule.radius  # A named tuple is slow to unpack.
        step = hypot(*self.velocity) * dt
        reach = (step if step < _LONGEST_LOOK else _LONGEST_LOOK) + _SPARE_LOOK
        queries.start(time, (x, y, z + (low + high) / 2), (high - low) / 2 + radius + reach)

    @property
    def capsule(self) -> Collider:
        return self.crouching if self.crouched else self.standing

    @property
    def collider(self) -> Collider:
        return self.custom_collider or (self.crouching if self.crouched else self.standing)

    def attach(self, piece: Piece, point: Vec) -> None:
        """Let a piece's solid carry the body from now on."""
        self.support_id, self.support_offset = piece.solid.id, piece.offset
        self.update_support_velocity(piece.solid, self.queries.velocity_of(piece, point))

    def update_support_velocity(self, solid: Solid, velocity: Vec) -> None:
        """Note the support's velocity: that of the solid itself, and that of its surface."""
        if isinstance(solid.shape, BodyShape):  # Another character's pose shows only how its platform moves.
            other = solid.shape.body
            velocity = self.queries.frame.unrotate(other.queries.frame.rotate(other.velocity))
        belt = self.queries.surface_velocity_of(solid, self.normal)
        self.support_velocity = velocity if belt is ZERO else add(velocity, belt)
        self.belt = belt if self.grounded else ZERO

    def take_off(self, velocity: Vec) -> None:
        """Leave the support, with `velocity` relative to it."""
        keep = self.settings.platform.keep_velocity
        if self.support_velocity != ZERO:
            velocity = self._drop_blocked_carry(velocity)
        self.kept_velocity = scale(self.support_velocity, keep)
        self.velocity, self.inherited = add(velocity, self.kept_velocity), along(self.kept_velocity, self.belt, -keep)
        self.grounded, self.wedged, self.belt, self.stairs = False, False, ZERO, None
        self.support_id, self.support_velocity, self.run, self.custom_collider = NO_SUPPORT, ZERO, ZERO, None

    def _drop_blocked_carry(self, velocity: Vec) -> Vec:
        """A body that a wall holds still on a belt has no speed to keep. Returns its velocity relative to the rest."""
        for contact in self.queries.contacts(self.position, self.collider, TOUCH):
            if abs(contact.normal[2]) < _MAX_WALL_Z and contact.solid.id != self.support_id:
                outward = unit(flat(contact.normal))
                closing = dot(sub(self.velocity_against(contact), self.support_velocity), outward)
                if (blocked := min(closing, dot(velocity, outward))) > 0:
                    self.support_velocity = along(self.support_velocity, outward, blocked)
                    self.belt = along(self.belt, outward, min(blocked, max(0.0, -dot(self.belt, outward))))
                    velocity = along(velocity, outward, -blocked)
        return velocity

    def velocity_against(self, contact: Contact) -> Vec:
        """How fast an obstacle moves at a contact. One that is light, or acts by momentum, can't drive the body."""
        velocity = self.queries.velocity_of(contact.piece, contact.point)
        if (
            contact.piece.solid.mass <= self.heaviest_obstacle
            and dot(sub(velocity, self.support_velocity), contact.normal) > 0
        ):
            return self.support_velocity
        return velocity

    def report_move(self, *, reshaped: bool = False) -> None:
        """Renew the body's entry in the broad phase if it has gone far, rides on something, or was `reshaped`."""
        strayed = dist(self.position, self.indexed_at) > _REINDEX_DISTANCE or self.support_velocity != ZERO
        if (strayed or reshaped) and self.queries.ignore:
            self.indexed_at = self.position
            self.queries.world.index.crowd.moved.add(self.queries.ignore)

    def remaining_move(self, move: Vec) -> Vec:
        """A move within the `move_limits`, less the part that a moving solid has already pushed the body through."""
        if self.move_limits:
            move = nearest_free(move, self.move_limits) or ZERO
        if self.pushed is ZERO:
            return move
        way = unit(self.pushed)
        done = max(0.0, min(length(self.pushed), dot(move, way)))
        self.pushed = along(self.pushed, way, -done)
        return along(move, way, -done)


class BodyShape:
    """A body's capsule, as the shape that other characters collide with."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self._pose, self._posed_for = body.queries.frame, (ZERO, _NO_COLLIDER, body.queries.frame)

    @property
    def extent(self) -> Vec:
        body = self.body
        low, high, _ = body.crouching if body.crouched else body.standing
        return (low, low, (low + high) / 2)

    def piece(self, pose: Pose, index: int) -> Piece:
        low, high, _ = self.body.capsule
        return (UprightCapsulePiece if pose.z == Z else CapsulePiece)(pose, low, (high - low) / 2)

    def locate(self) -> tuple[Vec, float]:
        """A sphere in the home cell that holds the capsule until the body's entry is next renewed."""
        body, world = self.body, self.body.queries.world
        low, high, _ = body.standing
        centre = body.queries.frame.rotate(along(body.indexed_at, Z, (low + high) / 2))
        if world.period != ZERO:
            centre = add(centre, world.shift_home(centre))
        carried = 2 * length(body.support_velocity) * world.dt
        return centre, (low + high) / 2 + _REINDEX_DISTANCE + _UNREPORTED_MOVE + carried

    def pose_at(self, time: float) -> Pose:
        """Others see a rider where its platform takes it, whichever of them is stepped first."""
        body, frame = self.body, self.body.queries.frame
        low, high, _ = capsule = body.crouching if body.crouched else body.standing
        if (placed := (body.position, capsule, frame)) != self._posed_for:
            centre = along(body.position, Z, (low + high) / 2)
            self._pose, self._posed_for = Pose(frame.rotate(centre), frame.x, frame.y, frame.z), placed
        support = body.queries.world.solids.get(body.support_id)
        if support and support.moves and not isinstance(support.shape, BodyShape):
            home = sub(self._pose.origin, body.support_offset)
            return self._pose.moved(sub(support.carried(home, body.time, time), home))
        return self._pose
