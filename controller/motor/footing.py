"""Finding what the body can stand on.

The body's round base is lowered onto the pieces under it. The contact's normal says where it rests; the normal of
the face that it touches says whether that is ground. The edge of a stair gives a steep contact on a level face.
"""

from __future__ import annotations

from math import dist, inf, radians, sin
from typing import NamedTuple

from ..collision.queries import SKIN, Contact, Rest
from ..geometry.pieces import Piece
from ..geometry.solver import nearest_free
from ..vec import Vec, Z, along, dot, flat, length, unit
from .body import Body
from .steps import is_step, step_between

_SAME_HEIGHT = 1e-7  # The faces that share an edge give rests that differ only by rounding.
_ROUNDING = 1e-6  # Normals, heights and slopes that differ by less than this are the same.
_CURVED_BY = 0.005  # How far a slope may fall away under its tangent plane, and still count as reaching down.
_MIN_CONTACT_Z = 0.005  # A more upright contact than this can't bear the body: its height would be all rounding.


class Footing(NamedTuple):
    """A place where the body can stand."""

    height: float
    """The height of the feet."""
    normal: Vec
    """The normal of the contact."""
    surface: Vec
    """The normal of the plane to walk along. On the edge of a step it is the tread's."""
    point: Vec
    piece: Piece
    """For the controller's own use, as are `wedged` and `clear`."""
    on_edge: bool = False
    wedged: bool = False
    clear: float = -inf  # Nothing that lies wholly below this height overlaps a body that stands here.


def face_under(body: Body, rest: Rest) -> Vec:
    """The normal that says whether this is ground.

    The very top of a sharp ridge counts as level. Otherwise a body could hang there, with no footing and no fall.
    """
    face = rest.piece.face(rest.normal, rest.point)
    return Z if face[2] < body.min_ground_normal_z and rest.normal[2] >= body.min_ridge_normal_z else face


def footing_under(body: Body, x: float, y: float, top: float, bottom: float, *, walking: bool) -> Footing | None:
    """The highest footing for feet between two heights. When `walking`, only within a step of the last one."""
    lift, walkable = body.standing.low, body.min_ground_normal_z
    rests = body.queries.rests(x, y, top + lift, bottom + lift, body.radius, _SAME_HEIGHT)
    if not rests:
        return None
    # The edge of a crest belongs to two walkable faces. Taking the steeper one tells it from the edge of a step.
    best, best_face = None, Z
    for rest in rests:
        face = face_under(body, rest)
        if face[2] >= walkable and (best is None or face[2] < best_face[2]):
            best, best_face = rest, face
    if best and best.normal[2] >= walkable:
        # The rests leave out the lower part of a fine wall, so near a fine mesh nothing is known to be clear.
        clear = -inf if body.queries.patches else min(best.height, top + lift - body.radius)
        footing = _footing(body, best, best_face, clear)
        if not walking or _within_a_step(body, footing):
            return footing
    return _among_steps(body, x, y, top + lift, bottom + lift, walking)


def open_ground(body: Body, x: float, y: float, top: float, bottom: float) -> Footing | None:
    """The highest walkable surface for feet between two heights. Steps don't count, and walls are not looked at."""
    lift, walkable = body.standing.low, body.min_ground_normal_z
    for rest in body.queries.rests(x, y, top + lift, bottom + lift, body.radius, _SAME_HEIGHT, walkable):
        face = rest.piece.face(rest.normal, rest.point)
        if min(rest.normal[2], face[2]) >= walkable:
            return _footing(body, rest, face)
    return None


def _among_steps(body: Body, x: float, y: float, top: float, bottom: float, walking: bool) -> Footing | None:
    """The highest footing where the highest contact is steep, as it is at a step or a wall."""
    walkable = body.min_ground_normal_z
    rests = body.queries.rests(x, y, top, bottom - body.step_height - body.radius, body.radius)
    faces = [face_under(body, rest) for rest in rests]
    grounds = [(rest, face) for rest, face in zip(rests, faces, strict=True) if face[2] >= walkable]
    for rest, face in zip(rests, faces, strict=True):
        if rest.height < bottom or rest.normal[2] < _MIN_CONTACT_Z:
            continue
        footing = _footing(body, rest, face)
        if walking and not _within_a_step(body, footing):
            continue
        if min(rest.normal[2], face[2]) >= walkable or is_step(body, rest, face, grounds):
            return footing
        if walking and face[2] >= walkable and _is_mounting(body, rest):
            return footing
    return None


def _footing(body: Body, rest: Rest, face: Vec, clear: float = -inf) -> Footing:
    normal = rest.normal
    on_edge = normal is not face and dist(normal, face) > _ROUNDING
    flatter = normal if normal[2] >= face[2] else face
    surface = flatter if face[2] >= body.min_ground_normal_z else Z  # A steep face here is the bevel of a step.
    return Footing(rest.height - body.standing.low, normal, surface, rest.point, rest.piece, on_edge, False, clear)


def _within_a_step(body: Body, footing: Footing) -> bool:
    """Whether a footing is no more than a step above or below the last one, apart from what slopes explain."""
    last, surface = body.foothold, body.normal
    if abs(footing.point[2] - last[2]) <= body.step_height:
        return True
    if footing.point[2] < last[2]:
        return step_between(footing.point, footing.surface, last, surface) <= body.step_height
    excess = step_between(last, surface, footing.point, Z) - body.step_height
    if excess <= 0:
        return True
    # The new slope may explain the rest, but only if it reaches down that far, and doesn't start at the top of a riser.
    if (
        footing.normal[2] < body.min_ground_normal_z
        or step_between(last, surface, footing.point, footing.surface) > body.step_height
    ):
        return False
    downhill = flat(footing.surface)
    foot = along(footing.point, downhill, excess * footing.surface[2] / dot(downhill, downhill))
    return bool(body.queries.ray(along(foot, Z, SKIN), (0.0, 0.0, -excess - _CURVED_BY)))


def _is_mounting(body: Body, rest: Rest) -> bool:
    """Whether the body is no less far onto an edge that it already stands on, which may be a rising one."""
    before = body.position[2] + body.standing.low - body.foothold[2]
    return rest.normal[2] * body.radius > before - _ROUNDING and dist(rest.point, body.foothold) < body.radius / 2


def wedge_among(body: Body, position: Vec, contacts: list[Contact]) -> Footing | None:
    """Footing from steep faces that hold the body up between them, along a crease that is within the slope limit."""
    if len(contacts) < 2:
        return None
    slip = nearest_free((0.0, 0.0, -1.0), [(contact.normal, 0.0) for contact in contacts])
    if slip is None or length(slip) > sin(radians(body.settings.slope.limit)) + _ROUNDING:
        return None
    normal = unit((slip[0], slip[1], slip[2] + 1))
    lowest = max(contacts, key=lambda contact: contact.normal[2])
    return Footing(position[2], normal, normal, lowest.point, lowest.piece, wedged=True)
