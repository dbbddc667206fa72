"""The motor's public interface: all that a mode or an action can do with the body."""

from __future__ import annotations

from math import hypot

from ..collision.queries import SKIN, SLOP, Collider, Contact, distinct
from ..collision.solid import Solid
from ..collision.water import Water
from ..geometry.pose import Pose
from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, Z, add, along, capped, dot, flat, length, scale, sub, unit
from .airborne import AirMove, clip_kept_velocity, fall, is_riser, mount_step, move_through_air
from .body import NO_SUPPORT, Body
from .depenetrate import escape
from .footing import Footing, footing_under, open_ground
from .ground import along_ground, cross_open_floor, move_along_ground, on_surface, stand_on, take_strides, walls_within
from .ride import turned_between
from .slide import slide

_UPWARD = 1e-9  # An upward speed that is smaller than this is rounding, and no reason to leave the ground.


class Motor:
    """Moves one character's body. Each `Character` has one, which its modes and actions are given.

    Positions and vectors here are in the character's own frame, whose Z is its up, so a mode works with any up.
    While up is +Z, they are the world's coordinates. The body is `grounded`, or it holds on to something, or it is
    in the air. It is carried by what it stands on or holds, and by nothing else.
    """

    SKIN = SKIN
    """The gap that the body keeps from everything. The radius of each of its colliders includes it."""
    SLOP = SLOP
    """An overlap that is smaller than this is ignored."""

    def __init__(self, body: Body) -> None:
        self._body, self._queries = body, body.queries
        self.world = body.queries.world

    # The body.

    @property
    def frame(self) -> Pose:
        """`frame.rotate` takes a position or a vector into the world's coordinates, and `frame.unrotate` back."""
        return self._queries.frame

    @property
    def position(self) -> Vec:
        """The feet. Setting it checks nothing, so first make sure that the body `fits` there."""
        return self._body.position

    @position.setter
    def position(self, position: Vec) -> None:
        self._body.position = position
        self._body.report_move()

    @property
    def velocity(self) -> Vec:
        """The velocity through the world. Setting one that leads up and away from the ground takes off."""
        return self._body.velocity

    @velocity.setter
    def velocity(self, velocity: Vec) -> None:
        body = self._body
        if body.grounded:
            own = sub(velocity, body.support_velocity)
            if own[2] > _UPWARD and dot(own, body.normal) > _UPWARD:
                body.take_off(own)
            else:
                way = on_surface(body.normal, unit(flat(own)))
                body.run = scale(unit(flat(own)), max(length(flat(own)), dot(own, way)))
                velocity = add(along_ground(body, body.run), body.support_velocity)
        body.velocity = velocity

    @property
    def ground_velocity(self) -> Vec:
        """On the ground, and relative to it: a horizontal vector that is as long as the speed along the surface."""
        return self._body.run

    @ground_velocity.setter
    def ground_velocity(self, velocity: Vec) -> None:
        self._body.run = velocity

    @property
    def own_velocity(self) -> Vec:
        """The horizontal velocity relative to the ground, or in the air relative to the platform that was last left."""
        body = self._body
        return body.run if body.grounded else flat(sub(body.velocity, body.kept_velocity))

    @property
    def facing(self) -> float:
        return self._body.facing

    @facing.setter
    def facing(self, heading: float) -> None:
        self._body.facing = heading

    @property
    def crouched(self) -> bool:
        """Setting it checks nothing, so first make sure that the `standing` capsule `fits`."""
        return self._body.crouched

    @crouched.setter
    def crouched(self, crouched: bool) -> None:
        self._body.crouched = crouched

    @property
    def standing(self) -> Collider:
        return self._body.standing

    @property
    def crouching(self) -> Collider:
        return self._body.crouching

    @property
    def capsule(self) -> Collider:
        """The `crouching` capsule if the body is crouched, and otherwise the `standing` one."""
        return self._body.capsule

    @property
    def collider(self) -> Collider:
        """What collides: the capsule, unless a mode has set another. That lasts until `take_off` or `stand_on`."""
        return self._body.collider

    @collider.setter
    def collider(self, collider: Collider) -> None:
        self._body.custom_collider = collider

    @property
    def min_ground_normal_z(self) -> float:
        """A surface is within the slope limit if its normal has at least this Z."""
        return self._body.min_ground_normal_z

    # What supports it.

    @property
    def grounded(self) -> bool:
        return self._body.grounded

    @property
    def supported(self) -> bool:
        """Whether the body stands on something or holds on to something."""
        return self._body.support_id != NO_SUPPORT

    @property
    def support(self) -> Solid | None:
        return self.world.solids.get(self._body.support_id)

    @property
    def friction(self) -> float:
        """That of the support, or else 1."""
        support = self.world.solids.get(self._body.support_id)
        return support.friction if support else 1.0

    @property
    def support_normal(self) -> Vec:
        """The normal of what the body stands on, holds or slides down, or else of the last such thing."""
        return self._body.normal

    @property
    def slope_normal(self) -> Vec:
        """Like `support_normal`, but on a flight of stairs it is that of the ramp through their edges."""
        body = self._body
        return body.stairs.normal if body.stairs and body.stairs.normal[2] < 1 else body.normal

    @property
    def support_velocity(self) -> Vec:
        return self._body.support_velocity

    @property
    def kept_velocity(self) -> Vec:
        """In the air: the part of the velocity that was kept from the last support. Walls take from it too."""
        return self._body.kept_velocity

    @kept_velocity.setter
    def kept_velocity(self, velocity: Vec) -> None:
        self._body.kept_velocity = velocity

    @property
    def walls(self) -> tuple[Vec, ...]:
        """The horizontal normals of the walls that were in the way of the last move."""
        return self._body.walls

    def turned_with_support(self, way: Vec) -> Vec:
        """A direction, turned as the support has turned in this tick."""
        for before, after in self._body.support_turns:
            way = turned_between(self._body, before, after, way)
        return way

    # What set it flying.

    @property
    def jump_speed(self) -> float:
        """What is left of a variable jump's own upward speed."""
        return self._body.jump_speed

    @jump_speed.setter
    def jump_speed(self, speed: float) -> None:
        self._body.jump_speed = speed

    @property
    def launched(self) -> bool:
        """Whether the body flies from `Character.launch`, so that nothing but the player should bend its arc."""
        return self._body.launched

    @property
    def rebounding(self) -> bool:
        """Whether the body is on its way up from a bouncy floor."""
        return self._body.rebounding

    def cut_jump(self, share: float) -> None:
        """Leave this share of the `jump_speed`. It never takes from a lift's speed, or a launch pad's."""
        body = self._body
        own = min(body.jump_speed, max(0.0, body.velocity[2] - body.kept_velocity[2]))
        body.velocity, body.jump_speed = along(body.velocity, Z, -own * (1 - share)), 0.0

    def end_flight(self) -> None:
        """Forget the jump, the bounce or the launch. The velocity stays."""
        self._body.end_flight()

    def fall(self, seconds: float, hang: float = 1.0) -> tuple[float, float]:
        """Apply gravity and the wind's lift: returns the height to gain, and the upward speed at the end of that.

        It doesn't move the body. Call it once in a tick. `hang` is as in `Flight.advance`.
        """
        return fall(self._body, seconds, hang)

    # Moving it.

    def move_and_slide(self, move: Vec) -> list[Contact]:
        """Move in any direction, sliding along all that is in the way. Returns what was hit.

        The velocity loses whatever goes into those things. A body on the ground leaves it, and nothing is landed on.
        """
        body, hits = self._body, []
        self._leave_ground()

        def note(position: Vec, rest: Vec, contact: Contact) -> Vec:
            hits.append(contact)
            return rest

        body.position = slide(body, body.position, move, note)[0]
        body.hits += tuple(hits)
        limits = [(hit.normal, dot(hit.normal, body.velocity_against(hit))) for hit in hits]
        body.velocity = nearest_free(body.velocity, limits) or ZERO
        clip_kept_velocity(body, limits)
        return hits

    def move_through_air(self, move: Vec, *, add_wind: bool = True) -> AirMove:
        """Like `move_and_slide`, but the body lands or bounces on ground, and gains no height from a steep slope.

        Set `velocity` first, to what it is at the end of the move. A tick's wind is added to both, unless the mode has
        done that itself.
        """
        body = self._body
        self._leave_ground()
        if add_wind and body.wind is not ZERO:
            body.velocity, move = along(body.velocity, body.wind, body.dt), along(move, body.wind, body.dt**2 / 2)
        return move_through_air(body, move)

    def mount_step(self, move: Vec) -> None:
        """Off the ground, before a horizontal move: rise over a lip in its way that is within a step of the feet."""
        mount_step(self._body, move)

    def _leave_ground(self) -> None:
        body = self._body
        if body.grounded:
            body.take_off(along_ground(body, body.run))

    def move_along_ground(self, velocity: Vec, wish: Vec = ZERO) -> None:
        """Go for one tick at this ground velocity, over steps and along walls. Where the ground ends, take off.

        Set `ground_velocity` first, to what it is at the end of the move; walls take from it. With a `wish`, the
        direction that the player pushes, a body that has almost stopped is never deflected against that.
        """
        if not self._body.grounded:
            raise RuntimeError("move_along_ground needs a body that is grounded")
        move_along_ground(self._body, velocity, self._body.dt, wish)

    def run_at(self, mean: Vec, final: Vec, wish: Vec = ZERO) -> Vec:
        """`move_along_ground` at a mean velocity, and end at a final one, both within `move.max_speed`.

        Returns the final velocity as it was before any wall took from it.
        """
        body = self._body
        if not body.grounded:
            raise RuntimeError("run_at needs a body that is grounded")
        spare = body.settings.move.max_speed - hypot(*body.support_velocity)
        if hypot(*mean) > spare or hypot(*final) > spare:
            # A platform may be faster than the cap on speed, but running on it then adds nothing.
            carry = flat(body.support_velocity)
            most = max(body.settings.move.max_speed, length(carry))
            mean, final = (sub(capped(add(velocity, carry), most), carry) for velocity in (mean, final))
        body.run = final
        if not cross_open_floor(body, mean, body.dt):
            take_strides(body, mean, body.dt, wish)
        return final

    def take_off(self, velocity: Vec) -> None:
        """Leave the support, with this velocity relative to it."""
        self._body.take_off(velocity)

    def jump(self, speed: float, velocity: Vec | None = None, *, variable: bool = False) -> None:
        """Take off upward at `speed`. The body keeps its horizontal velocity, unless it is given another.

        Both are relative to the support, or in the air to the last one. A body that already rises faster goes on doing
        so. A `variable` jump can be cut short.
        """
        body = self._body
        if self.supported:
            x, y, z = along_ground(body, body.run) if velocity is None else velocity
            # Running up a slope already lifts the body, and would otherwise swallow the jump.
            body.take_off((x, y, max(speed, z + speed / 2)))
        else:
            x, y, z = body.velocity if velocity is None else add(velocity, body.kept_velocity)
            rising, wanted = max(z, body.velocity[2]), speed + body.kept_velocity[2]
            body.velocity = (x, y, max(rising, wanted))
            if rising > wanted:
                return
        body.end_flight()
        body.jump_speed = speed if variable else 0.0

    def push(self, impulse: Vec) -> None:
        """Add to the velocity. An impulse that leads up and away from the ground takes off."""
        body = self._body
        if not body.grounded:
            body.velocity = add(body.velocity, impulse)
            if impulse[2] > _UPWARD:  # A launch is measured against the world, and not against a lift left earlier.
                body.kept_velocity = flat(body.kept_velocity)
        elif impulse[2] > _UPWARD and dot(impulse, body.normal) > 0:
            body.take_off(add(along_ground(body, body.run), impulse))
        else:
            body.run = add(body.run, flat(impulse))

    def stand_on(self, footing: Footing, position: Vec | None = None) -> None:
        """Come to rest on a footing that was found under the feet, or at another position over it."""
        body = self._body
        body.run = ZERO
        stand_on(body, position or (body.position[0], body.position[1], footing.height), footing)

    def hold(self, held: Contact | Footing, normal: Vec) -> None:
        """Hang from a solid, which then carries the body. `normal` becomes the `support_normal`, and turns with it."""
        body = self._body
        body.grounded, body.wedged, body.run, body.walls, body.normal = False, False, ZERO, (), normal
        body.stairs = None
        body.attach(held.piece, held.point)

    def escape(self) -> bool:
        """Let go of everything, and go to the nearest place where the capsule fits. False if there is none."""
        return escape(self._body)

    # Asking what is round it. None of these moves the body.

    def contacts(self, position: Vec, collider: Collider, within: float) -> list[Contact]:
        """All that is this near to a collider, nearest first."""
        return self._queries.contacts(position, collider, within)

    @staticmethod
    def distinct(contacts: list[Contact]) -> list[Contact]:
        """Leave out contacts that lie behind a nearer one's plane, as the edge of the next tile or triangle does."""
        return distinct(contacts)

    def fits(self, position: Vec, collider: Collider) -> bool:
        """Whether a collider at a position overlaps nothing."""
        return self._queries.fits(position, collider)

    def sweep(self, position: Vec, move: Vec, collider: Collider) -> tuple[float, Contact] | None:
        """The share of a move that a collider can make, and what it then hits. None if nothing is in the way."""
        return self._queries.sweep(position, move, collider)

    def ray(self, start: Vec, move: Vec) -> tuple[float, Contact] | None:
        """Like `sweep`, for a line."""
        return self._queries.ray(start, move)

    def water_at(self, point: Vec) -> Water | None:
        """The water at a point: its `depth` under the surface, its `velocity` and its `solid`."""
        frame = self._queries.frame
        water = self.world.water_at(frame.rotate(point), frame.z)
        return water and water._replace(velocity=frame.unrotate(water.velocity))

    def neighbours(self, within: float) -> list[Contact]:
        """The body's contacts with solids that have `ease_past`, up to about half a body's height away."""
        if not self._queries.movers:
            return []
        (x, y, z), (low, high, radius), found = self._body.position, self._body.capsule, []
        for piece in self._queries.pieces:
            if piece.solid.ease_past:
                distance, normal, point = piece.closest(x, y, z + low, z + high)
                if distance < radius + within:
                    found.append(Contact(distance - radius, normal, point, piece))
        return found

    def is_riser(self, wall: Contact) -> bool:
        """Whether a wall is only the front of a step: it has ground before it, and ends within a step of that."""
        return is_riser(self._body, wall)

    def pushed_out(self, position: Vec, collider: Collider, within: float) -> Vec | None:
        """The nearest position at which a collider overlaps nothing, if there is one this near."""
        return self._queries.pushed_out(position, collider, within)

    def footing_at(self, x: float, y: float, top: float, bottom: float) -> Footing | None:
        """The highest footing for feet between two heights. The edge of a step counts."""
        return footing_under(self._body, x, y, top, bottom, walking=False)

    def ground_at(self, x: float, y: float, top: float, bottom: float) -> Footing | None:
        """The highest walkable surface for feet between two heights, whatever walls are in the way."""
        return open_ground(self._body, x, y, top, bottom)

    def walls_within(self, distance: float) -> list[Vec]:
        """On the ground: the horizontal normals of what is this near, and can't be walked on or stepped onto."""
        return walls_within(self._body, distance)

    def velocity_at(self, contact: Contact) -> Vec:
        """How fast the solid moves at a contact."""
        return self._queries.velocity_of(contact.piece, contact.point)
