"""A tick on the ground: from the controls to a velocity along it."""

from __future__ import annotations

from math import atan, degrees

from .body import Body
from .footing import slope_along
from .ground import travel
from .solver import nearest_free
from .surroundings import distinct
from .vec import ZERO, Vec, add, along, capped, flat, length, lerp, scale, sub, toward, unit


def walk(body: Body, wish: Vec, sprint: bool) -> None:
    """`wish` is the horizontal direction wanted, at a length of up to 1."""
    state, settings = body.state, body.settings.move
    before = state.run
    if wish == ZERO:
        state.run = toward(before, ZERO, settings.deceleration * body.dt)
    else:
        state.run = toward(before, _wanted(body, wish, sprint), settings.acceleration * body.dt)
    if length(state.run) + length(state.carry) > settings.max_speed:
        state.run = _under_the_cap(body, state.run)
        before = _under_the_cap(body, before)
    travel(body, lerp(before, state.run, 0.5), body.dt, wish)


def _under_the_cap(body: Body, run: Vec) -> Vec:
    """A platform may be faster than the cap, but running on it adds nothing then."""
    carry = flat(body.state.carry)
    return sub(capped(add(run, carry), max(body.settings.move.max_speed, length(carry))), carry)


def _wanted(body: Body, wish: Vec, sprint: bool) -> Vec:
    state, move, slope = body.state, body.settings.move, body.settings.slope
    speed = move.speed * (move.crouch_factor if state.crouched else move.sprint_factor if sprint else 1.0)
    way = wish
    if state.walls:
        # The next wall counts from a little way off, or the speed that is kept along each wall of a wide corner
        # would throw the body from one to the other.
        walls = [*state.walls, *_walls_near(body)] if move.wall_slide else state.walls
        way = nearest_free(wish, [(wall, 0.0) for wall in walls]) or ZERO
        if way != ZERO and move.wall_slide:
            boost = min(2.0, length(wish) / length(way))
            wish = along(wish, way, move.wall_slide * (boost - 1))
    if state.normal[2] < 1 and slope.limit:
        share = degrees(atan(slope_along(state.normal, unit(way)))) / slope.limit
        speed *= 1 + ((slope.uphill_speed if share > 0 else slope.downhill_speed) - 1) * min(1.0, abs(share))
    return scale(wish, speed)


def _walls_near(body: Body) -> list[Vec]:
    """The horizontal normals of what is close by, and can be neither walked on nor stepped onto."""
    state = body.state
    step = state.foothold[2] + body.step
    return [
        unit(flat(contact.normal))
        for contact in distinct(body.near.contacts(state.position, body.capsule, 0.15, step))
        if -0.7 < contact.normal[2] < body.level
        and (contact.point[2] > step or contact.piece.face(contact.normal, contact.point)[2] < body.level)
    ]
