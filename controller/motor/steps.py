"""Telling a step from a wall.

Both give the body's round base a steep contact. It is a step if there is ground close below the contact, and a tread
within the step height of that ground. The tread is felt for with rays from outside, so the answer is the same for
a square edge, a bevel or a rounded nose, and for boxes or a hollow mesh.
"""

from __future__ import annotations

from ..collision.queries import SKIN, Rest
from ..vec import Vec, Z, along, dot, flat, length, scale, sub, unit
from .body import Body

MIN_TREAD = 0.1  # A shallower ledge is no step, so that a wall of loosely stacked boxes isn't a staircase.
_SAME_POINT = 1e-4  # Two contacts that are this close together are the same edge.
_LEVEL_WITH = 0.01  # Ground may be this far above a step's edge, and still be the ground that leads to it.
_TREAD_SPACING = 0.04  # Behind a rounded edge, the start of a tread is looked for at this interval.
_MOST_TREAD_TRIES = 8
_FLATTEST_SEARCH = 0.05  # With a slope limit near 0°, the search for the top of a bevel would otherwise have no end.


def slope_along(normal: Vec, way: Vec) -> float:
    """How much a plane rises over a horizontal move."""
    return -(normal[0] * way[0] + normal[1] * way[1]) / normal[2]


def step_between(low: Vec, low_surface: Vec, high: Vec, high_surface: Vec) -> float:
    """How much higher one point is than another, beyond what the slope of either's ground explains."""
    way = sub(high, low)
    return way[2] - max(0.0, slope_along(low_surface, way), slope_along(high_surface, way))


def is_step(body: Body, rest: Rest, face: Vec, grounds: list[tuple[Rest, Vec]]) -> bool:
    """Whether a steep contact on this face is part of a step. `grounds` are the walkable faces under the body."""
    point, inward = rest.point, scale(unit(flat(rest.normal)), -1)
    base = _highest_below(rest, grounds)
    if base is None or base + body.step_height < point[2]:
        base = _highest_below(rest, _ground_at_the_riser(body, point, inward))
    if base is None or base + body.step_height < point[2]:
        return False
    if face[2] >= body.min_ground_normal_z and _starts_a_tread(body, point, inward):
        return True
    return _has_tread_behind(body, rest, face, inward, base + body.step_height + SKIN)


def _highest_below(rest: Rest, grounds: list[tuple[Rest, Vec]]) -> float | None:
    """The height that the ground which leads to a contact has under it."""
    point = rest.point
    heights = [
        other.point[2] + max(0.0, slope_along(face, sub(point, other.point)))
        for other, face in grounds
        if length(sub(other.point, point)) > _SAME_POINT
        and other.point[2] <= point[2] + _LEVEL_WITH
        and other.height <= rest.height
    ]
    return max(heights, default=None)


def _ground_at_the_riser(body: Body, point: Vec, inward: Vec) -> list[tuple[Rest, Vec]]:
    """The body's own base is too wide to reach a narrow tread between two rounded noses, so use a smaller one."""
    radius, walkable = min(MIN_TREAD, body.radius / 2), body.min_ground_normal_z
    x, y, z = along(point, inward, -radius - 2 * SKIN)
    rests = body.queries.rests(x, y, z + radius, z - body.step_height, radius, min_normal_z=walkable)
    faces = [(rest, rest.piece.face(rest.normal, rest.point)) for rest in rests]
    return [(rest, face) for rest, face in faces if face[2] >= walkable]


def _starts_a_tread(body: Body, point: Vec, inward: Vec) -> bool:
    """Whether the surface rises by no more than the slope limit, for the depth of a tread from this point."""
    start = along(along(point, inward, -SKIN), Z, 2 * SKIN)
    return not body.queries.ray(start, scale(along(inward, Z, body.search_grade), MIN_TREAD))


def _has_tread_behind(body: Body, rest: Rest, face: Vec, inward: Vec, top: float) -> bool:
    """Whether a tread starts somewhere behind a contact, before the surface passes the height `top`."""
    point, lead = rest.point, body.radius * length(flat(rest.normal))
    above = (point[0], point[1], top)
    # Anything that is too steep to walk on would have passed the top by this depth.
    depth = (top - point[2]) / max(body.max_grade, _FLATTEST_SEARCH) + MIN_TREAD
    blocked = body.queries.ray(along(above, inward, -lead), scale(inward, lead + depth))
    if blocked is None:
        return True
    wall = blocked[1]
    if face[2] < body.min_ground_normal_z and abs(dot(face, sub(wall.point, point))) < _SAME_POINT:
        return False  # It is one plain slope or wall. This common case needs no more rays.
    if wall.normal[2] >= body.min_ground_normal_z and _starts_a_tread(body, wall.point, inward):
        return True
    depth = dot(sub(wall.point, point), inward) - MIN_TREAD
    for _ in range(_MOST_TREAD_TRIES):
        if depth < 0:
            break
        under = body.queries.ray(along(above, inward, depth), (0.0, 0.0, point[2] - top - _LEVEL_WITH))
        if under and _starts_a_tread(body, under[1].point, inward):
            return True
        depth -= _TREAD_SPACING
    return False
