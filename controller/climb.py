"""Free climbing, as a sphere at the chest. The body turns about its centre, so turning changes no contact."""

from __future__ import annotations

from math import ceil, dist

from .air import jump
from .body import Body
from .grip import Grip, can_unfold, cling, floor_at, grip_at, in_one_piece, wall_normal
from .ground import stand_on
from .mantle import begin_mantle
from .slide import slide
from .state import CLIMB, GROUND, Event, Intent
from .surroundings import SKIN, SLOP, Collider, Contact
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

_PULL_SPEED = 2.5  # toward a wall that has been grabbed
_SWELL_SPEED = 1.5  # of the sphere, from the body's radius to the climbing one
_ROOM_SPEED = 3.5  # away from the wall, to make room for the capsule
_REGRAB_TIME = 0.3
_MOST_DITHER = 2.5  # Past this the body hangs still, until the controls change.


def grab(body: Body, wish: Vec, intent: Intent) -> None:
    """Take hold of the nearest wall in reach, unless the player is heading away from it."""
    state, near, climb = body.state, body.near, body.settings.climb
    if state.grab_wait > 0 or (state.mode is GROUND and intent.move[1] < -0.3):
        return
    near.cover(along(state.position, Z, climb.center_height), climb.radius + climb.reach)
    if not any(piece.solid.climbable for piece in near.pieces):
        return
    sphere = Collider(climb.center_height, climb.center_height, min(body.radius, climb.radius + SKIN))
    grip = grip_at(body, state.position, sphere)
    if grip is None or grip.contacts[0].gap < -SKIN or not in_one_piece(body, state.position, body.capsule):
        return
    for hold in grip.holds:
        if dot(wish, hold.normal) < 0.3 and _can_reach(body, sphere, hold):
            state.mode, state.normal, state.grip_radius = CLIMB, hold.normal, sphere.radius
            state.run, state.walls, state.coyote, state.jump_wanted, state.jump_speed = ZERO, (), -1.0, -1.0, 0.0
            state.crouched, state.wedged, state.leaping, state.knock = False, False, False, ZERO
            state.dither = 0.0
            body.attach(hold.piece, hold.point)
            body.events.append(Event.GRAB)
            return


def _can_reach(body: Body, sphere: Collider, hold: Contact) -> bool:
    climb = body.settings.climb
    # The feet stop at a steep slope while the chest is still far from it.
    lean = hold.piece.face(hold.normal, hold.point)[2]
    stoop = max(0.0, min(lean, hold.normal[2]) * (climb.center_height - body.radius)) if lean < body.level else 0.0
    if hold.normal[2] >= body.level or hold.gap + sphere.radius > climb.radius + climb.reach + stoop:
        return False
    # Whatever is met first on the way there must be the hold: nothing is grabbed through an unmarked wall.
    blocked = body.near.sweep(body.state.position, scale(hold.normal, SLOP - max(hold.gap, SLOP)), sphere)
    return not blocked or blocked[1].piece.solid.climbable


def climb(body: Body, intent: Intent) -> None:
    state, settings, dt = body.state, body.settings.climb, body.dt
    start = state.position
    state.leaping = state.leaping or state.jump_wanted >= 0
    grip = grip_at(body, start, body.collider)
    if (state.leaping or state.knock != ZERO or not intent.climb or not grip) and _let_go(body, intent):
        return
    state.leaping, state.knock, state.crouched = False, ZERO, False

    before = state.run
    wish = capped((intent.move[0], intent.move[1], 0.0), 1.0)
    state.run = toward(before, scale(wish, settings.speed), settings.acceleration * dt)
    run = lerp(before, state.run, 0.5)
    if grip:
        if wish[1] > 0.3 and not state.grab_wait and begin_mantle(body):
            return
        count = ceil(length(run) * dt / (0.4 * state.grip_radius)) or 1
        if state.run != before:
            state.dither = 0.0
        for _ in range(count):
            grip = _crawl(body, grip, run if state.dither < _MOST_DITHER else ZERO, dt / count)
        _note_dither(body, sub(state.position, start))

    if wish[1] < -0.3 and (floor := floor_at(body, state.position)) and can_unfold(body, state.position, body.standing):
        state.run = ZERO
        stand_on(body, state.position, floor)
        body.events.append(Event.RELEASE)
    state.velocity = along(state.carry, sub(state.position, start), 1 / dt)
    if abs(state.normal[2]) < 0.98:
        rate = min(body.settings.move.turn_rate, 540.0)
        state.facing = turn_toward(state.facing, heading_of(scale(state.normal, -1)), rate * dt)


def _note_dither(body: Body, moved: Vec) -> None:
    """Count turns back. In a pocket of several walls, the way along each may only lead to the next."""
    state = body.state
    if dot(moved, sub(state.velocity, state.carry)) < -0.01 * dot(state.run, state.run) * body.dt:
        state.dither += 1
    elif state.dither < _MOST_DITHER:
        state.dither = max(0.0, state.dither - 4 * body.dt)


def _crawl(body: Body, grip: Grip, run: Vec, seconds: float) -> Grip:
    """One short move along the wall. Returns the grip where it ends."""
    state, hold = body.state, grip.holds[0]
    normal = state.normal = wall_normal(body, grip)
    body.attach(hold.piece, hold.point)
    right = unit(cross(Z, normal)) if abs(normal[2]) < 0.98 else direction(state.facing - 90)
    across, upward = scale(right, run[0] * seconds), scale(unit(cross(normal, right)), run[1] * seconds)
    wanted = add(across, upward)

    climb = body.settings.climb
    swollen = min(climb.radius + SKIN, state.grip_radius + _SWELL_SPEED * seconds)
    # The wall's own speed counts, since the floor stops a climber on a sinking wall.
    leeway = (_PULL_SPEED + _SWELL_SPEED + length(state.carry)) * seconds
    # At the rim of what can be climbed, one half of a diagonal move may still be open.
    for move in dict.fromkeys((wanted, upward, across, ZERO)):
        for radius in dict.fromkeys((swollen, state.grip_radius)):
            gap = max(0.0, hold.gap - (radius - state.grip_radius) - _PULL_SPEED * seconds)
            sphere = Collider(climb.center_height, climb.center_height, radius)
            found = cling(body, add(state.position, move), sphere, gap)
            if found is None:
                continue
            moved = sub(found.position, state.position)
            # Without headway, stay put: two halves of a blocked move would otherwise take turns.
            headway = move == ZERO or dot(moved, wanted) > 0.02 * dot(wanted, wanted)
            if headway and length(moved) < 2 * length(move) + leeway:
                state.position, state.grip_radius = found.position, radius
                return found
    return grip


def _let_go(body: Body, intent: Intent) -> bool:
    """Move to where the capsule fits, and drop or jump from there. False if there is no such place near."""
    state = body.state
    state.crouched = intent.crouch
    room = _room_for_capsule(body)
    if room is None:
        return False
    start = state.position
    state.grip_radius = min(state.grip_radius, body.radius)
    state.position = slide(body, capped(sub(room, start), _ROOM_SPEED * body.dt))[0]
    state.velocity = along(state.carry, sub(state.position, start), 1 / body.dt)
    if not can_unfold(body, state.position, body.capsule):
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
    """A place where the capsule fits, here or a little way back out of a niche."""
    state = body.state
    sphere = body.collider._replace(radius=min(state.grip_radius, body.radius))
    for back in range(4):
        way = scale(direction(state.facing), -back * body.radius)
        if body.near.sweep(state.position, way, sphere):
            break
        if room := _grown(body, add(state.position, way)):
            return room
    return None


def _grown(body: Body, start: Vec) -> Vec | None:
    """Grow the sphere into the capsule by stages, so that the legs never come out on the far side of a thin wall."""
    chest, (low, high, radius) = body.settings.climb.center_height, body.capsule
    stages = ceil(max(abs(low - chest), abs(high - chest)) / (0.8 * radius)) or 1
    position: Vec | None = start
    for stage in range(1, stages + 1):
        grown = Collider(chest + (low - chest) * stage / stages, chest + (high - chest) * stage / stages, radius)
        position = position and body.near.pushed_out(position, grown, 2 * radius)
    return position
