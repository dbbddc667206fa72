"""Moving along the ground at a given velocity: stride by stride, until a wall stops the body or it takes off."""

from __future__ import annotations

from math import ceil, dist, hypot

from ..collision.queries import SKIN, SLOP, TOUCH, Contact, distinct
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, add, dot, flat, length, scale, sub, unit
from .body import Body
from .footing import Footing, footing_under, wedge_among
from .slide import slide
from .snap import takes_off
from .stairs import MIN_RISER, follow_stairs
from .steps import MIN_TREAD, slope_along
from .stride import Stride, stride

MAX_WALL_LEAN = -0.7  # A face whose normal has a lower Z than this is a ceiling, and not a wall to slide along.

_LONGEST_STRIDE = 0.6  # In body radii. A longer one could pass through a thin wall.
_MOST_NEAR_WALLS = 3  # Each further surface of a fine mesh costs as much as the first, and hardly steers the body.
_MAX_STRIDES = 1000  # This bounds the cost of a tick at an absurd speed.
_LEVEL_Z = 0.9999  # A normal with at least this Z belongs to a level surface.
_OVERSHOOT = 1.04  # A stride that covers more than this share of its distance is taken again, shorter.
_STEP_OVERSHOOT = 1.5  # One that covers more than this share went up a step, and not onto a slope.
_REBOUND_SPEED = 1.0  # A body that a wall turns back at less than this speed is simply stopped.
_GOOD_HEADWAY = 0.25  # A stride that makes this share of its move has got somewhere, even if it loses its footing.
_NO_HEADWAY = 1e-3  # One that makes less than this share has only been nudged sideways.
_HOLLOW_GAP = 0.02  # Faces this near would catch the body again as soon as it fell.
_SHORT_FALL = 0.1  # A body that would slip back within this drop is kept from starting, or it would do so for ever.
_CREASE_SINK = 4.0  # A wedged body sinks by up to this many times its move, to find the crease again.
_CREASE_HEADWAY = 0.01  # With less than this share of its move, a wedged body stays where it is.


def on_surface(normal: Vec, run: Vec) -> Vec:
    """The velocity along a plane that has the heading and the length of `run`."""
    if normal[2] == 1:
        return run
    rise = slope_along(normal, run)
    return scale((run[0], run[1], rise), length(run) / hypot(run[0], run[1], rise)) if rise else run


def along_ground(body: Body, run: Vec) -> Vec:
    """The velocity over the ground that a run gives. A flight of stairs is crossed as slowly as a ramp would be."""
    velocity = on_surface(body.normal, run)
    if body.stairs and body.stairs.normal[2] < 1 and (across := length(flat(velocity))):
        return scale(velocity, length(flat(on_surface(body.stairs.normal, run))) / across)
    return velocity


def stand_on(body: Body, position: Vec, footing: Footing) -> None:
    body.position, body.grounded, body.custom_collider = position, True, None
    body.normal, body.foothold, body.wedged = footing.surface, footing.point, footing.wedged
    if footing.piece.solid.id != body.support_id or footing.piece.offset != body.support_offset:
        # From one platform to the next, the velocity through the world is kept.
        kept = scale(body.support_velocity, body.settings.platform.keep_velocity)
        body.attach(footing.piece, position)
        body.run = add(body.run, flat(sub(kept, body.support_velocity)))


def move_along_ground(body: Body, run: Vec, seconds: float, wish: Vec = ZERO) -> None:
    """Go along the ground, in strides too short to pass through anything."""
    if not cross_open_floor(body, run, seconds):
        take_strides(body, run, seconds, wish)


def take_strides(body: Body, run: Vec, seconds: float, wish: Vec) -> None:
    body.walls = ()
    longest = _LONGEST_STRIDE * body.radius
    if _on_a_step(body):
        longest = min(longest, MIN_TREAD)  # On stairs, two steps at once would be one that is too high.
    belt = body.belt
    distance = (hypot(*run) + hypot(*belt)) * seconds
    count = 1 if distance <= longest else min(ceil(distance / longest), _MAX_STRIDES)
    for done in range(1, count + 1):
        velocity, share = along_ground(body, run), seconds / count
        x, y, z = velocity if belt is ZERO else add(velocity, belt)
        planes = _one_stride(body, body.remaining_move((x * share, y * share, 0.0)), hypot(x, y, z) * share, wish)
        if not body.grounded:
            rest = scale(sub(body.velocity, body.inherited), seconds * (1 - done / count))
            body.position = slide(body, body.position, rest)[0]
            return
        if planes:
            body.run = nearest_free(body.run, planes) or ZERO
            run = nearest_free(run, planes) or ZERO
    body.velocity = add(along_ground(body, body.run), body.support_velocity)


def cross_open_floor(body: Body, run: Vec, seconds: float) -> bool:
    """Most ticks stay on one level face, with nothing else in reach. Strides would give the same, at twice the cost."""
    if (
        body.normal[2] != 1.0
        or body.walls
        or body.wedged
        or body.stairs
        or body.belt is not ZERO
        or body.pushed is not ZERO
    ):
        return False
    (x, y, z), dx, dy, floor = body.position, run[0] * seconds, run[1] * seconds, body.foothold[2]
    if body.move_limits or hypot(dx, dy) > _LONGEST_STRIDE * body.radius or abs(z - SKIN - floor) > SLOP:
        return False
    x, y = x + dx, y + dy
    piece = body.queries.open_floor(x, y, floor, body.crouching if body.crouched else body.standing)
    if piece is None or piece.solid.id != body.support_id or piece.offset != body.support_offset:
        return False
    body.position, body.foothold = (x, y, piece.z1 + SKIN), (x, y, piece.z1)
    own, carry = body.run, body.support_velocity
    body.velocity = (own[0] + carry[0], own[1] + carry[1], own[2] + carry[2])
    return True


def _on_a_step(body: Body) -> bool:
    """Whether the round base rests on the edge of something level."""
    return body.foothold[2] > body.position[2] + TOUCH and body.normal[2] > _LEVEL_Z


def _one_stride(body: Body, move: Vec, distance: float, wish: Vec) -> list[Plane]:
    """Take one stride, and stand, wedge or take off where it ends. Returns the limits that walls put on the run.

    `move` is horizontal, and `distance` is how far the body is meant to go along the surface.
    """
    end = stride(body, move)
    if _is_in_a_crease(body, move, end) if end else body.wedged:
        _follow_crease(body, move)
        return []
    if end and end.footing and not end.walls and end.footing.normal[2] >= body.min_ground_normal_z:
        end = _within_distance(body, move, distance, end, end.footing)
    walls, is_blocked = (end.walls, bool(end.walls)) if end else ([], True)
    if end is None or (walls and _is_rebound(body, wish, end)):
        body.run, end = ZERO, stride(body, ZERO)
    elif walls and _is_futile(body, move, end):
        end = stride(body, ZERO)
    if end is None:
        body.take_off(ZERO)
        return []
    planes = []
    for outward, contact in walls:
        body.walls, body.hits = (*body.walls, outward), (*body.hits, contact)
        planes.append(wall_limit(body, outward, contact))
    if end.footing and not takes_off(body, end.position, end.footing):
        if body.stairs or abs(end.footing.point[2] - body.foothold[2]) > MIN_RISER:
            follow_stairs(body, end.position, end.footing)
        stand_on(body, end.position, end.footing)
    elif is_blocked and not end.footing and (wedge := _wedge_at(body, end.position, TOUCH)):
        stand_on(body, end.position, wedge)
    else:
        _run_off(body, end, planes)
    return planes


def _within_distance(body: Body, move: Vec, distance: float, end: Stride, footing: Footing) -> Stride:
    """On a steeper slope, the same horizontal move covers more ground. Such a stride is taken again, shorter."""
    covered = dist(body.position, end.position)
    if (
        distance * _OVERSHOOT < covered < distance * _STEP_OVERSHOOT
        and not (body.stairs or _on_a_step(body))
        and (not footing.on_edge or footing.surface[2] < _LEVEL_Z)
    ):
        return stride(body, scale(move, distance / covered)) or end
    return end


def _is_in_a_crease(body: Body, move: Vec, end: Stride) -> bool:
    """Whether the walls that stopped a stride are the banks of a gully, which the body can walk up between them."""
    way = sub(end.position, body.position)
    if body.wedged and (not end.footing or dot(way, move) < 0 or (len(end.walls) > 1 and way[2] < -SLOP)):
        return True  # Any floor that the stride found is the one that the gully rises out of.
    crease = wedge_among(body, end.position, [contact for _, contact in end.walls])
    return crease is not None and slope_along(crease.normal, move) > 0


def _is_rebound(body: Body, wish: Vec, end: Stride) -> bool:
    """Whether the last of the body's momentum takes it along a wall against the wish.

    In a wide corner it would otherwise swing from one wall to the other for ever.
    """
    return (
        dot(sub(end.position, body.position), wish) < 0
        and length(body.run) < _REBOUND_SPEED + 2 * body.settings.move.acceleration * body.dt
        and all(body.queries.velocity_of(wall.piece, wall.point) == body.support_velocity for _, wall in end.walls)
    )


def _is_futile(body: Body, move: Vec, end: Stride) -> bool:
    """Whether a stride that met a wall would only nudge the body to and fro, so that it had better stay put."""
    headway = dot(sub(end.position, body.position), move)
    if end.footing:
        return headway < _NO_HEADWAY * dot(move, move)
    # The wall turned the body aside and off its footing. In a hollow, it would only drop back to where it was.
    if headway <= _GOOD_HEADWAY * dot(move, move) and (headway <= 0 or _wedge_at(body, end.position, _HOLLOW_GAP)):
        return True
    return _drops_back(body, move, end.position)


def _drops_back(body: Body, move: Vec, end: Vec) -> bool:
    """Whether a short fall from the end of a stride would set the body down no further on than it began."""
    x, y, z = fallen = slide(body, end, (0.0, 0.0, -_SHORT_FALL))[0]
    behind = dot(sub(fallen, body.position), move) <= 0
    return behind and bool(
        footing_under(body, x, y, z + _HOLLOW_GAP, z - _HOLLOW_GAP, walking=False)
        or _wedge_at(body, fallen, _HOLLOW_GAP)
    )


def _wedge_at(body: Body, position: Vec, within: float) -> Footing | None:
    return wedge_among(body, position, distinct(body.queries.contacts(position, body.capsule, within)))


def wall_limit(body: Body, outward: Vec, wall: Contact) -> Plane:
    """The plane that keeps the run from going into a wall, which may itself be moving."""
    return outward, dot(outward, sub(body.velocity_against(wall), body.support_velocity))


def walls_within(body: Body, distance: float) -> list[Vec]:
    """The horizontal normals of what is this close, and can be neither walked on nor stepped onto."""
    step, walkable = body.foothold[2] + body.step_height, body.min_ground_normal_z
    return [
        unit(flat(contact.normal))
        for contact in distinct(body.queries.contacts(body.position, body.capsule, distance, step, _MOST_NEAR_WALLS))
        if MAX_WALL_LEAN < contact.normal[2] < walkable
        and (contact.point[2] > step or contact.face_normal[2] < walkable)
    ]


def _run_off(body: Body, end: Stride, planes: list[Plane]) -> None:
    """Go straight on, off the ground."""
    x, y, z = end.position
    straight = body.position[2] + slope_along(body.normal, sub(end.position, body.position))
    clear = straight > z and body.queries.fits((x, y, straight), body.capsule)
    body.position = (x, y, straight) if clear else end.position
    body.take_off(along_ground(body, nearest_free(body.run, planes) or ZERO))


def _follow_crease(body: Body, move: Vec) -> None:
    """Walk while wedged: slide, and then sink back between the faces."""
    start = body.position
    moved = slide(body, start, (move[0], move[1], slope_along(body.normal, move)))[0]
    touched: list[Contact] = []

    def stop_once_held(position: Vec, rest: Vec, contact: Contact) -> Vec | None:
        """Sinking any further would slip down a sloping crease."""
        touched.append(contact)
        return None if contact.normal[2] >= body.min_ground_normal_z or wedge_among(body, position, touched) else rest

    sunk = slide(body, moved, (0.0, 0.0, -_CREASE_SINK * length(move) - TOUCH), stop_once_held)[0]
    headway = flat(sub(sunk, start))
    if dot(headway, move) <= _CREASE_HEADWAY * dot(move, move):
        sunk, headway = start, ZERO
    body.run = scale(unit(headway), dot(body.run, unit(headway)))
    x, y, z = sunk
    footing = footing_under(body, x, y, z + TOUCH, z - TOUCH, walking=False)
    if footing is None or footing.height < z - 2 * SLOP:
        footing = _wedge_at(body, sunk, TOUCH) or footing
    if footing:
        stand_on(body, sunk, footing)
    elif headway != ZERO and _drops_back(body, move, moved):
        body.run = ZERO
    else:
        body.position = moved
        body.take_off(on_surface(body.normal, body.run))
