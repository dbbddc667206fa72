"""Moving through the air: sliding along walls and steep slopes, and landing on ground."""

from __future__ import annotations

from math import copysign, sqrt
from typing import NamedTuple

from ..collision.queries import SKIN, TOUCH, Collider, Contact, distinct
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, Z, add, along, capped, dot, flat, length, scale, sub, unit
from .body import LONG_AGO, Body
from .footing import Footing, footing_under, open_ground, wedge_among
from .ground import MAX_WALL_LEAN, move_along_ground, on_surface, stand_on
from .slide import slide

_MIN_SLOPE_Z = 0.02  # A normal with a lower Z belongs to a wall, and not to a slope.
# A sweep stops within rounding of a surface, so footing is looked for a little above and below the feet.
_LANDING_ABOVE, _LANDING_BELOW = 0.01, 0.02
_MIN_LEAVING_SPEED = 1e-9  # Moving away from a surface more slowly than this is rounding.
_SETTLING_TIME = 0.1  # On rough ground a body can touch down several times within this, and lands only once.
_MIN_BOUNCE = 1.5  # A bounce that would be slower than this is a landing, so that bounces die out.
_BESIDE_THE_EDGE = 0.05  # The ground before a riser, and the tread behind it, are looked for this far from it.
_STEP_MARGIN = 0.01  # A top that is within this of the step height still counts as a step.
_POINT = Collider(0.0, 0.0, SKIN)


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


def fall(body: Body, seconds: float, hang: float) -> tuple[float, float]:
    """The height that free flight gains, and the upward speed at its end. It wears the jump's own speed down too."""
    flight, lift, upward = body.flight, body.kept_velocity[2], body.velocity[2]
    if body.rebounding:
        # With a fall that is quicker than the rise, each bounce would otherwise go higher than the one before.
        flight, body.rebounding = flight._replace(rise_gravity=flight.fall_gravity), upward > lift
    if lift:  # The terminal speed is still the one through the world.
        flight = flight._replace(terminal_speed=max(0.0, flight.terminal_speed + lift))
    if body.wind[2] > body.flight.rise_gravity:  # What lifts a standing body must also stop a falling one.
        gravity = min(flight.fall_gravity, body.flight.rise_gravity)
        flight = flight._replace(rise_gravity=min(flight.rise_gravity, body.flight.rise_gravity), fall_gravity=gravity)
    hang = 1.0 if body.launched else hang
    rise, final = flight.advance(upward - lift, seconds, body.wind[2], hang)
    if body.jump_speed:
        left = body.jump_speed - flight.rise_gravity * seconds
        body.jump_speed = max(0.0, left if hang == 1 else flight.advance(body.jump_speed, seconds, 0.0, hang)[1])
    return rise + lift * seconds, final + lift


def move_through_air(body: Body, move: Vec) -> AirMove:
    body.unclipped_velocity = velocity = body.velocity
    rise = move[2]
    if body.jump_speed or (body.launched and rise > 0):
        body.touched_down = LONG_AGO
    move = body.remaining_move(move if body.inherited is ZERO else along(move, body.inherited, -body.dt))
    if body.queries.open_air(body.position, move, body.collider):
        body.position, body.walls = add(body.position, move), ()
        return AirMove(None, 0.0, False, [])
    moved = _move_among_solids(body, move)
    if moved.landing:
        # `moved.left` is a share of the distance, and under gravity the speed's square is linear in the distance.
        first, final = 2 * rise / body.dt - velocity[2], velocity[2]
        at_contact = copysign(sqrt(final**2 + (first**2 - final**2) * moved.left), final)
        _bounce(body, (velocity[0], velocity[1], at_contact))
    return moved


def _move_among_solids(body: Body, move: Vec) -> AirMove:
    landing: Footing | None = None
    slopes: list[Plane] = []
    contacts: list[Contact] = []

    def land_or_go_on(position: Vec, rest: Vec, contact: Contact) -> Vec | None:
        nonlocal landing
        contacts.append(contact)
        landing = _landing(body, position, contact)
        slopes.extend(_as_wall(body, contact.normal, ZERO))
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


def _as_wall(body: Body, normal: Vec, slope_velocity: Vec) -> list[Plane]:
    """A steep slope is first met as an upright wall, so that running into it gains no height. A surfer's does."""
    if body.settings.slope.surf and _MIN_SLOPE_Z < normal[2] < body.min_ground_normal_z:
        return []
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
        slopes += _as_wall(body, normal, moving)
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
    body.landed, body.first_touch = True, abs(body.time - body.touched_down) > _SETTLING_TIME
    body.touched_down, body.rebound = body.time, 0.0
    body.end_flight()
    stand_on(body, (body.position[0], body.position[1], footing.height), footing)
    body.impact = max(0.0, dot(sub(body.support_velocity, velocity), footing.surface))
    body.velocity = add(on_surface(body.normal, body.run), body.support_velocity)


def _bounce(body: Body, velocity: Vec) -> None:
    """Take off again, if the ground that the body has just landed on with this velocity is bouncy."""
    support = body.queries.world.solids.get(body.support_id)
    if not support or not support.bounce or body.crouched:
        return
    own = sub(velocity, body.support_velocity)
    impact = -dot(own, body.normal)
    rebound = min(support.bounce * impact, body.flight.terminal_speed)
    if rebound > _MIN_BOUNCE:
        body.take_off(along(own, body.normal, impact + rebound))
        body.rebound, body.rebounding, body.touched_down = rebound, True, LONG_AGO


def is_riser(body: Body, wall: Contact) -> bool:
    """Whether a wall has ground in front of it, and ends within a step of that."""
    outward, step = unit(flat(wall.normal)), body.step_height + _STEP_MARGIN
    front = along(wall.point, outward, _BESIDE_THE_EDGE)
    ground = body.queries.sweep(front, (0.0, 0.0, -step), _POINT)
    if ground is None or outward == ZERO:
        return False
    over = along(front, Z, step * (1 - ground[0]))
    return not body.queries.sweep(over, scale(outward, -2 * _BESIDE_THE_EDGE), _POINT)


def mount_step(body: Body, move: Vec) -> None:
    """Lift the body to the top of a lip that would stop a horizontal move, if that is within a step of the feet."""
    queries, (_, _, z) = body.queries, body.position
    hit = queries.sweep(body.position, move, body.capsule)
    if hit is None or not MAX_WALL_LEAN < hit[1].normal[2] < body.min_ground_normal_z:
        return
    inward = scale(unit(flat(hit[1].normal)), -1)
    x, y, _ = along(hit[1].point, inward, _BESIDE_THE_EDGE)
    top = open_ground(body, x, y, z + body.step_height + SKIN, z)
    if top and queries.fits((x, y, top.height), body.capsule):
        lift = (0.0, 0.0, top.height - z + TOUCH)
        if not queries.sweep(body.position, lift, body.capsule):
            body.position = add(body.position, lift)
