"""A character's own rigid body in a game's `BulletWorld`.

The controller still decides where the character goes. After each tick the rigid body is put there, with the
character's velocity, and Bullet's solver works out what that does to everything else. Weight and pushing are given
to it as its gravity, so they are limited forces, and joints and stacks react to them as they should.
"""

from __future__ import annotations

from collections import deque
from math import dist, inf
from sys import float_info

from panda3d.bullet import BulletCapsuleShape, BulletRigidBodyNode, Z_up
from panda3d.core import LVector3f

from ..collision.broadphase import HOSTED
from ..collision.hosting.host import Host
from ..collision.probes import transform_of
from ..collision.queries import Collider, Contact
from ..collision.solid import Solid
from ..vec import ZERO, Vec, Z, along, cross, dot, flat, lerp, scale, sub, unit, vec
from .body import Body

_AT_REST = 1e-3  # A character that moves back more slowly than this isn't being driven back.
_BULLETS_REACH = 0.02  # Bullet's solver acts on two bodies from this far apart, so a hit is taken from here.
_SLOWEST_HIT = 0.05  # A body that comes on more slowly than this only leans on the character.
_FORCE_PER_KILOGRAM = 8.0  # The default pushing force, in newtons for each kilogram of the character.


class Mass:
    """Keeps the rigid body in step with the character, and shares momentum with what the character runs into."""

    def __init__(self, body: Body, solid: Solid, host: Host, kilograms: float) -> None:
        self._body, self._solid, self._host, self._kilograms = body, solid, host, kilograms
        self.push_force = _FORCE_PER_KILOGRAM * kilograms
        self.node = node = BulletRigidBodyNode("character")
        self._capsule: Collider | None = None
        self._start = ZERO
        self._travelled = deque([ZERO], 2)  # The velocity at which the character really went in the last ticks.
        body.mass, body.heaviest_obstacle = kilograms, float_info.max
        self.place()
        node.set_mass(kilograms)
        node.set_angular_factor(LVector3f(0))
        node.set_friction(0.0)  # Otherwise a walker would drag along whatever it walked on.
        node.set_deactivation_enabled(False)
        node.set_into_collide_mask(host.mask)
        host.attach(solid, node)
        self.place()  # Attaching gave it the world's gravity.

    def take_hits(self) -> dict[Solid, Vec]:
        """Call it before the ride. Returns the impulse from each dynamic body that runs into the character.

        The collision is inelastic. The bodies get their part of it here, and the character's is left to the caller.
        """
        body, frame = self._body, self._body.queries.frame
        self._start, body.unclipped_velocity = body.position, body.velocity
        self._ignore_refused()
        if not self._solid.enabled or all(solid.mass == inf for solid, _ in body.queries.movers):
            return {}
        for solid in self._host.passing.get(self._solid, ()):
            if solid.mass < inf and solid.id != body.support_id:
                self._stop_short(solid)
        impulses, velocity, met = {}, body.velocity, set()
        for contact in body.queries.contacts(body.position, body.collider, _BULLETS_REACH):
            solid, node, normal = contact.solid, contact.solid.owner, contact.normal
            if solid.mass == inf or node in met or not isinstance(node, BulletRigidBodyNode):
                continue
            met.add(node)
            node.set_active(True)  # One that is pinned to a wall would otherwise sleep there once the character left.
            # What the character adds by running into it is dealt with where the move is stopped.
            own = max(
                dot(velocity, normal), dot(body.support_velocity if body.grounded else body.kept_velocity, normal)
            )
            closing = dot(frame.unrotate(vec(node.get_linear_velocity())), normal) - own
            if closing > _SLOWEST_HIT and solid.id != body.support_id:
                impulses[solid] = impulse = scale(normal, closing / (1 / solid.mass + 1 / self._kilograms))
                velocity = along(velocity, impulse, 1 / self._kilograms)
                node.apply_central_impulse(-LVector3f(*frame.rotate(impulse)))
        return impulses

    def _stop_short(self, solid: Solid) -> None:
        """Put a dynamic body that has flown through the character's axis back to where it first touched."""
        body, queries, node = self._body, self._body.queries, solid.owner
        assert isinstance(node, BulletRigidBodyNode)
        start, end = body.time - body.dt, body.time
        speed = dist(solid.pose_at(start).origin, solid.pose_at(end).origin) / body.dt
        time, touch = start, None
        while speed and time < end:
            queries.refresh(time)
            touch = self._contact_with(solid, body.radius)
            if touch and touch.gap < _BULLETS_REACH / 2:
                break
            time, touch = time + (touch.gap if touch else body.radius) / speed, None
        queries.refresh(end)
        way = queries.frame.unrotate(vec(node.get_linear_velocity()))
        if touch and dot(way, touch.normal) > _SLOWEST_HIT:
            last = self._contact_with(solid, _BULLETS_REACH)
            if not last or dot(way, last.normal) <= _SLOWEST_HIT or last.gap < -body.radius:
                self._host.body_of(node).tracker.stop_at(time)
                queries.refresh(end)

    def _contact_with(self, solid: Solid, within: float) -> Contact | None:
        contacts = self._body.queries.contacts(self._body.position, self._body.collider, within)
        return next((contact for contact in contacts if contact.solid is solid), None)

    def _ignore_refused(self) -> None:
        """Keep the rigid body from touching what the character passes through."""
        queries = self._body.queries
        refused = [*(queries.refused if queries.filter else ()), *(s for s, _ in queries.movers if not s.enabled)]
        nodes = {solid.owner for solid in refused if isinstance(solid.owner, BulletRigidBodyNode)}
        if nodes:
            nodes -= {solid.owner for solid, _ in queries.movers if solid.enabled and solid.id <= HOSTED}
        self._host.ignore(self._solid, nodes)

    def after_tick(self, wish: Vec) -> None:
        """Put the rigid body in place, with the character's momentum, push and weight for Bullet to pass on."""
        body = self._body
        velocity, acceleration = body.velocity, ZERO
        loose = [contact for contact in body.hits if contact.solid.mass < inf and contact.solid.id != body.support_id]
        if loose:
            velocity = self._collide_with(loose[0])
            if body.grounded and any(dot(wish, contact.normal) < 0 for contact in loose):
                acceleration = scale(wish, self.push_force / self._kilograms)
        support = body.queries.world.solids.get(body.support_id)
        if support and support.mass < inf:
            velocity = along(velocity, body.normal, -body.impact)
            acceleration = along(acceleration, Z, -self._host.bullet.get_gravity().length())
        self._travelled.append(scale(sub(body.position, self._start), 1 / body.dt))
        self.place(velocity, acceleration)

    def _collide_with(self, contact: Contact) -> Vec:
        """Give the character what an inelastic collision leaves of its speed. Returns its rigid body's velocity."""
        body, share = self._body, self._kilograms / (self._kilograms + contact.solid.mass)
        if not body.grounded:
            body.velocity = lerp(body.velocity, body.unclipped_velocity, share)
            return body.unclipped_velocity
        # Bullet may have handled the collision already. And a walker who is getting nowhere has no momentum.
        normal, felt = unit(flat(contact.normal)), body.queries.frame.unrotate(vec(self.node.get_linear_velocity()))
        travelled = max(-dot(velocity, normal) for velocity in self._travelled)
        approach = min(-dot(body.unclipped_velocity, normal), -dot(felt, normal), travelled)
        now = -dot(body.velocity, normal)
        if now < -_AT_REST:  # The other body is driving the character back.
            return body.velocity
        giving_way = max(0.0, min(now, -dot(body.velocity_against(contact), normal)))
        shared = giving_way + max(0.0, approach - giving_way) * share
        hitting = along(body.velocity, normal, now - max(approach, giving_way))
        body.velocity = along(body.velocity, normal, now - shared)
        body.run = along(body.run, normal, now - shared)
        return hitting

    def place(self, velocity: Vec | None = None, acceleration: Vec = ZERO) -> None:
        """Give the rigid body the character's capsule and pose, and by default its velocity."""
        body, node, frame = self._body, self.node, self._body.queries.frame
        low, high, radius = capsule = body.capsule
        if capsule != self._capsule:
            self._capsule, old = capsule, node.get_shapes()
            for shape in old:
                node.remove_shape(shape)
            node.add_shape(BulletCapsuleShape(radius, high - low, Z_up))  # With the skin, as the body has it.
        middle = frame.rotate(along(body.position, Z, (low + high) / 2))
        node.set_transform(transform_of(frame._replace(origin=middle, x=cross(frame.y, frame.z))))  # Never mirrored.
        node.set_linear_velocity(LVector3f(*frame.rotate(velocity or body.velocity)))
        node.set_gravity(LVector3f(*frame.rotate(acceleration)))
