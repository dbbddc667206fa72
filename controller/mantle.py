"""Pulling up from a wall onto its top."""

from __future__ import annotations

from itertools import pairwise
from math import dist

from .body import Body
from .footing import Footing, footing_under, open_ground
from .grip import can_unfold
from .ground import stand_on
from .ride import escape
from .slide import slide
from .state import CLIMB, MANTLE, Event
from .surroundings import Collider
from .vec import ZERO, Vec, add, along, flat, scale, sub, unit

_ARM = 1.5  # how high over the chest a ledge can be reached, in body radii
_SLIM = 0.8  # The sphere shrinks to this, so that the way over the edge can cut the corner.
_RETRY_TIME = 0.3


def begin_mantle(body: Body) -> bool:
    """Start, if there is a top in reach where the standing body fits, with a clear way to it."""
    state, near = body.state, body.near
    chest = body.settings.climb.center_height
    forward = scale(unit(flat(state.normal)), -1)
    slim = Collider(chest, chest, min(state.grip_radius, body.radius) * _SLIM)
    for onto in (body.radius, 0.2 * body.radius):  # the second is for the top of a thin wall
        x, y, z = along(state.position, forward, state.grip_radius + onto)
        top = open_ground(body, x, y, z + chest + _ARM * body.radius, z + 0.05)
        if top is None or not can_unfold(body, (x, y, top.height), body.standing):
            continue
        way = sub((x, y, top.height), state.position)
        points = [add(state.position, _part_of(way, i / 5)) for i in range(6)]
        if any(near.sweep(a, sub(b, a), slim) for a, b in pairwise(points)):
            continue
        state.mode, state.mantle_way, state.mantle_done, state.grip_radius = MANTLE, way, 0.0, slim.radius
        state.run = ZERO
        body.attach(top.piece, top.point)
        body.events.append(Event.MANTLE)
        return True
    return False


def _part_of(way: Vec, done: float) -> Vec:
    """Up first and forward last, starting and ending gently."""
    up, forward = min(1.0, done / 0.8), max(0.0, (done - 0.35) / 0.65)
    forward = forward * forward * (3 - 2 * forward)
    return (way[0] * forward, way[1] * forward, way[2] * up * up * (3 - 2 * up))


def mantle(body: Body) -> None:
    state = body.state
    start, done = state.position, state.mantle_done
    state.mantle_done = min(1.0, done + body.dt / body.settings.climb.mantle_time)
    move = sub(_part_of(state.mantle_way, state.mantle_done), _part_of(state.mantle_way, done))
    state.position = slide(body, move)[0]
    state.velocity = along(state.carry, sub(state.position, start), 1 / body.dt)
    if dist(state.position, add(start, move)) > 0.05:
        _give_up(body)
    elif state.mantle_done == 1:
        if top := _top_underfoot(body):
            stand_on(body, (state.position[0], state.position[1], top.height), top)
        else:
            _give_up(body)


def _give_up(body: Body) -> None:
    """Something came in the way. Back at its full size, the sphere holds on, or makes room and lets go."""
    state = body.state
    state.mode, state.grip_radius, state.grab_wait = CLIMB, state.grip_radius / _SLIM, _RETRY_TIME
    if free := body.near.pushed_out(state.position, body.collider, body.radius):
        state.position = free
    else:
        escape(body)


def _top_underfoot(body: Body) -> Footing | None:
    x, y, z = body.state.position
    top = footing_under(body, x, y, z + 0.1, z - 0.1, walking=False)
    return top if top and can_unfold(body, (x, y, top.height), body.standing) else None
