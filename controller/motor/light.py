"""Keeping a game's light rigid bodies from shoving, crushing or carrying off the body."""

from __future__ import annotations

from ..collision.queries import SLOP
from ..collision.solid import Solid
from ..vec import ZERO, flat, length, sub, unit
from .body import Body
from .ground import MAX_WALL_LEAN

_QUICKEST_FOOTING = 2.0  # Something small and light that rolls or slides faster than this is no ground to stand on.


def light_solids(body: Body) -> list[Solid]:
    """Those that are near, and that don't bear the body. Leave them out of the ride."""
    light = [solid for solid, _ in body.queries.movers if solid.mass <= body.mass]
    support = next((solid for solid in light if solid.id == body.support_id), None)
    if support and body.grounded and _rolls_away(body, support):
        body.support_velocity = ZERO
        body.take_off(body.run)
    return [solid for solid in light if solid.id != body.support_id]


def left_out_of_the_move(body: Body, light: list[Solid]) -> list[Solid]:
    """After the ride: the light solids that overlap the body, or that would roll it away if it stepped on them.

    Bullet will take them on their way. Until then, they only keep the body from going further into them.
    """
    inside = [c for c in body.queries.contacts(body.position, body.collider, -SLOP / 2) if c.solid in light]
    blocking = [contact for contact in inside if not body.grounded or contact.normal[2] > MAX_WALL_LEAN]
    body.hits += tuple(blocking)
    # One that is under the feet must not hold the body up either.
    normals = [unit(flat(c.normal)) if body.grounded or _rolls_away(body, c.solid) else c.normal for c in blocking]
    body.move_limits = [(normal, 0.0) for normal in normals]
    return [contact.solid for contact in inside] + [solid for solid in light if _rolls_away(body, solid)]


def _rolls_away(body: Body, solid: Solid) -> bool:
    if max(solid.shape.extent) > body.radius:
        return False
    world, frame = body.queries.world, body.queries.frame
    move = frame.unrotate(sub(solid.pose_at(world.now).origin, solid.pose_at(world.now - world.dt).origin))
    low = frame.unrotate(solid.pose_at(world.now).origin)[2] < body.position[2] + body.step_height
    return low and length(flat(move)) > _QUICKEST_FOOTING * world.dt
