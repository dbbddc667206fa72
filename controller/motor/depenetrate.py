"""Getting the body out of whatever overlaps it, however it got there."""

from __future__ import annotations

from itertools import product

from ..collision.queries import SKIN, SLOP, Collider
from ..geometry.solver import nearest_free
from ..vec import ZERO, Vec, Z, add, along, flat, sub, unit, vec
from .body import Body, BodyShape
from .footing import footing_under
from .ground import on_surface, stand_on, wall_limit
from .stride import stride

_KEEP_FOOTING = 0.02  # A body that is pushed further than this off the ground takes off.
# A body that is inside the scenery looks for a free place on this many rings, each this much wider than the last.
_ESCAPE_RINGS, _RING_GROWTH = 16, 1.5
_RINGS_BEFORE_CROUCHING = 2  # Crouching on the spot is better than standing somewhere further off than this.
_DETOUR_RINGS = 5  # A place that it can get to in a straight line is worth this many more rings.
_WAYS_OUT = sorted((unit(vec(way)) for way in product((1, 0, -1), repeat=3) if any(way)), key=lambda way: -way[2])


def depenetrate(body: Body) -> bool:
    """Get out along the ground if the body stands, or else by the shortest way. Returns False if there is none."""
    queries, start = body.queries, body.position
    overlaps = queries.contacts(start, body.collider, -2 * SLOP, most=1)
    if not overlaps:
        return True
    end = stride(body, ZERO) if body.grounded else None
    if end and end.footing:
        stand_on(body, end.position, end.footing)
        body.run = nearest_free(body.run, [wall_limit(body, outward, wall) for outward, wall in end.walls]) or ZERO
        body.pushed = add(body.pushed, flat(sub(end.position, start)))
        return True
    # A long way out of a shallow overlap leads out of the mouth of a closing wedge, and would shoot the body away.
    free = queries.pushed_out(start, body.collider, body.radius - 2 * overlaps[0].gap)
    if free is None or (overlaps[0].gap < -body.radius and _crosses_another_solid(body, free)):
        return queries.fits(start, body.collider) or _shrink(body)
    body.position = free
    body.pushed = add(body.pushed, sub(free, start))
    if body.grounded and not body.wedged:
        x, y, z = free
        if footing := footing_under(body, x, y, z + SKIN, z - _KEEP_FOOTING, walking=False):
            stand_on(body, free, footing)
        else:
            body.take_off(on_surface(body.normal, body.run))
    return True


def _shrink(body: Body) -> bool:
    """A collider that a mode has made wider than the body gives way, down to the body's own radius."""
    if body.custom_collider is None or body.custom_collider.radius <= body.radius:
        return False
    body.custom_collider = body.custom_collider._replace(radius=body.radius)
    return depenetrate(body)


def shove_others(body: Body, behind: list[Body]) -> bool:
    """Depenetrate as if other characters weren't there, and have them make way in turn.

    `behind` are the bodies that are already shoving this one.
    """
    queries, start, behind = body.queries, body.position, [*behind, body]
    others = {
        solid: solid.shape.body
        for solid, _ in queries.movers
        if isinstance(solid.shape, BodyShape) and solid.shape.body not in behind
    }
    if not others:
        return False
    left_out = queries.left_out
    queries.leave_out([*left_out, *others])
    free = depenetrate(body)
    queries.leave_out(left_out)
    for other in others.values():
        other.report_move()
        other.queries.refresh(min(other.time, queries.time))
        free = free and (depenetrate(other) or shove_others(other, behind))
    if not free:
        body.position = start
    return free


def escape(body: Body) -> bool:
    """For a body that was put inside the scenery: go to the nearest free place. Returns False if there is none.

    A place that is a little further off is better than one beyond another solid, such as under the floor.
    """
    queries = body.queries
    body.take_off(ZERO)
    beyond: list[tuple[int, Vec]] = []  # The free places that lie beyond another solid, each with its ring.
    for ring in range(_ESCAPE_RINGS):
        if beyond and ring > beyond[0][0] + _DETOUR_RINGS:
            break
        if ring == _RINGS_BEFORE_CROUCHING and (free := queries.pushed_out(body.position, body.crouching, body.radius)):
            body.position, body.crouched = free, True
            return True
        for way in _WAYS_OUT:
            start = along(body.position, way, body.radius * _RING_GROWTH**ring)
            if free := queries.pushed_out(start, body.capsule, body.radius):
                if not _crosses_another_solid(body, free):
                    body.position = free
                    return True
                beyond.append((ring, free))
    if beyond:
        body.position = min(beyond, key=lambda found: found[1][2] < body.position[2] - body.radius)[1]
    return bool(beyond)


def _crosses_another_solid(body: Body, end: Vec) -> bool:
    """Whether the way of the body's middle meets a solid that the middle isn't already in."""
    queries, collides = body.queries, body.queries.filter
    middle = along(body.position, Z, (body.collider.low + body.collider.high) / 2)
    holding = {contact.solid for contact in queries.contacts(middle, Collider(0.0, 0.0, 0.0), SKIN)}
    queries.filter = lambda solid: solid not in holding and (collides is None or collides(solid))
    queries.refresh(queries.time)
    hit = queries.ray(middle, sub(end, body.position))
    queries.filter = collides
    queries.refresh(queries.time)
    return hit is not None
