"""Free climbing, as a sphere at the chest. The body turns about its centre, so turning changes no contact."""

from __future__ import annotations

from math import ceil, cos, dist, radians

from .air import jump
from .body import Body
from .footing import Footing, footing_under
from .ground import stand_on
from .mantle import begin_mantle
from .slide import slide
from .solver import nearest_free
from .state import Event, Intent, Mode
from .surroundings import SKIN, SLOP, Collider, Contact, distinct
from .vec import (
    ZERO,
    Vec,
    Z,
    add,
    along,
    capped,
    cross,
    direction,
    dot,
    flat,
    heading_of,
    length,
    lerp,
    scale,
    sub,
    toward,
    turn_toward,
    unit,
)

_BLEND = 0.15  # A second wall starts to turn the body from this far off.
_PULL_SPEED = 2.5  # toward a wall that has been grabbed
_SWELL_SPEED = 1.5  # of the sphere, from the body's radius to the climbing one
_ROOM_SPEED = 3.5  # away from the wall, to make room for the capsule
_REGRAB_TIME = 0.3


def _holds(body: Body, position: Vec, collider: Collider, reach: float) -> list[Contact]:
    """The contacts within reach that are marked climbable and lean neither too little nor too much."""
    steepest = cos(radians(min(180.0, body.settings.climb.max_angle + 0.001)))
    return [
        contact
        for contact in body.near.contacts(position, collider, reach)
        if contact.piece.solid.climbable and steepest - 1e-9 <= contact.normal[2] < body.level
    ]


def grab(body: Body, wish: Vec, intent: Intent) -> None:
    """Take hold of the nearest wall in reach, unless the player is heading away from it."""
    state, climb = body.state, body.settings.climb
    if state.grab_wait > 0 or (state.mode is Mode.GROUND and intent.move[1] < -0.3):
        return
    sphere = Collider(climb.center_height, climb.center_height, min(body.radius, climb.radius + SKIN))
    holds = _holds(body, state.position, sphere, climb.radius + climb.reach - sphere.radius)
    if not holds or not body.near.fits(state.position, sphere):
        return
    for hold in distinct(holds):
        # Whatever is met first on the way there must be the hold: nothing is grabbed through an unmarked wall.
        blocked = body.near.sweep(state.position, scale(hold.normal, SLOP - max(hold.gap, SLOP)), sphere)
        if dot(wish, hold.normal) < 0.3 and not (blocked and not blocked[1].piece.solid.climbable):
            state.mode, state.normal, state.grip_radius = Mode.CLIMB, hold.normal, sphere.radius
            state.run, state.walls, state.coyote, state.jump_wanted, state.jump_speed = ZERO, (), -1.0, -1.0, 0.0
            state.crouched, state.wedged, state.leaping, state.knock = False, False, False, ZERO
            body.attach(hold.piece, hold.point)
            body.events.append(Event.GRAB)
            return


def climb(body: Body, intent: Intent) -> None:
    state, settings, dt = body.state, body.settings.climb, body.dt
    start = state.position
    state.leaping = state.leaping or state.jump_wanted >= 0
    reach = settings.radius + settings.reach + _BLEND - state.grip_radius
    holds = _holds(body, start, body.collider, reach)
    if (state.leaping or state.knock != ZERO or not intent.climb or not holds) and _let_go(body, intent):
        return
    state.leaping, state.knock = False, ZERO

    before = state.run
    wish = capped((intent.move[0], intent.move[1], 0.0), 1.0)
    state.run = toward(before, scale(wish, settings.speed), settings.acceleration * dt)
    run = lerp(before, state.run, 0.5)
    if holds and wish[1] > 0.3 and begin_mantle(body):
        return
    count = ceil(length(run) * dt / (0.4 * state.grip_radius)) or 1
    for _ in range(count if holds else 0):
        holds = _crawl(body, holds, run, dt / count, reach)

    floor = _floor(body, state.position)
    if floor and wish[1] < -0.3 and body.near.fits(state.position, body.standing):
        state.run = ZERO
        stand_on(body, state.position, floor)
        body.events.append(Event.RELEASE)
    state.velocity = along(state.carry, sub(state.position, start), 1 / dt)
    if abs(state.normal[2]) < 0.98:
        rate = min(body.settings.move.turn_rate, 540.0)
        state.facing = turn_toward(state.facing, heading_of(scale(state.normal, -1)), rate * dt)


def _wall_normal(body: Body, holds: list[Contact]) -> Vec:
    """The nearest hold's normal, blended with the other walls of an inner corner."""
    first, *others = distinct(holds)
    total = first.normal
    for other in others:
        # The faces of a crevice average to a floor's normal, or to none: there, keep to one of them.
        both = add(first.normal, other.normal)
        if length(flat(both)) > 0.15 and unit(both)[2] < body.level:
            total = along(total, other.normal, max(0.0, 1 - (other.gap - first.gap) / _BLEND))
    return unit(total)


def _crawl(body: Body, holds: list[Contact], run: Vec, seconds: float, reach: float) -> list[Contact]:
    """One short move along the wall. Returns the holds where it ends."""
    state = body.state
    # Between two walls that are equally near, keep to the one already held.
    holds.sort(key=lambda hold: hold.gap - 1e-5 * dot(hold.normal, state.normal))
    normal = state.normal = _wall_normal(body, holds)
    body.attach(holds[0].piece, holds[0].point)
    right = unit(cross(Z, normal)) if abs(normal[2]) < 0.98 else direction(state.facing - 90)
    upward = unit(cross(normal, right))

    full = body.settings.climb.radius + SKIN
    swollen = min(full, state.grip_radius + _SWELL_SPEED * seconds)
    for radius in dict.fromkeys((swollen, state.grip_radius)):
        gap = max(0.0, holds[0].gap - (radius - state.grip_radius) - _PULL_SPEED * seconds)
        # At the rim of what can be climbed, one half of a diagonal move may still be open.
        for across, up in dict.fromkeys(((run[0], run[1]), (0.0, run[1]), (run[0], 0.0), (0.0, 0.0))):
            move = scale(along(scale(right, across), upward, up), seconds)
            sphere = body.collider._replace(radius=radius)
            if found := _cling(body, add(state.position, move), sphere, gap, reach):
                position, new_holds = found
                if dist(position, state.position) < 2 * length(move) + (_PULL_SPEED + _SWELL_SPEED) * seconds:
                    state.position, state.grip_radius = position, radius
                    return new_holds
    return holds


def _cling(body: Body, target: Vec, sphere: Collider, gap: float, reach: float) -> tuple[Vec, list[Contact]] | None:
    """The nearest place to `target` that overlaps nothing, has the feet above the floor, and is within `gap` of
    a hold. Being pulled back to the wall is what takes the body round an outer corner."""
    position = target
    for _ in range(5):
        holds = _holds(body, position, sphere, reach)
        if not holds:
            return None
        nearby = distinct(body.near.contacts(position, sphere, 0.1))
        planes = [(contact.normal, -contact.gap) for contact in nearby]
        planes.append((scale(holds[0].normal, -1), holds[0].gap - gap))
        if floor := _floor(body, position):
            planes.append((floor.normal, (floor.height - position[2]) * floor.normal[2]))
        if all(offset < SLOP for _, offset in planes):
            return position, holds
        push = nearest_free(ZERO, planes)
        if push is None:
            return None
        position = add(position, push)
    return None


def _floor(body: Body, position: Vec) -> Footing | None:
    """Level ground at the feet, which the sphere is too high up to feel."""
    x, y, z = position
    floor = footing_under(body, x, y, z + 0.5 * body.radius, z - 0.002, walking=False)
    return floor if floor and not floor.on_edge else None


def _let_go(body: Body, intent: Intent) -> bool:
    """Move to where the capsule fits, and drop or jump from there. False if there is no such place near."""
    state = body.state
    room = _room_for_capsule(body)
    if room is None:
        return False
    start = state.position
    state.grip_radius = min(state.grip_radius, body.radius)
    state.position = slide(body, capped(sub(room, start), _ROOM_SPEED * body.dt))[0]
    state.velocity = along(state.carry, sub(state.position, start), 1 / body.dt)
    if not body.near.fits(state.position, body.capsule):
        return dist(start, state.position) > SLOP
    if state.leaping:
        away = unit(flat(state.normal))
        sideways = scale(cross(Z, away), 0.7 * max(-1.0, min(1.0, intent.move[0])))
        jump(body, scale(unit(add(away, sideways)), body.settings.climb.jump_speed))
    else:
        body.take_off(state.knock)
        body.events.append(Event.RELEASE)
    state.grab_wait = _REGRAB_TIME if intent.climb else 0.0
    state.leaping, state.knock = False, ZERO
    return True


def _room_for_capsule(body: Body) -> Vec | None:
    """Grow the sphere into the capsule by stages, so that the legs never come out on the far side of a thin wall."""
    state, chest = body.state, body.settings.climb.center_height
    for state.crouched in (False, True):
        low, high, radius = body.capsule
        stages = ceil(max(abs(low - chest), abs(high - chest)) / (0.8 * radius)) or 1
        position: Vec | None = state.position
        for stage in range(1, stages + 1):
            grown = Collider(chest + (low - chest) * stage / stages, chest + (high - chest) * stage / stages, radius)
            position = position and body.near.pushed_out(position, grown, 2 * radius)
        if position:
            return position
    state.crouched = False
    return None
