"""Moving a body that is on the ground.

A stride is solved in the horizontal plane, and the height follows from the footing there. So walking into a
wall or a steep slope gains no height, a slope never bends the heading, and a body at rest stays exactly still.
"""

from __future__ import annotations

from math import hypot, inf
from typing import NamedTuple

from .body import Body
from .footing import Footing, footing_under, slope_along
from .solver import Plane, nearest_free
from .surroundings import SKIN, SLOP, Contact
from .vec import ZERO, Vec, Z, add, dot, flat, length, sub


class Stride(NamedTuple):
    position: Vec
    footing: Footing | None
    walls: list[tuple[Vec, Contact]]  # what was in the way, each with its horizontal normal


def stride(body: Body, move: Vec, step_up: bool = True) -> Stride | None:
    """Where a short horizontal move ends, or None if there is no way to stay clear of everything."""
    state, near, capsule = body.state, body.near, body.capsule
    x0, y0, z0 = state.position
    foothold = state.foothold[2]
    reach = (z0 if z0 > foothold else foothold) + body.step
    planes: list[Plane] = []
    walls: list[tuple[Vec, Contact]] = []
    way = move
    for _ in range(8):
        x, y, z = x0 + way[0], y0 + way[1], z0 + slope_along(state.normal, way)
        slack = hypot(way[0], way[1]) * body.rise + 0.01
        top = reach + slack if step_up else z0 + 1e-6
        # Most ticks find their footing just under the body, from far fewer pieces than a whole step down takes.
        footing = footing_under(body, x, y, top, (z if z < top else top) - 0.04, walking=True) or footing_under(
            body, x, y, top, min(z0, foothold - body.radius) - body.step - slack, walking=True
        )
        if footing:
            z = footing.height
            if z - z0 > body.radius and near.sweep(state.position, (0.0, 0.0, z - z0), capsule._replace(radius=SKIN)):
                reach = z - slack - 0.01  # With a step height like the body's own, that was the top of a thin roof.
                continue
        overlaps = near.contacts((x, y, z), capsule, -SLOP, footing.clear if footing else -inf)
        if not overlaps:
            return Stride((x, y, z), footing, walls)

        # How the gap changes with a move along the ground: a ceiling closes in as the floor rises.
        gap, normal, _, _ = contact = overlaps[0]
        ground = footing.normal if footing else Z
        nx, ny = normal[0] - normal[2] * ground[0] / ground[2], normal[1] - normal[2] * ground[1] / ground[2]
        rate = hypot(nx, ny)
        if rate < 0.01:
            break
        outward = (nx / rate, ny / rate, 0.0)
        planes.append((outward, dot(outward, way) - gap / rate))
        walls.append((outward, contact))
        solved = nearest_free(move, planes)
        pushed = move == ZERO and contact.piece.solid.moves
        if z < z0 - 0.02 and solved and length(solved) > length(move) + 0.02 and not pushed:
            # Stepping down would throw the body clear of a flank that it should slide down, or stop at.
            return _without_footing(body, move)
        if solved is None or length(sub(solved, move)) > length(move) + body.radius:
            break
        way = flat(solved)
    # Where there is no headroom on a step, the step is a wall.
    return stride(body, move, step_up=False) if step_up else None


def _without_footing(body: Body, move: Vec) -> Stride | None:
    """Go straight on, unless that gains height."""
    start = body.state.position
    free = body.near.pushed_out(add(start, move), body.capsule, length(move) + SLOP)
    return Stride(free, None, []) if free and free[2] <= start[2] + SLOP else None
