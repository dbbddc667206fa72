"""Whether to keep to the ground where it bends down or ends."""

from __future__ import annotations

from math import atan, degrees, sqrt

from .body import Body
from .footing import Footing, face_under, slope_along, step_between
from .stride import Stride
from .vec import ZERO, Vec, along, cross, dot, flat, sub, unit


def takes_off(body: Body, end: Stride, footing: Footing) -> bool:
    """Whether the ground drops away here in a way that the body should not follow."""
    state, slope = body.state, body.settings.slope
    move = sub(end.position, state.position)
    sag = slope_along(state.normal, move) - move[2]
    if sag < 1e-9 or (way := unit(flat(move))) == ZERO:
        return False
    if not slope.stick:
        return sag > 0.5 * body.flight.fall_gravity * body.dt**2

    def gentle(surface: Vec) -> bool:
        return degrees(atan(slope_along(state.normal, way)) - atan(slope_along(surface, way))) <= slope.launch_angle

    if not footing.on_edge:
        return not gentle(footing.surface)
    beyond = unit(flat(sub(footing.normal, state.normal)))
    # Too slow a body would only fall back onto the edge, so it rolls round it.
    if dot(state.run, beyond) < sqrt(body.flight.fall_gravity * body.radius * footing.normal[2]):
        return False
    surfaces = _ground_beyond(body, footing, beyond)
    return not any(map(gentle, surfaces)) if surfaces else slope.launch_off_ledges


def _ground_beyond(body: Body, edge: Footing, beyond: Vec) -> list[Vec]:
    """The normals of ground within a step of an edge, up to the body's width on: a crack is no cliff."""
    radius = body.radius
    x, y, z = along(edge.point, beyond, 0.9 * radius)
    reach = body.step + radius * body.rise
    line = unit(cross(edge.normal, body.state.normal))  # The edge itself is no ground beyond the edge.
    found = []
    for rest in body.near.rests(x, y, z + radius + body.step, z - reach, radius):
        face, away = face_under(body, rest), sub(rest.point, edge.point)
        past = dot(along(away, line, -dot(away, line)), beyond) > 0.004
        if past and face[2] >= body.level and step_between(rest.point, face, edge.point, face) <= body.step:
            found.append(face)
    return found
