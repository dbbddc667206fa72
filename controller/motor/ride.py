"""What the world does to the body before it moves itself: carrying it, pushing it aside, or crushing it."""

from __future__ import annotations

from math import ceil, dist

from ..collision.broadphase import HOSTED
from ..collision.solid import Solid
from ..geometry.pose import Pose
from ..vec import ZERO, Vec, Z, add, along, direction, heading_of, scale, sub, wrap_angle
from .body import Body, BodyShape
from .depenetrate import depenetrate, escape, shove_others
from .slide import slide

_LONGEST_SUBSTEP = 0.6  # In collider radii. A solid that came further at once could get past the body's axis.
_MAX_SUBSTEPS = 64  # This bounds the cost of a tick beside an absurdly fast solid.
_MIN_GROUND_Z = 0.01  # Slopes are worked out by dividing by a normal's Z, so the ground's must stay above 0.


def ride(body: Body) -> bool:
    """Bring the moving solids from the last tick to this one. Returns False if the body is crushed.

    Fast ones move in several substeps, so that none can pass through the body between two looks.
    """
    queries, world = body.queries, body.queries.world
    support = world.solids.get(body.support_id)
    if support and not support.moves and (support.surface_velocity != ZERO or body.support_velocity != ZERO):
        _ride_surface(body, support, ZERO, world.dt)
    if not ((support and support.moves) or (queries.movers and _anything_moves(body))):
        return body.grounded or depenetrate(body) or escape(body)

    start, facing = world.now - world.dt, body.facing
    longest = _LONGEST_SUBSTEP * body.collider.radius
    count = min(_MAX_SUBSTEPS, ceil(_furthest_relative_move(body, support) / longest)) or 1
    for done in range(1, count + 1):
        before, now = start + world.dt * (done - 1) / count, world.now - world.dt * (count - done) / count
        if count > 1:
            queries.refresh(now)
        support = world.solids.get(body.support_id)
        if support and support.moves:
            velocity = scale(_carry(body, support, before, now), count / world.dt)
            _ride_surface(body, support, queries.steady_velocity_of(support, body.position) or velocity, now - before)
        if not (depenetrate(body) or shove_others(body, [])):
            queries.refresh(world.now)
            return not _is_squeezed(body) and escape(body)
    body.turned = wrap_angle(body.facing - facing)
    if not body.settings.platform.turn_body and body.custom_collider is None:
        body.facing = facing
    return True


def _anything_moves(body: Body) -> bool:
    """Most doors and lifts that are near are at rest. A game's own body may have been put somewhere with no motion."""
    before, now = body.queries.world.before, body.time
    return any(solid.id <= HOSTED or solid.pose_at(before) != solid.pose_at(now) for solid, _ in body.queries.movers)


def _ride_surface(body: Body, support: Solid, velocity: Vec, seconds: float) -> None:
    """A belt on a wall carries a climber here. On the ground the strides do it, so that steps and edges count."""
    body.update_support_velocity(support, velocity)
    if not body.grounded and support.surface_velocity != ZERO:
        body.position = slide(body, body.position, scale(sub(body.support_velocity, velocity), seconds))[0]


def _furthest_relative_move(body: Body, support: Solid | None) -> float:
    """The furthest that the body moves in this tick, as seen from anything that is near enough to meet it."""
    queries, world = body.queries, body.queries.world
    start, end = world.now - world.dt, world.now
    if len(queries.movers) == 1 and support is queries.movers[0][0] and support.pose_at(start) is support.pose_at(end):
        return 0.0  # It stands on a game's own floor, with nothing else near.
    low, high, radius = body.collider
    first = along(body.position, Z, (low + high) / 2)
    last = queries.carried(support, body.support_offset, first, start, end) if support else first
    furthest = dist(first, last)
    first, last = queries.frame.rotate(first), queries.frame.rotate(last)
    for solid, offset in queries.movers:
        if solid in queries.left_out:
            continue
        before, after = solid.pose_at(start).unapply(sub(first, offset)), solid.pose_at(end).unapply(sub(last, offset))
        moved = dist(before, after)
        reach = moved + radius + (high - low) / 2
        if moved > furthest and all(abs(k) < half + reach for k, half in zip(after, solid.shape.extent, strict=True)):
            furthest = moved
    return furthest


def _carry(body: Body, support: Solid, start: float, end: float) -> Vec:
    """Follow the change of the support's pose. Following its velocity would spiral off a turntable."""
    queries, before, after = body.queries, support.pose_at(start), support.pose_at(end)
    if before is after:
        return ZERO
    x, y, z = body.position
    pivot = (x, y, z + body.collider.low)  # The centre of the sphere that touches the support.
    move = sub(queries.carried(support, body.support_offset, pivot, start, end), pivot)
    body.position = add(body.position, move)
    if not isinstance(support.shape, BodyShape):
        body.carried = add(body.carried, move)
    body.foothold = queries.carried(support, body.support_offset, body.foothold, start, end)
    if before[1:] != after[1:]:
        body.support_turns += ((before, after),)
        normal = turned_between(body, before, after, body.normal)
        if not body.grounded or normal[2] > _MIN_GROUND_Z:
            body.normal = normal
        body.facing = heading_of(turned_between(body, before, after, direction(body.facing)))
    return move


def turned_between(body: Body, before: Pose, after: Pose, way: Vec) -> Vec:
    """A direction in the body's frame, turned as a solid has turned from one pose to another."""
    frame = body.queries.frame
    return frame.unrotate(after.rotate(before.unrotate(frame.rotate(way))))


def _is_squeezed(body: Body) -> bool:
    """Whether a moving solid is among the things that hold the body. If none is, it was only put in a bad place."""
    touching = body.queries.contacts(body.position, body.collider, body.radius)
    return any(body.queries.velocity_of(contact.piece, contact.point) != ZERO for contact in touching)
