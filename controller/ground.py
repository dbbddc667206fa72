"""Going along the ground at a given velocity: stride by stride, until a wall stops the body or it takes off."""

from __future__ import annotations

from math import ceil, dist, hypot

from .body import Body
from .crests import takes_off
from .footing import TREAD, Footing, footing_under, slope_along, wedge_among
from .slide import slide
from .solver import Plane, nearest_free
from .state import GROUND, State
from .stride import Stride, stride
from .surroundings import TOUCH, Contact, distinct
from .vec import ZERO, Vec, add, dot, flat, length, scale, sub, unit


def on_surface(normal: Vec, run: Vec) -> Vec:
    """The velocity along a plane that has the heading and the length of `run`."""
    if normal[2] == 1:
        return run
    rise = slope_along(normal, run)
    return scale((run[0], run[1], rise), length(run) / hypot(run[0], run[1], rise)) if rise else run


def stand_on(body: Body, position: Vec, footing: Footing) -> None:
    state = body.state
    state.position, state.mode = position, GROUND
    state.normal, state.foothold, state.wedged = footing.surface, footing.point, footing.wedged
    if footing.piece.solid.id != state.anchor or footing.piece.offset != state.anchor_offset:
        # From one deck to the next the world velocity is kept, and then blends into the new deck's.
        kept = scale(state.carry, body.settings.platform.keep_velocity)
        body.attach(footing.piece, position)
        state.run = add(state.run, flat(sub(kept, state.carry)))


def travel(body: Body, run: Vec, seconds: float, wish: Vec = ZERO) -> None:
    """Go along the ground, in strides too short to pass through anything."""
    state = body.state
    state.walls = ()
    longest = 0.6 * body.radius
    if _on_a_step(state):
        longest = min(longest, TREAD)  # On stairs, two steps at once would be one that is too high.
    distance = length(run) * seconds
    count = 1 if distance <= longest else min(ceil(distance / longest), 1000)
    for done in range(1, count + 1):
        (x, y, z), share = on_surface(state.normal, run), seconds / count
        planes = _one_stride(body, body.less_push((x * share, y * share, 0.0)), hypot(x, y, z) * share, wish)
        if state.mode is not GROUND:
            state.position = slide(body, scale(sub(state.velocity, body.inherited), seconds * (1 - done / count)))[0]
            return
        if planes:
            state.run = nearest_free(state.run, planes) or ZERO
            run = nearest_free(run, planes) or ZERO
    state.velocity = add(on_surface(state.normal, state.run), state.carry)


def _on_a_step(state: State) -> bool:
    """Whether the round base rests on the edge of something level."""
    return state.foothold[2] > state.position[2] + TOUCH and state.normal[2] > 0.9999


def _one_stride(body: Body, move: Vec, distance: float, wish: Vec) -> list[Plane]:
    """Returns the limits that walls put on the velocity."""
    state = body.state
    start = state.position
    end = stride(body, move)
    if state.wedged and not (end and end.footing):
        _follow_crease(body, move)
        return []
    if end and end.footing and not end.walls and end.footing.normal[2] >= body.level and not _on_a_step(state):
        # Onto another slope, the same horizontal move is a different distance.
        covered = dist(start, end.position)
        if distance * 1.04 < covered < distance * 1.5 and (not end.footing.on_edge or end.footing.surface[2] < 0.9999):
            end = stride(body, scale(move, distance / covered)) or end
    walls = end.walls if end else []
    if end is None or (walls and _is_rebound(body, wish, end)):
        state.run, end = ZERO, stride(body, ZERO)
    elif walls and _is_futile(body, move, end):
        end = stride(body, ZERO)
    if end is None:
        body.take_off(ZERO)
        return []
    planes = []
    for outward, contact in walls:
        state.walls += (outward,)
        planes.append(wall_limit(body, outward, body.near.velocity_of(contact.piece, contact.point)))
    if end.footing and not takes_off(body, end, end.footing):
        stand_on(body, end.position, end.footing)
    elif walls and not end.footing and (wedge := _wedge_at(body, end.position, TOUCH)):
        stand_on(body, end.position, wedge)
    else:
        _leave(body, end, planes)
    return planes


def _is_rebound(body: Body, wish: Vec, end: Stride) -> bool:
    """Whether the last of the body's momentum takes it along a wall against the wish, as it would swing for ever
    from side to side of a wide corner."""
    state = body.state
    return (
        dot(sub(end.position, state.position), wish) < 0
        and length(state.run) < 1 + 2 * body.settings.move.acceleration * body.dt
        and all(body.near.velocity_of(wall.piece, wall.point) == state.carry for _, wall in end.walls)
    )


def _is_futile(body: Body, move: Vec, end: Stride) -> bool:
    """Whether a stride that met a wall would only nudge the body to and fro, so that it had better stay put."""
    headway = dot(sub(end.position, body.state.position), move)
    if end.footing or headway > 0.25 * dot(move, move):
        return headway < 1e-3 * dot(move, move)
    # It was turned aside and off its footing, in a hollow that would drop it back there.
    return headway <= 0 or _wedge_at(body, end.position, 0.02) is not None


def _wedge_at(body: Body, position: Vec, within: float) -> Footing | None:
    return wedge_among(body, position, distinct(body.near.contacts(position, body.capsule, within)))


def wall_limit(body: Body, outward: Vec, wall_velocity: Vec) -> Plane:
    """The plane that keeps the run from going into a wall that may itself be moving."""
    return outward, dot(outward, sub(wall_velocity, body.state.carry))


def _leave(body: Body, end: Stride, planes: list[Plane]) -> None:
    """Go straight on, off the ground."""
    state = body.state
    x, y, z = end.position
    straight = state.position[2] + slope_along(state.normal, sub(end.position, state.position))
    state.position = (
        (x, y, straight) if straight > z and body.near.fits((x, y, straight), body.capsule) else end.position
    )
    body.take_off(on_surface(state.normal, nearest_free(state.run, planes) or ZERO))


def _follow_crease(body: Body, move: Vec) -> None:
    """Walk while wedged: slide, then sink back between the faces."""
    state = body.state
    start = state.position
    moved = slide(body, (move[0], move[1], slope_along(state.normal, move)))[0]
    touched: list[Contact] = []

    def bend(position: Vec, rest: Vec, contact: Contact) -> Vec | None:
        touched.append(contact)  # Sinking ends where the body is held, or it would slip down a sloping crease.
        return None if contact.normal[2] >= body.level or wedge_among(body, position, touched) else rest

    sunk = slide(body, (0.0, 0.0, -4 * length(move) - TOUCH), moved, bend)[0]
    headway = flat(sub(sunk, start))
    if dot(headway, move) <= 0.01 * dot(move, move):
        sunk, headway = start, ZERO
    state.run = scale(unit(headway), dot(state.run, unit(headway)))
    x, y, z = sunk
    footing = footing_under(body, x, y, z + TOUCH, z - TOUCH, walking=False) or _wedge_at(body, sunk, TOUCH)
    if footing:
        stand_on(body, sunk, footing)
    else:
        state.position = moved
        body.take_off(on_surface(state.normal, state.run))
