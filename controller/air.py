"""Jumping, flying, sliding down what is too steep, and landing."""

from __future__ import annotations

from math import exp, sqrt

from .body import Body
from .footing import Footing, footing_under, wedge_among
from .ground import on_surface, stand_on, travel
from .slide import slide
from .solver import Plane, nearest_free
from .state import AIR, GROUND, SLIDE, Event
from .surroundings import TOUCH, Contact, distinct
from .vec import ZERO, Vec, Z, add, along, capped, dot, flat, length, scale, sub, unit

_LEANS_BACK = 0.02  # the least Z of a normal that belongs to a slope and not to a wall


def jump(body: Body, velocity: Vec) -> None:
    """Jump, with a horizontal `velocity` relative to what carries the body."""
    state, speed = body.state, body.flight.take_off_speed
    # Running up a slope must not swallow the jump.
    body.take_off((velocity[0], velocity[1], max(speed, velocity[2] + speed / 2)))
    state.jump_speed, state.jump_wanted, state.coyote = speed, -1.0, -1.0
    body.events.append(Event.JUMP)


def jump_if_able(body: Body) -> None:
    state = body.state
    if state.mode is GROUND:
        jump(body, on_surface(state.normal, state.run))
    elif state.coyote >= 0:
        (x, y, z), lift = state.velocity, state.lift
        jump(body, (x, y, z - lift - body.flight.take_off_speed / 2))
        state.velocity = along(state.velocity, Z, lift)


def fly(body: Body, wish: Vec) -> None:
    state, dt = body.state, body.dt
    before = capped(flat(state.velocity), body.settings.move.max_speed)
    after = _steer(body, before, wish)
    rise, upward = body.flight.advance(_cut_short(body, state.velocity[2]), dt)
    state.jump_speed = max(0.0, state.jump_speed - body.flight.rise_gravity * dt)
    state.velocity = (after[0], after[1], upward)
    move = ((before[0] + after[0]) / 2 * dt, (before[1] + after[1]) / 2 * dt, rise)

    landing: Footing | None = None
    slopes: list[Plane] = []

    def bend(position: Vec, rest: Vec, contact: Contact) -> Vec | None:
        nonlocal landing
        landing = _landing(body, position, contact)
        slopes.extend(_upright(contact.normal, ZERO))
        return None if landing else nearest_free(rest, slopes) or ZERO

    move = body.less_push(along(move, body.inherited, -dt))
    state.position, left = slide(body, move, bend=bend)
    landing = landing or _feel_around(body)
    if landing:
        _land(body, landing)
        # A deck is already where this tick leaves it, so the rest of the move is still the one through the world.
        travel(body, scale(flat(move), 1 / dt), left * dt)


def _steer(body: Body, velocity: Vec, wish: Vec) -> Vec:
    move = body.settings.move
    if move.air_drag:
        velocity = scale(velocity, exp(-move.air_drag * body.dt))
    if body.state.mode is SLIDE:
        wish = nearest_free(wish, _upright(body.state.normal, ZERO)) or ZERO  # or pushing uphill would hold it there
    way, push = unit(wish), length(wish)
    gain = min(move.air_acceleration * push * body.dt, move.speed * push - dot(velocity, way))
    if gain <= 0:
        return velocity
    return capped(along(velocity, way, gain), min(move.max_speed, max(move.speed, length(velocity))))


def _cut_short(body: Body, upward: float) -> float:
    """Letting go of jump takes from the jump's own speed, never from a lift's or a launch pad's."""
    state = body.state
    if state.jump_speed and not state.jump_held:
        upward -= state.jump_speed * (1 - sqrt(body.settings.jump.release_height))
        state.jump_speed = 0.0
    return upward


def _upright(normal: Vec, slope_velocity: Vec) -> list[Plane]:
    """A slope is first met as an upright wall, so that running into it gains no height."""
    outward = unit(flat(normal))
    return [(outward, dot(outward, slope_velocity))] if normal[2] > 0 and outward != ZERO else []


def _landing(body: Body, position: Vec, contact: Contact) -> Footing | None:
    if contact.normal[2] < _LEANS_BACK:
        return None
    approach = sub(body.state.velocity, body.near.velocity_of(contact.piece, contact.point))
    if dot(approach, contact.normal) > 1e-9:
        return None
    x, y, z = position
    footing = footing_under(body, x, y, z + 0.01, z - 0.02, walking=False)
    if footing is None or (footing.on_edge and approach[2] > 0):  # A jump that grazes a lip goes on.
        return None
    return footing if body.near.fits((x, y, footing.height), body.capsule) else None


def _feel_around(body: Body) -> Footing | None:
    """Take from the velocity whatever goes into the things touched, unless they are something to land on."""
    state, near = body.state, body.near
    state.mode, state.walls = AIR, ()
    touching = distinct(near.contacts(state.position, body.capsule, TOUCH))
    if not touching:
        return None
    for contact in touching:
        if footing := _landing(body, state.position, contact):
            return footing
    velocity = state.velocity
    if velocity[2] <= max(near.velocity_of(c.piece, c.point)[2] for c in touching) and (
        wedge := wedge_among(body, state.position, touching)
    ):
        return wedge
    planes: list[Plane] = []
    slopes: list[Plane] = []
    for _, normal, point, piece in touching:
        moving = near.velocity_of(piece, point)
        if normal[2] > _LEANS_BACK:
            if piece.face(normal, point)[2] < body.level:
                state.mode, state.normal = SLIDE, normal
            elif velocity[2] > moving[2]:
                continue  # Rising past a lip costs no speed.
        elif normal[2] > -0.7:
            state.walls += (unit(flat(normal)),)
        slopes += _upright(normal, moving)
        planes.append((normal, dot(normal, moving)))
    velocity = nearest_free(velocity, slopes) or velocity
    fastest = length(velocity) + max((abs(offset) for _, offset in planes), default=0.0)
    velocity = capped(nearest_free(velocity, planes) or ZERO, fastest)  # Closing jaws must not shoot the body out.
    lost = state.velocity[2] - velocity[2]
    if lost > 1e-6 and state.velocity[2] > 0:
        state.jump_speed = max(0.0, state.jump_speed - lost)
        if lost > 1:
            body.events.append(Event.BUMP)
    state.velocity = velocity
    return None


def _land(body: Body, footing: Footing) -> None:
    """The fall ends dead, and the horizontal speed goes on along the ground."""
    state = body.state
    velocity = state.velocity
    state.run, state.jump_speed = flat(velocity), 0.0
    stand_on(body, (state.position[0], state.position[1], footing.height), footing)
    body.impact = max(0.0, dot(sub(state.carry, velocity), footing.surface))
    body.events.append(Event.LAND)
    state.velocity = add(on_surface(state.normal, state.run), state.carry)
    state.coyote = body.settings.jump.coyote_time
