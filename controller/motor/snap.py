"""Ground snap: whether to keep to the ground where it bends down or ends, or to take off."""

from __future__ import annotations

from math import atan, degrees, sqrt

from ..vec import ZERO, Vec, add, along, cross, dot, flat, sub, unit
from .body import Body
from .footing import Footing, face_under
from .steps import slope_along, step_between

_LOOK_AHEAD = 0.9  # In body radii past an edge. At 1, the probe would only graze the ground just behind the edge.
_MIN_SAG = 1e-9  # Ground that falls away by less than this is the same plane.
_PAST_THE_EDGE = 0.004  # A contact nearer to the edge than this is the edge itself.


def takes_off(body: Body, position: Vec, footing: Footing) -> bool:
    """Whether the ground drops away, on the way to this footing, so that the body should not follow it."""
    slope = body.settings.slope
    move = sub(position, body.position)
    sag = slope_along(body.normal, move) - move[2]
    if sag < _MIN_SAG or (way := unit(flat(move))) == ZERO:
        return False
    if not slope.stick:
        return sag > 0.5 * body.flight.fall_gravity * body.dt**2

    def gentle(surface: Vec) -> bool:
        return degrees(atan(slope_along(body.normal, way)) - atan(slope_along(surface, way))) <= slope.launch_angle

    if not footing.on_edge:
        return footing.surface != body.normal and not gentle(footing.surface)
    beyond = unit(flat(sub(footing.normal, body.normal)))
    # A body that is too slow would only fall back onto the edge, so it rolls round it.
    if dot(add(body.run, body.belt), beyond) < sqrt(body.flight.fall_gravity * body.radius * footing.normal[2]):
        return False
    surfaces = _ground_beyond(body, footing, beyond)
    return not any(map(gentle, surfaces)) if surfaces else slope.launch_off_ledges


def _ground_beyond(body: Body, edge: Footing, beyond: Vec) -> list[Vec]:
    """The normals of ground within a step of an edge. It looks a body's width on, so a crack is no cliff."""
    radius, step = body.radius, body.step_height
    x, y, z = along(edge.point, beyond, _LOOK_AHEAD * radius)
    reach = step + radius * body.search_grade
    line = unit(cross(edge.normal, body.normal))  # The direction in which the edge runs.
    found = []
    for rest in body.queries.rests(x, y, z + radius + step, z - reach, radius):
        face, away = face_under(body, rest), sub(rest.point, edge.point)
        past = dot(along(away, line, -dot(away, line)), beyond) > _PAST_THE_EDGE
        if past and face[2] >= body.min_ground_normal_z and step_between(rest.point, face, edge.point, face) <= step:
            found.append(face)
    return found
