"""The nearest point that is on the free side of several planes at once.

Positions and velocities are both solved here, so corners and creases need no special cases. The answer is
exact: pushing out of each plane in turn converges so slowly in a narrow corner that the body shakes there.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..vec import Vec, along, cross, dot, length, scale

Plane = tuple[Vec, float]
"""A unit normal and an offset. A point is free where dot(normal, point) >= offset."""

_SLACK = 1e-7  # A point that is this little behind a plane is free, so that rounding never leaves no room.
_PARALLEL = 1e-5  # Directions whose sine is smaller than this are parallel.


def nearest_free(point: Vec, planes: Sequence[Plane]) -> Vec | None:
    """The free point nearest to `point`, or None where the planes leave no room.

    A plane that the best point so far breaks must touch the answer, which leaves one dimension less to search.
    """
    best: Vec | None = point
    for count, plane in enumerate(planes):
        if best is not None and dot(plane[0], best) < plane[1] - _SLACK:
            best = _on_plane(point, plane, planes[:count])
    return best


def _on_plane(point: Vec, plane: Plane, others: Sequence[Plane]) -> Vec | None:
    """The point of one plane that is nearest to `point`, and free of the others."""
    normal, offset = plane
    best = projected = along(point, normal, offset - dot(normal, point))
    for count, (other, other_offset) in enumerate(others):
        if dot(other, best) >= other_offset - _SLACK:
            continue
        crease = cross(normal, other)
        sine = length(crease)
        if sine < _PARALLEL:
            return None
        crease = scale(crease, 1 / sine)
        start = along(projected, cross(crease, normal), (other_offset - dot(other, projected)) / sine)
        found = _on_line(start, crease, others[:count])
        if found is None:
            return None
        best = found
    return best


def _on_line(start: Vec, line: Vec, planes: Sequence[Plane]) -> Vec | None:
    """The free point of a line that is nearest to `start`."""
    low, high = -1e30, 1e30
    for normal, offset in planes:
        need, rate = offset - dot(normal, start) - _SLACK, dot(normal, line)
        if rate > _PARALLEL:
            low = max(low, need / rate)
        elif rate < -_PARALLEL:
            high = min(high, need / rate)
        elif need > 0:
            return None
    return along(start, line, max(low, min(high, 0.0))) if low <= high else None
