"""One short move of a body that is on the ground, with stepping up and down.

A stride is solved in the horizontal plane, and the height follows from the footing there. So walking into a
wall or a steep slope gains no height, a slope never bends the heading, and a body at rest stays exactly still.
"""

from __future__ import annotations

from math import hypot, inf
from typing import NamedTuple

from ..collision.queries import SKIN, SLOP, Contact
from ..geometry.solver import Plane, nearest_free
from ..vec import ZERO, Vec, Z, add, dot, flat, length, sub
from .body import Body
from .footing import Footing, footing_under
from .steps import slope_along

_MAX_WALLS = 8  # A stride that still overlaps something after this many corrections has no room.
_ROUNDING = 1e-6  # Without stepping up, footing at the body's own height must still be found.
_HEIGHT_SLACK = 0.01  # The search for footing goes this far beyond the heights that a step or a slope can reach.
_FIRST_LOOK = 0.04  # Most strides find footing this near, from far fewer pieces than a whole step down gathers.
_MIN_ESCAPE_RATE = 0.01  # An overlap that shrinks more slowly than this, per metre along the ground, has no way out.
_NUDGE = 0.02  # A smaller drop or deflection than this is no reason to refuse a stride.


class Stride(NamedTuple):
    """Where a stride ends. With no footing, it has gone off the ground."""

    position: Vec
    footing: Footing | None
    walls: list[tuple[Vec, Contact]]  # What was in the way, each with its horizontal normal.


def stride(body: Body, move: Vec, step_up: bool = True) -> Stride | None:
    """Where a short horizontal move would end, or None if there is no way to stay clear of everything.

    Each round finds the footing at the end of the move. If the body overlaps something there, that becomes a wall,
    and the move is solved again against all the walls so far.
    """
    queries, capsule = body.queries, body.capsule
    x0, y0, z0 = body.position
    foothold = body.foothold[2]
    reach = (z0 if z0 > foothold else foothold) + body.step_height
    planes: list[Plane] = []
    walls: list[tuple[Vec, Contact]] = []
    way = move
    for _ in range(_MAX_WALLS):
        x, y, z = x0 + way[0], y0 + way[1], z0 + slope_along(body.normal, way)
        slack = hypot(way[0], way[1]) * body.search_grade + _HEIGHT_SLACK
        top = reach + slack if step_up else z0 + _ROUNDING
        footing = footing_under(body, x, y, top, (z if z < top else top) - _FIRST_LOOK, walking=True)
        if footing is None:
            bottom = min(z0, foothold - body.radius) - body.step_height - slack
            footing = footing_under(body, x, y, top, bottom, walking=True)
        if footing:
            z = footing.height
            if z - z0 > body.radius and _is_roof_between(body, z - z0):
                reach = z - slack - _HEIGHT_SLACK
                continue
        overlaps = queries.contacts((x, y, z), capsule, -SLOP, footing.clear if footing else -inf, 1)
        if not overlaps:
            return Stride((x, y, z), footing, walls)

        gap, normal, _, _ = contact = overlaps[0]
        outward, rate = _way_out(normal, footing.normal if footing else Z)
        if rate < _MIN_ESCAPE_RATE:
            break
        planes.append((outward, dot(outward, way) - gap / rate))
        walls.append((outward, contact))
        solved = nearest_free(move, planes)
        pushed = move == ZERO and contact.piece.solid.moves
        if z < z0 - _NUDGE and solved and length(solved) > length(move) + _NUDGE and not pushed:
            # Stepping down would throw the body clear of a steep face that it should slide down, or stop at.
            return _without_footing(body, move)
        if solved is None or length(sub(solved, move)) > length(move) + body.radius:
            break
        way = flat(solved)
    # Where there is no headroom on a step, the step is a wall.
    return stride(body, move, step_up=False) if step_up else None


def _way_out(normal: Vec, ground: Vec) -> tuple[Vec, float]:
    """The horizontal direction in which a move along the ground opens a gap fastest, and the gain for each metre.

    The ground's slope counts, since a level ceiling closes in as the floor rises.
    """
    x, y = normal[0] - normal[2] * ground[0] / ground[2], normal[1] - normal[2] * ground[1] / ground[2]
    rate = hypot(x, y)
    return (x / rate, y / rate, 0.0) if rate else ZERO, rate


def _is_roof_between(body: Body, rise: float) -> bool:
    """With a step height near the body's own, the footing that was found can be the top of a thin roof."""
    return bool(body.queries.sweep(body.position, (0.0, 0.0, rise), body.capsule._replace(radius=SKIN)))


def _without_footing(body: Body, move: Vec) -> Stride | None:
    """Go straight on, unless that gains height."""
    start = body.position
    free = body.queries.pushed_out(add(start, move), body.capsule, length(move) + SLOP)
    return Stride(free, None, []) if free and free[2] <= start[2] + SLOP else None
