"""Moving through the air: sliding along walls and steep slopes, and landing on ground."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.queries import TOUCH, Contact, distinct
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, add, along, capped, dot, flat, length, scale, sub, unit
from .body import Body
from .footing import Footing, footing_under, wedge_among
from .ground import MAX_WALL_LEAN, move_along_ground, on_surface, stand_on
from .slide import slide

_MIN_SLOPE_Z = 0.02  # A normal with a lower Z belongs to a wall, and not to a slope.
# A sweep stops within rounding of a surface, so footing is looked for a little above and below the feet.
_LANDING_ABOVE, _LANDING_BELOW = 0.01, 0.02
_MIN_LEAVING_SPEED = 1e-9  # Moving away from a surface more slowly than this is rounding.


class AirMove(NamedTuple):
    """The result of a move through the air."""

    landing: Footing | None
    """Where it landed. It may have gone on over an edge in the same tick, so it need not be grounded now."""
    left: float
    """The share of the move that was left at the landing."""
    sliding: bool
    """It ended on a slope that is too steep to stand on."""
    contacts: list[Contact]
    """What was hit on the way, and what it touches at the end."""


def move_through_air(body: Body, move: Vec) -> AirMove:
    body.unclipped_velocity = body.velocity
    move = body.remaining_move(move if body.inherited is ZERO else along(move, body.inherited, -body.dt))
    if body.queries.open_air(body.position, move, body.collider):
        body.position, body.walls = add(body.position, move), ()
        return AirMove(None, 0.0, False, [])
    return _move_among_solids(body, move)


def _move_among_solids(body: Body, move: Vec) -> AirMove:
    landing: Footing | None = None
    slopes: list[Plane] = []
    contacts: list[Contact] = []

    def land_or_go_on(position: Vec, rest: Vec, contact: Contact) -> Vec | None:
        nonlocal landing
        contacts.append(contact)
        landing = _landing(body, position, contact)
        slopes.extend(_as_wall(contact.normal, ZERO))
        return None if landing else nearest_free(rest, slopes) or ZERO

    body.position, left = slide(body, body.position, move, land_or_go_on)
    body.hits += tuple(contacts)
    if landing is None:
        body.walls = ()
        touching = distinct(body.queries.contacts(body.position, body.capsule, TOUCH))
        contacts += touching
        body.hits += tuple(touching)
        landing = _landing_among(body, touching) if touching else None
        if landing is None:
            return AirMove(None, 0.0, bool(touching) and _clip_velocity(body, touching), contacts)
    _land(body, landing)
    # A platform is already where this tick leaves it, so the rest of the move is still the one through the world.
    move_along_ground(body, flat(along(scale(body.belt, -1), move, 1 / body.dt)), left * body.dt)
    return AirMove(landing, left, False, contacts)


def _as_wall(normal: Vec, slope_velocity: Vec) -> list[Plane]:
    """A steep slope is first met as an upright wall, so that running into it gains no height."""
    outward = unit(flat(normal))
    return [(outward, dot(outward, slope_velocity))] if normal[2] > 0 and outward != ZERO else []


def _landing(body: Body, position: Vec, contact: Contact) -> Footing | None:
    if contact.normal[2] < _MIN_SLOPE_Z:
        return None
    approach = sub(body.velocity, body.queries.velocity_of(contact.piece, contact.point))
    if dot(approach, contact.normal) > _MIN_LEAVING_SPEED:
        return None
    x, y, z = position
    footing = footing_under(body, x, y, z + _LANDING_ABOVE, z - _LANDING_BELOW, walking=False)
    if footing is None or (footing.on_edge and approach[2] > 0):  # A jump that grazes a lip goes on rising.
        return None
    return footing if body.queries.fits((x, y, footing.height), body.capsule) else None


def _landing_among(body: Body, touching: list[Contact]) -> Footing | None:
    """Footing on one of the things touched, or wedged between several."""
    for contact in touching:
        if footing := _landing(body, body.position, contact):
            return footing
    falling = body.velocity[2] <= max(body.queries.velocity_of(c.piece, c.point)[2] for c in touching)
    return wedge_among(body, body.position, touching) if falling else None


def _clip_velocity(body: Body, touching: list[Contact]) -> bool:
    """Take from the velocity whatever goes into the things touched. Returns whether one is a steep slope."""
    velocity, sliding = body.velocity, False
    planes: list[Plane] = []
    slopes: list[Plane] = []
    for contact in touching:
        normal, moving = contact.normal, body.velocity_against(contact)
        if normal[2] > _MIN_SLOPE_Z:
            if contact.face_normal[2] < body.min_ground_normal_z:
                sliding, body.normal = True, normal
            elif velocity[2] > moving[2]:
                continue  # Rising past a lip costs no speed.
        elif normal[2] > MAX_WALL_LEAN:
            body.walls += (unit(flat(normal)),)
        slopes += _as_wall(normal, moving)
        planes.append((normal, dot(normal, moving)))
    velocity = nearest_free(velocity, slopes) or velocity
    # Two solids that close like jaws leave only a very fast way out. The body must not be shot along it.
    fastest = length(velocity) + max((abs(offset) for _, offset in planes), default=0.0)
    body.velocity = capped(nearest_free(velocity, planes) or ZERO, fastest)
    clip_kept_velocity(body, slopes + planes)
    return sliding


def clip_kept_velocity(body: Body, limits: list[Plane]) -> None:
    """What a wall has stopped is no longer kept, or steering would start from a speed that the body doesn't have."""
    if body.kept_velocity != ZERO:
        body.kept_velocity = capped(nearest_free(body.kept_velocity, limits) or ZERO, length(body.kept_velocity))


def _land(body: Body, footing: Footing) -> None:
    """The fall stops, and the horizontal speed goes on along the ground."""
    velocity = body.velocity
    body.run = flat(velocity)
    stand_on(body, (body.position[0], body.position[1], footing.height), footing)
    body.impact = max(0.0, dot(sub(body.support_velocity, velocity), footing.surface))
    body.velocity = add(on_surface(body.normal, body.run), body.support_velocity)
