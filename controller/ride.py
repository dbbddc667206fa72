"""What the world does to the body before it moves itself: carrying it, pushing it aside, or crushing it."""

from __future__ import annotations

from itertools import product
from math import ceil, dist

from .body import Body, Outline
from .footing import footing_under
from .ground import on_surface, stand_on, wall_limit
from .solid import Solid
from .solver import nearest_free
from .state import GROUND, Event
from .stride import stride
from .surroundings import SKIN, SLOP
from .vec import ZERO, Vec, Z, add, along, direction, flat, heading_of, scale, sub, unit, vec, wrap_angle

_MOST_PARTS = 64
_CLOSE_RINGS = 2
_WAYS_OUT = sorted((unit(vec(way)) for way in product((1, 0, -1), repeat=3) if any(way)), key=lambda way: -way[2])


def ride(body: Body) -> bool:
    """Bring the moving solids from the last tick to this one. Returns False if the body is crushed.

    Fast ones move in several parts, so that none can pass through the body between two looks.
    """
    state, near, world = body.state, body.near, body.near.world
    start = world.time - world.dt
    anchor = world.solids.get(state.anchor)
    if not (near.movers or (anchor and anchor.moves)):
        return state.mode is GROUND or _make_way(body) or escape(body)

    parts = min(_MOST_PARTS, ceil(_closing(body, anchor) / (0.6 * body.collider.radius))) or 1
    facing = state.facing
    for part in range(1, parts + 1):
        before, now = start + world.dt * (part - 1) / parts, world.time - world.dt * (parts - part) / parts
        if parts > 1:
            near.refresh(now)
        anchor = world.solids.get(state.anchor)
        if anchor and anchor.moves:
            state.carry = scale(_carry(body, before, now), parts / world.dt)
        if not (_make_way(body) or _shove_others(body, [])):
            near.refresh(world.time)
            return not _is_squeezed(body) and escape(body)
    body.turned = wrap_angle(state.facing - facing)
    if not (body.settings.platform.turn_body or body.climbing):
        state.facing = facing
    return True


def _closing(body: Body, anchor: Solid | None) -> float:
    """The furthest that the body moves in this tick, as seen from anything that is near enough to meet it."""
    near, world = body.near, body.near.world
    start, end = world.time - world.dt, world.time
    low, high, radius = body.collider
    first = along(body.state.position, Z, (low + high) / 2)
    last = near.carried(anchor, body.state.anchor_offset, first, start, end) if anchor else first
    furthest = dist(first, last)
    first, last = near.frame.rotate(first), near.frame.rotate(last)
    for solid, offset in near.movers:
        before, after = solid.pose_at(start).unapply(sub(first, offset)), solid.pose_at(end).unapply(sub(last, offset))
        moved = dist(before, after)
        reach = moved + radius + (high - low) / 2
        if moved > furthest and all(abs(k) < half + reach for k, half in zip(after, solid.shape.extent, strict=True)):
            furthest = moved
    return furthest


def _pivot(body: Body) -> Vec:
    """The centre of the sphere that touches what carries the body."""
    x, y, z = body.state.position
    return (x, y, z + body.collider.low)


def _carry(body: Body, start: float, end: float) -> Vec:
    """Follow the change of the anchor's transform: following its velocity would spiral off a turntable."""
    state, near = body.state, body.near
    solid = near.world.solids[state.anchor]
    before, after = solid.pose_at(start), solid.pose_at(end)
    pivot = _pivot(body)
    move = sub(near.carried(solid, state.anchor_offset, pivot, start, end), pivot)
    state.position = add(state.position, move)
    state.foothold = near.carried(solid, state.anchor_offset, state.foothold, start, end)
    if before[1:] != after[1:]:

        def turned(way: Vec) -> Vec:
            return near.frame.unrotate(after.rotate(before.unrotate(near.frame.rotate(way))))

        normal = turned(state.normal)
        if body.climbing or normal[2] > 0.01:
            state.normal = normal
        state.mantle_way = turned(state.mantle_way)
        state.facing = heading_of(turned(direction(state.facing)))
    return move


def _make_way(body: Body) -> bool:
    """Get out of whatever overlaps the body: along the ground if it stands, or else by the shortest way."""
    state, near = body.state, body.near
    start = state.position
    overlaps = near.contacts(start, body.collider, -2 * SLOP)
    if not overlaps:
        return True
    end = stride(body, ZERO) if state.mode is GROUND else None
    if end and end.footing:
        stand_on(body, end.position, end.footing)
        limits = [wall_limit(body, outward, near.velocity_of(c.piece, c.point)) for outward, c in end.walls]
        state.run = nearest_free(state.run, limits) or ZERO
        body.pushed = add(body.pushed, flat(sub(end.position, start)))
        return True
    # A long way out of a shallow overlap is the mouth of a closing wedge, which would shoot the body away.
    free = near.pushed_out(start, body.collider, body.radius - 2 * overlaps[0].gap)
    if free is None:
        return near.fits(start, body.collider) or _duck(body)
    state.position = free
    body.pushed = add(body.pushed, sub(free, start))
    if state.mode is GROUND and not state.wedged:
        x, y, z = free
        if footing := footing_under(body, x, y, z + SKIN, z - 0.02, walking=False):
            stand_on(body, free, footing)
        else:
            body.take_off(on_surface(state.normal, state.run))
    return True


def _shove_others(body: Body, shoving: list[Body]) -> bool:
    """Make way as if other characters weren't there, and have them make way in turn. `shoving` are those behind."""
    state, near = body.state, body.near
    start, shoving = state.position, [*shoving, body]
    others = {
        solid: solid.shape.body
        for solid, _ in near.movers
        if isinstance(solid.shape, Outline) and solid.shape.body not in shoving
    }
    if not others:
        return False
    near.unseen = list(others)
    near.refresh(near.time)
    free = _make_way(body)
    near.unseen = []
    near.refresh(near.time)
    for other in others.values():
        other.near.refresh(min(other.time, near.time))
        free = free and (_make_way(other) or _shove_others(other, shoving))
    if not free:
        state.position = start
    return free


def _duck(body: Body) -> bool:
    """A climber's sphere gives way down to the body's own radius."""
    state = body.state
    if not body.climbing or state.grip_radius <= body.radius:
        return False
    state.grip_radius = body.radius
    return _make_way(body)


def _is_squeezed(body: Body) -> bool:
    """Whether a moving solid is among the things that hold the body, and not just a bad place to have been put."""
    touching = body.near.contacts(body.state.position, body.collider, body.radius)
    if any(body.near.velocity_of(contact.piece, contact.point) != ZERO for contact in touching):
        body.events.append(Event.CRUSH)
        return True
    return False


def escape(body: Body) -> bool:
    """For a body that was put inside the scenery: go to the nearest free place, or crouch if none is close."""
    state, near = body.state, body.near
    body.take_off(ZERO)
    for ring in range(16):
        if ring == _CLOSE_RINGS and (free := near.pushed_out(state.position, body.crouching, body.radius)):
            state.position, state.crouched = free, True
            return True
        for way in _WAYS_OUT:
            if free := near.pushed_out(along(state.position, way, body.radius * 1.5**ring), body.capsule, body.radius):
                state.position = free
                return True
    body.events.append(Event.CRUSH)
    return False
